//! The few things that must be known of the languages' own types and of common libraries.

use std::rc::Rc;

use nexus_surface::Language;
use nexus_surface::index::{Argument, Primitive, ShapeKind, Term, TermId};

use super::Resolver;
use super::value::{Node, Selection, Value};

pub(super) fn last_part(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name)
}

/// Whether the language itself has this name, so that a file which does not import it means that one.
pub(super) fn is_builtin(language: Language, name: &str) -> bool {
    let names = match language {
        Language::Script => {
            "Array Boolean Date Error Event File Function Headers JSON Map Math Number Object Omit Partial Pick Promise \
             Record Required RegExp Request Response Set String Symbol URL console document fetch process require window \
             describe it test expect bigint symbol unknown"
        }
        Language::Python => {
            "Exception ValueError all any bool bytes dict enumerate filter float format id input int isinstance iter len \
             list map max min next open print range repr set sorted str sum tuple type zip"
        }
        Language::Go => "append cap close copy delete error len make max min new nil panic",
        Language::Rust => "Box Err None Ok Option Result Some Vec assert assert_eq format println std vec",
        Language::Java => "Exception Math Override RuntimeException System Thread",
        Language::Ruby => "p puts raise require",
        Language::C | Language::CSharp | Language::Php => "std",
    };
    names.split(' ').any(|builtin| builtin == name)
}

/// Whether this is a well-known class that nothing but itself and its heirs can stand in for.
pub(super) fn is_plain_class(language: Language, name: &str) -> bool {
    let names = match language {
        Language::Script => "Date RegExp URL bigint symbol",
        Language::Python => "Path bytes datetime timedelta Decimal UUID dict",
        Language::Java => "Duration Instant File Path URI URL UUID BigDecimal Charset Map InputStream OutputStream",
        Language::Go => "Time Duration URL",
        Language::Rust => "Duration Instant",
        _ => return false,
    };
    names.split(' ').any(|plain| plain == last_part(name))
}

/// Whether a dotted name is that of a class in Python's standard library. Only its heirs stand in for such a class. The
/// modules that also declare protocols or aliases, such as `typing`, `os` and `collections`, are left out.
pub(super) fn is_standard_class(name: &str) -> bool {
    let modules = "argparse array asyncio concurrent configparser contextvars csv datetime decimal email fractions http io \
                   ipaddress logging multiprocessing pathlib queue random re selectors socket sqlite3 ssl string \
                   subprocess tarfile tempfile threading unittest urllib uuid xml zipfile zoneinfo";
    let Some((module, _)) = name.split_once('.') else { return false };
    modules.split(' ').any(|known| known == module) && !last_part(name).starts_with('_')
}

/// What stands before the name of a type that a script neither declares nor imports.
const GLOBAL: &str = "globalThis.";

/// A value of such a type, as `HTMLElement` and `Error` are. Unlike an imported type, it is no name for something nullable.
pub(super) fn global_class(name: &Node) -> Option<Value> {
    let (Term::Name(written), Language::Script) = (name.term(), name.file.language) else { return None };
    let is_global = written.starts_with(char::is_uppercase) && name.file.index.named(written).is_empty();
    (is_global && !is_plain_class(Language::Script, written)).then(|| Value::external(&[GLOBAL, written].concat()))
}

pub(super) fn is_global_class(name: &str) -> bool {
    name.starts_with(GLOBAL)
}

