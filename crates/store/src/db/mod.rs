//! One way to run SQL on SQLite and on PostgreSQL. Statements and values are spelled as SQLite spells them.

mod address;
mod postgres;
mod schema;
mod sqlite;
mod tls;

use std::cell::{Cell, RefCell};

pub use postgres::Session;
use rusqlite::ErrorCode;
use rusqlite::types::{FromSql, Value, ValueRef};
pub use schema::tables;
pub use sqlite::{FILE, WRITE_AHEAD_LOG};

use crate::{Error, Result};

/// What a database is opened for.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// It must take writes.
    Write,
    /// It may be read-only.
    Any,
    /// As `Any`, and a file of an older version is not migrated, so that its own release can still open it.
    Untouched,
}

pub enum Engine {
    Sqlite(sqlite::Database),
    Postgres(Box<Session>),
}

/// The savepoint before one write of a batch. It is set only once that write changes a row.
#[derive(Clone, Copy, PartialEq)]
enum Savepoint {
    NotWanted,
    Wanted,
    Set,
}

pub struct Db {
    pub engine: Engine,
    pub is_read_only: bool,
    savepoint: Cell<Savepoint>,
    /// The next transaction has its lock already.
    is_reserved: Cell<bool>,
    /// What has ended the transaction. If a caller passed over that error, SQLite would commit each later statement
    /// by itself, and PostgreSQL would answer the commit with a rollback and no error.
    failure: RefCell<Option<Error>>,
}

/// How to add rows to a table, many at a time.
pub struct Insert<'a> {
    pub table: &'a str,
    /// Each column's name, and its type in PostgreSQL.
    pub columns: &'a [(&'a str, &'a str)],
    /// An `ON CONFLICT` clause, or nothing.
    pub on_conflict: &'a str,
}

impl Insert<'_> {
    /// The statement that takes its rows from `source`.
    fn sql(&self, source: &str) -> String {
        let names: Vec<&str> = self.columns.iter().map(|(name, _)| *name).collect();
        format!("INSERT INTO {} ({}) {source} {}", self.table, names.join(", "), self.on_conflict)
    }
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
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

impl Db {
    fn new(engine: Engine, is_read_only: bool) -> Self {
        Self {
            engine,
            is_read_only,
            savepoint: Cell::new(Savepoint::NotWanted),
            is_reserved: Cell::new(false),
            failure: RefCell::default(),
        }
    }

    /// Notes that the log has passed its check. Until then, SQLite's files are left as they were found.
    pub fn mark_sound(&self) -> Result<()> {
        match &self.engine {
            Engine::Sqlite(database) => database.merge_on_close(),
            Engine::Postgres(_) => Ok(()),
        }
    }

    /// For the connection that a busy process writes through, whose transactions touch the end of every index.
    pub fn keep_more_pages(&self) -> Result<()> {
        let Engine::Sqlite(database) = &self.engine else { return Ok(()) };
        Ok(database.execute_batch(
            "PRAGMA cache_size = -8192; PRAGMA wal_autocheckpoint = 10000; PRAGMA journal_size_limit = 50331648;",
        )?)
    }

    /// Copies what it can of the write-ahead log into the database. The writer does whatever this leaves.
    pub fn sweep(&self) -> Result<()> {
        let Engine::Sqlite(database) = &self.engine else { return Ok(()) };
        Ok(database.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?)
    }

    /// Takes the lock for the next transaction, which must write, if that needs no waiting. PostgreSQL always does.
    pub fn reserve(&self) -> bool {
        let Engine::Sqlite(database) = &self.engine else { return false };
        self.is_reserved.set(database.begin_without_waiting().is_ok());
        self.is_reserved.get()
    }

    /// Starts a transaction. One that writes holds the whole database until it ends.
    pub fn begin(&self, writes: bool) -> Result<()> {
        self.failure.take();
        match &self.engine {
            Engine::Sqlite(database) if writes => {
                database.check_in_place()?;
                if self.is_reserved.take() { Ok(()) } else { self.send("BEGIN IMMEDIATE", &()) }
            }
            Engine::Sqlite(_) => self.send("BEGIN", &()),
            Engine::Postgres(session) => session.begin(writes),
        }
    }

    /// Commits if `result` is good, and else rolls back.
    pub fn end<T, E: From<Error>>(&self, result: Result<T, E>) -> Result<T, E> {
        let result = result.and_then(|value| Ok(self.execute("COMMIT", &()).map(|_| value)?));
        if result.is_err() {
            self.roll_back();
        }
        result
    }

