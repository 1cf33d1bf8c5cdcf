//! From providers' replies to a result: failover, the verdict, and its settlement.

use std::sync::Arc;

use nexus_evidence::body::Settlement as SettlementEntry;
use nexus_verify::Verdict;
use serde_json::json;

use super::settlement::{Fate, Settlement, settle};
use super::{
    Answer, Ask, Fault, Finished, Job, Judgement, Progress, Reply, Response, ResponseStatus, State, Verification,
};
use crate::books::to_json;
use crate::money::{Review, ReviewKind, ReviewStatus};
use crate::registry::{Agent, Protocol, Standing, Status};
use crate::totals::Count;
use crate::trust::Reason;
use crate::{Books, Caller, Credits, Id, Refusal, Result, broken, find, record_verdict, require};

/// How many providers a plain request tries.
const ATTEMPTS: usize = 3;

impl Books<'_, '_> {
    /// Takes in the replies to a job's calls, those of earlier rounds included, with the verdict on them if it is verified.
    /// If the job has moved on since `round`, this changes nothing, so it can be tried again.
    pub fn advance(
        &mut self,
        (id, round): (Id, u32),
        ask: &Arc<Ask>,
        replies: &[Reply],
        judgement: Option<&Result<Judgement, String>>,
    ) -> Result<Progress> {
        let job = find::<Job>(self, &id.to_string(), "task")?;
        if job.round != round || job.state.is_terminal() {
            return self.progress(job);
        }
        let mut job = Job { round: round + 1, ..Job::clone(&job) };
        replies.iter().try_for_each(|reply| self.take_reply(&mut job, reply))?;
        let answered = job.seats.iter().filter(|seat| seat.confidence.is_some()).count();
        let verdict = judgement
            .and_then(|judgement| judgement.as_ref().ok())
            .map(|judgement| self.weigh(&job, ask, judgement))
            .transpose()?;
        let wanted = match job.is_verified {
            true => ask
                .request
                .min_agents
                .saturating_sub(answered)
                .max(verdict.as_ref().map_or(0, |(_, settlement)| settlement.wanted)),
            false => usize::from(answered == 0 && job.seats.len() < ATTEMPTS),
        };
        if wanted > 0 && self.time() < job.deadline {
            let routes = self.routes(&job, ask)?;
            let chosen = self.choose(&job, ask, &routes.candidates, wanted)?;
            if !chosen.is_empty() {
                let (calls, so_far) =
                    (self.seat(&mut job, chosen)?, replies.iter().map(|reply| &reply.answer).collect::<Vec<_>>());
                job.go(&[State::Forwarding], self.time())?;
                self.note_routing(
                    &mut job,
                    ("rerouted", "nexus"),
                    &calls,
                    json!(routes.policies),
                    Some(to_json(&so_far)?),
                )?;
                return Ok(Progress::Calling(self.put(job)?, ask.clone(), calls));
            }
        }
        match (judgement, verdict, replies.last()) {
            (Some(Ok(judgement)), Some(verdict), _) => self.settle_verdict(job, ask, replies, judgement, verdict),
            (Some(Err(fault)), ..) => self.abandon(
                job,
                State::Error,
                &format!("the answers could not be verified, and have been refunded: {fault}"),
            ),
            (_, _, Some(reply)) if reply.fault.is_none() && !job.is_verified => self.settle_plain(job, ask, reply),
            (_, _, last) => {
                job.go(&[State::Failed], self.time())?;
                let error = last.map_or("no provider answered".to_owned(), |last| {
                    format!("{}: {}", last.answer.agent_name, last.answer.error.as_deref().unwrap_or("failed"))
                });
                let mut finished = job.refusal(last.map_or(ResponseStatus::Failed, |last| last.answer.status), &error);
                finished.verification.iter_mut().for_each(|verification| verification.answers = answers(&job, replies));
                self.finish(job, ask, finished)
            }
        }
    }

