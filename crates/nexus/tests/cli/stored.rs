use std::fs;
use std::path::Path;

use crate::common::{Sandbox, repository};

fn assert_whole(sandbox: &Sandbox, release: &Path) {
    let period = release.join("period.json");
    if period.exists() {
        let period = period.to_str().unwrap();
        let signed = sandbox.json(&["pack", "verify", period, "--trust", "keys.json"]);
        sandbox.json(&["log", "audit", "--against", period]);
        assert_eq!(signed[0]["period"]["totals"]["calls"], sandbox.reported(&[], &["tool"]).len());
        assert_eq!(sandbox.reported(&["--agent", "clerk", "--outcome", "completed"], &["cost"]).last().unwrap(), "5");
    }
    sandbox.json(&["pack", "verify", "pack.json", "--trust", "keys.json"]);
    sandbox.json(&["log", "audit", "--against", "pack.json"]);
    sandbox.json(&["wallet", "topup", "comet", "1"]);
    let wallets = sandbox.json(&["wallet", "list"]);
    let cheat = wallets.iter().find(|wallet| wallet["agent_name"] == "comet").unwrap();
    assert_eq!(cheat["balance"], if release.ends_with("1") { 9.02 } else { 9.0 });
    assert_eq!(sandbox.json(&["agent", "list"]).len(), 4);
    assert!(!sandbox.reported(&[], &["tool"]).is_empty());
    sandbox.assert_sound("keys.json");
    sandbox.json(&["backup", "copy"]);
}

/// The dump has the same log as the release's home, and then a new key and a second project.
#[test]
fn what_a_release_stored_in_postgres_still_opens() {
    for release in fs::read_dir(repository().join("crates/nexus/tests/stored")).unwrap() {
        let (release, sandbox) = (release.unwrap().path(), Sandbox::new());
        if !sandbox.is_on_postgres() {
            return;
        }
        sandbox.psql(&fs::read_to_string(release.join("postgres.sql")).unwrap());
        for name in ["pack.json", "keys.json"] {
            fs::copy(release.join(name), sandbox.path(name)).unwrap();
        }
        assert_whole(&sandbox, &release);
        assert_eq!(sandbox.json(&["--project", "shop", "wallet", "history", "operator"])[0]["amount"], 5.0);
    }
}

/// Each folder is what one release stored: the demo's home, its pack, and a repository with a plan.
#[test]
fn what_a_release_stored_still_opens() {
    for release in fs::read_dir(repository().join("crates/nexus/tests/stored")).unwrap() {
        let (release, sandbox) = (release.unwrap().path(), Sandbox::on_sqlite());
        sandbox.tool(&["cp", "-R", &format!("{}/.", release.display()), "."]);
        assert_whole(&sandbox, &release);

        sandbox.tool(&["git", "init", "--quiet"]);
        if release.ends_with("1") {
            fs::create_dir(sandbox.path("guard")).unwrap();
            fs::rename(sandbox.path("guard.db"), sandbox.path("guard/guard.db")).unwrap();
        }
        fs::rename(sandbox.path("guard"), sandbox.path(".git/nexus")).unwrap();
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
