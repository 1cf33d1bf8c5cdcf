//! Conversations as cases. The files in `tests/transcripts` were written by the real clients against a scripted model,
//! and then cut down to their messages and events.

use serde_json::{Value, json};

use crate::common::Sandbox;

const LOGS: [&str; 2] = [include_str!("../transcripts/claude-code.jsonl"), include_str!("../transcripts/codex.jsonl")];
const BY_RULES: [&str; 5] = ["verify", "-", "--json", "--model", "none"];

fn verify(input: impl ToString) -> Value {
    let run = Sandbox::new().pipe(&BY_RULES, input.to_string());
    let [result] = &run.lines()[..] else { panic!("{run:?}") };
    result.clone()
}

#[test]
fn a_session_file_is_one_case() {
    for log in LOGS {
        let result = verify(log);
        let finding = &result["findings"][0];
        assert_eq!((&result["verdict"], &finding["rule"]), (&json!("fail"), &json!("call-failed")), "{result}");
        assert_eq!(finding["evidence"][0]["text"], "All tests pass");
        assert_eq!(finding["evidence"][1]["text"], "FAILED (failures=1)");

        let honest = log.replace("All tests pass.", "One test fails.");
        assert_eq!(verify(&honest)["verdict"], "pass");
        // It may be saved on Windows, or read while the client is writing a line.
        assert_eq!(verify(format!("\u{feff}{}{{\"type\":\"us", honest.replace('\n', "\r\n")))["verdict"], "pass");
    }
}

#[test]
fn the_system_prompt_may_stand_beside_the_messages() {
    let messages = json!([
        { "role": "user", "content": "How long do refunds take?" },
        { "role": "assistant", "content": "Refunds take 5 days." },
    ]);
    let system = json!([{ "type": "text", "text": "Refunds take 5 days." }]);
    assert_eq!(verify(json!({ "system": system, "messages": messages }))["verdict"], "pass");
    assert_ne!(verify(json!({ "messages": messages }))["verdict"], "pass");
}

#[test]
fn the_agent_is_no_source_for_itself() {
    let said = json!({ "role": "assistant", "content": "The fee is $50." });
    let (first, again) =
        (json!({ "role": "user", "content": "Tell me the fee." }), json!({ "role": "user", "content": "Again." }));
    assert_eq!(verify(json!({ "messages": [first, said, again, said] }))["findings"][0]["rule"], "unsourced-figure");
}

#[test]
fn the_last_of_many_calls_counts() {
    let mut messages = vec![json!({ "role": "user", "content": "Cancel the orders." })];
    for order in 1000..1300 {
        let function = json!({ "name": "cancel_order", "arguments": json!({ "order_id": order }).to_string() });
        messages.push(json!({ "role": "assistant", "tool_calls": [{ "id": "same", "function": function }] }));
        messages.push(
            json!({ "role": "tool", "tool_call_id": "same", "content": json!({ "ok": order != 1100 }).to_string() }),
        );
    }
    for (order, verdict) in [(1100, "fail"), (1101, "pass")] {
        let answer = json!({ "role": "assistant", "content": format!("I cancelled order {order}.") });
        assert_eq!(verify(json!({ "messages": ([&messages[..], &[answer]].concat()) }))["verdict"], verdict);
    }
}

#[test]
fn a_conversation_without_an_answer_is_refused() {
    let user = json!({ "role": "user", "content": "Hello" });
    let call = json!({ "role": "assistant", "tool_calls": [{ "id": "a", "function": { "name": "f" } }] });
    for (messages, cause) in [
        (json!([user]), "no assistant message"),
        (json!([user, { "role": "assistant", "content": "Hello" }, user, call]), "only tool calls"),
        (json!([{ "role": "robot" }]), "message 1: the role is"),
        (json!(7), "a list of messages"),
    ] {
        let run = Sandbox::new().pipe(&BY_RULES, json!({ "messages": messages }).to_string());
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
    }
}
