//! What an agent has done, and how far a request has come.

use nexus_network::money::Wallet;
use nexus_network::registry::{Agent, Standing};
use nexus_network::requests::{Job, Request};
use nexus_network::trust::Reason;
use nexus_network::{Caller, Error, Id, Result};
use nexus_store::{By, Log};
use serde_json::{Value, json};

use crate::api::{Api, Call, Nothing, READERS};
use crate::service::agents::trust_marks;
use crate::service::response::{SERVER, steps};
use crate::service::{Paging, page_size};

pub fn add(api: &mut Api) {
    api.read(("GET /api/trust/report/{id}", READERS, "Get an agent's trust and record"), report);
    api.read(("GET /api/trust/history/{id}", READERS, "List an agent's interactions, newest first"), interactions);
    api.read(("GET /api/protocol/requests/{id}/events", READERS, "List a request's steps"), events);
    api.read(("GET /api/protocol/active", READERS, "List the requests that are in hand"), active);
}

fn report(log: &Log, call: &Call, _: Nothing) -> Result<Value> {
    let agent = Agent::find(log, &call.id)?;
    let standing = Standing::of(log, agent.id)?;
    let earned = if call.caller.sees(agent.id) { Some(Wallet::of(log, agent.id)?.total_earned) } else { None };
    Ok(json!({
        "agent_id": agent.id,
        "agent_name": agent.name,
        "trust_score": standing.trust,
        "total_interactions": standing.interactions,
        "successful_interactions": standing.successes,
        "success_rate": standing.mean(standing.successes as f64),
        "avg_confidence": standing.mean(standing.confidence_sum),
        "avg_response_ms": standing.mean(standing.milliseconds as f64),
        "total_earned": earned,
    }))
}

fn interactions(log: &Log, call: &Call, paging: Paging) -> Result<Vec<Value>> {
    let mut interactions = Vec::new();
    for mark in trust_marks(log, &call.caller, &call.id, paging, |mark| mark.interaction.is_some())? {
        let Some(interaction) = &mark.interaction else { continue };
        interactions.push(json!({
            "interaction_id": mark.entry_id,
            "request_id": mark.request_id,
            "consumer_id": interaction.consumer_id,
            "provider_id": mark.agent_id,
            "success": interaction.success,
            "confidence": interaction.confidence,
            "verified": mark.reason == Reason::VerifiedSuccess,
            "cost": interaction.cost,
            "response_ms": interaction.response_ms,
            "created_at": mark.created_at,
        }));
    }
    Ok(interactions)
}

/// A request that is unknown, or someone else's, has no events.
fn events(log: &Log, call: &Call, _: Nothing) -> Result<Value> {
    let events = match Job::find(log, &call.id, &call.caller) {
        Ok(job) if may_follow(&call.caller, &job) => events_of(&job),
        Err(Error::Store(cause)) => return Err(cause.into()),
        _ => Vec::new(),
    };
    Ok(json!({ "count": events.len(), "events": events }))
}

fn may_follow(caller: &Caller, job: &Job) -> bool {
    caller.sees(job.consumer) || job.seats.iter().any(|seat| caller.sees(seat.agent))
}

fn events_of(job: &Job) -> Vec<Value> {
    let details = json!({ "trace_id": job.trace_id }).to_string();
    let mut events = Vec::new();
    let mut previous_state = None;
    for (number, step) in steps(job).into_iter().enumerate() {
        let (state, time) = step.reached;
        events.push(json!({
            "event_id": format!("{}{number:016x}", job.task_id()),
            "request_id": job.request_id,
            "step": step.step,
            "from_state": previous_state,
            "to_state": state,
            "actor": SERVER,
            "details": details,
            "created_at": time,
        }));
        previous_state = Some(state);
    }
    events
}

fn active(log: &Log, call: &Call, Paging { limit, before }: Paging) -> Result<Value> {
    let is_visible = |job: &Job| call.caller.sees(job.consumer);
    let (jobs, next) = log.page(By::State(Job::OPEN), before.map(|id| id.0), page_size(limit, 100), is_visible)?;
    let mut active = Vec::new();
    for job in jobs {
        let request = job.ask(log)?.map(|ask| in_full(&job, ask.request));
        active.push(json!({ "request": request, "status": "processing", "started_at": job.created_at.as_seconds() }));
    }
    Ok(json!({ "active": active, "next": next.map(Id) }))
}

/// With the members that a stored request leaves out.
fn in_full(job: &Job, request: Request) -> Value {
    let Request {
        to_agent, query, capability, constraints, context, budget, deadline_ms, verification, language, ..
    } = request;
    json!({
        "request_id": job.request_id, "from_agent": job.consumer, "to_agent": to_agent, "query": query,
        "capability": capability, "constraints": constraints, "context": context, "budget": budget,
        "deadline_ms": deadline_ms, "verification": verification, "language": language, "created_at": job.created_at,
    })
}
