//! Tells an agent's own edits from everyone else's.

use anyhow::Result;
use nexus_surface::Hash;

use super::{Action, Session, push_latest};
use crate::check::Findings;
use crate::code::View;
use crate::plan::{Claim, Plan};
use crate::state::{Pending, Pins};
use crate::text::Text;
use crate::write::{self, Write};
use crate::{Change, Decision, Edit, Replacement, Step};

/// How long an announced edit may take to show, in milliseconds. The user may be slow to approve it.
const ANNOUNCED: i64 = 12 * 3_600_000;
/// A call that takes longer than this has likely waited for a person.
const PROMPT: i64 = 2_000;
/// File times lag the clock by up to this many milliseconds.
const TICK: i64 = 10;
/// The most announced edits that are kept, beside those of the latest call.
const PENDING: usize = 32;

/// An edit of the session's own.
struct OwnEdit<'e> {
    path: &'e str,
    before: &'e Text,
    after: &'e Text,
    added: &'e [String],
    claims: &'e [Claim],
    /// The call named the file. If not, someone else may have written it while the call ran.
    is_certain: bool,
}

impl Session<'_, '_> {
    /// Notes the files as they are before a call that may write them.
    pub(super) fn announce(&mut self, action: &Action, writes: &[Write], findings: &Findings) {
        let (disk, time) = (&self.worktree.disk, self.worktree.disk.snapshot.now);
        self.pins.pending.retain(|pending| pending.action != action.id);
        self.pins.pending.drain(..self.pins.pending.len().saturating_sub(PENDING));
        let announced = |path: &str, before: Hash| Pending {
            path: path.to_owned(),
            action: action.id,
            time,
            before,
            ..Pending::default()
        };
        for write in writes {
            // A rewrite that has passed keeps what changed during the scripts, so its author knows of that.
            if let Some(base) = self.pins.base(&write.path).filter(|_| write.is_rewrite) {
                self.pins.set_unswept_base(&write.path, &base);
            }
            if self.follows(&write.path) {
                let (before, after) =
                    (self.pins.hold(&write.before), write.after.as_ref().map(|text| self.pins.hold(text)));
                let (added, claims) = (write.added_names(&self.pins), findings.claims.clone());
                self.pins.pending.push(Pending { after, added, claims, ..announced(&write.path, before) });
            }
        }
        for path in findings.files.iter().filter(|path| writes.iter().all(|write| write.path != **path)) {
            self.pins.pin_if_new(path);
        }
        let mut suspects: Vec<_> = action.suspects.iter().filter(|path| self.follows(path)).cloned().collect();
        if action.is_sweeping {
            // For every other file, the pin is the text before.
            suspects.extend(self.pins.changed());
            self.notes.sweeps.retain(|(id, _)| *id != action.id);
            push_latest(&mut self.notes.sweeps, (action.id, time));
        }
        for path in suspects {
            if !self.pins.pending.iter().any(|pending| pending.action == action.id && pending.path == path) {
                let before = self.pins.hold(&disk.text(&path));
                self.pins.pending.push(announced(&path, before));
            }
        }
        if !writes.is_empty() {
            push_latest(&mut self.notes.announced, action.id);
        }
    }

    /// Takes in the announced edits that show on the disk, since not every client reports that a call has run. Those of
    /// the call that is `reported` are left for its review.
    pub(super) fn settle_announced(&mut self, reported: Option<Hash>) {
        let disk = &self.worktree.disk;
        for pending in std::mem::take(&mut self.pins.pending) {
            let shown = if reported == Some(pending.action) { None } else { pending.shown_on(disk) };
            match shown {
                Some((before, after)) => self.record_pending(&pending, &before, &after),
                None if disk.snapshot.now - pending.time < ANNOUNCED => self.pins.pending.push(pending),
                None => {}
            }
        }
    }

    fn pending_of(&self, action: &Action) -> impl Iterator<Item = &Pending> {
        self.pins.pending.iter().filter(|pending| pending.action == action.id)
    }

