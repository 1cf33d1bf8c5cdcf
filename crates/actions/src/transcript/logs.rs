//! The files in which Claude Code and Codex keep a session, one JSON object a line.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Item, Transcript, messages};
use crate::tools::Ending;

/// Most lines are of no use here, so only their outline is parsed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: String,
    session_id: Option<&'a str>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    #[serde(borrow)]
    payload: Option<&'a RawValue>,
    #[serde(default)]
    is_sidechain: bool,
    #[serde(default)]
    is_meta: bool,
    #[serde(default)]
    is_compact_summary: bool,
}

/// Whether a file's first lines are those of a session.
pub fn is_log(file: &[u8]) -> bool {
    // A case may have a `type` and a `sessionId` too, but then it has its question or its messages beside them.
    #[derive(Deserialize)]
    struct CaseMembers {
        messages: Option<IgnoredAny>,
        query: Option<IgnoredAny>,
        question: Option<IgnoredAny>,
        answers: Option<IgnoredAny>,
    }
    let is_case = |line: &[u8]| {
        let members = serde_json::from_slice::<CaseMembers>(line);
        members.is_ok_and(|own| own.messages.or(own.query).or(own.question).or(own.answers).is_some())
    };
    let is_of_session = |written: &[u8]| {
        let Ok(line) = serde_json::from_slice::<Line>(written) else { return false };
        let is_of_codex = line.payload.is_some() && ["session_meta", "response_item"].contains(&&*line.kind);
        let is_of_claude =
            line.session_id.is_some() || line.message.is_some() && ["user", "assistant"].contains(&&*line.kind);
        (is_of_codex || is_of_claude) && !is_case(written)
    };
    file.trim_ascii().contains(&b'\n') && file.split(|byte| *byte == b'\n').take(16).any(is_of_session)
}

pub(super) fn read(text: &str) -> Result<Vec<Item>, String> {
    let mut items = Vec::new();
    let mut open_call = None;
    let mut last_message_id = Value::Null;
    let has_main_agent = text.contains(r#""isSidechain":false"#);
    let lines: Vec<&str> = text.lines().collect();
    for (index, written) in lines.iter().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let at_line = |fault: String| format!("line {}: {fault}", index + 1);
        let line: Line = match serde_json::from_str(written) {
            Ok(line) => line,
            Err(cause) if cause.is_data() => continue,
            // A session that is still going on may be in the middle of a line.
            Err(cause) if cause.is_eof() && index + 1 == lines.len() => break,
            Err(cause) => return Err(at_line(format!("not valid JSON: {cause}"))),
        };
        let parse =
            |raw: &RawValue| serde_json::from_str::<Value>(raw.get()).map_err(|cause| at_line(cause.to_string()));
        let is_left_out = line.is_meta || line.is_compact_summary || line.is_sidechain && has_main_agent;
        match (&*line.kind, line.message, line.payload) {
            ("user" | "assistant", Some(message), _) if !is_left_out => {
                let message = parse(message)?;
                let start = items.len();
                messages::read(&message, &mut items).map_err(at_line)?;
                // Claude Code writes each block of a message on a line of its own.
                if !message["id"].is_null() && message["id"] == last_message_id {
                    join_texts(&mut items, start);
                }
                last_message_id = message["id"].clone();
            }
            ("response_item", _, Some(payload)) => {
                read_codex_item(&parse(payload)?, &mut items, &mut open_call).map_err(at_line)?
            }
            ("event_msg", _, Some(payload)) => read_codex_event(&parse(payload)?["item"], &mut items, &mut open_call),
            _ => {}
        }
    }
    Ok(items)
}

fn join_texts(items: &mut Vec<Item>, start: usize) {
    if let Some([Item::Assistant(earlier), Item::Assistant(later)]) = items.get_mut(start.saturating_sub(1)..) {
        *earlier = format!("{earlier}\n\n{later}");
        items.pop();
    }
}

/// A call of Codex's model that has no output yet.
enum OpenCall {
    /// It is the item at this index.
    At(usize),
    /// Events have told what it did, and have taken its place.
    Replaced,
}

fn read_codex_item(item: &Value, items: &mut Vec<Item>, open_call: &mut Option<OpenCall>) -> Result<(), String> {
    let kind = item["type"].as_str().unwrap_or_default();
    if kind.ends_with("_call_output") && matches!(open_call.take(), Some(OpenCall::Replaced)) {
        return Ok(());
    }
    if kind.ends_with("_call") {
        *open_call = Some(OpenCall::At(items.len()));
    }
    messages::read(item, items)
}

/// Codex's model calls its tools from JavaScript, so only the events show each command and its exit code.
fn read_codex_event(item: &Value, items: &mut Vec<Item>, open_call: &mut Option<OpenCall>) {
    let words = |name: &str| item[name].as_str().unwrap_or_default().to_owned();
    let mut ending = match item["status"].as_str() {
        Some("completed") => Ending::Returned,
        Some("failed" | "declined") => Ending::Error,
        _ => Ending::Unfinished,
    };
    let (tool, arguments, text) = match item["type"].as_str() {
        Some("CommandExecution") => {
            ending = item["exit_code"].as_i64().and_then(|code| code.try_into().ok()).map_or(ending, Ending::Exit);
            ("shell".to_owned(), json!({ "command": item["command"] }), words("aggregated_output"))
        }
        Some("FileChange") => {
            let files = item["changes"].as_object().into_iter().flat_map(|changes| changes.keys());
            let path = files.max_by_key(|file| crate::tasks::is_code(file));
            (
                "apply_patch".to_owned(),
                json!({ "path": path, "changes": item["changes"] }),
                words("stdout") + &words("stderr"),
            )
        }
        Some("McpToolCall") => {
            let (text, own) = Transcript::mcp_result(&json!({ "result": item["result"], "error": item["error"] }));
            ending = if ending == Ending::Returned { own } else { ending };
            (words("tool"), item["arguments"].clone(), text)
        }
        _ => return,
    };
    if let Some(OpenCall::At(at)) = *open_call
        && at + 1 == items.len()
    {
        items.pop();
        *open_call = Some(OpenCall::Replaced);
    }
    items.push(Item::Call { id: words("id"), tool: tool.clone(), arguments });
    items.push(Item::Result { id: words("id"), tool, text, ending });
}
