//! Credit that is reserved before the work, and is then paid or refunded exactly once.

use std::collections::BTreeSet;

use nexus_store::{Keys, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Revision;
use crate::event::MoneyEvent;
use crate::trust::Reason;
use crate::{Command, Credits, Decided, Event, Id, Refusal, State, Time, find, require};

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
    const IS_PACKED: bool = true;

    fn number(&self) -> i64 {
        self.escrow_id.0
    }

    fn keys(&self) -> Keys<'_> {
        let due = self.release_at.filter(|_| self.status == EscrowStatus::Held).map(|time| time.0);
        Keys { state: self.status.key(), due, ..Keys::default() }
    }
}

/// Pays an escrow early, which the consumer may do as well as the operator.
pub struct Release {
    pub escrow: String,
}

impl Command for Release {
    type Outcome = Id;

    fn decide(self, state: &State) -> Decided<Id> {
        let escrow = find::<Escrow>(state.log, &self.escrow, "escrow")?;
        state.caller.must_act_as(escrow.consumer_id)?;
        let is_held = matches!(escrow.status, EscrowStatus::Held | EscrowStatus::Disputed);
        require(is_held, Refusal::Conflict, "the escrow is not held")?;
        let mut revision = Revision::of(state, escrow.task_id)?;
        revision.pay_now(escrow.provider_id, Reason::Unproven)?;
        revision.push(MoneyEvent::PaidOut { escrows: vec![escrow.escrow_id], job: Some(state.get(escrow.task_id)?) });
        Ok((revision.into_events(None)?, escrow.escrow_id))
    }
}

/// Pays a batch of the escrows whose window has passed, under one entry.
pub struct PayDue;

impl PayDue {
    /// These keep the entry below the size that a pack's checker reads.
    const ESCROWS: usize = 256;
    const PROVIDERS: usize = 32;
}

impl Command for PayDue {
    /// How many were paid.
    type Outcome = usize;

    fn decide(self, state: &State) -> Decided<usize> {
        let mut providers = BTreeSet::new();
        let mut due = state.log.due::<Escrow>(state.now.0, Self::ESCROWS)?;
        due.retain(|escrow| {
            if providers.len() < Self::PROVIDERS {
                providers.insert(escrow.provider_id);
            }
            providers.contains(&escrow.provider_id)
        });
        let Some(first) = due.first() else { return Ok((Vec::new(), 0)) };
        // The payments of a single request go into its own trace.
        let is_one_request = due.iter().all(|escrow| escrow.task_id == first.task_id);
        let job = if is_one_request { Some(state.get(first.task_id)?) } else { None };
        let escrows: Vec<Id> = due.iter().map(|escrow| escrow.escrow_id).collect();
        let mut events: Vec<Event> = escrows.iter().map(|id| MoneyEvent::Paid(*id).into()).collect();
        events.push(MoneyEvent::PaidOut { escrows, job }.into());
        Ok((events, due.len()))
    }
}
