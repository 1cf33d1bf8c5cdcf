//! Tries the operations by which a figure may have been worked out.

use nexus_claims::{Decimal, Kind, WordClass};

use super::operands::{Operand, PAIRED, SEARCHED, have_same_unit, is_point, source_operands};
use super::{Assertion, is_rounding_of};
use crate::read::terms::Terms;
use crate::read::words::WordList;
use crate::rules::figures::Placed;

/// What makes a percentage one that is taken off, and not added.
static OFF: WordList = WordList::new("off discount discounted reduction reduced rebate less save fell dropped");

/// An operation that gives the figure.
pub(super) struct Working<'a> {
    /// In words that the model can use: "The total of $20 + $10".
    pub spelled: String,
    pub operands: Vec<Operand<'a>>,
}

pub(super) struct Calculator<'a> {
    assertion: &'a Assertion<'a>,
    pub result: Placed<'a>,
    /// The terms of the statement and its question, without figures that may be results.
    named: Terms,
    /// The figures of the question, and the statement's other ones, which are checked in their own turn.
    given: Vec<Operand<'a>>,
    /// The sources' figures for what is named, the best first.
    sourced: Vec<Operand<'a>>,
}

impl<'a> Calculator<'a> {
    pub fn new(assertion: &'a Assertion<'a>, result: Placed<'a>) -> Self {
        let Assertion { text, statement, question, .. } = *assertion;
        let own = text.terms_of(text.words(statement).iter().filter(|word| word.claim == Some(result.index)));
        let named = assertion.terms_with_question().without(&own);
        let asked = (0..question.text.statements.len()).rev().flat_map(|at| Placed::figures(&question.text, at));
        let others = Placed::figures(text, statement).filter(|figure| figure.index != result.index);
        let mut given: Vec<Operand> = Vec::new();
        for figure in asked.take(PAIRED).chain(others.take(PAIRED)).filter(|figure| is_point(figure.claim)) {
            if given.iter().all(|known| known.figure.claim.key() != figure.claim.key()) {
                given.push(Operand { figure, place: None, about: figure.subject().clone() });
            }
        }
        Self { assertion, result, sourced: source_operands(assertion, &named), named, given }
    }

    /// Whether the result can be in the operand's unit. A record's number may lack the unit that an answer gives it.
    fn fits(&self, operand: &Operand) -> bool {
        let Some((mine, theirs)) = self.result.claim.amount().zip(operand.amount()) else { return false };
        let is_bare_number = theirs.kind() == Kind::Number
            && operand.place.is_some_and(|place| self.assertion.sources.field(place).is_some());
        have_same_unit(mine, theirs) || is_bare_number || mine.kind() == Kind::Number && theirs.kind() != Kind::Percent
    }

    /// Of `operands`, those that no other fits the named things better than.
    fn best_named(&self, operands: Vec<&Operand<'a>>) -> Vec<Operand<'a>> {
        let matched: Vec<Terms> = operands.iter().map(|operand| operand.about.common(&self.named)).collect();
        let is_outdone = |own: &Terms| matched.iter().any(|other| other.len() > own.len() && other.covers(own));
        operands
            .into_iter()
            .zip(&matched)
            .filter(|(_, own)| !is_outdone(own))
            .map(|(operand, _)| operand.clone())
            .collect()
    }

    /// The sources' figures in the result's unit, for the things that are named.
    fn parts(&self) -> Vec<Operand<'a>> {
        let mut parts = self.best_named(self.sourced.iter().filter(|operand| self.fits(operand)).collect());
        if let Some(first) = parts.first().cloned() {
            parts.retain(|part| part.is_like(&first));
        }
        parts.sort_by_key(|part| (part.place, part.figure.index));
        parts
    }

