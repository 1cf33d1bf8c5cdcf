//! The log's audit, its keys, and the content beside it.

use std::fs;

use rusqlite::Connection;
use serde_json::json;

use crate::common::Sandbox;

pub fn with_calls(count: usize) -> Sandbox {
    let home = Sandbox::new();
    add_calls(&home, count);
    home
}

pub fn in_files(count: usize) -> Sandbox {
    let home = Sandbox::on_sqlite();
    add_calls(&home, count);
    home
}

pub fn add_calls(home: &Sandbox, count: usize) {
    let mut client = home.proxy(&[]);
    (0..count).for_each(|_| drop(client.call("pay", json!({ "to": "a-secret-payee" }))));
    client.finish();
}

fn database(home: &Sandbox) -> Connection {
    Connection::open(home.path("home/nexus.db")).unwrap()
}

#[track_caller]
fn assert_damaged(home: &Sandbox, options: &[&str], fault: &str) {
    let run = home.run(&[&["log", "audit"], options].concat());
    assert!(run.code == 1 && run.stdout.contains(fault), "expected `{fault}`: {run:?}");
}

#[test]
fn an_audit_finds_an_edited_dropped_or_reordered_entry() {
    for (sql, fault) in [
        ("UPDATE entries SET leaf = replace(leaf, 'COMPLETED', 'FAILED')", "entry 2 was edited"),
        ("UPDATE entries SET trace_id = 'hidden' WHERE position = 4", "entry 4 was edited"),
        ("UPDATE entries SET time = 0 WHERE position = 1", "entry 1 was edited"),
        ("UPDATE entries SET agent = 'another' WHERE position = 3", "entry 3 was edited"),
        ("UPDATE entries SET agent = NULL, tool = NULL WHERE position = 3", "entry 3 was edited"),
        ("UPDATE entries SET leaf = '' WHERE position = 4", "entry 4 was dropped"),
        ("DELETE FROM entries WHERE position = 3", "entry 3 was dropped"),
        ("DELETE FROM entries WHERE position > 5", "from 6 on were dropped"),
        (
            "UPDATE entries SET position = -position WHERE position IN (1, 2); UPDATE entries SET position = 3 + position WHERE position < 0",
            "order was changed",
        ),
        (
            "UPDATE head SET checkpoint = replace(checkpoint, char(10) || '9' || char(10), char(10) || '6' || char(10))",
            "not signed",
        ),
        ("DELETE FROM head", "no checkpoint"),
    ] {
        let home = in_files(3);
        database(&home).execute_batch(sql).unwrap();
        assert_damaged(&home, &[], fault);
    }
}

#[test]
fn a_damaged_log_is_never_signed_again() {
    let home = in_files(2);
    database(&home).execute_batch("DELETE FROM entries WHERE position = 5").unwrap();
    home.run(&["proxy", "--", "true"]).assert_refused("the log is damaged");
    home.run(&["pack", "export", "last"]).assert_refused("the log is damaged");
}

#[test]
fn an_audit_finds_a_rollback_and_a_fork() {
    let home = in_files(1);
    fs::copy(home.path("home/nexus.db"), home.path("backup")).unwrap();
    home.write("early", home.run(&["log", "checkpoint"]).stdout.replace('\n', "\r\n"));
    add_calls(&home, 1);
    home.write("later.json", home.pack("last").to_string());
    home.json(&["log", "audit", "--against", "early", "--against", "later.json"]);

    fs::copy(home.path("backup"), home.path("home/nexus.db")).unwrap();
    assert_damaged(&home, &[], "rolled back");
    fs::remove_file(home.path("home/published.checkpoint")).unwrap();
    assert_damaged(&home, &["--against", "later.json"], "it has 3 entries, and it had 6");
    add_calls(&home, 2);
    assert_damaged(&home, &["--against", "later.json"], "first 6 entries are not those that were signed");
}

#[test]
fn entries_are_found_by_trace_and_time() {
    let home = with_calls(1);
    add_calls(&home, 1);
    let all = home.json(&["log", "list"]);
    let (time, trace) = (all[3]["time"].as_str().unwrap(), all[0]["trace_id"].as_str().unwrap());
    assert_eq!(home.json(&["log", "list", "--since", time]), all[3..]);
    assert_eq!(home.json(&["log", "list", "--since", "2020-01-01", "--until", time]), all[..3]);
    assert_eq!(home.json(&["log", "list", "--trace", trace.trim_start_matches("urn:uuid:")]), all[..3]);
    home.run(&["log", "show", "absent"]).assert_refused("there is no trace `absent`");
}

