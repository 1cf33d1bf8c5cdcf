//! The log as rows with totals, and its trends.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use nexus_network::Id;
use nexus_network::money::Wallet;
use nexus_report::{Item, Tally, Timeline, TimelineFilter, narrate, parse_time};
use nexus_store::Log;

use crate::api::{Api, Call, STAFF};
use crate::failure::{Failure, Outcome};
use crate::service::page_size;

/// How long one request reads entries that this node has not seen, before it answers with what it has.
const READING_TIME: Duration = Duration::from_millis(200);
const MOST_SPANS: usize = 100;
const QUERY_CHARS: usize = 512;

inputs! {
    TimelineQuery {
        /// Words that each row must have, in any order: names, outcomes, ids.
        q: Option<String>,
        /// `call`, or the kind of an entry that is no part of a call.
        kind: Option<String>,
        agent: Option<String>,
        tool: Option<String>,
        /// A call's outcome, a verdict, or the step of a plan.
        outcome: Option<String>,
        /// Only rows from this time on, such as 2026-01-01T09:00:00Z.
        since: Option<String>,
        /// Only rows before this time.
        until: Option<String>,
        /// The `next` of the page before.
        before: Option<u64>,
        limit: Option<u32>,
    }
    TrendQuery {
        /// Times in order, parted by commas. There is one span from each to the next.
        times: String,
    }
}

outputs! {
    /// How much of the log a result covers.
    Coverage {
        /// Until this is 0 the result lacks that many entries, and each request reads more of them.
        unread_entries: u64,
        /// Rows from before this time are in an archive pack.
        archived_before: Option<String>,
        /// The node has no room for rows from before this time. `GET /api/calls` has their calls.
        full_before: Option<String>,
    }
    CallRow {
        agent: String,
        tool: String,
        outcome: &'static str,
        /// A decimal.
        cost: String,
        server: Option<String>,
        /// The code of a refusal.
        reason: Option<String>,
        decided_by: Option<String>,
    }
    /// A tool call with all its entries, or one other entry.
    TimelineRow {
        index: u64,
        time: String,
        trace_id: String,
        kind: &'static str,
        call: Option<CallRow>,
        /// What an entry says.
        summary: Option<String>,
    }
    Sums {
        rows: u64,
        /// By kind (`call`, `verdict` or `plan`), how many have each outcome.
        outcomes: BTreeMap<&'static str, BTreeMap<String, u64>>,
        /// What the calls cost, as a decimal.
        cost: String,
        /// What providers were paid, less what rulings took back, as a decimal.
        credits_paid: String,
    }
    FilterChoices {
        kinds: Vec<String>,
        agents: Vec<String>,
        tools: Vec<String>,
        outcomes: Vec<String>,
    }
    TimelinePage {
        rows: Vec<TimelineRow>,
        next: Option<u64>,
        /// Of all pages.
        totals: Sums,
        /// `q` has an id, and only the newest entries with it were found.
        may_miss_ids: bool,
        choices: FilterChoices,
        coverage: Coverage,
    }
    Trends {
        spans: Vec<Sums>,
        coverage: Coverage,
    }
}

impl From<nexus_evidence::calls::Call> for CallRow {
    fn from(call: nexus_evidence::calls::Call) -> Self {
        Self {
            agent: call.agent,
            tool: call.tool,
            outcome: call.outcome.as_str(),
            cost: call.cost.normalize().to_string(),
            server: call.server,
            reason: call.reason,
            decided_by: call.decided_by,
        }
    }
}

/// Every party has a wallet, which keeps its name after it has left.
pub(super) fn name_of(log: &Log, id: &str) -> Option<String> {
    let wallet = Wallet::of(log, id.parse::<Id>().ok()?).ok()?;
    Some(wallet.agent_name.clone())
}

impl TimelineRow {
    fn of(log: &Log, item: Item) -> Self {
        match item {
            Item::Call(call) => Self {
                index: call.index,
                time: call.time.clone(),
                trace_id: call.trace_id.clone(),
                kind: "call",
                call: Some(CallRow::from(*call)),
                summary: None,
            },
            Item::Entry(entry) => Self {
                index: entry.index,
                summary: Some(narrate(&entry.envelope, &|id| name_of(log, id))),
                time: entry.time,
                kind: entry.envelope.header.kind.as_str(),
                trace_id: entry.envelope.header.trace_id.clone(),
                call: None,
            },
        }
    }
}

