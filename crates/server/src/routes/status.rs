//! The state of the server itself: its health, the caller's session, and metrics.

use std::sync::{Arc, PoisonError};

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use futures_util::FutureExt;
use jiff::Timestamp;
use nexus_network::registry::Standing;
use nexus_network::totals::{Count, Totals};
use nexus_network::{Result, Role};
use nexus_store::Log;
use serde_json::{Map, Value, json};

use crate::access::person;
use crate::api::{Api, Call, Nothing, Output, PUBLIC, STAFF};
use crate::failure::{Failure, Outcome};
use crate::false_reports::FalseReport;
use crate::{compat, metrics};

outputs! {
    Session {
        role: Role,
        /// What its rulings are signed as.
        name: String,
        project: String,
        /// The dashboard shows a repository on the server's own disk.
        has_repository: bool,
        /// How many entries the log has.
        log_size: u64,
        pending_reviews: i64,
        /// How many tool calls wait for a person.
        waiting_calls: usize,
        /// How many false reports of success are open, up to 1,000.
        false_reports: usize,
    }
}

pub fn add(api: &mut Api) {
    api.add(
        ("GET /health", PUBLIC, "See that the server can write to its database. Breakers are shown to staff"),
        health,
    );
    api.read(("GET /api/session", &[Role::Operator, Role::Viewer, Role::Editor], "See who the credential is"), session);
    api.raw::<Nothing, String>(
        ("GET /metrics", STAFF, "Get metrics as text, for Prometheus"),
        Box::new(|call, _| metrics_text(call).boxed()),
    );
}

async fn health(call: Call, _: Nothing) -> Outcome<Value> {
    if let Err(cause) = call.project.writer.health().await {
        // The cause names files of this machine, and anyone may ask.
        tracing::error!(%cause, "the log takes no writes");
        return Err(Failure::unavailable("the log takes no writes; `nexus doctor` and the server's log say why"));
    }
    let mut breakers = Map::new();
    if STAFF.contains(&call.caller.role) {
        let standings = call.project.read(|log| Ok(log.all::<Standing>()?)).await?;
        for standing in standings.iter().filter(|standing| standing.interactions > 0) {
            breakers.insert(standing.agent_id.to_string(), compat::health::breaker(standing));
        }
    }
    Ok(json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION"), "circuit_breakers": breakers }))
}

fn session(log: &Log, call: &Call, _: Nothing) -> Result<Session> {
    Ok(Session {
        role: call.caller.role,
        name: person(log, &call.caller.name())?,
        project: call.project.name.clone(),
        has_repository: super::guard::local(&call.app, &call.project).is_some(),
        log_size: log.size()?,
        pending_reviews: Totals::of_all_time(log)?.get(Count::OpenReviews),
        waiting_calls: log.held_calls(Timestamp::now())?.len(),
        false_reports: FalseReport::open(log, 1_000)?.len(),
    })
}

async fn metrics_text(call: Call) -> Outcome<Output> {
    let project = call.project.clone();
    let read = call.project.read(move |log| {
        let mut tool_calls = project.tool_calls.lock().unwrap_or_else(PoisonError::into_inner);
        tool_calls.catch_up(log)?;
        Ok((Totals::of_all_time(log)?, log.size()?, tool_calls.clone()))
    });
    let (totals, entries, tool_calls) = read.await?;
    // The node's own figures cover every project, so only the default project sees them.
    let node = if Arc::ptr_eq(&call.project, &call.app.default) { Some(&*call.app) } else { None };
    let text = metrics::render(node, &totals, entries, &tool_calls);
    let content_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(Output::Other(([(CONTENT_TYPE, content_type)], text).into_response()))
}
