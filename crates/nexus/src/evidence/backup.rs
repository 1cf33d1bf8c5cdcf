//! `nexus backup` and `nexus restore`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use nexus_store::{Copied, Log, Place, Source, copy_home};
use serde_json::json;

use super::audit::audit;
use crate::terminal::{BAD, Output, one_line};
use crate::{Outcome, home};

fn audit_copy(log: &Log) -> nexus_store::Result<()> {
    audit(log, &[]).map(drop)
}

pub fn backup(folder: &Path, out: &mut Output) -> Result<Outcome> {
    home::expect_unused(folder)?;
    let copied = copy_home(Source::Home, &home::root()?, &Place::in_folder(folder), &audit_copy);
    if copied.is_err() {
        // What was written is of no use, and may have filled the disk. The marker stays if this fails too.
        _ = remove_unfinished(folder);
    }
    report(copied.context("no backup was made")?, out)
}

/// Empties a folder that was empty before the backup. The database goes first, so that what is left is never a home.
fn remove_unfinished(folder: &Path) -> std::io::Result<()> {
    _ = fs::remove_file(folder.join("nexus.db"));
    for file in folder.read_dir()? {
        let path = file?.path();
        if path.is_dir() { fs::remove_dir_all(path)? } else { fs::remove_file(path)? }
    }
    Ok(())
}

pub fn restore(folder: &Path, out: &mut Output) -> Result<Outcome> {
    ensure!(folder.join("nexus.db").is_file(), "{} is not a backup: it has no nexus.db", folder.display());
    let target = home::root()?;
    let is_same = target.database_url.is_none() && target.folder.canonicalize().ok() == folder.canonicalize().ok();
    ensure!(!is_same, "that is the home in use: set NEXUS_HOME or NEXUS_DATABASE_URL to where it should go");
    let copied = copy_home(Source::Backup, &Place::in_folder(folder), &target, &audit_copy);
    report(copied.with_context(|| format!("cannot restore {}", folder.display()))?, out)
}

fn report(projects: Vec<Copied>, out: &mut Output) -> Result<Outcome> {
    let mut outcome = Outcome::Green;
    for Copied { project, entries, was_kept, loss } in projects {
        let mut row = json!({ "project": project, "entries": entries, "kept": was_kept });
        let mut line = if was_kept {
            format!("{project}: kept as it is, with {entries} entries")
        } else {
            format!("{project}: copied and audited {entries} entries")
        };
        if let Some(loss) = loss {
            line += &format!("\n{BAD}damaged{BAD:#}: {}", one_line(&loss));
            row["fault"] = loss.into();
            outcome = Outcome::NotGreen;
        }
        out.result(&row, line)?;
    }
    Ok(outcome)
}
