//! `nexus token`.

use anyhow::{Result, ensure};
use nexus_proxy::CALLER_SCOPE;
use nexus_store::Token;
use serde_json::json;

use crate::terminal::{Output, one_line};
use crate::{Outcome, home};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a token. It is shown only now
    Create {
        /// `operator` does everything, `viewer` reads, `enrol` registers agents, `editor` shares a clone's plans,
        /// `verifier` only verifies cases, and `caller` only calls tools through a proxy
        #[arg(long, value_parser = ["operator", "viewer", "enrol", "editor", "verifier", "caller"])]
        role: String,
        /// The agent that a caller token is, in the log and in the policy
        #[arg(long, value_name = "NAME", value_parser = super::proxy::label, required_if_eq("role", "caller"))]
        agent: Option<String>,
        /// Let the agents of this enrol token be at loopback or private addresses
        #[arg(long)]
        allow_private: bool,
    },
    /// List the tokens and the dashboard's sign-ins by their ids
    List,
    /// Revoke a token, or end a sign-in
    Revoke {
        /// Its id, from `nexus token list`
        id: String,
    },
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    let mut store = if matches!(command, Command::Create { .. }) { home::open()? } else { home::open_existing()? };
    // An agent's key goes with its agent.
    let tokens: Vec<_> = store.read(|log| log.tokens())?.into_iter().filter(|token| token.role != "agent").collect();
    match command {
        Command::Create { role, agent, allow_private } => {
            ensure!(!allow_private || role == "enrol", "--allow-private is for an enrol token");
            ensure!(agent.is_none() || role == "caller", "--agent is for a caller token");
            ensure!(agent.as_deref() != Some("*"), "in a policy `*` is every agent, so it cannot name one");
            let scope = match agent {
                Some(agent) => format!("{CALLER_SCOPE}{agent}"),
                None if allow_private => "private".to_owned(),
                None => String::new(),
            };
            let token = store.write(|tx| tx.create_token(&role, &scope, None))?;
            out.result(&json!({ "token": token }), &token)?;
        }
        Command::List => {
            for Token { id, role, created, expires, scope } in tokens {
                let expires = expires.map(|time| time.to_string());
                let remark = expires.as_ref().map(|time| format!("  a sign-in, until {time}")).unwrap_or_default();
                let agent = scope.strip_prefix(CALLER_SCOPE);
                let remark = agent.map_or(remark, |agent| format!("  as {}", one_line(agent)));
                out.result(
                    &json!({ "id": id, "role": role, "created": created.to_string(), "expires": expires, "agent": agent }),
                    format!("{id}  {role:<8}  {created}{remark}"),
                )?;
            }
        }
        Command::Revoke { id } => {
            ensure!(tokens.iter().any(|token| token.id == id), "no token has that id (see `nexus token list`)");
            store.write(|tx| tx.revoke_token(&id))?;
            out.result(&json!({ "revoked": id }), format!("{id} is revoked"))?;
        }
    }
    Ok(Outcome::Green)
}
