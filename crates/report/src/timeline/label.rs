//! What a row can be found by.

use nexus_evidence::Entry;
use nexus_evidence::body::Kind;
use nexus_evidence::calls::Call;
use rust_decimal::Decimal;

use crate::narration::{Names, Statement};

/// The kind of a call's row. Other rows have the kind of their entry.
pub const CALL: &str = "call";
/// What a label takes besides its texts.
const LABEL_BYTES: usize = 256;

#[derive(PartialEq, Eq, Hash)]
pub struct Label {
    pub kind: &'static str,
    /// Everyone whom the row names.
    pub agents: Vec<String>,
    pub tool: Option<String>,
    /// A call's outcome, a verdict, or the step of a plan.
    pub outcome: Option<String>,
    /// All that a person reads in the row, and the step as it is signed, in lower case.
    pub text: String,
}

impl Label {
    pub fn of_call(call: &Call) -> Self {
        let mut words = vec![call.agent.as_str(), "calls", &call.tool, call.outcome.as_str()];
        words.extend(call.reason.as_deref());
        words.extend(call.server.iter().flat_map(|server| ["on", server]));
        words.extend(call.decided_by.iter().flat_map(|person| ["decided by", person]));
        Self {
            kind: CALL,
            agents: vec![call.agent.clone()],
            tool: Some(call.tool.clone()),
            outcome: Some(call.outcome.to_string()),
            text: words.join(" ").to_lowercase(),
        }
    }

    /// With the label come the credits that the entry paid to providers.
    pub fn of_entry(entry: &Entry, names: Names) -> (Self, Decimal) {
        let kind = entry.envelope.header.kind;
        let statement = Statement::read(&entry.envelope, names);
        let step = statement.step.as_deref().unwrap_or_default();
        let text = format!("{kind} {step} {}", statement.sentence(&entry.envelope)).to_lowercase();
        let outcome = if kind == Kind::PlanStep { statement.step.clone() } else { statement.verdict.clone() };
        let credits_paid = statement.credits_paid();
        (Self { kind: kind.as_str(), agents: statement.into_parties(), tool: None, outcome, text }, credits_paid)
    }

    /// About how much memory it takes. Its names are in its text too.
    pub fn bytes(&self) -> usize {
        LABEL_BYTES + 2 * self.text.len()
    }
}
