//! The days of the week that words name: "Monday to Friday", "weekends", "every day".

use nexus_claims::{Span, Word};

use super::text::Text;

pub(crate) const NAMES: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// A set of days, with Monday in the lowest bit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Days(u8);

impl Days {
    const ALL: Self = Self(0b111_1111);
    const WEEKDAYS: Self = Self(0b001_1111);
    const WEEKEND: Self = Self(0b110_0000);

    pub fn is_all(self) -> bool {
        self == Self::ALL
    }

    pub fn covers(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..7).filter(move |day| self.0 & (1 << day) != 0)
    }

    fn from_to(first: usize, last: usize) -> Self {
        let count = (last + 7 - first) % 7 + 1;
        Self((0..count).fold(0, |days, offset| days | 1 << ((first + offset) % 7)))
    }
}

/// The day that a word in lower case names, from 0 for Monday.
pub(crate) fn day(word: &str) -> Option<usize> {
    let word = word.strip_suffix("days").map_or(word, |_| &word[..word.len() - 1]);
    NAMES.iter().position(|name| name.eq_ignore_ascii_case(word) || name[..3].eq_ignore_ascii_case(word))
}

/// Each run of days that `words` name, with where it is.
pub(crate) fn days_in(text: &Text, words: &[Word]) -> Vec<(Days, Span)> {
    let mut runs: Vec<(Days, Span)> = Vec::new();
    let mut previous_day = None;
    for (at, word) in words.iter().enumerate() {
        let spelling = text.lower(word);
        let before = at.checked_sub(1).map(|at| text.lower(&words[at])).unwrap_or_default();
        let single = day(&spelling).filter(|_| text.raw[word.span.clone()].starts_with(char::is_uppercase));
        let days = match (single, &*before, &*spelling) {
            (Some(day), ..) => Days::from_to(day, day),
            (_, _, "daily" | "everyday") | (_, "every", "day") | (_, "seven" | "7", "days") => Days::ALL,
            (_, _, "weekdays") => Days::WEEKDAYS,
            (_, _, "weekend" | "weekends") => Days::WEEKEND,
            _ => continue,
        };
        let gap = runs.last().map(|(_, span)| text.raw[span.end..word.span.start].trim());
        match (gap, previous_day.zip(single), runs.last_mut()) {
            (Some("to" | "through" | "thru" | "until" | "-" | "–"), Some((first, last)), Some((run, span))) => {
                (run.0, span.end) = (run.0 | Days::from_to(first, last).0, word.span.end);
            }
            (Some("," | "and" | ", and" | "&" | "/"), _, Some((run, span))) => {
                (run.0, span.end) = (run.0 | days.0, word.span.end)
            }
            _ => runs.push((days, word.span.clone())),
        }
        previous_day = single;
    }
    runs
}
