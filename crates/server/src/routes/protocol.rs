//! Requests, verifications and tasks, and the router's view of them.

use axum::http::StatusCode;
use nexus_network::registry::Strategy;
use nexus_network::requests::{Ask, Cancel, Job, Request, ResponseStatus, Verification};
use nexus_network::{Id, Result, Time, find};
use nexus_store::{By, Log};
use serde_json::{Value, json};

use crate::api::{ACTORS, Api, Call, Input, Nothing, READERS, undescribed};
use crate::failure::{Failure, Outcome};
use crate::service::requests::cross_checked;
use crate::service::response::Response;
use crate::service::{Paging, page_size};
use crate::{compat, jobs};

inputs! {
    Options {
        async_mode: Option<bool>,
        strategy: Option<Strategy>,
    }
}

outputs! {
    Verified {
        verification_id: Id,
        request_id: String,
        query: String,
        capability: Option<String>,
        verdict: String,
        agents_queried: usize,
        agents_responded: usize,
        consensus: bool,
        consensus_score: f64,
        best_answer: Option<String>,
        contradictions: Vec<String>,
        created_at: Time,
    }
    Verifications {
        count: usize,
        verifications: Vec<Verified>,
        next: Option<Id>,
    }
}

#[derive(serde::Serialize, schemars::JsonSchema)]
#[serde(untagged)]
enum Answered<T> {
    Now(T),
    Later { task_id: String, status: &'static str },
}

/// `?async_mode=` and `?strategy=` may also stand in the address, and the request's id in `Idempotency-Key`.
fn with_options(call: &Call, request: Request) -> Outcome<Request> {
    let Options { async_mode, strategy } = Input::Query(call.query.to_ascii_lowercase()).parse()?;
    Ok(Request {
        request_id: request.request_id.or(call.idempotency_key.clone()),
        async_mode: async_mode.unwrap_or(request.async_mode),
        strategy: strategy.unwrap_or(request.strategy),
        ..request
    })
}

pub async fn respond(call: Call, request: Request) -> Outcome<Response> {
    let request_id = request.request_id.clone().unwrap_or_default();
    let consumer = request.from_agent.clone().unwrap_or_default();
    match jobs::complete(call.service(), Ask { receipt: call.receipt, ..Ask::of(request) }).await {
        Ok((job, finished)) => Ok(Response::of(&job, finished)),
        Err(Failure { status: StatusCode::CONFLICT, message, .. }) => {
            Ok(compat::errors::rejection(request_id, consumer, message))
        }
        Err(failure) => Err(failure),
    }
}

async fn start<T>(call: Call, request: Request) -> Outcome<Answered<T>> {
    let job = jobs::start(call.service(), Ask::of(request)).await?;
    Ok(Answered::Later { task_id: job.task_id(), status: "pending" })
}

async fn request(call: Call, given: Request) -> Outcome<Answered<Response>> {
    let request = with_options(&call, given)?;
    if request.async_mode { start(call, request).await } else { respond(call, request).await.map(Answered::Now) }
}

async fn verify(call: Call, given: Request) -> Outcome<Answered<Verification>> {
    let request = with_options(&call, given)?;
    if request.async_mode {
        return start(call, cross_checked(request)).await;
    }
    Ok(Answered::Now(call.service().verify(request).await?))
}

fn task(log: &Log, call: &Call, Nothing {}: Nothing) -> Result<Value> {
    let job = find::<Job>(log, &call.id, "task")?.if_seen_by(&call.caller)?;
    let result = job.finished(log)?.map(|finished| Response::of(&job, finished));
    let status = result
        .as_ref()
        .map_or("running", |result| if result.status == ResponseStatus::Completed { "completed" } else { "failed" });
    Ok(json!({
        "task_id": job.task_id(), "request_id": job.request_id, "status": status, "result": result,
        "created_at": job.created_at.as_seconds(),
    }))
}

fn verifications(log: &Log, call: &Call, Paging { limit, before }: Paging) -> Result<Verifications> {
    let (jobs, next) =
        log.page::<Job>(By::State(Job::VERIFIED), before.map(|id| id.0), page_size(limit, 20).min(200), |job| {
            call.caller.sees(job.consumer)
        })?;
    let mut verifications = Vec::new();
    for job in jobs {
        let (verdict, consensus_score) = job.verdict.clone().unwrap_or_default();
        let Verification { query, agents_responded, best_answer, contradictions, .. } =
            job.finished(log)?.and_then(|finished| finished.verification).unwrap_or_default();
        let (request_id, capability, consensus) = (job.request_id.clone(), job.capability.clone(), verdict == "pass");
        verifications.push(Verified {
            verification_id: job.id,
            request_id,
            query,
            capability,
            verdict,
            agents_queried: job.seats.len(),
            agents_responded,
            consensus,
            consensus_score,
            best_answer,
            contradictions,
            created_at: job.created_at,
        });
    }
    Ok(Verifications { count: verifications.len(), verifications, next: next.map(Id) })
}

pub fn add(api: &mut Api) {
    api.add(
        ("POST /api/protocol/request", ACTORS, "Ask one provider or, with `verification: cross_check`, several"),
        request,
    )
    .confirming_token();
    api.add(
        ("POST /api/protocol/verify", ACTORS, "Ask several providers, verify their answers, and settle on the verdict"),
        verify,
    )
    .confirming_token();
    api.read(("GET /api/protocol/tasks/{id}", READERS, "Get a task, with its result once it has one"), task);
    api.write(
        ("POST /api/protocol/tasks/{id}/cancel", ACTORS, "Cancel a task, and refund its open calls"),
        |tx, call, Nothing {}| {
            call.execute(tx, Cancel { task: call.id.clone() })?;
            Ok(json!({ "task_id": call.id, "status": "failed" }))
        },
    );
    api.read(("GET /api/protocol/verifications", READERS, "List verifications, newest first"), verifications);
    api.add(
        ("GET /api/protocol/requests/{id}", READERS, "Get a request with its answers, verdict and escrows"),
        |call: Call, Nothing {}| async move { call.service().dossier(call.id).await },
    );
    api.add(
        ("POST /api/router/route", ACTORS, "See where a request would go, under policy"),
        |call: Call, request| async move { undescribed(call.service().route(with_options(&call, request)?).await?) },
    );
}
