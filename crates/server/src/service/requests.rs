//! Routing and verifying a request, and reading it afterwards.

use nexus_network::free_text::HasText;
use nexus_network::money::{Escrow, Review, Wallet};
use nexus_network::registry::{Candidate, Strategy, route};
use nexus_network::requests::{Ask, Job, JobState, Mode, Request, Verification};
use nexus_network::trust::Slash;
use nexus_network::{Caller, Id, Result, Time, not_found};
use nexus_store::{By, Log};

use super::Service;
use super::highlights::{self, Highlighted};
use super::response::Response;
use super::review_view::ReviewView;
use super::reviews::may_see;
use crate::failure::Outcome;
use crate::jobs;

/// The most reviews of one request that its dossier has.
const REVIEWS: usize = 100;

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
        /// `operator` for the operator's own request, and `treasury` for a spot check.
        consumer_name: String,
        /// Everyone who was asked.
        providers: Vec<Asked>,
        /// Empty once its content is erased.
        query: String,
        response: Option<Response>,
        verification: Option<Verification>,
        /// The answers and sources, with the claims in them marked.
        highlighted: Highlighted,
        escrows: Vec<Escrow>,
        /// Its holds, disputes and challenges, oldest first.
        reviews: Vec<ReviewView>,
        slashes: Vec<Slash>,
    }
    Asked {
        agent_id: Id,
        name: String,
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
    fn of(log: &Log, caller: &Caller, job: &Job) -> Result<Self> {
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
        let (mut reviews, _) =
            log.page(By::Owner(job.id.0), None, REVIEWS, |review: &Review| may_see(caller, review))?;
        reviews.reverse();
        let mut slashes = Vec::new();
        for seat in job.seats.iter().filter(|seat| caller.sees(seat.agent)) {
            if let Some(slash) = Slash::of_answer(log, job, seat.agent)? {
                slashes.push(slash.with_text(log)?);
            }
        }
        Ok(Self {
            request_id: job.request_id.clone(),
            trace_id: job.trace_id.clone(),
            state: job.state,
            consumer_id: job.consumer,
            consumer_name: Wallet::of(log, job.consumer)?.agent_name.clone(),
            providers: job.seats.iter().map(|seat| Asked { agent_id: seat.agent, name: seat.name.clone() }).collect(),
            query: request.query,
            response,
            verification,
            highlighted,
            escrows,
            reviews: ReviewView::all(log, &reviews)?,
            slashes,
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
        self.read(move |log, service| {
            Dossier::of(log, &service.caller, &*Job::find_own(log, &request_id, &service.caller)?)
        })
        .await
    }
}
