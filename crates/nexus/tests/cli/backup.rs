//! Backups and restores that are killed, run out of room, or read from a disk that takes no writes.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::common::{Run, Sandbox, files_under, repository};
use crate::log::{add_calls, with_calls};

const KILLS: u32 = 12;

fn with_two_projects() -> Sandbox {
    let home = with_calls(30);
    home.json(&["project", "create", "shop"]);
    home.json(&["--project", "shop", "wallet", "topup", "operator", "5"]);
    home
}

fn kill_after(home: &Sandbox, args: &[&str], delay: Duration) {
    let mut child = home.command(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    std::thread::sleep(delay);
    _ = child.kill();
    child.wait().unwrap();
}

/// The audit of each project, which names its identity, its size and its root.
fn audits(home: &Sandbox) -> [String; 2] {
    ["default", "shop"].map(|project| home.run(&["--project", project, "log", "audit"]).stdout)
}

#[test]
fn a_killed_backup_is_whole_or_refused() {
    let home = with_two_projects();
    let started = Instant::now();
    home.json(&["backup", "whole"]);
    let duration = started.elapsed();
    for kill in 0..KILLS {
        let folder = home.path(&format!("killed-{kill}")).display().to_string();
        kill_after(&home, &["backup", &folder], duration * kill / KILLS);
        let target = Sandbox::on_sqlite();
        let restore = target.run(&["restore", &folder]);
        if restore.code == 0 {
            assert_eq!(audits(&target), audits(&home));
        } else {
            assert!(!target.path("home").exists(), "{restore:?}");
        }
    }
}

#[test]
fn a_killed_restore_is_whole_or_refused_and_can_be_run_again() {
    let home = with_two_projects();
    home.json(&["backup", "copy"]);
    let folder = home.path("copy").display().to_string();
    let first_target = Sandbox::new();
    let started = Instant::now();
    first_target.json(&["restore", &folder]);
    let duration = started.elapsed();
    for kill in 0..KILLS {
        let target = Sandbox::new();
        kill_after(&target, &["restore", &folder], duration * kill / KILLS);
        if target.run(&["log", "list"]).code != 0 {
            target.json(&["restore", &folder]);
        }
        assert_eq!(audits(&target), audits(&home));
    }
}

fn first_release() -> String {
    repository().join("crates/nexus/tests/stored/1/home").display().to_string()
}

#[test]
fn a_restore_leaves_an_earlier_releases_backup_as_it_was() {
    let home = Sandbox::new();
    home.tool(&["cp", "-R", &first_release(), "earlier"]);
    let before = files_under(&home.path("earlier"));
    assert_eq!(home.json(&["restore", "earlier"])[0]["entries"], 25);
    assert!(files_under(&home.path("earlier")) == before);
}

#[test]
fn an_unfinished_copy_takes_no_new_identity() {
    let home = Sandbox::on_sqlite();
    fs::create_dir(home.path("home")).unwrap();
    home.write("home/unfinished.copy", "");
    home.run(&["key", "export"]).assert_refused("has not finished");
}

#[test]
fn a_restore_overwrites_nothing_of_another_log() {
    let (home, other) = (with_calls(1), crate::log::in_files(1));
    home.json(&["backup", "copy"]);
    let folder = home.path("copy").display().to_string();
    other.run(&["restore", &folder]).assert_refused("the target is in use");
    fs::remove_file(other.path("home/nexus.db")).unwrap();
    other.run(&["restore", &folder]).assert_refused("what is left of another log");
    home.run(&["restore", &folder]).assert_refused("it has this log already");
}

/// A limit on the size of files stands in for a full disk.
#[test]
#[cfg(target_os = "linux")]
fn a_backup_that_fills_its_disk_leaves_nothing() {
    let home = with_two_projects();
    for blocks in [1, 100, 300] {
        let script = format!(r#"trap '' XFSZ; ulimit -S -f {blocks}; exec "$0" backup copy"#);
        Run::of(&mut home.in_shell(&script), b"").assert_refused("no backup was made");
        assert_eq!(fs::read_dir(home.path("copy")).into_iter().flatten().count(), 0);
    }
}

#[test]
#[cfg(unix)]
fn a_read_only_home_can_be_audited_exported_and_restored() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    for has_crashed in [false, true] {
        let home = Sandbox::on_sqlite();
        add_calls(&home, 1);
        let mut client = home.proxy(&[]);
        client.call("pay", json!(2));
        if has_crashed {
            drop(client);
            fs::remove_file(home.path("home/nexus.db-shm")).unwrap();
        } else {
            client.finish();
        }
        home.tool(&["cp", "-R", &first_release(), "home/earlier"]);
        fs::create_dir(home.path("restored")).unwrap();
        home.tool(&["cp", env!("CARGO_BIN_EXE_nexus"), "nexus"]);
        home.tool(&["chmod", "-R", "a+rwX", "."]);
        home.tool(&["chmod", "-R", "a-w", "home"]);

        let run = |folder: &str, args: &[&str]| {
            let mut command = std::process::Command::new(home.path("nexus"));
            command.args(args).current_dir(home.path("")).env_clear().env("NEXUS_HOME", folder);
            // No mode holds root back.
            if home.path("").metadata().unwrap().uid() == 0 {
                command.uid(65_534);
            }
            Run::of(&mut command, b"")
        };
        assert!(run("home", &["log", "audit"]).stdout.contains("all 6 entries"));
        assert_eq!(run("home", &["pack", "export", "last", "--disclose"]).code, 0);
        assert!(run("restored", &["restore", "home"]).stdout.contains("copied and audited 6 entries"));
        assert!(run("home/earlier", &["log", "audit"]).stdout.contains("all 25 entries"));
        assert_eq!(run("home/earlier", &["log", "retain", "--days", "1"]).code, 2);
        assert_eq!(run("home", &["key", "rotate"]).code, 2);
        assert_eq!(run("home", &["token", "create", "--role", "viewer"]).code, 2);
        home.tool(&["chmod", "-R", "u+w", "home"]);
    }
}

#[test]
fn a_read_only_postgres_can_be_audited_and_backed_up() {
    let home = with_calls(2);
    let Some((_, database)) = home.1.rsplit_once('/') else { return };
    home.psql(&format!("ALTER DATABASE {database} SET default_transaction_read_only = on"));
    assert_eq!(home.json(&["log", "audit"])[0]["entries"], 6);
    assert_eq!(home.json(&["backup", "copy"])[0]["entries"], 6);
    home.pack("last");
    assert!(crate::losses::complaint(&home, "database").contains("takes no writes"));
}
