//! Whom the operator trusts: `nexus peer` and `nexus member`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Operator, amount, done, table, text};
use crate::terminal::Output;
use crate::{Outcome, evidence};

#[derive(clap::Subcommand)]
pub enum Peer {
    /// Add a server, or give a known one new keys and a new limit
    Add {
        name: String,
        url: String,
        /// What `nexus key export` prints there
        #[arg(long, value_name = "FILE")]
        keys: PathBuf,
        /// The most that either side may owe the other. For a new peer, 0 by default
        #[arg(long, value_parser = amount, value_name = "CREDITS")]
        credit_limit: Option<Value>,
    },
    /// List the peers
    List,
    /// Copy every peer's agents, and have it witness this log
    Sync,
    /// Remove a peer and its agents
    Remove {
        /// Its name or id
        peer: String,
    },
}

pub fn peer(command: Peer, out: &mut Output) -> Result<Outcome> {
    const NONE: &str = "No peers yet: see `nexus peer add --help`.";
    let operator = Operator::new()?;
    match command {
        Peer::Add { name, url, keys, credit_limit } => {
            let peer = json!({
                "name": name, "endpoint": url, "keys": evidence::read_trust(&keys)?, "credit_limit": credit_limit,
            });
            let peer = operator.call("POST /api/federation/peers", "", peer)?;
            done(
                &peer,
                format!("{} is a peer. Once it has added this server too, run `nexus peer sync`.", text(&peer["name"])),
                out,
            )
        }
        Peer::List => {
            let peers = &operator.call("GET /api/federation/peers", "", json!({}))?["peers"];
            table(
                peers,
                &["id", "name", "status", "agent_count", "owed", "claimed", "credit_limit", "witnessed", "error"],
                NONE,
                out,
            )
        }
        Peer::Sync => {
            let results = &operator.call("POST /api/federation/sync", "", json!({}))?["results"];
            table(results, &["peer", "status", "agents_synced", "error"], NONE, out)?;
            let has_failed = results.as_array().into_iter().flatten().any(|result| result["status"] != "online");
            Ok(if has_failed { Outcome::NotGreen } else { Outcome::Green })
        }
        Peer::Remove { peer } => {
            let removed = operator.call("DELETE /api/federation/peers/{id}", &peer, json!({}))?;
            done(
                &removed,
                format!("Removed. The {} credits owed to it stand if it is added again.", removed["owed"]),
                out,
            )
        }
    }
}

#[derive(clap::Subcommand)]
pub enum Member {
    /// Let a GitHub account sign in to this project
    Add {
        login: String,
        #[arg(long, default_value = "viewer", value_parser = ["operator", "viewer"])]
        role: String,
    },
    /// List the members
    List,
    /// Remove a member, and end its sessions
    Remove { login: String },
}

pub fn member(command: Member, out: &mut Output) -> Result<Outcome> {
    let operator = Operator::new()?;
    match command {
        Member::Add { login, role } => {
            done(&operator.call("POST /api/members", "", json!({ "login": login, "role": role }))?, "Added.", out)
        }
        Member::List => {
            table(&operator.call("GET /api/members", "", json!({}))?, &["login", "role"], "No members yet.", out)
        }
        Member::Remove { login } => {
            done(&operator.call("DELETE /api/members/{id}", &login, json!({}))?, "Removed.", out)
        }
    }
}
