//! Proper names: runs of capitalised words, and quoted titles.

use std::cell::OnceCell;

use compact_str::{CompactString, ToCompactString};
use rustc_hash::FxHashSet;

use super::Found;
use crate::lexicon::{Meaning, Numeral, Tag};
use crate::text::{Sentence, Shape};
use crate::{Language, Name, Value};

const MOST_TOKENS: usize = 16;
/// The most tokens of a "Label:" lead-in.
const LONGEST_LABEL: usize = 5;

/// The words that the text capitalises inside its sentences, where the capital is a choice.
pub(crate) struct KnownNames<'a> {
    sentences: &'a [Sentence<'a>],
    capitalised: OnceCell<FxHashSet<&'a str>>,
}

impl<'a> KnownNames<'a> {
    pub fn new(sentences: &'a [Sentence<'a>]) -> Self {
        Self { sentences, capitalised: OnceCell::new() }
    }

    fn contains(&self, key: &str) -> bool {
        let collect = || {
            let in_sentence = |s: &'a Sentence<'a>| {
                let chosen =
                    move |&at: &usize| s.at(at).is_capitalised() && !opens_phrase(s, at) && !is_in_title_case(s, at);
                (1..s.tokens.len()).filter(chosen).map(|at| s.key(at))
            };
            self.sentences.iter().flat_map(in_sentence).collect()
        };
        self.capitalised.get_or_init(collect).contains(key)
    }

    /// A text of one short phrase is a bare answer, and then most likely a name.
    fn is_bare_answer(&self, end: usize) -> bool {
        matches!(self.sentences, [only] if only.skip(end, '.') == only.tokens.len())
    }
}

/// Whether any word would be capitalised here.
fn opens_phrase(s: &Sentence, at: usize) -> bool {
    let previous = s.before(at);
    at == 0 || matches!(previous.symbol(), ':' | '|' | '"' | '¿' | '¡' | '—') || (at == 1 && previous.is_symbol())
}

/// In a heading or a "Label:" lead-in, capitals are style.
fn is_in_title_case(s: &Sentence, at: usize) -> bool {
    let is_label = || {
        (at + 1..=LONGEST_LABEL).any(|colon| {
            s.at(colon).is(':') && (0..colon).all(|word| s.at(word).shape != Shape::Lower || s.has(word, Tag::Particle))
        })
    };
    s.at(at).in_heading || is_label()
}

/// A capitalised number word in mid-sentence, or before more capitals, is part of a name: "the Seven Years' War".
pub(super) fn opens_with_numeral(s: &Sentence, at: usize) -> bool {
    let next = s.at(at + 1);
    let leads_name = next.shape == Shape::Title && next.entry.numeral.is_none() && next.entry.month.is_none();
    let is_numeral =
        s.at(at).shape == Shape::Title && s.at(at).entry.numeral.is_some() && s.language != Language::German;
    is_numeral && leads_name && !s.has(at + 1, Tag::Century) && (at > 0 || s.at(at + 2).is_capitalised())
}

pub(super) fn name(s: &Sentence, at: usize, known: &KnownNames) -> Option<Found> {
    let token = s.at(at);
    token.is_capitalised().then_some(())?;
    let is_ordinary = token.entry.has(Tag::Function) || token.entry.has(Tag::Negation) || token.entry.has(Tag::Common);
    let is_opening = opens_phrase(s, at);
    let is_initial = token.span.len() == 1 && s.glued(at + 1, '.') && s.at(at + 2).is_capitalised();
    let listed = listed(s, at);
    let is_acronym = token.shape == Shape::Upper
        && token.entry.has(Tag::Function)
        && s.at(at + 1).shape != Shape::Upper
        && !token.entry.has(Tag::Binds);
    let is_grammar = s.key(at) == "i" || (is_opening || token.entry.has(Tag::Binds)) && is_ordinary;
    if is_grammar && listed.is_none() && !is_initial && !is_acronym {
        return None;
    }
    let end = run_end(s, at);
    if let Some(listed) = listed.filter(|listed| listed.end >= end || s.language == Language::German) {
        return Some(listed);
    }
    let is_statute = end > at + 1 && (at + 1..end).any(|word| s.has(word, Tag::Statute));
    let is_evident = token.shape != Shape::Title || is_statute;
    let is_credible = if end > at + 1 {
        !is_in_title_case(s, at) || known.contains(s.key(end - 1))
    } else if s.key(at).chars().nth(1).is_none() || s.language == Language::German || token.entry.has(Tag::Abbreviation)
    {
        false
    } else if is_opening || is_in_title_case(s, at) {
        let is_value = matches!(s.before(at).symbol(), ':' | '—') && !s.at(end).is_word();
        let is_paired = s.has(end, Tag::And) && s.at(end + 1).is_capitalised() && !is_in_title_case(s, at);
        is_value || is_paired || token.possessive || known.is_bare_answer(end) || known.contains(s.key(at))
    } else {
        !s.has(at, Tag::NumberSign)
    };
    (is_evident || is_credible).then_some(())?;
    let name = spell(s, at, end);
    Some(Found::new(at, end, if is_statute { Value::Law(name) } else { Value::Name(name) }))
}

