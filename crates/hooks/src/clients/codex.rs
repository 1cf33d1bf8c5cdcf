//! Codex.

use nexus_guard::Decision;
use serde_json::{Value, json};

use super::adapter::{Adapter, TIME_LIMIT_SECONDS};
use super::claude;
use crate::reply::Reply;
use crate::shell::Dialect;

pub const ADAPTER: Adapter = Adapter {
    folder: ".codex",
    instructions_file: None,
    hooks_file: ".codex/hooks.json",
    hooks_version: None,
    events: &[("PreToolUse", "apply_patch|Bash"), ("PostToolUse", "apply_patch|Bash|.*declare_intent"), ("Stop", "")],
    hook_entry: |command| claude::hook_entry(command, TIME_LIMIT_SECONDS),
    servers_file: ".codex/config.toml",
    server_args: &["mcp"],
    first_line: 1,
    windows_shell: Dialect::PowerShell,
    warns_after_call: false,
    output,
    stop_output: claude::stop_output,
};

fn output(reply: &Reply) -> Value {
    let output = match reply.decision {
        Decision::Allow => json!({}),
        Decision::Warn => claude::added_context(claude::event_name(reply.moment), &reply.packet),
        // On "ask", Codex would let the write through.
        Decision::Block | Decision::Escalate => claude::permission("deny", reply),
    };
    claude::with_system_message(output, reply.escalation_notice())
}
