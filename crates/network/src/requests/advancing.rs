//! The steps of a request that is under way: taking in replies, asking more providers, and giving up.

use std::sync::Arc;

use super::settlement::{self, Weighed};
use super::{Ask, Fault, Finished, Job, JobState, Judgement, Progress, Reply, ResponseStatus, outcome, seating};
use crate::event::{MoneyEvent, RequestEvent, TrustEvent};
use crate::registry::{Agent, Candidate, Standing};
use crate::trust::Reason;
use crate::{Command, Credits, Decided, Event, Id, Refusal, Result, State, find, require};

/// How many providers may fail a plain request. Those that decline do not count, so that they cannot crowd out the rest.
const ATTEMPTS: usize = 3;
/// How often a task is started again after a crash, which it may itself be the cause of.
const RESTARTS: u32 = 5;

/// Takes in the replies to a job's calls. If the job has moved on since `round`, nothing changes, so it can be tried again.
#[derive(Clone)]
pub struct Advance {
    pub job: Id,
    pub round: u32,
    pub ask: Arc<Ask>,
    /// Those of earlier rounds too.
    pub replies: Arc<Vec<Reply>>,
    /// The verdict on [`Ask::case`], or why there is none.
    pub judgement: Option<Result<Arc<Judgement>, String>>,
}

impl Command for Advance {
    type Outcome = Progress;

    fn decide(self, state: &State) -> Decided<Progress> {
        let Self { job, round, ask, replies, judgement } = self;
        let job = find::<Job>(state.log, &job.to_string(), "task")?;
        if job.round != round || job.state.is_terminal() {
            return Ok((Vec::new(), outcome::progress(state, job)?));
        }
        let mut job = Job { round: round + 1, ..Job::clone(&job) };
        let mut events = Vec::new();
        let mut refunded = Credits::ZERO;
        for reply in replies.iter() {
            refunded = refunded + take_reply(state, &mut job, reply, &mut events)?;
        }
        let weighed = match judgement {
            Some(Ok(judgement)) => Some(Weighed::of(state, &job, &ask, judgement)?),
            Some(Err(fault)) => {
                let why = format!("the answers could not be verified, and have been refunded: {fault}");
                let progress = abandon(state, job, JobState::Error, &why, &mut events)?;
                return Ok((events, progress));
            }
            None => None,
        };

        let wanted = providers_wanted(&job, &ask, &replies, weighed.as_ref());
        if wanted > 0 && state.now < job.deadline {
            let candidates = seating::routes(state, &job, &ask)?.candidates;
            let allowance = seating::allowance(state, &job, &ask, refunded)?;
            let chosen = seating::choose(state, &job, &candidates, wanted, allowance)?;
            if !chosen.is_empty() {
                let first_seat = job.seats.len();
                seating::seat(state, &mut job, &chosen, &mut events)?;
                job.step_times.push(state.now.0 - job.created_at.0);
                let (job, errors) = (Arc::new(job), replies.iter().filter_map(outcome::error_of).collect());
                events.push(RequestEvent::Rerouted { job: job.clone(), first_seat, errors }.into());
                return Ok((events, Progress::Calling(job, ask, chosen)));
            }
        }

        let answer = replies.iter().find(|reply| reply.fault.is_none());
        let progress = match (weighed, answer) {
            (Some(weighed), _) => settlement::settle_verdict(state, job, &ask, &replies, &weighed, &mut events)?,
            (None, Some(reply)) => settlement::settle_plain(state, job, &ask, reply, &mut events)?,
            (None, None) => {
                let finished = Finished::failed(&job, &replies);
                outcome::end(state, job, JobState::Failed, &ask, finished, &mut events)
            }
        };
        Ok((events, progress))
    }
}

/// Notes a reply that is new, and returns what it gives back to the consumer.
fn take_reply(state: &State, job: &mut Job, reply: &Reply, events: &mut Vec<Event>) -> Result<Credits> {
    let (agent, consumer) = (reply.answer.agent_id, job.consumer);
    let Some(position) =
        job.seats.iter().position(|seat| seat.agent == agent && !seat.has_answered() && !seat.has_failed)
    else {
        return Ok(Credits::ZERO);
    };
    let seat = &mut job.seats[position];
    seat.response_ms = reply.answer.processing_ms;
    let Some(mut fault) = reply.fault else {
        seat.confidence = Some(reply.answer.confidence);
        seat.charge = reply.cost.map_or(seat.price, |cost| cost.min(seat.price));
        events.push(TrustEvent::CallEnded { agent, consumer, fault: None }.into());
        return Ok(Credits::ZERO);
    };
    seat.has_failed = true;
    let price = seat.price;
    if matches!(fault, Fault::Refused | Fault::Declined) && Standing::of(state.log, agent)?.has_just_refused(consumer) {
        fault = Fault::Excused;
    }
    events.push(TrustEvent::CallEnded { agent, consumer, fault: Some(fault) }.into());
    let reason = match fault {
        Fault::Excused | Fault::Busy(_) => Reason::Unproven,
        Fault::Declined => Reason::Declined,
        Fault::Unreachable | Fault::Failed | Fault::Refused => Reason::Failure,
    };
    settlement::refund(state, job, position, reason, events)?;
    Ok(price)
}

