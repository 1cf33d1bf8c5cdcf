//! The report of tool calls.

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use futures_util::FutureExt;
use jiff::tz::TimeZone;
use nexus_evidence::calls::Totals;
use nexus_report::{Query, csv_heading, csv_rows, parse_time};
use nexus_store::{CallCursor, CallFilter};
use serde_json::{Value, json};

use crate::api::{Api, Call, Input, Output, STAFF};
use crate::failure::{Failure, Outcome};

/// CSV has no place for a cursor, so it comes whole, up to this size.
const CSV_BYTES: usize = 64 << 20;

inputs! {
    CallQuery {
        /// Only calls from this time on, such as 2026-01-01 or 2026-01-01T09:00:00Z.
        since: Option<String>,
        /// Only calls before this time.
        until: Option<String>,
        /// The time zone of dates, such as Europe/Berlin. By default, UTC.
        zone: Option<String>,
        agent: Option<String>,
        tool: Option<String>,
        outcome: Option<String>,
        /// The `next` of the page before.
        after: Option<String>,
    }
}

outputs! {
    CallPage {
        /// Each has `time`, `agent`, `tool`, `outcome`, `cost` and `trace_id`.
        calls: Vec<Value>,
        /// There may be more, even after an empty page, until this is null.
        next: Option<String>,
        /// Calls from before this time are in an archive pack, and not listed.
        archived_before: Option<String>,
    }
}

impl CallQuery {
    fn read(&self) -> Outcome<(Query, TimeZone)> {
        let zone = match &self.zone {
            Some(name) => {
                TimeZone::get(name).map_err(|_| Failure::invalid("`zone` is no time zone that is known here"))?
            }
            None => TimeZone::UTC,
        };
        let time = |text: &Option<String>| {
            text.as_ref().map(|text| parse_time(text, &zone)).transpose().map_err(Failure::invalid)
        };
        let filter = CallFilter {
            since: time(&self.since)?,
            until: time(&self.until)?,
            agent: self.agent.clone(),
            tool: self.tool.clone(),
        };
        let outcome = self.outcome.as_ref().map(|name| name.parse()).transpose().map_err(Failure::invalid)?;
        Ok((Query { filter, outcome }, zone))
    }

    fn cursor(&self) -> Outcome<Option<CallCursor>> {
        let Some(after) = &self.after else { return Ok(None) };
        let cursor = after.split_once('.').and_then(|(time, index)| Some((time.parse().ok()?, index.parse().ok()?)));
        cursor.map(Some).ok_or_else(|| Failure::invalid("`after` is not the `next` of a page"))
    }
}

async fn page(call: Call, given: CallQuery) -> Outcome<CallPage> {
    let ((query, _), cursor) = (given.read()?, given.cursor()?);
    let read = call.project.writer.read(move |log| {
        let (calls, next) = query.page(log, cursor)?;
        Ok(CallPage {
            calls: calls.iter().map(|call| json!(call)).collect(),
            next: next.map(|(time, index)| format!("{time}.{index}")),
            archived_before: query.archived_before(log)?.map(|time| time.to_string()),
        })
    });
    Ok(read.await?)
}

async fn totals(call: Call, given: CallQuery) -> Outcome<Value> {
    let (query, _) = given.read()?;
    let read = call.project.writer.read(move |log| {
        let mut totals = Totals::default();
        query.each_page(log, |calls| {
            calls.iter().for_each(|call| totals.add(call));
            Ok::<_, nexus_store::Error>(())
        })?;
        let mut totals = json!(totals);
        totals["archived_before"] = json!(query.archived_before(log)?.map(|time| time.to_string()));
        Ok(totals)
    });
    Ok(read.await?)
}

async fn csv(call: Call, input: Input) -> Outcome<Output> {
    let (query, zone) = input.parse::<CallQuery>()?.read()?;
    let read = call.project.writer.read(move |log| {
        // A CSV could not say that it lacks them.
        if let Some(time) = query.archived_before(log)? {
            return Ok(Err(Failure::invalid(format!(
                "calls from before {time} are in an archive pack: give a later `since`"
            ))));
        }
        let mut text = csv_heading().to_owned();
        let written = query.each_page(log, |calls| {
            text += &csv_rows(&calls, &zone);
            if text.len() > CSV_BYTES {
                return Err(Failure::invalid(
                    "the report is too large: ask for a shorter period, or use `nexus report`",
                ));
            }
            Ok(())
        });
        Ok(written.map(|()| text))
    });
    Ok(Output::Other(([(CONTENT_TYPE, "text/csv; charset=utf-8")], read.await??).into_response()))
}

pub fn add(api: &mut Api) {
    api.add(("GET /api/calls", STAFF, "List tool calls, oldest first"), page);
    api.add(("GET /api/calls/totals", STAFF, "Count tool calls, and add up their cost"), totals);
    api.raw::<CallQuery, String>(
        ("GET /api/calls/csv", STAFF, "Get tool calls as CSV"),
        Box::new(|call, input| csv(call, input).boxed()),
    );
}
