//! What other actors mean to change, or have changed in other worktrees.

use std::rc::Rc;

use nexus_surface::{Hash, Symbol};

use super::Check;
use crate::code::{Definition, Disk, View};
use crate::plan::{Claim, Plan};
use crate::text::Text;
use crate::{Code, Finding, Reference, Weight};

fn planned(code: Code, other: &Plan, path: &str, symbol: &str, clash: &str) -> Finding {
    let aim = if other.description.is_empty() { String::new() } else { format!(" Its plan: {}", other.description) };
    let message = format!("{} {clash} `{symbol}` in {path}.{aim}", other.actor);
    Finding::new(code, path, Some(symbol), message, &other.id).by(&other.actor)
}

impl Check<'_, '_> {
    pub(super) fn overlaps(&self, claim: &Claim, current: &[Definition]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (at, mine) in current.iter().enumerate() {
            let is_critical = at == 0 && claim.weight == Weight::Critical;
            let elsewhere = self.changed_elsewhere(mine, at == 0);
            for other in self.rivals().filter(|other| other.means_to_write(&mine.path, &mine.name)) {
                if is_critical {
                    findings.push(planned(
                        Code::CriticalOverlap,
                        other,
                        &mine.path,
                        &mine.name,
                        "means to change the critical",
                    ));
                } else if !elsewhere.iter().any(|done| done.by.as_ref() == Some(&other.actor)) {
                    findings.push(planned(Code::PlannedElsewhere, other, &mine.path, &mine.name, "means to change"));
                }
            }
            findings.extend(elsewhere);
        }
        findings
    }

    /// Where what this plan writes meets what others write, or hold to be critical.
    pub(super) fn write_overlaps(&self) -> Vec<Finding> {
        let mut mine = self.plan.planned_writes().to_vec();
        for write in self.writes.iter().filter(|write| write.is_source() && self.rivals().next().is_some()) {
            let after = write.after.as_ref().unwrap_or(&write.before);
            let changed =
                [self.differing(&write.path, &write.before, after), self.differing(&write.path, after, &write.before)];
            mine.extend(changed.iter().flatten().map(|symbol| Reference::to(&write.path, &symbol.name)));
        }
        let mut findings = Vec::new();
        for other in self.rivals() {
            for Claim { path, symbol, .. } in other.claims.iter().filter(|claim| claim.weight == Weight::Critical) {
                if mine.iter().any(|write| {
                    write
                        .symbol
                        .as_ref()
                        .map_or_else(|| write.covers_file(path), |own| own == symbol && write.path == *path)
                }) {
                    findings.push(planned(Code::CriticalOverlap, other, path, symbol, "relies on the critical"));
                }
            }
            for Reference { path, symbol } in &mine {
                if let Some(symbol) = symbol
                    .as_ref()
                    .filter(|symbol| other.planned_writes().iter().any(|theirs| theirs.names(path, symbol)))
                {
                    let code = if self.worktree.rules.is_critical(path) {
                        Code::CriticalOverlap
                    } else {
                        Code::PlannedElsewhere
                    };
                    findings.push(planned(code, other, path, symbol, "means to change"));
                }
            }
        }
        findings
    }

    /// The file as it was where this worktree and the other parted.
    pub(super) fn common_base(&self, other: &Disk, path: &str) -> Text {
        let disk = &self.worktree.disk;
        disk.merge_base(other).map_or_else(|| Text::new(""), |base| disk.committed(&base, path))
    }

    /// Whether a file is as it was pinned, and nobody has changed it elsewhere or plans to. Most are, and need no hashes.
    pub(super) fn is_quiet(&self, path: &str) -> bool {
        let disk = &self.worktree.disk;
        let is_shared =
            || self.worktree.team().teammates.iter().flat_map(|it| &it.changes).any(|change| change.path == path);
        self.then.text(path) == self.now.text(path)
            && self.rivals().all(|other| !other.planned_writes().iter().any(|write| write.covers_file(path)))
            && self.worktree.others().iter().all(|other| other.text(path) == disk.text(path))
            && !is_shared()
            && self.unmerged_edits(path).is_empty()
    }

    /// A completed plan's worktree may be gone, or on another branch, while its work still waits to be merged.
    /// Gives each such edit's plan, with the hashes of the file before and after.
    fn unmerged_edits(&self, path: &str) -> Vec<(Rc<Plan>, Hash, Hash)> {
        let snapshot = self.worktree.disk.snapshot;
        let edits = self.worktree.disk.edits_of(path);
        let since = self.pins.belief(path).map_or(snapshot.now, |belief| belief.time);
        let recent = edits.iter().filter(|edit| edit.time >= since && edit.plan != self.plan.id);
        let is_elsewhere = |editor: &Plan| editor.worktree != self.plan.worktree && editor.owner != self.plan.owner;
        let with_editors = recent.filter_map(|edit| Some((snapshot.plan(&edit.plan)?, edit.before, edit.after)));
        with_editors.filter(|(editor, ..)| !editor.is_open && is_elsewhere(editor)).collect()
    }

