//! Reads files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The most that is read from one file.
const FILE_BYTES: u64 = 512 << 20;

/// A file's name in messages.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

/// As [`bytes`], to be read a piece at a time, and so of any size.
pub fn stream(path: &Path) -> Result<impl Read> {
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(|| format!("cannot read {}", name(path)))?)
    };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source))
}

/// The file without its byte order mark; `-` is standard input.
pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    let too_large =
        || format!("cannot read {}: it is larger than the limit of {} MiB; split it", name(path), FILE_BYTES >> 20);
    ensure!(path == "-" || path.metadata().map_or(0, |file| file.len()) <= FILE_BYTES, too_large());
    let mut bytes = Vec::new();
    stream(path)?
        .take(FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(bytes.len() as u64 <= FILE_BYTES, too_large());
    Ok(bytes)
}

pub fn text(path: &Path) -> Result<String> {
    String::from_utf8(bytes(path)?).with_context(|| format!("{} is not UTF-8 text", name(path)))
}
