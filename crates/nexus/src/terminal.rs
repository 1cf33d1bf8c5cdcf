//! Writing for people. Users' text goes through [`inert`] or [`one_line`], so that it cannot drive the terminal.

use std::io::Write;

use anstyle::{AnsiColor, Style};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const STRONG: Style = Style::new().bold();

/// `text` with each control character replaced by a visible one of the same length in bytes, so that spans still hold.
pub fn inert(text: &str) -> String {
    let replace = |c: char| match c {
        '\n' | '\t' => c,
        '\r' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_ascii_control() => '?',
        _ if c.is_control() => '¿',
        _ => c,
    };
    text.chars().map(replace).collect()
}

/// As [`inert`], and unable to start a line that looks like ours.
pub fn one_line(text: &str) -> String {
    inert(text).replace(['\n', '\t'], " ")
}

/// Reports on standard error.
pub fn error(message: &str) {
    // If standard error is gone, the exit code is all that is left to say it with.
    _ = writeln!(anstream::stderr(), "{BAD}error{BAD:#}: {}", one_line(message));
}

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
