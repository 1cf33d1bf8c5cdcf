//! JSON, read into a tree that knows where each value is written.

use nexus_claims::Span;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_with::{As, Map, Same};

use crate::{Error, Rule, limits};

/// Why an answer can agree with nothing.
pub(crate) struct Fault {
    pub rule: Rule,
    pub span: Span,
    pub detail: Option<String>,
}

pub(crate) struct Node {
    pub span: Span,
    pub value: Value,
}

pub(crate) enum Value {
    Null,
    /// A string, decoded, or a number or boolean as written.
    Scalar(String),
    List(Vec<Node>),
    Object(Vec<(String, Node)>),
}

/// Compiles a JSON Schema, with patterns that run in linear time and no reference to anything outside it.
pub fn compile_schema(schema: &serde_json::Value) -> Result<jsonschema::Validator, Error> {
    let options = jsonschema::options().should_validate_formats(true);
    let options = options.with_pattern_options(jsonschema::PatternOptions::regex());
    options.build(schema).map_err(|cause| Error::BadCase(format!("`schema` is not a usable JSON Schema: {cause}")))
}

/// The answer's JSON, if it is an object or array, bare or in a code fence. With a schema, it has to be JSON.
pub(crate) fn read(raw: &str, schema: Option<&jsonschema::Validator>) -> Result<Option<Node>, Fault> {
    let whole = raw.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let fenced = whole.split("```").nth(1).map(|block| block.strip_prefix("json").unwrap_or(block).trim());
    // Prose around a fence has claims of its own, unless a schema says that only the JSON is the answer.
    let is_alone = whole.starts_with("```") && whole.ends_with("```") && whole.matches("```").count() == 2;
    let body = fenced.filter(|_| (is_alone || schema.is_some()) && !whole.starts_with(['{', '['])).unwrap_or(whole);
    let fault = |rule, span, detail: String| Fault { rule, span, detail: Some(detail) };
    if whole.is_empty() || schema.is_none() && !body.starts_with(['{', '[']) {
        return Ok(None);
    }
    let root = match (serde_json::from_str::<&RawValue>(body), schema) {
        (Ok(value), _) => node(raw, value, 0)?,
        (Err(_), None) => return Ok(None),
        (Err(cause), Some(_)) => {
            return Err(fault(Rule::BreaksSchema, span_in(raw, body), format!("not JSON: {cause}")));
        }
    };
    if let Some(schema) = schema {
        let value = serde_json::from_str(body)
            .map_err(|cause| fault(Rule::UnreadableJson, root.span.clone(), cause.to_string()))?;
        if let Err(violation) = schema.validate(&value) {
            let path = violation.instance_path().to_string();
            let detail = format!("{} at `{path}`", violation.masked());
            return Err(fault(Rule::BreaksSchema, root.at(&path).span.clone(), detail.replace(" at ``", "")));
        }
    }
    Ok(Some(root))
}

/// The values in the part `span` of `raw`, if that is one object or list, or JSON Lines of them.
pub(crate) fn documents(raw: &str, span: Span) -> Option<Vec<Node>> {
    let values = serde_json::Deserializer::from_str(&raw[span]).into_iter::<&RawValue>();
    let is_container = |value: &&RawValue| value.get().starts_with(['{', '[']);
    values.map(|value| node(raw, value.ok().filter(is_container)?, 0).ok()).collect()
}

