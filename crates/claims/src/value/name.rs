//! Proper names, and when two spell the same thing.

use compact_str::CompactString;

use super::Comparison;
use crate::text::fold_into;

/// A proper name.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Name {
    spelling: CompactString,
    /// The folded words that identify it, separated by spaces.
    words: CompactString,
}

/// Left out of most acronyms, and no name on their own.
const MINOR_WORDS: [&str; 7] = ["of", "the", "and", "for", "on", "de", "la"];

impl Name {
    pub(crate) fn new(spelling: &str, words: CompactString) -> Self {
        Self { spelling: spelling.into(), words }
    }

    pub(crate) fn listed(spelling: &str) -> Self {
        let mut words = String::new();
        fold_into(spelling, &mut words);
        Self::new(spelling, words.replace('-', " ").into())
    }

    /// The name as written, or the usual form of a listed one.
    pub fn as_str(&self) -> &str {
        &self.spelling
    }

    /// The folded words that identify it: no honorific or leading article, and Roman numerals as digits.
    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.words.split(' ')
    }

    pub(super) fn letters(&self) -> impl Iterator<Item = char> {
        self.words.chars().filter(|&c| c != ' ')
    }

    pub(super) fn compare(&self, other: &Self) -> Comparison {
        let shortens = |short: &Self, long: &Self| short.is_part_of(long) || short.is_acronym_of(long);
        Comparison::of(self.letters().eq(other.letters()), || shortens(self, other) || shortens(other, self))
    }

    /// Whether its words occur in `other` in order, with an initial for a word as long as one is spelled out.
    fn is_part_of(&self, other: &Self) -> bool {
        let is_initial = |short: &str, long: &str| short.len() == 1 && short >= "a" && long.starts_with(short);
        let mut rest = other.words();
        let mut shares_word = false;
        let in_order = self.words().all(|word| {
            let found = rest.find(|&theirs| theirs == word || is_initial(word, theirs) || is_initial(theirs, word));
            shares_word |= found == Some(word) && word.len() > 1 && !MINOR_WORDS.contains(&word);
            found.is_some()
        });
        in_order && shares_word
    }

    fn is_acronym_of(&self, other: &Self) -> bool {
        let initials = |all: bool| {
            other.words().filter(move |word| all || !MINOR_WORDS.contains(word)).filter_map(|word| word.chars().next())
        };
        let is_acronym = self.words.len() >= 2 && self.spelling.chars().filter(|c| c.is_uppercase()).count() >= 2;
        is_acronym && [true, false].into_iter().any(|all| self.words.chars().eq(initials(all)))
    }
}
