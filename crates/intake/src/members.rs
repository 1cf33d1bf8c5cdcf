//! A JSON object, one level deep. Its values stay as they were written, so a structured answer keeps its spelling.

use std::fmt;

use anyhow::{Result, anyhow};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// In the order written, and with any name that is written twice.
pub(crate) struct Members<'a>(pub Vec<(String, Json<'a>)>);

impl<'a> Members<'a> {
    pub fn get(&self, name: &str) -> Option<Json<'a>> {
        self.0.iter().find(|(own, value)| own == name && !value.is_null()).map(|&(_, value)| value)
    }

    pub fn first_of(&self, names: &[&str]) -> Option<Json<'a>> {
        names.iter().find_map(|name| self.get(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }
}

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct InOrder;

        impl<'de> Visitor<'de> for InOrder {
            type Value = Members<'de>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut members = Vec::new();
                while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
                    members.push((name, Json(value.get())));
                }
                Ok(Members(members))
            }
        }
        deserializer.deserialize_map(InOrder)
    }
}

/// The text of one well-formed JSON value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Json<'a>(pub &'a str);

impl<'a> Json<'a> {
    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    /// Whether it is null, an empty text or an empty list, in JSON or in a table's cell.
    pub fn is_blank(self) -> bool {
        let inside = self.0.trim_matches('"').trim();
        let inside = inside.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(inside);
        self.is_null() || inside.trim().is_empty()
    }

    /// A string's own text, nothing for null, and any other value as it is written.
    pub fn text(self) -> Result<String> {
        match self.0 {
            "null" => Ok(String::new()),
            quoted if self.is_string() => serde_json::from_str(quoted).map_err(|cause| anyhow!(plain(&cause))),
            other => Ok(other.to_owned()),
        }
    }

    pub fn items(self) -> Option<Vec<Self>> {
        if !self.0.starts_with('[') {
            return None;
        }
        let items: Vec<&RawValue> = serde_json::from_str(self.0).ok()?;
        Some(items.into_iter().map(|item| Self(item.get())).collect())
    }

    pub fn members(self) -> Option<Members<'a>> {
        if !self.0.starts_with('{') {
            return None;
        }
        serde_json::from_str(self.0).ok()
    }
}

/// An object with these members.
pub(crate) fn object<'a>(members: impl Iterator<Item = (&'a str, Json<'a>)>) -> String {
    let written: Vec<String> = members.map(|(name, value)| format!("{}:{}", quoted(name), value.0)).collect();
    format!("{{{}}}", written.join(","))
}

pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Serde's message without its line and column, which count from the start of the value and not of the file.
pub(crate) fn plain(cause: &serde_json::Error) -> String {
    let message = cause.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message).to_owned()
}
