//! `nexus pack`.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use jiff::{SignedDuration, Timestamp};
use nexus_anchor::Checker;
use nexus_evidence::body::Kind;
use nexus_evidence::pack::period::Summary;
use nexus_evidence::pack::{self, Check, Report};
use nexus_evidence::{Invalid, Part};
use nexus_store::{Log, PeriodExport};
use serde_json::json;

use super::{join_trust, local_time, summary};
use crate::terminal::{self, BAD, DOUBTFUL, GOOD, Output, count, one_line};
use crate::{Outcome, home, input, model, verify};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print one trace, or all of a period, as a pack that a stranger can check offline
    Export {
        /// The trace's id, its request's, or `last`
        #[arg(required_unless_present = "since", conflicts_with_all = ["since", "until"])]
        trace: Option<String>,
        /// Export every entry from this time on: 2026-01-01 in your time zone, or 2026-01-01T00:00:00Z
        #[arg(long, value_parser = local_time, value_name = "TIME")]
        since: Option<Timestamp>,
        /// And before this time. By default, now
        #[arg(long, value_parser = local_time, value_name = "TIME")]
        until: Option<Timestamp>,
        /// Add the arguments and outputs, with their salts
        #[arg(long)]
        disclose: bool,
    },
    /// Print one HTML file that checks a pack in a browser, with no network
    Checker,
    /// Check a pack, ours or of `@trustagentai/a2a-core` 0.5
    Verify(Verify),
}

#[derive(clap::Args)]
pub struct Verify {
    /// The pack; `-` is standard input
    file: PathBuf,
    /// The keys that you trust, from each signer's `nexus key export`; may be repeated
    #[arg(long, required = true, value_name = "KEYS")]
    trust: Vec<PathBuf>,
    /// An EVM node to confirm anchors with; may be repeated
    #[arg(long, value_name = "URL")]
    rpc: Vec<String>,
    /// PEM certificates of the time-stamp authorities that you trust; may be repeated
    #[arg(long, value_name = "FILE")]
    tsa_root: Vec<PathBuf>,
    /// A file that must be the one whose provenance the pack discloses
    #[arg(long, value_name = "FILE")]
    content: Option<PathBuf>,
    /// Judge a recorded verdict's case again, and compare
    #[arg(long)]
    replay: bool,
    #[command(flatten)]
    model: model::Args,
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    match command {
        Command::Export { trace, since, until, disclose } => {
            let mut store = home::open_existing()?;
            home::recover(&mut store);
            store.read(|log| match since {
                Some(since) => export_period(log, since, until, disclose, out),
                None => export_trace(log, &trace.unwrap_or_default(), disclose, out),
            })?;
            Ok(Outcome::Green)
        }
        Command::Checker => {
            std::io::stdout().write_all(nexus_server::checker::PAGE.as_bytes())?;
            Ok(Outcome::Green)
        }
        Command::Verify(args) => {
            let report = check(&args)?;
            let mut result = json!({ "verified": report.is_verified(), "checks": report.checks });
            if let Some(period) = report.period.as_ref().filter(|_| report.is_verified()) {
                result["period"] = json!(period);
            }
            out.result(&result, render(&report))?;
            Ok(if report.is_verified() { Outcome::Green } else { Outcome::NotGreen })
        }
    }
}

fn export_trace(log: &Log, given: &str, discloses: bool, out: &mut Output) -> Result<()> {
    let trace_id = home::trace_id(log, given)?;
    out.document(&log.export(&trace_id, discloses)?.unwrap_or_default())?;
    if discloses {
        let entries = log.trace(&trace_id)?;
        let mut pieces = 0;
        for entry in &entries {
            pieces += log.contents(entry)?.len();
        }
        if entries.iter().any(|entry| entry.envelope.header.kind == Kind::Erasure) {
            let what = if pieces == 0 { "nothing is left to disclose" } else { "only what came later is disclosed" };
            terminal::warning(&format!("the content of this trace was erased, so {what}"));
        } else if pieces == 0 {
            terminal::warning("this trace has no content, so nothing is disclosed");
        }
    }
    Ok(())
}

