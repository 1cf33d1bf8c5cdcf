//! Reads the JSON that a client sends to its hook.
//!
//! Clients copy each other's names and change them between releases, so one reader knows every spelling, and takes a
//! member of an unexpected type as absent.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nexus_guard::{Edit, Replacement};
use nexus_surface::{Hash, Language};
use serde_json::Value;

use crate::clients::{Adapter, Client};
use crate::shell::{self, Dialect};
use crate::tool_call::{ALL_LINES, Moment, ToolCall};
use crate::{diff, patch, paths};

/// The most files that are pinned for being in a search's results.
const MOST_SEARCH_RESULTS: usize = 40;
const MOST_PLANS: usize = 4;
const PLAN_ID_LENGTH: usize = "plan-0123456789abcdef".len();
/// The members of a tool's input that tell one call from another.
const IDENTIFYING: [&str; 8] =
    ["file_path", "path", "command", "content", "contents", "old_string", "new_string", "edits"];

/// The tool call that a client's payload tells of.
pub fn read_payload(client: Client, payload: &Value) -> Result<ToolCall> {
    let adapter = client.adapter().context("git calls no tools")?;
    let event = payload["hook_event_name"].as_str().context("the hook's input has no `hook_event_name`")?;
    let moment = moment(event);
    if moment == Moment::Other {
        return Ok(ToolCall::default());
    }
    // Some of Cursor's events have the tool's input at their top, and no tool's name.
    let input = payload.get("tool_input").unwrap_or(payload);
    let tool = payload["tool_name"].as_str().unwrap_or(event);
    let response = payload.get("tool_response").or(payload.get("tool_output")).unwrap_or(&Value::Null);
    // Cursor sends a tool's output as JSON inside a string.
    let unwrapped = payload["tool_output"].as_str().and_then(|json| serde_json::from_str::<Value>(json).ok());
    let response = unwrapped.as_ref().filter(|output| output.is_object()).unwrap_or(response);

    let mut call = ToolCall {
        actor: actor(client, payload)?,
        moment,
        id: Hash::value(IDENTIFYING.map(|name| input[name].to_string())),
        folder: folder(payload, input),
        ..ToolCall::default()
    };
    read_tool(adapter, tool, input, response, &mut call)?;

    let has_failed = event == "PostToolUseFailure" || !response["error"].is_null();
    if has_failed {
        // It is not known how much the agent saw.
        for (file, _) in std::mem::take(&mut call.reads) {
            call.partial_reads.push(file);
        }
    }
    if call.declares_plan {
        call.plans = plan_ids(response);
    }
    for shown in std::mem::take(&mut call.diffs) {
        diff::note_shown(&shown, strings(response).into_iter().flat_map(str::lines), &mut call);
    }
    if call.searches {
        call.partial_reads.extend(search_results(&call.folder, response));
    }
    Ok(call)
}

fn moment(event: &str) -> Moment {
    match event.to_ascii_lowercase().as_str() {
        "pretooluse" | "beforetool" | "beforereadfile" | "beforeshellexecution" => Moment::Before,
        "posttooluse" | "aftertool" | "posttoolusefailure" => Moment::After,
        "afterfileedit" | "aftershellexecution" => Moment::AfterWithoutReply,
        "afteragentresponse" => Moment::Message,
        "stop" | "afteragent" => Moment::Stop,
        "sessionend" => Moment::SessionEnd,
        _ => Moment::Other,
    }
}

fn actor(client: Client, payload: &Value) -> Result<String> {
    let session =
        first_text(payload, &["conversation_id", "session_id"]).context("the hook's input names no session")?;
    Ok(match first_text(payload, &["agent_id"]) {
        Some(subagent) => format!("{}:{session}/{subagent}", client.name()),
        None => format!("{}:{session}", client.name()),
    })
}

fn folder(payload: &Value, input: &Value) -> PathBuf {
    let workspace = first_text(payload, &["cwd"]).or(payload["workspace_roots"][0].as_str()).unwrap_or(".");
    let workspace = paths::resolve(Path::new(""), workspace);
    match first_text(input, &["working_directory", "workdir", "dir_path", "directory"]) {
        Some(folder) => paths::resolve(&workspace, folder),
        None => workspace,
    }
}

