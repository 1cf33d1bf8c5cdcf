//! A request as the books keep it. Its words are in the log's contents, where they can be erased.

use nexus_evidence::Digest;
use nexus_store::{Keys, Log, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Ask, Finished, Response, ResponseStatus, Verification, detail};
use crate::{Credits, Id, Result, Score, Time, Trail, broken};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Received,
    PolicyApproved,
    Routed,
    BudgetChecked,
    Forwarding,
    ResponseReceived,
    TrustRecorded,
    Escrowed,
    Settled,
    PolicyRejected,
    NoRoute,
    FundsInsufficient,
    Failed,
    Error,
    Cancelled,
}

impl State {
    pub fn is_terminal(self) -> bool {
        self as u8 >= Self::Settled as u8
    }

    fn leads_to(self, next: Self) -> bool {
        use State::*;
        match (self, next) {
            _ if self.is_terminal() => false,
            (_, Error | Cancelled)
            | (Received, PolicyRejected)
            | (PolicyApproved, NoRoute)
            | (Routed, FundsInsufficient) => true,
            (Forwarding, Forwarding | Failed) | (TrustRecorded, Settled) => true,
            _ => next as u8 == self as u8 + 1 && next as u8 <= Settled as u8,
        }
    }

    /// The name of the step that reaches it.
    pub fn step(self) -> &'static str {
        const STEPS: [&str; 15] = [
            "received",
            "policy_check",
            "routing",
            "budget_check",
            "forwarding",
            "response_received",
            "trust_recording",
            "escrow",
            "settled",
            "rejected",
            "no_route",
            "insufficient_funds",
            "provider_failed",
            "error",
            "cancelled",
        ];
        STEPS[self as usize]
    }
}

/// One provider's part in a request.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Seat {
    pub agent: Id,
    pub name: String,
    pub capability: String,
    pub escrow: Option<Id>,
    /// The listed price, and then what is charged.
    pub charge: Credits,
    /// Set once it has answered.
    pub confidence: Option<Score>,
    pub route_score: f64,
    pub response_ms: u32,
    pub has_failed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub id: Id,
    pub request_id: String,
    pub trail: Trail,
    pub consumer: Id,
    pub capability: Option<String>,
    /// Tells a retry from another request under the same id.
    pub(super) fingerprint: Digest,
    pub state: State,
    pub created_at: Time,
    /// Each state that it reached, with the milliseconds since it was made.
    pub events: Vec<(State, i64)>,
    pub seats: Vec<Seat>,
    /// Rises with each step, so that a step cannot be taken twice.
    pub round: u32,
    pub deadline: Time,
    /// The process that has it in hand.
    pub(crate) node: String,
    pub is_async: bool,
    pub is_verified: bool,
    pub trusts_sources: bool,
    pub(super) restarts: u32,
    /// The entries that have the request and the result as their content.
    pub(super) entries: (u64, u64),
    pub verdict: Option<(String, f64)>,
}

impl Record for Job {
    const TABLE: &str = "jobs";

    fn number(&self) -> i64 {
        self.id.0
    }

    fn keys(&self) -> Keys<'_> {
        let state =
            if self.state.is_terminal() { self.is_verified.then_some(Self::VERIFIED) } else { Some(Self::OPEN) };
        Keys { name: Some(&self.request_id), state, ..Keys::default() }
    }
}

impl Job {
    /// The states that jobs are listed under.
    pub const OPEN: &str = "open";
    pub const VERIFIED: &str = "verified";

    pub(super) fn go(&mut self, states: &[State], now: Time) -> Result<()> {
        for &next in states {
            if !self.state.leads_to(next) {
                return Err(broken(format!("request {} cannot go from {:?} to {next:?}", self.request_id, self.state)));
            }
            self.state = next;
            self.events.push((next, now.0 - self.created_at.0));
        }
        Ok(())
    }

    pub fn task_id(&self) -> String {
        format!("{:016x}", self.id.0)
    }

