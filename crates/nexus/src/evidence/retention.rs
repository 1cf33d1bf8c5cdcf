//! `nexus log retain` and `nexus log prune`, and erasing old content in the background.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::{SignedDuration, Timestamp};
use nexus_evidence::Digest;
use nexus_evidence::pack::{self, period};
use nexus_store::Store;
use serde_json::json;
use sha2::{Digest as _, Sha256};

use super::retention_clock::Clock;
use crate::home;
use crate::terminal::{self, Output, count};

/// Written after each round, so that proxies that come and go keep to the interval. It holds the [`Clock`].
const STAMP: &str = "running/retained";
const INTERVAL: Duration = Duration::from_secs(3_600);
const POLL: Duration = Duration::from_secs(600);
/// How many traces one transaction erases, so that calls go on meanwhile.
const BATCH: usize = 1_000;

#[derive(clap::Args)]
pub struct Retain {
    /// Erase the arguments and outputs that are older than this, now and from now on
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    days: Option<u32>,
    /// Erase nothing unless asked
    #[arg(long, conflicts_with = "days")]
    forever: bool,
}

#[derive(clap::Args)]
pub struct Prune {
    /// Move the entries from before this time: 2026-01-01 in your time zone, or 2026-01-01T00:00:00Z
    #[arg(long, value_parser = super::local_time, value_name = "TIME")]
    before: Timestamp,
    /// The new file that gets them, as a pack that only you can read
    #[arg(long, value_name = "FILE")]
    archive: PathBuf,
    /// Leave their arguments and outputs out of the archive, and so lose those for good
    #[arg(long)]
    without_content: bool,
}

pub fn retain(Retain { days, forever }: Retain, out: &mut Output) -> Result<()> {
    let is_change = days.is_some() || forever;
    let mut store = if is_change { home::open()? } else { home::open_existing()? };
    let mut erased = 0;
    if is_change {
        store.set_retention(days)?;
        erased = erase_what_is_due(&mut store, Timestamp::now())?;
    }
    let days = store.read(|log| log.retention_days())?;
    let mut line = match days {
        Some(days) => {
            format!("Content is erased after {}, by whichever proxy or server runs.", count(days as usize, "day"))
        }
        None => "Content is kept until someone erases it.".to_owned(),
    };
    if erased > 0 {
        line += &format!(" Erased {} now.", count(erased, "piece"));
    }
    out.result(&json!({ "days": days, "erased": erased }), line)
}

fn erase_what_is_due(store: &mut Store, now: Timestamp) -> Result<usize> {
    let Some(days) = store.read(|log| log.retention_days())? else { return Ok(0) };
    let before = now - SignedDuration::from_hours(24 * i64::from(days));
    let mut traces = store.traces_with_content(before)?;
    // Later calls may rest on a policy's text.
    traces.retain(|trace_id| !trace_id.starts_with("urn:nexus:policy:"));
    let mut erased = 0;
    for some in traces.chunks(BATCH) {
        erased += nexus_server::erase(store, some, Some(before))?;
    }
    Ok(erased)
}

/// Erases what is due in this project, or in all of them, now and each hour. No call waits for this thread.
pub fn in_background(store: &mut Store, for_all_projects: bool) -> Result<()> {
    // Most homes have no setting, and a short-lived proxy should not open the database a second time to learn that.
    let may_be_due = for_all_projects || store.read(|log| log.retention_days())?.is_some();
    let place = store.place().clone();
    let round = move || {
        let places = if for_all_projects { Store::connect(&place)?.all_projects()? } else { vec![place.clone()] };
        for place in places {
            let stamp = place.home()?.path(STAMP);
            let age = stamp.metadata().ok().and_then(|stamp| stamp.modified().ok()?.elapsed().ok());
            if age.is_some_and(|age| age < INTERVAL) {
                continue;
            }
            let mut store = Store::connect(&place)?;
            if let Some(set_at) = store.read(|log| log.retention_set_at())?
                && let Some(_turn) = store.try_lock("retention")?
            {
                let mut clock = Clock::load(&stamp, set_at);
                erase_what_is_due(&mut store, clock.believed(Timestamp::now()))?;
                clock.save(&stamp)?;
            }
        }
        anyhow::Ok(())
    };
    std::thread::spawn(move || {
        if !may_be_due {
            std::thread::sleep(POLL);
        }
        loop {
            if let Err(cause) = round() {
                terminal::warning(&format!("erasing old content will be tried again: {cause:#}"));
            }
            std::thread::sleep(POLL);
        }
    });
    Ok(())
}

pub fn prune(Prune { before, archive, without_content }: Prune, out: &mut Output) -> Result<()> {
    ensure!(before <= Timestamp::now(), "--before is in the future");
    ensure!(!archive.exists(), "{} exists, and an archive is never overwritten", archive.display());
    let mut store = home::open_existing()?;
    home::recover(&mut store);
    let _turn = store.try_lock("pruning")?.context("another process is pruning now")?;

    let archive = std::path::absolute(archive)?;
    let folder = archive.parent().unwrap_or(&archive);
    let cannot_write = || format!("cannot write {}", archive.display());
    // It holds content in the clear, so one that a killed run leaves is in plain sight, and the next run replaces it.
    let partial = archive.with_added_extension("partial");
    _ = std::fs::remove_file(&partial);
    let name = partial.file_name().unwrap_or_default();
    let file = tempfile::Builder::new().prefix(name).rand_bytes(0).tempfile_in(folder).with_context(cannot_write)?;
    let mut writer = BufWriter::new(file.as_file());
    let before_index = store.read(|log| log.write_archive(before, !without_content, &mut writer))?;
    writer.flush().and_then(|()| file.as_file().sync_all()).with_context(cannot_write)?;
    drop(writer);
    check_archive(file.path(), &mut store)?;
    let hash = hash_of(file.path())?;
    file.persist_noclobber(&archive).with_context(cannot_write)?;
    nexus_store::sync_folder(folder).with_context(cannot_write)?;

    let pruned = store.prune(before, before_index, hash)?;
    let line = format!("moved {pruned} entries to {}. Keep it with your backups", archive.display());
    out.result(&json!({ "pruned": pruned, "archive": archive, "archive_hash": hash }), line)
}

/// Nothing leaves the log until its only other copy has been read back.
fn check_archive(path: &Path, store: &mut Store) -> Result<()> {
    let trust = store.read(|log| log.signed_state())?.0.trust();
    let report = period::check(File::open(path)?, &trust, &mut |_| {});
    // Other parties' keys are not at hand. Their signatures were checked as they came, and the tree holds them fast.
    let failed = report.checks.iter().find(|check| check.status == pack::Outcome::Failed && check.name != "signatures");
    match failed {
        Some(check) => anyhow::bail!("nothing was pruned, since the archive does not verify: {}", check.detail),
        None => Ok(()),
    }
}

fn hash_of(path: &Path) -> Result<Digest> {
    let mut file = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 1 << 20];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(Digest(hasher.finalize().into())),
            length => hasher.update(&buffer[..length]),
        }
    }
}
