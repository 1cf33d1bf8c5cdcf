//! Works out what the terms of a file's index mean in one view of the code, and whether its uses hold there.
//!
//! This follows only the simple types, and knows much less than a compiler. So a use is never judged by one view alone:
//! `check/breaks.rs` asks whether it held in one view and fails in another.

mod builtins;
mod calls;
mod fields;
mod fit;
mod generics;
mod heirs;
mod library;
mod members;
mod names;
mod narrowing;
mod operations;
mod terms;
mod value;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use nexus_surface::Language;
use nexus_surface::index::{Argument, Need, ShapeKind, Term, TermId, Use};
pub use value::{File, Misfit, Origin};
use value::{Lookup, Node, Value};

use crate::code::View;

/// How deeply terms are followed into each other, and how many steps one use may take.
const DEEPEST: usize = 64;
const MOST_STEPS: usize = 20_000;

/// The files that may declare a name, for when no import says where it is.
pub type Hints<'a> = &'a dyn Fn(&str) -> Vec<String>;

/// A term, by the addresses of its file and of its type arguments.
type NodeKey = (*const File, TermId, Option<*const (TermId, Value)>);

/// Whether a use is right.
#[derive(Clone)]
pub enum State {
    /// Nothing is seen to be wrong with it.
    Holds,
    Misfit(Misfit),
    /// What it names is not in the module or type that should have it. If that may have more than is seen, this is not certain.
    Missing {
        is_certain: bool,
    },
    /// What it names is nowhere in this code, so it may be a library's.
    Outside,
    Unknown,
}

impl From<Result<(), Misfit>> for State {
    fn from(fit: Result<(), Misfit>) -> Self {
        fit.map_or_else(Self::Misfit, |()| Self::Holds)
    }
}

#[derive(Clone)]
pub struct Verdict {
    pub state: State,
    /// The declaration that it uses.
    pub origin: Option<Origin>,
}

pub struct Resolver<'v> {
    view: &'v dyn View,
    hints: Hints<'v>,
    /// The file whose uses are judged.
    subject: Rc<File>,
    files: BTreeMap<String, Option<Rc<File>>>,
    /// The files that were needed and do not parse, each with the cause.
    pub unparsed: BTreeMap<String, String>,
    /// The node keeps the addresses in its key from being used again.
    known: HashMap<NodeKey, (Node, Lookup)>,
    /// The modules that are being searched for a name.
    searching: Vec<(String, String)>,
    /// Every alternative of a union must fit, as in the languages whose tests are followed.
    is_strict: bool,
    depth: usize,
    steps: usize,
}

impl<'v> Resolver<'v> {
    pub fn new(view: &'v dyn View, hints: Hints<'v>, subject: &Rc<File>) -> Self {
        Self {
            view,
            hints,
            subject: subject.clone(),
            files: BTreeMap::from([(subject.path.clone(), Some(subject.clone()))]),
            unparsed: BTreeMap::new(),
            known: HashMap::new(),
            searching: Vec::new(),
            is_strict: match subject.language {
                Language::Script => !subject.path.ends_with("js") && !subject.path.ends_with("jsx"),
                other => other == Language::Python,
            },
            depth: 0,
            steps: 0,
        }
    }

    /// The files whose declarations it has looked at.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }

