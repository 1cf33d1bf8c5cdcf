//! Exact checks of figures: each is held against those that the other text binds to the same subject.

use nexus_claims::{Claim, Comparison, Decimal, Kind};

use crate::Rule;
use crate::read::terms::{Terms, claim_term};
use crate::read::text::Text;

/// How many of the other text's statements are searched for a figure's counterpart.
const ALIGNED: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Match {
    Agrees,
    /// Inside a range or bound that is so wide that it confirms nothing.
    Vague,
    Ambiguous,
    Differs,
    Unrelated,
}

impl Match {
    /// The objection to two figures that stand for the same thing and match like this.
    pub fn rule(self) -> Option<Rule> {
        match self {
            Self::Agrees | Self::Unrelated => None,
            Self::Vague => Some(Rule::VagueFigure),
            Self::Ambiguous => Some(Rule::AmbiguousFigure),
            Self::Differs => Some(Rule::OtherFigure),
        }
    }
}

pub(crate) fn compare(a: &Claim, b: &Claim) -> Match {
    match a.compare(b) {
        Comparison::Compatible if is_wide(a, b) || is_wide(b, a) => Match::Vague,
        Comparison::Equal | Comparison::Compatible => Match::Agrees,
        Comparison::Ambiguous => Match::Ambiguous,
        Comparison::Different => Match::Differs,
        Comparison::Incomparable => Match::Unrelated,
    }
}

/// Whether `wide` is a range or bound that reaches past half or double of the plain figure `point`.
fn is_wide(wide: &Claim, point: &Claim) -> bool {
    let (Some(limit), Some(exact)) = (wide.amount(), point.amount()) else { return false };
    if exact.from.is_some() || exact.bound.is_some() {
        return false;
    }
    let far = |a: Decimal, b: Decimal| a.abs().min(b.abs()) < a.abs().max(b.abs()) / Decimal::TWO;
    match (limit.from, limit.bound) {
        (Some(from), _) => far(from, limit.value) && far(from.saturating_mul(Decimal::TWO), limit.value),
        (None, Some(_)) if wide.kind() != point.kind() => far(limit.value, exact.value),
        (None, Some(_)) => limit.in_base(limit.value).zip(exact.in_base(exact.value)).is_none_or(|(a, b)| far(a, b)),
        (None, None) => false,
    }
}

/// A claim in its place.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub text: &'a Text,
    pub statement: usize,
    pub claim: &'a Claim,
    /// Its index among the claims of the text.
    pub index: usize,
}

/// What the other text says about a figure.
#[derive(Clone, Copy)]
pub(crate) enum Counterpart<'a> {
    /// It has the same figure, and no other that fits the subject better.
    Confirms(Placed<'a>),
    /// It has something else for the same subject.
    Disputes(Rule, Placed<'a>),
    Silent,
}

struct Candidate<'a> {
    placed: Placed<'a>,
    matched: Match,
    subject: &'a Terms,
    likeness: f32,
}

impl<'a> Placed<'a> {
    /// The figures and names of one statement.
    pub fn claims(text: &'a Text, statement: usize) -> impl Iterator<Item = Self> + Clone {
        let indices = text.statements[statement].claims.clone();
        indices.map(move |index| Self { text, statement, index, claim: &text.reading.claims[index] })
    }

    pub fn figures(text: &'a Text, statement: usize) -> impl Iterator<Item = Self> + Clone {
        Self::claims(text, statement).filter(|placed| placed.claim.is_figure())
    }

