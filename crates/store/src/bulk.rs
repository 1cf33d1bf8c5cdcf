//! Reading many entries at once: in few statements, since each is a round trip to PostgreSQL, and on all cores, since
//! parsing an entry takes ten times as long as fetching it.

use std::collections::{BTreeSet, HashMap};
use std::num::NonZero;
use std::sync::LazyLock;
use std::{panic, thread};

use nexus_evidence::Entry;

use crate::db::{Param, Params, Row};
use crate::log::parse;
use crate::{Error, Log, Result};

/// How many keys one statement takes.
pub(crate) const KEYS: usize = 32;
/// How many rows of a scan are worked on together.
const PAGE: usize = 2_048;
/// Fewer items than this take less time than starting a thread for them.
const LEAST_SHARE: usize = 64;

static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

/// The placeholders of one statement's keys, for `IN`.
pub(crate) fn key_list() -> String {
    format!("({})", ["?"; KEYS].join(", "))
}

/// The results are in the order of the items. The threads are its own, so that no read waits for a model's pool.
pub(crate) fn on_all_cores<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let work_on = |share: &[T]| share.iter().map(&work).collect::<Vec<R>>();
    if items.len() < 2 * LEAST_SHARE {
        return work_on(items);
    }
    let share_size = items.len().div_ceil(*CORES).max(LEAST_SHARE);
    let (own, others) = items.split_at(share_size);
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        for share in others.chunks(share_size) {
            helpers.push((share, thread::Builder::new().spawn_scoped(scope, || work_on(share))));
        }
        let mut results = work_on(own);
        for (share, helper) in helpers {
            results.extend(match helper {
                Ok(helper) => helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
                // The system has no thread to spare.
                Err(_) => work_on(share),
            });
        }
        results
    })
}

impl Log<'_> {
    /// The rows of `sql`, which has [`KEYS`] placeholders, for all of the keys. Those that are left over are null.
    pub(crate) fn rows_of_keys<K: Param, T>(
        &self,
        sql: &str,
        keys: &[K],
        mut read: impl FnMut(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        for some in keys.chunks(KEYS) {
            let params: [Option<&K>; KEYS] = std::array::from_fn(|at| some.get(at));
            rows.extend(self.rows(sql, params, &mut read)?);
        }
        Ok(rows)
    }

    /// Gives each row of `sql` to `work` on any core, and then the result to `visit`, in order. Neither may use the log.
    pub(crate) fn scan_on_all_cores<T, R: Send, E: From<Error>>(
        &self,
        sql: &str,
        params: &dyn Params,
        work: impl Fn(&T) -> R + Sync,
        mut visit: impl FnMut(&T, R) -> Result<(), E>,
    ) -> Result<(), E>
    where
        T: Sync + for<'a, 'b> TryFrom<&'a Row<'b>, Error = Error>,
    {
        let mut page = Vec::new();
        let mut finish_page = |page: &mut Vec<T>| {
            let rows = std::mem::take(page);
            rows.iter().zip(on_all_cores(&rows, &work)).try_for_each(|(row, result)| visit(row, result))
        };
        let scanned = self.db.each(sql, params, &mut |row| {
            page.push(row.try_into()?);
            if page.len() == PAGE { finish_page(&mut page) } else { Ok(()) }
        });
        // The rows before one that cannot be read still count.
        finish_page(&mut page)?;
        scanned
    }

    /// The entries of each of these traces, oldest first.
    pub fn traces(&self, trace_ids: &BTreeSet<String>) -> Result<HashMap<String, Vec<Entry>>> {
        let sql = format!("SELECT leaf FROM entries WHERE trace_id IN {} AND leaf != ''", key_list());
        let leaves: Vec<String> = self.rows_of_keys(&sql, &Vec::from_iter(trace_ids), |row| row.get(0))?;
        let mut traces: HashMap<String, Vec<Entry>> = HashMap::new();
        for entry in on_all_cores(&leaves, |leaf| parse(leaf)) {
            let entry = entry?;
            traces.entry(entry.envelope.header.trace_id.clone()).or_default().push(entry);
        }
        for entries in traces.values_mut() {
            entries.sort_by_key(|entry| entry.index);
        }
        Ok(traces)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_their_items() {
        for length in [0, 1, 2 * LEAST_SHARE - 1, 2 * LEAST_SHARE, 2 * LEAST_SHARE + 1, PAGE + 1] {
            let items: Vec<usize> = (0..length).collect();
            assert_eq!(on_all_cores(&items, |item| item + 1), (1..=length).collect::<Vec<_>>());
        }
    }
}