    pub fn judge(&mut self, used: &Use) -> Verdict {
        self.steps = 0;
        match used.need {
            Need::Overrides(inherited, own) => match self.used_name(inherited, used) {
                Lookup::Found(inherited, origin) => {
                    let own = self.value(&self.own(own));
                    Verdict { state: self.check_override(&inherited, &own).into(), origin }
                }
                other => other.verdict(),
            },
            Need::Implements(class, ref interfaces) => {
                let class = self.own(class);
                let interfaces = self.values(&class, interfaces);
                self.check_implementation(&class, &interfaces)
            }
            Need::TypeArguments(name, count) => match self.lookup(&self.own(name)) {
                Lookup::Found(named, origin) => Verdict { state: self.check_type_arguments(&named, count), origin },
                _ => Lookup::Unknown.verdict(),
            },
            Need::Comparable(value, literal) => {
                let state =
                    operations::check_comparison(&self.value(&self.own(value)), &self.value(&self.own(literal)));
                self.verdict_on(value, state)
            }
            Need::Iterable(list) => {
                let value = self.value(&self.own(list));
                let state = self.check_iterable(&value);
                self.verdict_on(list, state)
            }
            Need::Awaitable(promise) => {
                let state = self.check_awaitable(&self.own(promise));
                self.verdict_on(promise, state)
            }
            Need::Synchronous(call) => {
                let state = self.check_synchronous(&self.own(call));
                self.verdict_on(call, state)
            }
            Need::Exists(term) => {
                let verdict = self.used_name(term, used).verdict();
                match (&verdict.state, self.check_owner(term)) {
                    (State::Holds, Some(lacking)) => lacking,
                    _ => verdict,
                }
            }
            Need::Call(term) => {
                let subject = self.subject.clone();
                let Term::Call(callee, arguments) = subject.index.term(term) else { return Lookup::Unknown.verdict() };
                if let (Some((expected, schema)), [Argument::Positional(value), ..]) =
                    (self.parsed_type(&self.own(*callee)), &arguments[..])
                {
                    let given = self.value(&self.own(*value));
                    let state = self.accepts(&expected, &given, false).into();
                    return Verdict { state, origin: self.source_of(&schema) };
                }
                if let (Some((item, list)), [Argument::Positional(value)]) =
                    (self.added_type(&self.own(*callee)), &arguments[..])
                {
                    let value = self.own(*value);
                    let given = self.operand(&value);
                    let fit = self.accepts(&item, &given, value.is_written_in_place());
                    let given_by = fit.is_err().then(|| self.source_of(&value)).flatten().map(Box::new);
                    return self.verdict_on(list, fit.map_err(|misfit| Misfit { given_by, ..misfit }).into());
                }
                self.judge_call(*callee, used, &mut |resolver, callee| resolver.check_call(callee, &subject, arguments))
            }
            Need::Properties(component, properties) => {
                let properties = self.own(properties);
                self.judge_call(component, used, &mut |resolver, callee| resolver.check_properties(callee, &properties))
            }
            Need::Assignable(value, expected) => {
                let (value, expected) = (self.own(value), self.own(expected));
                let (given, wanted) = (self.operand(&value), self.operand(&expected));
                let state = match (&given, &wanted) {
                    (Value::Unknown, _) | (_, Value::Unknown) => State::Unknown,
                    _ => self.accepts(&wanted, &given, value.is_written_in_place()).into(),
                };
                let origin = self.source_of(&value).or_else(|| self.source_of(&expected));
                Verdict { state, origin: origin.map(|origin| Origin { is_indirect: true, ..origin }) }
            }
            Need::Results(term, count) => {
                let call = self.own(term);
                let origin = self.source_of(&call);
                let given = match self.value(&call) {
                    Value::Tuple(results) => Some(results.len()),
                    _ if self.subject.language == Language::Go && self.is_go_function_call(&call) => Some(1),
                    _ => None,
                };
                let state = match given {
                    Some(given) if given != count => {
                        State::Misfit(Misfit::new(format!("it gives {given} results, not {count}")))
                    }
                    Some(_) => State::Holds,
                    None => State::Unknown,
                };
                Verdict { state, origin }
            }
        }
    }

