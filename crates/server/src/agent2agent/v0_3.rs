//! Converts between the JSON of A2A 0.3 and of 1.0. `up` is towards 1.0, and `down` towards 0.3.
//!
//! What is malformed is passed on as it is, for the reader of 1.0 to refuse.

use a2a::methods;
use serde_json::{Value, json};

use super::{children, remove};

/// Each method's name in 0.3 and in 1.0.
const METHODS: [(&str, &str); 10] = [
    ("message/send", methods::SEND_MESSAGE),
    ("message/stream", methods::SEND_STREAMING_MESSAGE),
    ("tasks/get", methods::GET_TASK),
    ("tasks/cancel", methods::CANCEL_TASK),
    ("tasks/resubscribe", methods::SUBSCRIBE_TO_TASK),
    ("tasks/pushNotificationConfig/set", "CreateTaskPushNotificationConfig"),
    ("tasks/pushNotificationConfig/get", "GetTaskPushNotificationConfig"),
    ("tasks/pushNotificationConfig/list", "ListTaskPushNotificationConfigs"),
    ("tasks/pushNotificationConfig/delete", "DeleteTaskPushNotificationConfig"),
    ("agent/getAuthenticatedExtendedCard", methods::GET_EXTENDED_AGENT_CARD),
];

pub fn method_up(method: &str) -> Option<&'static str> {
    METHODS.iter().find(|(old, _)| *old == method).map(|(_, new)| *new)
}

pub fn method_down(method: &str) -> Option<&'static str> {
    METHODS.iter().find(|(_, new)| *new == method).map(|(old, _)| *old)
}

pub fn params_up(mut params: Value) -> Value {
    change(&mut params, "/message", message_up);
    if params["configuration"]["blocking"] == false {
        params["configuration"]["returnImmediately"] = json!(true);
    }
    params
}

pub fn params_down(mut params: Value) -> Value {
    remove(&mut params, &["tenant"]);
    if params["message"].is_object() {
        message_down(&mut params["message"]);
        params["configuration"] = json!({ "blocking": true });
    }
    params
}

/// The result of a call of `method`, by its name in 1.0.
pub fn result_up(method: &str, mut result: Value) -> Value {
    if result["kind"] == "message" || result["parts"].is_array() {
        message_up(&mut result);
        return json!({ "message": result });
    }
    change(&mut result, "/status/state", |state| name_up(state, "TASK_STATE_"));
    change(&mut result, "/status/message", message_up);
    for artifact in children(&mut result, "/artifacts") {
        children(artifact, "/parts").into_iter().for_each(part_up);
    }
    if method == methods::SEND_MESSAGE { json!({ "task": result }) } else { result }
}

/// A result or an event of Nexus's own. Version 0.3 has a `kind` where 1.0 has a member of that name.
pub fn result_down(mut result: Value) -> Value {
    let mut kind = "task";
    for (member, name) in [("task", "task"), ("statusUpdate", "status-update"), ("artifactUpdate", "artifact-update")] {
        if let Some(inner) = result.get_mut(member) {
            (result, kind) = (inner.take(), name);
        }
    }
    result["kind"] = json!(kind);
    if kind == "status-update" {
        // The only one that Nexus sends ends the task.
        result["final"] = json!(true);
    }
    change(&mut result, "/status/state", |state| name_down(state, "TASK_STATE_"));
    change(&mut result, "/status/message", message_down);
    change(&mut result, "/artifact", parts_down);
    children(&mut result, "/artifacts").into_iter().for_each(parts_down);
    result
}

fn change(value: &mut Value, pointer: &str, change: impl FnOnce(&mut Value)) {
    if let Some(inner) = value.pointer_mut(pointer) {
        change(inner);
    }
}

/// From `input-required` to `TASK_STATE_INPUT_REQUIRED`.
fn name_up(name: &mut Value, prefix: &str) {
    if let Value::String(name) = name {
        *name = format!("{prefix}{}", name.to_ascii_uppercase().replace('-', "_"));
    }
}

fn name_down(name: &mut Value, prefix: &str) {
    if let Value::String(name) = name {
        *name = name.trim_start_matches(prefix).to_ascii_lowercase().replace('_', "-");
    }
}

fn message_up(message: &mut Value) {
    change(message, "/role", |role| name_up(role, "ROLE_"));
    children(message, "/parts").into_iter().for_each(part_up);
}

fn message_down(message: &mut Value) {
    message["kind"] = json!("message");
    name_down(&mut message["role"], "ROLE_");
    parts_down(message);
}

/// Text and data have the same members in both versions.
fn part_up(part: &mut Value) {
    if let Some(file) = part.get("file") {
        let (old, new) = if file["uri"].is_string() { ("uri", "url") } else { ("bytes", "raw") };
        *part = json!({ new: file[old], "mediaType": file["mimeType"], "filename": file["name"] });
    }
}

/// Nexus sends no files.
fn parts_down(holder: &mut Value) {
    for part in children(holder, "/parts") {
        part["kind"] = json!(if part["text"].is_string() { "text" } else { "data" });
    }
}
