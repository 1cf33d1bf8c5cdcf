use std::fs;

use crate::common::{Sandbox, repository};

/// Each folder is what one release stored: the demo's home, its pack, and a repository with a plan.
#[test]
fn what_a_release_stored_still_opens() {
    for release in fs::read_dir(repository().join("crates/nexus/tests/stored")).unwrap() {
        let sandbox = Sandbox::on_sqlite();
        sandbox.tool(&["cp", "-R", &format!("{}/.", release.unwrap().path().display()), "."]);
        sandbox.json(&["pack", "verify", "pack.json", "--trust", "keys.json"]);
        sandbox.json(&["log", "audit", "--against", "pack.json"]);
        sandbox.json(&["wallet", "topup", "comet", "1"]);
        let wallets = sandbox.json(&["wallet", "list"]);
        assert_eq!(
            wallets.iter().find(|wallet| wallet["agent_name"] == "comet").unwrap()["balance"].to_string(),
            "9.02"
        );
        assert_eq!(sandbox.json(&["agent", "list"]).len(), 4);
        sandbox.assert_sound("keys.json");

        sandbox.tool(&["git", "init", "--quiet"]);
        fs::create_dir(sandbox.path(".git/nexus")).unwrap();
        fs::rename(sandbox.path("guard.db"), sandbox.path(".git/nexus/guard.db")).unwrap();
        // The plan is of another place and time.
        let moved = "UPDATE plans SET touched = unixepoch() * 1000, data = json_set(data, '$.worktree', ?)";
        let worktree = nexus_guard::Repo::find(&sandbox.path("")).unwrap().root().display().to_string();
        rusqlite::Connection::open(sandbox.path(".git/nexus/guard.db")).unwrap().execute(moved, [worktree]).unwrap();
        for (parameters, decision) in [("cents: number", "allow"), ("cents: number, currency: string", "block")] {
            sandbox.write("billing.ts", format!("export function charge({parameters}) {{}}\n"));
            assert_eq!(sandbox.json(&["status"])[0]["plans"][0]["decision"], decision);
        }
    }
}
