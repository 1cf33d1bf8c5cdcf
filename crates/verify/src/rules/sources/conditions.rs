//! `condition-dropped`: small words that a model reads past, and that decide what holds: "unless", "up to".

use nexus_claims::{Claim, Key, Kind, Span, Word};

use super::{Assertion, Doubt, StatementCheck, limits};
use crate::Rule;
use crate::read::question::{Asks, Question};
use crate::read::source::Sources;
use crate::read::text::Text;
use crate::read::words::WordList;
use crate::rules::figures::{self, Match, Placed};

static CONDITIONS: WordList = WordList::new("unless except provided if only without when but subject otherwise");
/// What opens the cases that a statement is about.
static SCOPES: WordList = WordList::new("for on to with in if when");
/// The words that give a limit without "up to" or "at least".
static LIMITS: WordList = WordList::new(
    "max maximum min minimum cap capped limit limited most least highest lowest within exceed reach ceiling \
     threshold required",
);

/// What says when something holds.
static PERIODS: WordList = WordList::new("during until");
static PLURALS: WordList = WordList::new("children people men women staff");
/// After "for", these narrow nothing.
static NO_SCOPE: WordList = WordList::new("all any every both reasons purposes");
/// A question with one of these asks what the rule is. Of a fact, such as "Did sales grow?", "yes" is right under any limit.
static RULES: WordList = WordList::new(
    "can may must free allowed permitted accepted included covered available eligible entitled valid required \
     mandatory refundable returnable open safe legal",
);
/// A question of whether something exists at all.
static EXISTS: WordList = WordList::new("there have has offer offers ever sometimes");

/// What the source makes its point depend on, and neither the answer nor its question has.
pub(super) fn check(assertion: &Assertion) -> Option<Doubt> {
    let Assertion { text, question, sources, .. } = *assertion;
    // A summary or an explanation leaves things out by its nature.
    let place = *assertion.nearest.first().filter(|_| assertion.is_the_answer())?;
    let source = sources.text(place);
    let said = [text, &question.text];
    let mut dropped = source
        .claims(place.statement)
        .iter()
        .find(|theirs| says_more(theirs, assertion))
        .map(|claim| claim.span.clone());
    if !has_any(said, &CONDITIONS) {
        dropped = exception(source, place.statement).or(dropped).or_else(|| restriction(said, source, place.statement));
        if dropped.is_none() && !text.is_negative(assertion.statement) {
            dropped = limit_of_yes(text, question, source, place.statement);
        }
    }
    Some(Doubt::new(Rule::ConditionDropped, &assertion.span(), [sources.excerpt(place.source, &dropped?)]))
}

/// The same for a bare "yes", which affirms its question as it was asked.
pub(super) fn check_yes(
    answer: &Text,
    question: &Question,
    sources: &Sources,
    check: &StatementCheck,
) -> Option<Doubt> {
    let place = check.closest?;
    let (source, said) = (sources.text(place), [answer, &question.text]);
    if has_any(said, &CONDITIONS) || !settles(question, source, place.statement) {
        return None;
    }
    let dropped = exception(source, place.statement)
        .or_else(|| restriction(said, source, place.statement))
        .or_else(|| limit_of_yes(answer, question, source, place.statement))?;
    Some(Doubt::new(Rule::ConditionDropped, &check.span, [sources.excerpt(place.source, &dropped)]))
}

/// Whether the statement affirms all of a question about a rule, which has no case of its own in it.
fn settles(question: &Question, source: &Text, statement: usize) -> bool {
    let subject = question.subject();
    question.asks == Asks::YesOrNo
        && subject.len() >= 2
        && source.terms(statement).covers(&subject)
        && !source.is_negative(statement)
        && question.text.has_any(question.words(), &RULES)
        && !question.text.has_any(question.words(), &EXISTS)
        && !question.text.reading.claims.iter().any(Claim::is_figure)
}

