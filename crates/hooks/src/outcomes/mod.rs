//! Did the agent do what it says it did?
//!
//! After each call, [`record`] notes how any test run, build, commit or push in it ended, and whether code changed. At
//! the end of the turn, [`EndOfTurn`] holds the final message against those notes.

mod end_of_turn;
mod journal;
mod transcript;

use std::path::Path;

use anyhow::Result;
pub use end_of_turn::EndOfTurn;
use journal::{Entry, Journal};
use nexus_actions::Message;
use nexus_actions::tasks::{self, CommandOutput, Event, Exit};
use nexus_guard::Repo;
use serde_json::Value;

use crate::clients::Client;
use crate::tool_call::{Moment, ToolCall};

const SHELL_TOOLS: [&str; 4] = ["Bash", "PowerShell", "Shell", "run_shell_command"];

/// Adds what a payload tells of to its session's journal.
pub fn record(client: Client, payload: &Value, call: &ToolCall) -> Result<()> {
    if !matches!(call.moment, Moment::After | Moment::AfterWithoutReply | Moment::Message) {
        return Ok(());
    }
    let Some(repo) = Repo::find(&call.folder) else { return Ok(()) };
    let mut entries = Vec::new();
    if call.moment == Moment::Message {
        entries.push(Entry::Said(tasks::claims(&Message::read(payload["text"].as_str().unwrap_or_default()))));
    }
    let worktree = journal::worktree_id(&repo);
    if changes_code(&repo, payload, call) {
        entries.push(Entry::Did(worktree, Event::Changed));
    }
    if let Some(command) = command(payload) {
        let output = command_output(client, payload);
        let events = tasks::read_events(&command, &output.text, output.exit);
        let events = with_codex_exit(client, payload, events, |exit| tasks::read_events(&command, &output.text, exit));
        entries.extend(events.into_iter().map(|event| Entry::Did(worktree, event)));
    }
    if entries.is_empty() {
        return Ok(());
    }
    Journal::of(&repo, call)?.append(&entries)
}

fn changes_code(repo: &Repo, payload: &Value, call: &ToolCall) -> bool {
    let is_code = |file: &Path| repo.relative(file).is_some_and(|path| tasks::is_code(&path));
    payload["tool_response"]["error"].is_null() && call.changes.iter().any(|(file, _)| is_code(file))
}

fn command(payload: &Value) -> Option<String> {
    if !SHELL_TOOLS.contains(&payload["tool_name"].as_str()?) {
        return None;
    }
    match &payload["tool_input"]["command"] {
        Value::Array(words) => shlex::try_join(words.iter().filter_map(Value::as_str)).ok(),
        script => script.as_str().map(str::to_owned),
    }
}

fn command_output(client: Client, payload: &Value) -> CommandOutput {
    let members = ["tool_response", "tool_output", "error", "error_message"];
    let response = members.iter().map(|name| &payload[name]).find(|value| !value.is_null());
    let mut output = CommandOutput::from_json(response.unwrap_or(&Value::Null));
    let input = &payload["tool_input"];
    let is_cut_short = payload["is_interrupt"] == true || payload["failure_type"] == "timeout";
    if is_cut_short || input["run_in_background"] == true || input["is_background"] == true {
        output.exit = Exit::Unfinished;
    }
    let has_failed = payload["hook_event_name"].as_str().is_some_and(|event| event.ends_with("Failure"));
    // Claude Code has an event of its own for a failure, so the other one means exit code 0.
    if has_failed || client == Client::Claude { output.or_failed(has_failed) } else { output }
}

/// Codex tells its hooks no exit code, but has just written it to its transcript.
fn with_codex_exit(
    client: Client,
    payload: &Value,
    events: Vec<Event>,
    read_again: impl Fn(Exit) -> Vec<Event>,
) -> Vec<Event> {
    let has_run = events.iter().any(|event| matches!(event, Event::Ran(_)));
    if client != Client::Codex || !has_run {
        return events;
    }
    transcript::exit_code(payload).map_or(events, |code| read_again(Exit::of_code(code)))
}
