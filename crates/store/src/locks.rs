//! Locks between processes, which the system releases when their holder dies.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::db::{Engine, Session};
use crate::{Error, Log, Result, Store, random};

const OWNER_PREFIX: &str = "owner-";

/// Released when it is dropped.
pub struct Lock(Held);

enum Held {
    File(#[expect(dead_code, reason = "it is the lock")] File),
    Session(Box<Mutex<Session>>),
}

/// A process that has work in hand. Others know that it lives by its lock.
pub struct Owner {
    /// Its name in the database.
    pub name: String,
    file: PathBuf,
    lock: Lock,
}

impl Owner {
    /// Registers this process.
    pub fn new(store: &Store) -> Result<Self> {
        loop {
            let name = format!("{OWNER_PREFIX}{:.16}", random());
            let file = store.home.path("running").join(&name);
            // Another process may sweep the file away between its creation and its locking.
            if let Some(lock) =
                store.try_lock(&name)?.filter(|lock| matches!(lock.0, Held::Session(_)) || file.exists())
            {
                return Ok(Self { name, file, lock });
            }
        }
    }

    /// Takes the lock again if the database has restarted.
    pub fn renew(&self) -> Result<()> {
        if let Held::Session(session) = &self.lock.0 {
            let mut session = session.lock().unwrap_or_else(PoisonError::into_inner);
            if session.is_lost()
                && let Some(renewed) = session.try_lock(&self.name)?
            {
                *session = renewed;
            }
        }
        Ok(())
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.file);
    }
}

fn lock_file(path: &Path) -> Result<Option<File>> {
    // Windows locks no file that is only open for appending.
    let file = File::options().create(true).write(true).truncate(false).open(path).map_err(Error::io(path))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(fs::TryLockError::WouldBlock) => Ok(None),
        Err(fs::TryLockError::Error(cause)) => Err(Error::io(path)(cause)),
    }
}

impl Store {
    /// Takes the lock of this name, unless a process holds it.
    pub fn try_lock(&self, name: &str) -> Result<Option<Lock>> {
        Ok(match &self.db.engine {
            Engine::Sqlite(_) => {
                self.home.make_folders()?;
                lock_file(&self.home.path("running").join(name))?.map(Held::File)
            }
            Engine::Postgres(session) => session.try_lock(name)?.map(|holder| Held::Session(Box::new(holder.into()))),
        }
        .map(Lock))
    }
}

impl Log<'_> {
    /// Whether the owner of this name still runs.
    pub fn is_alive(&self, owner: &str) -> Result<bool> {
        let file = self.home.path("running").join(owner);
        match &self.db.engine {
            Engine::Postgres(session) => session.is_locked(owner),
            Engine::Sqlite(_) => {
                Ok(file.exists() && lock_file(&file)?.inspect(|_| _ = fs::remove_file(&file)).is_none())
            }
        }
    }

    /// Removes the files of owners that have died.
    pub(crate) fn sweep_owners(&self) -> Result<()> {
        let files = fs::read_dir(self.home.path("running")).into_iter().flatten().flatten();
        let names = files.filter_map(|file| file.file_name().into_string().ok());
        names.filter(|name| name.starts_with(OWNER_PREFIX)).try_for_each(|name| self.is_alive(&name).map(drop))
    }
}
