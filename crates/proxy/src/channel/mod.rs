//! One conversation between a client and a server: picks out tool calls, and matches each answer to its request.

mod holding;
mod inbound;
mod lists;
mod outbound;
mod tasks;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::{BoxFuture, join_all};
pub(crate) use holding::Holding;
use lists::List;
use nexus_evidence::body::Status;
use nexus_store::Logged;
use tasks::Tasks;
use tokio::sync::oneshot;

use crate::catalogue::Catalogue;
use crate::notary::{Call, Notary};
use crate::{Grant, locked};

/// The most requests, and the most tasks, that may wait for an answer.
const MOST_WAITING: usize = 10_000;
const ENVELOPE_KEYS: [&str; 5] = ["id", "method", "params", "result", "error"];

/// Sends the proxy's own request to the server. The answer comes through [`Channel::outbound`].
pub(crate) type Ask<'a> = &'a (dyn Fn(Bytes) -> BoxFuture<'a, ()> + Send + Sync);

/// What outlives one request: in a session its own, and else shared by all.
#[derive(Default)]
pub(crate) struct Scope {
    pub catalogue: Catalogue,
    tasks: Tasks,
    listing: tokio::sync::Mutex<()>,
}

enum Waiting {
    Other,
    /// A list, and the grant that it is cut down to under a policy.
    List(List, Option<Box<Grant>>),
    OwnList(oneshot::Sender<Option<String>>),
    Call(Box<Call>),
    /// A call that waits for a person. Dropping the sender ends the wait.
    Held(Box<Logged>, #[expect(dead_code, reason = "it is dropped")] oneshot::Sender<()>),
    /// A request that may bring the outcome of this task. `tasks/result` always does.
    Task {
        task_id: String,
        is_result: bool,
    },
}

pub(crate) struct Channel {
    notary: Arc<Notary>,
    pub scope: Arc<Scope>,
    /// By id, each with a serial number that tells it from a later request with the same id.
    waiting: Mutex<HashMap<String, (u64, Waiting)>>,
    serial: AtomicU64,
}

/// Where a client's message goes.
pub(crate) enum Inbound {
    ToServer(Bytes),
    /// The proxy answers a request itself.
    Reply(Bytes),
    /// It is no request that could be answered, so this error has no id.
    Malformed(Bytes),
    /// A call waits for a person. It must not hold up the messages behind it.
    Held(Box<Holding>),
    Consumed,
}

/// What follows from a server's message.
#[derive(Default)]
pub(crate) struct Outbound {
    pub to_client: Option<Bytes>,
    pub to_server: Option<Bytes>,
}

impl Channel {
    pub fn new(notary: Arc<Notary>, scope: Arc<Scope>) -> Arc<Self> {
        Arc::new(Self { notary, scope, waiting: Mutex::default(), serial: AtomicU64::new(0) })
    }

    /// Two requests with one id could have one's answer recorded as the other's.
    fn expect(&self, id: &str, waiting: Waiting) -> Result<(), String> {
        let mut all = locked(&self.waiting);
        if all.len().max(self.scope.tasks.open_count()) >= MOST_WAITING && !matches!(waiting, Waiting::Task { .. }) {
            return Err(format!("more than {MOST_WAITING} requests or tasks are waiting"));
        }
        match all.entry(id.to_owned()) {
            Entry::Occupied(_) => Err("another request with this id is still waiting".to_owned()),
            Entry::Vacant(slot) => {
                slot.insert((self.serial.fetch_add(1, Ordering::Relaxed), waiting));
                Ok(())
            }
        }
    }

    /// Says what a request now waits for. Gives that back if the request has been given up meanwhile.
    fn replace(&self, id: &str, next: Waiting) -> Option<Waiting> {
        let mut all = locked(&self.waiting);
        let Some((_, waiting)) = all.get_mut(id) else { return Some(next) };
        *waiting = next;
        None
    }

    /// Ends a request that will get no answer. Returns whether the client waits for one.
    pub async fn lose(&self, id: &str, status: Status, note: &str) -> bool {
        let waiting = locked(&self.waiting).remove(id);
        match waiting {
            Some((_, Waiting::Call(call))) => self.notary.abandon(*call, status, note.to_owned()).await,
            Some((_, Waiting::Held(hold, _))) => self.notary.abandon_hold(*hold, note.to_owned()).await,
            None | Some((_, Waiting::OwnList(_))) => return false,
            Some(_) => {}
        }
        true
    }

    /// Ends a request as unknown, unless its answer comes in time.
    pub fn give_up_after(self: &Arc<Self>, id: Option<String>, delay: Duration, note: &'static str) {
        let serial = |channel: &Self, id: &str| locked(&channel.waiting).get(id).map(|(serial, _)| *serial);
        let Some((id, before)) = id.and_then(|id| serial(self, &id).map(|before| (id, before))) else { return };
        let channel = self.clone();
        tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            if serial(&channel, &id) == Some(before) {
                channel.lose(&id, Status::Unknown, note).await;
            }
        });
    }

    /// Whether a tool call waits for its answer.
    pub fn has_call(&self) -> bool {
        locked(&self.waiting).values().any(|(_, waiting)| matches!(waiting, Waiting::Call(_)))
    }

    /// Whether any request does.
    pub fn is_waiting(&self) -> bool {
        !locked(&self.waiting).is_empty()
    }

    /// Ends every call and task as unknown.
    pub async fn close(&self, note: &str) {
        let ids: Vec<_> = locked(&self.waiting).keys().cloned().collect();
        join_all(ids.iter().map(|id| self.lose(id, Status::Unknown, note))).await;
        let tasks = self.scope.tasks.drain().await;
        join_all(tasks.into_iter().map(|call| self.notary.abandon(call, Status::Unknown, note.to_owned()))).await;
    }
}
