//! `nexus report`, and following the log.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use jiff::Timestamp;
use serde_json::json;

use crate::common::{Run, Sandbox};
use crate::log::{add_calls, with_calls};
use crate::mcp::call;
use crate::policy::{POLICY, pay, start, with_policy};

/// Logs a copy of the log's first call as made at each of these times.
pub fn repeat_first_call(home: &Sandbox, times: &[&str]) {
    let mut store = home.store();
    let first = store.read(|log| log.entries_from(0, 3)).unwrap();
    let [content, output] = [0, 2].map(|index| store.read(|log| log.contents(&first[index])).unwrap());
    for time in times {
        let time: Timestamp = time.parse().unwrap();
        let copy = |tx: &mut nexus_store::Tx| {
            use nexus_evidence::body::{Acceptance, Execution, Intent};
            let trace = nexus_store::new_trace_id();
            let intent = tx.record(&trace, &first[0].envelope.body::<Intent>()?, &[])?;
            tx.keep(&intent, &content[0])?;
            let intent_hash = intent.envelope.hash;
            let acceptance = tx.record(&trace, &Acceptance { intent_hash, ..first[1].envelope.body()? }, &[&intent])?;
            let acceptance_hash = Some(acceptance.envelope.hash);
            let execution = Execution { intent_hash, acceptance_hash, ..first[2].envelope.body()? };
            let execution = tx.record(&trace, &execution, &[&acceptance])?;
            tx.keep(&execution, &output[0])
        };
        store.write_at(|| time, copy).unwrap();
    }
}

#[test]
fn a_call_is_one_row_and_a_refusal_costs_nothing() {
    let home = with_policy(POLICY);
    let mut clerk = start(&home, &["--agent", "clerk"]);
    pay(&mut clerk, json!(0.1));
    pay(&mut clerk, json!(0.2));
    pay(&mut clerk, json!(61));
    let mut other = start(&home, &["--agent", "other"]);
    let mut retry = call(2, "confirm", json!({}));
    retry["params"]["requestState"] = other.call("confirm", json!({}))["result"]["requestState"].clone();
    retry["params"]["inputResponses"] = json!({ "sure": { "action": "accept" } });
    other.send(retry).next();
    other.call("=HYPERLINK(\"x\")\n\u{1b}[2J", json!({}));

    let rows = |options: &[&str]| home.reported(options, &["agent", "outcome", "cost"]);
    assert_eq!(rows(&["--agent", "clerk"]), ["clerk completed 0.1", "clerk completed 0.2", "clerk refused 0"]);
    assert_eq!(rows(&["--tool", "confirm"]), ["other completed 60"]);
    assert_eq!(rows(&["--agent", "clerk", "--tool", "confirm"]), [""; 0]);
    assert_eq!(rows(&["--outcome", "refused"]), ["clerk refused 0", "other refused 0"]);
    assert_eq!(home.reported(&["--by", "agent"], &["agent", "calls", "cost"]), ["clerk 3 0.3", "other 2 60"]);
    let table = home.run(&["report"]).stdout;
    assert!(
        table.contains("5 calls (3 completed, 2 refused), at a cost of 60.3") && !table.contains('\u{1b}'),
        "{table}"
    );
    let csv = home.run(&["report", "--csv"]).stdout;
    assert!(csv.lines().count() == 6 && csv.contains(r#","'=HYPERLINK(""x"")  [2J",refused,0,"#), "{csv}");
    home.run(&["report", "--outcome", "denied"]).assert_refused("an outcome is one of");
}

#[test]
fn days_are_those_of_the_users_time_zone() {
    let home = with_calls(1);
    repeat_first_call(&home, &["2025-03-31T21:59:59Z", "2025-03-31T22:00:00Z", "2025-04-01T21:30:00Z"]);
    let days = |zone: &str| {
        let mut report =
            home.command(&["report", "--since", "2025-04-01", "--until", "2025-04-02", "--by", "day", "--json"]);
        Run::of(report.env("TZ", zone), b"")
    };
    let [day] = &days("CET-1CEST,M3.5.0,M10.5.0/3").lines()[..] else { panic!() };
    assert_eq!((&day["day"], &day["calls"]), (&json!("2025-04-01"), &json!(2)));
    assert_eq!(days("UTC0").lines()[0]["calls"], 1);
    days("Nowhere/At_All").assert_refused("no time zone");
}

#[test]
fn a_report_of_many_pages_has_each_call_once() {
    let home = with_calls(1);
    // All at one moment, so that only their indexes tell the pages apart.
    repeat_first_call(&home, &["2025-01-01T00:00:00Z"; 600]);
    let indexes = home.reported(&["--until", "2025-02-01"], &["index"]);
    assert_eq!(indexes, Vec::from_iter((1..=600).map(|call| (3 * call).to_string())));
}

#[test]
fn a_log_of_many_pages_is_listed_audited_disclosed_and_erased_whole() {
    const CALLS: usize = 700;
    let home = with_calls(1);
    repeat_first_call(&home, &["2025-01-01T00:00:00Z"; CALLS]);
    let listed: Vec<_> = home.json(&["log", "list"]).iter().map(|entry| entry["index"].as_u64().unwrap()).collect();
    assert_eq!(listed, Vec::from_iter(0..3 * (CALLS as u64 + 1)));
    assert_eq!(home.json(&["log", "audit"])[0]["intact"], true);

    let pack = home.json(&["pack", "export", "--since", "2024-12-01", "--until", "2025-02-01", "--disclose"]).remove(0);
    let disclosed = pack["entries"].as_array().unwrap().iter().filter(|item| item.get("disclosures").is_some());
    assert_eq!(disclosed.count(), 2 * CALLS);

    home.json(&["log", "erase", "--before", "2025-02-01"]);
    assert_eq!(home.logged("erasure").len(), CALLS);
    assert_eq!(home.json(&["log", "audit"])[0]["intact"], true);
}

#[test]
fn a_follower_goes_on_from_its_cursor() {
    let home = with_calls(1);
    let follow = ["log", "list", "--follow", "--cursor", "cursor", "--json"];
    let mut follower = home.command(&follow).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(follower.stdout.take().unwrap()).lines();
    add_calls(&home, 1);
    assert!(lines.nth(5).unwrap().unwrap().contains(r#""index":5"#));
    crate::common::eventually(|| std::fs::read_to_string(home.path("cursor")).is_ok_and(|text| text.starts_with("6 ")));
    follower.kill().unwrap();
    follower.wait().unwrap();

    add_calls(&home, 1);
    assert_eq!(home.json(&["log", "list", "--cursor", "cursor"]), home.json(&["log", "list", "--after", "5"]));
    assert!(home.json(&["log", "list", "--cursor", "cursor"]).is_empty());
}
