//! The high-water mark: the latest checkpoint, kept outside the database so that a database that lost entries shows it.
//!
//! The mark is raised after each commit and before anyone hears of that commit. It is not synced, so after a power
//! failure it may be behind the database, which is harmless. It is never ahead of a database that is whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::PathBuf;

use jiff::Timestamp;
use nexus_evidence::body::Resumption;
use nexus_evidence::{Checkpoint, Content, Entry, Part};

use crate::home::write_new;
use crate::{Error, Log, Result, Store, random};

/// The trace that records each time that an operator went on after a loss.
const LOSSES_TRACE: &str = "urn:nexus:losses";
/// A signed checkpoint is far shorter.
const LONGEST_MARK: u64 = 4_096;

/// A signed checkpoint, or `None` in a home that has not kept one yet.
pub(crate) type Mark = Result<Option<String>>;

/// The file of the mark. It is overwritten in place, under a lock, and is shorter than a disk's sector.
pub(crate) struct MarkFile(pub PathBuf);

fn text_of(file: &File) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(512);
    file.take(LONGEST_MARK).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl MarkFile {
    pub fn read(&self) -> Mark {
        let read = File::open(&self.0).and_then(|file| {
            file.lock_shared()?;
            text_of(&file)
        });
        match read {
            Ok(note) => Ok(Some(note)),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io(&self.0)(cause)),
        }
    }

    /// Moves the mark up to `note`, unless another process has moved it further.
    pub fn raise(&self, note: &str) -> io::Result<()> {
        let open = || File::options().read(true).write(true).open(&self.0);
        let mut file = match open() {
            Err(cause) if cause.kind() == ErrorKind::NotFound => match write_new(&self.0, note) {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => open()?,
                written => return written,
            },
            opened => opened?,
        };
        file.lock()?;
        if let (Ok(old), Ok(new)) = (Checkpoint::read_unsigned(&text_of(&file)?), Checkpoint::read_unsigned(note))
            && old.origin == new.origin
            && old.size < new.size
        {
            // A later checkpoint of one log is never shorter, so nothing of the old one is left.
            file.rewind()?;
            file.write_all(note.as_bytes())?;
        }
        Ok(())
    }

    pub fn sync(&self) -> io::Result<()> {
        File::options().write(true).open(&self.0)?.sync_data()
    }

    /// Sets the mark to `note`, even if that lowers it.
    pub fn reset(&self, note: &str) -> Result<()> {
        _ = fs::remove_file(&self.0);
        write_new(&self.0, note).map_err(Error::io(&self.0))
    }
}

impl Log<'_> {
    /// The mark as it was before this view began. A later one could be ahead of the view.
    pub(crate) fn high_water_mark(&self) -> Mark {
        match self.mark {
            Some(mark) => mark.clone(),
            // This transaction writes, so no other can commit.
            None => self.home.high_water_mark().read(),
        }
    }

    /// Fails unless the log, whose signed checkpoint is `note`, has all that the high-water mark signs.
    pub(crate) fn check_high_water(&self, note: &str) -> Result<()> {
        let Some(mark) = self.high_water_mark()? else { return Ok(()) };
        if mark == note {
            return Ok(());
        }
        let MarkFile(path) = self.home.high_water_mark();
        let Ok(earlier) = Checkpoint::read_unsigned(&mark) else {
            return Err(Error::Damaged(format!(
                "{} holds no checkpoint, so nothing shows that the log is whole. `nexus log resume` records that, and \
                 goes on",
                path.display()
            )));
        };
        let now = Checkpoint::read_unsigned(note).map_err(Error::damaged)?;
        let way_out = if earlier.origin == now.origin {
            "Put back a newer database. If there is none, `nexus log resume` records the loss, and goes on".to_owned()
        } else {
            format!("If the database is meant to be another, move {} away", path.display())
        };
        match self.extends(&now, &earlier) {
            Err(Error::Damaged(fault)) => Err(Error::Damaged(format!("{fault}. {way_out}"))),
            result => result,
        }
    }

    /// The entries that record each time that an operator went on after a loss.
    pub fn losses(&self) -> Result<Vec<Entry>> {
        self.trace(LOSSES_TRACE)
    }
}

impl Store {
    /// Lets a log that is behind its high-water mark go on, and signs into it what was lost and why.
    pub fn resume(&mut self, reason: Option<String>) -> Result<Resumption> {
        let (resumption, head) = self.write_unchecked(Timestamp::now, |tx| {
            match tx.check_high_water(&tx.head.note) {
                Ok(()) => return Err(Error::Refused("the log is not behind any checkpoint of its own".to_owned())),
                Err(Error::Damaged(_)) => {}
                Err(other) => return Err(other),
            }
            let mark = tx.high_water_mark()?.unwrap_or_default();
            let lost = Checkpoint::read_unsigned(&mark).ok();
            if lost.as_ref().is_some_and(|lost| lost.origin != tx.history().did()) {
                tx.check_high_water(&tx.head.note)?;
            }
            // Only the end of the log may be missing. Other damage would be signed by the next checkpoint.
            tx.check_entries(&Checkpoint::read_unsigned(&tx.head.note)?)?;
            let reason = reason.map(|reason| Content { part: Part::Detail, salt: random(), data: reason.into_bytes() });
            let resumption = Resumption {
                entries_kept: tx.head.frontier.size(),
                entries_signed: lost.as_ref().map(|lost| lost.size),
                lost_checkpoint: lost.is_some().then_some(mark),
                detail_hash: reason.as_ref().map(Content::commitment),
            };
            let logged = tx.record(LOSSES_TRACE, &resumption, &[])?;
            if let Some(reason) = &reason {
                tx.keep(&logged, reason)?;
            }
            Ok(resumption)
        })?;
        self.home.high_water_mark().reset(&head.note)?;
        self.db.mark_sound()?;
        Ok(resumption)
    }
}
