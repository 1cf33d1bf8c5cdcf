//! What an agent offers, and on what terms. Each term binds routing, policy or pay.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Protocol, contract};
use crate::requests::Request;
use crate::{Credits, Refusal, Result, require};

const PRICE: Credits = Credits(10_000_000_000);
/// From the least protected to the most.
pub(super) const PRIVACY_TIERS: [&str; 4] = ["public", "internal", "confidential", "regulated"];
const DETERMINISM: [&str; 3] = ["non_deterministic", "semi_deterministic", "deterministic"];
/// The ways of checking that the verifier has. It uses them all on every answer.
const VERIFICATION_MODES: [&str; 5] =
    ["text_similarity", "claim_extraction", "structured", "cross_check", "deterministic"];
/// Models' tokenizers differ, and this is about what they make of English.
const BYTES_A_TOKEN: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Capability {
    pub name: String,
    pub description: String,
    /// A JSON Schema that a request must meet to be sent here.
    pub input_schema: Option<Value>,
    /// A JSON Schema that an answer must meet to be paid.
    pub output_schema: Option<Value>,
    pub price_per_request: Credits,
    /// Routing goes by this or by the measured mean, whichever is slower.
    pub avg_response_ms: f64,
    pub languages: Vec<String>,
    /// A policy may require `deterministic`. A chat endpoint is then asked at temperature 0.
    pub determinism: String,
    /// With `structured` alone, an answer must be JSON to be paid.
    pub verification_modes: Vec<String>,
    /// A longer request is not sent here. A token counts as four bytes.
    pub max_input_tokens: Option<u32>,
    /// A chat endpoint is told to write no more.
    pub max_output_tokens: Option<u32>,
    /// An answer must be JSON to be paid.
    pub structured_output: bool,
    /// `public`, `internal`, `confidential` or `regulated`. Policies count it if the operator has set it.
    pub privacy_tier: String,
    /// A policy may bar it for this.
    pub requires_network: bool,
    /// A request with a shorter `deadline_ms` is not sent here.
    pub sla_p95_ms: Option<f64>,
    /// How long one call may take. By default, the request's `deadline_ms`, or else 600 s for a chat endpoint and 120 s
    /// for any other.
    pub timeout_ms: Option<u32>,
}

impl Default for Capability {
    fn default() -> Self {
        Self {
            name: String::new(),
            description: String::new(),
            input_schema: None,
            output_schema: None,
            price_per_request: Credits::ZERO,
            avg_response_ms: 5_000.0,
            languages: vec!["en".to_owned()],
            determinism: DETERMINISM[0].to_owned(),
            verification_modes: vec![VERIFICATION_MODES[0].to_owned()],
            max_input_tokens: None,
            max_output_tokens: None,
            structured_output: false,
            privacy_tier: PRIVACY_TIERS[0].to_owned(),
            requires_network: false,
            sla_p95_ms: None,
            timeout_ms: None,
        }
    }
}

pub(super) fn check_word(member: &str, given: &str, known: &[&str]) -> Result<()> {
    require(known.contains(&given), Refusal::Invalid, format_args!("`{member}` is one of {}", known.join(", ")))
}

/// An unknown tier ranks below all.
pub(super) fn privacy_rank(tier: &str) -> Option<usize> {
    PRIVACY_TIERS.iter().position(|known| *known == tier)
}

impl Capability {
    pub(super) fn check(&self) -> Result<()> {
        let invalid = |holds, message: &str| require(holds, Refusal::Invalid, message);
        invalid((1..=128).contains(&self.name.len()), "a capability's name has 1 to 128 bytes")?;
        invalid((Credits::ZERO..=PRICE).contains(&self.price_per_request), "a price is from 0 to 10,000")?;
        invalid(
            self.avg_response_ms >= 0.0 && self.sla_p95_ms.unwrap_or(0.0) >= 0.0,
            "a response time is not negative",
        )?;
        let is_in_range = self.timeout_ms.is_none_or(|limit| (1..=3_600_000).contains(&limit));
        invalid(is_in_range, "`timeout_ms` is from 1 to 3,600,000")?;
        check_word("determinism", &self.determinism, &DETERMINISM)?;
        check_word("privacy_tier", &self.privacy_tier, &PRIVACY_TIERS)?;
        for mode in &self.verification_modes {
            check_word("verification_modes", mode, &VERIFICATION_MODES)?;
        }
        for schema in self.input_schema.iter().chain(&self.output_schema) {
            contract::compile(schema).map_err(|fault| Refusal::Invalid.because(fault))?;
        }
        Ok(())
    }

    pub fn is_deterministic(&self) -> bool {
        self.determinism == "deterministic"
    }

    pub fn promises_json(&self) -> bool {
        self.structured_output || self.verification_modes == ["structured"]
    }

    /// The milliseconds after which a call with no answer counts against the provider.
    pub fn patience(&self, protocol: Protocol) -> i64 {
        // A local model may have to be loaded first, and may wait behind others on the same machine.
        let usual = if matches!(protocol, Protocol::Openai | Protocol::Peer) { 600_000 } else { 120_000 };
        self.timeout_ms.map_or(usual, i64::from)
    }

    /// Why this request is outside its terms.
    pub(super) fn cannot_take(&self, request: &Request) -> Option<String> {
        if let Some(most) = self.max_input_tokens {
            let given = request.constraints.values().chain(request.context.values());
            let bytes = request.query.len() + given.map(|value| value.to_string().len()).sum::<usize>();
            if bytes / BYTES_A_TOKEN > most as usize {
                return Some(format!("the request is longer than its {most} input tokens"));
            }
        }
        if let Some((promised, deadline)) = self.sla_p95_ms.zip(request.deadline_ms)
            && promised > f64::from(deadline)
        {
            return Some(format!("it promises an answer only within {promised} ms"));
        }
        self.check_input(request).err().map(|fault| format!("the request does not meet its input schema: {fault}"))
    }
}
