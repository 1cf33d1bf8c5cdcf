//! Deciding a review by asking further providers.

use super::fate::Fate;
use super::settlement::Weighed;
use super::{Answer, Ask, Finished, Job, Mode, Request, ResponseStatus};
use crate::money::{Award, Review, end_review};
use crate::trust::Reason;
use crate::{Command, Credits, Decided, Event, Id, Refusal, Result, State, find, require};

/// Makes the request that verifies a review's answers again, at the caller's cost. It changes nothing yet.
pub struct Rehear {
    pub review: String,
    pub sources: Vec<String>,
    pub budget: Option<Credits>,
    pub request_id: Option<String>,
}

impl Command for Rehear {
    type Outcome = Ask;

    fn decide(self, state: &State) -> Decided<Ask> {
        let Self { review, sources, budget, request_id } = self;
        let caller = state.caller;
        let review = find::<Review>(state.log, &review, "review")?;
        caller.must_act_as(review.accuser_id)?;
        if !sources.is_empty() {
            caller.must_be_operator("brings sources to a review")?;
        }
        let job = state.get::<Job>(review.task_id)?;
        // A challenger from outside the request has no right to its words.
        require(
            caller.acts_as(job.consumer),
            Refusal::Forbidden,
            "only the consumer or the operator can have a request verified again",
        )?;
        let payer = if caller.is_operator() { Id::OPERATOR } else { job.consumer };
        let is_repeat = request_id
            .as_ref()
            .is_some_and(|id| Job::find_for(state.log, id, &[payer]).is_ok_and(|first| first.consumer == payer));
        require(review.is_pending() || is_repeat, Refusal::Conflict, "the review has been decided")?;
        let Some((first, finished)) = job.ask(state.log)?.zip(job.finished(state.log)?) else {
            return Err(Refusal::Conflict.because("the request's content has been erased"));
        };
        let from_agent = Some(payer.to_string());
        let request = Request { request_id, from_agent, min_agents: 3, sources, budget, ..again(&job, first.request) };
        request.check()?;
        let review = Some((review.review_id, answers_of(&job, finished)));
        Ok((Vec::new(), Ask { review, ..Ask::of(request) }))
    }
}

/// The same question, for other providers to answer and for their agreement to decide.
pub(super) fn again(job: &Job, mut request: Request) -> Request {
    // They are still told a consumer's schema, but nobody is judged by it.
    if !job.is_operators
        && let Some(schema) = request.expected_schema.take()
    {
        request.constraints.insert("expected_schema".to_owned(), schema);
    }
    Request {
        request_id: None,
        from_agent: None,
        to_agent: None,
        capability: request.capability.or_else(|| Some(job.seats.last()?.capability.clone())),
        verification: Mode::CrossCheck,
        async_mode: false,
        deadline_ms: None,
        budget: None,
        sources: Vec::new(),
        ..request
    }
}

/// The answers that the consumer has been given.
pub(super) fn answers_of(job: &Job, finished: Finished) -> Vec<Answer> {
    let mut answers = match (finished.verification, job.seats.last()) {
        (Some(verification), _) => verification.answers,
        (None, Some(seat)) => vec![Answer {
            agent_id: seat.agent,
            agent_name: seat.name.clone(),
            answer: finished.response.answer,
            confidence: finished.response.confidence,
            ..Answer::default()
        }],
        (None, None) => Vec::new(),
    };
    answers.retain(|answer| answer.status == ResponseStatus::Completed && !answer.answer.is_empty());
    answers
}

/// The review stays open unless the new verdict leaves no doubt about any of its providers.
pub(super) fn decide_review(state: &State, review: Id, weighed: &Weighed) -> Result<Vec<Event>> {
    let review = state.get::<Review>(review)?;
    let has_evidence = weighed.voices >= 3 || !weighed.judgement.case.sources.is_empty();
    if !review.is_pending() || !has_evidence {
        return Ok(Vec::new());
    }
    let mut awards = Vec::new();
    for &agent in &review.agents {
        let award = match weighed.fate_of(agent) {
            Some(Fate::Pay(reason)) => Award::Pay(reason),
            Some(Fate::Wrong) => Award::Refund(Reason::Wrong),
            Some(Fate::Slash) => Award::Slash,
            Some(Fate::Hold(_) | Fate::Withhold) | None => return Ok(Vec::new()),
        };
        awards.push((agent, award));
    }
    let ruling = format!("verified again: {}", weighed.judgement.report.verdict);
    end_review(state, &review, &awards, ruling, Some("verifier".to_owned()))
}
