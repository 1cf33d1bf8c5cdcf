//! One message of OpenAI's chat form, one item of its Responses form, or one message of Anthropic's.

use serde_json::{Value, json};

use super::Item;
use crate::tools::Ending;

/// A client's own notes, which it sends in the user's name.
const NOTES: [&str; 5] =
    ["<system-reminder>", "<hook_prompt", "<environment_context>", "<local-command", "<command-name>"];

pub(super) fn read(message: &Value, items: &mut Vec<Item>) -> Result<(), String> {
    if !message.is_object() {
        return Err("expected an object".to_owned());
    }
    let kind = message["type"].as_str().unwrap_or_default();
    match message["role"].as_str().unwrap_or(kind) {
        "system" | "developer" => items.push(Item::System(text(&message["content"]))),
        "user" | "human" => read_user(&message["content"], items),
        "assistant" | "ai" | "model" => read_assistant(message, items),
        "tool" | "function" => items.push(result(message, &message["content"])),
        _ if message.get("role").is_some() => {
            return Err(format!("the role is {}, and not system, developer, user, assistant or tool", message["role"]));
        }
        "" => return Err("it has neither a `role` nor a `type`".to_owned()),
        _ => read_item(kind, message, items),
    }
    Ok(())
}

fn blocks(content: &Value) -> &[Value] {
    content.as_array().map_or(&[], Vec::as_slice)
}

fn kind(block: &Value) -> &str {
    block["type"].as_str().unwrap_or_default()
}

/// The words of a string, or of the blocks of text in a list.
fn texts(content: &Value) -> Vec<&str> {
    let is_text = |block: &&Value| ["", "text", "input_text", "output_text", "refusal"].contains(&kind(block));
    let own = blocks(content)
        .iter()
        .filter(is_text)
        .filter_map(|block| block.as_str().or(block["text"].as_str()).or(block["refusal"].as_str()));
    content.as_str().into_iter().chain(own).collect()
}

pub(super) fn text(content: &Value) -> String {
    texts(content).join("\n\n")
}

fn read_user(content: &Value, items: &mut Vec<Item>) {
    for block in blocks(content) {
        if kind(block).ends_with("tool_result") {
            items.push(result(block, &block["content"]));
        } else if let Some(document) = block["source"]["data"].as_str().filter(|_| block["source"]["type"] == "text") {
            items.push(Item::System(document.to_owned()));
        }
    }
    let mut words = texts(content);
    words.retain(|text| !text.trim().is_empty() && !NOTES.iter().any(|note| text.starts_with(note)));
    if !words.is_empty() {
        items.push(Item::User(words.join("\n\n")));
    }
}

fn read_assistant(message: &Value, items: &mut Vec<Item>) {
    let content = &message["content"];
    let mut words = Vec::from_iter(content.as_str().or(message["refusal"].as_str()).map(str::to_owned));
    let say = |words: &mut Vec<String>, items: &mut Vec<Item>| {
        // Anthropic splits one text into blocks at its citations.
        let said = std::mem::take(words).into_iter().reduce(|all, next| {
            if all.ends_with(['.', '!', '?', ':']) && !next.starts_with(' ') {
                all + "\n\n" + &next
            } else {
                all + &next
            }
        });
        items.extend(said.filter(|said| !said.trim().is_empty()).map(Item::Assistant));
    };
    for block in blocks(content) {
        if kind(block).ends_with("tool_use") {
            say(&mut words, items);
            items.push(call(block, &block["name"], &block["input"]));
        } else if kind(block).ends_with("tool_result") {
            items.push(result(block, &block["content"]));
        } else {
            words.extend(texts(&json!([block])).into_iter().map(str::to_owned));
        }
    }
    say(&mut words, items);
    for own in blocks(&message["tool_calls"]).iter().chain(message.get("function_call").filter(|call| call.is_object()))
    {
        let function = own.get("function").or(own.get("custom")).unwrap_or(own);
        let arguments = ["arguments", "args", "input"].iter().find_map(|name| function.get(name));
        items.push(call(own, &function["name"], arguments.unwrap_or(&Value::Null)));
    }
}

/// An item of the Responses form that is no message. One that tells of no call, such as reasoning, is skipped.
fn read_item(kind: &str, item: &Value, items: &mut Vec<Item>) {
    if kind.ends_with("_call_output") {
        items.push(result(item, &item["output"]));
        return;
    }
    let Some(tool) = kind.strip_suffix("_call") else { return };
    let mut arguments = ["arguments", "input", "action", "operation"]
        .iter()
        .find_map(|name| item.get(name))
        .cloned()
        .unwrap_or_default();
    if let Some(commands) = arguments.get("commands") {
        arguments = json!({ "command": texts(commands).join("\n") });
    }
    items.push(call(item, item.get("name").unwrap_or(&json!(tool)), &arguments));
    // A tool that the provider runs has its result in the same item.
    if let Some(output) =
        ["error", "output", "results", "outputs"].iter().map(|name| &item[name]).find(|value| !value.is_null())
    {
        items.push(result(item, output));
    }
}

fn id(object: &Value) -> String {
    let id = ["tool_call_id", "tool_use_id", "call_id", "id"].iter().find_map(|name| object[name].as_str());
    id.unwrap_or_default().to_owned()
}

fn call(object: &Value, name: &Value, arguments: &Value) -> Item {
    let parsed = arguments.as_str().and_then(|text| serde_json::from_str(text).ok());
    let tool = name.as_str().unwrap_or_default().to_owned();
    Item::Call { id: id(object), tool, arguments: parsed.unwrap_or_else(|| arguments.clone()) }
}

fn result(object: &Value, content: &Value) -> Item {
    let flag = object["is_error"].as_bool().or(object["isError"].as_bool());
    let has_failed = !object["error"].is_null() || object["status"] == "failed" || object["status"] == "error";
    let mut ending = match flag {
        _ if has_failed => Ending::Error,
        Some(true) => Ending::Error,
        Some(false) => Ending::Returned,
        None => Ending::Unstated,
    };
    let last = blocks(content).last().unwrap_or(&Value::Null);
    let text = match content {
        Value::Null => String::new(),
        // The shell of the Responses form gives one object for each command.
        _ if last["outcome"].is_object() => {
            let code = last["outcome"]["exit_code"].as_i64().and_then(|code| code.try_into().ok());
            ending = code.map_or(Ending::Unfinished, Ending::Exit);
            let streams = blocks(content).iter().flat_map(|own| [&own["stdout"], &own["stderr"]]);
            streams.filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
        }
        _ if content.is_string()
            || blocks(content).iter().any(|block| kind(block).ends_with("text") || kind(block).ends_with("image")) =>
        {
            text(content)
        }
        other => other.to_string(),
    };
    Item::Result { id: id(object), tool: object["name"].as_str().unwrap_or_default().to_owned(), text, ending }
}

/// The text of an MCP result, with any structured content that does not just repeat it.
pub(super) fn mcp_text(result: &Value) -> String {
    let text = text(&result["content"]);
    match result.get("structuredContent").filter(|structured| !structured.is_null()) {
        Some(structured) if text.trim().is_empty() => structured.to_string(),
        Some(structured)
            if serde_json::from_str::<Value>(&text).is_err()
                && !structured.as_object().is_some_and(|members| members.values().any(|value| *value == *text)) =>
        {
            json!({ "message": text, "result": structured }).to_string()
        }
        _ => text,
    }
}
