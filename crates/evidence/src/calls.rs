//! A tool call as one row: who called what, how it ended, and what it cost.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::str::FromStr;

use rust_decimal::Decimal;
use serde::{Serialize, Serializer};

use crate::body::{Acceptance, Consent, Decision, Denial, Execution, Intent, Kind, Status};
use crate::{Digest, Entry, Invalid, Result, invalid};

/// Stands for the agent and the tool of a request that was turned away for its token.
const UNKNOWN: &str = "(unknown)";

/// Where a call stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The tool gave a result.
    Completed,
    /// The tool reported an error.
    Failed,
    /// It never reached the tool, and costs nothing.
    Refused,
    /// The server could not be reached, or turned it away. It costs nothing.
    NotDelivered,
    /// The outcome was never seen. The tool may have run.
    Unknown,
    /// The tool asked the user for input, and no next round has come.
    InputRequired,
    /// It waits for a person's approval.
    Waiting,
    /// It has no outcome yet.
    Running,
}

impl Outcome {
    /// Every outcome.
    pub const ALL: [Self; 8] = [
        Self::Completed,
        Self::Failed,
        Self::Refused,
        Self::NotDelivered,
        Self::Unknown,
        Self::InputRequired,
        Self::Waiting,
        Self::Running,
    ];

    /// Its name in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Completed => "completed",
            Self::Failed => "failed",
            Self::Refused => "refused",
            Self::NotDelivered => "not-delivered",
            Self::Unknown => "unknown",
            Self::InputRequired => "input-required",
            Self::Waiting => "waiting",
            Self::Running => "running",
        }
    }

    /// Whether the proxy still waits for something.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Waiting | Self::Running)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for Outcome {
    type Err = Invalid;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|outcome| outcome.as_str().eq_ignore_ascii_case(name));
        found.ok_or_else(|| invalid(format!("an outcome is one of {}", Self::ALL.map(Self::as_str).join(", "))))
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// Writes an amount as a JSON number with all its digits.
fn as_number<S: Serializer>(amount: &Decimal, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    let number: serde_json::Number = amount.normalize().to_string().parse().map_err(serde::ser::Error::custom)?;
    number.serialize(serializer)
}

/// One call, with all its rounds.
#[derive(Clone, Debug, Serialize)]
pub struct Call {
    /// When it was logged.
    pub time: String,
    /// Its name, or its DID if another party signed the intent, since that party can give it any name.
    pub agent: String,
    /// The tool, or the MCP method of a read.
    pub tool: String,
    /// Where it stands.
    pub outcome: Outcome,
    /// What it was charged.
    #[serde(serialize_with = "as_number")]
    pub cost: Decimal,
    /// Its trace.
    pub trace_id: String,
    /// The index of its first entry.
    pub index: u64,
    /// The server's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server: Option<String>,
    /// The code of a refusal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The person who allowed or denied it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decided_by: Option<String>,
    /// Whether it reads a resource or a prompt.
    #[serde(skip)]
    pub is_read: bool,
    /// The index and the time of the entry that gave it its outcome.
    #[serde(skip)]
    pub latest: (u64, String),
}

impl Call {
    /// The call that this entry of the log of `did` begins, if it begins one.
    pub fn begun_by(entry: &Entry, did: &str) -> Option<Self> {
        let envelope = &entry.envelope;
        let is_first = entry.parents.is_empty() && matches!(envelope.header.kind, Kind::Intent | Kind::Denial);
        if !is_first {
            return None;
        }
        let mut call = Self {
            time: entry.time.clone(),
            agent: UNKNOWN.to_owned(),
            tool: UNKNOWN.to_owned(),
            outcome: Outcome::Running,
            cost: Decimal::ZERO,
            trace_id: envelope.header.trace_id.clone(),
            index: entry.index,
            server: None,
            reason: None,
            decided_by: None,
            is_read: false,
            latest: (entry.index, entry.time.clone()),
        };
        if envelope.header.kind == Kind::Denial {
            let denial: Denial = envelope.body().ok()?;
            call.outcome = Outcome::Refused;
            call.server = Some(denial.mcp_deployment_id);
            call.reason = Some(denial.reason);
            return Some(call);
        }
        let Intent { initiator, target, .. } = envelope.body().ok()?;
        let is_our_word = envelope.signer().is_some_and(|kid| kid.did() == did);
        call.agent = initiator.name.filter(|_| is_our_word).unwrap_or(initiator.did);
        call.tool = target.tool_name;
        call.server = target.mcp_deployment_id;
        call.is_read = target.method.is_some();
        Some(call)
    }

