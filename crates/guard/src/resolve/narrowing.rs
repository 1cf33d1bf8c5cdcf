//! Whether code may have tested a value before it uses it.
//!
//! A test narrows a union: after `if user is not None`, `user` is no longer optional. Which way is not followed. If any word
//! of a use has been tested, one alternative that fits is enough. If none has, all must fit.

use nexus_surface::Language;
use nexus_surface::index::Span;

use super::File;
use crate::lines;

const BEFORE_TESTED: [&str; 9] = ["if", "elif", "not", "while", "and", "or", "match", "switch", "typeof"];
const AFTER_TESTED: [&str; 13] =
    ["is ", "and ", "or ", "if ", "in ", "instanceof", "?", "!", "&&", "||", "==", ":=", "= "];
/// How far before a use its function is searched.
const SEARCHED_BYTES: usize = 6_000;

fn is_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

pub(super) fn may_be_narrowed(file: &File, used: &Span) -> bool {
    // Other languages have no unions.
    if !matches!(file.language, Language::Script | Language::Python) || file.path.ends_with("js") {
        return true;
    }
    let around = file.index.bodies.iter().filter(|body| body.start <= used.start && used.end <= body.end);
    let start = (around.map(|body| body.start as usize).min().unwrap_or(0))
        .max((used.start as usize).saturating_sub(SEARCHED_BYTES));
    let last_line = lines::line_at(&file.text, used.end);
    let end = last_line.as_ptr().addr() - file.text.as_ptr().addr() + last_line.len();
    let scope = file.text.get(file.text.floor_char_boundary(start)..end).unwrap_or_default();

    // The use itself, with the chain of names before it.
    let (before, _) = file.text.split_at_checked(used.start as usize).unwrap_or_default();
    let chain_start = before.trim_end_matches(|letter: char| is_name(letter) || ".?!".contains(letter)).len();
    let code = file.text.get(chain_start..used.end as usize).unwrap_or_default();
    // No test narrows the result of a call.
    let is_chain_cut = code.starts_with(['?', '!']) || code.starts_with('.') && !before[..chain_start].ends_with(')');
    let words = code.split(|letter| !is_name(letter)).filter(|word| !matches!(*word, "" | "self" | "this"));
    is_chain_cut || words.take(32).any(|word| is_tested(word, scope))
}

/// Such as `isUser(`.
fn is_in_type_guard(line: &str) -> bool {
    line.strip_suffix('(')
        .and_then(|call| call.rsplit(|letter| !is_name(letter)).next())
        .is_some_and(|name| name.starts_with("is"))
}

fn is_tested(word: &str, scope: &str) -> bool {
    scope.match_indices(word).any(|(at, _)| {
        let (before, after) = (&scope[..at], &scope[at + word.len()..]);
        if before.ends_with(is_name) || after.starts_with(is_name) {
            return false;
        }
        let is_set_field = after.starts_with(" = ") && before.ends_with('.');
        let is_followed = AFTER_TESTED
            .iter()
            .any(|sign| after.trim_start_matches(' ').starts_with(sign) && (*sign != "= " || is_set_field));
        let line = before.rsplit('\n').next().unwrap_or_default();
        // In a condition, a call such as `isinstance(a, B)` or `isUser(a)` is a test too.
        let is_in_condition = line
            .split(|letter| !is_name(letter))
            .any(|own| BEFORE_TESTED.contains(&own) || own.starts_with("assert") || own == "invariant");
        is_followed || is_in_condition || line.contains(['!', '&', '|']) || is_in_type_guard(line)
    })
}
