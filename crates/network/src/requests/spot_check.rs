//! Checking a share of plain requests after the fact, at the treasury's cost, so that trust comes from verified work.

use std::sync::Arc;

use super::fate::Fate;
use super::settlement::{PRECISE_EVIDENCE, Weighed};
use super::{Ask, Job, JobState, Progress, Request, rehearing, seating};
use crate::event::RequestEvent;
use crate::money::Revision;
use crate::registry::{Peer, Standing};
use crate::trust::{self, Reason};
use crate::{Command, Credits, Decided, Event, Id, Result, Settings, State};

const WITNESSES: usize = 2;
/// A proven provider is checked this many times less often.
const PROVEN_RELIEF: f64 = 5.0;

/// Puts the question of a plain request that has been answered to other providers, if the lot falls on it.
pub struct SpotCheck {
    job: Arc<Job>,
    /// From 0 up to 1.
    lot: f64,
    node: String,
    request_id: String,
}

impl SpotCheck {
    /// `None` if the request will not be checked whatever its provider's trust. `lot` is random, from 0 up to 1.
    pub fn draw(settings: &Settings, job: &Arc<Job>, node: &str, lot: f64) -> Option<Self> {
        let is_plain_answer = job.state == JobState::Settled && !job.is_verified;
        (is_plain_answer && lot < settings.spot_check_share).then(|| Self {
            job: job.clone(),
            lot,
            node: node.to_owned(),
            request_id: nexus_store::new_request_id(),
        })
    }
}

impl Command for SpotCheck {
    type Outcome = Option<Progress>;

    fn decide(self, state: &State) -> Decided<Option<Progress>> {
        let skip = || Ok((Vec::new(), None));
        let checked = state.get::<Job>(self.job.id)?;
        let Some(seat) = checked.seats.last() else { return skip() };
        let is_proven = Standing::of(state.log, seat.agent)?.trust >= trust::PROVEN;
        let share = state.settings.spot_check_share / if is_proven { PROVEN_RELIEF } else { 1.0 };
        if self.lot >= share || state.log.get::<Peer>(checked.consumer.0)?.is_some() {
            return skip();
        }
        let Some((first, finished)) = checked.ask(state.log)?.zip(checked.finished(state.log)?) else { return skip() };
        // A consumer that names its provider has chosen who sees the question.
        if first.request.to_agent.is_some() {
            return skip();
        }
        let Some(answer) = rehearing::answers_of(&checked, finished).pop() else { return skip() };
        let request = Request { min_agents: WITNESSES, ..rehearing::again(&checked, first.request) };
        let ask = Ask { checked: Some((checked.id, answer)), ..Ask::of(request) };
        let mut job = Job {
            request_id: self.request_id,
            // In the same trace, so that erasing the request erases its check.
            trace_id: checked.trace_id.clone(),
            node: self.node,
            ..Job::new(state, Id::TREASURY, &ask.request)?
        };

        let mut routes = seating::routes(state, &job, &ask)?;
        // Witnesses are drawn by lot. That is how a provider that routing ranks low gets to earn trust.
        let first_witness = (self.lot / share * routes.candidates.len() as f64) as usize;
        let first_witness = first_witness.min(routes.candidates.len());
        routes.candidates.rotate_left(first_witness);
        let allowance = seating::allowance(state, &job, &ask, Credits::ZERO)?;
        let chosen = seating::choose(state, &job, &routes.candidates, WITNESSES, allowance)?;
        if chosen.is_empty() {
            return skip();
        }
        job.policies = routes.policies;
        let mut events = Vec::new();
        seating::seat(state, &mut job, &chosen, &mut events)?;
        let (job, ask) = (Arc::new(job), Arc::new(ask));
        events.push(RequestEvent::Opened(job.clone(), ask.clone()).into());
        Ok((events, Some(Progress::Calling(job, ask, chosen))))
    }
}

/// Settles the checked answer again. Doubt goes at once by its presumption, since no operator waits for a spot check.
pub(super) fn revise(state: &State, checked: Id, provider: Id, weighed: &Weighed) -> Result<Vec<Event>> {
    let mut revision = Revision::of(state, checked)?;
    let (stands, reason) = match weighed.fate_of(provider) {
        Some(Fate::Pay(reason)) => (true, reason),
        Some(Fate::Hold(presumption)) => presumption.outcome(revision.trust(provider)?),
        Some(Fate::Withhold) | None => (false, Reason::Declined),
        Some(Fate::Wrong) => (false, Reason::Wrong),
        Some(Fate::Slash) => {
            revision.slash(provider, PRECISE_EVIDENCE)?;
            return revision.into_events(None);
        }
    };
    if stands {
        revision.let_stand(provider, reason)?;
    } else {
        revision.refund(provider, reason)?;
    }
    revision.into_events(None)
}
