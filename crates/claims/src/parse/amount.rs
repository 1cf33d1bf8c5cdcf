//! A number with everything around it: sign, unit, smaller units, range, bound and hedge.

use rust_decimal::Decimal;

use super::compound::{numeral, numeral_in};
use super::number::{Number, number, spelled_fraction};
use super::unit::{cent, currency, measure, scaled_code};
use super::{Found, date, identifier, period, time};
use crate::lexicon::{Meaning, Numeral, Tag, Unit, currency_by_code, unit_by_symbol};
use crate::text::{Sentence, Shape};
use crate::value::UnitRef;
use crate::{Amount, Bound, Kind, Language, Value};

/// How many tokens around an amount may say what it measures.
const CUE_REACH: usize = 12;

/// One signed number with its unit.
#[derive(Clone)]
struct Term {
    number: Number,
    unit: Option<UnitRef>,
    /// Another meaning of the unit, with the factor that it applies to the number.
    other_unit: Option<(Option<&'static Unit>, u64)>,
    end: usize,
}

pub(super) fn amount(s: &Sentence, at: usize) -> Option<Found> {
    let (mut bound, hedged, start) = if s.at(at).is_digits() { (None, false, at) } else { qualifiers(s, at) };
    let opens_range = s.has(start, Tag::Between) || s.has(start, Tag::From);
    let first_at = start + usize::from(opens_range);
    let first = term(s, first_at)?;
    if first_at > at && s.at(first_at).is_digits() && is_read_otherwise(s, first_at) {
        return None;
    }
    let (from, mut term) = match range(s, first_at, &first) {
        Some((from, last)) => (Some(from), last),
        None if opens_range || is_no_figure(s, start, &first) => return None,
        None => (None, first),
    };
    if from.is_none()
        && let Some(year) = period::bare_year(s, start, &term.number).filter(|_| term.unit.is_none())
    {
        // A bound or hedge before a year is left to the words around it.
        return (start == at).then_some(year);
    }
    // "Over three years" mostly means during them.
    let is_during = s.key(at) == "over" && s.key(at.wrapping_sub(1)) != "for";
    if is_during && term.unit.as_ref().is_some_and(|unit| unit.dimension.is_time()) && s.key(term.end) != "old" {
        return None;
    }
    if bound.is_none()
        && let Some((trailing, end)) = trailing_bound(s, term.end)
    {
        (bound, term.end) = (Some(trailing), end);
    }
    let Number { value, last_place, fraction, ordinal, other_value, .. } = term.number;
    let bound = bound.filter(|_| from.is_none());
    let amount = Amount { value, from, bound, hedged, ordinal, fraction, last_place, unit: term.unit };
    // Accounts put a loss in brackets. After a noun, brackets only make an aside.
    let opener = at.wrapping_sub(1);
    let follows_verb = matches!(s.key(opener.wrapping_sub(1)), "was" | "is" | "were" | "of" | ":" | "|");
    if follows_verb
        && s.at(opener).is('(')
        && s.at(term.end).is(')')
        && amount.kind() == Kind::Money
        && amount.is_point()
    {
        let loss = Amount { value: -amount.value, ..amount.clone() };
        return Some(Found::new(at, term.end, Value::Amount(loss)).or(Some(Value::Amount(amount))));
    }
    let alternative = match (other_value, term.other_unit) {
        (Some(value), _) if from.is_none() => Some(Amount { value, last_place: None, ..amount.clone() }),
        (_, Some((unit, factor))) => term.number.times(factor, term.end).map(|number| Amount {
            value: number.value,
            from: from.and_then(|from| from.checked_mul(factor.into())),
            last_place: number.last_place.or(last_place),
            unit: unit.map(UnitRef::Listed),
            ..amount.clone()
        }),
        _ => None,
    };
    Some(Found::new(at, term.end, Value::Amount(amount)).or(alternative.map(Value::Amount)))
}

fn is_read_otherwise(s: &Sentence, at: usize) -> bool {
    date::date(s, at)
        .or_else(|| time::time(s, at))
        .or_else(|| period::period(s, at))
        .or_else(|| identifier::version(s, at))
        .is_some()
}

fn qualifiers(s: &Sentence, at: usize) -> (Option<Bound>, bool, usize) {
    let (mut bound, mut hedged, mut start) = (None, false, at);
    for _ in 0..3 {
        let qualifier = s.phrase(start, |meaning| match meaning {
            Meaning::Bound(bound) => Some(Some(*bound)),
            Meaning::Hedge => Some(None),
            _ => None,
        });
        // The ">" of an arrow or a closing tag compares nothing.
        let is_markup = s.glued(start, '>')
            && (matches!(s.before(start).symbol(), '-' | '=' | '>') || s.before(start).span.len() > 1);
        let Some((found, end)) = qualifier.filter(|_| !is_markup) else { break };
        (bound, hedged) = (bound.or(found), hedged || found.is_none());
        start = if s.is_abbreviation(end - 1) { s.skip(end, '.') } else { end };
    }
    (bound, hedged, start)
}

fn trailing_bound(s: &Sentence, at: usize) -> Option<(Bound, usize)> {
    let next = s.at(at + 1);
    let is_sum = s.is_arithmetic || next.is_digits() || (next.is_glued() && next.is_word());
    if s.glued(at, '+') && !is_sum {
        return Some((Bound::AtLeast, at + 1));
    }
    s.phrase(at, |meaning| if let Meaning::TrailingBound(bound) = meaning { Some(*bound) } else { None })
}

/// Articles, "one" as a pronoun, "the second half", "First, …".
fn is_no_figure(s: &Sentence, at: usize, term: &Term) -> bool {
    if !s.at(at).is_word() {
        return false;
    }
    let (previous, next) = (s.before(at), s.at(at + 1));
    let is_single_word = term.number.end == at + 1;
    if s.has(at, Tag::Article) && is_single_word {
        // "A day" after a figure or "twice" is a rate, and "a second time" is no duration.
        let is_rate = s.language == Language::English
            && !previous.entry.has(Tag::Function)
            && !previous.is(',')
            && is_after_figure(s, at);
        let is_rank = numeral(s, at + 1).is_some() && s.at(at + 2).is_word() && !s.has(at + 2, Tag::Function);
        let is_alone = s.tokens.len() <= 2 && numeral(s, at).is_some();
        return !is_alone
            && (term.unit.is_none() || is_rate || is_rank || s.key(at + 1).len() <= 2 || next.is_symbol());
    }
    if term.unit.is_some() || !is_single_word {
        return false;
    }
    match numeral(s, at) {
        Some(Numeral::Cardinal(1)) if s.language == Language::English => {
            let is_subject = matches!(
                s.key(at + 1),
                "of" | "another" | "can" | "could" | "might" | "must" | "should" | "may" | "who" | "that"
            );
            is_subject
                || s.at(at).possessive
                || previous.entry.has(Tag::Determiner)
                || previous.entry.has(Tag::Negation)
        }
        Some(Numeral::Ordinal(_)) => {
            (at == 0 && next.is(','))
                || previous.entry.has(Tag::Per) && !previous.entry.has(Tag::Article)
                || s.key(at.wrapping_sub(1)) == "at" && s.key(at) == "first"
        }
        Some(Numeral::Part(_)) => {
            previous.entry.has(Tag::Determiner) && s.language == Language::English
                || matches!(previous.entry.numeral, Some(Numeral::Ordinal(_)))
                || s.glued(at + 1, '-')
                || (s.language == Language::Spanish && s.key(at).starts_with("medi") && at > 0)
        }
        _ => false,
    }
}

fn is_after_figure(s: &Sentence, at: usize) -> bool {
    (at.saturating_sub(3)..at).any(|earlier| {
        s.at(earlier).is_digits()
            || numeral(s, earlier).is_some()
            || matches!(s.key(earlier), "once" | "twice" | "times")
    })
}

/// The lower end and the last term of a range that starts with `first`.
fn range(s: &Sentence, at: usize, first: &Term) -> Option<(Decimal, Term)> {
    let opener = at.wrapping_sub(1);
    let is_dash = s.at(first.end).is('-') && !s.is_arithmetic;
    let is_linked = s.has(first.end, Tag::To) || (s.has(opener, Tag::Between) && s.has(first.end, Tag::And));
    (is_dash || is_linked).then_some(())?;
    // "Rose from 5 to 10" gives two values, not a range.
    let is_change = s.has(opener, Tag::From)
        && (at.saturating_sub(CUE_REACH / 2)..at).any(|earlier| s.at(earlier).entry.trend.is_some());
    let last = term(s, first.end + 1).filter(|last| !is_no_figure(s, first.end + 1, last))?;
    let same_unit =
        first.unit.is_none() || first.unit == last.unit || (last.unit.is_none() && first.end == first.number.end);
    let is_years = last.unit.is_none() && period::bare_year(s, at, &first.number).is_some();
    let is_rank = first.number.ordinal || last.number.ordinal;
    let is_other = is_read_otherwise(s, first.end + 1);
    (same_unit && !is_years && !is_rank && !is_other && !is_change).then_some(())?;
    // "5 to 10 million" scales both ends, "500 to 2 million" only one.
    let scaled = first.number.value.checked_mul(last.number.scale.into()).filter(|_| first.number.scale == 1);
    let from = scaled.filter(|&from| from < last.number.value).unwrap_or(first.number.value);
    let unit = last.unit.clone().or_else(|| first.unit.clone());
    (from < last.number.value).then_some((from, Term { unit, ..last }))
}

fn term(s: &Sentence, at: usize) -> Option<Term> {
    if s.language == Language::German
        && let Some(term) = german_hours(s, at)
    {
        return Some(term);
    }
    let (mut negative, mut start) = sign(s, at);
    if let Some(term) = in_scaled_code(s, start, negative) {
        return Some(term);
    }
    let prefix = leading_currency(s, start);
    if let Some((_, end)) = prefix {
        let (inner_negative, after) = if s.glued(end, '-') { (true, end + 1) } else { (false, end) };
        (negative, start) = (negative || inner_negative, after);
    }
    let mut number = number(s, start)?;
    let mut other_unit = None;
    if !s.at(start).is_word()
        && let Some(factor) = short_scale(s, number.end, prefix.is_some())
    {
        if s.written(number.end, number.end + 1) == "m" && prefix.is_none() && currency(s, number.end + 1).is_none() {
            other_unit = (s.language == Language::English).then_some((None, factor));
        } else {
            number = number.times(factor, number.end + 1)?;
        }
    }
    let mut term = Term { number, unit: prefix.map(|(unit, _)| UnitRef::Listed(unit)), other_unit, end: number.end };
    if !number.ordinal {
        match prefix {
            Some(_) => restate_currency(s, &mut term),
            None => add_unit(s, start, &mut term),
        }
        add_smaller_units(s, &mut term);
        let is_degrees = term.unit.as_deref().is_some_and(|unit| unit.symbol.starts_with("deg"));
        if is_degrees && s.key(term.end) == "below" && s.key(term.end + 1) == "zero" {
            (negative, term.end) = (true, term.end + 2);
        }
    }
    if negative {
        term.number.value = -term.number.value;
        term.number.other_value = term.number.other_value.map(|value| -value);
    }
    Some(term)
}

/// "30 MUSD", "kEUR 5".
fn in_scaled_code(s: &Sentence, at: usize, negative: bool) -> Option<Term> {
    let (number, (unit, factor), end) = match scaled_code(s, at) {
        Some(code) => number(s, at + 1).map(|number| (number, code, number.end))?,
        None => number(s, at).and_then(|number| Some((number, scaled_code(s, number.end)?, number.end + 1)))?,
    };
    let number = Number { other_value: None, ..number.times(factor, number.end)? };
    let number = Number { value: if negative { -number.value } else { number.value }, ..number };
    Some(Term { number, unit: Some(UnitRef::Listed(unit)), other_unit: None, end })
}

fn sign(s: &Sentence, at: usize) -> (bool, usize) {
    let (token, previous) = (s.at(at), s.before(at));
    if !(token.is('-') || token.is('+') || token.entry.has(Tag::Minus)) {
        return (false, at);
    }
    let after_operand = previous.is_digits() || matches!(previous.symbol(), ')' | '%');
    let is_sign = if token.is_word() {
        !after_operand && previous.entry.numeral.is_none()
    } else {
        let is_joined = token.is_glued() && (previous.is_word() || previous.is('-'));
        let is_listed = !token.is_glued() && !s.is_arithmetic && token.is('-') && s.before(at.wrapping_sub(1)).is('-');
        s.at(at + 1).is_glued() && !s.at(at + 1).is_word() && !is_joined && (!after_operand || is_listed)
    };
    if is_sign { (!token.is('+'), at + 1) } else { (false, at) }
}

/// A sign or code before the number. Names such as "real" or "won" only ever follow it.
fn leading_currency(s: &Sentence, at: usize) -> Option<(&'static Unit, usize)> {
    (!s.at(at).is_digits()).then_some(())?;
    let (unit, end) = currency(s, at)?;
    let is_short = s.key(end - 1).len() <= 3
        && (s.before(end).is_capitalised() || s.key(end - 1).eq_ignore_ascii_case(&unit.symbol));
    let end =
        if s.before(end).is_word() && !s.at(end + 1).is_glued() || s.key(at) == "rs" { s.skip(end, '.') } else { end };
    ((s.before(end).is_symbol() || is_short)
        && (!s.at(end).is_word() || s.before(end).is('$') && numeral(s, end).is_some()))
    .then_some((unit, end))
}

/// The factor of the k, M, B or T after digits.
fn short_scale(s: &Sentence, at: usize, is_money: bool) -> Option<u64> {
    let token = s.at(at);
    // In algebra a small letter is a variable.
    (is_money || !s.is_arithmetic || token.shape != Shape::Lower || s.key(at) != "b").then_some(())?;
    (token.is_word() && token.span.len() <= 2 && !(s.at(at + 1).is_glued() && s.at(at + 1).is_digits()))
        .then_some(())?;
    let is_close = token.is_glued() || is_money || currency(s, at + 1).is_some();
    match s.written(at, at + 1) {
        "k" => Some(1_000),
        "K" if is_close => Some(1_000),
        "M" => Some(1_000_000),
        "m" if is_close && !s.glued(at + 1, '/') && !s.glued(at + 1, '²') || is_money => Some(1_000_000),
        "MM" | "mm" if is_money => Some(1_000_000),
        "B" | "b" if is_close => Some(1_000_000_000),
        "T" if is_close => Some(1_000_000_000_000),
        "t" if is_money => Some(1_000_000_000_000),
        _ => None,
    }
}

/// "$5 CAD", "$5 million dollars".
fn restate_currency(s: &Sentence, term: &mut Term) {
    let Some((unit, end)) =
        currency(s, term.end).filter(|(_, end)| s.before(*end).is_word() && !s.at(*end).is_digits())
    else {
        return;
    };
    let is_same = term.unit.as_deref() == Some(unit);
    let is_specific = term.unit.as_deref().is_some_and(|sign| &*sign.symbol == "USD")
        && (end > term.end + 1 || s.at(term.end).shape == Shape::Upper);
    if is_same || is_specific {
        (term.unit, term.end) = (Some(UnitRef::Listed(unit)), end);
    }
}

fn add_unit(s: &Sentence, start: usize, term: &mut Term) {
    let number = term.number;

    let mut at = number.end;
    let closer = match s.at(at).symbol() {
        '(' => Some(')'),
        '[' => Some(']'),
        '{' => Some('}'),
        '<' => Some('>'),
        _ => None,
    };
    if closer.is_some()
        || (s.at(at).is('-') && s.at(at + 1).is_word() && s.at(at).is_glued() == s.at(at + 1).is_glued())
        || s.has(at, Tag::Intensifier)
    {
        at += 1;
    } else if number.fraction {
        at = s.skip_tag(s.skip_tag(at, Tag::Of), Tag::Article);
    } else if number.scale >= 1000 && s.language != Language::English {
        at = s.skip_tag(s.skip(at, '.'), Tag::Of);
    }
    // A sign glued to the next number belongs to that one.
    let money =
        currency(s, at).filter(|&(_, end)| !(s.at(end).is_digits() && s.at(end).is_glued() && !s.at(at).is_glued()));
    let leads_next = s.language == Language::English && s.at(at).is_symbol() && !s.at(at).is_glued();
    let money = money.filter(|&(_, end)| !(leads_next && s.at(end).is_digits()));
    // "Euro cents" are cents.
    let money = money.filter(|&(_, end)| cent(s, at).is_none_or(|(_, cents_end)| cents_end <= end));
    let (unit, end) = match (money, measure(s, at)) {
        (Some((money, end)), Some((weight, weight_end))) if end == weight_end => {
            let (unit, other) = pounds(s, start, number, money, weight);
            term.other_unit = other.map(|unit| (Some(unit), 1));
            (unit, end)
        }
        (Some((money, end)), measured) if measured.as_ref().is_none_or(|(_, other)| *other < end) => {
            (UnitRef::Listed(money), end)
        }
        (_, Some(measured)) => measured,
        _ => {
            let Some((unit, end)) = cent(s, at) else { return };
            let (unit, end) = currency(s, end + 1).filter(|_| s.has(end, Tag::Of)).unwrap_or((unit, end));
            term.number =
                Number { value: number.value / Decimal::ONE_HUNDRED, last_place: None, other_value: None, ..number };
            (UnitRef::Listed(unit), end)
        }
    };
    if closer.is_none_or(|closer| s.at(end).is(closer)) {
        (term.unit, term.end) = (Some(unit), end + usize::from(closer.is_some()));
    }
}

/// Pounds are money or weight. The words around them decide, or else both readings stay.
fn pounds(
    s: &Sentence,
    at: usize,
    number: Number,
    money: &'static Unit,
    weight: UnitRef,
) -> (UnitRef, Option<&'static Unit>) {
    let cued = |tag| (at.saturating_sub(CUE_REACH)..number.end + CUE_REACH).any(|near| s.has(near, tag));
    if cued(Tag::WeightCue) || s.has(number.end + 1, Tag::Of) || s.glued(number.end, '-') {
        (weight, None)
    } else if cued(Tag::MoneyCue) || number.scale > 1000 {
        (UnitRef::Listed(money), unit_by_symbol("lb"))
    } else {
        (weight, currency_by_code("GBP"))
    }
}

/// "3 dollars and 50 cents", "5 ft 10 in", "1 hour, 30 minutes", "an hour and a half".
fn add_smaller_units(s: &Sentence, term: &mut Term) {
    while term.unit.is_some()
        && term.number.value.is_integer()
        && let Some(extended) = with_smaller_unit(s, term)
    {
        *term = extended;
    }
}

fn with_smaller_unit(s: &Sentence, term: &Term) -> Option<Term> {
    let unit = term.unit.as_deref()?;
    let is_joined = s.has(term.end, Tag::And) || matches!(s.key(term.end), "con" | "with");
    let start = if unit.dimension.is_time() { s.skip(term.end, ',') } else { term.end } + usize::from(is_joined);
    // After a comma, "a day" starts another item.
    (s.at(start).is_digits() || s.at(start).is_word() && !(s.before(start).is(',') && s.has(start, Tag::Article)))
        .then_some(())?;
    let sum = |whole: Decimal, part: Decimal, unit: UnitRef, end| {
        let number = Number::new(whole.checked_add(part)?, term.number.end);
        Some(Term { number, unit: Some(unit), other_unit: None, end })
    };
    if is_joined
        && let Some(part) = spelled_fraction(s, start, true).filter(|part| part.value < Decimal::ONE)
        && measure(s, s.skip_tag(s.skip_tag(part.end, Tag::Of), Tag::Article)).is_none()
    {
        return sum(term.number.value, part.value, term.unit.clone()?, part.end);
    }
    let part = number(s, start).filter(|part| !part.ordinal && !part.value.is_zero())?;
    if unit.is_money() {
        let is_last = term.end > term.number.end
            && matches!(s.at(part.end).symbol(), '.' | '!' | '?')
            && !s.is_arithmetic
            && s.tokens.len() <= part.end + 1;
        let end = cent(s, part.end).map(|(_, end)| end).or(is_last.then_some(part.end))?;
        let cents = part.whole().filter(|&cents| cents < 100)?;
        return sum(term.number.value, Decimal::new(cents.into(), 2), term.unit.clone()?, end);
    }
    let (smaller, end) = match (&*unit.symbol, s.key(part.end)) {
        ("ft", "in" | "\"") => (UnitRef::Listed(unit_by_symbol("in")?), part.end + 1),
        ("h", "m") => (UnitRef::Listed(unit_by_symbol("min")?), part.end + 1),
        _ => measure(s, part.end)?,
    };
    let adds_up = unit.dimension.is_time()
        || matches!((&*unit.symbol, &*smaller.symbol), ("ft", "in") | ("lb", "oz") | ("st", "lb"));
    (adds_up && unit.measures_same(&smaller)).then_some(())?;
    (smaller.convert(part.value, unit)? < Decimal::ONE && *unit != *smaller).then_some(())?;
    sum(unit.convert(term.number.value, &smaller)?, part.value, smaller, end)
}

/// "eine Viertelstunde", "Dreiviertelstunde".
fn german_hours(s: &Sentence, at: usize) -> Option<Term> {
    let word = s.skip_tag(at, Tag::Article);
    let (numerator, denominator) = match numeral_in(s.key(word).strip_suffix("stunde")?, s.language)? {
        Numeral::Part(denominator) => (1, denominator),
        Numeral::Fraction(numerator, denominator) => (numerator, denominator),
        _ => return None,
    };
    let number = Number::new(Decimal::from(numerator).checked_div(denominator.into())?, word + 1);
    Some(Term { number, unit: unit_by_symbol("h").map(UnitRef::Listed), other_unit: None, end: word + 1 })
}
