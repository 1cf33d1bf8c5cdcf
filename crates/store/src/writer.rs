//! Group commit: writes that wait at the same time share one transaction, and so one disk sync.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use nexus_evidence::Signer;
use nexus_evidence::body::Body;
use tokio::sync::{Mutex, OwnedMutexGuard, mpsc, oneshot, watch};

use crate::committer::{Committer, Job, Joined, Queued};
use crate::on_demand::OnDemand;
use crate::{Draft, Error, Log, Result, Store, Tx};

/// The most writes that wait, and the most in one transaction.
const QUEUE: usize = 256;
/// Anyone may ask about health, so an answer is reused for this long.
const HEALTH_LASTS: Duration = Duration::from_secs(1);
/// A writer that makes a write wait longer than this is not healthy.
const HEALTH_PATIENCE: Duration = Duration::from_secs(5);

/// A store on a thread of its own, for async code.
pub struct Writer {
    jobs: mpsc::Sender<Queued>,
    /// Tells the thread that a job waits.
    bell: SyncSender<()>,
    /// The thread owns it, so that writes fail once the thread has gone.
    committer: Weak<std::sync::Mutex<Committer>>,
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
    /// Last, so that it is dropped once `bell` has closed.
    _thread: Joined,
}

/// Rings when it is dropped, so that a job is committed even if its caller gives up.
struct Ringing<'a>(Option<&'a SyncSender<()>>);

impl Drop for Ringing<'_> {
    fn drop(&mut self) {
        if let Some(bell) = self.0 {
            // If the bell is full, it is ringing already.
            _ = bell.try_send(());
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

impl Writer {
    /// Moves the store to its thread, which ends when the writer is dropped.
    pub fn spawn(store: Store) -> Result<Self> {
        let reader = || Arc::new(Mutex::new(OnDemand::beside(&store)));
        let (readers, quick_reader) = ([reader(), reader()], reader());
        let (jobs, waiting) = mpsc::channel(QUEUE);
        let committer = Committer::new(store, waiting)?;
        let (written, signer) = (committer.written.subscribe(), committer.signer.subscribe());
        let has_failed = committer.has_failed.clone();

        let owned = Arc::new(std::sync::Mutex::new(committer));
        let committer = Arc::downgrade(&owned);
        let (bell, rings) = sync_channel(1);
        let thread = thread::spawn(move || {
            for () in rings {
                let Ok(mut committer) = owned.lock() else { return };
                committer.commit_all();
            }
        });
        Ok(Self {
            jobs,
            bell,
            committer,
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
        self.submit(work, false).await
    }

    /// As [`write`](Self::write), for short work whose caller waits. In SQLite, if nobody else is writing, it is
    /// committed on the caller's thread, since two changes of thread take half as long as a sync.
    pub async fn quick_write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.submit(work, true).await
    }

    async fn submit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tx) -> Result<T> + Send + 'static,
        is_quick: bool,
    ) -> Result<T> {
        let ((done, result), (failure, error)) = (oneshot::channel(), oneshot::channel());
        let job: Job = Box::new(move |tx| work(tx).map(|value| Box::new(move || _ = done.send(value)) as _));
        self.hand_in((job, failure), is_quick).await;
        match result.await {
            Ok(value) => Ok(value),
            Err(_) => Err(error.await.unwrap_or_else(|_| Error::Database("its writer has stopped".to_owned()))),
        }
    }

    async fn hand_in(&self, job: Queued, is_quick: bool) {
        _ = self.jobs.send(job).await;
        let mut ringing = Ringing(Some(&self.bell));
        if !is_quick {
            return;
        }
        // Other tasks that are ready get their turn first, and may have writes that can share the sync.
        tokio::task::yield_now().await;
        if let Some(committer) = self.committer.upgrade()
            && committer.try_lock().is_ok_and(|mut committer| committer.commit_if_alone())
        {
            ringing.0 = None;
        }
    }
}