    /// Takes in a later entry of the call.
    fn follow(&mut self, entry: &Entry) -> Result<()> {
        let envelope = &entry.envelope;
        let outcome = match envelope.header.kind {
            Kind::Intent => Outcome::Running,
            Kind::Hold => Outcome::Waiting,
            Kind::Consent => {
                self.decided_by = Some(envelope.body::<Consent>()?.person);
                return Ok(());
            }
            Kind::Acceptance => self.follow_acceptance(envelope.body()?),
            Kind::Execution => match envelope.body::<Execution>()?.status {
                Status::Completed => Outcome::Completed,
                Status::Failed => Outcome::Failed,
                Status::InputRequired => Outcome::InputRequired,
                Status::TaskStarted => Outcome::Running,
                Status::NotDelivered => Outcome::NotDelivered,
                Status::Unknown => Outcome::Unknown,
            },
            _ => return Ok(()),
        };
        // A task's result may be fetched again, which is no news.
        if outcome != self.outcome {
            self.outcome = outcome;
            self.latest = (entry.index, entry.time.clone());
        }
        Ok(())
    }

    fn follow_acceptance(&mut self, acceptance: Acceptance) -> Outcome {
        // The caller's side learns who approved from the acceptance alone.
        if let Some(person) = acceptance.policy_eval.as_ref().and_then(|eval| eval["approved_by"].as_str()) {
            self.decided_by = Some(person.to_owned());
        }
        if acceptance.decision == Decision::Rejected {
            self.reason = acceptance.reason;
            return Outcome::Refused;
        }
        let cost = acceptance.cost.and_then(|cost| cost.parse().ok()).unwrap_or_default();
        self.cost = self.cost.saturating_add(cost);
        Outcome::Running
    }
}

/// The calls in the entries of one trace of the log of `did`, oldest first.
pub fn of_trace(entries: &[Entry], did: &str) -> Result<Vec<Call>> {
    let mut calls: Vec<Call> = Vec::new();
    let mut call_of_leaf: HashMap<Digest, usize> = HashMap::new();
    // Only a call's first round is charged, and it is not if it never arrived.
    let mut has_reached_tool = Vec::new();
    for entry in entries {
        let at = match Call::begun_by(entry, did) {
            Some(call) => {
                calls.push(call);
                has_reached_tool.push(false);
                calls.len() - 1
            }
            None => {
                let Some(&at) = entry.parents.first().and_then(|parent| call_of_leaf.get(parent)) else { continue };
                calls[at].follow(entry)?;
                at
            }
        };
        call_of_leaf.insert(entry.hash()?, at);
        match calls[at].outcome {
            Outcome::InputRequired => has_reached_tool[at] = true,
            Outcome::NotDelivered if !has_reached_tool[at] => calls[at].cost = Decimal::ZERO,
            _ => {}
        }
    }
    Ok(calls)
}

/// How many calls, and what they cost.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Totals {
    /// All of them.
    pub calls: u64,
    /// Their sum.
    #[serde(serialize_with = "as_number")]
    pub cost: Decimal,
    /// How many have each outcome.
    pub outcomes: BTreeMap<Outcome, u64>,
}

impl Totals {
    /// Counts one more call.
    pub fn add(&mut self, call: &Call) {
        self.calls += 1;
        self.cost = self.cost.saturating_add(call.cost);
        *self.outcomes.entry(call.outcome).or_default() += 1;
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} call{}", self.calls, if self.calls == 1 { "" } else { "s" })?;
        if self.calls > 0 {
            let outcomes: Vec<_> = self.outcomes.iter().map(|(outcome, count)| format!("{count} {outcome}")).collect();
            write!(f, " ({}), at a cost of {}", outcomes.join(", "), self.cost.normalize())?;
        }
        Ok(())
    }
}
