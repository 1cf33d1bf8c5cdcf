//! Follows a name to its definition, and a definition to the types that its contract names.

use std::collections::HashSet;
use std::ops::Deref;
use std::rc::Rc;

use nexus_surface::{Kind, Language, Surface, Symbol};

use super::{Disk, View, folder_of, resolve};
use crate::plan::Reach;
use crate::state::Source;
use crate::text::Text;

/// The most files that one name is followed through, and the most definitions that one claim pins.
const HOPS: usize = 2_000;
const PINS: usize = 300;

/// A symbol in one version of its file.
#[derive(Clone)]
pub struct Definition {
    pub path: String,
    pub source: Rc<Source>,
    symbol: Rc<Symbol>,
}

impl Definition {
    pub fn new(path: &str, source: &Rc<Source>, symbol: &Symbol) -> Self {
        Self { path: path.to_owned(), source: source.clone(), symbol: Rc::new(symbol.clone()) }
    }

    /// The symbol of this name in one version of a file.
    pub fn find(disk: &Disk, path: &str, text: &Text, name: &str) -> Option<Self> {
        let source = disk.snapshot.source(path, text);
        Some(Self::new(path, &source, source.surface.as_ref().ok()?.get(name)?))
    }

    /// The part of the declaration that shows its contract.
    pub fn signature(&self) -> &str {
        self.source.text.get(self.span.0 as usize..self.signature_end as usize).unwrap_or_default()
    }

    pub fn declaration(&self) -> &str {
        self.source.text.get(self.span.0 as usize..self.span.1 as usize).unwrap_or_default()
    }
}

impl Deref for Definition {
    type Target = Symbol;

    fn deref(&self) -> &Symbol {
        &self.symbol
    }
}

pub enum Lookup {
    Found(Definition),
    /// The file that might have it, and why that does not parse.
    Unparsed(String, String),
    Missing,
}

/// What another file gets when it asks `path` for `name`.
pub fn find(view: &dyn View, path: &str, name: &str) -> Lookup {
    let moved = view.text(path).is_empty().then(|| super::modules::same_module(view, path)).flatten();
    search(view, moved.as_deref().unwrap_or(path), name, false, &mut HashSet::new())
}

/// The places that a file's imports may take `name` from.
fn imports(view: &dyn View, path: &str, surface: &Surface, name: &str, is_inside: bool) -> Vec<(String, String)> {
    let language = Language::of(path);
    let is_visible = |local: &str| is_inside || language != Some(Language::Script) || surface.get(local).is_some();
    let named = surface.imports.iter().filter(|import| is_visible(&import.local)).filter_map(|import| {
        // After `import a.b`, a word knows only the `b` before it.
        let rest = name.strip_prefix(&import.local).or_else(|| name.strip_prefix(import.local.rsplit_once('.')?.1))?;
        let rest = if rest.is_empty() { rest } else { rest.strip_prefix('.')? };
        match (&import.name, rest) {
            (Some(there), "") => Some((import, there.clone())),
            (Some(there), _) => Some((import, format!("{there}.{rest}"))),
            (None, "") => None,
            (None, _) => Some((import, rest.to_owned())),
        }
    });
    let mut wanted: Vec<_> = named.map(|(import, name)| (import.module.as_str(), name)).collect();
    if wanted.is_empty() {
        let stars = surface.imports.iter().filter(|import| import.local == "*");
        wanted.extend(stars.map(|import| (import.module.as_str(), name.to_owned())));
        if let (Some(Language::Rust), Some((module, rest))) = (language, name.split_once('.')) {
            wanted.extend(module.starts_with(char::is_lowercase).then(|| (module, rest.to_owned())));
        }
    }
    wanted.into_iter().filter_map(|(module, name)| resolve(view, path, module, &name)).collect()
}

/// Whether Go code may declare `name` at its top level. This spares parsing a whole package for each word.
pub fn may_declare(text: &str, name: &str) -> bool {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let name = name.rsplit('.').next().unwrap_or(name);
    text.match_indices(name).any(|(at, _)| {
        let (before, after) = (text[..at].rsplit('\n').next().unwrap_or_default(), &text[at + name.len()..]);
        let is_whole = !before.ends_with(is_name) && !after.starts_with(is_name);
        let is_function = before.trim_start().starts_with("func") && after.trim_start().starts_with(['(', '[']);
        let listed =
            ["type", "var", "const"].iter().find_map(|word| before.trim_start().strip_prefix(word)).unwrap_or(before);
        let is_listed = listed.trim().is_empty() || listed.trim().ends_with(',') && !listed.contains(['(', '{', '=']);
        is_whole && (is_function || is_listed && !after.trim_start_matches(' ').starts_with([':', '.', '(']))
    })
}