    /// The bases of the class whose member is used, as they are written.
    pub fn bases_of_owner(&mut self, used: &Use) -> Vec<String> {
        let subject = self.subject.clone();
        let member = match used.need {
            _ if !matches!(subject.language, Language::Script | Language::Python) => return Vec::new(),
            Need::Call(call) if let Term::Call(callee, _) = subject.index.term(call) => *callee,
            Need::Exists(member) => member,
            _ => return Vec::new(),
        };
        let Term::Member(owner, _) = subject.index.term(member) else { return Vec::new() };
        let (Value::Instance(class) | Value::Class(class)) = &self.value(&self.own(*owner)) else { return Vec::new() };
        let index = &class.file.index;
        let mut names = Vec::new();
        for base in class.shape().iter().flat_map(|shape| &shape.bases) {
            if let Term::Instance(named, _) = index.term(*base)
                && let Term::Name(name) | Term::Member(_, name) = index.term(*named)
            {
                names.push(name.clone());
            }
        }
        names
    }

    /// A verdict on what is done with a value.
    fn verdict_on(&mut self, value: TermId, state: State) -> Verdict {
        let origin = self.source_of(&self.own(value));
        Verdict { state, origin: origin.map(|origin| Origin { is_indirect: true, ..origin }) }
    }

    /// Judges `owner.name` or `name`, as they are found in code that does not parse.
    pub fn judge_word(&mut self, owner: Option<&str>, name: &str) -> Verdict {
        self.steps = 0;
        let subject = self.subject.clone();
        match owner {
            Some(owner) => {
                let owner = self.name(&subject, owner).value();
                self.member(&owner, name, &subject.path).verdict()
            }
            None => self.name(&subject, name).verdict(),
        }
    }

    fn judge_call(
        &mut self,
        callee: TermId,
        used: &Use,
        check: &mut dyn FnMut(&mut Self, &Value) -> Result<(), Misfit>,
    ) -> Verdict {
        match self.used_name(callee, used) {
            Lookup::Found(callee, origin) => {
                let state = check(self, &callee).into();
                Verdict { state, origin: self.constructor_origin(&callee).or(origin) }
            }
            other => other.verdict(),
        }
    }

    fn used_name(&mut self, term: TermId, used: &Use) -> Lookup {
        let node = self.own(term);
        match (self.lookup(&node), node.term()) {
            (Lookup::Unknown, Term::Member(owner, name)) if matches!(self.value(&node.at(*owner)), Value::Unknown) => {
                let (before, rest) = node.file.text.split_at_checked(used.span.start as usize).unwrap_or_default();
                self.guess_member(name, before, rest.get(name.len()..).unwrap_or_default())
            }
            // Its static import may be still to be written.
            (outside @ Lookup::Outside(_), Term::Within { name, .. }) => {
                Some(self.guess_member(name, "", "(")).filter(Lookup::is_found).unwrap_or(outside)
            }
            (found, _) => found,
        }
    }

    /// The verdict on a member of a value that may be null, or of another type that lacks it.
    fn check_owner(&mut self, member: TermId) -> Option<Verdict> {
        let node = self.own(member);
        let (&Term::Member(owner, ref name), true) = (node.term(), self.is_strict) else { return None };
        let parts = match self.value(&node.at(owner)) {
            Value::Any(parts) => parts,
            top if top.is_top() => [top].into(),
            _ => return None,
        };
        let lacks_it = |part: &&Value| {
            // An object that is written beside others has their fields too, as optional ones.
            let is_written = matches!(part, Value::Instance(node) if node.is(ShapeKind::Object));
            part.is_null() || part.is_top() || !is_written && self.lacks(part, name)
        };
        let lacking = parts.iter().find(lacks_it)?;
        let state = State::Misfit(Misfit::new(format!("it may be {}, which has no `{name}`", lacking.describe())));
        Some(Verdict { state, origin: self.source_of(&node.at(owner)) })
    }

    /// What a C++ namespace holds is indexed as if it stood at the top of its file.
    fn in_namespace(&mut self, owner: &Node, name: &str) -> Option<Lookup> {
        let (Term::Name(namespace), Language::C) = (owner.term(), owner.file.language) else {
            return None;
        };
        if self.lookup(owner).is_found() {
            return None;
        }
        let opening = format!("namespace {namespace}");
        Some(self.name(&owner.file, name))
            .filter(|found| matches!(found, Lookup::Found(_, Some(origin)) if origin.text.contains(&opening)))
    }

