//! What consumers send and get.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::registry::{Rules, Strategy};
use crate::{Credits, Id, Refusal, Result, Score, Time, require};

/// The most providers that one request asks.
pub const PROVIDERS: usize = 10;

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

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["query"]))]
pub struct Request {
    /// Sending the same request under the same id again returns the first result.
    pub request_id: Option<String>,
    /// Who pays, by id or name. By default, whoever the credential is.
    pub from_agent: Option<String>,
    pub to_agent: Option<String>,
    pub query: String,
    pub capability: Option<String>,
    pub constraints: Map<String, Value>,
    pub context: Map<String, Value>,
    /// The most that all providers together may cost.
    pub budget: Option<Credits>,
    pub deadline_ms: Option<u32>,
    pub verification: Mode,
    pub language: String,
    pub strategy: Strategy,
    /// Rules on top of the project's policies.
    pub policy: Option<Rules>,
    /// How many providers a verification asks at first, from 2 to 10.
    pub min_agents: usize,
    /// Documents to hold the answers against. Providers do not see them.
    pub sources: Vec<String>,
    /// A JSON Schema that every answer must meet.
    pub expected_schema: Option<Value>,
    /// Return a task's id at once.
    pub async_mode: bool,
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

    /// How long one provider has, in milliseconds.
    pub fn call_limit(&self) -> i64 {
        match self.capability.as_deref() {
            Some("deep_research") => 120_000,
            Some("code_generation") => 90_000,
            Some("embedding") => 60_000,
            _ if self.is_verified() => 60_000,
            _ => 30_000,
        }
    }

    /// How long all of it has.
    pub fn time_limit(&self) -> i64 {
        self.deadline_ms.map_or(3 * self.call_limit(), i64::from)
    }

    pub fn check(&self) -> Result<()> {
        let invalid = |holds, message: &str| require(holds, Refusal::Invalid, message);
        let is_plain = |id: &String| {
            (1..=128).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'/')
        };
        invalid(
            self.request_id.as_ref().is_none_or(is_plain),
            "`request_id` is 1 to 128 visible ASCII characters, with no slash",
        )?;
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
            self.deadline_ms.is_none_or(|deadline| (1..=600_000).contains(&deadline)),
            "`deadline_ms` is from 1 to 600,000",
        )?;
        invalid((2..=PROVIDERS).contains(&self.min_agents), "`min_agents` is from 2 to 10")?;
        invalid(self.sources.len() <= nexus_verify::limits::SOURCES, "there are too many `sources`")?;
        invalid(
            self.is_verified() || self.sources.is_empty() && self.expected_schema.is_none(),
            "`sources` and `expected_schema` need `verification: cross_check`",
        )?;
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

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Response {
    pub response_id: String,
    pub request_id: String,
    pub from_agent: String,
    pub to_agent: String,
    pub status: ResponseStatus,
    pub answer: String,
    pub confidence: Score,
    pub sources: Vec<Value>,
    pub cost: Credits,
    pub processing_ms: u32,
    pub error: Option<String>,
    /// The provider's own members, with `trace_id`, `trail`, and where they apply `escrow` and `verification`.
    pub meta: Map<String, Value>,
    pub created_at: Time,
}

/// One provider's part in a verification.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    pub agent_id: Id,
    pub agent_name: String,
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
