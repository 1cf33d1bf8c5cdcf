//! Days and months, in every order.

use super::Found;
use super::compound::numeral;
use super::number::number;
use super::period::{era, year};
use super::unit::measure;
use crate::lexicon::Tag;
use crate::text::Sentence;
use crate::{Amount, Date, Language, Value};

pub(super) fn date(s: &Sentence, at: usize) -> Option<Found> {
    let token = s.at(at);
    if token.is_digits() {
        numeric(s, at).or_else(|| with_month_name(s, at)).or_else(|| day_of_pair(s, at))
    } else {
        (token.entry.month.is_some() || numeral(s, at).is_some()).then(|| with_month_name(s, at))?
    }
}

fn found(start: usize, end: usize, date: Date) -> Found {
    Found::new(start, end, Value::Date(date))
}

fn day(year: i32, month: u32, day: u32) -> Option<Date> {
    ((1..=12).contains(&month) && (1..=31).contains(&day)).then_some(Date::Day(Some(year), month as u8, day as u8))
}

fn full_year(s: &Sentence, at: usize) -> Option<i32> {
    s.integer(at).map(u32::cast_signed).filter(|year| s.at(at).span.len() == 4 && (1000..3000).contains(year))
}

/// Two digits, placed as POSIX does: 69 is 1969 and 68 is 2068.
fn short_year(s: &Sentence, at: usize) -> Option<i32> {
    let year = s.integer(at).filter(|_| s.at(at).span.len() == 2)?.cast_signed();
    Some(year + if year >= 69 { 1900 } else { 2000 })
}

fn numeric(s: &Sentence, at: usize) -> Option<Found> {
    let separator = s.at(at + 1).symbol();
    if !matches!(separator, '-' | '/' | '.' | '\\') || !s.at(at + 2).is_digits() {
        return unseparated(s, at);
    }
    let (first, second) = (s.integer(at)?, s.integer(at + 2)?);
    let is_tight = s.joins_digits(at + 1, separator);
    if !(s.at(at + 3).is(separator) && s.at(at + 4).is_digits()) {
        return (is_tight && !s.is_arithmetic).then(|| two_numbers(s, at, separator))?;
    }
    (!s.joins_digits(at + 5, separator) && (is_tight || !s.is_arithmetic)).then_some(())?;
    let third = s.integer(at + 4)?;
    if let Some(year) = full_year(s, at) {
        return Some(found(at, at + 5, day(year, second, third).or_else(|| day(year, third, second))?));
    }
    // With dots, a short year makes it a version unless the day and month are padded or the text is German.
    let is_padded = s.at(at).span.len() == 2 && s.at(at + 2).span.len() == 2;
    let may_be_short =
        is_tight && !s.is_arithmetic && (separator != '.' || is_padded || s.language == Language::German);
    let year = full_year(s, at + 4).or_else(|| short_year(s, at + 4).filter(|_| may_be_short))?;
    let (day_first, month_first) = (day(year, second, first), day(year, first, second));
    let (likelier, other) = match s.language {
        Language::English if separator != '.' => (month_first, day_first),
        _ => (day_first, month_first),
    };
    let date = likelier.or(other)?;
    let other = other.filter(|&other| other != date && s.language == Language::English);
    Some(found(at, at + 5, date).or(other.map(Value::Date)))
}

/// `2015-12`, `12/2015`.
fn two_numbers(s: &Sentence, at: usize, separator: char) -> Option<Found> {
    let month = |at| s.integer(at).filter(|month| (1..=12).contains(month)).map(|month| month as u8);
    let is_padded = |at: usize| s.at(at).span.len() == 2;
    let date = match (full_year(s, at), full_year(s, at + 2)) {
        // "2011-12" is a season.
        (Some(year), None) if separator != '.' && (is_padded(at + 2) || separator == '-' && year > 1900) => {
            Date::Month(Some(year), month(at + 2).filter(|&month| i32::from(month) != (year + 1) % 100)?)
        }
        (None, Some(year @ 1900..2100)) if separator == '/' && (is_padded(at) || year != 2000) => {
            Date::Month(Some(year), month(at)?)
        }
        (None, Some(year @ 1900..2100)) if s.key(at).starts_with('0') || (separator == '-' && year % 100 != 0) => {
            Date::Month(Some(year), month(at)?)
        }
        _ => return None,
    };
    measure(s, at + 3).is_none().then(|| found(at, at + 3, date))
}

