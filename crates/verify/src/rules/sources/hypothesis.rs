//! Which parts of an answer assert something, and what they assert once the question is taken in.

use nexus_claims::{Span, WordClass};

use super::{Assertion, Doubt, NEAREST, StatementCheck, conditions, limits, voice};
use crate::Rule;
use crate::read::question::{Asks, Question};
use crate::read::refusal;
use crate::read::reply::Reply;
use crate::read::source::Sources;
use crate::read::text::{Role, Text};
use crate::read::words::{AUXILIARIES, Pattern, WordList};
use crate::rules::{Weight, figures};

/// The words by which a heading makes a claim, where most only name a topic: "Safe in pregnancy".
static VERDICTS: WordList = WordList::new(
    "safe unsafe harmless dangerous free unlimited guaranteed approved certified compliant recommended required \
     mandatory allowed permitted banned prohibited forbidden legal illegal refundable suitable unsuitable compatible \
     available unavailable supported effective proven waterproof discontinued always",
);
static PRONOUNS: WordList = WordList::new("i you we it they he she there this that");
static IT_IS: Pattern = Pattern::new(r"(?i)^(?:it|that|this)(?: is| was|'s|’s| would be) ");

pub(crate) enum Hypothesis {
    /// The statement as it is written.
    Own,
    /// A bare reply as a whole sentence.
    Restated(String),
    /// A bare reply that can only be shown after its question.
    AfterQuestion,
    /// The answer says yes or no to this sentence. If it goes on to give a reason, that is what needs backing.
    Polar { sentence: String, says_yes: bool, has_reason: bool },
}

pub(super) fn asserts(reply: &Reply, statement: usize, question: &Question) -> bool {
    let text = &reply.text;
    let words = text.words(statement);
    if words.len() == 1 && reply.lead.start == statement && polar_sentence(reply, question).is_some() {
        return false;
    }
    match text.role(statement) {
        Role::Header => false,
        Role::Label => heading_asserts(text, statement, question),
        Role::Title if only_introduces(text, statement, question) => false,
        _ if reply.lead.contains(&statement) || refusal::finds_sources_silent(text, statement) => true,
        _ => !text.terms(statement).is_empty() && !refusal::declines(text, statement, question),
    }
}

fn heading_asserts(text: &Text, statement: usize, question: &Question) -> bool {
    let words = text.words(statement);
    // "Available plans" and "Recommended dose" name topics.
    let is_predicate = |at: usize| {
        let names_a_topic = words.get(at + 1).is_some_and(|next| next.class == WordClass::Content)
            && !["free", "unlimited", "guaranteed", "always"].contains(&&*text.lower(&words[at]));
        text.is(&words[at], &VERDICTS) && !names_a_topic
    };
    // The last clause of a lead-in is completed by what follows it.
    let last_clause = words.last().map(|word| word.clause).filter(|_| text.spelling(statement).ends_with([':', '?']));
    let is_sentence = words.iter().any(|word| text.is(word, &AUXILIARIES) && Some(word.clause) != last_clause);
    let makes_claim = is_sentence || words.len() > 1 && (0..words.len()).any(is_predicate);
    makes_claim && !only_introduces(text, statement, question)
}

/// "There are three ways to renew a passport:" has nothing but the question and words about the answer.
fn only_introduces(text: &Text, statement: usize, question: &Question) -> bool {
    let has_figure = text.claims(statement).iter().any(|claim| figures::is_substantial(text, claim));
    let adds_nothing = question.given.covers(&text.topic_of(text.words(statement)));
    adds_nothing && !has_figure && !text.is_negative(statement) && question.asks != Asks::YesOrNo
}

