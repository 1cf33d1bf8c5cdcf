//! Reading the log.

use jiff::Timestamp;
use nexus_evidence::tree::{self, Claim, Node};
use nexus_evidence::{Checkpoint, Digest, Entry, KEYS_TRACE, KeyHistory};
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Params, Row};

use crate::{Error, Home, Result};

/// One unchanging view of the log.
pub struct Log<'a> {
    pub(crate) connection: &'a Connection,
    pub(crate) home: &'a Home,
}

/// Which entries to list.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Only those of this trace.
    pub trace_id: Option<String>,
    /// Only those logged at or after this time.
    pub since: Option<Timestamp>,
    /// Only those logged before this time.
    pub until: Option<Timestamp>,
}

pub(crate) fn parse(leaf: &str) -> Result<Entry> {
    serde_json::from_str(leaf).map_err(|cause| Error::Damaged(format!("an entry cannot be read: {cause}")))
}

impl Log<'_> {
    pub(crate) fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    /// The first column of the first row.
    pub(crate) fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(params, |row| row.get(0)).optional()?)
    }

    pub(crate) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.connection.prepare_cached(sql)?.query_and_then(params, read)?.collect()
    }

    /// The signed checkpoint of the whole log.
    pub fn note(&self) -> Result<String> {
        self.value("SELECT checkpoint FROM head", [])?.ok_or_else(|| Error::damaged("it has no checkpoint"))
    }

    /// The log's keys, and its checkpoint once that is found to be signed by the current one.
    pub fn signed_state(&self) -> Result<(KeyHistory, Checkpoint)> {
        let note = self.note()?;
        let origin = Checkpoint::read_unsigned(&note).map_err(Error::damaged)?.origin;
        let history = KeyHistory::replay(&origin, &self.trace(KEYS_TRACE)?).map_err(Error::damaged)?;
        let checkpoint = Checkpoint::open(&note, [history.current().1]).map_err(Error::damaged)?;
        Ok((history, checkpoint))
    }

    /// The entry at `index`.
    pub fn entry(&self, index: u64) -> Result<Option<Entry>> {
        let leaf = self.value::<String>("SELECT leaf FROM entries WHERE position = ?", [index.cast_signed()])?;
        leaf.as_deref().map(parse).transpose()
    }

    /// The entries of a trace, oldest first.
    pub fn trace(&self, trace_id: &str) -> Result<Vec<Entry>> {
        let sql = "SELECT leaf FROM entries WHERE trace_id = ? ORDER BY position";
        self.rows(sql, [trace_id], |row| parse(&row.get::<_, String>(0)?))
    }

    /// The first entry of a trace.
    pub fn first_of(&self, trace_id: &str) -> Result<Option<Entry>> {
        let sql = "SELECT leaf FROM entries WHERE trace_id = ? ORDER BY position LIMIT 1";
        self.value::<String>(sql, [trace_id])?.as_deref().map(parse).transpose()
    }

    /// The last entry of a trace.
    pub fn last_of(&self, trace_id: &str) -> Result<Option<Entry>> {
        let sql = "SELECT leaf FROM entries WHERE trace_id = ? ORDER BY position DESC LIMIT 1";
        self.value::<String>(sql, [trace_id])?.as_deref().map(parse).transpose()
    }

    /// The trace of the newest entry that is more than upkeep of keys, tools or content.
    pub fn last_trace(&self) -> Result<Option<String>> {
        let sql = "SELECT trace_id FROM entries
            WHERE leaf ->> '$.envelope.envelope_type' NOT IN ('KeyRotation', 'KeyRevocation', 'ToolApproval', 'ContentErasure')
            ORDER BY position DESC LIMIT 1";
        self.value(sql, [])
    }

    /// Visits the entries that pass `filter`, oldest first.
    pub fn scan<E: From<Error>>(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(Entry) -> Result<(), E>,
    ) -> Result<(), E> {
        let sql = match filter {
            Filter { trace_id: Some(_), .. } => {
                "SELECT leaf FROM entries INDEXED BY entries_by_trace WHERE trace_id = ?1"
            }
            Filter { since: None, until: None, .. } => "SELECT leaf FROM entries NOT INDEXED WHERE ?1 IS NULL",
            Filter { .. } => "SELECT leaf FROM entries INDEXED BY entries_by_time WHERE ?1 IS NULL",
        };
        let sql = format!("{sql} AND time >= ?2 AND time < ?3 ORDER BY position");
        let (since, until) = (filter.since.unwrap_or(Timestamp::MIN), filter.until.unwrap_or(Timestamp::MAX));
        let mut statement = self.connection.prepare(&sql).map_err(Error::from)?;
        let params = (&filter.trace_id, since.as_millisecond(), until.as_millisecond());
        let entries = statement.query_and_then(params, |row| parse(&row.get::<_, String>(0)?));
        entries.map_err(Error::from)?.try_for_each(|entry| visit(entry?))
    }

    pub(crate) fn node(&self, Node { last_leaf, level }: Node) -> Result<Digest> {
        let sql = match last_leaf % 16 {
            15 => "SELECT hashes FROM entries INDEXED BY upper_hashes WHERE position = ? AND position % 16 = 15",
            _ => "SELECT hashes FROM entries WHERE position = ?",
        };
        let hashes = self.value::<Vec<u8>>(sql, [last_leaf.cast_signed()])?;
        let hash = hashes.and_then(|hashes| hashes.as_chunks().0.get(usize::from(level)).copied());
        hash.map(Digest).ok_or_else(|| Error::Damaged(format!("entry {last_leaf} is missing")))
    }

    /// Proves `claim` of the first `size` entries.
    pub fn prove(&self, claim: Claim, size: u64) -> Result<Vec<Digest>> {
        tree::prove(claim, size, |node| self.node(node))
    }
}
