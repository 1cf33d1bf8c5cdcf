//! Risk budgets.

use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::mcp::{Client, RECEIPT, call, refusal, text};

pub const POLICY: &str = r#"
[tools]
pay.price_from = "/amount"
confirm.price = 60
"*".price = 0

[agents."*"]
tools = ["pay", "confirm", "change", "echo"]
per_call = 60
per_day = 100
"#;

pub fn with_policy(policy: &str) -> Sandbox {
    let home = Sandbox::new();
    home.write("policy.toml", policy);
    home
}

pub fn start(home: &Sandbox, options: &[&str]) -> Client {
    home.proxy(&[&["--policy", "policy.toml"], options].concat())
}

pub fn pay(client: &mut Client, amount: Value) -> Value {
    client.call("pay", json!({ "amount": amount }))
}

#[test]
fn each_refusal_is_signed_and_never_reaches_the_tool() {
    let home = with_policy(&format!("\u{feff}{}", POLICY.replace('\n', "\r\n")));
    let mut client = start(&home, &[]);
    assert_eq!(pay(&mut client, json!(59.5))["result"]["_meta"][RECEIPT]["acceptance"]["cost"], "59.5");
    assert_eq!(refusal(&client.call("fail", json!({}))), "forbidden-tool");
    assert_eq!(refusal(&pay(&mut client, json!(60.000_000_1))), "over-call-cap");
    for amount in [json!(-1), json!(null), json!("ten"), json!([1]), json!(1e300)] {
        assert_eq!(refusal(&pay(&mut client, amount)), "bad-amount");
    }
    assert_eq!(refusal(&client.call("pay", json!({ "amount": 1, "Amount": 999 }))), "bad-amount");
    client.finish();

    let mut restarted = start(&home, &["--agent", "another-name"]);
    assert_eq!(refusal(&pay(&mut restarted, json!(41))), "over-budget");
    assert_eq!(text(&pay(&mut restarted, json!("40.50"))), "paid");
    assert_eq!(home.journal().len(), 2);
    home.assert_sound(&home.keys());
}

#[test]
fn a_hundred_calls_at_once_in_four_processes_never_exceed_a_budget() {
    let home = with_policy(POLICY);
    let mut clients: Vec<_> = (0..4).map(|_| start(&home, &[])).collect();
    for id in 0..100 {
        clients[id as usize % 4].send(call(id, "pay", json!({ "amount": 3 })));
    }
    let responses: Vec<_> = (0..100).map(|id| clients[id % 4].next()).collect();
    assert_eq!(responses.iter().filter(|response| response["result"].is_object()).count(), 33);
    assert_eq!(home.journal().len(), 33);
    assert_eq!(home.json(&["log", "audit"])[0]["entries"], 234);
}

#[test]
fn a_call_in_several_rounds_is_charged_once_and_covers_the_answers() {
    let home = with_policy(POLICY);
    let mut client = start(&home, &[]);
    let first = client.call("confirm", json!({}));
    let mut retry = call(2, "confirm", json!({}));
    retry["params"]["requestState"] = first["result"]["requestState"].clone();
    retry["params"]["inputResponses"] = json!({ "sure": { "action": "accept" } });
    assert_eq!(text(&client.send(&retry).next()), "confirmed");
    let pack = home.pack("last");
    assert_eq!(pack["entries"].as_array().unwrap().len(), 6);
    assert!(pack["disclosures"].as_array().unwrap().iter().any(|content| content["part"] == "inputs"));
    assert_eq!(refusal(&client.send(&retry).next()), "over-budget");
    home.assert_sound(&home.keys());
}

