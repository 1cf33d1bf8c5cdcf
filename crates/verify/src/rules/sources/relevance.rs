//! `off-topic`, `figure-left-out` and `nothing-specific`: an answer that the sources bear out, and that does not answer.

use nexus_claims::{Claim, Kind};

use super::Doubt;
use crate::Rule;
use crate::read::conclusion::TERSE_TERMS;
use crate::read::question::{Asks, Question};
use crate::read::reply::Reply;
use crate::read::source::Sources;
use crate::read::terms::Terms;
use crate::read::text::Text;
use crate::rules::figures;

const LONG_SOURCE_BYTES: usize = 600;

pub(super) fn check(reply: &Reply, question: &Question, sources: &Sources) -> Option<Doubt> {
    let answers_in_a_word = reply.says_yes().is_some() || reply.choice.is_some();
    let has_topic = question.subject().iter().any(|term| reply.text.has_term(term));
    // In long sources many statements have the question's words, and so do not show where its answer is.
    let is_elaborate = !reply.is_terse() && !question.wants_figure() && sources.bytes() > LONG_SOURCE_BYTES;
    if question.asks == Asks::Task || answers_in_a_word || reply.is_list || is_elaborate && has_topic {
        return None;
    }
    misses_the_point(reply, question, sources).or_else(|| leaves_out(reply, question, sources))
}

/// A true statement is still no answer if the sources answer the question somewhere else.
fn misses_the_point(reply: &Reply, question: &Question, sources: &Sources) -> Option<Doubt> {
    let topic = question.subject();
    let answering = sources.closest(&topic)?;
    let (source, their_terms) = (sources.text(answering), sources.terms(answering));
    let doubt = |rule| Some(Doubt::new(rule, &reply.lead_span(), [sources.whole(answering)]));
    let has_asked =
        |text: &Text, claims: &[Claim]| claims.iter().any(|c| question.asks_for(c) && question.is_news(text, c));
    if has_asked(source, source.claims(answering.statement))
        && !has_asked(&reply.text, &reply.text.reading.claims)
        && topic.share_in(&their_terms) >= 0.5
    {
        return doubt(Rule::FigureLeftOut);
    }
    // A short answer is taken to be about the question, unless its own words are those of another statement.
    let terms = reply.lead_terms();
    let is_elsewhere = terms.len() > 1 && terms.shared(&their_terms) == 0;
    let lead = if reply.is_terse() && !is_elsewhere { terms.with(&topic) } else { terms };
    let drawn_from = sources.closest(&lead).map(|place| sources.terms_with_antecedent(place)).unwrap_or_default();
    let touched: Terms = topic.iter().filter(|&term| reply.text.has_term(term) || drawn_from.has(term)).collect();
    let is_answered_there = topic.share_in(&their_terms) >= 0.5;
    if is_answered_there && 2 * touched.len() <= their_terms.shared(&topic) { doubt(Rule::OffTopic) } else { None }
}

/// The sources bear out any vaguer form of what they say, but that is no answer.
fn leaves_out(reply: &Reply, question: &Question, sources: &Sources) -> Option<Doubt> {
    let is_news = |text: &Text, claim: &Claim| question.is_news(text, claim) && !claim.is_ordinal();
    let has_figure = reply.text.reading.claims.iter().any(|claim| claim.is_figure() && is_news(&reply.text, claim));
    if question.asks == Asks::YesOrNo || has_figure || reply.denies(question) {
        return None;
    }
    let drawn_from = sources.closest(&reply.lead_terms())?;
    let source = sources.text(drawn_from);
    let mut news = source.claims(drawn_from.statement).iter().filter(|claim| is_news(source, claim));
    let own = reply.own_terms(question);
    let is_reworded = reply.text.statements.len() == 1
        && own.len() > TERSE_TERMS
        && source.terms(drawn_from.statement).likeness(&reply.lead_terms()) >= 0.5;
    let is_vague = question.asks == Asks::Thing
        && !own.iter().any(|term| sources.has_term(term))
        && reply.news(question).is_empty();
    let (rule, claim) = if is_reworded {
        (Rule::FigureLeftOut, news.find(|claim| figures::is_substantial(source, claim) && claim.kind() != Kind::Date)?)
    } else if is_vague {
        (Rule::NothingSpecific, news.next()?)
    } else {
        return None;
    };
    Some(Doubt::new(rule, &reply.lead_span(), [sources.excerpt(drawn_from.source, &claim.span)]))
}
