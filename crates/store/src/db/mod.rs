//! One way to run SQL on SQLite and on PostgreSQL. Statements and values are spelled as SQLite spells them.

mod postgres;
mod sqlite;

use nexus_evidence::Checkpoint;
use nexus_evidence::tree::Frontier;
pub use postgres::Session;
use rusqlite::types::{FromSql, Value, ValueRef};
pub use sqlite::FILE;

use crate::{Error, Home, Log, Place, Result};

/// The schema's version is the number of these that have run. A released one never changes.
const MIGRATIONS: [&str; 1] = [include_str!("../../migrations/1.sql")];
const LATEST: u32 = MIGRATIONS.len() as u32;

pub enum Db {
    Sqlite(rusqlite::Connection),
    Postgres(Box<Session>),
}

/// One row of a result.
pub enum Row<'a> {
    Sqlite(&'a rusqlite::Row<'a>),
    Values(Vec<Value>),
}

impl Row<'_> {
    pub fn at(&self, column: usize) -> Result<ValueRef<'_>> {
        match self {
            Self::Sqlite(row) => Ok(row.get_ref(column)?),
            Self::Values(values) => {
                values.get(column).map(Into::into).ok_or_else(|| Error::damaged("a column is missing"))
            }
        }
    }

    pub fn get<T: FromSql>(&self, column: usize) -> Result<T> {
        T::column_result(self.at(column)?).map_err(Error::damaged)
    }

    pub fn text(&self, column: usize) -> Result<&str> {
        self.at(column)?.as_str().map_err(Error::damaged)
    }
}

/// The value of one placeholder.
pub trait Param {
    fn value(&self) -> ValueRef<'_>;
}

macro_rules! params {
    ($($type:ty: $it:ident => $value:expr,)*) => {$(
        impl Param for $type {
            fn value(&self) -> ValueRef<'_> {
                let $it = self;
                $value
            }
        }
    )*};
}

params! {
    i64: number => ValueRef::Integer(*number),
    str: text => ValueRef::Text(text.as_bytes()),
    String: text => ValueRef::Text(text.as_bytes()),
    Vec<u8>: bytes => ValueRef::Blob(bytes),
    [u8; 32]: bytes => ValueRef::Blob(bytes),
    Value: value => value.into(),
}

impl<T: Param + ?Sized> Param for &T {
    fn value(&self) -> ValueRef<'_> {
        T::value(self)
    }
}

impl<T: Param> Param for Option<T> {
    fn value(&self) -> ValueRef<'_> {
        self.as_ref().map_or(ValueRef::Null, T::value)
    }
}

/// The values of a statement's placeholders.
pub trait Params {
    fn list(&self) -> Vec<ValueRef<'_>>;
}

impl Params for () {
    fn list(&self) -> Vec<ValueRef<'_>> {
        Vec::new()
    }
}

impl<T: Param, const N: usize> Params for [T; N] {
    fn list(&self) -> Vec<ValueRef<'_>> {
        self.iter().map(Param::value).collect()
    }
}

impl Params for Vec<Value> {
    fn list(&self) -> Vec<ValueRef<'_>> {
        self.iter().map(Param::value).collect()
    }
}

macro_rules! tuples {
    ($(($($name:ident $at:tt),*))*) => {$(
        impl<$($name: Param),*> Params for ($($name,)*) {
            fn list(&self) -> Vec<ValueRef<'_>> {
                vec![$(self.$at.value()),*]
            }
        }

        impl<$($name: FromSql),*> TryFrom<&Row<'_>> for ($($name,)*) {
            type Error = Error;

            fn try_from(row: &Row) -> Result<Self> {
                Ok(($(row.get($at)?,)*))
            }
        }
    )*};
}

tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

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

fn known(version: u32) -> Result<u32> {
    if version > LATEST { Err(Error::Newer { found: version, known: LATEST }) } else { Ok(version) }
}

impl Db {
    /// Opens the database, and brings its schema up to date.
    pub fn open(place: &Place, home: &Home) -> Result<Self> {
        let db = match &place.database_url {
            Some(url) => Self::Postgres(Box::new(Session::new(url, place.project.as_deref())?)),
            None => Self::Sqlite(sqlite::open(home)?),
        };
        if db.version()? < LATEST {
            let _turn = match &db {
                Self::Sqlite(connection) => Some(sqlite::begin_migration(connection, home)?),
                Self::Postgres(session) => session.begin_migration().map(|()| None)?,
            };
            db.end(db.migrate(home))?;
        }
        Ok(db)
    }

