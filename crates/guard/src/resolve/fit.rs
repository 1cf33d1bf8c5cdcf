//! Whether a value can be used where another type is expected. In doubt, it can.

use nexus_surface::Language;
use nexus_surface::index::{CALL, ITERATOR, Parameter, Passing, Primitive, ShapeKind};

use super::Resolver;
use super::builtins::{is_global_class, is_plain_class, is_standard_class, takes_anything};
use super::value::{Misfit, Node, Origin, Value};

/// How many levels of an object are compared.
const DEEPEST_FIELD: usize = 3;

pub(super) type Fit = Result<(), Misfit>;

fn mismatch(expected: &Value, given: &Value) -> Fit {
    Err(Misfit::new(format!("{} is expected, and {} is given", expected.describe(), given.describe())))
}

fn takes_self(function: &Node) -> bool {
    function.signature().is_some_and(|signature| signature.takes_self)
}

/// How two values are compared.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    /// An object may not have more than is expected.
    pub is_exact: bool,
    depth: usize,
}

impl Comparison {
    /// For the parts of the two values.
    pub fn inside(self, is_exact: bool) -> Self {
        Self { is_exact, depth: self.depth + 1 }
    }
}

impl Resolver<'_> {
    /// With `is_exact`, an object may have no field that is not expected.
    pub(super) fn accepts(&mut self, expected: &Value, given: &Value, is_exact: bool) -> Fit {
        self.compare(expected, given, Comparison { is_exact, depth: 0 })
    }

    pub(super) fn compare(&mut self, expected: &Value, given: &Value, how: Comparison) -> Fit {
        if how.depth > DEEPEST_FIELD {
            return Ok(());
        }
        self.bounded(Ok(()), |resolver| resolver.compare_parts(expected, given, how))
    }

    /// Takes unions apart.
    fn compare_parts(&mut self, expected: &Value, given: &Value, how: Comparison) -> Fit {
        match (expected, given) {
            (Value::Unknown, _) | (_, Value::Unknown) => Ok(()),
            _ if expected.alternatives().iter().any(Value::is_top) => Ok(()),
            (Value::Primitive(_) | Value::Instance(_) | Value::List(_), _) if given.is_top() => {
                mismatch(expected, given)
            }
            (Value::Table(_, wanted), Value::Table(_, value)) => self.either_way(wanted, value, how),
            (Value::Table(..), Value::Primitive(_) | Value::Literal(..)) if self.is_strict => mismatch(expected, given),
            (Value::Primitive(_) | Value::Literal(..), Value::Table(..)) if self.is_strict && !expected.is_null() => {
                mismatch(expected, given)
            }
            (Value::Table(name, _), _) => self.compare(&Value::External(name.clone()), given, how),
            (_, Value::Table(name, _)) => self.compare(expected, &Value::External(name.clone()), how),
            (_, Value::Any(parts)) if self.is_strict => {
                parts.iter().try_for_each(|part| self.compare(expected, part, how))
            }
            // The code may have narrowed it to any of its alternatives.
            (_, Value::Any(parts) | Value::Narrowed(parts)) => {
                let is_strict = std::mem::take(&mut self.is_strict);
                let fits: Vec<_> =
                    parts.iter().filter(|it| !it.is_null()).map(|it| self.compare(expected, it, how)).collect();
                self.is_strict = is_strict;
                if fits.iter().any(Result::is_ok) { Ok(()) } else { fits.into_iter().next().unwrap_or(Ok(())) }
            }
            // A bound of a type parameter, such as `keyof T`.
            (Value::All(parts), Value::Literal(..) | Value::Primitive(_)) => {
                parts.iter().try_for_each(|part| self.compare(part, given, how))
            }
            (Value::Any(_) | Value::Narrowed(_), _) => {
                let parts = expected.alternatives();
                let real: Vec<_> = parts.iter().filter(|part| !part.is_null()).collect();
                match real[..] {
                    _ if parts.is_empty() => Ok(()),
                    _ if given.is_null() && real.len() < parts.len() => Ok(()),
                    [only] => self.compare(only, given, how),
                    _ if real.iter().any(|part| self.compare(part, given, how).is_ok()) => Ok(()),
                    _ => mismatch(expected, given),
                }
            }
            (Value::Instance(_), Value::All(_) | Value::Picked(..) | Value::Required(_))
                if self.subject.language == Language::Script =>
            {
                let wanted = self.fields(expected);
                self.fields_fit(&wanted, given, how)
            }
            (
                _,
                Value::All(_)
                | Value::Partial(_)
                | Value::Required(_)
                | Value::Retyped(_)
                | Value::Keyed(..)
                | Value::Picked(..)
                | Value::Alias(_)
                | Value::Module { .. }
                | Value::Schema(_),
            ) => Ok(()),
            _ => self.compare_plain(expected, given, how),
        }
    }

    fn compare_plain(&mut self, expected: &Value, given: &Value, how: Comparison) -> Fit {
        let language = self.subject.language;
        let is_nominal = matches!(language, Language::Java | Language::Go | Language::Rust);
        let fits = match (expected, given) {
            _ if given.is_null() && !matches!(language, Language::Script | Language::Python) => true,
            // A lambda is an `Iterable`, say.
            (Value::List(_), Value::Function { .. }) if language == Language::Java => true,
            (Value::Literal(_, wanted), Value::Literal(_, value)) => wanted == value,
            _ if let (Some(wanted), Some(value)) = (expected.primitive(), given.primitive()) => {
                self.primitive_fits(wanted, value)
            }
            (Value::List(wanted), Value::List(item)) | (Value::Promise(wanted), Value::Promise(item)) => {
                return self.compare(wanted, item, how.inside(how.is_exact));
            }
            (Value::Tuple(wanted), Value::Tuple(items)) if wanted.len() == items.len() => {
                let mut pairs = wanted.iter().zip(items.iter());
                return pairs.try_for_each(|(wanted, item)| self.compare(wanted, item, how.inside(false)));
            }
            (Value::Tuple(_), Value::Tuple(_)) => language != Language::Python,
            (Value::Function { .. }, Value::Function { gets_self: true, node }) if takes_self(node) => true,
            (Value::Function { node: wanted, .. }, Value::Function { node: function, .. }) => {
                return self.callback_fits(wanted, function, how);
            }
            (
                Value::Instance(_)
                | Value::Validated(_)
                | Value::Partial(_)
                | Value::Required(_)
                | Value::Retyped(_)
                | Value::Keyed(..)
                | Value::Picked(..)
                | Value::All(_),
                _,
            ) => {
                return self.shape_fits(expected, given, how);
            }
            (Value::External(wanted), Value::External(name)) => {
                wanted == name || !(is_plain_class(language, wanted) && is_plain_class(language, name))
            }
            (Value::External(wanted), _) if is_plain_class(language, wanted) => {
                matches!(given, Value::Instance(_) | Value::Class(_)) && self.may_be_foreign(given)
                    || language == Language::Go && matches!(given, Value::Literal(..))
                    || language == Language::Python
                        && matches!(given, Value::Instance(node) if node.is(ShapeKind::Object))
            }
            (Value::External(wanted), _) if is_standard_class(wanted) => match given {
                Value::Instance(node) => !node.is(ShapeKind::Object) && self.may_be_foreign(given),
                Value::List(_) | Value::Tuple(_) => false,
                other => other.primitive().is_none(),
            },
            (Value::External(wanted), _) if is_global_class(wanted) => !given.is_null() || !self.is_strict,
            (Value::External(wanted), Value::Primitive(_) | Value::Literal(..)) if is_nominal => {
                takes_anything(wanted) || language == Language::Go && matches!(given, Value::Literal(..))
            }
            // A library's name with a capital is taken for a class, and not for another name of an optional type.
            (Value::External(wanted), _) if given.is_null() && language == Language::Python => {
                !wanted.starts_with(char::is_uppercase) || &**wanted == "Hashable"
            }
            (Value::External(wanted), Value::Instance(_)) if language == Language::Java => {
                takes_anything(wanted) || self.may_be_foreign(given)
            }
            (Value::External(_), _) => true,
            (Value::Primitive(_) | Value::Literal(..), Value::External(name)) => !is_plain_class(language, name),
            (_, Value::External(_)) => true,
            (Value::Primitive(_) | Value::Literal(..), Value::Instance(_)) => {
                language == Language::C || !is_nominal && self.may_be_foreign(given)
            }
            (Value::Primitive(_) | Value::Literal(..), _) => language == Language::C,
            // A string is a sequence of strings.
            (Value::List(_), _) if given.primitive() == Some(Primitive::String) => {
                language == Language::Python || language == Language::Rust
            }
            (Value::List(_) | Value::Tuple(_) | Value::Promise(_) | Value::Function { .. } | Value::Wrapped(_), _)
                if given.primitive().is_some() =>
            {
                language == Language::C
            }
            (Value::List(_), Value::Function { .. } | Value::Promise(_))
            | (Value::Function { .. }, Value::List(_) | Value::Promise(_)) => false,
            (Value::Wrapped(_), Value::Instance(_)) => !is_nominal,
            // An iterator counts as a list.
            (Value::List(_), Value::Instance(_)) if language == Language::Script && !self.lacks(given, "next") => true,
            (Value::List(_) | Value::Function { .. }, Value::Instance(node)) if node.is(ShapeKind::Object) => {
                language == Language::Python
            }
            (Value::Function { .. }, Value::Instance(_)) => !self.is_inert(given),
            (Value::List(_), Value::Instance(_)) if self.is_strict => {
                [ITERATOR, "__getitem__"].iter().any(|name| !self.lacks(given, name))
            }
            (Value::List(_), Value::Instance(_)) if language == Language::Java => self.may_be_foreign(given),
            (Value::Promise(_), Value::Instance(_) | Value::List(_)) if language == Language::Script => {
                matches!(given, Value::Instance(_)) && !self.lacks(given, "then")
            }
            _ => true,
        };
        if fits { Ok(()) } else { mismatch(expected, given) }
    }

    fn primitive_fits(&self, wanted: Primitive, given: Primitive) -> bool {
        match (wanted, given) {
            (Primitive::Number, Primitive::Integer) => true,
            (Primitive::Integer | Primitive::Number, Primitive::Boolean) => {
                matches!(self.subject.language, Language::Python | Language::C)
            }
            // `void` takes any result.
            (Primitive::Null, _) if self.subject.language == Language::Script => true,
            _ => wanted == given,
        }
    }

    /// For a place where it is not known which of the two must fit the other, as with a type's arguments.
    fn either_way(&mut self, wanted: &Value, given: &Value, how: Comparison) -> Fit {
        let how = how.inside(false);
        self.compare(wanted, given, how).or_else(|misfit| self.compare(given, wanted, how).map_err(|_| misfit))
    }

    fn callback_fits(&mut self, expected: &Node, function: &Node, how: Comparison) -> Fit {
        let (Some(wanted), Some(given)) = (expected.signature(), function.signature()) else { return Ok(()) };
        let is_rest =
            |parameter: &Parameter| matches!(parameter.passing, Passing::OtherPositions | Passing::OtherNames);
        let needed = given.parameters.iter().filter(|parameter| !parameter.is_optional && !is_rest(parameter)).count();
        let offered = wanted.parameters.len();
        let is_exact = self.subject.language == Language::Go;
        if !(wanted.parameters.iter().any(is_rest) || needed == offered || needed < offered && !is_exact) {
            let cause = format!("a function of {offered} parameters is expected, and one of {needed} is given");
            return Err(Misfit::new(cause));
        }
        let pairs = wanted.parameters.iter().zip(&given.parameters);
        for (offered, taken) in pairs.take_while(|(offered, taken)| !is_rest(offered) && !is_rest(taken)) {
            let (offered, wanted) = (self.value(&expected.at(offered.term)), self.value(&function.at(taken.term)));
            self.either_way(&wanted, &offered, how)
                .map_err(|misfit| misfit.within(&format!("for its `{}`", taken.name)))?;
        }
        let wanted = self.value(&expected.at(wanted.result));
        // Where nothing is wanted, any result will do.
        if matches!(wanted, Value::Unknown) || wanted.is_null() {
            return Ok(());
        }
        let result = self.value(&function.at(given.result));
        self.compare(&wanted, &result, how.inside(false)).map_err(|misfit| misfit.within("for its result"))
    }

    /// Whether a value's class comes from a library's, which may be anything.
    pub(super) fn may_be_foreign(&mut self, value: &Value) -> bool {
        match value {
            Value::Instance(class) | Value::Class(class) => {
                self.bounded(true, |resolver| resolver.bases(class).iter().any(|base| resolver.may_be_foreign(base)))
            }
            _ => true,
        }
    }

    pub(super) fn inherits(&mut self, class: &Node, ancestor: &Node) -> bool {
        let is_heir = |resolver: &mut Self, base: &Value| match base {
            Value::Instance(base) => resolver.inherits(base, ancestor),
            Value::External(_) => false,
            _ => true,
        };
        class.is_same(ancestor)
            || self.bounded(true, |resolver| resolver.bases(class).iter().any(|base| is_heir(resolver, base)))
    }

    fn shape_fits(&mut self, expected: &Value, given: &Value, how: Comparison) -> Fit {
        let language = self.subject.language;
        if let Value::Instance(class) = expected {
            let is_by_members = match language {
                Language::Script => true,
                Language::Python | Language::Go => {
                    class.is(ShapeKind::Interface)
                        || matches!(given, Value::Instance(node) if node.is(ShapeKind::Object))
                }
                _ => matches!(given, Value::Instance(node) if node.is(ShapeKind::Object)),
            };
            match given {
                // An object's bases are what it spreads, and it may add to those.
                Value::Instance(own) if !own.is(ShapeKind::Object) && self.inherits(own, class) => {
                    let (wanted, arguments) =
                        (self.type_arguments(expected, expected), self.type_arguments(given, expected));
                    return wanted.iter().zip(&arguments).try_for_each(|(wanted, given)| {
                        self.either_way(wanted, given, how).map_err(|misfit| misfit.within("for a type argument"))
                    });
                }
                _ if !is_by_members => return self.class_fits(class, expected, given),
                _ => {}
            }
        }
        let wanted = self.fields(expected);
        let result = match given {
            Value::Instance(_) | Value::Validated(_) => self.fields_fit(&wanted, given, how),
            _ if given.is_null() => mismatch(expected, given),
            // What a string or a function has is not known, but it has no field of two words.
            Value::Primitive(_) | Value::Literal(..) | Value::Function { .. } | Value::Promise(_) | Value::List(_)
                if !wanted.is_open =>
            {
                let is_callable = wanted.all.iter().any(|field| field.name == CALL);
                let is_plain = wanted
                    .all
                    .iter()
                    .all(|field| matches!(field.name.as_str(), "length" | "name" | "toString" | "then"));
                if is_callable || is_plain || language != Language::Script { Ok(()) } else { mismatch(expected, given) }
            }
            _ => Ok(()),
        };
        result.map_err(|mut misfit| {
            if let (None, Value::Instance(class)) = (&misfit.refused_by, expected) {
                misfit.refused_by = Origin::of_type(class).map(Box::new);
            }
            misfit
        })
    }

    /// For a class that only its heirs fit.
    fn class_fits(&mut self, class: &Node, expected: &Value, given: &Value) -> Fit {
        let language = self.subject.language;
        let is_interface = class.is(ShapeKind::Interface);
        let fits = match given {
            // These convert values as they are passed.
            _ if matches!(language, Language::C | Language::CSharp) && !matches!(given, Value::Literal(..)) => true,
            _ if language == Language::C => true,
            Value::Instance(_) => is_interface && matches!(language, Language::Rust | Language::Php),
            Value::List(_)
                if language == Language::Go
                    && let [list @ Value::List(_)] = &self.bases(class)[..] =>
            {
                return self.accepts(list, given, false);
            }
            // A constant takes any type that is made from its own.
            Value::Literal(..) | Value::List(_) | Value::Function { .. } if language == Language::Go => {
                class.shape().is_some_and(|shape| !shape.bases.is_empty())
            }
            Value::Primitive(_) | Value::Literal(..) | Value::List(_) | Value::Promise(_) => {
                is_interface && language == Language::Rust
            }
            Value::Tuple(_) if language == Language::Python => false,
            Value::External(name) => !(is_plain_class(language, name) || is_standard_class(name)) || is_interface,
            _ => true,
        };
        if fits { Ok(()) } else { mismatch(expected, given) }
    }
}
