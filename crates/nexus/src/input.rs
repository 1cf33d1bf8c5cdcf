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
