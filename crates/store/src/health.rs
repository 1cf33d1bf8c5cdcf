//! Whether a store can take a write.

use crate::db::Engine;
use crate::{Error, Result, Store, Tx};

/// No entry has this position.
const TRIAL_POSITION: i64 = -2;
const TRIAL_BYTES: usize = 128 << 10;

impl Tx<'_> {
    /// Fails if a key is missing, or the disk is full.
    pub(crate) fn check_health(&self) -> Result<()> {
        self.check_keys()?;
        match self.db.engine {
            Engine::Sqlite(_) => self.home.check_disk(),
            Engine::Postgres(_) => Ok(()),
        }
    }

    /// Makes the commit write some pages, and leaves nothing. A transaction that changes nothing never meets the disk.
    pub(crate) fn write_on_trial(&self) -> Result<()> {
        let mut filler = vec![0_u8; TRIAL_BYTES];
        // PostgreSQL would compress zeros away.
        rand::fill(&mut filler[..]);
        self.execute("INSERT INTO contents VALUES (?, 'trial', ?)", (TRIAL_POSITION, filler))?;
        self.execute("DELETE FROM contents WHERE position = ?", [TRIAL_POSITION])?;
        Ok(())
    }
}

impl Store {
    /// Fails unless a write reaches the disk now.
    pub fn check_writable(&mut self) -> Result<()> {
        if self.is_read_only() {
            return Err(Error::Refused(format!("{} takes no writes", self.place.database_name())));
        }
        self.write(|tx| tx.write_on_trial())
    }
}
