//! Trust, which is the fold of an append-only ledger of marks.

mod slashing;

use nexus_store::{Keys, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub(crate) use slashing::Offence;
pub use slashing::{Slash, SlashByHand};

use crate::event::TrustEvent;
use crate::registry::{Agent, Standing};
use crate::{Command, Credits, Decided, Id, Score, State, Time};

pub const START: Score = Score(500_000);
/// Only a record of slashes takes an agent below this, where it is not asked for a while.
pub const ROUTABLE: Score = Score(100_000);
/// From here an agent is paid for an answer that stays in doubt.
pub const CREDIBLE: Score = Score(400_000);
/// From here an agent is spot-checked less often, and its earlier slashes no longer count against it.
pub const PROVEN: Score = Score(800_000);
pub const FULL: Score = Score(1_000_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It answered, and nobody checked.
    Success,
    VerifiedSuccess,
    Failure,
    /// It refused, or gave an error message or nothing as its answer.
    Declined,
    /// It answered, and the answer says nothing about it: it is in doubt, or was for a related party.
    Unproven,
    /// Others' answers stood, and its own did not.
    Doubted,
    /// A source or a quorum contradicted it.
    Wrong,
    /// What an answer had earned was taken back.
    Revoked,
    Slash,
    /// The operator gave it a new start.
    Reinstated,
}

impl Reason {
    /// What it does to this much trust. The last three reasons bring a change of their own.
    pub(crate) fn delta(self, trust: Score) -> Score {
        let gain = |step: i64, ceiling: Score| Score(step).min(ceiling - trust).max(Score::ZERO);
        let loss = |step: i64| Score(-step).max(ROUTABLE - trust).min(Score::ZERO);
        match self {
            // This only heals what an outage has cost.
            Self::Success => gain(10_000, START),
            Self::VerifiedSuccess => gain(50_000, FULL),
            Self::Declined => loss(20_000),
            Self::Doubted => loss(50_000),
            Self::Failure | Self::Wrong => loss(100_000),
            Self::Unproven | Self::Revoked | Self::Slash | Self::Reinstated => Score::ZERO,
        }
    }

    pub(crate) fn is_success(self) -> bool {
        matches!(self, Self::Success | Self::VerifiedSuccess)
    }
}

/// One line of an agent's ledger, and the interaction behind it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Mark {
    pub entry_id: Id,
    pub agent_id: Id,
    pub request_id: String,
    pub reason: Reason,
    pub delta: Score,
    pub trust_before: Score,
    pub trust_after: Score,
    pub created_at: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interaction: Option<Interaction>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Interaction {
    pub consumer_id: Id,
    pub success: bool,
    pub confidence: Score,
    pub cost: Credits,
    pub response_ms: u32,
}

impl Record for Mark {
    const TABLE: &str = "marks";
    const IS_PACKED: bool = true;

    fn number(&self) -> i64 {
        self.entry_id.0
    }

    fn keys(&self) -> Keys<'_> {
        Keys { owner: Some(self.agent_id.0), ..Keys::default() }
    }
}

/// Gives an agent the trust of a newcomer again.
pub struct Reinstate {
    pub agent: String,
}

impl Command for Reinstate {
    type Outcome = Id;

    fn decide(self, state: &State) -> Decided<Id> {
        state.caller.must_be_operator("reinstates")?;
        let agent = Agent::find(state.log, &self.agent)?.id;
        let delta = (START - Standing::of(state.log, agent)?.trust).max(Score::ZERO);
        Ok((vec![TrustEvent::Reinstated { agent, delta }.into()], agent))
    }
}
