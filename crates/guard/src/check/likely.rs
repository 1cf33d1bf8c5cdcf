//! Where a symbol that is gone has likely gone to.

use std::time::SystemTime;

use nexus_surface::{Hash, Kind, Language};

use super::Check;
use crate::code::{Definition, View};
use crate::scan;
use crate::text::{self, CLOCK_GRAIN};

/// How many of the files that changed last are searched.
const FILES: usize = 200;
/// Equal bodies, or equal contracts with somewhat like names, reach this.
const LIKELY: f64 = 1.0;

fn likeness(old: &Definition, new: &Definition) -> f64 {
    let own_name = |symbol: &Definition| symbol.name.rsplit('.').next().unwrap_or_default().to_lowercase();
    let text = |symbol: &Definition| symbol.declaration().chars().take(2_000).collect::<String>();
    let point = |is_so: bool, worth: f64| if is_so { worth } else { 0.0 };
    let has_body = old.signature_end < old.span.1 && old.body != Hash::default();
    point(old.name == new.name, 2.0)
        + point(old.contract == new.contract, if has_body { 0.4 } else { 0.7 })
        + point(has_body && old.body == new.body, 0.6)
        + point(old.path == new.path, 0.2)
        + 0.5 * strsim::sorensen_dice(&own_name(old), &own_name(new))
        + 0.6 * strsim::sorensen_dice(&text(old), &text(new)).powi(2)
}

impl Check<'_, '_> {
    /// The most alike of the symbols that are new since the pin.
    pub(super) fn successor(&self, old: &Definition) -> Option<Definition> {
        let is_callable = |kind| matches!(kind, Kind::Function | Kind::Method);
        let is_type = |kind| matches!(kind, Kind::Class | Kind::Interface | Kind::Type | Kind::Enum);
        let best_in = |path: &str| {
            let current = self.now.text(path);
            let pinned = self.memory.belief(path).map(|_| self.then.source(path));
            let is_new = |name: &str| {
                pinned.as_ref().is_none_or(|pinned| {
                    pinned
                        .surface
                        .as_ref()
                        .is_ok_and(|known| known.get(name).is_none_or(|symbol| symbol.kind == Kind::Reexport))
                })
            };
            let source = self.desk.disk.state.source(path, &current);
            let symbols = source.surface.iter().flat_map(|surface| &surface.symbols).filter(|new| {
                let is_same_sort = new.kind == old.kind
                    || is_callable(new.kind) && is_callable(old.kind)
                    || is_type(new.kind) && is_type(old.kind);
                // Of a file that the plan never saw, nothing is known to be new, so only strong signs count.
                let is_marked = new.name == old.name || new.body == old.body && new.contract == old.contract;
                is_same_sort && is_new(&new.name) && (pinned.is_some() || is_marked)
            });
            let scored =
                symbols.take(500).map(|new| Definition::new(path, &source, new)).map(|new| (likeness(old, &new), new));
            scored.filter(|(score, _)| *score >= LIKELY).max_by(|a, b| a.0.total_cmp(&b.0))
        };
        let here = best_in(&old.path);
        if here.as_ref().is_some_and(|(_, new)| new.body == old.body && new.contract == old.contract) {
            return here.map(|(_, new)| new);
        }
        let since = self.memory.belief(&old.path).map_or(0, |belief| belief.time) - CLOCK_GRAIN.as_millis() as i64;
        let recent = self.files_by_age().iter().take_while(|(time, _)| *time >= since);
        let others = recent.filter(|(_, path)| *path != old.path && Language::of(path) == Language::of(&old.path));
        let all = others.take(FILES).filter_map(|(_, path)| best_in(path)).chain(here);
        all.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, new)| new)
    }

    fn files_by_age(&self) -> &[(i64, String)] {
        self.desk.by_age.get_or_init(|| {
            let root = self.desk.disk.repo.root();
            let aged = |entry: ignore::DirEntry| {
                let changed = text::changed_at(&entry.metadata().ok()?).duration_since(SystemTime::UNIX_EPOCH).ok()?;
                Some((changed.as_millis() as i64, scan::name(root, entry.path())))
            };
            let mut files: Vec<_> = scan::source_files(root).flatten().filter_map(aged).collect();
            files.sort_unstable_by(|a, b| b.cmp(a));
            files
        })
    }
}
