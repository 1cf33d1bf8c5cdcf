//! An agent network in which verdicts move credit and trust.
//!
//! Every operation is one step on [`Books`], inside one transaction of the store, and logs what it did. Calls to providers
//! and the verifier happen between steps, and are the caller's job.

// Most types here are the shapes of the HTTP API, whose members are named for what they are.
#![allow(missing_docs)]

pub mod address;
mod books;
pub mod free_text;
pub mod money;
pub mod registry;
pub mod requests;
pub mod totals;
pub mod trust;
mod units;
mod upkeep;

pub use books::{Books, record_verdict};
use nexus_store::Trail;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use units::{Credits, Id, Score, Time};
pub use upkeep::Worker;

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
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dispute_window: 60_000,
            review_window: 86_400_000,
            silence: 60_000,
            registrations_an_hour: 10,
            allows_private: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Operator,
    Viewer,
    /// Registers agents, and keeps them alive.
    Enrol,
    /// Shares a clone's plans.
    Editor,
    /// Verifies cases, and nothing else.
    Verifier,
    Agent,
    /// Another server.
    Peer,
}

/// Who asks.
#[derive(Clone, Debug)]
pub struct Caller {
    pub role: Role,
    /// The id of its token, or of the token or member behind its session.
    pub token: String,
    /// The agent or peer that it is.
    pub party: Option<Id>,
    /// The agents that it registers may be at private addresses.
    pub allows_private: bool,
}

impl Caller {
    /// The operator, at the command line or in a background job.
    pub fn operator() -> Self {
        Self { role: Role::Operator, token: "local".to_owned(), party: None, allows_private: true }
    }

    pub fn is_operator(&self) -> bool {
        self.role == Role::Operator
    }

    /// Whether it may read what is private to this party.
    pub fn sees(&self, party: Id) -> bool {
        matches!(self.role, Role::Operator | Role::Viewer) || self.party == Some(party)
    }

    /// Fails unless it may read what is private to this party.
    pub fn must_see(&self, party: Id) -> Result<()> {
        require(self.sees(party), Refusal::Forbidden, "an agent sees only its own affairs")
    }

    /// Fails unless it is the operator, or this party.
    pub fn must_act_as(&self, party: Id) -> Result<()> {
        require(self.is_operator() || self.party == Some(party), Refusal::Forbidden, "an agent acts only as itself")
    }

    /// What its use of the server is counted under: its agent, or else its token.
    pub fn account(&self) -> Id {
        self.party.or(self.token.parse().ok()).unwrap_or(Id::OPERATOR)
    }

    /// Its name in the log.
    pub fn name(&self) -> String {
        let role = format!("{:?}", self.role).to_lowercase();
        self.party.map_or_else(|| format!("{role}:{}", self.token), |party| format!("{role}:{party}"))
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

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{1}")]
    Refused(Refusal, String),
    #[error(transparent)]
    Store(#[from] nexus_store::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub fn require(holds: bool, refusal: Refusal, message: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Refused(refusal, message.into())) }
}

pub fn not_found(what: &str) -> Error {
    Error::Refused(Refusal::NotFound, format!("there is no such {what}"))
}

/// A rule of the books is broken, which undoes the whole transaction.
fn broken(rule: impl ToString) -> Error {
    nexus_store::Error::Damaged(rule.to_string()).into()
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
