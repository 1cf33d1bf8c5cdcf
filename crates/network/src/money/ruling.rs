//! Ending a review. An accuser never does: the operator rules, further providers are asked, or the time runs out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Review, ReviewKind, ReviewStatus, Revision};
use crate::event::{MoneyEvent, ReviewEvent};
use crate::requests::{Job, Seat};
use crate::trust::Reason;
use crate::{Command, Credits, Decided, Event, Id, Refusal, Result, State, find, free_text, not_found, require};

/// A ruling. A provider that is in neither list loses its pay and the trust that the answer earned, and nothing more.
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

/// What the end of a review gives one provider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Award {
    Pay(Reason),
    Refund(Reason),
    Slash,
}

/// With nobody to name as its `judge`, the review has expired.
pub(crate) fn end_review(
    state: &State,
    review: &Review,
    awards: &[(Id, Award)],
    ruling: String,
    judge: Option<String>,
) -> Result<Vec<Event>> {
    let mut revision = Revision::of(state, review.task_id)?;
    let (mut paid, mut slashed, mut fines) = (Vec::new(), Vec::new(), Credits::ZERO);
    for &(agent, award) in awards {
        match (award, review.kind) {
            (Award::Pay(reason), ReviewKind::Hold) => revision.pay_now(agent, reason)?,
            (Award::Pay(_), ReviewKind::Dispute) => revision.pay_now(agent, Reason::Unproven)?,
            // A challenge that fails leaves a payment to its own window or review.
            (Award::Pay(_), ReviewKind::Challenge) => {}
            (Award::Refund(reason), _) => _ = revision.refund(agent, reason)?,
            (Award::Slash, _) => {
                fines = fines + revision.slash(agent, "a ruling")?;
                slashed.push(agent);
            }
        }
        if matches!(award, Award::Pay(_)) {
            paid.push(agent);
        }
    }
    let status = match review.kind {
        _ if judge.is_none() => ReviewStatus::Expired,
        ReviewKind::Hold => ReviewStatus::Ruled,
        _ if paid.is_empty() => ReviewStatus::Upheld,
        _ => ReviewStatus::Rejected,
    };
    let mut reward_paid = Credits::ZERO;
    if review.kind == ReviewKind::Challenge && status != ReviewStatus::Rejected {
        // The reward is what the fine brought in, so a challenge makes no credit.
        reward_paid = review.fee_paid + fines;
        let request_id = review.request_id.clone();
        revision.push(MoneyEvent::Rewarded { party: review.accuser_id, amount: reward_paid, request_id });
    }
    let ended = Review { status, reward_paid, ..review.clone() };
    revision.push(ReviewEvent::Ended { review: ended, paid, slashed, ruling, judge });
    revision.into_events(Some(review.review_id))
}

/// The operator's ruling.
pub struct Rule {
    pub review: String,
    pub decision: Decision,
}

impl Command for Rule {
    /// The review's id.
    type Outcome = Id;

    fn decide(self, state: &State) -> Decided<Id> {
        let Decision { pay, slash, ruling } = self.decision;
        state.caller.must_be_operator("rules")?;
        let review = find::<Review>(state.log, &self.review, "review")?;
        require(review.is_pending(), Refusal::Conflict, "the review has been decided")?;
        free_text::check(&ruling)?;
        let job = state.get::<Job>(review.task_id)?;
        let seat_of = |given: &str| job.seats.iter().find(|seat| seat.agent.to_string() == given || seat.name == given);
        let party = |given: &String| {
            let agent = seat_of(given).map(|seat| seat.agent).filter(|agent| review.agents.contains(agent));
            agent.ok_or_else(|| {
                let parties = job.seats.iter().filter(|seat| review.agents.contains(&seat.agent));
                let names: Vec<&str> = parties.map(|seat| seat.name.as_str()).collect();
                not_found(&format!("provider in this review, which is about {}", names.join(", ")))
            })
        };
        // A hold leaves out the answers that the verdict has paid. To name them among the right ones changes nothing.
        let is_paid_already = |given: &String| {
            let is_outside = |seat: &Seat| seat.is_success && !review.agents.contains(&seat.agent);
            review.kind == ReviewKind::Hold && seat_of(given).is_some_and(is_outside)
        };
        let pay = pay.iter().filter(|given| !is_paid_already(given)).map(party).collect::<Result<Vec<Id>>>()?;
        let slash = slash.iter().map(party).collect::<Result<Vec<Id>>>()?;
        let mut awards = Vec::new();
        for &agent in &review.agents {
            let award = match (pay.contains(&agent), slash.contains(&agent)) {
                (true, true) => return Err(Refusal::Invalid.because("a provider cannot be both paid and slashed")),
                (true, false) => Award::Pay(Reason::VerifiedSuccess),
                (false, true) => Award::Slash,
                (false, false) => Award::Refund(Reason::Unproven),
            };
            awards.push((agent, award));
        }
        Ok((end_review(state, &review, &awards, ruling, Some(state.caller.name()))?, review.review_id))
    }
}

/// Ends a review that nobody has ruled on in time. A hold goes by its presumptions, and an accusation fails.
pub struct Expire {
    pub review: Id,
}

impl Command for Expire {
    type Outcome = ();

    fn decide(self, state: &State) -> Decided<()> {
        let review = state.get::<Review>(self.review)?;
        if !review.is_pending() || review.expires_at > state.now {
            return Ok((Vec::new(), ()));
        }
        let settled = Revision::of(state, review.task_id)?;
        let mut awards = Vec::new();
        for (position, &agent) in review.agents.iter().enumerate() {
            if settled.escrow(agent)?.is_some_and(|escrow| !escrow.status.is_open()) {
                continue;
            }
            let (is_paid, reason) = match review.presumptions.get(position) {
                Some(presumption) => presumption.outcome(settled.trust(agent)?),
                None => (review.kind != ReviewKind::Hold, Reason::Unproven),
            };
            awards.push((agent, if is_paid { Award::Pay(reason) } else { Award::Refund(reason) }));
        }
        Ok((end_review(state, &review, &awards, "nobody ruled in time".to_owned(), None)?, ()))
    }
}
