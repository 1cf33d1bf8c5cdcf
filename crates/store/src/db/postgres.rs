//! The database in PostgreSQL, with a schema for each project.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bytes::BytesMut;
use futures_executor::{block_on, block_on_stream};
use futures_util::future::{try_join, try_join_all};
use nexus_evidence::Digest;
use rusqlite::types::{Value, ValueRef};
use tokio::runtime::Runtime;
use tokio_postgres::config::TargetSessionAttrs;
use tokio_postgres::types::{IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Client, Config, Statement};

use super::tls::Tls;
use super::{Access, Insert, address};
use crate::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// What the client library says of a host that is read-only. It has no code for that.
const NO_WRITES: &str = "database does not allow writes";
/// A node that hangs or is cut off must not hold the project's lock for long.
const SETTINGS: &str = "SET lock_timeout = '30s'; SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 2;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

/// Drives all connections, so that a store can be used from any thread.
static RUNTIME: LazyLock<std::io::Result<Runtime>> =
    LazyLock::new(|| tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build());

#[derive(Debug)]
enum Param {
    One(Value),
    Array(Vec<Param>),
}

impl ToSql for Param {
    fn to_sql(&self, ty: &Type, out: &mut BytesMut) -> Result<IsNull, Box<dyn std::error::Error + Sync + Send>> {
        let value = match self {
            Self::One(value) => value,
            Self::Array(members) => return members.to_sql_checked(ty, out),
        };
        match value {
            Value::Null => Ok(IsNull::Yes),
            Value::Integer(number) => number.to_sql_checked(ty, out),
            Value::Real(number) => number.to_sql_checked(ty, out),
            // PostgreSQL's text cannot hold a NUL. Stored JSON has it escaped, so this only touches keys.
            Value::Text(text) => text.replace('\0', "\u{fffd}").to_sql_checked(ty, out),
            Value::Blob(bytes) => bytes.to_sql_checked(ty, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

type Call = (Statement, Vec<Param>);

/// One connection, which is made again once it is lost.
pub struct Session {
    config: Config,
    tls: Tls,
    schema: String,
    client: RefCell<Arc<Client>>,
    statements: RefCell<HashMap<String, Statement>>,
    /// These go out together with the next statement that is waited for.
    pending: RefCell<Vec<Call>>,
    /// Rows are being read, behind which another statement would wait for ever.
    pub is_streaming: Cell<bool>,
}

impl From<tokio_postgres::Error> for Error {
    fn from(cause: tokio_postgres::Error) -> Self {
        Self::Database(
            std::error::Error::source(&cause).map_or_else(|| cause.to_string(), |inner| format!("{cause}: {inner}")),
        )
    }
}

fn connect(config: &Config, tls: &Tls, schema: &str) -> Result<Arc<Client>> {
    let runtime = RUNTIME.as_ref().map_err(|cause| Error::Database(cause.to_string()))?;
    let (config, tls) = (config.clone(), tls.clone());
    let (done, connected) = std::sync::mpsc::channel();
    runtime.spawn(async move { _ = done.send(tls.connect(config).await) });
    let client = connected
        .recv_timeout(4 * CONNECT_TIMEOUT)
        .map_err(|_| Error::Database("PostgreSQL does not answer".to_owned()))??;
    block_on(client.batch_execute(&format!("SET search_path = \"{schema}\"; {SETTINGS}")))?;
    Ok(Arc::new(client))
}

/// Numbers the placeholders, and drops SQLite's hints.
fn translated(sql: &str) -> String {
    let mut pieces = sql.split("INDEXED BY ");
    let plain =
        pieces.next().into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once(' ')?.1))).collect::<String>();
    let mut pieces = plain.split('?');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.zip(1..).fold(start, |sql, (piece, number)| match piece.starts_with(|c: char| c.is_ascii_digit()) {
        true => format!("{sql}${piece}"),
        false => format!("{sql}${number}{piece}"),
    })
}

fn values(row: &tokio_postgres::Row) -> Result<Vec<Value>> {
    let value = |(at, column): (usize, &tokio_postgres::Column)| {
        Ok(match *column.type_() {
            Type::INT8 => row.try_get::<_, Option<i64>>(at)?.into(),
            Type::INT4 => row.try_get::<_, Option<i32>>(at)?.into(),
            Type::BOOL => row.try_get::<_, Option<bool>>(at)?.into(),
            Type::BYTEA => row.try_get::<_, Option<Vec<u8>>>(at)?.into(),
            _ => row.try_get::<_, Option<String>>(at)?.into(),
        })
    };
    row.columns().iter().enumerate().map(value).collect()
}

impl Session {
    /// Connects to a host that takes writes, or else to any if `access` allows, and says whether it is read-only.
    pub fn new(url: &str, project: Option<&str>, access: Access) -> Result<(Self, bool)> {
        let (mut config, tls) = address::read(url, &|name| std::env::var(name).ok())?;
        config
            .connect_timeout(CONNECT_TIMEOUT)
            .tcp_user_timeout(4 * CONNECT_TIMEOUT)
            .keepalives_idle(2 * CONNECT_TIMEOUT);
        config.target_session_attrs(TargetSessionAttrs::ReadWrite).application_name("nexus");
        let schema = project.map_or("nexus".to_owned(), |project| format!("nexus_{project}"));
        match Self::on(config.clone(), tls.clone(), schema.clone()) {
            Ok(session) => Ok((session, false)),
            Err(cause) if access == Access::Write => Err(cause),
            // With several hosts, the error is the last one's, and an earlier one may be a standby.
            Err(cause) if cause.to_string().contains(NO_WRITES) || config.get_hosts().len() > 1 => {
                config.target_session_attrs(TargetSessionAttrs::Any);
                let session = Self::on(config, tls, schema).map_err(|_| cause)?;
                Ok((session, true))
            }
            Err(cause) => Err(cause),
        }
    }

