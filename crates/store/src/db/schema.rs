//! Finding a project's database, making it, and bringing its tables up to date.

use nexus_evidence::Checkpoint;
use nexus_evidence::tree::Frontier;

use super::sqlite::Database;
use super::{Access, Db, Engine, Session};
use crate::{Error, Home, Log, Place, Result};

/// The schema's version is the number of these that have run. A released one never changes.
const MIGRATIONS: [&str; 2] = [include_str!("../../migrations/1.sql"), include_str!("../../migrations/2.sql")];
pub(super) const LATEST: u32 = MIGRATIONS.len() as u32;

/// A migration, with its pattern for the tables of records written out for each.
fn expanded(migration: &str) -> String {
    let Some((plain, (names, pattern))) =
        migration.split_once("-- RECORDS:").and_then(|(plain, rest)| Some((plain, rest.split_once('\n')?)))
    else {
        return migration.to_owned();
    };
    names.split_whitespace().fold(plain.to_owned(), |sql, name| sql + &pattern.replace("RECORD", name))
}

/// The names of all tables that both kinds of database have.
pub fn tables() -> Vec<String> {
    let sql = MIGRATIONS.map(expanded).concat();
    sql.split("CREATE TABLE ").skip(1).filter_map(|rest| Some(rest.split_once(' ')?.0.to_owned())).collect()
}

impl Db {
    /// Opens a database that has tables, and brings those up to date. `None` if it has none.
    pub fn find(place: &Place, home: &Home, access: Access) -> Result<Option<Self>> {
        let (engine, is_read_only) = match &place.database_url {
            Some(url) => {
                let (session, is_read_only) = Session::new(url, place.project.as_deref(), access)?;
                (Engine::Postgres(Box::new(session)), is_read_only)
            }
            None => match Database::find(home, access)? {
                Some((database, is_read_only)) => (Engine::Sqlite(database), is_read_only),
                None => return Ok(None),
            },
        };
        let db = Self::new(engine, is_read_only);
        let version = db.version()?;
        if version == 0 {
            return Ok(None);
        }
        if version < LATEST {
            db.with_latest_tables(home, |_| Ok(()))?;
        }
        if let Engine::Sqlite(database) = &db.engine
            && is_read_only
        {
            // It may be a scratch copy, in which a write would seem to succeed.
            database.execute_batch("PRAGMA query_only = ON")?;
        }
        Ok(Some(db))
    }

    /// Opens a database that may have no tables yet.
    pub fn blank(place: &Place, home: &Home) -> Result<Self> {
        let engine = match &place.database_url {
            Some(url) => Engine::Postgres(Box::new(Session::new(url, place.project.as_deref(), Access::Write)?.0)),
            None => Engine::Sqlite(Database::create(home)?),
        };
        Ok(Self::new(engine, false))
    }

    /// Makes an empty log under a new key, unless another process has just done so.
    pub fn create(place: &Place, home: &Home) -> Result<Self> {
        let db = Self::blank(place, home)?;
        db.with_latest_tables(home, |old_version| {
            if old_version > 0 {
                return Ok(());
            }
            let key = Log::new(&db, home, &Default::default()).new_key()?;
            let empty = Checkpoint { origin: key.public().did(), size: 0, root: Frontier::default().root() };
            // Numbers start anywhere, so that one project's ids mean nothing in another.
            let first_number = rand::random_range(1_i64 << 44..1 << 47);
            db.send("INSERT INTO head VALUES (1, ?, 0, ?, 0)", &(empty.sign(&key), first_number))
        })?;
        Ok(db)
    }

    /// Runs the migrations that are due, and then `work`, in one transaction. `work` gets the version from before.
    pub fn with_latest_tables<T>(&self, home: &Home, work: impl FnOnce(u32) -> Result<T>) -> Result<T> {
        if let Engine::Sqlite(database) = &self.engine {
            database.use_write_ahead_log(home)?;
        }
        let result = self.begin(true).and_then(|()| self.migrate(home)).and_then(work);
        self.end(result)
    }

    fn version(&self) -> Result<u32> {
        let version = match &self.engine {
            Engine::Sqlite(database) => database.version()?,
            Engine::Postgres(session) => session.version()?,
        };
        if version > LATEST {
            return Err(Error::Newer { found: version, known: LATEST });
        }
        Ok(version)
    }

    /// Returns the version from before.
    fn migrate(&self, home: &Home) -> Result<u32> {
        let done = self.version()?;
        if done == LATEST {
            return Ok(done);
        }
        let sql: String = MIGRATIONS[done as usize..].iter().map(|migration| expanded(migration)).collect();
        match &self.engine {
            Engine::Sqlite(database) => database.execute_batch(&format!("{sql} PRAGMA user_version = {LATEST};"))?,
            Engine::Postgres(session) => session.migrate(&sql, LATEST)?,
        }
        if done == 1 {
            Log::new(self, home, &Default::default()).index_earlier_calls()?;
        }
        Ok(done)
    }
}
