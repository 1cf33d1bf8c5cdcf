//! Finds a field or a method of a value.

use std::rc::Rc;

use nexus_surface::Language;
use nexus_surface::index::{CALL, CONSTRUCTOR, ITERATOR, Member, Shape, ShapeKind, Term, Visibility};

use super::builtins::{is_of_other_primitive, is_plain_member, is_wrapper_member};
use super::value::{Lookup, Node, Route, Value};
use super::{Resolver, State};

/// A member of something that is not ours, which is taken to exist.
fn foreign(name: &str) -> Lookup {
    Lookup::Found(Value::external(name), None)
}

/// Whether every object of the language has this member.
pub(super) fn is_universal(name: &str) -> bool {
    name.starts_with("__")
        && name.ends_with("__")
        && !matches!(name, ITERATOR | "__aiter__" | "__getitem__" | "__await__")
        || matches!(name, "toString" | "valueOf" | "equals" | "hashCode" | "getClass" | "ToString" | "Equals" | "to_s")
}

/// In Java, methods may share their name with a field.
pub(super) fn fields_among(namesakes: &Value) -> Vec<Value> {
    match namesakes {
        Value::All(parts) => parts.iter().flat_map(fields_among).collect(),
        Value::Function { .. } => Vec::new(),
        field => vec![field.clone()],
    }
}

/// Whether a name has several words, and so is unlikely to be a library's as well.
fn is_distinctive(name: &str) -> bool {
    name.trim_matches('_').contains('_') || name.chars().skip(1).any(char::is_uppercase)
}

