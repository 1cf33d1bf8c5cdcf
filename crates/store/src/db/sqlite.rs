//! The database as a file in the home.

use std::fs::File;
use std::time::Duration;

use rusqlite::Connection;

use crate::{Error, Home, Result};

pub const FILE: &str = "nexus.db";
/// How long a write waits for other processes' writes.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

pub fn open(home: &Home) -> Result<Connection> {
    let path = home.path(FILE);
    // SQLite gives its other files the mode of this one. An existing file is left alone: closing a second handle on it
    // would release this process's locks.
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    _ = options.write(true).create_new(true).open(&path);

    let connection = Connection::open(&path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(128);
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
         PRAGMA journal_size_limit = 16777216;",
    )?;
    Ok(connection)
}

/// SQLite does not wait for others when it changes the journal mode, so first uses take turns on the returned lock.
pub fn begin_migration(connection: &Connection, home: &Home) -> Result<File> {
    let turn = File::create(home.path("running/migration")).and_then(|file| file.lock().map(|()| file));
    let turn = turn.map_err(Error::io(home.path("running")))?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    connection.execute_batch("BEGIN IMMEDIATE")?;
    Ok(turn)
}
