//! What people write: reasons, rulings and descriptions.
//!
//! Such text is the encrypted content of an entry, so that `nexus log erase` removes it. A record has only the entry's index.

use std::collections::HashSet;

use nexus_evidence::body::Step;
use nexus_store::{By, Log, Record, Store};

use crate::money::{Review, ReviewKind, Transfer};
use crate::registry::Claim;
use crate::trust::Slash;
use crate::{Refusal, Result, Time, require};

const TEXT_BYTES: usize = 2_000;

pub(crate) fn check(text: &str) -> Result<()> {
    require(text.len() <= TEXT_BYTES, Refusal::Invalid, "a reason has at most 2,000 bytes")
}

/// The text that an entry keeps, which is empty once it is erased. With no entry, it is what the record has itself.
pub(crate) fn read(log: &Log, entry: Option<u64>, own: &str) -> Result<String> {
    let Some(index) = entry else { return Ok(own.to_owned()) };
    let content = log.contents_at(index)?.pop();
    Ok(content.map(|content| String::from_utf8_lossy(&content.data).into_owned()).unwrap_or_default())
}

/// A record that points at free text.
pub trait HasText: Sized {
    /// The record as it is shown, with whatever text has not been erased.
    fn with_text(&self, log: &Log) -> Result<Self>;

    fn all_with_text(records: &[std::sync::Arc<Self>], log: &Log) -> Result<Vec<Self>> {
        records.iter().map(|record| record.with_text(log)).collect()
    }
}

impl HasText for Review {
    fn with_text(&self, log: &Log) -> Result<Self> {
        let reason = read(log, self.reason_entry, &self.reason)?;
        let ruling = read(log, self.ruling_entry, &self.ruling)?;
        Ok(Self { reason, ruling, ..self.clone() })
    }
}

impl HasText for Slash {
    fn with_text(&self, log: &Log) -> Result<Self> {
        Ok(Self { reason: read(log, self.reason_entry, &self.reason)?, ..self.clone() })
    }
}

impl HasText for Transfer {
    fn with_text(&self, log: &Log) -> Result<Self> {
        Ok(Self { description: read(log, self.description_entry, &self.description)?, ..self.clone() })
    }
}

impl HasText for Claim {
    fn with_text(&self, log: &Log) -> Result<Self> {
        Ok(Self { description: read(log, self.description_entry, &self.description)?, ..self.clone() })
    }
}

/// The steps whose text is to go. A record was written at the same moment as its step's entry, for the same request.
struct Erased {
    steps: HashSet<(i64, String)>,
    before: Option<Time>,
}

impl Erased {
    fn of(log: &Log, traces: &[String], before: Option<Time>) -> Result<Self> {
        let mut steps = HashSet::new();
        for trace_id in traces.iter().filter(|_| before.is_none()) {
            for entry in log.trace(trace_id)? {
                let Ok(Step { facts: Some(facts), .. }) = serde_json::from_str(entry.envelope.as_json()) else {
                    continue;
                };
                let Ok(Time(time)) = entry.time.parse() else { continue };
                steps.insert((time, facts["request_id"].as_str().unwrap_or_default().to_owned()));
            }
        }
        Ok(Self { steps, before })
    }

    /// Empties `text` if it was written by one of the steps. Returns whether there was any.
    fn clear(&self, text: &mut String, written_at: Time, request_id: &str) -> bool {
        let is_erased = !text.is_empty()
            && (self.before.is_some_and(|before| written_at < before)
                || self.steps.contains(&(written_at.0, request_id.to_owned())));
        if is_erased {
            text.clear();
        }
        is_erased
    }
}

/// Removes the text that records of database version 1 have in plain: that of these traces, or all from before a time.
pub fn erase_from_records(store: &mut Store, traces: &[String], before: Option<Time>) -> Result<()> {
    let erased = store.read(|log| Erased::of(log, traces, before))?;
    clear_table(store, |review: &mut Review| {
        let had_reason =
            review.kind != ReviewKind::Hold && erased.clear(&mut review.reason, review.created_at, &review.request_id);
        let ruled_at = review.resolved_at.unwrap_or(review.created_at);
        erased.clear(&mut review.ruling, ruled_at, &review.request_id) || had_reason
    })?;
    clear_table(store, |slash: &mut Slash| erased.clear(&mut slash.reason, slash.created_at, &slash.request_id))?;
    clear_table(store, |transfer: &mut Transfer| {
        erased.clear(&mut transfer.description, transfer.created_at, &transfer.request_id)
    })
}

/// The search holds up no writer, since a table may be large and few of its records have text.
fn clear_table<T: Record>(store: &mut Store, clear: impl Fn(&mut T) -> bool) -> Result<()> {
    let mut numbers = Vec::new();
    store.read(|log| {
        let mut before = Some(log.last_number_of_version_1()? + 1);
        while before.is_some() {
            let (with_text, next) = log.page(By::Nothing, before, 2_000, |record: &T| clear(&mut record.clone()))?;
            numbers.extend(with_text.iter().map(|record| record.number()));
            before = next;
        }
        Ok::<_, nexus_store::Error>(())
    })?;
    if numbers.is_empty() {
        return Ok(());
    }
    store.write(|tx| {
        for number in numbers {
            if let Some(record) = tx.get::<T>(number)? {
                let mut record = T::clone(&record);
                clear(&mut record);
                tx.put(record)?;
            }
        }
        Ok(())
    })
}
