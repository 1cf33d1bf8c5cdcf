//! `swapped-roles`: "the author was owed a fee" against "the author owed a fee". A model reads these as the same.

use nexus_claims::{Kind, Word, WordClass};

use crate::read::source::{Place, Sources};
use crate::read::terms::Term;
use crate::read::text::Text;
use crate::read::words::{PASSIVE, WordList, is_past_and_participle};

static BEFORE_VERB: WordList = WordList::new("has have had also then later already never not ever");
static DETERMINERS: WordList = WordList::new("a an the my our your his her its their");
/// "Delivered the next day" has no object.
static TIMES: WordList = WordList::new(
    "next same following previous last day days week weeks month months year years morning night time few \
     monday tuesday wednesday thursday friday saturday sunday",
);

/// Whether somebody does a thing, or has it done to them.
#[derive(Clone, Copy, PartialEq)]
struct Part {
    party: Term,
    verb: Term,
    is_doer: bool,
}

/// The closest of `nearest`, if it gives a party the other part in a deed, and no other one may back the statement.
pub(super) fn reversed_in(text: &Text, words: &[Word], nearest: &[Place], sources: &Sources) -> Option<Place> {
    let parts_at = |place: Place| parts(sources.text(place), sources.text(place).words(place.statement));
    let closest = *nearest.first()?;
    let is_reversed = |own: &Part| {
        let reversed = Part { is_doer: !own.is_doer, ..*own };
        let only_reverses = |&place: &Place| {
            let source = sources.text(place);
            let count = |term| source.words(place.statement).iter().filter(|it| source.term(it) == Some(term)).count();
            count(own.party) == 0 || count(own.verb) == parts_at(place).iter().filter(|it| **it == reversed).count()
        };
        parts_at(closest).contains(&reversed) && nearest.iter().all(only_reverses)
    };
    parts(text, words).iter().any(is_reversed).then_some(closest)
}

fn parts(text: &Text, words: &[Word]) -> Vec<Part> {
    let clauses = words.chunk_by(|a, b| a.clause == b.clause);
    clauses.flat_map(|clause| (1..clause.len()).filter_map(|at| part(text, clause, at))).collect()
}

/// The part of the party that stands before the verb at `at`, if the words leave no doubt.
fn part(text: &Text, clause: &[Word], at: usize) -> Option<Part> {
    if clause[at].negated || !is_past_and_participle(&text.lower(&clause[at])) {
        return None;
    }
    let is_helper = |word: &Word| text.is(word, &PASSIVE) || text.is(word, &BEFORE_VERB);
    let subject = clause[..at].iter().rposition(|word| !is_helper(word))?;
    let phrase = clause[..=subject].iter().rev().take_while(|word| word.class == WordClass::Content).count();
    let before_phrase = &clause[..subject + 1 - phrase];
    let after = &clause[at + 1..clause.len().min(at + 8)];
    let kind_of = |word: &Word| word.claim.map(|claim| text.reading.claims[claim].kind());

    // "Was the author owed a fee?"
    let is_asked = match before_phrase {
        [verb] => text.is(verb, &PASSIVE),
        [verb, determiner] => text.is(verb, &PASSIVE) && text.is(determiner, &DETERMINERS),
        _ => false,
    };
    let is_passive = is_asked || text.has_any(&clause[subject + 1..at], &PASSIVE);
    // A headline leaves out both the article and "was": "Customer charged $40".
    let has_article = before_phrase.last().is_some_and(|word| text.is(word, &DETERMINERS));
    let is_name = kind_of(&clause[subject]) == Some(Kind::Name);
    let has_object = after.first().is_some_and(|next| {
        let is_thing = text.is(next, &DETERMINERS) || kind_of(next) == Some(Kind::Name);
        is_thing && (has_article || is_name) || has_article && kind_of(next) == Some(Kind::Money)
    });
    let is_active = has_object
        && after.iter().all(|word| &*word.key != "by")
        && !text.has_any(&after[..after.len().min(3)], &TIMES)
        && !text.has_any(before_phrase, &PASSIVE);
    let (party, verb) = (text.term(&clause[subject])?, text.term(&clause[at])?);
    (phrase > 0 && (is_passive || is_active)).then_some(Part { party, verb, is_doer: !is_passive })
}
