//! `superseded`: a name or a choice that the sources go on to change. "It is at the lodge. Update: it has moved."
//!
//! A model backs an answer by whichever statement is closer in its words, and that is mostly the first. Asked whether
//! the answer is still true, it reads on.

use super::{Assertion, Doubt, HoldsIf, OpenDoubt, StatementCheck};
use crate::Rule;
use crate::read::source::{Place, Sources};
use crate::read::words::{WordList, as_clause};

/// How many statements later a change may come and still be about the same thing.
const REACH: usize = 4;
const PREMISE_BYTES: usize = 800;

/// Without one of these the model is not asked. With one, it decides what has changed.
static CUES: WordList = WordList::new(
    "changed change switched moved reassigned rescheduled renamed upgraded downgraded transferred relocated replaced \
     succeeded revised amended amendment corrected correction update updated resolved instead actually now",
);

pub(super) fn check(assertion: &Assertion, check: &mut StatementCheck) -> Option<OpenDoubt> {
    let Assertion { text, statement, question, sources, .. } = *assertion;
    if !assertion.is_the_answer() || !check.doubts.is_empty() || assertion.looks_back() {
        return None;
    }
    let value = text.terms(statement).without(&question.given);
    if value.is_empty() {
        return None;
    }
    let has_value = |place: Place| sources.terms(place).covers(&value);
    let has_cue = |&place: &Place| sources.text(place).has_any(sources.text(place).words(place.statement), &CUES);
    // With two values in the sources, the earlier one is no proof against an answer that gives the later.
    let gives_later = |later: Place| has_value(later) || has_cue(&later) && sources.terms(later).shared(&value) > 0;
    let is_overtaken = |&place: &Place| !has_value(place) && following(sources, place).any(gives_later);
    if assertion.nearest.iter().any(is_overtaken) {
        check.is_critical = false;
    }

    // A bare reply is no sentence that could have stopped being true.
    if assertion.is_bare {
        return None;
    }
    // Figures have rules of their own.
    let words = text.topic_of(text.words(statement)).without(&question.given);
    let earlier = *assertion.nearest.iter().find(|&&place| sources.terms(place).shared(&words) > 0)?;
    let later: Vec<Place> = following(sources, earlier).collect();
    let last_change = later.iter().rposition(has_cue)?;
    let spelling = |&place: &Place| sources.text(place).spelling(place.statement);
    let premise = [&[earlier], &later[..=last_change]].concat().iter().map(spelling).collect::<Vec<_>>().join(" ");
    let hypothesis = format!("It is no longer true that {}", as_clause(&text.raw[check.span.clone()]));
    let doubt = Doubt::new(Rule::Superseded, &check.span, [sources.whole(later[last_change])]);
    (premise.len() <= PREMISE_BYTES).then_some(OpenDoubt { premise, hypothesis, holds_if: HoldsIf::Entailed, doubt })
}

/// The next few statements, which may be those of the next source.
fn following(sources: &Sources, place: Place) -> impl Iterator<Item = Place> {
    let own = (1..).map_while(move |offset| sources.neighbour(place, offset));
    let next = sources.list.get(place.source + 1).map_or(0, |next| next.text.statements.len());
    own.chain((0..next).map(move |statement| Place { source: place.source + 1, statement })).take(REACH)
}
