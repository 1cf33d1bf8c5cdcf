//! From a request to its first calls: policy, routing, and the reservation of each price.

use std::sync::Arc;

use nexus_evidence::Digest;
use nexus_evidence::body::RequestStep;
use nexus_store::new_request_id;
use serde_json::json;

use super::wire::PROVIDERS;
use super::{Answer, Ask, Call, Job, Mode, Progress, Request, ResponseStatus, Seat, State};
use crate::books::to_json;
use crate::money::{Review, ReviewStatus, Wallet};
use crate::registry::{Agent, Candidate, Peer, Protocol, Routes, route};
use crate::{Books, Caller, Credits, Error, Id, Refusal, Result, Role, Trail, broken, find, require};

/// How often a task is started again after a crash, which it may itself be the cause of.
const RESTARTS: u32 = 5;

impl Books<'_, '_> {
    /// Who pays. The operator may ask in any agent's name, and under any other name pays itself.
    pub fn consumer(&self, caller: &Caller, request: &Request) -> Result<Id> {
        let named = request.from_agent.as_deref().filter(|name| !name.is_empty() && *name != "verification-system");
        let party = match named.map(|name| Agent::party(self, name)) {
            Some(Err(Error::Store(cause))) => return Err(cause.into()),
            Some(party) if caller.role != Role::Peer => party.unwrap_or(Id::OPERATOR),
            _ => caller.party.unwrap_or(Id::OPERATOR),
        };
        caller.must_act_as(party).map(|()| party)
    }

    /// Takes in a request. `node` names the process that will make its calls.
    pub fn open(&mut self, caller: &Caller, mut ask: Ask, node: &str) -> Result<Progress> {
        let (consumer, now) = (self.consumer(caller, &ask.request)?, self.time());
        let is_retry = ask.request.request_id.is_some();
        let request_id = ask.request.request_id.get_or_insert_with(new_request_id).clone();
        ask.request.from_agent = Some(consumer.to_string());
        let content = serde_json::to_string(&Request { async_mode: false, ..ask.request.clone() }).map_err(broken)?;
        let content = nexus_evidence::json::exact(&content).unwrap_or(content);
        let fingerprint = |trail: &Trail| Digest::of_parts(&[trail.trace_id.as_bytes(), content.as_bytes()]);
        if let Some(first) = is_retry.then(|| self.named::<Job>(&request_id)).transpose()?.flatten() {
            require(
                first.fingerprint == fingerprint(&first.trail),
                Refusal::Conflict,
                "another request has this `request_id`",
            )?;
            return self.progress(first);
        }
        // Even a true document misleads, when a consumer sets it beside a question that it does not apply to.
        let trusts_sources = caller.is_operator() || ask.request.sources.is_empty();
        let (trail, request) = (Trail::start(), &ask.request);
        let mut job = Job {
            id: self.new_id()?,
            request_id,
            fingerprint: fingerprint(&trail),
            trail,
            consumer,
            capability: request.capability.clone(),
            state: State::Received,
            created_at: now,
            events: vec![(State::Received, 0)],
            seats: Vec::new(),
            round: 0,
            deadline: now.plus(request.time_limit()),
            node: node.to_owned(),
            is_async: request.async_mode,
            is_verified: request.is_verified(),
            trusts_sources,
            restarts: 0,
            entries: (0, 0),
            verdict: None,
        };
        // A source, or answers under review, are something to compare a single answer with.
        let (wanted, least) = match (job.is_verified, &ask.review) {
            (false, _) => (1, 1),
            (true, Some(_)) => (request.min_agents, usize::from(request.sources.is_empty())),
            (true, None) => (request.min_agents, if request.sources.is_empty() { request.min_agents } else { 1 }),
        };
        let routes = self.routes(&job, &ask)?;
        let chosen = self.choose(&job, &ask, &routes.candidates, wanted)?;
        let reasons =
            |reasons: Vec<&String>| reasons.into_iter().fold(String::new(), |all, reason| all + "; " + reason);
        let refusal = match routes.candidates.len() {
            found if found < least && !routes.barred.is_empty() && routes.unavailable.is_empty() => Some((
                &[State::PolicyRejected][..],
                ResponseStatus::Rejected,
                format!(
                    "policy allows {found} of the {least} providers needed{}",
                    reasons(routes.barred.iter().collect())
                ),
            )),
            found if found < least => {
                let why = reasons(routes.unavailable.iter().chain(&routes.barred).collect());
                Some((
                    &[State::PolicyApproved, State::NoRoute][..],
                    ResponseStatus::Failed,
                    format!("found {found} of the {least} providers needed{why}"),
                ))
            }
            _ if chosen.len() < least => {
                let why = format!(
                    "insufficient funds: the wallet or the budget covers {} of the {least} providers needed",
                    chosen.len()
                );
                Some((
                    &[State::PolicyApproved, State::Routed, State::FundsInsufficient][..],
                    ResponseStatus::Rejected,
                    why,
                ))
            }
            _ => None,
        };
        if routes.candidates.is_empty() {
            // No listing has this name, so it is the consumer's own text.
            job.capability = None;
        }
        let calls = if refusal.is_none() { self.seat(&mut job, chosen)? } else { Vec::new() };
        let step = if refusal.is_none() { "routed" } else { "received" };
        job.entries.0 =
            self.note_routing(&mut job, (step, &caller.name()), &calls, json!(routes.policies), Some(to_json(&ask)?))?;
        if let Some((states, status, error)) = refusal {
            job.go(states, now)?;
            let finished = job.refusal(status, &error);
            return self.finish(job, &ask, finished);
        }
        job.go(&[State::PolicyApproved, State::Routed, State::BudgetChecked, State::Forwarding], now)?;
        Ok(Progress::Calling(self.put(job)?, Arc::new(ask), calls))
    }

