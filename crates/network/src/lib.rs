//! An agent network in which verdicts move credit and trust.
//!
//! An operation is a [`Command`]. It decides on a [`State`] that it can only read, and returns [`Event`]s or a refusal.
//! [`execute`] then applies those in one transaction of the store, and logs them. Calls to providers and the verifier
//! happen between commands, and are the caller's job.

// Most types here are the shapes of the HTTP API, whose members are named for what they are.
#![allow(missing_docs)]

pub mod address;
mod apply;
mod caller;
pub mod event;
pub mod free_text;
pub mod money;
pub mod registry;
pub mod requests;
mod state;
pub mod totals;
pub mod trust;
mod units;
pub mod upkeep;

pub use apply::{committed_verdict, execute, issue_key, record_registry_step, record_verdict, secret_of};
pub use caller::{Caller, Role};
pub use event::Event;
use serde::Serialize;
pub use state::{Command, Decided, State, existing};
pub use units::{Credits, Id, Score, Time};

/// What an operator can set. Times are in milliseconds.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How long a payment waits for a dispute.
    pub dispute_window: i64,
    /// How long a review waits for a ruling.
    pub review_window: i64,
    /// How long a provider stays online without a heartbeat.
    pub silence: i64,
    /// How many new agents one enrol token may register in an hour.
    pub registrations_an_hour: usize,
    /// Any agent may be at a loopback or private address.
    pub allows_private: bool,
    /// The share of plain requests that other providers are asked to check, from 0 to 1.
    pub spot_check_share: f64,
    /// The most that the treasury spends on that in a day.
    pub spot_check_budget: Credits,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dispute_window: 60_000,
            review_window: 86_400_000,
            silence: 60_000,
            registrations_an_hour: 10,
            allows_private: false,
            spot_check_share: 0.1,
            spot_check_budget: Credits(100_000_000),
        }
    }
}

/// Why an operation was refused. A refusal has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Invalid,
    Forbidden,
    NotFound,
    Conflict,
    TooMany,
}

impl Refusal {
    pub fn because(self, message: impl ToString) -> Error {
        Error::Refused(self, message.to_string())
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{1}")]
    Refused(Refusal, String),
    #[error(transparent)]
    Store(#[from] nexus_store::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub fn require(holds: bool, refusal: Refusal, message: impl ToString) -> Result<()> {
    if holds { Ok(()) } else { Err(refusal.because(message)) }
}

pub fn not_found(what: &str) -> Error {
    Error::Refused(Refusal::NotFound, format!("there is no such {what}"))
}

/// A rule of the books is broken, which undoes the whole transaction.
fn broken(rule: impl ToString) -> Error {
    nexus_store::Error::Damaged(rule.to_string()).into()
}

fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(broken)
}

/// For members that are not stored while they have their usual value.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The record whose id is spelled like this.
pub fn find<T: nexus_store::Record>(log: &nexus_store::Log, id: &str, what: &str) -> Result<std::sync::Arc<T>> {
    id.parse().map_or(Ok(None), |Id(number)| log.get(number))?.ok_or_else(|| not_found(what))
}

/// Visits a whole table, newest first.
fn each_record<T: nexus_store::Record>(log: &nexus_store::Log, mut visit: impl FnMut(&T)) -> Result<()> {
    let mut before = None;
    loop {
        let (page, next) = log.page::<T>(nexus_store::By::Nothing, before, 2_000, |_| true)?;
        page.iter().for_each(|record| visit(record));
        before = next;
        if next.is_none() {
            return Ok(());
        }
    }
}
