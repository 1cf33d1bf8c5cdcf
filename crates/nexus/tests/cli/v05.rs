//! The routes for callers of version 0.5.

use jiff::{SignedDuration, Timestamp};
use nexus_evidence::body::{Body, Execution, Intent};
use nexus_evidence::{Digest, Envelope, Kid, Role, SecretKey, Signer, Version, spell_time};
use serde_json::{Value, json};

use crate::common::Sandbox;
use crate::mcp::server;

const POLICY: &str = r#"
tools.wire.price = 10
tools.pay.price_from = "/amount"
[agents."did:workload:agent"]
tools = ["wire", "pay"]
per_call = 50
via = ["did:workload:proxy"]
"#;

fn signer(seed: u8) -> Signer {
    Signer { kid: Kid("did:workload:proxy#key-1".to_owned()), key: SecretKey::from_seed([seed; 32]) }
}

fn signed<B: Body>(trace: &str, body: Value, seed: u8) -> Envelope {
    let body: B = serde_json::from_value(body).unwrap();
    Envelope::sign(Version::V05, trace, Timestamp::now(), &body, &[(Role::Proxy, &signer(seed))]).unwrap()
}

fn intent(trace: &str, tool: &str, life: i64, seed: u8) -> Envelope {
    let body = json!({
        "expires_at": spell_time(Timestamp::now() + SignedDuration::from_secs(life)),
        "initiator": { "did": "did:workload:agent" },
        "target": { "did": "bank", "mcp_deployment_id": "bank", "tool_name": tool },
        "payload": { "args_hash": Digest::of(r#"{"amount":7}"#), "nonce": trace },
    });
    signed::<Intent>(trace, body, seed)
}

#[test]
fn a_caller_is_admitted_reports_and_gets_a_pack() {
    let home = Sandbox::new();
    let trust = json!({ signer(1).kid.0: signer(1).key.public() }).to_string() + &home.run(&["key", "export"]).stdout;
    home.write("trust.json", trust).write("policy.toml", POLICY);
    let listener = home.listen(&[
        "--side",
        "tool",
        "--trust",
        "trust.json",
        "--policy",
        "policy.toml",
        "--name",
        "bank",
        "--",
        &server(),
    ]);
    let post = |path, body: Value| listener.request("POST", path, &[], body);

    let first = intent("urn:uuid:1", "wire", 30, 1);
    let acceptance =
        Envelope::parse(&post("/accept", json!({ "intent": first })).json()["acceptance"].to_string()).unwrap();
    assert_eq!((acceptance.header.version, &json!(acceptance)["cost"]), (Version::V05, &json!("10")));
    let report = |status, acceptance_hash| {
        let body = json!({ "intent_hash": first.hash, "acceptance_hash": acceptance_hash, "status": status });
        post("/executed", json!({ "execution": signed::<Execution>("urn:uuid:1", body, 1) }))
    };
    assert_eq!(report("COMPLETED", first.hash).status, 400);
    assert_eq!(report("COMPLETED", acceptance.hash).json()["execution"]["signatures"].as_array().unwrap().len(), 2);
    assert_eq!(report("FAILED", acceptance.hash).status, 400);

    let priced = post(
        "/accept",
        json!({ "intent": intent("2", "pay", 30, 1), "arguments": { "amount": 7 }, "estimated_cost_usd": 0 }),
    );
    assert_eq!(priced.json()["acceptance"]["cost"], "7");
    for (body, code, reason) in [
        (json!({ "intent": first }), -32003, json!("replay")),
        (json!({ "intent": intent("3", "wire", -10, 1) }), -32004, json!("expired")),
        (json!({ "intent": intent("4", "wire", 30, 2) }), -32005, json!(null)),
        (json!({ "intent": intent("5", "other", 30, 1) }), -32002, json!("forbidden-tool")),
        (json!({ "intent": intent("6", "wire", 30, 1), "estimated_cost_usd": 51 }), -32002, json!("over-call-cap")),
        (json!({ "intent": intent("7", "wire", 30, 1), "estimated_cost_usd": -1 }), -32002, json!("bad-amount")),
        (json!({ "intent": intent("8", "pay", 30, 1), "estimated_cost_usd": 1 }), -32002, json!("bad-amount")),
        (
            json!({ "intent": intent("9", "pay", 30, 1), "arguments": { "amount": 1 } }),
            -32002,
            json!("arguments-differ"),
        ),
        (json!({ "intent": intent("urn:nexus:keys", "wire", 30, 1) }), -32005, json!(null)),
    ] {
        let refused = post("/accept", body);
        assert_eq!(
            (refused.status, &refused.json()["code"], &refused.json()["acceptance"]["reason"]),
            (400, &json!(code), &reason)
        );
    }
    assert!(post("/flush", json!({})).json()["message"].is_string());

    let viewer = home.token("viewer");
    let get = |path, token: &str| listener.request("GET", path, &[("authorization", token)], "");
    assert_eq!([get("/history/2", "x").status, get("/dispute/2", "x").status], [401, 401]);
    assert_eq!(get("/history/urn%3Auuid%3A1", &viewer).json()["records"].as_array().unwrap().len(), 5);
    assert_eq!(get("/dispute/absent", &viewer).json()["entries"], json!([]));
    let pack = get("/dispute/urn:uuid:1", &viewer).json();
    assert_eq!([home.faults(&pack, "trust.json"), home.faults(&pack["nexus_pack"], "trust.json")], [[""; 0]; 2]);
    home.assert_sound("trust.json");
}
