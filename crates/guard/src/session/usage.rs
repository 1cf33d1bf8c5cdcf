//! Which pinned symbols the new text of a write uses.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use nexus_surface::words::{self, Word};
use nexus_surface::{Kind, Language, Surface, Symbol};

use super::routes;
use crate::code::{self, Lookup, View};
use crate::lines;
use crate::plan::Reach;
use crate::state::Source;
use crate::write::Write;

/// How many lines above a changed one the call that it is part of may start.
const CALL_LINES: usize = 12;

/// A file and a name in it, with how much of what is behind the name is used.
pub type Uses = BTreeMap<(String, String), Reach>;

struct Finder<'a> {
    view: &'a dyn View,
    path: &'a str,
    text: &'a str,
    lines: Vec<&'a str>,
    surface: &'a Surface,
    /// The files that have changed since they were pinned, as they were then.
    stale: Vec<(&'a str, Rc<Source>)>,
    uses: Uses,
}

/// `view` is what the actor believes, and `stale` lists the files of it that have changed.
pub fn of(view: &dyn View, write: &Write, stale: &[String]) -> Uses {
    let Some(language) = Language::of(&write.path) else { return Uses::new() };
    let (source, empty) = (view.source(&write.path), Surface::default());
    let mut finder = Finder {
        view,
        path: &write.path,
        text: &write.expected,
        lines: lines::split(&write.expected),
        surface: source.surface.as_ref().unwrap_or(&empty),
        stale: stale
            .iter()
            .filter(|path| Language::of(path).is_some())
            .map(|path| (path.as_str(), view.source(path)))
            .collect(),
        uses: Uses::new(),
    };
    let earlier =
        if write.is_rewrite && write.after.as_ref() == Some(&write.expected) { &write.before } else { &write.believed };
    let is_new = finder.new_lines(earlier);
    let mut seen = HashSet::new();
    for word in words::of(language, &write.expected).iter().filter(|word| is_new.get(word.line) == Some(&true)) {
        if seen.insert((word.text, word.owner, word.is_string.then_some(word.line))) {
            finder.word(word);
        }
    }
    // Whoever edits a function's body relies on its parameters.
    if source.text == write.expected {
        let starts: Vec<_> =
            std::iter::once(0).chain(source.text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect();
        let line = |offset: u32| starts.partition_point(|start| *start <= offset) - 1;
        for symbol in
            finder.surface.symbols.iter().filter(|symbol| matches!(symbol.kind, Kind::Function | Kind::Method))
        {
            if is_new.get(line(symbol.span.0)..=line(symbol.span.1)).is_some_and(|lines| lines.contains(&true)) {
                finder.uses.entry((write.path.clone(), symbol.name.clone())).or_insert(Reach::Own);
            }
            // A new method may be meant to override one.
            if let Some((class, name)) =
                symbol.name.rsplit_once('.').filter(|_| is_new.get(line(symbol.span.0)) == Some(&true))
            {
                finder.overridden(class, name);
            }
        }
    }
    finder.uses
}

fn own_name(symbol: &Symbol) -> &str {
    symbol.name.rsplit('.').next().unwrap_or_default()
}

fn stem(path: &str) -> &str {
    let mut parts = path.rsplit('/').map(|part| part.split('.').next().unwrap_or_default());
    parts.find(|part| !matches!(*part, "index" | "__init__" | "mod" | "lib")).unwrap_or_default()
}

/// Each whole occurrence of a name, as the text before it and after it.
fn around<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = (&'t str, &'t str)> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let all = text.match_indices(name).map(move |(at, _)| (&text[..at], &text[at + name.len()..]));
    all.filter(move |(before, after)| !before.ends_with(is_name) && !after.starts_with(is_name))
}

