//! Opens one of the guard's SQLite files, and replaces it if it is damaged.

use std::fmt;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use super::notices;

/// How long to wait for another process. Clients give a hook 30 seconds.
const PAUSE: Duration = Duration::from_micros(200);
const MOST_PAUSES: i32 = 80_000;

/// Stored data that is not what the guard wrote.
#[derive(Debug)]
pub struct Damaged(pub &'static str);

impl fmt::Display for Damaged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for Damaged {}

/// Whether an error comes from what is stored, and not from a full disk or a lock.
pub fn is_damage(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| match cause.downcast_ref::<rusqlite::Error>() {
        // Our statements are fixed, so `Unknown`, as for a missing table, means that the schema is not ours.
        Some(rusqlite::Error::SqliteFailure(failure, _)) => {
            matches!(failure.code, ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown)
        }
        Some(_) => true,
        None => cause.is::<Damaged>() || cause.is::<serde_json::Error>() || cause.is::<rusqlite::types::FromSqlError>(),
    })
}

/// One step from a version of a schema to the next. It is given the folder of the guard's state.
pub type Migration = fn(&Connection, &Path) -> Result<()>;

/// A kind of database.
pub struct Schema {
    /// Its version is the number of these that have run. A released one never changes.
    pub migrations: &'static [Migration],
    /// What a user loses if it is replaced.
    pub loss: &'static str,
}

/// Where a database is.
#[derive(Clone)]
pub struct Database {
    pub schema: &'static Schema,
    /// The folder of the guard's state.
    pub folder: PathBuf,
    pub path: PathBuf,
}

impl Database {
    /// Makes it on first use.
    pub fn open(&self) -> Result<Connection> {
        if let Ok((connection, version)) = self.connect()
            && version == self.schema.migrations.len()
        {
            return Ok(connection);
        }
        self.prepare().with_context(|| format!("cannot open {}", self.path.display()))
    }

    /// Sets a damaged file aside, and makes an empty one in its place.
    pub fn start_afresh(&self, cause: &anyhow::Error) -> Result<()> {
        let _turn = self.take_turn()?;
        self.replace(cause)
    }

    /// Makes it anew, during the migration of another database.
    pub fn create_in_turn(&self) -> Result<Connection> {
        self.create()?;
        Ok(self.connect()?.0)
    }

    pub fn remove(&self) {
        for ending in ["-journal", ".damaged", ""] {
            _ = fs::remove_file(self.beside(ending));
        }
    }

    fn prepare(&self) -> Result<Connection> {
        let _turn = self.take_turn()?;
        if !self.path.exists() {
            // The journal stays once anything has been written, and shows that there was a database.
            if self.beside("-journal").exists() {
                self.replace(&Damaged("it was removed").into())?;
            } else {
                self.create()?;
            }
        }
        match self.connect_and_migrate() {
            Err(cause) if is_damage(&cause) => {
                self.replace(&cause)?;
                self.connect_and_migrate()
            }
            result => result,
        }
    }

    /// Only one process at a time makes, migrates or replaces a database.
    fn take_turn(&self) -> Result<File> {
        let turn = File::create(self.folder.join("migration.lock"))?;
        turn.lock()?;
        Ok(turn)
    }

    fn connect(&self) -> Result<(Connection, usize)> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = Connection::open_with_flags(&self.path, flags)?;
        connection.busy_handler(Some(|pauses| {
            std::thread::sleep(PAUSE);
            pauses < MOST_PAUSES
        }))?;
        connection.set_prepared_statement_cache_capacity(64);
        // A hook must not wait for the disk: what has to outlast a power cut is in the evidence log. There is no
        // write-ahead log, since each new process would read all of it.
        connection
            .execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = PERSIST; PRAGMA foreign_keys = ON")?;
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        Ok((connection, version as usize))
    }

    fn connect_and_migrate(&self) -> Result<Connection> {
        let (mut connection, version) = self.connect()?;
        // A new file gets its name only once it has its tables.
        ensure!(version > 0, Damaged("it is empty"));
        let known = self.schema.migrations.len();
        ensure!(
            version <= known,
            "it has schema version {version}, and this Nexus knows only up to {known}: upgrade Nexus"
        );
        self.migrate(&mut connection, version)?;
        Ok(connection)
    }

    fn migrate(&self, connection: &mut Connection, version: usize) -> Result<()> {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for migration in &self.schema.migrations[version..] {
            migration(&transaction, &self.folder)?;
        }
        transaction.pragma_update(None, "user_version", self.schema.migrations.len() as u32)?;
        Ok(transaction.commit()?)
    }

    fn create(&self) -> Result<()> {
        let folder = self.path.parent().unwrap_or(&self.folder);
        fs::create_dir_all(folder)?;
        let new = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
        let mut connection = Connection::open(&new)?;
        connection.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")?;
        self.migrate(&mut connection, 0)?;
        drop(connection);
        // SQLite would apply these to the new file.
        for ending in ["-wal", "-shm", "-journal"] {
            _ = fs::remove_file(self.beside(ending));
        }
        Ok(new.persist(&self.path)?)
    }

    fn replace(&self, cause: &anyhow::Error) -> Result<()> {
        // The notice comes first, so that a crash here cannot lose anything in silence.
        let (path, cause, loss) = (self.path.display(), cause.root_cause(), self.schema.loss);
        notices::add(&self.folder, &format!("{path} was damaged ({cause}), so the plan guard started afresh. {loss}"))?;
        _ = fs::rename(&self.path, self.beside(".damaged"));
        self.create()
    }

    fn beside(&self, ending: &str) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(ending);
        name.into()
    }
}
