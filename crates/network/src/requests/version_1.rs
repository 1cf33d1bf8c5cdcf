//! Reading the jobs that version 1 of the database stored.

use serde::Deserialize;
use serde_json::Value;

use super::{Job, JobState, Seat};
use crate::{Id, Time};

#[derive(Deserialize)]
struct StoredJob {
    id: Id,
    request_id: String,
    trail: StoredTrail,
    consumer: Id,
    capability: Option<String>,
    state: JobState,
    created_at: Time,
    events: Vec<(String, i64)>,
    seats: Vec<Seat>,
    round: u32,
    deadline: Time,
    node: String,
    is_async: bool,
    is_verified: bool,
    restarts: u32,
    entries: (u64, u64),
    verdict: Option<(String, f64)>,
}

#[derive(Deserialize)]
struct StoredTrail {
    trace_id: String,
}

pub(super) fn job(json: &str) -> serde_json::Result<Job> {
    let mut stored: StoredJob = serde_json::from_str(json)?;
    // It did not note each seat's part in the provider's record. Without a verdict, or with a pass, all were successes.
    let has_passed = stored.state == JobState::Settled && stored.verdict.as_ref().is_none_or(|own| own.0 == "pass");
    for seat in &mut stored.seats {
        seat.price = seat.charge;
        seat.is_success = has_passed && seat.has_answered();
    }
    let rounds = stored.events.iter().filter(|(state, _)| state == "forwarding").skip(1);
    let end = stored.events.last().filter(|_| stored.state.is_terminal());
    Ok(Job {
        step_times: rounds.chain(end).map(|(_, elapsed)| *elapsed).collect(),
        id: stored.id,
        request_id: stored.request_id,
        scoped_name: None,
        is_id_shared: false,
        trace_id: stored.trail.trace_id,
        consumer: stored.consumer,
        capability: stored.capability,
        policies: Vec::new(),
        state: stored.state,
        created_at: stored.created_at,
        seats: stored.seats,
        round: stored.round,
        deadline: stored.deadline,
        node: stored.node,
        is_async: stored.is_async,
        is_verified: stored.is_verified,
        is_operators: stored.consumer == Id::OPERATOR,
        restarts: stored.restarts,
        ask_entry: stored.entries.0,
        result_entry: stored.entries.1,
        verdict: stored.verdict,
    })
}

/// It stored an empty list where no sources were given, which no later version stores. The request is content, and
/// cannot be migrated: its hash is signed.
pub(super) fn drop_empty_sources(ask: &mut Value) {
    if let Some(Value::Object(request)) = ask.get_mut("request") {
        request.retain(|name, value| name != "sources" || *value != Value::Array(Vec::new()));
    }
}
