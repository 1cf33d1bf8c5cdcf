//! The grammar of an unsigned number: digits or words, scale words, fractions and ordinals.

use rust_decimal::Decimal;

use super::compound::numeral;
use super::literal::{literal, written_fraction};
use crate::Language;
use crate::lexicon::{Meaning, Numeral, Tag};
use crate::text::{Sentence, Shape};

/// More words than any number needs, which bounds the look-ahead.
const MOST_WORDS: usize = 48;

#[derive(Debug, Clone, Copy)]
pub(super) struct Number {
    pub value: Decimal,
    pub end: usize,
    /// The value under the other convention for separators.
    pub other_value: Option<Decimal>,
    pub last_place: Option<i32>,
    /// The scale word it ends in, or 1.
    pub scale: u64,
    pub fraction: bool,
    pub ordinal: bool,
    /// The next word of the same number would have to be below this.
    pub room: u64,
}

impl Number {
    pub fn new(value: impl Into<Decimal>, end: usize) -> Self {
        let value = value.into();
        Self { value, end, other_value: None, last_place: None, scale: 1, fraction: false, ordinal: false, room: 0 }
    }

    fn fraction(value: Decimal, end: usize) -> Self {
        Self { fraction: true, ..Self::new(value, end) }
    }

    pub fn times(self, factor: u64, end: usize) -> Option<Self> {
        let scaled = |value: Decimal| value.checked_mul(factor.into());
        let shift = factor.ilog10().cast_signed();
        let last_place = (factor >= 1000).then(|| self.last_place.unwrap_or(0) + shift - i32::from(self.fraction));
        let other_value = self.other_value.and_then(scaled);
        Some(Self { value: scaled(self.value)?, end, other_value, last_place, scale: factor, fraction: false, ..self })
    }

    pub fn whole(&self) -> Option<u32> {
        u32::try_from(self.value).ok().filter(|_| self.value.is_integer() && !self.fraction)
    }
}

pub(super) fn number(s: &Sentence, at: usize) -> Option<Number> {
    if let Some((value, end)) = written_fraction(s, at) {
        return Some(scaled_fraction(s, Number::fraction(value, end)));
    }
    let is_spelled = s.at(at).is_word();
    if s.key(at) == "point" && !s.before(at).is_word() {
        return spoken_decimals(s, at, Number::new(0, at));
    }
    if is_spelled && let Some(fraction) = spelled_fraction(s, at, false) {
        return Some(scaled_fraction(s, fraction));
    }
    let whole = if is_spelled { cardinal(s, at) } else { in_digits(s, at) };
    let Some(whole) = whole else {
        let Numeral::Ordinal(rank) = numeral(s, at)? else { return None };
        return Some(Number { ordinal: true, ..Number::new(rank, at + 1) });
    };
    if s.at(whole.end).is_symbol() && s.at(whole.end).symbol().is_ascii() && !s.at(whole.end).is('-') {
        return Some(whole);
    }
    let extended = ordinal(s, at, whole)
        .or_else(|| plus_fraction(s, at, whole))
        .or_else(|| spoken_decimals(s, at, whole))
        .or_else(|| ratio(s, at, whole));
    Some(extended.unwrap_or(whole))
}

/// The position of the next word of a number, past a hyphen.
fn next_word(s: &Sentence, at: usize) -> usize {
    at + usize::from(s.at(at).is('-') && s.at(at + 1).is_word())
}

fn in_digits(s: &Sentence, at: usize) -> Option<Number> {
    let digits = literal(s, at)?;
    match numeral(s, next_word(s, digits.end)) {
        Some(Numeral::Multiplier(_)) => continue_cardinal(s, digits),
        _ => Some(digits),
    }
}

