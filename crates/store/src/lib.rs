//! The evidence log, and the state that must change with it, durable in SQLite or PostgreSQL.
//!
//! Any number of processes may use one home at once. Each [`Store::write`] is one transaction: its entries, its state
//! and the signed checkpoint over them reach the disk together or not at all.

mod audit;
mod batch;
mod bulk;
mod call_index;
mod calls;
mod committer;
mod contents;
mod copy;
mod db;
mod draft;
mod error;
mod export;
mod gathering;
mod health;
mod high_water;
mod holds;
mod home;
mod keys;
mod leaf;
mod limits;
mod locks;
mod log;
mod lost_content;
mod on_demand;
mod opening;
mod period;
mod queue;
mod records;
mod retention;
mod secrets;
#[cfg(test)]
mod simulation;
mod tokens;
mod tools;
mod tx;
mod writer;

use std::cell::RefCell;
use std::sync::mpsc::Sender;

pub use call_index::{CallCursor, CallFilter};
pub use copy::{Copied, Source, copy_home};
use db::Db;
pub use draft::Draft;
pub use error::{Error, Result};
pub use holds::{Answer, HeldCall, Undecided, hold_id};
pub use home::{Home, read_secret, sync_folder, write_secret};
use jiff::Timestamp;
pub use limits::Reservation;
pub use locks::{Lock, Owner};
pub use log::{Filter, Log, Search};
use nexus_evidence::Digest;
pub use opening::Place;
pub use period::PeriodExport;
pub use queue::Trail;
use records::Cache;
pub use records::{By, Keys, Record};
pub use retention::Pruned;
pub use tokens::{Token, token_id, token_prefix};
pub use tools::Tool;
use tx::Head;
pub use tx::{Logged, Tx};
pub use writer::Writer;

/// One connection to a project's database.
pub struct Store {
    db: Db,
    place: Place,
    home: Home,
    /// What the last write left, which saves checking it again if no other process has written since.
    head: Option<Head>,
    cache: RefCell<Cache>,
    /// A thread that signs queued entries, in a busy process.
    signing: Option<Sender<Vec<queue::Signing>>>,
}

impl Store {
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
        self.cache.get_mut().head = None;
        self.cache.get_mut().changes = 0;
        let result = self.db.begin(writes).map_err(E::from).and_then(|()| work(self.log()));
        let result = self.db.end(result);
        if writes && result.is_err() {
            self.cache.take();
        }
        result
    }

    /// Runs `work` on one unchanging view of the log.
    pub fn read<T, E: From<Error>>(&mut self, work: impl FnOnce(&Log) -> Result<T, E>) -> Result<T, E> {
        let marks = self.home.marks();
        self.transact(false, |log| work(&Log { marks: Some(&marks), ..log }))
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
        let mut size_before = 0;
        let (result, head) = self.write_unchecked(clock, |tx| {
            tx.check_high_water(&tx.head.note)?;
            size_before = tx.head.frontier.size();
            work(tx)
        })?;
        if head.frontier.size() > size_before {
            // The write is durable, so its caller must hear of it whatever becomes of the mark.
            _ = self.home.high_water_mark().raise(&head.note);
        }
        self.head = Some(head);
        Ok(result)
    }

    /// A transaction that pays no heed to the high-water mark.
    fn write_unchecked<T, E: From<Error>>(
        &mut self,
        clock: impl FnOnce() -> Timestamp,
        work: impl FnOnce(&mut Tx) -> Result<T, E>,
    ) -> Result<(T, Head), E> {
        let last = self.head.take();
        let signing = self.signing.clone();
        self.transact(true, |log| {
            let mut tx = Tx::begin(log, last, signing, clock)?;
            let result = work(&mut tx)?;
            Ok((result, tx.finish()?))
        })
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
