//! Tells an agent's own edits from everyone else's.

use anyhow::Result;
use nexus_surface::Hash;

use super::{Action, Session};
use crate::code::{Memory, View};
use crate::state::int;
use crate::text::Text;
use crate::write::{self, Write};
use crate::{Change, Decision, Edit, Journal, Replacement, Step};

/// How long an announced edit may take to show, in milliseconds. The user may be slow to approve it.
const ANNOUNCED: i64 = 12 * 3_600_000;
/// A call that takes longer than this has likely waited for a person.
const PROMPT: i64 = 2_000;

impl Session<'_, '_> {
    /// Notes the files as they are before a call that may write them.
    pub(super) fn announce(&self, writes: &[Write], action: &Action) {
        let (disk, plan) = (&self.desk.disk, &self.plan.id);
        disk.state
            .execute("DELETE FROM edits WHERE plan = ? AND NOT is_settled AND action = ?", (plan, int(action.id)));
        for Write { path, before, after, .. } in writes.iter().filter(|write| self.follows(&write.path)) {
            disk.state.add_edit(plan, path, action.id, (before, after.as_ref()), false);
        }
        let mut suspects: Vec<_> = action.suspects.iter().filter(|path| self.follows(path)).cloned().collect();
        suspects.extend(if action.is_sweeping { self.memory.paths() } else { Vec::new() });
        suspects.sort_unstable();
        suspects.dedup();
        for path in suspects.iter().filter(|path| writes.iter().all(|write| write.path != **path)) {
            disk.state.add_edit(plan, path, action.id, (&disk.text(path), None), false);
        }
    }

    /// Takes in the announced edits that show on the disk, since not every client reports that a call has run.
    pub(super) fn settle_announced(&self) {
        let state = self.desk.disk.state;
        state.execute(
            "DELETE FROM edits WHERE plan = ? AND NOT is_settled AND time < ?",
            (&self.plan.id, state.now - ANNOUNCED),
        );
        self.memory.settle().iter().for_each(|(path, before, after)| self.share(path, before, after));
    }

    /// The checked writes of a call that others may have overtaken while it waited, at a permission prompt say.
    pub(super) fn overtaken_writes(&self, action: &Action) -> Vec<Write> {
        let (state, mut writes) = (self.desk.disk.state, Vec::new());
        for edit in state
            .edits("plan = ? AND NOT is_settled AND action = ? AND after NOT NULL", (&self.plan.id, int(action.id)))
        {
            let mut since = state.edits("id > ? AND plan != ? AND after NOT NULL", (edit.id, &self.plan.id));
            since.retain(|other| state.plan(&other.plan).is_some_and(|plan| plan.worktree == self.plan.worktree));
            if !since.is_empty() || state.now - edit.time > PROMPT {
                let is_rewrite = action
                    .changes
                    .iter()
                    .any(|change| change.path == edit.path && matches!(change.edit, Edit::Whole(_)));
                let replaced =
                    since.iter().find(|other| is_rewrite && other.path == edit.path).and_then(|other| other.after);
                let texts = edit.after.map(|after| (state.text(replaced.unwrap_or(edit.before)), state.text(after)));
                writes.extend(texts.map(|(before, after)| Write {
                    is_rewrite,
                    ..Write::done(&edit.path, before, after, self.memory)
                }));
            }
        }
        writes
    }

    /// The writes of a call that has run, whose text was not known before.
    pub(super) fn unchecked_writes(&self, action: &Action) -> Vec<Write> {
        let (disk, state) = (&self.desk.disk, self.desk.disk.state);
        let announced =
            state.edits("plan = ? AND action = ? AND time > ?", (&self.plan.id, int(action.id), state.now - ANNOUNCED));
        let open = state
            .edits("plan = ? AND NOT is_settled AND action = ? AND after IS NULL", (&self.plan.id, int(action.id)));
        let mut befores: Vec<_> = open.into_iter().map(|edit| (edit.path, state.text(edit.before))).collect();
        for Change { path, edit } in action
            .changes
            .iter()
            .filter(|change| announced.iter().all(|edit| edit.path != change.path) && self.follows(&change.path))
        {
            let current = disk.text(path);
            let is_taken = state
                .edits("plan = ? AND is_settled AND path = ?", (&self.plan.id, path))
                .first()
                .is_some_and(|last| last.after == Some(current.hash));
            let undone = match edit {
                Edit::Replace(all) if all.iter().all(|each| !each.new.is_empty()) => {
                    let undo = all.iter().rev().map(|each| Replacement {
                        old: each.new.clone(),
                        new: each.old.clone(),
                        ..each.clone()
                    });
                    write::replaced(&current, &undo.collect::<Vec<_>>()).map(|(text, _)| text)
                }
                _ => None,
            };
            let believed =
                || self.memory.belief(path).map_or_else(|| disk.committed("HEAD", path), |_| self.memory.text(path));
            befores.extend((!is_taken).then(|| (path.clone(), undone.unwrap_or_else(believed))));
        }
        // Another actor may have written the file while the command ran.
        let is_own = |path: &str, after: &Text| {
            state
                .edits(
                    "path = ? AND plan != ? AND after = ? AND time > ?",
                    (path, &self.plan.id, int(after.hash), state.now - ANNOUNCED),
                )
                .is_empty()
        };
        let done = befores.into_iter().map(|(path, before)| (disk.text(&path), path, before));
        let done = done.filter(|(after, path, before)| after != before && !after.is_opaque() && is_own(path, after));
        done.map(|(after, path, before)| Write::done(&path, before, after, self.memory)).collect()
    }

    pub(super) fn settle_action(&mut self, action: &Action, unchecked: &[Write], journal: &mut Journal) -> Result<()> {
        let (state, mine) = (self.desk.disk.state, (self.plan.id.clone(), int(action.id)));
        // The client says that these ran, though a formatter may have been over them since.
        for edit in state.edits("plan = ? AND NOT is_settled AND action = ? AND after NOT NULL", mine.clone()) {
            if let Some(after) = edit.after.filter(|_| self.desk.disk.text(&edit.path).hash != edit.before) {
                self.record(&edit.path, action.id, &state.text(edit.before), &state.text(after));
            }
        }
        state.execute("DELETE FROM edits WHERE plan = ? AND NOT is_settled AND action = ?", mine);
        for Write { path, before, after, .. } in unchecked {
            after.iter().for_each(|after| self.record(path, action.id, before, after));
        }
        // An escalated write that ran all the same was let through by the person at the client's prompt.
        let has_run = |path: &String| action.changes.iter().any(|change| change.path == *path);
        let is_last = self.plan.writes.first().is_some_and(|write| has_run(&write.path));
        match self.plan.standing.take_if(|standing| standing.decision == Decision::Escalate && is_last) {
            Some(standing) => journal.note(Step::Resolved, &self.plan, &standing.replan),
            None => Ok(()),
        }
    }

    fn record(&self, path: &str, action: Hash, before: &Text, after: &Text) {
        self.desk.disk.state.add_edit(&self.plan.id, path, action, (before, Some(after)), true);
        self.memory.take_edit(path, before, after);
        self.share(path, before, after);
    }

    /// Passes an edit on to the plans that this session declared.
    fn share(&self, path: &str, before: &Text, after: &Text) {
        let is_own = |plan: &&crate::plan::Plan| {
            plan.owner == self.plan.owner && !plan.is_session && plan.worktree == self.plan.worktree
        };
        for plan in self.desk.in_flight().iter().filter(is_own) {
            Memory::of(&plan.id, &self.desk.disk).take_edit(path, before, after);
        }
    }
}
