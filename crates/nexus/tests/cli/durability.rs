//! Kills, and a disk that fills up.

use std::collections::HashSet;
use std::io::Write;
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::mcp::{RECEIPT, call};

/// Checks that every call that reached the tool has its intent, that every call has an outcome, and that the log audits.
fn assert_nothing_is_lost(home: &Sandbox) {
    assert_eq!(home.logged("execution").len(), home.logged("intent").len());
    home.json(&["log", "audit"]);
    let mut logged = HashSet::new();
    let mut store = home.store();
    let collect = |log: &nexus_store::Log| {
        log.entries_from(0, 1_000_000)?.iter().try_for_each(|entry| {
            log.contents(entry).map(|kept| logged.extend(kept.into_iter().map(|content| content.data)))
        })
    };
    store.read(collect).unwrap();
    for line in home.journal() {
        let arguments = serde_json::from_str::<Value>(&line).unwrap()["params"]["arguments"].to_string();
        assert!(logged.contains(arguments.as_bytes()), "{line}");
    }
}

/// `NEXUS_TEST_KILLS` sets how many.
#[test]
fn kills_lose_no_call_that_reached_the_tool_and_no_receipt() {
    let kills = std::env::var("NEXUS_TEST_KILLS").map_or(200, |count| count.parse().unwrap());
    let home = Sandbox::new();
    let mut receipts = Vec::new();
    for round in 0..kills {
        let mut client = home.proxy(&[]);
        let mut input = client.child.stdin.take().unwrap();
        let calls = std::thread::spawn(move || {
            for id in 0.. {
                if input.write_all(format!("{}\n", call(id, "pay", json!([round, id]))).as_bytes()).is_err() {
                    break;
                }
                std::thread::sleep(Duration::from_micros(300));
            }
        });
        // The first rounds die while they make the database, and most others in full flow.
        let mut line = if round > 20 && round % 4 != 0 { client.line() } else { String::new() };
        std::thread::sleep(Duration::from_micros(round * 7919 % 15_000));
        client.child.kill().unwrap();
        loop {
            if let Ok(response) = serde_json::from_str::<Value>(&line) {
                receipts.push(response["result"]["_meta"][RECEIPT]["execution"].clone());
            }
            line = client.line();
            if line.is_empty() {
                break;
            }
        }
        calls.join().unwrap();
    }
    home.wait_for_killed_clients();
    assert!(receipts.len() > 100 && home.logged("execution").iter().any(|summary| summary.starts_with("unknown")));
    assert_nothing_is_lost(&home);
    let mut store = home.store();
    for execution in receipts {
        let last = store.read(|log| log.last_of(execution["trace_id"].as_str().unwrap())).unwrap();
        assert_eq!(json!(last.unwrap().envelope), execution);
    }
}

/// A limit on the size of files stands in for a full disk: it needs no privilege, and it can be lifted.
#[test]
#[cfg(target_os = "linux")]
fn with_a_full_disk_calls_are_refused_and_nothing_is_lost() {
    use crate::common::eventually;
    use crate::mcp::{Client, server, text};

    let home = Sandbox::on_sqlite();
    let mut shell = home.in_shell(r#"trap '' XFSZ; ulimit -S -f 1500; exec "$0" proxy -- "$1" journal"#);
    let mut client = Client::start(shell.arg(server()).stderr(std::process::Stdio::null()));
    let large = client.call("big", json!({ "bytes": 2 << 20 }));
    assert!(text(&large).len() == 2 << 20 && large["result"]["_meta"][RECEIPT].get("execution").is_none());

    let responses: Vec<_> = (0..100).map(|n| client.call("pay", json!(n))).collect();
    let made = responses.iter().filter(|response| response["result"].is_object()).count();
    assert_eq!((&responses[99]["error"]["code"], home.journal().len()), (&json!(7003), 1 + made));

    let lift = ["--pid", &client.child.id().to_string(), "--fsize=unlimited"];
    assert!(std::process::Command::new("prlimit").args(lift).status().unwrap().success());
    assert_eq!(text(&client.call("pay", json!("later"))), "paid");
    eventually(|| home.logged("execution") == vec!["completed"; made + 2]);
    assert_nothing_is_lost(&home);
}
