//! From each answer's fate to the events that move credit and trust.

use std::collections::BTreeSet;
use std::sync::Arc;

use nexus_verify::Verdict;

use super::fate::{self, Fate, Fates};
use super::{Ask, Finished, Job, JobState, Judgement, Progress, Reply, outcome, rehearing, spot_check};
use crate::event::{MoneyEvent, RequestEvent, ReviewEvent, TrustEvent};
use crate::money::{Review, ReviewKind};
use crate::registry::{Agent, Standing};
use crate::trust::{Interaction, Offence, Reason};
use crate::{Credits, Event, Id, Result, Score, State, broken};

pub(super) const PRECISE_EVIDENCE: &str = "a quorum contradicted its result";

/// A verdict, and what it means for each of its agents.
pub(super) struct Weighed {
    pub judgement: Arc<Judgement>,
    /// In the order of the report.
    pub agents: Vec<Id>,
    /// How many independent parties those are.
    pub voices: usize,
    pub fates: Fates,
}

impl Weighed {
    pub fn of(state: &State, job: &Job, ask: &Ask, judgement: Arc<Judgement>) -> Result<Self> {
        let earlier = ask.earlier_answers().map(|answer| (&answer.agent_name, answer.agent_id));
        let known: Vec<_> = job.seats.iter().map(|seat| (&seat.name, seat.agent)).chain(earlier).collect();
        let mut agents: Vec<Arc<Agent>> = Vec::new();
        for result in &judgement.report.agents {
            let found = known.iter().find(|(name, _)| **name == result.agent);
            agents.push(state.get(found.ok_or_else(|| broken("a verdict names a stranger"))?.1)?);
        }
        let voices = number_voices(&agents);
        Ok(Self {
            fates: fate::of(&judgement, &voices),
            judgement,
            agents: agents.iter().map(|agent| agent.id).collect(),
            voices: voices.iter().collect::<BTreeSet<_>>().len(),
        })
    }

    pub fn fate_of(&self, agent: Id) -> Option<Fate> {
        Some(self.fates.of_answers[self.agents.iter().position(|own| *own == agent)?])
    }
}

/// Gives agents that are related, even through another, the same number.
fn number_voices(agents: &[Arc<Agent>]) -> Vec<usize> {
    let mut voices: Vec<usize> = (0..agents.len()).collect();
    for later in 0..agents.len() {
        for earlier in 0..later {
            if agents[later].is_related_to(&agents[earlier]) {
                let (joined, kept) = (voices[later], voices[earlier]);
                voices.iter_mut().filter(|voice| **voice == joined).for_each(|voice| *voice = kept);
            }
        }
    }
    voices
}

/// Adds the call to its provider's record. Returns the provider's trust after that.
fn mark(state: &State, job: &mut Job, position: usize, reason: Reason, events: &mut Vec<Event>) -> Result<Score> {
    let agent = job.seats[position].agent;
    let reason = job.mark_for(state.log, agent, reason)?;
    let trust = Standing::of(state.log, agent)?.trust;
    let delta = reason.delta(trust);
    let seat = &mut job.seats[position];
    seat.trust_earned = delta.max(Score::ZERO);
    let interaction = Some(Interaction {
        consumer_id: job.consumer,
        success: seat.is_success,
        confidence: seat.confidence.unwrap_or_default(),
        cost: seat.charge,
        response_ms: seat.response_ms,
    });
    events.push(TrustEvent::Marked { agent, request_id: job.request_id.clone(), reason, delta, interaction }.into());
    Ok(trust + delta)
}

/// Returns the provider's trust after that.
pub(super) fn refund(
    state: &State,
    job: &mut Job,
    position: usize,
    reason: Reason,
    events: &mut Vec<Event>,
) -> Result<Score> {
    if let Some(escrow) = job.seats[position].escrow {
        events.push(MoneyEvent::Refunded(escrow).into());
    }
    mark(state, job, position, reason, events)
}

/// Keeps the charge for the provider until the dispute window ends or, if there is one, the review.
pub(super) fn hold(
    state: &State,
    job: &mut Job,
    position: usize,
    reason: Reason,
    review: Option<Id>,
    events: &mut Vec<Event>,
) -> Result<()> {
    let seat = &mut job.seats[position];
    seat.is_success = review.is_none();
    if let Some(escrow) = seat.escrow {
        events.push(MoneyEvent::Held { escrow, charge: seat.charge, review }.into());
    }
    mark(state, job, position, reason, events)?;
    Ok(())
}

