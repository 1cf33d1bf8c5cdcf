//! `and-for-or`: "insolvent and late" is not "insolvent or late", and a model reads past the difference.

use nexus_claims::{Span, Word};

use crate::read::terms::Term;
use crate::read::text::Text;

/// Where one statement has "and" between the same two terms that the other has "or" between.
pub(crate) fn difference(mine: (&Text, usize), theirs: (&Text, usize)) -> Option<[Span; 2]> {
    let others = connectives(theirs.0, theirs.1);
    connectives(mine.0, mine.1).into_iter().find_map(|(word, terms)| {
        let (other, _) = others.iter().find(|(_, other_terms)| *other_terms == terms)?;
        (word.key != other.key && !word.negated && !mine.0.spelling(mine.1).contains("and/or"))
            .then(|| [word.span.clone(), other.span.clone()])
    })
}

/// Each "and" or "or" of a statement, with the terms on either side of it.
fn connectives(text: &Text, statement: usize) -> Vec<(&Word, [Term; 2])> {
    let words = text.words(statement);
    let mut found = Vec::new();
    for (at, word) in words.iter().enumerate() {
        if word.claim.is_none()
            && ["and", "or"].contains(&&*word.key)
            && let Some(before) = words[..at].iter().rev().find_map(|word| text.term(word))
            && let Some(after) = words[at + 1..].iter().find_map(|word| text.term(word))
        {
            found.push((word, [before, after]));
        }
    }
    found
}
