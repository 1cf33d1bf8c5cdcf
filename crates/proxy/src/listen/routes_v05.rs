//! The routes that callers of version 0.5 use.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use bytes::Bytes;
use nexus_evidence::Envelope;
use nexus_evidence::pack::v05::Pack;
use serde_json::json;

use super::{App, access, refusal};
use crate::message::Object;
use crate::notary::Rejection;

const BODY_BYTES: usize = 1 << 20;

/// The routes that write need no token, since an envelope from a trusted key is their credential.
pub(super) fn routes(app: &Arc<App>) -> Router<Arc<App>> {
    Router::new()
        .route("/history/{trace_id}", get(history))
        .route("/dispute/{trace_id}", get(dispute))
        .route_layer(middleware::from_fn_with_state(app.clone(), access::may_read))
        .route("/accept", post(accept))
        .route("/executed", post(executed))
        // Each entry is under a signed checkpoint from the moment that it is written.
        .route("/flush", post(async || Json(json!({ "message": "No pending entries to flush" }))))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
}

fn read<'a>(body: &'a [u8], member: &str) -> Result<(Object<'a>, Envelope), String> {
    let body = Object::from_bytes(body).ok_or("the body is not a JSON object")?;
    let envelope = Envelope::parse(body.get(member).ok_or(format!("`{member}` is missing"))?);
    Ok((body, envelope.map_err(|cause| format!("`{member}` is malformed: {cause}"))?))
}

fn respond(member: &str, result: nexus_store::Result<Result<Envelope, Rejection>>) -> Response {
    match result {
        Ok(Ok(envelope)) => Json(json!({ member: envelope })).into_response(),
        Ok(Err(Rejection { code, message, acceptance })) => {
            let mut body = json!({ "error": message, "code": code });
            acceptance.into_iter().for_each(|acceptance| body["acceptance"] = json!(acceptance));
            (StatusCode::BAD_REQUEST, Json(body)).into_response()
        }
        Err(cause) => refusal(StatusCode::INTERNAL_SERVER_ERROR, &cause.to_string()),
    }
}

async fn accept(State(app): State<Arc<App>>, body: Bytes) -> Response {
    match read(&body, "intent") {
        Ok((body, intent)) => {
            let [cost, arguments] = ["estimated_cost_usd", "arguments"].map(|key| body.get(key).map(str::to_owned));
            respond("acceptance", app.notary.accept_v05(intent, cost, arguments).await)
        }
        Err(cause) => refusal(StatusCode::BAD_REQUEST, &cause),
    }
}

async fn executed(State(app): State<Arc<App>>, body: Bytes) -> Response {
    match read(&body, "execution") {
        Ok((_, execution)) => respond("execution", app.notary.executed_v05(execution).await),
        Err(cause) => refusal(StatusCode::BAD_REQUEST, &cause),
    }
}

async fn history(State(app): State<Arc<App>>, Path(trace_id): Path<String>) -> Response {
    let read = app.notary.writer.read(move |log| {
        let pack = Pack::of_trace(&trace_id, &log.trace(&trace_id)?)?;
        Ok(json!({ "trace_id": trace_id, "records": pack.records }).to_string())
    });
    document(read.await)
}

/// The 0.5 pack, with our own beside it as `nexus_pack`.
async fn dispute(State(app): State<Arc<App>>, Path(trace_id): Path<String>) -> Response {
    let read = app.notary.writer.read(move |log| {
        let pack = json!(Pack::of_trace(&trace_id, &log.trace(&trace_id)?)?).to_string();
        let ours = log.export(&trace_id, false)?;
        Ok(ours.zip(Object::parse(&pack)).map_or_else(|| pack.clone(), |(ours, pack)| pack.with("nexus_pack", &ours)))
    });
    document(read.await)
}

fn document(read: nexus_store::Result<String>) -> Response {
    match read {
        Ok(json) => ([(header::CONTENT_TYPE, "application/json")], json).into_response(),
        Err(cause) => refusal(StatusCode::INTERNAL_SERVER_ERROR, &cause.to_string()),
    }
}
