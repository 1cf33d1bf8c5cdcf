//! Writing for people. Users' text goes through [`inert`] or [`one_line`], so that it cannot drive the terminal.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use serde::Serialize;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const STRONG: Style = Style::new().bold();

/// `text` with each control character replaced by a visible one of the same length in bytes, so that spans still hold.
pub fn inert(text: &str) -> String {
    let replace = |c: char| match c {
        '\n' | '\t' => c,
        '\r' => ' ',
        _ if c.is_ascii_control() => '?',
        _ if c.is_control() => '¿',
        _ if is_control(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(replace).collect()
}

/// As [`inert`], and unable to start a line that looks like ours.
pub fn one_line(text: &str) -> String {
    inert(text).replace(['\n', '\t'], " ")
}

/// A command's results: for people, or with `--json` for programs.
pub struct Output {
    json: bool,
    pending: String,
}

impl Output {
    const BUFFER_BYTES: usize = 64 << 10;

    pub fn new(json: bool) -> Self {
        Self { json, pending: String::new() }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn result(&mut self, for_programs: &impl Serialize, for_people: impl AsRef<str>) -> Result<()> {
        self.either(for_programs, || for_people)
    }

    /// As [`result`](Self::result), for a text that is too costly to make in vain.
    pub fn either<T: AsRef<str>>(
        &mut self,
        for_programs: &impl Serialize,
        for_people: impl FnOnce() -> T,
    ) -> Result<()> {
        if self.json { self.document(&serde_json::to_string(for_programs)?) } else { self.line(for_people().as_ref()) }
    }

    /// A line that only people get.
    pub fn remark(&mut self, for_people: impl AsRef<str>) -> Result<()> {
        if self.json { Ok(()) } else { self.line(for_people.as_ref()) }
    }

    /// The same, on standard error.
    pub fn progress(&self, for_people: &str) {
        if !self.json {
            _ = writeln!(anstream::stderr(), "{}", one_line(for_people));
        }
    }

    /// JSON that is the result for people too.
    pub fn document(&mut self, json: &str) -> Result<()> {
        if json.bytes().all(|byte| byte < 0x7f) { self.line(json) } else { self.line(&escaped(json)) }
    }

    fn line(&mut self, line: &str) -> Result<()> {
        self.pending.extend([line, "\n"]);
        if self.pending.len() < Self::BUFFER_BYTES { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(anstream::stdout().write_all(std::mem::take(&mut self.pending).as_bytes())?)
    }
}

/// The same JSON, with the control characters that JSON allows in a string written as escapes.
pub fn escaped(json: &str) -> String {
    let is_active = |c: char| c == '\u{7f}' || !c.is_ascii() && is_control(c);
    json.split_inclusive(is_active).fold(String::with_capacity(json.len()), |escaped, piece| {
        match piece.chars().next_back().filter(|&last| is_active(last)) {
            Some(last) => escaped + &piece[..piece.len() - last.len_utf8()] + &format!("\\u{:04x}", u32::from(last)),
            None => escaped + piece,
        }
    })
}

fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
}

/// Warns on standard error.
pub fn warning(message: &str) {
    _ = writeln!(anstream::stderr(), "{DOUBTFUL}warning{DOUBTFUL:#}: {}", one_line(message));
}

/// Reports on standard error.
pub fn error(message: &str) {
    // If standard error is gone, the exit code is all that is left to say it with.
    _ = writeln!(anstream::stderr(), "{BAD}error{BAD:#}: {}", inert(message.trim_end()).replace('\n', "\n  "));
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
