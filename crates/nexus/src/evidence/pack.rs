//! `nexus pack`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use nexus_anchor::Checker;
use nexus_evidence::pack::{self, Check, Report};
use nexus_evidence::{Invalid, Part};
use serde_json::json;

use super::{join_trust, summary};
use crate::terminal::{BAD, DOUBTFUL, GOOD, Output, one_line};
use crate::{Outcome, home, input, model, verify};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print one trace as a Dispute Pack, which a stranger can check offline
    Export {
        /// The trace's id, its request's, or `last`
        trace: String,
        /// Add the arguments and outputs, with their salts
        #[arg(long)]
        disclose: bool,
    },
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
        Command::Export { trace, disclose } => {
            let mut store = home::open_existing()?;
            home::recover(&mut store);
            let pack = store.read(|log| anyhow::Ok(log.export(&home::trace_id(log, &trace)?, disclose)?))?;
            out.document(&pack.unwrap_or_default())?;
            Ok(Outcome::Green)
        }
        Command::Verify(args) => {
            let report = check(&args)?;
            out.result(&json!({ "verified": report.is_verified(), "checks": report.checks }), render(&report))?;
            Ok(if report.is_verified() { Outcome::Green } else { Outcome::NotGreen })
        }
    }
}

fn check(args: &Verify) -> Result<Report> {
    let mut anchors = Checker::default();
    anchors.nodes.clone_from(&args.rpc);
    for path in &args.tsa_root {
        anchors.trust(&input::bytes(path)?).with_context(|| input::name(path))?;
    }
    let mut report =
        pack::check(&input::text(&args.file)?, &join_trust(&args.trust)?).with_context(|| input::name(&args.file))?;
    // Nothing is looked up or run for a pack that does not hold.
    if report.is_verified() {
        let anchored = report.anchors.iter();
        report.checks.extend(anchored.map(|anchored| anchors.check(&anchored.checkpoint, &anchored.anchor)));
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
    let line = |envelope: &nexus_evidence::Envelope| {
        let header = &envelope.header;
        format!("\n  {}", one_line(&format!("{}  {:<15}  {}", header.timestamp, header.kind, summary::of(envelope))))
    };
    format!("{checks}\n{GOOD}verified{GOOD:#}{}", report.envelopes.iter().map(line).collect::<String>())
}
