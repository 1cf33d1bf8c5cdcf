//! What other actors mean to change, or have changed in other worktrees.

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
        let mut mine: Vec<_> = self.plan.writes.iter().filter(|_| !self.plan.is_session).cloned().collect();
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
                if let Some(symbol) =
                    symbol.as_ref().filter(|symbol| other.writes.iter().any(|theirs| theirs.names(path, symbol)))
                {
                    let code =
                        if self.desk.rules.is_critical(path) { Code::CriticalOverlap } else { Code::PlannedElsewhere };
                    findings.push(planned(code, other, path, symbol, "means to change"));
                }
            }
        }
        findings
    }

    /// The file as it was where this worktree and the other parted.
    pub(super) fn common_base(&self, other: &Disk, path: &str) -> Text {
        let disk = &self.desk.disk;
        let key = Hash::value((
            "base",
            other.repo.root(),
            disk.repo.root(),
            path,
            other.text(path).hash,
            disk.text(path).hash,
        ));
        Text::new(&disk.state.cached(key, || {
            let base = disk.git(&["merge-base", "HEAD", &other.repo.head_ref()]);
            base.map(|base| disk.committed(base.trim(), path).to_string()).unwrap_or_default()
        }))
    }

    /// The actor that last wrote, or means to write, a file in another worktree.
    pub(super) fn actor_in(&self, other: &Disk, path: &str, symbol: &str) -> String {
        let state = self.desk.disk.state;
        let editors =
            state.edits("path = ? AND after NOT NULL", [path]).into_iter().filter_map(|edit| state.plan(&edit.plan));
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
        let (disk, state, path) = (&self.desk.disk, self.desk.disk.state, &mine.path);
        let version = |symbol: &Symbol| (symbol.contract.hash(), counts_body.then_some(symbol.body));
        let in_text = |text: &Text| {
            let source = state.source(path, text);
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
        for other in self.desk.worktrees().iter().filter(|other| other.text(path) != disk.text(path)) {
            let theirs = other.text(path);
            if in_text(&theirs).is_some_and(|theirs| theirs.as_deref().map(version) != Some(version(mine))) {
                let finding = changed(&self.common_base(other, path), &theirs, &format!("on branch {}", other.head));
                findings.extend(finding.map(|finding| finding.by(&self.actor_in(other, path, &mine.name))));
            }
        }
        let own = crate::team::version(mine);
        let cut = |version: &str| version.split(' ').take(if counts_body { 2 } else { 1 }).collect::<String>();
        for change in self.desk.team.teammates.iter().flat_map(|teammate| &teammate.changes) {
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
        // A completed plan's worktree may be gone, or on another branch, while its work still waits to be merged.
        let since = self.memory.belief(path).map_or(state.now, |belief| belief.time);
        for edit in state.edits(
            "path = ? AND time >= ? AND is_settled AND plan IN (SELECT id FROM plans WHERE NOT is_open)",
            (path, since),
        ) {
            let editor = state
                .plan(&edit.plan)
                .filter(|editor| editor.worktree != self.plan.worktree && editor.owner != self.plan.owner);
            if let Some((editor, after)) = editor.zip(edit.after) {
                let finding = changed(&state.text(edit.before), &state.text(after), "in another worktree");
                findings.extend(finding.map(|finding| finding.by(&editor.actor)));
            }
        }
        findings
    }
}
