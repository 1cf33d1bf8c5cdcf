//! Checks the whole log against what was signed.

use nexus_evidence::calls::Call;
use nexus_evidence::tree::{self, Frontier};
use nexus_evidence::{Checkpoint, Digest, KeyHistory};

use crate::db::{Engine, Row};
use crate::log::parse_expanded;
use crate::{Error, Log, Result, leaf};

impl Log<'_> {
    /// Hashes every entry again, and checks that the log extends each of the `earlier` notes and its high-water mark.
    /// No content may be missing, and if its key is at hand, all must decrypt. Any fault is an [`Error::Damaged`].
    pub fn audit(&self, earlier: &[String]) -> Result<Checkpoint> {
        let (history, checkpoint) = self.signed_state()?;
        self.check_entries(&checkpoint)?;
        for note in earlier {
            self.check_against(&history, &checkpoint, note)?;
        }
        self.check_high_water(&self.note()?)?;
        self.check_no_content_is_lost()?;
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
        // This comes from an entry, which is checked with the others.
        let pruned = self.pruned()?;
        let mut archived = 0;
        let sql = "SELECT position, hashes, trace_id, time, kind, leaf, agent, tool FROM entries ORDER BY position";
        self.db.each(sql, &(), &mut |row| {
            if frontier.size() < pruned.before_index && row.text(5)?.is_empty() {
                archived += 1;
                check_archived(row, &mut frontier)
            } else {
                check_entry(row, &mut frontier, &checkpoint.origin)
            }
        })?;
        if archived + pruned.entries_kept > pruned.before_index {
            return Err(Error::damaged("more entries are missing than were moved to an archive"));
        }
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

fn as_bytes(hashes: &[Digest]) -> Vec<u8> {
    hashes.iter().flat_map(|hash| hash.0).collect()
}

/// Of an archived entry only its hashes are left, and they must fit the tree.
fn check_archived(row: &Row, frontier: &mut Frontier) -> Result<()> {
    let (position, hashes): (i64, Vec<u8>) = row.try_into()?;
    let index = frontier.size();
    let completed = frontier.push(Digest(hashes.first_chunk().copied().unwrap_or_default()));
    if position.cast_unsigned() != index || as_bytes(&completed) != hashes {
        return Err(Error::Damaged(format!("the hashes of the archived entry {index} were dropped or edited")));
    }
    Ok(())
}

fn check_entry(row: &Row, frontier: &mut Frontier, did: &str) -> Result<()> {
    type Columns = (i64, Vec<u8>, String, i64, String, String, Option<String>, Option<String>);
    let (position, hashes, trace_id, time, kind, stored, agent, tool): Columns = row.try_into()?;
    let index = frontier.size();
    let fault = |what: &str| Err(Error::Damaged(format!("entry {index} was {what}")));
    if position.cast_unsigned() != index || stored.is_empty() {
        return fault("dropped");
    }
    let Ok(leaf) = leaf::expand(&stored) else { return fault("edited") };
    let Ok(entry) = parse_expanded(&leaf) else { return fault("edited") };
    if entry.index != index {
        return fault(&format!("replaced by entry {}, so the order was changed", entry.index));
    }
    let completed = frontier.push(tree::leaf_hash(leaf.as_bytes()));
    // PostgreSQL's text cannot hold a NUL.
    let comparable = |name: String| name.replace('\0', "\u{fffd}");
    let call = Call::begun_by(&entry, did).map(|call| (comparable(call.agent), comparable(call.tool)));
    let columns_agree = as_bytes(&completed) == hashes
        && entry.envelope.header.trace_id == trace_id
        && entry.envelope.header.kind.as_str() == kind
        && entry.time.parse().is_ok_and(|logged: jiff::Timestamp| logged.as_millisecond() == time)
        && call.unzip() == (agent.map(comparable), tool.map(comparable));
    if columns_agree { Ok(()) } else { fault("edited") }
}
