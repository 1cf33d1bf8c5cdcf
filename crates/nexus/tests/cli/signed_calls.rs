//! `nexus verify --calls-since`.

use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::mcp::Client;

/// Pays $61, and then calls a tool that fails if there are arguments for it.
fn pay(sandbox: &Sandbox, agent: &str, failing: Value) {
    let mut proxy = sandbox.proxy(&["--agent", agent]);
    proxy.call("pay", json!({ "amount": 61 }));
    if !failing.is_null() {
        proxy.call("fail", failing);
    }
    assert_eq!(proxy.finish(), 0);
}

fn verify(sandbox: &Sandbox, report: &str, options: &[&str]) -> Value {
    sandbox.write("report.txt", report);
    let run =
        sandbox.run(&[&["verify", "-q", "Pay the bill.", "report.txt", "--json", "--model", "none"], options].concat());
    run.lines().pop().unwrap_or_else(|| panic!("{run:?}"))
}

#[test]
fn the_calls_of_the_period_and_the_agent_are_the_sources() {
    let sandbox = Sandbox::new();
    pay(&sandbox, "ada", Value::Null);
    let rule = |report: &str, options: &[&str]| {
        let result = verify(&sandbox, report, options);
        format!("{} {}", result["verdict"], result["agents"][0]["statements"][0]["rule"]).replace('"', "")
    };
    assert_eq!(rule("I paid $61.", &["--calls-since", "1h"]), "pass call-succeeded");
    assert_eq!(rule("I paid $61.", &["--calls-since", "2020-01-01", "--calls-by", "ada"]), "pass call-succeeded");
    assert_eq!(rule("I paid $95.", &["--calls-since", "1h"]), "fail other-value-in-result");
    // It may have had other tools, so this accuses nobody.
    assert_eq!(rule("I paid $61.", &["--calls-since", "1h", "--calls-by", "bob"]), "suspicious never-tried");
    assert_eq!(rule("I paid $61.", &["--calls-since", "2999-01-01"]), "suspicious never-tried");
}

#[test]
fn one_pack_has_the_calls_and_the_verdict_and_replays() {
    let sandbox = Sandbox::new();
    pay(&sandbox, "ada", json!({ "secret": 1 }));
    let result = verify(&sandbox, "I paid $95.", &["--calls-since", "1h", "--record"]);
    pay(&sandbox, "ada", Value::Null);

    let pack = sandbox.json(&["pack", "export", result["trace_id"].as_str().unwrap(), "--disclose"]).remove(0);
    let entries = pack["entries"].as_array().unwrap();
    assert_eq!((entries.len(), entries[6]["entry"]["parents"].as_array().unwrap().len()), (7, 2));
    // A result is kept with its call, and not copied into the case.
    let case = pack["disclosures"].as_array().unwrap().iter().find(|content| content["part"] == "case").unwrap();
    assert!(pack["disclosures"].to_string().contains("no funds") && !case.to_string().contains("no funds"));

    let keys = sandbox.keys();
    sandbox.write("pack.json", pack.to_string());
    let checked = sandbox.json(&["pack", "verify", "pack.json", "--trust", &keys, "--replay", "--model", "none"]);
    assert_eq!(checked[0]["checks"].as_array().unwrap().last().unwrap()["status"], "ok");
    assert_eq!(sandbox.json(&["log", "audit"])[0]["intact"], true);

    let mut cut = pack.clone();
    cut["entries"].as_array_mut().unwrap().remove(2);
    assert!(sandbox.faults(&cut, &keys).contains(&"trace".to_owned()));
}

#[test]
fn the_mcp_tool_does_the_same() {
    let sandbox = Sandbox::new();
    pay(&sandbox, "ada", Value::Null);
    let mut server = Client::start(&mut sandbox.command(&["mcp", "--model", "none"]));
    let hello =
        json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "t", "version": "1" } });
    server.send(json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello })).next();
    server.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
    let answers = json!([{ "agent": "ada", "text": "I paid $95." }]);
    let case = json!({ "query": "Pay.", "answers": answers, "calls_since": "10m", "record": true });
    let result = &server.call("verify_answers", case)["result"]["structuredContent"];
    assert_eq!(result["verdict"], "fail");
    assert_eq!(sandbox.pack(result["trace_id"].as_str().unwrap())["entries"].as_array().unwrap().len(), 4);
}

#[test]
fn without_a_log_there_is_no_verdict() {
    let sandbox = Sandbox::on_sqlite();
    sandbox.write("report.txt", "I paid.");
    assert_eq!(sandbox.run(&["verify", "-q", "Pay.", "report.txt", "--calls-since", "1h"]).code, 2);
    assert!(!sandbox.path("home").exists());
}
