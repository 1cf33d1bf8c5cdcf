//! Credit that is reserved before the work, and is then paid or refunded exactly once.

use std::sync::Arc;

use nexus_evidence::body::Settlement;
use nexus_store::{Keys, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::TransferKind;
use crate::requests::Job;
use crate::totals::Count;
use crate::{Books, Caller, Credits, Id, Refusal, Result, Time, Trail, broken, find, require};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EscrowStatus {
    /// The provider has not answered yet.
    Reserved,
    /// It waits for the dispute window to pass or, with no `release_at`, for a review.
    Held,
    Disputed,
    Released,
    Refunded,
}

impl EscrowStatus {
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Released | Self::Refunded)
    }

    /// The state that it is listed under. Most escrows are released, so those need no index.
    pub fn key(self) -> Option<&'static str> {
        match self {
            Self::Held => Some("held"),
            Self::Disputed => Some("disputed"),
            Self::Refunded => Some("refunded"),
            Self::Reserved | Self::Released => None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Escrow {
    pub escrow_id: Id,
    pub request_id: String,
    pub consumer_id: Id,
    pub provider_id: Id,
    pub amount: Credits,
    pub status: EscrowStatus,
    pub created_at: Time,
    pub release_at: Option<Time>,
    pub resolved_at: Option<Time>,
    /// The review that decides it.
    pub review_id: Option<Id>,
    /// The id of its request's task.
    pub task_id: Id,
}

impl Record for Escrow {
    const TABLE: &str = "escrows";

    fn number(&self) -> i64 {
        self.escrow_id.0
    }

    fn keys(&self) -> Keys<'_> {
        let due = self.release_at.filter(|_| self.status == EscrowStatus::Held).map(|time| time.0);
        Keys { state: self.status.key(), due, ..Keys::default() }
    }
}

impl Books<'_, '_> {
    /// A free call needs no escrow.
    pub(crate) fn reserve(&mut self, job: &Job, provider_id: Id, amount: Credits) -> Result<Option<Id>> {
        if amount == Credits::ZERO {
            return Ok(None);
        }
        self.transfer(TransferKind::EscrowReserve, job.consumer, amount, &job.request_id, "")?;
        self.change_wallet(provider_id, |wallet| wallet.pending = wallet.pending + amount)?;
        self.count(&[(Count::Escrows, 1), (Count::OpenEscrows, 1)])?;
        let (escrow_id, request_id) = (self.new_id()?, job.request_id.clone());
        let escrow = Escrow {
            escrow_id,
            request_id,
            consumer_id: job.consumer,
            provider_id,
            amount,
            status: EscrowStatus::Reserved,
            created_at: self.time(),
            release_at: None,
            resolved_at: None,
            review_id: None,
            task_id: job.id,
        };
        self.put(escrow)?;
        Ok(Some(escrow_id))
    }

    fn open_escrow(&self, id: Id) -> Result<Arc<Escrow>> {
        self.get::<Escrow>(id.0)?
            .filter(|escrow| escrow.status.is_open())
            .ok_or_else(|| broken(format!("escrow {id} is not open")))
    }

    /// Keeps at most `charge` for the provider, and refunds the rest. It is released after the window, or by `review`.
    pub(crate) fn hold(&mut self, id: Id, charge: Credits, review: Option<Id>) -> Result<Arc<Escrow>> {
        let escrow = self.open_escrow(id)?;
        let amount = charge.min(escrow.amount);
        self.transfer(
            TransferKind::Refund,
            escrow.consumer_id,
            escrow.amount - amount,
            &escrow.request_id,
            "below the listed price",
        )?;
        if amount != escrow.amount {
            self.change_wallet(escrow.provider_id, |wallet| wallet.pending = wallet.pending - escrow.amount + amount)?;
        }
        let release_at = review.is_none().then(|| self.time().plus(self.settings.dispute_window));
        Ok(self.put(Escrow {
            amount,
            status: EscrowStatus::Held,
            release_at,
            review_id: review,
            ..Escrow::clone(&escrow)
        })?)
    }

    pub(crate) fn pay_escrow(&mut self, id: Id) -> Result<Arc<Escrow>> {
        let escrow = self.open_escrow(id)?;
        let Escrow { consumer_id, provider_id, amount, ref request_id, .. } = *escrow;
        self.transfer(TransferKind::EscrowRelease, provider_id, amount, request_id, "")?;
        self.change_wallet(provider_id, |wallet| wallet.total_earned = wallet.total_earned + amount)?;
        self.change_wallet(consumer_id, |wallet| wallet.total_spent = wallet.total_spent + amount)?;
        self.close_escrow(&escrow, EscrowStatus::Released)
    }

    pub(crate) fn refund_escrow(&mut self, id: Id) -> Result<Arc<Escrow>> {
        let escrow = self.open_escrow(id)?;
        self.transfer(TransferKind::Refund, escrow.consumer_id, escrow.amount, &escrow.request_id, "")?;
        self.close_escrow(&escrow, EscrowStatus::Refunded)
    }

    fn close_escrow(&mut self, escrow: &Escrow, status: EscrowStatus) -> Result<Arc<Escrow>> {
        self.change_wallet(escrow.provider_id, |wallet| wallet.pending = wallet.pending - escrow.amount)?;
        self.count(&[(Count::OpenEscrows, -1)])?;
        Ok(self.put(Escrow { status, resolved_at: Some(self.time()), ..escrow.clone() })?)
    }

    /// Where later entries about a request go.
    pub(crate) fn trail(&self, job: Id) -> Result<Trail> {
        Ok(self.get::<Job>(job.0)?.ok_or_else(|| broken(format!("task {job} is missing")))?.trail.clone())
    }

    /// Pays early, which the consumer may do as well as the operator.
    pub fn release(&mut self, caller: &Caller, id: &str) -> Result<Arc<Escrow>> {
        let escrow = find::<Escrow>(self, id, "escrow")?;
        caller.must_act_as(escrow.consumer_id)?;
        require(
            matches!(escrow.status, EscrowStatus::Held | EscrowStatus::Disputed),
            Refusal::Conflict,
            "the escrow is not held",
        )?;
        let released = self.pay_escrow(escrow.escrow_id)?;
        self.note(
            Settlement,
            &mut self.trail(escrow.task_id)?,
            ("released", &caller.name()),
            json!({ "request_id": escrow.request_id }),
            None,
        )?;
        if let Some(review) = escrow.review_id {
            self.close_if_moot(review)?;
        }
        Ok(released)
    }

    /// Pays up to `limit` escrows whose window has passed. Returns how many.
    pub fn release_mature(&mut self, limit: usize) -> Result<usize> {
        let mut due = self.due::<Escrow>(self.time().0, limit)?;
        due.sort_by_key(|escrow| escrow.task_id);
        for escrows in due.chunk_by(|a, b| a.task_id == b.task_id) {
            for escrow in escrows {
                self.pay_escrow(escrow.escrow_id)?;
            }
            self.note(
                Settlement,
                &mut self.trail(escrows[0].task_id)?,
                ("released", "nexus"),
                json!({ "request_id": escrows[0].request_id }),
                None,
            )?;
        }
        Ok(due.len())
    }
}