    fn counts(&self) -> impl Iterator<Item = &Operand<'a>> + Clone {
        self.given
            .iter()
            .filter(|count| matches!(count.figure.claim.kind(), Kind::Number | Kind::Duration | Kind::Quantity))
    }

    pub fn has_counts(&self) -> bool {
        self.counts().next().is_some()
    }

    /// The count that is given of a part's own thing: the 2 in "2 lamps and a bulb".
    fn count_of(&self, part: &Operand) -> Option<&Operand<'a>> {
        self.counts().find(|count| {
            let Placed { text, claim, .. } = count.figure;
            let after = text.reading.words[claim.words.end..].iter().take(2);
            let counted = text.terms_of(after.take_while(|word| word.class == WordClass::Content));
            claim.kind() == Kind::Number && counted.shared(&part.about) > 0
        })
    }

    pub fn total(&self, as_average: bool) -> Option<(Decimal, Working<'a>)> {
        let parts = self.parts();
        // With as many parts as were searched for, there may be more.
        if parts.len() < 2 || parts.len() >= SEARCHED {
            return None;
        }
        let (mut sum, mut terms) = (Decimal::ZERO, Vec::new());
        for part in &parts {
            let count = self.count_of(part).filter(|_| !as_average);
            sum = sum.checked_add(part.value().checked_mul(count.map_or(Decimal::ONE, Operand::value))?)?;
            let times = count.map(|count| format!("{} × ", count.figure.spelling())).unwrap_or_default();
            terms.push(times + part.figure.spelling());
        }
        if as_average {
            let spelled = format!("The average of {}", terms.join(", "));
            return Some((sum / Decimal::from(parts.len()), Working { spelled, operands: parts }));
        }
        Some((sum, Working { spelled: format!("The total of {}", terms.join(" + ")), operands: parts }))
    }

    /// The sum of the list that comes before the statement, whose items are checked in their own turn.
    pub fn total_of_list(&self) -> Option<Working<'a>> {
        let Placed { text, statement, .. } = self.result;
        let mut items = Vec::new();
        for earlier in
            (statement.saturating_sub(SEARCHED)..statement).rev().take_while(|&at| text.statements[at].is_listed())
        {
            let operands =
                Placed::figures(text, earlier).map(|figure| Operand { figure, place: None, about: Terms::default() });
            items.push(operands.filter(|operand| self.fits(operand)).last()?);
        }
        let sum =
            items.iter().try_fold(Decimal::ZERO, |sum, item| sum.checked_add(item.value())).filter(|_| items.len() > 1);
        let spelled: Vec<&str> = items.iter().rev().map(|item| item.figure.spelling()).collect();
        self.found(sum, format!("The total of {}", spelled.join(" + ")), &items.iter().collect::<Vec<_>>())
    }

    fn found(&self, value: Option<Decimal>, spelled: String, operands: &[&Operand<'a>]) -> Option<Working<'a>> {
        let operands = operands.iter().map(|&operand| operand.clone()).collect();
        is_rounding_of(self.result.claim, value?).then_some(Working { spelled, operands })
    }

    /// The operands that are tried in pairs.
    fn near(&self) -> Vec<Operand<'a>> {
        let mut near = self.given.clone();
        for kind in [Kind::Money, Kind::Number, Kind::Percent, Kind::Duration, Kind::Quantity, Kind::Date] {
            let of_kind = self.sourced.iter().filter(|operand| operand.figure.claim.kind() == kind).collect();
            near.extend(self.best_named(of_kind).into_iter().take(PAIRED));
        }
        near
    }

    /// A rate times one or two counts, or a whole shared among a count.
    pub fn product(&self) -> Option<Working<'a>> {
        let near = self.near();
        let is_count = |count: &&Operand| {
            let is_countable = matches!(count.figure.claim.kind(), Kind::Number | Kind::Duration | Kind::Quantity);
            is_countable && (count.place.is_none() || self.assertion.is_the_answer())
        };
        let counts: Vec<&Operand> = near.iter().filter(is_count).collect();
        for rate in near.iter().filter(|rate| self.fits(rate)) {
            let others = || {
                counts
                    .iter()
                    .copied()
                    .filter(|count| !std::ptr::eq(*count, rate) && count.place.or(rate.place).is_some())
            };
            for (at, count) in others().enumerate() {
                let (rate_words, count_words) = (rate.figure.spelling(), count.figure.spelling());
                let product = rate.value().checked_mul(in_periods_of(rate, count));
                let mut working = self.found(product, format!("{count_words} times {rate_words}"), &[rate, count]);
                let share = rate.value().checked_div(count.value());
                working = working
                    .or_else(|| self.found(share, format!("{rate_words} divided by {count_words}"), &[rate, count]));
                for second in others().skip(at + 1).filter(|second| second.place.is_none()) {
                    let value = product.and_then(|product| product.checked_mul(in_periods_of(rate, second)));
                    let spelled = format!("{count_words} times {} times {rate_words}", second.figure.spelling());
                    working = working.or_else(|| self.found(value, spelled, &[rate, count, second]));
                }
                if working.is_some() {
                    return working;
                }
            }
        }
        None
    }

    /// Every two different operands of which at least one is from a source.
    pub fn in_pairs(&self, work: impl Fn(&Operand<'a>, &Operand<'a>) -> Option<Working<'a>>) -> Option<Working<'a>> {
        let near = self.near();
        let pairs = near.iter().flat_map(|a| near.iter().map(move |b| (a, b)));
        pairs.filter(|(a, b)| !std::ptr::eq(*a, *b) && a.place.or(b.place).is_some()).find_map(|(a, b)| work(a, b))
    }

    pub fn difference(&self) -> Option<Working<'a>> {
        self.in_pairs(|a, b| {
            let spelled = format!("The difference between {} and {}", a.figure.spelling(), b.figure.spelling());
            let difference = a.value().checked_sub(b.value()).filter(|_| a.is_like(b) && self.fits(a));
            self.found(difference, spelled, &[a, b])
        })
    }

    pub fn percentage(&self) -> Option<Working<'a>> {
        self.in_pairs(|a, b| {
            let (first, second) = (a.figure.spelling(), b.figure.spelling());
            if self.result.claim.kind() == Kind::Percent && a.is_like(b) && a.figure.claim.kind() != Kind::Percent {
                let share = a.value().checked_div(b.value())?.checked_mul(Decimal::ONE_HUNDRED)?;
                let change = share.checked_sub(Decimal::ONE_HUNDRED)?.abs();
                let as_share = self.found(Some(share), format!("{first} as a share of {second}"), &[a, b]);
                return as_share
                    .or_else(|| self.found(Some(change), format!("The change from {second} to {first}"), &[a, b]));
            }
            if b.figure.claim.kind() != Kind::Percent || !self.fits(a) {
                return None;
            }
            let part = a.value().checked_mul(b.value())? / Decimal::ONE_HUNDRED;
            let words = b.figure.text.words(b.figure.statement);
            let whole = match b.figure.text.has_any(words, &OFF) {
                true => self.found(a.value().checked_sub(part), format!("{first} less {second}"), &[a, b]),
                false => self.found(a.value().checked_add(part), format!("{first} plus {second}"), &[a, b]),
            };
            whole.or_else(|| self.found(Some(part), format!("{second} of {first}"), &[a, b]))
        })
    }
}

/// A count, with years as months where the rate is monthly.
fn in_periods_of(rate: &Operand, count: &Operand) -> Decimal {
    let is_years = count.figure.claim.kind() == Kind::Duration && count.figure.claim.canonical().ends_with('Y');
    let months = count.value().saturating_mul(12.into());
    if is_years && rate.figure.claim.period() == Some("month") { months } else { count.value() }
}
