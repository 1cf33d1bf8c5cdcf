//! What is left of a union after a test or an assignment.

use nexus_surface::index::{CALL, Primitive, Test};

use super::Resolver;
use super::value::{Lookup, Node, Value};

impl Resolver<'_> {
    /// `place` has the terms of the test.
    pub(super) fn tested(&mut self, value: Value, test: Test, holds: bool, place: &Node) -> Value {
        match (test, holds) {
            _ if value.is_top() => Value::Unknown,
            (Test::Truthy, true) => value.keeping(&mut |part| {
                !part.is_null() && !matches!(part, Value::Literal(Primitive::Boolean, truth) if &**truth == "false")
            }),
            (Test::Truthy, false) => value,
            (Test::Null, true) => value.keeping(&mut |part| part.is_null() || matches!(part, Value::Unknown)),
            (Test::Null, false) => value.without_null(),
            (Test::Is(wanted), _) => {
                let wanted = self.value(&place.at(wanted));
                self.of_type(&value, wanted, holds)
            }
            (Test::Field, _) => assigned(value.clone(), &value),
            (Test::HasMember, true) => Value::Unknown,
            // A type guard has a result of another type.
            (Test::PassedTo(call), _) if self.value(&place.at(call)).primitive() == Some(Primitive::Boolean) => value,
            (Test::HasMember | Test::PassedTo(_) | Test::Other, _) => value.narrowed(),
        }
    }

    fn of_type(&mut self, value: &Value, wanted: Value, holds: bool) -> Value {
        let (mut is_in_doubt, mut is_any_left) = (false, false);
        let left = value.keeping(&mut |part| {
            let answers: Vec<_> = wanted.alternatives().iter().map(|wanted| self.is_a(part, wanted)).collect();
            let is_so = answers.contains(&Some(true));
            let is_open = !is_so && answers.contains(&None);
            is_in_doubt |= is_open;
            is_any_left |= is_so;
            is_open || is_so == holds
        });
        match (holds && !is_any_left, is_in_doubt) {
            // It is an heir of what was declared.
            (true, false) => wanted.narrowed(),
            (true, true) => Value::union([left, wanted]).narrowed(),
            (false, true) => left.narrowed(),
            (false, false) => left,
        }
    }

    /// `None` if that is not known.
    fn is_a(&mut self, value: &Value, wanted: &Value) -> Option<bool> {
        match (value, wanted) {
            _ if value.is_null() => Some(wanted.is_null()),
            (_, Value::Primitive(wanted)) if let Some(own) = value.primitive() => {
                Some(own == *wanted || (own, *wanted) == (Primitive::Boolean, Primitive::Integer))
            }
            (Value::Function { .. }, Value::Function { .. }) | (Value::List(_), Value::List(_)) => Some(true),
            (Value::Instance(own), Value::Instance(class)) => Some(self.inherits(own, class)),
            (Value::Instance(class), Value::Function { .. }) => {
                Some(matches!(self.member(value, CALL, &class.file.path), Lookup::Found(_, Some(_))))
            }
            (Value::Instance(_), Value::Primitive(_)) if !self.may_be_foreign(value) => Some(false),
            (Value::Function { .. } | Value::List(_), Value::Primitive(_))
            | (
                Value::Primitive(_) | Value::Literal(..) | Value::List(_),
                Value::Function { .. } | Value::Instance(_),
            ) => Some(false),
            _ => None,
        }
    }
}

/// A variable that has been given a value may be null only if that value may.
pub(super) fn assigned(declared: Value, value: &Value) -> Value {
    let may_be_null = matches!(value, Value::Any(parts) if parts.iter().any(Value::is_null));
    if may_be_null && declared.alternatives().iter().any(Value::is_null) {
        declared.without_null().narrowed().or_null()
    } else {
        declared.narrowed()
    }
}
