//! Other servers whose keys this one knows, and the agents that they list.

use std::collections::BTreeMap;
use std::sync::Arc;

use nexus_evidence::tree::{self, Claim};
use nexus_evidence::{Checkpoint, Cosignature, Digest, Kid, PublicKey, Trust};
use nexus_store::{Log, Record};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Agent, Capability, Protocol, enrolment};
use crate::money::Wallet;
use crate::{Books, Caller, Credits, Error, Id, Refusal, Result, Time, address, not_found, require};

const PEERS: usize = 100;
const AGENTS_OF_A_PEER: usize = 500;

/// Why a peer's checkpoint gets no cosignature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WitnessRefusal {
    NotACheckpoint,
    UnknownLog,
    WrongKey,
    /// The proof starts above the checkpoint's own size.
    OldSizeTooLarge,
    /// The proof must start at this size, which is the last that was witnessed.
    OtherOldSize(u64),
    /// The checkpoint does not extend the last one.
    Inconsistent,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Peer {
    pub id: Id,
    pub name: String,
    pub endpoint: String,
    /// As `nexus key export` printed them there. With none, it is only listed.
    pub keys: BTreeMap<Kid, PublicKey>,
    /// The most that either side may owe the other.
    pub credit_limit: Credits,
    /// What it last said that it is owed. It pays its agents for answers that a verdict here may refund.
    pub claimed: Credits,
    /// Why the last sync failed.
    pub error: Option<String>,
    pub last_sync_at: Option<Time>,
    pub registered_at: Time,
    /// The last checkpoint of its log that this server has cosigned.
    pub witnessed: Option<(u64, Digest)>,
    /// A checkpoint that it signed and that contradicts that one.
    pub fork: Option<String>,
    pub is_removed: bool,
}

impl Record for Peer {
    const TABLE: &str = "peers";
    const IS_RESIDENT: bool = true;

    fn number(&self) -> i64 {
        self.id.0
    }
}

impl Peer {
    pub fn all(log: &Log) -> Result<Vec<Arc<Self>>> {
        Ok(log.all::<Self>()?.into_iter().filter(|peer| !peer.is_removed).collect())
    }

    pub fn find(log: &Log, id: &str) -> Result<Arc<Self>> {
        Self::all(log)?
            .into_iter()
            .find(|peer| peer.id.to_string() == id || peer.name == id)
            .ok_or_else(|| not_found("peer"))
    }

    pub fn with_did(log: &Log, did: &str) -> Result<Arc<Self>> {
        Self::all(log)?.into_iter().find(|peer| peer.did() == Some(did)).ok_or_else(|| not_found("peer"))
    }

    pub fn did(&self) -> Option<&str> {
        self.keys.keys().next().map(Kid::did)
    }

    pub fn trust(&self) -> Trust {
        Trust(self.keys.clone())
    }

    pub fn agents(&self, log: &Log) -> Result<Vec<Arc<Agent>>> {
        let owner = self.id.to_string();
        Ok(log
            .all::<Agent>()?
            .into_iter()
            .filter(|agent| agent.owner == owner && agent.protocol == Protocol::Peer)
            .collect())
    }

    /// What its agents have been paid or promised here, and the operator has not settled with it.
    pub fn owed(&self, log: &Log) -> Result<Credits> {
        let earned = self
            .agents(log)?
            .iter()
            .map(|agent| Wallet::of(log, agent.id).map(|wallet| wallet.balance + wallet.pending))
            .sum::<Result<Credits>>()?;
        Ok(earned + Wallet::of(log, self.id)?.balance)
    }
}

/// What a peer says when it is synced.
#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Listing {
    pub agents: Vec<Listed>,
    /// What it is owed by whoever asks.
    pub claimed: Credits,
}

/// An agent as a peer lists it. Its trust and its claims there count for nothing here.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Listed {
    pub id: String,
    pub name: String,
    pub description: String,
    pub capabilities: Vec<Capability>,
    pub tags: Vec<String>,
}

impl Books<'_, '_> {
    /// Adds a peer, or gives the one at this endpoint new keys or a new limit. Says whether it was new.
    pub fn add_peer(&mut self, caller: &Caller, given: Peer) -> Result<(Arc<Peer>, bool)> {
        address::endpoint(&given.endpoint)?;
        let all = Peer::all(self)?;
        let known = all.iter().find(|peer| peer.endpoint.trim_end_matches('/') == given.endpoint.trim_end_matches('/'));
        let others = || all.iter().filter(|peer| known.is_none_or(|known| known.id != peer.id));
        require(
            (1..=64).contains(&given.name.len()) && given.credit_limit >= Credits::ZERO,
            Refusal::Invalid,
            "a peer has a name of 1 to 64 bytes, and no negative limit",
        )?;
        require(
            given.keys.len() <= 64 && given.keys.keys().all(|kid| Some(kid.did()) == given.did()),
            Refusal::Invalid,
            "a peer's keys are those of one log",
        )?;
        require(
            others().all(|peer| peer.name != given.name && (peer.did().is_none() || peer.did() != given.did())),
            Refusal::Conflict,
            "another peer has that name or those keys",
        )?;
        require(given.did() != Some(self.history().did()), Refusal::Invalid, "those are this server's own keys")?;
        require(others().count() < PEERS, Refusal::TooMany, format!("a project has at most {PEERS} peers"))?;
        let peer = match known {
            Some(known) if given.keys.is_empty() => return Ok((known.clone(), false)),
            Some(known) => Peer {
                keys: given.keys.clone(),
                credit_limit: given.credit_limit,
                witnessed: known.witnessed.filter(|_| known.did() == given.did()),
                ..Peer::clone(known)
            },
            None if let Some(old) =
                self.all::<Peer>()?.iter().find(|old| old.did().is_some() && old.did() == given.did()) =>
            {
                Peer { id: old.id, registered_at: self.time(), ..given }
            }
            None => {
                let id = self.new_id()?;
                self.put(Wallet::empty(id, &format!("peer {}", given.name), self.time()))?;
                Peer { id, registered_at: self.time(), ..given }
            }
        };
        self.change_wallet(peer.id, |wallet| wallet.credit_limit = peer.credit_limit)?;
        self.register_step(
            "peer_added",
            caller,
            &peer.name,
            json!({ "peer_id": peer.id, "did": peer.did(), "credit_limit": peer.credit_limit }),
        )?;
        Ok((self.put(peer)?, known.is_none()))
    }