    pub fn roll_back(&self) {
        self.is_reserved.set(false);
        self.savepoint.set(Savepoint::NotWanted);
        self.failure.take();
        match &self.engine {
            // SQLite has rolled back by itself after some errors.
            Engine::Sqlite(database) => _ = database.execute_batch("ROLLBACK"),
            Engine::Postgres(session) => session.roll_back(),
        }
    }

    /// Starts a part of the transaction that can be undone alone.
    pub fn begin_attempt(&self) {
        self.savepoint.set(Savepoint::Wanted);
    }

    pub fn keep_attempt(&self) -> Result<()> {
        self.check_alive()?;
        if self.savepoint.replace(Savepoint::NotWanted) == Savepoint::Set {
            self.send("RELEASE attempt", &())?;
        }
        Ok(())
    }

    pub fn undo_attempt(&self) -> Result<()> {
        self.check_alive()?;
        if self.savepoint.get() == Savepoint::Set {
            self.execute("ROLLBACK TO attempt", &())?;
        }
        self.keep_attempt()
    }

    fn check_alive(&self) -> Result<()> {
        match &*self.failure.borrow() {
            Some(failure) => Err(failure.clone()),
            None => Ok(()),
        }
    }

    fn before_change(&self) -> Result<()> {
        self.check_alive()?;
        if self.savepoint.get() == Savepoint::Wanted {
            self.savepoint.set(Savepoint::Set);
            self.send("SAVEPOINT attempt", &())?;
        }
        Ok(())
    }

    /// Notes that the transaction has ended with this error.
    fn failed(&self, cause: impl Into<Error>) -> Error {
        self.failure.borrow_mut().get_or_insert(cause.into()).clone()
    }

    /// Runs a statement, and returns how many rows it changed.
    pub fn execute(&self, sql: &str, params: &dyn Params) -> Result<usize> {
        self.before_change()?;
        match &self.engine {
            Engine::Sqlite(database) => {
                let values = rusqlite::params_from_iter(params.list());
                match database.prepare_cached(sql).and_then(|mut statement| statement.execute(values)) {
                    Ok(changed) => Ok(changed),
                    // SQLite has undone that statement alone.
                    Err(cause) if cause.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => {
                        Err(cause.into())
                    }
                    Err(cause) => Err(self.failed(cause)),
                }
            }
            Engine::Postgres(session) => session.execute(sql, &params.list()).map_err(|cause| self.failed(cause)),
        }
    }

    /// Runs a statement without waiting for it. If it fails, so does a later one of the same transaction.
    pub fn send(&self, sql: &str, params: &dyn Params) -> Result<()> {
        match &self.engine {
            Engine::Sqlite(_) => self.execute(sql, params).map(drop),
            Engine::Postgres(session) => {
                self.before_change()?;
                session.send(sql, &params.list()).map_err(|cause| self.failed(cause))
            }
        }
    }

    /// As [`send`](Self::send). SQLite runs one prepared statement for each row, and PostgreSQL one statement for all.
    pub fn insert(&self, insert: &Insert, rows: Vec<Vec<Value>>) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        self.before_change()?;
        let inserted = match &self.engine {
            Engine::Sqlite(database) => {
                let sql = insert.sql(&format!("VALUES ({})", vec!["?"; insert.columns.len()].join(", ")));
                let run = |mut statement: rusqlite::CachedStatement| {
                    rows.iter().try_for_each(|row| statement.execute(rusqlite::params_from_iter(row)).map(drop))
                };
                database.prepare_cached(&sql).and_then(run).map_err(Error::from)
            }
            Engine::Postgres(session) => session.insert(insert, rows),
        };
        inserted.map_err(|cause| self.failed(cause))
    }

    /// Visits rows as they come. `visit` must not use this database. It is `dyn` so that all queries share this code.
    pub fn each<E: From<Error>>(
        &self,
        sql: &str,
        params: &dyn Params,
        visit: &mut dyn FnMut(&Row) -> Result<(), E>,
    ) -> Result<(), E> {
        self.check_alive()?;
        match &self.engine {
            Engine::Sqlite(database) => {
                let failed = |cause: rusqlite::Error| self.failed(cause);
                let mut statement = database.prepare_cached(sql).map_err(failed)?;
                let mut rows = statement.query(rusqlite::params_from_iter(params.list())).map_err(failed)?;
                while let Some(row) = rows.next().map_err(failed)? {
                    visit(&Row::Sqlite(row))?;
                }
                Ok(())
            }
            Engine::Postgres(session) => {
                let failed = |cause: Error| self.failed(cause);
                let mut rows = session.query(sql, &params.list()).map_err(failed)?;
                session.is_streaming.set(true);
                let visited = rows.try_for_each(|values| visit(&Row::Values(values.map_err(failed)?)));
                session.is_streaming.set(false);
                visited
            }
        }
    }
}
