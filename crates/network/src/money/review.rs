//! What waits for a ruling, and the accusations that lead to one.

use nexus_store::{By, Keys, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Escrow, EscrowStatus, Wallet};
use crate::event::{MoneyEvent, ReviewEvent};
use crate::registry::Agent;
use crate::requests::Job;
use crate::trust::{self, Reason, Slash};
use crate::{Command, Credits, Decided, Id, Refusal, Result, Score, State, Time, find, free_text, require};

const FEE: Credits = Credits(500_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReviewKind {
    /// A verdict left doubt.
    Hold,
    Dispute,
    Challenge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReviewStatus {
    Pending,
    /// A hold was ruled on.
    Ruled,
    Upheld,
    Rejected,
    /// Nobody ruled in time.
    Expired,
}

/// What is taken to be so of a held answer if nobody rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Presumption {
    /// An independent voice bears it out, so it is paid.
    Supported,
    /// Nothing singles it out, and it has been read, so it is paid.
    Unproven,
    /// Other answers or a source stand, and do not bear it out. It is paid if its provider has a trust of 0.4.
    Unconfirmed,
    /// Several voices contradict it, so it is refunded.
    Outvoted,
}

impl Presumption {
    /// Whether a provider with this much trust is paid, and how it is marked.
    pub(crate) fn outcome(self, trust: Score) -> (bool, Reason) {
        match self {
            Self::Supported => (true, Reason::VerifiedSuccess),
            Self::Unproven => (true, Reason::Unproven),
            Self::Unconfirmed => (trust >= trust::CREDIBLE, Reason::Doubted),
            Self::Outvoted => (false, Reason::Doubted),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    pub review_id: Id,
    pub kind: ReviewKind,
    pub status: ReviewStatus,
    pub request_id: String,
    pub task_id: Id,
    /// The consumer, or the challenger.
    pub accuser_id: Id,
    /// The providers that it is about.
    pub agents: Vec<Id>,
    /// For a hold, one for each of `agents`. A provider with none is refunded if nobody rules.
    #[serde(default)]
    pub presumptions: Vec<Presumption>,
    /// The credit that waits for it.
    pub amount: Credits,
    pub reason: String,
    pub ruling: String,
    pub fee_paid: Credits,
    pub reward_paid: Credits,
    pub created_at: Time,
    pub expires_at: Time,
    pub resolved_at: Option<Time>,
    /// The index of the entry that keeps the reason.
    #[serde(default)]
    pub reason_entry: Option<u64>,
    /// The index of the entry that keeps the ruling.
    #[serde(default)]
    pub ruling_entry: Option<u64>,
}

impl Record for Review {
    const TABLE: &str = "reviews";

    fn number(&self) -> i64 {
        self.review_id.0
    }

    fn keys(&self) -> Keys<'_> {
        let is_pending = self.is_pending();
        Keys {
            owner: Some(self.task_id.0),
            state: is_pending.then_some("pending"),
            due: is_pending.then_some(self.expires_at.0),
            name: None,
        }
    }
}

impl Review {
    pub(crate) fn new(state: &State, kind: ReviewKind, job: &Job, agents: Vec<Id>) -> Result<Self> {
        Ok(Self {
            review_id: state.new_id()?,
            kind,
            status: ReviewStatus::Pending,
            request_id: job.request_id.clone(),
            task_id: job.id,
            accuser_id: job.consumer,
            agents,
            presumptions: Vec::new(),
            amount: Credits::ZERO,
            reason: String::new(),
            ruling: String::new(),
            fee_paid: Credits::ZERO,
            reward_paid: Credits::ZERO,
            created_at: state.now,
            expires_at: state.now.plus(state.settings.review_window),
            resolved_at: None,
            reason_entry: None,
            ruling_entry: None,
        })
    }

    pub fn is_pending(&self) -> bool {
        self.status == ReviewStatus::Pending
    }
}

/// Stops a payment until there is a ruling.
pub struct Dispute {
    pub escrow: String,
    pub reason: String,
}

impl Command for Dispute {
    /// The review's id.
    type Outcome = Id;

    fn decide(self, state: &State) -> Decided<Id> {
        let escrow = find::<Escrow>(state.log, &self.escrow, "escrow")?;
        free_text::check(&self.reason)?;
        state.caller.must_act_as(escrow.consumer_id)?;
        let is_waiting = escrow.status == EscrowStatus::Held && escrow.release_at.is_some_and(|end| end > state.now);
        require(is_waiting, Refusal::Conflict, "the escrow is not in its dispute window")?;
        let job = state.get::<Job>(escrow.task_id)?;
        let review = Review {
            amount: escrow.amount,
            ..Review::new(state, ReviewKind::Dispute, &job, vec![escrow.provider_id])?
        };
        let id = review.review_id;
        let events = vec![
            MoneyEvent::Disputed { escrow: escrow.escrow_id, review: id }.into(),
            ReviewEvent::Accused { review, reason: self.reason }.into(),
        ];
        Ok((events, id))
    }
}

/// Accuses a provider of a wrong answer, for a fee.
pub struct Challenge {
    pub request_id: String,
    pub challenger: String,
    pub target: String,
    pub reason: String,
}

impl Command for Challenge {
    /// The review's id.
    type Outcome = Id;

    fn decide(self, state: &State) -> Decided<Id> {
        let log = state.log;
        let challenger = Agent::party(log, &self.challenger)?;
        free_text::check(&self.reason)?;
        state.caller.must_act_as(challenger)?;
        let job = Job::find_for(log, &self.request_id, &[challenger])?;
        let target = Agent::find(log, &self.target)?.id;
        let has_answered = job.state.is_terminal() && job.seat_of(target).is_some_and(|seat| seat.has_answered());
        require(has_answered, Refusal::Conflict, "that agent did not answer this request")?;
        require(challenger != target, Refusal::Conflict, "an agent cannot challenge itself")?;
        let is_same = |review: &Review| {
            review.kind == ReviewKind::Challenge && review.agents == [target] && review.status != ReviewStatus::Expired
        };
        let is_first =
            log.page(By::Owner(job.id.0), None, 1, is_same)?.0.is_empty() && !Slash::exists(log, target, job.name())?;
        require(is_first, Refusal::Conflict, "that answer has been challenged or slashed already")?;
        let can_pay = Wallet::of(log, challenger)?.available() >= FEE;
        require(can_pay, Refusal::Conflict, format!("a challenge costs {FEE} credits"))?;

        let review = Review {
            accuser_id: challenger,
            fee_paid: FEE,
            ..Review::new(state, ReviewKind::Challenge, &job, vec![target])?
        };
        let id = review.review_id;
        let events = vec![
            MoneyEvent::FeeCharged { party: challenger, amount: FEE, request_id: job.request_id.clone() }.into(),
            ReviewEvent::Accused { review, reason: self.reason }.into(),
        ];
        Ok((events, id))
    }
}
