//! Small words that a model reads past, and that decide what a statement allows: "or", "unless", "up to".

use nexus_claims::{Claim, Span, Word};

use crate::figures::{self, Match};
use crate::text::{Term, Text};

/// What makes a statement hold only sometimes.
const EXCEPTIONS: [&str; 3] = ["unless", "except", "provided"];
const CONDITIONS: [&str; 10] =
    ["unless", "except", "provided", "if", "only", "without", "when", "but", "subject", "otherwise"];
/// The words that give a limit without "up to" or "at least".
const LIMITS: [&str; 18] = [
    "max",
    "maximum",
    "min",
    "minimum",
    "cap",
    "capped",
    "limit",
    "limited",
    "most",
    "least",
    "highest",
    "lowest",
    "within",
    "exceed",
    "reach",
    "ceiling",
    "threshold",
    "required",
];

fn is_any(text: &Text, word: &Word, list: &[&str]) -> bool {
    list.iter().any(|listed| text.raw[word.span.clone()].eq_ignore_ascii_case(listed))
}

fn has_any(text: &Text, list: &[&str]) -> bool {
    text.reading.words.iter().any(|word| is_any(text, word, list))
}

/// Each "and" or "or" of a statement, with the terms on either side of it.
fn connectives<'t>(text: &'t Text, statement: usize) -> impl Iterator<Item = (&'t Word, [Term; 2])> {
    let words = text.words(statement);
    words.iter().enumerate().filter(|(_, word)| word.claim.is_none() && ["and", "or"].contains(&&*word.key)).filter_map(
        move |(at, word)| {
            let before = words[..at].iter().rev().find_map(|word| text.term(word))?;
            Some((word, [before, words[at + 1..].iter().find_map(|word| text.term(word))?]))
        },
    )
}

/// Where one statement has "and" between the same two terms that the other has "or" between.
pub(crate) fn other_connective(mine: (&Text, usize), theirs: (&Text, usize)) -> Option<[Span; 2]> {
    connectives(mine.0, mine.1).find_map(|(word, terms)| {
        let (other, _) = connectives(theirs.0, theirs.1).find(|(_, others)| *others == terms)?;
        (word.key != other.key && !word.negated).then(|| [word.span.clone(), other.span.clone()])
    })
}

/// What a source's statement makes its point depend on, and neither the answer nor its question has.
pub(crate) fn dropped(answer: (&Text, usize), question: &Text, (source, drawn_from): (&Text, usize)) -> Option<Span> {
    let (text, statement) = answer;
    let is_said = |list| has_any(text, list) || has_any(question, list);
    let exception = source.words(drawn_from).iter().find(|word| {
        is_any(source, word, &EXCEPTIONS)
            && (&*word.key != "provid" || source.raw[word.span.end..].starts_with(" that"))
    });
    let says_more = |theirs: &&Claim| {
        let Some(mine) = text
            .claims(statement)
            .iter()
            .find(|mine| mine.is_figure() && figures::compare(mine, theirs) == Match::Agrees)
        else {
            return false;
        };
        let is_named = |key: &nexus_claims::Key| {
            [text, question].iter().any(|text| text.reading.words.iter().any(|word| word.key == *key))
        };
        let loses_bound = theirs.bound().is_some()
            && mine.bound().is_none()
            && mine.range().is_none()
            && mine.kind() == nexus_claims::Kind::Money
            && !mine.is_hedged();
        loses_bound && !is_said(&LIMITS)
            || theirs
                .qualifiers
                .iter()
                .flat_map(|qualifiers| &qualifiers.per)
                .any(|key| !is_named(key) && mine.qualifiers.as_ref().is_none_or(|own| own.per.is_empty()))
    };
    let exception =
        exception.filter(|_| !is_said(&CONDITIONS)).map(|word| word.span.start..source.span(drawn_from).end);
    exception.or_else(|| source.claims(drawn_from).iter().find(says_more).map(|claim| claim.span.clone()))
}
