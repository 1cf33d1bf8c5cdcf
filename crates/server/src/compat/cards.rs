//! Agent cards in a shape that is older than A2A 1.0's.

use nexus_network::Result;
use nexus_store::Log;
use serde_json::{Value, json};

use crate::api::{Api, Call, Nothing, PUBLIC, READERS};
use crate::failure::Outcome;
use crate::routes::SKILLS;
use crate::service::agents::AgentView;

pub fn add(api: &mut Api) {
    api.add(("GET /.well-known/agent.json", PUBLIC, "Get this server's card in the older shape"), server_card);
    api.read(("GET /api/agents/{id}/card", READERS, "Get an agent's card in the older shape"), agent_card);
}

async fn server_card(call: Call, _: Nothing) -> Outcome<Value> {
    let (_, description) = SKILLS[0];
    Ok(card("Nexus", description, &call.app.base_url(), &SKILLS.map(|(name, _)| name)))
}

fn agent_card(log: &Log, call: &Call, _: Nothing) -> Result<Value> {
    let agent = AgentView::find(log, &call.app.settings, &call.id)?;
    let capabilities: Vec<_> = agent.capabilities.iter().map(|capability| capability.name.as_str()).collect();
    let mut card = card(&agent.name, &agent.description, &agent.endpoint, &capabilities);
    card["nexus"] = json!({ "agent_id": agent.id, "trust_score": agent.trust_score, "status": agent.status });
    Ok(card)
}

fn card(name: &str, description: &str, url: &str, capabilities: &[&str]) -> Value {
    let capabilities: Vec<_> = capabilities.iter().map(|name| json!({ "name": name })).collect();
    json!({
        "name": name,
        "description": description,
        "url": url,
        "version": env!("CARGO_PKG_VERSION"),
        "capabilities": capabilities,
        "protocol": "a2a/1.0",
        "authentication": { "type": "bearer" },
    })
}
