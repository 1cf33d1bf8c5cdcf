//! What both sides of A2A share. Nexus works in the shapes of version 1.0, and converts 0.3 at the edge.

pub mod card;
pub mod signature;
pub mod v0_3;

use serde_json::Value;

/// A version of the protocol that Nexus speaks.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Version {
    V0_3,
    V1_0,
}

impl Version {
    /// A patch number makes no difference.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.trim().split('.');
        match (numbers.next()?, numbers.next().unwrap_or("0")) {
            ("0", "3") => Some(Self::V0_3),
            ("1", "0") => Some(Self::V1_0),
            _ => None,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::V0_3 => "0.3",
            Self::V1_0 => "1.0",
        }
    }
}

/// The items of a list. Protobuf's JSON leaves an empty one out.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The text and data among these parts.
pub fn text_of<'p>(parts: impl IntoIterator<Item = &'p Value>) -> String {
    let text = |part: &Value| match part["text"].as_str() {
        Some(text) => Some(text.to_owned()),
        None => part.get("data").map(Value::to_string),
    };
    parts.into_iter().filter_map(text).collect::<Vec<_>>().join("\n")
}

/// Takes members out of an object. Any other value stays as it is.
fn remove(value: &mut Value, names: &[&str]) {
    if let Some(members) = value.as_object_mut() {
        members.retain(|name, _| !names.contains(&name.as_str()));
    }
}

/// The items of the list at `pointer`, or the values of the object there.
fn children<'v>(value: &'v mut Value, pointer: &str) -> Vec<&'v mut Value> {
    match value.pointer_mut(pointer) {
        Some(Value::Array(items)) => items.iter_mut().collect(),
        Some(Value::Object(members)) => members.values_mut().collect(),
        _ => Vec::new(),
    }
}