    /// The checked writes of a call that others may have overtaken while it waited, at a permission prompt say.
    pub(super) fn overtaken_writes(&self, plan: &Plan, action: &Action) -> Vec<Write> {
        let (snapshot, mut writes) = (self.worktree.disk.snapshot, Vec::new());
        for pending in self.pending_of(action) {
            let Some(after) = pending.after else { continue };
            let is_rivals = |edit: &crate::state::Edit| {
                edit.time >= pending.time
                    && edit.plan != plan.id
                    && snapshot.plan(&edit.plan).is_some_and(|other| other.worktree == plan.worktree)
            };
            let overwritten = snapshot.edits_of(&pending.path).into_iter().find(is_rivals);
            let is_undercut =
                || pending.claims.iter().any(|claim| snapshot.edits_of(&claim.path).iter().any(is_rivals));
            if overwritten.is_none() && snapshot.now - pending.time <= PROMPT && !is_undercut() {
                continue;
            }
            let is_rewrite =
                action.changes.iter().any(|it| it.path == pending.path && matches!(it.edit, Edit::Whole(_)));
            let before = overwritten.filter(|_| is_rewrite).map_or(pending.before, |edit| edit.after);
            if let (Some(before), Some(after)) = (snapshot.text(before), snapshot.text(after)) {
                writes.push(Write::done(&pending.path, before, after, is_rewrite, &self.pins));
            }
        }
        writes
    }

    /// The writes of a call that has run, which named their files but not their text.
    pub(super) fn unchecked_writes(&self, action: &Action) -> Vec<Write> {
        let snapshot = self.worktree.disk.snapshot;
        let mut befores = Vec::new();
        for pending in self.pending_of(action).filter(|pending| pending.after.is_none() && action.names(&pending.path))
        {
            befores.extend(snapshot.text(pending.before).map(|before| (pending.path.clone(), before)));
        }
        if !self.notes.announced.contains(&action.id) {
            let unannounced = action.changes.iter().filter(|change| self.follows(&change.path));
            befores.extend(unannounced.filter_map(|change| Some((change.path.clone(), self.text_before(change)?))));
        }
        befores.into_iter().filter_map(|(path, before)| self.write_since(&path, before)).collect()
    }

    /// The file before a change that no hook was told of beforehand. `None` if that has been taken in already.
    fn text_before(&self, Change { path, edit }: &Change) -> Option<Text> {
        let disk = &self.worktree.disk;
        let current = disk.text(path);
        let last = disk.snapshot.edits_of(path).into_iter().find(|edit| edit.plan == self.id);
        let is_announced = self.pins.pending.iter().any(|it| it.path == *path && it.after == Some(current.hash));
        if is_announced || last.is_some_and(|last| last.after == current.hash) {
            return None;
        }
        if let Edit::Replace(all) = edit
            && all.iter().all(|each| !each.new.is_empty())
        {
            let undo =
                |each: &Replacement| Replacement { old: each.new.clone(), new: each.old.clone(), ..each.clone() };
            if let Some((undone, _)) = write::replaced(&current, &all.iter().rev().map(undo).collect::<Vec<_>>()) {
                return Some(undone);
            }
        }
        Some(if self.pins.belief(path).is_some() { self.pins.text(path) } else { disk.committed("HEAD", path) })
    }

    /// The pinned files that changed while a script of the session's ran.
    pub(super) fn swept_writes(&self, action: &Action) -> Vec<Write> {
        if self.notes.sweeps.iter().all(|(id, _)| *id != action.id) {
            return Vec::new();
        }
        let snapshot = self.worktree.disk.snapshot;
        let mut paths = self.pins.changed();
        paths.extend(self.pending_of(action).map(|pending| pending.path.clone()));
        paths.sort_unstable();
        paths.dedup();
        let write = |path: &String| {
            let before = match self.pending_of(action).find(|pending| pending.path == *path) {
                Some(pending) => snapshot.text(pending.before)?,
                None => self.pins.text(path),
            };
            self.write_since(path, before)
        };
        paths.iter().filter(|path| !action.names(path)).filter_map(write).collect()
    }

