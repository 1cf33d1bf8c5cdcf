//! A figure that its own text goes on to replace: "The fee was $10. It is now $12."

use nexus_claims::{Kind, Word};

use crate::conditions::{has_any, is_any};
use crate::figures::{self, Match, Placed};
use crate::text::{Terms, Text};

/// What announces the new value, wherever it stands in the clause.
const NOW: [&str; 5] = ["now", "currently", "today", "henceforth", "nowadays"];
/// What announces it before a "to".
const CHANGES: [&str; 24] = [
    "adjusted",
    "amended",
    "changed",
    "corrected",
    "cut",
    "decreased",
    "dropped",
    "extended",
    "fallen",
    "fell",
    "grew",
    "grown",
    "increased",
    "lengthened",
    "lowered",
    "moved",
    "postponed",
    "raised",
    "reduced",
    "revised",
    "risen",
    "rose",
    "shortened",
    "updated",
];
/// What makes a change only possible, or still to come.
const NOT_YET: [&str; 10] = ["may", "might", "can", "could", "will", "would", "shall", "if", "when", "unless"];
const PAST: [&str; 12] = [
    "was",
    "were",
    "had",
    "did",
    "until",
    "before",
    "previous",
    "previously",
    "originally",
    "original",
    "formerly",
    "initially",
];

/// The figure that takes the place of `old`, in the same statement or the next.
pub(crate) fn successor(old: Placed) -> Option<Placed> {
    let Placed { text, statement, claim } = old;
    let later = (statement..text.statements.len().min(statement + 2)).flat_map(|at| Placed::figures(text, at));
    let words_before = text.words(statement).iter().filter(|word| word.clause <= claim.clause);
    let earlier: Terms = words_before.filter_map(|word| text.term(word)).collect();
    let mut rivals = later.filter(|new| {
        new.claim.span.start > claim.span.start
            && new.claim.kind() == claim.kind()
            && figures::compare(claim, new.claim) == Match::Differs
    });
    rivals.find(|new| {
        let follows_to = new.claim.words.start.checked_sub(1).is_some_and(|at| &*text.reading.words[at].key == "to");
        let is_cue = |word: &&Word| is_any(text, word, &NOW) || follows_to && is_any(text, word, &CHANGES);
        let clause = || text.words(new.statement).iter().filter(|word| word.clause == new.claim.clause);
        let is_done =
            !text.words(new.statement).iter().any(|word| word.claim.is_none() && is_any(text, word, &NOT_YET));
        // With a subject of its own, it is about something else.
        let own: Terms =
            clause().filter(|word| word.claim.is_none() && !is_cue(word)).filter_map(|w| text.term(w)).collect();
        !new.claim.negated && is_done && clause().any(|word| is_cue(&word)) && own.iter().all(|term| earlier.has(term))
    })
}

/// Whether a text may be speaking of another time than the present.
pub(crate) fn looks_back(text: &Text) -> bool {
    has_any(text, &PAST) || text.reading.claims.iter().any(|claim| claim.kind() == Kind::Date)
}
