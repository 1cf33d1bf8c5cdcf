//! Pins what an agent reads, and the files behind the names that it meets there.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use nexus_surface::Language;

use super::{Action, Session};
use crate::code::{self, View, folder_of};
use crate::{Decision, Journal, Step, lines};

/// The most files that are pinned for being imported by one that was read.
const NEIGHBOURS: usize = 48;

impl Session<'_, '_> {
    pub(super) fn look(&mut self, action: &Action, journal: &mut Journal) -> Result<()> {
        for (path, lines) in action.reads.iter().filter(|(path, _)| self.follows(path)).collect::<Vec<_>>() {
            self.read(path, lines);
            let is_shown = |standing: &mut crate::plan::Standing| {
                standing.decision == Decision::Block
                    && standing.replan.changes.iter().any(|finding| finding.path == *path)
            };
            if let Some(standing) = self.plan.standing.take_if(is_shown) {
                journal.note(Step::Acknowledged, &self.plan, &standing.replan)?;
            }
        }
        for path in action.glimpses.iter().filter(|path| Language::of(path).is_some() && self.follows(path)) {
            self.memory.text(path);
        }
        Ok(())
    }

    fn read(&mut self, path: &str, read: &Range<usize>) {
        let (disk, memory) = (&self.desk.disk, self.memory);
        let current = disk.text(path);
        let known = memory.belief(path);
        if current.is_empty() && known.is_none() {
            return;
        }
        let learnt = |believed| lines::learn(&believed, &current, read);
        let pinned = known.as_ref().map_or(current.clone(), |_| learnt(memory.text(path)));
        let base = memory.base(path).map_or(current.clone(), learnt);
        let source = Language::of(path).map(|_| disk.state.source(path, &pinned));
        // A file that does not parse says nothing of its symbols, so the earlier pins stand.
        if known.is_none() || source.as_ref().is_none_or(|source| source.surface.is_ok()) {
            if source.is_some() && known.as_ref().is_some_and(|known| known.pinned != pinned.hash) {
                super::lost::remember(&mut self.plan, memory, path, &pinned);
            }
            memory.pin(path, &pinned);
        }
        memory.set_base(path, &base);
        if known.is_none_or(|known| known.pinned != pinned.hash || known.base.is_none()) {
            source.iter().flat_map(|source| &source.surface).for_each(|surface| self.pin_neighbours(path, surface));
        }
    }

    /// An agent learns how to call a function from its callers, without ever opening its file.
    fn pin_neighbours(&self, path: &str, surface: &nexus_surface::Surface) {
        let (memory, mut modules) = (self.memory, HashSet::new());
        let limit = memory.new_pins() + NEIGHBOURS;
        let pin_package = |file: &str| {
            let files = memory
                .list(folder_of(file))
                .into_iter()
                .filter(|file| file.ends_with(".go") && !file.ends_with("_test.go"));
            files.take(limit.saturating_sub(memory.new_pins())).for_each(|file| drop(memory.text(&file)));
        };
        if path.ends_with(".go") {
            pin_package(path);
        }
        for import in surface.imports.iter().take_while(|_| memory.new_pins() < limit) {
            let name = import.name.as_deref().unwrap_or("*");
            let is_script = Language::of(path) == Some(Language::Script);
            if is_script && modules.contains(&import.module) {
                continue;
            }
            // The name may be a module itself, which the `*` lets it be taken for.
            match code::resolve(
                memory,
                path,
                &import.module,
                &if is_script { name.to_owned() } else { format!("{name}.*") },
            ) {
                Some((file, _)) if file.ends_with(".go") => pin_package(&file),
                Some((file, _))
                    if ["index.", "__init__.", "mod.rs", "lib.rs"]
                        .iter()
                        .any(|hub| file.rsplit('/').next().is_some_and(|own| own.starts_with(hub))) =>
                {
                    code::find(memory, &file, name);
                }
                found => {
                    found.inspect(|(file, _)| drop(memory.text(file)));
                    modules.insert(import.module.clone());
                }
            }
        }
    }
}
