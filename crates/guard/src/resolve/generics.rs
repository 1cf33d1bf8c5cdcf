//! Gives type parameters their arguments: those that are written, or those that a call's arguments show.

use nexus_surface::index::{Term, TermId};

use super::value::{Misfit, Node, Value};
use super::{Resolver, State};

/// The type parameters that a term declares.
pub(super) fn parameters_of(node: &Node) -> &[TermId] {
    match node.term() {
        Term::Shape(shape) => &shape.generics,
        Term::Function(signature) => &signature.generics,
        Term::Alias(_, generics) => generics,
        _ => &[],
    }
}

/// What the arguments of one call show of the type parameters of its function.
struct Inference<'f> {
    function: &'f Node,
    shown: Vec<(TermId, Value)>,
}

impl Resolver<'_> {
    /// A generic type or function with its `arguments`, which are terms of the file of `place`.
    pub(super) fn applied(&mut self, generic: &Node, place: &Node, arguments: &[TermId]) -> Node {
        let pairs = parameters_of(generic).iter().zip(arguments);
        generic.with(pairs.map(|(parameter, argument)| (*parameter, self.value(&place.at(*argument)))))
    }

    pub(super) fn check_type_arguments(&self, named: &Value, count: usize) -> State {
        let (Value::Class(node) | Value::Alias(node) | Value::Function { node, .. }) = named else {
            return State::Unknown;
        };
        let parameters = parameters_of(node);
        let is_required = |id: &&TermId| matches!(node.file.index.term(**id), Term::Generic { is_optional: false, .. });
        let (fewest, most) = (parameters.iter().filter(is_required).count(), parameters.len());
        if (fewest..=most).contains(&count) {
            return State::Holds;
        }
        State::Misfit(Misfit::new(format!("it takes {} type arguments, not {count}", count.clamp(fewest, most))))
    }

    /// A function with the type arguments that follow from these values, each of which is for a parameter of that type.
    pub(super) fn inferred(&mut self, function: &Node, given: &[(TermId, Value)]) -> Node {
        let mut inference = Inference { function, shown: Vec::new() };
        for (parameter, value) in given {
            self.unify(*parameter, value, &mut inference);
        }
        let open = parameters_of(function).iter().filter(|generic| function.argument(**generic).is_none());
        function.with(open.map(|generic| {
            let shown = inference.shown.iter().filter(|(known, _)| known == generic);
            let values: Vec<_> = shown.map(|(_, value)| value.clone()).collect();
            let is_only = values.len() == 1 && !values[0].is_null();
            (*generic, if is_only { Value::any(values) } else { Value::any(values).narrowed() })
        }))
    }

    fn unify(&mut self, pattern: TermId, value: &Value, inference: &mut Inference) {
        self.bounded((), |resolver| resolver.unify_parts(pattern, value, inference));
    }

    fn unify_parts(&mut self, pattern: TermId, value: &Value, inference: &mut Inference) {
        let function = inference.function;
        let index = &function.file.index;
        match (index.term(pattern), value) {
            (Term::Generic { bound, .. }, _) => {
                let value = match value {
                    Value::Literal(primitive, _) if *bound == TermId::UNKNOWN => Value::Primitive(*primitive),
                    other => other.clone(),
                };
                inference.shown.push((pattern, value));
            }
            (Term::Instance(name, _), _) if let Term::Alias(generic, _) = index.term(*name) => {
                self.unify(*generic, value, inference);
            }
            // Python's `type[T]`.
            (Term::Alias(generic, _), Value::Class(class)) => {
                self.unify(*generic, &Value::Instance(class.clone()), inference)
            }
            (Term::List(item), Value::List(own)) | (Term::Promise(item), Value::Promise(own)) => {
                self.unify(*item, own, inference);
            }
            (Term::Item(rest), _) => self.unify(*rest, &Value::List(value.clone().into()), inference),
            (Term::Union(parts), _) => {
                let real: Vec<_> = parts.iter().filter(|part| !self.value(&function.at(**part)).is_null()).collect();
                if let [only] = real[..] {
                    self.unify(*only, &value.without_null(), inference);
                }
            }
            (Term::Function(wanted), Value::Function { node, .. }) if let Some(own) = node.signature() => {
                let result = self.value(&node.at(own.result));
                self.unify(wanted.result, &result, inference);
            }
            (Term::Instance(_, arguments), _) if !arguments.is_empty() => {
                let wanted = self.value(&function.at(pattern));
                for (argument, own) in arguments.iter().zip(self.type_arguments(value, &wanted)) {
                    self.unify(*argument, &own, inference);
                }
            }
            _ => {}
        }
    }

    /// The type arguments that a value has, as one of the type of `wanted`.
    pub(super) fn type_arguments(&mut self, value: &Value, wanted: &Value) -> Vec<Value> {
        match (value, wanted) {
            (Value::List(item), Value::List(_)) | (Value::Promise(item), Value::Promise(_)) => vec![(**item).clone()],
            (Value::Instance(own), Value::Instance(class)) if own.is_same(class) => {
                parameters_of(own).iter().map(|id| own.argument(*id).cloned().unwrap_or(Value::Unknown)).collect()
            }
            (Value::Instance(own), Value::Instance(_)) => self.bounded(Vec::new(), |resolver| {
                let bases = resolver.bases(own);
                let mut found = bases.iter().map(|base| resolver.type_arguments(base, wanted));
                found.find(|arguments| !arguments.is_empty()).unwrap_or_default()
            }),
            _ => Vec::new(),
        }
    }
}