/// The result of one of the language's own functions, or of a method of a string.
fn plain_result(language: Language, receiver: Option<&Value>, name: &str) -> Option<Value> {
    let text = Value::Primitive(Primitive::String);
    let is_of_text = receiver.and_then(Value::primitive) == Some(Primitive::String);
    let is_of_bytes = matches!(receiver, Some(Value::External(class)) if &**class == "bytes");
    let primitive = match (language, name) {
        (Language::Python, "str" | "repr") | (Language::Script, "String") if receiver.is_none() => Primitive::String,
        (Language::Python, "int" | "len") if receiver.is_none() => Primitive::Integer,
        (Language::Python, "float") | (Language::Script, "Number" | "parseInt" | "parseFloat")
            if receiver.is_none() =>
        {
            Primitive::Number
        }
        (Language::Python, "bytes") if receiver.is_none() => return Some(Value::external("bytes")),
        (Language::Python, "encode") if is_of_text => return Some(Value::external("bytes")),
        (Language::Python, "decode") if is_of_bytes => Primitive::String,
        (Language::Python | Language::Script, "split") if is_of_text => return Some(Value::List(text.into())),
        (Language::Python, "format" | "join" | "lower" | "upper" | "replace" | "strip" | "lstrip" | "rstrip")
        | (
            Language::Script,
            "replace" | "replaceAll" | "slice" | "substring" | "toLowerCase" | "toUpperCase" | "trim",
        ) if is_of_text => Primitive::String,
        _ => return None,
    };
    Some(Value::Primitive(primitive))
}

/// Whether a list, a string, a number or a function may have this member. Of most languages that is not known.
pub(super) fn is_plain_member(language: Language, name: &str) -> bool {
    let names = match language {
        Language::Script => {
            "add apply at bind call charAt charCodeAt clear codePointAt concat constructor delete displayName endsWith \
             entries every fill filter find findIndex findLast findLastIndex flat flatMap forEach has includes indexOf \
             join keys lastIndexOf length localeCompare map match matchAll name next normalize padEnd padStart pop \
             prototype push reduce reduceRight repeat replace replaceAll reverse search shift size slice some sort splice \
             split startsWith substr substring toFixed toLocaleString toLowerCase toPrecision toReversed toSorted \
             toUpperCase trim trimEnd trimStart unshift values with"
        }
        Language::Python => {
            "add append capitalize casefold clear copy count difference discard encode endswith extend find format index \
             insert intersection isalnum isalpha isdigit join ljust lower lstrip partition pop remove removeprefix \
             removesuffix replace reverse rfind rjust rpartition rsplit rstrip sort split splitlines startswith strip \
             title union update upper zfill"
        }
        _ => return true,
    };
    names.split(' ').any(|plain| plain == name) || name.starts_with(|letter: char| letter.is_ascii_digit())
}

/// Whether a member is one that only strings, only numbers or only lists have, and the value is another of those.
pub(super) fn is_of_other_primitive(language: Language, value: &Value, name: &str) -> bool {
    let (of_strings, of_lists, of_numbers) = match language {
        Language::Script => (
            "charAt endsWith localeCompare match padEnd padStart replace replaceAll split startsWith substring toLowerCase \
             toUpperCase trim",
            "every filter find flatMap forEach join map pop push reduce some sort",
            "toFixed toPrecision",
        ),
        Language::Python => {
            ("encode endswith format join lower replace split startswith strip upper", "append extend insert sort", "")
        }
        _ => return false,
    };
    let is_in = |names: &str| names.split(' ').any(|known| known == name);
    match (value, value.primitive()) {
        (Value::List(_), _) => is_in(of_numbers) || is_in(of_strings),
        (_, Some(Primitive::String)) => is_in(of_lists) || is_in(of_numbers),
        (_, Some(Primitive::Integer | Primitive::Number | Primitive::Boolean)) => {
            is_in(of_strings) || is_in(of_lists) || name == "length"
        }
        _ => false,
    }
}

/// Whether an `Option`, a `Result` or an `Optional` may have a method of this name, as a type of ours may.
pub(super) fn is_wrapper_member(name: &str) -> bool {
    let names = "and clone cmp context default eq equals err expect filter flatten fmt from get hash hashCode insert inspect \
                 into isEmpty iter map ok or replace stream take toString unwrap zip";
    names.split(' ').any(|known| known == name) || ["as_", "is_", "map_"].iter().any(|start| name.starts_with(start))
}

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

/// Whether a string or a number may be of this type, in a language that otherwise keeps types apart.
pub(super) fn takes_anything(name: &str) -> bool {
    matches!(name, "" | "CharSequence" | "Comparable" | "Number" | "Serializable" | "Constable" | "Record" | "Enum")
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