    pub(super) fn note_routing(
        &mut self,
        job: &mut Job,
        step: (&str, &str),
        calls: &[Call],
        policies: serde_json::Value,
        detail: Option<Vec<u8>>,
    ) -> Result<u64> {
        let provider = |Call { candidate, .. }: &Call| {
            json!({
                "agent_id": candidate.agent.id, "name": candidate.agent.name, "price": candidate.price(),
            })
        };
        let providers: Vec<_> = calls.iter().map(provider).collect();
        let facts = json!({
            "request_id": job.request_id, "consumer": job.consumer, "capability": job.capability,
            "policies": policies, "providers": providers,
        });
        self.note(RequestStep, &mut job.trail, step, facts, detail)
    }

    pub(super) fn progress(&self, job: Arc<Job>) -> Result<Progress> {
        Ok(match job.finished(self)? {
            Some(finished) => Progress::Finished(job, Box::new(finished)),
            None => Progress::Running(job),
        })
    }

    /// The providers that may be asked and have not been.
    pub(super) fn routes(&self, job: &Job, ask: &Ask) -> Result<Routes> {
        let is_for_peer = self.get::<Peer>(job.consumer.0)?.is_some();
        let mut routes = route(self, self.settings, self.time(), &ask.request, (job.consumer, is_for_peer))?;
        routes.candidates.retain(|candidate| job.seats.iter().all(|seat| seat.agent != candidate.agent.id));
        if let Some((review, answers)) = &ask.review {
            // Neither side of a review may sit in judgement on it.
            let accuser = self.get::<Review>(review.0)?.map(|review| review.accuser_id);
            for party in answers.iter().map(|answer| answer.agent_id).chain(accuser) {
                let party = self.get::<Agent>(party.0)?;
                routes
                    .candidates
                    .retain(|candidate| party.as_ref().is_none_or(|party| !party.is_related_to(&candidate.agent)));
            }
        }
        Ok(routes)
    }

    /// The best `wanted` candidates that wallet, budget and peers' limits cover. A new voice goes before a known one.
    pub(super) fn choose(
        &self,
        job: &Job,
        ask: &Ask,
        candidates: &[Candidate],
        wanted: usize,
    ) -> Result<Vec<Candidate>> {
        let spent: Credits = job.seats.iter().filter(|seat| !seat.has_failed).map(|seat| seat.charge).sum();
        let available = Wallet::of(self, job.consumer)?.available();
        let mut left = ask.request.budget.map_or(available, |budget| available.min(budget - spent));
        let wanted = wanted.min(PROVIDERS.saturating_sub(job.seats.len()));
        let mut heard: Vec<Arc<Agent>> =
            job.seats.iter().filter(|seat| !seat.has_failed).filter_map(|seat| self.get(seat.agent.0).ok()?).collect();
        let mut chosen: Vec<Candidate> = Vec::new();
        for (needs_new_voice, candidate) in
            [true, false].into_iter().flat_map(|pass| candidates.iter().map(move |candidate| (pass, candidate)))
        {
            if chosen.len() == wanted {
                break;
            }
            let is_heard = |other: &Arc<Agent>| {
                if needs_new_voice { other.is_related_to(&candidate.agent) } else { other.id == candidate.agent.id }
            };
            if !heard.iter().any(is_heard)
                && candidate.price() <= left.max(Credits::ZERO)
                && self.is_within_peers_limit(candidate, &chosen)?
            {
                left = left - candidate.price();
                heard.push(candidate.agent.clone());
                chosen.push(candidate.clone());
            }
        }
        Ok(chosen)
    }

