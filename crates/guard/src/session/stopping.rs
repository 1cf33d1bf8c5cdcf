//! The check of all that a session has written, which runs at the end of each of its turns.
//!
//! Most of those files, and what they use, are as they were at the end of the turn before, and are not parsed again.

use std::collections::{BTreeMap, HashMap};

use nexus_surface::{Hash, Language};
use serde::{Deserialize, Serialize};

use super::Session;
use crate::code::Noting;
use crate::plan::Plan;
use crate::{Finding, history, text};

const NOTE: &str = "checked";

/// A file in which nothing was found.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Checked {
    /// The files that were read to check it, and their stamps as one.
    files: Vec<String>,
    stamps: Hash,
}

impl Session<'_, '_> {
    pub(super) fn recheck_written(&mut self, plan: &Plan) -> Vec<Finding> {
        let disk = &self.worktree.disk;
        let earlier: BTreeMap<String, Checked> = self.pins.note(NOTE).unwrap_or_default();
        let (mut checked, mut changed) = (BTreeMap::new(), Vec::new());
        let mut stamps = HashMap::new();
        for path in self.pins.written().into_iter().filter(|path| Language::of(path).is_some()) {
            let known = earlier.get(&path).filter(|known| {
                let stamp = |file: &String| {
                    *stamps.entry(file.clone()).or_insert_with(|| text::stamp(&disk.repo.root().join(file)))
                };
                combined(known.files.iter().map(stamp)) == Some(known.stamps)
            });
            match known {
                Some(known) => _ = checked.insert(path, known.clone()),
                None => changed.push(path),
            }
        }
        if changed.is_empty() {
            return Vec::new();
        }

        let mut findings = Vec::new();
        nexus_surface::on_large_stack(|| {
            for path in changed {
                let now = Noting::new(disk);
                let mut found = history::written_file(plan, &self.pins, &path, &now);
                let files = Vec::from_iter(now.into_paths());
                // These are the stamps from before the files were read.
                let stamps = combined(files.iter().map(|file| disk.stamped(file).0));
                if let Some(stamps) = stamps.filter(|_| found.is_empty() && files.contains(&path)) {
                    checked.insert(path, Checked { files, stamps });
                }
                findings.append(&mut found);
            }
        });
        if checked != earlier {
            self.pins.set_note(NOTE, &checked);
        }
        findings
    }
}

/// `None` if a file is gone, or has changed too lately for its stamp to tell.
fn combined(stamps: impl Iterator<Item = Option<Hash>>) -> Option<Hash> {
    stamps.collect::<Option<Vec<_>>>().map(Hash::value)
}