/// A whole number in words.
pub(super) fn cardinal(s: &Sentence, at: usize) -> Option<Number> {
    let first = match numeral(s, at) {
        Some(Numeral::Cardinal(value)) => Number { room: room_after(value, s.language), ..Number::new(value, at + 1) },
        // "Millions of people" gives no figure, but "mil" and "hundert" do.
        Some(Numeral::Multiplier(factor)) if !s.key(at).ends_with('s') && s.key(at).len() > 2 => {
            let stands_alone = factor <= 1000 && (s.language != Language::English || factor != 12);
            stands_alone.then(|| Number::new(1, at))?
        }
        None if s.has(at, Tag::Article) => Number::new(1, at + 1),
        _ => return None,
    };
    continue_cardinal(s, first).filter(|number| number.end > at)
}

fn room_after(value: u64, language: Language) -> u64 {
    match value % 100 {
        _ if value == 0 => 0,
        0 if value.is_multiple_of(1000) => 1000,
        0 => 100,
        60 | 80 if language == Language::French => 20,
        10 | 70 | 90 if language == Language::French => 10,
        tens if tens >= 20 && tens.is_multiple_of(10) => 10,
        _ => 0,
    }
}

fn continue_cardinal(s: &Sentence, first: Number) -> Option<Number> {
    // The finished groups, each with its scale, largest first.
    let mut groups: Vec<(Decimal, u64)> = Vec::new();
    let mut current = first.value;
    let mut number = first;
    // Where to stop if what follows turns out to be another number: "three hundred and two hundred".
    let mut settled = first;
    for _ in 0..MOST_WORDS {
        let word = next_word(s, number.end);
        let after_and = next_word(s, s.skip_tag(word, Tag::And));
        if after_and > word && spelled_fraction(s, after_and, true).is_some() {
            break;
        }
        // "2 million 300 thousand"
        let counted = || {
            s.integer(after_and).filter(|_| matches!(numeral(s, after_and + 1), Some(Numeral::Multiplier(factor)) if factor < number.scale.max(1000) || number.scale == 100))
        };
        match numeral(s, after_and).or_else(|| counted().map(|count| Numeral::Cardinal(count.into()))) {
            Some(Numeral::Cardinal(20))
                if s.language == Language::French && current % Decimal::ONE_HUNDRED == 4.into() =>
            {
                current = current.checked_add(76.into())?;
                number.room = 20;
            }
            Some(Numeral::Cardinal(value)) if value < number.room && value > 0 => {
                if number.scale > 1 || after_and > word {
                    settled = number;
                }
                current = current.checked_add(value.into())?;
                number = Number { room: room_after(value, s.language), scale: 1, last_place: None, ..number };
            }
            Some(Numeral::Multiplier(factor)) if after_and == word && !is_cents(s, word, number) => {
                let smaller = groups.partition_point(|&(_, scale)| scale >= factor);
                let repeats = smaller > 0 && groups[smaller - 1].1 == factor;
                if repeats || (factor == 100 && current >= Decimal::ONE_HUNDRED && number.end > first.end) {
                    return Some(settled);
                }
                let count = groups.drain(smaller..).try_fold(current, |sum, (value, _)| sum.checked_add(value))?;
                let count = if count.is_zero() && number.end > first.end { Decimal::ONE } else { count };
                let last_place = first.last_place.filter(|_| groups.is_empty());
                let scaled = Number { value: count, last_place, ..number }.times(factor, word + 1)?;
                groups.push((scaled.value, factor));
                current = Decimal::ZERO;
                number = Number { room: factor, ..scaled };
            }
            _ => break,
        }
        number.end = after_and + 1;
        number.value = groups.iter().try_fold(current, |sum, (value, _)| sum.checked_add(*value))?;
    }
    Some(number)
}

/// French "cents" after digits or after the hundreds are money.
fn is_cents(s: &Sentence, word: usize, number: Number) -> bool {
    s.key(word).starts_with("cent") && (s.before(word).is_digits() || number.value % Decimal::ONE_HUNDRED >= 20.into())
}

