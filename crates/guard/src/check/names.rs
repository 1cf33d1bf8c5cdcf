//! Two actors that add the same new name.

use nexus_surface::{Hash, Kind, Language, Symbol};

use super::Check;
use super::blame::Blame;
use crate::code::{Definition, View, folder_of, may_declare};
use crate::state::Edit;
use crate::text::Text;
use crate::write::Write;
use crate::{Code, Finding};

impl Check<'_, '_> {
    fn defined(&self, path: &str, text: &Text, name: &str) -> Option<Definition> {
        Definition::find(&self.worktree.disk, path, text, name).filter(|symbol| symbol.definitions > 0)
    }

    /// The names that `later` defines and `earlier` does not.
    fn added(&self, path: &str, earlier: &Text, later: &Text) -> Vec<Definition> {
        let is_new =
            |symbol: &Definition| symbol.definitions > 0 && self.defined(path, earlier, &symbol.name).is_none();
        self.differing(path, earlier, later).into_iter().filter(is_new).collect()
    }

    fn taken(&self, theirs: &Definition) -> Option<Finding> {
        let has_name = |text: &Text| self.defined(&theirs.path, text, &theirs.name).map(|_| Hash::default());
        let blame = Some(self.blame(&theirs.path, Some(&theirs.name), &has_name))
            .filter(|blame| !matches!(blame, Blame::Own))?;
        let message = format!("`{}` was added to {} meanwhile, and would be defined twice.", theirs.name, theirs.path);
        Some(
            Finding::new(Code::NameTaken, &theirs.path, Some(&theirs.name), message, ())
                .by(&blame.to_string())
                .showing("", theirs.declaration()),
        )
    }

    /// Whether anyone else may have added a name that this write adds. If not, it needs no hashes.
    fn may_clash(&self, write: &Write) -> bool {
        let is_added_elsewhere =
            |name: &String| write.path.ends_with(".go") || !self.worktree.disk.snapshot.edits_adding(name).is_empty();
        write.believed != write.before
            || self.worktree.others().iter().any(|other| other.text(&write.path) != write.before)
            || write.added_names(self.pins).iter().any(is_added_elsewhere)
    }

    pub(super) fn name_clashes(&self, write: &Write) -> Vec<Finding> {
        let Write { path, before, believed, expected, .. } = write;
        let mut findings = Vec::new();
        if !write.is_source() || !self.may_clash(write) {
            return findings;
        }
        for mine in self.added(path, believed, expected) {
            if findings.len() >= super::MOST_SYMBOLS {
                break;
            }
            // A write that replaces the other definition leaves one.
            let is_doubled = write.after.as_ref().is_none_or(|after| {
                self.defined(path, after, &mine.name).is_none_or(|all| all.definitions > mine.definitions)
            });
            let here = self.defined(path, before, &mine.name).filter(|_| is_doubled);
            match here.or_else(|| self.in_package(&mine)) {
                Some(theirs) => findings.extend(self.taken(&theirs)),
                None => findings.extend(self.added_elsewhere(&mine)),
            }
        }
        findings
    }

    /// The same, for a plan whose writes are only seen once they are on the disk.
    pub(super) fn planned_names(&self) -> Vec<Finding> {
        if self.plan.is_session {
            return Vec::new();
        }
        let is_unwritten =
            |path: &&String| Language::of(path).is_some() && self.writes.iter().all(|write| write.path != **path);
        let mut findings = Vec::new();
        for path in self.pins.all().keys().filter(is_unwritten) {
            let Some(base) = self.pins.base(path) else { continue };
            for symbol in self.added(path, &base, &self.worktree.disk.text(path)) {
                let has_name = |text: &Text| self.defined(path, text, &symbol.name).map(|_| Hash::default());
                let is_planned = self
                    .plan
                    .writes
                    .iter()
                    .any(|write| write.path == *path && write.symbol.as_ref() == Some(&symbol.name));
                let blame = || self.blame(path, Some(&symbol.name), &has_name);
                if symbol.definitions > 1 && matches!(blame(), Blame::Edited(_) | Blame::Planned(_))
                    || is_planned && matches!(blame(), Blame::Edited(_))
                {
                    findings.extend(self.taken(&symbol));
                } else {
                    findings.extend(self.in_worktrees(&symbol));
                }
            }
        }
        findings
    }

    /// All files of a Go package share their names.
    fn in_package(&self, mine: &Definition) -> Option<Definition> {
        let disk = &self.worktree.disk;
        let siblings = mine.path.ends_with(".go").then(|| disk.list(folder_of(&mine.path)))?;
        let is_new = |path: &str| match self.pins.belief(path) {
            Some(_) => self.defined(path, &self.pins.text(path), &mine.name).is_none(),
            None => self.defined(path, &disk.committed("HEAD", path), &mine.name).is_none(),
        };
        let others = siblings.iter().filter(|path| path.ends_with(".go") && **path != mine.path);
        let mut others = others.filter(|path| may_declare(&self.now.text(path), &mine.name));
        others.find_map(|path| self.defined(path, &self.now.text(path), &mine.name).filter(|_| is_new(path)))
    }

    fn twin(theirs: &Definition, place: &str, by: &str) -> Finding {
        let message = format!("`{}` was also added to {}{place}.", theirs.name, theirs.path);
        Finding::new(Code::AddedElsewhere, &theirs.path, Some(&theirs.name), message, ())
            .by(by)
            .showing("", theirs.signature())
    }

    fn in_worktrees(&self, mine: &Definition) -> Option<Finding> {
        let (path, name) = (&mine.path, &mine.name);
        self.worktree.others().iter().find_map(|other| {
            let theirs = self
                .defined(path, &other.text(path), name)
                .filter(|_| self.defined(path, &self.common_base(other, path), name).is_none())?;
            Some(Self::twin(
                &theirs,
                &format!(" on branch {}, which is not merged here", other.head),
                &self.actor_in(other, path, name),
            ))
        })
    }

    fn added_elsewhere(&self, mine: &Definition) -> Option<Finding> {
        // Every page has a `default`, and every program a `main`.
        let is_particular = |symbol: &Symbol| {
            symbol.is_public && symbol.kind != Kind::Method && !matches!(&*symbol.name, "default" | "main")
        };
        let snapshot = self.worktree.disk.snapshot;
        let in_other_file = |edit: &Edit| {
            let is_since = edit.time >= self.plan.declared;
            if !is_since || edit.path == mine.path || Language::of(&edit.path) != Language::of(&mine.path) {
                return None;
            }
            let editor = snapshot.plan(&edit.plan).filter(|editor| editor.owner != self.plan.owner)?;
            let theirs = self.defined(&edit.path, &snapshot.text(edit.after)?, &mine.name)?;
            is_particular(&theirs).then(|| Self::twin(&theirs, "", &editor.actor))
        };
        self.in_worktrees(mine).or_else(|| {
            is_particular(mine).then(|| snapshot.edits_adding(&mine.name).iter().find_map(in_other_file))?
        })
    }
}
