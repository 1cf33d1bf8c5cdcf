//! The calls that go on as tasks. One that has ended is remembered, since its result may be delivered again.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex};

use tokio::sync::OwnedMutexGuard;

use crate::locked;
use crate::notary::Call;

const ENDED_REMEMBERED: usize = 1_024;

/// Locked while the task's handle is being logged.
type Slot = Arc<tokio::sync::Mutex<Option<Call>>>;

#[derive(Default)]
pub(super) struct Tasks(Mutex<Known>);

#[derive(Default)]
struct Known {
    by_id: HashMap<String, Slot>,
    ended: VecDeque<String>,
}

/// A task whose handle has come, and is being logged.
pub(super) struct Started {
    slot: Option<OwnedMutexGuard<Option<Call>>>,
    displaced: Option<Slot>,
}

impl Started {
    /// Says which call the task is, if it may go on. Returns the call that had the same id before.
    pub async fn go_on(self, call: Option<Call>) -> Option<Call> {
        if let Some(mut slot) = self.slot {
            *slot = call;
        }
        self.displaced?.lock().await.take()
    }
}

impl Tasks {
    pub fn open_count(&self) -> usize {
        let known = locked(&self.0);
        known.by_id.len() - known.ended.len()
    }

    pub fn start(&self, id: String) -> Started {
        let slot = Slot::default();
        let mut known = locked(&self.0);
        known.ended.retain(|ended| *ended != id);
        Started { slot: slot.clone().try_lock_owned().ok(), displaced: known.by_id.insert(id, slot) }
    }

    /// The call of a task whose outcome has come.
    pub async fn end(&self, id: &str) -> Option<Call> {
        let slot = {
            let mut known = locked(&self.0);
            let slot = known.by_id.get(id)?.clone();
            if !known.ended.iter().any(|ended| ended == id) {
                known.ended.push_back(id.to_owned());
            }
            if known.ended.len() > ENDED_REMEMBERED
                && let Some(oldest) = known.ended.pop_front()
            {
                known.by_id.remove(&oldest);
            }
            slot
        };
        slot.lock().await.clone()
    }

    /// Forgets every task, and returns the calls of those that have not ended.
    pub async fn drain(&self) -> Vec<Call> {
        let Known { mut by_id, ended } = std::mem::take(&mut *locked(&self.0));
        for id in ended {
            by_id.remove(&id);
        }
        let mut calls = Vec::new();
        for slot in by_id.into_values() {
            calls.extend(slot.lock().await.take());
        }
        calls
    }
}
