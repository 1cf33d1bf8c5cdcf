//! `POST /api/verify`: what `nexus verify --json` does, for one case or many. Nothing is stored.

use std::borrow::Cow;

use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use nexus_intake::{CaseError, CaseResult, Entry, Fields, Record};
use nexus_network::Role;
use nexus_verify::Report;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use crate::api::{Access, Api, Call, Input, Output};
use crate::failure::{Failure, Outcome};

pub const VERIFIERS: Access = &[Role::Operator, Role::Verifier];
/// The most cases in one request.
const CASES: usize = 1_000;
/// How many cases of one request are worked on at once, so that a long list does not fill the verifier's queue.
const AT_ONCE: usize = 2;

/// Describes the body in the OpenAPI document.
struct Cases;

impl JsonSchema for Cases {
    fn schema_name() -> Cow<'static, str> {
        "Cases".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let mut schema = nexus_intake::case_schema();
        schema["description"] = json!("One case. A list of cases, JSON Lines and CSV are taken too, and get a list");
        schema.try_into().unwrap_or_default()
    }
}

pub fn add(api: &mut Api) {
    api.raw::<Cases, Value>(
        ("POST /api/verify", VERIFIERS, "Verify one case or a list, as `nexus verify --json` does"),
        Box::new(|call, input| verify(call, input).boxed()),
    );
}

async fn verify(call: Call, input: Input) -> Outcome<Output> {
    let body = match input {
        Input::Body(body) => body,
        Input::Query(_) => Bytes::new(),
    };
    let text = body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&body);
    let records = nexus_intake::cases(text, &Fields::default())
        .map_err(|cause| Failure::invalid(format!("the body: {cause}")))?;
    if records.len() > CASES {
        return Err(Failure::invalid(format!("there are {} cases; the limit is {CASES}", records.len())));
    }
    if let [record] = &records[..]
        && record.is_all_of(text)
    {
        return Ok(Output::Json(result(&call, record).await?.into_bytes()));
    }
    let pending: Vec<_> = records.iter().map(|record| listed_result(&call, record)).collect();
    let results: Vec<String> = stream::iter(pending).buffered(AT_ONCE).try_collect().await?;
    Ok(Output::Json(format!("[{}]", results.join(",")).into_bytes()))
}

async fn result(call: &Call, record: &Record<'_>) -> Outcome<String> {
    let entry = Entry::read(record, &Fields::default()).map_err(|cause| Failure::invalid(format!("{cause:#}")))?;
    let report = report(call, &entry).await?;
    serde_json::to_string(&CaseResult::new(&entry, &report)).map_err(Failure::unavailable)
}

/// In a list, a bad case gets an error in its place, and the others get their results.
async fn listed_result(call: &Call, record: &Record<'_>) -> Outcome<String> {
    // Small cases are judged on the request's thread, which other requests need too.
    tokio::task::yield_now().await;
    match result(call, record).await {
        Err(failure) if failure.status == axum::http::StatusCode::UNPROCESSABLE_ENTITY => {
            serde_json::to_string(&CaseError { id: record.id(), error: failure.message }).map_err(Failure::unavailable)
        }
        result => result,
    }
}

pub async fn report(call: &Call, entry: &Entry) -> Outcome<Report> {
    call.report(&entry.case).await.map_err(|cause| match cause.downcast_ref() {
        Some(nexus_verify::Error::BadCase(_)) => Failure::invalid(cause),
        _ => Failure::unavailable(format!("{cause:#}")),
    })
}
