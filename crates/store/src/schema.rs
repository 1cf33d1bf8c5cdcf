//! Opens the database, and brings its schema up to date.

use std::fs::File;
use std::time::Duration;

use nexus_evidence::Checkpoint;
use nexus_evidence::tree::Frontier;
use rusqlite::{Connection, TransactionBehavior};

use crate::{Error, Home, Result};

/// The schema's version is the number of these that have run. A released one never changes.
const MIGRATIONS: [&str; 1] = [include_str!("../migrations/1.sql")];
const LATEST: u32 = MIGRATIONS.len() as u32;
/// How long a write waits for other processes' writes.
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) fn open(home: &Home) -> Result<Connection> {
    let path = home.path("nexus.db");
    // SQLite gives its other files the mode of this one. An existing file is left alone: closing a second handle on it
    // would release this process's locks.
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    _ = options.write(true).create_new(true).open(&path);

    let mut connection = Connection::open(&path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(64);
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
         PRAGMA journal_size_limit = 16777216;",
    )?;
    if version(&connection)? < LATEST {
        // SQLite does not wait for others when it changes the journal mode, so first uses take turns here.
        let turn = File::create(home.path("running/migration")).and_then(|file| file.lock().map(|()| file));
        let _turn = turn.map_err(Error::io(home.path("running")))?;
        migrate(&mut connection, home)?;
    }
    Ok(connection)
}

fn version(connection: &Connection) -> Result<u32> {
    match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
        found if found > LATEST => Err(Error::Newer { found, known: LATEST }),
        found => Ok(found),
    }
}

fn migrate(connection: &mut Connection, home: &Home) -> Result<()> {
    connection.pragma_update(None, "journal_mode", "WAL")?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let done = version(&transaction)?;
    MIGRATIONS[done as usize..].iter().try_for_each(|migration| transaction.execute_batch(migration))?;
    if done == 0 {
        let key = home.new_key()?;
        let empty = Checkpoint { origin: key.public().did(), size: 0, root: Frontier::default().root() };
        transaction.execute("INSERT INTO head VALUES (1, ?)", [empty.sign(&key)])?;
    }
    transaction.pragma_update(None, "user_version", LATEST)?;
    Ok(transaction.commit()?)
}
