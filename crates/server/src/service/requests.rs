//! Routing and verifying a request, and reading it afterwards.

use std::sync::Arc;

use nexus_network::money::Escrow;
use nexus_network::registry::{Candidate, Strategy, route};
use nexus_network::requests::{Ask, Job, Mode, Request, Response, State, Verification};
use nexus_network::{Caller, Id, Result, Time, not_found};
use nexus_store::Log;

use super::Service;
use super::highlights::{self, Highlighted};
use crate::failure::Outcome;
use crate::jobs;

outputs! {
    Routing {
        request_id: String,
        strategy: Strategy,
        candidates: Vec<RoutedAgent>,
        /// Why other providers of the capability would not be asked.
        excluded: Vec<String>,
    }
    RoutedAgent {
        agent_id: Id,
        agent_name: String,
        endpoint: String,
        score: f64,
        reason: String,
    }
    /// All that is known of one request.
    Dossier {
        request_id: String,
        trace_id: String,
        state: State,
        consumer_id: Id,
        /// Empty once its content is erased.
        query: String,
        response: Option<Response>,
        verification: Option<Verification>,
        /// The answers and sources, with the claims in them marked.
        highlighted: Highlighted,
        escrows: Vec<Escrow>,
    }
}

impl RoutedAgent {
    fn of(candidate: &Candidate) -> Self {
        Self {
            agent_id: candidate.agent.id,
            agent_name: candidate.agent.name.clone(),
            endpoint: candidate.agent.endpoint.clone(),
            score: (candidate.score * 1e4).round() / 1e4,
            reason: format!("{} at {} credits", candidate.capability().name, candidate.price()),
        }
    }
}

impl Dossier {
    fn of(log: &Log, job: &Job) -> Result<Self> {
        let request = job.ask(log)?.unwrap_or_default().request;
        let (response, verification) = match job.finished(log)? {
            Some(finished) => (Some(finished.response), finished.verification),
            None => (None, None),
        };

        let mut answers = Vec::new();
        let mut findings: &[_] = &[];
        if let Some(verification) = &verification {
            answers.extend(verification.answers.iter().map(|answer| (&*answer.agent_name, &*answer.answer)));
            findings = &verification.findings;
        } else if let Some(response) = &response {
            answers.push((&*response.from_agent, &*response.answer));
        }
        answers.retain(|(_, text)| !text.is_empty());
        let highlighted = highlights::of(&answers, &request.sources, findings);

        let mut escrows = Vec::new();
        for id in job.seats.iter().filter_map(|seat| seat.escrow) {
            if let Some(escrow) = log.get::<Escrow>(id.0)? {
                escrows.push(Escrow::clone(&escrow));
            }
        }
        Ok(Self {
            request_id: job.request_id.clone(),
            trace_id: job.trail.trace_id.clone(),
            state: job.state,
            consumer_id: job.consumer,
            query: request.query,
            response,
            verification,
            highlighted,
            escrows,
        })
    }
}

/// Only its consumer may read a request, since it has other providers' answers. To anyone else it does not exist.
pub(crate) fn own_job(caller: &Caller, job: Option<Arc<Job>>) -> Result<Arc<Job>> {
    job.filter(|job| caller.sees(job.consumer)).ok_or_else(|| not_found("request"))
}

/// The same request, to be answered by several providers.
pub(crate) fn cross_checked(request: Request) -> Request {
    Request { verification: Mode::CrossCheck, to_agent: None, ..request }
}

impl Service {
    /// Where a request would go, under policy. Nothing is asked or reserved.
    pub async fn route(&self, request: Request) -> Outcome<Routing> {
        request.check()?;
        self.read(move |log, service| {
            let consumer = service.caller.party.unwrap_or(Id::OPERATOR);
            let routes = route(log, &service.app.settings, Time::now(), &request, (consumer, false))?;
            Ok(Routing {
                request_id: request.request_id.unwrap_or_else(nexus_store::new_request_id),
                strategy: request.strategy,
                candidates: routes.candidates.iter().map(RoutedAgent::of).collect(),
                excluded: routes.barred.into_iter().chain(routes.unavailable).collect(),
            })
        })
        .await
    }

    /// Asks several providers, verifies their answers, and settles on the verdict.
    pub async fn verify(&self, request: Request) -> Outcome<Verification> {
        self.verdict_on(Ask { request: cross_checked(request), ..Ask::default() }).await
    }

    pub(super) async fn verdict_on(&self, ask: Ask) -> Outcome<Verification> {
        let submitted = jobs::submit(&self.app, &self.project, self.caller.clone(), ask).await?;
        let (_, finished) = submitted.finished().await?;
        Ok(finished.verification.ok_or_else(|| not_found("verification"))?)
    }

    /// A request with its answers, verdict and escrows.
    pub async fn dossier(&self, request_id: String) -> Outcome<Dossier> {
        self.read(move |log, service| Dossier::of(log, &*own_job(&service.caller, log.named(&request_id)?)?)).await
    }
}
