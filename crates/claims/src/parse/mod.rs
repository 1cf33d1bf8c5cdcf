//! The grammars. Each takes a sentence and a position, and looks only a bounded way ahead.

mod amount;
mod compound;
mod date;
mod identifier;
mod law;
mod literal;
mod name;
mod number;
mod period;
mod time;
mod unit;

pub(crate) use name::KnownNames;

use crate::lexicon::Tag;
use crate::text::{Sentence, Shape};
use crate::{Language, Value};

/// A value and the tokens that spell it.
pub(crate) struct Found {
    pub start: usize,
    pub end: usize,
    pub value: Value,
    pub alternative: Option<Box<Value>>,
}

impl Found {
    fn new(start: usize, end: usize, value: Value) -> Self {
        Self { start, end, value, alternative: None }
    }

    fn or(self, alternative: Option<Value>) -> Self {
        Self { alternative: alternative.map(Box::new), ..self }
    }
}

/// Appends the claims of a sentence to `found`, in order and without overlap.
pub(crate) fn find_claims(s: &Sentence, known: &KnownNames, found: &mut Vec<Found>) {
    let mut at = 0;
    while at < s.tokens.len() {
        match claim_at(s, at, known) {
            Some(claim) => {
                at = claim.end;
                found.push(claim);
            }
            None => at += 1,
        }
    }
}

fn claim_at(s: &Sentence, at: usize, known: &KnownNames) -> Option<Found> {
    let token = s.at(at);
    match token.shape {
        Shape::Digits => calendar(s, at)
            .or_else(|| identifier::version(s, at))
            .or_else(|| identifier::code(s, at))
            .or_else(|| amount::amount(s, at))
            .or_else(|| identifier::overlong_number(s, at)),
        Shape::Symbol('`') => identifier::code_span(s, at),
        Shape::Symbol('"') => name::quoted_title(s, at),
        Shape::Symbol('§') => law::provision(s, at),
        Shape::Symbol('\'') => period::period(s, at),
        Shape::Symbol(symbol) => {
            let opens = token.entry.opens_figure || matches!(symbol, '-' | '+' | '.' | ',') || !symbol.is_ascii();
            opens.then(|| amount::amount(s, at))?
        }
        _ => word_claim(s, at, known),
    }
}

fn word_claim(s: &Sentence, at: usize, known: &KnownNames) -> Option<Found> {
    let token = s.at(at);
    let is_joined = s.at(at + 1).is_glued();
    let is_listed = !token.entry.phrases.is_empty();
    let may_be_figure = token.entry.opens_figure || s.language != Language::English;
    if !(is_joined || is_listed || may_be_figure || token.is_capitalised()) {
        return None;
    }
    let attempt = |worthwhile: bool, parse: fn(&Sentence, usize) -> Option<Found>| worthwhile.then(|| parse(s, at))?;
    let may_be_figure = may_be_figure && !name::opens_with_numeral(s, at);
    attempt(is_listed || s.has(at, Tag::Statute), law::law)
        .or_else(|| attempt(may_be_figure || is_joined, calendar))
        .or_else(|| attempt(may_be_figure || token.is_capitalised(), amount::amount))
        .or_else(|| attempt(is_joined, identifier::version))
        .or_else(|| attempt(is_joined, identifier::code))
        .or_else(|| attempt(is_listed, unit::percentage_of))
        .or_else(|| attempt(is_listed || token.is_capitalised(), unit::named_currency))
        .or_else(|| name::name(s, at, known))
}

fn calendar(s: &Sentence, at: usize) -> Option<Found> {
    date::date(s, at).or_else(|| time::time(s, at)).or_else(|| period::period(s, at))
}
