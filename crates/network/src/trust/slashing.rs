//! Penalties in trust and credit.

use std::sync::Arc;

use nexus_store::{Keys, Log, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ROUTABLE, Reason};
use crate::event::TrustEvent;
use crate::money::{EscrowStatus, Revision, Wallet};
use crate::registry::{Agent, Standing};
use crate::requests::{Job, Seat};
use crate::{Command, Credits, Decided, Error, Id, Refusal, Result, Score, State, Time, free_text, require};

const TRUST_LOST: Score = Score(200_000);
/// The fine, in listed prices. What the provider says of its own confidence or cost has no part in it.
const FINE: i64 = 2;
/// How many slashes it takes to expel an agent.
const STRIKES: u32 = 3;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Slash {
    pub slash_id: Id,
    pub agent_id: Id,
    pub request_id: String,
    pub trust_before: Score,
    pub trust_after: Score,
    pub credits_lost: Credits,
    pub reason: String,
    pub created_at: Time,
    /// The agent and the request, since one answer is slashed once.
    pub key: String,
    /// The index of the entry that keeps the operator's reason.
    #[serde(default)]
    pub reason_entry: Option<u64>,
}

impl Record for Slash {
    const TABLE: &str = "slashes";

    fn number(&self) -> i64 {
        self.slash_id.0
    }

    fn keys(&self) -> Keys<'_> {
        Keys { name: Some(&self.key), owner: Some(self.agent_id.0), ..Keys::default() }
    }
}

impl Slash {
    fn key(agent: Id, job_name: &str) -> String {
        format!("{agent}/{job_name}")
    }

    /// What it costs to be slashed for an answer with this listed price.
    pub fn fine(price: Credits) -> Credits {
        Credits(FINE * price.0)
    }

    /// The slash of this agent's answer to this request, if there has been one.
    pub fn of_answer(log: &Log, job: &Job, agent: Id) -> Result<Option<Arc<Self>>> {
        Ok(log.named(&Self::key(agent, job.name()))?)
    }

    pub(crate) fn exists(log: &Log, agent: Id, job_name: &str) -> Result<bool> {
        Ok(log.named::<Self>(&Self::key(agent, job_name))?.is_some())
    }
}

/// An answer that a ruling or precise evidence has shown to be wrong.
pub(crate) struct Offence<'a> {
    pub job: &'a Job,
    pub seat: &'a Seat,
    /// The provider's trust, once the events so far are applied.
    pub trust: Score,
    pub reason: &'static str,
}

impl Offence<'_> {
    /// `None` if the answer has been slashed already.
    pub fn slash(&self, state: &State) -> Result<Option<Slash>> {
        let Self { job, seat, trust, reason } = *self;
        if Slash::exists(state.log, seat.agent, job.name())? {
            return Ok(None);
        }
        let has_record = Standing::of(state.log, seat.agent)?.strikes + 1 >= STRIKES;
        let floor = if has_record { Score::ZERO } else { ROUTABLE.min(trust) };
        Ok(Some(Slash {
            slash_id: state.new_id()?,
            agent_id: seat.agent,
            request_id: job.request_id.clone(),
            trust_before: trust,
            trust_after: (trust - TRUST_LOST).max(floor),
            credits_lost: Slash::fine(seat.price),
            reason: reason.to_owned(),
            created_at: state.now,
            key: Slash::key(seat.agent, job.name()),
            reason_entry: None,
        }))
    }
}

/// The operator's own slash, whose size the operator sets. If it is for an answer, that loses its pay too.
pub struct SlashByHand {
    pub agent: String,
    pub request_id: String,
    /// How much more confidence the agent claimed than its answer deserved.
    pub gap: Score,
    pub reason: String,
}

impl Command for SlashByHand {
    /// The slash's id.
    type Outcome = Id;

    fn decide(self, state: &State) -> Decided<Id> {
        let Self { agent, request_id, gap, reason } = self;
        state.caller.must_be_operator("slashes")?;
        free_text::check(&reason)?;
        require(request_id.len() <= 160, Refusal::Invalid, "the request's id is too long")?;
        let agent_id = Agent::find(state.log, &agent)?.id;
        // It may be for something that was no request here.
        let job = match Job::find(state.log, &request_id, state.caller) {
            Err(Error::Refused(Refusal::NotFound, _)) => None,
            found => Some(found?),
        };
        let name = job.as_ref().map_or(&*request_id, |job| job.name());
        require(
            !Slash::exists(state.log, agent_id, name)?,
            Refusal::Conflict,
            "the agent has been slashed for this request already",
        )?;
        let gap = gap.max(Score::ZERO);
        let mut trust_before = Standing::of(state.log, agent_id)?.trust;
        let mut balance = Wallet::of(state.log, agent_id)?.balance;
        let mut events = Vec::new();
        if let Some(job) = &job
            && job.state.is_terminal()
            && job.seat_of(agent_id).is_some_and(Seat::has_answered)
        {
            let mut revision = Revision::of(state, job.id)?;
            if let Some(paid) = revision.escrow(agent_id)?.filter(|escrow| escrow.status == EscrowStatus::Released) {
                balance = balance - paid.amount;
            }
            trust_before = revision.refund(agent_id, Reason::Unproven)?;
            events = revision.into_events(None)?;
        }
        let slash_id = state.new_id()?;
        let slash = Slash {
            slash_id,
            agent_id,
            key: Slash::key(agent_id, name),
            request_id: job.as_ref().map_or(request_id.clone(), |job| job.request_id.clone()),
            trust_before,
            trust_after: (trust_before - Score(150_000 + gap.0 * 3 / 10)).max(Score::ZERO),
            credits_lost: Credits(2 * gap.0).min(balance).max(Credits::ZERO),
            reason: String::new(),
            created_at: state.now,
            reason_entry: None,
        };
        let trace_id = job.map(|job| job.trace_id.clone());
        events.push(TrustEvent::SlashedByHand { slash, reason, trace_id }.into());
        Ok((events, slash_id))
    }
}
