//! `nexus log`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use nexus_evidence::tree::Claim;
use nexus_evidence::{Checkpoint, Entry};
use nexus_store::{Error, Filter, Log};
use serde_json::{Value, json};

use super::cursor::Cursor;
use super::{audit, retention, summary};
use crate::terminal::{self, Output, STRONG, count, one_line};
use crate::{Outcome, home};

const FOLLOW_POLL: Duration = Duration::from_millis(200);

#[derive(clap::Subcommand)]
pub enum Command {
    /// List entries, oldest first
    List {
        /// Only those of this trace
        #[arg(long)]
        trace: Option<String>,
        /// Only those from this time on: 2026-03-15 (UTC) or 2026-03-15T09:00:00+01:00
        #[arg(long, value_parser = time, value_name = "TIME")]
        since: Option<Timestamp>,
        /// Only those before this time
        #[arg(long, value_parser = time, value_name = "TIME")]
        until: Option<Timestamp>,
        /// Only those after the entry with this index
        #[arg(long, value_name = "INDEX")]
        after: Option<u64>,
        /// Keep running, and print each new entry
        #[arg(long, conflicts_with = "until")]
        follow: bool,
        /// Go on from where the last run with this file stopped, and keep the place in it
        #[arg(long, value_name = "FILE", conflicts_with = "after")]
        cursor: Option<PathBuf>,
    },
    /// Show the entries of a trace in full
    Show {
        /// A trace's id, `last`, or an entry's index
        trace: String,
    },
    /// Check that no entry was edited, dropped, reordered or rolled back, and that the balances add up
    Audit {
        /// An earlier checkpoint, or a pack, that the log must extend; may be repeated
        #[arg(long, value_name = "FILE")]
        against: Vec<PathBuf>,
    },
    /// Let a log that has lost its latest entries go on, and sign the loss into it
    Resume {
        /// What happened. It is kept as erasable content
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Print the signed checkpoint, to keep somewhere else
    Checkpoint,
    /// Print an RFC 6962 proof against the current checkpoint
    #[group(required = true, multiple = false)]
    Prove {
        /// That it has the entry at this index
        #[arg(long, value_name = "INDEX")]
        entry: Option<u64>,
        /// That it extends the log of this many entries
        #[arg(long, value_name = "SIZE")]
        extends: Option<u64>,
    },
    /// Erase the arguments and outputs that are kept for disclosure. The log stays whole
    #[group(required = true, multiple = false)]
    Erase {
        /// The traces to erase the content of
        traces: Vec<String>,
        /// Or all content from before this time
        #[arg(long, value_parser = time, value_name = "TIME")]
        before: Option<Timestamp>,
    },
    /// See or set how long arguments and outputs are kept
    Retain(retention::Retain),
    /// Move old entries into an archive pack. The tree, later proofs, balances and audits still hold
    Prune(retention::Prune),
}

pub fn time(text: &str) -> Result<Timestamp> {
    Ok(nexus_report::parse_time(text, &jiff::tz::TimeZone::UTC)?)
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    match command {
        Command::List { trace, since, until, after, follow, cursor } => {
            let from_index = after.map_or(0, |index| index.saturating_add(1));
            let filter = Filter { trace_id: trace, since, until, from_index };
            if follow || cursor.is_some() {
                tail(filter, cursor, follow, out)?;
            } else {
                return read_what_is_left(|log| {
                    if let Some(until) = log.pruned()?.until.filter(|until| since.is_none_or(|since| since < *until)) {
                        terminal::warning(&format!("entries from before {until} have moved to an archive pack"));
                    }
                    log.scan(&with_trace_id(log, filter)?, |entry| list(&entry, out))
                });
            }
        }
        Command::Retain(args) => retention::retain(args, out)?,
        Command::Prune(args) => retention::prune(args, out)?,
        Command::Show { trace } => return read_what_is_left(|log| show(log, &trace, out)),
        Command::Audit { against } => return audit::run(&against, out),
        Command::Resume { reason } => {
            let mut store = home::open_unchecked()?;
            let resumption = store.resume(reason)?;
            let (history, _) = store.read(|log| log.signed_state())?;
            let own_keys = || history.keys().map(|(_, key)| key);
            if resumption.lost_checkpoint.as_ref().is_some_and(|note| Checkpoint::open(note, own_keys()).is_err()) {
                terminal::warning(
                    "a key rotation was among the lost entries. Rotate again, and hand out a new trust file. Keep the \
                     old one apart for packs of the lost entries: the two give one name to different keys",
                );
            }
            let advice =
                "Whatever the lost entries did is undone: repeat any revocation of a key or token, and any erasure.";
            out.result(&resumption, format!("Logged that {}.\n{advice}", summary::resumption(&resumption)))?;
        }
        Command::Checkpoint => {
            let note = home::open_existing()?.read(|log| log.publish())?;
            out.result(&json!({ "checkpoint": note }), note.trim_end())?;
        }
        Command::Prove { entry, extends } => {
            out.document(&home::open_existing()?.read(|log| prove(log, entry, extends))?.to_string())?
        }
        Command::Erase { traces, before } => {
            let mut store = home::open_existing()?;
            let traces = match before {
                Some(time) => {
                    [store.traces_with_content(time)?, store.read(|log| log.traces_with_lost_content(time))?].concat()
                }
                None => {
                    store.read(|log| traces.iter().map(|trace| home::trace_id(log, trace)).collect::<Result<_>>())?
                }
            };
            let erased = nexus_server::erase(&mut store, &traces, before)?;
            out.result(&json!({ "erased": erased }), format!("erased {} of content", count(erased, "piece")))?;
        }
    }
    Ok(Outcome::Green)
}

/// A log that has lost entries can still be read, but the command says so and is not green.
fn read_what_is_left(read: impl FnOnce(&Log) -> Result<()>) -> Result<Outcome> {
    let mut store = home::open_unchecked()?;
    let outcome = match store.check() {
        Ok(()) => {
            home::recover(&mut store);
            Outcome::Green
        }
        Err(damage @ Error::Damaged(_)) => {
            terminal::error(&damage.to_string());
            Outcome::NotGreen
        }
        Err(other) => return Err(other.into()),
    };
    store.read(read)?;
    Ok(outcome)
}

/// The filter with its trace's id in full.
fn with_trace_id(log: &Log, filter: Filter) -> Result<Filter> {
    let trace_id = filter.trace_id.as_ref().map(|given| home::trace_id(log, given)).transpose()?;
    Ok(Filter { trace_id, ..filter })
}

/// Prints each entry at least once: the cursor moves only after what it passes has been written.
fn tail(filter: Filter, cursor: Option<PathBuf>, follows: bool, out: &mut Output) -> Result<()> {
    let mut store = home::open_existing()?;
    let mut filter = store.read(|log| with_trace_id(log, filter))?;
    let mut cursor = cursor.map(|path| store.read(|log| Cursor::open(path, log))).transpose()?;
    if let Some(cursor) = &cursor {
        filter.from_index = cursor.next_index();
    }
    loop {
        home::recover(&mut store);
        store.read(|log| {
            let size = log.size()?;
            if size > filter.from_index {
                log.scan(&filter, |entry| list(&entry, out))?;
                out.flush()?;
                filter.from_index = size;
                if let Some(cursor) = &mut cursor {
                    cursor.advance(size, log)?;
                }
            }
            anyhow::Ok(())
        })?;
        if !follows {
            return Ok(());
        }
        std::thread::sleep(FOLLOW_POLL);
    }
}

fn list(Entry { envelope, index, time, .. }: &Entry, out: &mut Output) -> Result<()> {
    let (trace_id, kind, summary) = (&envelope.header.trace_id, envelope.header.kind.as_str(), summary::of(envelope));
    let line = one_line(&format!("{index:>5}  {time}  {trace_id}  {kind:<15}  {summary}"));
    out.result(&json!({ "trace_id": trace_id, "kind": kind, "time": time, "index": index, "summary": summary }), line)
}

fn entry_at(log: &Log, index: u64) -> Result<Entry> {
    match log.entry(index)? {
        Some(entry) => Ok(entry),
        None if index < log.pruned()?.before_index => bail!("entry {index} has moved to an archive pack"),
        None => bail!("there is no entry {index}"),
    }
}

fn show(log: &Log, given: &str, out: &mut Output) -> Result<()> {
    let entries = match given.parse() {
        Ok(index) => vec![entry_at(log, index)?],
        Err(_) => log.trace(&home::trace_id(log, given)?)?,
    };
    for entry in entries {
        let title =
            one_line(&format!("{} {}: {}", entry.index, entry.envelope.header.kind, summary::of(&entry.envelope)));
        let whole = terminal::inert(&format!("{:#}", json!(entry)));
        out.result(&entry, format!("{STRONG}{title}{STRONG:#}\n{whole}\n"))?;
    }
    Ok(())
}

fn prove(log: &Log, entry: Option<u64>, extends: Option<u64>) -> Result<Value> {
    let note = log.publish()?;
    let size = Checkpoint::read_unsigned(&note)?.size;
    Ok(match (entry, extends) {
        (Some(index), _) => {
            let leaf = entry_at(log, index)?.leaf()?;
            json!({
                "checkpoint": note, "index": index, "leaf": leaf,
                "proof": log.prove(Claim::Includes(index), size)?,
            })
        }
        (None, earlier) => {
            let earlier = earlier
                .filter(|earlier| (1..=size).contains(earlier))
                .with_context(|| format!("the log has {size} entries"))?;
            json!({ "checkpoint": note, "extends": earlier, "proof": log.prove(Claim::Extends(earlier), size)? })
        }
    })
}
