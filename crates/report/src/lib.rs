//! The log's tool calls as other systems take them: rows, CSV, OpenTelemetry spans, and counts for metrics. With its
//! other entries they make the timeline that the dashboard filters.

mod counts;
mod csv;
mod narration;
pub mod otlp;
mod time;
mod timeline;

pub use counts::Counts;
pub use narration::{Names, narrate};
use nexus_evidence::calls::{Call, Outcome};
use nexus_store::{CallCursor, CallFilter, Log, Result};
pub use time::{BadTime, day_of, parse_time};
pub use timeline::{Choices, Found, Item, Tally, Timeline, TimelineFilter};

pub use self::csv::{csv_heading, csv_rows};

/// Which calls to report.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// What the log's indexes can find.
    pub filter: CallFilter,
    /// Only those with this outcome.
    pub outcome: Option<Outcome>,
}

impl Query {
    /// Some of the calls from after `cursor`, oldest first, and the next cursor if there may be more.
    pub fn page(&self, log: &Log, cursor: Option<CallCursor>) -> Result<(Vec<Call>, Option<CallCursor>)> {
        let (mut calls, next) = log.calls(&self.filter, cursor)?;
        calls.retain(|call| self.outcome.is_none_or(|outcome| call.outcome == outcome));
        Ok((calls, next))
    }

    /// Visits every page.
    pub fn each_page<E: From<nexus_store::Error>>(
        &self,
        log: &Log,
        mut visit: impl FnMut(Vec<Call>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut cursor = None;
        loop {
            let (calls, next) = self.page(log, cursor)?;
            visit(calls)?;
            if next.is_none() {
                return Ok(());
            }
            cursor = next;
        }
    }

    /// The time before which calls have moved to an archive, if the query reaches back past it.
    pub fn archived_before(&self, log: &Log) -> Result<Option<jiff::Timestamp>> {
        Ok(log.pruned()?.until.filter(|until| self.filter.since.is_none_or(|since| since < *until)))
    }
}
