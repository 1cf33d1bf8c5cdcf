//! The names and route paths that a piece of code uses. An edit is rarely a whole file, so this needs no parse.

use crate::Language;

/// A name in code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word<'a> {
    /// The name, or a string that has a path in it.
    pub text: &'a str,
    /// What stands before its `.` or `::`, if it has one. Empty if that is no plain name.
    pub owner: Option<&'a str>,
    /// Its line, from 0.
    pub line: usize,
    /// It is a string.
    pub is_string: bool,
}

/// The words of `text` that are outside comments and strings, and the strings that have a slash.
pub fn of(language: Language, text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    scan(language, text, 0, true, &mut words);
    words
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn scan<'a>(language: Language, text: &'a str, mut line: usize, reads_strings: bool, words: &mut Vec<Word<'a>>) {
    let is_python = language == Language::Python;
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until =
            |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |found| from + found + end.len());
        let length = match first {
            '#' if is_python || language == Language::Ruby => until("\n", 1),
            '/' if !is_python && rest.starts_with("//") => until("\n", 2),
            '/' if !is_python && rest.starts_with("/*") => until("*/", 2),
            '"' | '\'' | '`' if reads_strings && let Some(length) = string_length(language, rest) => {
                let string = &rest[..length];
                if string.contains('/') {
                    words.push(Word { text: string.trim_matches(first), owner: None, line, is_string: true });
                }
                let has_code = first == '`' && language == Language::Script
                    || language == Language::Rust
                    || is_python && text[..at].ends_with('f');
                for piece in string.split('{').skip(1).filter(|_| has_code) {
                    scan(language, piece.split('}').next().unwrap_or_default(), line, false, words);
                }
                length
            }
            _ if is_name(first) => {
                let length = rest.find(|c| !is_name(c)).unwrap_or(rest.len());
                let before = text[..at].trim_end_matches('#');
                let owner =
                    before.strip_suffix("::").or(before.strip_suffix('.').filter(|before| !before.ends_with('.')));
                let owner = owner.map(|before| &before[before.trim_end_matches(is_name).len()..]);
                words.push(Word { text: &rest[..length], owner, line, is_string: false });
                length
            }
            _ => first.len_utf8(),
        };
        line += rest[..length].matches('\n').count();
        at += length;
    }
}

/// The length of the string that `rest` starts with, or `None` if its quote opens none, as a lifetime's does.
fn string_length(language: Language, rest: &str) -> Option<usize> {
    let is_triple = language == Language::Python && (rest.starts_with("\"\"\"") || rest.starts_with("'''"));
    let quote = &rest[..if is_triple { 3 } else { 1 }];
    let spans_lines = is_triple || quote == "`" || language == Language::Rust;
    let mut letters = rest.char_indices().skip(quote.len());
    while let Some((at, letter)) = letters.next() {
        match letter {
            _ if rest[at..].starts_with(quote) => return Some(at + quote.len()),
            '\\' => drop(letters.next()),
            '\n' if !spans_lines => break,
            _ if language == Language::Rust && quote == "'" && at > 1 => break,
            _ => {}
        }
    }
    None
}
