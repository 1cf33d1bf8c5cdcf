//! The fields of a type, and whether a value has them.

use nexus_surface::Language;
use nexus_surface::index::{CALL, CONSTRUCTOR, ITERATOR, Primitive, ShapeKind};

use super::Resolver;
use super::fit::{Comparison, Fit};
use super::value::{Lookup, Misfit, Node, Value};

/// The fields of a type, with those that it inherits.
#[derive(Default)]
pub(super) struct Fields {
    pub all: Vec<Field>,
    /// It may have others.
    pub is_open: bool,
}

pub(super) struct Field {
    pub name: String,
    kind: FieldType,
    is_optional: bool,
}

/// Most fields are never compared, so a declared one is only worked out when it is needed.
enum FieldType {
    Declared(Node),
    /// The term is a validator of the field's values.
    Validated(Node),
    Known(Value),
}

impl Fields {
    fn get(&self, name: &str) -> Option<&Field> {
        self.all.iter().find(|field| field.name == name)
    }

    /// A field that is already there hides one of the same name.
    fn add(&mut self, field: Field) {
        if self.get(&field.name).is_none() {
            self.all.push(field);
        }
    }

    fn merge(&mut self, other: Self) {
        self.is_open |= other.is_open;
        other.all.into_iter().for_each(|field| self.add(field));
    }
}

