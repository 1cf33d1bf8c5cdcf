//! What a command sees when it decides.

use std::sync::Arc;

use nexus_store::{Log, Record};

use crate::{Caller, Event, Id, Result, Settings, Time, broken};

/// One operation of the network.
pub trait Command {
    /// What the caller learns.
    type Outcome;

    /// Works out what is to happen, or refuses. It changes nothing, so it does not see its own events.
    fn decide(self, state: &State) -> Decided<Self::Outcome>;
}

/// The events to apply, in order, and the outcome.
pub type Decided<T> = Result<(Vec<Event>, T)>;

/// The network at one moment. Nothing can be written through it.
pub struct State<'a> {
    pub log: &'a Log<'a>,
    pub settings: &'a Settings,
    pub caller: &'a Caller,
    pub now: Time,
    pub(crate) next_id: &'a dyn Fn() -> Result<Id>,
}

impl State<'_> {
    pub(crate) fn new_id(&self) -> Result<Id> {
        (self.next_id)()
    }

    pub(crate) fn get<T: Record>(&self, id: Id) -> Result<Arc<T>> {
        existing(self.log, id)
    }
}

/// A record that another one points at, so that it must be there.
pub fn existing<T: Record>(log: &Log, id: Id) -> Result<Arc<T>> {
    log.get(id.0)?.ok_or_else(|| broken(format!("{} lacks {id}", T::TABLE)))
}
