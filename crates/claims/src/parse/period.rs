//! Years, quarters, decades and centuries.

use super::Found;
use super::compound::numeral;
use super::name::roman;
use super::number::{Number, cardinal, number};
use super::unit::measure;
use crate::lexicon::{Meaning, Numeral, Tag};
use crate::text::{Sentence, Shape};
use crate::{Date, Language, Value};

pub(super) fn period(s: &Sentence, at: usize) -> Option<Found> {
    let (date, end) = era(s, at)
        .map(|(year, end)| (Date::Year(year), end))
        .or_else(|| decade(s, at))
        .or_else(|| quarter(s, at))
        .or_else(|| century(s, at))
        .or_else(|| unusual_year(s, at))?;
    Some(Found::new(at, end, Value::Date(date)))
}

fn era_name(s: &Sentence, at: usize) -> Option<(i32, usize)> {
    let (sign, end) = s.phrase(at, |meaning| if let Meaning::Era(sign) = meaning { Some(*sign) } else { None })?;
    (s.language != Language::English || s.at(at).shape != Shape::Lower || sign < 0).then_some(())?;
    (s.language != Language::French || s.at(at).shape == Shape::Upper || end > at + 1).then_some((sign, end))
}

/// "44 BC", "AD 79".
pub(super) fn era(s: &Sentence, at: usize) -> Option<(i32, usize)> {
    let (year, (sign, end)) = match s.integer(at) {
        Some(year) => (year, era_name(s, at + 1)?),
        None => {
            let digits = s.skip(era_name(s, at).filter(|(sign, _)| *sign > 0)?.1, '.');
            (s.integer(digits).filter(|_| !s.at(digits).is_glued())?, (1, digits + 1))
        }
    };
    Some((sign * year.cast_signed(), end))
}

/// A year where a date has room for one, in digits or words.
pub(super) fn year(s: &Sentence, at: usize) -> Option<(i32, usize)> {
    let (year, end) = match s.integer(at) {
        Some(year) if s.at(at).span.len() == 4 => (year, at + 1),
        Some(_) => (footnoted_year(s, at)?, at + 1),
        None => paired_year(s, at).or_else(|| cardinal(s, at).and_then(|year| Some((year.whole()?, year.end))))?,
    };
    let is_amount = s.at(end).is('%') || s.joins_digits(end, '.') && s.at(end + 1).span.len() > 2;
    ((1000..3000).contains(&year) && !is_amount).then_some((year.cast_signed(), end))
}

/// "in 16071." is 1607 with a footnote.
fn footnoted_year(s: &Sentence, at: usize) -> Option<u32> {
    let closes = (s.glued(at + 1, '.') || s.glued(at + 1, ',')) && !s.at(at + 2).is_glued();
    s.integer(at)
        .filter(|digits| closes && (10_000..21_000).contains(digits) && digits % 10 != 0)
        .map(|digits| digits / 10)
}

/// "nineteen eighty-four", "twenty oh five".
fn paired_year(s: &Sentence, at: usize) -> Option<(u32, usize)> {
    let Some(Numeral::Cardinal(hundreds @ 11..=20)) = numeral(s, at) else { return None };
    let has_zero = s.key(at + 1) == "oh";
    let start = at + 1 + usize::from(has_zero);
    let rest = numeral(s, start).and_then(|_| cardinal(s, start)).filter(|_| s.language == Language::English)?;
    let years = rest.whole().filter(|&years| years < 100 && (years < 10) == has_zero)?;
    numeral(s, s.skip(rest.end, '-')).is_none().then_some((hundreds as u32 * 100 + years, rest.end))
}

/// Years that the number grammar would misread: in pairs of words, with a footnote, or shortened as in "1914-18".
fn unusual_year(s: &Sentence, at: usize) -> Option<(Date, usize)> {
    let previous = at.wrapping_sub(1);
    let (year, end) = match s.at(at).span.len() {
        _ if s.at(at).is_word() => paired_year(s, at)?,
        5 if s.key(previous) == "in" => (footnoted_year(s, at)?, at + 1),
        2 if s.joins_digits(previous, '-') && !s.is_arithmetic => {
            let first = s.integer(at.wrapping_sub(2)).filter(|first| (1000..2100).contains(first))?;
            (Some(first / 100 * 100 + s.integer(at)?).filter(|&last| last > first)?, at + 1)
        }
        _ => return None,
    };
    Some((Date::Year(year.cast_signed()), end))
}

