//! The other direction: new calls, in any worktree, that a write's change of a signature breaks.

use std::collections::{BTreeMap, HashSet};

use nexus_surface::{Kind, Language};

use super::{Check, breaks};
use crate::code::{Disk, Overlay, View};
use crate::text::Text;
use crate::write::Write;
use crate::{Code, Finding, lines};

/// The most files of one worktree that are searched for calls.
const FILES: usize = 200;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').filter(|word| !word.is_empty())
}

impl Check<'_, '_> {
    pub(super) fn broken_callers(&self, write: &Write) -> Vec<Finding> {
        let Some(after) = write.after.as_ref().filter(|_| write.is_source()) else { return Vec::new() };
        let names = self.broken_names(write, after);
        if names.is_empty() {
            return Vec::new();
        }
        let mut findings = self.callers_in(&self.worktree.disk, self.unseen_here(), write, after, &names);
        for other in self.worktree.others() {
            let Some(base) = self.worktree.disk.merge_base(other) else { continue };
            let changed = other.changed_since(&base).into_iter().filter(|path| Language::of(path).is_some());
            let files = changed.map(|path| (path, None)).collect();
            findings.extend(self.callers_in(other, files, write, after, &names));
        }
        findings
    }

    /// The words by which code would use the contracts that a write breaks. Empty if it breaks none.
    fn broken_names(&self, write: &Write, after: &Text) -> HashSet<String> {
        let snapshot = self.worktree.disk.snapshot;
        let Ok(outline) = snapshot.outline(&write.path, &write.before) else { return HashSet::new() };
        // Most edits stay inside a body or add a declaration, and need no hashes.
        let touches_declaration = |part: &std::ops::Range<u32>| {
            let is_in_body = outline.bodies.iter().any(|body| body.start <= part.start && part.end <= body.end);
            !is_in_body && outline.members().iter().any(|it| part.start < it.span.end && it.span.start < part.end)
        };
        if !write.old_spans().iter().any(touches_declaration) {
            return HashSet::new();
        }
        let (old, new) = (snapshot.source(&write.path, &write.before), snapshot.source(&write.path, after));
        let (Ok(old), Ok(new)) = (&old.surface, &new.surface) else { return HashSet::new() };
        let mut names = HashSet::new();
        for symbol in old.symbols.iter().filter(|symbol| symbol.kind != Kind::Test) {
            if new.get(&symbol.name).is_none_or(|new| !new.contract.extends(&symbol.contract)) {
                names.extend(words(&symbol.name).map(str::to_owned));
                if !matches!(symbol.kind, Kind::Function | Kind::Method) {
                    let declaration = write.before.get(symbol.span.0 as usize..symbol.signature_end as usize);
                    names.extend(words(declaration.unwrap_or_default()).map(str::to_owned));
                }
            }
        }
        // A changed type breaks the calls of the functions that take it.
        for symbol in &old.symbols {
            if symbol.mentions.iter().any(|mention| names.contains(mention)) {
                names.extend(words(&symbol.name).map(str::to_owned));
            }
        }
        names
    }

    /// The files of this worktree with work that the actor has not seen, each as it was before that work if this is known.
    fn unseen_here(&self) -> BTreeMap<String, Option<Text>> {
        let (disk, mut files) = (&self.worktree.disk, BTreeMap::new());
        if let Some(commit) = self.plan.commit.as_deref().or(disk.commit()) {
            files.extend(disk.changed_since(commit).into_iter().map(|path| (path, None)));
        }
        for path in self.pins.changed() {
            files.insert(path, None);
        }
        for (path, known) in &mut files {
            *known = self.pins.belief(path).map(|_| self.pins.text(path));
        }
        files
    }

    fn callers_in(
        &self,
        worktree: &Disk,
        files: BTreeMap<String, Option<Text>>,
        write: &Write,
        after: &Text,
        names: &HashSet<String>,
    ) -> Vec<Finding> {
        let is_here = worktree.repo == self.worktree.disk.repo;
        let changed =
            Overlay::with(worktree, &write.path, lines::merge(&write.before, after, &worktree.text(&write.path)));
        let bad: &dyn View = if is_here { &self.now } else { &changed };
        let mentions = |text: &str| words(text).any(|word| names.contains(word));
        let is_candidate =
            |path: &str| Language::of(path) == Language::of(&write.path) && mentions(&worktree.text(path));
        let hints = |_: &str| vec![write.path.clone()];

        let mut findings = Vec::new();
        for (path, known) in files.into_iter().filter(|(path, _)| is_candidate(path)).take(FILES) {
            let known = known.unwrap_or_else(|| match is_here {
                true => worktree.committed(self.plan.commit.as_deref().unwrap_or("HEAD"), &path),
                false => self.common_base(worktree, &path),
            });
            for finding in breaks::between(&path, &lines::new_spans(&known, &bad.text(&path)), bad, &[worktree], &hints)
            {
                let branch = if is_here { String::new() } else { format!(" on branch {}", worktree.head) };
                let message = format!("This write breaks new code{branch}: {}", finding.message);
                let by = self.actor_in(worktree, &path, "");
                findings.push(Finding { code: Code::BreaksCaller, message, likely: None, ..finding }.by(&by));
            }
        }
        findings
    }
}
