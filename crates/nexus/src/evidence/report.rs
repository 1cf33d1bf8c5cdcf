//! `nexus report`.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use nexus_evidence::calls::{self, Call, Totals};
use nexus_report::{Query, csv_heading, csv_rows, day_of};
use nexus_store::{CallFilter, Log};
use serde_json::json;

use super::{local_time, local_zone};
use crate::terminal::{self, Output, STRONG, one_line};
use crate::{Outcome, home};

/// A longer name pushes its row's later cells to the right.
const WIDEST_NAME: usize = 32;

#[derive(clap::Args)]
pub struct Args {
    /// Only calls from this time on: 2026-01-01 in your time zone, or 2026-01-01T09:00:00Z
    #[arg(long, value_parser = local_time, value_name = "TIME")]
    since: Option<Timestamp>,
    /// Only calls before this time. A date's own day is left out
    #[arg(long, value_parser = local_time, value_name = "TIME")]
    until: Option<Timestamp>,
    /// Only this agent's, by its name or its DID as the report shows it
    #[arg(long)]
    agent: Option<String>,
    /// Only this tool's
    #[arg(long)]
    tool: Option<String>,
    /// completed, failed, refused, not-delivered, unknown, input-required, waiting or running
    #[arg(long)]
    outcome: Option<calls::Outcome>,
    /// Print the totals of each agent, tool or day, and no calls
    #[arg(long, value_enum, value_name = "GROUP")]
    by: Option<Group>,
    /// Print CSV
    #[arg(long, conflicts_with_all = ["by", "json"])]
    csv: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Group {
    Agent,
    Tool,
    Day,
}

pub fn run(Args { since, until, agent, tool, outcome, by, csv }: Args, out: &mut Output) -> Result<Outcome> {
    anyhow::ensure!(since.zip(until).is_none_or(|(since, until)| since < until), "--until must be after --since");
    let query = Query { filter: CallFilter { since, until, agent, tool }, outcome };
    let zone = local_zone()?;
    let mut store = home::open_existing()?;
    home::recover(&mut store);
    store.read(|log| {
        match by {
            Some(group) => print_groups(log, &query, group, &zone, out)?,
            None if csv => print_csv(log, &query, &zone, out)?,
            None => print_calls(log, &query, &zone, out)?,
        }
        for loss in log.losses()? {
            // What was lost came before the entry that records the loss.
            if since.is_none_or(|since| loss.time.parse().is_ok_and(|time: Timestamp| since <= time)) {
                terminal::warning(&format!(
                    "calls may be missing: at {}, {}",
                    loss.time,
                    super::summary::of(&loss.envelope)
                ));
            }
        }
        let Some(before) = query.archived_before(log)? else { return Ok(Outcome::Green) };
        terminal::warning(&format!("calls from before {before} are in an archive pack, and not in this report"));
        Ok(if since.is_some() || until.is_some() { Outcome::NotGreen } else { Outcome::Green })
    })
}

fn print_csv(log: &Log, query: &Query, zone: &TimeZone, out: &mut Output) -> Result<()> {
    out.remark(csv_heading().trim_end())?;
    query.each_page(log, |calls| {
        if calls.is_empty() { Ok(()) } else { out.remark(csv_rows(&calls, zone).trim_end_matches('\n')) }
    })
}

fn print_calls(log: &Log, query: &Query, zone: &TimeZone, out: &mut Output) -> Result<()> {
    let mut totals = Totals::default();
    let mut widths = None;
    query.each_page(log, |calls| {
        for call in &calls {
            let [agent, tool] = match widths {
                Some(widths) => widths,
                // The first page sets the columns, so that a long report needs no more memory than a short one.
                None => {
                    let widest = |name: fn(&Call) -> &String| {
                        calls
                            .iter()
                            .map(|call| name(call).chars().count())
                            .max()
                            .unwrap_or_default()
                            .clamp(5, WIDEST_NAME)
                    };
                    let [agent, tool] = *widths.insert([widest(|call| &call.agent), widest(|call| &call.tool)]);
                    let heading = format!(
                        "{:<19}  {:agent$}  {:tool$}  {:<14}  {:>10}  trace",
                        "time", "agent", "tool", "outcome", "cost"
                    );
                    out.remark(format!("{STRONG}{heading}{STRONG:#}"))?;
                    [agent, tool]
                }
            };
            totals.add(call);
            out.either(call, || row(call, zone, agent, tool))?;
        }
        anyhow::Ok(())
    })?;
    out.remark(format!("{STRONG}{totals}{STRONG:#}. Times are in {}.", zone.iana_name().unwrap_or("local time")))
}

fn row(call: &Call, zone: &TimeZone, agent_width: usize, tool_width: usize) -> String {
    let local = call.time.parse().map(|time| zone.to_datetime(time).strftime("%F %T").to_string());
    let mut line = format!(
        "{:<19}  {:agent_width$}  {:tool_width$}  {:<14}  {:>10}  {}",
        local.unwrap_or_default(),
        call.agent,
        call.tool,
        call.outcome,
        call.cost.normalize().to_string(),
        call.trace_id,
    );
    if let Some(reason) = &call.reason {
        line += &format!("  {reason}");
    }
    if let Some(person) = &call.decided_by {
        line += &format!("  decided by {person}");
    }
    one_line(&line)
}

fn print_groups(log: &Log, query: &Query, group: Group, zone: &TimeZone, out: &mut Output) -> Result<()> {
    let mut groups: BTreeMap<String, Totals> = BTreeMap::new();
    let mut all = Totals::default();
    query.each_page(log, |calls| {
        for call in calls {
            let name = match group {
                Group::Agent => call.agent.clone(),
                Group::Tool => call.tool.clone(),
                Group::Day => day_of(&call.time, zone),
            };
            groups.entry(name).or_default().add(&call);
            all.add(&call);
        }
        anyhow::Ok(())
    })?;
    let key = match group {
        Group::Agent => "agent",
        Group::Tool => "tool",
        Group::Day => "day",
    };
    let width = groups.keys().map(|name| name.chars().count()).max().unwrap_or_default().min(WIDEST_NAME);
    for (name, totals) in &groups {
        let mut object = json!(totals);
        object[key] = json!(name);
        out.result(&object, one_line(&format!("{name:width$}  {totals}")))?;
    }
    out.remark(format!("{STRONG}{all}{STRONG:#}"))
}
