//! What a row can be found by.

use std::collections::BTreeMap;

use nexus_evidence::body::Kind;
use nexus_evidence::calls::Call;
use nexus_evidence::{Entry, summary};
use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::IgnoredAny;

/// The kind of a call's row. Other rows have the kind of their entry.
pub const CALL: &str = "call";
/// The actor of the steps that a server takes by itself.
const SERVER: &str = "nexus";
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
    /// All that a person reads in the row, in lower case.
    pub text: String,
}

/// The members that verdicts and steps have, as far as a label needs them.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Statement {
    verdict: Option<String>,
    standings: BTreeMap<String, IgnoredAny>,
    step: Option<String>,
    actor: Option<String>,
    facts: Facts,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Facts {
    providers: Vec<Provider>,
    moves: Vec<Move>,
}

#[derive(Deserialize)]
struct Provider {
    name: String,
}

#[derive(Deserialize)]
struct Move {
    kind: String,
    party: String,
    amount: serde_json::Number,
}

impl Move {
    fn paid_to_provider(&self) -> Decimal {
        let text = self.amount.as_str();
        let amount = text.parse().or_else(|_| Decimal::from_scientific(text)).unwrap_or_default();
        match self.kind.as_str() {
            "escrow_release" => amount,
            "clawback" => -amount,
            _ => Decimal::ZERO,
        }
    }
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
    pub fn of_entry(entry: &Entry) -> (Self, Decimal) {
        let kind = entry.envelope.header.kind;
        let Statement { verdict, standings, step, actor, facts } =
            serde_json::from_str(entry.envelope.as_json()).unwrap_or_default();
        let credits_paid = facts.moves.iter().map(Move::paid_to_provider).fold(Decimal::ZERO, Decimal::saturating_add);

        let mut agents: Vec<String> = standings.into_keys().collect();
        agents.extend(actor.filter(|actor| kind == Kind::PlanStep || actor != SERVER));
        agents.extend(facts.providers.into_iter().map(|provider| provider.name));
        agents.extend(facts.moves.into_iter().map(|moved| moved.party));
        agents.sort_unstable();
        agents.dedup();

        let outcome = if kind == Kind::PlanStep { step } else { verdict };
        let text = format!("{kind} {}", summary::of(&entry.envelope)).to_lowercase();
        (Self { kind: kind.as_str(), agents, tool: None, outcome, text }, credits_paid)
    }

    /// About how much memory it takes. Its names are in its text too.
    pub fn bytes(&self) -> usize {
        LABEL_BYTES + 2 * self.text.len()
    }
}
