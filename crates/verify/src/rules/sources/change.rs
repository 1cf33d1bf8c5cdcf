//! `superseded`: a name or a choice that the sources go on to change. "I'd like the medium. Sorry, make that a large."
//!
//! A model goes by whichever statement is closer in its words, and that is mostly the first.

use nexus_claims::{Word, WordClass};

use super::{Assertion, Doubt, StatementCheck};
use crate::Rule;
use crate::read::contrast;
use crate::read::source::{Place, Sources};
use crate::read::terms::Terms;
use crate::read::text::Text;
use crate::read::words::WordList;

/// How many statements later a change may come and still be about the same thing.
const REACH: usize = 4;

/// With "to" after them, these name the new value.
static CHANGES: WordList = WordList::new(
    "changed switched moved reassigned rescheduled renamed upgraded downgraded transferred relocated corrected",
);
static CORRECTS: WordList = WordList::new("instead actually correction");
static NOT_YET: WordList = WordList::new("may might can could would if unless");

pub(super) fn check(assertion: &Assertion, check: &mut StatementCheck) {
    let Assertion { text, statement, question, sources, .. } = *assertion;
    let is_past =
        contrast::looks_back(text, text.words(statement)) || contrast::looks_back(&question.text, question.words());
    let value = text.terms(statement).without(&question.given);
    if !assertion.is_the_answer() || is_past || value.is_empty() {
        return;
    }
    for &earlier in &assertion.nearest {
        let subject = sources.terms(earlier).with(&question.given);
        let later: Vec<Place> = following(sources, earlier).take(REACH).collect();
        // With two values in the sources, the earlier one is no proof against an answer that gives the later.
        let has_value = |&place: &Place| sources.terms(place).covers(&value);
        if !has_value(&earlier) && later.iter().any(has_value) {
            check.is_critical = false;
        }
        let Some(at) = later.iter().position(|&place| tells_of_change(sources.text(place), place.statement, &subject))
        else {
            continue;
        };
        check.is_critical = false;
        let said = sources.terms(earlier).common(&value);
        let is_kept = later[at..].iter().any(|&place| sources.terms(place).shared(&value) > 0);
        if !said.is_empty() && !is_kept {
            check.doubts.push(Doubt::new(Rule::Superseded, &assertion.span(), [sources.whole(later[at])]));
            return;
        }
    }
}

/// The statements after one, and then those of the next source.
fn following(sources: &Sources, place: Place) -> impl Iterator<Item = Place> {
    let own = (1..).map_while(move |offset| sources.neighbour(place, offset));
    let next = sources.list.get(place.source + 1).map_or(0, |next| next.text.statements.len());
    own.chain((0..next).map(move |statement| Place { source: place.source + 1, statement }))
}

/// Whether a statement tells of a change, and has no other subject than the earlier one.
fn tells_of_change(text: &Text, statement: usize, subject: &Terms) -> bool {
    let is_change = |clause: &[Word]| {
        let follows = |at: usize, key: &str| clause.get(at + 1).is_some_and(|next| &*text.lower(next) == key);
        let is_cue = |&at: &usize| {
            text.is(&clause[at], &CHANGES) && follows(at, "to")
                || &*text.lower(&clause[at]) == "make" && follows(at, "that")
        };
        let has_own_subject = |at: usize| {
            !subject.covers(&text.topic_of(clause[..at].iter().filter(|word| word.class == WordClass::Content)))
        };
        let is_aside = clause.len() <= 4 && text.has_any(clause, &CORRECTS);
        let is_so = !text.has_any(clause, &NOT_YET) && clause.iter().all(|word| !word.negated);
        is_so && (is_aside || (0..clause.len()).find(is_cue).is_some_and(|at| !has_own_subject(at)))
    };
    text.words(statement).chunk_by(|a, b| a.clause == b.clause).any(is_change)
}
