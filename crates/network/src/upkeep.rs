//! What time and crashes leave to be done. Any node may do it, since each step is taken once.

use std::collections::HashMap;
use std::sync::Arc;

use nexus_store::{By, Log, Record, Tx};

use crate::event::{MoneyEvent, ReviewEvent};
use crate::money::{Escrow, Expire, PayDue, Review};
use crate::requests::{Adopt, Job, Progress};
use crate::totals::DAY;
use crate::{Caller, Command, Decided, Id, Result, Settings, State, Time, execute};

/// How long past its deadline a job may be in hand before its process counts as hung.
const GRACE: i64 = 300_000;
/// One transaction ends this many reviews or jobs, so that requests do not wait behind a backlog.
const STEP: usize = 48;

/// A process that carries jobs.
#[derive(Clone, Copy)]
pub struct Worker<'a> {
    pub name: &'a str,
    /// Whether it is working on a job. It may own one unawares, if it never heard of a commit.
    pub has_in_hand: &'a dyn Fn(Id) -> bool,
    /// A process that will not stay only refunds, and leaves tasks to one that will.
    pub will_stay: bool,
}

fn stranded(log: &Log, worker: Worker, now: Time) -> Result<Vec<Arc<Job>>> {
    let is_late = |job: &Job| job.deadline.plus(GRACE) < now;
    let is_not_ours = |job: &Job| job.node != worker.name || is_late(job) || !(worker.has_in_hand)(job.id);
    let (mut jobs, _) = log.page::<Job>(By::State(Job::OPEN), None, 5_000, is_not_ours)?;
    let mut is_alive = HashMap::new();
    for job in &jobs {
        if !is_alive.contains_key(&job.node) {
            is_alive.insert(job.node.clone(), job.node != worker.name && log.is_alive(&job.node)?);
        }
    }
    jobs.retain(|job| (is_late(job) || !is_alive[&job.node]) && (worker.will_stay || !job.is_async));
    jobs.truncate(STEP);
    Ok(jobs)
}

/// The records that wait for a time which a clock that ran far ahead has set.
fn from_the_future<T: Record>(log: &Log, now: Time, created_at: fn(&T) -> Time) -> Result<Vec<Arc<T>>> {
    let mut records = log.due_after::<T>(now.plus(DAY).0, STEP)?;
    records.retain(|record| created_at(record) > now.plus(DAY));
    Ok(records)
}

/// Starts the windows of such records again.
struct Reschedule;

impl Command for Reschedule {
    type Outcome = usize;

    fn decide(self, state: &State) -> Decided<usize> {
        let mut events = Vec::new();
        for escrow in from_the_future(state.log, state.now, |escrow: &Escrow| escrow.created_at)? {
            events.push(MoneyEvent::Held { escrow: escrow.escrow_id, charge: escrow.amount, review: None }.into());
        }
        for review in from_the_future(state.log, state.now, |review: &Review| review.created_at)? {
            let expires_at = state.now.plus(review.expires_at.0 - review.created_at.0);
            events.push(
                ReviewEvent::Rescheduled(Review { created_at: state.now, expires_at, ..Review::clone(&review) }).into(),
            );
        }
        let count = events.len();
        Ok((events, count))
    }
}

/// Whether [`settle_due`] has work, which can be asked without the lock.
pub fn is_anything_due(log: &Log, now: Time) -> Result<bool> {
    Ok(!log.due::<Escrow>(now.0, 1)?.is_empty()
        || !log.due::<Review>(now.0, 1)?.is_empty()
        || !from_the_future(log, now, |escrow: &Escrow| escrow.created_at)?.is_empty()
        || !from_the_future(log, now, |review: &Review| review.created_at)?.is_empty())
}

/// Whether [`reconcile`] has work.
pub fn is_anything_stranded(log: &Log, worker: Worker, now: Time) -> Result<bool> {
    Ok(!stranded(log, worker, now)?.is_empty())
}

/// Pays and expires some of what is due. Returns whether there may be more.
pub fn settle_due(tx: &mut Tx, settings: &Settings) -> Result<bool> {
    let (server, now) = (Caller::server(), Time::of(tx));
    if execute(tx, settings, &server, PayDue)? >= STEP {
        return Ok(true);
    }
    for review in tx.due::<Review>(now.0, STEP)? {
        execute(tx, settings, &server, Expire { review: review.review_id })?;
    }
    execute(tx, settings, &server, Reschedule)?;
    Ok(!tx.due::<Escrow>(now.0, 1)?.is_empty() || !tx.due::<Review>(now.0, 1)?.is_empty())
}

/// Takes over the jobs of dead processes. Returns how each stands now.
pub fn reconcile(tx: &mut Tx, settings: &Settings, worker: Worker) -> Result<Vec<Progress>> {
    let mut adopted = Vec::new();
    for job in stranded(tx, worker, Time::of(tx))? {
        adopted.push(execute(tx, settings, &Caller::server(), Adopt { job, node: worker.name.to_owned() })?);
    }
    Ok(adopted)
}
