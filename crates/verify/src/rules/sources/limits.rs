//! `limit-applied` and `limit-misapplied`: a source's "within 30 days", in the case of a user who asks about 45.

use std::cmp::Ordering;

use nexus_claims::{Bound, Claim, Decimal, Kind};

use super::{Assertion, Doubt, NEAREST, StatementCheck};
use crate::read::question::Question;
use crate::read::source::{Place, Sources};
use crate::read::terms::claim_term;
use crate::read::text::Text;
use crate::read::words::WordList;
use crate::rules::figures::Placed;
use crate::{Rule, Support};

static CEILINGS: WordList = WordList::new("within maximum max limit limited cap capped");
static FLOORS: WordList = WordList::new("minimum min");
/// Words that turn a question round, so that "yes" means outside the limit.
static OUTSIDE: WordList = WordList::new("late exceed exceeds expired missed too");

/// A limit of the sources, applied to a figure of the question.
struct Applied<'a> {
    own: &'a Claim,
    limit: Placed<'a>,
    place: Place,
    is_inside: bool,
    /// Whether what the source's statement speaks of holds for the user.
    holds: bool,
}

impl Applied<'_> {
    fn working(&self, question: &Question) -> String {
        let side = if self.is_inside { "inside" } else { "outside" };
        format!(
            "Yours is {}, which is {side} the limit of {}.",
            &question.text.raw[self.own.span.clone()],
            self.limit.spelling()
        )
    }

    fn doubt(&self, span: &nexus_claims::Span, question: &Question, sources: &Sources) -> Doubt {
        let limit = sources.excerpt(self.place.source, &self.limit.claim.span);
        Doubt::new(Rule::LimitMisapplied, span, [limit]).because(self.working(question))
    }
}

pub(super) fn check_yes_or_no(says_yes: bool, question: &Question, sources: &Sources, check: &mut StatementCheck) {
    let Some(applied) = apply(question, sources) else { return };
    check.workings.push(applied.working(question));
    check.closest = Some(applied.place);
    let asked = question.text.topic_of(question.words());
    let rest = asked.without(&sources.terms(applied.place));
    let is_plain =
        !question.words().iter().any(|word| word.negated) && !question.text.has_any(question.words(), &OUTSIDE);
    // Another statement may have its own rule for the thing that is asked about.
    if !is_plain || rest.iter().any(|term| sources.has_term(term)) {
        return;
    }
    if says_yes != applied.holds {
        check.doubts.push(applied.doubt(&check.span, question, sources));
    } else if 2 * rest.len() <= asked.len() || !says_yes {
        check.support = Some(Support::LimitApplied);
    }
}

/// Checks `figure` if it is the user's own, and a source has a limit for it. Says whether it is.
pub(super) fn check_figure(assertion: &Assertion, figure: Placed, check: &mut StatementCheck) -> bool {
    let Assertion { text, statement, question, sources, .. } = *assertion;
    if question.is_news(text, figure.claim) {
        return false;
    }
    let Some(applied) = apply(question, sources).filter(|applied| applied.own.key() == figure.claim.key()) else {
        // The user's own figure is no claim about the sources, unless the question asks whether it is right.
        let is_asked = question.topic.has(claim_term(figure.claim));
        return if is_asked { question.wants_figure() } else { question.circumstances().is_some() };
    };
    check.workings.push(applied.working(question));
    let clause = || text.words(statement).iter().filter(|word| word.clause == figure.claim.clause);
    let speaks_of_rule = text.topic_of(clause()).shared(&sources.terms(applied.place).common(&question.topic)) > 0;
    let affirms = !clause().any(|word| word.negated || text.is(word, &OUTSIDE));
    if speaks_of_rule
        && affirms
        && !applied.holds
        && !text.is_negative(statement)
        && !mentions(text, statement, applied.limit.claim)
    {
        check.doubts.push(applied.doubt(&assertion.span(), question, sources));
    }
    true
}

