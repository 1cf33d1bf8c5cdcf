//! A request as the network keeps it. Its words are in the log's contents, where they can be erased.

use std::sync::Arc;

use nexus_store::{Keys, Log, Record, Trail};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Ask, Finished, ResponseStatus, version_1};
use crate::registry::Agent;
use crate::trust::Reason;
use crate::{Caller, Credits, Id, Refusal, Result, Score, Time, broken, find, not_found};

/// A request waits for its providers, or it has ended in one of seven ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    Forwarding,
    Settled,
    PolicyRejected,
    NoRoute,
    FundsInsufficient,
    Failed,
    Error,
    Cancelled,
}

impl JobState {
    pub fn is_terminal(self) -> bool {
        self != Self::Forwarding
    }

    /// The name of the step that reaches it.
    pub fn step(self) -> &'static str {
        match self {
            Self::Forwarding => "forwarding",
            Self::Settled => "settled",
            Self::PolicyRejected => "rejected",
            Self::NoRoute => "no_route",
            Self::FundsInsufficient => "insufficient_funds",
            Self::Failed => "provider_failed",
            Self::Error => "error",
            Self::Cancelled => "cancelled",
        }
    }
}

/// One provider's part in a request.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Seat {
    pub agent: Id,
    pub name: String,
    pub capability: String,
    pub escrow: Option<Id>,
    /// The listed price.
    pub price: Credits,
    /// The listed price, or less if the provider has said so.
    pub charge: Credits,
    /// Set once it has answered.
    pub confidence: Option<Score>,
    pub route_score: Score,
    pub response_ms: u32,
    pub has_failed: bool,
    /// Whether the provider's record counts this answer as a success.
    pub is_success: bool,
    /// What a ruling against this answer takes back.
    pub trust_earned: Score,
    /// The consumer has not paid for the answer, and may not read it.
    pub is_withheld: bool,
}

impl Seat {
    pub fn has_answered(&self) -> bool {
        self.confidence.is_some()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub id: Id,
    pub request_id: String,
    /// `CONSUMER/REQUEST_ID`, if another consumer had used the id first.
    pub(crate) scoped_name: Option<String>,
    /// Another consumer has used the id since.
    pub(crate) is_id_shared: bool,
    pub trace_id: String,
    pub consumer: Id,
    pub capability: Option<String>,
    /// The policies that were in force, by id and name.
    pub policies: Vec<(Id, String)>,
    pub state: JobState,
    pub created_at: Time,
    /// The milliseconds from then to each further round of calls, and at last to its end.
    pub step_times: Vec<i64>,
    pub seats: Vec<Seat>,
    /// Rises with each step, so that a step cannot be taken twice.
    pub round: u32,
    pub deadline: Time,
    /// The process that has it in hand.
    pub(crate) node: String,
    pub is_async: bool,
    pub is_verified: bool,
    /// The operator asked it. Its sources and schema count as evidence, and nothing is withheld.
    pub is_operators: bool,
    pub(crate) restarts: u32,
    /// The entries that have the request and the result as their content.
    pub(crate) ask_entry: u64,
    pub(crate) result_entry: u64,
    pub verdict: Option<(String, f64)>,
}

impl Record for Job {
    const TABLE: &str = "jobs";
    const IS_PACKED: bool = true;

    fn number(&self) -> i64 {
        self.id.0
    }

    fn keys(&self) -> Keys<'_> {
        let state =
            if self.state.is_terminal() { self.is_verified.then_some(Self::VERIFIED) } else { Some(Self::OPEN) };
        Keys { name: Some(self.name()), state, ..Keys::default() }
    }

    fn from_json(json: &str) -> serde_json::Result<Self> {
        version_1::job(json)
    }
}

impl Job {
    /// The states that jobs are listed under.
    pub const OPEN: &str = "open";
    pub const VERIFIED: &str = "verified";

    /// What tells it from all others. Each consumer has its own request ids.
    pub(crate) fn name(&self) -> &str {
        self.scoped_name.as_deref().unwrap_or(&self.request_id)
    }

