//! The database as a file in the home.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use tempfile::TempDir;

use super::Access;
use super::schema::LATEST;
use crate::home::file_size;
use crate::{Error, Home, Result};

pub const FILE: &str = "nexus.db";
pub const WRITE_AHEAD_LOG: &str = "nexus.db-wal";
/// How long a write waits for other processes' writes.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
const SMALLEST_PAGE: u64 = 512;

pub struct Database {
    connection: Connection,
    path: PathBuf,
    /// Which file was at `path` when it was opened.
    file_id: Option<u64>,
    /// The folder of a copy, which stands in for files that SQLite cannot open where they are.
    scratch: Option<TempDir>,
}

impl Deref for Database {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

/// Windows does not let an open file be removed or replaced, so there any number will do.
fn file_id(path: &Path) -> Option<u64> {
    #[cfg(unix)]
    return path.metadata().ok().map(|file| std::os::unix::fs::MetadataExt::ino(&file));
    #[cfg(not(unix))]
    return path.exists().then_some(0);
}

/// A new file that only its owner can read.
fn create_private(path: &Path) -> std::io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// Whether SQLite failed because it cannot make or grow the files that it keeps beside the database.
fn needs_to_write(cause: &rusqlite::Error) -> bool {
    use ErrorCode::{CannotOpen, DiskFull, ReadOnly, SystemIoFailure};
    matches!(cause.sqlite_error_code(), Some(CannotOpen | DiskFull | ReadOnly | SystemIoFailure))
}

impl Database {
    /// Opens the file, and says whether it is read-only. `None` if it is missing or empty.
    pub fn find(home: &Home, access: Access) -> Result<Option<(Self, bool)>> {
        let path = home.path(FILE);
        // SQLite would take such a file for a new database, and delete the write-ahead log beside it.
        match path.metadata().map(|file| file.len()) {
            Ok(0) => return Ok(None),
            Ok(1..SMALLEST_PAGE) => return Err(Error::Damaged(format!("{} was cut short", path.display()))),
            Ok(_) => {}
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(Error::io(path)(cause)),
        }
        match Self::open(&path) {
            Ok(database) if access == Access::Untouched && database.version()? < LATEST => {
                drop(database);
                Ok(Some((Self::open_copy(home)?, true)))
            }
            Ok(database) if !database.is_readonly(rusqlite::MAIN_DB)? => Ok(Some((database, false))),
            Ok(_) if access == Access::Write => Err(Error::Refused(format!("{} is read-only", path.display()))),
            Ok(database) if database.version()? >= LATEST => Ok(Some((database, true))),
            Ok(database) => {
                drop(database);
                Ok(Some((Self::open_copy(home)?, true)))
            }
            Err(cause) if !needs_to_write(&cause) => Err(cause.into()),
            Err(_) if access != Access::Write => Ok(Some((Self::open_without_writing(home)?, true))),
            Err(cause) => {
                // The system's word for a full or read-only disk says more than SQLite's.
                home.check_disk()?;
                Err(cause.into())
            }
        }
    }

    pub fn create(home: &Home) -> Result<Self> {
        let path = home.path(FILE);
        // SQLite gives its other files the mode of this one. An existing file is left alone: closing a second handle on
        // it would release this process's locks.
        match create_private(&path) {
            Err(cause) if cause.kind() != ErrorKind::AlreadyExists => return Err(Error::io(path)(cause)),
            opened => drop(opened),
        }
        Ok(Self::open(&path)?)
    }

    fn open(path: &Path) -> rusqlite::Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        Self::set_up(Connection::open_with_flags(path, flags)?, path)
    }

    fn set_up(connection: Connection, path: &Path) -> rusqlite::Result<Self> {
        // Merging the write-ahead log into a damaged database could destroy what is left of either.
        let has_write_ahead_log = file_size(&path.with_file_name(WRITE_AHEAD_LOG)) > 0;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_write_ahead_log)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(128);
        connection.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
             PRAGMA journal_size_limit = 16777216;",
        )?;
        Ok(Self { connection, path: path.to_owned(), file_id: file_id(path), scratch: None })
    }

    /// For a disk that is read-only or full.
    fn open_without_writing(home: &Home) -> Result<Self> {
        // An immutable database is read with no other file, so it cannot have a write-ahead log, or be migrated.
        if file_size(&home.path(WRITE_AHEAD_LOG)) > 0 {
            return Self::open_copy(home);
        }
        let path = std::path::absolute(home.path(FILE)).map_err(Error::io(home.path(FILE)))?;
        let Ok(url) = url::Url::from_file_path(&path) else { return Self::open_copy(home) };
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let database = Self::set_up(Connection::open_with_flags(format!("{url}?immutable=1"), flags)?, &path)?;
        if database.version()? < LATEST { Self::open_copy(home) } else { Ok(database) }
    }

    fn open_copy(home: &Home) -> Result<Self> {
        let scratch = tempfile::tempdir().map_err(Error::io(std::env::temp_dir()))?;
        for name in [FILE, WRITE_AHEAD_LOG] {
            let (original, copy) = (home.path(name), scratch.path().join(name));
            if original.exists() {
                // `fs::copy` would give the copy the original's mode, which may forbid writing.
                let mut reader = File::open(&original).map_err(Error::io(&original))?;
                let mut writer = create_private(&copy).map_err(Error::io(&copy))?;
                std::io::copy(&mut reader, &mut writer).map_err(Error::io(&copy))?;
            }
        }
        let mut database = Self::open(&scratch.path().join(FILE))?;
        database.scratch = Some(scratch);
        Ok(database)
    }

    pub fn version(&self) -> Result<u32> {
        Ok(self.pragma_query_value(None, "user_version", |row| row.get(0))?)
    }

    /// Starts a transaction that writes, and fails at once if another process is writing.
    pub fn begin_without_waiting(&self) -> rusqlite::Result<()> {
        let mut begin = self.prepare_cached("BEGIN IMMEDIATE")?;
        self.busy_timeout(Duration::ZERO)?;
        let begun = begin.execute([]);
        self.busy_timeout(BUSY_TIMEOUT)?;
        begun.map(drop)
    }

    /// Lets the last connection to close leave the database whole in one file.
    pub fn merge_on_close(&self) -> Result<()> {
        self.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        Ok(())
    }

    /// SQLite would go on writing to a file that has been deleted, and all of that would be lost.
    pub fn check_in_place(&self) -> Result<()> {
        if file_id(&self.path) == self.file_id {
            return Ok(());
        }
        Err(Error::Damaged(format!("{} was removed or replaced while it was in use", self.path.display())))
    }

    pub fn use_write_ahead_log(&self, home: &Home) -> Result<()> {
        let mode: String = self.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
        if mode == "wal" || self.scratch.is_some() {
            return Ok(());
        }
        // SQLite does not wait for others when it changes the journal mode, so first uses take turns.
        let path = home.path("running/migration");
        let turn = fs::create_dir_all(home.path("running")).and_then(|()| File::create(&path));
        let turn = turn.map_err(Error::io(&path))?;
        turn.lock().map_err(Error::io(&path))?;
        Ok(self.pragma_update(None, "journal_mode", "WAL")?)
    }
}
