//! What changes about an agent with every call: its trust, its health and its circuit breaker.

use std::sync::Arc;

use nexus_store::{Log, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Agent, Protocol};
use crate::requests::Fault;
use crate::totals::DAY;
use crate::trust::{self, Interaction, Reason};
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
    /// When it said that it is busy, and for how many milliseconds.
    #[serde(default)]
    pub busy: Option<(Time, i64)>,
    /// Its slashes since it was last proven or reinstated.
    #[serde(default)]
    pub strikes: u32,
    #[serde(default)]
    pub last_slash: Option<Time>,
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
        // A heartbeat from the far future is of a clock that was wrong.
        let is_silent =
            agent.protocol == Protocol::Callback && (now.0 - self.last_heartbeat.0).abs() > settings.silence;
        if is_silent && self.status != Status::Suspect { Status::Offline } else { self.status }
    }

    pub fn breaker(&self, now: Time) -> Breaker {
        match self.last_failure.filter(|_| self.consecutive_failures >= Self::FAILURE_THRESHOLD) {
            None => Breaker::Closed,
            Some(last) if last.is_recent(now, Self::RECOVERY) => Breaker::Open,
            Some(_) => Breaker::HalfOpen,
        }
    }

    /// An expelled agent is asked again after a day, at the trust that it has, and can earn more from there.
    pub fn is_expelled(&self, now: Time) -> bool {
        self.trust < trust::ROUTABLE && self.last_slash.is_some_and(|last| last.is_recent(now, DAY))
    }

    pub fn is_busy(&self, now: Time) -> bool {
        self.busy.is_some_and(|(since, milliseconds)| since.is_recent(now, milliseconds))
    }

    /// A provider that has served others may be refusing one consumer's input, so that consumer counts once.
    pub(crate) fn has_just_refused(&self, consumer: Id) -> bool {
        self.last_success.is_some() && self.refused == Some(consumer) && consumer != Id::OPERATOR
    }

    pub(crate) fn end_call(&mut self, fault: Option<Fault>, consumer: Id, protocol: Protocol, now: Time) {
        match fault {
            None => {
                self.consecutive_failures = 0;
                self.last_success = Some(now);
                self.last_heartbeat = now;
            }
            Some(Fault::Excused) => {}
            Some(Fault::Busy(milliseconds)) => self.busy = Some((now, milliseconds)),
            Some(fault) => {
                self.consecutive_failures = self.consecutive_failures.saturating_add(1);
                self.last_failure = Some(now);
                self.refused = matches!(fault, Fault::Refused | Fault::Declined).then_some(consumer);
                // Only an agent that sends heartbeats could come back from that.
                if fault == Fault::Unreachable && protocol == Protocol::Callback && self.status == Status::Online {
                    self.status = Status::Offline;
                }
            }
        }
    }

    pub(crate) fn mark(&mut self, reason: Reason, delta: Score, now: Time) {
        self.trust = (self.trust + delta).clamp(Score::ZERO, trust::FULL);
        if reason == Reason::Slash {
            self.strikes = self.strikes.saturating_add(1);
            self.last_slash = Some(now);
        } else if reason == Reason::Reinstated || self.trust >= trust::PROVEN && delta > Score::ZERO {
            self.strikes = 0;
        }
    }

    pub(crate) fn recount(&mut self, is_success: bool, charge: Credits) {
        if is_success {
            self.successes = self.interactions.min(self.successes + 1);
            self.cost = self.cost + charge;
        } else {
            self.successes = self.successes.saturating_sub(1);
            self.cost = self.cost - charge;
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
