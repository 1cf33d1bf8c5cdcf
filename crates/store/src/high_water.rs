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
use crate::{Error, Home, Log, Result, Store, random};

/// The trace that records each time that an operator went on after a loss.
const LOSSES_TRACE: &str = "urn:nexus:losses";
/// A signed checkpoint is far shorter.
const LONGEST_MARK: u64 = 4_096;

/// A mark, as it was read.
#[derive(Clone)]
pub(crate) struct Mark {
    path: PathBuf,
    /// A signed checkpoint, unless the file is damaged.
    note: String,
    /// It was kept for a database at another address, which may or may not be this log.
    is_from_elsewhere: bool,
}

impl Home {
    fn own_mark(&self) -> Result<Option<Mark>> {
        let file = self.high_water_mark();
        Ok(file.read()?.map(|note| Mark { path: file.0, note, is_from_elsewhere: false }))
    }

    /// The marks of every database that this home has been used with. A restored database often has a new address.
    pub(crate) fn marks(&self) -> Result<Vec<Mark>> {
        let mut marks = Vec::from_iter(self.own_mark()?);
        for file in self.marks_from_elsewhere() {
            if let Ok(Some(note)) = file.read() {
                marks.push(Mark { path: file.0, note, is_from_elsewhere: true });
            }
        }
        Ok(marks)
    }
}

/// The file of the mark. It is overwritten in place, under a lock, and is shorter than a disk's sector.
pub(crate) struct MarkFile(pub PathBuf);

fn text_of(file: &File) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(512);
    file.take(LONGEST_MARK).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl MarkFile {
    pub fn read(&self) -> Result<Option<String>> {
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
    /// The marks as they were before this view began. A later one could be ahead of the view.
    fn marks(&self) -> Result<Vec<Mark>> {
        match self.marks {
            Some(marks) => marks.clone(),
            // This transaction writes, so no other can commit. The other marks were checked when the store was opened.
            None => Ok(Vec::from_iter(self.home.own_mark()?)),
        }
    }

    /// Whether this home has a mark of this log, by which a rollback would show.
    pub fn has_high_water_mark(&self) -> Result<bool> {
        let did = self.did()?;
        Ok(self.marks()?.iter().any(|mark| Checkpoint::read_unsigned(&mark.note).is_ok_and(|mark| mark.origin == did)))
    }

    /// Fails unless the log, whose signed checkpoint is `note`, has all that its high-water marks sign.
    pub(crate) fn check_high_water(&self, note: &str) -> Result<()> {
        self.marks()?.iter().try_for_each(|mark| self.check_mark(note, mark))
    }

    fn check_mark(&self, note: &str, mark: &Mark) -> Result<()> {
        if mark.note == note {
            return Ok(());
        }
        let path = mark.path.display();
        let now = Checkpoint::read_unsigned(note).map_err(Error::damaged)?;
        let earlier = Checkpoint::read_unsigned(&mark.note);
        let is_same_log = earlier.as_ref().is_ok_and(|earlier| earlier.origin == now.origin);
        if mark.is_from_elsewhere && !is_same_log {
            return Ok(());
        }
        let Ok(earlier) = earlier else {
            return Err(Error::Damaged(format!(
                "{path} holds no checkpoint, so nothing shows that the log is whole. `nexus log resume` records that, \
                 and goes on"
            )));
        };
        let resume = "If there is none, `nexus log resume` records the loss, and goes on";
        let way_out = if mark.is_from_elsewhere {
            format!("This log went on in a database at another address: set NEXUS_DATABASE_URL for that one. {resume}")
        } else if is_same_log {
            format!("Put back a newer database. {resume}")
        } else {
            format!("If the database is meant to be another, move {path} away")
        };
        match self.extends(&now, &earlier) {
            Err(Error::Damaged(fault)) => Err(Error::Damaged(format!("{fault}. {way_out}"))),
            result => result,
        }
    }

    /// The marks of this log that it does not extend, lowest first.
    fn marks_ahead(&self, note: &str) -> Result<Vec<Mark>> {
        let did = self.did()?;
        let mut ahead = Vec::new();
        for mark in self.home.marks()? {
            let is_of_another_log = Checkpoint::read_unsigned(&mark.note).is_ok_and(|mark| mark.origin != did);
            match self.check_mark(note, &mark) {
                Err(Error::Damaged(_)) if !is_of_another_log => ahead.push(mark),
                checked => checked?,
            }
        }
        ahead.sort_by_key(|mark| Checkpoint::read_unsigned(&mark.note).ok().map(|mark| mark.size));
        Ok(ahead)
    }

    /// The entries that record each time that an operator went on after a loss.
    pub fn losses(&self) -> Result<Vec<Entry>> {
        self.trace(LOSSES_TRACE)
    }
}

impl Store {
    /// Lets a log that is behind its high-water mark go on, and signs into it what was lost and why.
    pub fn resume(&mut self, reason: Option<String>) -> Result<Resumption> {
        let ((resumption, ahead), head) = self.write_unchecked(Timestamp::now, |tx| {
            let ahead = tx.marks_ahead(&tx.head.note)?;
            let Some(highest) = ahead.last() else {
                return Err(Error::Refused("the log is not behind any checkpoint of its own".to_owned()));
            };
            let lost = Checkpoint::read_unsigned(&highest.note).ok();
            // Only the end of the log may be missing. Other damage would be signed by the next checkpoint.
            tx.check_entries(&Checkpoint::read_unsigned(&tx.head.note)?)?;
            let reason = reason.map(|reason| Content { part: Part::Detail, salt: random(), data: reason.into_bytes() });
            let resumption = Resumption {
                entries_kept: tx.head.frontier.size(),
                entries_signed: lost.as_ref().map(|lost| lost.size),
                lost_checkpoint: lost.is_some().then(|| highest.note.clone()),
                detail_hash: reason.as_ref().map(Content::commitment),
            };
            let logged = tx.record(LOSSES_TRACE, &resumption, &[])?;
            if let Some(reason) = &reason {
                tx.keep(&logged, reason)?;
            }
            Ok((resumption, ahead))
        })?;
        for mark in ahead.into_iter().filter(|mark| mark.is_from_elsewhere) {
            MarkFile(mark.path).reset(&head.note)?;
        }
        self.home.high_water_mark().reset(&head.note)?;
        self.db.mark_sound()?;
        Ok(resumption)
    }
}