pub(super) fn settle_plain(
    state: &State,
    mut job: Job,
    ask: &Ask,
    reply: &Reply,
    events: &mut Vec<Event>,
) -> Result<Progress> {
    let position = job.seats.iter().position(|seat| seat.agent == reply.answer.agent_id);
    let position = position.ok_or_else(|| broken("a reply has no seat"))?;
    hold(state, &mut job, position, Reason::Success, None, events)?;
    let finished = Finished::answered(&job.seats[position], reply, state.now.plus(state.settings.dispute_window));
    Ok(outcome::end(state, job, JobState::Settled, ask, finished, events))
}

pub(super) fn settle_verdict(
    state: &State,
    mut job: Job,
    ask: &Ask,
    replies: &[Reply],
    weighed: &Weighed,
    events: &mut Vec<Event>,
) -> Result<Progress> {
    let review = review_of_doubts(state, &job, weighed)?;
    let review_id = review.as_ref().map(|review| review.review_id);
    events.push(RequestEvent::Judged { trace_id: job.trace_id.clone(), judgement: weighed.judgement.clone() }.into());
    if let Some(review) = review {
        events.push(ReviewEvent::Held(review).into());
    }
    for position in 0..job.seats.len() {
        if let Some(fate) = weighed.fate_of(job.seats[position].agent) {
            settle_seat(state, &mut job, position, fate, review_id, events)?;
        }
    }
    if let Some((checked, answer)) = &ask.checked {
        events.extend(spot_check::revise(state, *checked, answer.agent_id, weighed)?);
    }
    let finished = Finished::verified(&job, replies, weighed, review_id);
    let progress = outcome::end(state, job, JobState::Settled, ask, finished, events);
    if let Some((review, _)) = &ask.review {
        events.extend(rehearing::decide_review(state, *review, weighed)?);
    }
    Ok(progress)
}

/// There is nothing to rule on in a spot check, or with no credit at stake and nobody accused.
fn review_of_doubts(state: &State, job: &Job, weighed: &Weighed) -> Result<Option<Review>> {
    let (mut agents, mut presumptions, mut amount) = (Vec::new(), Vec::new(), Credits::ZERO);
    for seat in &job.seats {
        if let Some(Fate::Hold(presumption)) = weighed.fate_of(seat.agent) {
            agents.push(seat.agent);
            presumptions.push(presumption);
            amount = amount + seat.charge;
        }
    }
    let verdict = weighed.judgement.report.verdict;
    if agents.is_empty() || job.is_spot_check() || amount == Credits::ZERO && verdict != Verdict::Fail {
        return Ok(None);
    }
    let reason = format!("the verdict is {verdict}");
    Ok(Some(Review { presumptions, amount, reason, ..Review::new(state, ReviewKind::Hold, job, agents)? }))
}

fn settle_seat(
    state: &State,
    job: &mut Job,
    position: usize,
    fate: Fate,
    review: Option<Id>,
    events: &mut Vec<Event>,
) -> Result<()> {
    match fate {
        Fate::Pay(reason) => hold(state, job, position, reason, None, events)?,
        Fate::Hold(_) if review.is_some() => hold(state, job, position, Reason::Unproven, review, events)?,
        Fate::Hold(presumption) => {
            let (is_paid, reason) = presumption.outcome(Standing::of(state.log, job.seats[position].agent)?.trust);
            if is_paid {
                hold(state, job, position, reason, None, events)?;
            } else {
                refund(state, job, position, reason, events)?;
            }
        }
        Fate::Withhold => {
            let seat = &mut job.seats[position];
            seat.is_withheld = !job.is_operators && seat.charge > Credits::ZERO;
            refund(state, job, position, Reason::Unproven, events)?;
        }
        Fate::Wrong => _ = refund(state, job, position, Reason::Wrong, events)?,
        Fate::Slash => {
            let trust = refund(state, job, position, Reason::Unproven, events)?;
            let offence = Offence { job, seat: &job.seats[position], trust, reason: PRECISE_EVIDENCE };
            if let Some(slash) = offence.slash(state)? {
                events.push(TrustEvent::Slashed(slash).into());
            }
        }
    }
    Ok(())
}
