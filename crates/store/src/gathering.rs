//! Filling a transaction. Callers whose write has just been committed tend to come straight back with their next one.
//!
//! If a commit took only what waits at its start, the callers would fall into two groups that take turns, and each sync
//! would serve half of them. So under load a transaction runs the writes as they come, and stays open for the rest for
//! at most as long as a sync takes. Where a commit's time goes into writing rows instead, two groups are better than one,
//! since one is served while the other's rows are written.

use std::thread;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::Receiver;

/// With fewer callers than this, nobody is waited for.
const LOAD: usize = 4;
const LONGEST_WAIT: Duration = Duration::from_millis(5);
/// About what each change of a record adds to a commit. A fuller transaction saves none of that.
const TIME_OF_A_CHANGE: Duration = Duration::from_micros(10);
const NAP: Duration = Duration::from_micros(100);

/// What the last transactions have shown.
#[derive(Default)]
pub(crate) struct Pace {
    callers: usize,
    /// What a commit takes, however little it holds.
    sync_time: Duration,
}

/// The writes of one transaction, as they come.
pub(crate) struct Gathering<'a, T> {
    first: Option<T>,
    receiver: &'a mut Receiver<T>,
    count: usize,
    expected: usize,
    most: usize,
    patience: Duration,
    started: Instant,
    /// When the last write was taken, or the gathering ended.
    last_event: Instant,
}

impl Pace {
    pub fn gather<'a, T>(&self, first: T, receiver: &'a mut Receiver<T>) -> Gathering<'a, T> {
        let is_under_load = self.callers >= LOAD;
        Gathering {
            first: Some(first),
            count: 0,
            expected: if is_under_load { self.callers } else { 0 },
            most: if is_under_load { receiver.max_capacity() } else { 1 + receiver.len() },
            receiver,
            patience: self.sync_time.min(LONGEST_WAIT),
            started: Instant::now(),
            last_event: Instant::now(),
        }
    }

    /// To be called after the commit, and before its callers hear of it.
    pub fn learn_from<T>(&mut self, gathering: &Gathering<T>, changes: usize) {
        self.callers = gathering.count + gathering.receiver.len();
        let for_rows = TIME_OF_A_CHANGE.saturating_mul(changes.try_into().unwrap_or(u32::MAX));
        self.sync_time = (3 * self.sync_time + gathering.last_event.elapsed().saturating_sub(for_rows)) / 4;
    }

    pub fn callers(&self) -> usize {
        self.callers
    }
}

impl<T> Gathering<'_, T> {
    fn wait_for_one(&mut self) -> Option<T> {
        let idle_since = Instant::now();
        while self.count < self.most {
            if let Some(write) = self.first.take().or_else(|| self.receiver.try_recv().ok()) {
                return Some(write);
            }
            let is_overdue = self.started.elapsed() > self.patience || idle_since.elapsed() > self.patience / 2;
            if self.count >= self.expected || is_overdue {
                break;
            }
            thread::sleep(NAP);
        }
        None
    }
}

impl<T> Iterator for Gathering<'_, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let write = self.wait_for_one();
        self.count += usize::from(write.is_some());
        self.last_event = Instant::now();
        write
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.most - self.count))
    }
}
