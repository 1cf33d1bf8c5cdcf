//! Calls that wait for a person.

use serde_json::{Value, json};

use crate::common::{Run, Sandbox, eventually};
use crate::mcp::{RECEIPT, call, refusal, server, text};
use crate::policy::{pay, start, with_policy};

const POLICY: &str = r#"
tools.pay.price_from = "/amount"
tools.echo.price = 0

[agents."*"]
tools = ["pay", "echo"]
per_day = 1000
approve_above = 100
approve_when.echo = "has(args.to)"
"#;

/// The call that waits, once there is one.
pub fn waiting(home: &Sandbox) -> Value {
    eventually(|| home.run(&["approval", "list", "--json"]).lines().len() == 1);
    home.json(&["approval", "list"]).remove(0)
}

pub fn decide(home: &Sandbox, verb: &str) -> String {
    let id = waiting(home)["id"].as_str().unwrap().to_owned();
    home.json(&["approval", verb, &id, "--as", "the treasurer"]);
    id
}

fn with_progress(mut call: Value) -> Value {
    call["params"]["_meta"] = json!({ "progressToken": "p" });
    call
}

#[test]
fn a_large_call_waits_and_its_approval_is_signed_and_good_once() {
    let home = with_policy(POLICY);
    let mut client = start(&home, &["--agent", "clerk"]);
    assert_eq!(text(&pay(&mut client, json!(100))), "paid");
    let progress = client.send(with_progress(call(7, "pay", json!({ "amount": 600 })))).next();
    assert_eq!(progress["params"]["progressToken"], "p");
    // It holds up no other call.
    assert_eq!(text(&pay(&mut client, json!(1))), "paid");
    let held = waiting(&home);
    assert_eq!([&held["agent"], &held["arguments"], &held["cost"]], ["clerk", r#"{"amount":600}"#, "600"]);
    assert_eq!(home.journal().len(), 2);

    let id = held["id"].as_str().unwrap();
    home.run(&["approval", "allow", id, "--as", " Clerk"]).assert_refused("cannot be allowed by the agent");
    let mut through_a_tool = home.command(&["approval", "allow", id]);
    Run::of(through_a_tool.env("NEXUS_BEHIND_PROXY", "1"), b"").assert_refused("only a person");
    decide(&home, "allow");
    let paid = std::iter::repeat_with(|| client.next()).find(|message| message["id"] == 7).unwrap();
    assert_eq!(paid["result"]["_meta"][RECEIPT]["acceptance"]["policy_eval"]["approved_by"], "the treasurer");
    home.run(&["approval", "allow", id]).assert_refused("no call with that id is waiting");

    client.send(call(8, "pay", json!({ "amount": 200 })));
    assert_ne!(decide(&home, "deny"), id);
    assert_eq!(refusal(&client.next()), "approval-denied");
    assert_eq!(
        home.reported(&[], &["outcome", "cost"]),
        ["completed 100", "completed 600", "completed 1", "refused 0"]
    );
    assert_eq!(home.logged("consent"), ["the treasurer allows it", "the treasurer denies it"]);
    home.assert_sound(&home.keys());
}

#[test]
fn an_approval_does_not_lift_the_budget_or_cover_a_higher_price() {
    let home = with_policy(POLICY);
    let mut client = start(&home, &[]);
    client.send(call(7, "pay", json!({ "amount": 950 })));
    waiting(&home);
    assert_eq!(text(&pay(&mut client, json!(100))), "paid");
    decide(&home, "allow");
    assert_eq!(refusal(&client.next()), "over-budget");

    client.send(call(8, "echo", json!({ "to": "all" })));
    waiting(&home);
    home.write("policy.toml", POLICY.replace("echo.price = 0", "echo.price = 500"));
    decide(&home, "allow");
    assert_eq!(refusal(&client.next()), "approval-stale");
}

#[test]
fn a_call_whose_arguments_were_erased_can_only_be_denied() {
    let home = with_policy(POLICY);
    let mut client = start(&home, &[]);
    client.send(call(7, "pay", json!({ "amount": 950 })));
    let held = waiting(&home);
    home.json(&["log", "erase", held["trace_id"].as_str().unwrap()]);
    home.run(&["approval", "allow", held["id"].as_str().unwrap()]).assert_refused("have been erased");
    decide(&home, "deny");
    assert_eq!(refusal(&client.next()), "approval-denied");
}

#[test]
fn a_call_that_nobody_approves_never_reaches_the_tool() {
    let home = with_policy(&format!("approval_seconds = 1\n{POLICY}"));
    assert_eq!(refusal(&pay(&mut start(&home, &[]), json!(101))), "approval-timeout");

    home.write("policy.toml", POLICY);
    let mut client = start(&home, &[]);
    client.send(call(7, "pay", json!({ "amount": 102 })));
    let cancelled = waiting(&home)["id"].as_str().unwrap().to_owned();
    client.send(json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 7 } }));
    eventually(|| home.json(&["approval", "list"]).is_empty());
    home.run(&["approval", "allow", &cancelled]).assert_refused("no call with that id");

    client.send(call(8, "pay", json!({ "amount": 103 })));
    let orphaned = waiting(&home)["id"].as_str().unwrap().to_owned();
    drop(client);
    eventually(|| home.json(&["approval", "list"]).is_empty());
    home.run(&["approval", "allow", &orphaned]).assert_refused("no call with that id");

    assert_eq!(home.reported(&[], &["reason"]), ["approval-timeout", "approval-abandoned", "approval-abandoned"]);
    assert!(home.journal().is_empty());
    home.assert_sound(&home.keys());
}

