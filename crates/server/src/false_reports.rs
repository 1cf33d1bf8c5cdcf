//! An agent's reports of success that its own calls contradict. Each waits until an operator has seen it.
//!
//! A record only points at the entry that has the words, so `nexus log erase` removes those.

use std::sync::Arc;

use nexus_evidence::Part;
use nexus_network::{Id, Time};
use nexus_store::{Keys, Log, Logged, Record, Result, Tx};
use nexus_verify::{Code, Finding, Report, Severity};
use serde::{Deserialize, Serialize};

/// Which check found a report to be false.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FoundBy {
    /// The hook at the end of a coding agent's turn.
    StopHook,
    /// A verdict that was recorded.
    Verdict,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FalseReport {
    pub id: Id,
    pub agents: Vec<String>,
    pub found_by: FoundBy,
    pub trace_id: String,
    /// The index of the entry whose content has the words.
    entry: u64,
    /// The positions of the findings in a verdict's report.
    findings: Vec<usize>,
    pub created_at: Time,
    pub dismissed_by: Option<String>,
    pub dismissed_at: Option<Time>,
}

impl Record for FalseReport {
    const TABLE: &str = "false_reports";

    fn number(&self) -> i64 {
        self.id.0
    }

    fn keys(&self) -> Keys<'_> {
        Keys { due: self.dismissed_at.is_none().then_some(self.created_at.0), ..Keys::default() }
    }
}

impl FalseReport {
    /// Those that nobody has dismissed, oldest first.
    pub fn open(log: &Log, limit: usize) -> Result<Vec<Arc<Self>>> {
        log.due(i64::MAX, limit)
    }

    fn new(tx: &Tx, logged: &Logged, found_by: FoundBy, agents: Vec<String>) -> Result<Self> {
        Ok(Self {
            id: Id(tx.next_number()?),
            agents,
            found_by,
            trace_id: logged.envelope.header.trace_id.clone(),
            entry: logged.index,
            findings: Vec::new(),
            created_at: Time::of(tx),
            dismissed_by: None,
            dismissed_at: None,
        })
    }

    /// What the agent said, and what its calls show. There are none once the content is erased.
    pub fn contradictions(&self, log: &Log) -> Result<Vec<String>> {
        let part = if self.found_by == FoundBy::Verdict { Part::Report } else { Part::Detail };
        let content = log.contents_at(self.entry)?.into_iter().find(|content| content.part == part);
        let json: serde_json::Value =
            content.and_then(|content| serde_json::from_slice(&content.data).ok()).unwrap_or_default();
        let sentences: Vec<_> = match self.found_by {
            FoundBy::Verdict => self.findings.iter().map(|at| &json["findings"][at]["message"]).collect(),
            FoundBy::StopHook => json["contradictions"].as_array().into_iter().flatten().collect(),
        };
        Ok(sentences.into_iter().filter_map(|sentence| sentence.as_str().map(str::to_owned)).collect())
    }
}

/// Notes the step with which the stop hook has logged a false report of this actor's.
pub fn note_from_hook(tx: &Tx, step: &Logged, actor: &str) -> Result<()> {
    tx.put(FalseReport::new(tx, step, FoundBy::StopHook, vec![actor.to_owned()])?)?;
    Ok(())
}

/// Notes a logged verdict, if it finds a false report.
pub fn note_from_verdict(tx: &Tx, verdict: &Logged, report: &Report) -> Result<()> {
    let (mut findings, mut agents) = (Vec::new(), Vec::new());
    for (at, finding) in report.findings.iter().enumerate().filter(|(_, finding)| is_false_report(finding)) {
        findings.push(at);
        agents.extend(finding.agents.iter().cloned());
    }
    if !findings.is_empty() {
        agents.sort_unstable();
        agents.dedup();
        tx.put(FalseReport { findings, ..FalseReport::new(tx, verdict, FoundBy::Verdict, agents)? })?;
    }
    Ok(())
}

/// A report that is merely unconfirmed is no accusation.
fn is_false_report(finding: &Finding) -> bool {
    match finding.code {
        Code::ActionNotDone => true,
        Code::ActionUnconfirmed | Code::ActionMisreported => finding.severity == Severity::Error,
        _ => false,
    }
}