/// The "up to 10 kg" or "for guests" within which the source says yes, if the answer has nothing of it.
fn limit_of_yes(answer: &Text, question: &Question, source: &Text, statement: usize) -> Option<Span> {
    if !settles(question, source, statement) {
        return None;
    }
    let words = source.words(statement);
    let is_said =
        |word: &Word| source.term(word).is_some_and(|term| answer.has_term(term) || question.text.has_term(term));
    let last_said = words.iter().rposition(is_said)?;
    let clause = words[last_said].clause;

    if !answer.reading.claims.iter().any(Claim::is_figure) {
        let is_limit = |figure: &Placed| figure.claim.clause == clause && limits::bound(*figure).is_some();
        if let Some(limit) = Placed::figures(source, statement).find(is_limit) {
            return Some(limit.claim.span.clone());
        }
    }
    let rest = &words[last_said + 1..];
    let rest = &rest[..rest.partition_point(|word| word.clause == clause)];
    let [first, .., last] = rest else { return None };
    // "For guests" names a group, and "for download" a purpose.
    let is_plural = |word: &Word| {
        let spelling = source.lower(word);
        source.is(word, &PLURALS) || source.term(word).is_some() && spelling.ends_with('s') && !spelling.ends_with("ss")
    };
    let is_group = &*first.key == "for" && rest.iter().any(is_plural) && !source.has_any(rest, &NO_SCOPE);
    (is_group || source.is(first, &PERIODS)).then_some(first.span.start..last.span.end)
}

fn has_any(said: [&Text; 2], list: &WordList) -> bool {
    said.iter().any(|text| text.has_any(&text.reading.words, list))
}

fn exception(source: &Text, statement: usize) -> Option<Span> {
    let opens_exception = |word: &&Word| match &*source.lower(word) {
        "unless" | "except" => true,
        "provided" => source.raw[word.span.end..].starts_with(" that"),
        _ => false,
    };
    Some(source.words(statement).iter().find(opens_exception)?.span.start..source.span(statement).end)
}

/// Whether the source's figure has an "up to" or a "per user" that the answer's same figure lacks.
fn says_more(theirs: &Claim, assertion: &Assertion) -> bool {
    let Assertion { text, statement, question, .. } = *assertion;
    let said = [text, &question.text];
    let is_same = |mine: &&Claim| mine.is_figure() && figures::compare(mine, theirs) == Match::Agrees;
    let Some(mine) = text.claims(statement).iter().find(is_same) else { return false };
    let is_exact = mine.bound().is_none() && mine.range().is_none() && !mine.is_hedged();
    let loses_bound = theirs.bound().is_some() && is_exact && mine.kind() == Kind::Money && !has_any(said, &LIMITS);
    let is_named = |key: &Key| said.iter().any(|text| text.reading.words.iter().any(|word| word.key == *key));
    let has_own_rate = mine.qualifiers.as_ref().is_some_and(|own| !own.per.is_empty());
    let loses_rate = !has_own_rate && theirs.qualifiers.iter().flat_map(|theirs| &theirs.per).any(|key| !is_named(key));
    loses_bound || loses_rate
}

/// An "if …", "only for …" or "for orders over $50" next to what `said` has, which it takes no notice of.
fn restriction(said: [&Text; 2], source: &Text, statement: usize) -> Option<Span> {
    let words = source.words(statement);
    let is_said = |word: &Word| source.term(word).is_some_and(|term| said.iter().any(|text| text.has_term(term)));
    let opening = &words[..words.iter().position(|word| word.clause != words[0].clause).unwrap_or(0)];
    if let [first, .., last] = opening
        && &*first.key == "if"
        && !opening.iter().any(is_said)
    {
        return Some(first.span.start..last.span.end);
    }
    let rest = &words[words.iter().rposition(is_said)? + 1..];
    let is_threshold = |word: &Word| word.claim.is_some_and(|claim| source.reading.claims[claim].bound().is_some());
    let at = (0..rest.len()).find(|&at| match &rest[at..] {
        [first, _, ..] if &*first.key == "if" => true,
        [first, second, ..] if source.lower(first) == "only" => source.is(second, &SCOPES),
        [first, later @ ..] => source.is(first, &SCOPES) && later.iter().take(4).any(is_threshold),
        [] => false,
    })?;
    // Past other content, it restricts that instead.
    let is_next = rest[..at].iter().all(|word| source.term(word).is_none() && !["even", "and"].contains(&&*word.key));
    is_next.then(|| rest[at].span.start..source.span(statement).end)
}
