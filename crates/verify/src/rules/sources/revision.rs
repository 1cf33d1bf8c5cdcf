//! A figure that its own text goes on to replace: "The fee was $10. It is now $12."

use crate::read::contrast;
use crate::read::words::WordList;
use crate::rules::figures::{self, Match, Placed};

/// What makes a change only possible, or still to come.
static NOT_YET: WordList = WordList::new("may might can could will would shall if when unless");

/// The figure that takes the place of `old`, in the same statement or the next.
pub(super) fn successor(old: Placed) -> Option<Placed> {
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
