//! Reads files, and splits JSON input into records: one object, an array, or JSON Lines.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

/// The most that is read from one file.
const FILE_BYTES: u64 = 512 << 20;

/// A file's name in messages.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

/// The file without its byte order mark; `-` is standard input.
pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || -> Result<_> {
        let too_large = || format!("it is larger than the limit of {} MiB; split it", FILE_BYTES >> 20);
        let source: Box<dyn Read> = if path == "-" {
            Box::new(io::stdin())
        } else {
            let file = File::open(path)?;
            ensure!(file.metadata()?.len() <= FILE_BYTES, too_large());
            Box::new(file)
        };
        let mut bytes = Vec::new();
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        decoded.take(FILE_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= FILE_BYTES, too_large());
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", name(path)))
}

pub fn text(path: &Path) -> Result<String> {
    String::from_utf8(bytes(path)?).with_context(|| format!("{} is not UTF-8 text", name(path)))
}

/// What should be one JSON object of the input.
pub struct Record<'a> {
    /// The line that it starts on, from 1.
    pub line: usize,
    json: &'a [u8],
}

impl<'a> Record<'a> {
    /// The record's `id`, null if it has none, and the rest of it.
    pub fn parse<T: Deserialize<'a>>(&self) -> Result<(Value, T)> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object")]
        struct Identified {
            #[serde(default)]
            id: Value,
        }
        // Serde would fill a struct from an array too.
        let is_array =
            self.json.trim_ascii_start().starts_with(b"[") && serde_json::from_slice::<&RawValue>(self.json).is_ok();
        ensure!(!is_array, "expected an object, found an array");
        let Identified { id } = serde_json::from_slice(self.json).map_err(|cause| self.explain(&cause))?;
        let body = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(self.json));
        let body = body.map_err(|cause| match cause.path().iter().next() {
            Some(_) => self.explain(cause.inner()).context(format!("`{}`", cause.path())),
            None => self.explain(cause.inner()),
        })?;
        Ok((id, body))
    }

    /// Whether it has this member, which is cheap to ask of a record that does not.
    pub fn has(&self, member: &str) -> bool {
        let members = || serde_json::from_slice::<BTreeMap<String, IgnoredAny>>(self.json);
        str::from_utf8(self.json).is_ok_and(|json| json.contains(&format!("\"{member}\"")))
            && members().is_ok_and(|members| members.contains_key(member))
    }

    /// Serde counts lines from the record's start; people count from the file's.
    fn explain(&self, cause: &serde_json::Error) -> anyhow::Error {
        let message = cause.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        match cause.line() {
            _ if cause.is_data() => anyhow!("{message}"),
            0 | 1 => anyhow!("not valid JSON: {message} at column {}", cause.column()),
            line => anyhow!("not valid JSON: {message} at line {}, column {}", self.line + line - 1, cause.column()),
        }
    }
}

/// Splits the input. What is not JSON becomes a record too, which fails to parse.
pub fn records(input: &[u8]) -> Vec<Record<'_>> {
    let mut stream = serde_json::Deserializer::from_slice(input).into_iter::<&RawValue>();
    let values: Vec<_> = stream.by_ref().map_while(Result::ok).collect();
    let rest = input[stream.byte_offset()..].trim_ascii();
    let lines = || input.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let is_array = input.trim_ascii().starts_with(b"[") && input.trim_ascii().ends_with(b"]");
    let is_record = |line: &[u8]| line.starts_with(b"{") && serde_json::from_slice::<&RawValue>(line).is_ok();
    if !rest.is_empty() && !is_array && lines().any(is_record) {
        let numbered = lines().zip(1..).filter(|(json, _)| !json.is_empty());
        return numbered.map(|(json, line)| Record { line, json }).collect();
    }
    let items = values.into_iter().flat_map(|value| serde_json::from_str(value.get()).unwrap_or(vec![value]));
    let pieces = items.map(|item: &RawValue| item.get().as_bytes()).chain((!rest.is_empty()).then_some(rest));
    let (mut line, mut counted) = (1, 0);
    let locate = |json: &'_ [u8]| {
        let start = json.as_ptr().addr() - input.as_ptr().addr();
        line += input[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        Record { line, json: &input[start..start + json.len()] }
    };
    pieces.map(locate).collect()
}
