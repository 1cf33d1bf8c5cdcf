//! Compares two answers statement by statement, wherever they speak of the same thing. Extra detail is no conflict.

use std::cmp::Reverse;

use nexus_claims::{Kind, Span};

use super::{Objection, lead};
use crate::Rule;
use crate::read::conclusion::has_equation;
use crate::read::question::{Asks, Question};
use crate::read::reply::Reply;
use crate::read::text::{Role, Text};
use crate::rules::connectives;
use crate::rules::figures::{Counterpart, Placed};
use crate::rules::wording::Wording;

/// The most statements of one answer that may together bear on a statement of the other.
const COVERING: usize = 5;
/// Statements whose terms are this alike are twins: they make the same point, or differ on it.
pub(super) const TWIN_LIKENESS: f32 = 0.6;

/// One statement of an answer, beside the other answer.
pub(crate) struct Detail {
    pub statement: usize,
    pub alignment: Alignment,
}

pub(crate) enum Alignment {
    /// The other answer does not speak of it.
    Extra,
    Same,
    /// The model must say.
    Open(OpenDetail),
}

pub(crate) struct OpenDetail {
    /// The other answer's statements that speak of it, the closest first.
    pub covering: Vec<usize>,
    /// If the closest has nearly the same words, this answer's statements that speak of that twin.
    pub covering_twin: Option<Vec<usize>>,
    /// One word or the order of the words is changed, where a model is too easily convinced.
    pub is_near_copy: bool,
    pub is_critical: bool,
}

/// The conflicts of figures, names and polarity that the rules find.
pub(super) fn conflicts(first: &Reply, second: &Reply, question: &Question) -> Vec<Objection> {
    let mut objections = one_way(first, second, question);
    objections.extend(one_way(second, first, question).into_iter().map(Objection::reversed));
    objections.sort_by_key(|objection| (objection.spans.clone().map(|span| span.start), Reverse(objection.weight)));
    objections.dedup_by(|later, earlier| later.spans == earlier.spans);
    objections
}

fn one_way(mine: &Reply, theirs: &Reply, question: &Question) -> Vec<Objection> {
    let (text, other) = (&mine.text, &theirs.text);
    // Beside the name that was asked for, a figure is a side remark.
    let figures_are_asides = question.asks == Asks::Thing && !mine.is_list && shares_name(mine, theirs, question);
    let mut objections = Vec::new();
    for statement in text.assertions().filter(|&statement| text.role(statement) != Role::Code) {
        let object = |rule, their_statement: usize, spans, is_aside: bool| {
            let is_critical = mine.is_critical(statement, question) && theirs.is_critical(their_statement, question);
            if is_critical && !is_aside && other.role(their_statement) != Role::Code {
                Objection::critical(rule, spans)
            } else {
                Objection::minor(rule, spans)
            }
        };
        for figure in Placed::figures(text, statement) {
            if let Counterpart::Disputes(rule, rival) = figure.counterpart(figure.subject(), other) {
                let spans = [figure.claim.span.clone(), rival.claim.span.clone()];
                objections.push(object(rule, rival.statement, spans, figures_are_asides));
            }
        }
        let Some((closest, likeness)) = closest(text, statement, other) else { continue };
        let is_same_subject = text.context(statement).is_empty() || text.context(statement) == other.context(closest);
        if let Some((rule, a, b)) = Wording::of(text, [statement]).conflict(&Wording::of(other, [closest]))
            && is_same_subject
            && (rule != Rule::OtherName || !names(other, text, &a) && !names(text, other, &b))
        {
            objections.push(object(rule, closest, [a, b], false));
        }
        if likeness >= TWIN_LIKENESS
            && let Some(spans) = connectives::difference((text, statement), (other, closest))
        {
            objections.push(Objection::minor(Rule::AndForOr, spans));
        }
    }
    objections
}

/// The statement of `other` that is most like this one. Of equals, it is the one under the same titles.
fn closest(text: &Text, statement: usize, other: &Text) -> Option<(usize, f32)> {
    let context = text.context(statement);
    let alike = other.most_like(text.terms(statement), text.place(statement), COVERING);
    let under_same_titles = alike
        .iter()
        .find(|&&(at, likeness)| !context.is_empty() && other.context(at) == context && 2.0 * likeness >= alike[0].1);
    under_same_titles.or(alike.first()).copied()
}

/// Whether `text` has every term of the words at `span` in `other`.
fn names(text: &Text, other: &Text, span: &Span) -> bool {
    other.terms_of(other.words_in(span)).iter().all(|term| text.has_term(term))
}

fn shares_name(mine: &Reply, theirs: &Reply, question: &Question) -> bool {
    let first = mine.news(question).into_iter().next();
    first.is_some_and(|claim| claim.kind() == Kind::Name && lead::states(theirs, claim))
}

pub(super) fn all_same(reply: &Reply) -> Vec<Detail> {
    reply.text.assertions().map(|statement| Detail { statement, alignment: Alignment::Same }).collect()
}

pub(super) fn align(mine: &Reply, theirs: &Reply, question: &Question) -> Vec<Detail> {
    let detail = |statement| Detail { statement, alignment: align_one(mine, statement, &theirs.text, question) };
    mine.text.assertions().map(detail).collect()
}

fn align_one(mine: &Reply, statement: usize, other: &Text, question: &Question) -> Alignment {
    let text = &mine.text;
    let terms = text.terms(statement);
    let (covering, covered) = cover(text, statement, other);
    let Some(&closest) = covering.first() else { return Alignment::Extra };
    if Wording::of(text, [statement]).same_as(&Wording::of(other, [closest])) {
        return Alignment::Same;
    }
    let is_lead = question.asks != Asks::Task && mine.lead.contains(&statement);
    if is_lead
        || 2 * covered < terms.len()
        || text.role(statement) == Role::Code
        || has_equation(text.spelling(statement))
    {
        return Alignment::Extra;
    }
    let theirs = other.terms(closest);
    let is_one_word_apart = theirs.len() == terms.len() && theirs.shared(terms) + 1 == terms.len();
    let is_twin = theirs.likeness(terms) >= TWIN_LIKENESS || is_one_word_apart;
    Alignment::Open(OpenDetail {
        covering,
        covering_twin: is_twin.then(|| cover(other, closest, text).0),
        is_near_copy: is_twin && covered < terms.len() || theirs == terms,
        is_critical: mine.is_critical(statement, question),
    })
}

/// The statements of `other` that between them have most of this one's terms, the closest first, and how many.
fn cover(text: &Text, statement: usize, other: &Text) -> (Vec<usize>, usize) {
    let terms = text.terms(statement);
    let (mut covering, mut left) = (Vec::new(), terms.clone());
    let mut next = closest(text, statement, other);
    while let Some((found, _)) = next
        && covering.len() < COVERING
    {
        left = left.without(other.terms(found));
        covering.push(found);
        next = other.most_like(&left, text.place(statement), 1).pop();
    }
    (covering, terms.len() - left.len())
}
