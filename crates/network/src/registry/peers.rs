//! Other servers whose keys this one knows, and the agents that they list.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use nexus_evidence::{Digest, Kid, PublicKey, Trust};
use nexus_store::{Log, Record};
use serde::{Deserialize, Serialize};

use super::{Agent, Capability, Protocol, clusters, enrolment};
use crate::event::{AgentChange, PeerChange, RegistryEvent};
use crate::money::Wallet;
use crate::{Command, Credits, Decided, Event, Id, Refusal, Result, State, Time, address, not_found, require, to_json};

const PEERS: usize = 100;
const AGENTS_OF_A_PEER: usize = 500;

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

/// Adds a peer, or gives the one at this endpoint new keys or a new limit.
pub struct AddPeer {
    pub given: Peer,
    /// This log's.
    pub own_did: String,
}

impl Command for AddPeer {
    /// The peer, and whether it is new.
    type Outcome = (Peer, bool);

    fn decide(self, state: &State) -> Decided<(Peer, bool)> {
        let Self { given, own_did } = self;
        address::endpoint(&given.endpoint)?;
        let invalid = |holds, message: &str| require(holds, Refusal::Invalid, message);
        invalid(
            (1..=64).contains(&given.name.len()) && given.credit_limit >= Credits::ZERO,
            "a peer has a name of 1 to 64 bytes, and no negative limit",
        )?;
        let is_one_log = given.keys.len() <= 64 && given.keys.keys().all(|kid| Some(kid.did()) == given.did());
        invalid(is_one_log, "a peer's keys are those of one log")?;
        invalid(given.did() != Some(&own_did), "those are this server's own keys")?;

        let is_at_endpoint =
            |peer: &Arc<Peer>| peer.endpoint.trim_end_matches('/') == given.endpoint.trim_end_matches('/');
        let has_its_keys = |peer: &Arc<Peer>| peer.did().is_some() && peer.did() == given.did();
        let (known, others): (Vec<_>, Vec<_>) = Peer::all(state.log)?.into_iter().partition(is_at_endpoint);
        let is_taken = others.iter().any(|peer| peer.name == given.name || has_its_keys(peer));
        require(!is_taken, Refusal::Conflict, "another peer has that name or those keys")?;
        require(others.len() < PEERS, Refusal::TooMany, format!("a project has at most {PEERS} peers"))?;

        let peer = match known.first() {
            Some(known) if given.keys.is_empty() => return Ok((Vec::new(), (Peer::clone(known), false))),
            Some(known) => Peer {
                witnessed: known.witnessed.filter(|_| known.did() == given.did()),
                keys: given.keys,
                credit_limit: given.credit_limit,
                ..Peer::clone(known)
            },
            None => {
                // One that was removed comes back with its debts.
                let removed = state.log.all::<Peer>()?.into_iter().find(has_its_keys);
                let id = removed.map_or_else(|| state.new_id(), |removed| Ok(removed.id))?;
                Peer { id, registered_at: state.now, ..given }
            }
        };
        Ok((vec![RegistryEvent::Peer(Box::new(peer.clone()), PeerChange::Added).into()], (peer, known.is_empty())))
    }
}

pub struct RemovePeer {
    pub peer: String,
}

impl Command for RemovePeer {
    /// What it is owed, which stands if it is added again.
    type Outcome = Credits;

    fn decide(self, state: &State) -> Decided<Credits> {
        let peer = Peer::find(state.log, &self.peer)?;
        let mut events = delist(&peer.agents(state.log)?);
        let removed = Peer { is_removed: true, ..Peer::clone(&peer) };
        events.push(RegistryEvent::Peer(Box::new(removed), PeerChange::Removed).into());
        Ok((events, peer.owed(state.log)?))
    }
}

