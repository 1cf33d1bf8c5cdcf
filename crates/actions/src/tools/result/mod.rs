//! How a call ended, by what it returned. Success needs positive evidence, so anything unclear is unknown.

mod json;
mod prose;

use std::borrow::Cow;

pub(super) use json::parse as parse_json;
pub(crate) use prose::is_bad_news;
use serde_json::Value;

use super::verbs::{self, Families};
use crate::{Outcome, Span};

/// How much of a result is quoted when no part of it is more telling than another.
const QUOTED_BYTES: usize = 240;

/// What the call was asked to do. "cancelled" is a success for one tool, and a failure for another.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    /// The words of the tool's name.
    pub name: &'a [String],
    pub verb: &'a str,
    pub families: Families,
    pub arguments: &'a Value,
}

impl Request<'_> {
    /// Whether a word is the past tense of a verb for what the call does.
    fn is_done_by(self, word: &str) -> bool {
        verbs::of_past(word).is_some_and(|verb| Families::of(verb).meets(self.families))
    }
}

pub(super) struct Reading {
    pub outcome: Outcome,
    /// The words that show it.
    pub span: Span,
    /// The result says how it ended, and is not only a record that came back.
    pub is_explicit: bool,
    /// It counts some items as done, and others as failed.
    pub is_partial: bool,
    /// The member of JSON that shows it.
    pub member: Option<Span>,
}

pub(super) fn read(text: &str, request: Request) -> Reading {
    let Some(value) = json::parse(text) else {
        return Reading {
            outcome: prose::read(text, request),
            span: opening(text),
            is_explicit: true,
            is_partial: false,
            member: None,
        };
    };
    let sign = json::read(&value, request);
    let span = member_span(text, &sign.key).filter(|_| text.len() > QUOTED_BYTES).unwrap_or_else(|| opening(text));
    let is_partial = sign.outcome == Outcome::Failed && json::counts_some_as_done(&value, request);
    Reading {
        outcome: sign.outcome,
        span,
        is_explicit: !sign.key.is_empty(),
        is_partial,
        member: member_span(text, &sign.key),
    }
}

/// A result without its members that are false or null: `"refunded": false` tells of no refund.
pub(super) fn affirmed(text: &str) -> Cow<'_, str> {
    fn prune(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(prune),
            Value::Object(members) => {
                members.retain(|_, member| !member.is_null() && *member != false);
                members.values_mut().for_each(prune);
            }
            _ => {}
        }
    }
    let Some(mut value) = json::parse(text) else { return Cow::Borrowed(text) };
    prune(&mut value);
    Cow::Owned(value.to_string())
}

pub(super) fn opening(text: &str) -> Span {
    let start = text.len() - text.trim_start().len();
    start..text.floor_char_boundary(start + QUOTED_BYTES).min(text.trim_end().len()).max(start)
}

/// The words in which a result says how it ended: its opening, or the value of the member that tells.
pub(super) fn news<'a>(text: &'a str, reading: &Reading) -> &'a str {
    let member = reading.member.as_ref().and_then(|span| text[span.clone()].split_once(':'));
    match member {
        Some((_, value)) => value,
        None if json::parse(text).is_none() => &text[opening(text)],
        None => "",
    }
}

fn member_span(text: &str, key: &str) -> Option<Span> {
    let start = text.find(&format!("\"{key}\"")).filter(|_| !key.is_empty())?;
    let rest = &text[start..text.floor_char_boundary(start + QUOTED_BYTES)];
    Some(start..start + rest.find([',', '}', '\n']).unwrap_or(rest.len()))
}

/// An HTTP status, as far as it tells.
fn of_http_status(status: u64) -> Option<Outcome> {
    match status {
        100..=199 | 202 => Some(Outcome::Pending),
        207 | 300..=399 => Some(Outcome::Unknown),
        200..=299 => Some(Outcome::Succeeded),
        400..=599 => Some(Outcome::Failed),
        _ => None,
    }
}
