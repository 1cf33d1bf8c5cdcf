//! Whether a value can be used where another type is expected. In doubt, it can.

use nexus_surface::Language;
use nexus_surface::index::{CALL, Member, Parameter, Passing, Primitive, ShapeKind, Term};

use super::Resolver;
use super::library::{is_plain_class, takes_anything};
use super::value::{Lookup, Misfit, Node, Origin, Value};

/// How many levels of an object are compared.
const DEEPEST_FIELD: usize = 3;

type Fit = Result<(), Misfit>;

fn mismatch(expected: &Value, given: &Value) -> Fit {
    Err(Misfit::new(format!("{} is expected, and {} is given", expected.describe(), given.describe())))
}

fn primitive_of(value: &Value) -> Option<Primitive> {
    match value {
        Value::Primitive(primitive) | Value::Literal(primitive, _) => Some(*primitive),
        _ => None,
    }
}

/// The fields of a type, with those that it inherits.
#[derive(Default)]
struct Fields {
    all: Vec<Field>,
    /// It may have others.
    is_open: bool,
}

struct Field {
    name: String,
    term: Node,
    is_optional: bool,
    /// The term is a validator of the field's values.
    is_schema: bool,
}

/// How two values are compared.
#[derive(Clone, Copy)]
struct Comparison {
    /// An object may not have more than is expected.
    is_exact: bool,
    depth: usize,
}

