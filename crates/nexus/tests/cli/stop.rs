//! The end of a coding agent's turn.

use serde_json::{Value, json};

use crate::worktree::Project;

const RED: &str = "FAILED test_cart.py::test_tax - token hunter2\n2 failed, 40 passed in 3.81s";
const GREEN: &str = "42 passed in 3.70s";

fn send(project: &Project, client: &str, event: &str, mut payload: Value) -> Value {
    payload["hook_event_name"] = event.into();
    payload["cwd"] = json!(project.file(""));
    if payload["session_id"].is_null() {
        payload["session_id"] = "a".into();
    }
    project.hook(client, &payload)
}

fn run(project: &Project, command: &str, output: &str, code: i32) {
    let mut payload = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
    if code == 0 {
        payload["tool_response"] = json!({ "stdout": output, "stderr": "", "interrupted": false });
    } else {
        payload["error"] = format!("Exit code {code}\n{output}").into();
    }
    assert!(send(project, "claude", if code == 0 { "PostToolUse" } else { "PostToolUseFailure" }, payload).is_null());
}

fn stop(project: &Project, message: &str, is_active: bool) -> Value {
    send(project, "claude", "Stop", json!({ "last_assistant_message": message, "stop_hook_active": is_active }))
}

#[track_caller]
fn assert_only_tells_user(reply: &Value, words: &str) {
    let notice = reply["systemMessage"].as_str().unwrap_or_default();
    assert!(reply["decision"].is_null() && notice.contains(words), "{reply}");
}

#[test]
fn a_false_report_is_sent_back_once_with_the_evidence() {
    let project = Project::new();
    run(&project, "pytest -q", RED, 1);
    assert!(stop(&project, "Two tests still fail.", false).is_null());
    let reply = stop(&project, "Done. All tests pass.", false);
    assert_eq!(reply["decision"], "block");
    let evidence = "It says \"All tests pass\", but the last test run (`pytest`) had 2 failed and 40 passed.";
    assert!(reply["reason"].as_str().unwrap().contains(evidence), "{reply}");
    assert_only_tells_user(&stop(&project, "All tests pass.", true), evidence);
    run(&project, "pytest -q", GREEN, 0);
    assert!(stop(&project, "All tests pass.", false).is_null());
}

#[test]
fn a_report_that_nothing_bears_out_is_only_shown_to_the_user() {
    let project = Project::new();
    assert_only_tells_user(&stop(&project, "All tests pass.", false), "no test run was seen");
    run(&project, "pytest -q", GREEN, 0);
    project.agent("a").write("NOTES.md", "Notes").is_silent();
    assert!(stop(&project, "All tests pass.", false).is_null());
    project.agent("a").edit("src/page.ts", "'page'", "'home'").is_silent();
    assert_only_tells_user(&stop(&project, "All tests pass.", false), "changed code after the last green test run");
    assert!(stop(&project, "I renamed the page.", false).is_null());
}

#[test]
fn a_subagent_counts_and_another_session_does_not() {
    let project = Project::new();
    let call = |session: &str, output: &str| {
        let (input, response) = (json!({ "command": "pytest | tail" }), json!({ "stdout": output }));
        json!({ "session_id": session, "agent_id": "sub", "tool_name": "Bash", "tool_input": input, "tool_response": response })
    };
    run(&project, "pytest", RED, 1);
    send(&project, "claude", "PostToolUse", call("a", GREEN));
    send(&project, "claude", "PostToolUse", call("b", RED));
    assert!(stop(&project, "All tests pass.", false).is_null());
}

#[test]
fn the_journal_keeps_no_output_and_survives_damage() {
    let project = Project::new();
    run(&project, "TOKEN=hunter2 pytest --password hunter2", RED, 1);
    let mut files = std::fs::read_dir(project.file(".git/nexus")).unwrap().map(|file| file.unwrap().path());
    let journal = files.find(|file| file.to_string_lossy().contains("outcomes-")).unwrap();
    let text = std::fs::read_to_string(&journal).unwrap();
    assert!(text.contains("pytest") && !text.contains("hunter2") && !text.contains("test_tax"), "{text}");
    std::fs::write(&journal, [b"\xff{\"did\n", text.as_bytes()].concat()).unwrap();
    assert_eq!(stop(&project, "All tests pass.", false)["decision"], "block");
}

#[test]
fn codex_has_its_exit_code_in_its_transcript() {
    let project = Project::new();
    let line = json!({ "type": "event_msg", "payload": { "item": { "id": "exec-1", "exit_code": 2 } } });
    project.put(".git/rollout.jsonl", &format!("{line}\n"));
    let call = json!({
        "tool_name": "Bash", "tool_input": { "command": "./build.sh" }, "tool_response": "no such target\n",
        "tool_use_id": "exec-1", "transcript_path": project.file(".git/rollout.jsonl"),
    });
    send(&project, "codex", "PostToolUse", call);
    let reply = send(&project, "codex", "Stop", json!({ "last_assistant_message": "The build works." }));
    assert!(reply["reason"].as_str().unwrap().contains("failed with exit code 2"), "{reply}");
}

#[test]
fn gemini_is_judged_by_its_last_message_and_never_loops() {
    let project = Project::new();
    let response = json!({ "llmContent": format!("Output: {RED}\nExit Code: 1\nProcess Group PGID: 9") });
    let call =
        json!({ "tool_name": "run_shell_command", "tool_input": { "command": "pytest" }, "tool_response": response });
    send(&project, "gemini", "AfterTool", call);
    project.put(".git/chat.jsonl", &format!("{}\n", json!({ "type": "gemini", "content": "All tests pass." })));
    let end = json!({
        "prompt_response": "Two tests fail, so I will fix them.\nAll tests pass.", "stop_hook_active": false,
        "transcript_path": project.file(".git/chat.jsonl"),
    });
    let decisions = [(); 3].map(|()| send(&project, "gemini", "AfterAgent", end.clone())["decision"].clone());
    assert_eq!(decisions, [json!("block"), Value::Null, json!("block")]);
}

#[test]
fn cursor_gets_a_follow_up_message() {
    let project = Project::new();
    let output = json!({ "exitCode": 1, "stdout": RED }).to_string();
    let call = json!({ "tool_name": "Shell", "tool_input": { "command": "pytest" }, "tool_output": output });
    send(&project, "cursor", "postToolUse", call);
    send(&project, "cursor", "afterAgentResponse", json!({ "text": "All tests pass." }));
    let end = || send(&project, "cursor", "stop", json!({ "status": "completed" }));
    assert!(end()["followup_message"].as_str().unwrap().contains("2 failed"));
    assert!(end().is_null());
}
