//! From a request to its first calls: policy, routing, and the reservation of each price.

use std::sync::Arc;

use super::{Ask, Finished, Job, JobState, Progress, Request, ResponseStatus, outcome, seating};
use crate::event::RequestEvent;
use crate::registry::{Agent, Routes};
use crate::{Command, Credits, Decided, Error, Id, Refusal, Result, Role, State, require};

/// Takes in a request.
pub struct Open {
    pub ask: Ask,
    /// The process that will make its calls.
    pub node: String,
    /// Fresh ids. The second is used if the request brings none.
    pub trace_id: String,
    pub request_id: String,
}

impl Open {
    pub fn new(ask: Ask, node: &str) -> Self {
        let (trace_id, request_id) = (nexus_store::new_trace_id(), nexus_store::new_request_id());
        Self { ask, node: node.to_owned(), trace_id, request_id }
    }
}

impl Command for Open {
    type Outcome = Progress;

    fn decide(self, state: &State) -> Decided<Progress> {
        let Self { mut ask, node, trace_id, request_id } = self;
        let consumer = consumer(state, &ask.request)?;
        // The job has these two, so the stored request need not.
        let given_id = ask.request.request_id.take();
        ask.request.from_agent = None;

        let mut events = Vec::new();
        let mut scoped_name = None;
        if let Some(given_id) = &given_id
            && let Some(first) = state.log.named::<Job>(given_id)?
        {
            let name = Job::scoped(consumer, given_id);
            let own = if first.consumer == consumer { Some(first.clone()) } else { state.log.named(&name)? };
            if let Some(own) = own {
                return Ok((Vec::new(), repeat(state, own, &ask.request)?));
            }
            scoped_name = Some(name);
            events.push(RequestEvent::Amended(Box::new(Job { is_id_shared: true, ..Job::clone(&first) })).into());
        }
        let request_id = given_id.unwrap_or(request_id);
        let mut job = Job { request_id, scoped_name, trace_id, node, ..Job::new(state, consumer, &ask.request)? };

        let routes = seating::routes(state, &job, &ask)?;
        job.policies.clone_from(&routes.policies);
        let (wanted, least) = providers_needed(&ask);
        let allowance = seating::allowance(state, &job, &ask, Credits::ZERO)?;
        let chosen = seating::choose(state, &job, &routes.candidates, wanted, allowance)?;
        let ask = Arc::new(ask);
        if chosen.len() < least {
            if routes.candidates.is_empty() {
                // No listing need have this name, so it may be the consumer's own text.
                job.capability = None;
            }
            events.push(RequestEvent::Opened(Arc::new(job.clone()), ask.clone()).into());
            let (end, status, error) = why_not(&routes, chosen.len(), least);
            let finished = Finished::without_answer(&job, status, &error);
            let progress = outcome::end(state, job, end, &ask, finished, &mut events);
            return Ok((events, progress));
        }
        seating::seat(state, &mut job, &chosen, &mut events)?;
        let job = Arc::new(job);
        events.push(RequestEvent::Opened(job.clone(), ask.clone()).into());
        Ok((events, Progress::Calling(job, ask, chosen)))
    }
}

impl Job {
    /// One with no ids but its own, and no seats.
    pub(super) fn new(state: &State, consumer: Id, request: &Request) -> Result<Self> {
        Ok(Self {
            id: state.new_id()?,
            request_id: String::new(),
            scoped_name: None,
            is_id_shared: false,
            trace_id: String::new(),
            consumer,
            capability: request.capability.clone(),
            policies: Vec::new(),
            state: JobState::Forwarding,
            created_at: state.now,
            step_times: Vec::new(),
            seats: Vec::new(),
            round: 0,
            deadline: state.now.plus(request.time_limit()),
            node: String::new(),
            is_async: request.async_mode,
            is_verified: request.is_verified(),
            is_operators: state.caller.is_operator() && consumer != Id::TREASURY,
            restarts: 0,
            ask_entry: 0,
            result_entry: 0,
            verdict: None,
        })
    }
}

/// Who pays. The operator may ask in any agent's name, and under any other name pays itself.
fn consumer(state: &State, request: &Request) -> Result<Id> {
    let caller = state.caller;
    let named = request.from_agent.as_deref().filter(|name| !name.is_empty() && *name != "verification-system");
    let party = match named.filter(|_| caller.role != Role::Peer).map(|name| Agent::party(state.log, name)) {
        Some(Ok(party)) => party,
        Some(Err(Error::Refused(..))) => Id::OPERATOR,
        Some(Err(failure)) => return Err(failure),
        None => match *caller.wallets() {
            [own] => own,
            _ => return Err(Refusal::Forbidden.because("name one of this token's agents in `from_agent`")),
        },
    };
    caller.must_act_as(party)?;
    Ok(party)
}

/// The answer to a request that has been sent before.
fn repeat(state: &State, job: Arc<Job>, request: &Request) -> Result<Progress> {
    let substance =
        |request: &Request| Request { request_id: None, from_agent: None, async_mode: false, ..request.clone() };
    let is_same = job.ask(state.log)?.is_none_or(|first| substance(&first.request) == substance(request));
    require(is_same, Refusal::Conflict, "another request has this `request_id`")?;
    outcome::progress(state, job)
}

/// How many providers to ask, and how many will do. A source, or an earlier answer, is something to compare one with.
fn providers_needed(ask: &Ask) -> (usize, usize) {
    let request = &ask.request;
    let least = match (ask.review.is_some(), !request.has_source_text()) {
        _ if !request.is_verified() => return (1, 1),
        (true, false) => 0,
        (true, true) | (false, false) => 1,
        (false, true) => request.min_agents,
    };
    (request.min_agents, least)
}

fn why_not(routes: &Routes, covered: usize, least: usize) -> (JobState, ResponseStatus, String) {
    let found = routes.candidates.len();
    let reasons: String = routes.unavailable.iter().chain(&routes.barred).map(|reason| format!("; {reason}")).collect();
    if found >= least {
        let why =
            format!("insufficient funds: the wallet or the budget covers {covered} of the {least} providers needed");
        (JobState::FundsInsufficient, ResponseStatus::Rejected, why)
    } else if routes.unavailable.is_empty() && !routes.barred.is_empty() {
        let why = format!("policy allows {found} of the {least} providers needed{reasons}");
        (JobState::PolicyRejected, ResponseStatus::Rejected, why)
    } else {
        (JobState::NoRoute, ResponseStatus::Failed, format!("found {found} of the {least} providers needed{reasons}"))
    }
}
