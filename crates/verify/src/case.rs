//! What there is to verify.

use nexus_actions::tools::Activity;
use nexus_actions::transcript::Transcript;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use crate::Error;

/// The bounds on one case. Past a limit of size it is refused at once.
pub mod limits {
    /// Answers in a case.
    pub const ANSWERS: usize = 32;
    /// Bytes in an agent's name.
    pub const AGENT_BYTES: usize = 256;
    /// Bytes in the question, and in each answer.
    pub const TEXT_BYTES: usize = 1 << 20;
    /// Sources in a case.
    pub const SOURCES: usize = 4096;
    /// Bytes in all sources together.
    pub const SOURCE_BYTES: usize = 32 << 20;
    /// Levels of nesting in a JSON answer.
    pub const JSON_DEPTH: usize = 32;
    /// Bytes of answers that the rules may compare with each other. Past this the case is inconclusive.
    pub const COMPARED_BYTES: usize = 16 << 20;
    /// Bytes that the entailment model may score; the reader's count a quarter. Past this the case is inconclusive.
    pub const SCORED_BYTES: usize = 192 << 10;
    /// Findings in a report. The rest are counted.
    pub const FINDINGS: usize = 100;
}

/// One question, its answers, and what to hold them against.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(expecting = "a case: an object with `query` and `answers`")]
pub struct Case {
    /// The question or task.
    pub query: String,
    /// One answer for each agent.
    pub answers: Vec<Answer>,
    /// Documents that outrank any majority.
    #[serde(default, deserialize_with = "null_as_empty")]
    pub sources: Vec<String>,
    /// A JSON Schema that every answer must meet.
    pub schema: Option<serde_json::Value>,
    /// What the agent did before it answered. The calls' results are among the sources.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub activity: Option<Activity>,
}

impl From<Transcript> for Case {
    /// The last assistant message is the answer of the agent `assistant`.
    fn from(Transcript { question, answer, mut sources, calls, .. }: Transcript) -> Self {
        // With no source at all, the answer would be judged by agreement.
        if sources.is_empty() {
            sources.push(String::new());
        }
        let activity = Some(Activity { calls, is_partial: false });
        Self { query: question, answers: vec![Answer::new("assistant", answer)], sources, schema: None, activity }
    }
}

/// What one agent said. Its confidence is not here, because it is no evidence.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(expecting = "an answer: an object with `agent` and `text`")]
pub struct Answer {
    /// The agent's name, unique in its case.
    pub agent: String,
    /// Prose, Markdown or JSON.
    #[serde(deserialize_with = "text_or_json")]
    pub text: String,
}

fn null_as_empty<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

/// A structured answer may be given as it is, without being quoted into a string.
fn text_or_json<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Box::<RawValue>::deserialize(deserializer)?.get() {
        "null" => Ok(String::new()),
        quoted if quoted.starts_with('"') => serde_json::from_str(quoted).map_err(D::Error::custom),
        json => Ok(json.to_owned()),
    }
}

impl Answer {
    /// An agent's answer.
    pub fn new(agent: impl Into<String>, text: impl Into<String>) -> Self {
        Self { agent: agent.into(), text: text.into() }
    }
}

impl Case {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let within = |what: &dyn std::fmt::Display, size: usize, limit: usize, unit: &str| match size > limit {
            true => Err(Error::BadCase(format!("{what} has {size} {unit}; the limit is {limit}"))),
            false => Ok(()),
        };
        if self.answers.is_empty() {
            return Err(Error::BadCase("the case has no answers".to_owned()));
        }
        within(&"the case", self.answers.len(), limits::ANSWERS, "answers")?;
        within(&"the case", self.sources.len(), limits::SOURCES, "sources")?;
        within(&"the case", self.sources.iter().map(String::len).sum(), limits::SOURCE_BYTES, "bytes of sources")?;
        let calls = self.activity.as_ref().map_or(&[][..], |activity| &activity.calls);
        within(&"the case", calls.len(), limits::SOURCES, "calls")?;
        if calls.iter().any(|call| call.source >= Some(self.sources.len())) {
            return Err(Error::BadCase("a call's result is not among the sources".to_owned()));
        }
        within(&"the query", self.query.len(), limits::TEXT_BYTES, "bytes")?;
        for (index, Answer { agent, text }) in self.answers.iter().enumerate() {
            within(&"an agent's name", agent.len(), limits::AGENT_BYTES, "bytes")?;
            within(&format_args!("the answer of `{agent}`"), text.len(), limits::TEXT_BYTES, "bytes")?;
            if agent.trim().is_empty() {
                return Err(Error::BadCase(format!("answer {} has an empty agent name", index + 1)));
            }
            if self.answers[..index].iter().any(|earlier| earlier.agent == *agent) {
                return Err(Error::BadCase(format!("`{agent}` answers twice, and would count as two voices")));
            }
        }
        Ok(())
    }
}