    /// `None` if the file has not changed, or another actor was seen to write it meanwhile.
    fn write_since(&self, path: &str, before: Text) -> Option<Write> {
        let (disk, after) = (&self.worktree.disk, self.worktree.disk.text(path));
        if after == before || after.is_opaque() {
            return None;
        }
        let last = disk.snapshot.edits_of(path).into_iter().next();
        if last.is_some_and(|edit| edit.plan != self.id && edit.after == after.hash) {
            return None;
        }
        Some(Write::done(path, before, after, true, &self.pins))
    }

    pub(super) fn settle_action(
        &mut self,
        action: &Action,
        unchecked: &[Write],
        swept: &[Write],
        claims: &[Claim],
    ) -> Result<()> {
        let disk = &self.worktree.disk;
        let pending: Vec<_> = self.pins.pending.extract_if(.., |pending| pending.action == action.id).collect();
        // The client says that these ran, though a formatter may have been over them since.
        for pending in pending.iter().filter(|pending| disk.text(&pending.path).hash != pending.before) {
            let current = disk.text(&pending.path);
            let after = pending
                .after
                .and_then(|after| if after == current.hash { Some(current) } else { disk.snapshot.text(after) });
            if let Some((after, before)) = after.and_then(|after| Some((after, disk.snapshot.text(pending.before)?))) {
                self.record_pending(pending, &before, &after);
            }
        }
        for (writes, is_certain) in [(unchecked, true), (swept, false)] {
            for write in writes {
                let (Some(after), added) = (&write.after, &write.added_names(&self.pins)) else { continue };
                let may_be_a_persons = !is_certain && action.runs_script && action.git.is_empty();
                let unswept_base = self.pins.unswept_base(&write.path).or_else(|| self.pins.base(&write.path));
                self.record(&OwnEdit { path: &write.path, before: &write.before, after, added, claims, is_certain });
                if let Some(unswept_base) = unswept_base.filter(|_| may_be_a_persons) {
                    self.pins.set_unswept_base(&write.path, &unswept_base);
                }
            }
        }
        if let Some(at) = self.notes.sweeps.iter().position(|(id, _)| *id == action.id) {
            let (_, start) = self.notes.sweeps.remove(at);
            push_latest(&mut self.notes.runs, start - TICK..disk.snapshot.now + 1);
        }

        // An escalated write that ran all the same was let through by the person at the client's prompt.
        let mut plan = self.take_plan();
        let is_last =
            plan.writes.first().is_some_and(|write| action.changes.iter().any(|change| change.path == write.path));
        if let Some(standing) = plan.standing.take_if(|standing| standing.decision == Decision::Escalate && is_last) {
            self.updates.log(Step::Resolved, &plan, &standing.replan)?;
        }
        self.plan = Some(plan);
        Ok(())
    }

    fn record_pending(&mut self, Pending { path, added, claims, .. }: &Pending, before: &Text, after: &Text) {
        self.record(&OwnEdit { path, before, after, added, claims, is_certain: true });
    }

    fn record(&mut self, &OwnEdit { path, before, after, added, claims, is_certain }: &OwnEdit) {
        self.pins.take_edit(path, before, after, is_certain);
        self.updates.add_edit(&self.id, path, before, after, added);
        self.plan().note_writes([path].into_iter(), claims);
        self.own_edits.push((path.to_owned(), before.clone(), after.clone()));
    }

    /// Passes this call's edits on to the plans that the session has declared.
    pub(super) fn share_edits(&mut self) -> Result<()> {
        let (disk, edits) = (&self.worktree.disk, &self.own_edits);
        let is_own = |plan: &&Plan| plan.owner == self.actor && !plan.is_session && plan.worktree == disk.repo.root();
        for plan in self.worktree.plans_of_concern().iter().filter(is_own) {
            let mut pins = Pins::lock(&plan.id, disk)?;
            for (path, before, after) in edits {
                pins.take_edit(path, before, after, true);
            }
            self.updates.save_pins(pins);
        }
        Ok(())
    }
}