    /// The actor that last wrote, or means to write, a file in another worktree.
    pub(super) fn actor_in(&self, other: &Disk, path: &str, symbol: &str) -> String {
        let snapshot = self.worktree.disk.snapshot;
        let editors = snapshot.edits_of(path).into_iter().filter_map(|edit| snapshot.plan(&edit.plan));
        let planners = self
            .rivals()
            .filter(|plan| plan.means_to_write(path, symbol))
            .map(|plan| (plan.worktree.clone(), plan.actor.clone()));
        let mut all = planners.chain(editors.map(|plan| (plan.worktree.clone(), plan.actor.clone())));
        let author = || {
            let is_committed = other.committed("HEAD", path) == other.text(path);
            let author =
                other.git(&["log", "-1", "--no-show-signature", "--format=%aN", "--", &format!(":(literal){path}")]);
            Some(author.filter(|_| is_committed)?.trim().to_owned())
        };
        all.find(|(worktree, _)| worktree == other.repo.root())
            .map(|(_, actor)| actor)
            .or_else(author)
            .unwrap_or_else(|| "unknown".to_owned())
    }

    fn changed_elsewhere(&self, mine: &Definition, counts_body: bool) -> Vec<Finding> {
        let (disk, snapshot, path) = (&self.worktree.disk, self.worktree.disk.snapshot, &mine.path);
        let version = |symbol: &Symbol| (symbol.contract.hash(), counts_body.then_some(symbol.body));
        let in_text = |text: &Text| {
            let source = snapshot.source(path, text);
            Some(source.surface.as_ref().ok()?.get(&mine.name).map(|symbol| Definition::new(path, &source, symbol)))
        };
        let changed = |base: &Text, theirs: &Text, place: &str| {
            let (base, theirs) = (in_text(base)??, in_text(theirs)?);
            let new = theirs.as_deref().map(version);
            (new != Some(version(&base)) && new != Some(version(mine))).then_some(())?;
            let what = if theirs.is_some() { "changed" } else { "removed or renamed" };
            let message = format!("`{}` in {path} was {what} {place}, which is not merged here.", mine.name);
            let finding = Finding::new(Code::ChangedElsewhere, path, Some(&mine.name), message, new);
            Some(match &theirs {
                Some(theirs) if theirs.contract == mine.contract => {
                    finding.showing(mine.declaration(), theirs.declaration())
                }
                _ => finding.showing(mine.signature(), theirs.as_ref().map_or("", Definition::signature)),
            })
        };
        let mut findings = Vec::new();
        for other in self.worktree.others().iter().filter(|other| other.text(path) != disk.text(path)) {
            let theirs = other.text(path);
            if in_text(&theirs).is_some_and(|theirs| theirs.as_deref().map(version) != Some(version(mine))) {
                let finding = changed(&self.common_base(other, path), &theirs, &format!("on branch {}", other.head));
                findings.extend(finding.map(|finding| finding.by(&self.actor_in(other, path, &mine.name))));
            }
        }
        let own = crate::team::version(mine);
        let cut = |version: &str| version.split(' ').take(if counts_body { 2 } else { 1 }).collect::<String>();
        for change in self.worktree.team().teammates.iter().flat_map(|teammate| &teammate.changes) {
            let is_about_it = (&change.path, &change.symbol) == (path, &mine.name) && !change.from.is_empty();
            if is_about_it && cut(&change.to) != cut(&change.from) && cut(&change.to) != cut(&own) {
                let what = if change.to.is_empty() { "removed or renamed" } else { "changed" };
                let message =
                    format!("`{}` in {path} was {what} in another clone, which is not merged here.", mine.name);
                let finding =
                    Finding::new(Code::ChangedElsewhere, path, Some(&mine.name), message, &change.to).by(&change.actor);
                let is_shown = !change.signature.is_empty() && change.signature != mine.signature().trim();
                findings.push(if is_shown { finding.showing(mine.signature(), &change.signature) } else { finding });
            }
        }
        for (editor, before, after) in self.unmerged_edits(path) {
            if let (Some(before), Some(after)) = (snapshot.text(before), snapshot.text(after)) {
                findings
                    .extend(changed(&before, &after, "in another worktree").map(|finding| finding.by(&editor.actor)));
            }
        }
        findings
    }
}
