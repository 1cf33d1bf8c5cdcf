//! Changing how a request that has ended was settled. Credit, trust and the provider's counts follow together.

use std::sync::Arc;

use super::{Escrow, EscrowStatus, Review, ReviewStatus, Wallet};
use crate::event::{MoneyEvent, RequestEvent, ReviewEvent, TrustEvent};
use crate::registry::Standing;
use crate::requests::{Job, Seat};
use crate::trust::{Offence, Reason};
use crate::{Credits, Event, Id, Result, Score, State, broken};

/// The events of one revision. Each provider is revised at most once.
pub(crate) struct Revision<'a> {
    state: &'a State<'a>,
    job: Job,
    events: Vec<Event>,
    /// The escrows that these events pay or refund.
    closed: Vec<Arc<Escrow>>,
}

impl<'a> Revision<'a> {
    pub fn of(state: &'a State<'a>, job: Id) -> Result<Self> {
        Ok(Self { state, job: Job::clone(&*state.get(job)?), events: Vec::new(), closed: Vec::new() })
    }

    pub fn push(&mut self, event: impl Into<Event>) {
        self.events.push(event.into());
    }

    fn seat(&mut self, agent: Id) -> Result<&mut Seat> {
        self.job.seats.iter_mut().find(|seat| seat.agent == agent).ok_or_else(|| broken("a ruling names a stranger"))
    }

    pub fn escrow(&self, agent: Id) -> Result<Option<Arc<Escrow>>> {
        self.job.seat_of(agent).and_then(|seat| seat.escrow).map(|id| self.state.get(id)).transpose()
    }

    pub fn trust(&self, agent: Id) -> Result<Score> {
        Ok(Standing::of(self.state.log, agent)?.trust)
    }

    /// Lets an answer stand, and pays what waits for it.
    pub fn pay_now(&mut self, agent: Id, reason: Reason) -> Result<()> {
        if let Some(escrow) = self.escrow(agent)?.filter(|escrow| escrow.status.is_open()) {
            self.push(MoneyEvent::Paid(escrow.escrow_id));
            self.closed.push(escrow);
        }
        self.let_stand(agent, reason)
    }

    /// Lets an answer stand, and leaves its payment to its window.
    pub fn let_stand(&mut self, agent: Id, reason: Reason) -> Result<()> {
        if self.escrow(agent)?.is_some_and(|escrow| escrow.status == EscrowStatus::Refunded) {
            return Ok(());
        }
        self.recount(agent, true)?;
        let reason = self.job.mark_for(self.state.log, agent, reason)?;
        let delta = reason.delta(self.trust(agent)?);
        let seat = self.seat(agent)?;
        seat.trust_earned = seat.trust_earned + delta.max(Score::ZERO);
        self.mark(agent, reason, delta);
        Ok(())
    }

    /// Takes back an answer's pay and the trust that it earned. Returns the trust that is left.
    pub fn refund(&mut self, agent: Id, reason: Reason) -> Result<Score> {
        match self.escrow(agent)? {
            Some(escrow) if escrow.status.is_open() => {
                self.push(MoneyEvent::Refunded(escrow.escrow_id));
                self.closed.push(escrow);
            }
            Some(escrow) if escrow.status == EscrowStatus::Released => {
                self.push(MoneyEvent::Reversed(escrow.escrow_id))
            }
            _ => {}
        }
        self.recount(agent, false)?;
        let trust = self.trust(agent)?;
        let earned = std::mem::take(&mut self.seat(agent)?.trust_earned);
        let revoked = earned.min(trust - crate::trust::ROUTABLE).max(Score::ZERO);
        self.mark(agent, Reason::Revoked, Score::ZERO - revoked);
        let delta = reason.delta(trust - revoked);
        self.mark(agent, reason, delta);
        Ok(trust - revoked + delta)
    }

    /// Refunds and slashes. Returns how much of the fine the provider's wallet covers.
    pub fn slash(&mut self, agent: Id, reason: &'static str) -> Result<Credits> {
        let paid = self.escrow(agent)?.filter(|escrow| escrow.status == EscrowStatus::Released);
        let balance = Wallet::of(self.state.log, agent)?.balance - paid.map_or(Credits::ZERO, |escrow| escrow.amount);
        let trust = self.refund(agent, Reason::Unproven)?;
        let seat = self.seat(agent)?.clone();
        let Some(slash) = (Offence { job: &self.job, seat: &seat, trust, reason }).slash(self.state)? else {
            return Ok(Credits::ZERO);
        };
        let covered = slash.credits_lost.min(balance).max(Credits::ZERO);
        self.push(TrustEvent::Slashed(slash));
        Ok(covered)
    }

    fn recount(&mut self, agent: Id, is_success: bool) -> Result<()> {
        let seat = self.seat(agent)?;
        if seat.is_success != is_success {
            seat.is_success = is_success;
            let charge = seat.charge;
            self.push(TrustEvent::Recounted { agent, is_success, charge });
        }
        Ok(())
    }

    fn mark(&mut self, agent: Id, reason: Reason, delta: Score) {
        if delta != Score::ZERO {
            let request_id = self.job.request_id.clone();
            self.push(TrustEvent::Marked { agent, request_id, reason, delta, interaction: None });
        }
    }

    /// Also ends each review, other than `own`, that these events leave with no credit to decide.
    pub fn into_events(mut self, own: Option<Id>) -> Result<Vec<Event>> {
        let mut others: Vec<Id> = self.closed.iter().filter_map(|escrow| escrow.review_id).collect();
        others.sort_unstable();
        others.dedup();
        for id in others.into_iter().filter(|id| Some(*id) != own) {
            let review = self.state.get::<Review>(id)?;
            if review.is_pending() && !self.has_credit_left(&review)? {
                self.push(ReviewEvent::Ended {
                    review: Review { status: ReviewStatus::Expired, ..Review::clone(&review) },
                    paid: Vec::new(),
                    slashed: Vec::new(),
                    ruling: "its credit was settled otherwise".to_owned(),
                    judge: None,
                });
            }
        }
        self.events.push(RequestEvent::Amended(Box::new(self.job)).into());
        Ok(self.events)
    }

    fn has_credit_left(&self, review: &Review) -> Result<bool> {
        for agent in &review.agents {
            let is_closed_here = self.closed.iter().any(|escrow| escrow.provider_id == *agent);
            if !is_closed_here && self.escrow(*agent)?.is_some_and(|escrow| escrow.status.is_open()) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
