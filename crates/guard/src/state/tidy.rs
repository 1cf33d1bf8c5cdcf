//! Deletes what has not been used for long.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::{Snapshot, blobs, pins, pins_database};

const DAY: Duration = Duration::from_hours(24);
/// How long plans, edits and cached results are kept after their last use.
const KEPT: Duration = Duration::from_hours(14 * 24);

fn is_older(file: &Path, age: Duration) -> bool {
    fs::metadata(file).and_then(|it| it.modified()).is_ok_and(|time| time.elapsed().is_ok_and(|since| since > age))
}

fn files_in(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Does nothing if it has run in the last day.
pub fn daily(snapshot: &Snapshot) -> Result<()> {
    let mark = snapshot.folder.join("tidied");
    let is_due = is_older(&mark, DAY);
    if is_due || !mark.exists() {
        fs::write(mark, snapshot.now.to_string())?;
    }
    let (true, Some(connection)) = (is_due, snapshot.shared()) else { return Ok(()) };
    let oldest = snapshot.now - KEPT.as_millis() as i64;
    connection.execute("DELETE FROM plans WHERE touched < ?", [oldest])?;
    connection.execute("DELETE FROM edits WHERE time < ?", [oldest])?;

    let plans = snapshot.all_plans();
    let standings = plans.iter().flat_map(|plan| &plan.standing);
    let shown = standings.flat_map(|standing| standing.files.values().copied().chain(standing.call));
    let edited = snapshot.edits_since(0).into_iter().flat_map(|edit| [edit.before, edit.after]);
    let mut in_use: HashSet<_> = shown.chain(edited).map(|hash| hash.to_string()).collect();
    for file in files_in(snapshot.folder.join("pins")).filter(|file| file.extension().is_some_and(|it| it == "db")) {
        let id = file.file_stem().unwrap_or_default().to_string_lossy();
        let database = pins_database(&snapshot.folder, &id);
        if is_older(&file, KEPT) && plans.iter().all(|plan| plan.id != id) {
            database.remove();
        } else if let Ok(hashes) = database.open().and_then(|connection| pins::texts_in_use(&connection)) {
            in_use.extend(hashes.iter().map(ToString::to_string));
        }
    }
    for file in files_in(snapshot.folder.join(blobs::TEXTS)) {
        if !in_use.contains(&*file.file_name().unwrap_or_default().to_string_lossy()) && is_older(&file, DAY) {
            _ = fs::remove_file(file);
        }
    }
    for file in files_in(snapshot.folder.join(blobs::CACHE)).filter(|file| is_older(file, KEPT)) {
        _ = fs::remove_file(file);
    }
    Ok(())
}
