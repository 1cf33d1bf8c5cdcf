//! A request's life: policy, routing, escrow, answers, verdict and settlement.

mod closing;
mod job;
mod opening;
mod settlement;
mod wire;

use std::sync::Arc;

pub use job::{Job, Seat, State};
use nexus_store::Log;
use nexus_verify::{Case, Report};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
pub use wire::{Answer, Mode, Request, Response, ResponseStatus, Verification};

use crate::registry::Candidate;
use crate::{Credits, Id, Result, broken};

/// A request, with what the server adds to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ask {
    pub request: Request,
    /// The review that its verdict is for, and the answers that are under review.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<(Id, Vec<Answer>)>,
    /// A peer's signed statement that it asks this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipt: Option<String>,
}

/// A provider to call.
#[derive(Clone, Debug)]
pub struct Call {
    pub candidate: Candidate,
    pub secret: Option<String>,
}

/// Where a request stands after a step.
pub enum Progress {
    /// Make these calls, and bring their replies to [`advance`](crate::Books::advance).
    Calling(Arc<Job>, Arc<Ask>, Vec<Call>),
    /// The same request is in hand elsewhere.
    Running(Arc<Job>),
    Finished(Arc<Job>, Box<Finished>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finished {
    pub response: Response,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verification: Option<Verification>,
}

/// Why a call gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Unreachable,
    Failed,
    /// It answered that it could not or would not.
    Refused,
    /// The consumer's own deadline ended it, or a peer's limit, which is not held against the provider.
    Excused,
}

/// What came of one call.
#[derive(Clone, Debug)]
pub struct Reply {
    pub answer: Answer,
    pub fault: Option<Fault>,
    /// What the provider says that it cost, if that is above zero.
    pub cost: Option<Credits>,
    pub sources: Vec<Value>,
    pub meta: Map<String, Value>,
}

/// What the verifier found.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub case: Case,
    pub report: Report,
    /// The report without the sources, if they are not trusted and the case failed.
    pub by_agreement: Option<Report>,
}

/// The content of an entry, unless it has been erased.
fn detail<T: DeserializeOwned>(log: &Log, index: u64) -> Result<Option<T>> {
    log.contents_at(index)?.pop().map(|content| serde_json::from_slice(&content.data).map_err(broken)).transpose()
}
