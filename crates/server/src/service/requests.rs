//! Routing and verifying a request, and reading it afterwards.

use nexus_network::money::Escrow;
use nexus_network::registry::{Candidate, Strategy, route};
use nexus_network::requests::{Ask, Job, JobState, Mode, Request, Verification};
use nexus_network::{Id, Result, Time, not_found};
use nexus_store::Log;

use super::Service;
use super::highlights::{self, Highlighted};
use super::response::Response;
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
        state: JobState,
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
            Some(mut finished) => {
                let verification = finished.verification.take();
                (Some(Response::of(job, finished)), verification)
            }
            None => (None, None),
        };

        let mut answers = Vec::new();
        if let Some(verification) = &verification {
            answers.extend(verification.answers.iter().map(|answer| (&*answer.agent_name, &*answer.answer)));
        } else if let Some(response) = &response {
            answers.push((&*response.from_agent, &*response.answer));
        }
        answers.retain(|(_, text)| !text.is_empty());
        let highlighted = highlights::of_request(log, &job.trace_id, &answers, &request.sources)?;

        let mut escrows = Vec::new();
        for id in job.seats.iter().filter_map(|seat| seat.escrow) {
            if let Some(escrow) = log.get::<Escrow>(id.0)? {
                escrows.push(Escrow::clone(&escrow));
            }
        }
        Ok(Self {
            request_id: job.request_id.clone(),
            trace_id: job.trace_id.clone(),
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

/// The same request, to be answered by several providers.
pub(crate) fn cross_checked(request: Request) -> Request {
    Request { verification: Mode::CrossCheck, to_agent: None, ..request }
}

impl Service {
    /// Where a request would go, under policy. Nothing is asked or reserved.
    pub async fn route(&self, request: Request) -> Outcome<Routing> {
        request.check()?;
        self.read(move |log, service| {
            let consumer = service.caller.wallets().first().copied().unwrap_or(Id::OPERATOR);
            let routes = route(log, &service.app.settings, Time::now(), &request, consumer)?;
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
        self.verdict_on(Ask::of(cross_checked(request))).await
    }

    pub(super) async fn verdict_on(&self, ask: Ask) -> Outcome<Verification> {
        let (_, finished) = jobs::complete(self.clone(), ask).await?;
        Ok(finished.verification.ok_or_else(|| not_found("verification"))?)
    }

    /// A request with its answers, verdict and escrows, by its id or its task's.
    pub async fn dossier(&self, request_id: String) -> Outcome<Dossier> {
        self.read(move |log, service| Dossier::of(log, &*Job::find_own(log, &request_id, &service.caller)?)).await
    }
}
