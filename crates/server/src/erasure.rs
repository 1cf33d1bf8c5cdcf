//! Erasing content, together with the copies of it that records have.

use jiff::Timestamp;
use nexus_network::{Result, Time, free_text};
use nexus_store::Store;

use crate::routes::forget_messages;

/// Erases the content of these traces, which with `before` are all that have content from before that time. Returns how
/// many pieces went.
pub fn erase(store: &mut Store, traces: &[String], before: Option<Timestamp>) -> Result<usize> {
    let before = before.map(|time| Time(time.as_millisecond()));
    free_text::erase_from_records(store, traces, before)?;
    store.write(|tx| forget_messages(tx, before, usize::MAX >> 1))?;
    // Last, since it also empties SQLite's write-ahead log of the old pages.
    Ok(store.erase(traces)?)
}
