//! What changes about an agent with every call: its trust, its health and its circuit breaker.

use std::sync::Arc;

use nexus_store::{Log, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Agent, Protocol};
use crate::trust::Interaction;
use crate::{Credits, Id, Result, Score, Settings, Time, not_found};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Online,
    Offline,
    Degraded,
    /// Only the operator sets or lifts this.
    Suspect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Breaker {
    Closed,
    Open,
    HalfOpen,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Standing {
    pub agent_id: Id,
    pub trust: Score,
    /// As it was last set. See [`status_at`](Self::status_at).
    pub status: Status,
    pub last_heartbeat: Time,
    pub interactions: u64,
    pub successes: u64,
    pub confidence_sum: f64,
    pub milliseconds: u64,
    pub cost: Credits,
    pub consecutive_failures: u32,
    pub last_success: Option<Time>,
    pub last_failure: Option<Time>,
    /// The consumer whose request it last refused, unless it has failed otherwise since.
    pub refused: Option<Id>,
}

impl Record for Standing {
    const TABLE: &str = "standings";
    const IS_RESIDENT: bool = true;

    fn number(&self) -> i64 {
        self.agent_id.0
    }
}

impl Standing {
    /// The breaker opens at this many failures in a row, and lets a call through again after this many milliseconds.
    pub const FAILURE_THRESHOLD: u32 = 3;
    pub const RECOVERY: i64 = 60_000;

    pub fn of(log: &Log, agent: Id) -> Result<Arc<Self>> {
        log.get(agent.0)?.ok_or_else(|| not_found("agent"))
    }

    pub fn status_at(&self, agent: &Agent, now: Time, settings: &Settings) -> Status {
        let is_silent = agent.protocol == Protocol::Callback && now > self.last_heartbeat.plus(settings.silence);
        if is_silent && self.status != Status::Suspect { Status::Offline } else { self.status }
    }

    pub fn breaker(&self, now: Time) -> Breaker {
        match self.last_failure.filter(|_| self.consecutive_failures >= Self::FAILURE_THRESHOLD) {
            None => Breaker::Closed,
            Some(last) if (last..last.plus(Self::RECOVERY)).contains(&now) => Breaker::Open,
            Some(_) => Breaker::HalfOpen,
        }
    }

    /// The mean of a sum over its interactions.
    pub fn mean(&self, sum: f64) -> f64 {
        (sum / self.interactions.max(1) as f64 * 1e4).round() / 1e4
    }

    pub(crate) fn count(&mut self, interaction: &Interaction) {
        self.interactions += 1;
        self.successes += u64::from(interaction.success);
        self.confidence_sum += interaction.confidence.as_f64();
        self.milliseconds += u64::from(interaction.response_ms);
        self.cost = self.cost + if interaction.success { interaction.cost } else { Credits::ZERO };
    }
}
