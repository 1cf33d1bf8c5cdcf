//! Small words that a model reads past, and that decide what a statement allows: "or", "unless", "up to".

use nexus_claims::{Claim, Span, Word};

use crate::figures::{self, Match};
use crate::text::{Term, Text};

/// What makes a statement hold only sometimes.
const EXCEPTIONS: [&str; 3] = ["unless", "except", "provided"];
const CONDITIONS: [&str; 10] =
    ["unless", "except", "provided", "if", "only", "without", "when", "but", "subject", "otherwise"];
/// What opens the cases that a statement is about.
const SCOPES: [&str; 7] = ["for", "on", "to", "with", "in", "if", "when"];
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

pub(crate) fn is_any(text: &Text, word: &Word, list: &[&str]) -> bool {
    list.iter().any(|listed| text.raw[word.span.clone()].eq_ignore_ascii_case(listed))
}

pub(crate) fn has_any(text: &Text, list: &[&str]) -> bool {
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
    let restriction = || restriction([text, question], source, drawn_from).filter(|_| !is_said(&CONDITIONS));
    exception
        .or_else(|| source.claims(drawn_from).iter().find(says_more).map(|claim| claim.span.clone()))
        .or_else(restriction)
}

/// An "if …", "only for …" or "for orders over $50" next to what `said` has, which it takes no notice of.
fn restriction(said: [&Text; 2], source: &Text, statement: usize) -> Option<Span> {
    let words = source.words(statement);
    let is_said =
        |word: &Word| source.term(word).is_some_and(|term| said.iter().any(|text| !text.with_term(term).is_empty()));
    let opening = &words[..words.iter().position(|word| word.clause != words[0].clause).unwrap_or(0)];
    if let [first, .., last] = opening
        && is_any(source, first, &["if"])
        && !opening.iter().any(is_said)
    {
        return Some(first.span.start..last.span.end);
    }
    let rest = &words[words.iter().rposition(is_said)? + 1..];
    let is_threshold = |word: &Word| word.claim.is_some_and(|claim| source.reading.claims[claim].bound().is_some());
    let at = (0..rest.len()).find(|&at| match &rest[at..] {
        [first, _, ..] if is_any(source, first, &["if"]) => true,
        [first, second, ..] if is_any(source, first, &["only"]) => is_any(source, second, &SCOPES),
        [first, later @ ..] => is_any(source, first, &SCOPES) && later.iter().take(4).any(is_threshold),
        [] => false,
    })?;
    // Past other content, it restricts that instead.
    let is_next = rest[..at].iter().all(|word| source.term(word).is_none() && !is_any(source, word, &["even", "and"]));
    is_next.then(|| rest[at].span.start..source.span(statement).end)
}
