//! What a program gets for each case, from the command line, over HTTP and over MCP.

use std::str::FromStr;

use anyhow::{Error, bail};
use nexus_verify::{Report, Verdict};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::{Entry, SourceName, SourceNames};

/// A case's report, with its `id`, and with the `file` and `page` of each quote that has them.
pub struct CaseResult<'a> {
    /// The case.
    pub entry: &'a Entry,
    /// Its verdict.
    pub report: &'a Report,
    /// The names of the sources that followed the case's own.
    pub shared: &'a [SourceName],
    /// Where the verdict was logged, if it was.
    pub trace_id: Option<&'a str>,
}

#[derive(Serialize)]
struct Line<'a> {
    id: &'a Value,
    #[serde(flatten)]
    report: &'a Report,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unread: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    trace_id: Option<&'a str>,
}

impl<'a> CaseResult<'a> {
    /// For a case that has only its own sources, and is not logged.
    pub fn new(entry: &'a Entry, report: &'a Report) -> Self {
        Self { entry, report, shared: &[], trace_id: None }
    }

    /// What says where its quotes are.
    pub fn source_names(&self) -> SourceNames<'a> {
        SourceNames { own: &self.entry.source_names, shared: self.shared }
    }
}

impl Serialize for CaseResult<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let line =
            Line { id: &self.entry.id, report: self.report, unread: &self.entry.unread, trace_id: self.trace_id };
        let names = self.source_names();
        if names.are_unknown() {
            return line.serialize(serializer);
        }
        let mut line = serde_json::to_value(line).map_err(S::Error::custom)?;
        for part in ["agents", "findings"] {
            locate_quotes(&mut line[part], names);
        }
        line.serialize(serializer)
    }
}

/// The verifier knows no files, so they are added to each `{source, span, text}` of its report.
fn locate_quotes(value: &mut Value, names: SourceNames) {
    let number = |value: &Value| usize::try_from(value.as_u64()?).ok();
    let quoted = number(&value["source"]).zip(number(&value["span"][0]));
    match (value, quoted) {
        (Value::Object(members), Some((source, offset))) => {
            if let Ok(Value::Object(location)) = serde_json::to_value(names.at(source, offset)) {
                members.extend(location);
            }
        }
        (Value::Object(members), None) => members.values_mut().for_each(|member| locate_quotes(member, names)),
        (Value::Array(items), _) => items.iter_mut().for_each(|item| locate_quotes(item, names)),
        _ => {}
    }
}

/// Stands in a list of results for a case that got no verdict.
#[derive(Serialize)]
pub struct CaseError {
    /// The case's own, or null.
    pub id: Value,
    /// Why.
    pub error: String,
}

/// The mildest verdict that counts as a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailOn {
    /// Only `fail`.
    Fail,
    /// `suspicious` too.
    Suspicious,
    /// All but `pass`.
    Inconclusive,
}

impl FailOn {
    /// Whether this verdict is a failure.
    pub fn rejects(self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Pass => false,
            Verdict::Inconclusive => self == Self::Inconclusive,
            Verdict::Suspicious => self != Self::Fail,
            Verdict::Fail => true,
        }
    }
}

impl FromStr for FailOn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "fail" => Ok(Self::Fail),
            "suspicious" => Ok(Self::Suspicious),
            "inconclusive" => Ok(Self::Inconclusive),
            _ => bail!("use fail, suspicious or inconclusive"),
        }
    }
}