/// Four digits with no unit, if they look like a year where they stand.
pub(super) fn bare_year(s: &Sentence, at: usize, number: &Number) -> Option<Found> {
    (number.end == at + 1 && s.at(at).span.len() == 4).then_some(())?;
    let year =
        s.integer(at).map(u32::cast_signed).filter(|year| Date::LIKELY_YEARS.contains(year) && !s.is_arithmetic)?;
    let counts_something =
        s.at(at + 1).shape == Shape::Lower && s.key(at + 1).ends_with('s') && !s.has(at + 1, Tag::Function);
    let is_round = year % 50 == 0;
    let date = if s.has(at.wrapping_sub(1), Tag::YearCue) && !(counts_something && is_round) {
        Date::Year(year)
    } else {
        (year > 1500 && !is_round && !counts_something).then_some(Date::YearOrCount(year))?
    };
    Some(Found::new(at, at + 1, Value::Date(date)))
}

/// "1920s", "the '80s", "1920er", "les années 1920".
fn decade(s: &Sentence, at: usize) -> Option<(Date, usize)> {
    let digits = s.skip(at, '\'');
    let first = s.integer(digits).filter(|first| first % 10 == 0)?.cast_signed();
    let suffix = s.skip(digits + 1, '\'');
    let has_suffix = s.at(suffix).is_glued() && matches!(s.key(suffix), "s" | "er" | "ern");
    let previous = s.key(at.wrapping_sub(1));
    let is_announced = matches!(previous, "annees" | "anos") || s.key(at.wrapping_sub(2)) == "decada";
    let date = match first {
        _ if !has_suffix && !is_announced => return None,
        1000..2000 if first % 100 == 0 => Date::Century(first),
        1000..2100 => Date::Decade(first),
        20..100 if digits > at || is_announced || matches!(previous, "the" | "den" | "die") => {
            Date::Decade(1900 + first)
        }
        _ => return None,
    };
    Some((date, if has_suffix { suffix + 1 } else { digits + 1 }))
}

/// An ordinal that stands before a word with `tag`, and the position after that word.
fn rank_before(s: &Sentence, at: usize, tag: Tag) -> Option<(u32, usize)> {
    let word = at + 1 + s.tokens.get(at + 1..)?.iter().take(4).position(|token| token.entry.has(tag))?;
    if let Some(rank) = roman(s.written(at, at + 1).trim_end_matches(['e', 'è', 'm'])).filter(|_| word == at + 1) {
        return Some((rank, word + 1));
    }
    let rank = number(s, at)?;
    let is_dotted = s.language == Language::German && s.at(rank.end).is('.');
    let is_next = s.skip(s.skip(rank.end, '.'), '-') == word;
    ((rank.ordinal || is_dotted) && is_next).then_some((rank.whole()?, word + 1))
}

/// "Q3 2024", "2024-Q3", "the third quarter of 2024".
fn quarter(s: &Sentence, at: usize) -> Option<(Date, usize)> {
    let short = |at: usize| {
        s.integer(at + 1).filter(|_| s.key(at) == "q" && s.at(at + 1).is_glued()).map(|rank| (rank, at + 2))
    };
    let dated =
        |year, (rank, end): (u32, usize)| (1..=4).contains(&rank).then_some((Date::Quarter(year, rank as u8), end));
    if s.at(at).is_digits()
        && let Some(rank) = short(s.skip(at + 1, '-'))
    {
        return dated(Some(year(s, at)?.0), rank);
    }
    let (rank, end) = short(at).or_else(|| rank_before(s, at, Tag::Quarter))?;
    match year(s, s.skip_tag(s.skip(s.skip(end, '-'), '/'), Tag::Of)).filter(|(_, end)| measure(s, *end).is_none()) {
        Some((year, end)) => dated(Some(year), (rank, end)),
        None => dated(None, (rank, end)),
    }
}

/// "the 19th century", "XIXe siècle", "siglo XIX".
fn century(s: &Sentence, at: usize) -> Option<(Date, usize)> {
    let (rank, end) = if s.language == Language::Spanish && s.has(at, Tag::Century) {
        (roman(s.text.get(s.at(at + 1).span.clone())?).or_else(|| s.integer(at + 1))?, at + 2)
    } else {
        rank_before(s, at, Tag::Century)?
    };
    let rank = Some(rank.cast_signed()).filter(|rank| (1..=40).contains(rank))?;
    Some(match era_name(s, end) {
        Some((-1, end)) => (Date::Century(-rank * 100 + 1), end),
        era => (Date::Century((rank - 1) * 100), era.map_or(end, |(_, end)| end)),
    })
}