impl Finder<'_> {
    /// Which lines are new, or open a call that a new line is an argument of.
    fn new_lines(&self, earlier: &str) -> Vec<bool> {
        let mut is_new = vec![false; self.lines.len()];
        for (_, added) in lines::diff(&lines::split(earlier), &self.lines) {
            is_new[added.clone()].fill(true);
            let mut depth = 0;
            for line in (added.start.saturating_sub(CALL_LINES)..added.start).rev() {
                let text = self.lines[line].trim_end();
                if text.ends_with([';', ':']) || text.ends_with('{') && !text.ends_with("({") && !text.ends_with(", {")
                {
                    break;
                }
                depth += text.matches(')').count() as i64 - text.matches('(').count() as i64;
                if depth < 0 {
                    is_new[line] = true;
                    break;
                }
            }
        }
        is_new
    }

    fn add(&mut self, path: &str, name: &str, reach: Reach) {
        self.uses.insert((path.to_owned(), name.to_owned()), reach);
    }

    fn word(&mut self, word: &Word) {
        if word.is_string {
            let line = self.lines.get(word.line).copied().unwrap_or_default();
            for (path, source) in self.stale.clone() {
                source
                    .surface
                    .iter()
                    .flat_map(|surface| routes::called(surface, word.text, line))
                    .for_each(|route| self.add(path, &route.name, Reach::Types));
            }
            return;
        }
        let name = word.owner.map_or(word.text.to_owned(), |owner| format!("{owner}.{}", word.text));
        if self.surface.get(&name).is_some_and(|symbol| symbol.kind != Kind::Reexport) {
            return self.add(self.path, &name, Reach::Types);
        }
        let mut places = code::imports_of(self.view, self.path, self.surface, &name);
        let is_local = !places.is_empty();
        if self.path.ends_with(".go")
            && !is_local
            && let Lookup::Found(found) = code::find(self.view, self.path, &name)
        {
            places.push((found.path.clone(), found.name.clone()));
        }
        for (path, name) in places {
            match code::find(self.view, &path, &name) {
                Lookup::Found(found) if path.ends_with(".go") => {
                    return self.add(&found.path, &found.name, Reach::Types);
                }
                Lookup::Found(_) | Lookup::Unparsed(..) => return self.add(&path, &name, Reach::Types),
                Lookup::Missing => {}
            }
        }
        let import = self.surface.imports.iter().find(|import| import.local == word.owner.unwrap_or(word.text));
        match (word.owner, import) {
            // An alias does not resolve once its file is gone.
            (_, Some(import)) if !is_local => {
                let (module, name) =
                    (import.module.clone(), import.name.clone().unwrap_or_else(|| word.text.to_owned()));
                self.guess(&name, &|path| {
                    module.rsplit(['/', ':']).next().is_some_and(|last| {
                        last != module
                            && (last == stem(path)
                                || module.starts_with('@') && path.split('/').any(|folder| folder == last))
                    })
                });
            }
            (Some(owner), _) => self.member(owner, word.text),
            (None, None) if self.is_free(word.text) => self.guess(word.text, &|_| true),
            _ => {}
        }
    }

    /// Whether a name is used as a function or type is, and nothing in the file gives it a meaning.
    fn is_free(&self, name: &str) -> bool {
        const BINDERS: [&str; 12] =
            ["const", "let", "var", "mut", "def", "fn", "func", "function", "class", "type", "as", "for"];
        let binds = |(before, after): (&str, &str)| {
            let (after, keyword) =
                (after.trim_start_matches(' '), before.trim_end_matches(' ').rsplit([' ', '\n', '\t', '(']).next());
            keyword.is_some_and(|word| BINDERS.contains(&word))
                || after.starts_with('=') && !after.starts_with("==") && name.starts_with(char::is_lowercase)
                || after.starts_with(':') && !after.starts_with("::") && name.starts_with(char::is_lowercase)
        };
        let is_used = name.starts_with(char::is_uppercase)
            || around(self.text, name).any(|(_, after)| after.starts_with(['(', '<', '!']));
        !self.stale.is_empty() && is_used && !around(self.text, name).any(binds)
    }

    fn stale_symbols(&self) -> Vec<(String, Rc<Source>)> {
        let of_language = self.stale.iter().filter(|(path, _)| Language::of(path) == Language::of(self.path));
        of_language.map(|(path, source)| ((*path).to_owned(), source.clone())).collect()
    }

    /// A name whose import is still to be written.
    fn guess(&mut self, name: &str, is_file: &dyn Fn(&str) -> bool) {
        for (path, source) in self.stale_symbols().iter().filter(|(path, _)| is_file(path)) {
            if source.surface.as_ref().is_ok_and(|surface| {
                surface
                    .get(name)
                    .is_some_and(|symbol| symbol.is_public || !path.ends_with('s') || path.ends_with(".rs"))
            }) {
                self.add(path, name, Reach::Types);
            }
        }
    }

    fn overridden(&mut self, class: &str, method: &str) {
        for base in self.surface.get(class).into_iter().flat_map(|class| &class.mentions) {
            for (path, source) in self.stale_symbols() {
                let name = format!("{}.{method}", base.rsplit('.').next().unwrap_or(base));
                if source.surface.as_ref().is_ok_and(|surface| surface.get(&name).is_some()) {
                    self.add(&path, &name, Reach::Own);
                }
            }
        }
    }

    /// A method or field. The type of what stands before it is unknown, so any changed type that the file has to do with
    /// will do.
    fn member(&mut self, owner: &str, name: &str) {
        let is_distinctive = name.trim_matches('_').contains('_') || name.chars().skip(1).any(char::is_uppercase);
        for (path, source) in self.stale_symbols() {
            let is_imported = path == self.path
                || self
                    .surface
                    .imports
                    .iter()
                    .any(|import| import.module.rsplit(['/', '.', ':']).take(2).any(|part| part == stem(&path)));
            let is_related = |class: &str| is_imported || around(self.text, class).next().is_some();
            let current = self.view.disk().source(&path);
            for symbol in source.surface.iter().flat_map(|surface| &surface.symbols) {
                match symbol.kind {
                    Kind::Method | Kind::Constant if own_name(symbol) == name && symbol.name != name => {
                        let class = symbol.name.rsplit('.').nth(1).unwrap_or_default();
                        let has_own = matches!(owner, "this" | "self" | "Self")
                            && path != self.path
                            && self.surface.symbols.iter().any(|own| own.kind == Kind::Method && own_name(own) == name);
                        if !has_own && (is_related(class) || is_distinctive) {
                            self.add(&path, &symbol.name, Reach::Types);
                        }
                    }
                    Kind::Class | Kind::Interface | Kind::Type | Kind::Enum if is_related(own_name(symbol)) => {
                        let now = current.surface.as_ref().ok().and_then(|surface| surface.get(&symbol.name));
                        let declared = field(&source, symbol, name);
                        if declared.is_some() && now.is_some_and(|now| field(&current, now, name) != declared) {
                            self.add(&path, &symbol.name, Reach::Own);
                        }
                    }
                    Kind::Function
                        if path != self.path
                            && symbol.name == name
                            && (owner == stem(&path)
                                || self.text.contains("import(")
                                    && self.text.contains(&format!("/{}", stem(&path)))) =>
                    {
                        self.add(&path, name, Reach::Types)
                    }
                    _ => {}
                }
            }
        }
    }
}

/// How a type declares a member, without its layout.
fn field(source: &Source, symbol: &Symbol, name: &str) -> Option<String> {
    let signature = source.text.get(symbol.span.0 as usize..symbol.signature_end as usize)?;
    let starts_member = |before: &str| {
        let before = before.trim_end_matches([' ', '\t']);
        before.ends_with(['\n', '{', ';', ','])
            || ["pub", "public", "readonly", "static", "protected", ")"].iter().any(|word| before.ends_with(word))
    };
    let (_, after) = around(signature, name).find(|(before, _)| starts_member(before))?;
    Some(after.split([';', '\n', '}']).next()?.replace([' ', ',', '\'', '"'], ""))
}
