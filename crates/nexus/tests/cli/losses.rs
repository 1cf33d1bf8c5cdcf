//! A database that has lost its latest entries, or all of them, and a home that has lost a key.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::common::{Run, Sandbox, files_under};
use crate::log::{add_calls, in_files, with_calls};

/// The database as it is now, as a file or as a dump.
fn snapshot(home: &Sandbox) -> Vec<u8> {
    if home.is_on_postgres() {
        Run::of(Command::new("pg_dump").args([&home.1, "--clean"]), b"").stdout.into_bytes()
    } else {
        fs::read(home.path("home/nexus.db")).unwrap()
    }
}

fn put_back(home: &Sandbox, snapshot: &[u8]) {
    if home.is_on_postgres() {
        home.psql(str::from_utf8(snapshot).unwrap());
    } else {
        home.write("home/nexus.db", snapshot);
    }
}

fn remove_database(home: &Sandbox) {
    if home.is_on_postgres() {
        home.psql("DROP SCHEMA nexus CASCADE");
    } else {
        fs::remove_file(home.path("home/nexus.db")).unwrap();
    }
}

/// What `doctor` says of one check, which must have failed.
#[track_caller]
pub fn complaint(home: &Sandbox, check: &str) -> String {
    let run = home.run(&["doctor", "--model", "none", "--json"]);
    let line = run.lines().into_iter().find(|line| line["check"] == check).unwrap();
    assert_eq!((run.code, &line["ok"]), (1, &json!(false)), "{run:?}");
    line["detail"].as_str().unwrap().to_owned()
}

#[test]
fn an_older_database_signs_nothing_until_its_operator_logs_the_loss() {
    let home = with_calls(1);
    let older = snapshot(&home);
    add_calls(&home, 2);
    home.run(&["log", "resume"]).assert_refused("not behind");
    put_back(&home, &older);

    let fault = "it has 3 entries, and it had 9";
    for command in ["proxy -- true", "backup copy", "log checkpoint", "pack export last", "key rotate", "wallet list"] {
        home.run(&Vec::from_iter(command.split(' '))).assert_refused(fault);
    }
    assert!(complaint(&home, "database").contains(fault));
    let listed = home.run(&["log", "list"]);
    assert_eq!((listed.code, listed.stdout.lines().count()), (1, 3));

    let resumed = &home.json(&["log", "resume", "--reason", "the disk died"])[0];
    assert_eq!((&resumed["entries_kept"], &resumed["entries_signed"]), (&json!(3), &json!(9)));
    add_calls(&home, 1);
    assert_eq!(home.logged("resumption"), ["the log went on with 3 of the 9 entries that it had signed"]);
    assert_eq!(home.json(&["log", "audit"])[0]["losses"][0]["index"], 3);
    home.assert_sound(&home.keys());
}

#[test]
fn a_rollback_shows_under_another_address_of_the_database() {
    let mut home = with_calls(1);
    if !home.is_on_postgres() {
        return;
    }
    let older = snapshot(&home);
    add_calls(&home, 2);
    put_back(&home, &older);
    home.1 += "?sslmode=disable";
    home.run(&["proxy", "--", "true"]).assert_refused("it has 3 entries, and it had 9");
    assert_eq!(home.run(&["log", "audit"]).code, 1);
    assert_eq!(home.json(&["log", "resume"])[0]["entries_signed"], 9);
    add_calls(&home, 1);
    home.assert_sound(&home.keys());

    home.1.clear();
    assert!(home.run(&["key", "export"]).stderr.contains("check NEXUS_DATABASE_URL"));
}

#[test]
fn an_audit_with_no_mark_says_what_it_cannot_see() {
    let home = in_files(1);
    assert_eq!(home.run(&["log", "audit"]).stderr, "");
    fs::remove_file(home.path("home/published.checkpoint")).unwrap();
    assert!(home.run(&["log", "audit"]).stderr.contains("a rollback would not show"));
}

#[test]
fn a_lost_rotation_is_named_when_the_log_goes_on() {
    let home = with_calls(1);
    home.json(&["backup", "copy"]);
    home.json(&["key", "rotate"]);
    remove_database(&home);
    home.run(&["restore", "copy"]);
    assert!(home.run(&["log", "resume"]).stderr.contains("a key rotation was among the lost entries"));
}

#[test]
fn content_that_is_gone_with_no_erasure_is_damage_until_it_is_given_up() {
    let home = with_calls(3);
    let sql = "DELETE FROM contents WHERE position IN (2, 3, 5)";
    if home.is_on_postgres() {
        home.psql(sql);
    } else {
        rusqlite::Connection::open(home.path("home/nexus.db")).unwrap().execute_batch(sql).unwrap();
    }
    let audit = home.run(&["log", "audit"]);
    assert!(audit.code == 1 && audit.stdout.contains("is gone, and no erasure is logged"), "{audit:?}");
    home.run(&["backup", "copy"]).assert_refused("is gone");
    home.json(&["log", "erase", "--before", "9999-01-01"]);
    assert_eq!(home.logged("erasure").len(), 3);
    home.json(&["backup", "copy"]);
}

#[test]
fn doctor_reads_the_settings_that_would_stop_a_proxy() {
    let home = with_calls(1);
    home.write("home/anchors.toml", "[[rfc3116]]\nurl = 'http://127.0.0.1:1'");
    assert!(complaint(&home, "anchors").contains("rfc3116"));
}

