//! What a file says of its own case, by which users can judge the verifier on their data.

use serde_json::Value;

use crate::literal;
use crate::members::Json;

const SOUND: [&str; 11] =
    ["true", "1", "1.0", "yes", "pass", "correct", "right", "faithful", "factual", "grounded", "supported"];
const WRONG: [&str; 14] = [
    "false",
    "0",
    "0.0",
    "no",
    "fail",
    "incorrect",
    "wrong",
    "unfaithful",
    "hallucinated",
    "hallucination",
    "ungrounded",
    "unsupported",
    "contradicted",
    "suspicious",
];

/// A case's label. It has no bearing on the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The case should pass.
    Sound,
    /// It should not.
    Wrong,
    /// There is a label, but it says neither.
    Unknown,
}

impl Label {
    pub(crate) fn read(json: Json) -> Self {
        let text = json.text().unwrap_or_default();
        let value = serde_json::from_str(&text).ok().or_else(|| literal::python(&text));
        let word = match value {
            Some(Value::Object(members)) => members.get("agree").map(Value::to_string).unwrap_or_default(),
            _ => text.trim().to_lowercase(),
        };
        if SOUND.contains(&word.as_str()) {
            Self::Sound
        } else if WRONG.contains(&word.as_str()) {
            Self::Wrong
        } else {
            Self::Unknown
        }
    }
}