    fn version(&self) -> Result<u32> {
        known(match self {
            Self::Sqlite(connection) => connection.pragma_query_value(None, "user_version", |row| row.get(0))?,
            Self::Postgres(session) => session.version()?,
        })
    }

    fn migrate(&self, home: &Home) -> Result<()> {
        let done = self.version()?;
        let sql: String = MIGRATIONS[done as usize..].iter().map(|migration| expanded(migration)).collect();
        match self {
            Self::Sqlite(connection) => connection.execute_batch(&format!("{sql} PRAGMA user_version = {LATEST};"))?,
            Self::Postgres(session) => session.migrate(&sql, LATEST)?,
        }
        if done == 0 {
            let key = Log::new(self, home, &Default::default()).new_key()?;
            let empty = Checkpoint { origin: key.public().did(), size: 0, root: Frontier::default().root() };
            // Numbers start anywhere, so that one project's ids mean nothing in another.
            self.execute(
                "INSERT INTO head VALUES (1, ?, 0, ?)",
                &(empty.sign(&key), rand::random_range(1_i64 << 44..1 << 47)),
            )?;
        }
        Ok(())
    }

    /// For the connection that a busy process writes through, whose transactions touch the end of every index.
    pub fn keep_more_pages(&self) -> Result<()> {
        let Self::Sqlite(connection) = self else { return Ok(()) };
        Ok(connection.execute_batch("PRAGMA cache_size = -8192; PRAGMA wal_autocheckpoint = 3000;")?)
    }

    /// Copies what it can of the write-ahead log into the database. The writer does whatever this leaves.
    pub fn sweep(&self) {
        if let Self::Sqlite(connection) = self {
            _ = connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
        }
    }

    /// Starts a transaction. One that writes holds the whole database until it ends.
    pub fn begin(&self, writes: bool) -> Result<()> {
        match self {
            Self::Sqlite(_) => self.send(if writes { "BEGIN IMMEDIATE" } else { "BEGIN" }, &()),
            Self::Postgres(session) => session.begin(writes),
        }
    }

    /// Commits if `result` is good, and else rolls back.
    pub fn end<T, E: From<Error>>(&self, result: Result<T, E>) -> Result<T, E> {
        let result = result.and_then(|value| Ok(self.execute("COMMIT", &()).map(|_| value)?));
        match self {
            _ if result.is_ok() => {}
            // SQLite has rolled back by itself after some errors.
            Self::Sqlite(connection) => _ = connection.execute_batch("ROLLBACK"),
            Self::Postgres(session) => session.roll_back(),
        }
        result
    }

    /// Runs a statement, and returns how many rows it changed.
    pub fn execute(&self, sql: &str, params: &dyn Params) -> Result<usize> {
        match self {
            Self::Sqlite(connection) => {
                Ok(connection.prepare_cached(sql)?.execute(rusqlite::params_from_iter(params.list()))?)
            }
            Self::Postgres(session) => session.execute(sql, &params.list()),
        }
    }

    /// Runs a statement without waiting for it. If it fails, so does a later one of the same transaction.
    pub fn send(&self, sql: &str, params: &dyn Params) -> Result<()> {
        match self {
            Self::Sqlite(_) => self.execute(sql, params).map(drop),
            Self::Postgres(session) => session.send(sql, &params.list()),
        }
    }

    /// Visits rows as they come. `visit` must not use this database. It is `dyn` so that all queries share this code.
    pub fn each<E: From<Error>>(
        &self,
        sql: &str,
        params: &dyn Params,
        visit: &mut dyn FnMut(&Row) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::Sqlite(connection) => {
                let mut statement = connection.prepare_cached(sql).map_err(Error::from)?;
                let mut rows = statement.query(rusqlite::params_from_iter(params.list())).map_err(Error::from)?;
                while let Some(row) = rows.next().map_err(Error::from)? {
                    visit(&Row::Sqlite(row))?;
                }
                Ok(())
            }
            Self::Postgres(session) => {
                let mut rows = session.query(sql, &params.list())?;
                session.is_streaming.set(true);
                let visited = rows.try_for_each(|values| visit(&Row::Values(values?)));
                session.is_streaming.set(false);
                visited
            }
        }
    }
}