impl Resolver<'_> {
    /// `from` is the file that asks.
    pub(super) fn member(&mut self, owner: &Value, name: &str, from: &str) -> Lookup {
        self.bounded(Lookup::Unknown, |resolver| resolver.find_member(owner, name, from))
    }

    fn find_member(&mut self, owner: &Value, name: &str, from: &str) -> Lookup {
        match owner {
            Value::Unknown => Lookup::Unknown,
            Value::Module { from: importer, name: module } => self.in_module(importer, module, name),
            Value::Instance(class) if name == CONSTRUCTOR => {
                Lookup::Found(Value::Class(class.clone()), super::Origin::of_type(class))
            }
            // Python's dictionaries have keys, and no fields.
            Value::Instance(node) if node.is(ShapeKind::Object) && node.file.language == Language::Python => {
                foreign(name)
            }
            Value::Instance(node) => self.in_shape(node, name, false, from),
            Value::Class(node) => self.in_shape(node, name, true, from),
            Value::Alias(aliased) if aliased.file.language == Language::Script => Lookup::Missing { is_certain: false },
            Value::Alias(alias) => match self.aliased(alias) {
                Value::Instance(class) => self.in_shape(&class, name, true, from),
                _ => Lookup::Unknown,
            },
            Value::Promise(_) if matches!(name, "then" | "catch" | "finally") => foreign(name),
            Value::Promise(_) if matches!(self.subject.language, Language::Script | Language::Python) => {
                Lookup::Missing { is_certain: self.subject.language == Language::Script }
            }
            Value::Partial(inner) => self.member(inner, name, from).map(Value::narrowed),
            Value::Required(inner) => self.member(inner, name, from).map(|value| value.without_null()),
            Value::Retyped(inner) => self.member(inner, name, from).map(|_| Value::Unknown),
            Value::Keyed(names, value) if names.iter().any(|known| **known == *name) => {
                Lookup::Found((**value).clone(), None)
            }
            Value::Keyed(..) if !is_universal(name) => Lookup::Missing { is_certain: true },
            // What is inside has it, so the code has forgotten to take that out.
            Value::Wrapped(inner)
                if !is_wrapper_member(name) && matches!(self.member(inner, name, from), Lookup::Found(_, Some(_))) =>
            {
                Lookup::Missing { is_certain: true }
            }
            _ if is_of_other_primitive(self.subject.language, owner, name) => Lookup::Missing { is_certain: true },
            Value::Picked(whole, selection) if selection.keeps(name) => self.member(whole, name, from),
            Value::Picked(..) if !is_universal(name) => Lookup::Missing { is_certain: true },
            // Code may hang more on a function, and a library on any of these.
            Value::List(_) | Value::Primitive(_) | Value::Literal(..) | Value::Function { .. }
                if !owner.is_null() && !is_universal(name) && !is_plain_member(self.subject.language, name) =>
            {
                Lookup::Missing { is_certain: false }
            }
            Value::Validated(fields) => match self.in_shape(fields, name, false, from) {
                Lookup::Found(Value::Schema(value), origin) => Lookup::Found((*value).clone(), origin),
                Lookup::Found(_, origin) => Lookup::Found(Value::Unknown, origin),
                other => other,
            },
            // The code may have narrowed it to any of its alternatives.
            Value::Any(parts) | Value::Narrowed(parts) => {
                let mut lookups = Vec::new();
                for part in parts.iter().filter(|part| !part.is_null()) {
                    lookups.push(match self.member(part, name, from) {
                        Lookup::Unknown => Lookup::Found(Value::Unknown, None),
                        lookup => lookup,
                    });
                }
                match lookups.len() {
                    0 => Lookup::Unknown,
                    1 => lookups.remove(0),
                    _ => Lookup::among(lookups, |values| Value::any(values).narrowed()),
                }
            }
            Value::All(parts) => self.in_all(parts, name, from),
            Value::Table(kind, value) if &**kind == "Record" && !is_universal(name) => {
                Lookup::Found((**value).clone(), None)
            }
            _ => foreign(name),
        }
    }

    /// What a library's type has is not known, so it only makes a missing member uncertain.
    fn in_all(&mut self, parts: &[Value], name: &str, from: &str) -> Lookup {
        let mut lookups = Vec::new();
        for part in parts {
            match self.member(part, name, from) {
                Lookup::Found(Value::External(_), None) | Lookup::Outside(_) => {
                    lookups.push(Lookup::Missing { is_certain: false });
                }
                // Python takes the first base that has it.
                found @ Lookup::Found(..) if self.subject.language == Language::Python => return found,
                lookup => lookups.push(lookup),
            }
        }
        if parts.is_empty() { Lookup::Unknown } else { Lookup::among(lookups, Value::all) }
    }

    /// The keys of a `TypedDict` are its fields.
    pub(super) fn entry(&mut self, owner: &Value, key: Option<&str>, from: &str) -> Lookup {
        match (owner, key) {
            (Value::Instance(class), Some(key)) if self.is_typed_dict(class) => {
                self.member(owner, key, from).map(Value::narrowed)
            }
            _ => Lookup::Found(owner.entry(), None),
        }
    }

    fn is_typed_dict(&mut self, class: &Node) -> bool {
        self.bounded(false, |resolver| {
            resolver.bases(class).iter().any(|base| match base {
                Value::Instance(base) => resolver.is_typed_dict(base),
                other => matches!(other, Value::External(name) if &**name == "TypedDict"),
            })
        })
    }

    pub(super) fn bases(&mut self, class: &Node) -> Rc<[Value]> {
        self.values(class, class.shape().map_or(&[][..], |shape| &shape.bases))
    }

    /// Whether a class names a base that its module no longer has, or does not give that its type arguments.
    pub(super) fn has_lost_base(&mut self, class: &Node) -> bool {
        let index = &class.file.index;
        let is_relative = |member: &Member| match index.term(member.term) {
            Term::Member(module, _) => {
                matches!(index.term(*module), Term::Module(path) if path.starts_with("./") || path.starts_with("../"))
            }
            _ => false,
        };
        class.shape().iter().flat_map(|shape| &shape.bases).any(|base| {
            let Term::Instance(name, arguments) = index.term(*base) else { return false };
            match (self.lookup(&class.at(*name)), index.term(*name)) {
                (Lookup::Missing { is_certain }, _) => is_certain,
                (Lookup::Outside(_), Term::Name(name)) => index.named(name).iter().any(is_relative),
                (Lookup::Found(named, _), _) if class.file.language == Language::Script && self.is_strict => {
                    matches!(self.check_type_arguments(&named, arguments.len()), State::Misfit(_))
                }
                _ => false,
            }
        })
    }

    /// Whether a class takes a base from a module of its own package that is not there.
    fn has_absent_base(&mut self, class: &Node) -> bool {
        class.shape().iter().flat_map(|shape| &shape.bases).any(|base| {
            let Term::Instance(name, _) = class.file.index.term(*base) else { return false };
            matches!(self.value(&class.at(*name)), Value::Module { name, .. } if name.starts_with('.'))
        })
    }

    fn in_shape(&mut self, class: &Node, name: &str, is_static: bool, from: &str) -> Lookup {
        let Some(shape) = class.shape() else { return Lookup::Unknown };
        let language = class.file.language;
        let mut found = self.own_member(class, name, is_static, from);
        let has_overloads = matches!(language, Language::Java | Language::CSharp);
        if !shape.bases.is_empty() && (!found.is_found() || has_overloads) {
            let mut bases = self.bases(class).to_vec();
            for base in bases.iter_mut().filter(|_| is_static) {
                if let Value::Instance(node) = base {
                    *base = Value::Class(node.clone());
                }
            }
            let inherited = if bases.len() == 1 && self.has_lost_base(class) {
                Lookup::Missing { is_certain: true }
            } else {
                match self.in_all(&bases, name, from) {
                    Lookup::Unknown if self.has_lost_base(class) => Lookup::Missing { is_certain: true },
                    inherited => inherited,
                }
            };
            // The fault is in the import. The base may have moved with all of its members.
            let has_moved = language == Language::Python && !inherited.is_found() && self.has_absent_base(class);
            found = Lookup::among(vec![found, if has_moved { Lookup::Unknown } else { inherited }], Value::all);
        }
        match found {
            Lookup::Missing { .. } if is_universal(name) => Lookup::Found(Value::Unknown, None),
            Lookup::Missing { .. }
                if matches!(name, "apply" | "bind" | "call") && shape.members.iter().any(|it| it.name == CALL) =>
            {
                foreign(name)
            }
            Lookup::Missing { .. } if class.file.index.unread_names.iter().any(|unread| unread == name) => {
                Lookup::Unknown
            }
            Lookup::Missing { .. } if shape.is_open && matches!(language, Language::Script | Language::Python) => {
                Lookup::Unknown
            }
            Lookup::Missing { .. } if shape.is_open => Lookup::Missing { is_certain: false },
            found => found,
        }
    }

    /// A member that a class declares itself, inside its body or outside.
    pub(super) fn own_member(&mut self, class: &Node, name: &str, is_static: bool, from: &str) -> Lookup {
        let Some(shape) = class.shape() else { return Lookup::Unknown };
        let (file, mut lookups) = (&class.file, Vec::new());
        for member in shape.members.iter().filter(|member| member.name == name) {
            let is_hidden = member.visibility == Visibility::Inside && file.path != from;
            if !is_hidden && (file.language != Language::Script || member.is_static == is_static) {
                let may_be_absent =
                    member.is_optional && file.language == Language::Script && shape.kind != ShapeKind::Class;
                lookups.push(match self.declared_in(class, &shape.name, member) {
                    Lookup::Found(value, origin) if may_be_absent => Lookup::Found(value.or_null(), origin),
                    found => found,
                });
            }
        }
        let mut found = Lookup::among(lookups, Value::all);
        if !found.is_found() && !shape.name.is_empty() {
            found = self.outside_method(class, &format!("{}.{name}", shape.name));
        }
        match found {
            Lookup::Found(Value::Function { node, .. }, origin) => {
                Lookup::Found(Value::Function { node, gets_self: is_static }, origin)
            }
            // Code may give an object's field another value.
            Lookup::Found(Value::Literal(primitive, _), origin) if shape.kind == ShapeKind::Object => {
                Lookup::Found(Value::Primitive(primitive), origin)
            }
            found => found,
        }
    }

    fn outside_method(&mut self, class: &Node, dotted: &str) -> Lookup {
        let mut paths = vec![class.file.path.clone()];
        match class.file.language {
            Language::Go => return self.in_go_package(&class.file.path, dotted),
            Language::Rust => {
                paths.push(self.subject.path.clone());
                paths.extend(self.hinted(Language::Rust, dotted.rsplit('.').next().unwrap_or_default()));
            }
            _ => {}
        }
        for path in paths {
            let Some(file) = self.file(&path) else { continue };
            let lookups = file.index.named(dotted).iter().map(|member| self.declared(&file, "", member)).collect();
            if let found @ Lookup::Found(..) = Lookup::among(lookups, Value::all) {
                // Any file of a Rust crate may hold a type's methods.
                return if file.language == Language::Rust { found.by(Route::ByName) } else { found };
            }
        }
        Lookup::Missing { is_certain: true }
    }

    /// A member of a value whose type is unknown. `before` and `after` are the code around the member's name.
    ///
    /// `cache.get` is not taken for `Store.get`, but `store.get` is, and so are `cache.getByOwner` and any field.
    pub(super) fn guess_member(&mut self, name: &str, before: &str, after: &str) -> Lookup {
        let receiver = before.trim_end_matches(['.', '?', '-', '>', ' ', '\n']);
        let receiver = receiver.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
        let is_called = after.trim_start().starts_with('(');
        let is_likely = |shape: &Shape| {
            let class = shape.name.to_lowercase();
            is_distinctive(name)
                || !is_called && !class.is_empty()
                || receiver.len() > 2 && class.len() > 2 && (class.ends_with(&receiver) || receiver.ends_with(&class))
        };
        let mut lookups = Vec::new();
        for path in self.hinted(self.subject.language, name) {
            let Some(file) = self.file(&path) else { continue };
            for shape in file.index.shapes().filter(|shape| is_likely(shape)) {
                for member in shape.members.iter().filter(|member| member.name == name) {
                    lookups.push(self.declared(&file, &shape.name, member));
                }
            }
        }
        match Lookup::among(lookups, Value::all) {
            found @ Lookup::Found(..) => found.by(Route::Guessed),
            _ => Lookup::Unknown,
        }
    }
}
