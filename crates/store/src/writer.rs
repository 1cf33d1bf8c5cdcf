//! Group commit: writes that wait at the same time share one transaction, and so one disk sync.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use nexus_evidence::Signer;
use nexus_evidence::body::Body;
use tokio::sync::{Mutex, OwnedMutexGuard, mpsc, oneshot, watch};

use crate::db::Access;
use crate::gathering::{Gathering, Pace};
use crate::{Draft, Error, Log, Place, Result, Store, Tx};

/// The most writes that wait, and the most in one transaction.
const QUEUE: usize = 256;
/// This many writes in one transaction count as load.
const BUSY: usize = 8;
const SWEEP_PAUSE: Duration = Duration::from_millis(200);
/// Without load, the write-ahead log is emptied after this many commits. The next ones then overwrite the file, and a
/// sync that does not grow its file takes less than half the time.
const CALM_COMMITS: usize = 256;
/// Anyone may ask about health, so an answer is reused for this long.
const HEALTH_LASTS: Duration = Duration::from_secs(1);
/// A writer that makes a write wait longer than this is not healthy.
const HEALTH_PATIENCE: Duration = Duration::from_secs(5);

/// Runs a write, and returns what to do once it is known to be durable.
type Job = Box<dyn FnOnce(&mut Tx) -> Result<Box<dyn FnOnce() + Send>> + Send>;

/// A job, and where its error goes.
type Queued = (Job, oneshot::Sender<Error>);

/// A store on a thread of its own, for async code.
pub struct Writer {
    jobs: mpsc::Sender<Queued>,
    /// More connections, which see only what is durable and hold up no write.
    readers: [Arc<Mutex<OnDemand>>; 2],
    /// One for look-ups that must not wait behind a long read.
    quick_reader: Arc<Mutex<OnDemand>>,
    /// Changes after each transaction.
    written: watch::Receiver<()>,
    /// The key that the last write signed with.
    signer: watch::Receiver<Signer>,
    /// A transaction has failed since the last check of health.
    has_failed: Arc<AtomicBool>,
    last_health: Mutex<Option<(Instant, Result<()>)>>,
    /// Last, so that it is dropped once `jobs` has closed.
    _thread: Joined,
}

/// Waits for the writer's thread to close the database, which leaves it whole in one file.
struct Joined(Option<thread::JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        // A write may hold the last reference to its own writer.
        if let Some(writer) = self.0.take().filter(|writer| writer.thread().id() != thread::current().id()) {
            _ = writer.join();
        }
    }
}

/// A further connection, which is made when it is first needed. A short command needs one at most, and in PostgreSQL each
/// takes longer to make than the command's own work.
struct OnDemand {
    place: Place,
    store: Option<Store>,
}

impl OnDemand {
    fn beside(store: &Store) -> Self {
        Self { place: store.place.clone(), store: None }
    }

    fn store(&mut self) -> Result<&mut Store> {
        match &mut self.store {
            Some(store) => Ok(store),
            none => {
                // A standby would do for reading, but would lag behind the writer.
                let mut store = Store::find(&self.place, Access::Write)?;
                store.check()?;
                Ok(none.insert(store))
            }
        }
    }
}

async fn read_aside<T: Send + 'static>(
    mut reader: OwnedMutexGuard<OnDemand>,
    work: impl FnOnce(&Log) -> Result<T> + Send + 'static,
) -> Result<T> {
    let read = tokio::task::spawn_blocking(move || reader.store()?.read(work)).await;
    read.unwrap_or_else(|cause| Err(Error::Database(cause.to_string())))
}

/// Runs the jobs in one transaction, and answers each.
fn commit(store: &mut Store, pace: &mut Pace, mut gathering: Gathering<Queued>, has_failed: &AtomicBool) {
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
    }
    pace.learn_from(&gathering, store.cache.get_mut().changes);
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
            has_failed.store(true, Ordering::Relaxed);
            for failure in failures {
                _ = failure.send(error.clone());
            }
        }
    }
}