impl Resolver<'_> {
    /// With `is_exact`, an object may have no field that is not expected.
    pub(super) fn accepts(&mut self, expected: &Value, given: &Value, is_exact: bool) -> Fit {
        self.compare(expected, given, Comparison { is_exact, depth: 0 })
    }

    fn compare(&mut self, expected: &Value, given: &Value, how: Comparison) -> Fit {
        if how.depth > DEEPEST_FIELD {
            return Ok(());
        }
        self.bounded(Ok(()), |resolver| resolver.compare_parts(expected, given, how))
    }

    /// Takes unions apart.
    fn compare_parts(&mut self, expected: &Value, given: &Value, how: Comparison) -> Fit {
        match (expected, given) {
            (Value::Unknown, _) | (_, Value::Unknown) => Ok(()),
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
            (Value::All(parts), Value::Literal(..) | Value::Primitive(_)) if !given.is_null() => {
                parts.iter().try_for_each(|part| self.compare(part, given, how))
            }
            (Value::Any(parts) | Value::Narrowed(parts), _) => {
                let real: Vec<_> = parts.iter().filter(|part| !part.is_null()).collect();
                match real[..] {
                    _ if given.is_null() && real.len() < parts.len() => Ok(()),
                    [only] => self.compare(only, given, how),
                    _ if real.iter().any(|part| self.compare(part, given, how).is_ok()) => Ok(()),
                    _ => mismatch(expected, given),
                }
            }
            (
                _,
                Value::All(_)
                | Value::Partial(_)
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
            (Value::Literal(_, wanted), Value::Literal(_, value)) => wanted == value,
            _ if let (Some(wanted), Some(value)) = (primitive_of(expected), primitive_of(given)) => {
                self.primitive_fits(wanted, value)
            }
            (Value::List(wanted), Value::List(item)) | (Value::Promise(wanted), Value::Promise(item)) => {
                return self.compare(wanted, item, Comparison { depth: how.depth + 1, ..how });
            }
            (Value::Function { node: wanted, .. }, Value::Function { node: function, .. }) => {
                return self.callback_fits(wanted, function);
            }
            (Value::Instance(_) | Value::Validated(_) | Value::Partial(_) | Value::Picked(..) | Value::All(_), _) => {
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
            (Value::External(wanted), Value::Primitive(_) | Value::Literal(..)) if is_nominal => {
                takes_anything(wanted) || language == Language::Go && matches!(given, Value::Literal(..))
            }
            (Value::External(_), _) => true,
            (Value::Primitive(_) | Value::Literal(..), Value::External(name)) => !is_plain_class(language, name),
            (_, Value::External(_)) => true,
            (Value::Primitive(_) | Value::Literal(..), Value::Instance(_)) => {
                language == Language::C || !is_nominal && self.may_be_foreign(given)
            }
            (Value::Primitive(_) | Value::Literal(..), _) => language == Language::C,
            // A string is a sequence of strings.
            (Value::List(_), _) if primitive_of(given) == Some(Primitive::String) => {
                language == Language::Python || language == Language::Rust
            }
            (Value::List(_) | Value::Tuple(_) | Value::Promise(_) | Value::Function { .. } | Value::Wrapped(_), _)
                if primitive_of(given).is_some() =>
            {
                language == Language::C
            }
            (Value::List(_), Value::Function { .. } | Value::Promise(_)) | (Value::Function { .. }, Value::List(_)) => {
                false
            }
            (Value::Wrapped(_), Value::Instance(_)) => !is_nominal,
            (Value::List(_) | Value::Function { .. }, Value::Instance(node)) if node.is(ShapeKind::Object) => {
                language == Language::Python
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

    fn callback_fits(&self, wanted: &Node, function: &Node) -> Fit {
        let (Term::Function(wanted), Term::Function(given)) = (wanted.term(), function.term()) else { return Ok(()) };
        let is_rest = |parameter: &Parameter| parameter.passing == Passing::OtherPositions;
        let needed = given.parameters.iter().filter(|parameter| !parameter.is_optional && !is_rest(parameter)).count();
        let offered = wanted.parameters.len();
        let is_exact = self.subject.language == Language::Go;
        if wanted.parameters.iter().any(is_rest) || needed == offered || needed < offered && !is_exact {
            return Ok(());
        }
        Err(Misfit::new(format!("a function of {offered} parameters is expected, and one of {needed} is given")))
    }

    /// Whether a value's class comes from a library's, which may be anything.
    fn may_be_foreign(&mut self, value: &Value) -> bool {
        match value {
            Value::Instance(class) | Value::Class(class) => {
                self.bounded(true, |resolver| resolver.bases(class).iter().any(|base| resolver.may_be_foreign(base)))
            }
            _ => true,
        }
    }

    fn inherits(&mut self, class: &Node, ancestor: &Node) -> bool {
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
                Value::Instance(own) if !own.is(ShapeKind::Object) && self.inherits(own, class) => return Ok(()),
                _ if !is_by_members => return self.class_fits(class, expected, given),
                _ => {}
            }
        }
        let mut wanted = Fields::default();
        self.collect_fields(expected, false, &mut wanted);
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
            // A constant takes any type that is made from its own.
            Value::Literal(..) | Value::List(_) | Value::Function { .. } if language == Language::Go => {
                class.shape().is_some_and(|shape| !shape.bases.is_empty())
            }
            Value::Primitive(_) | Value::Literal(..) | Value::List(_) | Value::Promise(_) => {
                is_interface && language == Language::Rust
            }
            Value::External(name) => !is_plain_class(language, name) || is_interface,
            _ => true,
        };
        if fits { Ok(()) } else { mismatch(expected, given) }
    }

    /// The type of the names of a value's fields.
    pub(super) fn keys(&mut self, value: &Value) -> Value {
        let mut fields = Fields::default();
        self.collect_fields(value, false, &mut fields);
        if fields.is_open || matches!(value, Value::Partial(_)) {
            return Value::Unknown;
        }
        Value::any(
            fields.all.iter().map(|field| Value::Literal(Primitive::String, field.name.as_str().into())).collect(),
        )
        .narrowed()
    }

    fn collect_fields(&mut self, value: &Value, is_partial: bool, fields: &mut Fields) {
        let is_done = self.bounded(false, |resolver| {
            match value {
                Value::Instance(node) => resolver.collect_own_fields(node, is_partial, false, fields),
                Value::Validated(node) => resolver.collect_own_fields(node, is_partial, true, fields),
                Value::Partial(inner) => resolver.collect_fields(inner, true, fields),
                Value::Picked(whole, selection) => {
                    let mut own = Fields::default();
                    resolver.collect_fields(whole, is_partial, &mut own);
                    own.all.retain(|field| selection.keeps(&field.name));
                    // A field that is already there hides one of the same name.
                    own.all.retain(|field| fields.all.iter().all(|known| known.name != field.name));
                    fields.all.append(&mut own.all);
                    fields.is_open |= own.is_open;
                }
                Value::All(parts) => parts.iter().for_each(|part| resolver.collect_fields(part, is_partial, fields)),
                Value::External(name) if matches!(&**name, "TypedDict") => {}
                _ => fields.is_open = true,
            }
            true
        });
        fields.is_open |= !is_done;
    }

    fn collect_own_fields(&mut self, node: &Node, is_partial: bool, is_schema: bool, fields: &mut Fields) {
        let Some(shape) = node.shape() else { return };
        // A validator drops the fields that it does not know, and does not refuse them.
        fields.is_open |= shape.is_open || is_schema;
        let is_python_protocol = node.file.language == Language::Python && shape.kind == ShapeKind::Interface;
        for Member { name, term, is_optional, .. } in
            shape.members.iter().filter(|it| !it.is_static || is_python_protocol)
        {
            if name != nexus_surface::index::CONSTRUCTOR && fields.all.iter().all(|known| known.name != *name) {
                let is_optional = *is_optional || is_partial;
                fields.all.push(Field { name: name.clone(), term: node.at(*term), is_optional, is_schema });
            }
        }
        for base in self.bases(node).iter() {
            self.collect_fields(base, is_partial, fields);
        }
    }

    fn fields_fit(&mut self, wanted: &Fields, given: &Value, how: Comparison) -> Fit {
        let mut offered = Fields::default();
        let object = match given {
            Value::Instance(node) if node.is(ShapeKind::Object) => node.shape().map(|shape| (node, shape)),
            _ => None,
        };
        if let Some((_, shape)) = object {
            self.collect_fields(given, false, &mut offered);
            let is_expected = |member: &&Member| wanted.all.iter().any(|field| field.name == member.name);
            let is_checked = how.is_exact && !wanted.is_open && !wanted.all.is_empty();
            if let Some(extra) = shape.members.iter().find(|member| is_checked && !is_expected(member)) {
                return Err(Misfit::new(format!("there is no field `{}`", extra.name)));
            }
        }
        for field in &wanted.all {
            let own = offered.all.iter().find(|own| own.name == field.name).map(|own| own.term.clone());
            let is_missing = match object {
                Some(_) => own.is_none() && !offered.is_open,
                None if field.is_optional => false,
                None => matches!(
                    self.member(given, &field.name, &field.term.file.path),
                    Lookup::Missing { is_certain: true }
                ),
            };
            if own.is_none() && (!is_missing || field.is_optional) {
                continue;
            }
            let (expected, may_be_left_out) = match self.value(&field.term) {
                Value::Schema(value) => (
                    (*value).clone(),
                    matches!(&*value, Value::Any(parts) | Value::Narrowed(parts) if parts.iter().any(Value::is_null)),
                ),
                _ if field.is_schema => (Value::Unknown, true),
                value => (value, false),
            };
            let Some(own) = own else {
                if may_be_left_out {
                    continue;
                }
                return Err(Misfit::new(format!("the field `{}` is missing", field.name)));
            };
            let value = self.value(&own);
            let how = Comparison { is_exact: how.is_exact && own.is_written_in_place(), depth: how.depth + 1 };
            let expected = if field.is_optional { expected.or_null() } else { expected };
            if !(field.is_optional && value.is_null())
                && let Err(misfit) = self.compare(&expected, &value, how)
            {
                return Err(Misfit { cause: format!("in `{}`, {}", field.name, misfit.cause), ..misfit });
            }
        }
        Ok(())
    }
}