/// "two thirds", "a quarter", "half". After a whole number, "a third" needs no "of" to be a fraction.
pub(super) fn spelled_fraction(s: &Sentence, at: usize, after_whole: bool) -> Option<Number> {
    match numeral(s, at) {
        Some(Numeral::Fraction(numerator, denominator)) => {
            return quotient(numerator.into(), denominator.into(), at + 1);
        }
        Some(Numeral::Part(2)) => return quotient(Decimal::ONE, Decimal::TWO, at + 1),
        Some(Numeral::Part(denominator) | Numeral::Ordinal(denominator @ 3..))
            if after_whole && s.language != Language::English && !s.key(at).ends_with('s') =>
        {
            return quotient(Decimal::ONE, denominator.into(), at + 1);
        }
        _ => {}
    }
    let numerator = if after_whole { short_cardinal(s, at)? } else { cardinal(s, at)? };
    let mut word = next_word(s, numerator.end);
    let is_hyphenated = word > numerator.end;
    let mut leading = 0;
    if let Some(Numeral::Cardinal(tens @ (1 | 20..))) = numeral(s, word) {
        (leading, word) = (tens, next_word(s, s.skip_tag(word + 1, Tag::And)));
    }
    let is_one = numerator.value == Decimal::ONE;
    let is_partitive = after_whole
        || super::unit::measure(s, word + 1).is_some()
        || s.has(word + 1, Tag::Of)
        || !s.at(word + 1).is_word();
    let denominator = match numeral(s, word)? {
        Numeral::Part(4) if s.has(at, Tag::Article) && s.language == Language::English => is_partitive.then_some(4)?,
        Numeral::Part(denominator) | Numeral::Ordinal(denominator) if leading == 1 && denominator < 100 => return None,
        Numeral::Part(denominator) if denominator + leading > 1 => denominator,
        Numeral::Ordinal(rank) if rank + leading < 3 => return None,
        Numeral::Ordinal(rank) if is_one => (is_partitive || !s.has(at, Tag::Article)).then_some(rank)?,
        Numeral::Ordinal(rank) if rank >= numerator.room && (is_partitive || is_hyphenated) => rank,
        _ => return None,
    };
    let denominator =
        if denominator < 100 { denominator + leading } else { denominator.checked_mul(leading.max(1))? };
    quotient(numerator.value, denominator.into(), word + 1 + usize::from(matches!(s.key(word + 1), "parte" | "partes")))
}

/// A number below a hundred, read without looking for fractions after it.
fn short_cardinal(s: &Sentence, at: usize) -> Option<Number> {
    let first = match numeral(s, at) {
        Some(Numeral::Cardinal(value)) => value,
        _ => s.has(at, Tag::Article).then_some(1)?,
    };
    let (word, room) = (next_word(s, at + 1), room_after(first, s.language));
    Some(match numeral(s, word) {
        Some(Numeral::Cardinal(units)) if units < room => Number::new(first + units, word + 1),
        _ => Number { room, ..Number::new(first, at + 1) },
    })
}

fn quotient(numerator: Decimal, denominator: Decimal, end: usize) -> Option<Number> {
    Some(Number::fraction(numerator.checked_div(denominator)?, end))
}

/// "half a million", "three quarters of a billion".
fn scaled_fraction(s: &Sentence, fraction: Number) -> Number {
    let word = s.skip_tag(s.skip_tag(next_word(s, fraction.end), Tag::Of), Tag::Article);
    match numeral(s, word) {
        Some(Numeral::Multiplier(factor)) => fraction.times(factor, word + 1).unwrap_or(fraction),
        _ => fraction,
    }
}

/// "3rd", "1er", "twenty-first".
fn ordinal(s: &Sentence, at: usize, whole: Number) -> Option<Number> {
    let ranked = |value, end| Some(Number { ordinal: true, ..Number::new(value, end) });
    if s.at(at).is_digits() {
        let is_suffix =
            s.at(whole.end).is_glued() && s.has(whole.end, Tag::OrdinalSuffix) && whole.last_place.is_none();
        return ranked(whole.value, is_suffix.then_some(whole.end + 1)?);
    }
    let word = s.skip_tag(next_word(s, whole.end), Tag::And);
    match numeral(s, word)? {
        // "A thirty second delay" is a duration.
        Numeral::Ordinal(2) if word == whole.end && s.before(at).entry.has(Tag::Article) => None,
        Numeral::Ordinal(rank) if rank < whole.room => ranked(whole.value.checked_add(rank.into())?, word + 1),
        _ => None,
    }
}

