//! The guard with damaged state, and with files that a parser cannot bear.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::worktree::Project;

fn damage(file: &Path, how: &str) {
    let mut bytes = fs::read(file).unwrap();
    match how {
        "removed" => return fs::remove_file(file).unwrap(),
        "emptied" => bytes.clear(),
        "cut" => bytes.truncate(bytes.len() / 2),
        "zeroed" => bytes.fill(0),
        "zeroed after its first page" => bytes[4096..].fill(0),
        _ => bytes.fill(b'x'),
    }
    fs::write(file, bytes).unwrap();
}

#[test]
fn damaged_state_starts_afresh_and_says_so_once() {
    let ways = ["removed", "emptied", "cut", "zeroed", "zeroed after its first page", "overwritten"];
    for (how, is_of_pins) in ways.into_iter().flat_map(|how| [(how, false), (how, true)]) {
        let project = Project::new();
        let agent = project.agent("b");
        agent.read("src/users.ts").edit("src/page.ts", "'footer'", "countUsers()").is_silent();
        let mut pins = fs::read_dir(project.file(".git/nexus/pins")).unwrap().map(|file| file.unwrap().path());
        let pins = pins.find(|file| file.extension().unwrap() == "db").unwrap();
        damage(&if is_of_pins { pins } else { project.file(".git/nexus/guard.db") }, how);

        let edit = json!({
            "session_id": "b", "cwd": project.file(""), "hook_event_name": "PreToolUse", "tool_name": "Edit",
            "tool_input": { "file_path": project.file("src/page.ts"), "old_string": "'page'", "new_string": "1" },
        });
        let first = project.nexus_in("", &["hook", "claude"], &edit.to_string());
        assert!(first.lines()[0]["systemMessage"].as_str().unwrap().contains("started afresh"), "{how}: {first:?}");

        agent.read("src/users.ts");
        project.change("src/users.ts", "getUser", "fetchUser");
        agent.edit("src/page.ts", "'page'", "getUser('1')").is("deny", &["fetchUser"]);
    }
}

#[test]
fn a_lost_copy_of_a_file_is_told_of_once() {
    let project = Project::new();
    project.agent("b").read("src/users.ts");
    fs::remove_dir_all(project.file(".git/nexus/texts")).unwrap();
    project.change("src/users.ts", "return 1", "return 2");
    let read = json!({
        "session_id": "b", "cwd": project.file(""), "hook_event_name": "PostToolUse", "tool_name": "Read",
        "tool_input": { "file_path": project.file("src/users.ts") },
    });
    assert!(
        project
            .nexus_in("", &["hook", "claude"], &read.to_string())
            .stdout
            .contains("copy of src/users.ts was damaged")
    );
    project.agent("b").read("src/users.ts");
}

#[test]
fn a_command_tells_of_damaged_state_too() {
    let project = Project::new();
    project.declare("b", "src/users.ts#getUser", "src/page.ts");
    damage(&project.file(".git/nexus/guard.db"), "emptied");
    assert!(project.nexus(&["status"]).stderr.contains("started afresh"));
    assert_eq!(project.nexus(&["status"]).stderr, "");
}

#[test]
fn a_file_that_would_exhaust_the_parser_is_unparsed_and_the_rest_goes_on() {
    let project = Project::new();
    let agent = project.agent("b");
    agent.read("src/page.ts");
    project.put("src/users.ts", &"({[<".repeat(24));
    let scanned = project.nexus(&["scan", "--json"]).lines();
    assert!(scanned.iter().any(|line| line["path"] == "src/users.ts" && line["error"].is_string()));
    assert!(scanned.iter().any(|line| line["symbol"] == "footer"));
    agent.edit("src/page.ts", "'page'", "getUser('1')").is("warn", &["unparsed"]);
}