fn delist(agents: &[Arc<Agent>]) -> Vec<Event> {
    let removal = |agent: &Arc<Agent>| {
        RegistryEvent::Agent(Box::new(Agent { is_removed: true, ..Agent::clone(agent) }), AgentChange::Synced).into()
    };
    agents.iter().filter(|agent| !agent.is_removed).map(removal).collect()
}

/// Takes on the syncing of each peer that has not been synced in this many milliseconds, so that no other node does.
pub struct ClaimPeers {
    pub interval: i64,
}

impl Command for ClaimPeers {
    type Outcome = Vec<Arc<Peer>>;

    fn decide(self, state: &State) -> Decided<Vec<Arc<Peer>>> {
        let mut due = Peer::all(state.log)?;
        due.retain(|peer| {
            peer.did().is_some() && !peer.last_sync_at.is_some_and(|last| last.is_recent(state.now, self.interval))
        });
        let claim = |peer: &Arc<Peer>| {
            let claimed = Peer { last_sync_at: Some(state.now), ..Peer::clone(peer) };
            RegistryEvent::Peer(Box::new(claimed), PeerChange::Noted).into()
        };
        Ok((due.iter().map(claim).collect(), due))
    }
}

/// Makes the local copies of a peer's agents match its list, or notes why there is none.
pub struct SyncPeer {
    pub peer: Id,
    pub listing: Result<Listing, String>,
}

impl Command for SyncPeer {
    /// How many agents it has.
    type Outcome = usize;

    fn decide(self, state: &State) -> Decided<usize> {
        let peer = Peer::find(state.log, &self.peer.to_string())?;
        let synced = Peer {
            error: self.listing.as_ref().err().cloned(),
            claimed: self.listing.as_ref().map_or(peer.claimed, |listing| listing.claimed),
            last_sync_at: Some(state.now),
            ..Peer::clone(&peer)
        };
        let mut events = vec![RegistryEvent::Peer(Box::new(synced), PeerChange::Noted).into()];
        let Ok(listing) = self.listing else { return Ok((events, 0)) };

        let (listed, owner) = (Agent::all(state.log)?, peer.id.to_string());
        let mut names: HashSet<_> =
            listed.iter().filter(|own| own.owner != owner).map(|own| own.name.clone()).collect();
        let mut unseen = peer.agents(state.log)?;
        let mut room = (4 * AGENTS_OF_A_PEER).saturating_sub(unseen.len());
        let mut count = 0;
        for remote in listing.agents.into_iter().take(AGENTS_OF_A_PEER) {
            let known = unseen.iter().position(|agent| agent.model.as_ref() == Some(&remote.id));
            let earlier = match known {
                Some(position) => Agent::clone(&unseen[position]),
                None if room == 0 => continue,
                None => Agent { id: state.new_id()?, registered_at: state.now, ..Agent::default() },
            };
            let mut agent = remote.as_agent_of(&peer, earlier);
            if enrolment::check(&agent).is_err() || !names.insert(agent.name.clone()) {
                continue;
            }
            count += 1;
            match known {
                Some(position) => {
                    // Most are as they were a minute ago, and flagging one compares it with every listed agent.
                    if to_json(&*unseen.swap_remove(position))? == to_json(&agent)? {
                        continue;
                    }
                }
                None => room -= 1,
            }
            clusters::flag(&listed, &mut agent, &mut events);
            events.push(RegistryEvent::Agent(Box::new(agent), AgentChange::Synced).into());
        }
        events.extend(delist(&unseen));
        Ok((events, count))
    }
}

impl Listed {
    fn as_agent_of(&self, peer: &Peer, earlier: Agent) -> Agent {
        Agent {
            name: format!("{}@{}", self.name, peer.name),
            description: self.description.clone(),
            capabilities: self.capabilities.clone(),
            tags: self.tags.clone(),
            endpoint: peer.endpoint.clone(),
            protocol: Protocol::Peer,
            model: Some(self.id.clone()),
            owner: peer.id.to_string(),
            allows_private: true,
            is_removed: false,
            ..earlier
        }
    }
}
