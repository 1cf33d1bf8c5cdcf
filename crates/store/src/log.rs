//! Reading the log.

use std::cell::RefCell;

use jiff::Timestamp;
use nexus_evidence::tree::{self, Claim, Node};
use nexus_evidence::{Checkpoint, Digest, Entry, KEYS_TRACE, KeyHistory};
use rusqlite::types::FromSql;

use crate::db::{Db, Params, Row};
use crate::high_water::Mark;
use crate::records::Cache;
use crate::{Error, Home, Result, leaf};

/// The kinds that the index `rare_entries` leaves out, so that it costs a call or a request nothing.
const COMMON_KINDS: &str =
    "'intent', 'acceptance', 'execution', 'acknowledgement', 'request', 'verdict', 'settlement', 'erasure'";

/// One unchanging view of the log. An entry that has moved to an archive is not found.
pub struct Log<'a> {
    pub(crate) db: &'a Db,
    pub(crate) cache: &'a RefCell<Cache>,
    pub(crate) home: &'a Home,
    /// The high-water mark from just before the view began, unless the view is one that writes.
    pub(crate) marks: Option<&'a Result<Vec<Mark>>>,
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
    /// Only those from this index on.
    pub from_index: u64,
}

/// Which entries to find.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Only those of this kind, unless it is empty.
    pub kind: String,
    /// Only those that have this text.
    pub text: String,
    /// Only those before this index.
    pub before: Option<u64>,
    /// At most this many.
    pub limit: usize,
}

/// The entry of a stored leaf.
pub(crate) fn parse(stored: &str) -> Result<Entry> {
    parse_expanded(&leaf::expand(stored)?)
}

pub(crate) fn parse_expanded(leaf: &str) -> Result<Entry> {
    serde_json::from_str(leaf).map_err(|cause| Error::Damaged(format!("an entry cannot be read: {cause}")))
}

impl<'a> Log<'a> {
    pub(crate) fn new(db: &'a Db, home: &'a Home, cache: &'a RefCell<Cache>) -> Self {
        Self { db, home, cache, marks: None }
    }

