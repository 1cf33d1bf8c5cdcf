//! How long things are kept: the setting that erases old content, and pruning old entries into an archive.

use std::io::Write;

use jiff::Timestamp;
use nexus_evidence::body::{Kind, Pruning, Retention};
use nexus_evidence::{Digest, Entry, spell_time};

use crate::{Error, Log, PeriodExport, Result, Store};

const RETENTION_TRACE: &str = "urn:nexus:retention";
const PRUNING_TRACE: &str = "urn:nexus:pruning";
/// How many entries one transaction prunes, so that calls go on meanwhile.
const BATCH: i64 = 2_000;

/// An entry stays if it is of the log's own upkeep, or if its trace is still open or goes on past the archive (`?1`).
const CAN_GO: &str = "leaf != '' AND trace_id NOT LIKE 'urn:nexus:%' AND NOT EXISTS (
    SELECT 1 FROM entries AS other WHERE other.trace_id = entries.trace_id
    AND (other.position >= ?1 AND other.kind != 'erasure' OR other.position IN (SELECT position FROM open_calls)))";

/// How far the log has been pruned.
#[derive(Clone, Copy, Default)]
pub struct Pruned {
    /// Entries from before this time may be in an archive, and not in the log.
    pub until: Option<Timestamp>,
    /// No entry from this index on is missing.
    pub before_index: u64,
    pub(crate) entries_kept: u64,
}

impl Log<'_> {
    /// The last entry of this kind in one of the log's own traces.
    fn last_own(&self, trace_id: &str, kind: Kind) -> Result<Option<Entry>> {
        Ok(self.last_of(trace_id)?.filter(|entry| entry.envelope.header.kind == kind))
    }

    /// After how many days content is erased, if it is.
    pub fn retention_days(&self) -> Result<Option<u32>> {
        let Some(entry) = self.last_own(RETENTION_TRACE, Kind::Retention)? else { return Ok(None) };
        Ok(entry.envelope.body::<Retention>()?.days)
    }

    /// When content was set to be erased after some days, if it is.
    pub fn retention_set_at(&self) -> Result<Option<Timestamp>> {
        let Some(entry) = self.last_own(RETENTION_TRACE, Kind::Retention)? else { return Ok(None) };
        entry.envelope.body::<Retention>()?.days.map(|_| entry.time.parse().map_err(Error::damaged)).transpose()
    }

    /// How far the log has been pruned.
    pub fn pruned(&self) -> Result<Pruned> {
        let Some(entry) = self.last_own(PRUNING_TRACE, Kind::Pruning)? else { return Ok(Pruned::default()) };
        let Pruning { until, before_index, entries_kept, .. } = entry.envelope.body()?;
        Ok(Pruned { until: Some(until.parse().map_err(Error::damaged)?), before_index, entries_kept })
    }

    /// Whether any entry of the trace has moved to an archive.
    pub fn is_archived(&self, trace_id: &str) -> Result<bool> {
        Ok(self
            .value::<i64>(
                "SELECT 1 FROM entries WHERE trace_id = ? AND leaf = '' ORDER BY position + 0 LIMIT 1",
                [trace_id],
            )?
            .is_some())
    }

    /// Writes the pack of all that is from before `until` and in no earlier archive. Returns the index before which
    /// entries may then be pruned.
    pub fn write_archive(&self, until: Timestamp, discloses: bool, out: &mut dyn Write) -> Result<u64> {
        let pruned = self.pruned()?;
        let since = pruned.until.unwrap_or(Timestamp::UNIX_EPOCH);
        let inside = self.indexes_of_period(since, until)?;
        if since >= until || inside.is_empty() {
            return Err(Error::Refused(format!("there is no entry to prune from before {}", spell_time(until))));
        }
        let start = if pruned.until.is_some() { pruned.before_index + 1 } else { 0 };
        let end = inside.end.max(start);
        let export = PeriodExport { since, until, discloses, breaks_lines: true };
        // An entry that a wrong clock dated before the last archive is in this one, and its content must be too.
        self.export_around(start..end, Timestamp::MIN, export, out)?;
        // If the clock was set back, an entry of a later time may lie among these. It stays, with all after it.
        let sql = "SELECT min(position) FROM entries INDEXED BY entries_by_time WHERE time >= ?";
        let first_later = self.value::<Option<i64>>(sql, [until.as_millisecond()])?.flatten();
        // The last entry of the period stays too, to show where the next period begins.
        Ok(end.min(first_later.map_or(end, i64::cast_unsigned)).saturating_sub(1).max(pruned.before_index))
    }
}

impl Store {
    /// Logs how long content is to be kept from now on.
    pub fn set_retention(&mut self, days: Option<u32>) -> Result<()> {
        self.write(|tx| tx.record(RETENTION_TRACE, &Retention { days }, &[]).map(drop))
    }

    /// Logs that an archive has the entries before this index, and removes all of them but their hashes. Returns how
    /// many went.
    pub fn prune(&mut self, until: Timestamp, before_index: u64, archive_hash: Digest) -> Result<u64> {
        let boundary = before_index.cast_signed();
        let (entries_kept, first) = self.read(|log| {
            let sql = format!("SELECT count(*) FROM entries WHERE position < ?1 AND leaf != '' AND NOT ({CAN_GO})");
            let entries_kept = log.value::<i64>(&sql, [boundary])?.unwrap_or_default().cast_unsigned();
            let sql = "SELECT position FROM entries WHERE leaf != '' ORDER BY position LIMIT 1";
            Ok::<_, Error>((entries_kept, log.value::<i64>(sql, ())?.unwrap_or_default()))
        })?;
        let pruning = Pruning { until: spell_time(until), before_index, entries_kept, archive_hash };
        self.write(|tx| tx.record(PRUNING_TRACE, &pruning, &[]))?;

        let mut removed = 0;
        for start in (first..boundary).step_by(BATCH as usize) {
            removed += self.write(|tx| {
                let sql = format!(
                    "SELECT position, hashes, trace_id, time, kind FROM entries
                     WHERE position >= ?2 AND position < ?3 AND {CAN_GO}"
                );
                let params = (boundary, start, boundary.min(start + BATCH));
                let rows: Vec<(i64, Vec<u8>, String, i64, String)> = tx.rows(&sql, params, |row| row.try_into())?;
                let count = rows.len() as u64;
                // SQLite would not reuse the room that a shortened row leaves, so each is deleted and put back.
                for (position, ..) in &rows {
                    tx.send("DELETE FROM contents WHERE position = ?", [position])?;
                    tx.send("DELETE FROM entries WHERE position = ?", [position])?;
                }
                for row in rows {
                    tx.send("INSERT INTO entries VALUES (?, ?, ?, ?, ?, '', NULL, NULL)", row)?;
                }
                Ok::<_, Error>(count)
            })?;
        }
        Ok(removed)
    }
}
