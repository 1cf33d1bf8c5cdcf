//! Numerals that are built inside one word: zweihundertdreiundvierzig, dreieinhalb, veinteavos, douzièmes.

use crate::Language;
use crate::lexicon::{Lexicon, Numeral};
use crate::text::Sentence;

const LONGEST_WORD: usize = 80;
const LONGEST_PART: usize = 13;

#[inline]
pub(super) fn numeral(s: &Sentence, at: usize) -> Option<Numeral> {
    let token = s.at(at);
    if token.entry.numeral.is_some() || s.language == Language::English || !token.is_word() {
        return token.entry.numeral;
    }
    numeral_in(s.key(at), s.language)
}

pub(super) fn numeral_in(word: &str, language: Language) -> Option<Numeral> {
    let lexicon = Lexicon::of(language);
    (word.len() <= LONGEST_WORD && word.is_ascii()).then_some(())?;
    lexicon.entry(word).numeral.or_else(|| match language {
        Language::English => None,
        Language::German => german(word, lexicon),
        Language::French => french(word, lexicon),
        Language::Spanish => spanish(word, lexicon),
    })
}

fn german(word: &str, lexicon: &Lexicon) -> Option<Numeral> {
    if let Some(whole) = word.strip_suffix("einhalb").or_else(|| word.strip_suffix("undhalb")) {
        return Some(Numeral::Fraction(cardinal(whole, lexicon)?.checked_mul(2)? + 1, 2));
    }
    if let Some(value) = cardinal(word, lexicon) {
        return Some(Numeral::Cardinal(value));
    }
    for (part, denominator) in [("drittel", 3), ("viertel", 4), ("achtel", 8)] {
        if let Some(count) = word.strip_suffix(part) {
            return Some(Numeral::Fraction(cardinal(count, lexicon)?, denominator));
        }
    }
    let before =
        |endings: [&str; 2]| endings.into_iter().find_map(|ending| cardinal(word.strip_suffix(ending)?, lexicon));
    if let Some(denominator) = before(["stel", "tel"]) {
        return Some(Numeral::Part(denominator));
    }
    let uninflected = word.strip_suffix(['n', 'r', 's', 'm']).unwrap_or(word);
    if let Some(ordinal @ Numeral::Ordinal(_)) = lexicon.entry(uninflected).numeral {
        return Some(ordinal);
    }
    let rank = ["ste", "te"].into_iter().find_map(|ending| cardinal(uninflected.strip_suffix(ending)?, lexicon));
    rank.filter(|&rank| rank > 1 && rank != 8).map(Numeral::Ordinal)
}

fn french(word: &str, lexicon: &Lexicon) -> Option<Numeral> {
    let stem = word.trim_end_matches('s').strip_suffix("ieme")?;
    let stem = match stem {
        "cinqu" => "cinq",
        "neuv" => "neuf",
        _ => stem,
    };
    let value = cardinal(stem, lexicon).or_else(|| cardinal(&format!("{stem}e"), lexicon))?;
    Some(if word.ends_with('s') { Numeral::Part(value) } else { Numeral::Ordinal(value) })
}

fn spanish(word: &str, lexicon: &Lexicon) -> Option<Numeral> {
    let singular = word.strip_suffix('s').unwrap_or(word);
    let Some(stem) = singular.strip_suffix(['o', 'a']) else { return cardinal(word, lexicon).map(Numeral::Cardinal) };
    if let Some(count) = stem.strip_suffix("av") {
        return cardinal(count, lexicon).or_else(|| cardinal(&format!("{count}a"), lexicon)).map(Numeral::Part);
    }
    let rank = match lexicon.entry(&format!("{stem}o")).numeral {
        Some(Numeral::Ordinal(rank)) => rank,
        _ => match stem.strip_suffix("esim") {
            Some(count) => cardinal(count, lexicon)?,
            None => return cardinal(word, lexicon).map(Numeral::Cardinal),
        },
    };
    if word == singular { Some(Numeral::Ordinal(rank)) } else { (rank > 2).then_some(Numeral::Part(rank)) }
}

/// Adds up a word that consists of nothing but number words.
fn cardinal(word: &str, lexicon: &Lexicon) -> Option<u64> {
    let (mut total, mut group, mut rest) = (0_u64, 0_u64, word);
    while !rest.is_empty() {
        if group > 0 {
            rest = ["und", "i", "y"].into_iter().find_map(|and| rest.strip_prefix(and)).unwrap_or(rest);
        }
        let (part, length) =
            (3..=rest.len().min(LONGEST_PART)).rev().chain((rest == "un").then_some(2)).find_map(|length| {
                let part = lexicon.entry(&rest[..length]).numeral?;
                matches!(part, Numeral::Cardinal(_) | Numeral::Multiplier(_)).then_some((part, length))
            })?;
        match part {
            Numeral::Multiplier(factor @ ..=100) => group = group.max(1).checked_mul(factor)?,
            Numeral::Multiplier(factor) => (total, group) = (total.checked_add(group.max(1).checked_mul(factor)?)?, 0),
            Numeral::Cardinal(value) => group = group.checked_add(value)?,
            _ => return None,
        }
        rest = &rest[length..];
    }
    total.checked_add(group).filter(|_| !word.is_empty())
}