    pub(crate) fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.db.execute(sql, &params)
    }

    pub(crate) fn send(&self, sql: &str, params: impl Params) -> Result<()> {
        self.db.send(sql, &params)
    }

    /// The first column of the only row.
    pub(crate) fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.rows(sql, params, |row| row.get(0))?.pop())
    }

    /// `read` must not use the database.
    pub(crate) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        mut read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.db.each(sql, &params, &mut |row| read(row).map(|row| rows.push(row)))?;
        Ok(rows)
    }

    /// The names of the projects besides the default one, which keeps this list.
    pub fn projects(&self) -> Result<Vec<String>> {
        self.rows("SELECT name FROM projects ORDER BY name", (), |row| row.get(0))
    }

    /// The log's DID, as its checkpoint names it.
    pub fn did(&self) -> Result<String> {
        Ok(Checkpoint::read_unsigned(&self.note()?).map_err(Error::damaged)?.origin)
    }

    /// How many entries there are.
    pub fn size(&self) -> Result<u64> {
        Ok(Checkpoint::read_unsigned(&self.note()?).map_err(Error::damaged)?.size)
    }

    /// The signed checkpoint of the whole log.
    pub fn note(&self) -> Result<String> {
        self.value("SELECT checkpoint FROM head", ())?.ok_or_else(|| Error::damaged("it has no checkpoint"))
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
        let leaf =
            self.value::<String>("SELECT leaf FROM entries WHERE position = ? AND leaf != ''", [index.cast_signed()])?;
        leaf.as_deref().map(parse).transpose()
    }

    /// The entries of a trace, oldest first.
    pub fn trace(&self, trace_id: &str) -> Result<Vec<Entry>> {
        let sql = "SELECT leaf FROM entries WHERE trace_id = ? AND leaf != '' ORDER BY position";
        self.rows(sql, [trace_id], |row| parse(row.text(0)?))
    }

    /// The first entry of a trace.
    pub fn first_of(&self, trace_id: &str) -> Result<Option<Entry>> {
        // Without the `+ 0`, PostgreSQL may walk through the whole log rather than sort a short trace.
        let sql = "SELECT leaf FROM entries WHERE trace_id = ? AND leaf != '' ORDER BY position + 0 LIMIT 1";
        self.value::<String>(sql, [trace_id])?.as_deref().map(parse).transpose()
    }

    /// The last entry of a trace.
    pub fn last_of(&self, trace_id: &str) -> Result<Option<Entry>> {
        let sql = "SELECT leaf FROM entries WHERE trace_id = ? AND leaf != '' ORDER BY position + 0 DESC LIMIT 1";
        self.value::<String>(sql, [trace_id])?.as_deref().map(parse).transpose()
    }

    /// The trace of the newest entry that is more than upkeep of keys, tools or content.
    pub fn last_trace(&self) -> Result<Option<String>> {
        let sql = "SELECT trace_id FROM entries WHERE kind NOT IN ('rotation', 'revocation', 'approval', 'erasure', 'registry',
            'resumption', 'policy', 'retention', 'pruning') AND leaf != '' ORDER BY position DESC LIMIT 1";
        self.value(sql, ())
    }

    /// The entries from `index` on, oldest first.
    pub fn entries_from(&self, index: u64, limit: usize) -> Result<Vec<Entry>> {
        let sql = "SELECT leaf FROM entries WHERE position >= ? AND leaf != '' ORDER BY position LIMIT ?";
        self.rows(sql, (index.cast_signed(), limit as i64), |row| parse(row.text(0)?))
    }

    /// The entries that match, newest first, with the index to go on before unless the log was searched to its start.
    pub fn search(&self, Search { kind, text, before, limit }: &Search) -> Result<(Vec<Entry>, Option<u64>)> {
        const SEARCHED: u64 = 200_000;
        let end = self.size()?.min(before.unwrap_or(u64::MAX));
        let start = end.saturating_sub(SEARCHED);
        let pattern = |text: &str| format!("%{}%", text.replace('\\', "\\\\").replace('%', "\\%").replace('_', "\\_"));
        let as_hash = leaf::start_of_hash(text).map(|start| pattern(&start)).unwrap_or_default();
        let of_kind = match kind.as_str() {
            "" => "?3 = ''".to_owned(),
            common if COMMON_KINDS.contains(&format!("'{common}'")) => "kind = ?3".to_owned(),
            // Both databases use a partial index only for a query that repeats its condition.
            _ => format!("kind = ?3 AND kind NOT IN ({COMMON_KINDS})"),
        };
        let sql = format!(
            "SELECT leaf FROM entries WHERE position >= ?1 AND position < ?2 AND {of_kind} AND leaf != ''
            AND (?4 = '%%' OR leaf LIKE ?4 ESCAPE '\\' OR leaf LIKE ?5 ESCAPE '\\'
            OR trace_id LIKE ?4 ESCAPE '\\') ORDER BY position DESC LIMIT ?6"
        );
        let params = (start.cast_signed(), end.cast_signed(), kind, pattern(text), as_hash, *limit as i64);
        let found = self.rows(&sql, params, |row| parse(row.text(0)?))?;
        let next = found.last().filter(|_| found.len() == *limit).map_or(start, |last| last.index);
        Ok((found, (next > 0).then_some(next)))
    }

    /// Visits the entries that pass `filter`, oldest first. `visit` must not use the log.
    pub fn scan<E: From<Error>>(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(Entry) -> Result<(), E>,
    ) -> Result<(), E> {
        let (since, until) = (
            filter.since.unwrap_or(Timestamp::MIN).as_millisecond(),
            filter.until.unwrap_or(Timestamp::MAX).as_millisecond(),
        );
        let source = match filter {
            Filter { trace_id: Some(_), .. } => {
                "INDEXED BY entries_by_trace WHERE trace_id = ?3 AND time >= ?1 AND time < ?2"
            }
            Filter { since: None, until: None, .. } | Filter { from_index: 1.., .. } => {
                "WHERE time + 0 >= ?1 AND time + 0 < ?2 AND ?3 = ''"
            }
            Filter { .. } => "INDEXED BY entries_by_time WHERE time >= ?1 AND time < ?2 AND ?3 = ''",
        };
        let from_index = filter.from_index.min(i64::MAX as u64).cast_signed();
        let params = (since, until, filter.trace_id.as_deref().unwrap_or_default(), from_index);
        let is_unfiltered = matches!(filter, Filter { trace_id: None, since: None, until: None, .. });
        let pruned_before = self.pruned()?.before_index.cast_signed();
        let mut next = from_index;
        let sql = format!("SELECT position, leaf FROM entries {source} AND position >= ?4 ORDER BY position");
        let parse_row = |(_, leaf): &(i64, String)| parse(leaf);
        self.scan_on_all_cores(&sql, &params, parse_row, |(position, leaf), entry| {
            if is_unfiltered && *position != next {
                return Err(Error::Damaged(format!("entry {next} is missing")).into());
            }
            next += 1;
            if leaf.is_empty() && *position < pruned_before { Ok(()) } else { visit(entry?) }
        })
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