fn listed(s: &Sentence, at: usize) -> Option<Found> {
    let (value, end) = s.phrase(at, |meaning| match meaning {
        Meaning::Place(_) | Meaning::Name(_) => Some(meaning),
        _ => None,
    })?;
    let value = match value {
        Meaning::Place(name) => Value::Place(Name::listed(name)),
        Meaning::Name(name) => Value::Name(Name::listed(name)),
        _ => return None,
    };
    Some(Found::new(at, end, value))
}

fn run_end(s: &Sentence, at: usize) -> usize {
    let mut end = at + 1;
    while end < at + MOST_TOKENS
        && let Some(next) = next_word(s, at, end)
    {
        end = next + 1;
    }
    end
}

/// The position of the word that continues the name in `start..end`.
fn next_word(s: &Sentence, start: usize, end: usize) -> Option<usize> {
    let last = s.before(end);
    let next = match s.at(end).symbol() {
        _ if last.possessive => return s.has(end, Tag::Statute).then_some(end).filter(|_| s.at(end).is_capitalised()),
        '.' if s.is_abbreviation(end - 1) => end + 1,
        '-' if s.at(end).is_glued() && s.at(end + 1).is_glued() => end + 1,
        '&' => end + 1,
        '\0' if s.at(end).shape == Shape::Lower => {
            let word =
                (end..end + 3).find(|&word| !(s.at(word).shape == Shape::Lower && s.has(word, Tag::Particle)))?;
            let is_statute = || {
                (word + 1..word + 5)
                    .take_while(|&later| s.at(later).is_capitalised())
                    .any(|later| s.has(later, Tag::Statute))
            };
            let is_whole = end == start + 1 && last.shape == Shape::Upper;
            if s.has(end, Tag::And) && !is_whole { is_statute().then_some(end + 1)? } else { s.skip(word, '-') }
        }
        _ => end,
    };
    let token = s.at(next);
    let starts_other = token.entry.month.is_some() && s.at(next + 1).is_digits()
        || s.at(next + 1).is_glued()
            && (s.at(next + 1).is_digits() || s.at(next + 1).is('$') || s.joins_digits(next + 1, '-'))
        || super::law::law(s, next).is_some();
    let is_pronoun = s.key(next) == "i"
        && (next > end
            || token.span.end < s.at(next + 1).span.start
                && matches!(s.key(next + 1), "am" | "have" | "think" | "do" | "would" | "can"));
    let is_after_statute = s.has(end - 1, Tag::Statute) && end > start + 1;
    (token.is_capitalised() && !starts_other && !is_pronoun && !is_after_statute).then_some(next)
}

fn spell(s: &Sentence, start: usize, end: usize) -> Name {
    let mut words = CompactString::default();
    for at in (start..end).filter(|&at| !s.at(at).is_symbol()) {
        let is_first = words.is_empty();
        if s.key(at) == "the" && at + 1 < end || (is_first && at + 1 < end && s.has(at, Tag::Honorific)) {
            continue;
        }
        let rank = match s.at(at).entry.numeral {
            _ if is_first => None,
            Some(Numeral::Ordinal(rank) | Numeral::Cardinal(rank)) => Some(rank),
            _ => roman(s.written(at, at + 1)).filter(|_| at + 1 == end || !s.at(at + 1).is('.')).map(u64::from),
        };
        if !is_first {
            words.push(' ');
        }
        match rank {
            Some(rank) => words.push_str(&rank.to_compact_string()),
            None => words.push_str(s.at(at).entry.lemma.filter(|_| s.is_abbreviation(at)).unwrap_or_else(|| s.key(at))),
        }
    }
    Name::new(s.written(start, end), words)
}

/// A title in double quotes: it opens with a capital, and so do all its content words.
pub(super) fn quoted_title(s: &Sentence, at: usize) -> Option<Found> {
    let start = at + 1;
    (s.at(start).is_capitalised() && s.at(start).is_glued()).then_some(())?;
    let close = (start..start + MOST_TOKENS).find(|&close| s.at(close).is('"'))?;
    let end = close - usize::from(matches!(s.before(close).symbol(), '.' | ','));
    let is_title = (start..end).all(|word| s.at(word).shape != Shape::Lower || s.has(word, Tag::Function));
    let is_other = listed(s, start)
        .or_else(|| super::law::law(s, start))
        .or_else(|| super::date::date(s, start))
        .is_some_and(|other| other.end == end);
    let is_reply = end == start + 1 && (s.has(start, Tag::Function) || s.has(start, Tag::Negation));
    let is_code = s.at(start + 1).is_glued() && !s.at(start + 1).is_symbol();
    (is_title && !is_other && !is_reply && !is_code && !s.at(close + 1).is(':'))
        .then(|| Found::new(start, end, Value::Name(spell(s, start, end))))
}

/// The value of a Roman numeral up to 39, written in capitals.
pub(super) fn roman(written: &str) -> Option<u32> {
    const UNITS: [&str; 10] = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];
    let units = written.trim_start_matches('X');
    let tens = written.len() - units.len();
    let value = tens * 10 + UNITS.iter().position(|&numeral| numeral == units)?;
    (1..40).contains(&value).then_some(value as u32)
}
