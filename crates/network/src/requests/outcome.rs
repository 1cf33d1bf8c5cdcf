//! The result of a request, as its consumer may read it. What is withheld never gets in here.

use std::sync::Arc;

use nexus_verify::{Basis, Finding, Origin, Verdict};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::fate::Fate;
use super::settlement::Weighed;
use super::{Answer, Ask, Job, JobState, Progress, Reply, ResponseStatus, Seat, Verification};
use crate::event::RequestEvent;
use crate::{Credits, Event, Result, Score, State, Time, is_default};

const WITHHELD: &str = "it was refunded, so its text is withheld";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finished {
    pub response: Delivery,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verification: Option<Verification>,
}

/// The answer that a request ends with, or why it has none. The ids and times are the job's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Delivery {
    #[serde(skip_serializing_if = "is_default")]
    pub status: ResponseStatus,
    /// Empty if the server speaks for itself.
    pub from_agent: String,
    pub answer: String,
    pub confidence: Score,
    pub cost: Credits,
    #[serde(skip_serializing_if = "is_default")]
    pub processing_ms: u32,
    /// When a plain answer is paid.
    #[serde(skip_serializing_if = "is_default")]
    pub release_at: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub sources: Vec<Value>,
    /// The provider's own members, and a peer's `receipt`.
    #[serde(skip_serializing_if = "is_default")]
    pub meta: Map<String, Value>,
}

/// Ends a job with this result.
pub(super) fn end(
    state: &State,
    mut job: Job,
    end: JobState,
    ask: &Ask,
    mut finished: Finished,
    events: &mut Vec<Event>,
) -> Progress {
    job.state = end;
    job.step_times.push(state.now.0 - job.created_at.0);
    job.node.clear();
    if let Some(verification) = &mut finished.verification {
        verification.query.clone_from(&ask.request.query);
        verification.created_at = state.now;
        job.verdict = Some((verification.verdict.clone(), verification.consensus_score));
    }
    let (job, finished) = (Arc::new(job), Arc::new(finished));
    events.push(RequestEvent::Ended(job.clone(), finished.clone()).into());
    Progress::Finished(job, finished)
}

/// Where a job stands that another step has in hand, or has ended.
pub(super) fn progress(state: &State, job: Arc<Job>) -> Result<Progress> {
    Ok(match job.finished(state.log)? {
        Some(finished) => Progress::Finished(job, Arc::new(finished)),
        None => Progress::Running(job),
    })
}

pub(super) fn error_of(reply: &Reply) -> Option<String> {
    Some(format!("{}: {}", reply.answer.agent_name, reply.answer.error.as_ref()?))
}

impl Finished {
    pub(super) fn without_answer(job: &Job, status: ResponseStatus, error: &str) -> Self {
        let verification = job.is_verified.then(|| Verification {
            contradictions: vec![error.to_owned()],
            error: Some(error.to_owned()),
            ..blank_verification(job)
        });
        Self { response: Delivery { status, error: Some(error.to_owned()), ..Delivery::default() }, verification }
    }

    /// No provider has answered.
    pub(super) fn failed(job: &Job, replies: &[Reply]) -> Self {
        let errors: Vec<String> = replies.iter().filter_map(error_of).collect();
        let error = if errors.is_empty() { "no provider answered".to_owned() } else { errors.join("; ") };
        let status = replies.last().map_or(ResponseStatus::Failed, |last| last.answer.status);
        let mut finished = Self::without_answer(job, status, &error);
        if let Some(verification) = &mut finished.verification {
            verification.answers = replies.iter().filter_map(|reply| refunded_answer(job, reply)).collect();
        }
        finished
    }

    pub(super) fn answered(seat: &Seat, reply: &Reply, release_at: Time) -> Self {
        let mut meta = reply.meta.clone();
        meta.retain(|name, _| !["escrow", "receipt"].contains(&name.as_str()));
        if let Some(receipt) = &reply.answer.receipt {
            meta.insert("receipt".to_owned(), receipt.as_str().into());
        }
        let response = Delivery {
            status: ResponseStatus::Completed,
            from_agent: seat.name.clone(),
            answer: reply.answer.answer.clone(),
            confidence: reply.answer.confidence,
            cost: seat.charge,
            processing_ms: reply.answer.processing_ms,
            release_at: seat.escrow.map(|_| release_at),
            error: None,
            sources: reply.sources.clone(),
            meta,
        };
        Self { response, verification: None }
    }

