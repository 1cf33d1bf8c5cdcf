//! Builds a lexicon from the tables. They are compiled in, so a malformed one is a bug and panics in every test.

use std::cmp::Reverse;

use super::currency::{CODES, CURRENCIES};
use super::unit::UNITS;
use super::{Casing, Entry, Holiday, Lexicon, Meaning, Numeral, Phrase, Tag, currency_by_code, packed, rows};
use crate::text::fold_into;
use crate::{Bound, Language, Trend};

const SHARED: &str = include_str!("../../tables/shared.txt");
const WORDS: [&str; 4] = [
    include_str!("../../tables/english.txt"),
    include_str!("../../tables/german.txt"),
    include_str!("../../tables/french.txt"),
    include_str!("../../tables/spanish.txt"),
];
const HOLIDAYS: &str = include_str!("../../tables/holidays.txt");
const PLACES: &str = include_str!("../../tables/places.txt");
const LAWS: &str = include_str!("../../tables/laws.txt");
const NAMES: &str = include_str!("../../tables/names.txt");

impl Lexicon {
    pub(super) fn load(language: Language) -> Self {
        let mut lexicon = Self::default();
        for row in rows(SHARED).chain(rows(HOLIDAYS)).chain(rows(WORDS[language as usize])) {
            let (head, spellings) = row.split_once(": ").expect("a row is `head: spellings`");
            spellings.split(' ').for_each(|spelling| lexicon.add(head, spelling));
        }
        for (unit, columns) in UNITS.iter() {
            for spelling in [columns[0], columns[1 + language as usize]].into_iter().flat_map(str::split_whitespace) {
                lexicon.add_symbol(spelling, Meaning::Unit(unit));
            }
        }
        for currency in CURRENCIES.iter().chain(CODES.iter()) {
            for spelling in currency.spellings.split_whitespace() {
                lexicon.add_symbol(spelling, Meaning::Currency(currency));
            }
        }
        lexicon.add_aliases(PLACES, Meaning::Place);
        lexicon.add_aliases(LAWS, Meaning::Law);
        lexicon.add_aliases(NAMES, Meaning::Name);
        for entry in &mut lexicon.entries {
            entry.phrases.sort_by_key(|phrase| (Reverse(phrase.rest.len()), phrase.casing));
            entry.opens_figure = opens_figure(entry);
        }
        lexicon
    }

    fn add(&mut self, head: &'static str, spelling: &'static str) {
        let (name, argument) = head.split_once(' ').unwrap_or((head, ""));
        let meaning = match name {
            "Hedge" => Meaning::Hedge,
            "Bound" => Meaning::Bound(bound(argument)),
            "TrailingBound" => Meaning::TrailingBound(bound(argument)),
            "OutOf" => Meaning::OutOf,
            "Contrast" => Meaning::Contrast,
            "Square" => Meaning::Square,
            "Cubic" => Meaning::Cubic,
            "Era" => Meaning::Era(number(argument)),
            "Clock" => Meaning::Clock(argument.parse().ok()),
            "Hour" => Meaning::Hour(number(argument)),
            "Holiday" => Meaning::Holiday(holiday(argument)),
            "Provision" => Meaning::Provision(argument),
            "Cent" => Meaning::Cent(currency_by_code(argument).expect("a listed currency")),
            _ => return self.add_word(head, spelling),
        };
        self.add_phrase(spelling, Casing::Any, meaning);
    }

    fn add_word(&mut self, head: &'static str, spelling: &'static str) {
        let (words, value) = spelling.split_once('=').unwrap_or((spelling, ""));
        for word in words.split('/') {
            let entry = self.entry_mut(folded(word));
            match head {
                "Cardinal" => entry.numeral = Some(Numeral::Cardinal(number(value))),
                "Multiplier" => entry.numeral = Some(Numeral::Multiplier(number(value))),
                "Ordinal" => entry.numeral = Some(Numeral::Ordinal(number(value))),
                "Part" => entry.numeral = Some(Numeral::Part(number(value))),
                "Halves" => entry.numeral = Some(Numeral::Fraction(number(value), 2)),
                "Month" => entry.month = Some(number(value)),
                "Up" => entry.trend = Some(Trend::Up),
                "Down" => entry.trend = Some(Trend::Down),
                "Lemma" => entry.lemma = Some(value),
                _ => head.split(' ').for_each(|tag| entry.tags |= 1 << Tag::named(tag).expect("a known tag") as u8),
            }
        }
    }

