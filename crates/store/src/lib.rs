//! The evidence log, and the state that must change with it, durable in SQLite.
//!
//! Any number of processes may use one home at once. Each [`Store::write`] is one transaction: its entries, its state
//! and the signed checkpoint over them reach the disk together or not at all.

mod audit;
mod calls;
mod contents;
mod draft;
mod error;
mod export;
mod home;
mod keys;
mod limits;
mod log;
mod schema;
mod tokens;
mod tools;
mod tx;
mod writer;

use std::path::Path;

pub use calls::Owner;
pub use draft::Draft;
pub use error::{Error, Result};
pub use home::{Home, read_secret, write_secret};
use jiff::Timestamp;
pub use limits::Reservation;
pub use log::{Filter, Log};
use nexus_evidence::Digest;
use rusqlite::{Connection, TransactionBehavior};
pub use tokens::Token;
pub use tools::Tool;
use tx::Head;
pub use tx::{Logged, Tx};
pub use writer::Writer;

/// One connection to a home's database.
pub struct Store {
    connection: Connection,
    home: Home,
    /// What the last write left, which saves checking it again if no other process has written since.
    head: Option<Head>,
}

impl Store {
    /// Opens the home in `folder`. On first use this makes the folder, the database and the first key.
    pub fn open(folder: &Path) -> Result<Self> {
        let home = Home::create(folder)?;
        Ok(Self { connection: schema::open(&home)?, home, head: None })
    }

    /// Where its files are.
    pub fn home(&self) -> &Home {
        &self.home
    }

    /// Runs `work` on one unchanging view of the log.
    pub fn read<T, E: From<Error>>(&mut self, work: impl FnOnce(&Log) -> Result<T, E>) -> Result<T, E> {
        let transaction = self.connection.transaction().map_err(Error::from)?;
        work(&Log { connection: &transaction, home: &self.home })
    }

    /// Runs `work` in a transaction, and returns once that is on the disk.
    pub fn write<T, E: From<Error>>(&mut self, work: impl FnOnce(&mut Tx) -> Result<T, E>) -> Result<T, E> {
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(Error::from)?;
        let mut tx = Tx::begin(Log { connection: &transaction, home: &self.home }, self.head.take(), Timestamp::now())?;
        let result = work(&mut tx)?;
        let head = tx.finish()?;
        transaction.commit().map_err(Error::from)?;
        self.head = Some(head);
        Ok(result)
    }
}

/// 32 random bytes: a salt, a seed or a token.
pub fn random() -> Digest {
    Digest(rand::random())
}

/// A new trace id. They sort by time, which keeps the index of a large log cheap to add to.
pub fn new_trace_id() -> String {
    uuid::Uuid::now_v7().urn().to_string()
}
