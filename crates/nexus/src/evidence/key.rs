//! `nexus key`.

use std::path::PathBuf;

use anyhow::Result;
use nexus_evidence::{Digest, Kid, SecretKey, Signer};
use nexus_store::{Error, Store};
use serde_json::json;

use crate::terminal::{Output, one_line};
use crate::{Outcome, home};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the public keys as a trust file, for whoever checks your packs
    Export {
        /// Print this agent key's trust file instead, as `nexus key new` did
        #[arg(long, value_name = "FILE")]
        agent_key: Option<PathBuf>,
    },
    /// List this home's keys, with their DID and state
    List,
    /// Move to a new key, endorsed by the old one
    Rotate,
    /// Stop trusting a key, your own or another party's
    Revoke {
        /// Its name: DID#key-N
        kid: String,
    },
    /// Make an agent's own key for countersigning, and print its trust file
    New {
        /// Where to keep the secret
        file: PathBuf,
    },
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    match command {
        Command::Export { agent_key: Some(file) } => out.document(&trust_of(nexus_store::read_secret(&file)?))?,
        Command::Export { agent_key: None } => {
            out.document(&json!(open_identity()?.read(|log| log.signed_state())?.0.trust()).to_string())?
        }
        Command::List => {
            let (history, checkpoint) = open_identity()?.read(|log| log.signed_state())?;
            for (kid, key) in history.keys() {
                let state = if history.is_revoked(kid) {
                    "revoked"
                } else if history.current().0 == kid {
                    "current"
                } else {
                    "retired"
                };
                let row = json!({
                    "kid": kid, "did": kid.did(), "state": state, "key": key,
                    "note_key": checkpoint.verifier_key(&key),
                });
                out.result(&row, format!("{kid}  {state}"))?;
            }
        }
        Command::Rotate => {
            let kid = home::open_existing()?.rotate_key()?;
            out.result(
                &json!({ "kid": kid }),
                format!("{kid} signs from now on. Give other sidecars the new `nexus key export`."),
            )?;
        }
        Command::Revoke { kid } => {
            home::open()?.revoke_key(&Kid(kid.clone()))?;
            out.result(&json!({ "revoked": kid }), format!("{} is revoked", one_line(&kid)))?;
        }
        Command::New { file } => {
            let seed = nexus_store::random();
            nexus_store::write_secret(&file, seed)?;
            out.document(&trust_of(seed))?;
        }
    }
    Ok(Outcome::Green)
}

/// Two parties exchange their identities before either has logged anything, so asking for one is a first use.
fn open_identity() -> Result<Store> {
    let place = home::place()?;
    match Store::existing(&place) {
        Err(Error::NoLog(_)) => home::open(),
        opened => home::explained(&place, opened),
    }
}

fn trust_of(seed: Digest) -> String {
    let Signer { kid, key } = Signer::first(SecretKey::from_seed(seed.0));
    json!({ kid.0: key.public() }).to_string()
}
