//! Takes the writes that wait, commits them together, and answers each.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use nexus_evidence::Signer;
use tokio::sync::{mpsc, oneshot, watch};

use crate::gathering::Pace;
use crate::on_demand::OnDemand;
use crate::{Error, Result, Store, Tx};

/// This many writes in one transaction count as load.
const BUSY: usize = 8;
const SWEEP_PAUSE: Duration = Duration::from_millis(200);
/// Without load, the write-ahead log is emptied after this many commits. The next ones then overwrite the file, and a
/// sync that does not grow its file takes less than half the time.
const CALM_COMMITS: usize = 256;

/// Runs a write, and returns what to do once it is known to be durable.
pub(crate) type Job = Box<dyn FnOnce(&mut Tx) -> Result<Box<dyn FnOnce() + Send>> + Send>;

/// A job, and where its error goes.
pub(crate) type Queued = (Job, oneshot::Sender<Error>);

/// Waits for a thread to close its connection. The last to close leaves the database whole in one file.
pub(crate) struct Joined(pub Option<thread::JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        // A write may hold the last reference to its own writer.
        if let Some(other) = self.0.take().filter(|other| other.thread().id() != thread::current().id()) {
            _ = other.join();
        }
    }
}

/// Under load another thread copies the write-ahead log into the database, so that no commit waits for that.
struct Sweeper {
    /// Before the thread, which ends when this closes.
    requests: SyncSender<()>,
    _thread: Joined,
}

impl Sweeper {
    fn beside(store: &Store) -> Self {
        let (requests, requested) = sync_channel(0);
        let mut connection = OnDemand::beside(store);
        let thread = thread::spawn(move || {
            for () in requested {
                _ = connection.store().and_then(|store| store.db.sweep());
                thread::sleep(SWEEP_PAUSE);
            }
        });
        Self { requests, _thread: Joined(Some(thread)) }
    }
}

pub(crate) struct Committer {
    waiting: mpsc::Receiver<Queued>,
    pace: Pace,
    calm_commits: usize,
    /// Changes after each transaction.
    pub written: watch::Sender<()>,
    /// The key that the last write signed with.
    pub signer: watch::Sender<Signer>,
    /// A transaction has failed since the last check of health.
    pub has_failed: Arc<AtomicBool>,
    sweeper: Option<Sweeper>,
    /// Last, so that it closes after the sweeper's connection.
    store: Store,
}

impl Committer {
    pub fn new(mut store: Store, waiting: mpsc::Receiver<Queued>) -> Result<Self> {
        store.db.keep_more_pages()?;
        store.signing = Some(crate::queue::spawn_signer());
        let signer = store.write(|tx| Ok::<_, Error>(tx.signer().clone()))?;
        Ok(Self {
            waiting,
            pace: Pace::default(),
            calm_commits: 0,
            written: watch::Sender::new(()),
            signer: watch::Sender::new(signer),
            has_failed: Arc::default(),
            sweeper: store.place.database_url.is_none().then(|| Sweeper::beside(&store)),
            store,
        })
    }

    /// Commits until no write waits.
    pub fn commit_all(&mut self) {
        while let Ok(first) = self.waiting.try_recv() {
            if self.pace.callers() >= BUSY {
                if let Some(sweeper) = &self.sweeper {
                    _ = sweeper.requests.try_send(());
                }
                self.calm_commits = 0;
            }
            self.commit(first);
            if self.calm_commits >= CALM_COMMITS {
                _ = self.store.db.sweep();
                self.calm_commits = 0;
            }
        }
    }

    /// Commits the one write that waits, if there is no load and it needs to wait for nothing but its own sync.
    pub fn commit_if_alone(&mut self) -> bool {
        let is_alone = self.waiting.len() == 1 && self.pace.callers() <= 1;
        if !is_alone || self.calm_commits >= CALM_COMMITS || !self.store.db.reserve() {
            return false;
        }
        match self.waiting.try_recv() {
            Ok(only) => self.commit(only),
            Err(_) => {
                self.store.db.roll_back();
                return false;
            }
        }
        true
    }

    /// One transaction, of `first` and the writes that it gathers.
    fn commit(&mut self, first: Queued) {
        let store = &mut self.store;
        let mut gathering = self.pace.gather(first, &mut self.waiting);
        let mut failures = Vec::new();
        let mut jobs = gathering.by_ref().map(|(job, failure)| {
            failures.push(failure);
            job
        });
        // A panic costs its transaction, and not every write after it.
        let batch = catch_unwind(AssertUnwindSafe(|| store.write_batch(&mut jobs))).unwrap_or_else(|_| {
            store.db.roll_back();
            store.cache.take();
            Err(Error::Database("a write panicked, and its transaction was undone".to_owned()))
        });
        if batch.is_err() {
            // If the transaction could not begin, all that wait would fail the same way, each after its own wait.
            jobs.for_each(drop);
            self.has_failed.store(true, Ordering::Relaxed);
        }
        self.pace.learn_from(&gathering, store.cache.get_mut().changes);
        answer(batch, failures);

        self.written.send_replace(());
        if let Some(head) = store.head.as_ref().filter(|head| head.signer.kid != self.signer.borrow().kid) {
            self.signer.send_replace(head.signer.clone());
        }
        self.calm_commits += 1;
    }
}

fn answer(batch: Result<Vec<Result<impl FnOnce()>>>, failures: Vec<oneshot::Sender<Error>>) {
    match batch {
        Ok(results) => {
            for (result, failure) in results.into_iter().zip(failures) {
                match result {
                    Ok(reply) => reply(),
                    Err(error) => _ = failure.send(error),
                }
            }
        }
        Err(error) => {
            for failure in failures {
                _ = failure.send(error.clone());
            }
        }
    }
}
