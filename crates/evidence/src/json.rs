//! Canonical JSON, made from the text as it was received.
//!
//! Libraries for RFC 8785 start from a parsed value, by when a repeated key or the last digit of a large number is gone.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_with::{As, Map, Same};

use crate::Invalid;

/// The deepest nesting that has a canonical form.
pub const DEPTH: usize = 128;

/// Why a text has no canonical form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Readers differ on which value counts.
    #[error("the JSON key `{0}` comes twice")]
    DuplicateKey(String),
    /// It is not JSON, or is outside I-JSON.
    #[error("{0}")]
    Unreadable(String),
}

impl From<Error> for Invalid {
    fn from(cause: Error) -> Self {
        Self(cause.to_string())
    }
}

/// The RFC 8785 form, in which each number is rounded to a double.
pub fn rounded(text: &str) -> Result<String, Error> {
    canonical(text, false)
}

/// The RFC 8785 form, but a number that rounding would change is written in full, as digits and an exponent.
pub fn exact(text: &str) -> Result<String, Error> {
    canonical(text, true)
}

/// The RFC 8785 form of a value that has been read already. `None` if rounding would change one of its numbers.
pub(crate) fn unless_rounded(value: &RawValue) -> Result<Option<String>, Error> {
    let writer = Writer::write(value.get(), true)?;
    Ok(if writer.has_unrounded_number { None } else { Some(writer.out) })
}

fn canonical(text: &str, is_exact: bool) -> Result<String, Error> {
    serde_json::from_str::<IgnoredAny>(text).map_err(unreadable)?;
    Ok(Writer::write(text, is_exact)?.out)
}

fn unreadable(cause: impl ToString) -> Error {
    Error::Unreadable(cause.to_string())
}

/// Walks a text that is known to be JSON.
struct Writer<'a> {
    rest: &'a str,
    out: String,
    is_exact: bool,
    has_unrounded_number: bool,
}

impl<'a> Writer<'a> {
    fn write(text: &'a str, is_exact: bool) -> Result<Self, Error> {
        let out = String::with_capacity(text.len());
        let mut writer = Self { rest: text, out, is_exact, has_unrounded_number: false };
        writer.value(0)?;
        Ok(writer)
    }

    /// The first byte of the next value or closing bracket.
    fn peek(&mut self) -> u8 {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        self.rest.bytes().next().unwrap_or_default()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn value(&mut self, depth: usize) -> Result<(), Error> {
        match self.peek() {
            b'{' | b'[' if depth == DEPTH => Err(unreadable(format!("nested more than {DEPTH} levels deep"))),
            b'{' => self.object(depth),
            b'[' => self.array(depth),
            b'"' => self.string().map(drop),
            first => {
                let length = self.rest.find([',', ']', '}', ' ', '\t', '\r', '\n']).unwrap_or(self.rest.len());
                let word = self.take(length);
                let spelled = if first.is_ascii_alphabetic() { word.into() } else { self.number(word)? };
                self.out.push_str(&spelled);
                Ok(())
            }
        }
    }

    fn array(&mut self, depth: usize) -> Result<(), Error> {
        self.take(1);
        self.out.push('[');
        while self.peek() != b']' {
            self.value(depth + 1)?;
            self.out.push(',');
        }
        self.close(']');
        Ok(())
    }

    fn object(&mut self, depth: usize) -> Result<(), Error> {
        self.take(1);
        self.out.push('{');
        let start = self.out.len();
        let mut members: Vec<(Cow<str>, Range<usize>)> = Vec::new();
        while self.peek() != b'}' {
            let from = self.out.len() - start;
            let key = self.string()?;
            self.out.push(':');
            self.value(depth + 1)?;
            self.out.push(',');
            members.push((key, from..self.out.len() - start));
        }
        let order = |a: &str, b: &str| a.encode_utf16().cmp(b.encode_utf16());
        if !members.is_sorted_by(|a, b| order(&a.0, &b.0).is_lt()) {
            members.sort_unstable_by(|a, b| order(&a.0, &b.0));
            if let Some(pair) = members.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                return Err(Error::DuplicateKey(pair[0].0.to_string()));
            }
            let written = self.out.split_off(start);
            self.out.extend(members.into_iter().map(|(_, range)| &written[range]));
        }
        self.close('}');
        Ok(())
    }