    fn is_go_function_call(&mut self, call: &Node) -> bool {
        matches!(call.term(), Term::Call(callee, _) if matches!(self.value(&call.at(*callee)), Value::Function { .. }))
    }

    /// The declaration that a value or a type comes from.
    fn source_of(&mut self, node: &Node) -> Option<Origin> {
        match node.term() {
            Term::Call(inner, _)
            | Term::Instance(inner, _)
            | Term::Await(inner)
            | Term::Narrowed(inner)
            | Term::Widened(inner)
            | Term::Tested(inner, ..)
            | Term::Assigned(_, inner)
            | Term::Applied(inner, _)
            | Term::Nth(inner, _)
            | Term::Entry(inner, None)
            | Term::Item(inner) => self.source_of(&node.at(*inner)),
            Term::Union(parts) => self.bounded(None, |resolver| resolver.source_of(&node.at(*parts.last()?))),
            _ => self.lookup(node).verdict().origin,
        }
    }

    fn own(&self, id: TermId) -> Node {
        Node::new(&self.subject, id)
    }

    /// `None` if it is missing or does not parse.
    fn file(&mut self, path: &str) -> Option<Rc<File>> {
        if let Some(known) = self.files.get(path) {
            return known.clone();
        }
        let text = self.view.text(path);
        if text.is_empty() && path.rsplit('/').next() != Some("__init__.py") {
            return None;
        }
        let file = match self.view.disk().snapshot.outline(path, &text) {
            Ok(index) => File::new(path, text, index),
            Err(cause) => {
                self.unparsed.insert(path.to_owned(), cause);
                None
            }
        };
        self.files.insert(path.to_owned(), file.clone());
        file
    }

    /// Runs one step, unless the limits are reached.
    fn bounded<T>(&mut self, otherwise: T, step: impl FnOnce(&mut Self) -> T) -> T {
        self.steps += 1;
        if self.depth >= DEEPEST || self.steps > MOST_STEPS {
            return otherwise;
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    fn value(&mut self, node: &Node) -> Value {
        self.lookup(node).value()
    }

    /// A value that is given or assigned to. The name of a library's field or variable says nothing of its type.
    fn operand(&mut self, node: &Node) -> Value {
        let is_named = matches!(node.term(), Term::Name(_) | Term::Member(..) | Term::Within { .. });
        match self.lookup(node) {
            Lookup::Found(Value::External(_), None) | Lookup::Outside(_) if is_named => Value::Unknown,
            Lookup::Found(namesakes @ Value::All(_), _) if node.file.language == Language::Java => {
                Value::all(members::fields_among(&namesakes))
            }
            found => found.value(),
        }
    }

    fn values(&mut self, node: &Node, ids: &[TermId]) -> Rc<[Value]> {
        ids.iter().map(|id| self.value(&node.at(*id))).collect()
    }

    fn lookup(&mut self, node: &Node) -> Lookup {
        let key = (Rc::as_ptr(&node.file), node.id, node.generics.as_deref().map(<[_]>::as_ptr));
        if let Some((_, known)) = self.known.get(&key) {
            return known.clone();
        }
        self.bounded(Lookup::Unknown, |resolver| {
            // A term that leads back to itself finds this.
            resolver.known.insert(key, (node.clone(), Lookup::Unknown));
            let found = resolver.evaluate(node);
            resolver.known.insert(key, (node.clone(), found.clone()));
            found
        })
    }

    fn positional(&mut self, place: &Node, arguments: &[Argument], at: usize) -> Value {
        match arguments.get(at) {
            Some(Argument::Positional(id)) => self.value(&place.at(*id)),
            _ => Value::Unknown,
        }
    }
}
