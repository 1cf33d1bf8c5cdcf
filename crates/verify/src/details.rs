//! Compares two answers statement by statement, wherever they speak of the same thing. Extra detail is no conflict.

use nexus_claims::Span;

use crate::compare::{Objection, Weight};
use crate::figures::{Counterpart, Placed};
use crate::judge::{Queue, Scored, Ticket};
use crate::question::{Asks, Question};
use crate::reply::Reply;
use crate::text::{Terms, Text};
use crate::thresholds::{CONTRADICTS, LIKELY, SURE};
use crate::wording::Wording;
use crate::{Code, conditions, passage};

/// The most statements of one answer that may together bear on a statement of the other.
const COVERING: usize = 5;
/// Statements whose terms are this alike are twins: they make the same point, or differ on it.
pub(crate) const TWIN_LIKENESS: f32 = 0.6;

/// The conflicts of figures, names and polarity that the rules find.
pub(crate) fn by_rule(first: &Reply, second: &Reply, question: &Question) -> Vec<Objection> {
    let mut objections = one_way(first, second, question);
    objections.extend(one_way(second, first, question).into_iter().map(Objection::reversed));
    objections
        .sort_by_key(|objection| (objection.spans.clone().map(|span| span.start), std::cmp::Reverse(objection.weight)));
    objections.dedup_by(|later, earlier| later.spans == earlier.spans);
    objections
}

fn one_way(mine: &Reply, theirs: &Reply, question: &Question) -> Vec<Objection> {
    let mut objections = Vec::new();
    for statement in mine.text.assertions() {
        let is_critical = |other: usize| is_critical(mine, statement, question) && is_critical(theirs, other, question);
        for figure in Placed::figures(&mine.text, statement) {
            if let Counterpart::Disputes(code, other) = figure.counterpart(&figure.subject(), &theirs.text) {
                // Beside the name that was asked for, a figure is a side remark.
                let is_aside = question.asks == Asks::Thing && shares_name(mine, theirs, question) && !mine.is_list();
                let spans = [figure.claim.span.clone(), other.claim.span.clone()];
                objections.push(Objection::by_rule(code, is_critical(other.statement) && !is_aside, spans));
            }
        }
        let closest = theirs.text.most_like(mine.text.terms(statement), mine.text.place(statement), 1).pop();
        if let Some((twin, _)) = closest
            && let Some((code, a, b)) =
                Wording::of(&mine.text, [statement]).conflict(&Wording::of(&theirs.text, [twin]))
            && (code != Code::NameConflict
                || !names(&theirs.text, &mine.text, &a) && !names(&mine.text, &theirs.text, &b))
        {
            objections.push(Objection::by_rule(code, is_critical(twin), [a, b]));
        }
        let twin = closest.filter(|&(_, likeness)| likeness >= TWIN_LIKENESS);
        let joined =
            twin.and_then(|(twin, _)| conditions::other_connective((&mine.text, statement), (&theirs.text, twin)));
        objections.extend(joined.map(|spans| Objection::by_rule(Code::MeaningDiffers, false, spans)));
    }
    objections
}

/// Whether `text` has every term of the words at `span` in `other`.
fn names(text: &Text, other: &Text, span: &Span) -> bool {
    let words = &other.reading.words[other.reading.words.partition_point(|word| word.span.start < span.start)..];
    let mut terms = words.iter().take_while(|word| word.span.end <= span.end).filter_map(|word| other.term(word));
    terms.all(|term| !text.with_term(term).is_empty())
}

fn shares_name(mine: &Reply, theirs: &Reply, question: &Question) -> bool {
    let first = mine.news(question).into_iter().next();
    first.is_some_and(|claim| claim.kind() == nexus_claims::Kind::Name && crate::lead::states(theirs, claim))
}

fn is_critical(reply: &Reply, statement: usize, question: &Question) -> bool {
    !question.is_narrow() || reply.lead.contains(&statement) || reply.is_list()
}

enum Outcome {
    /// The other answer does not speak of it.
    Extra,
    Same,
    NeedsModel,
    Asked {
        forward: Ticket,
        /// For a twin, which has nearly the same words: whether the statement bears the twin out instead.
        backward: Option<Ticket>,
        /// The entailment that bears the statement out.
        needed: f32,
        spans: [Span; 2],
        is_critical: bool,
    },
}

/// For each of the two answers, what became of each of its statements.
pub(crate) struct Checks([Vec<Outcome>; 2]);

