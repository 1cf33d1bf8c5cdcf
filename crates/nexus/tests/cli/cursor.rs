//! Cursor's payloads and replies, as its documentation has them.

use serde_json::{Value, json};

use crate::worktree::Project;

fn event(project: &Project, event: &str, tool: &str, input: Value) -> Value {
    json!({
        "conversation_id": "c1", "workspace_roots": [project.file("")], "cursor_version": "2.4",
        "hook_event_name": event, "tool_name": tool, "tool_input": input,
    })
}

fn edit(project: &Project, moment: &str) -> Value {
    let input =
        json!({ "file_path": project.file("src/page.ts"), "old_string": "'page'", "new_string": "getUser('1')" });
    event(project, moment, "Write", input)
}

#[test]
fn a_tools_output_is_json_inside_a_string() {
    let project = Project::new();
    let mut search = event(&project, "postToolUse", "Shell", json!({ "command": "grep -rn getUser src" }));
    let found = "src/types.ts:1:// see getUser\nsrc/users.ts:3:export function getUser(id: string) {\n";
    search["tool_output"] = json!({ "exitCode": 0, "stdout": found }).to_string().into();
    project.hook("cursor", &search);
    project.change("src/users.ts", "id: string", "id: number");
    assert_eq!(project.hook("cursor", &edit(&project, "preToolUse"))["permission"], "deny");
}

/// The reply to an edit, from a guard that may also warn on its standard error.
fn reply(project: &Project, moment: &str) -> Value {
    let run = project.nexus_in("", &["hook", "cursor"], &edit(project, moment).to_string());
    assert_eq!(run.code, 0, "{run:?}");
    run.lines().pop().unwrap_or_default()
}

/// Cursor shows `user_message` only with a denial.
#[test]
fn a_fault_of_the_guard_reaches_the_user_through_the_agent() {
    let project = Project::new();
    project.put(".git/nexus", "not a folder");
    assert!(reply(&project, "preToolUse")["permission"].is_null());
    let after = reply(&project, "postToolUse");
    let context = after["additional_context"].as_str().unwrap_or_default();
    assert!(context.contains("Tell the user") && context.contains("not checked"), "{after}");
}

#[test]
fn a_notice_that_is_given_once_waits_for_a_reply_that_can_carry_it() {
    let project = Project::new();
    reply(&project, "preToolUse");
    for file in std::fs::read_dir(project.file(".git/nexus")).unwrap().flatten() {
        if file.path().is_file() {
            std::fs::write(file.path(), "damaged ".repeat(600)).unwrap();
        }
    }
    reply(&project, "preToolUse");
    let after = reply(&project, "postToolUse");
    assert!(after["additional_context"].as_str().unwrap_or_default().contains("Tell the user"), "{after}");
}