    pub(super) fn scoped(consumer: Id, request_id: &str) -> String {
        format!("{consumer}/{request_id}")
    }

    /// The request with this id, or this task id: the caller's own, or else the only one.
    pub fn find(log: &Log, given: &str, caller: &Caller) -> Result<Arc<Self>> {
        Self::find_for(log, given, caller.wallets())
    }

    pub fn find_for(log: &Log, given: &str, consumers: &[Id]) -> Result<Arc<Self>> {
        let Some(first) = log.named::<Self>(given)? else { return find(log, given, "request") };
        if !first.is_id_shared || consumers.contains(&first.consumer) {
            return Ok(first);
        }
        for consumer in consumers {
            if let Some(own) = log.named(&Self::scoped(*consumer, given))? {
                return Ok(own);
            }
        }
        Err(Refusal::Conflict.because("several consumers have used this request id: give its task's or trace's id"))
    }

    /// As [`find`](Self::find). Only its consumer may read a request, so to any other agent it does not exist.
    pub fn find_own(log: &Log, given: &str, caller: &Caller) -> Result<Arc<Self>> {
        match Self::find(log, given, caller) {
            Err(crate::Error::Refused(..)) if !caller.is_staff() => Err(not_found("request")),
            found => found?.if_seen_by(caller),
        }
    }

    pub fn if_seen_by(self: Arc<Self>, caller: &Caller) -> Result<Arc<Self>> {
        if caller.sees(self.consumer) { Ok(self) } else { Err(not_found("request")) }
    }

    pub fn task_id(&self) -> String {
        format!("{:016x}", self.id.0)
    }

    pub(crate) fn trail(&self) -> Trail {
        Trail::resume(self.trace_id.clone())
    }

    pub fn is_spot_check(&self) -> bool {
        self.consumer == Id::TREASURY
    }

    pub fn seat_of(&self, agent: Id) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.agent == agent)
    }

    /// The time of its last step.
    pub fn updated_at(&self) -> Time {
        self.created_at.plus(self.step_times.last().copied().unwrap_or(0))
    }

    /// Whether the content of its trace has nothing that the consumer has not paid for.
    pub fn may_be_disclosed_to_consumer(&self) -> bool {
        !matches!(self.state, JobState::Forwarding | JobState::Cancelled | JobState::Error)
            && self.seats.iter().all(|seat| !seat.is_withheld)
    }

    /// A provider earns no trust from a consumer that may be the same party.
    pub(crate) fn mark_for(&self, log: &Log, provider: Id, reason: Reason) -> Result<Reason> {
        let is_related = match (log.get::<Agent>(self.consumer.0)?, log.get::<Agent>(provider.0)?) {
            (Some(consumer), Some(provider)) => consumer.is_related_to(&provider),
            _ => false,
        };
        Ok(if reason.is_success() && is_related { Reason::Unproven } else { reason })
    }

    /// The request itself, unless it has been erased.
    pub fn ask(&self, log: &Log) -> Result<Option<Ask>> {
        let Some(mut ask) = detail::<Value>(log, self.ask_entry)? else { return Ok(None) };
        version_1::drop_empty_sources(&mut ask);
        serde_json::from_value(ask).map_err(broken)
    }

    /// Its result, once it has one.
    pub fn finished(&self, log: &Log) -> Result<Option<Finished>> {
        if !self.state.is_terminal() {
            return Ok(None);
        }
        let erased = "the request ended, and its content has been erased";
        let stored = detail(log, self.result_entry)?;
        Ok(Some(stored.unwrap_or_else(|| Finished::without_answer(self, ResponseStatus::Failed, erased))))
    }
}

/// The content of an entry, unless it has been erased.
fn detail<T: DeserializeOwned>(log: &Log, index: u64) -> Result<Option<T>> {
    let Some(content) = log.contents_at(index)?.pop() else { return Ok(None) };
    serde_json::from_slice(&content.data).map_err(broken)
}