fn mentions(text: &Text, statement: usize, limit: &Claim) -> bool {
    let value = |claim: &Claim| claim.amount().map(|amount| amount.value);
    text.claims(statement).iter().any(|claim| value(claim) == value(limit))
}

/// The one limit that the sources' most fitting statement sets for a figure of the question.
fn apply<'a>(question: &'a Question, sources: &'a Sources) -> Option<Applied<'a>> {
    let is_own_case = |claim: &&Claim| {
        claim.amount().is_some() && claim.range().is_none() && claim.bound().is_none() && !claim.is_ordinal()
    };
    let own_figures: Vec<&Claim> = question.text.reading.claims.iter().filter(is_own_case).take(NEAREST).collect();
    if own_figures.is_empty() {
        return None;
    }
    for place in sources.search(&question.text.topic_of(question.words()), NEAREST) {
        let source = sources.text(place);
        let mut found = Vec::new();
        for limit in Placed::figures(source, place.statement) {
            let Some(bound) = bound(limit) else { continue };
            for &own in &own_figures {
                let Some(order) = order(own, limit.claim) else { continue };
                let is_inside = match bound {
                    Bound::AtMost => order.is_le(),
                    Bound::LessThan => order.is_lt(),
                    Bound::AtLeast => order.is_ge(),
                    Bound::MoreThan => order.is_gt(),
                };
                let is_ban = source.words(place.statement).iter().any(|word| word.negated && word.claim.is_none());
                found.push(Applied { own, limit, place, is_inside, holds: is_inside != is_ban });
            }
        }
        if !found.is_empty() {
            return found.pop().filter(|_| found.is_empty());
        }
    }
    None
}

pub(super) fn bound(figure: Placed) -> Option<Bound> {
    let Placed { text, statement, claim, .. } = figure;
    let words = text.words(statement);
    let before = &words[..words.partition_point(|word| word.span.start < claim.span.start)];
    let near = &before[before.len().saturating_sub(5)..];
    match before.last().map(|word| text.lower(word)).as_deref() {
        _ if claim.bound().is_some() => claim.bound(),
        Some("exceed" | "exceeding" | "after" | "beyond") => Some(Bound::MoreThan),
        _ if text.has_any(near, &CEILINGS) => Some(Bound::AtMost),
        _ if text.has_any(near, &FLOORS) => Some(Bound::AtLeast),
        _ => None,
    }
}

/// How the user's figure stands to the limit, if they are of one sort.
fn order(own: &Claim, limit: &Claim) -> Option<Ordering> {
    const SECONDS_IN_MONTH: i64 = 2_629_800;
    let (mine, theirs) = (own.amount()?, limit.amount()?);
    // An age is often given with its unit on one side only.
    let is_years = |claim: &Claim| claim.kind() == Kind::Duration && claim.canonical().ends_with('Y');
    if is_years(own) && limit.kind() == Kind::Number || is_years(limit) && own.kind() == Kind::Number {
        return Some(mine.value.cmp(&theirs.value));
    }
    if own.kind() == Kind::Duration && limit.kind() == Kind::Duration {
        let seconds = |claim: &Claim| {
            let (amount, spelled) = (claim.amount()?, claim.canonical());
            let is_months = !spelled.starts_with("PT") && spelled.ends_with(['M', 'Y']);
            amount.in_base(amount.value)?.checked_mul(Decimal::from(if is_months { SECONDS_IN_MONTH } else { 1 }))
        };
        return Some(seconds(own)?.cmp(&seconds(limit)?));
    }
    let is_comparable = own.kind() == limit.kind() && own.compare(limit) != nexus_claims::Comparison::Incomparable;
    let is_same_money = own.kind() != Kind::Money || mine.unit() == theirs.unit();
    (is_comparable && is_same_money).then_some(mine.in_base(mine.value)?.cmp(&theirs.in_base(theirs.value)?))
}
