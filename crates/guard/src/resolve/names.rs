//! Finds a name in a file, a module or a package, as each language does.

use std::collections::HashSet;
use std::rc::Rc;

use nexus_surface::Language;
use nexus_surface::index::{Member, Term, TermId, Visibility};

use super::Resolver;
use super::builtins::is_builtin;
use super::value::{File, Lookup, Node, Origin, Route, Value};
use crate::code::{self, folder_of};

const MISSING: Lookup = Lookup::Missing { is_certain: true };
/// The most files that are pinned for being behind the imports of one that was read.
const NEIGHBOURS: usize = 48;

/// Whether a text seems to declare a name itself. This spares parsing each file that another imports.
fn seems_to_declare(text: &str, name: &str) -> bool {
    const DECLARING: [&str; 10] =
        ["function ", "class ", "const ", "interface ", "type ", "def ", "fn ", "struct ", "enum ", "trait "];
    text.match_indices(name).any(|(at, _)| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        DECLARING.iter().any(|word| line.ends_with(word)) && !line.contains(['{', ',']) && !line.starts_with("import")
    })
}

impl Resolver<'_> {
    /// What a bare name means at the top of a file.
    pub(super) fn name(&mut self, file: &Rc<File>, name: &str) -> Lookup {
        let in_file = self.top_level(file, name, Visibility::Outside);
        if in_file.is_found() || file.index.named(name).iter().any(|member| member.visibility != Visibility::Outside) {
            return in_file;
        }
        if is_builtin(file.language, name) {
            return Lookup::Outside(Value::external(name));
        }
        let nearby = match file.language {
            Language::Go => self.in_go_package(&file.path, name),
            Language::Rust if name.starts_with(char::is_lowercase) => self.rust_module(file, name),
            Language::Script | Language::Python | Language::Rust => MISSING,
            _ => self.in_files(code::files_named_for(self.view, file, name), name),
        };
        if nearby.is_found() {
            return nearby;
        }
        // Its import may be still to be written, or the language may need none.
        let needs_import = matches!(file.language, Language::Script | Language::Python | Language::Rust | Language::Go);
        if file.path == self.subject.path || !needs_import {
            let hinted = self.hinted(file.language, name);
            if let found @ Lookup::Found(..) = self.in_files(hinted, name) {
                return found.by(Route::ByName);
            }
        }
        match (in_file, nearby) {
            (Lookup::Unknown, _) | (_, Lookup::Unknown) => Lookup::Unknown,
            _ => Lookup::Outside(Value::external(name)),
        }
    }

    pub(super) fn hinted(&self, language: Language, name: &str) -> Vec<String> {
        let mut paths = (self.hints)(name);
        paths.retain(|path| Language::of(path) == Some(language));
        paths
    }

    pub(super) fn name_in_class(&mut self, node: &Node, class: TermId, name: &str, otherwise: TermId) -> Lookup {
        let this = match self.value(&node.at(class)) {
            Value::Class(class) => Value::Instance(class),
            other => other,
        };
        match self.member(&this, name, &node.file.path) {
            found @ Lookup::Found(_, Some(_)) => found,
            inside => match (self.lookup(&node.at(otherwise)), inside) {
                (Lookup::Outside(_), Lookup::Unknown) if name.starts_with(char::is_lowercase) => Lookup::Unknown,
                (outside, _) => outside,
            },
        }
    }

    /// What other files get when they ask the first of these that has `name`.
    fn in_files(&mut self, paths: Vec<String>, name: &str) -> Lookup {
        let mut result = MISSING;
        for path in paths {
            match self.exported(&path, name) {
                found @ Lookup::Found(..) => return found,
                Lookup::Unknown => result = Lookup::Unknown,
                _ => {}
            }
        }
        result
    }

    fn exported(&mut self, path: &str, name: &str) -> Lookup {
        match self.file(path) {
            Some(file) => self.top_level(&file, name, Visibility::Inside),
            None if self.unparsed.contains_key(path) => Lookup::Unknown,
            None => MISSING,
        }
    }

    /// A name at the top of a file, unless it is only for those on the `hidden` side.
    fn top_level(&mut self, file: &Rc<File>, name: &str, hidden: Visibility) -> Lookup {
        let declared: Vec<_> = file.index.named(name).iter().filter(|member| member.visibility != hidden).collect();
        if !declared.is_empty() {
            let lookups = declared.into_iter().map(|member| self.declared(file, "", member)).collect();
            return Lookup::among(lookups, Value::all);
        }
        let key = (file.path.clone(), name.to_owned());
        if self.searching.contains(&key) {
            return MISSING;
        }
        self.searching.push(key);
        let found = self.bounded(Lookup::Unknown, |resolver| resolver.through_wildcards(file, name, hidden));
        self.searching.pop();
        if !found.is_found() && file.index.unread_names.iter().any(|unread| unread == name) {
            return Lookup::Unknown;
        }
        match found {
            // A module's `__getattr__` mostly keeps old names alive.
            Lookup::Missing { .. } if file.index.is_open && file.text.contains(name) => Lookup::Unknown,
            Lookup::Missing { .. } if file.index.is_open => Lookup::Missing { is_certain: false },
            found => found,
        }
    }

    fn through_wildcards(&mut self, file: &Rc<File>, name: &str, hidden: Visibility) -> Lookup {
        let mut result = MISSING;
        for wildcard in file.index.wildcards.iter().filter(|wildcard| wildcard.visibility != hidden) {
            let source = self.value(&Node::new(file, wildcard.term));
            if let Value::Module { from, name: module } = &source
                && (name == "default" || !self.may_pass_on(from, module, name))
            {
                continue;
            }
            match self.member(&source, name, &file.path) {
                found @ Lookup::Found(_, Some(_)) => return found,
                Lookup::Unknown | Lookup::Found(..) => result = Lookup::Unknown,
                Lookup::Outside(_) if matches!(result, Lookup::Missing { .. }) => {
                    result = Lookup::Missing { is_certain: false }
                }
                _ => {}
            }
        }
        result
    }

    /// Spares parsing each file of a large barrel.
    fn may_pass_on(&self, from: &File, module: &str, name: &str) -> bool {
        let is_one_file = matches!(from.language, Language::Script | Language::C | Language::Ruby);
        let Some((path, _)) = is_one_file.then(|| code::resolve(self.view, &from.path, module, name)).flatten() else {
            return true;
        };
        let text = self.view.text(&path);
        [name, "export *", "type *", "module.exports", "#include", "require"].iter().any(|sign| text.contains(sign))
    }

    pub(super) fn declared(&mut self, file: &Rc<File>, owner: &str, member: &Member) -> Lookup {
        self.declared_in(&Node::new(file, TermId::UNKNOWN), owner, member)
    }

    pub(super) fn declared_in(&mut self, class: &Node, owner: &str, member: &Member) -> Lookup {
        let found = self.lookup(&class.at(member.term));
        if member.is_import {
            return found;
        }
        Lookup::Found(found.value(), Some(Origin::of(&class.file, owner, member)))
    }

    pub(super) fn in_go_package(&mut self, path: &str, name: &str) -> Lookup {
        let (view, is_test) = (self.view, self.subject.path.ends_with("_test.go"));
        let mut siblings = view.list(folder_of(path));
        siblings.retain(|other| other.ends_with(".go") && (is_test || !other.ends_with("_test.go")));
        siblings.retain(|other| code::may_declare(&view.text(other), name));
        // Files for different systems may each declare it.
        Lookup::among(siblings.iter().map(|other| self.exported(other, name)).collect(), Value::all)
    }

    fn rust_module(&mut self, from: &Rc<File>, name: &str) -> Lookup {
        if matches!(name, "crate" | "super") || self.module_exists(from, name) {
            return Lookup::Found(Value::Module { from: from.clone(), name: name.into() }, None);
        }
        MISSING
    }

    fn module_exists(&self, from: &File, name: &str) -> bool {
        code::resolve(self.view, &from.path, name, "*").is_some_and(|(_, rest)| rest == "*")
    }

    pub(super) fn in_module(&mut self, from: &Rc<File>, module: &str, name: &str) -> Lookup {
        let separator = if module.ends_with('.') { "" } else { from.language.separator() };
        let inner = Value::Module { from: from.clone(), name: [module, separator, name].concat().into() };
        let Some((path, dotted)) = code::resolve(self.view, &from.path, module, name) else {
            return self.in_absent_module(from, module, name, inner);
        };
        let mut names = dotted.split('.');
        let first = names.next().unwrap_or_default();
        let mut found =
            if from.language == Language::Go { self.in_go_package(&path, first) } else { self.exported(&path, first) };
        for name in names {
            found = self.member(&found.value(), name, &from.path);
        }
        match (from.language, &inner) {
            _ if found.is_found() => found,
            (Language::Python | Language::Rust, Value::Module { name, .. }) if self.module_exists(from, name) => {
                Lookup::Found(inner, None)
            }
            // The default export of a CommonJS module is the module.
            (Language::Script, _) if name == "default" && self.view.text(&path).contains("exports.") => {
                Lookup::Found(Value::Module { from: from.clone(), name: module.into() }, None)
            }
            _ => found,
        }
    }

    fn in_absent_module(&mut self, from: &Rc<File>, module: &str, name: &str, inner: Value) -> Lookup {
        match (from.language, module.rsplit_once('.')) {
            // A folder with no `__init__.py` is a package too.
            (Language::Python, _) => return Lookup::Outside(inner),
            // `import static a.Class.member`
            (Language::Java, Some((package, class))) if class.starts_with(char::is_uppercase) => {
                if let Lookup::Found(class, _) = self.in_module(from, package, class) {
                    return self.member(&class, name, &from.path);
                }
            }
            // An alias no longer resolves once its file is gone, and a PHP function is in no file of its name.
            (Language::Script | Language::Php, _) if !module.starts_with('.') => {
                let last = module.rsplit('/').next().unwrap_or(module);
                let is_alias = |path: &String| module.contains('/') && path.split(['/', '.']).any(|part| part == last);
                let mut hinted = self.hinted(from.language, name);
                hinted.retain(|path| {
                    from.language == Language::Php && name.starts_with(char::is_lowercase) || is_alias(path)
                });
                hinted.retain(|_| !code::is_installed(self.view, &from.path, module));
                if let found @ Lookup::Found(..) = self.in_files(hinted, name) {
                    return found;
                }
            }
            _ => {}
        }
        Lookup::Outside(Value::external(name))
    }

    /// The files behind the subject's imports. An agent learns how to call a function from its callers, without ever
    /// opening its file.
    pub fn neighbours(&mut self) -> Vec<String> {
        let subject = self.subject.clone();
        let imports = subject.index.members().iter().filter(|member| member.is_import).map(|member| member.term);
        let mut paths = Vec::new();
        if subject.language == Language::Go {
            paths.push(subject.path.clone());
        }
        for id in imports.chain(subject.index.wildcards.iter().map(|wildcard| wildcard.term)) {
            let (module, name) = match subject.index.term(id) {
                Term::Member(module, name) => (subject.index.term(*module), name.as_str()),
                module => (module, "*"),
            };
            let Term::Module(module) = module else { continue };
            let Some((path, _)) = code::resolve(self.view, &subject.path, module, name) else { continue };
            if !matches!(name, "*" | "default") && !seems_to_declare(&self.view.text(&path), name) {
                self.steps = 0;
                self.lookup(&Node::new(&subject, id));
            }
            if !paths.contains(&path) {
                paths.push(path);
            }
            if paths.len() + self.files.len() > NEIGHBOURS {
                break;
            }
        }
        // These need no import for a class of their own folder.
        if matches!(subject.language, Language::Java | Language::CSharp | Language::Php) {
            let words: HashSet<_> = subject.text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            let is_named = |path: &String| path.rsplit(['/', '.']).nth(1).is_some_and(|class| words.contains(class));
            let siblings = self.view.list(folder_of(&subject.path)).into_iter().filter(is_named);
            paths.extend(siblings.filter(|path| Language::of(path) == Some(subject.language)));
        }
        if subject.language == Language::Go {
            paths = paths.iter().flat_map(|path| self.view.list(folder_of(path))).collect();
            paths.retain(|path| path.ends_with(".go") && !path.ends_with("_test.go"));
        }
        paths.extend(self.files().cloned());
        paths.truncate(2 * NEIGHBOURS);
        paths
    }
}
