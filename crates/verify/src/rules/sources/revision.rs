//! A figure that its own text goes on to replace: "The fee was $10. It is now $12."

use nexus_claims::{Comparison, Word};

use super::Assertion;
use crate::read::contrast;
use crate::read::source::Place;
use crate::read::text::Text;
use crate::read::words::WordList;
use crate::rules::figures::{self, Match, Placed};

/// What makes a change only possible, or still to come.
static NOT_YET: WordList = WordList::new("may might can could will would shall if when unless");
static NOT_IN_FORCE: WordList = WordList::new("proposed proposal draft suggested pending rejected withdrawn");
/// What makes a statement, or all under a title, a change to the text before it.
static AMENDS: WordList = WordList::new("amendment amendments addendum addenda erratum errata corrigendum hereby");
/// The words of an amendment that are not about its subject. In one, "shall" states the new rule.
static ENACTS: WordList = WordList::new("shall henceforth effective immediately read replaced");

/// The figure that takes the place of `old`.
pub(super) fn successor(old: Placed) -> Option<Placed> {
    match last_amendment(old) {
        // The last one may have put the old value back.
        Some(new) => (figures::compare(old.claim, new.claim) == Match::Differs).then_some(new),
        None => next_value(old),
    }
}

/// Where a source amends its figure to the one that the answer gives, if the answer says no more than that. A model would
/// hold the replaced figure against it.
pub(super) fn amended_to(assertion: &Assertion) -> Option<Place> {
    let Assertion { text, statement, question, sources, .. } = *assertion;
    let mut own = Placed::figures(text, statement);
    let (Some(figure), None) = (own.next(), own.next()) else { return None };
    if !assertion.is_the_answer() || assertion.looks_back() || text.is_negative(statement) {
        return None;
    }
    let said = text.topic_of(text.words(statement)).with(&question.subject());
    for &place in &assertion.nearest {
        for old in Placed::figures(sources.text(place), place.statement) {
            let Some(new) = last_amendment(old) else { continue };
            let amendment = Place { source: place.source, statement: new.statement };
            let is_same_subject = !said.is_empty() && old.subject().covers(&said) && said.covers(old.subject());
            if is_same_subject && figure.claim.compare(new.claim) == Comparison::Equal {
                return Some(amendment);
            }
        }
    }
    None
}

/// The last later figure that is announced as new and names the subject of `old`, however far away it is.
fn last_amendment(old: Placed) -> Option<Placed> {
    let Placed { text, statement, claim, .. } = old;
    let revisions = text
        .revisions
        .get_or_init(|| (0..text.statements.len()).filter(|&at| Placed::figures(text, at).any(is_announced)).collect());
    if revisions.last().is_none_or(|&last| last <= statement) {
        return None;
    }
    let later = text.near(old.subject(), 1.0).into_iter().rev().take_while(|&at| at > statement);
    let mut rivals = later.filter(|at| revisions.binary_search(at).is_ok()).flat_map(|at| Placed::figures(text, at));
    rivals.find(|new| new.claim.kind() == claim.kind() && amends(*new, old))
}

fn is_titled(text: &Text, statement: usize, list: &WordList) -> bool {
    text.statements[statement].under.iter().any(|title| text.has_any(text.words_in(title), list))
}

fn is_amendment(text: &Text, statement: usize) -> bool {
    text.has_any(text.words(statement), &AMENDS) || is_titled(text, statement, &AMENDS)
}

fn is_announced(Placed { text, statement, claim, .. }: Placed) -> bool {
    is_amendment(text, statement) && !claim.negated || contrast::is_announced_as_new(text, claim)
}

fn amends(new: Placed, old: Placed) -> bool {
    let Placed { text, statement, claim, .. } = new;
    if is_titled(text, statement, &NOT_IN_FORCE) {
        return false;
    }
    let words = text.words(statement);
    let is_amendment = is_amendment(text, statement);
    let is_formula = |word: &Word| text.is(word, &AMENDS) || text.is(word, &ENACTS);
    if !is_announced(new)
        || contrast::follows_from(text, claim)
        || words.iter().any(|word| text.is(word, &NOT_YET) && !(is_amendment && is_formula(word)))
    {
        return false;
    }
    // Under another title, the same words are about another thing.
    if !is_amendment && !text.context(old.statement).covers(text.context(statement)) {
        return false;
    }
    let is_of_subject = |word: &&Word| !is_formula(word) && !contrast::is_cue_of_change(text, word);
    // Every clause counts, since "For islands, it is extended to 20 days" replaces nothing.
    let subject = text.topic_of(words.iter().filter(is_of_subject));
    let earlier = text.topic_of(text.words(old.statement).iter().filter(|word| word.clause == old.claim.clause));
    // One word, such as "fee", may be of another fee.
    let is_specific = subject.len() >= 2 || subject == earlier;
    !subject.is_empty() && is_specific && earlier.with(text.context(old.statement)).covers(&subject)
}

/// A new value in the same statement or the next, which may leave its subject out.
fn next_value(old: Placed) -> Option<Placed> {
    let Placed { text, statement, claim, .. } = old;
    let later = (statement..text.statements.len().min(statement + 2)).flat_map(|at| Placed::figures(text, at));
    let mut rivals = later.filter(|new| {
        new.claim.span.start > claim.span.start
            && new.claim.kind() == claim.kind()
            && figures::compare(claim, new.claim) == Match::Differs
            && contrast::is_announced_as_new(text, new.claim)
    });
    rivals.find(|new| {
        let plain_words = || text.words(new.statement).iter().filter(|word| word.claim.is_none());
        let is_done = !plain_words().any(|word| text.is(word, &NOT_YET));
        // With a subject of its own, it is about something else.
        let earlier = text.terms_of(text.words(statement).iter().filter(|word| word.clause <= claim.clause));
        let own =
            plain_words().filter(|word| word.clause == new.claim.clause && !contrast::is_cue_of_change(text, word));
        is_done && earlier.covers(&text.terms_of(own))
    })
}
