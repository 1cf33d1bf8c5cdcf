//! From a client's message to a request of the network.

use a2a::{A2AError, Part, PartContent, SendMessageRequest, error_code};
use nexus_evidence::Digest;
use nexus_network::requests::{Ask, Mode, Request};
use serde_json::{Value, json};

use super::{VERDICT, fault, parse, task};
use crate::agent2agent::{items, text_of};
use crate::api::{Call, Input};

const CONTEXT_BYTES: usize = 1_024;

/// What a client has sent.
pub(super) struct Sent {
    pub ask: Ask,
    pub returns_immediately: bool,
}

pub(super) async fn read(call: &Call, params: &Value) -> Result<Sent, A2AError> {
    let SendMessageRequest { message, configuration, metadata, .. } = parse(params)?;
    let context_id = message.context_id.filter(|id| !id.is_empty());
    if let Some(id) = message.task_id.filter(|id| !id.is_empty()) {
        let task = task::find(call, &id).await?;
        if context_id.is_some_and(|given| given != task.context_id) {
            return Err(A2AError::invalid_params("the task is of another context"));
        }
        return Err(A2AError::unsupported_operation("a task takes no further message"));
    }
    if message.message_id.is_empty() || message.parts.is_empty() {
        return Err(A2AError::invalid_params("a message needs a messageId and a part"));
    }
    if context_id.as_ref().is_some_and(|id| id.len() > CONTEXT_BYTES) {
        return Err(A2AError::invalid_params(format!("a contextId has at most {CONTEXT_BYTES} bytes")));
    }
    // To drop a file would be to answer, and verify, another question than was asked.
    if !message.parts.iter().all(is_readable) {
        return Err(A2AError::new(
            error_code::CONTENT_TYPE_NOT_SUPPORTED,
            "a part must be text or JSON data, not a file",
        ));
    }
    if configuration.as_ref().is_some_and(|own| own.task_push_notification_config.is_some()) {
        return Err(A2AError::push_notification_not_supported());
    }

    let given = [metadata, message.metadata].into_iter().flatten().filter_map(|mut metadata| metadata.remove(VERDICT));
    // A message's id is its request's, so a retry is not charged again.
    let own_id = Digest::of(format!("{}/{}", call.caller.name(), message.message_id)).to_string();
    let context_mark = context_id.as_deref().map(task::context_mark).unwrap_or_default();
    let request = Request {
        request_id: Some(format!("{}{own_id:.32}{context_mark}", task::REQUEST_PREFIX)),
        query: text_of(items(&params["message"]["parts"])),
        async_mode: true,
        ..options(given)?
    };
    Ok(Sent {
        ask: Ask { context_id, ..Ask::of(request) },
        returns_immediately: configuration.and_then(|own| own.return_immediately) == Some(true),
    })
}

fn is_readable(part: &Part) -> bool {
    let media_type = part.media_type.as_deref().unwrap_or_default().to_ascii_lowercase();
    let is_textual = media_type.is_empty() || media_type.starts_with("text") || media_type.contains("json");
    is_textual && matches!(part.content, PartContent::Text(_) | PartContent::Data(_))
}

/// They are named as in the HTTP API, or in camelCase.
fn options(given: impl Iterator<Item = Value>) -> Result<Request, A2AError> {
    let mut options = json!({ "verification": Mode::CrossCheck });
    for object in given {
        for (name, value) in object.as_object().into_iter().flatten() {
            // Protobuf carries every number as a double.
            options[snake_case(name)] = match value.as_f64() {
                Some(number) if number.fract() == 0.0 => json!(number as i64),
                _ => value.clone(),
            };
        }
    }
    Input::Body(options.to_string().into()).parse().map_err(fault)
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for character in name.chars() {
        if character.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(character.to_ascii_lowercase());
    }
    snake
}
