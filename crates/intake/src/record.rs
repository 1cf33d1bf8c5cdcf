//! The records of an input, and how JSON splits into them: one object, an array, or JSON Lines.

use std::borrow::Cow;
use std::fmt;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::members::plain;

/// Where a record is in its input. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// The line that it starts on.
    Line(usize),
    /// For JSON that is stored column by column, and so has no line for a record.
    Row(usize),
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Row(row) => write!(f, "row {row}"),
        }
    }
}

/// What should be one JSON object of the input. A table's row is written as one too.
pub struct Record<'a> {
    /// Where it is.
    pub position: Position,
    /// Or why the row cannot be read.
    pub(crate) json: Result<Cow<'a, [u8]>, String>,
}

impl<'a> Record<'a> {
    /// A record that is all of its input.
    pub fn of(json: &'a [u8]) -> Self {
        Self { position: Position::Line(1), json: Ok(Cow::Borrowed(json)) }
    }

    /// Whether the input is this one record, and no list, table or report that holds it.
    pub fn is_all_of(&self, input: &[u8]) -> bool {
        self.json.as_ref().is_ok_and(|json| json.trim_ascii() == input.trim_ascii())
    }

    /// Its `id`, or null if it has none that can be read.
    pub fn id(&self) -> Value {
        #[derive(Deserialize)]
        struct Identified {
            id: Value,
        }
        self.parse().map_or(Value::Null, |Identified { id }| id)
    }

    /// The object as a `T`, or what is wrong with it and where.
    pub fn parse<'r, T: Deserialize<'r>>(&'r self) -> Result<T> {
        let json: &[u8] = self.json.as_ref().map_err(|fault| anyhow!("{fault}"))?;
        // Serde would fill a struct from an array too.
        if json.trim_ascii_start().starts_with(b"[") {
            serde_json::from_slice::<&RawValue>(json).map_err(|cause| self.explain(&cause))?;
            bail!("expected an object, found an array");
        }
        // Tracking the path is slow, so it is only done to explain a fault.
        serde_json::from_slice(json).map_err(|cause| {
            let tracked = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_slice(json));
            match tracked.err().filter(|fault| cause.is_data() && fault.path().iter().next().is_some()) {
                Some(fault) => self.explain(&cause).context(format!("`{}`", fault.path())),
                None => self.explain(&cause),
            }
        })
    }

    /// Serde counts lines from the record's start; people count from the file's.
    fn explain(&self, cause: &serde_json::Error) -> anyhow::Error {
        let column = cause.column();
        let line =
            self.json.iter().flat_map(|json| json.split(|&byte| byte == b'\n')).nth(cause.line().saturating_sub(1));
        let is_nan = line.and_then(|line| line.get(column.checked_sub(1)?..)).is_some_and(|at| at.starts_with(b"NaN"));
        let message =
            if is_nan { "expected null, as pandas' `to_json` writes it, for NaN".to_owned() } else { plain(cause) };
        match self.position {
            _ if cause.is_data() => anyhow!("{message}"),
            Position::Line(first) if cause.line() > 1 => {
                anyhow!("not valid JSON: {message} at line {}, column {column}", first + cause.line() - 1)
            }
            _ => anyhow!("not valid JSON: {message} at column {column}"),
        }
    }
}

/// Splits the input. What is not JSON becomes a record too, which fails to parse.
pub fn json_records(input: &[u8]) -> Vec<Record<'_>> {
    let mut stream = serde_json::Deserializer::from_slice(input).into_iter::<&RawValue>();
    let values: Vec<_> = stream.by_ref().map_while(Result::ok).collect();
    let rest = input[stream.byte_offset()..].trim_ascii();
    let lines = || input.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let is_array = input.trim_ascii().starts_with(b"[") && input.trim_ascii().ends_with(b"]");
    let is_record = |line: &[u8]| line.starts_with(b"{") && serde_json::from_slice::<&RawValue>(line).is_ok();
    if !rest.is_empty() && !is_array && lines().any(is_record) {
        return located(input, lines().filter(|line| !line.is_empty()));
    }
    let items = values.into_iter().flat_map(|value| serde_json::from_str(value.get()).unwrap_or(vec![value]));
    located(input, items.map(|item: &RawValue| item.get().as_bytes()).chain((!rest.is_empty()).then_some(rest)))
}

/// Records for `pieces`, which are parts of `input` in their order.
pub(crate) fn located<'a>(input: &'a [u8], pieces: impl Iterator<Item = &'a [u8]>) -> Vec<Record<'a>> {
    let mut records = Vec::new();
    let mut line = 1;
    let mut counted = 0;
    for json in pieces {
        let start = json.as_ptr().addr() - input.as_ptr().addr();
        line += input[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        records.push(Record { position: Position::Line(line), json: Ok(Cow::Borrowed(json)) });
    }
    records
}
