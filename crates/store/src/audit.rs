//! Checks the whole log against what was signed.

use nexus_evidence::tree::{self, Frontier};
use nexus_evidence::{Checkpoint, KeyHistory};

use crate::db::{Engine, Row};
use crate::log::parse;
use crate::{Error, Log, Result};

impl Log<'_> {
    /// Hashes every entry again, and checks that the log extends each of the `earlier` notes and its high-water mark.
    /// If the content key is at hand, all content must decrypt. Fails with [`Error::Damaged`] if anything is amiss.
    pub fn audit(&self, earlier: &[String]) -> Result<Checkpoint> {
        let (history, checkpoint) = self.signed_state()?;
        self.check_entries(&checkpoint)?;
        for note in earlier {
            self.check_against(&history, &checkpoint, note)?;
        }
        self.check_high_water(&self.note()?)?;
        if let Ok(Some(key)) = self.checked_content_key() {
            self.check_contents(key)?;
        }
        Ok(checkpoint)
    }

    pub(crate) fn check_entries(&self, checkpoint: &Checkpoint) -> Result<()> {
        if matches!(self.db.engine, Engine::Sqlite(_))
            && let Some(fault) = self.value::<String>("PRAGMA integrity_check(1)", ())?.filter(|fault| fault != "ok")
        {
            return Err(Error::Damaged(fault));
        }
        let mut frontier = Frontier::default();
        let sql = "SELECT position, hashes, trace_id, time, kind, leaf FROM entries ORDER BY position";
        self.rows(sql, (), |row| check_entry(row, &mut frontier))?;
        match (frontier.size(), checkpoint.size) {
            (found, signed) if found < signed => {
                Err(Error::Damaged(format!("the entries from {found} on were dropped")))
            }
            (found, signed) if found > signed => {
                Err(Error::Damaged(format!("the entries from {signed} on were never signed")))
            }
            _ if frontier.root() != checkpoint.root => {
                Err(Error::damaged("the entries were rewritten: their root is not the signed one"))
            }
            _ => Ok(()),
        }
    }

    fn check_against(&self, history: &KeyHistory, now: &Checkpoint, note: &str) -> Result<()> {
        self.extends(now, &Checkpoint::read_unsigned(note)?)?;
        Checkpoint::open(note, history.keys().map(|(_, key)| key)).map(drop).map_err(Into::into)
    }
}

fn check_entry(row: &Row, frontier: &mut Frontier) -> Result<()> {
    let (position, hashes, trace_id, time, kind, leaf): (i64, Vec<u8>, String, i64, String, String) = row.try_into()?;
    let index = frontier.size();
    let fault = |what: &str| Err(Error::Damaged(format!("entry {index} was {what}")));
    let completed = frontier.push(tree::leaf_hash(crate::leaf::in_full(&leaf).as_bytes()));
    match parse(&leaf) {
        _ if position.cast_unsigned() != index => fault("dropped"),
        Ok(entry) if entry.index != index => {
            fault(&format!("replaced by entry {}, so the order was changed", entry.index))
        }
        Ok(entry)
            if completed.iter().flat_map(|hash| hash.0).eq(hashes)
                && entry.envelope.header.trace_id == trace_id
                && entry.envelope.header.kind.as_str() == kind
                && entry.time.parse().is_ok_and(|logged: jiff::Timestamp| logged.as_millisecond() == time) =>
        {
            Ok(())
        }
        _ => fault("edited"),
    }
}
