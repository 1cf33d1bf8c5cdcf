//! `nexus policy`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp};
use nexus_evidence::body::Kind;
use nexus_evidence::calls::{self, Call};
use nexus_proxy::{Policy, Replay, Replayed};
use nexus_report::Query;
use nexus_store::{CallFilter, Error, Log, Search, Store};
use serde_json::json;

use super::local_time;
use crate::terminal::{self, BAD, DOUBTFUL, GOOD, Output, count, one_line};
use crate::{Outcome, home, input};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find mistakes in a policy, and list the logged calls that it would have refused or held
    Check {
        /// The policy, in TOML
        file: PathBuf,
        /// Only replay the calls from this time on
        #[arg(long, value_parser = local_time, value_name = "TIME")]
        since: Option<Timestamp>,
        /// Only replay the calls to the server of this name
        #[arg(long, value_name = "NAME")]
        server: Option<String>,
    },
    /// Print the text of a policy that a proxy has used
    Show {
        /// Its hash, or the start of it as `nexus log list` shows
        hash: String,
    },
}

pub fn read(path: &Path) -> Result<Policy> {
    Policy::parse(&input::text(path)?).with_context(|| format!("{} is not a usable policy", input::name(path)))
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    match command {
        Command::Check { file, since, server } => check(&read(&file)?, since, server.as_deref(), out),
        Command::Show { hash } => {
            let text = home::open_existing()?.read(|log| logged_text(log, &hash))?;
            out.result(&json!({ "policy": text }), terminal::inert(text.trim_end()))?;
            Ok(Outcome::Green)
        }
    }
}

fn logged_text(log: &Log, hash: &str) -> Result<String> {
    let mut search =
        Search { kind: Kind::PolicyText.to_string(), text: format!("urn:nexus:policy:{hash}"), before: None, limit: 1 };
    loop {
        let (found, next) = log.search(&search)?;
        if let Some(entry) = found.first() {
            let text = log.contents(entry)?.pop().context("the text of that policy has been erased")?;
            return Ok(String::from_utf8_lossy(&text.data).into_owned());
        }
        search.before = Some(next.with_context(|| format!("no proxy has used a policy {hash}"))?);
    }
}

/// How many calls would have met each fate.
#[derive(Default)]
struct Tally {
    calls: usize,
    refused: usize,
    newly_refused: usize,
    newly_allowed: usize,
    held: usize,
    unknown: usize,
}

fn check(policy: &Policy, since: Option<Timestamp>, server: Option<&str>, out: &mut Output) -> Result<Outcome> {
    let place = home::place()?;
    let mut store = match Store::existing(&place) {
        Err(Error::NoLog(_)) => None,
        opened => Some(home::explained(&place, opened)?),
    };
    let mut tools = Vec::new();
    let mut tally = Tally::default();
    let mut archived_before = None;
    if let Some(store) = &mut store {
        tools = store.read(|log| log.tools())?;
        // What was spent in the day before counts against the first calls' budgets.
        let day_before = since.map(|since| since.checked_sub(SignedDuration::from_hours(24)).unwrap_or(since));
        let is_asked_for = |call: &Call| since.zip(call.time.parse().ok()).is_none_or(|(since, time)| since <= time);
        let query = Query { filter: CallFilter { since: day_before, ..CallFilter::default() }, outcome: None };
        archived_before = store.read(|log| query.archived_before(log))?;
        let mut replay = Replay::new(policy);
        store.read(|log| {
            query.each_page(log, |mut calls| {
                calls.retain(|call| server.is_none() || call.server.as_deref() == server);
                for (call, replayed) in calls.iter().zip(replay.judge(log, &calls)?) {
                    if let Some(replayed) = replayed.filter(|_| is_asked_for(call)) {
                        show(call, replayed, &mut tally, out)?;
                    }
                }
                anyhow::Ok(())
            })
        })?;
    }

    tools.retain(|tool| server.is_none_or(|server| tool.server == server));
    let mut warnings = policy.warnings(&Vec::from_iter(tools.into_iter().map(|tool| tool.name)));
    if let Some(before) = archived_before {
        warnings.push(format!(
            "calls from before {before} are in an archive pack, so neither they nor what they spent is replayed. Set \
             --since to a day after that"
        ));
    }
    for warning in &warnings {
        out.result(&json!({ "warning": warning }), format!("{DOUBTFUL}warning{DOUBTFUL:#}: {}", one_line(warning)))?;
    }
    let Tally { calls, refused, newly_refused, newly_allowed, held, unknown } = tally;
    let is_green = warnings.is_empty() && newly_refused == 0 && unknown == 0;
    let (style, word) = if is_green { (GOOD, "ok") } else { (DOUBTFUL, "look again") };
    let replayed = match calls {
        0 => "There is no call to replay.".to_owned(),
        _ => format!(
            "Of {}, it would refuse {refused} ({newly_refused} newly), newly allow {newly_allowed}, and hold {held} for a \
             person. {unknown} cannot be judged.",
            count(calls, "call")
        ),
    };
    let summary = json!({
        "policy": policy.hash(), "warnings": warnings.len(), "calls": calls, "refused": refused,
        "newly_refused": newly_refused, "newly_allowed": newly_allowed, "held": held, "unknown": unknown,
    });
    out.result(&summary, format!("{style}{word}{style:#}: {}. {replayed}", count(warnings.len(), "warning")))?;
    Ok(if is_green { Outcome::Green } else { Outcome::NotGreen })
}

/// Counts a call, and prints it unless it went to the tool and would again.
fn show(call: &Call, replayed: Replayed, tally: &mut Tally, out: &mut Output) -> Result<()> {
    let was_refused = call.outcome == calls::Outcome::Refused;
    tally.calls += 1;
    let (style, would, reason, message) = match replayed {
        Replayed::Allowed if !was_refused => return Ok(()),
        Replayed::Allowed => {
            tally.newly_allowed += 1;
            (DOUBTFUL, "allow", None, format!("it was refused ({})", call.reason.as_deref().unwrap_or_default()))
        }
        Replayed::Refused(reason, message) => {
            tally.refused += 1;
            tally.newly_refused += usize::from(!was_refused);
            (BAD, "refuse", Some(reason), format!("{message} ({reason})"))
        }
        Replayed::Held(why) => {
            tally.held += 1;
            (DOUBTFUL, "hold", None, why)
        }
        Replayed::Unknown(why) => {
            tally.unknown += 1;
            (DOUBTFUL, "unknown", None, why.to_owned())
        }
    };
    let Call { time, agent, tool, outcome, trace_id, .. } = call;
    let row = json!({
        "time": time, "agent": agent, "tool": tool, "outcome": outcome, "trace_id": trace_id,
        "would": would, "reason": reason, "message": message,
    });
    out.result(
        &row,
        format!("{style}{would:<7}{style:#}  {}", one_line(&format!("{time}  {agent}  {tool}  {message}"))),
    )
}
