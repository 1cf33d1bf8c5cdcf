use std::fs;

use crate::common::{Run, Sandbox};

#[test]
fn the_story_holds_and_its_home_can_be_kept() {
    let sandbox = Sandbox::on_sqlite();
    let steps = sandbox.json(&["demo", "--keep", "home"]);
    assert!(steps.len() > 10 && steps.iter().all(|step| step["ok"] == true));
    sandbox.assert_sound(&sandbox.keys());
    sandbox.run(&["demo", "--keep", "home"]).assert_refused("not a new or empty folder");
}

#[test]
fn the_red_team_is_computed() {
    let sandbox = Sandbox::new();
    // The rules alone cannot tell that all honest answers agree.
    assert_eq!(sandbox.run(&["demo", "red-team", "--model", "none"]).code, 1);
    assert!(
        sandbox.json(&["demo", "red-team"]).iter().all(|row| (row["verdict"] == "pass") != (row["cheats"] == true))
    );
    assert!(!sandbox.path("home").exists());
}

#[test]
fn the_doctor_says_how_to_fix_each_fault() {
    let sandbox = Sandbox::on_sqlite();
    let failed = |args: &[&str]| {
        let checks = Run::of(sandbox.command(args).env("HF_HUB_CACHE", "empty"), b"").lines();
        checks
            .iter()
            .filter(|check| check["fix"].is_string())
            .map(|check| check["check"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    sandbox.tool(&["git", "init", "--quiet"]);
    assert_eq!(failed(&["doctor", "--json"]), ["model", "hooks"]);
    sandbox.json(&["init"]);
    assert_eq!(failed(&["doctor", "--json", "--model", "none"]), [""; 0]);

    let (mut store, tomorrow) = (sandbox.store(), jiff::Timestamp::now() + jiff::SignedDuration::from_hours(24));
    store.write_at(|| tomorrow, |tx| tx.record("trace", &nexus_evidence::body::Erasure { pieces: 1 }, &[])).unwrap();
    fs::remove_dir_all(sandbox.path("home/keys")).unwrap();
    assert_eq!(failed(&["doctor", "--json", "--model", "none"]), ["keys", "clock"]);
}
