//! Finding calls by time, agent and tool.
//!
//! The index only says where a call begins. All that a row says comes from the signed entries of its trace.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use jiff::Timestamp;
use nexus_evidence::Entry;
use nexus_evidence::calls::{self, Call};
use rusqlite::types::Value;

use crate::bulk::on_all_cores;
use crate::log::parse;
use crate::{Log, Result};

/// How many calls, or entries, are read at a time.
const PAGE: usize = 512;
/// The kinds of the entries that make up a call.
const CALL_KINDS: &str =
    "'intent', 'acceptance', 'execution', 'acknowledgement', 'cosignature', 'hold', 'consent', 'denial'";

/// Which calls to find.
#[derive(Clone, Debug, Default)]
pub struct CallFilter {
    /// Only those that began at or after this time.
    pub since: Option<Timestamp>,
    /// Only those that began before this time.
    pub until: Option<Timestamp>,
    /// Only this agent's.
    pub agent: Option<String>,
    /// Only those of this tool.
    pub tool: Option<String>,
}

/// A place in the list of calls: a time in milliseconds, and the index of a call's first entry.
pub type CallCursor = (i64, i64);

impl Log<'_> {
    /// Some of the calls that pass the filter, oldest first, from after `cursor`. With them comes the next cursor, if
    /// there may be more.
    pub fn calls(&self, filter: &CallFilter, cursor: Option<CallCursor>) -> Result<(Vec<Call>, Option<CallCursor>)> {
        let since = filter.since.unwrap_or(Timestamp::MIN).as_millisecond();
        let until = filter.until.unwrap_or(Timestamp::MAX).as_millisecond();
        let (time, index) = cursor.unwrap_or((since, -1)).max((since, -1));
        let mut params = vec![Value::from(time), Value::from(index), Value::from(until)];
        let (sql_index, condition) = match (&filter.agent, &filter.tool) {
            (Some(_), Some(_)) => ("calls_by_agent", "agent = ?4 AND tool = ?5"),
            (Some(_), None) => ("calls_by_agent", "agent = ?4"),
            (None, Some(_)) => ("calls_by_tool", "tool = ?4"),
            (None, None) => ("entries_by_time", "agent IS NOT NULL"),
        };
        params.extend(filter.agent.iter().chain(&filter.tool).cloned().map(Value::from));
        let sql = format!(
            "SELECT time, position, trace_id FROM entries INDEXED BY {sql_index} WHERE {condition}
             AND time >= ?1 AND (time > ?1 OR position > ?2) AND time < ?3 ORDER BY time, position LIMIT {PAGE}"
        );
        let starts: Vec<(i64, i64, String)> = self.rows(&sql, params, |row| row.try_into())?;

        let mut by_index = self.calls_of_traces(starts.iter().map(|(_, _, trace_id)| trace_id.clone()).collect())?;
        let calls = starts.iter().filter_map(|(_, index, _)| by_index.remove(&index.cast_unsigned())).collect();
        let next = starts.last().filter(|_| starts.len() == PAGE).map(|(time, index, _)| (*time, *index));
        Ok((calls, next))
    }

    /// The calls that got their present outcome from some of the entries from `index` on, in that order. With them
    /// comes the index to go on from.
    pub fn calls_ended_from(&self, index: u64) -> Result<(Vec<Call>, u64)> {
        let end = self.size()?.min(index.saturating_add(3 * PAGE as u64)).max(index);
        let sql = "SELECT trace_id FROM entries WHERE position >= ? AND position < ?
            AND kind IN ('acceptance', 'execution', 'denial')";
        let traces = self.rows(sql, (index.cast_signed(), end.cast_signed()), |row| row.get(0))?;
        let mut calls: Vec<Call> = self.calls_of_traces(traces.into_iter().collect())?.into_values().collect();
        calls.retain(|call| !call.outcome.is_open() && (index..end).contains(&call.latest.0));
        calls.sort_by_key(|call| call.latest.0);
        Ok((calls, end))
    }

    /// The calls of the traces that have any of these entries, as they stand now, and the entries that are of no call.
    pub fn calls_and_others(&self, indexes: Range<u64>) -> Result<(Vec<Call>, Vec<Entry>)> {
        let bounds = (indexes.start.cast_signed(), indexes.end.cast_signed());
        let among = "FROM entries WHERE position >= ? AND position < ? AND leaf != '' AND kind";
        let traces = self.rows(&format!("SELECT trace_id {among} IN ({CALL_KINDS})"), bounds, |row| row.get(0))?;
        let others =
            self.rows(&format!("SELECT leaf {among} NOT IN ({CALL_KINDS})"), bounds, |row| parse(row.text(0)?))?;
        Ok((self.calls_of_traces(traces.into_iter().collect())?.into_values().collect(), others))
    }

    /// By the index of each call's first entry.
    fn calls_of_traces(&self, trace_ids: BTreeSet<String>) -> Result<HashMap<u64, Call>> {
        let traces: Vec<Vec<Entry>> = self.traces(&trace_ids)?.into_values().collect();
        let did = self.did()?;
        let mut by_index = HashMap::new();
        for calls in on_all_cores(&traces, |entries| calls::of_trace(entries, &did)) {
            by_index.extend(calls?.into_iter().map(|call| (call.index, call)));
        }
        Ok(by_index)
    }

    /// Indexes the calls of a database that was made before the index.
    pub(crate) fn index_earlier_calls(&self) -> Result<()> {
        // A damaged log must still open, so that its audit can say what is wrong.
        let Ok(did) = self.did() else { return Ok(()) };
        let mut after = -1;
        loop {
            let sql =
                "SELECT position, leaf FROM entries WHERE position > ? AND kind = 'intent' ORDER BY position LIMIT ?";
            let intents: Vec<(i64, String)> = self.rows(sql, (after, PAGE as i64), |row| row.try_into())?;
            if intents.is_empty() {
                return Ok(());
            }
            for (position, leaf) in intents {
                if let Some(call) = parse(&leaf).ok().and_then(|entry| Call::begun_by(&entry, &did)) {
                    let sql = "UPDATE entries SET agent = ?, tool = ? WHERE position = ?";
                    self.send(sql, (call.agent, call.tool, position))?;
                }
                after = position;
            }
        }
    }
}
