//! The other servers that this project federates with.

use std::sync::Arc;

use futures_util::future::try_join_all;
use nexus_evidence::Trust;
use nexus_network::registry::{AddPeer, Peer, RemovePeer};
use nexus_network::{Credits, Id, Result, Time};
use nexus_store::Log;

use super::Service;
use crate::failure::Outcome;
use crate::federation;

pub struct NewPeer {
    pub name: String,
    pub endpoint: String,
    pub keys: Trust,
    /// With none, a known peer keeps its limit, and a new one has 0.
    pub credit_limit: Option<Credits>,
}

outputs! {
    #[schemars(rename = "Peer")]
    PeerView {
        id: Id,
        name: String,
        endpoint: String,
        /// `unknown`, `online`, `offline` or `forked`.
        status: &'static str,
        error: Option<String>,
        agent_count: usize,
        credit_limit: Credits,
        /// What this project owes it. Below zero, it owes this project.
        owed: Credits,
        /// What it says that it is owed, which is more by the answers that were refunded here.
        claimed: Credits,
        /// How many of its entries this server has witnessed.
        witnessed: Option<u64>,
        last_sync_at: Option<Time>,
        registered_at: Time,
    }
    AddedPeer {
        id: Id,
        name: String,
        endpoint: String,
        /// `unknown` or `already_exists`.
        status: &'static str,
    }
    RemovedPeer {
        status: &'static str,
        /// This stands if it is added again.
        owed: Credits,
    }
    SyncedPeer {
        peer: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        agents_synced: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<String>,
        /// `online` or `offline`.
        status: &'static str,
    }
}

impl PeerView {
    fn of(log: &Log, peer: &Peer) -> Result<Self> {
        let status = match peer {
            Peer { fork: Some(_), .. } => "forked",
            Peer { last_sync_at: None, .. } => "unknown",
            Peer { error: None, .. } => "online",
            Peer { .. } => "offline",
        };
        Ok(Self {
            id: peer.id,
            name: peer.name.clone(),
            endpoint: peer.endpoint.clone(),
            status,
            error: peer.error.clone(),
            agent_count: peer.agents(log)?.iter().filter(|agent| !agent.is_removed).count(),
            credit_limit: peer.credit_limit,
            owed: peer.owed(log)?,
            claimed: peer.claimed,
            witnessed: peer.witnessed.map(|(size, _)| size),
            last_sync_at: peer.last_sync_at,
            registered_at: peer.registered_at,
        })
    }

    pub(crate) fn list(log: &Log) -> Result<Vec<Self>> {
        Peer::all(log)?.iter().map(|peer| Self::of(log, peer)).collect()
    }
}

impl Service {
    /// Adds a peer, or gives a known one new keys and a new limit.
    pub async fn add_peer(&self, NewPeer { name, endpoint, keys, credit_limit }: NewPeer) -> Outcome<AddedPeer> {
        self.write(move |tx, service| {
            let credit_limit = match credit_limit {
                Some(limit) => limit,
                None => Peer::find(tx, &name).map_or(Credits::ZERO, |known| known.credit_limit),
            };
            let given = Peer { name, endpoint, keys: keys.0, credit_limit, ..Peer::default() };
            let (peer, is_new) = service.execute(tx, AddPeer { given, own_did: service.project.did.clone() })?;
            let status = if is_new { "unknown" } else { "already_exists" };
            Ok(AddedPeer { id: peer.id, name: peer.name, endpoint: peer.endpoint, status })
        })
        .await
    }

    pub async fn peers(&self) -> Outcome<Vec<PeerView>> {
        self.read(|log, _| PeerView::list(log)).await
    }

    /// Removes a peer, by name or id, and its agents.
    pub async fn remove_peer(&self, peer: String) -> Outcome<RemovedPeer> {
        let owed = self.write(move |tx, service| service.execute(tx, RemovePeer { peer })).await?;
        Ok(RemovedPeer { status: "removed", owed })
    }

    /// Copies a peer's agents, and has it witness this log.
    pub async fn sync_peer(&self, peer: String) -> Outcome<SyncedPeer> {
        let peer = self.read(move |log, _| Peer::find(log, &peer)).await?;
        self.sync_with(peer).await
    }

    /// Does that with every peer at once.
    pub async fn sync_peers(&self) -> Outcome<Vec<SyncedPeer>> {
        let peers = self.read(|log, _| Peer::all(log)).await?;
        try_join_all(peers.into_iter().map(|peer| self.sync_with(peer))).await
    }

    async fn sync_with(&self, peer: Arc<Peer>) -> Outcome<SyncedPeer> {
        let name = peer.name.clone();
        Ok(match federation::sync(&self.app, &self.project, peer).await? {
            Ok(count) => SyncedPeer { peer: name, agents_synced: Some(count), error: None, status: "online" },
            Err(error) => SyncedPeer { peer: name, agents_synced: None, error: Some(error), status: "offline" },
        })
    }
}