fn span_in(whole: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

fn node(raw: &str, value: &RawValue, depth: usize) -> Result<Node, Fault> {
    let (written, span) = (value.get(), span_in(raw, value.get()));
    let malformed = |detail: String| Fault { rule: Rule::UnreadableJson, span: span.clone(), detail: Some(detail) };
    let unreadable = |cause: serde_json::Error| malformed(cause.to_string());
    let value = match written.as_bytes().first() {
        Some(b'{' | b'[') if depth >= limits::JSON_DEPTH => {
            return Err(malformed(format!("more than {} levels", limits::JSON_DEPTH)));
        }
        Some(b'{') => {
            let Members(members) = serde_json::from_str(written).map_err(unreadable)?;
            let mut seen = FxHashSet::default();
            if let Some((key, _)) = members.iter().find(|(key, _)| !seen.insert(key)) {
                return Err(malformed(format!("the key `{key}` comes twice")));
            }
            let member = |(key, value)| Ok((key, node(raw, value, depth + 1)?));
            Value::Object(members.into_iter().map(member).collect::<Result<_, _>>()?)
        }
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(written).map_err(unreadable)?;
            Value::List(items.into_iter().map(|item| node(raw, item, depth + 1)).collect::<Result<_, _>>()?)
        }
        Some(b'"') => Value::Scalar(serde_json::from_str(written).map_err(unreadable)?),
        Some(b'n') => Value::Null,
        _ => Value::Scalar(written.to_owned()),
    };
    Ok(Node { span, value })
}

/// An object's members as written, repeats included.
#[derive(Deserialize)]
struct Members<'a>(#[serde(borrow, with = "As::<Map<Same, Same>>")] Vec<(String, &'a RawValue)>);

impl Node {
    /// The node at a JSON Pointer, or the nearest above it.
    fn at(&self, pointer: &str) -> &Self {
        pointer.split('/').skip(1).fold(self, |node, step| {
            let step = step.replace("~1", "/").replace("~0", "~");
            let child = match &node.value {
                Value::Object(members) => members.iter().find(|(key, _)| *key == step).map(|(_, child)| child),
                Value::List(items) => step.parse().ok().and_then(|index: usize| items.get(index)),
                _ => None,
            };
            child.unwrap_or(node)
        })
    }

    /// Whether it holds no value at all.
    pub fn is_blank(&self) -> bool {
        match &self.value {
            Value::Null => true,
            Value::Scalar(text) => text.trim().is_empty(),
            Value::List(_) => false,
            Value::Object(members) => members.iter().all(|(_, child)| child.is_blank()),
        }
    }

    /// The scalars below it, in order.
    pub fn scalars(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        match &self.value {
            Value::Null => Box::new(std::iter::empty()),
            Value::Scalar(text) => Box::new(std::iter::once(text.as_str())),
            Value::List(items) => Box::new(items.iter().flat_map(Self::scalars)),
            Value::Object(members) => Box::new(members.iter().flat_map(|(_, child)| child.scalars())),
        }
    }

    /// Whether it is an object with something under `error`.
    pub fn reports_error(&self) -> bool {
        let Value::Object(members) = &self.value else { return false };
        members.iter().any(|(key, child)| {
            key.eq_ignore_ascii_case("error") && !child.is_blank() && child.scalars().any(|text| text != "false")
        })
    }

    /// The document as lines of "key: value", each word at the offset that it has in `raw`.
    pub fn as_prose(&self, raw: &str) -> String {
        let mut prose = " ".repeat(self.span.start);
        let mut letters = raw[self.span.clone()].chars().peekable();
        let mut in_string = false;
        while let Some(letter) = letters.next() {
            match letter {
                '"' => {
                    in_string = !in_string;
                    prose.push(' ');
                }
                // "\u00e9" becomes "é" after enough soft hyphens, which are not read, to fill its place.
                '\\' if letters.next_if_eq(&'u').is_some() => {
                    let digits: String = letters.by_ref().take(4).collect();
                    let decoded = u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32).unwrap_or(' ');
                    let spare = 6 - decoded.len_utf8();
                    prose.extend([" ".repeat(spare % 2), "\u{ad}".repeat(spare / 2), decoded.to_string()]);
                }
                '\\' => prose.extend([' ', letters.next().filter(|c| "\"/\\".contains(*c)).unwrap_or(' ')]),
                '_' => prose.push(' '),
                ',' | '{' | '}' | '[' | ']' if !in_string => prose.push('\n'),
                _ => prose.push(letter),
            }
        }
        prose
    }
}