fn read_tool(adapter: &Adapter, tool: &str, input: &Value, response: &Value, call: &mut ToolCall) -> Result<()> {
    const NO_FILE: &str = "the hook's input names no file";
    let file = first_text(input, &["file_path", "path", "absolute_path", "target_file", "notebook_path"]);
    let file = file.map(|file| paths::resolve(&call.folder, file));
    match tool {
        // Cursor sends this for a read of any range, and does not say which.
        "beforeReadFile" => call.first_reads.extend(file),
        "Read" | "read_file" => {
            if let Some(file) = file {
                call.reads.push((file, lines_read(adapter, input, response)));
            }
        }
        "read_many_files" => {
            for pattern in [strings(&input["include"]), strings(&input["paths"])].concat() {
                for file in paths::expand(&call.folder, pattern) {
                    call.reads.push((file, ALL_LINES));
                }
            }
        }
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" | "write_file" | "replace" | "afterFileEdit" => {
            call.changes.push((file.context(NO_FILE)?, edit(input)));
        }
        "Delete" => call.changes.push((file.context(NO_FILE)?, Edit::Whole(String::new()))),
        "apply_patch" => call.changes = patch::changes(&call.folder, &strings(&input["command"]).join("\n")),
        "PowerShell" => read_command(Dialect::PowerShell, &input["command"], call)?,
        "Bash" | "Shell" | "run_shell_command" | "beforeShellExecution" | "afterShellExecution" => {
            let dialect = if cfg!(windows) { adapter.windows_shell } else { Dialect::Bash };
            read_command(dialect, &input["command"], call)?;
        }
        "Grep" | "grep_search" | "search_file_content" => call.searches = true,
        other => call.declares_plan = other.ends_with("declare_intent"),
    }
    Ok(())
}

/// A command is a script, or a program with its arguments.
fn read_command(dialect: Dialect, command: &Value, call: &mut ToolCall) -> Result<()> {
    match command {
        Value::Array(words) => {
            let script = shlex::try_join(words.iter().filter_map(Value::as_str))?;
            shell::read(Dialect::Bash, &script, call)
        }
        script => shell::read(dialect, script.as_str().unwrap_or_default(), call),
    }
}

fn edit(input: &Value) -> Edit {
    if let Some(content) = input["content"].as_str().or(input["contents"].as_str()) {
        return Edit::Whole(content.to_owned());
    }
    let replacements = match input["edits"].as_array() {
        Some(edits) => edits.iter().map(replacement).collect(),
        None => replacement(input).map(|only| vec![only]),
    };
    replacements.map_or(Edit::Unknown, Edit::Replace)
}

fn replacement(edit: &Value) -> Option<Replacement> {
    Some(Replacement {
        old: edit["old_string"].as_str()?.to_owned(),
        new: edit["new_string"].as_str()?.to_owned(),
        is_everywhere: edit["replace_all"] == true
            || edit["allow_multiple"] == true
            || number(&edit["expected_replacements"]).is_some_and(|count| count > 1),
        after: None,
    })
}

/// The lines, from 0, that a read shows. What the tool says that it showed outranks what it was asked for.
fn lines_read(adapter: &Adapter, input: &Value, response: &Value) -> Range<usize> {
    let shown = &response["file"];
    let start = match number(&shown["startLine"]).or(number(&input["start_line"])) {
        Some(line) => line.saturating_sub(1),
        None => number(&input["offset"]).unwrap_or(0).saturating_sub(adapter.first_line),
    };
    let end = match number(&shown["numLines"]).or(number(&input["limit"])) {
        Some(count) => start.saturating_add(count),
        None => number(&input["end_line"]).unwrap_or(usize::MAX),
    };
    start..end
}

fn plan_ids(response: &Value) -> Vec<String> {
    let mut ids = Vec::new();
    for text in strings(response) {
        let found = text.match_indices("plan-").filter_map(|(at, _)| text.get(at..at + PLAN_ID_LENGTH));
        ids.extend(found.take(MOST_PLANS).map(str::to_owned));
    }
    ids
}

/// The source files that a search's output names.
fn search_results(folder: &Path, response: &Value) -> Vec<PathBuf> {
    let lines = strings(response).into_iter().flat_map(str::lines);
    let mut names: Vec<_> = lines.map(paths::in_search_result).filter(|name| Language::of(name).is_some()).collect();
    names.dedup();
    names.into_iter().take(MOST_SEARCH_RESULTS).map(|name| paths::resolve(folder, name)).collect()
}

/// The first of these members that is a string with something in it.
pub(crate) fn first_text<'v>(object: &'v Value, names: &[&str]) -> Option<&'v str> {
    names.iter().filter_map(|name| object[name].as_str()).find(|text| !text.is_empty())
}

/// Models also write numbers as strings.
fn number(value: &Value) -> Option<usize> {
    match value {
        Value::String(digits) => digits.parse().ok(),
        other => other.as_u64()?.try_into().ok(),
    }
}

/// Every string in a value, at any depth.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(members) => members.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