pub(crate) struct Details {
    /// Most of one answer is borne out by the other.
    pub agreed: bool,
    /// One answer is a single statement.
    pub is_single: bool,
    pub unsettled: bool,
    pub objections: Vec<Objection>,
}

pub(crate) fn ask(first: &Reply, second: &Reply, question: &Question, queue: &mut Queue) -> Checks {
    let mut check = |mine: &Reply, theirs: &Reply| {
        mine.text.assertions().map(|statement| ask_one(mine, statement, theirs, question, queue)).collect()
    };
    Checks([check(first, second), check(second, first)])
}

fn ask_one(mine: &Reply, statement: usize, theirs: &Reply, question: &Question, queue: &mut Queue) -> Outcome {
    let (text, other) = (&mine.text, &theirs.text);
    let terms = text.terms(statement);
    let (covering, covered) = cover(terms, text.place(statement), other);
    let Some(&closest) = covering.first() else { return Outcome::Extra };
    if Wording::of(text, [statement]).same_as(&Wording::of(other, [closest])) {
        return Outcome::Same;
    }
    let is_lead = question.asks != Asks::Task && mine.lead.contains(&statement);
    if is_lead || 2 * covered < terms.len() {
        return Outcome::Extra;
    }
    if !queue.reads(text) || !queue.reads(other) {
        return Outcome::NeedsModel;
    }
    let mut ask = |from: &Text, statements: &[usize], to: &Text, statement: usize| {
        let mut passage: Vec<_> = statements.iter().map(|&statement| (0, statement)).collect();
        passage.sort_unstable();
        let (premise, hypothesis) = passage::pair(&[from], &passage, to, [statement]);
        queue.ask(premise, hypothesis)
    };
    let theirs = other.terms(closest);
    let is_twin = theirs.likeness(terms) >= TWIN_LIKENESS
        || theirs.len() == terms.len() && theirs.shared(terms) + 1 == terms.len();
    Outcome::Asked {
        forward: ask(other, &covering, text, statement),
        backward: is_twin
            .then(|| ask(text, &cover(other.terms(closest), other.place(closest), text).0, other, closest)),
        needed: if is_twin && covered < terms.len() || theirs == terms { SURE } else { LIKELY },
        spans: [text.span(statement), other.span(closest)],
        is_critical: is_critical(mine, statement, question),
    }
}

/// The statements of `text` that between them have most of `terms`, the closest first, and how many they have.
fn cover(terms: &Terms, place: f32, text: &Text) -> (Vec<usize>, usize) {
    let (mut covering, mut left) = (Vec::new(), terms.clone());
    while covering.len() < COVERING
        && let Some(&(statement, _)) = text.most_like(&left, place, 1).first()
    {
        left = left.iter().filter(|&term| !text.terms(statement).has(term)).collect();
        covering.push(statement);
    }
    (covering, terms.len() - left.len())
}

impl Checks {
    pub fn resolve(self, scored: &Scored) -> Details {
        let is_single = self.0.iter().any(|outcomes| outcomes.len() == 1);
        let mut details = Details { agreed: false, is_single, unsettled: false, objections: Vec::new() };
        for (side, outcomes) in self.0.into_iter().enumerate() {
            let (count, mut borne_out) = (outcomes.len(), 0);
            for outcome in outcomes {
                match outcome {
                    Outcome::Extra => {}
                    Outcome::Same => borne_out += 1,
                    Outcome::NeedsModel => details.unsettled = true,
                    Outcome::Asked { forward, needed, .. } if scored[forward].entailment >= needed => borne_out += 1,
                    Outcome::Asked { forward, backward, spans, is_critical, .. } => {
                        let contradiction = scored[forward].contradiction;
                        let (code, weight) = match backward.map(|ticket| scored[ticket]) {
                            Some(backward) if backward.entailment >= SURE && contradiction < CONTRADICTS => continue,
                            Some(backward)
                                if is_critical && (contradiction + backward.contradiction) / 2.0 >= CONTRADICTS =>
                            {
                                (Code::MeaningConflict, Weight::Likely)
                            }
                            _ if contradiction
                                >= if is_critical || backward.is_some() { CONTRADICTS } else { SURE } =>
                            {
                                (Code::MeaningConflict, Weight::Minor)
                            }
                            Some(_) if is_critical => (Code::MeaningDiffers, Weight::Minor),
                            _ => continue,
                        };
                        let objection = Objection { code, weight, spans };
                        details.objections.push(if side == 0 { objection } else { objection.reversed() });
                    }
                }
            }
            details.agreed |= borne_out > 0 && 2 * borne_out >= count;
        }
        details
    }
}
