//! Cursor, which runs Claude Code's hooks as well as its own.

use std::path::Path;

use nexus_guard::{Decision, Repo};
use serde_json::{Value, json};

use super::adapter::{Adapter, TIME_LIMIT_SECONDS};
use crate::reply::Reply;
use crate::shell::Dialect;

pub const ADAPTER: Adapter = Adapter {
    folder: ".cursor",
    instructions_file: Some(".cursorrules"),
    hooks_file: ".cursor/hooks.json",
    hooks_version: Some(1),
    events: &[
        ("preToolUse", "Write|Delete|Shell"),
        ("postToolUse", "Read|Grep|Write|Delete|Shell|.*declare_intent"),
        ("beforeReadFile", ""),
        ("afterFileEdit", ""),
        ("postToolUseFailure", "Shell"),
        ("afterAgentResponse", ""),
        ("stop", ""),
        ("sessionEnd", ""),
    ],
    hook_entry: |command| json!({ "command": command, "timeout": TIME_LIMIT_SECONDS }),
    servers_file: ".cursor/mcp.json",
    server_args: &["mcp", "${workspaceFolder}"],
    first_line: 1,
    windows_shell: Dialect::PowerShell,
    warns_after_call: true,
    output,
    stop_output,
};

fn output(reply: &Reply) -> Value {
    let mut context = Vec::new();
    match reply.decision {
        Decision::Allow => {}
        Decision::Warn => context.push(reply.packet.clone()),
        Decision::Block | Decision::Escalate => {
            return json!({ "permission": "deny", "agent_message": reply.packet, "user_message": reply.full_notice() });
        }
    }
    // Cursor shows `user_message` only with a denial, so the agent has to pass this on.
    if let Some(notice) = reply.fault_notice() {
        context.push(format!("Tell the user this, unless you have already: {notice}"));
    }
    if context.is_empty() { json!({}) } else { json!({ "additional_context": context.join("\n\n") }) }
}

/// It has no way to tell the user alone.
fn stop_output(reply: &Reply) -> Value {
    match reply.decision {
        Decision::Allow | Decision::Warn => json!({}),
        Decision::Block | Decision::Escalate => json!({ "followup_message": reply.packet }),
    }
}

pub fn has_sent(payload: &Value) -> bool {
    payload.get("cursor_version").is_some()
}

/// Whether Cursor's own settings run the guard, in this folder's repository or in the user's home.
pub fn has_own_hooks(folder: &Path) -> bool {
    let runs_guard = |place: &Path| {
        std::fs::read_to_string(place.join(ADAPTER.hooks_file)).is_ok_and(|hooks| hooks.contains(" hook cursor"))
    };
    Repo::find(folder).is_some_and(|repo| runs_guard(repo.root()))
        || std::env::home_dir().is_some_and(|home| runs_guard(&home))
}
