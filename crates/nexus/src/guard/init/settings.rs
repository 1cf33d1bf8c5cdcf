//! Each client's settings, and how to add the guard to them without touching anything else.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use nexus_guard::Repo;
use serde_json::{Value, json};
use toml_edit::DocumentMut;

use crate::guard::hook::Client;

const GIT_MARK: &str = "# Nexus plan guard";
const TIME_LIMIT_SECONDS: u32 = 30;

pub struct Setting {
    pub file: PathBuf,
    client: Client,
    has_hooks: bool,
    has_server: bool,
}

/// The events that a client's hook listens to, each with the tools that it is for.
fn events(client: Client) -> &'static [(&'static str, &'static str)] {
    match client {
        Client::Claude => &[
            ("PreToolUse", "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell"),
            ("PostToolUse", "Read|Grep|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|mcp__.*declare_intent"),
            ("PostToolUseFailure", "Bash|PowerShell"),
            ("SessionEnd", ""),
        ],
        Client::Codex => &[("PreToolUse", "apply_patch|Bash"), ("PostToolUse", "apply_patch|Bash|.*declare_intent")],
        Client::Cursor => &[
            ("preToolUse", "Write|Delete|Shell"),
            ("postToolUse", "Read|Grep|Write|Delete|Shell|.*declare_intent"),
            ("beforeReadFile", ""),
            ("afterFileEdit", ""),
            ("sessionEnd", ""),
        ],
        Client::Gemini => &[
            ("BeforeTool", "write_file|replace|run_shell_command"),
            (
                "AfterTool",
                "read_file|read_many_files|grep_search|write_file|replace|run_shell_command|.*declare_intent",
            ),
            ("SessionEnd", ""),
        ],
        Client::Git => &[],
    }
}

fn cst(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => value.into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(cst).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.into_iter().map(|(name, value)| (name, cst(value))).collect())
        }
    }
}

fn is_nexus(program: &str) -> bool {
    std::path::Path::new(program).file_stem().is_some_and(|name| name == "nexus")
}

impl Setting {
    pub fn of(client: Client, repo: &Repo) -> Vec<Self> {
        let setting =
            |file: &str, has_hooks, has_server| Self { file: repo.root().join(file), client, has_hooks, has_server };
        let apart = |hooks, server| vec![setting(hooks, true, false), setting(server, false, true)];
        match client {
            Client::Claude => apart(".claude/settings.json", ".mcp.json"),
            Client::Codex => apart(".codex/hooks.json", ".codex/config.toml"),
            Client::Cursor => apart(".cursor/hooks.json", ".cursor/mcp.json"),
            Client::Gemini => vec![setting(".gemini/settings.json", true, true)],
            Client::Git => Vec::from_iter(
                repo.git_line(&["rev-parse", "--git-path", "hooks/pre-commit"]).map(|file| setting(&file, true, false)),
            ),
        }
    }

