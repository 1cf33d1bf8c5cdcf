//! What a client's hook payload says that a tool call reads and writes.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use nexus_guard::{Edit, Replacement};
use nexus_surface::Hash;
use serde_json::Value;

use super::{patch, shell};

pub const WHOLE: Range<usize> = 0..usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Client {
    /// Claude Code
    Claude,
    /// Codex
    Codex,
    /// Cursor
    Cursor,
    /// Gemini CLI
    Gemini,
    /// git, before a commit
    Git,
}

impl Client {
    pub fn name(self) -> &'static str {
        ["claude", "codex", "cursor", "gemini", "git"][self as usize]
    }
}

/// The most files that are pinned for being in a search's results.
const RESULTS: usize = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Moment {
    Before,
    After,
    /// After the call, at an event that takes no answer.
    Silently,
    End,
    #[default]
    Other,
}

#[derive(Debug, Default)]
pub struct Call {
    pub actor: String,
    pub moment: Moment,
    pub id: Hash,
    /// Where relative paths start.
    pub folder: PathBuf,
    pub reads: Vec<(PathBuf, Range<usize>)>,
    pub glimpses: Vec<PathBuf>,
    pub changes: Vec<(PathBuf, Edit)>,
    pub suspects: Vec<PathBuf>,
    pub is_sweeping: bool,
    /// It runs `nexus plan declare`, `nexus plan resolve`, or a search.
    pub declares: bool,
    pub resolves: bool,
    pub searches: bool,
    pub plans: Vec<String>,
}

fn text<'v>(value: &'v Value, names: &[&str]) -> Option<&'v str> {
    names.iter().find_map(|name| value[name].as_str())
}

fn filled<'v>(value: &'v Value, names: &[&str]) -> Option<&'v str> {
    names.iter().find_map(|name| value[name].as_str().filter(|text| !text.is_empty()))
}

fn number(value: &Value) -> Option<usize> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok()).and_then(|number| number.try_into().ok())
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(members) => members.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

fn edit(input: &Value) -> Edit {
    let replacement = |edit: &Value| {
        let is_everywhere = edit["replace_all"] == true
            || edit["allow_multiple"] == true
            || number(&edit["expected_replacements"]) > Some(1);
        Some(Replacement {
            old: edit["old_string"].as_str()?.to_owned(),
            new: edit["new_string"].as_str()?.to_owned(),
            is_everywhere,
            after: None,
        })
    };
    let all = input["edits"].as_array().map_or(std::slice::from_ref(input), Vec::as_slice);
    match (text(input, &["content", "contents"]), all.iter().map(replacement).collect()) {
        (Some(content), _) => Edit::Whole(content.to_owned()),
        (None, Some(replacements)) => Edit::Replace(replacements),
        (None, None) => Edit::Unknown,
    }
}

/// The lines, from 0, that a read shows.
fn lines(client: Client, input: &Value, response: &Value) -> Range<usize> {
    let shown = &response["file"];
    let offset = number(&input["offset"]).map(|offset| offset + usize::from(client == Client::Gemini));
    let first = number(&shown["startLine"]).or(number(&input["start_line"])).or(offset).unwrap_or(1).saturating_sub(1);
    let count = number(&shown["numLines"]).or(number(&input["limit"]));
    first..count.map(|count| first.saturating_add(count)).or(number(&input["end_line"])).unwrap_or(usize::MAX)
}

impl Call {
    pub fn read(client: Client, payload: &Value) -> Result<Self> {
        let event = payload["hook_event_name"].as_str().context("the hook's input has no `hook_event_name`")?;
        let moment = match &*event.to_ascii_lowercase() {
            "pretooluse" | "beforetool" | "beforereadfile" | "beforeshellexecution" => Moment::Before,
            "posttooluse" | "aftertool" | "posttoolusefailure" => Moment::After,
            "afterfileedit" | "aftershellexecution" => Moment::Silently,
            "sessionend" => Moment::End,
            _ => return Ok(Self::default()),
        };
        let session =
            filled(payload, &["conversation_id", "session_id"]).context("the hook's input names no session")?;
        let actor = format!(
            "{}:{session}{}",
            client.name(),
            filled(payload, &["agent_id"]).map(|agent| format!("/{agent}")).unwrap_or_default()
        );
        // Some of Cursor's events have the tool's input at their top.
        let input = payload.get("tool_input").unwrap_or(payload);
        let mut folder =
            PathBuf::from(filled(payload, &["cwd"]).or(payload["workspace_roots"][0].as_str()).unwrap_or("."));
        folder.extend(filled(input, &["working_directory", "workdir", "dir_path", "directory"]));
        let id = Hash::value(
            ["file_path", "path", "command", "content", "contents", "old_string", "new_string", "edits"]
                .map(|name| input[name].to_string()),
        );
        let mut call = Self { actor, moment, id, folder, ..Self::default() };

        let response = payload.get("tool_response").or(payload.get("tool_output")).unwrap_or(&Value::Null);
        let file = filled(input, &["file_path", "path", "absolute_path", "target_file", "notebook_path"])
            .map(|file| call.folder.join(file));
        let command = match &input["command"] {
            Value::Array(words) => shlex::try_join(words.iter().filter_map(Value::as_str))?,
            other => other.as_str().unwrap_or_default().to_owned(),
        };
        let written = || file.clone().context("the hook's input names no file");
        match payload["tool_name"].as_str().unwrap_or(event) {
            "Read" | "read_file" | "beforeReadFile" => {
                call.reads.extend(file.map(|file| (file, lines(client, input, response))))
            }
            "read_many_files" => {
                let patterns = ["include", "paths"].iter().flat_map(|name| strings(&input[name]));
                call.reads = patterns
                    .flat_map(|pattern| shell::files(&call.folder, pattern))
                    .map(|file| (file, WHOLE))
                    .collect();
            }
            "Edit" | "MultiEdit" | "Write" | "NotebookEdit" | "write_file" | "replace" | "afterFileEdit" => {
                call.changes.push((written()?, edit(input)))
            }
            "Delete" => call.changes.push((written()?, Edit::Whole(String::new()))),
            "apply_patch" => call.changes = patch::changes(&call.folder, &strings(&input["command"]).join("\n")),
            "Bash" | "PowerShell" | "Shell" | "run_shell_command" | "beforeShellExecution" | "afterShellExecution" => {
                shell::read(&command, &mut call)?
            }
            "Grep" | "grep_search" | "search_file_content" => call.searches = true,
            other => call.declares = other.ends_with("declare_intent"),
        }
        if event == "PostToolUseFailure" || !response["error"].is_null() {
            call.glimpses.extend(call.reads.drain(..).map(|(file, _)| file));
        }
        call.take_response(&strings(response));
        Ok(call)
    }

    fn take_response(&mut self, response: &[&str]) {
        const ID: &str = "plan-0123456789abcdef";
        for text in response.iter().filter(|_| self.declares) {
            self.plans.extend(
                text.match_indices("plan-")
                    .filter_map(|(at, _)| text.get(at..at + ID.len()))
                    .take(4)
                    .map(str::to_owned),
            );
        }
        let lines = response.iter().filter(|_| self.searches).flat_map(|text| text.lines());
        let mut named: Vec<_> = lines
            .filter_map(|line| line.trim_start_matches("File: ").split(':').next())
            .filter(|name| nexus_surface::Language::of(name).is_some())
            .collect();
        named.dedup();
        self.glimpses.extend(named.into_iter().take(RESULTS).map(|name| self.folder.join(name)));
    }
}