#[test]
fn a_newer_database_is_refused() {
    let home = in_files(0);
    database(&home).pragma_update(None, "user_version", 99).unwrap();
    home.run(&["log", "list"]).assert_refused("schema version 99");
}

#[test]
fn old_packs_verify_after_a_rotation_and_a_revoked_key_is_not_trusted() {
    let home = with_calls(1);
    let (old_pack, mut running) = (home.pack("last"), home.proxy(&[]));
    fs::rename(home.keys(), home.path("old.json")).unwrap();
    running.call("pay", json!({}));
    home.json(&["key", "rotate"]);
    running.call("pay", json!({}));
    let new_pack = home.pack("last");
    assert!(new_pack["entries"][0]["entry"]["envelope"]["signers"][0]["kid"].as_str().unwrap().ends_with("#key-2"));
    for trust in ["old.json", &home.keys()] {
        assert_eq!([home.faults(&old_pack, trust), home.faults(&new_pack, trust)], [[""; 0]; 2]);
    }

    home.run(&["key", "revoke", "did:nexus:typo#key-1"]).assert_refused("not the name of a key");
    home.json(&["key", "revoke", &format!("{}#key-1", home.did())]);
    assert_eq!(home.faults(&old_pack, &home.keys()), ["trust"]);
    assert_eq!(home.faults(&home.pack("last"), "old.json"), ["trust"]);
    home.json(&["key", "revoke", &format!("{}#key-2", home.did())]);
    let states: Vec<_> = home.json(&["key", "list"]).iter().map(|key| key["state"].clone()).collect();
    assert_eq!(states, ["revoked", "revoked", "current"]);
    home.assert_sound(&home.keys());
}

#[test]
fn content_is_encrypted_and_can_be_erased() {
    let home = in_files(2);
    let stored =
        || ["nexus.db", "nexus.db-wal"].map(|name| fs::read(home.path("home").join(name)).unwrap_or_default()).concat();
    let has = |bytes: &[u8]| stored().windows(bytes.len()).any(|window| window == bytes);
    let sealed: Vec<u8> =
        database(&home).query_row("SELECT sealed FROM contents WHERE position = 3", [], |row| row.get(0)).unwrap();
    assert!(!has(b"a-secret-payee") && has(&sealed));
    let hashes = [0, 3]
        .map(|index| home.json(&["log", "show", &index.to_string()])[0]["envelope"]["payload"]["args_hash"].clone());
    assert_ne!(hashes[0], hashes[1]);

    assert_eq!(home.json(&["log", "erase", "last"])[0]["erased"], 2);
    assert!(!has(&sealed) && home.pack("last").get("disclosures").is_none());
    assert_eq!(home.json(&["log", "erase", "--before", "9000-01-01"])[0]["erased"], 2);
    home.assert_sound(&home.keys());
}

#[test]
fn a_lost_content_key_is_not_replaced_while_content_needs_it() {
    let home = in_files(1);
    fs::remove_file(home.path("home/keys/content.key")).unwrap();
    assert_eq!(home.proxy(&[]).call("pay", json!({}))["error"]["code"], 7003);
    home.json(&["log", "erase", "--before", "9000-01-01"]);
    add_calls(&home, 1);
    home.assert_sound(&home.keys());
}

#[test]
#[cfg(unix)]
fn secrets_are_for_their_owner_alone() {
    use std::os::unix::fs::PermissionsExt;
    let home = in_files(1);
    let keys = fs::read_dir(home.path("home/keys")).unwrap().map(|file| file.unwrap().path());
    let modes: Vec<_> = keys
        .chain([home.path("home/nexus.db")])
        .map(|path| path.metadata().unwrap().permissions().mode() & 0o777)
        .collect();
    assert_eq!(modes, [0o600; 3]);
}

#[test]
fn an_agents_public_key_can_be_printed_again() {
    let home = Sandbox::new();
    assert_eq!(home.json(&["key", "new", "agent.key"]), home.json(&["key", "export", "--agent-key", "agent.key"]));
}
