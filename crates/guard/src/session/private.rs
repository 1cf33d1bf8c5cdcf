//! Guards the files that git ignores, such as `.env`, against a rewrite from memory. Git could not bring them back.
//!
//! They hold secrets, so nothing that comes from their text is stored or shown. Only their time of change is.

use std::collections::HashSet;
use std::fs;
use std::ops::Range;

use nexus_surface::Hash;
use serde::{Deserialize, Serialize};

use super::{Action, Session, push_latest};
use crate::code::View;
use crate::text::changed_at;
use crate::{Change, Code, Edit, Finding};

/// An ignored file that the session has read.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct PrivateRead {
    path: String,
    /// Its stamp when the session last knew all of it.
    stamp: Option<Hash>,
    /// The call of the session's own that may be writing it.
    writer: Option<Hash>,
}

impl Session<'_, '_> {
    fn stamp_of(&self, path: &str) -> Option<Hash> {
        let file = fs::metadata(self.worktree.disk.repo.root().join(path)).ok()?;
        Some(Hash::value((changed_at(&file), file.len())))
    }

    fn is_unchanged(&self, read: &PrivateRead) -> bool {
        // Not every client reports that a call has run.
        read.writer.is_some() || read.stamp == self.stamp_of(&read.path)
    }

    pub(super) fn read_private(&mut self, path: &str, shown: &Range<usize>) {
        let text = self.worktree.disk.text(path);
        let is_whole = shown.start == 0 && shown.end >= text.lines().count();
        let is_new = self.notes.private_reads.iter().all(|read| read.path != path);
        let is_of_package = path.split('/').any(|part| part == "node_modules");
        if (is_whole || is_new) && !text.is_opaque() && !is_of_package {
            let read = PrivateRead { path: path.to_owned(), stamp: self.stamp_of(path), writer: None };
            self.notes.private_reads.retain(|earlier| earlier.path != path);
            push_latest(&mut self.notes.private_reads, read);
        }
    }

    /// The rewrites that drop a line of a file which has changed since it was read.
    pub(super) fn private_erasures(&self, action: &Action) -> Vec<Finding> {
        let erasure = |Change { path, edit }: &Change| {
            // Whoever empties or deletes such a file means to.
            let Edit::Whole(new) = edit else { return None };
            let read = self.notes.private_reads.iter().find(|read| read.path == *path)?;
            if new.trim().is_empty() || self.is_unchanged(read) {
                return None;
            }
            let kept: HashSet<&str> = new.lines().map(str::trim).chain([""]).collect();
            let drops_line = self.worktree.disk.text(path).lines().any(|line| !kept.contains(line.trim()));
            let message = format!("{path} has changed since this actor read it, and this write drops lines of it.");
            drops_line.then(|| Finding::new(Code::WouldErase, path, None, message, self.stamp_of(path)))
        };
        action.changes.iter().filter_map(erasure).collect()
    }

    /// Notes the files that a call may write, so that its own change is not taken for another's.
    pub(super) fn announce_private(&mut self, action: &Action) {
        let mut reads = std::mem::take(&mut self.notes.private_reads);
        for read in reads.iter_mut().filter(|read| action.names(&read.path)) {
            if self.is_unchanged(read) {
                read.writer = Some(action.id);
            }
        }
        self.notes.private_reads = reads;
    }

    pub(super) fn settle_private(&mut self, action: &Action) {
        let mut reads = std::mem::take(&mut self.notes.private_reads);
        for read in reads.iter_mut().filter(|read| read.writer == Some(action.id)) {
            (read.stamp, read.writer) = (self.stamp_of(&read.path), None);
        }
        self.notes.private_reads = reads;
    }
}
