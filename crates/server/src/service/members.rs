//! The GitHub accounts that may sign in to a project.

use std::sync::Arc;

use nexus_network::{Id, Refusal, Result, find, record_registry_step, require};
use nexus_store::Log;
use serde_json::json;

use super::Service;
pub use crate::access::Member;
use crate::failure::Outcome;

inputs! {
    NewMember {
        /// A GitHub login.
        login: String,
        /// `operator` or `viewer`.
        role: String,
    }
}

fn is_login(text: &str) -> bool {
    (1..=39).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

fn current_members(log: &Log) -> Result<Vec<Arc<Member>>> {
    let mut members = log.all::<Member>()?;
    members.retain(|member| !member.is_removed);
    Ok(members)
}

fn with_login(log: &Log, login: &str) -> Result<Option<Arc<Member>>> {
    Ok(current_members(log)?.into_iter().find(|member| member.login.eq_ignore_ascii_case(login)))
}

impl Service {
    pub async fn add_member(&self, NewMember { login, role }: NewMember) -> Outcome<Arc<Member>> {
        require(
            is_login(&login) && matches!(role.as_str(), "operator" | "viewer"),
            Refusal::Invalid,
            "a member has a GitHub login, and is an operator or a viewer",
        )?;
        self.write(move |tx, service| {
            require(with_login(tx, &login)?.is_none(), Refusal::Conflict, "that is a member already")?;
            let member_id = Id(tx.next_number()?);
            let facts = json!({ "member_id": member_id, "role": role });
            record_registry_step(tx, &service.caller, "member_added", &login, facts);
            Ok(tx.put(Member { member_id, login, role, github_id: None, is_removed: false })?)
        })
        .await
    }

    pub async fn members(&self) -> Outcome<Vec<Arc<Member>>> {
        self.read(|log, _| current_members(log)).await
    }

    /// Removes a member, by login or id, and ends its sessions.
    pub async fn remove_member(&self, member: String) -> Outcome<Arc<Member>> {
        self.write(move |tx, service| {
            let member = match with_login(tx, &member)? {
                Some(member) => member,
                None => find::<Member>(tx, &member, "member")?,
            };
            tx.revoke_token(&member.member_id.to_string())?;
            let facts = json!({ "member_id": member.member_id });
            record_registry_step(tx, &service.caller, "member_removed", &member.login, facts);
            Ok(tx.put(Member { is_removed: true, ..Member::clone(&member) })?)
        })
        .await
    }
}
