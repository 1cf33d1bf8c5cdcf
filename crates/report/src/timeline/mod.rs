//! The log as one row for each call and each other entry, kept in memory so that it can be filtered and counted at once.
//!
//! A call's outcome and cost are spread over several signed entries, and reading those takes seconds for a busy month.
//! So a timeline reads the log once, newest first and a little at a time, and then only what is added.

mod label;
mod search;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

use jiff::Timestamp;
use nexus_evidence::Entry;
use nexus_evidence::calls::Call;
use nexus_store::{Error, Log, Result};
use rust_decimal::Decimal;

use self::label::Label;
pub use self::search::{Choices, Found, Tally, TimelineFilter};
use crate::Names;

/// How many entries are read in one step.
const STEP: u64 = 1_024;
/// A timeline reads no further back once it takes about this much memory.
const MOST_BYTES: usize = 128 << 20;
/// What a row takes, with its share of the map.
const ROW_BYTES: usize = 96;

/// What one row stands for.
pub enum Item {
    /// A tool call, with all its entries.
    Call(Box<Call>),
    /// An entry that is no part of a call.
    Entry(Box<Entry>),
}

struct Row {
    /// In milliseconds.
    time: i64,
    /// A call's cost, or the credits that a settlement paid to providers.
    amount: Decimal,
    /// Its place in `labels`.
    label: usize,
}

/// The rows of the latest part of one log.
pub struct Timeline {
    /// By the index of each one's first entry.
    rows: BTreeMap<u64, Row>,
    /// Most rows repeat an earlier label, so each is kept, and held against a filter, only once.
    labels: Vec<Arc<Label>>,
    places: HashMap<Arc<Label>, usize>,
    label_bytes: usize,
    /// The entries that have been read.
    read: Range<u64>,
    /// Nothing before this index is read. Pruning takes a while, and what it has yet to remove must not be counted.
    pruned_before: u64,
    most_bytes: usize,
}

impl Default for Timeline {
    fn default() -> Self {
        Self::within(MOST_BYTES)
    }
}

impl Timeline {
    fn within(most_bytes: usize) -> Self {
        Self {
            rows: BTreeMap::new(),
            labels: Vec::new(),
            places: HashMap::new(),
            label_bytes: 0,
            read: 0..0,
            pruned_before: 0,
            most_bytes,
        }
    }

    /// Reads what is new, and then further back, for as long as `has_time` allows. It always takes one step. Returns how
    /// many entries it has yet to read.
    pub fn catch_up(&mut self, log: &Log, names: Names, has_time: impl Fn() -> bool) -> Result<u64> {
        let (size, pruned_before) = (log.size()?, log.pruned()?.before_index);
        let is_outdated = size < self.read.end || pruned_before != self.pruned_before;
        let is_overgrown = self.bytes() > self.most_bytes + self.most_bytes / 2;
        // If more is new than known, the newest rows come sooner by starting from the end.
        let is_far_behind = size.saturating_sub(self.read.end) > self.read.end - self.read.start;
        if is_outdated || is_overgrown || is_far_behind {
            *self = Self { read: size..size, pruned_before, ..Self::within(self.most_bytes) };
        }

        while self.unread(size) > 0 {
            let Range { start, end } = self.read;
            if end < size {
                let new_end = size.min(end + STEP);
                self.take_in(log, names, end..new_end)?;
                self.read.end = new_end;
            } else {
                let new_start = start.saturating_sub(STEP).max(pruned_before);
                self.take_in(log, names, new_start..start)?;
                self.read.start = new_start;
            }
            if !has_time() {
                break;
            }
        }
        Ok(self.unread(size))
    }

    /// The time of the oldest row, if the log has older ones for which there is no room.
    pub fn full_since(&self) -> Option<Timestamp> {
        let oldest = self.rows.values().next().filter(|_| self.is_full() && self.read.start > self.pruned_before)?;
        Timestamp::from_millisecond(oldest.time).ok()
    }

    fn bytes(&self) -> usize {
        self.rows.len() * ROW_BYTES + self.label_bytes
    }

    fn is_full(&self) -> bool {
        self.bytes() >= self.most_bytes
    }

    fn unread(&self, size: u64) -> u64 {
        let older = if self.is_full() { 0 } else { self.read.start.saturating_sub(self.pruned_before) };
        older + size - self.read.end
    }

    fn take_in(&mut self, log: &Log, names: Names, indexes: Range<u64>) -> Result<()> {
        let first = indexes.start.min(self.read.start);
        let (calls, others) = log.calls_and_others(indexes)?;
        // A call that began earlier gets its row when the reading gets there.
        for call in calls.iter().filter(|call| call.index >= first) {
            self.put(call.index, &call.time, Label::of_call(call), call.cost)?;
        }
        for entry in &others {
            let (label, credits_paid) = Label::of_entry(entry, names);
            self.put(entry.index, &entry.time, label, credits_paid)?;
        }
        Ok(())
    }

    fn put(&mut self, index: u64, time: &str, label: Label, amount: Decimal) -> Result<()> {
        let time: Timestamp = time.parse().map_err(|_| Error::Damaged(format!("entry {index} has no time")))?;
        let label = match self.places.get(&label) {
            Some(place) => *place,
            None => {
                let (label, place) = (Arc::new(label), self.labels.len());
                self.label_bytes += label.bytes();
                self.labels.push(label.clone());
                self.places.insert(label, place);
                place
            }
        };
        self.rows.insert(index, Row { time: time.as_millisecond(), amount, label });
        Ok(())
    }
}

#[cfg(test)]
mod tests;