impl Writer {
    /// Moves the store to its thread, which ends when the writer is dropped.
    pub fn spawn(mut store: Store) -> Result<Self> {
        store.db.keep_more_pages()?;
        store.signing = Some(crate::queue::spawn_signer());
        let reader = || Arc::new(Mutex::new(OnDemand::beside(&store)));
        let readers = [reader(), reader()];
        let quick_reader = reader();
        let (wrote, written) = watch::channel(());
        let (sender, mut receiver) = mpsc::channel::<Queued>(QUEUE);
        let (rotated, signer) = watch::channel(store.write(|tx| Ok::<_, Error>(tx.signer().clone()))?);
        let sweeper = store.place.database_url.is_none().then(|| OnDemand::beside(&store));
        let has_failed = Arc::new(AtomicBool::new(false));
        let failure_flag = has_failed.clone();
        let thread = thread::spawn(move || {
            let (sender, is_busy) = std::sync::mpsc::sync_channel(0);
            // Under load another thread copies the write-ahead log into the database, so that no commit waits for that.
            let _sweeper = Joined(sweeper.map(|mut sweeper| {
                thread::spawn(move || {
                    for () in is_busy {
                        _ = sweeper.store().and_then(|store| store.db.sweep());
                        thread::sleep(SWEEP_PAUSE);
                    }
                })
            }));
            // Declared after the sweeper, so that it closes first, in a panic too.
            let (mut pace, busy) = (Pace::default(), sender);
            let mut calm_commits = 0;
            while let Some(first) = receiver.blocking_recv() {
                if pace.callers() >= BUSY {
                    _ = busy.try_send(());
                    calm_commits = 0;
                }
                let gathering = pace.gather(first, &mut receiver);
                commit(&mut store, &mut pace, gathering, &failure_flag);
                wrote.send_replace(());
                if let Some(head) = store.head.as_ref().filter(|head| head.signer.kid != rotated.borrow().kid) {
                    rotated.send_replace(head.signer.clone());
                }
                calm_commits += 1;
                if calm_commits == CALM_COMMITS {
                    _ = store.db.sweep();
                    calm_commits = 0;
                }
            }
        });
        Ok(Self {
            jobs: sender,
            readers,
            quick_reader,
            written,
            signer,
            has_failed,
            last_health: Mutex::default(),
            _thread: Joined(Some(thread)),
        })
    }

    /// Fails, with the cause, unless a write would succeed now.
    pub async fn health(&self) -> Result<()> {
        let mut last = self.last_health.lock().await;
        if let Some((time, health)) = &*last
            && time.elapsed() < HEALTH_LASTS
            && (health.is_err() || !self.has_failed.load(Ordering::Relaxed))
        {
            return health.clone();
        }
        let was_unhealthy = matches!(*last, Some((_, Err(_))));
        let is_in_doubt = self.has_failed.swap(false, Ordering::Relaxed) || was_unhealthy;
        let probe = self.write(move |tx| {
            tx.check_health()?;
            if is_in_doubt { tx.write_on_trial() } else { Ok(()) }
        });
        let health = match tokio::time::timeout(HEALTH_PATIENCE, probe).await {
            Ok(health) => health,
            Err(_) => Err(Error::Database(format!("a write has waited for {HEALTH_PATIENCE:?}"))),
        };
        *last = Some((Instant::now(), health.clone()));
        health
    }

    /// Signs a statement on the caller's thread, with an agent's countersignature if one is given.
    pub fn draft<B: Body>(&self, trace_id: &str, body: B, agent: Option<Signer>) -> Result<Draft<B>> {
        Draft::new(&self.signer.borrow(), trace_id, body, agent)
    }

    /// Runs `work` on one unchanging view of the log.
    pub async fn read<T: Send + 'static>(&self, work: impl FnOnce(&Log) -> Result<T> + Send + 'static) -> Result<T> {
        let [first, second] = self.readers.clone();
        let store =
            tokio::select! { biased; store = first.lock_owned() => store, store = second.lock_owned() => store };
        read_aside(store, work).await
    }

    /// As [`read`](Self::read), for a look-up that in SQLite costs less than changing threads would. It must not
    /// [`publish`](Log::publish).
    pub async fn quick_read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Log) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let mut reader = self.quick_reader.clone().lock_owned().await;
        if reader.place.database_url.is_none() {
            reader.store()?.transact(false, |log| work(&log))
        } else {
            read_aside(reader, work).await
        }
    }

    /// Tells of this process's writes. Others' can only be polled for.
    pub fn written(&self) -> watch::Receiver<()> {
        self.written.clone()
    }

    /// The key that the last write signed with.
    pub fn signer(&self) -> Signer {
        self.signer.borrow().clone()
    }

    /// Runs `work`, and returns once it is durable. If it fails, nothing of it is kept. The writes that share its
    /// transaction go on, unless it is the database that failed.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let ((done, result), (failure, error)) = (oneshot::channel(), oneshot::channel());
        let job: Job = Box::new(move |tx| work(tx).map(|value| Box::new(move || _ = done.send(value)) as _));
        _ = self.jobs.send((job, failure)).await;
        match result.await {
            Ok(value) => Ok(value),
            Err(_) => Err(error.await.unwrap_or_else(|_| Error::Database("its writer has stopped".to_owned()))),
        }
    }
}