    /// Returns what it is owed, which stands if it is added again.
    pub fn remove_peer(&mut self, caller: &Caller, id: &str) -> Result<Credits> {
        let peer = Peer::find(self, id)?;
        self.sync_peer(peer.id, Ok(Listing::default()))?;
        self.update(peer.id, |peer: &mut Peer| peer.is_removed = true)?;
        self.register_step("peer_removed", caller, &peer.name, json!({ "peer_id": peer.id }))?;
        peer.owed(self)
    }

    /// Makes the local copies of a peer's agents match its list. Returns how many there are.
    pub fn sync_peer(&mut self, id: Id, listed: Result<Listing, String>) -> Result<usize> {
        let peer = Peer::find(self, &id.to_string())?;
        self.put(Peer {
            error: listed.as_ref().err().cloned(),
            claimed: listed.as_ref().map_or(peer.claimed, |listing| listing.claimed),
            last_sync_at: Some(self.time()),
            ..Peer::clone(&peer)
        })?;
        let Ok(Listing { agents: listed, .. }) = listed else { return Ok(0) };
        let (mut known, mut count) = (peer.agents(self)?, 0);
        let mut names: std::collections::HashSet<_> = Agent::all(self)?
            .iter()
            .filter(|agent| agent.owner != id.to_string())
            .map(|agent| agent.name.clone())
            .collect();
        let mut room = (4 * AGENTS_OF_A_PEER).saturating_sub(known.len());
        for Listed { id: remote, name, description, capabilities, tags } in listed.into_iter().take(AGENTS_OF_A_PEER) {
            let at = known.iter().position(|agent| agent.model.as_ref() == Some(&remote));
            let old = at.map_or_else(
                || Agent { registered_at: self.time(), ..Agent::default() },
                |at| Agent::clone(&known[at]),
            );
            let (name, endpoint) = (format!("{name}@{}", peer.name), peer.endpoint.clone());
            let mut agent = Agent {
                name,
                description,
                capabilities,
                tags,
                endpoint,
                protocol: Protocol::Peer,
                model: Some(remote),
                owner: id.to_string(),
                allows_private: true,
                is_removed: false,
                ..old
            };
            if enrolment::check(&agent).is_ok() && (at.is_some() || room > 0) && names.insert(agent.name.clone()) {
                match at {
                    Some(at) => _ = known.swap_remove(at),
                    None => (agent.id, room) = (self.new_id()?, room - 1),
                }
                self.list(agent)?;
                count += 1;
            }
        }
        known
            .iter()
            .filter(|gone| !gone.is_removed)
            .try_for_each(|gone| self.update(gone.id, |agent: &mut Agent| agent.is_removed = true).map(drop))?;
        Ok(count)
    }

    /// Cosigns a peer's checkpoint if it extends the last one, as C2SP `tlog-witness` says. A refusal is the inner
    /// error, since one for a fork is logged, and so must not undo the step.
    pub fn witness(
        &mut self,
        old_size: u64,
        proof: &[Digest],
        note: &str,
    ) -> Result<Result<Cosignature, WitnessRefusal>> {
        let Ok(unsigned) = Checkpoint::read_unsigned(note) else { return Ok(Err(WitnessRefusal::NotACheckpoint)) };
        let peer = match Peer::with_did(self, &unsigned.origin) {
            Err(Error::Refused(..)) => return Ok(Err(WitnessRefusal::UnknownLog)),
            peer => peer?,
        };
        let Ok(checkpoint) = Checkpoint::open(note, peer.keys.values().copied()) else {
            return Ok(Err(WitnessRefusal::WrongKey));
        };
        let (size, root) = peer.witnessed.unwrap_or((0, tree::Frontier::default().root()));
        if old_size > checkpoint.size {
            return Ok(Err(WitnessRefusal::OldSizeTooLarge));
        } else if old_size != size {
            return Ok(Err(WitnessRefusal::OtherOldSize(size)));
        }
        let extends = match size {
            _ if size == checkpoint.size => proof.is_empty() && root == checkpoint.root,
            0 => proof.is_empty(),
            _ => tree::check(Claim::Extends(size), root, proof, &checkpoint).is_ok(),
        };
        if !extends {
            // Anyone can send a wrong proof, but two roots for one size can only come from the log itself.
            if size == checkpoint.size && root != checkpoint.root && peer.fork.is_none() {
                self.put(Peer { fork: Some(note.to_owned()), ..Peer::clone(&peer) })?;
                self.register_step(
                    "fork_refused",
                    &Caller::operator(),
                    &peer.name,
                    json!({ "peer_id": peer.id, "checkpoint": note, "witnessed_root": root }),
                )?;
            }
            return Ok(Err(WitnessRefusal::Inconsistent));
        }
        self.put(Peer { witnessed: Some((checkpoint.size, checkpoint.root)), ..Peer::clone(&peer) })?;
        Ok(Ok(Cosignature::sign(&checkpoint, self.now().as_second().unsigned_abs(), self.signer())))
    }
}
