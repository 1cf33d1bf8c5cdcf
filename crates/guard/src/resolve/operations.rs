//! Whether a value can be compared with a literal, looped over or awaited.

use nexus_surface::Language;
use nexus_surface::index::{ITERATOR, Primitive, ShapeKind, Term};

use super::value::{Lookup, Misfit, Node, Value};
use super::{Resolver, State};

fn unless(is_wrong: bool, cause: impl FnOnce() -> String) -> State {
    if is_wrong { State::Misfit(Misfit::new(cause())) } else { State::Holds }
}

/// A value of a few fixed strings is never equal to another.
pub(super) fn check_comparison(value: &Value, literal: &Value) -> State {
    let (alternatives, Value::Literal(_, wanted)) = (value.without_null().alternatives(), literal) else {
        return State::Unknown;
    };
    let is_another = |part: &Value| matches!(part, Value::Literal(_, text) if text != wanted);
    // A constant may well be compared with a value that it does not have today.
    let is_choice = alternatives.len() > 1;
    unless(is_choice && alternatives.iter().all(is_another), || format!("it is never {}", literal.describe()))
}

impl Resolver<'_> {
    pub(super) fn check_iterable(&mut self, value: &Value) -> State {
        let is_wrong = match value {
            Value::Unknown => return State::Unknown,
            Value::Any(parts) if self.is_strict => {
                parts.iter().any(|part| part.is_null() || matches!(self.check_iterable(part), State::Misfit(_)))
            }
            Value::Instance(node) if node.is(ShapeKind::Object) => false,
            Value::Instance(_) => [ITERATOR, "__aiter__", "__getitem__"].iter().all(|name| self.lacks(value, name)),
            Value::Promise(_) => self.subject.language == Language::Script,
            other => matches!(other.primitive(), Some(Primitive::Integer | Primitive::Number | Primitive::Boolean)),
        };
        unless(is_wrong, || format!("it is {}, which has no items", value.describe()))
    }

    pub(super) fn check_awaitable(&mut self, node: &Node) -> State {
        let value = self.value(node);
        let is_wrong = match &value {
            Value::Instance(_) => self.lacks(&value, "__await__"),
            Value::List(_) | Value::Tuple(_) | Value::Table(..) => true,
            other => other.primitive().is_some(),
        };
        unless(is_wrong, || format!("it gives {}, which cannot be awaited", value.describe()))
    }

    pub(super) fn check_synchronous(&mut self, call: &Node) -> State {
        let Term::Call(callee, _) = call.term() else { return State::Unknown };
        let Value::Function { node, .. } = self.value(&call.at(*callee)) else { return State::Unknown };
        let Some(result) = node.signature().map(|signature| node.at(signature.result)) else { return State::Unknown };
        // Python's tasks run whether or not they are awaited.
        let is_promise = match node.file.language {
            Language::Python => matches!(result.term(), Term::Promise(_)),
            _ => matches!(self.value(&result), Value::Promise(_)),
        };
        unless(is_promise, || "it is asynchronous, and is not awaited".to_owned())
    }

    pub(super) fn lacks(&mut self, owner: &Value, name: &str) -> bool {
        let from = self.subject.path.clone();
        matches!(self.member(owner, name, &from), Lookup::Missing { is_certain: true })
    }
}
