//! Any payload of any client is read or refused. A text is also tried as a shell command and as a patch.
#![no_main]
#![allow(dead_code)]

#[path = "../crates/nexus/src/guard/hook/call.rs"]
mod call;
#[path = "../crates/nexus/src/guard/hook/patch.rs"]
mod patch;
#[path = "../crates/nexus/src/guard/hook/shell.rs"]
mod shell;

use call::Client;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A wildcard would walk this machine's folders. A patch needs stars, so `~` stands for one there.
    if text.contains(['*', '?']) {
        return;
    }
    patch::changes("/nowhere".as_ref(), &text.replace('~', "*"));
    let tool = |name: &str| {
        json!({
            "session_id": "s", "cwd": "/nowhere", "hook_event_name": "PreToolUse", "tool_name": name,
            "tool_input": { "command": text },
        })
    };
    for payload in serde_json::from_str(text).into_iter().chain([tool("Bash")]) {
        for client in [Client::Claude, Client::Codex, Client::Cursor, Client::Gemini] {
            _ = call::Call::read(client, &payload);
        }
    }
});
