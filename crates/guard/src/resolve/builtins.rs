//! The few names that must be known of each language and of its standard library.

use nexus_surface::Language;
use nexus_surface::index::{Primitive, Term};

use super::value::{Node, Value};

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
pub(super) fn plain_result(language: Language, receiver: Option<&Value>, name: &str) -> Option<Value> {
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

/// Whether a string or a number may be of this type, in a language that otherwise keeps types apart.
pub(super) fn takes_anything(name: &str) -> bool {
    matches!(name, "" | "CharSequence" | "Comparable" | "Number" | "Serializable" | "Constable" | "Record" | "Enum")
}