/// "2 1/4", "five and a half", "three million and a quarter", "two and a half million".
fn plus_fraction(s: &Sentence, at: usize, whole: Number) -> Option<Number> {
    let is_joined = s.has(whole.end, Tag::And) || s.key(whole.end) == "con";
    let start = if is_joined { whole.end + 1 } else { next_word(s, whole.end) };
    let start = if s.has(start, Tag::And) { next_word(s, start + 1) } else { start };
    let fraction = match written_fraction(s, start) {
        Some((value, end)) => Number::fraction(value, end),
        None if s.has(whole.end, Tag::And) || start > whole.end || s.language == Language::German => {
            spelled_fraction(s, start, true)?
        }
        None => return None,
    };
    let is_article = s.has(at, Tag::Article)
        && whole.end == at + 1
        && (numeral(s, at).is_none() || start == whole.end && s.at(start).is_digits());
    (fraction.value < Decimal::ONE && whole.value.is_integer() && !is_article).then_some(())?;
    let scaled = scaled_fraction(s, fraction);
    let sum = |part: Decimal| Some(Number::fraction(whole.value.checked_add(part)?, scaled.end));
    match (whole.scale, scaled.scale) {
        (1000.., 1) => sum(fraction.value.checked_mul(whole.scale.into())?),
        (outer, inner) if outer < inner => sum(fraction.value)?.times(inner, scaled.end),
        _ => sum(scaled.value),
    }
}

/// "three point one four", "siete con cincuenta".
fn spoken_decimals(s: &Sentence, at: usize, whole: Number) -> Option<Number> {
    (s.has(whole.end, Tag::Point) && s.at(at).is_word() && !s.has(at, Tag::Article)).then_some(())?;
    let mut digits = format!("{}.", whole.value.normalize());
    let mut end = whole.end + 1;
    let mut scale = 1;
    while s.key(end) == "oh" && digits.len() < MOST_WORDS {
        digits.push('0');
        end += 1;
    }
    while scale == 1
        && digits.len() < MOST_WORDS
        && numeral(s, end).is_some()
        && let Some(group) = cardinal(s, end)
    {
        scale = if group.scale >= 1_000_000 { group.scale } else { 1 };
        digits += &(group.value / Decimal::from(scale)).normalize().to_string();
        end = group.end;
    }
    let value = Decimal::from_str_exact(&digits).ok().filter(|_| end > whole.end + 1)?;
    let number = Number { last_place: Some(-value.scale().cast_signed()), ..Number::new(value, end) };
    if scale > 1 { number.times(scale, end) } else { Some(number) }
}

/// "two out of five", "one in ten", "uno sobre veinte", "3 fifths".
fn ratio(s: &Sentence, at: usize, whole: Number) -> Option<Number> {
    if s.at(at).is_digits()
        && let Some(Numeral::Part(denominator @ (3 | 5..))) = numeral(s, whole.end)
    {
        return quotient(whole.value, denominator.into(), whole.end + 1);
    }
    let ((), start) = s.phrase(whole.end, |meaning| matches!(meaning, Meaning::OutOf).then_some(()))?;
    let total =
        if s.at(start).is_word() { numeral(s, start).and_then(|_| cardinal(s, start))? } else { in_digits(s, start)? };
    // A one-word link has other uses: "5 in 2020", "$20 over 30 days".
    let is_year = s.at(start).span.len() == 4 && s.at(start).is_digits() && total.value != Decimal::ONE_THOUSAND;
    let is_doubtful = is_year || super::unit::measure(s, total.end).is_some() || s.before(at).is('$');
    let is_small = s.at(at).shape != Shape::Digits || whole.value < Decimal::TEN;
    let is_clear = start > whole.end + 1 || (is_small && !is_doubtful);
    let is_proper =
        whole.value < total.value || (s.at(at).is_word() && s.at(start).is_word() && s.key(whole.end) == "over");
    (is_clear && is_proper && total.value.is_integer()).then_some(())?;
    quotient(whole.value, total.value, total.end)
}
