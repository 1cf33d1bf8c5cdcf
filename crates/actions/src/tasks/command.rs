//! What tells one run of a task from another, without keeping its arguments.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::is_in;

/// Options that choose some of the tests or packages.
const SELECTORS: &str =
    "-k -p -t -run --lf --last-failed --package --lib --test --tests --filter --grep --testNamePattern";

/// Too short to give an argument away. Case is left out, since a message is read in lower case.
pub(super) fn fingerprint(words: &[String]) -> u16 {
    let mut hasher = DefaultHasher::new();
    for word in words {
        word.to_lowercase().hash(&mut hasher);
    }
    hasher.finish() as u16
}

/// Whether a command names the files, packages or tests that it is to cover.
pub(super) fn is_narrowed(words: &[String]) -> bool {
    let is_path = |word: &str| {
        let is_everything = is_in(word, ". ./ ./... //...");
        word.contains(['/', '.']) && !is_everything && !word.starts_with('-') && word != "manage.py"
    };
    words.iter().skip(1).any(|word| is_path(word) || is_in(word, SELECTORS) || word.starts_with("-Dtest="))
}