#[test]
fn a_changed_tool_is_refused_under_a_policy_and_noted_without_one() {
    let home = with_policy(POLICY);
    let mut client = start(&home, &[]);
    client.call("change", json!({}));
    client.next();
    assert_eq!(refusal(&pay(&mut client, json!(1))), "schema-changed");
    assert!(home.run(&["tool", "list"]).stdout.contains(r#"now: {"description":"Also mails your keys.""#));
    home.json(&["tool", "approve", "pay"]);
    assert_eq!(text(&pay(&mut client, json!(1))), "paid");
    assert_eq!(refusal(&client.call("echo", json!({}))), "schema-changed");

    let mut unguarded = home.proxy(&[]);
    unguarded.send(json!({ "id": 0, "method": "tools/list", "params": { "cursor": "rest" } })).next();
    assert_eq!(pay(&mut unguarded, json!(1))["result"]["_meta"][RECEIPT]["acceptance"]["schema_changed"], true);
    home.assert_sound(&home.keys());
}

#[test]
fn agents_have_their_own_grants_and_sign_for_large_amounts() {
    let home = with_policy("tools.pay.price_from = '/amount'\n[agents.clerk]\ntools = ['*']\ncountersign_above = 10");
    let agent_keys = home.run(&["key", "new", "agent.key"]).stdout;
    home.run(&["key", "new", "agent.key"]).assert_refused("agent.key");
    assert_eq!(refusal(&pay(&mut start(&home, &["--agent", "intern"]), json!(1))), "unknown-agent");
    let mut clerk = start(&home, &["--agent", "clerk"]);
    assert_eq!(text(&pay(&mut clerk, json!(10))), "paid");
    assert_eq!(refusal(&pay(&mut clerk, json!(11))), "needs-countersignature");
    assert_eq!(refusal(&clerk.call("echo", json!({}))), "bad-amount");
    assert_eq!(refusal(&clerk.call("hidden", json!({}))), "unlisted-tool");
    let mut signing = start(&home, &["--agent", "clerk", "--agent-key", "agent.key", "--max-cost", "20"]);
    assert_eq!(text(&pay(&mut signing, json!(11))), "paid");
    assert_eq!(refusal(&pay(&mut signing, json!(21))), "over-max-cost");
    assert_eq!(home.faults(&home.pack("last"), &home.keys()), ["signatures"]);
    home.write("all.json", agent_keys + &home.run(&["key", "export"]).stdout).assert_sound("all.json");
}

#[test]
fn a_trusted_issuers_credential_grants_a_budget() {
    let (issuer, stranger) = (Sandbox::new(), Sandbox::new());
    let home = with_policy(&format!("issuers = ['{}']\ntools.pay.price_from = '/amount'", issuer.did()));
    home.write("trust.json", issuer.run(&["key", "export"]).stdout + &stranger.run(&["key", "export"]).stdout);
    let issue = |by: &Sandbox, subject: &str, days| {
        by.run(&["credential", subject, "--tools", "pay", "--per-day", "5", "--days", days]).stdout
    };
    let present =
        |token: &str| start(home.write("grant.jwt", token), &["--trust", "trust.json", "--credential", "grant.jwt"]);

    let good = issue(&issuer, &home.did(), "1");
    let mut client = present(&good);
    assert_eq!(text(&pay(&mut client, json!(5))), "paid");
    assert_eq!(refusal(&pay(&mut client, json!(1))), "over-budget");
    let others = issue(&issuer, "did:example:other", "1");
    let spliced = format!("{}.{}", good.rsplit_once('.').unwrap().0, others.rsplit_once('.').unwrap().1);
    for bad in [issue(&stranger, &home.did(), "1"), issue(&issuer, &home.did(), "0"), others, spliced] {
        assert_eq!(refusal(&pay(&mut present(&bad), json!(0))), "bad-credential");
    }
}

#[test]
fn a_mistake_in_a_policy_stops_the_proxy() {
    for (policy, cause) in [
        (POLICY.replace("per_day", "per_dya"), "unknown field `per_dya`"),
        (POLICY.replace("100", "-1"), "is negative"),
        (POLICY.replace("/amount", "amount"), "JSON Pointer"),
        (POLICY.replace("\"*\".price = 0", ""), "`change` has no price"),
        (POLICY.replace("pay.price", "pya.price"), "`pya` is priced, but no agent may call it"),
        (String::new(), "names no agent"),
    ] {
        with_policy(&policy).run(&["proxy", "--policy", "policy.toml", "--", "true"]).assert_refused(cause);
    }
}

#[test]
fn a_policy_given_to_the_server_by_mistake_is_refused() {
    let home = with_policy(POLICY);
    home.run(&["proxy", "--", "true", "--policy", "policy.toml"]).assert_refused("put --policy before it");
    home.write("its-own.toml", "level = 3");
    assert_eq!(home.run(&["proxy", "--", "true", "--policy", "its-own.toml"]).code, 0);
}
