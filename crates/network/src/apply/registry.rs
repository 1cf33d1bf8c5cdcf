//! Keeping agents, policies and peers.

use nexus_evidence::body::Registration;
use nexus_store::Trail;
use serde_json::json;

use super::entries::{Entry, Facts, text};
use super::{Ledger, record_registry_step};
use crate::event::{AgentChange, PeerChange, PolicyChange, RegistryEvent};
use crate::money::Wallet;
use crate::registry::{Agent, Claim, Peer, Standing, Status};
use crate::state::existing;
use crate::{Id, Result, trust};

pub(super) fn apply(ledger: &mut Ledger, event: RegistryEvent) -> Result<()> {
    let now = ledger.now;
    match event {
        RegistryEvent::Agent(agent, change) => change_agent(ledger, *agent, change),
        RegistryEvent::ClusterFounded(id) => ledger.update(id, |agent: &mut Agent| agent.cluster = Some(id)),
        RegistryEvent::StatusSet(agent, status) => ledger.update(agent, |standing: &mut Standing| {
            standing.status = status;
            standing.last_heartbeat = now;
        }),
        RegistryEvent::HeartbeatHeard(agent) => ledger.update(agent, |standing: &mut Standing| {
            standing.last_heartbeat = now;
            if standing.status != Status::Suspect {
                standing.status = Status::Online;
            }
        }),
        RegistryEvent::ClaimMade(claim) => add_claim(ledger, claim),
        RegistryEvent::Policy(policy, change) => {
            let (step, facts) = match change {
                PolicyChange::Created => {
                    ("policy_created", json!({ "policy_id": policy.policy_id, "rules": policy.rules }))
                }
                PolicyChange::Toggled => {
                    ("policy_toggled", json!({ "policy_id": policy.policy_id, "enabled": policy.enabled }))
                }
                PolicyChange::Deleted => ("policy_deleted", json!({ "policy_id": policy.policy_id, "enabled": 0 })),
            };
            record_registry_step(ledger.tx, ledger.caller, step, &policy.name, facts);
            ledger.put(*policy)
        }
        RegistryEvent::Peer(peer, change) => change_peer(ledger, *peer, change),
    }
}

fn open_wallet(ledger: &Ledger, id: Id, name: &str) -> Result<()> {
    if ledger.tx.get::<Wallet>(id.0)?.is_none() {
        ledger.put(Wallet::empty(id, name, ledger.now))?;
    }
    Ok(())
}

fn change_agent(ledger: &mut Ledger, agent: Agent, change: AgentChange) -> Result<()> {
    let agent_id = agent.id;
    open_wallet(ledger, agent_id, &agent.name)?;
    if ledger.tx.get::<Standing>(agent_id.0)?.is_none() {
        ledger.put(Standing { agent_id, trust: trust::START, last_heartbeat: ledger.now, ..Standing::default() })?;
    }
    let mut facts = json!({ "agent_id": agent_id });
    let step = match change {
        AgentChange::Synced => return ledger.put(agent),
        AgentChange::Registered => "registered",
        AgentChange::Amended => "amended",
        AgentChange::Removed => {
            ledger.tx.revoke_token(&agent_id.to_string())?;
            "removed"
        }
        AgentChange::LocalitySet => {
            facts["region"] = json!(agent.locality.as_ref().map(|locality| &locality.region));
            "locality_set"
        }
        AgentChange::ClaimVerified { claim_type } => {
            facts["claim_type"] = claim_type.into();
            "compliance_claim_verified"
        }
    };
    record_registry_step(ledger.tx, ledger.caller, step, &agent.name, facts);
    ledger.put(agent)
}

fn add_claim(ledger: &mut Ledger, mut claim: Claim) -> Result<()> {
    let facts = json!({
        "agent_id": claim.agent_id, "claim_type": claim.claim_type, "is_true": claim.is_true(),
        "expires_at": claim.expires_at,
    });
    let trail = Trail::start();
    let entry = Entry {
        trail: trail.clone(),
        step: "compliance_claim_added",
        actor: ledger.caller.name(),
        facts: Facts::of_registry(&existing::<Agent>(ledger.tx, claim.agent_id)?.name, facts),
        detail: text(std::mem::take(&mut claim.description)),
    };
    claim.description_entry = Some(ledger.log::<Registration>(entry));
    claim.attestation = ledger.tx.last_leaf(&trail)?.map(String::from).unwrap_or_default();
    ledger.update(claim.agent_id, |agent: &mut Agent| agent.claims.push(claim))
}

fn change_peer(ledger: &mut Ledger, peer: Peer, change: PeerChange) -> Result<()> {
    let (step, facts) = match change {
        PeerChange::Noted => return ledger.put(peer),
        PeerChange::Added => {
            open_wallet(ledger, peer.id, &format!("peer {}", peer.name))?;
            ledger.wallet(peer.id)?.credit_limit = peer.credit_limit;
            ("peer_added", json!({ "peer_id": peer.id, "did": peer.did(), "credit_limit": peer.credit_limit }))
        }
        PeerChange::Removed => ("peer_removed", json!({ "peer_id": peer.id })),
        PeerChange::Forked => {
            let root = peer.witnessed.map(|(_, root)| root);
            ("fork_refused", json!({ "peer_id": peer.id, "checkpoint": peer.fork, "witnessed_root": root }))
        }
    };
    record_registry_step(ledger.tx, ledger.caller, step, &peer.name, facts);
    ledger.put(peer)
}
