//! `nexus token`.

use anyhow::{Result, ensure};
use nexus_store::Token;
use serde_json::json;

use crate::terminal::Output;
use crate::{Outcome, home};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a token. It is shown only now
    Create {
        /// `operator` does everything, `viewer` reads, `enrol` registers agents, `editor` shares a clone's plans, and
        /// `verifier` only verifies cases
        #[arg(long, value_parser = ["operator", "viewer", "enrol", "editor", "verifier"])]
        role: String,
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
        Command::Create { role, allow_private } => {
            ensure!(!allow_private || role == "enrol", "--allow-private is for an enrol token");
            let token = store.write(|tx| tx.create_token(&role, if allow_private { "private" } else { "" }, None))?;
            out.result(&json!({ "token": token }), &token)?;
        }
        Command::List => {
            for Token { id, role, created, expires, .. } in tokens {
                let expires = expires.map(|time| time.to_string());
                let remark = expires.as_ref().map(|time| format!("  a sign-in, until {time}")).unwrap_or_default();
                out.result(
                    &json!({ "id": id, "role": role, "created": created.to_string(), "expires": expires }),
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