    fn on(config: Config, tls: Tls, schema: String) -> Result<Self> {
        Ok(Self {
            client: connect(&config, &tls, &schema)?.into(),
            config,
            tls,
            schema,
            statements: RefCell::default(),
            pending: RefCell::default(),
            is_streaming: Cell::new(false),
        })
    }

    fn client(&self) -> Arc<Client> {
        self.client.borrow().clone()
    }

    pub fn is_lost(&self) -> bool {
        self.client().is_closed()
    }

    fn call(&self, sql: &str, params: &[ValueRef]) -> Result<Call> {
        if self.is_streaming.get() {
            return Err(Error::Database("a statement was run while another's rows were being read".to_owned()));
        }
        let known = self.statements.borrow().get(sql).cloned();
        let statement = match known {
            Some(statement) => statement,
            None => {
                let statement = block_on(self.client().prepare(&translated(sql)))?;
                self.statements.borrow_mut().insert(sql.to_owned(), statement.clone());
                statement
            }
        };
        let param = |value: &ValueRef| Value::try_from(*value).map(Param::One).map_err(Error::damaged);
        Ok((statement, params.iter().map(param).collect::<Result<_>>()?))
    }

    /// Waits for `last`, which goes out in one round trip with all that is pending.
    fn after_pending<T>(&self, last: impl Future<Output = Result<T, tokio_postgres::Error>>) -> Result<T> {
        let (client, pending) = (self.client(), self.pending.take());
        // Each is sent when it is first polled, and a long list is not polled in one go.
        let (early, late) = pending.split_at(pending.len().saturating_sub(24));
        let run = |calls| {
            try_join_all(<[Call]>::iter(calls).map(|(statement, params)| client.execute_raw(statement, params)))
        };
        block_on(run(early))?;
        Ok(block_on(try_join(run(late), last))?.1)
    }

    pub fn send(&self, sql: &str, params: &[ValueRef]) -> Result<()> {
        let call = self.call(sql, params)?;
        self.pending.borrow_mut().push(call);
        Ok(())
    }

