//! What consumers send and get.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::registry::{Rules, Strategy};
use crate::{Credits, Id, Refusal, Result, Score, Time, is_default, require};

/// The most providers that one request asks.
pub const PROVIDERS: usize = 10;
/// How long a request has by default, in milliseconds.
const TIME_LIMIT: i64 = 1_800_000;

pub(crate) fn check_request_id(id: &str) -> Result<()> {
    let is_plain = (1..=128).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'/');
    require(is_plain, Refusal::Invalid, "`request_id` is 1 to 128 visible ASCII characters, with no slash")
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    None,
    /// The same as `none`: confidence is no evidence.
    SelfReported,
    CrossCheck,
    /// The same as `cross_check`.
    Deterministic,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["query"]))]
pub struct Request {
    /// Sending the same request under the same id again returns the first result. Each consumer has its own ids.
    #[serde(skip_serializing_if = "is_default")]
    pub request_id: Option<String>,
    /// Who pays, by id or name. By default, whoever the credential is.
    #[serde(skip_serializing_if = "is_default")]
    pub from_agent: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub to_agent: Option<String>,
    pub query: String,
    #[serde(skip_serializing_if = "is_default")]
    pub capability: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub constraints: Map<String, Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub context: Map<String, Value>,
    /// The most that all providers together may cost.
    #[serde(skip_serializing_if = "is_default")]
    pub budget: Option<Credits>,
    /// How long the whole request may take. A single call may use all of it, unless its listing has a `timeout_ms`.
    #[serde(skip_serializing_if = "is_default")]
    pub deadline_ms: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub verification: Mode,
    pub language: String,
    #[serde(skip_serializing_if = "is_default")]
    pub strategy: Strategy,
    /// Rules on top of the project's policies.
    #[serde(skip_serializing_if = "is_default")]
    pub policy: Option<Rules>,
    /// How many providers a verification asks at first, from 2 to 10.
    pub min_agents: usize,
    /// Documents to hold the answers against. Providers do not see them. An empty list says that a search found nothing,
    /// and backs no answer.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "given_sources")]
    #[serde(alias = "contexts", alias = "retrieved_contexts", alias = "retrieval_context", alias = "source_documents")]
    #[serde(alias = "source")]
    pub sources: Vec<String>,
    /// A JSON Schema that every answer must meet.
    #[serde(skip_serializing_if = "is_default", alias = "schema")]
    pub expected_schema: Option<Value>,
    /// Return a task's id at once.
    #[serde(skip_serializing_if = "is_default")]
    pub async_mode: bool,
}

/// An empty list is kept as one empty source, so that the answers cannot pass by agreeing.
fn given_sources<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let sources = Vec::deserialize(deserializer)?;
    Ok(if sources.is_empty() { vec![String::new()] } else { sources })
}

impl Default for Request {
    fn default() -> Self {
        Self {
            request_id: None,
            from_agent: None,
            to_agent: None,
            query: String::new(),
            capability: None,
            constraints: Map::new(),
            context: Map::new(),
            budget: None,
            deadline_ms: None,
            verification: Mode::None,
            language: "en".to_owned(),
            strategy: Strategy::Best,
            policy: None,
            min_agents: 3,
            sources: Vec::new(),
            expected_schema: None,
            async_mode: false,
        }
    }
}

impl Request {
    pub fn is_verified(&self) -> bool {
        matches!(self.verification, Mode::CrossCheck | Mode::Deterministic)
    }

    pub(crate) fn has_source_text(&self) -> bool {
        self.sources.iter().any(|source| !source.is_empty())
    }

    /// How long all of it has.
    pub fn time_limit(&self) -> i64 {
        self.deadline_ms.map_or(TIME_LIMIT, i64::from)
    }

    pub fn check(&self) -> Result<()> {
        let invalid = |holds, message: &str| require(holds, Refusal::Invalid, message);
        self.request_id.as_deref().map_or(Ok(()), check_request_id)?;
        invalid(
            !self.query.trim().is_empty() && self.query.len() <= nexus_verify::limits::TEXT_BYTES,
            "`query` is required, and has at most 1 MiB",
        )?;
        invalid(
            [&self.from_agent, &self.to_agent, &self.capability]
                .into_iter()
                .flatten()
                .chain([&self.language])
                .all(|name| name.len() <= 256),
            "a name has at most 256 bytes",
        )?;
        invalid(self.budget.is_none_or(|budget| budget >= Credits::ZERO), "`budget` is not negative")?;
        invalid(
            self.deadline_ms.is_none_or(|deadline| (1..=3_600_000).contains(&deadline)),
            "`deadline_ms` is from 1 to 3,600,000",
        )?;
        invalid((2..=PROVIDERS).contains(&self.min_agents), "`min_agents` is from 2 to 10")?;
        invalid(self.sources.len() <= nexus_verify::limits::SOURCES, "there are too many `sources`")?;
        invalid(
            self.is_verified() || !self.has_source_text() && self.expected_schema.is_none(),
            "`sources` and `expected_schema` need `verification: cross_check`",
        )?;
        self.policy.iter().try_for_each(Rules::check)?;
        let fault = self.expected_schema.as_ref().and_then(|schema| nexus_verify::compile_schema(schema).err());
        invalid(fault.is_none(), &fault.map(|fault| fault.to_string()).unwrap_or_default())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ResponseStatus {
    #[default]
    Completed,
    Pending,
    Accepted,
    Processing,
    Failed,
    Rejected,
    Timeout,
}

/// One provider's part in a verification.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    pub agent_id: Id,
    pub agent_name: String,
    /// Empty if it is withheld from a consumer that has not paid for it.
    pub answer: String,
    pub confidence: Score,
    pub processing_ms: u32,
    pub status: ResponseStatus,
    pub error: Option<String>,
    /// `supported`, `contradicted`, `evasive` or `undecided`.
    pub standing: Option<String>,
    /// `paid` after the dispute window, `held` for review, `refunded`, or refunded and `slashed`.
    pub settlement: String,
    pub amount: Credits,
    pub escrow_id: Option<Id>,
    /// A peer's signed statement that it gave this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Verification {
    pub verification_id: Id,
    pub request_id: String,
    pub trace_id: String,
    pub query: String,
    pub capability: Option<String>,
    pub verification_mode: String,
    /// `pass`, `suspicious`, `fail` or `inconclusive`.
    pub verdict: String,
    /// `sources`, or `agreement`, which is not truth.
    pub basis: String,
    pub agents_queried: usize,
    pub agents_responded: usize,
    /// How many independent parties the answers come from.
    pub voices: usize,
    pub consensus: bool,
    pub consensus_score: f64,
    /// The best-supported answer, if the verdict stands without a review.
    pub best_answer: Option<String>,
    pub answers: Vec<Answer>,
    pub contradictions: Vec<String>,
    pub findings: Vec<Value>,
    /// The review that its credit waits for.
    pub review_id: Option<Id>,
    pub error: Option<String>,
    pub created_at: Time,
}
