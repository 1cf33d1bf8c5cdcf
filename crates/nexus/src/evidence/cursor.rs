//! A file that says how far a reader of the log has got, so that it can go on after a restart.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use nexus_store::Log;

use crate::terminal;

/// The file has the index of the next entry, and how many losses the log had on record.
pub struct Cursor {
    path: PathBuf,
    next_index: u64,
}

impl Cursor {
    /// Starts at the first entry if there is no such file.
    pub fn open(path: PathBuf, log: &Log) -> Result<Self> {
        let text = match std::fs::read_to_string(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Self { path, next_index: 0 }),
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let parse = || {
            let (index, losses) = text.trim().split_once(' ')?;
            Some((index.parse::<u64>().ok()?, losses.parse::<usize>().ok()?))
        };
        let (mut next_index, losses_seen) =
            parse().with_context(|| format!("{} is no cursor: delete it to start again", path.display()))?;
        // After a loss the same indexes are used again, by entries that this reader has not seen.
        if let Some(loss) = log.losses()?.get(losses_seen) {
            terminal::warning(&format!("the log lost entries, so reading goes back to entry {}", loss.index));
            next_index = next_index.min(loss.index);
        }
        anyhow::ensure!(next_index <= log.size()?, "{} is of another log, or of a longer one", path.display());
        Ok(Self { path, next_index })
    }

    pub fn next_index(&self) -> u64 {
        self.next_index
    }

    /// Notes that all before this index has been passed on.
    pub fn advance(&mut self, next_index: u64, log: &Log) -> Result<()> {
        self.next_index = next_index;
        let losses = log.losses()?.len();
        let write = || {
            let path = std::path::absolute(&self.path)?;
            let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
            writeln!(file, "{next_index} {losses}")?;
            file.as_file().sync_data()?;
            file.persist(&path).map(drop).map_err(std::io::Error::from)
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }
}