    fn take_reply(&mut self, job: &mut Job, Reply { answer, fault, cost, .. }: &Reply) -> Result<()> {
        let Some(at) = job
            .seats
            .iter()
            .position(|seat| seat.agent == answer.agent_id && seat.confidence.is_none() && !seat.has_failed)
        else {
            return Ok(());
        };
        let (seat, now) = (&mut job.seats[at], self.time());
        (seat.response_ms, seat.has_failed) = (answer.processing_ms, fault.is_some());
        // A provider that has served others may be refusing this consumer's input, so one consumer counts once.
        let standing = Standing::of(self, seat.agent)?;
        let is_repeat =
            standing.last_success.is_some() && standing.refused == Some(job.consumer) && job.consumer != Id::OPERATOR;
        let fault = &fault.map(|fault| if fault == Fault::Refused && is_repeat { Fault::Excused } else { fault });
        let consumer = job.consumer;
        let has_heartbeats = self.get::<Agent>(seat.agent.0)?.is_some_and(|agent| agent.protocol == Protocol::Callback);
        self.update(seat.agent, |standing: &mut Standing| match fault {
            None => {
                (standing.consecutive_failures, standing.last_success, standing.last_heartbeat) = (0, Some(now), now)
            }
            Some(Fault::Excused) => {}
            Some(fault) => {
                (standing.consecutive_failures, standing.last_failure) =
                    (standing.consecutive_failures.saturating_add(1), Some(now));
                standing.refused = (*fault == Fault::Refused).then_some(consumer);
                if *fault == Fault::Unreachable && has_heartbeats && standing.status == Status::Online {
                    standing.status = Status::Offline;
                }
            }
        })?;
        if fault.is_none() {
            (seat.confidence, seat.charge) =
                (Some(answer.confidence), cost.map_or(seat.charge, |cost| cost.min(seat.charge)));
            return Ok(());
        }
        if let Some(escrow) = seat.escrow {
            self.refund_escrow(escrow)?;
        }
        self.mark(
            job,
            &job.seats[at],
            if *fault == Some(Fault::Excused) { Reason::Unproven } else { Reason::Failure },
            true,
        )
    }

    fn settle_plain(&mut self, mut job: Job, ask: &Ask, reply: &Reply) -> Result<Progress> {
        let seat = job
            .seats
            .iter()
            .find(|seat| seat.agent == reply.answer.agent_id)
            .ok_or_else(|| broken("a reply has no seat"))?
            .clone();
        self.mark(&job, &seat, Reason::Success, true)?;
        let escrow = seat.escrow.map(|escrow| self.hold(escrow, seat.charge, None)).transpose()?;
        self.conclude(&mut job, escrow.is_some())?;
        let (Answer { answer, confidence, processing_ms, receipt, .. }, mut meta) =
            (reply.answer.clone(), reply.meta.clone());
        // These are the server's to say.
        meta.retain(|name, _| !["escrow", "verification", "receipt", "trail"].contains(&&**name));
        meta.extend(escrow.map(|held| {
            (
                "escrow".to_owned(),
                json!({
                    "escrow_id": held.escrow_id, "amount": held.amount, "status": held.status,
                    "release_at": held.release_at,
                }),
            )
        }));
        meta.extend(receipt.map(|receipt| ("receipt".to_owned(), receipt.into())));
        let empty = job.refusal(ResponseStatus::Completed, "").response;
        let response = Response {
            from_agent: seat.name,
            answer,
            confidence,
            processing_ms,
            sources: reply.sources.clone(),
            cost: seat.charge,
            error: None,
            meta,
            ..empty
        };
        self.finish(job, ask, Finished { response, verification: None })
    }

    fn conclude(&self, job: &mut Job, has_escrow: bool) -> Result<()> {
        let states = [State::ResponseReceived, State::TrustRecorded, State::Escrowed, State::Settled];
        job.go(
            &states.into_iter().filter(|state| has_escrow || *state != State::Escrowed).collect::<Vec<_>>(),
            self.time(),
        )
    }

    /// The agents of a report, with the number of independent voices among them, and their fates.
    fn weigh(
        &self,
        job: &Job,
        ask: &Ask,
        Judgement { report, by_agreement, .. }: &Judgement,
    ) -> Result<((Vec<Id>, usize), Settlement)> {
        let earlier =
            ask.review.iter().flat_map(|(_, answers)| answers).map(|answer| (&answer.agent_name, answer.agent_id));
        let ids: Vec<_> = job.seats.iter().map(|seat| (&seat.name, seat.agent)).chain(earlier).collect();
        let agent = |name: &String| {
            ids.iter()
                .find(|(own, _)| *own == name)
                .and_then(|(_, id)| self.get::<Agent>(id.0).transpose())
                .ok_or_else(|| broken("a verdict names a stranger"))
        };
        let agents = report.agents.iter().map(|result| Ok(agent(&result.agent)??)).collect::<Result<Vec<_>>>()?;
        let mut voices: Vec<_> = (0..agents.len()).collect();
        for (a, b) in (0..agents.len())
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .filter(|&(a, b)| agents[a].is_related_to(&agents[b]))
        {
            let (joined, kept) = (voices[a], voices[b]);
            voices.iter_mut().filter(|voice| **voice == joined).for_each(|voice| *voice = kept);
        }
        let count = voices.iter().collect::<std::collections::BTreeSet<_>>().len();
        Ok((
            (agents.iter().map(|agent| agent.id).collect(), count),
            settle(report, by_agreement.as_ref(), &voices, job.trusts_sources),
        ))
    }

