//! YAML, which also covers the dictionaries that Python prints.

use nexus_claims::Span;
use rustc_hash::FxHashSet;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::limits;
use crate::read::json::{Node, Value};
use crate::read::words::Pattern;

static FIRST_KEY: Pattern =
    Pattern::new(r#"^(?:\s*(?:---|#.*)\r?\n)*\s*(?:[{\[]|(?:- )?"?[A-Za-z_][A-Za-z0-9_ .-]{0,40}"?:\s)"#);

/// The documents in the part `span` of `raw`, if it is data. Most prose is valid YAML too, and is not taken for it.
pub(super) fn documents(raw: &str, span: Span) -> Option<Vec<Node>> {
    let text = &raw[span.clone()];
    if !FIRST_KEY.is_match(text) {
        return None;
    }
    let mut lines = Vec::new();
    let mut start = span.start;
    for line in text.split_inclusive('\n') {
        lines.push(start + line.len() - line.trim_start().len()..start + line.trim_end().len());
        start += line.len();
    }
    let mut reader = Reader { parser: Parser::new_from_str(text), lines, keys: 0, looks_like_data: false };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => break,
            (Event::StreamStart | Event::DocumentStart | Event::DocumentEnd, _) => {}
            (Event::Scalar(..), _) => return None,
            (event, span) => documents.push(reader.node(event, span, 0)?),
        }
    }
    (reader.keys > 1 && reader.looks_like_data).then_some(documents)
}

struct Reader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    /// Where each line's words are.
    lines: Vec<Span>,
    keys: usize,
    /// It has a key in lower case, or one mapping inside another, which labelled lines of prose do not.
    looks_like_data: bool,
}

impl Reader<'_> {
    fn next(&mut self) -> Option<(Event, Span)> {
        let (event, marker) = self.parser.next_token().ok()?;
        let line = self.lines.get(marker.line().saturating_sub(1)).or(self.lines.last())?;
        Some((event, line.start.min(line.end)..line.end))
    }

    fn node(&mut self, event: Event, span: Span, depth: usize) -> Option<Node> {
        let value = match event {
            _ if depth > limits::JSON_DEPTH => return None,
            Event::Scalar(text, TScalarStyle::Plain, ..) if ["", "~", "null", "None"].contains(&&*text) => Value::Null,
            Event::Scalar(text, ..) => Value::Scalar(text),
            Event::SequenceStart(..) => Value::List(self.items(depth)?),
            Event::MappingStart(..) => Value::Object(self.members(depth)?),
            // An alias could make a small text enormous.
            _ => return None,
        };
        Some(Node { span, value })
    }

    fn items(&mut self, depth: usize) -> Option<Vec<Node>> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Some(items),
                (event, span) => items.push(self.node(event, span, depth + 1)?),
            }
        }
    }

    fn members(&mut self, depth: usize) -> Option<Vec<(String, Node)>> {
        let mut members = Vec::new();
        let mut seen = FxHashSet::default();
        loop {
            let key = match self.next()? {
                (Event::MappingEnd, _) => return Some(members),
                // The speakers of a transcript repeat, and keys do not.
                (Event::Scalar(key, ..), _) if seen.insert(key.clone()) => key,
                _ => return None,
            };
            let (event, span) = self.next()?;
            self.keys += 1;
            self.looks_like_data |= key.starts_with(char::is_lowercase) || matches!(event, Event::MappingStart(..));
            members.push((key, self.node(event, span, depth + 1)?));
        }
    }
}
