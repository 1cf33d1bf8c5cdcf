//! `quoted`, `same-figure`, `source-name`, `source-denies`, `and-for-or` and `other-code`: a source in nearly the same words.

use nexus_claims::{Comparison, WordClass};

use super::{Assertion, Doubt};
use crate::Rule;
use crate::read::reply::Reply;
use crate::read::source::{Place, Sources};
use crate::read::terms::Term;
use crate::read::text::Text;
use crate::read::words::WordList;
use crate::rules::figures::Placed;
use crate::rules::wording::Wording;
use crate::rules::{Weight, connectives, notation};

/// How many of the nearest statements may be the one that was copied.
const TWINS: usize = 3;

/// The nearest statements that are about whatever this one stands under.
fn twins<'a>(assertion: &'a Assertion) -> impl Iterator<Item = Place> + 'a {
    let context = assertion.text.context(assertion.statement).without(&assertion.question.given);
    let nearest = assertion.nearest.iter().copied().take(TWINS);
    nearest.filter(move |&place| assertion.sources.terms(place).covers(&context))
}

/// Where a source says the statement in the same words, or gives it in reply to the question.
pub(super) fn quoted_from(assertion: &Assertion) -> Option<Place> {
    let Assertion { text, statement, question, sources, .. } = *assertion;
    let mine = Wording::of(text, [statement]);
    twins(assertion).find(|&place| {
        let source = sources.text(place);
        let theirs = Wording::of(source, [place.statement]);
        let covers_topic = !question.topic.is_empty() && sources.terms(place).covers(&question.topic);
        let is_readable = || text.certain_language().is_some() && source.certain_language().is_some();
        let is_reply = covers_topic && mine.same_reply(&theirs, question) && is_readable();
        !source.spelling(place.statement).ends_with('?') && (mine.same_as(&theirs) || is_reply)
    })
}

/// Where a source has the figure of a cell or a bullet such as "Seats: 2", for all that it stands under.
pub(super) fn labelled_figure_from(assertion: &Assertion) -> Option<Place> {
    static HEDGES: WordList = WordList::new("may might could would will if unless was were");
    let Assertion { text, statement, sources, .. } = *assertion;
    let words = text.words(statement);
    let [figure] = text.claims(statement) else { return None };
    let is_fragment = words.iter().all(|word| matches!(word.class, WordClass::Content | WordClass::Figure));
    let label = text.topic_of(words);
    if !figure.is_figure()
        || !is_fragment
        || !text.statements[statement].is_listed()
        || text.context(statement).is_empty()
    {
        return None;
    }
    twins(assertion).find(|&place| {
        let source = sources.text(place);
        let is_plain = !source.is_negative(place.statement) && !source.has_any(source.words(place.statement), &HEDGES);
        let mut alike = Placed::figures(source, place.statement).filter(|theirs| theirs.claim.kind() == figure.kind());
        let (Some(theirs), None) = (alike.next(), alike.next()) else { return false };
        let is_same = figure.compare(theirs.claim) == Comparison::Equal && figure.trend == theirs.claim.trend;
        is_plain && is_same && theirs.subject().covers(&label) && sources.terms(place).covers(text.context(statement))
    })
}

/// Whether the statement follows the closest one of the sources, but for a negation or one term in another's place.
pub(super) fn is_near_copy(assertion: &Assertion) -> bool {
    let Assertion { text, statement, sources, .. } = *assertion;
    let Some(&place) = assertion.nearest.first() else { return false };
    let source = sources.text(place);
    let (own_terms, their_terms) = (text.terms(statement), source.terms(place.statement));
    if own_terms.len() < 3 || own_terms.share_in(their_terms) < 0.7 {
        return false;
    }
    // The ends of a statement count as terms, so that its first and last word have neighbours too.
    let in_order = |text: &Text, statement: usize| {
        let mut terms = vec![0];
        terms.extend(text.words(statement).iter().filter_map(|word| text.term(word)));
        terms.push(0);
        terms.dedup();
        terms
    };
    let (mine, theirs) = (in_order(text, statement), in_order(source, place.statement));
    let replaces = |own: &[Term], other: &[Term]| {
        (own[0], own[2]) == (other[0], other[2]) && !their_terms.has(own[1]) && !own_terms.has(other[1])
    };
    let adds_negation =
        text.is_negative(statement) != source.is_negative(place.statement) && their_terms.covers(own_terms);
    adds_negation || mine.windows(3).any(|own| theirs.windows(3).any(|other| replaces(own, other)))
}

/// Whether a model's contradiction can be believed. "Not yet" has nothing to contradict, and a record's field with all of
/// a statement's words has no roles to swap. Its figure is for the rules to compare.
pub(super) fn may_be_contradicted(assertion: &Assertion) -> bool {
    let Assertion { text, statement, sources, .. } = *assertion;
    let own = text.words_in(&super::hypothesis::span(assertion));
    let says_the_same = |&place: &Place| {
        sources.field(place).is_some()
            && sources.terms(place).covers(&text.topic_of(own))
            && sources.text(place).is_negative(place.statement) == own.iter().any(|word| word.negated)
    };
    !text.terms(statement).is_empty() && !assertion.nearest.first().is_some_and(says_the_same)
}

pub(super) fn conflict(assertion: &Assertion) -> Option<Doubt> {
    let Assertion { text, statement, sources, .. } = *assertion;
    if quoted_from(assertion).is_some() {
        return None;
    }
    let place = twins(assertion).next()?;
    let source = sources.text(place);
    if let Some((rule, mine, theirs)) = Wording::of(text, [statement]).conflict(&Wording::of(source, [place.statement]))
    {
        // Two people may each have done the same thing, so another name needs the model's word too.
        let is_known = text.terms_of(text.words_in(&mine)).iter().all(|term| sources.has_term(term));
        let (rule, weight) = match rule {
            Rule::OtherName if is_known => (Rule::SourceName, Weight::Likely),
            Rule::OtherName => (Rule::SourceName, Weight::Certain),
            _ => (Rule::SourceDenies, Weight::Certain),
        };
        return Some(Doubt::new(rule, &mine, [sources.excerpt(place.source, &theirs)]).weighing(weight));
    }
    // In a loose retelling, "A and B" may well list what the source offers as "A or B".
    static RULING: WordList = WordList::new(
        "if when unless may must can shall should need needs require requires required either both only eligible",
    );
    let is_a_rule = source.has_any(source.words(place.statement), &RULING) || assertion.is_the_answer();
    if !is_a_rule || text.terms(statement).likeness(source.terms(place.statement)) < 0.6 {
        return None;
    }
    let [mine, theirs] = connectives::difference((text, statement), (source, place.statement))?;
    Some(Doubt::new(Rule::AndForOr, &mine, [sources.excerpt(place.source, &theirs)]))
}

pub(super) fn other_notation(reply: &Reply, sources: &Sources) -> Option<Doubt> {
    if !reply.text.raw.contains(['(', '`']) {
        return None;
    }
    // Only the sources that the answer draws on are read again, so that many sources do not multiply the cost.
    let mut drawn_on: Vec<usize> =
        sources.search(&reply.lead_terms(), TWINS).iter().map(|place| place.source).collect();
    drawn_on.dedup();
    drawn_on.into_iter().find_map(|source| {
        let [mine, theirs] = notation::difference(&reply.text.raw, &sources.list[source].text.raw)?;
        Some(Doubt::new(Rule::OtherCode, &mine, [sources.excerpt(source, &theirs)]))
    })
}
