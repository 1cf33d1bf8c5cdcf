//! Any payload of any client is read or refused. A text is also tried as a script of each shell, and as a patch.
#![no_main]

use nexus_hooks::{Client, read_payload};
use serde_json::{Value, json};

fn tool_call(tool: &str, command: &str) -> Value {
    json!({
        "session_id": "s", "cwd": "/nowhere", "hook_event_name": "PreToolUse", "tool_name": tool,
        "tool_input": { "command": command },
    })
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A wildcard would walk this machine's folders. A patch needs stars, so `~` stands for one there.
    if text.contains(['*', '?']) {
        return;
    }
    _ = read_payload(Client::Codex, &tool_call("apply_patch", &text.replace('~', "*")));
    _ = read_payload(Client::Claude, &tool_call("Bash", text));
    _ = read_payload(Client::Claude, &tool_call("PowerShell", text));
    if let Ok(payload) = serde_json::from_str(text) {
        for client in Client::ALL {
            _ = read_payload(client, &payload);
        }
    }
});
