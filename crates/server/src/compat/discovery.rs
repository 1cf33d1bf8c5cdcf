//! Finding agents, here and at peers.

use nexus_network::Result;
use nexus_network::registry::{Agent, Capability, Peer, Protocol, Status};
use nexus_store::Log;
use serde_json::{Value, json};

use crate::api::{Api, Call, READERS};
use crate::service::agents::{AgentView, offers};

inputs! {
    Wanted {
        capability: String,
        language: Option<String>,
        min_trust: Option<f64>,
    }
    Filter {
        capability: Option<String>,
        tag: Option<String>,
    }
}

pub fn add(api: &mut Api) {
    api.read(("GET /api/registry/discover", READERS, "Find the online agents that have a capability"), discover);
    api.read(("GET /api/federation/agents", READERS, "List peers' agents"), remote_agents);
}

fn discover(log: &Log, call: &Call, Wanted { capability, language, min_trust }: Wanted) -> Result<Value> {
    let fits = |offer: &Capability| {
        offer.name.eq_ignore_ascii_case(&capability)
            && language.as_ref().is_none_or(|language| offer.languages.contains(language))
    };
    let mut agents = Vec::new();
    for agent in AgentView::list(log, &call.app.settings, |agent| agent.capabilities.iter().any(fits))? {
        if agent.status == Status::Online && agent.trust_score.as_f64() >= min_trust.unwrap_or(0.0) {
            let matching: Vec<_> = agent.capabilities.iter().filter(|offer| fits(offer)).collect();
            agents.push(json!({
                "id": agent.id,
                "name": agent.name,
                "endpoint": agent.endpoint,
                "trust_score": agent.trust_score,
                "auth_enabled": true,
                "capabilities": matching,
            }));
        }
    }
    Ok(json!({ "capability": capability, "count": agents.len(), "agents": agents }))
}

fn remote_agents(log: &Log, call: &Call, Filter { capability, tag }: Filter) -> Result<Value> {
    let is_wanted = |agent: &Agent| agent.protocol == Protocol::Peer && offers(agent, &capability, &tag);
    let mut agents = Vec::new();
    for agent in AgentView::list(log, &call.app.settings, is_wanted)? {
        let peer = Peer::find(log, &Agent::find(log, &agent.id.to_string())?.owner)?;
        let mut shown = json!(agent);
        shown["peer_id"] = json!(peer.id);
        shown["peer_name"] = json!(peer.name);
        shown["peer_endpoint"] = json!(peer.endpoint);
        shown["synced_at"] = json!(peer.last_sync_at);
        agents.push(shown);
    }
    Ok(json!({ "remote_agents": agents }))
}
