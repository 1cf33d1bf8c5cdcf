//! What time and crashes leave to be done. Any node may do it, since each step is taken once.

use nexus_store::{By, Log};

use crate::money::{Escrow, Review};
use crate::requests::{Job, Progress};
use crate::{Books, Id, Result, Time};

/// How long past its deadline a job may be in hand, for the verifier's queue, before its process counts as hung.
const GRACE: i64 = 300_000;
/// One transaction does this much, so that requests do not wait behind a backlog.
const STEP: usize = 48;

/// A process: its name, and whether it is working on a job. It may own one unawares, if it never heard of a commit.
pub type Worker<'a> = (&'a str, &'a dyn Fn(Id) -> bool);

fn stranded(log: &Log, (node, has_in_hand): Worker, now: Time) -> Result<Vec<std::sync::Arc<Job>>> {
    let is_late = |job: &Job| job.deadline.plus(GRACE) < now;
    let (mut jobs, _) = log.page::<Job>(By::State(Job::OPEN), None, 5_000, |job| {
        job.node != node || is_late(job) || !has_in_hand(job.id)
    })?;
    let mut is_alive = std::collections::HashMap::new();
    for job in &jobs {
        if !is_alive.contains_key(&job.node) {
            is_alive.insert(job.node.clone(), job.node != node && log.is_alive(&job.node)?);
        }
    }
    jobs.retain(|job| is_late(job) || is_alive.get(&job.node) == Some(&false));
    jobs.truncate(STEP);
    Ok(jobs)
}

impl Books<'_, '_> {
    /// Whether anything is due or stranded, which can be asked without the lock.
    pub fn needs_upkeep(log: &Log, worker: Worker, now: Time) -> Result<bool> {
        Ok(!log.due::<Escrow>(now.0, 1)?.is_empty()
            || !log.due::<Review>(now.0, 1)?.is_empty()
            || !stranded(log, worker, now)?.is_empty())
    }

    /// Pays and expires what is due. Returns whether there may be more.
    pub fn settle_due(&mut self) -> Result<bool> {
        Ok(self.release_mature(STEP)?.max(self.expire_reviews(STEP)?) == STEP)
    }

    /// Takes over the jobs of dead processes. Returns how each stands now. A process that will not stay only
    /// refunds, and leaves tasks to one that will.
    pub fn reconcile(&mut self, worker: Worker, will_stay: bool) -> Result<Vec<Progress>> {
        stranded(self, worker, self.time())?
            .iter()
            .filter(|job| will_stay || !job.is_async)
            .map(|job| self.adopt(job, worker.0))
            .collect()
    }
}
