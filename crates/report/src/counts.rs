//! Running counts of the calls that end in a log, whichever process made them.

use std::collections::BTreeMap;

use nexus_evidence::calls::{Call, Outcome};
use nexus_store::{Log, Result};

/// A refused call may name any tool, so without a bound an agent could make any number of series.
const MOST_SERIES: usize = 1_000;
const OTHER: &str = "(other)";

/// The calls that have ended since some entry.
#[derive(Clone)]
pub struct Counts {
    next_index: u64,
    /// By agent, tool and outcome: how many calls, and their cost.
    pub series: BTreeMap<(String, String, Outcome), (u64, f64)>,
}

impl Counts {
    /// Counts from the entry at this index on.
    pub fn from_index(index: u64) -> Self {
        Self { next_index: index, series: BTreeMap::new() }
    }

    /// Counts the calls that have ended since the last time.
    pub fn catch_up(&mut self, log: &Log) -> Result<()> {
        while self.next_index < log.size()? {
            let (calls, next_index) = log.calls_ended_from(self.next_index)?;
            calls.into_iter().for_each(|call| self.add(call));
            self.next_index = next_index;
        }
        Ok(())
    }

    fn add(&mut self, call: Call) {
        let mut key = (call.agent, call.tool, call.outcome);
        if self.series.len() >= MOST_SERIES && !self.series.contains_key(&key) {
            key = (OTHER.to_owned(), OTHER.to_owned(), call.outcome);
        }
        let (count, cost) = self.series.entry(key).or_default();
        *count += 1;
        *cost += f64::try_from(call.cost).unwrap_or_default();
    }
}
