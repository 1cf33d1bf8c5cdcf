//! The figures that a calculation may start from.

use nexus_claims::{Amount, Claim, Decimal};

use super::Assertion;
use crate::read::source::Place;
use crate::read::terms::Terms;
use crate::rules::figures::Placed;

/// How many of the sources' statements are searched for operands.
pub(super) const SEARCHED: usize = 128;
/// In sources of up to this many statements, every figure may be an operand.
const SHORT_SOURCE: usize = 24;
/// How many operands are tried in pairs.
pub(super) const PAIRED: usize = 6;

/// An amount or a date that a calculation may start from.
#[derive(Clone)]
pub(super) struct Operand<'a> {
    pub figure: Placed<'a>,
    /// Where it is, unless it is in the question or the answer.
    pub place: Option<Place>,
    /// What it is about.
    pub about: Terms,
}

impl Operand<'_> {
    pub fn amount(&self) -> Option<&Amount> {
        self.figure.claim.amount()
    }

    pub fn value(&self) -> Decimal {
        self.amount().map_or(Decimal::ZERO, |amount| amount.value)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let both = self.amount().zip(other.amount());
        both.is_some_and(|(mine, theirs)| have_same_unit(mine, theirs))
    }
}

/// The figures of the sources' statements that say most about `terms`.
pub(super) fn source_operands<'a>(assertion: &Assertion<'a>, terms: &Terms) -> Vec<Operand<'a>> {
    let sources = assertion.sources;
    let mut operands = Vec::new();
    let mut places = sources.search(terms, SEARCHED);
    // "What is the total?" has no word in common with a short bill, and still means all of it.
    if assertion.is_the_answer() && sources.places().nth(SHORT_SOURCE).is_none() {
        let others: Vec<Place> = sources.places().filter(|place| !places.contains(place)).collect();
        places.extend(others);
    }
    for place in places {
        let source = sources.text(place);
        let figures = Placed::figures(source, place.statement).filter(|figure| is_point(figure.claim));
        let is_alone = figures.clone().filter(|figure| figure.claim.amount().is_some()).count() <= 1;
        for figure in figures.take(PAIRED) {
            let others = source.words(place.statement).iter().filter(|word| word.claim != Some(figure.index));
            let about = if is_alone {
                source.terms_of(others).with(source.context(place.statement))
            } else {
                figure.subject().clone()
            };
            operands.push(Operand { figure, place: Some(place), about });
        }
    }
    operands
}

pub(super) fn have_same_unit(a: &Amount, b: &Amount) -> bool {
    a.with_value(Decimal::ONE) == b.with_value(Decimal::ONE)
}

pub(super) fn is_point(claim: &Claim) -> bool {
    claim.range().is_none() && !claim.is_ordinal() && !claim.negated
}