    fn settle_verdict(
        &mut self,
        mut job: Job,
        ask: &Ask,
        replies: &[Reply],
        judgement: &Judgement,
        ((agents, voices), Settlement { fates, .. }): ((Vec<Id>, usize), Settlement),
    ) -> Result<Progress> {
        let report = &judgement.report;
        record_verdict(self.tx, &mut job.trail, &judgement.case, report)?;
        let with = |fate: Fate| {
            agents.iter().zip(&fates).filter(|(_, own)| **own == fate).map(|(agent, _)| *agent).collect::<Vec<_>>()
        };
        let held: Vec<_> = job.seats.iter().filter(|seat| with(Fate::Hold).contains(&seat.agent)).collect();
        let amount: Credits = held.iter().map(|seat| seat.charge).sum();
        // With no credit at stake and nobody accused, there is nothing to rule on.
        let needs_review = amount > Credits::ZERO || !held.is_empty() && report.verdict == Verdict::Fail;
        let review = needs_review.then(|| {
            self.new_review(
                ReviewKind::Hold,
                &job,
                held.iter().map(|seat| seat.agent).collect(),
                format!("the verdict is {}", report.verdict),
            )
        });
        let review = review
            .transpose()?
            .map(|review| self.put(Review { amount, ..review }))
            .transpose()?
            .map(|review| review.review_id);

        // Neither agreement within one party nor a consumer's own source is a check.
        let (has_source, agreed) = (
            job.trusts_sources && !judgement.case.sources.is_empty(),
            judgement.by_agreement.as_ref().unwrap_or(report),
        );
        let is_checked = |name: &String| {
            has_source
                || voices > 1
                    && agreed
                        .agents
                        .iter()
                        .any(|own| own.agent == *name && own.standing == nexus_verify::Standing::Supported)
        };
        let mut answers = answers(&job, replies);
        for ((agent, fate), result) in agents.iter().zip(&fates).zip(&report.agents) {
            let Some(seat) = job.seats.iter().find(|seat| seat.agent == *agent) else { continue };
            let (settlement, reason) = match fate {
                Fate::Pay if is_checked(&result.agent) => ("paid", Reason::VerifiedSuccess),
                Fate::Pay if report.verdict == Verdict::Pass => ("paid", Reason::Success),
                Fate::Pay => ("paid", Reason::Unproven),
                Fate::Hold => ("held", Reason::Unproven),
                Fate::Refund => ("refunded", Reason::Unproven),
                Fate::Fail => ("refunded", Reason::Failure),
                Fate::Slash => ("slashed", Reason::Unproven),
            };
            match (seat.escrow, fate) {
                (Some(escrow), Fate::Pay | Fate::Hold) => {
                    _ = self.hold(escrow, seat.charge, review.filter(|_| *fate == Fate::Hold))?
                }
                (Some(escrow), _) => _ = self.refund_escrow(escrow)?,
                (None, _) => {}
            }
            self.mark(&job, seat, reason, true)?;
            if *fate == Fate::Slash && !self.was_slashed(*agent, &job.request_id)? {
                self.slash(
                    *agent,
                    &job.request_id,
                    seat.confidence.unwrap_or_default(),
                    &format!("its answer was {}", result.standing),
                )?;
            }
            for answer in answers.iter_mut().filter(|answer| answer.agent_id == *agent) {
                (answer.standing, answer.settlement) = (Some(result.standing.to_string()), settlement.to_owned());
            }
        }
        let has_escrow = job.seats.iter().any(|seat| seat.escrow.is_some());
        self.conclude(&mut job, has_escrow)?;

        let is_decided = !fates.contains(&Fate::Hold);
        let best =
            judgement.case.answers.iter().find(|answer| is_decided && Some(&answer.agent) == report.best.as_ref());
        let Finished { response, verification } =
            job.refusal(ResponseStatus::Failed, &format!("the verdict is {}, and no answer stands", report.verdict));
        let cost = answers
            .iter()
            .filter(|answer| matches!(&*answer.settlement, "paid" | "held"))
            .map(|answer| answer.amount)
            .sum();
        let response = match best {
            Some(best) => {
                let confidence = crate::Score::of(report.score).unwrap_or_default();
                Response {
                    status: ResponseStatus::Completed,
                    from_agent: best.agent.clone(),
                    answer: best.text.clone(),
                    confidence,
                    cost,
                    error: None,
                    ..response
                }
            }
            None => Response { cost, ..response },
        };
        let verification = verification.map(|empty| Verification {
            verdict: report.verdict.to_string(),
            basis: report.basis.to_string(),
            agents_responded: answers.iter().filter(|answer| answer.status == ResponseStatus::Completed).count(),
            voices,
            consensus: report.verdict == Verdict::Pass,
            consensus_score: report.score,
            best_answer: best.map(|best| best.text.clone()),
            answers,
            contradictions: report.findings.iter().map(|finding| finding.message.clone()).collect(),
            findings: report.findings.iter().map(|finding| json!(finding)).collect(),
            review_id: review,
            error: None,
            ..empty
        });
        let progress = self.finish(job, ask, Finished { response, verification })?;
        if let Some((review, _)) =
            ask.review.as_ref().filter(|_| is_decided && (voices >= 3 || !judgement.case.sources.is_empty()))
        {
            self.decide_by_verdict(*review, (&with(Fate::Pay), &with(Fate::Slash)), report.verdict)?;
        }
        Ok(progress)
    }

