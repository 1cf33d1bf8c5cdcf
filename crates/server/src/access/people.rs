//! Who is behind a name in the log.

use nexus_store::{Log, Result};

use super::Member;

/// `github:LOGIN` for the name of a member, such as `operator:ID`. Any other name stays as it is.
pub fn person(log: &Log, name: &str) -> Result<String> {
    let id = name.split_once(':').map(|(_, id)| id);
    let member = log.all::<Member>()?.into_iter().find(|member| id == Some(&member.member_id.to_string()));
    Ok(member.map_or_else(|| name.to_owned(), |member| format!("github:{}", member.login)))
}
