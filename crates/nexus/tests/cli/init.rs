//! `nexus init`.

use crate::worktree::Project;

const THEIRS: [(&str, &str); 5] = [
    (
        ".claude/settings.json",
        "{\n\t// Mine.\n\t\"model\": \"opus\",\n\t\"hooks\": {\n\t\t\"PreToolUse\": [\n\t\t\t{ \"matcher\": \"Bash\", \"hooks\": [{ \"type\": \"command\", \"command\": \"lint\" }] },\n\t\t],\n\t},\n}\n",
    ),
    (".gemini/settings.json", "\u{feff}{\r\n  \"big\": 12345678901234567890\r\n}\r\n"),
    (".codex/config.toml", "# Mine.\nmodel = \"o3\"\n\n[mcp_servers.other]\ncommand = \"other\"\n"),
    (".cursor/mcp.json", ""),
    (".git/hooks/pre-commit", "#!/bin/sh\nexit 0\n"),
];

/// Windows has no such permission, and git runs every hook there.
fn make_executable(project: &Project) {
    if cfg!(unix) {
        project.tool(&["chmod", "+x", "repo/.git/hooks/pre-commit"]);
    }
}

fn project() -> Project {
    let project = Project::new();
    THEIRS.iter().for_each(|(name, text)| project.put(name, text));
    make_executable(&project);
    project
}

fn actions(project: &Project, args: &[&str]) -> Vec<String> {
    let run = project.nexus(&[&["init", "--json"], args].concat());
    assert_eq!(run.code, 0, "{run:?}");
    run.lines().iter().map(|line| line["action"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn it_keeps_every_line_can_run_twice_and_is_undone() {
    let project = project();
    let first = actions(&project, &["--dry-run"]);
    assert_eq!(first, ["changed", "created", "created", "changed", "created", "changed", "changed", "changed"]);
    assert_eq!(actions(&project, &[]), first);
    for (name, text) in THEIRS {
        let merged = project.text(name);
        assert!(merged.contains("nexus") && text.lines().all(|line| merged.contains(line)), "{merged}");
    }
    assert!(project.text(".gemini/settings.json").contains("\"timeout\": 30000\r\n"));
    assert_eq!(actions(&project, &[]), ["unchanged"; 8]);
    actions(&project, &["--undo"]);
    THEIRS.iter().for_each(|(name, text)| assert_eq!(project.text(name), *text));
    assert!(!project.file(".mcp.json").exists() && actions(&project, &["--undo"]).is_empty());
}

#[test]
fn undoing_keeps_what_the_user_changed_since() {
    let project = project();
    actions(&project, &[]);
    let edits = [(0, "opus", "sonnet"), (1, "big", "large"), (2, "o3", "o4"), (4, "exit 0", "true")];
    edits.iter().for_each(|&(at, old, new)| project.change(THEIRS[at].0, old, new));
    actions(&project, &["--undo"]);
    edits.iter().for_each(|&(at, old, new)| assert_eq!(project.text(THEIRS[at].0), THEIRS[at].1.replace(old, new)));
}

#[test]
fn a_file_that_it_cannot_read_is_left_alone() {
    let project = Project::new();
    project.put(".claude/settings.json", "{ \"hooks\": ");
    project.put(".git/hooks/pre-commit", "#!/usr/bin/env python3\n");
    if cfg!(unix) {
        project.nexus(&["init"]).assert_refused("not executable");
    }
    make_executable(&project);
    let run = project.nexus(&["init"]);
    run.assert_refused(".claude/settings.json was left as it is");
    run.assert_refused("not a shell script");
    assert_eq!(project.text(".claude/settings.json"), "{ \"hooks\": ");
}
