//! The headers of Streamable HTTP.

use axum::http::header::{HeaderMap, HeaderName, HeaderValue};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
pub(crate) use nexus_egress::is_loopback;
use serde_json::Value;

use crate::catalogue::Catalogue;
use crate::message::{Object, PROTOCOL_VERSION};

pub(crate) const SESSION: &str = "mcp-session-id";
pub(crate) const VERSION: &str = "mcp-protocol-version";
/// Carries the proxy's own token, where `Authorization` is the server's.
pub(crate) const TOKEN: &str = "nexus-token";

/// About one connection or one encoding of the body, which the next hop does not share.
const HOP_BY_HOP: [&str; 13] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
    "host",
    "content-length",
    "accept-encoding",
    "expect",
    TOKEN,
];

pub(crate) fn end_to_end(headers: &HeaderMap) -> HeaderMap {
    let kept = headers.iter().filter(|(name, _)| !HOP_BY_HOP.contains(&name.as_str()));
    kept.map(|(name, value)| (name.clone(), value.clone())).collect()
}

pub(crate) fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// The protocol version that a message of 2026-07-28 or later names.
pub(crate) fn modern_version(message: &Object) -> Option<String> {
    serde_json::from_str(message.object("params")?.meta(PROTOCOL_VERSION)?).ok()
}

/// The headers that mirror the body since 2026-07-28, with their plain values.
pub(crate) fn mirrored(message: &Object, catalogue: &Catalogue) -> Vec<(String, String)> {
    let (Some(version), Some(method), Some(params)) =
        (modern_version(message), message.string("method"), message.object("params"))
    else {
        return Vec::new();
    };
    let name = match &*method {
        "tools/call" | "prompts/get" => params.string("name"),
        "resources/read" => params.string("uri"),
        _ => params.string("taskId").filter(|_| method.starts_with("tasks/")),
    };
    let definition = name.as_ref().filter(|_| method == "tools/call").and_then(|tool| catalogue.get(tool));
    let mut headers = vec![(VERSION.to_owned(), version), ("mcp-method".to_owned(), method)];
    headers.extend(name.map(|name| ("mcp-name".to_owned(), name)));
    if let Some((definition, arguments)) = definition.zip(params.object("arguments")) {
        add_parameters(&definition.input_schema, &arguments, &mut headers);
    }
    headers
}

fn add_parameters(schema: &Value, arguments: &Object, headers: &mut Vec<(String, String)>) {
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        match (property["x-mcp-header"].as_str(), arguments.get(key)) {
            (Some(name), Some(json)) => {
                headers.push((format!("mcp-param-{name}"), arguments.string(key).unwrap_or(json.to_owned())))
            }
            (None, Some(json)) => Object::parse(json).iter().for_each(|inner| add_parameters(property, inner, headers)),
            (_, None) => {}
        }
    }
}

/// Sets a mirrored header, wrapped in Base64 unless it is plain ASCII.
pub(crate) fn set(headers: &mut HeaderMap, name: &str, value: &str) {
    let is_plain = value.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic())
        && value == value.trim()
        && wrapped(value).is_none();
    let value = if is_plain { value.to_owned() } else { format!("=?base64?{}?=", BASE64_STANDARD.encode(value)) };
    if let (Ok(name), Ok(value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) {
        headers.insert(name, value);
    }
}

/// Whether the header is there, and stands for `expected`.
pub(crate) fn has(headers: &HeaderMap, name: &str, expected: &str) -> bool {
    text(headers, &name.to_ascii_lowercase()).is_some_and(|value| match wrapped(value) {
        Some(encoded) => BASE64_STANDARD.decode(encoded).is_ok_and(|bytes| bytes == expected.as_bytes()),
        None => value == expected || value.parse::<i64>().is_ok_and(|number| expected.parse() == Ok(number as f64)),
    })
}

fn wrapped(value: &str) -> Option<&str> {
    value.strip_prefix("=?base64?")?.strip_suffix("?=")
}
