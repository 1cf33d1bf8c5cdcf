//! Erasing content after a time, and pruning entries into an archive.

use jiff::Timestamp;
use serde_json::json;

use crate::common::{Sandbox, eventually};
use crate::log::{add_calls, with_calls};
use crate::mcp::call;
use crate::reports::repeat_first_call;

fn prune(home: &Sandbox, archive: &str) -> u64 {
    // Times in the log are whole milliseconds.
    std::thread::sleep(std::time::Duration::from_millis(5));
    let before = Timestamp::now().to_string();
    home.json(&["log", "prune", "--before", &before, "--archive", archive])[0]["pruned"].as_u64().unwrap()
}

#[test]
fn old_content_is_erased_by_the_setting_and_by_a_proxy() {
    let home = with_calls(1);
    repeat_first_call(&home, &["2025-01-01T00:00:00Z"]);
    assert_eq!(home.json(&["log", "retain"])[0]["days"], json!(null));
    assert_eq!(home.json(&["log", "retain", "--days", "30"])[0]["erased"], 2);

    repeat_first_call(&home, &["2025-01-02T00:00:00Z"]);
    let _proxy = home.proxy(&[]);
    eventually(|| home.logged("erasure").len() == 2);
    let recent = home.reported(&["--since", "2025-06-01"], &["trace_id"]).remove(0);
    assert_eq!(home.pack(&recent)["disclosures"].as_array().unwrap().len(), 2);
}

#[test]
fn after_a_pruning_the_tree_proofs_balances_and_audits_hold() {
    let home = with_calls(3);
    home.json(&["wallet", "topup", "operator", "5"]);
    home.json(&["key", "rotate"]);
    home.write("early", home.run(&["log", "checkpoint"]).stdout);
    let archived_trace = home.reported(&[], &["trace_id"]).remove(0);
    let mut client = home.proxy(&[]);
    client.send(call(9, "ask", json!({}))).next();
    add_calls(&home, 1);
    let (keys, wallets) = (home.keys(), home.json(&["wallet", "list"]));

    // The rotation stays, and the call that is open, and the last entry, which shows where the next period begins.
    assert_eq!(prune(&home, "first.json"), 9 + 1);
    client.send(json!({ "jsonrpc": "2.0", "id": "9", "result": { "action": "accept" } })).next();
    add_calls(&home, 2);
    home.json(&["log", "audit", "--against", "early"]);
    assert_eq!(home.json(&["wallet", "list"]), wallets);
    assert_eq!(
        home.reported(&[], &["tool", "outcome"]),
        ["ask completed", "pay completed", "pay completed", "pay completed"]
    );
    assert_eq!(home.run(&["report", "--since", "2020-01-01"]).code, 1);
    home.run(&["pack", "export", &archived_trace]).assert_refused("archive");
    home.run(&["log", "show", "1"]).assert_refused("archive");
    home.run(&["pack", "export", "--since", "2020-01-01"]).assert_refused("archive");
    home.assert_sound(&keys);

    home.write("second.json.partial", "what a killed run left");
    assert!(prune(&home, "second.json") > 0);
    assert!(!home.path("second.json.partial").exists());
    home.json(&["log", "audit", "--against", "first.json"]);
    home.write("policy.toml", "agents.'*'.tools = ['*']");
    assert!(home.run(&["policy", "check", "policy.toml"]).stdout.contains("in an archive pack"));
    let calls_in =
        |archive| home.json(&["pack", "verify", archive, "--trust", &keys])[0]["period"]["totals"]["calls"].clone();
    assert_eq!([calls_in("first.json"), calls_in("second.json")], [5, 2]);
    assert!(std::fs::read_to_string(home.path("first.json")).unwrap().contains("a-secret-payee"));
    home.run(&["log", "prune", "--before", "2021-01-01", "--archive", "first.json"])
        .assert_refused("never overwritten");
    home.json(&["backup", "copy"]);
}

#[test]
fn a_call_that_is_dated_before_the_last_archive_keeps_its_content_in_the_next() {
    let home = with_calls(1);
    prune(&home, "first.json");
    repeat_first_call(&home, &["2025-01-01T00:00:00Z"]);
    add_calls(&home, 1);
    prune(&home, "second.json");
    assert_eq!(std::fs::read_to_string(home.path("second.json")).unwrap().matches("a-secret-payee").count(), 2);
}

#[test]
fn a_pruning_hides_no_other_loss() {
    let home = crate::log::in_files(2);
    home.json(&["key", "revoke", "did:example:thief#key-1"]);
    add_calls(&home, 1);
    prune(&home, "archive.json");
    let database = rusqlite::Connection::open(home.path("home/nexus.db")).unwrap();
    database.execute_batch("UPDATE entries SET leaf = '' WHERE kind = 'revocation'").unwrap();
    let audit = home.run(&["log", "audit"]);
    assert!(audit.code == 1 && audit.stdout.contains("more entries are missing"), "{audit:?}");
}
