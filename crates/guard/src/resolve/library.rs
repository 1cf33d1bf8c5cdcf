//! The types and calls of the languages' own libraries, and of common ones, that are followed.

use std::rc::Rc;

use nexus_surface::Language;
use nexus_surface::index::{Argument, Primitive, ShapeKind, Term, TermId};

use super::Resolver;
use super::builtins::{is_plain_class, is_standard_class, last_part, plain_result};
use super::value::{Node, Selection, Value};

/// The strings that a type allows, if it is nothing but a list of them.
fn strings(value: &Value) -> Option<Vec<Rc<str>>> {
    match value {
        Value::Literal(Primitive::String, text) => Some(vec![text.clone()]),
        Value::Any(parts) | Value::Narrowed(parts) if !parts.is_empty() => {
            Some(parts.iter().map(strings).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}

impl Resolver<'_> {
    /// A value of a type that is not declared in this code.
    pub(super) fn library_type(&mut self, name: &str, place: &Node, arguments: &[TermId]) -> Value {
        let (dotted, name) = (name, last_part(name));
        let is_table = matches!(name, "Record" | "Map" | "ReadonlyMap" | "Dictionary" | "dict" | "Dict" | "Mapping");
        if let ("Record", &[keys, value]) = (name, arguments)
            && let Some(names) = strings(&self.value(&place.at(keys)))
        {
            return Value::Keyed(names.into(), self.value(&place.at(value)).into());
        }
        if let (true, &[_, value]) = (is_table, arguments) {
            return Value::Table(name.into(), self.value(&place.at(value)).into());
        }
        if let ("Pick" | "Omit", &[whole, keys]) = (name, arguments)
            && let Some(names) = strings(&self.value(&place.at(keys)))
        {
            let selection = Selection { names, are_kept: name == "Pick" };
            return Value::Picked(self.value(&place.at(whole)).into(), selection.into());
        }
        let mut first = || arguments.first().map_or(Value::Unknown, |id| self.value(&place.at(*id)));
        match name {
            "Array" | "ReadonlyArray" | "List" | "list" | "Sequence" | "Iterable" | "Iterator" | "Collection"
            | "Set" | "ReadonlySet" | "set" | "ArrayList" | "IEnumerable" | "IList" | "Vec" | "vector" => {
                Value::List(first().into())
            }
            "Promise" | "PromiseLike" | "Awaitable" | "Task" => Value::promise(first(), place.file.language),
            "Option" | "Optional" | "Result" => Value::Wrapped(first().into()),
            "NonNullable" => first().without_null(),
            "Required" => Value::Required(first().into()),
            "Readonly" | "Box" | "Rc" | "Arc" | "shared_ptr" | "unique_ptr" => first(),
            // Which fields these keep or need is not followed.
            "Partial" | "Omit" | "Pick" => Value::Partial(first().into()),
            "PropsWithChildren" => Value::all(vec![first(), Value::external("")]),
            "Awaited" => first().awaited(),
            "ReturnType" => {
                arguments.first().map_or(Value::Unknown, |id| self.call_result(&place.at(*id), &[Argument::Spread]))
            }
            "infer" | "input" | "output" | "TypeOf" | "Static" | "InferType" | "InferInput" | "InferOutput" => {
                match first() {
                    Value::Schema(value) => (*value).clone(),
                    Value::All(namesakes) => validated(&namesakes),
                    _ => Value::Unknown,
                }
            }
            "Exclude" | "Extract" | "Parameters" | "InstanceType" | "NoInfer" | "Unpack" | "AnyStr" => Value::Unknown,
            _ if is_plain_class(place.file.language, name) => Value::external(name),
            _ if place.file.language == Language::Python && is_standard_class(dotted) => Value::external(dotted),
            _ => Value::external(name),
        }
    }

    /// The result of a call of a library's function, if it is one of those that are followed.
    pub(super) fn library_call(&mut self, callee: &Node, arguments: &[Argument]) -> Option<Value> {
        let (receiver, written) = match callee.term() {
            Term::Member(owner, name) => (self.value(&callee.at(*owner)), name.as_str()),
            _ => (Value::Unknown, ""),
        };
        let name = match self.value(callee) {
            Value::External(name) => name,
            Value::Unknown if matches!(receiver, Value::All(_) | Value::Class(_)) => written.into(),
            _ => return None,
        };
        let owner = (!matches!(callee.term(), Term::Name(_))).then_some(&receiver);
        if let Some(result) = plain_result(callee.file.language, owner, &name) {
            return Some(result);
        }
        let is_script = callee.file.language == Language::Script;
        let mut first = || self.positional(callee, arguments, 0);
        Some(match (&receiver, &*name) {
            (Value::Schema(value), _) => return self.schema_method(value, &name, callee, arguments),
            (Value::All(namesakes), _) if let value @ (Value::Validated(_) | Value::All(_)) = validated(namesakes) => {
                return self.schema_method(&value, &name, callee, arguments);
            }
            (Value::Class(model), "model_validate" | "model_validate_json" | "parse_obj" | "from_orm") => {
                Value::Instance(model.clone())
            }
            (Value::Table(_, value), "get") if arguments.len() == 1 => (**value).clone().narrowed(),
            (Value::Table(_, value), "values") => Value::List(value.clone()),
            (Value::Table(..) | Value::Class(_), _) => return None,
            (Value::Wrapped(inner), "unwrap" | "expect" | "get" | "orElseThrow") => (**inner).clone(),
            (Value::List(item), "find" | "at" | "pop" | "getFirst") => (**item).clone(),
            (Value::List(item), "get") if callee.file.language == Language::Java => (**item).clone(),
            (Value::List(item), "filter") => Value::List((**item).clone().narrowed().into()),
            (_, "Symbol") if is_script => Value::external("symbol"),
            (Value::List(_), "slice" | "iter" | "into_iter" | "clone") => receiver.clone(),
            (Value::List(_) | Value::Primitive(_) | Value::Literal(..), _) => return None,
            (_, "memo" | "forwardRef" | "observer" | "freeze" | "useCallback") if is_script => first(),
            (_, "object" | "strictObject" | "Object") if is_script => match first() {
                Value::Instance(fields) => Value::Schema(Value::Validated(fields).into()),
                _ => return None,
            },
            (_, "string" | "email" | "uuid") if is_script => Value::Schema(Value::Primitive(Primitive::String).into()),
            (_, "number") if is_script => Value::Schema(Value::Primitive(Primitive::Number).into()),
            (_, "boolean") if is_script => Value::Schema(Value::Primitive(Primitive::Boolean).into()),
            (_, "array") if is_script => match first() {
                Value::Schema(item) => Value::Schema(Value::List(item).into()),
                _ => return None,
            },
            (_, "enum") if is_script => Value::Schema(first().item().into()),
            _ => return None,
        })
    }

    /// A method of a validator of such values.
    fn schema_method(&mut self, value: &Value, name: &str, callee: &Node, arguments: &[Argument]) -> Option<Value> {
        let validated = match name {
            "parse" => return Some(value.clone()),
            "parseAsync" => return Some(Value::Promise(value.clone().into())),
            "optional" | "nullish" | "nullable" => Value::any(vec![value.clone(), Value::Primitive(Primitive::Null)]),
            // It may be left out of the input, and is then there in the output.
            "default" | "catch" => Value::any(vec![value.clone(), Value::Primitive(Primitive::Null)]).narrowed(),
            "array" => Value::List(value.clone().into()),
            "partial" | "pick" | "omit" => Value::Partial(value.clone().into()),
            "extend" | "merge" | "and" => match self.positional(callee, arguments, 0) {
                Value::Instance(fields) => Value::all(vec![Value::Validated(fields), value.clone()]),
                Value::Schema(other) => Value::all(vec![(*other).clone(), value.clone()]),
                _ => return None,
            },
            "transform" | "pipe" | "or" | "passthrough" | "loose" | "catchall" | "keyof" => return None,
            _ if name.starts_with("safeParse") => return None,
            // The others, such as `min` and `describe`, only narrow it.
            _ => value.clone(),
        };
        Some(Value::Schema(validated.into()))
    }

    /// If `callee` adds an item to a list, the type of the items, and the list.
    pub(super) fn added_type(&mut self, callee: &Node) -> Option<(Value, TermId)> {
        let Term::Member(owner, name) = callee.term() else { return None };
        if !self.is_strict || !matches!(name.as_str(), "push" | "unshift" | "append" | "add") {
            return None;
        }
        match self.value(&callee.at(*owner)) {
            // These are the types of a list that is written with its first items, and may get others.
            Value::List(item) if !matches!(*item, Value::Literal(..) | Value::Narrowed(_)) => {
                let is_object = matches!(&*item, Value::Instance(node) if node.is(ShapeKind::Object));
                (!is_object).then(|| ((*item).clone(), *owner))
            }
            _ => None,
        }
    }

    /// What `parse` and its kin expect, if `callee` is one of those.
    pub(super) fn parsed_type(&mut self, callee: &Node) -> Option<(Value, Node)> {
        let Term::Member(owner, name) = callee.term() else { return None };
        if !matches!(name.as_str(), "parse" | "safeParse" | "parseAsync" | "safeParseAsync") {
            return None;
        }
        let schema = callee.at(*owner);
        match self.value(&schema) {
            Value::Schema(value) => Some(((*value).clone(), schema)),
            Value::All(namesakes) => Some((validated(&namesakes), schema)),
            _ => None,
        }
    }
}

/// What a validator that shares its name with a type lets through.
fn validated(namesakes: &[Value]) -> Value {
    let schema = namesakes.iter().find_map(|each| if let Value::Schema(value) = each { Some(value) } else { None });
    schema.map_or(Value::Unknown, |value| (**value).clone())
}
