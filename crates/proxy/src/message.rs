//! JSON-RPC messages, read and changed in place so that every other byte stays as it came.

use std::borrow::Cow;

use bytes::Bytes;
use nexus_evidence::json;
use serde_json::{Value, json};

/// The most bytes in one message.
pub(crate) const MESSAGE_BYTES: usize = 64 << 20;
/// Our member of `_meta`.
pub(crate) const RECEIPT: &str = "nexus.trust/receipt";
pub(crate) const ACKNOWLEDGED: &str = "notifications/nexus/acknowledged";
pub(crate) const PROTOCOL_VERSION: &str = "io.modelcontextprotocol/protocolVersion";

/// JSON-RPC error codes. Ours lie outside the range that JSON-RPC and MCP reserve.
#[derive(Clone, Copy)]
pub(crate) enum Code {
    Parse = -32700,
    InvalidRequest = -32600,
    InvalidParams = -32602,
    HeaderMismatch = -32020,
    Refused = 7001,
    Untrusted = 7002,
    Unrecorded = 7003,
    BadReceipt = 7004,
    NoOutcome = 7005,
}

/// A JSON object, as slices of its text.
pub(crate) struct Object<'a> {
    pub text: &'a str,
    members: Vec<(Cow<'a, str>, &'a str)>,
}

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        Some(Self { text, members: json::members(text).ok()? })
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Option<Self> {
        Self::parse(str::from_utf8(bytes).ok()?)
    }

    /// The JSON text of a member that is not null.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.written(key).filter(|&value| value != "null")
    }

    pub fn written(&self, key: &str) -> Option<&'a str> {
        self.members.iter().rev().find(|(name, _)| name == key).map(|(_, value)| *value)
    }

    pub fn string(&self, key: &str) -> Option<String> {
        serde_json::from_str(self.get(key)?).ok()
    }

    pub fn object(&self, key: &str) -> Option<Self> {
        Self::parse(self.get(key)?)
    }

    /// A member of its `_meta`.
    pub fn meta(&self, key: &str) -> Option<&'a str> {
        self.object("_meta")?.get(key)
    }

    /// The first of `keys` that another reader might take a different value for: it is repeated, or it also comes in
    /// another case, which Go's decoder does not tell apart.
    pub fn ambiguous<'k>(&self, keys: &[&'k str]) -> Option<&'k str> {
        let folds_to = |name: &str, key: &str| match name.is_ascii() {
            true => name.eq_ignore_ascii_case(key),
            false => folded(name) == folded(key),
        };
        keys.iter().copied().find(|key| {
            let mut alike = self.members.iter().filter(|(name, _)| folds_to(name, key));
            alike.next().is_some_and(|(name, _)| name != key) || alike.next().is_some()
        })
    }

    /// The text with this member set.
    pub fn with(&self, key: &str, value: &str) -> String {
        let Some(old) = self.written(key) else {
            let end = self.text.trim_end().len() - 1;
            let comma = if self.members.is_empty() { "" } else { "," };
            return [&self.text[..end], comma, &json!(key).to_string(), ":", value, &self.text[end..]].concat();
        };
        let start = old.as_ptr().addr() - self.text.as_ptr().addr();
        [&self.text[..start], value, &self.text[start + old.len()..]].concat()
    }

    /// The text with this member of its `_meta` set.
    pub fn with_meta(&self, key: &str, value: &str) -> String {
        let meta = self.object("_meta").unwrap_or(Object { text: "{}", members: Vec::new() });
        self.with("_meta", &meta.with(key, value))
    }

    /// The members without our receipt, and with `_meta` last. It is the same whether or not a receipt was put in.
    pub fn without_receipt(&self) -> String {
        let rest = json::without(self.text, &["_meta"]).unwrap_or_default();
        let meta = self.get("_meta").and_then(|meta| json::without(meta, &[RECEIPT]).ok()).filter(|meta| meta != "{}");
        match (meta, &*rest) {
            (None, _) => rest,
            (Some(meta), "{}") => ["{\"_meta\":", &meta, "}"].concat(),
            (Some(meta), _) => [&rest[..rest.len() - 1], ",\"_meta\":", &meta, "}"].concat(),
        }
    }

    /// The id of a request, in one spelling for each value.
    pub fn request_id(&self) -> Option<String> {
        self.get("method").and(self.get("id")).map(id_key)
    }

    /// The id that a response answers, in the same spelling.
    pub fn response_id(&self) -> Option<String> {
        self.get("id").filter(|_| self.written("result").or(self.written("error")).is_some()).map(id_key)
    }
}

/// One spelling for all the keys that Go's decoder takes to be the same.
pub(crate) fn folded(key: &str) -> String {
    key.to_uppercase().to_lowercase()
}

pub(crate) fn id_key(id: &str) -> String {
    json::exact(id).ok().filter(|key| !key.contains('e') || key.starts_with('"')).unwrap_or_else(|| id.to_owned())
}

/// The items of a JSON array.
pub(crate) fn items(array: &str) -> Option<Vec<&str>> {
    let items: Vec<&serde_json::value::RawValue> = serde_json::from_str(array).ok()?;
    Some(items.into_iter().map(|item| item.get()).collect())
}

/// The `error` member of a response.
pub(crate) fn error(code: Code, message: impl std::fmt::Display, data: Option<Value>) -> String {
    let mut error = json!({ "code": code as i32, "message": format!("nexus: {message}") });
    if let Some(data) = data {
        error["data"] = data;
    }
    error.to_string()
}

/// A response with this `error` member. `id` is JSON text.
pub(crate) fn response(id: &str, error: &str) -> Bytes {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"error":{error}}}"#).into()
}

pub(crate) fn failure(id: &str, code: Code, message: impl std::fmt::Display) -> Bytes {
    response(id, &error(code, message, None))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_receipt_goes_in_and_out_without_a_trace() {
        for text in ["{}", " { \"a\" : 1.10 } ", r#"{"_meta":null,"a":1}"#, r#"{"_meta":{ "b":[ ] },"a":"\ud800"}"#] {
            let object = Object::parse(text).unwrap();
            let with = object.with_meta(RECEIPT, "7");
            assert_eq!(Object::parse(&with).unwrap().meta(RECEIPT), Some("7"));
            assert_eq!(Object::parse(&with).unwrap().without_receipt(), object.without_receipt());
        }
        assert_eq!(Object::parse("{ \"a\" : 1.10 }").unwrap().with("b", "2"), "{ \"a\" : 1.10 ,\"b\":2}");
    }

    #[test]
    fn finds_keys_that_readers_disagree_on() {
        let ambiguous = |text| Object::parse(text).unwrap().ambiguous(&["params"]).is_some();
        assert!(
            [r#"{"params":1,"\u0070arams":2}"#, r#"{"Params":1}"#, r#"{"params":1,"paramſ":2}"#].map(ambiguous)
                == [true; 3]
        );
        assert!(!ambiguous(r#"{"params":1,"a":1,"A":2}"#));
    }
}
