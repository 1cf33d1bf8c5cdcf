//! Gemini CLI.

use nexus_guard::Decision;
use serde_json::{Value, json};

use super::adapter::{Adapter, TIME_LIMIT_SECONDS};
use super::claude;
use crate::reply::Reply;
use crate::shell::Dialect;

pub const ADAPTER: Adapter = Adapter {
    folder: ".gemini",
    instructions_file: Some("GEMINI.md"),
    hooks_file: ".gemini/settings.json",
    hooks_version: None,
    events: &[
        ("BeforeTool", "write_file|replace|run_shell_command"),
        ("AfterTool", "read_file|read_many_files|grep_search|write_file|replace|run_shell_command|.*declare_intent"),
        ("AfterAgent", ""),
        ("SessionEnd", ""),
    ],
    // Its timeout is in milliseconds.
    hook_entry: |command| claude::hook_entry(command, TIME_LIMIT_SECONDS * 1_000),
    servers_file: ".gemini/settings.json",
    server_args: &["mcp"],
    first_line: 0,
    windows_shell: Dialect::PowerShell,
    warns_after_call: true,
    output,
    stop_output: claude::stop_output,
};

fn output(reply: &Reply) -> Value {
    let output = match reply.decision {
        Decision::Allow => json!({}),
        Decision::Warn => claude::added_context("AfterTool", &reply.packet),
        Decision::Block | Decision::Escalate => json!({ "decision": "deny", "reason": reply.packet }),
    };
    claude::with_system_message(output, reply.escalation_notice())
}