    fn is_within_peers_limit(&self, candidate: &Candidate, chosen: &[Candidate]) -> Result<bool> {
        if candidate.agent.protocol != Protocol::Peer {
            return Ok(true);
        }
        let peer = Peer::find(self, &candidate.agent.owner)?;
        let theirs = chosen.iter().filter(|other| other.agent.owner == candidate.agent.owner);
        Ok(peer.fork.is_none()
            && peer.owed(self)?.max(peer.claimed) + theirs.chain([candidate]).map(Candidate::price).sum()
                <= peer.credit_limit)
    }

    pub(super) fn seat(&mut self, job: &mut Job, chosen: Vec<Candidate>) -> Result<Vec<Call>> {
        let mut calls = Vec::new();
        for candidate in chosen {
            let (agent, charge) = (&candidate.agent, candidate.price());
            let (name, capability) = (agent.name.clone(), candidate.capability().name.clone());
            job.seats.push(Seat {
                agent: agent.id,
                name,
                capability,
                escrow: self.reserve(job, agent.id, charge)?,
                charge,
                confidence: None,
                route_score: (candidate.score * 1e4).round() / 1e4,
                response_ms: 0,
                has_failed: false,
            });
            calls.push(Call { secret: self.secret_of(agent)?, candidate });
        }
        Ok(calls)
    }

    /// Takes over a job whose process has died. A task starts again; any other request is refunded, since its consumer
    /// has gone.
    pub(crate) fn adopt(&mut self, job: &Job, node: &str) -> Result<Progress> {
        let ask = job.ask(self)?.filter(|_| job.is_async && job.restarts < RESTARTS);
        let (mut job, mut calls) = (
            Job { node: node.to_owned(), round: job.round + 1, restarts: job.restarts + 1, ..job.clone() },
            Vec::new(),
        );
        for seat in job.seats.iter_mut().filter(|seat| !seat.has_failed) {
            seat.confidence = None;
            if let Some(candidate) = self
                .get::<Agent>(seat.agent.0)?
                .filter(|agent| !agent.is_removed)
                .and_then(|agent| Candidate::named(agent, &seat.capability))
            {
                calls.push(Call { secret: self.secret_of(&candidate.agent)?, candidate });
            }
        }
        match ask.filter(|_| calls.len() == job.seats.iter().filter(|seat| !seat.has_failed).count()) {
            Some(ask) => {
                job.deadline = self.time().plus(ask.request.time_limit());
                self.note_routing(&mut job, ("resumed", "nexus"), &calls, json!([]), None)?;
                Ok(Progress::Calling(self.put(job)?, Arc::new(ask), calls))
            }
            None => self.abandon(job, State::Error, "the request was interrupted, and has been refunded"),
        }
    }

    /// The request that verifies a review's answers again, with further providers that the caller pays for.
    pub fn rehearing(
        &self,
        caller: &Caller,
        review: &str,
        sources: Vec<String>,
        budget: Option<Credits>,
    ) -> Result<Ask> {
        let review = find::<Review>(self, review, "review")?;
        caller.must_act_as(review.accuser_id)?;
        require(
            caller.is_operator() || sources.is_empty(),
            Refusal::Forbidden,
            "only the operator brings sources to a review",
        )?;
        require(review.status == ReviewStatus::Pending, Refusal::Conflict, "the review has been decided")?;
        let job = find::<Job>(self, &review.task_id.to_string(), "request")?;
        // A challenger from outside the request has no right to its words.
        require(
            caller.is_operator() || caller.party == Some(job.consumer),
            Refusal::Forbidden,
            "only the consumer or the operator can have a request verified again",
        )?;
        let (ask, finished) = job
            .ask(self)?
            .zip(job.finished(self)?)
            .ok_or(Error::Refused(Refusal::Conflict, "the request's content has been erased".to_owned()))?;
        let mut answers = finished.verification.map(|verification| verification.answers).unwrap_or_else(|| {
            let (seat, response) = (job.seats.last(), finished.response);
            Vec::from_iter(seat.map(|seat| Answer {
                agent_id: seat.agent,
                agent_name: seat.name.clone(),
                answer: response.answer,
                confidence: response.confidence,
                ..Answer::default()
            }))
        });
        answers.retain(|answer| answer.status == ResponseStatus::Completed);
        let capability = ask.request.capability.clone().or_else(|| Some(job.seats.last()?.capability.clone()));
        let request = Request {
            request_id: None,
            from_agent: None,
            to_agent: None,
            verification: Mode::CrossCheck,
            min_agents: 3,
            async_mode: false,
            deadline_ms: None,
            capability,
            sources,
            budget,
            ..ask.request
        };
        request.check()?;
        Ok(Ask { request, review: Some((review.review_id, answers)), receipt: None })
    }
}
