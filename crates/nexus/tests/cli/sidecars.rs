//! Two sidecars, each checking the other. The test stands between them.

use jiff::{SignedDuration, Timestamp};
use nexus_evidence::body::Intent;
use nexus_evidence::{Envelope, Role, SecretKey, Signer, Version, spell_time};
use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::mcp::{Client, RECEIPT, call, refusal, server, text};
use crate::policy::POLICY;

struct Pair {
    caller: Sandbox,
    tool: Sandbox,
    /// The keys of both.
    trust: String,
}

impl Pair {
    fn new() -> Self {
        let (caller, tool) = (Sandbox::on_sqlite(), Sandbox::new());
        tool.write("policy.toml", POLICY.replace("\"echo\"", "\"echo\", \"job\", \"reject\""));
        tool.write("both.json", caller.run(&["key", "export"]).stdout + &tool.run(&["key", "export"]).stdout);
        Self { trust: tool.path("both.json").display().to_string(), caller, tool }
    }

    fn tool_side(&self) -> Client {
        self.tool.proxy(&["--side", "tool", "--trust", &self.trust, "--policy", "policy.toml"])
    }

    /// The caller's side in front of the tool's, whose output goes through `sed` with this script.
    fn chained(&self, edit: &str) -> Client {
        let script = r#"NEXUS_HOME=home NEXUS_DATABASE_URL=$3 "$0" proxy --side tool --trust both.json --policy policy.toml -- "$1" journal | sed -u "$2""#;
        let nexus = env!("CARGO_BIN_EXE_nexus");
        let args = [
            "proxy",
            "--side",
            "caller",
            "--trust",
            &self.trust,
            "--",
            "sh",
            "-c",
            script,
            nexus,
            &server(),
            edit,
            &self.tool.1,
        ];
        Client::start(self.caller.command(&args).current_dir(self.tool.path("")))
    }

    /// A call as the caller's side sends it.
    fn signed_call(&self, amount: u32) -> Value {
        let mut client = self.caller.proxy(&["--side", "caller", "--trust", &self.trust]);
        assert_eq!(client.call("pay", json!({ "amount": amount }))["error"]["code"], 7004);
        serde_json::from_str(self.caller.journal().last().unwrap()).unwrap()
    }

    /// The same, with its intent changed and signed again at this distance from now.
    fn resigned_call(&self, seconds: i64, change: impl Fn(&mut Intent)) -> Value {
        let mut call = self.signed_call(1);
        let slot = &mut call["params"]["_meta"][RECEIPT]["intent"];
        let (envelope, time) =
            (Envelope::parse(&slot.to_string()).unwrap(), Timestamp::now() + SignedDuration::from_secs(seconds));
        let mut intent =
            Intent { expires_at: spell_time(time + SignedDuration::from_secs(30)), ..envelope.body().unwrap() };
        change(&mut intent);
        let file = format!("home/keys/{}.key", self.caller.json(&["key", "list"])[0]["key"].as_str().unwrap());
        let signer = Signer::first(SecretKey::from_seed(nexus_store::read_secret(&self.caller.path(&file)).unwrap().0));
        *slot = json!(
            Envelope::sign(Version::Nexus, &envelope.header.trace_id, time, &intent, &[(Role::Proxy, &signer)])
                .unwrap()
        );
        call
    }
}

#[test]
fn both_logs_hold_the_same_envelopes() {
    let pair = Pair::new();
    let mut client = pair.chained("");
    let response = client.call("echo", json!({ "n": 9_007_199_254_740_993_u64 }));
    assert_eq!(response["result"]["structuredContent"]["n"], 9_007_199_254_740_993_u64);
    assert!(!text(&response).contains(RECEIPT) && response["result"]["_meta"][RECEIPT].get("salt").is_none());
    assert_eq!(
        client.call("reject", json!({}))["error"],
        json!({ "code": -32601, "message": "Not found", "data": [1] })
    );
    assert_eq!(refusal(&client.call("pay", json!({ "amount": 61 }))), "over-call-cap");
    client.call("job", json!({}));
    client.send(json!({ "id": 2, "method": "tasks/get", "params": { "taskId": "job-1" } })).next();
    client.call("confirm", json!({}));
    let mut retry = call(2, "confirm", json!({}));
    (retry["params"]["requestState"], retry["params"]["inputResponses"]) = (json!("s"), json!({ "sure": 1 }));
    assert_eq!(text(&client.send(retry).next()), "confirmed");
    client.finish();

    let envelopes = |home: &Sandbox| {
        let entries = home.json(&["log", "list"]).into_iter().filter(|entry| entry["kind"] != "policy");
        let mut all: Vec<_> = entries
            .map(|entry| home.json(&["log", "show", &entry["index"].to_string()])[0]["envelope"].to_string())
            .collect();
        all.sort();
        all
    };
    assert_eq!(pair.tool.logged("acknowledgement").len(), 6);
    assert_eq!(envelopes(&pair.caller), envelopes(&pair.tool));
    pair.caller.assert_sound(&pair.trust);
    pair.tool.assert_sound(&pair.trust);
    assert_eq!(pair.tool.faults(&pair.tool.pack("last"), &pair.tool.keys()), ["signatures"]);
}