    fn decide_by_verdict(&mut self, review: Id, (pay, slash): (&[Id], &[Id]), verdict: Verdict) -> Result<()> {
        let Some(review) = self.get::<Review>(review.0)?.filter(|review| review.status == ReviewStatus::Pending) else {
            return Ok(());
        };
        if review.kind == ReviewKind::Hold
            || review.agents.iter().all(|agent| pay.contains(agent) || slash.contains(agent))
        {
            self.decide(&review, (pay, slash), &format!("verified again: {verdict}"), Some("verifier"))?;
        }
        Ok(())
    }

    /// Ends a job that will get no result, and refunds all that it has reserved.
    pub(super) fn abandon(&mut self, mut job: Job, state: State, why: &str) -> Result<Progress> {
        for seat in &mut job.seats {
            if let Some(escrow) = seat.escrow
                && !seat.has_failed
            {
                self.refund_escrow(escrow)?;
            }
            seat.confidence = None;
        }
        job.go(&[state], self.time())?;
        let (finished, ask) = (job.refusal(ResponseStatus::Failed, why), job.ask(self)?.unwrap_or_default());
        self.finish(job, &ask, finished)
    }

    /// Ends a task that has no result yet.
    pub fn cancel(&mut self, caller: &Caller, task: &str) -> Result<Progress> {
        let job = find::<Job>(self, task, "task")?;
        caller.must_act_as(job.consumer)?;
        require(!job.state.is_terminal(), Refusal::Conflict, "the task has ended")?;
        self.abandon(Job::clone(&job), State::Cancelled, "the task was cancelled, and has been refunded")
    }

    pub(super) fn finish(&mut self, mut job: Job, ask: &Ask, mut finished: Finished) -> Result<Progress> {
        let Finished { response, verification } = &mut finished;
        response.meta.insert("trace_id".to_owned(), json!(job.trail.trace_id));
        let mut facts = json!({ "request_id": job.request_id });
        if let Some(verification) = verification {
            verification.query.clone_from(&ask.request.query);
            job.verdict = Some((verification.verdict.clone(), verification.consensus_score));
            facts["note"] = json!(verification.verdict);
            facts["review_id"] = json!(verification.review_id);
            self.count(&[(Count::Verifications, 1), (Count::Passes, verification.consensus.into())])?;
        }
        let step = job.state.step();
        job.entries.1 =
            self.note(SettlementEntry, &mut job.trail, (step, "nexus"), facts, Some(to_json(&finished)?))?;
        Ok(Progress::Finished(self.put(job)?, Box::new(finished)))
    }
}

fn answers(job: &Job, replies: &[Reply]) -> Vec<Answer> {
    let answer = |reply: &Reply| {
        let seat = job.seats.iter().find(|seat| seat.agent == reply.answer.agent_id)?;
        Some(Answer {
            settlement: "refunded".to_owned(),
            amount: seat.charge,
            escrow_id: seat.escrow,
            ..reply.answer.clone()
        })
    };
    replies.iter().filter_map(answer).collect()
}