    pub fn purpose(&self) -> &'static str {
        match (self.has_hooks, self.has_server) {
            _ if self.client == Client::Git => "a check before each commit",
            (true, true) => "hooks and the MCP server",
            (true, false) => "hooks",
            (false, _) => "the MCP server",
        }
    }

    pub fn install(&self, text: &str, program: &str) -> Result<String> {
        self.edit(text, Some(program))
    }

    pub fn remove(&self, text: &str) -> Result<String> {
        self.edit(text, None)
    }

    fn edit(&self, text: &str, program: Option<&str>) -> Result<String> {
        let body = text.trim_start_matches('\u{feff}');
        let edited = match self.file.extension() {
            _ if self.client == Client::Git => git_hook(body, program)?,
            Some(extension) if extension == "toml" => toml_server(body, program)?,
            _ => {
                let root = CstRootNode::parse(body, &ParseOptions::default()).context("it is not valid JSON")?;
                let top = root.object_value_or_create().context("it does not hold an object")?;
                if self.has_hooks {
                    self.hooks(&top, program)?;
                }
                if self.has_server {
                    self.server(&top, program)?;
                }
                root.to_string()
            }
        };
        Ok([&text[..text.len() - body.len()], &edited].concat())
    }

    fn is_ours(&self, hook: &Value) -> bool {
        let words = hook["command"].as_str().and_then(shlex::split).unwrap_or_default();
        matches!(&words[..], [program, hook, client] if is_nexus(program) && hook == "hook" && client == self.client.name())
    }

    fn entry(&self, matcher: &str, program: &str) -> Result<Value> {
        let command = format!("{} hook {}", shlex::try_quote(program)?, self.client.name());
        let timeout = TIME_LIMIT_SECONDS * if self.client == Client::Gemini { 1000 } else { 1 };
        let mut entry = if matcher.is_empty() { json!({}) } else { json!({ "matcher": matcher }) };
        match self.client {
            Client::Cursor => (entry["command"], entry["timeout"]) = (command.into(), timeout.into()),
            _ => entry["hooks"] = json!([{ "type": "command", "command": command, "timeout": timeout }]),
        }
        Ok(entry)
    }

    /// Takes our hook out of one entry of an event's list.
    fn strip(&self, entry: CstNode) {
        let is_ours = |node: &CstNode| node.to_serde_value().is_some_and(|hook| self.is_ours(&hook));
        let inner = entry
            .as_object()
            .and_then(|entry| entry.array_value("hooks"))
            .map(|hooks| hooks.elements())
            .unwrap_or_default();
        if is_ours(&entry) || !inner.is_empty() && inner.iter().all(is_ours) {
            entry.remove();
        } else {
            inner.into_iter().filter(is_ours).for_each(CstNode::remove);
        }
    }

    fn hooks(&self, top: &CstObject, program: Option<&str>) -> Result<()> {
        if program.is_none() && top.object_value("hooks").is_none() {
            return Ok(());
        } else if program.is_some() && self.client == Client::Cursor && top.get("version").is_none() {
            top.insert(0, "version", 1.into());
        }
        let hooks = top.object_value_or_create("hooks").context("its `hooks` is not an object")?;
        let had_any = !hooks.properties().is_empty();
        for (event, matcher) in
            events(self.client).iter().filter(|(event, _)| program.is_some() || hooks.array_value(event).is_some())
        {
            let list =
                hooks.array_value_or_create(event).with_context(|| format!("its `hooks.{event}` is not a list"))?;
            let (wanted, entries) = (program.map(|program| self.entry(matcher, program)).transpose()?, list.elements());
            if wanted.is_none() || entries.iter().all(|entry| entry.to_serde_value() != wanted) {
                let was_empty = entries.is_empty();
                entries.into_iter().for_each(|entry| self.strip(entry));
                match wanted {
                    Some(wanted) => drop(list.append(cst(wanted))),
                    None => hooks
                        .get(event)
                        .into_iter()
                        .filter(|_| !was_empty && list.elements().is_empty())
                        .for_each(|member| member.remove()),
                }
            }
        }
        top.get("hooks")
            .into_iter()
            .filter(|_| had_any && hooks.properties().is_empty())
            .for_each(|member| member.remove());
        Ok(())
    }

    fn server(&self, top: &CstObject, program: Option<&str>) -> Result<()> {
        let known = top.object_value("mcpServers").and_then(|servers| servers.get("nexus"));
        let current = known.as_ref().and_then(|known| known.to_serde_value());
        let args = if self.client == Client::Cursor { json!(["mcp", "${workspaceFolder}"]) } else { json!(["mcp"]) };
        // An entry that the user has made or changed is theirs.
        let is_ours = current.as_ref().is_some_and(|server| {
            *server == json!({ "command": server["command"].as_str().filter(|name| is_nexus(name)), "args": args })
        });
        match (known, program.map(|program| json!({ "command": program, "args": args }))) {
            (None, Some(wanted)) => drop(
                top.object_value_or_create("mcpServers")
                    .context("its `mcpServers` is not an object")?
                    .append("nexus", cst(wanted)),
            ),
            (Some(known), Some(wanted)) if is_ours && current.as_ref() != Some(&wanted) => known.set_value(cst(wanted)),
            (Some(known), None) if is_ours => {
                known.remove();
                let is_empty = top.object_value("mcpServers").is_some_and(|servers| servers.properties().is_empty());
                top.get("mcpServers").into_iter().filter(|_| is_empty).for_each(|member| member.remove());
            }
            _ => {}
        }
        Ok(())
    }
}

fn toml_server(text: &str, program: Option<&str>) -> Result<String> {
    let mut document: DocumentMut = text.parse().context("it is not valid TOML")?;
    let known = document.get("mcp_servers").and_then(|servers| servers.get("nexus"));
    let command = known.and_then(|server| server.get("command")?.as_str());
    let is_ours = command.is_some_and(is_nexus)
        && known.and_then(|server| server.as_table_like()).is_some_and(|server| server.len() == 2);
    if command == program || known.is_some() && !is_ours {
        return Ok(text.to_owned());
    }
    let mut unnamed = toml_edit::Table::new();
    unnamed.set_implicit(true);
    let servers = document
        .entry("mcp_servers")
        .or_insert(unnamed.into())
        .as_table_like_mut()
        .context("its `mcp_servers` is not a table")?;
    match program {
        Some(program) => {
            let members =
                [("command", toml_edit::Value::from(program)), ("args", toml_edit::Value::from_iter(["mcp"]))];
            servers.insert("nexus", toml_edit::Table::from_iter(members).into())
        }
        None => servers.remove("nexus"),
    };
    // The library writes Unix line ends.
    Ok(if text.contains("\r\n") {
        document.to_string().replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        document.to_string()
    })
}

/// Our line goes first, since a script may end early.
fn git_hook(text: &str, program: Option<&str>) -> Result<String> {
    let mut lines: Vec<_> =
        text.split_inclusive('\n').filter(|line| !line.contains(GIT_MARK)).map(str::to_owned).collect();
    if let Some(program) = program.map(shlex::try_quote).transpose()? {
        if lines.is_empty() {
            lines.push("#!/bin/sh\n".to_owned());
        }
        let has_interpreter = lines[0].starts_with("#!");
        let is_shell = !has_interpreter
            || lines[0].split(['/', ' ', '\n', '\r']).any(|word| matches!(word, "sh" | "bash" | "zsh" | "dash"));
        ensure!(is_shell, "it is not a shell script. Have it run `{program} hook git`");
        let missing = "echo 'nexus is not installed, so the plan guard did not check this commit' >&2";
        let line = format!(
            "if command -v {program} >/dev/null; then {program} hook git || exit 1; else {missing}; fi {GIT_MARK}\n"
        );
        if has_interpreter && !lines[0].ends_with('\n') {
            lines[0].push('\n');
        }
        lines.insert(usize::from(has_interpreter), line);
    }
    Ok(lines.concat())
}
