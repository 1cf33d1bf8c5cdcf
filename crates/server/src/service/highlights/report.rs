//! A verifier's report, read back from the JSON in which it is stored.

use std::ops::Range;

use nexus_evidence::body::Kind;
use nexus_evidence::{Content, Part};
use nexus_store::{Log, Result};
use nexus_verify::Case;
use serde::Deserialize;

#[derive(Default, Deserialize)]
pub(crate) struct ReadReport {
    pub verdict: String,
    pub basis: String,
    pub agents: Vec<ReadAgent>,
    pub findings: Vec<ReadFinding>,
}

#[derive(Deserialize)]
pub(crate) struct ReadAgent {
    pub agent: String,
    pub standing: String,
    /// The first release stored none.
    #[serde(default)]
    pub statements: Vec<ReadStatement>,
}

#[derive(Deserialize)]
pub(crate) struct ReadStatement {
    pub span: Span,
    pub risk: f64,
    pub standing: String,
    pub rule: String,
    pub words: Option<ReadQuote>,
    pub passage: Option<ReadQuote>,
}

#[derive(Deserialize)]
pub(crate) struct ReadFinding {
    pub agents: Vec<String>,
    pub message: String,
    pub evidence: Vec<ReadQuote>,
}

/// Words of an agent, or of a source.
#[derive(Deserialize)]
pub(crate) struct ReadQuote {
    pub agent: Option<String>,
    pub source: Option<usize>,
    pub span: Span,
    pub text: String,
}

/// UTF-8 byte offsets.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Span(pub usize, pub usize);

impl Span {
    pub fn range(self) -> Range<usize> {
        self.0..self.1
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 < other.1 && other.0 < self.1
    }
}

impl ReadQuote {
    pub fn is_by(&self, agent: &str) -> bool {
        self.agent.as_deref() == Some(agent)
    }
}

/// The case and the report among a verdict's contents, unless they were erased.
pub(crate) fn recorded(contents: &[Content]) -> Option<(Case, ReadReport)> {
    let part = |part: Part| contents.iter().find(|content| content.part == part).map(|content| &content.data);
    Some((serde_json::from_slice(part(Part::Case)?).ok()?, serde_json::from_slice(part(Part::Report)?).ok()?))
}

/// The case and the report of the last verdict in a trace.
pub(super) fn last_in_trace(log: &Log, trace_id: &str) -> Result<Option<(Case, ReadReport)>> {
    match log.trace(trace_id)?.iter().rfind(|entry| entry.envelope.header.kind == Kind::Verdict) {
        Some(verdict) => Ok(recorded(&log.contents(verdict)?)),
        None => Ok(None),
    }
}
