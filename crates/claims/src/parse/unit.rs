//! Units and currencies beside a number.

use super::Found;
use super::number::number;
use crate::lexicon::{Currency, Dimension, Meaning, Tag, Unit, currency_by_code, unit_by_symbol};
use crate::text::{Sentence, Shape};
use crate::value::UnitRef;
use crate::{Amount, Language, Name, Value};

fn listed_unit(s: &Sentence, at: usize) -> Option<(&'static Unit, usize)> {
    s.phrase(at, |meaning| if let Meaning::Unit(unit) = meaning { Some(*unit) } else { None })
}

#[inline]
fn listed_currency(s: &Sentence, at: usize) -> Option<(&'static Currency, usize)> {
    s.phrase(at, |meaning| if let Meaning::Currency(currency) = meaning { Some(*currency) } else { None })
}

/// The hundredth of a currency, with the currency that it implies.
pub(super) fn cent(s: &Sentence, at: usize) -> Option<(&'static Unit, usize)> {
    s.phrase(at, |meaning| if let Meaning::Cent(unit) = meaning { Some(*unit) } else { None })
}

/// A currency with its nationality on either side: "Hong Kong dollars", "HK$", "pesos mexicanos", "$ CAD".
pub(super) fn currency(s: &Sentence, at: usize) -> Option<(&'static Unit, usize)> {
    let may_be_nation =
        s.has(at, Tag::OpensNation) || s.at(at + 1).is_symbol() || !s.at(at + 1).entry.phrases.is_empty();
    if s.at(at).is_word() && may_be_nation {
        let mut nation = at;
        for _ in 0..3 {
            let name = s.skip(s.skip(nation + 1, '.'), '-');
            let is_stray_letter = s.key(nation) == "a" || s.key(nation) == "s" && s.before(nation).is('\'');
            let is_clear = !is_stray_letter || s.at(name).is_glued();
            if let Some((currency, end)) = listed_currency(s, name)
                && let Some(unit) = currency.of_nation(s.key(nation)).filter(|_| is_clear)
            {
                return Some((unit, end));
            }
            if !s.has(at, Tag::OpensNation) {
                break;
            }
            nation = name;
        }
    }
    let (currency, end) = listed_currency(s, at)?;
    if s.at(end).is_digits() {
        return Some((&currency.unit, end));
    }
    let start = s.skip_tag(end, Tag::Of);
    let last = if s.has(start, Tag::OpensNation) { s.skip(start + 1, '-') } else { start };
    let is_clear = s.key(last) != "a" && (s.language != Language::English || s.at(last).shape == Shape::Upper);
    if let Some(unit) = currency.of_nation(s.key(last)).filter(|_| is_clear) {
        return Some((unit, last + 1));
    }
    // A sign and a code together name the code's currency.
    let paired = listed_currency(s, end).filter(|_| s.at(at).is_symbol() != s.at(end).is_symbol());
    match paired {
        Some((_, after)) if s.at(end).is_symbol() && s.at(end).is_glued() => Some((&currency.unit, after)),
        Some((code, after)) if s.at(end).shape == Shape::Upper => Some((&code.unit, after)),
        _ => Some((&currency.unit, end)),
    }
}

/// A currency code with its scale in front, as in "MUSD" or "kEUR".
pub(super) fn scaled_code(s: &Sentence, at: usize) -> Option<(&'static Unit, u64)> {
    (s.at(at).is_word() && s.at(at).span.len() == 4).then_some(())?;
    let (scale, code) = s.written(at, at + 1).split_at_checked(1)?;
    let factor = match scale {
        "k" | "K" => 1_000,
        "T" if code == "EUR" => 1_000,
        "m" | "M" => 1_000_000,
        "B" => 1_000_000_000,
        _ => return None,
    };
    Some((currency_by_code(code)?, factor))
}

/// A unit that is not money, with "square", "cubic" and any denominator.
pub(super) fn measure(s: &Sentence, at: usize) -> Option<(UnitRef, usize)> {
    let (unit, end) = powered_unit(s, at)?;
    let rate = (matches!(unit.dimension, Dimension::Physical(_)) && (s.has(end, Tag::Per) || s.at(end).is('/')))
        .then(|| powered_unit(s, s.skip_tag(end + 1, Tag::Determiner)))
        .flatten()
        .filter(|(per, _)| !s.has(end, Tag::Binds) || s.key(end) != "a" || per.dimension.is_time())
        .and_then(|(per, end)| Some((UnitRef::Rate(Box::new(unit.per(per)?)), end)));
    Some(rate.unwrap_or((UnitRef::Listed(unit), end)))
}