    /// Case tells symbols apart (mW, MW) but not words, so only capitals and single letters must match exactly.
    /// So must a micro sign, which folds to "u": "µs" is not "US".
    fn add_symbol(&mut self, spelling: &'static str, meaning: Meaning) {
        let exact = spelling.len() == 1 || spelling.contains(char::is_uppercase) || spelling.contains(['µ', 'μ']);
        self.add_phrase(spelling, if exact { Casing::Exact(spelling) } else { Casing::Any }, meaning);
    }

    fn add_aliases(&mut self, table: &'static str, meaning: fn(&'static str) -> Meaning) {
        for row in rows(table).flat_map(|row| row.split("; ")) {
            let canonical = row.split(", ").next().unwrap_or(row);
            for alias in row.split(", ") {
                let casing = match alias.as_bytes() {
                    [b'A'..=b'Z', b'A'..=b'Z', ..] => Casing::Upper,
                    [b'a'..=b'z', ..] => Casing::Any,
                    _ => Casing::Capitalised,
                };
                self.add_phrase(alias, casing, meaning(canonical));
            }
        }
    }

    fn add_phrase(&mut self, spelling: &str, casing: Casing, meaning: Meaning) {
        let mut parts = split_as_tokens(&folded(spelling)).into_iter();
        let first = parts.next().expect("a phrase has a token");
        self.entry_mut(first).phrases.push(Phrase { rest: parts.map(Into::into).collect(), casing, meaning });
    }

    fn entry_mut(&mut self, key: String) -> &mut Entry {
        let next = self.entries.len();
        let index = *match packed(&key, 0..key.len()) {
            Some(word) => self.short.entry(word).or_insert(next),
            None => self.long.entry(key.into()).or_insert(next),
        };
        if index == next {
            self.entries.push(Entry::new());
        }
        &mut self.entries[index]
    }
}

fn opens_figure(entry: &Entry) -> bool {
    use Meaning::{Bound, Currency, Era, Hedge, Hour};
    let leads = |phrase: &Phrase| {
        matches!(phrase.meaning, Currency(_) | Hedge | Bound(_) | Era(_) | Hour(_) | Meaning::Holiday(_))
    };
    let tags = [Tag::Article, Tag::Between, Tag::From, Tag::Minus, Tag::Point, Tag::Century];
    entry.numeral.is_some()
        || entry.month.is_some()
        || entry.phrases.iter().any(leads)
        || tags.into_iter().any(|tag| entry.has(tag))
}

fn folded(spelling: &str) -> String {
    let mut key = String::new();
    fold_into(spelling, &mut key);
    key
}

fn split_as_tokens(phrase: &str) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in phrase.chars() {
        let continues =
            (c.is_alphabetic() && previous.is_alphabetic()) || (c.is_ascii_digit() && previous.is_ascii_digit());
        match parts.last_mut() {
            Some(part) if continues => part.push(c),
            _ if c == ' ' || c == '_' => {}
            _ => parts.push(c.into()),
        }
        previous = c;
    }
    parts
}

fn number<T: std::str::FromStr>(written: &str) -> T {
    written.parse().unwrap_or_else(|_| panic!("`{written}` in a table is no number"))
}

fn holiday(rule: &str) -> Holiday {
    match rule.split(' ').collect::<Vec<_>>()[..] {
        ["fixed", month, day] => Holiday::Fixed { month: number(month), day: number(day) },
        ["easter", days] => Holiday::Easter { days_after: number(days) },
        ["weekday", month, nth, day, days] => {
            Holiday::Weekday { month: number(month), nth: number(nth), weekday: number(day), days_after: number(days) }
        }
        _ => panic!("`{rule}` in a table is no rule for a holiday"),
    }
}

fn bound(sign: &str) -> Bound {
    let bounds = [Bound::AtLeast, Bound::MoreThan, Bound::AtMost, Bound::LessThan];
    bounds.into_iter().find(|bound| bound.as_str() == sign).expect("a comparison sign")
}
