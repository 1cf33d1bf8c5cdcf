//! Signs that one party has registered many agents.

use nexus_network::registry::{self, Agent, Standing, recent_registrations};
use nexus_network::totals::HOUR;
use nexus_network::{Result, Time};
use nexus_store::Log;
use serde_json::{Value, json};

use super::MATURE_INTERACTIONS;
use crate::api::{Api, Call, Nothing, READERS, STAFF};

pub fn add(api: &mut Api) {
    api.read(("GET /api/defense/sybil/rate", STAFF, "Count the last hour's registrations"), rate);
    api.read(("GET /api/defense/sybil/maturity/{id}", READERS, "See whether an agent has a record yet"), maturity);
    api.read(("GET /api/defense/sybil/clusters", STAFF, "List the groups of agents that are much alike"), clusters);
}

fn rate(log: &Log, call: &Call, _: Nothing) -> Result<Value> {
    let limit = call.app.settings.registrations_an_hour;
    let now = Time::now();
    let mut is_exceeded = false;
    for token in log.tokens()? {
        if token.role == "enrol" && recent_registrations(log, Some(&token.id), now)? >= limit {
            is_exceeded = true;
        }
    }
    Ok(json!({
        "registrations_last_hour": recent_registrations(log, None, now)?,
        "limit": limit,
        "rate_exceeded": is_exceeded,
    }))
}

fn maturity(log: &Log, call: &Call, _: Nothing) -> Result<Value> {
    let agent = Agent::find(log, &call.id)?;
    let standing = Standing::of(log, agent.id)?;
    Ok(json!({
        "agent_id": agent.id,
        "interactions": standing.interactions,
        "min_required": MATURE_INTERACTIONS,
        "mature": standing.interactions >= MATURE_INTERACTIONS,
        "age_hours": (Time::now().0 - agent.registered_at.0) as f64 / HOUR as f64,
        "trust_score": standing.trust,
    }))
}

fn clusters(log: &Log, _: &Call, _: Nothing) -> Result<Value> {
    let mut clusters = Vec::new();
    for agents in registry::clusters(log)? {
        let mut members = Vec::new();
        for agent in &agents {
            let interactions = Standing::of(log, agent.id)?.interactions;
            members.push(json!({ "id": agent.id, "name": agent.name, "interactions": interactions }));
        }
        let risk = if agents.len() >= 4 { "high" } else { "medium" };
        // Agents at one endpoint are a cluster whatever their listings say.
        let overlaps = agents[1..].iter().map(|agent| registry::word_overlap(&agents[0], agent));
        let word_overlap = overlaps.fold(1.0, f64::min);
        let similarity = match word_overlap {
            0.85.. => "high",
            0.5.. => "medium",
            _ => "low",
        };
        clusters.push(json!({
            "agents": members, "count": agents.len(), "similarity": similarity, "word_overlap": word_overlap, "risk": risk,
        }));
    }
    Ok(json!({ "count": clusters.len(), "clusters": clusters }))
}
