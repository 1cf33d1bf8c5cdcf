//! The small words around an amount that change what it says: "per month", "by" or "to", "plus tax".

use rust_decimal::Decimal;

use crate::{Amount, Claim, Comparison, Key, Word, WordClass};

/// How many words on each side of an amount can qualify it.
const REACH: usize = 6;
/// Each period with the words for it: its symbol and other nouns, then adjectives.
const PERIODS: [(&str, &[&str], &[&str]); 6] = [
    ("hour", &["h", "hour", "hr"], &["hourly"]),
    ("day", &["d", "day", "night"], &["daily", "nightly"]),
    ("week", &["wk", "week"], &["weekly"]),
    ("month", &["mo", "month"], &["monthly"]),
    ("quarter", &["quarter"], &["quarterly"]),
    ("year", &["yr", "year", "annum"], &["yearly", "annual", "annually"]),
];

const INCLUDING: [&str; 2] = ["including", "incl"];
const ON_TOP: [&str; 3] = ["plus", "excluding", "excl"];

/// What qualifies an amount.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Qualifiers {
    /// The periods that it recurs in.
    pub periods: Vec<&'static str>,
    /// Whatever else it is counted by: per dose, per user.
    pub per: Vec<Key>,
    step: Option<Step>,
    /// Whether something, such as a tax, is included or comes on top.
    includes: Option<(bool, Key)>,
}

impl Qualifiers {
    /// Whether this word is spent on saying what is included, and so is no part of the amount's subject.
    pub(crate) fn uses(&self, spelling: &str) -> bool {
        self.includes.is_some() && (is_any(spelling, &INCLUDING) || is_any(spelling, &ON_TOP))
    }
}

/// The part that an amount has in a change.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Step {
    From,
    By,
    To,
}

fn is_any(spelling: &str, words: &[&str]) -> bool {
    words.iter().any(|word| spelling.eq_ignore_ascii_case(word))
}

fn period(spelling: &str, is_noun: bool) -> Option<&'static str> {
    let found =
        PERIODS.iter().find(|(_, nouns, adjectives)| is_any(spelling, if is_noun { nouns } else { adjectives }));
    found.map(|(period, ..)| *period)
}

pub(crate) fn read(text: &str, words: &[Word], claim: &Claim) -> Option<Box<Qualifiers>> {
    let amount = claim.amount().filter(|amount| !amount.ordinal)?;
    let spelling = |word: &Word| &text[word.span.clone()];
    let is_own = |word: &&Word| word.clause == claim.clause && word.claim.is_none();
    let before = || words[..claim.words.start].iter().rev().take_while(is_own).take(REACH);
    let mut found = Qualifiers::default();
    found.periods.extend(amount.unit().and_then(|unit| period(unit.rsplit_once('/')?.1, true)));
    found.periods.extend(before().filter_map(|word| period(spelling(word), false)));

    let after = &words[claim.words.end..];
    // The count in "10 mg three times a day" does not end the dose, nor does the name in "plus VAT" end the price.
    let goes_on = |&(at, word): &(usize, &Word)| {
        is_own(&word)
            || at == 1 && word.clause == claim.clause
            || after.get(at + 1).is_some_and(|next| spelling(next) == "times")
    };
    let (mut previous, mut previous_end) = ("", claim.span.end);
    for (at, word) in after.iter().enumerate().take_while(goes_on).take(REACH) {
        let is_per =
            is_any(previous, &["per"]) || text.get(previous_end..word.span.start).is_some_and(|gap| gap.trim() == "/");
        let is_each = is_per || is_any(previous, &["a", "an", "each", "every"]);
        match period(spelling(word), false).or_else(|| period(spelling(word), true).filter(|_| is_each)) {
            Some(period) => found.periods.push(period),
            None if is_per && word.class == WordClass::Content => found.per.push(word.key.clone()),
            None if at == 1 && is_any(previous, &INCLUDING) => found.includes = Some((true, word.key.clone())),
            None if at == 1 && is_any(previous, &ON_TOP) => found.includes = Some((false, word.key.clone())),
            None => {}
        }
        (previous, previous_end) = (spelling(word), word.span.end);
    }
    found.step = before().next().filter(|_| claim.trend.is_some()).and_then(|word| match spelling(word) {
        "from" => Some(Step::From),
        "by" => Some(Step::By),
        "to" => Some(Step::To),
        _ => None,
    });
    (found != Qualifiers::default()).then(|| Box::new(found))
}

/// How two amounts compare, given how their values alone do.
pub(crate) fn compare(values: Comparison, [mine, theirs]: [(&Amount, &Qualifiers); 2]) -> Comparison {
    let ((a, mine), (b, theirs)) = (mine, theirs);
    // Units such as mg/d and mg/wk have been converted already.
    let are_rates = [a, b].iter().all(|amount| amount.unit().is_some_and(|unit| unit.contains('/')));
    let periods = mine.periods.first().zip(theirs.periods.first());
    let periods = periods.filter(|_| !are_rates && !mine.periods.iter().any(|period| theirs.periods.contains(period)));
    let is_opposed = matches!((mine.step, theirs.step), (Some(a), Some(b)) if a != b)
        || matches!((&mine.includes, &theirs.includes), (Some(a), Some(b)) if a.0 != b.0 && a.1 == b.1);
    let is_twelfth = |monthly: &Amount, yearly: &Amount| {
        monthly.unit() == yearly.unit()
            && monthly.is_point()
            && yearly.is_point()
            && monthly.value.checked_mul(Decimal::from(12)) == Some(yearly.value)
    };
    let counts_otherwise = |a: &Qualifiers, b: &Qualifiers| {
        a.per.is_empty() && !a.periods.is_empty() && b.periods.is_empty() && !b.per.is_empty()
    };
    match periods {
        _ if values.agrees() && (is_opposed || periods.is_some()) => Comparison::Different,
        _ if values.agrees() && (counts_otherwise(mine, theirs) || counts_otherwise(theirs, mine)) => {
            Comparison::Ambiguous
        }
        Some((&"month", &"year")) if is_twelfth(a, b) => Comparison::Compatible,
        Some((&"year", &"month")) if is_twelfth(b, a) => Comparison::Compatible,
        _ if is_opposed || periods.is_some() => Comparison::Incomparable,
        _ => values,
    }
}
