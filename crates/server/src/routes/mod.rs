//! The routes, and what every request passes through on its way to one.

mod a2a;
mod analytics;
mod defense;
mod evidence;
mod guard;
mod pages;
mod payments;
mod peers;
mod policy;
mod protocol;
mod registry;
mod schemas;
mod sockets;
mod trust;

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{FromRequestParts, RawPathParams, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, get, on, post};
use axum::{Json, Router};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
pub(crate) use guard::{Reading, keep_history};
use nexus_network::{Caller, Role};
use serde_json::json;

use crate::api::{Api, Call, Input, Operation, Output};
use crate::failure::{Failure, Outcome};
use crate::{App, access, federation};

const BODY_BYTES: usize = 4 << 20;
const BODY_TIME: Duration = Duration::from_secs(30);

pub fn all() -> Api {
    let mut api = Api::default();
    let parts = [
        registry::add,
        protocol::add,
        trust::add,
        defense::add,
        payments::add,
        policy::add,
        schemas::add,
        analytics::add,
        evidence::add,
        guard::add,
        peers::add,
        a2a::add,
    ];
    parts.iter().for_each(|add| add(&mut api));
    api
}

pub(crate) fn router(app: &Arc<App>) -> Router {
    let mut router = access::router().merge(pages::router());
    for (at, operation) in app.api.operations.iter().enumerate() {
        let (method, path) = operation.route();
        let handler = async move |State(app): State<Arc<App>>, request: Request| {
            handle(&app, &app.api.operations[at], request).await
        };
        router = router.route(path, on(MethodFilter::try_from(method).unwrap_or(MethodFilter::GET), handler));
    }
    router
        .route("/ws/dashboard", get(sockets::dashboard))
        .route("/ws/agent/{id}", get(sockets::agent))
        .route("/add-checkpoint", post(peers::add_checkpoint))
        .fallback(async || Failure::new(StatusCode::NOT_FOUND, "Not Found"))
        .layer(middleware::from_fn_with_state(app.clone(), admit))
        .with_state(app.clone())
}

async fn admit(State(app): State<Arc<App>>, request: Request, next: Next) -> Outcome<Response> {
    app.check_origin(request.headers())?;
    let _permit = app.requests.try_acquire().map_err(|_| Failure::overloaded())?;
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    Ok(response)
}

async fn body(body: axum::body::Body, limit: usize) -> Outcome<Bytes> {
    let read = tokio::time::timeout(BODY_TIME, axum::body::to_bytes(body, limit)).await;
    let read = read.map_err(|_| Failure::new(StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time"))?;
    read.map_err(|_| {
        Failure::new(StatusCode::PAYLOAD_TOO_LARGE, format!("the body is larger than the limit of {} KiB", limit >> 10))
    })
}

async fn handle(app: &Arc<App>, operation: &Operation, request: Request) -> Response {
    let started = Instant::now();
    let response = match run(app, operation, request).await {
        Err(Failure { status: StatusCode::NOT_FOUND | StatusCode::CONFLICT, message, .. }) if operation.is_soft => {
            Json(json!({ "error": message })).into_response()
        }
        response => response.into_response(),
    };
    let (status, time) = (response.status().as_u16(), started.elapsed());
    app.metrics.observe(operation.name, status, time);
    tracing::debug!(operation = operation.name, status, milliseconds = time.as_secs_f64() * 1e3, "answered");
    response
}

async fn run(app: &Arc<App>, operation: &Operation, request: Request) -> Outcome<Response> {
    let (mut parts, unread) = request.into_parts();
    let statement = access::header(&parts.headers, federation::STATEMENT).filter(|_| operation.access == [Role::Peer]);
    // A body is only read for a caller that may send it, except that a peer's signature is over its body.
    let (project, caller, receipt, bytes) = if statement.is_some() {
        let bytes = body(unread, BODY_BYTES).await?;
        let (project, caller, receipt) = app.identify_peer(statement, parts.uri.path(), &bytes).await?;
        (project, caller, Some(receipt), bytes)
    } else {
        let known = async { app.identify(&app.credential(&parts)?).await }.await;
        let (project, caller) = match known {
            Ok((_, caller)) if !operation.access.is_empty() && !operation.access.contains(&caller.role) => {
                return Err(Failure::new(
                    StatusCode::FORBIDDEN,
                    format!(
                        "this needs the role {}",
                        operation
                            .access
                            .iter()
                            .map(|role| format!("{role:?}").to_lowercase())
                            .collect::<Vec<_>>()
                            .join(" or ")
                    ),
                ));
            }
            Err(_) if operation.access.is_empty() => (
                app.default.clone(),
                Caller { role: Role::Enrol, token: String::new(), party: None, allows_private: false },
            ),
            known => known?,
        };
        (project, caller, None, body(unread, BODY_BYTES).await?)
    };
    let params =
        RawPathParams::from_request_parts(&mut parts, &()).await.map_err(|_| nexus_network::not_found("thing"))?;
    let (id, query) =
        (params.iter().next().map_or("", |(_, id)| id).to_owned(), parts.uri.query().unwrap_or_default().to_owned());
    let input = if [Method::GET, Method::HEAD, Method::DELETE].contains(&parts.method) {
        Input::Query(query.clone())
    } else {
        Input::Body(bytes)
    };
    let answering = receipt
        .as_ref()
        .map(|receipt| (project.clone(), caller.token.clone(), nexus_evidence::Digest::of(receipt).to_string()));
    match (operation.handler)(Call { app: app.clone(), project, caller, id, query, receipt }, input).await? {
        Output::Other(response) => Ok(response),
        Output::Json(_) if operation.status == StatusCode::NO_CONTENT => Ok(operation.status.into_response()),
        Output::Json(json) => {
            let statement = answering
                .map(|(project, peer, request)| federation::state(&project, &peer, &request, &json))
                .transpose()
                .map_err(Failure::unavailable)?;
            let statement = statement.map(|statement| [(federation::STATEMENT, BASE64_STANDARD.encode(statement))]);
            Ok((
                operation.status,
                [(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))],
                statement,
                json,
            )
                .into_response())
        }
    }
}
