//! Running counts, so that no figure needs a pass over past requests.

use std::collections::BTreeMap;

use nexus_store::{Log, Record};
use serde::{Deserialize, Serialize};

use crate::{Books, Result};

pub const HOUR: i64 = 3_600_000;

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
    pub fn of_all_time(log: &Log) -> Result<Self> {
        Ok(log.get::<Self>(0)?.as_deref().cloned().unwrap_or_default())
    }

    pub fn get(&self, count: Count) -> i64 {
        self.counts.get(&count).copied().unwrap_or(0)
    }

    pub fn add(&mut self, counts: impl IntoIterator<Item = (Count, i64)>) {
        counts
            .into_iter()
            .for_each(|(count, step)| _ = self.counts.insert(count, self.get(count).saturating_add(step)));
    }

    pub fn merge(&mut self, other: &Self) {
        self.add(other.counts.clone());
    }
}

impl Books<'_, '_> {
    pub(crate) fn count(&self, counts: &[(Count, i64)]) -> Result<()> {
        self.count_in(0, counts)
    }

    pub(crate) fn count_by_hour(&self, counts: &[(Count, i64)]) -> Result<()> {
        self.count(counts).and_then(|()| self.count_in((self.time().0 / HOUR).max(1), counts))
    }

    fn count_in(&self, hour: i64, counts: &[(Count, i64)]) -> Result<()> {
        let mut totals = self.get::<Totals>(hour)?.as_deref().cloned().unwrap_or(Totals { hour, ..Totals::default() });
        totals.add(counts.iter().copied());
        Ok(self.put(totals).map(drop)?)
    }
}
