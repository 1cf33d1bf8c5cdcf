//! `--calls-since`: the log's signed calls as the sources of a case.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use jiff::{SignedDuration, Timestamp};
use nexus_actions::tools::{Activity, Call, Ending};
use nexus_actions::transcript::Transcript;
use nexus_evidence::body::{Acceptance, Decision, Execution, Intent, Kind, Status};
use nexus_evidence::{Content, Digest, Entry, Part};
use nexus_intake::SourceName;
use nexus_store::{Filter, Log};
use nexus_verify::{Case, limits};
use serde_json::Value;

use crate::home;

/// Its results quote the agent's own words back.
const OWN_TOOL: &str = "verify_answers";

/// Calls, as their receipts tell of them.
#[derive(Default)]
pub struct SignedCalls {
    /// It has only calls and their results.
    transcript: Transcript,
    /// The latest entry of each call's trace, in the order of the log.
    pub last_entries: Vec<Entry>,
}

/// A time, or how long ago: `10m`, `2h`.
pub fn parse_since(text: &str) -> Result<Timestamp> {
    match text.parse::<SignedDuration>() {
        Ok(ago) => Ok(Timestamp::now().checked_sub(ago.abs())?),
        Err(_) => crate::evidence::log::time(text),
    }
}

impl SignedCalls {
    /// The calls that began at `since` or later. With `agent`, only those of the agent with this name or DID.
    pub fn read(since: Timestamp, agent: Option<&str>) -> Result<Self> {
        let mut store = home::open_existing()?;
        home::recover(&mut store);
        store.read(|log| {
            log.signed_state()?;
            let entries = entries_since(log, since, agent)?;
            Self::of(entries.iter(), |entry| Ok(log.contents(entry)?))
        })
    }

    /// Reads the entries of the calls' traces, in order. `contents` gives what an entry commits to, unless it is erased.
    pub fn of<'a>(
        entries: impl Iterator<Item = &'a Entry>,
        contents: impl Fn(&Entry) -> Result<Vec<Content>>,
    ) -> Result<Self> {
        let json = |entry: &Entry, part: Part| -> Result<Value> {
            let content = contents(entry)?.into_iter().find(|content| content.part == part);
            Ok(content.and_then(|content| serde_json::from_slice(&content.data).ok()).unwrap_or_default())
        };
        let mut calls: Vec<Call> = Vec::new();
        let mut results: Vec<Option<(String, Ending)>> = Vec::new();
        let mut by_intent = HashMap::<Digest, usize>::new();
        let mut last_entries = HashMap::new();
        for entry in entries {
            let envelope = &entry.envelope;
            last_entries.insert(&envelope.header.trace_id, entry);
            let (intent_hash, result) = match envelope.header.kind {
                Kind::Intent => {
                    by_intent.insert(envelope.hash, calls.len());
                    let tool = envelope.body::<Intent>()?.target.tool_name;
                    calls.push(Call { tool, arguments: json(entry, Part::Arguments)?, ..Call::default() });
                    results.push(None);
                    continue;
                }
                Kind::Acceptance => {
                    let Acceptance { intent_hash, decision, reason, message, .. } = envelope.body()?;
                    let refusal = format!("The call was refused: {}", message.or(reason).unwrap_or_default());
                    (intent_hash, (decision == Decision::Rejected).then_some((refusal, Ending::Error)))
                }
                Kind::Execution => {
                    let execution: Execution = envelope.body()?;
                    (execution.intent_hash, Some(result_of(execution.status, &json(entry, Part::Output)?)))
                }
                _ => continue,
            };
            if let Some(&at) = by_intent.get(&intent_hash) {
                results[at] = result;
            }
        }

        let mut transcript = Transcript { calls, ..Transcript::default() };
        for (at, result) in results.into_iter().enumerate() {
            if let Some((text, ending)) = result {
                transcript.finish_call(at, text, ending);
            }
        }
        let mut last_entries: Vec<Entry> = last_entries.into_values().cloned().collect();
        last_entries.sort_by_key(|entry| entry.index);
        Ok(Self { transcript, last_entries })
    }

    /// Puts the calls' results before the case's own sources.
    pub fn add_to_case(&self, case: &mut Case) {
        case.sources.splice(0..0, self.transcript.sources.iter().cloned());
        if case.sources.is_empty() {
            case.sources.push(String::new());
        }
        // The log has only the calls that went through a proxy.
        case.activity = Some(Activity { calls: self.transcript.calls.clone(), is_partial: true });
    }

    /// The same, with each result named after its tool.
    pub fn add_to(&self, entry: &mut nexus_intake::Entry) -> Result<()> {
        ensure!(entry.case.activity.is_none(), "the conversation has calls of its own, so it takes none from the log");
        self.add_to_case(&mut entry.case);
        let name = |tool: &String| SourceName { file: Some(tool.clone()), pages: Vec::new() };
        entry.source_names.splice(0..0, self.transcript.speakers.iter().map(name));
        entry.source_names.resize(entry.case.sources.len(), SourceName::default());
        Ok(())
    }

    /// The case as it was before [`add_to_case`](Self::add_to_case).
    pub fn taken_from(&self, case: &Case) -> Case {
        Case { sources: case.sources[self.transcript.sources.len()..].to_vec(), activity: None, ..case.clone() }
    }
}

/// `output` is null if there was none, or if it has been erased.
fn result_of(status: Status, output: &Value) -> (String, Ending) {
    let (text, ending) = Transcript::mcp_result(output);
    match status {
        Status::Completed if output.is_null() => (text, Ending::Unstated),
        Status::Completed => (text, ending),
        Status::Failed | Status::NotDelivered => (text, Ending::Error),
        Status::InputRequired | Status::TaskStarted => (text, Ending::Unfinished),
        Status::Unknown => (text, Ending::Unstated),
    }
}

fn entries_since(log: &Log, since: Timestamp, agent: Option<&str>) -> Result<Vec<Entry>> {
    let mut traces = Vec::new();
    log.scan(&Filter { since: Some(since), ..Filter::default() }, |entry| {
        if entry.envelope.header.kind == Kind::Intent {
            let Intent { initiator, target, .. } = entry.envelope.body()?;
            let is_agents =
                agent.is_none_or(|agent| initiator.did == agent || initiator.name.as_deref() == Some(agent));
            if is_agents && target.tool_name != OWN_TOOL {
                traces.push(entry.envelope.header.trace_id);
            }
        }
        let most = limits::SOURCES;
        ensure!(traces.len() <= most, "there are more than {most} calls since then. Give a later time, or one agent");
        Ok(())
    })?;
    traces.sort_unstable();
    traces.dedup();
    let mut entries = Vec::new();
    for trace_id in &traces {
        entries.extend(log.trace(trace_id)?);
    }
    entries.sort_by_key(|entry| entry.index);
    Ok(entries)
}
