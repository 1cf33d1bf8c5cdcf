//! Events to records and entries. This folder alone writes, and it decides nothing.

mod entries;
mod keys;
mod money;
mod registry;
mod requests;
mod reviews;
mod trust;

use std::collections::BTreeMap;

pub use entries::{committed_verdict, record_registry_step, record_verdict};
pub use keys::{issue_key, secret_of};
use nexus_store::{Record, Tx};

use self::entries::Move;
use crate::money::Wallet;
use crate::state::existing;
use crate::totals::{Count, Totals};
use crate::{Caller, Command, Error, Event, Id, Result, Settings, State, Time, broken};

/// Decides a command and applies its events. A refusal has changed nothing; any other error must undo the transaction.
pub fn execute<C: Command>(tx: &mut Tx, settings: &Settings, caller: &Caller, command: C) -> Result<C::Outcome> {
    let now = Time::of(tx);
    let next_id = || Ok(Id(tx.next_number()?));
    let (events, outcome) = command.decide(&State { log: tx, settings, caller, now, next_id: &next_id })?;
    match apply(tx, settings, caller, events) {
        Err(Error::Refused(_, cause)) => Err(broken(format!("an event could not be applied: {cause}"))),
        applied => applied.map(|()| outcome),
    }
}

fn apply(tx: &mut Tx, settings: &Settings, caller: &Caller, events: Vec<Event>) -> Result<()> {
    let now = Time::of(tx);
    let mut ledger =
        Ledger { tx, settings, caller, now, moves: Vec::new(), wallets: BTreeMap::new(), counts: Vec::new() };
    for event in events {
        match event {
            Event::Money(event) => money::apply(&mut ledger, event)?,
            Event::Trust(event) => trust::apply(&mut ledger, event)?,
            Event::Request(event) => requests::apply(&mut ledger, event)?,
            Event::Review(event) => reviews::apply(&mut ledger, event)?,
            Event::Registry(event) => registry::apply(&mut ledger, event)?,
        }
    }
    ledger.close()
}

/// One command's events on their way into a transaction.
struct Ledger<'t, 'a> {
    tx: &'t mut Tx<'a>,
    settings: &'t Settings,
    caller: &'t Caller,
    now: Time,
    /// The movements of credit and trust that the next entry will state.
    moves: Vec<Move>,
    /// Wallets and counts change many times in one command, and are stored once.
    wallets: BTreeMap<Id, Wallet>,
    counts: Vec<(Count, i64)>,
}

impl Ledger<'_, '_> {
    fn new_id(&self) -> Result<Id> {
        Ok(Id(self.tx.next_number()?))
    }

    fn put<T: Record>(&self, record: T) -> Result<()> {
        self.tx.put(record)?;
        Ok(())
    }

    /// Changes a record that must exist.
    fn update<T: Record>(&self, id: Id, change: impl FnOnce(&mut T)) -> Result<()> {
        let mut record = T::clone(&*existing(self.tx, id)?);
        change(&mut record);
        self.put(record)
    }

    fn wallet(&mut self, id: Id) -> Result<&mut Wallet> {
        use std::collections::btree_map::Entry;
        Ok(match self.wallets.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Wallet { updated_at: self.now, ..Wallet::clone(&*Wallet::of(self.tx, id)?) })
            }
        })
    }

    fn count(&mut self, count: Count, step: i64) {
        if step != 0 {
            self.counts.push((count, step));
        }
    }

    fn close(mut self) -> Result<()> {
        if !self.moves.is_empty() {
            return Err(broken("credit moved without an entry"));
        }
        for wallet in std::mem::take(&mut self.wallets).into_values() {
            self.put(wallet)?;
        }
        self.add_to_totals(Totals::ALL_TIME)?;
        self.counts.retain(|(count, _)| count.is_hourly());
        self.add_to_totals(Totals::hour_of(self.now))
    }

    fn add_to_totals(&self, hour: i64) -> Result<()> {
        if self.counts.is_empty() {
            return Ok(());
        }
        let mut totals = Totals::of_hour(self.tx, hour)?;
        totals.add(self.counts.iter().copied());
        self.put(totals)
    }
}
