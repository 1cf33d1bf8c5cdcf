//! One sidecar on standard input and output, with no policy.

use serde_json::{Value, json};

use crate::common::{Sandbox, eventually};
use crate::mcp::{RECEIPT, call, text};

#[test]
fn a_call_gets_a_receipt_and_a_pack_that_verifies() {
    let home = Sandbox::new();
    let mut client = home.proxy(&["--name", "bank", "--agent", "clerk", "--attestation", "urn:tee:7"]);
    let response = client.call("pay", json!({ "to": "a-secret-payee" }));
    assert_eq!((text(&response), client.finish()), ("paid", 0));

    let receipt = &response["result"]["_meta"][RECEIPT];
    assert_eq!(receipt["intent"]["initiator"]["attestation_ref"], "urn:tee:7");
    assert_eq!(home.logged("intent"), ["clerk calls `pay` on bank"]);
    assert_eq!(home.logged("acceptance"), ["accepted with no policy"]);
    assert_eq!(home.logged("execution"), ["completed"]);
    let pack = home.pack(receipt["trace_id"].as_str().unwrap());
    assert_eq!(pack["entries"][2]["entry"]["envelope"], receipt["execution"]);
    assert_eq!(pack["disclosures"][0]["text"], r#"{"to":"a-secret-payee"}"#);
    assert!(!home.run(&["pack", "export", "last"]).stdout.contains("a-secret-payee"));
    home.assert_sound(&home.keys());
}

#[test]
fn the_original_bytes_and_unknown_members_go_both_ways() {
    let home = Sandbox::new();
    let request = r#"{ "params": {"arguments": {"id": 9007199254740993, "x": 1.10, "é": "\u00e9"}, "name": "echo", "_meta": {"a": 1}}, "new": [], "method": "tools/call", "id": "ü", "jsonrpc": "2.0" }"#;
    let line = home.proxy(&[]).send(format!("\u{feff}\r\n{request}\r")).line();
    let response: Value = serde_json::from_str(&line).unwrap();
    assert_eq!(text(&response), request);
    assert!(
        line.contains(r#""structuredContent":{"id":9007199254740993,"x":1.10,"é":"é"},"_meta":{"own":1,"#),
        "{line}"
    );
    assert_eq!(response["result"]["new"], true);
}

#[test]
fn progress_notices_and_questions_are_relayed() {
    let home = Sandbox::new();
    let mut client = home.proxy(&[]);
    let mut request = call(1, "wait", json!({}));
    request["params"]["_meta"] = json!({ "progressToken": "p" });
    assert_eq!(client.send(request).next()["params"]["progressToken"], "p");
    assert_eq!(client.next()["id"], 1);

    assert_eq!(client.call("change", json!({}))["method"], "notifications/tools/list_changed");
    assert_eq!(text(&client.next()), "changed");

    let question = client.call("ask", json!({}));
    assert_eq!(question["method"], "elicitation/create");
    let answer = json!({ "jsonrpc": "2.0", "id": question["id"], "result": { "action": "accept" } });
    assert_eq!(text(&client.send(answer).next()), "\"accept\"");
}

#[test]
fn a_tools_errors_pass_untouched_and_are_recorded() {
    let home = Sandbox::new();
    let mut client = home.proxy(&[]);
    let failed = client.call("fail", json!({}));
    assert_eq!((text(&failed), &failed["result"]["isError"]), ("no funds", &json!(true)));
    assert_eq!(
        client.call("reject", json!({}))["error"],
        json!({ "code": -32601, "message": "Not found", "data": [1] })
    );
    assert_eq!(home.logged("execution"), ["failed", "failed"]);
}

#[test]
fn a_large_message_is_delivered_or_fails_its_own_call_only() {
    let home = Sandbox::new();
    let mut client = home.proxy(&[]);
    assert_eq!(text(&client.call("big", json!({ "bytes": 5 << 20 }))).len(), 5 << 20);
    for too_large in [call(2, "big", json!({ "bytes": 65 << 20 })), call(2, "pay", json!("x".repeat(65 << 20)))] {
        let response = client.send(too_large).next();
        assert!(response["id"] == 2 && response["error"]["message"].as_str().unwrap().contains("limit of 64 MiB"));
    }
    assert_eq!(text(&client.call("pay", json!({}))), "paid");
    assert_eq!(home.logged("execution")[1], "unknown: a message is larger than the limit of 64 MiB");
}

#[test]
fn nothing_that_could_hide_a_call_reaches_the_tool() {
    let home = Sandbox::new();
    let mut client = home.proxy(&[]);
    let pay = call(1, "pay", json!({ "amount": 1 })).to_string();
    for (line, code) in [
        (pay.replace(r#""amount":1"#, r#""amount":1,"amount":9"#), -32602),
        (pay.replace(r#""name""#, r#""name":"echo","name""#), -32602),
        (pay.replace(r#""method""#, r#""method":"ping","Method""#), -32600),
        (pay.replace(r#""id":1,"#, ""), -32600),
        (pay.replace(":1}", ":NaN}"), -32700),
        (format!("[{pay}]"), -32600),
        (format!("{pay}{pay}"), -32700),
    ] {
        assert_eq!(client.send(&line).next()["error"]["code"], code, "{line}");
    }
    client.send(call(7, "wait", json!({ "ms": 500 })));
    assert_eq!(client.send(json!({ "id": 7, "method": "ping" })).next()["error"]["code"], -32600);
    client.send(format!(
        "{{\"id\":8,\"method\":\"tools/call\",\"params\":{{\"name\":\"echo\",\"arguments\":\r{pay}\r}}}}"
    ));
    client.finish();
    assert_eq!(home.journal().len(), 2);
    assert!(!home.journal()[1].contains('\r'));
}

#[test]
fn an_outcome_that_is_never_seen_ends_as_unknown() {
    let home = Sandbox::new();
    let mut client = home.proxy(&[]);
    assert_eq!(client.send(call(1, "crash", json!({}))).line(), "");
    assert_eq!(client.finish(), 3);

    let mut client = home.proxy(&[]);
    client.send(call(1, "ask", json!({}))).next();
    client.send(json!({ "method": "notifications/cancelled", "params": { "requestId": 1 } }));
    eventually(|| home.logged("execution").len() == 2);

    client.send(call(2, "ask", json!({}))).next();
    assert_eq!(home.logged("execution").len(), 2);
    drop(client);
    home.wait_for_killed_clients();
    let notes =
        ["the server left before it answered", "the call was cancelled", "the proxy stopped before the outcome came"];
    assert_eq!(home.logged("execution"), notes.map(|note| format!("unknown: {note}")));
    home.assert_sound(&home.keys());
}

#[test]
fn a_tasks_outcome_is_signed_when_it_arrives() {
    let home = Sandbox::new();
    let mut client = home.proxy(&[]);
    let started = client.call("job", json!({}));
    let done = client.send(json!({ "id": 2, "method": "tasks/get", "params": { "taskId": "job-1" } })).next();
    assert_eq!(done["result"]["_meta"][RECEIPT]["trace_id"], started["result"]["_meta"][RECEIPT]["trace_id"]);
    client.call("job", json!({}));
    client.finish();
    assert_eq!(home.logged("execution")[..3], ["started a task", "completed", "started a task"]);
    assert!(home.logged("execution")[3].starts_with("unknown"));
    home.assert_sound(&home.keys());
}

#[test]
fn a_slow_call_finishes_after_the_client_has_sent_its_last() {
    let home = Sandbox::new();
    let run = home.pipe(&["proxy", "--", &crate::mcp::server()], call(1, "wait", json!({ "ms": 2500 })).to_string());
    assert_eq!((run.code, run.lines().len()), (0, 1));
    assert_eq!(home.logged("execution"), ["completed"]);
    home.run(&["proxy", "--", "./absent"]).assert_refused("cannot start ./absent");
}
