//! The fields of records that hold a yes, a no or nothing, found by the words that an answer would use for their keys.

use std::sync::Arc;

use nexus_claims::{Word, WordClass};
use rustc_hash::FxHashMap;

use super::rendering::FieldValue;
use super::source::Source;
use super::terms::Terms;
use super::text::Text;

/// The most words in a key that is looked for.
const KEY_WORDS: usize = 4;
/// The most fields that are kept under one key.
const NAMESAKES: usize = 256;

pub(crate) struct Flag {
    pub source: usize,
    pub field: usize,
    /// The terms of its key.
    pub terms: Terms,
    pub is_one_word: bool,
    /// How many fields have this key.
    pub namesakes: usize,
}

/// By their keys' letters, so that `take_out`, "take-out" and "takeout" are one.
pub(crate) struct Flags(FxHashMap<String, Vec<Flag>>);

impl Flags {
    pub fn new(sources: &[Arc<Source>]) -> Self {
        let mut flags = FxHashMap::<String, Vec<Flag>>::default();
        for (index, source) in sources.iter().enumerate() {
            let text = &source.text;
            let keys = || source.fields.iter().map(|field| text.words_in(&field.key));
            let mut first_words = FxHashMap::<&str, Vec<&[Word]>>::default();
            for key in keys().filter(|key| key.len() > 1) {
                let seen = first_words.entry(&key[0].key).or_default();
                if seen.len() < 2 && !seen.iter().any(|other| letters(text, other) == letters(text, key)) {
                    seen.push(key);
                }
            }
            for (field, mut key) in keys().enumerate() {
                // A first word that several keys share names their group: `shop_delivery`, `shop_pickup`.
                if let [first, rest @ ..] = key
                    && !rest.is_empty()
                    && (first_words[&*first.key].len() > 1 || ["is", "has"].contains(&&*text.lower(first)))
                {
                    key = rest;
                }
                let is_plain = key.len() <= KEY_WORDS && key.iter().all(|word| word.class != WordClass::Negation);
                let terms = text.terms_of(key);
                if source.fields[field].value != FieldValue::Other && is_plain && !terms.is_empty() {
                    let namesakes = flags.entry(letters(text, key)).or_default();
                    if namesakes.len() < NAMESAKES {
                        namesakes.push(Flag { source: index, field, terms, is_one_word: key.len() == 1, namesakes: 0 });
                    }
                }
            }
        }
        for namesakes in flags.values_mut() {
            let count = namesakes.len();
            namesakes.iter_mut().for_each(|flag| flag.namesakes = count);
        }
        Self(flags)
    }

    /// The flags whose key starts at `words[at]`, each with the index of its last word.
    pub fn named_at(&self, text: &Text, words: &[Word], at: usize) -> Vec<(&Flag, usize)> {
        let mut found = Vec::new();
        if self.0.is_empty() {
            return found;
        }
        for last in at..words.len().min(at + KEY_WORDS) {
            // A word inside a longer name, such as that of a street, is no key.
            let is_inside_name =
                words[at].claim.is_some_and(|claim| text.reading.claims[claim].words.len() > last + 1 - at);
            let flags = self.0.get(&letters(text, &words[at..=last])).filter(|_| !is_inside_name);
            found.extend(flags.into_iter().flatten().map(|flag| (flag, last)));
        }
        found
    }
}

fn letters(text: &Text, words: &[Word]) -> String {
    let mut letters = text.line(words);
    letters.retain(char::is_alphanumeric);
    letters.truncate(letters.trim_end_matches('s').len());
    letters
}
