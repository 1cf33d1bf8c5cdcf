//! Where a symbol that is gone has likely gone to.

use std::time::SystemTime;

use nexus_surface::{Hash, Kind, Language, Symbol};

use super::Check;
use crate::code::{Definition, View};
use crate::scan;
use crate::state::Source;
use crate::text::{self, CLOCK_GRAIN};

/// How many of the files that changed last are searched.
const FILES: usize = 200;
/// How many symbols of one file are compared with the one that is gone.
const CANDIDATES: usize = 40;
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

/// What has become of a symbol, for a sentence about it.
pub(super) fn fate(name: &str, path: &str, successor: Option<&Definition>) -> String {
    match successor {
        Some(new) if new.name == name => format!("moved to {}", new.path),
        Some(new) if new.path == path => format!("is gone, and likely renamed to `{}`", new.name),
        Some(new) => format!("is gone, and likely became `{}` in {}", new.name, new.path),
        None => "is gone".to_owned(),
    }
}

/// The most alike of a file's new symbols, with its score. `known` is the file as the actor knew it.
fn best_in(old: &Definition, path: &str, view: &dyn View, known: Option<&Source>) -> Option<(f64, Definition)> {
    let is_callable = |kind| matches!(kind, Kind::Function | Kind::Method);
    let is_type = |kind| matches!(kind, Kind::Class | Kind::Interface | Kind::Type | Kind::Enum);
    let is_candidate = |new: &&Symbol| {
        let is_same_sort = new.kind == old.kind
            || is_callable(new.kind) && is_callable(old.kind)
            || is_type(new.kind) && is_type(old.kind);
        let is_new = match known.map(|known| &known.surface) {
            Some(Ok(known)) => known.get(&new.name).is_none_or(|symbol| symbol.kind == Kind::Reexport),
            Some(Err(_)) => false,
            // Of a file that the plan never saw, nothing is known to be new, so only strong signs count.
            None => new.name == old.name || new.body == old.body && new.contract == old.contract,
        };
        is_same_sort && is_new
    };
    let source = view.source(path);
    let mut candidates: Vec<_> =
        source.surface.iter().flat_map(|surface| &surface.symbols).filter(is_candidate).collect();
    // After many renames, only those with the same body and those nearby are worth comparing.
    candidates.sort_by_key(|new| (new.name != old.name, new.body != old.body, new.span.0.abs_diff(old.span.0)));
    let definitions = candidates.into_iter().take(CANDIDATES).map(|new| Definition::new(path, &source, new));
    let scored = definitions.map(|new| (likeness(old, &new), new));
    scored.filter(|(score, _)| *score >= LIKELY).max_by(|a, b| a.0.total_cmp(&b.0))
}

pub(super) fn in_same_file(old: &Definition, view: &dyn View) -> Option<Definition> {
    best_in(old, &old.path, view, Some(&old.source)).map(|(_, new)| new)
}

impl Check<'_, '_> {
    /// The most alike of the symbols that are new since the pin.
    pub(super) fn successor(&self, old: &Definition) -> Option<Definition> {
        let here = best_in(old, &old.path, &self.now, Some(&old.source));
        if here.as_ref().is_some_and(|(_, new)| new.body == old.body && new.contract == old.contract) {
            return here.map(|(_, new)| new);
        }
        let pinned =
            self.pins.belief(&old.path).map_or(self.plan.declared, |belief| belief.time.min(self.plan.declared));
        let since = pinned - CLOCK_GRAIN.as_millis() as i64;
        let recent = self.files_by_age().iter().take_while(|(time, _)| *time >= since);
        let others = recent.filter(|(_, path)| *path != old.path && Language::of(path) == Language::of(&old.path));
        let elsewhere = others.take(FILES).filter_map(|(_, path)| {
            let known = self.pins.belief(path).map(|_| self.then.source(path));
            best_in(old, path, &self.now, known.as_deref())
        });
        elsewhere.chain(here).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, new)| new)
    }

    fn files_by_age(&self) -> &[(i64, String)] {
        self.worktree.by_age.get_or_init(|| {
            let root = self.worktree.disk.repo.root();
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