/// How many more providers are worth asking.
fn providers_wanted(job: &Job, ask: &Ask, replies: &[Reply], weighed: Option<&Weighed>) -> usize {
    let answered = job.seats.iter().filter(|seat| seat.has_answered()).count();
    if job.is_verified {
        let missing = ask.request.min_agents.saturating_sub(answered);
        return missing.max(weighed.map_or(0, |weighed| weighed.fates.voices_wanted));
    }
    let declined = replies.iter().filter(|reply| reply.fault == Some(Fault::Declined)).count();
    usize::from(answered == 0 && job.seats.len() < ATTEMPTS + declined)
}

/// Ends a job that will get no result, and refunds all that it has reserved. Nobody reads its answers.
fn abandon(state: &State, mut job: Job, end: JobState, why: &str, events: &mut Vec<Event>) -> Result<Progress> {
    for seat in job.seats.iter_mut().filter(|seat| !seat.has_failed) {
        seat.confidence = None;
        if let Some(escrow) = seat.escrow {
            events.push(MoneyEvent::Refunded(escrow).into());
        }
    }
    let ask = job.ask(state.log)?.unwrap_or_default();
    let finished = Finished::without_answer(&job, ResponseStatus::Failed, why);
    Ok(outcome::end(state, job, end, &ask, finished, events))
}

/// Ends a task that has no result yet. The providers of its earlier rounds have done their work, so they are paid.
pub struct Cancel {
    pub task: String,
}

impl Command for Cancel {
    type Outcome = Progress;

    fn decide(self, state: &State) -> Decided<Progress> {
        let job = find::<Job>(state.log, &self.task, "task")?;
        state.caller.must_act_as(job.consumer)?;
        require(!job.state.is_terminal(), Refusal::Conflict, "the task has ended")?;
        let mut events = Vec::new();
        let (mut job, mut cost) = (Job::clone(&job), Credits::ZERO);
        for position in 0..job.seats.len() {
            let seat = &job.seats[position];
            if seat.has_answered() {
                cost = cost + seat.charge;
                settlement::hold(state, &mut job, position, Reason::Unproven, None, &mut events)?;
            } else if !seat.has_failed {
                events.extend(seat.escrow.map(|escrow| MoneyEvent::Refunded(escrow).into()));
            }
        }
        let why = "the task was cancelled, and the calls that were under way have been refunded";
        let mut finished = Finished::without_answer(&job, ResponseStatus::Failed, why);
        finished.response.cost = cost;
        let ask = job.ask(state.log)?.unwrap_or_default();
        let progress = outcome::end(state, job, JobState::Cancelled, &ask, finished, &mut events);
        Ok((events, progress))
    }
}

/// Takes over a job whose process has died. A task starts again; any other request is refunded, since its consumer has gone.
pub struct Adopt {
    pub job: Arc<Job>,
    pub node: String,
}

impl Command for Adopt {
    type Outcome = Progress;

    fn decide(self, state: &State) -> Decided<Progress> {
        let may_restart = self.job.is_async && self.job.restarts < RESTARTS;
        let mut job = Job {
            node: self.node,
            round: self.job.round + 1,
            restarts: self.job.restarts + 1,
            ..Job::clone(&self.job)
        };
        let mut candidates = Vec::new();
        for seat in job.seats.iter_mut().filter(|seat| !seat.has_failed) {
            seat.confidence = None;
            candidates.push(Candidate::named(state.get::<Agent>(seat.agent)?, &seat.capability));
        }
        let candidates: Option<Vec<Candidate>> = candidates.into_iter().collect();
        if may_restart
            && let Some(candidates) = candidates
            && let Some(ask) = job.ask(state.log)?
        {
            job.deadline = state.now.plus(ask.request.time_limit());
            let job = Arc::new(job);
            let events = vec![RequestEvent::Resumed(job.clone()).into()];
            return Ok((events, Progress::Calling(job, Arc::new(ask), candidates)));
        }
        let mut events = Vec::new();
        let why = "the request was interrupted, and has been refunded";
        let progress = abandon(state, job, JobState::Error, why, &mut events)?;
        Ok((events, progress))
    }
}
