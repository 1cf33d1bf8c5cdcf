//! The result of verifying a case.

use nexus_claims::Span;
use serde::{Serialize, Serializer};

use crate::{Code, Rule, ScoreLog, Signals};

/// Declares an enum that is shown and serialised by its lower-case names.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $text)] $variant,)*
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $text,)* })
            }
        }
    };
}

named! {
    /// The outcome for the case as a whole.
    Verdict {
        /// Positive evidence backs every answer, and nothing stands against any.
        Pass "pass",
        /// The meaning is in tension, or the evidence is weak. A person should look.
        Suspicious "suspicious",
        /// A critical claim conflicts, or an agent evades what the others answer.
        Fail "fail",
        /// There was no means to tell.
        Inconclusive "inconclusive",
    }
}

named! {
    /// The outcome for one agent, or for one of its statements.
    Standing {
        /// The sources back it or, where they are silent, the largest group of agents does.
        Supported "supported",
        /// The sources or the largest group contradict it.
        Contradicted "contradicted",
        /// It did not answer what others did.
        Evasive "evasive",
        /// The evidence does not say.
        Undecided "undecided",
    }
}

named! {
    /// What a verdict rests on.
    Basis {
        /// The answers were compared with each other, so `pass` means agreement, not truth.
        Agreement "agreement",
        /// The answers were held against sources.
        Sources "sources",
    }
}

named! {
    /// How much a finding weighs.
    Severity {
        /// It fails the case.
        Error "error",
        /// It keeps the case from passing.
        Warning "warning",
    }
}

/// A verdict and the reasons for it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The outcome.
    pub verdict: Verdict,
    /// From 0 to 1: the share of statements that the sources back or, without sources, of pairs that agree.
    pub score: f64,
    /// What the verdict rests on.
    pub basis: Basis,
    /// The agent with the best-supported answer, if any is supported.
    pub best: Option<String>,
    /// In the order of the answers.
    pub agents: Vec<AgentResult>,
    /// Errors first.
    pub findings: Vec<Finding>,
    /// How many more findings there were than a report holds.
    #[serde(skip_serializing_if = "is_zero")]
    pub omitted_findings: usize,
    /// What the models said, for a replay.
    #[serde(skip)]
    pub score_log: ScoreLog,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Report {
    /// Each agent's standing, by its name.
    pub fn standings(&self) -> std::collections::BTreeMap<String, String> {
        self.agents.iter().map(|result| (result.agent.clone(), result.standing.to_string())).collect()
    }
}

/// One agent's outcome.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AgentResult {
    /// Its name.
    pub agent: String,
    /// How it stands.
    pub standing: Standing,
    /// What it asserts, in order. Greetings, reasoning and labels are not here.
    pub statements: Vec<StatementResult>,
}

/// Why one statement stood or fell.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StatementResult {
    /// UTF-8 byte offsets in the answer, serialised as `[start, end]`.
    #[serde(serialize_with = "as_pair")]
    pub span: Span,
    /// From 0 to 1: how likely it is that the evidence does not bear the statement out.
    pub risk: f64,
    /// How it stands.
    pub standing: Standing,
    /// The name of the [`Rule`] or the [`Support`](crate::Support) that decided it.
    pub rule: &'static str,
    /// What that name means.
    #[serde(skip)]
    pub reason: &'static str,
    /// What the entailment model made of it, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<crate::Scores>,
    /// The words that the reader doubts most, if it doubts the statement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<Quote>,
    /// The words of a source that bear on it most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passage: Option<Quote>,
    /// What the reader's risk was worked out from.
    #[serde(skip)]
    pub signals: Option<Signals>,
}

/// One reason for a verdict.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// The stable code.
    pub code: Code,
    /// The check that raised it.
    pub rule: Rule,
    /// How much it weighs.
    pub severity: Severity,
    /// Whom it counts against: every party, when the evidence does not say who is wrong.
    pub agents: Vec<String>,
    /// One sentence for a person.
    pub message: String,
    /// The words in question, then the words that they were held against.
    pub evidence: Vec<Quote>,
    /// What to do about it.
    pub next: &'static str,
}

/// Words in an answer or a source.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Quote {
    /// Whose words.
    #[serde(flatten)]
    pub origin: Origin,
    /// UTF-8 byte offsets, serialised as `[start, end]`.
    #[serde(serialize_with = "as_pair")]
    pub span: Span,
    /// The words themselves.
    pub text: String,
}

/// A text of the case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The answer of the agent with this name.
    Agent(String),
    /// The source at this index, from 0.
    Source(usize),
}

fn as_pair<S: Serializer>(span: &Span, serializer: S) -> Result<S::Ok, S::Error> {
    [span.start, span.end].serialize(serializer)
}
