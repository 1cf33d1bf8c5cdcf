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
        /// `viewer` reads evidence over HTTP; `operator` also calls tools
        #[arg(long, value_parser = ["operator", "viewer"])]
        role: String,
    },
    /// List the tokens by their ids
    List,
    /// Revoke a token
    Revoke {
        /// Its id, from `nexus token list`
        id: String,
    },
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    let mut store = home::open()?;
    match command {
        Command::Create { role } => {
            let token = store.write(|tx| tx.create_token(&role, "", None))?;
            out.result(&json!({ "token": token }), &token)?;
        }
        Command::List => {
            for Token { id, role, created, .. } in store.read(|log| log.tokens())? {
                out.result(
                    &json!({ "id": id, "role": role, "created": created.to_string() }),
                    format!("{id}  {role:<8}  {created}"),
                )?;
            }
        }
        Command::Revoke { id } => {
            ensure!(store.write(|tx| tx.revoke_token(&id))?, "no token has that id (see `nexus token list`)");
            out.result(&json!({ "revoked": id }), format!("{id} is revoked"))?;
        }
    }
    Ok(Outcome::Green)
}
