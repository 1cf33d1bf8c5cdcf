//! Checks the whole log against what was signed.

use nexus_evidence::calls::Call;
use nexus_evidence::tree::{self, Frontier};
use nexus_evidence::{Checkpoint, Digest, KeyHistory};

use crate::db::Engine;
use crate::log::parse_expanded;
use crate::{Error, Log, Result, leaf};

/// A whole row of `entries`.
type Columns = (i64, Vec<u8>, String, i64, String, String, Option<String>, Option<String>);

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
        let check_alone = |row: &Columns| check_entry(row, &checkpoint.origin);
        self.scan_on_all_cores(sql, &(), check_alone, |(position, hashes, _, _, _, stored, ..), checked| {
            let index = frontier.size();
            if index < pruned.before_index && stored.is_empty() {
                archived += 1;
                return check_archived(*position, hashes, &mut frontier);
            }
            let fault = |what: &str| Error::Damaged(format!("entry {index} was {what}"));
            if position.cast_unsigned() != index || stored.is_empty() {
                return Err(fault("dropped"));
            }
            let completed = frontier.push(checked.map_err(|what| fault(&what))?);
            if as_bytes(&completed) == *hashes { Ok(()) } else { Err(fault("edited")) }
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
fn check_archived(position: i64, hashes: &[u8], frontier: &mut Frontier) -> Result<()> {
    let index = frontier.size();
    let completed = frontier.push(Digest(hashes.first_chunk().copied().unwrap_or_default()));
    if position.cast_unsigned() != index || as_bytes(&completed) != hashes {
        return Err(Error::Damaged(format!("the hashes of the archived entry {index} were dropped or edited")));
    }
    Ok(())
}

/// Checks all that needs no other entry. Returns the leaf's hash, or else what was done to the entry.
fn check_entry(row: &Columns, did: &str) -> Result<Digest, String> {
    let (position, _, trace_id, time, kind, stored, agent, tool) = row;
    let leaf = leaf::expand(stored).map_err(|_| "edited")?;
    let entry = parse_expanded(&leaf).map_err(|_| "edited")?;
    if entry.index != position.cast_unsigned() {
        return Err(format!("replaced by entry {}, so the order was changed", entry.index));
    }
    // PostgreSQL's text cannot hold a NUL.
    let comparable = |name: &String| name.replace('\0', "\u{fffd}");
    let call = Call::begun_by(&entry, did).map(|call| (comparable(&call.agent), comparable(&call.tool)));
    let columns_agree = entry.envelope.header.trace_id == *trace_id
        && entry.envelope.header.kind.as_str() == kind
        && entry.time.parse().is_ok_and(|logged: jiff::Timestamp| logged.as_millisecond() == *time)
        && call.unzip() == (agent.as_ref().map(comparable), tool.as_ref().map(comparable));
    if columns_agree { Ok(tree::leaf_hash(leaf.as_bytes())) } else { Err("edited".to_owned()) }
}
