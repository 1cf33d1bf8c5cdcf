//! `nexus peer`.

use std::path::PathBuf;

use anyhow::Result;
use nexus_network::Credits;
use nexus_server::service::Service;
use nexus_server::service::peers::{NewPeer, PeerView, SyncedPeer};

use super::table::{self, Column, cell};
use super::{amount, as_operator};
use crate::terminal::{Output, one_line};
use crate::{Outcome, evidence};

const NO_PEERS: &str = "No peers yet: see `nexus peer add --help`.";
const PEER_COLUMNS: &[Column<PeerView>] = &[
    ("id", |peer| cell(&peer.id)),
    ("name", |peer| cell(&peer.name)),
    ("status", |peer| cell(&peer.status)),
    ("agent count", |peer| cell(&peer.agent_count)),
    ("owed", |peer| cell(&peer.owed)),
    ("claimed", |peer| cell(&peer.claimed)),
    ("credit limit", |peer| cell(&peer.credit_limit)),
    ("witnessed", |peer| cell(&peer.witnessed)),
    ("error", |peer| cell(&peer.error)),
];
const SYNC_COLUMNS: &[Column<SyncedPeer>] = &[
    ("peer", |synced| cell(&synced.peer)),
    ("status", |synced| cell(&synced.status)),
    ("agents synced", |synced| cell(&synced.agents_synced)),
    ("error", |synced| cell(&synced.error)),
];

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add a server, or give a known one new keys and a new limit
    Add {
        name: String,
        url: String,
        /// What `nexus key export` prints there
        #[arg(long, value_name = "FILE")]
        keys: PathBuf,
        /// The most that either side may owe the other. For a new peer, 0 by default
        #[arg(long, value_parser = amount, value_name = "CREDITS")]
        credit_limit: Option<Credits>,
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

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    if !matches!(command, Command::Add { .. }) {
        crate::home::open_existing()?;
    }
    as_operator(async |service| act(service, command, out).await)
}

async fn act(service: &Service, command: Command, out: &mut Output) -> Result<Outcome> {
    match command {
        Command::Add { name, url, keys, credit_limit } => {
            let keys = evidence::read_trust(&keys)?;
            let peer = service.add_peer(NewPeer { name, endpoint: url, keys, credit_limit }).await?;
            let name = one_line(&peer.name);
            out.result(&peer, format!("{name} is a peer. Once it has added this server too, run `nexus peer sync`."))?;
        }
        Command::List => table::print(&service.peers().await?, PEER_COLUMNS, NO_PEERS, out)?,
        Command::Sync => {
            let results = service.sync_peers().await?;
            table::print(&results, SYNC_COLUMNS, NO_PEERS, out)?;
            if results.iter().any(|synced| synced.error.is_some()) {
                return Ok(Outcome::NotGreen);
            }
        }
        Command::Remove { peer } => {
            let removed = service.remove_peer(peer).await?;
            let owed = cell(&removed.owed);
            out.result(&removed, format!("Removed. The {owed} credits owed to it stand if it is added again."))?;
        }
    }
    Ok(Outcome::Green)
}