    /// Whether this party asked it or was asked.
    pub fn involves(&self, party: Id) -> bool {
        self.consumer == party || self.seats.iter().any(|seat| seat.agent == party)
    }

    pub fn ask(&self, log: &Log) -> Result<Option<Ask>> {
        detail(log, self.entries.0)
    }

    /// Its result, once it has one.
    pub fn finished(&self, log: &Log) -> Result<Option<Finished>> {
        let erased = || self.refusal(ResponseStatus::Failed, "the request ended, and its content has been erased");
        self.state.is_terminal().then(|| Ok(detail(log, self.entries.1)?.unwrap_or_else(erased))).transpose()
    }

    /// Its result as a consumer gets it. The trail follows from the job, so it is not stored.
    pub fn response(&self, Finished { mut response, verification }: Finished) -> Response {
        response.meta.insert("trail".to_owned(), self.trail_of_steps(&response));
        response.meta.extend(verification.map(|verification| ("verification".to_owned(), json!(verification))));
        response
    }

    fn trail_of_steps(&self, Response { error, meta, .. }: &Response) -> Value {
        let is_barred = self.state == State::PolicyRejected;
        let steps: Vec<_> = self
            .events
            .iter()
            .map(|(state, after)| json!({ "step": state.step(), "at": self.created_at.plus(*after).as_seconds() }))
            .collect();
        json!({
            "trail_id": self.id, "request_id": self.request_id, "from_agent": self.consumer,
            "capability": self.capability, "steps": steps, "started_at": self.created_at.as_seconds(),
            "routed_to": self.seats.last().map(|seat| seat.agent),
            "route_score": self.seats.last().map(|seat| seat.route_score), "final_state": self.state,
            "transitions": self.events.len() - 1, "error": error, "escrow": meta.get("escrow"),
            "policy": {
                "allowed": !is_barred, "reasons": Vec::from_iter(error.iter().filter(|_| is_barred)),
                "allowed_agents": null, "policies_applied": [],
            },
        })
    }

    /// A result with no answer in it.
    pub(super) fn refusal(&self, status: ResponseStatus, error: &str) -> Finished {
        let (error, created_at) =
            (Some(error.to_owned()), self.created_at.plus(self.events.last().map_or(0, |(_, after)| *after)));
        let verification = self.is_verified.then(|| Verification {
            verification_id: self.id,
            request_id: self.request_id.clone(),
            trace_id: self.trail.trace_id.clone(),
            capability: self.capability.clone(),
            verification_mode: "claim_extraction".to_owned(),
            verdict: nexus_verify::Verdict::Inconclusive.to_string(),
            basis: nexus_verify::Basis::Agreement.to_string(),
            agents_queried: self.seats.len(),
            contradictions: Vec::from_iter(error.clone()),
            error: error.clone(),
            created_at,
            ..Verification::default()
        });
        let (response_id, request_id) = (format!("{:.32}", self.fingerprint.to_string()), self.request_id.clone());
        let response = Response {
            response_id,
            request_id,
            from_agent: "nexus-core".to_owned(),
            to_agent: self.consumer.to_string(),
            status,
            error,
            created_at,
            ..Response::default()
        };
        Finished { response, verification }
    }
}

#[cfg(test)]
mod tests {
    use super::State::*;

    #[test]
    fn nothing_leaves_a_terminal_state_or_skips_the_escrow_check() {
        let all = [
            Received,
            PolicyApproved,
            Routed,
            BudgetChecked,
            Forwarding,
            ResponseReceived,
            TrustRecorded,
            Escrowed,
            Settled,
            PolicyRejected,
            NoRoute,
            FundsInsufficient,
            Failed,
            Error,
            Cancelled,
        ];
        assert!(all[8..].iter().all(|end| end.is_terminal() && all.iter().all(|next| !end.leads_to(*next))));
        assert_eq!(
            all.into_iter().filter(|state| state.leads_to(Forwarding)).collect::<Vec<_>>(),
            [BudgetChecked, Forwarding]
        );
    }
}