fn search(view: &dyn View, path: &str, name: &str, is_inside: bool, seen: &mut HashSet<(String, String)>) -> Lookup {
    if seen.len() >= HOPS || !seen.insert((path.to_owned(), name.to_owned())) {
        return Lookup::Missing;
    }
    let source = view.source(path);
    let surface = match &source.surface {
        Ok(surface) => surface,
        Err(cause) => return Lookup::Unparsed(path.to_owned(), cause.clone()),
    };
    let own = surface.get(name);
    if let Some(symbol) = own.filter(|symbol| symbol.kind != Kind::Reexport) {
        return Lookup::Found(Definition::new(path, &source, symbol));
    }
    let mut places = imports(view, path, surface, name, is_inside);
    if let Some(passed_on) = own.filter(|_| places.is_empty() && !is_inside) {
        return Lookup::Found(Definition::new(path, &source, passed_on));
    }
    if Language::of(path) == Some(Language::Go) {
        let siblings = view.list(folder_of(path)).into_iter().filter(|other| other.ends_with(".go") && other != path);
        places.extend(
            siblings.filter(|other| may_declare(&view.text(other), name)).map(|other| (other, name.to_owned())),
        );
    }
    let (mut result, is_only) = (Lookup::Missing, places.len() == 1);
    for (place, name) in places {
        let text = view.text(&place);
        let may_have = is_only
            || Language::of(path) == Some(Language::Go)
            || text.contains(name.rsplit('.').next().unwrap_or_default())
            || name.starts_with("default")
            || ["export *", "import *", "::*", "type *"].iter().any(|star| text.contains(star));
        match may_have.then(|| search(view, &place, &name, false, seen)) {
            Some(found @ Lookup::Found(_)) => return found,
            Some(unknown @ Lookup::Unparsed(..)) => result = unknown,
            _ => {}
        }
    }
    result
}

/// `root` and what a claim on it pins, each with its distance from `root`, nearest first.
pub fn closure(view: &dyn View, root: Definition, reach: Reach) -> Vec<(Definition, usize)> {
    let mut all = vec![(root.clone(), 0)];
    if reach == Reach::Members {
        let is_member = |symbol: &&Symbol| {
            symbol.is_public && symbol.name.rsplit_once('.').is_some_and(|(owner, _)| owner == root.name)
        };
        let members = root.source.surface.iter().flat_map(|surface| &surface.symbols).filter(is_member);
        all.extend(members.map(|member| (Definition::new(&root.path, &root.source, member), 1)));
    }
    let mut known: HashSet<_> = all.iter().map(|(each, _)| (each.path.clone(), each.name.clone())).collect();
    let (mut asked, mut next) = (HashSet::new(), 0);
    while let Some((from, depth)) = all.get(next).cloned().filter(|_| reach != Reach::Own && all.len() < PINS) {
        next += 1;
        let inherits = |heir: &Definition| {
            heir.kind == Kind::Class
                && heir
                    .signature()
                    .lines()
                    .find(|line| line.contains("class "))
                    .is_some_and(|line| line.contains(&from.name))
        };
        let is_base = inherits(&root) && all.iter().all(|(each, _)| each.kind != Kind::Method);
        // Whoever only receives a value of a class does not call its constructor.
        let is_needed = |mention: &&String| depth == 0 || is_base || !mention.starts_with(&format!("{}.", from.name));
        for mention in from.mentions.iter().filter(is_needed) {
            let scoped = from.name.rsplit_once('.').map(|(scope, _)| format!("{scope}.{mention}"));
            let scoped = scoped.filter(|name| {
                from.source
                    .surface
                    .as_ref()
                    .is_ok_and(|surface| surface.get(name).is_some_and(|found| found.kind != Kind::Method))
            });
            let name = scoped.unwrap_or_else(|| mention.clone());
            if asked.insert((from.path.clone(), name.clone()))
                && let Lookup::Found(found) = search(view, &from.path, &name, true, &mut HashSet::new())
                && known.insert((found.path.clone(), found.name.clone()))
            {
                all.push((found, depth + 1));
            }
        }
    }
    all
}
