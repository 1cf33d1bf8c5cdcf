//! Spelling-insensitive forms of words.

use compact_str::CompactString;
use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use crate::Language;

/// Appends `word` in lower case, without accents, apostrophes and soft hyphens.
pub(crate) fn fold_into(word: &str, out: &mut String) {
    for letter in word.chars().flat_map(char::to_lowercase) {
        match letter {
            '\'' | '’' | '\u{ad}' => {}
            _ if letter.is_ascii() => out.push(letter),
            'ß' => out.push_str("ss"),
            'æ' => out.push_str("ae"),
            'œ' => out.push_str("oe"),
            'ø' => out.push('o'),
            'ł' => out.push('l'),
            'đ' => out.push('d'),
            'ı' => out.push('i'),
            'µ' | 'μ' => out.push('u'),
            // In other scripts a mark makes a different letter, not a variant spelling.
            '\u{530}'..='\u{1dff}' | '\u{2000}'.. => out.push(letter),
            _ => decompose_canonical(letter, |part| {
                if !is_combining_mark(part) {
                    out.push(part);
                }
            }),
        }
    }
}

/// Drops the regular inflections of a folded word.
#[inline]
pub(crate) fn stem(word: &str, language: Language) -> CompactString {
    let endings: &[&str] = match language {
        Language::English => return stem_english(word),
        Language::German => &["ern", "en", "er", "es", "em", "e", "s"],
        Language::French => &["ees", "es", "ee", "s", "x", "e"],
        Language::Spanish => &["es", "os", "as", "s", "o", "a", "e"],
    };
    let shortened = endings.iter().find_map(|ending| word.strip_suffix(ending).filter(|rest| rest.len() >= 3));
    shortened.unwrap_or(word).into()
}

fn stem_english(word: &str) -> CompactString {
    let has_vowel = |rest: &[u8]| rest.iter().any(|letter| b"aeiouy".contains(letter));
    let singular = match word.as_bytes() {
        [_, _, .., b'i', b'e', b's' | b'd'] => {
            let mut stem = CompactString::from(&word[..word.len() - 3]);
            stem.push('y');
            return stem;
        }
        [.., b's' | b'u' | b'i', b's'] => word,
        [_, _, _, .., b's'] => &word[..word.len() - 1],
        _ => word,
    };
    let ending = match singular.as_bytes() {
        [.., b'e', b'e', b'd'] => 0,
        [rest @ .., b'e', b'd'] | [rest @ .., b'i', b'n', b'g'] if rest.len() >= 2 && has_vowel(rest) => {
            let doubled = matches!(rest, [_, _, .., a, b] if a == b && b"bdgmnprt".contains(a));
            singular.len() - rest.len() + usize::from(doubled)
        }
        [_, _, .., b'i', b'e'] => {
            let mut stem = CompactString::from(&singular[..singular.len() - 2]);
            stem.push('y');
            return stem;
        }
        [_, _, .., b'e'] => 1,
        _ => 0,
    };
    singular[..singular.len() - ending].into()
}