pub(super) fn of(assertion: &Assertion) -> Hypothesis {
    let Assertion { reply, text, statement, question, .. } = *assertion;
    if !assertion.is_bare {
        return Hypothesis::Own;
    }
    let words = if reply.lead.len() == 1 { reply.words_after_label() } else { text.words(statement) };
    let Some(first) = words.first() else { return Hypothesis::AfterQuestion };
    let start = first.claim.map_or(first.span.start, |claim| text.reading.claims[claim].span.start);
    let end = assertion.span().end;
    let start = start + IT_IS.find(&text.raw[start..end]).map_or(0, |opening| opening.end());
    let words = text.words_in(&(start..end));
    let is_sentence = text.has_any(words, &AUXILIARIES) || words.first().is_some_and(|word| text.is(word, &PRONOUNS));
    match question.with_reply(&text.raw[start..end].replace('*', "")) {
        Some(sentence) if !is_sentence => Hypothesis::Restated(sentence),
        _ => Hypothesis::AfterQuestion,
    }
}

/// The statement without a "Yes," before it, which has a check of its own.
pub(super) fn span(assertion: &Assertion) -> Span {
    let Assertion { reply, text, question, .. } = *assertion;
    let whole = assertion.span();
    let opening = reply.says_yes().filter(|(_, word)| whole.contains(&word.start) && question.as_statement().is_some());
    let rest = opening.and_then(|(_, word)| text.words_in(&(word.end..whole.end)).first());
    let start = rest.map(|word| word.claim.map_or(word.span.start, |claim| text.reading.claims[claim].span.start));
    start.unwrap_or(whole.start)..whole.end
}

pub(super) fn leans_on_question(assertion: &Assertion) -> bool {
    let Assertion { text, statement, question, .. } = *assertion;
    let has_figure = text.claims(statement).iter().any(|claim| claim.is_figure() && question.is_news(text, claim));
    let Some(&closest) = assertion.nearest.first().filter(|_| assertion.is_the_answer() && has_figure) else {
        return false;
    };
    // After the question, a model takes any figure for its answer. So the source must be about the question already.
    let subject = question.subject();
    let is_on_subject = assertion.sources.terms(closest).shared(&subject) > 0;
    assertion.sources.field(closest).is_some() || is_on_subject && !text.terms(statement).covers(&subject)
}

fn polar_sentence(reply: &Reply, question: &Question) -> Option<String> {
    reply.says_yes()?;
    question.as_statement()
}

/// The check of the "yes" or "no" that the answer opens with.
pub(super) fn yes_or_no(reply: &Reply, question: &Question, sources: &Sources) -> Option<StatementCheck> {
    let sentence = polar_sentence(reply, question)?;
    let (says_yes, span) = reply.says_yes()?;
    let has_reason = question.subject().iter().any(|term| reply.text.has_term(term));
    let mut check = StatementCheck {
        statement: reply.lead.start,
        span,
        doubts: Vec::new(),
        support: None,
        hypothesis: Hypothesis::Polar { sentence, says_yes, has_reason },
        terms: question.given.clone(),
        closest: sources.closest(&question.given),
        evidence: None,
        workings: Vec::new(),
        confirmed: Vec::new(),
        // A model that misreads the question must not accuse an answer whose reason is checked by itself.
        is_critical: reply.text.reading.words.iter().all(|word| word.class != WordClass::Content),
        leans_on_question: false,
        is_near_copy: false,
    };
    limits::check_yes_or_no(says_yes, question, sources, &mut check);
    // With more words to it, the statement has a check of its own.
    if says_yes && !has_reason && reply.text.words(reply.lead.start).len() == 1 {
        let dropped = conditions::check_yes(&reply.text, question, sources, &check);
        check.doubts.extend(dropped);
        let nearest = sources.search(&question.topic, NEAREST);
        if let Some(place) = voice::reversed_in(&question.text, question.words(), &nearest, sources) {
            let doubt = Doubt::new(Rule::SwappedRoles, &check.span, [sources.whole(place)]);
            check.doubts.push(doubt.weighing(Weight::Likely));
        }
    }
    Some(check)
}