impl From<Tally<'_>> for Sums {
    fn from(tally: Tally) -> Self {
        let mut outcomes = BTreeMap::new();
        for (kind, counts) in tally.outcomes {
            outcomes.insert(kind, counts.into_iter().map(|(outcome, count)| (outcome.to_owned(), count)).collect());
        }
        Self {
            rows: tally.rows,
            outcomes,
            cost: tally.cost.normalize().to_string(),
            credits_paid: tally.credits_paid.normalize().to_string(),
        }
    }
}

pub(super) fn time(text: &str) -> Outcome<Timestamp> {
    parse_time(text, &TimeZone::UTC).map_err(Failure::invalid)
}

/// Runs `work` on the project's timeline, once that has read on for a moment. `since` is where the result begins.
async fn with_timeline<T: Send + 'static>(
    call: Call,
    since: Option<Timestamp>,
    work: impl FnOnce(&Timeline, &Log, Coverage) -> nexus_store::Result<T> + Send + 'static,
) -> Outcome<T> {
    // Taken first, so that those who wait for it hold no connection, and each sees the log no shorter than the last did.
    let mut timeline = call.project.timeline.clone().lock_owned().await;
    let read = call.project.writer.read(move |log| {
        let started = Instant::now();
        let unread_entries = timeline.catch_up(log, &|id| name_of(log, id), || started.elapsed() < READING_TIME)?;
        let if_reached = |start: Option<Timestamp>| {
            start.filter(|start| since.is_none_or(|since| since < *start)).map(|start| start.to_string())
        };
        let coverage = Coverage {
            unread_entries,
            archived_before: if_reached(log.pruned()?.until),
            full_before: if_reached(timeline.full_since()),
        };
        work(&timeline, log, coverage)
    });
    Ok(read.await?)
}

async fn page(call: Call, query: TimelineQuery) -> Outcome<TimelinePage> {
    let filter = TimelineFilter {
        since: query.since.as_deref().map(time).transpose()?,
        until: query.until.as_deref().map(time).transpose()?,
        kind: query.kind,
        agent: query.agent,
        tool: query.tool,
        outcome: query.outcome,
        words: query.q.unwrap_or_default().chars().take(QUERY_CHARS).collect(),
    };
    with_timeline(call, filter.since, move |timeline, log, coverage| {
        let found = timeline.find(log, &filter, query.before, page_size(query.limit, 25).min(200))?;
        let choices = timeline.choices();
        let list = |names: std::collections::BTreeSet<&str>| names.into_iter().map(str::to_owned).collect();
        Ok(TimelinePage {
            rows: found.items.into_iter().map(|item| TimelineRow::of(log, item)).collect(),
            next: found.next,
            totals: found.tally.into(),
            may_miss_ids: found.may_miss_ids,
            choices: FilterChoices {
                kinds: list(choices.kinds),
                agents: list(choices.agents),
                tools: list(choices.tools),
                outcomes: list(choices.outcomes),
            },
            coverage,
        })
    })
    .await
}

async fn trends(call: Call, TrendQuery { times }: TrendQuery) -> Outcome<Trends> {
    let times = times.split(',').map(time).collect::<Outcome<Vec<_>>>()?;
    if !(2..=MOST_SPANS + 1).contains(&times.len()) || !times.is_sorted() {
        return Err(Failure::invalid(format!("`times` needs 2 to {} times, in order", MOST_SPANS + 1)));
    }
    with_timeline(call, times.first().copied(), move |timeline, _, coverage| {
        Ok(Trends { spans: timeline.tallies(&times).into_iter().map(Sums::from).collect(), coverage })
    })
    .await
}

pub fn add(api: &mut Api) {
    api.add(("GET /api/evidence/timeline", STAFF, "Filter the log, with one row for each call, newest first"), page);
    api.add(("GET /api/evidence/trends", STAFF, "Count calls, verdicts, blocks and spending over time"), trends);
}
