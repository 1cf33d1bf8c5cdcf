//! Tool calls that wait for a person.

use axum::http::StatusCode;
use jiff::Timestamp;
use nexus_store::{Answer, HeldCall, Undecided};

use crate::access::person;
use crate::api::{Api, Call, Nothing, OPERATOR};
use crate::failure::{Failure, Outcome};

inputs! {
    CallDecision {
        /// Why. It is kept as erasable content.
        reason: Option<String>,
    }
}

outputs! {
    WaitingCall {
        /// It follows from the call's signed arguments, so it cannot come to mean other ones.
        id: String,
        time: String,
        agent: String,
        tool: String,
        server: Option<String>,
        /// The JSON that the tool would get, unless it has been erased.
        arguments: Option<String>,
        cost: Option<String>,
        /// The rule that asks for a person.
        why: String,
        expires_at: String,
        trace_id: String,
    }
    Approvals {
        approvals: Vec<WaitingCall>,
    }
    CallDecided {
        id: String,
        decision: &'static str,
        person: String,
        trace_id: String,
    }
}

impl From<HeldCall> for WaitingCall {
    fn from(held: HeldCall) -> Self {
        let HeldCall { id, time, agent, tool, server, arguments, cost, why, expires_at, trace_id, .. } = held;
        Self { id, time, agent, tool, server, arguments, cost, why, expires_at, trace_id }
    }
}

async fn waiting(call: Call, _: Nothing) -> Outcome<Approvals> {
    let held = call.project.writer.read(|log| log.held_calls(Timestamp::now())).await?;
    Ok(Approvals { approvals: held.into_iter().map(WaitingCall::from).collect() })
}

async fn decide(call: Call, allows: bool, reason: Option<String>) -> Outcome<CallDecided> {
    let (id, caller) = (call.id.clone(), call.caller.clone());
    let decided = call.project.writer.write(move |tx| {
        let person = person(tx, &caller.name())?;
        let answer = Answer { allows, person: person.clone(), token: Some(caller.token), reason };
        Ok(tx.decide(&id, answer)?.map(|held| (held, person)))
    });
    let (held, person) = decided.await?.map_err(|undecided| match undecided {
        Undecided::NotWaiting => Failure::new(StatusCode::NOT_FOUND, undecided),
        Undecided::OwnCall => Failure::new(StatusCode::FORBIDDEN, undecided),
        Undecided::Erased => Failure::new(StatusCode::CONFLICT, undecided),
    })?;
    Ok(CallDecided {
        id: held.id,
        decision: if allows { "allowed" } else { "denied" },
        person,
        trace_id: held.trace_id,
    })
}

pub fn add(api: &mut Api) {
    api.add(
        ("GET /api/approvals", OPERATOR, "List the tool calls that wait for a person, with their arguments"),
        waiting,
    );
    api.add(
        ("POST /api/approvals/{id}/allow", OPERATOR, "Let a waiting call go on"),
        |call, CallDecision { reason }| decide(call, true, reason),
    );
    api.add(("POST /api/approvals/{id}/deny", OPERATOR, "Refuse a waiting call"), |call, CallDecision { reason }| {
        decide(call, false, reason)
    });
}