#[test]
fn over_http_a_waiting_call_gets_progress_and_then_its_answer() {
    let home = with_policy(POLICY);
    let listener = home.listen(&["--no-token", "--policy", "policy.toml", "--", &server()]);
    let initialize = json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {} });
    let session = listener.post(&[], initialize).headers["mcp-session-id"].clone();
    for (accept, verb) in
        [("application/json, text/event-stream", "allow"), ("text/event-stream", "deny"), ("*/*", "allow")]
    {
        let headers = [("mcp-session-id", &*session), ("accept", accept)];
        let messages = std::thread::scope(|scope| {
            scope.spawn(|| decide(&home, verb));
            listener.post(&headers, with_progress(call(1, "pay", json!({ "amount": 300 })))).messages()
        });
        assert_eq!(messages[0]["method"] == "notifications/progress", accept != "*/*");
        let answer = messages.last().unwrap();
        assert_eq!(
            if verb == "allow" { text(answer) } else { refusal(answer) },
            if verb == "allow" { "paid" } else { "approval-denied" }
        );
    }
}

#[test]
fn with_two_sidecars_the_caller_learns_who_approved() {
    let home = with_policy(POLICY);
    let mut client = home.two_sidecars(&["--policy", "policy.toml"]);
    client.send(call(1, "pay", json!({ "amount": 300 })));
    let at_the_tool =
        |args: &[&str]| Run::of(home.command(args).env("NEXUS_HOME", "tool").env("NEXUS_DATABASE_URL", ""), b"");
    eventually(|| !at_the_tool(&["approval", "list", "--json"]).stdout.is_empty());
    let id = at_the_tool(&["approval", "list", "--json"]).lines()[0]["id"].as_str().unwrap().to_owned();
    assert_eq!(at_the_tool(&["approval", "allow", &id, "--as", "the owner"]).code, 0);
    assert_eq!(text(&client.next()), "paid");
    assert_eq!(home.reported(&[], &["outcome", "decided_by"]), ["completed the owner"]);
    home.assert_sound("both.json");
    assert_eq!(home.faults(&at_the_tool(&["pack", "export", "last"]).lines()[0], "both.json"), [""; 0]);
}