fn powered_unit(s: &Sentence, at: usize) -> Option<(&'static Unit, usize)> {
    let power = |at| {
        s.phrase(at, |meaning| match meaning {
            Meaning::Square => Some('2'),
            Meaning::Cubic => Some('3'),
            _ => None,
        })
    };
    let raised = |unit: &Unit, power| unit_by_symbol(&format!("{}{power}", unit.symbol));
    if s.at(at).is_word()
        && let Some((power, next)) = power(at)
    {
        let (unit, end) = listed_unit(s, s.skip(s.skip(next, '.'), '-'))?;
        return Some((raised(unit, power)?, end));
    }
    if s.joins_digits(at, '\'') && s.glued(at + 2, '"') {
        return Some((unit_by_symbol("ft")?, at + 1));
    }
    // A tenor such as "3Y" or "90D", but not the "3D" of printers and films.
    if s.at(at).is_glued() && s.at(at).span.len() == 1 && !s.is_arithmetic {
        match (s.written(at, at + 1), s.integer(at.wrapping_sub(1))) {
            ("Y", Some(_)) => return Some((unit_by_symbol("yr")?, at + 1)),
            ("D", Some(7..)) => return Some((unit_by_symbol("d")?, at + 1)),
            _ => {}
        }
    }
    let (unit, end) = listed_unit(s, at)?;
    let caret = s.skip(end, '^');
    let trailing = match s.key(caret) {
        "2" if s.at(caret).is_glued() => Some(('2', caret + 1)),
        "3" if s.at(caret).is_glued() => Some(('3', caret + 1)),
        _ => power(end).filter(|_| s.language != Language::English || s.key(end) != "square"),
    };
    if s.is_arithmetic && matches!(s.key(at), "y" | "w" | "d") && end == at + 1 {
        return None;
    }
    let is_word = s.language == Language::English && s.key(at) == "in" && end == at + 1 && trailing.is_none();
    if is_word && !s.at(at).is_glued() && !s.before(at).is('/') && !ends_measure(s, end) {
        return None;
    }
    Some(trailing.and_then(|(power, end)| Some((raised(unit, power)?, end))).unwrap_or((unit, end)))
}

/// What may follow "in" when it means inches.
fn ends_measure(s: &Sentence, at: usize) -> bool {
    matches!(s.at(at).symbol(), '.' | ',' | ')' | ';' | '|' | '×')
        || matches!(s.key(at), "" | "x" | "tall" | "long" | "wide" | "high" | "thick" | "deep")
}

/// "pourcentage de vingt", "Prozent von 20".
pub(super) fn percentage_of(s: &Sentence, at: usize) -> Option<Found> {
    let (unit, end) = listed_unit(s, at).filter(|(unit, end)| &*unit.symbol == "%" && s.has(*end, Tag::Of))?;
    let number = number(s, end + 1).filter(|number| !number.ordinal && measure(s, number.end).is_none())?;
    (!s.has(end + 1, Tag::Article) && !s.at(number.end).is_word()).then_some(())?;
    let amount =
        Amount { last_place: number.last_place, unit: Some(UnitRef::Listed(unit)), ..Amount::exact(number.value) };
    Some(Found::new(at, number.end, Value::Amount(amount)))
}

/// A currency named without an amount: "paid in euros".
pub(super) fn named_currency(s: &Sentence, at: usize) -> Option<Found> {
    let (unit, end) = currency(s, at)?;
    let name = s.key(end - 1);
    let is_code = s.before(end).shape == Shape::Upper
        && matches!(name, "usd" | "eur" | "gbp" | "jpy" | "chf" | "cny" | "inr" | "cad" | "aud");
    let is_unmistakable =
        ["dollar", "dolar", "euro", "yen", "yuan", "renminbi", "rupee", "peso", "sterling", "ruble", "rouble"]
            .into_iter()
            .any(|stem| name.strip_prefix(stem).is_some_and(|ending| matches!(ending, "" | "s" | "es")));
    let is_in_name = s.before(end).shape == Shape::Title && s.at(end).is_capitalised();
    let is_weight = name == "peso" && s.language == Language::Spanish;
    let is_currency =
        (is_code || is_unmistakable || end > at + 1) && s.before(end).is_word() && !is_in_name && !is_weight;
    is_currency.then(|| Found::new(at, end, Value::Name(Name::listed(&unit.symbol))))
}
