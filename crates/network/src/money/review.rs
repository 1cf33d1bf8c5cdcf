//! What waits for a ruling. An accuser never gives one: the operator does, or verifying again.

use std::sync::Arc;

use nexus_evidence::body::Settlement;
use nexus_store::{By, Keys, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Escrow, EscrowStatus, TransferKind, Wallet};
use crate::registry::Agent;
use crate::requests::{Job, Seat};
use crate::totals::Count;
use crate::trust::Reason;
use crate::{Books, Caller, Credits, Id, Refusal, Result, Time, broken, find, not_found, require};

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
        let is_pending = self.status == ReviewStatus::Pending;
        Keys {
            owner: Some(self.task_id.0),
            state: is_pending.then_some("pending"),
            due: is_pending.then_some(self.expires_at.0),
            name: None,
        }
    }
}

/// A ruling. A provider that is in neither list loses its pay and nothing more.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Decision {
    /// The providers that were right, by id or name.
    pub pay: Vec<String>,
    /// The providers that are slashed.
    pub slash: Vec<String>,
    /// Why.
    pub ruling: String,
}

/// A person's words, which are kept and shown.
pub(crate) fn reason(text: &str) -> Result<String> {
    crate::free_text::check(text).map(|()| text.to_owned())
}

impl Books<'_, '_> {
    pub(crate) fn new_review(&self, kind: ReviewKind, job: &Job, agents: Vec<Id>, reason: String) -> Result<Review> {
        let (now, zero) = (self.time(), Credits::ZERO);
        self.count(&[(Count::OpenReviews, 1), (Count::Challenges, (kind == ReviewKind::Challenge).into())])?;
        Ok(Review {
            review_id: self.new_id()?,
            kind,
            status: ReviewStatus::Pending,
            request_id: job.request_id.clone(),
            task_id: job.id,
            accuser_id: job.consumer,
            agents,
            amount: zero,
            reason,
            ruling: String::new(),
            fee_paid: zero,
            reward_paid: zero,
            created_at: now,
            expires_at: now.plus(self.settings.review_window),
            resolved_at: None,
            reason_entry: None,
            ruling_entry: None,
        })
    }

    fn job(&self, id: Id) -> Result<Arc<Job>> {
        self.get(id.0)?.ok_or_else(|| broken(format!("task {id} is missing")))
    }

    fn accuse(&mut self, caller: &Caller, job: &Job, review: Review, step: &str) -> Result<Arc<Review>> {
        let facts = json!({ "request_id": job.request_id, "review_id": review.review_id, "agents": review.agents });
        let entry = self.note(
            Settlement,
            &mut job.trail.clone(),
            (step, &caller.name()),
            facts,
            Some(review.reason.clone().into_bytes()),
        )?;
        Ok(self.put(Review { reason: String::new(), reason_entry: Some(entry), ..review })?)
    }

    /// Stops a payment until there is a ruling.
    pub fn dispute(&mut self, caller: &Caller, escrow: &str, why: &str) -> Result<Arc<Review>> {
        let (escrow, why) = (find::<Escrow>(self, escrow, "escrow")?, reason(why)?);
        caller.must_act_as(escrow.consumer_id)?;
        let is_waiting = escrow.status == EscrowStatus::Held && escrow.release_at.is_some_and(|end| end > self.time());
        require(is_waiting, Refusal::Conflict, "the escrow is not in its dispute window")?;
        let job = self.job(escrow.task_id)?;
        let review = Review {
            amount: escrow.amount,
            ..self.new_review(ReviewKind::Dispute, &job, vec![escrow.provider_id], why)?
        };
        self.put(Escrow {
            status: EscrowStatus::Disputed,
            review_id: Some(review.review_id),
            ..Escrow::clone(&escrow)
        })?;
        self.accuse(caller, &job, review, "disputed")
    }

    /// Accuses a provider of a wrong answer, for a fee.
    pub fn challenge(
        &mut self,
        caller: &Caller,
        request_id: &str,
        (challenger, target): (&str, &str),
        why: &str,
    ) -> Result<Arc<Review>> {
        let (challenger, why) = (Agent::party(self, challenger)?, reason(why)?);
        caller.must_act_as(challenger)?;
        let (job, target) =
            (self.named::<Job>(request_id)?.ok_or_else(|| not_found("request"))?, Agent::find(self, target)?.id);
        let has_answered =
            job.state.is_terminal() && job.seats.iter().any(|seat| seat.agent == target && seat.confidence.is_some());
        require(has_answered, Refusal::Conflict, "that agent did not answer this request")?;
        require(challenger != target, Refusal::Conflict, "an agent cannot challenge itself")?;
        let is_same = |review: &Review| {
            review.kind == ReviewKind::Challenge && review.agents == [target] && review.status != ReviewStatus::Expired
        };
        let is_first =
            self.page(By::Owner(job.id.0), None, 1, is_same)?.0.is_empty() && !self.was_slashed(target, request_id)?;
        require(is_first, Refusal::Conflict, "that answer has been challenged or slashed already")?;
        require(
            Wallet::of(self, challenger)?.available() >= FEE,
            Refusal::Conflict,
            format!("a challenge costs {FEE} credits"),
        )?;
        self.transfer(TransferKind::ChallengeFee, challenger, FEE, request_id, "")?;
        let review = Review {
            accuser_id: challenger,
            fee_paid: FEE,
            ..self.new_review(ReviewKind::Challenge, &job, vec![target], why)?
        };
        self.accuse(caller, &job, review, "challenged")
    }

