//! `nexus log audit`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nexus_evidence::{Checkpoint, Entry, summary};
use nexus_store::{Error, Log};
use serde::Deserialize;
use serde_json::json;

use crate::terminal::{self, BAD, GOOD, Output, one_line};
use crate::{Outcome, home, input};

/// Checks the entries, the content and the balances.
pub fn audit(log: &Log, earlier: &[String]) -> nexus_store::Result<Checkpoint> {
    let checkpoint = log.audit(earlier)?;
    match nexus_network::money::audit(log) {
        Ok(_) => Ok(checkpoint),
        Err(nexus_network::Error::Store(cause)) => Err(cause),
        Err(other) => Err(Error::Damaged(other.to_string())),
    }
}

/// JSON that has a checkpoint: a pack, a period's pack, or what `log checkpoint --json` prints.
#[derive(Deserialize)]
struct Holder {
    checkpoint: Option<String>,
    period: Option<Box<Holder>>,
}

/// A checkpoint's note, from a file of its own or from JSON that has it.
fn earlier_note(path: &Path) -> Result<String> {
    let text = input::text(path)?;
    let holder = serde_json::from_str::<Holder>(&text).ok();
    let inside = holder.and_then(|holder| holder.checkpoint.or_else(|| holder.period?.checkpoint));
    let note = inside.unwrap_or_else(|| text.trim().lines().map(|line| line.trim_end().to_owned() + "\n").collect());
    Checkpoint::read_unsigned(&note)
        .with_context(|| format!("{} is neither a checkpoint nor a pack", input::name(path)))?;
    Ok(note)
}

/// The log's checkpoint, and the losses that it records.
fn audit_project(earlier: &[String]) -> Result<(Checkpoint, Vec<Entry>)> {
    home::open_unchecked()?.read(|log| {
        let checkpoint = audit(log, earlier)?;
        match log.check_keys() {
            Ok(()) => {}
            Err(Error::Refused(cause)) if log.has_signing_key()? => return Err(Error::Damaged(cause).into()),
            // An auditor may be given the database without its keys.
            Err(cause) => terminal::warning(&format!("the entries were audited, but not the keys or the content: {cause}")),
        }
        if checkpoint.size > 0 && earlier.is_empty() && !log.has_high_water_mark()? {
            terminal::warning(
                "this home has no high-water mark of this log, so a rollback would not show. Name a checkpoint or a pack \
                 with --against",
            );
        }
        Ok((checkpoint, log.losses()?))
    })
}

pub fn run(against: &[PathBuf], out: &mut Output) -> Result<Outcome> {
    let earlier: Vec<_> = against.iter().map(|path| earlier_note(path)).collect::<Result<_>>()?;
    let (Checkpoint { origin, size, root }, losses) = match audit_project(&earlier) {
        Ok(audited) => audited,
        Err(cause) => {
            let Some(Error::Damaged(fault)) = cause.downcast_ref() else { return Err(cause) };
            out.result(
                &json!({ "intact": false, "fault": fault }),
                format!("{BAD}damaged{BAD:#}: {}", one_line(fault)),
            )?;
            return Ok(Outcome::NotGreen);
        }
    };
    let mut lines = format!("{GOOD}intact{GOOD:#}: all {size} entries are as {origin} signed them");
    let mut recorded = Vec::new();
    for Entry { envelope, index, time, .. } in &losses {
        let summary = summary::of(envelope);
        lines += &format!("\nA loss is on record: at {time}, {summary} (entry {index}).");
        recorded.push(json!({ "index": index, "time": time, "summary": summary }));
    }
    out.result(&json!({ "intact": true, "did": origin, "entries": size, "root": root, "losses": recorded }), lines)?;
    Ok(Outcome::Green)
}
