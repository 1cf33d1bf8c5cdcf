//! The routes, and what every request passes through on its way to one.

mod a2a;
mod approvals;
mod calls;
mod defense;
mod evidence;
mod false_reports;
mod guard;
mod pages;
mod payments;
mod peers;
mod period;
mod plan_rulings;
mod policy;
mod protocol;
mod registry;
mod sockets;
mod status;
mod timeline;
mod trace;
mod trial;
mod trust;
pub(crate) mod verify;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use self::a2a::SKILLS;
use axum::Router;
use axum::extract::{FromRequestParts, RawPathParams, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, get, on, post};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
pub(crate) use guard::{Reading, keep_history};
use nexus_evidence::Digest;
use nexus_network::{Caller, Role};
pub(crate) use sockets::forget_messages;

use crate::api::{Access, Api, Call, Input, Operation, Output, PUBLIC};
use crate::failure::{Failure, Outcome};
use crate::project::Project;
use crate::service::Service;
use crate::{App, access, compat, federation};

const BODY_BYTES: usize = 4 << 20;
const BODY_TIME: Duration = Duration::from_secs(30);

pub fn all() -> Api {
    let mut api = Api::default();
    registry::add(&mut api);
    protocol::add(&mut api);
    trust::add(&mut api);
    defense::add(&mut api);
    payments::add(&mut api);
    policy::add(&mut api);
    status::add(&mut api);
    evidence::add(&mut api);
    timeline::add(&mut api);
    trace::add(&mut api);
    period::add(&mut api);
    trial::add(&mut api);
    calls::add(&mut api);
    approvals::add(&mut api);
    false_reports::add(&mut api);
    guard::add(&mut api);
    plan_rulings::add(&mut api);
    peers::add(&mut api);
    a2a::add(&mut api);
    verify::add(&mut api);
    compat::add(&mut api);
    api
}

pub(crate) fn router(app: &Arc<App>) -> Router {
    let mut router = access::router().merge(pages::router());
    for (at, operation) in app.api.operations.iter().enumerate() {
        let (method, path) = operation.route();
        let handler = async move |State(app): State<Arc<App>>, request: Request| {
            handle(&app, &app.api.operations[at], request).await
        };
        let route = on(MethodFilter::try_from(method).unwrap_or(MethodFilter::GET), handler);
        // Clients that take a card's URL as their base add a slash to it.
        if path == "/a2a" {
            router = router.route("/a2a/", route.clone());
        }
        router = router.route(path, route);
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
        Ok(response) => response,
        Err(failure) => compat::errors::response(operation.name, failure),
    };
    let status = response.status().as_u16();
    let time = started.elapsed();
    app.metrics.observe(operation.name, status, time);
    tracing::debug!(operation = operation.name, status, milliseconds = time.as_secs_f64() * 1e3, "answered");
    response
}

async fn run(app: &Arc<App>, operation: &Operation, request: Request) -> Outcome<Response> {
    let (mut parts, unread) = request.into_parts();
    let statement = access::header(&parts.headers, federation::STATEMENT);
    // A body is only read for a caller that may send it, except that a peer's signature is over its body.
    let (Service { project, caller, unconfirmed, .. }, receipt, bytes) =
        if statement.is_some() && operation.access == [Role::Peer] {
            let bytes = body(unread, BODY_BYTES).await?;
            let (project, caller, receipt) = app.identify_peer(statement, parts.uri.path(), &bytes).await?;
            (Service { app: app.clone(), project, caller, unconfirmed: None }, Some(receipt), bytes)
        } else {
            (admit_caller(app, operation, &parts).await?, None, body(unread, BODY_BYTES).await?)
        };
    let params =
        RawPathParams::from_request_parts(&mut parts, &()).await.map_err(|_| nexus_network::not_found("thing"))?;
    let id = params.iter().next().map_or("", |(_, id)| id).to_owned();
    let query = parts.uri.query().unwrap_or_default().to_owned();
    let input = match parts.method {
        Method::GET | Method::HEAD | Method::DELETE => Input::Query(query.clone()),
        _ => Input::Body(bytes),
    };

    let idempotency_key = access::header(&parts.headers, "idempotency-key").map(|key| key.trim_matches('"').to_owned());
    let headers = Arc::new(parts.headers);
    let call = Call { app: app.clone(), project, caller, id, query, headers, receipt, idempotency_key, unconfirmed };
    match (operation.handler)(call.clone(), input).await? {
        Output::Other(response) => Ok(response),
        Output::Json(_) if operation.status == StatusCode::NO_CONTENT => Ok(operation.status.into_response()),
        Output::Json(json) => {
            let content_type = [(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))];
            let signature = sign_for_peer(&call, &json)?.map(|statement| [(federation::STATEMENT, statement)]);
            Ok((operation.status, content_type, signature, json).into_response())
        }
    }
}

/// As [`authorise`], but without a look-up if the operation confirms the token itself and has seen it before.
async fn admit_caller(app: &Arc<App>, operation: &Operation, parts: &Parts) -> Outcome<Service> {
    let token = if operation.confirms_token { Some(Digest::of(app.credential(parts)?)) } else { None };
    if let Some((project, caller)) = token.and_then(|token| app.known_callers.get(token))
        && operation.access.contains(&caller.role)
    {
        return Ok(Service { app: app.clone(), project, caller, unconfirmed: token });
    }
    let (project, caller) = authorise(app, operation.access, parts).await?;
    if let Some(token) = token {
        app.known_callers.remember(token, &project, &caller);
    }
    Ok(Service { app: app.clone(), project, caller, unconfirmed: None })
}

/// Finds who calls, and refuses a role that has no access.
async fn authorise(app: &App, access: Access, parts: &Parts) -> Outcome<(Arc<Project>, Caller)> {
    let identified = match app.credential(parts) {
        Ok(secret) => app.identify(&secret).await,
        Err(failure) => Err(failure),
    };
    if access == PUBLIC {
        let stranger = Caller { role: Role::Enrol, token: String::new(), parties: Vec::new(), allows_private: false };
        return Ok(identified.unwrap_or_else(|_| (app.default.clone(), stranger)));
    }
    let (project, caller) = identified?;
    if !access.contains(&caller.role) {
        let roles: Vec<_> = access.iter().map(|role| format!("{role:?}").to_lowercase()).collect();
        return Err(Failure::new(StatusCode::FORBIDDEN, format!("this needs the role {}", roles.join(" or "))));
    }
    Ok((project, caller))
}

/// A peer gets a signed statement that ties the result to its request. Other callers get none.
fn sign_for_peer(call: &Call, result: &[u8]) -> Outcome<Option<String>> {
    let Some(receipt) = &call.receipt else { return Ok(None) };
    let request = Digest::of(receipt).to_string();
    let statement =
        federation::state(&call.project, &call.caller.token, &request, result).map_err(Failure::unavailable)?;
    Ok(Some(BASE64_STANDARD.encode(statement)))
}
