//! The evidence log, and the state that must change with it, durable in SQLite or PostgreSQL.
//!
//! Any number of processes may use one home at once. Each [`Store::write`] is one transaction: its entries, its state
//! and the signed checkpoint over them reach the disk together or not at all.

mod audit;
mod calls;
mod contents;
mod copy;
mod db;
mod draft;
mod error;
mod export;
mod home;
mod keys;
mod limits;
mod locks;
mod log;
mod queue;
mod records;
mod secrets;
mod tokens;
mod tools;
mod tx;
mod writer;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use db::Db;
pub use draft::Draft;
pub use error::{Error, Result};
pub use home::{Home, read_secret, write_secret};
use jiff::Timestamp;
pub use limits::Reservation;
pub use locks::{Lock, Owner};
pub use log::{Filter, Log, Search};
use nexus_evidence::Digest;
pub use queue::Trail;
use records::Cache;
pub use records::{By, Keys, Record};
pub use tokens::{Token, token_prefix};
pub use tools::Tool;
use tx::Head;
pub use tx::{Logged, Tx};
pub use writer::Writer;

/// Where a project is kept. Projects share nothing: each has a database file or schema, and keys, of its own.
#[derive(Clone)]
pub struct Place {
    /// The home's folder.
    pub folder: PathBuf,
    /// A PostgreSQL database to use instead of SQLite.
    pub database_url: Option<String>,
    /// `None` for the default project.
    pub project: Option<String>,
}

impl Place {
    /// Whether it is a folder in which no home has been made. A database server is not asked.
    pub fn is_blank(&self) -> bool {
        self.database_url.is_none() && !self.folder.join(db::FILE).is_file()
    }
}

/// One connection to a project's database.
pub struct Store {
    db: Db,
    place: Place,
    home: Home,
    /// What the last write left, which saves checking it again if no other process has written since.
    head: Option<Head>,
    cache: RefCell<Cache>,
    /// A thread that signs queued entries, in a busy process.
    signing: Option<Sender<queue::Signing>>,
}

impl Store {
    /// Opens the default project in SQLite. On first use this makes the folder, the database and the first key.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::connect(&Place { folder: folder.to_owned(), database_url: None, project: None })
    }

    /// Opens a project, and makes it on first use.
    pub fn connect(place: &Place) -> Result<Self> {
        let home = Home::create(place)?;
        Ok(Self {
            db: Db::open(place, &home)?,
            place: place.clone(),
            home,
            head: None,
            cache: RefCell::default(),
            signing: None,
        })
    }

    /// Where its files are.
    pub fn home(&self) -> &Home {
        &self.home
    }

    /// What it was opened with.
    pub fn place(&self) -> &Place {
        &self.place
    }

    fn log(&self) -> Log<'_> {
        Log::new(&self.db, &self.home, &self.cache)
    }

    fn transact<T, E: From<Error>>(&mut self, writes: bool, work: impl FnOnce(Log) -> Result<T, E>) -> Result<T, E> {
        (self.cache.get_mut().head, self.cache.get_mut().changes) = (None, 0);
        let result = self.db.begin(writes).map_err(E::from).and_then(|()| work(self.log()));
        self.db.end(result).inspect_err(|_| _ = writes.then(|| self.cache.take()))
    }

    /// Runs `work` on one unchanging view of the log.
    pub fn read<T, E: From<Error>>(&mut self, work: impl FnOnce(&Log) -> Result<T, E>) -> Result<T, E> {
        self.transact(false, |log| work(&log))
    }

    /// Runs `work` in a transaction, and returns once that is on the disk.
    pub fn write<T, E: From<Error>>(&mut self, work: impl FnOnce(&mut Tx) -> Result<T, E>) -> Result<T, E> {
        self.write_at(Timestamp::now, work)
    }

    /// As [`write`](Self::write), by another clock.
    pub fn write_at<T, E: From<Error>>(
        &mut self,
        clock: impl FnOnce() -> Timestamp,
        work: impl FnOnce(&mut Tx) -> Result<T, E>,
    ) -> Result<T, E> {
        let (last, signing) = (self.head.take(), self.signing.clone());
        let (result, head) = self.transact(true, |log| {
            let mut tx = Tx::begin(log, last, signing, clock)?;
            Ok::<_, E>((work(&mut tx)?, tx.finish()?))
        })?;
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

/// A new request id of 32 hex digits, which sort by time for the same reason.
pub fn new_request_id() -> String {
    uuid::Uuid::now_v7().simple().to_string()
}