#[test]
fn a_running_proxy_signs_nothing_on_a_database_that_was_rolled_back() {
    let home = with_calls(1);
    if !home.is_on_postgres() {
        return;
    }
    let mut running = home.proxy(&[]);
    running.call("pay", json!(1));
    let checkpoint = home.psql("SELECT checkpoint FROM head");
    add_calls(&home, 1);
    // As after a failover to a standby that lagged: the log is just as this proxy left it.
    home.psql(&format!(
        "DELETE FROM contents WHERE position >= 6; DELETE FROM entries WHERE position >= 6;
         UPDATE head SET checkpoint = '{}\n'",
        checkpoint.trim_end()
    ));
    assert_eq!(running.call("pay", json!(2))["error"]["code"], 7003);
}

#[test]
fn a_write_ahead_log_that_was_cut_after_a_crash_is_noticed_and_kept() {
    let home = in_files(0);
    let mut client = home.proxy(&[]);
    for number in 0..25 {
        client.call("pay", json!(number));
    }
    drop(client);
    let whole = fs::read(home.path("home/nexus.db-wal")).unwrap();
    home.write("home/nexus.db-wal", &whole[..whole.len() / 5]);

    let audit = home.run(&["log", "audit"]);
    assert!(audit.code == 1 && audit.stdout.contains("and it had 75"), "{audit:?}");
    home.run(&["proxy", "--", "true"]).assert_refused("and it had 75");
    home.write("home/nexus.db-wal", &whole);
    assert_eq!(home.json(&["log", "audit"])[0]["entries"], 75);
}

#[test]
fn a_database_that_is_gone_is_not_replaced_by_a_new_identity() {
    let home = with_calls(1);
    let did = home.did();
    home.json(&["backup", "copy"]);
    add_calls(&home, 1);
    remove_database(&home);
    for command in ["proxy -- true", "key export", "log list", "token create --role viewer", "backup again"] {
        home.run(&Vec::from_iter(command.split(' '))).assert_refused("nexus restore BACKUP");
    }

    let restored = home.run(&["restore", "copy"]);
    assert!(restored.code == 1 && restored.stdout.contains("it has 3 entries, and it had 6"), "{restored:?}");
    home.json(&["log", "resume"]);
    add_calls(&home, 1);
    assert_eq!(home.did(), did);
    home.assert_sound(&home.keys());
}

#[test]
fn keys_alone_show_that_there_was_a_log() {
    let home = in_files(1);
    fs::remove_file(home.path("home/published.checkpoint")).unwrap();
    home.write("home/nexus.db", "");
    home.run(&["key", "export"]).assert_refused(".key shows that there was a log");
}

#[test]
fn a_project_that_is_gone_is_not_made_again_and_can_be_restored_alone() {
    let home = in_files(1);
    home.json(&["project", "create", "shop"]);
    home.json(&["--project", "shop", "wallet", "topup", "operator", "5"]);
    home.json(&["backup", "copy"]);
    add_calls(&home, 1);
    fs::remove_dir_all(home.path("home/projects/shop")).unwrap();
    home.run(&["--project", "shop", "key", "export"]).assert_refused("`shop` is a project");
    assert!(complaint(&home, "database").contains("in the project shop"));

    let restored = home.json(&["restore", "copy"]);
    assert_eq!(
        [&restored[0]["kept"], &restored[0]["entries"], &restored[1]["kept"]],
        [&json!(true), &json!(6), &json!(false)]
    );
    home.json(&["doctor", "--model", "none"]);
}

#[test]
fn backup_and_doctor_name_a_key_that_is_missing() {
    for is_content_key in [true, false] {
        let home = with_calls(1);
        let signing_key = home.json(&["key", "list"])[0]["key"].as_str().unwrap().to_owned();
        let name = if is_content_key { "content" } else { &signing_key };
        let expected = if home.is_on_postgres() {
            home.psql(&format!("DELETE FROM secrets WHERE name = '{name}'"));
            format!("`{name}`")
        } else {
            fs::remove_file(home.path(&format!("home/keys/{name}.key"))).unwrap();
            format!("{name}.key")
        };
        home.run(&["backup", "copy"]).assert_refused(&expected);
        assert!(!home.path("copy").exists());
        assert!(complaint(&home, "keys").contains(&expected));
        // With no signing key it may be an auditor's copy. A home that cannot read its content is not intact.
        let audit = home.run(&["log", "audit"]);
        assert_eq!(audit.code, i32::from(is_content_key), "{audit:?}");
        assert!((audit.stdout + &audit.stderr).contains(&expected));
    }
}

#[test]
fn another_homes_content_key_seals_nothing() {
    let (home, other) = (in_files(1), in_files(1));
    fs::copy(other.path("home/keys/content.key"), home.path("home/keys/content.key")).unwrap();
    assert_eq!(home.proxy(&[]).call("pay", json!({}))["error"]["code"], 7003);
    assert!(complaint(&home, "keys").contains("is not the key of this log's content"));
}

#[test]
fn a_command_that_reads_creates_nothing() {
    let home = Sandbox::new();
    let commands = "log list; log audit; log show last; log checkpoint; log prove --entry 0; log erase last; log resume; \
        pack export last; key rotate; token list; tool list; project list; agent list; wallet list; \
        wallet history operator; review list; peer list; member list; backup copy";
    for command in commands.split("; ") {
        home.run(&Vec::from_iter(command.split(' '))).assert_refused("there is no log in");
    }
    assert!(home.run(&["doctor", "--model", "none"]).stdout.contains("there is no log in"));
    assert_eq!(fs::read_dir(home.path("")).unwrap().count(), 0);
    if home.is_on_postgres() {
        assert_eq!(home.psql("SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'nexus%'"), "0\n");
    }

    add_calls(&home, 1);
    let before = files_under(&home.path("home"));
    for command in ["log list", "log audit", "log checkpoint", "pack export last", "key list", "project list"] {
        home.json(&Vec::from_iter(command.split(' ')));
    }
    assert!(files_under(&home.path("home")) == before);
}
