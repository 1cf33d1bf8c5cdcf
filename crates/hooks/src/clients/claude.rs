//! Claude Code. Codex and Gemini CLI have taken over parts of its formats.

use nexus_guard::Decision;
use serde_json::{Value, json};

use super::adapter::{Adapter, TIME_LIMIT_SECONDS};
use crate::reply::Reply;
use crate::shell::Dialect;
use crate::tool_call::Moment;

pub const ADAPTER: Adapter = Adapter {
    folder: ".claude",
    instructions_file: Some("CLAUDE.md"),
    hooks_file: ".claude/settings.json",
    hooks_version: None,
    events: &[
        ("PreToolUse", "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell"),
        ("PostToolUse", "Read|Grep|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|mcp__.*declare_intent"),
        ("PostToolUseFailure", "Bash|PowerShell"),
        ("Stop", ""),
        ("SessionEnd", ""),
    ],
    hook_entry: |command| hook_entry(command, TIME_LIMIT_SECONDS),
    servers_file: ".mcp.json",
    server_args: &["mcp"],
    first_line: 1,
    // Its `Bash` is Git Bash, and PowerShell is a tool of its own.
    windows_shell: Dialect::Bash,
    warns_after_call: false,
    output,
    stop_output,
};

fn output(reply: &Reply) -> Value {
    let output = match reply.decision {
        Decision::Allow => json!({}),
        Decision::Warn => added_context(event_name(reply.moment), &reply.packet),
        Decision::Block => permission("deny", reply),
        Decision::Escalate => permission("ask", reply),
    };
    with_system_message(output, reply.fault_notice())
}

pub fn stop_output(reply: &Reply) -> Value {
    let output = match reply.decision {
        Decision::Allow | Decision::Warn => json!({}),
        Decision::Block | Decision::Escalate => json!({ "decision": "block", "reason": reply.packet }),
    };
    with_system_message(output, reply.stop_notice())
}

pub fn hook_entry(command: &str, timeout: u32) -> Value {
    json!({ "hooks": [{ "type": "command", "command": command, "timeout": timeout }] })
}

pub fn event_name(moment: Moment) -> &'static str {
    if moment == Moment::Before { "PreToolUse" } else { "PostToolUse" }
}

/// Text for the model, with a call that goes ahead.
pub fn added_context(event: &str, text: &str) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
}

pub fn permission(verdict: &str, reply: &Reply) -> Value {
    json!({
        "hookSpecificOutput": {
            "hookEventName": event_name(reply.moment),
            "permissionDecision": verdict,
            "permissionDecisionReason": reply.packet,
        },
    })
}

/// Adds text for the user.
pub fn with_system_message(mut output: Value, message: Option<String>) -> Value {
    if let Some(message) = message {
        output["systemMessage"] = message.into();
    }
    output
}