    /// Sends each column as an array.
    pub fn insert(&self, insert: &Insert, rows: Vec<Vec<Value>>) -> Result<()> {
        let arrays: Vec<String> =
            insert.columns.iter().zip(1..).map(|((_, kind), at)| format!("${at}::{kind}[]")).collect();
        let (statement, _) = self.call(&insert.sql(&format!("SELECT * FROM unnest({})", arrays.join(", "))), &[])?;
        let mut columns: Vec<Vec<Param>> = insert.columns.iter().map(|_| Vec::with_capacity(rows.len())).collect();
        for row in rows {
            for (column, value) in columns.iter_mut().zip(row) {
                column.push(Param::One(value));
            }
        }
        self.pending.borrow_mut().push((statement, columns.into_iter().map(Param::Array).collect()));
        Ok(())
    }

    pub fn execute(&self, sql: &str, params: &[ValueRef]) -> Result<usize> {
        let (statement, params) = self.call(sql, params)?;
        Ok(self.after_pending(self.client().execute_raw(&statement, &params))? as usize)
    }

    pub fn query(&self, sql: &str, params: &[ValueRef]) -> Result<impl Iterator<Item = Result<Vec<Value>>> + use<>> {
        let (statement, params) = self.call(sql, params)?;
        let rows = self.after_pending(self.client().query_raw(&statement, &params))?;
        Ok(block_on_stream(Box::pin(rows)).map(|row| values(&row?)))
    }

    fn number(&self, sql: &str, params: &[ValueRef]) -> Result<i64> {
        let row = self.query(sql, params)?.next().transpose()?;
        Ok(if let Some([Value::Integer(number)]) = row.as_deref() { *number } else { 0 })
    }

    pub fn begin(&self, writes: bool) -> Result<()> {
        if self.is_lost() {
            self.statements.take();
            self.client.replace(connect(&self.config, &self.tls, &self.schema)?);
        }
        if !writes {
            return self.send("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", &[]);
        }
        ["BEGIN ISOLATION LEVEL READ COMMITTED", "SET LOCAL idle_in_transaction_session_timeout = '20s'"]
            .iter()
            .try_for_each(|sql| self.send(sql, &[]))?;
        self.send("SELECT pg_advisory_xact_lock(?)", &[ValueRef::Integer(self.key("writer"))])
    }

    pub fn roll_back(&self) {
        self.pending.take();
        self.is_streaming.set(false);
        _ = block_on(self.client().batch_execute("ROLLBACK"));
    }

    pub fn version(&self) -> Result<u32> {
        let sql = "SELECT count(*) FROM pg_tables WHERE schemaname = ?::text AND tablename = 'schema_version'";
        Ok(if self.number(sql, &[self.schema.as_str().into()])? > 0 {
            self.number("SELECT max(version) FROM schema_version", &[])? as u32
        } else {
            0
        })
    }

    pub fn migrate(&self, sql: &str, version: u32) -> Result<()> {
        let sql = sql
            .replace(" STRICT", "")
            .replace(", WITHOUT ROWID", "")
            .replace(" INTEGER", " BIGINT")
            .replace(" BLOB", " BYTEA");
        let own = "CREATE TABLE IF NOT EXISTS schema_version (version BIGINT NOT NULL);
            CREATE TABLE IF NOT EXISTS secrets (name TEXT PRIMARY KEY, secret BYTEA NOT NULL)";
        let all = format!(
            "CREATE SCHEMA IF NOT EXISTS \"{}\"; {own}; {sql}\nINSERT INTO schema_version VALUES ({version})",
            self.schema
        );
        self.after_pending(self.client().batch_execute(&all))
    }

    fn key(&self, name: &str) -> i64 {
        i64::from_le_bytes(Digest::of(format!("{}/{name}", self.schema)).0.as_chunks().0[0])
    }

    /// A connection of its own that holds the lock of this name, unless another does.
    pub fn try_lock(&self, name: &str) -> Result<Option<Self>> {
        let holder = Self::on(self.config.clone(), self.tls.clone(), self.schema.clone())?;
        Ok((holder.number("SELECT pg_try_advisory_lock(?)", &[ValueRef::Integer(self.key(name))])? == 1)
            .then_some(holder))
    }

    pub fn is_locked(&self, name: &str) -> Result<bool> {
        Ok(self.number("SELECT pg_try_advisory_xact_lock_shared(?)", &[ValueRef::Integer(self.key(name))])? == 0)
    }
}
