//! `sources-silent` and `sources-do-say`: "The documents don't say" is right when they don't, and only then.

use super::{Assertion, Doubt, HoldsIf, Hypothesis, NEAREST, OpenDoubt, SourceCheck, StatementCheck};
use crate::read::question::{Asks, Question};
use crate::read::refusal::{ANSWERING, SAYING, SOURCES};
use crate::read::reply::Reply;
use crate::read::source::{Place, Sources};
use crate::rules::figures::Placed;
use crate::{Rule, Support};

/// How many possible answers from the sources are put to the model.
const CANDIDATES: usize = 6;

/// Checks an answer that is nothing but the claim that the sources have none.
pub(super) fn check(reply: &Reply, question: &Question, sources: &Sources) -> SourceCheck {
    let span = reply.text.first_span();
    let topic = question.subject();
    let mut places = sources.search(&topic, NEAREST);
    let closest = places.first().copied();
    let doubt = |place: Place| Doubt::new(Rule::SourcesDoSay, &span, [sources.whole(place)]);
    let mut check = SourceCheck::default();
    // A task is about the sources as they are, so they cannot lack its answer.
    let answering = match question.asks {
        Asks::Task if topic.iter().all(|term| !sources.has_term(term)) => sources.places().next(),
        _ => places.iter().copied().find(|&place| plainly_answers(place, question, sources)),
    };
    check.doubts.extend(answering.map(doubt));

    // The sources may answer in other words than the question's.
    places.extend(sources.places().take(4 * NEAREST).filter(|&place| sources.terms(place).shared(&topic) == 0));
    for place in places.into_iter().filter(|_| answering.is_none()) {
        let source = sources.text(place);
        let claims = Placed::claims(source, place.statement).filter(|placed| question.is_news(source, placed.claim));
        let replies = claims.filter(|placed| question.asks_for(placed.claim) || question.asks == Asks::Thing);
        let mut hypotheses: Vec<String> = replies.filter_map(|placed| question.with_reply(placed.spelling())).collect();
        hypotheses.extend(question.as_statement());
        hypotheses.extend(question.as_denial());
        for hypothesis in hypotheses.into_iter().take(CANDIDATES - check.open_doubts.len()) {
            let premise = source.spelling(place.statement).to_owned();
            // A model finds contradictions between unrelated sentences too.
            let may_say_no = question.asks == Asks::YesOrNo && sources.terms(place).shared(&topic) > 0;
            let holds_if = if may_say_no { HoldsIf::EntailedOrContradicted } else { HoldsIf::Entailed };
            check.open_doubts.push(OpenDoubt { premise, hypothesis, holds_if, doubt: doubt(place) });
        }
    }
    check.statements.push(StatementCheck {
        statement: 0,
        span: span.clone(),
        doubts: Vec::new(),
        support: Some(Support::SourcesSilent),
        hypothesis: Hypothesis::Own,
        terms: topic,
        closest,
        evidence: None,
        workings: Vec::new(),
        confirmed: Vec::new(),
        is_critical: true,
        leans_on_question: false,
        is_near_copy: false,
    });
    check
}

/// Whether a statement has the question's words and, if a figure is asked for, one of that sort.
fn plainly_answers(place: Place, question: &Question, sources: &Sources) -> bool {
    let source = sources.text(place);
    let share = question.subject().share_in(&sources.terms(place));
    let has_asked = source.claims(place.statement).iter().any(|claim| question.asks_for(claim));
    match question.asks {
        _ if source.spelling(place.statement).ends_with('?') => false,
        Asks::Amount | Asks::Date => share == 1.0 && has_asked,
        Asks::YesOrNo | Asks::Thing => share == 1.0,
        // The model cannot be asked whether a text explains something, so half of the words must do.
        Asks::Explanation | Asks::Task => share >= 0.5,
    }
}

/// Checks a remark, inside an answer, that the sources leave something out.
pub(super) fn check_remark(assertion: &Assertion) -> Option<Doubt> {
    let Assertion { text, statement, sources, .. } = *assertion;
    let is_about_sources =
        |word: &&nexus_claims::Word| [&SOURCES, &SAYING, &ANSWERING].iter().any(|list| text.is(word, list));
    let missing = text.topic_of(text.words(statement).iter().filter(|word| !is_about_sources(word)));
    let place = sources.closest(&missing).filter(|&place| {
        missing.len() > 1 && missing != assertion.question.subject() && sources.terms(place).covers(&missing)
    })?;
    let is_empty = sources.field(place).is_some_and(|field| field.value == crate::read::rendering::FieldValue::Unknown);
    (!is_empty).then(|| Doubt::new(Rule::SourcesDoSay, &assertion.span(), [sources.whole(place)]))
}