    pub(super) fn verified(job: &Job, replies: &[Reply], weighed: &Weighed, review_id: Option<crate::Id>) -> Self {
        let report = &weighed.judgement.report;
        let answers: Vec<Answer> =
            replies.iter().filter_map(|reply| settled_answer(job, reply, weighed, review_id.is_some())).collect();
        let is_charged = |answer: &&Answer| matches!(&*answer.settlement, "paid" | "held");
        let cost = answers.iter().filter(is_charged).map(|answer| answer.amount).sum();

        let is_decided = matches!(report.verdict, Verdict::Pass | Verdict::Fail)
            && !weighed.fates.of_answers.iter().any(|fate| matches!(fate, Fate::Hold(_)));
        let mut given = weighed.judgement.case.answers.iter().zip(&weighed.fates.of_answers);
        let best = given
            .find(|(answer, fate)| Some(&answer.agent) == report.best.as_ref() && matches!(fate, Fate::Pay(_)))
            .filter(|_| is_decided)
            .map(|(answer, _)| answer);
        let response = match best {
            Some(best) => Delivery {
                from_agent: best.agent.clone(),
                answer: best.text.clone(),
                confidence: Score::of(report.score).unwrap_or_default(),
                cost,
                ..Delivery::default()
            },
            None => Delivery {
                status: ResponseStatus::Failed,
                error: Some(format!("the verdict is {}, and no answer stands", report.verdict)),
                cost,
                ..Delivery::default()
            },
        };

        let findings: Vec<Finding> = report.findings.iter().map(|finding| readable(job, finding)).collect();
        let verification = Verification {
            verdict: report.verdict.to_string(),
            basis: report.basis.to_string(),
            agents_responded: answers.iter().filter(|answer| answer.status == ResponseStatus::Completed).count(),
            voices: weighed.voices,
            consensus: report.verdict == Verdict::Pass,
            consensus_score: report.score,
            best_answer: best.map(|best| best.text.clone()),
            answers,
            contradictions: findings.iter().map(|finding| finding.message.clone()).collect(),
            findings: findings.iter().map(|finding| json!(finding)).collect(),
            review_id,
            ..blank_verification(job)
        };
        Self { response, verification: Some(verification) }
    }
}

fn blank_verification(job: &Job) -> Verification {
    Verification {
        verification_id: job.id,
        request_id: job.request_id.clone(),
        trace_id: job.trace_id.clone(),
        capability: job.capability.clone(),
        verification_mode: "claim_extraction".to_owned(),
        verdict: Verdict::Inconclusive.to_string(),
        basis: Basis::Agreement.to_string(),
        agents_queried: job.seats.len(),
        created_at: job.updated_at(),
        ..Verification::default()
    }
}

fn refunded_answer(job: &Job, reply: &Reply) -> Option<Answer> {
    let seat = job.seat_of(reply.answer.agent_id)?;
    let settlement = "refunded".to_owned();
    Some(Answer { settlement, amount: seat.charge, escrow_id: seat.escrow, ..reply.answer.clone() })
}

fn settled_answer(job: &Job, reply: &Reply, weighed: &Weighed, has_review: bool) -> Option<Answer> {
    let seat = job.seat_of(reply.answer.agent_id)?;
    let mut answer = refunded_answer(job, reply)?;
    let result = weighed.judgement.report.agents.iter().find(|result| result.agent == seat.name);
    answer.standing = result.map(|result| result.standing.to_string());
    match weighed.fate_of(seat.agent) {
        _ if seat.is_success => answer.settlement = "paid".to_owned(),
        Some(Fate::Hold(_)) if has_review => answer.settlement = "held".to_owned(),
        Some(Fate::Slash) => answer.settlement = "slashed".to_owned(),
        _ => {}
    }
    if seat.is_withheld {
        answer = Answer { answer: String::new(), receipt: None, error: Some(WITHHELD.to_owned()), ..answer };
    }
    Some(answer)
}

/// A finding quotes the answers that it is about, and the passage that matches one says much of it too.
fn readable(job: &Job, finding: &Finding) -> Finding {
    let is_withheld = |name: &String| job.seats.iter().any(|seat| seat.is_withheld && seat.name == *name);
    let quotes_withheld =
        finding.evidence.iter().any(|quote| matches!(&quote.origin, Origin::Agent(name) if is_withheld(name)));
    if !quotes_withheld && !finding.agents.iter().any(is_withheld) {
        return finding.clone();
    }
    let message = format!("{}: {}", finding.agents.join(", "), finding.rule.meaning());
    Finding { message, evidence: Vec::new(), ..finding.clone() }
}