    pub fn subject(self) -> &'a Terms {
        self.text.subject(self.statement, self.index)
    }

    pub fn spelling(self) -> &'a str {
        &self.text.raw[self.claim.span.clone()]
    }

    /// The figures of `other` that this one can be compared with, among the statements that are most like it.
    fn candidates(self, subject: &Terms, other: &'a Text) -> Vec<Candidate<'a>> {
        let place = self.text.place(self.statement);
        let with_value: Terms = subject.iter().chain([claim_term(self.claim)]).collect();
        let mut statements: Vec<_> = match other.statements.len() <= 2 * ALIGNED {
            true => (0..other.statements.len()).collect(),
            false => [&with_value, self.text.terms(self.statement)]
                .into_iter()
                .flat_map(|terms| other.most_like(terms, place, ALIGNED))
                .map(|(statement, _)| statement)
                .collect(),
        };
        statements.sort_unstable();
        statements.dedup();
        let figures = statements.into_iter().flat_map(|statement| Placed::figures(other, statement));
        let matched = figures.map(|placed| (placed, compare(self.claim, placed.claim)));
        let candidate = |(placed, matched): (Placed<'a>, Match)| {
            let theirs = placed.subject();
            Candidate { placed, matched, likeness: theirs.likeness(subject), subject: theirs }
        };
        matched.filter(|&(_, matched)| matched != Match::Unrelated).map(candidate).collect()
    }

    /// Holds this figure, which is about `subject`, against `other`.
    pub fn counterpart(self, subject: &Terms, other: &'a Text) -> Counterpart<'a> {
        let candidates = self.candidates(subject, other);
        let best = |accept: &dyn Fn(&Candidate) -> bool| {
            candidates
                .iter()
                .rev()
                .filter(|candidate| accept(candidate))
                .max_by(|a, b| a.likeness.total_cmp(&b.likeness))
        };
        let opposes = |candidate: &Candidate| {
            let theirs = candidate.placed.claim;
            if matches!((self.claim.trend, theirs.trend), (Some(mine), Some(theirs)) if mine != theirs) {
                (self.claim.negated == theirs.negated).then_some(Rule::OppositeTrend)
            } else {
                // "Does not exceed 5" and "is capped at 5" agree, so only the same words make a negation a conflict.
                (self.claim.negated != theirs.negated && candidate.subject == subject).then_some(Rule::Denial)
            }
        };
        let confirming = best(&|candidate| candidate.matched == Match::Agrees && opposes(candidate).is_none());
        let to_beat = confirming.map_or(0.0, |candidate| candidate.likeness);
        let dispute = |candidate: &Candidate| match candidate.matched {
            Match::Agrees => opposes(candidate),
            _ if self.claim.negated != candidate.placed.claim.negated => None,
            // A figure that the other text gives too is not disputed by one of another kind, as a year by a percentage.
            _ if confirming.is_some() && self.claim.kind() != candidate.placed.claim.kind() => None,
            // A count with no unit is no rival to a price, nor one identifier to the next, unless the words are the same.
            _ if candidate.subject != subject && !is_like_for_like(self.claim, candidate.placed.claim) => None,
            matched => matched.rule().filter(|_| candidate.subject.nests(subject)),
        };
        // A rival that this text gives too, for a subject that fits as well, is one more item and no conflict.
        let is_also_mine = |rival: &Candidate<'a>| {
            let mine = rival.placed.candidates(rival.subject, self.text);
            rival.matched != Match::Agrees
                && mine.iter().any(|c| c.matched == Match::Agrees && c.likeness >= rival.likeness)
        };
        let rival = best(&|candidate| candidate.likeness > to_beat && dispute(candidate).is_some());
        match (rival.filter(|rival| !is_also_mine(rival)).and_then(|rival| Some((dispute(rival)?, rival))), confirming)
        {
            (Some((rule, rival)), _) => Counterpart::Disputes(rule, rival.placed),
            (None, Some(confirming)) => Counterpart::Confirms(confirming.placed),
            (None, None) => Counterpart::Silent,
        }
    }
}

/// Whether it is a figure, and more than a rank or a count in words, as in "one of the first".
pub(crate) fn is_substantial(text: &Text, claim: &Claim) -> bool {
    let has_digit = || text.raw[claim.span.clone()].contains(|c: char| c.is_ascii_digit());
    let is_small = || claim.amount().is_some_and(|amount| amount.value.abs() <= Decimal::TEN);
    let is_idiom = text.raw[claim.span.clone()].eq_ignore_ascii_case("a bit");
    claim.is_figure() && !is_idiom && (claim.kind() != Kind::Number || has_digit() || !is_small())
}

fn is_like_for_like(a: &Claim, b: &Claim) -> bool {
    a.kind() == b.kind() && a.kind() != Kind::Identifier
}

/// Whether `text` gives a figure or name that agrees with `claim`, and affirms or denies it alike.
pub(crate) fn is_stated(claim: &Claim, text: &Text, near: &Terms, place: f32) -> bool {
    let agrees = |other: &Claim| compare(claim, other) == Match::Agrees && (claim.negated || !other.negated);
    if text.statements.len() <= 2 * ALIGNED {
        return text.reading.claims.iter().any(agrees);
    }
    let by_value = text.near(&[claim_term(claim)].into_iter().collect(), place);
    let by_words = text.most_like(near, place, 2 * ALIGNED).into_iter().map(|(statement, _)| statement);
    by_value.into_iter().chain(by_words).any(|statement| text.claims(statement).iter().any(agrees))
}
