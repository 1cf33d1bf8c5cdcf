//! Running counts, so that no figure needs a pass over past requests.

use std::collections::BTreeMap;

use nexus_store::{Log, Record};
use serde::{Deserialize, Serialize};

use crate::{Result, Time};

pub const HOUR: i64 = 3_600_000;
pub const DAY: i64 = 24 * HOUR;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Count {
    Interactions,
    Successes,
    Milliseconds,
    PaidInteractions,
    Verifications,
    Passes,
    Transfers,
    /// In millionths of a credit.
    Volume,
    Escrows,
    OpenEscrows,
    Slashes,
    Challenges,
    ChallengesUpheld,
    OpenReviews,
    /// In millionths of a credit.
    SpotCheckCost,
}

impl Count {
    /// Whether it is also kept for each hour.
    pub(crate) fn is_hourly(self) -> bool {
        use Count::{Interactions, Milliseconds, PaidInteractions, SpotCheckCost, Successes};
        matches!(self, Interactions | Successes | Milliseconds | PaidInteractions | SpotCheckCost)
    }
}

/// The counts of one hour since 1970, or with hour 0 of all time.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    pub hour: i64,
    counts: BTreeMap<Count, i64>,
}

impl Record for Totals {
    const TABLE: &str = "totals";
    const IS_RESIDENT: bool = true;

    fn number(&self) -> i64 {
        self.hour
    }
}

impl Totals {
    pub(crate) const ALL_TIME: i64 = 0;

    pub(crate) fn hour_of(time: Time) -> i64 {
        (time.0 / HOUR).max(1)
    }

    pub(crate) fn of_hour(log: &Log, hour: i64) -> Result<Self> {
        Ok(log.get::<Self>(hour)?.as_deref().cloned().unwrap_or(Self { hour, ..Self::default() }))
    }

    pub fn of_all_time(log: &Log) -> Result<Self> {
        Self::of_hour(log, Self::ALL_TIME)
    }

    pub(crate) fn of_last_day(log: &Log, now: Time) -> Result<Self> {
        let mut sum = Self::default();
        for hour in Self::hour_of(now.plus(-DAY))..=Self::hour_of(now) {
            sum.merge(&Self::of_hour(log, hour)?);
        }
        Ok(sum)
    }

    pub fn get(&self, count: Count) -> i64 {
        self.counts.get(&count).copied().unwrap_or(0)
    }

    pub fn add(&mut self, counts: impl IntoIterator<Item = (Count, i64)>) {
        for (count, step) in counts {
            let total = self.counts.entry(count).or_default();
            *total = total.saturating_add(step);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.add(other.counts.clone());
    }
}
