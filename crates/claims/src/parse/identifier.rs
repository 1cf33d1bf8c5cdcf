//! Versions, and codes that must match exactly.

use super::Found;
use super::literal::literal;
use super::unit::{currency, measure};
use crate::Value;
use crate::lexicon::Tag;
use crate::text::{Sentence, Shape};

/// Enough for a SHA-512 digest, and the bound on the look-ahead.
const MOST_TOKENS: usize = 128;
const MOST_CODE_SPAN_TOKENS: usize = 24;
const SHORTEST_HASH: usize = 7;

fn identifier(s: &Sentence, start: usize, end: usize) -> Found {
    Found::new(start, end, Value::Identifier(s.written(start, end).to_owned()))
}

/// "v3.10", "Python 3.10", "1.2.3-rc1".
pub(super) fn version(s: &Sentence, at: usize) -> Option<Found> {
    let has_prefix = s.key(at) == "v" && s.at(at + 1).is_glued();
    let start = at + usize::from(has_prefix);
    let is_announced = has_prefix || s.has(at.wrapping_sub(1), Tag::Versioned);
    (s.at(start).is_digits() && (is_announced || s.joins_digits(start + 3, '.'))).then_some(())?;
    let mut end = start + 1;
    while end < start + MOST_TOKENS && s.joins_digits(end, '.') {
        end += 2;
    }
    let is_number = literal(s, start).is_some_and(|number| number.end >= end);
    let is_version = if is_announced {
        measure(s, end).is_none() && !s.joins_digits(end, ',')
    } else {
        end > start + 3 && !is_number
    };
    is_version.then_some(())?;
    let label = s.skip(end, '-');
    if s.at(label).is_glued() && matches!(s.key(label), "alpha" | "beta" | "rc" | "dev" | "pre" | "a" | "b") {
        end = run_end(s, label);
    }
    Some(Found::new(at, end, Value::Version(s.written(start, end).to_ascii_lowercase())))
}

/// The end of the letters and digits at `at`, with the marks that join them.
fn run_end(s: &Sentence, at: usize) -> usize {
    let is_part = |at: usize| s.at(at).is_glued() && !s.at(at).is_symbol();
    let mut end = at + 1;
    while end < at + MOST_TOKENS && s.at(end).is_glued() {
        match s.at(end).symbol() {
            '\0' => end += 1,
            '_' | '-' | '.' | '@' if is_part(end + 1) => end += 2,
            _ => break,
        }
    }
    end
}

/// URLs, e-mail addresses, hashes, `snake_case`, file names, and codes such as CVE-2024-3094 or B12.
pub(super) fn code(s: &Sentence, at: usize) -> Option<Found> {
    if let Some(end) = url_end(s, at) {
        return Some(identifier(s, at, end));
    }
    let first = s.at(at);
    let has_leading_zero = first.is_digits() && first.span.len() > 2 && s.key(at).starts_with('0');
    // Starting only at the head of a run keeps a long run from being scanned once for each of its parts.
    let is_head =
        !first.is_glued() || (s.before(at).is_symbol() && !matches!(s.before(at).symbol(), '-' | '.' | '_' | '@'));
    let end = if is_head { run_end(s, at) } else { return None };
    if end == at + 1 {
        return has_leading_zero.then(|| identifier(s, at, end));
    }
    let tokens = &s.tokens[at..end];
    let written = s.written(at, end);
    let is_hash = written.len() >= SHORTEST_HASH
        && tokens.iter().filter(|token| token.is_word()).count() >= 2
        && tokens.iter().any(|token| token.is_digits())
        && written.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_code = is_hash
        || tokens.iter().any(|token| token.is('_') || token.is('@'))
        || if first.is_digits() { is_numbered_code(s, at, end) } else { is_lettered_code(s, at, end) };
    is_code.then(|| identifier(s, at, end))
}

fn is_lettered_code(s: &Sentence, at: usize, end: usize) -> bool {
    let (first, second, third) = (s.at(at), s.at(at + 1), s.at(at + 2));
    let is_operand = s.is_arithmetic && first.shape == Shape::Lower && first.span.len() == 1;
    match second.symbol() {
        _ if is_operand => false,
        '\0' => {
            s.key(at) != "x" && !(first.shape != Shape::Upper && first.entry.has(Tag::Function) && first.span.len() > 1)
        }
        '-' => third.is_digits() && first.is_capitalised() && !(first.span.len() > 1 && first.entry.has(Tag::Function)),
        '.' => s.before(end).shape == Shape::Lower && !s.is_abbreviation(at) && !s.has(end - 1, Tag::Function),
        _ => false,
    }
}

/// "5G", "0x1F", "555-123-4567"; but not "5kg", "3x12", "2nd" or "35M".
fn is_numbered_code(s: &Sentence, at: usize, end: usize) -> bool {
    if s.joins_digits(at + 1, '-') && s.joins_digits(at + 3, '-') {
        return !s.is_arithmetic;
    }
    let letters = at + 1;
    let is_hex = s.key(at) == "0" && s.key(letters).starts_with('x') && !s.is_arithmetic;
    let is_amount = || {
        matches!(s.key(letters), "k" | "m" | "b" | "t" | "x" | "e")
            || s.at(letters).entry.numeral.is_some()
            || s.has(letters, Tag::OrdinalSuffix)
            || measure(s, letters).is_some()
            || currency(s, letters).is_some()
    };
    is_hex
        || (s.at(letters).is_word()
            && !s.is_arithmetic
            && (s.at(letters).is_capitalised() || end > at + 2 && s.at(at + 2).is_digits())
            && !is_amount())
}

fn url_end(s: &Sentence, at: usize) -> Option<usize> {
    let has_scheme = s.glued(at + 1, ':') && s.glued(at + 2, '/') && s.glued(at + 3, '/');
    (has_scheme || (s.glued(at + 1, '.') && s.key(at) == "www")).then_some(())?;
    let mut end = at + 1;
    while s.at(end).is_glued() && !matches!(s.at(end).symbol(), ')' | ']' | '>' | '"' | '`' | '|') {
        end += 1;
    }
    while matches!(s.before(end).symbol(), '.' | ',' | ';' | ':' | '!' | '?') {
        end -= 1;
    }
    Some(end)
}

/// Inline code. A figure in backticks is left to be read as one.
pub(super) fn code_span(s: &Sentence, at: usize) -> Option<Found> {
    let start = at + 1;
    let opens =
        s.at(start).is_glued() && (!s.at(at).is_glued() || matches!(s.before(at).symbol(), '(' | '[' | '|' | '"'));
    let is_figure = s.at(s.skip(s.skip(start, '-'), '$')).is_digits() || version(s, start).is_some();
    let end = (start..start + MOST_CODE_SPAN_TOKENS).find(|&close| s.at(close).is('`'))?;
    (opens && !is_figure && end > start).then(|| identifier(s, start, end))
}

/// Digits that no decimal can hold still compare exactly as text.
pub(super) fn overlong_number(s: &Sentence, at: usize) -> Option<Found> {
    let mut end = at + 1;
    while s.joins_digits(end, ',') || s.joins_digits(end, '.') {
        end += 2;
    }
    let start = at - usize::from(s.before(at).is('-') && s.at(at).is_glued() && !s.before(at).is_glued());
    let end = if s.at(end).entry.numeral.is_some() { end + 1 } else { end };
    Some(Found::new(start, end, Value::Identifier(s.written(start, end).replace(',', ""))))
}