impl Resolver<'_> {
    /// The type of the names of a value's fields.
    pub(super) fn keys(&mut self, value: &Value) -> Value {
        let fields = self.fields(value);
        if fields.is_open || matches!(value, Value::Partial(_)) {
            return Value::Unknown;
        }
        let names = fields.all.iter().map(|field| Value::Literal(Primitive::String, field.name.as_str().into()));
        Value::any(names.collect()).narrowed()
    }

    pub(super) fn fields(&mut self, value: &Value) -> Fields {
        self.bounded(Fields { all: Vec::new(), is_open: true }, |resolver| resolver.find_fields(value))
    }

    fn find_fields(&mut self, value: &Value) -> Fields {
        let mut fields = match value {
            Value::Instance(node) => return self.own_fields(node, FieldType::Declared),
            // A validator drops the fields that it does not know, and does not refuse them.
            Value::Validated(node) => return Fields { is_open: true, ..self.own_fields(node, FieldType::Validated) },
            Value::Partial(inner) | Value::Required(inner) | Value::Retyped(inner) | Value::Picked(inner, _) => {
                self.fields(inner)
            }
            _ => Fields::default(),
        };
        match value {
            Value::Partial(_) => fields.all.iter_mut().for_each(|field| field.is_optional = true),
            Value::Required(_) => fields.all.iter_mut().for_each(|field| field.is_optional = false),
            Value::Retyped(_) => fields.all.iter_mut().for_each(|field| field.kind = FieldType::Known(Value::Unknown)),
            Value::Picked(_, selection) => fields.all.retain(|field| selection.keeps(&field.name)),
            Value::Keyed(names, value) => {
                for name in names.iter() {
                    let kind = FieldType::Known((**value).clone());
                    fields.add(Field { name: name.to_string(), kind, is_optional: false });
                }
            }
            Value::All(parts) => parts.iter().for_each(|part| fields.merge(self.fields(part))),
            Value::External(name) if &**name == "TypedDict" => {}
            _ => fields.is_open = true,
        }
        fields
    }

    fn own_fields(&mut self, node: &Node, kind: fn(Node) -> FieldType) -> Fields {
        let Some(shape) = node.shape() else { return Fields::default() };
        let mut fields = Fields { all: Vec::new(), is_open: shape.is_open };
        let is_python_protocol = node.file.language == Language::Python && shape.kind == ShapeKind::Interface;
        for member in shape.members.iter().filter(|it| !it.is_static || is_python_protocol) {
            // Which of several overloads counts is not followed.
            if let Some(first) = fields.all.iter_mut().find(|field| field.name == member.name) {
                first.kind = FieldType::Known(Value::Unknown);
            } else if member.name != CONSTRUCTOR && member.name != ITERATOR {
                let kind = kind(node.at(member.term));
                fields.add(Field { name: member.name.clone(), kind, is_optional: member.is_optional });
            }
        }
        for base in self.bases(node).iter() {
            fields.merge(self.fields(base));
        }
        fields
    }

    /// A field's type, and whether a validator lets it be left out.
    fn field_type(&mut self, field: &Field) -> (Value, bool) {
        let (node, is_validated) = match &field.kind {
            FieldType::Known(value) => return (value.clone(), false),
            FieldType::Declared(node) => (node, false),
            FieldType::Validated(node) => (node, true),
        };
        match self.value(node) {
            Value::Schema(value) => ((*value).clone(), value.alternatives().iter().any(Value::is_null)),
            _ if is_validated => (Value::Unknown, true),
            value => (value, false),
        }
    }

    pub(super) fn fields_fit(&mut self, wanted: &Fields, given: &Value, how: Comparison) -> Fit {
        match given {
            Value::Instance(node) if node.is(ShapeKind::Object) => self.object_fits(wanted, node, how),
            _ => self.instance_fits(wanted, given, how),
        }
    }

    /// For an object that is written out.
    fn object_fits(&mut self, wanted: &Fields, object: &Node, how: Comparison) -> Fit {
        let offered = self.fields(&Value::Instance(object.clone()));
        let written = object.shape().map_or(&[][..], |shape| &shape.members);
        let is_checked = how.is_exact && !wanted.is_open && !wanted.all.is_empty();
        if let Some(extra) = written.iter().find(|member| is_checked && wanted.get(&member.name).is_none()) {
            return Err(Misfit::new(format!("there is no field `{}`", extra.name)));
        }
        for field in &wanted.all {
            let Some(own) = offered.get(&field.name) else {
                if !offered.is_open {
                    self.check_left_out(field)?;
                }
                continue;
            };
            let is_in_place = matches!(&own.kind, FieldType::Declared(node) if node.is_written_in_place());
            let (value, _) = self.field_type(own);
            self.check_field(field, &value, how.inside(how.is_exact && is_in_place))?;
        }
        Ok(())
    }

    /// For a value of another declared type.
    fn instance_fits(&mut self, wanted: &Fields, given: &Value, how: Comparison) -> Fit {
        let mut shares_any = false;
        for field in &wanted.all {
            let from = match &field.kind {
                FieldType::Declared(node) | FieldType::Validated(node) => node.file.path.clone(),
                FieldType::Known(_) => self.subject.path.clone(),
            };
            match self.member(given, &field.name, &from) {
                Lookup::Missing { is_certain: true } => self.check_left_out(field)?,
                found => {
                    shares_any = true;
                    self.check_field(field, &found.value(), how.inside(false))?;
                }
            }
        }
        // TypeScript refuses a value that has nothing to do with a type whose fields are all optional.
        let is_unrelated = !shares_any && !wanted.is_open && !wanted.all.is_empty() && wanted.get(CALL).is_none();
        if is_unrelated && self.subject.language == Language::Script && !self.fields(given).all.is_empty() {
            return Err(Misfit::new(format!("{} has none of the fields that are expected", given.describe())));
        }
        Ok(())
    }

    fn check_left_out(&mut self, field: &Field) -> Fit {
        if field.is_optional || self.field_type(field).1 {
            return Ok(());
        }
        Err(Misfit::new(format!("the field `{}` is missing", field.name)))
    }

    fn check_field(&mut self, field: &Field, value: &Value, how: Comparison) -> Fit {
        if matches!(value, Value::Unknown) || field.is_optional && value.is_null() {
            return Ok(());
        }
        let (expected, _) = self.field_type(field);
        let expected = if field.is_optional { expected.or_null() } else { expected };
        self.compare(&expected, value, how).map_err(|misfit| misfit.within(&format!("in `{}`", field.name)))
    }
}
