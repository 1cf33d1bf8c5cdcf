//! An entry's JSON as it is stored. The phrases that every entry has are a third of it, so each is kept as one character.
//!
//! Those are control characters, which JSON never has unescaped. The rest stays as it is, for SQL to search.

use std::borrow::Cow;

/// In the order in which they come. The first is stored as U+0010, the next as U+0011, and so on. This is a stored format:
/// a phrase may be added, but none may change.
const PHRASES: [&str; 13] = [
    r#"{"envelope":{""#,
    r#"detail_hash":""#,
    r#""envelope_type":""#,
    r#""signatures":[{"alg":"EdDSA","kid":""#,
    r#"","role":"proxy","signed_digest":""#,
    r#"","value":""#,
    r#""}],"signers":[{"kid":""#,
    r#"","role":"proxy"}],"spec_version":"nexus-1","#,
    r#""timestamp":""#,
    r#"","trace_id":""#,
    r#""},"index":"#,
    r#","parents":["#,
    r#"],"time":""#,
];
const FIRST_MARK: u8 = 0x10;
/// A key's name comes between the first of these phrases and the next, and again after the second.
const BEFORE_KEY: usize = 3;
const BEFORE_SAME_KEY: usize = 6;
const SAME_KEY: char = '\u{1}';

fn mark(phrase: usize) -> char {
    char::from(FIRST_MARK + phrase as u8)
}

pub(crate) fn abbreviated(leaf: &str) -> String {
    let mut short = String::with_capacity(leaf.len());
    let (mut rest, mut key, mut last_phrase) = (leaf, "", None);
    for (number, phrase) in PHRASES.iter().enumerate() {
        let Some((before, after)) = rest.split_once(phrase) else { continue };
        if last_phrase == Some(BEFORE_KEY) {
            key = before;
        }
        if last_phrase == Some(BEFORE_SAME_KEY) && !key.is_empty() && before == key {
            short.push(SAME_KEY);
        } else {
            short.push_str(before);
        }
        short.push(mark(number));
        (rest, last_phrase) = (after, Some(number));
    }
    short + rest
}

pub(crate) fn in_full(stored: &str) -> Cow<'_, str> {
    let mut leaf = String::with_capacity(2 * stored.len());
    let (mut rest, mut key, mut last_phrase) = (stored, "", None);
    while let Some(end) = rest.bytes().position(|byte| byte < b' ') {
        let (before, mark) = (&rest[..end], rest.as_bytes()[end]);
        if last_phrase == Some(BEFORE_KEY) {
            key = before;
        }
        last_phrase = mark.checked_sub(FIRST_MARK).map(usize::from);
        let meaning = match last_phrase.and_then(|number| PHRASES.get(number)) {
            Some(phrase) => phrase,
            None if char::from(mark) == SAME_KEY => key,
            // It is damage, which is for the reader to find.
            None => return stored.into(),
        };
        leaf.push_str(before);
        leaf.push_str(meaning);
        rest = &rest[end + 1..];
    }
    (leaf + rest).into()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;
    use rand::seq::IndexedRandom;

    use super::*;

    #[test]
    fn any_text_of_phrases_and_keys_comes_back_as_it_was() {
        let mut dice = StdRng::seed_from_u64(1);
        let fillers = ["", "key-1", "key-2", "é", "\"", "\\u0001"];
        for _ in 0..5_000 {
            let mut leaf = String::new();
            for phrase in PHRASES {
                let choices = [phrase, phrase, phrase, "", PHRASES.choose(&mut dice).unwrap()];
                leaf += choices.choose(&mut dice).unwrap();
                leaf += fillers.choose(&mut dice).unwrap();
            }
            assert_eq!(in_full(&abbreviated(&leaf)), leaf);
            assert_eq!(in_full(&leaf), leaf);
        }
    }
}