    fn close(&mut self, bracket: char) {
        self.take(1);
        if self.out.ends_with(',') {
            self.out.pop();
        }
        self.out.push(bracket);
    }

    /// Writes the string, and returns its value.
    fn string(&mut self) -> Result<Cow<'a, str>, Error> {
        let (mut end, mut has_escape) = (1, false);
        loop {
            end += memchr::memchr2(b'"', b'\\', &self.rest.as_bytes()[end..])
                .ok_or_else(|| unreadable("a string has no end"))?;
            if self.rest.as_bytes()[end] == b'"' {
                break;
            }
            (end, has_escape) = (end + 2, true);
        }
        let quoted = self.take(end + 1);
        if !has_escape {
            self.out.push_str(quoted);
            return Ok(quoted[1..end].into());
        }
        let value: String = serde_json::from_str(quoted).map_err(unreadable)?;
        self.out.push_str(&serde_json::to_string(&value).map_err(unreadable)?);
        Ok(value.into())
    }

    fn number(&mut self, written: &'a str) -> Result<Cow<'a, str>, Error> {
        const SAFE_DIGITS: usize = 15;
        if written.len() <= SAFE_DIGITS && written.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(written.into());
        }
        let too_large = || unreadable("a number is too large");
        let double = written.parse().ok().filter(|double: &f64| double.is_finite());
        let shortest = double.map(|double| ryu_js::Buffer::new().format_finite(double).to_owned());
        if !self.is_exact {
            return shortest.map(Cow::from).ok_or_else(too_large);
        }
        let in_full = scientific(written).ok_or_else(too_large)?;
        let unchanged = shortest.filter(|shortest| scientific(shortest).as_ref() == Some(&in_full));
        self.has_unrounded_number |= unchanged.is_none();
        Ok(unchanged.unwrap_or(in_full).into())
    }
}

/// One spelling for each decimal value: its significant digits, `e`, and a power of ten.
fn scientific(written: &str) -> Option<String> {
    let (mantissa, exponent) = written.split_once(['e', 'E']).unwrap_or((written, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole.trim_start_matches('-'), fraction].concat();
    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Some("0".to_owned());
    }
    let zeros = digits.len() - digits.trim_end_matches('0').len();
    let power = i128::from(exponent.parse::<i64>().ok()?) + zeros as i128 - fraction.len() as i128;
    Some(format!("{}{significant}e{power}", if whole.starts_with('-') { "-" } else { "" }))
}

/// The members of an object as they are written, repeats included.
pub fn members(object: &str) -> Result<Vec<(Cow<'_, str>, &str)>, Error> {
    #[derive(serde::Deserialize)]
    struct Key<'a>(#[serde(borrow)] Cow<'a, str>);
    #[derive(serde::Deserialize)]
    struct Members<'a>(#[serde(borrow, with = "As::<Map<Same, Same>>")] Vec<(Key<'a>, &'a RawValue)>);
    let Members(members) = serde_json::from_str(object).map_err(unreadable)?;
    Ok(members.into_iter().map(|(Key(key), value)| (key, value.get())).collect())
}

/// The object without the members named in `dropped`. The others keep their order, and their values their spelling.
pub fn without(object: &str, dropped: &[&str]) -> Result<String, Error> {
    object_without(&members(object)?, dropped)
}

/// As [`without`], for an object whose members have been found already.
pub(crate) fn object_without(members: &[(Cow<str>, &str)], dropped: &[&str]) -> Result<String, Error> {
    let mut object = String::from("{");
    for (key, value) in members.iter().filter(|(key, _)| !dropped.contains(&&**key)) {
        if object.len() > 1 {
            object.push(',');
        }
        object.extend([&serde_json::to_string(key).map_err(unreadable)?, ":", value]);
    }
    object.push('}');
    Ok(object)
}
