//! What a client leaves out of its payload, read from the end of its own transcript.

use std::path::Path;

use serde_json::Value;

use super::journal::read_end;

/// Only the latest lines are of use, and a transcript grows without bound.
const READ_BYTES: u64 = 512 << 10;

/// The last of the lines that have `marker` for which `read` gives something.
fn find_last<T>(payload: &Value, marker: &str, read: impl Fn(&Value) -> Option<T>) -> Option<T> {
    let text = read_end(Path::new(payload["transcript_path"].as_str()?), READ_BYTES).ok()?;
    let lines = text.lines().rev().filter(|line| line.contains(marker));
    lines.filter_map(|line| serde_json::from_str(line).ok()).find_map(|line| read(&line))
}

/// The exit code of the command that a payload of Codex tells of.
pub fn exit_code(payload: &Value) -> Option<i32> {
    find_last(payload, payload["tool_use_id"].as_str()?, |line| {
        let event = &line["payload"];
        event["item"]["exit_code"].as_i64().or(event["exit_code"].as_i64())?.try_into().ok()
    })
}

/// Gemini CLI sends all that the agent said in its turn. An early "the tests fail" or "the tests pass" is not its report.
pub fn final_message(payload: &Value) -> Option<String> {
    let whole_turn = payload["prompt_response"].as_str()?;
    let last = find_last(payload, r#""type":"gemini""#, |line| line["content"].as_str().map(str::to_owned));
    let is_end_of_turn = |last: &String| !last.trim().is_empty() && whole_turn.trim_end().ends_with(last.trim_end());
    Some(last.filter(is_end_of_turn).unwrap_or_else(|| whole_turn.to_owned()))
}
