//! An agent's health, and the state of its circuit breaker.

use nexus_network::money::Wallet;
use nexus_network::registry::{Agent, Standing, Status};
use nexus_network::{Credits, Result, Score, Time};
use nexus_store::Log;
use serde_json::{Map, Value, json};

use super::MATURE_INTERACTIONS;
use crate::api::{Api, Call, Nothing, READERS, STAFF};
use crate::service::agents::AgentView;

/// A trust of 0.3.
const TRUSTED: Score = Score(300_000);
/// One credit.
const SOLVENT: Credits = Credits(1_000_000);

inputs! {
    OneAgent {
        agent_id: Option<String>,
    }
}

pub fn add(api: &mut Api) {
    api.read(("GET /api/registry/agents/{id}/health", READERS, "Get an agent's health"), agent_health);
    api.read(("GET /api/router/health", STAFF, "Get one agent's recent health, or every agent's"), router_health);
}

fn agent_health(log: &Log, call: &Call, _: Nothing) -> Result<Value> {
    let agent = AgentView::find(log, &call.app.settings, &call.id)?;
    call.caller.must_see(agent.id)?;
    let balance = Wallet::of(log, agent.id)?.balance;
    let is_alive = agent.status == Status::Online;
    let is_trusted = agent.trust_score >= TRUSTED;
    let is_solvent = balance >= SOLVENT;
    Ok(json!({
        "agent_id": agent.id,
        "agent_name": agent.name,
        "status": agent.status,
        "health": {
            "alive": is_alive,
            "trusted": is_trusted,
            "solvent": is_solvent,
            "mature": agent.total_interactions >= MATURE_INTERACTIONS,
            "healthy": is_alive && is_trusted && is_solvent,
        },
        "details": {
            "trust_score": agent.trust_score,
            "balance": balance,
            "total_interactions": agent.total_interactions,
            "last_heartbeat": agent.last_heartbeat,
        },
    }))
}

fn router_health(log: &Log, _: &Call, OneAgent { agent_id }: OneAgent) -> Result<Value> {
    if let Some(id) = agent_id {
        let agent = Agent::find(log, &id)?;
        return Ok(json!({ "health": recent_calls(log, &agent)? }));
    }
    let mut by_agent = Map::new();
    for agent in Agent::all(log)? {
        by_agent.insert(agent.id.to_string(), recent_calls(log, &agent)?);
    }
    Ok(json!({ "health": by_agent }))
}

fn recent_calls(log: &Log, agent: &Agent) -> Result<Value> {
    let standing = Standing::of(log, agent.id)?;
    Ok(json!({
        "last_success": standing.last_success.map(Time::as_seconds),
        "last_failure": standing.last_failure.map(Time::as_seconds),
        "consecutive_failures": standing.consecutive_failures,
        "avg_latency_ms": standing.mean(standing.milliseconds as f64),
        "_latency_samples": standing.interactions,
        "circuit_breaker": breaker(&standing),
    }))
}

pub fn breaker(standing: &Standing) -> Value {
    json!({
        "agent_id": standing.agent_id,
        "state": standing.breaker(Time::now()),
        "consecutive_failures": standing.consecutive_failures,
        "failure_threshold": Standing::FAILURE_THRESHOLD,
        "recovery_timeout": Standing::RECOVERY / 1_000,
        "last_failure_time": standing.last_failure.map(Time::as_seconds),
        "last_state_change": standing.last_failure.max(standing.last_success).map(Time::as_seconds),
    })
}
