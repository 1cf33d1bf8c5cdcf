//! Git commands that would take uncommitted work which the actor did not write and has not seen.

use std::ops::Range;

use nexus_surface::Hash;
use serde::{Deserialize, Serialize};

use super::Check;
use crate::code::View;
use crate::{Code, Finding, lines};

/// The most files that are named.
const SHOWN: usize = 8;

/// What a command such as `git reset --hard` or `git stash` takes out of a worktree.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Discard {
    /// The command, for people.
    pub command: String,
    /// The files, folders or patterns that it works on, from the top of the worktree. An empty one means all.
    pub paths: Vec<String>,
    /// It takes changes that are not staged.
    pub takes_unstaged: bool,
    /// It takes changes that are staged.
    pub takes_staged: bool,
    /// It takes files that git does not track.
    pub takes_untracked: bool,
}

impl Check<'_, '_> {
    /// The files with work that a command would take.
    pub fn discarded_files(&self, discard: &Discard) -> Vec<String> {
        let untracked = if discard.takes_untracked { "--untracked-files=all" } else { "--untracked-files=no" };
        let mut args = vec!["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules", untracked, "--"];
        args.extend(discard.paths.iter().map(|path| if path.is_empty() { "." } else { path }));
        let is_taken = |entry: &String| match entry.as_bytes() {
            [b'?', ..] => discard.takes_untracked,
            [staged, unstaged, ..] => {
                discard.takes_staged && *staged != b' ' || discard.takes_unstaged && *unstaged != b' '
            }
            _ => false,
        };
        let entries = self.worktree.disk.git_paths(&args).into_iter().filter(is_taken);
        entries.filter_map(|entry| Some(entry.get(3..)?.to_owned())).collect()
    }

    /// `own_runs` are the times during which the actor's scripts ran.
    pub fn discards(&self, discard: &Discard, own_runs: &[Range<i64>]) -> Vec<Finding> {
        let disk = &self.worktree.disk;
        let mut findings = Vec::new();
        for path in self.discarded_files(discard) {
            let current = disk.text(&path);
            let edits = disk.snapshot.edits_of(&path);
            let is_by_own_script = self.pins.belief(&path).is_none()
                && edits.iter().all(|edit| edit.plan == self.plan.id || edit.time < self.plan.declared)
                && disk.changed_at(&path).is_some_and(|time| own_runs.iter().any(|run| run.contains(&time)));
            // Bringing back a deleted file loses nothing.
            if current.is_empty() || is_by_own_script {
                continue;
            }
            let seen = self.seen_text(&path);
            if seen == current {
                continue;
            }
            let blame = self.blame(&path, None, &|text| Some(text.hash));
            let message =
                format!("`{}` would take uncommitted work in {path} that this actor has not seen.", discard.command);
            let finding = Finding::new(Code::WouldDiscard, &path, None, message, Hash::value(current.hash))
                .by(&blame.to_string());
            let (before, after) = lines::excerpts(&seen, &current);
            findings.push(if current.is_opaque() { finding } else { finding.showing(&before, &after) });
            if findings.len() == SHOWN {
                break;
            }
        }
        findings
    }
}
