//! A repository that keeps its references in a reftable, where the file `HEAD` names no branch.

use crate::worktree::Project;

#[test]
fn a_switch_of_branch_is_named() {
    let project = Project::new();
    std::fs::remove_dir_all(project.file(".git")).unwrap();
    let made = project.try_git(&["init", "--quiet", "--initial-branch", "main", "--ref-format", "reftable"]);
    if made.stderr.contains("unknown option") {
        return eprintln!("skipped: a reftable needs git 2.45");
    }
    project.git(&["config", "user.name", "Local"]);
    project.git(&["config", "user.email", "local@example.com"]);
    project.commit("Local");
    project.git(&["switch", "--quiet", "--create", "next"]);
    project.change("src/users.ts", "id: string", "id: number");
    project.commit("Grace Hopper");
    let plan = project.declare("b", "src/users.ts#getUser", "src/users.ts");
    project.git(&["switch", "--quiet", "main"]);
    let change = project.expect(&plan, "block");
    assert!(change["by"].as_str().unwrap().contains("from next to main"), "{change}");
}
