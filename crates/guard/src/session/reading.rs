//! Pins what an agent reads, and the files behind the names that it meets there.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;
use nexus_surface::{Kind, Language};

use super::{Action, GitStep, Session};
use crate::check::{gone_names, routes};
use crate::code::View;
use crate::resolve::{File, Resolver};
use crate::state::NameKind;
use crate::text::Text;
use crate::{Decision, Step, lines};

/// The most names of one source file that it can be found by.
const NAMES: usize = 2_000;

impl Session<'_, '_> {
    pub(super) fn look(&mut self, action: &Action) -> Result<()> {
        let disk = &self.worktree.disk;
        for step in &action.git {
            if let GitStep::Show { revision, path } = step {
                self.read_version(path, &disk.committed(revision, path));
            }
        }
        for (path, lines) in &action.reads {
            if self.follows(path) {
                self.read(path, lines);
            } else {
                self.read_private(path, lines);
            }
            self.acknowledge_by_reading(path)?;
        }
        for path in &action.first_reads {
            if self.follows(path) {
                self.read(path, &(0..0));
            } else {
                self.read_private(path, &(0..0));
            }
        }
        for path in &action.glimpses {
            if self.pins.belief(path).is_none() && self.follows(path) {
                self.pins.pin_if_new(path);
                if Language::of(path).is_none() {
                    self.index_words(path, &disk.text(path));
                }
            }
        }
        Ok(())
    }

    fn acknowledge_by_reading(&mut self, path: &str) -> Result<()> {
        if !self.notes.is_blocked {
            return Ok(());
        }
        let mut plan = self.take_plan();
        let acknowledged = plan.standing.take_if(|standing| {
            standing.decision == Decision::Block && standing.replan.changes.iter().any(|finding| finding.path == path)
        });
        if let Some(standing) = acknowledged {
            self.updates.log(Step::Acknowledged, &plan, &standing.replan)?;
        }
        self.plan = Some(plan);
        Ok(())
    }

    /// An agent that has not seen a file itself goes by the version that git showed it.
    fn read_version(&mut self, path: &str, text: &Text) {
        if *text == self.worktree.disk.text(path) && self.follows(path) {
            self.read(path, &(0..usize::MAX));
        } else if self.pins.belief(path).is_none() && !text.is_empty() && !text.is_opaque() {
            self.pins.set_base(path, text);
            self.index(path, text);
        }
    }

    fn read(&mut self, path: &str, shown: &Range<usize>) {
        let known = self.pins.belief(path);
        let believed = self.pins.text(path);
        let current = self.worktree.disk.text(path);
        if current.is_empty() && known.is_none() {
            return;
        }
        let pinned = lines::learn(&believed, &current, shown);
        let base = self.pins.base(path).map_or(current.clone(), |base| lines::learn(&base, &current, shown));
        let unswept_base = self.pins.unswept_base(path).map(|base| lines::learn(&base, &current, shown));
        let is_known = known.as_ref().is_some_and(|known| known.pinned == pinned.hash && known.base == Some(base.hash));
        if is_known && unswept_base.is_none() {
            return;
        }
        // A file that does not parse says nothing of its symbols, so the earlier pin stands.
        let parses = || Language::of(path).is_none() || self.worktree.disk.snapshot.outline(path, &pinned).is_ok();
        if known.is_none() || parses() {
            self.pins.pin(path, &pinned);
        }
        self.pins.set_base(path, &base);
        if let Some(unswept_base) = unswept_base {
            self.pins.set_unswept_base(path, &unswept_base);
        }
        self.index(path, &pinned);
    }

    /// Lets a file be found by the names in it, and pins the files that it imports.
    fn index(&mut self, path: &str, text: &Text) {
        if Language::of(path).is_none() {
            return self.index_words(path, text);
        }
        let snapshot = self.worktree.disk.snapshot;
        let Some(file) = snapshot.outline(path, text).ok().and_then(|index| File::new(path, text.clone(), index))
        else {
            return;
        };
        let declared = file.index.members().iter().chain(file.index.shapes().flat_map(|shape| &shape.members));
        let names: BTreeSet<_> =
            declared.filter(|it| !it.is_import).filter_map(|it| it.name.rsplit('.').next()).take(NAMES).collect();
        for name in names {
            self.pins.add_name(NameKind::Declared, name, path);
        }
        if routes::may_declare_routes(text) {
            let source = snapshot.source(path, text);
            let routes = source.surface.iter().flat_map(|surface| &surface.symbols).filter(|it| it.kind == Kind::Route);
            for segment in routes.flat_map(|route| routes::fixed_segments(&route.name)) {
                self.pins.add_name(NameKind::Route, segment, path);
            }
        }
        let neighbours = Resolver::new(&self.pins, &|_| Vec::new(), &file).neighbours();
        for neighbour in neighbours {
            self.pins.pin_if_new(&neighbour);
        }
    }

    fn index_words(&mut self, path: &str, text: &Text) {
        for name in gone_names::names_in(path, text) {
            self.pins.add_name(NameKind::Word, &name, path);
        }
    }
}