    /// The operator's ruling.
    pub fn rule(
        &mut self,
        caller: &Caller,
        review: &str,
        Decision { pay, slash, ruling }: &Decision,
    ) -> Result<Arc<Review>> {
        require(caller.is_operator(), Refusal::Forbidden, "only the operator rules")?;
        let review = find::<Review>(self, review, "review")?;
        require(review.status == ReviewStatus::Pending, Refusal::Conflict, "the review has been decided")?;
        let job = self.job(review.task_id)?;
        let party = |given: &String| {
            job.seats.iter().find(|seat| {
                review.agents.contains(&seat.agent) && (seat.agent.to_string() == *given || seat.name == *given)
            })
        };
        let ids = |given: &[String]| {
            given.iter().map(|given| party(given).map(|seat| seat.agent)).collect::<Option<Vec<_>>>()
        };
        let (pay, slash) = ids(pay).zip(ids(slash)).ok_or_else(|| not_found("provider in this review"))?;
        require(
            pay.iter().all(|agent| !slash.contains(agent)),
            Refusal::Invalid,
            "a provider cannot be both paid and slashed",
        )?;
        self.decide(&review, (&pay, &slash), &reason(ruling)?, Some(&caller.name()))
    }

    fn waiting_escrow(&self, seat: &Seat) -> Result<Option<Arc<Escrow>>> {
        Ok(seat.escrow.map_or(Ok(None), |id| self.get::<Escrow>(id.0))?.filter(|escrow| escrow.status.is_open()))
    }

    /// Ends a review. With nobody to name as its `judge`, it has expired.
    pub(crate) fn decide(
        &mut self,
        review: &Review,
        (pay, slash): (&[Id], &[Id]),
        ruling: &str,
        judge: Option<&str>,
    ) -> Result<Arc<Review>> {
        let (job, mut taken, mut others) = (self.job(review.task_id)?, Credits::ZERO, Vec::new());
        for seat in job.seats.iter().filter(|seat| review.agents.contains(&seat.agent)) {
            let is_right = pay.contains(&seat.agent);
            // A challenge that fails leaves a payment to its own window or review.
            if let Some(escrow) =
                self.waiting_escrow(seat)?.filter(|_| review.kind != ReviewKind::Challenge || !is_right)
            {
                if is_right {
                    self.pay_escrow(escrow.escrow_id)?;
                } else {
                    self.refund_escrow(escrow.escrow_id)?;
                }
                others.extend(escrow.review_id.filter(|other| *other != review.review_id));
            }
            if slash.contains(&seat.agent) && !self.was_slashed(seat.agent, &job.request_id)? {
                taken = taken
                    + self
                        .slash(seat.agent, &job.request_id, seat.confidence.unwrap_or_default(), "a ruling")?
                        .credits_lost;
            } else if is_right && review.kind == ReviewKind::Hold {
                self.mark(&job, seat, Reason::VerifiedSuccess, false)?;
            }
        }
        let is_upheld = review.kind != ReviewKind::Hold && review.agents.iter().all(|agent| !pay.contains(agent));
        let status = match (judge, review.kind) {
            (None, _) => ReviewStatus::Expired,
            (_, ReviewKind::Hold) => ReviewStatus::Ruled,
            _ if is_upheld => ReviewStatus::Upheld,
            _ => ReviewStatus::Rejected,
        };
        // The reward is what the slash took, so a challenge makes no credit.
        let is_rewarded = review.kind == ReviewKind::Challenge && status != ReviewStatus::Rejected;
        let reward_paid = if is_rewarded { review.fee_paid + taken } else { Credits::ZERO };
        self.transfer(TransferKind::ChallengeReward, review.accuser_id, reward_paid, &job.request_id, "")?;
        self.count(&[(Count::OpenReviews, -1), (Count::ChallengesUpheld, (is_rewarded && is_upheld).into())])?;
        let facts =
            json!({ "request_id": job.request_id, "review_id": review.review_id, "paid": pay, "slashed": slash });
        let step = format!("{status:?}").to_lowercase();
        let entry = self.note(
            Settlement,
            &mut job.trail.clone(),
            (&step, judge.unwrap_or("nexus")),
            facts,
            Some(ruling.as_bytes().to_vec()),
        )?;
        let decided = self.put(Review {
            status,
            ruling_entry: Some(entry),
            reward_paid,
            resolved_at: Some(self.time()),
            ..review.clone()
        })?;
        others.into_iter().try_for_each(|other| self.close_if_moot(other))?;
        Ok(decided)
    }

    /// Ends a review whose credit has all gone by other ways.
    pub(crate) fn close_if_moot(&mut self, id: Id) -> Result<()> {
        let Some(review) = self.get::<Review>(id.0)?.filter(|review| review.status == ReviewStatus::Pending) else {
            return Ok(());
        };
        for seat in self.job(review.task_id)?.seats.iter().filter(|seat| review.agents.contains(&seat.agent)) {
            if self.waiting_escrow(seat)?.is_some() {
                return Ok(());
            }
        }
        self.decide(&review, (&[], &[]), "its credit was settled otherwise", None).map(drop)
    }

    /// Doubt that nobody clears up refunds the consumer. An accusation that nobody bears out costs its target nothing.
    pub(crate) fn expire_reviews(&mut self, limit: usize) -> Result<usize> {
        let due = self.due::<Review>(self.time().0, limit)?;
        for id in due.iter().map(|review| review.review_id) {
            if let Some(review) = self.get::<Review>(id.0)?.filter(|review| review.status == ReviewStatus::Pending) {
                let pay = if review.kind == ReviewKind::Hold { &[][..] } else { &review.agents };
                self.decide(&review, (pay, &[]), "nobody ruled in time", None)?;
            }
        }
        Ok(due.len())
    }
}