#[test]
fn the_callers_side_withholds_a_result_that_was_changed_on_the_way() {
    let pair = Pair::new();
    for edit in ["s/paid/void/", "s/COMPLETED/FAILED/", "s/nexus.trust/other/", r#"s/"cost":"1"/"cost":"0"/"#] {
        assert_eq!(pair.chained(edit).call("pay", json!({ "amount": 1 }))["error"]["code"], 7004, "{edit}");
    }
    assert!(pair.caller.logged("execution").iter().all(|summary| summary.starts_with("unknown")));
    assert_eq!(pair.caller.logged("acknowledgement").len(), 0);
    pair.caller.assert_sound(&pair.trust);
}

#[test]
fn replay_expiry_and_swapped_arguments_each_end_in_a_signed_refusal() {
    let pair = Pair::new();
    let honest = pair.signed_call(1);
    assert_eq!(text(&pair.tool_side().send(&honest).next()), "paid");

    let mut restarted = pair.tool_side();
    let mut refused = |call: &Value| refusal(&restarted.send(call).next()).to_owned();
    assert_eq!(refused(&honest), "replay");
    let nonce = honest["params"]["_meta"][RECEIPT]["intent"]["payload"]["nonce"].as_str().unwrap();
    assert_eq!(refused(&pair.resigned_call(0, |intent| intent.payload.nonce = nonce.to_owned())), "replay");
    for (member, value) in
        [("arguments", json!({ "amount": 2 })), ("name", json!("echo")), ("inputResponses", json!({}))]
    {
        let mut swapped = pair.signed_call(1);
        swapped["params"][member] = value;
        assert_eq!(refused(&swapped), "arguments-differ");
    }
    assert_eq!(refused(&pair.resigned_call(-40, |_| {})), "expired");
    assert_eq!(refused(&pair.resigned_call(60, |_| {})), "bad-lifetime");
    assert_eq!(
        refused(&pair.resigned_call(0, |intent| intent.expires_at = "9000-01-01T00:00:00.000Z".to_owned())),
        "bad-lifetime"
    );
    assert_eq!(
        refused(&pair.resigned_call(0, |intent| intent.initiator.did = "did:example:boss".to_owned())),
        "wrong-key"
    );
    assert_eq!(
        refused(&pair.resigned_call(0, |intent| intent.target.did = "did:example:other".to_owned())),
        "wrong-target"
    );
    assert_eq!(
        refused(&pair.resigned_call(0, |intent| intent.target.tool_schema_hash = Some("0".repeat(64)))),
        "schema-differs"
    );
    assert_eq!(pair.tool.journal().len(), 1);
    pair.tool.assert_sound(&pair.trust);
}

#[test]
fn a_stranger_writes_nothing_to_the_log_and_uses_up_no_nonce() {
    let pair = Pair::new();
    let (honest, mut tool_side) = (pair.signed_call(1), pair.tool_side());
    let mut forged = honest.clone();
    forged["params"]["_meta"][RECEIPT]["intent"]["target"]["tool_name"] = json!("echo");
    for untrusted in [call(1, "pay", json!({ "amount": 1 })), forged, Pair::new().signed_call(1)] {
        assert_eq!(tool_side.send(untrusted).next()["error"]["code"], 7002);
    }
    assert_eq!(pair.tool.json(&["log", "list"]).len(), 0);
    assert_eq!(text(&tool_side.send(honest).next()), "paid");

    pair.tool.json(&["key", "revoke", &format!("{}#key-1", pair.caller.did())]);
    assert!(tool_side.send(pair.signed_call(1)).next()["error"]["message"].as_str().unwrap().contains("was revoked"));
    pair.tool.assert_sound(&pair.trust);
}
