//! `swapped-roles`: the same words, with who does what to whom turned round.

use nexus_claims::{Word, WordClass};

use super::{Assertion, Doubt, voice};
use crate::Rule;
use crate::read::terms::Term;
use crate::read::text::Text;
use crate::read::words::{PASSIVE, WordList, is_past_and_participle};
use crate::rules::Weight;

/// Words between two parties that hold either way round.
static MUTUAL: WordList = WordList::new(
    "and or with nor versus vs plus well between met meets married marries borders equals joined merged partnered",
);

pub(super) fn check(assertion: &Assertion) -> Option<Doubt> {
    let Assertion { text, statement, sources, .. } = *assertion;
    if let Some(place) = voice::reversed_in(text, text.words(statement), &assertion.nearest, sources) {
        return Some(
            Doubt::new(Rule::SwappedRoles, &assertion.span(), [sources.whole(place)]).weighing(Weight::Likely),
        );
    }
    let place = *assertion.nearest.first()?;
    let source = sources.text(place);
    if !source.terms(place.statement).covers(text.terms(statement))
        || text.is_negative(statement) != source.is_negative(place.statement)
    {
        return None;
    }
    let (mine, theirs) = ((text, text.words(statement)), (source, source.words(place.statement)));
    let is_swapped = has_other_owner(mine, theirs) || has_reversed_route(mine, theirs) || has_other_actor(mine, theirs);
    is_swapped.then(|| Doubt::new(Rule::SwappedRoles, &assertion.span(), [sources.whole(place)]))
}

type Sentence<'a> = (&'a Text, &'a [Word]);

fn first_term((text, words): Sentence) -> Option<Term> {
    words.iter().take(3).find_map(|word| text.term(word))
}

/// Each thing with its owner, from "the guarantor of the company" and "the company's guarantor".
fn ownerships((text, words): Sentence) -> Vec<(Term, Term, bool)> {
    let mut found = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let next = first_term((text, &words[at + 1..]));
        let spelling = &text.raw[word.span.start..text.raw.ceil_char_boundary(word.span.end + 4)];
        let is_possessive = ["'s ", "’s"].iter().any(|ending| spelling.contains(ending));
        if let (Some(owner), Some(thing), true) = (text.term(word), next, is_possessive) {
            found.push((thing, owner, true));
        } else if let (Some(thing), Some(owner), "of") =
            (at.checked_sub(1).and_then(|at| text.term(&words[at])), next, &*word.key)
        {
            found.push((thing, owner, false));
        }
    }
    found
}

/// Whether the answer gives a thing to another owner, and names the true owner elsewhere.
fn has_other_owner(mine: Sentence, theirs: Sentence) -> bool {
    let (own, others) = (ownerships(mine), ownerships(theirs));
    let said = mine.0.terms_of(mine.1);
    own.iter().any(|&(thing, owner, is_possessive)| {
        let mut rivals = others.iter().filter(|other| other.0 == thing);
        let is_backed = rivals.clone().any(|other| other.1 == owner);
        let is_copula = said.len() <= 4 || is_possessive;
        !is_backed
            && is_copula
            && rivals.any(|other| said.has(other.1) && !own.iter().any(|mine| (mine.0, mine.1) == (thing, other.1)))
    })
}

/// "From savings to checking" against "from checking to savings".
fn has_reversed_route(mine: Sentence, theirs: Sentence) -> bool {
    let route = |(text, words): Sentence| {
        let after = |key: &str| {
            let at = words.iter().rposition(|word| &*word.key == key)?;
            let phrase = words[at + 1..].iter().skip_while(|word| word.class == WordClass::Function);
            Some(text.terms_of(phrase.take_while(|word| word.class != WordClass::Function).take(2)))
        };
        after("from").zip(after("to")).filter(|(from, to)| from != to && !from.is_empty())
    };
    matches!((route(mine), route(theirs)), (Some((from, to)), Some(other)) if (to.clone(), from.clone()) == other)
}

/// "The buyer pays the seller" against "the seller pays the buyer", or "the buyer is paid by the seller".
fn has_other_actor(mine: Sentence, theirs: Sentence) -> bool {
    let order = |(text, words): Sentence| {
        let mut terms: Vec<Term> = words.iter().filter_map(|word| text.term(word)).collect();
        terms.dedup();
        terms
    };
    let is_passive = |(text, words): Sentence| {
        // A headline has no "was": "Globex audited by Acme".
        let follows_verb = |at: usize| is_past_and_participle(&text.lower(&words[at - 1]));
        let names_doer = |at: usize| words.get(at + 1).is_some_and(|next| next.class != WordClass::Figure);
        let follows_be = |at: usize| text.has_any(&words[at.saturating_sub(3)..at], &PASSIVE);
        (1..words.len()).any(|at| &*words[at].key == "by" && (follows_be(at) || follows_verb(at) && names_doer(at)))
    };
    let (own, other) = (order(mine), order(theirs));
    let is_mutual = mine.0.has_any(mine.1, &MUTUAL) || mine.1.iter().any(|word| word.clause != mine.1[0].clause);
    if own.len() != other.len() || own.len() < 3 || is_mutual {
        return false;
    }
    if is_passive(mine) != is_passive(theirs) {
        return own == other;
    }
    let functions = |(_, words): Sentence| -> Vec<_> {
        words
            .iter()
            .filter(|word| word.class == WordClass::Function && !["the", "a", "an"].contains(&&*word.key))
            .map(|word| word.key.clone())
            .collect()
    };
    let changed: Vec<usize> = (0..own.len()).filter(|&at| own[at] != other[at]).collect();
    let [first, second] = changed[..] else { return false };
    let has_verb_between = second - first > 1;
    has_verb_between
        && (own[first], own[second]) == (other[second], other[first])
        && functions(mine) == functions(theirs)
}