/// `20161016`, `2016 10 16`.
fn unseparated(s: &Sentence, at: usize) -> Option<Found> {
    match s.at(at).span.len() {
        8 if !s.is_arithmetic && measure(s, at + 1).is_none() => {
            let digits = s.integer(at).filter(|digits| (19_000_000..21_000_000).contains(digits))?;
            let date = day((digits / 10_000).cast_signed(), digits / 100 % 100, digits % 100)?;
            Some(found(at, at + 1, date).or(Some(Value::Amount(Amount::exact(digits)))))
        }
        4 => Some(found(at, at + 3, day(full_year(s, at)?, s.integer(at + 1)?, s.integer(at + 2)?)?)),
        1 | 2 if s.at(at + 1).is_digits() => {
            let (year, first, second) = (full_year(s, at + 2)?, s.integer(at)?, s.integer(at + 1)?);
            Some(found(at, at + 3, day(year, second, first).or_else(|| day(year, first, second))?))
        }
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Day,
    Month,
    Year,
}

/// The orders in which fields are written, fullest first.
const ORDERS: [&[Field]; 11] = {
    use Field::{Day, Month, Year};
    [
        &[Day, Month, Year],
        &[Month, Day, Year],
        &[Year, Month, Day],
        &[Year, Day, Month],
        &[Month, Year, Day],
        &[Day, Year, Month],
        &[Day, Month],
        &[Month, Year],
        &[Month, Day],
        &[Year, Month],
        &[Month],
    ]
};

fn with_month_name(s: &Sentence, at: usize) -> Option<Found> {
    const MONTH_REACH: usize = 8;
    s.tokens[at..].iter().take(MONTH_REACH).any(|token| token.entry.month.is_some()).then_some(())?;
    ORDERS.into_iter().find_map(|order| in_order(s, at, order))
}

fn in_order(s: &Sentence, start: usize, order: &[Field]) -> Option<Found> {
    let (mut stated_year, mut month_at, mut stated_day) = (None, start, None);
    let mut at = start;
    let mut is_tight = true;
    for (index, field) in order.iter().enumerate() {
        if index > 0 {
            is_tight &= matches!(s.at(at).symbol(), '-' | '/' | '.') && s.at(at).is_glued() && s.at(at + 1).is_glued();
            let next = skip_link(s, at);
            // After a year, anything looser than a space starts something else: "in 2017, April was…".
            (is_tight
                || order[index - 1] != Field::Year
                || (next == at && index == 1)
                || order.len() == 3 && index == 1)
                .then_some(())?;
            at = next;
        }
        match field {
            Field::Month => (month_at, at) = (s.at(at).entry.month.map(|_| at)?, at + 1),
            Field::Day => (stated_day, at) = day_of_month(s, at).map(|(day, end)| (Some(day), end))?,
            Field::Year => {
                let is_last = index == 2
                    && order[0] == Field::Day
                    && s.before(at).entry.month.is_some()
                    && !s.at(at + 1).is_word()
                    && !s.at(at + 2).is_glued();
                let is_short = index == 2
                    && (is_tight
                        || s.at(at).is_glued() && s.before(at).entry.month.is_some() && order[0] == Field::Day)
                    || is_last
                    || s.before(at).is('\'');
                let short = || short_year(s, at).filter(|_| is_short).map(|year| (year, at + 1));
                let ancient = || era(s, at).filter(|_| index > 0);
                (stated_year, at) =
                    ancient().or_else(|| year(s, at)).or_else(short).map(|(year, end)| (Some(year), end))?;
            }
        }
    }
    let month = s.at(month_at).entry.month?;
    let is_doubtful = s.has(month_at, Tag::DoubtfulMonth);
    let is_capitalised = s.at(month_at).is_capitalised();
    let is_credible = match order {
        [Field::Month] => is_lone_month(s, start),
        [Field::Month, Field::Year] | [_, _, _] => true,
        [Field::Month, Field::Day] if s.language != Language::English => is_capitalised,
        [Field::Year, Field::Month] => is_capitalised || !matches!(s.key(month_at), "may" | "march" | "mar" | "set"),
        _ => !is_doubtful || is_capitalised || s.has(month_at.wrapping_sub(1), Tag::Of) || s.key(month_at).len() > 5,
    };
    let date = stated_day.map_or(Date::Month(stated_year, month), |day| Date::Day(stated_year, month, day));
    is_credible.then(|| found(start, at, date))
}

fn is_lone_month(s: &Sentence, at: usize) -> bool {
    let is_cued = s.has(at.wrapping_sub(1), Tag::YearCue) || s.tokens.len() <= 2;
    let is_cased = s.at(at).is_capitalised() || s.language != Language::English;
    let is_in_name = s.language != Language::German && s.at(at + 1).is_capitalised();
    is_cased && !is_in_name && if s.has(at, Tag::DoubtfulMonth) || s.key(at).len() <= 4 { is_cued } else { true }
}

/// Skips what may stand between two fields: punctuation, "of", "the", "del año".
fn skip_link(s: &Sentence, at: usize) -> usize {
    let at = s.skip(s.skip(at, '.'), ',');
    let at = at + usize::from(matches!(s.at(at).symbol(), '-' | '/' | '\''));
    let at = at + usize::from(s.key(at) == "day" && s.has(at + 1, Tag::Of));
    let at = s.skip_tag(at, Tag::Of)
        + usize::from(
            s.key(at) == "in" && !s.before(at).is(',') && s.at(at + 1).span.len() == 4 && s.at(at + 1).is_digits(),
        );
    let at = at + usize::from(s.key(at) == "the");
    at + usize::from(matches!(s.key(at), "year" | "ano"))
}

fn day_of_month(s: &Sentence, at: usize) -> Option<(u8, usize)> {
    let (day, end) = match s.integer(at) {
        Some(day) => {
            let suffix = s.at(at + 1).is_glued() && (s.has(at + 1, Tag::OrdinalSuffix) || s.at(at + 1).is('°'));
            let continues = s.joins_digits(at + 1, ':')
                || (['.', ','].iter().any(|&c| s.joins_digits(at + 1, c)) && s.at(at + 2).span.len() < 4);
            (s.at(at).span.len() <= 2 && !continues).then_some((day, at + 1 + usize::from(suffix)))?
        }
        None => numeral(s, at).and_then(|_| number(s, at)).and_then(|number| Some((number.whole()?, number.end)))?,
    };
    let is_nth_day = end > at + 1 && s.key(end) == "day" && s.has(end + 1, Tag::Of);
    let is_amount = measure(s, end).is_some() && s.at(end).entry.month.is_none() && !is_nth_day;
    ((1..=31).contains(&day) && !is_amount).then_some((day as u8, end))
}

/// The day that leaves its month to the other: the 5 of "5-7 May", the 7 of "May 5-7, 2020".
fn day_of_pair(s: &Sentence, at: usize) -> Option<Found> {
    let is_link = |at: usize| s.joins_digits(at, '-') || s.has(at, Tag::To) || s.has(at, Tag::And);
    if is_link(at + 1) && s.at(s.skip_tag(at + 3, Tag::Of)).entry.month.is_some() {
        let Value::Date(Date::Day(year, month, _)) = with_month_name(s, at + 2)?.value else { return None };
        return Some(found(at, at + 1, Date::Day(year, month, day_of_month(s, at)?.0)));
    }
    let month = s.at(at.wrapping_sub(3)).entry.month.filter(|_| s.at(at - 2).is_digits() && is_link(at - 1))?;
    let (day, end) = day_of_month(s, at)?;
    let year = year(s, s.skip(end, ','));
    (year.is_some() || s.before(at).is('-')).then_some(())?;
    Some(found(at, year.map_or(end, |(_, end)| end), Date::Day(year.map(|(year, _)| year), month, day)))
}
