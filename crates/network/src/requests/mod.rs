//! A request's life: policy, routing, escrow, answers, verdict and settlement.

mod advancing;
mod fate;
mod job;
mod opening;
mod outcome;
mod rehearing;
mod reply;
mod seating;
mod settlement;
mod spot_check;
mod version_1;
mod wire;

use std::sync::Arc;

pub use advancing::{Adopt, Advance, Cancel};
pub use job::{Job, JobState, Seat};
use nexus_verify::{Case, Report, Verdict};
pub use opening::Open;
pub use outcome::{Delivery, Finished};
pub use rehearing::Rehear;
pub use reply::{Fault, Reply};
use serde::{Deserialize, Serialize};
pub use spot_check::SpotCheck;
pub(crate) use wire::check_request_id;
pub use wire::{Answer, Mode, Request, ResponseStatus, Verification};

use crate::Id;
use crate::registry::Candidate;

/// A request, with what the server adds to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ask {
    pub request: Request,
    /// The review that its verdict is for, and the answers that are under review.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<(Id, Vec<Answer>)>,
    /// The plain request that it is a spot check of, and the answer to that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checked: Option<(Id, Answer)>,
    /// A peer's signed statement that it asks this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipt: Option<String>,
    /// The conversation that an A2A client has put it in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context_id: Option<String>,
}

impl Ask {
    pub fn of(request: Request) -> Self {
        Self { request, ..Self::default() }
    }

    /// The answers that were given to another request, and that this one judges.
    pub(crate) fn earlier_answers(&self) -> impl Iterator<Item = &Answer> {
        let under_review = self.review.iter().flat_map(|(_, answers)| answers);
        under_review.chain(self.checked.iter().map(|(_, answer)| answer))
    }

    /// What there is to verify, once these replies are in.
    pub fn case(&self, replies: &[Reply]) -> Option<Case> {
        if !self.request.is_verified() {
            return None;
        }
        let new = replies.iter().filter(|reply| reply.fault.is_none()).map(|reply| &reply.answer);
        let given = self.earlier_answers().chain(new);
        let answers: Vec<_> = given.map(|own| nexus_verify::Answer::new(&own.agent_name, &own.answer)).collect();
        if answers.is_empty() {
            return None;
        }
        let Request { query, sources, expected_schema, .. } = &self.request;
        Some(Case {
            query: query.clone(),
            answers,
            sources: sources.clone(),
            schema: expected_schema.clone(),
            activity: None,
        })
    }
}

/// Where a request stands after a step.
pub enum Progress {
    /// Call these providers, and bring their replies to [`Advance`].
    Calling(Arc<Job>, Arc<Ask>, Vec<Candidate>),
    /// The same request is in hand elsewhere.
    Running(Arc<Job>),
    Finished(Arc<Job>, Arc<Finished>),
}

impl Progress {
    pub fn job(&self) -> &Arc<Job> {
        match self {
            Self::Calling(job, ..) | Self::Running(job) | Self::Finished(job, _) => job,
        }
    }
}

/// What the verifier found.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub case: Case,
    pub report: Report,
    /// The report on [`independent_case`](Self::independent_case), if there is such a case.
    pub independent: Option<Report>,
    /// Whether the sources are the operator's. A consumer could forge its own.
    pub trusts_sources: bool,
}

impl Judgement {
    /// The case without the consumer's own sources and schema, if those may be why it has not passed.
    pub fn independent_case(job: &Job, case: &Case, report: &Report) -> Option<Case> {
        let has_own_evidence = !job.is_operators && (!case.sources.is_empty() || case.schema.is_some());
        (has_own_evidence && report.verdict != Verdict::Pass).then(|| Case {
            sources: Vec::new(),
            schema: None,
            ..case.clone()
        })
    }
}
