//! Writing the pack of a period, a page of entries at a time.

use std::collections::HashMap;
use std::io::Write;
use std::ops::Range;

use jiff::Timestamp;
use nexus_evidence::pack::period::{self, Period};
use nexus_evidence::pack::{Disclosure, Proven};
use nexus_evidence::tree::{self, Claim, Frontier};
use nexus_evidence::{KEYS_TRACE, spell_time};

use crate::bulk::KEYS;
use crate::tx::Head;
use crate::{Error, Log, Result, leaf};

const PAGE: u64 = 1_024;

/// Which period to export, and how.
#[derive(Clone, Copy)]
pub struct PeriodExport {
    /// The period's first moment.
    pub since: Timestamp,
    /// The first moment after it.
    pub until: Timestamp,
    /// Add the content behind the period's commitments.
    pub discloses: bool,
    /// Put each entry on a line of its own.
    pub breaks_lines: bool,
}

fn cannot_write(cause: std::io::Error) -> Error {
    Error::io("the pack")(cause)
}

impl Log<'_> {
    /// The indexes from the first entry of the period to the last, whatever the clock did between them.
    pub(crate) fn indexes_of_period(&self, since: Timestamp, until: Timestamp) -> Result<Range<u64>> {
        let (since, until) = (since.as_millisecond(), until.as_millisecond());
        let sql =
            "SELECT min(position), max(position) FROM entries INDEXED BY entries_by_time WHERE time >= ? AND time < ?";
        let bounds = self.rows::<(Option<i64>, Option<i64>)>(sql, (since, until), |row| row.try_into())?.pop();
        if let Some((Some(first), Some(last))) = bounds {
            return Ok(first.cast_unsigned()..last.cast_unsigned() + 1);
        }
        // An empty period lies between two entries.
        let sql = "SELECT position FROM entries INDEXED BY entries_by_time WHERE time < ? ORDER BY time DESC, position DESC LIMIT 1";
        let next = self.value::<i64>(sql, [since])?.map_or(0, |last| last.cast_unsigned() + 1);
        Ok(next..next)
    }

    /// Writes the sealed pack of a period. Returns how many of its calls no longer have their content, if it discloses.
    pub fn export_period(&self, export: PeriodExport, out: &mut dyn Write) -> Result<u64> {
        if export.since >= export.until {
            return Err(Error::Refused("the period ends before it begins".to_owned()));
        }
        let inside = self.indexes_of_period(export.since, export.until)?;
        self.export_around(inside.clone(), export.since, export, out)?;
        if !export.discloses {
            return Ok(0);
        }
        let sql = "SELECT count(*) FROM entries WHERE position >= ? AND position < ? AND kind = 'intent'
            AND NOT EXISTS (SELECT 1 FROM contents WHERE contents.position = entries.position)";
        let erased = self.value::<i64>(sql, (inside.start.cast_signed(), inside.end.cast_signed()))?;
        Ok(erased.unwrap_or_default().cast_unsigned())
    }

    /// Exports these entries, with the one before and the one after that show where the period begins and ends.
    /// Content is disclosed from `content_since` on.
    pub(crate) fn export_around(
        &self,
        inside: Range<u64>,
        content_since: Timestamp,
        export: PeriodExport,
        out: &mut dyn Write,
    ) -> Result<()> {
        let head = Head::load(self, None)?;
        let size = head.frontier.size();
        let (since, until) = (export.since.as_millisecond(), export.until.as_millisecond());
        // With a clock that was set back, these are not always the very next entries.
        let sql = "SELECT position FROM entries WHERE position < ? AND time + 0 < ? ORDER BY position DESC LIMIT 1";
        let first = self.value::<i64>(sql, (inside.start.cast_signed(), since))?.map_or(0, i64::cast_unsigned);
        let sql = "SELECT position FROM entries WHERE position >= ? AND time + 0 >= ? ORDER BY position LIMIT 1";
        let after = self.value::<i64>(sql, (inside.end.cast_signed(), until))?;
        let end = after.map_or(size, |after| after.cast_unsigned() + 1);

        let pruned = self.pruned()?;
        let sql = "SELECT 1 FROM entries WHERE position >= ? AND position < ? AND leaf = '' ORDER BY position LIMIT 1";
        if self.value::<i64>(sql, (first.cast_signed(), end.min(pruned.before_index).cast_signed()))?.is_some() {
            let until = pruned.until.map(spell_time).unwrap_or_default();
            return Err(Error::Refused(format!("the entries from before {until} have moved to an archive pack")));
        }

        let mut key_history = Vec::new();
        for entry in self.trace(KEYS_TRACE)? {
            key_history.push(Proven { proof: self.prove(Claim::Includes(entry.index), size)?, entry });
        }
        let period = Period {
            since: spell_time(export.since),
            until: spell_time(export.until),
            checkpoint: self.publish()?,
            key_history,
            first,
            end,
            peaks: Frontier::load(first, |node| self.node(node))?.peaks().to_vec(),
            proof: if end == 0 { Vec::new() } else { self.prove(Claim::Extends(end), size)? },
            anchors: if end == 0 { Vec::new() } else { self.first_anchors_after(end - 1, size)? },
        };
        out.write_all(period.opening(&head.signer)?.as_bytes()).map_err(cannot_write)?;

        let line_break = if export.breaks_lines { "\n" } else { "" };
        let mut frontier = Frontier::from_peaks(first, period.peaks)?;
        for start in (first..end).step_by(PAGE as usize) {
            let page = (start.cast_signed(), end.min(start + PAGE).cast_signed());
            let sql = "SELECT time, leaf FROM entries WHERE position >= ? AND position < ? ORDER BY position";
            // Content may be large, so only that of a few entries is read at a time.
            for rows in self.rows::<(i64, String)>(sql, page, |row| row.try_into())?.chunks(KEYS) {
                let mut leaves = Vec::new();
                let mut disclosed = HashMap::new();
                for (time, stored) in rows {
                    let (index, leaf) = (frontier.size(), leaf::expand(stored)?);
                    let hash = tree::leaf_hash(leaf.as_bytes());
                    frontier.push(hash);
                    let is_in_period =
                        inside.contains(&index) && (content_since.as_millisecond()..until).contains(time);
                    if export.discloses && is_in_period {
                        disclosed.insert(index, hash);
                    }
                    leaves.push((index, leaf));
                }
                let mut contents = self.contents_of(&disclosed)?;
                for (index, leaf) in leaves {
                    let own = contents.remove(&index).unwrap_or_default();
                    let disclosures: Vec<_> = own.into_iter().map(|content| Disclosure::new(index, content)).collect();
                    let comma = if index == first { "" } else { "," };
                    write!(out, "{comma}{line_break}{}", period::item(&leaf, &disclosures)?).map_err(cannot_write)?;
                }
            }
        }
        // The pack of a damaged log is left without its end, so that nobody takes it for a whole one.
        if frontier.root() != Frontier::load(end, |node| self.node(node))?.root() {
            return Err(Error::damaged("an entry of the period was edited or dropped (see `nexus log audit`)"));
        }
        writeln!(out, "{line_break}]}}").map_err(cannot_write)
    }
}
