//! What each kind of term is worth.

use nexus_surface::Language;
use nexus_surface::index::{ShapeKind, Term, TermId};

use super::builtins::global_class;
use super::value::{Lookup, Node, Value};
use super::{Resolver, State, narrowing};

impl Resolver<'_> {
    pub(super) fn evaluate(&mut self, node: &Node) -> Lookup {
        let value = match node.term() {
            Term::Unknown => return Lookup::Unknown,
            Term::Name(name) => return self.name(&node.file, name),
            Term::Within { class, name, otherwise } => return self.name_in_class(node, *class, name, *otherwise),
            Term::Member(owner, name) => {
                if let Some(found) = self.in_namespace(&node.at(*owner), name) {
                    return found;
                }
                let owner = self.value(&node.at(*owner));
                return self.member(&owner, name, &node.file.path);
            }
            Term::Builtin => Value::external(""),
            Term::Primitive(primitive) => Value::Primitive(*primitive),
            Term::Literal(primitive, text) => Value::Literal(*primitive, text.as_str().into()),
            Term::Module(name) => Value::Module { from: node.file.clone(), name: name.as_str().into() },
            Term::Call(callee, arguments) => self.call_result(&node.at(*callee), arguments),
            Term::Instance(class, arguments) => {
                let named = self.value(&node.at(*class));
                match global_class(&node.at(*class)).filter(|_| arguments.is_empty()) {
                    Some(global) if matches!(named, Value::External(_)) => global,
                    _ => self.instance_of(&named, node, arguments),
                }
            }
            Term::Alias(..) => Value::Alias(node.clone()),
            Term::Applied(function, arguments) => match self.value(&node.at(*function)) {
                Value::Function { node: function, gets_self } => {
                    Value::Function { node: self.applied(&function, node, arguments), gets_self }
                }
                other => other,
            },
            Term::Expected(call, argument) => {
                self.expected_argument(&node.at(*call), *argument).unwrap_or(Value::Unknown)
            }
            Term::Parameter(function, at) => match &self.value(&node.at(*function)).without_null() {
                Value::Function { node, .. }
                    if let Some(parameter) = node.signature().and_then(|it| it.parameters.get(*at)) =>
                {
                    self.value(&node.at(parameter.term))
                }
                _ => Value::Unknown,
            },
            Term::Unless(checked, bound, otherwise) => match self.value(&node.at(*checked)) {
                // Of a union, some parts may fit.
                checked @ (Value::Instance(_) | Value::Primitive(_) | Value::Literal(..)) => {
                    let bound = self.value(&node.at(*bound));
                    if self.accepts(&bound, &checked, false).is_ok() {
                        Value::Unknown
                    } else {
                        self.value(&node.at(*otherwise))
                    }
                }
                _ => Value::Unknown,
            },
            Term::Tested(value, test, holds) => {
                let found = match self.lookup(&node.at(*value)) {
                    Lookup::Unknown => Lookup::Found(Value::Unknown, None),
                    found => found,
                };
                return found.map(|value| self.tested(value, *test, *holds, node));
            }
            Term::Assigned(declared, value) => match self.value(&node.at(*declared)) {
                top if top.is_top() => Value::Unknown,
                union @ (Value::Any(_) | Value::Narrowed(_)) => {
                    narrowing::assigned(union, &self.value(&node.at(*value)))
                }
                plain => plain,
            },
            Term::Indexed(owner, key) => match self.value(&node.at(*key)) {
                Value::Literal(_, name) => {
                    let owner = self.value(&node.at(*owner));
                    self.member(&owner, &name, &node.file.path).value()
                }
                _ => Value::Unknown,
            },
            Term::Retyped(source) => match self.value(&node.at(*source)) {
                fields @ (Value::Instance(_) | Value::All(_) | Value::Picked(..)) => Value::Retyped(fields.into()),
                _ => Value::Unknown,
            },
            Term::Promise(inner) => Value::promise(self.value(&node.at(*inner)), node.file.language),
            Term::Await(inner) => match self.value(&node.at(*inner)) {
                // It has an `__await__`.
                Value::Instance(_) if node.file.language == Language::Python => Value::Unknown,
                promise => promise.awaited(),
            },
            Term::List(item) => Value::List(self.value(&node.at(*item)).into()),
            Term::Item(list) => self.value(&node.at(*list)).item(),
            Term::Entry(owner, key) => {
                let owner = self.value(&node.at(*owner));
                return self.entry(&owner, key.as_deref(), &node.file.path);
            }
            Term::Generic { bound, .. } => match node.argument(node.id) {
                Some(given) => given.clone(),
                None => self.value(&node.at(*bound)),
            },
            Term::Tuple(items) => Value::Tuple(self.values(node, items)),
            Term::Nth(several, at) => match self.value(&node.at(*several)) {
                Value::Tuple(items) => items.get(*at).cloned().unwrap_or(Value::Unknown),
                other => other.item(),
            },
            Term::Union(parts) => Value::union(self.values(node, parts).iter().cloned()),
            Term::Narrowed(inner) => self.value(&node.at(*inner)).narrowed(),
            Term::Widened(inner) => match self.value(&node.at(*inner)) {
                Value::Literal(primitive, _) => Value::Primitive(primitive),
                other => other.narrowed(),
            },
            Term::Key(owner) => {
                let owner = self.value(&node.at(*owner));
                self.keys(&owner)
            }
            Term::Intersection(parts) => Value::All(self.values(node, parts)),
            Term::Function(_) => Value::Function { node: node.clone(), gets_self: false },
            Term::Shape(shape) => match shape.kind {
                ShapeKind::Class | ShapeKind::DataClass | ShapeKind::Interface => Value::Class(node.clone()),
                ShapeKind::Record | ShapeKind::Object | ShapeKind::Namespace => Value::Instance(node.clone()),
            },
        };
        Lookup::Found(value, None)
    }

    /// A value of the type that `named` is. `arguments` are the type's, in the file of `place`.
    fn instance_of(&mut self, named: &Value, place: &Node, arguments: &[TermId]) -> Value {
        // The fault is where the type is written. As for the compiler, nothing more follows from it.
        if place.file.language == Language::Script
            && !arguments.is_empty()
            && matches!(self.check_type_arguments(named, arguments.len()), State::Misfit(_))
        {
            return Value::Unknown;
        }
        match named {
            Value::Class(class) => Value::Instance(self.applied(class, place, arguments)),
            Value::Alias(alias) => {
                let alias = self.applied(alias, place, arguments);
                self.aliased(&alias)
            }
            Value::External(name) | Value::Module { name, .. } => self.library_type(name, place, arguments),
            // A type may share its name with a value, or have several declarations.
            Value::All(namesakes) => {
                let types =
                    namesakes.iter().filter(|each| !matches!(each, Value::Function { .. } | Value::Instance(_)));
                let mut instances: Vec<_> = types.map(|each| self.instance_of(each, place, arguments)).collect();
                if namesakes.iter().any(|each| matches!(each, Value::Alias(_))) {
                    instances.retain(|each| !matches!(each, Value::Unknown));
                }
                Value::all(instances)
            }
            _ => Value::Unknown,
        }
    }

    /// A value of the type that an alias names.
    pub(super) fn aliased(&mut self, alias: &Node) -> Value {
        let Term::Alias(aliased, generics) = alias.term() else { return Value::Unknown };
        let aliased = alias.at(*aliased);
        let is_fixed = generics.is_empty() && matches!(aliased.term(), Term::Instance(..));
        match self.value(&aliased) {
            // It is not followed, but it is some one type. So its uses hold, and can break when it may be null.
            Value::Unknown if is_fixed && alias.file.language == Language::Script => Value::external(""),
            value => value,
        }
    }
}