fn export_period(
    log: &Log,
    since: Timestamp,
    until: Option<Timestamp>,
    discloses: bool,
    out: &mut Output,
) -> Result<()> {
    // A pack must not seem to vouch for a time that is yet to come.
    let now = Timestamp::now() + SignedDuration::from_millis(1);
    ensure!(since < now, "--since is in the future");
    if until.is_some_and(|until| until > now) {
        terminal::warning("the period is not over, so the pack ends now");
    }
    let export = PeriodExport { since, until: until.unwrap_or(now).min(now), discloses, breaks_lines: !out.is_json() };
    let mut stdout = BufWriter::with_capacity(1 << 20, Escaping(std::io::stdout().lock()));
    let erased = log.export_period(export, &mut stdout)?;
    stdout.flush()?;
    if discloses && erased > 0 {
        terminal::warning(&format!(
            "the content of {} was erased, and is not disclosed",
            count(erased as usize, "call")
        ));
    }
    Ok(())
}

/// Writes JSON so that its strings cannot drive a terminal. Each write must be whole characters.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        match str::from_utf8(bytes) {
            Ok(json) if bytes.iter().any(|byte| *byte >= 0x7f) => {
                self.0.write_all(terminal::escaped(json).as_bytes())?
            }
            _ => self.0.write_all(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.0.flush()
    }
}

fn check(args: &Verify) -> Result<Report> {
    let mut anchors = Checker::default();
    anchors.nodes.clone_from(&args.rpc);
    for path in &args.tsa_root {
        anchors.trust(&input::bytes(path)?).with_context(|| input::name(path))?;
    }
    let report = pack::check_stream(input::stream(&args.file)?, &join_trust(&args.trust)?, &mut |_| {});
    let mut report = report.with_context(|| input::name(&args.file))?;
    let is_for_trace = args.replay || args.content.is_some();
    ensure!(report.period.is_none() || !is_for_trace, "--replay and --content are for the pack of one trace");
    // Nothing is looked up or run for a pack that does not hold.
    if report.is_verified() {
        let anchored = report.anchors.iter();
        report.checks.extend(anchored.map(|anchored| anchors.check(&anchored.checkpoint, &anchored.anchor)));
        if report.anchors.is_empty() && !(args.rpc.is_empty() && args.tsa_root.is_empty()) {
            let detail = "the pack has no anchor, so nothing outside its log vouches for its times".to_owned();
            report.checks.push(Check { name: "anchor", status: pack::Outcome::Unchecked, detail });
        }
        if let Some(path) = &args.content {
            let file = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            let mut disclosed = report
                .pack
                .iter()
                .flat_map(|pack| &pack.disclosures)
                .filter_map(|disclosure| disclosure.content().ok());
            let is_signed = disclosed.any(|content| content.part == Part::Artefact && content.data == file);
            let fault = || Invalid("the pack discloses no provenance for this file".to_owned());
            report.add(
                "provenance",
                is_signed.then(|| "the signer says that the file came from this call".to_owned()).ok_or_else(fault),
            );
        }
        if args.replay {
            let replayed = verify::record::replay(report.pack.as_ref(), &args.model)?;
            report.checks.push(replayed);
        }
    }
    Ok(report)
}

fn render(report: &Report) -> String {
    let check = |Check { name, status, detail }: &Check| {
        let (style, word) = match status {
            pack::Outcome::Ok => (GOOD, "ok"),
            pack::Outcome::Failed => (BAD, "FAILED"),
            pack::Outcome::Unchecked => (DOUBTFUL, "unchecked"),
        };
        format!("{style}{word:>9}{style:#}  {name:<12}  {}\n", one_line(detail))
    };
    let checks: String = report.checks.iter().map(check).collect();
    if !report.is_verified() {
        return format!("{checks}\n{BAD}not verified{BAD:#}");
    }
    if let Some(period) = &report.period {
        let Summary { did, since, until, entries, totals, losses } = period;
        let losses: String = losses.iter().map(|loss| format!("\n  a loss is on record: {}", one_line(loss))).collect();
        let span = one_line(&format!("from {since} until {until}, the log of {did} has {entries} entries"));
        return format!("{checks}\n{GOOD}verified{GOOD:#}\n  {span}\n  {totals}{losses}");
    }
    let line = |envelope: &nexus_evidence::Envelope| {
        let header = &envelope.header;
        format!("\n  {}", one_line(&format!("{}  {:<15}  {}", header.timestamp, header.kind, summary::of(envelope))))
    };
    format!("{checks}\n{GOOD}verified{GOOD:#}{}", report.envelopes.iter().map(line).collect::<String>())
}
