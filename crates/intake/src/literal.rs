//! Lists that were written into a text, as a table's cell holds them: in JSON, or as Python prints them.
//!
//! Python's form is more than its literals. NumPy puts no commas between items, and LangChain's documents print as
//! `Document(page_content='…')`, which is read as an object.

use anyhow::{Result, bail};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

const DEPTH: usize = 32;

/// The list in `text` as JSON, or `None` if the text is prose, such as "[1] The fee is …".
pub(crate) fn list(text: &str) -> Result<Option<String>> {
    let text = text.trim();
    let Some(inside) = text.strip_prefix('[').map(str::trim_start) else { return Ok(None) };
    let opens_with_text = inside.starts_with(['\'', '"']);
    if !opens_with_text && !inside.starts_with([']', '{', '(']) && class_name(inside).is_none() {
        return Ok(None);
    }
    if serde_json::from_str::<&RawValue>(text).is_ok() {
        return Ok(Some(text.to_owned()));
    }
    match python(text) {
        Some(list) => Ok(Some(list.to_string())),
        None if opens_with_text => bail!("it opens as a list of texts, but is cut off or malformed"),
        None => Ok(None),
    }
}

/// The value that all of `text` spells.
pub(crate) fn python(text: &str) -> Option<Value> {
    let mut parser = Parser { rest: text };
    let value = parser.value(DEPTH)?;
    parser.rest.trim().is_empty().then_some(value)
}

/// The `Document` of `Document(…`.
fn class_name(text: &str) -> Option<&str> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '.'))?;
    (end > 0 && text[end..].starts_with('(')).then(|| &text[..end])
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        let depth = depth.checked_sub(1)?;
        if self.take('[') {
            return self.items(']', depth);
        } else if self.take('(') {
            return self.items(')', depth);
        } else if self.take('{') {
            return self.dict(depth);
        } else if self.take('<') {
            // An enum's member, as in `<NodeRelationship.SOURCE: '1'>`.
            let (name, rest) = self.rest.split_once('>')?;
            self.rest = rest;
            return Some(name.into());
        } else if self.rest.starts_with(['\'', '"']) {
            return self.string().map(Value::String);
        } else if let Some(name) = class_name(self.rest) {
            self.rest = &self.rest[name.len() + 1..];
            return self.call(depth);
        }
        match self.word() {
            "" | "..." => None,
            "None" | "nan" => Some(Value::Null),
            "True" => Some(true.into()),
            "False" => Some(false.into()),
            word => Some(word.parse().map_or_else(|_| word.into(), Value::Number)),
        }
    }

    /// Passes over spaces, and then over `symbol` if it comes next.
    fn take(&mut self, symbol: char) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(symbol) else { return false };
        self.rest = rest;
        true
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '.' | '-' | '+'));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn items(&mut self, close: char, depth: usize) -> Option<Value> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(self.value(depth)?);
            self.take(',');
        }
        Some(items.into())
    }

    fn dict(&mut self, depth: usize) -> Option<Value> {
        let mut members = Map::new();
        while !self.take('}') {
            let key = self.value(depth)?;
            if !self.take(':') {
                return None;
            }
            members.insert(key.as_str().map_or_else(|| key.to_string(), str::to_owned), self.value(depth)?);
            self.take(',');
        }
        Some(members.into())
    }

    /// A constructor's keyword arguments as an object. One that has a plain argument, as `np.str_('a')`, stands for it.
    fn call(&mut self, depth: usize) -> Option<Value> {
        let mut members = Map::new();
        let mut first_plain = None;
        while !self.take(')') {
            let before = self.rest;
            let keyword = self.word();
            if self.take('=') {
                members.insert(keyword.to_owned(), self.value(depth)?);
            } else {
                self.rest = before;
                let value = self.value(depth)?;
                first_plain.get_or_insert(value);
            }
            self.take(',');
        }
        Some(first_plain.unwrap_or(members.into()))
    }

    fn string(&mut self) -> Option<String> {
        let mut letters = self.rest.chars();
        let quote = letters.next()?;
        let mut text = String::new();
        loop {
            match letters.next()? {
                '\\' => match letters.next()? {
                    'n' => text.push('\n'),
                    'r' => text.push('\r'),
                    't' => text.push('\t'),
                    'x' => text.push(code_point(&mut letters, 2)?),
                    'u' => text.push(code_point(&mut letters, 4)?),
                    'U' => text.push(code_point(&mut letters, 8)?),
                    escaped @ ('\\' | '\'' | '"') => text.push(escaped),
                    other => text.extend(['\\', other]),
                },
                letter if letter == quote => break,
                letter => text.push(letter),
            }
        }
        self.rest = letters.as_str();
        // A quote that ends in mid-word was an apostrophe, in a list that somebody typed.
        (!self.rest.starts_with(char::is_alphanumeric)).then_some(text)
    }
}

fn code_point(letters: &mut std::str::Chars, digits: usize) -> Option<char> {
    let hex: String = letters.take(digits).collect();
    Some(char::from_u32(u32::from_str_radix(&hex, 16).ok()?).unwrap_or(char::REPLACEMENT_CHARACTER))
}
