//! Guards the files that git ignores, such as `.env`, against a rewrite from memory. Git could not bring them back.
//!
//! They hold secrets, so nothing that comes from their text is stored or shown. Only their time and size are.

use std::collections::HashSet;
use std::fs;
use std::ops::Range;

use nexus_surface::Hash;
use serde::{Deserialize, Serialize};

use super::{Action, Session};
use crate::code::View;
use crate::{Change, Code, Edit, Finding};

/// How many of the latest such files a session remembers.
const KEPT: usize = 128;
/// Programs write these, and nobody misses what they had.
const SCRATCH_ENDINGS: [&str; 4] = [".log", ".out", ".tmp", ".pid"];

/// An ignored file that the session has read or written.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct PrivateFile {
    path: String,
    /// Its stamp when the session last knew all of it.
    stamp: Option<Hash>,
    /// The call of the session's own that may be writing it.
    writer: Option<Hash>,
    /// A later stamp, and how many lines from the top have been read under it.
    reread: (Option<Hash>, usize),
}

impl Session<'_, '_> {
    fn stamp_of(&self, path: &str) -> Option<Hash> {
        let file = fs::metadata(self.worktree.disk.repo.root().join(path)).ok()?;
        Some(Hash::value((file.modified().ok(), file.len())))
    }

    fn is_unchanged(&self, file: &PrivateFile) -> bool {
        // Not every client reports that a call has run.
        file.writer.is_some() || file.stamp == self.stamp_of(&file.path)
    }

    /// Starts to guard a file as it is now, unless it is guarded already.
    fn remember_private(&mut self, path: &str) {
        let is_scratch = SCRATCH_ENDINGS.iter().any(|ending| path.ends_with(ending))
            || path.split('/').any(|part| part == "node_modules");
        if is_scratch || self.notes.private_files.iter().any(|file| file.path == path) {
            return;
        }
        let file = PrivateFile { path: path.to_owned(), stamp: self.stamp_of(path), writer: None, reread: (None, 0) };
        let files = &mut self.notes.private_files;
        files.push(file);
        files.drain(..files.len().saturating_sub(KEPT));
    }

    pub(super) fn read_private(&mut self, path: &str, shown: &Range<usize>) {
        self.remember_private(path);
        let Some(at) = self.notes.private_files.iter().position(|file| file.path == path) else { return };
        let (stamp, lines) = (self.stamp_of(path), self.worktree.disk.text(path).lines().count());
        let file = &mut self.notes.private_files[at];
        let read_before = if file.reread.0 == stamp { file.reread.1 } else { 0 };
        if shown.start <= read_before {
            file.reread = (stamp, read_before.max(shown.end).min(lines));
        }
        if file.reread == (stamp, lines) {
            (file.stamp, file.writer) = (stamp, None);
        }
    }

    /// The rewrites that drop a line of a file which has changed since it was read.
    pub(super) fn private_erasures(&self, action: &Action) -> Vec<Finding> {
        let erasure = |Change { path, edit }: &Change| {
            // Whoever empties or deletes such a file means to.
            let Edit::Whole(new) = edit else { return None };
            let file = self.notes.private_files.iter().find(|file| file.path == *path)?;
            if new.trim().is_empty() || self.is_unchanged(file) {
                return None;
            }
            let kept: HashSet<&str> = new.lines().map(str::trim).chain([""]).collect();
            let drops_line = self.worktree.disk.text(path).lines().any(|line| !kept.contains(line.trim()));
            let message = format!("{path} has changed since this actor saw it, and this write drops lines of it.");
            drops_line.then(|| Finding::new(Code::WouldErase, path, None, message, self.stamp_of(path)))
        };
        action.changes.iter().filter_map(erasure).collect()
    }

    /// Notes the files that a call may write, so that its own change is not taken for another's. `followed` has its
    /// writes to all other files.
    pub(super) fn announce_private(&mut self, action: &Action, followed: &[&Change]) {
        let is_rewrite = |change: &&Change| matches!(&change.edit, Edit::Whole(text) if !text.is_empty());
        let is_private = |change: &&Change| followed.iter().all(|other| other.path != change.path);
        for change in action.changes.iter().filter(is_rewrite).filter(is_private) {
            // Its author will know all of it.
            self.notes.private_files.retain(|file| file.path != change.path);
            self.remember_private(&change.path);
        }
        let mut files = std::mem::take(&mut self.notes.private_files);
        for file in files.iter_mut().filter(|file| action.is_sweeping || action.names(&file.path)) {
            if self.is_unchanged(file) {
                file.writer = Some(action.id);
            }
        }
        self.notes.private_files = files;
    }

    /// Takes in what the calls that have ended wrote.
    pub(super) fn settle_private(&mut self, has_ended: impl Fn(Hash) -> bool) {
        let mut files = std::mem::take(&mut self.notes.private_files);
        for file in files.iter_mut().filter(|file| file.writer.is_some_and(&has_ended)) {
            (file.stamp, file.writer) = (self.stamp_of(&file.path), None);
        }
        self.notes.private_files = files;
    }
}
