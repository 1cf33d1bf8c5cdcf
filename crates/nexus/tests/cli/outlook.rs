//! The status shows what a plan would be told now, with the write that waits for a person.

use serde_json::{Value, json};

use crate::worktree::Project;

fn only_plan(project: &Project) -> Value {
    let mut status = project.nexus(&["status", "--json"]).lines().remove(0);
    assert_eq!(status["plans"].as_array().unwrap().len(), 1, "{status}");
    status["plans"][0].take()
}

#[test]
fn a_stopped_write_is_checked_against_the_code_as_it_is_now() {
    let project = Project::new();
    let agent = project.agent("b");
    agent.read("src/users.ts");
    project.change("src/users.ts", "id: string", "id: number");
    for verdict in ["deny", "deny", "ask"] {
        agent.edit("src/page.ts", "'page'", "getUser('1')").is(verdict, &[]);
    }
    let plan = only_plan(&project);
    assert_eq!(plan["decision"], "escalate");
    assert!(plan["proposed"][0]["diff"].as_str().unwrap().contains("getUser('1')"), "{plan}");

    project.change("src/users.ts", "id: number", "id: boolean");
    let plan = only_plan(&project);
    assert_eq!(plan["decision"], "block");
    assert!(plan["replan"]["changes"][0]["after"].as_str().unwrap().contains("boolean"), "{plan}");

    project.change("src/users.ts", "id: boolean", "id: string");
    assert_eq!(only_plan(&project)["decision"], "allow");
}

#[test]
fn a_stopped_git_command_is_let_go_with_the_work_that_it_would_take() {
    let project = Project::new();
    project.change("src/users.ts", "return 1", "return 2");
    project.agent("b").shell("git reset --hard").is("deny", &["would-discard"]);
    assert_eq!(only_plan(&project)["decision"], "block");
    project.commit("a person");
    assert_eq!(only_plan(&project)["decision"], "allow");
}

#[test]
fn another_write_to_a_protected_file_is_another_escalation() {
    let project = Project::new();
    project.put(".nexus.toml", "protected = ['*.sql']\n");
    let plan = project.declare("a", "src/users.ts#getUser", "src/page.ts");
    let propose = |text: &str| {
        project.put(".git/proposal", text);
        project.nexus(&["plan", "check", &plan, "--write", "up.sql", "--from", ".git/proposal"]);
        only_plan(&project)
    };
    let (first, second) = (propose("SELECT 1;\n"), propose("DROP TABLE users;\n"));
    assert_eq!(second["proposed"][0]["diff"], "@@ line 1\n+DROP TABLE users;");
    assert_ne!(first["escalation"], second["escalation"]);
    assert_eq!(first["escalation"], propose("SELECT 1;\n")["escalation"]);
}

#[test]
fn no_copy_is_kept_of_a_stopped_write_to_an_ignored_file() {
    let project = Project::new();
    project.put(".gitignore", ".env\n");
    project.put(".nexus.toml", "protected = ['.env']\n");
    project.put(".env", "KEY=hunter2\n");
    project.agent("b").write(".env", "KEY=hunter3\n").is("ask", &["protected-path"]);
    assert_eq!(only_plan(&project)["proposed"], json!([{ "path": ".env", "diff": null, "is_cut": false }]));
    assert_eq!(project.bash("", "grep -rl hunter .git/nexus || true").stdout, "");
}
