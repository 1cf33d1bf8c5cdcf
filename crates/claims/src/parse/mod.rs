//! The grammars. Each takes a sentence and a position, and looks only a bounded way ahead.

mod amount;
mod compound;
mod date;
mod holiday;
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
use crate::{Amount, Language, Value};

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
                debug_assert!(claim.end > at, "a claim takes at least one token");
                at = claim.end.max(at + 1);
                found.push(claim);
            }
            None => at += 1,
        }
    }
}

fn claim_at(s: &Sentence, at: usize, known: &KnownNames) -> Option<Found> {
    let token = s.at(at);
    // Most words can start nothing.
    if token.shape == Shape::Lower
        && s.language == Language::English
        && !token.entry.opens_figure
        && token.entry.phrases.is_empty()
        && s.at(at + 1).is_word()
        && !token.entry.has(Tag::Statute)
    {
        return None;
    }
    match token.shape {
        Shape::Digits => plain_count(s, at)
            .or_else(|| calendar(s, at))
            .or_else(|| identifier::version(s, at))
            .or_else(|| identifier::code(s, at))
            .or_else(|| amount::amount(s, at))
            .or_else(|| identifier::overlong_number(s, at)),
        Shape::Symbol('`') => identifier::code_span(s, at),
        Shape::Symbol('"') => name::quoted_title(s, at),
        Shape::Symbol('§') => law::provision(s, at),
        Shape::Symbol('\'') => period::period(s, at),
        Shape::Symbol(symbol) => {
            let opens = token.entry.opens_figure
                || (matches!(symbol, '-' | '+' | '.' | ',') && s.at(at + 1).is_glued())
                || !symbol.is_ascii();
            opens.then(|| amount::amount(s, at))?
        }
        _ => word_claim(s, at, known),
    }
}

fn word_claim(s: &Sentence, at: usize, known: &KnownNames) -> Option<Found> {
    let token = s.at(at);
    let is_joined = s.at(at + 1).is_glued() && (s.at(at + 2).is_glued() || !s.at(at + 1).is_symbol());
    let is_listed = !token.entry.phrases.is_empty();
    let leads_on = token.entry.numeral.is_some() || token.entry.month.is_some() || !is_inert(s, at + 1) || is_listed;
    let may_be_figure =
        (token.entry.opens_figure && leads_on) || s.at(at + 1).is('$') || s.language != Language::English;
    if !(is_joined || is_listed || may_be_figure || token.is_capitalised()) {
        return None;
    }
    let attempt = |worthwhile: bool, parse: fn(&Sentence, usize) -> Option<Found>| worthwhile.then(|| parse(s, at))?;
    if name::opens_with_numeral(s, at) {
        return name::name(s, at, known);
    }
    let may_be_currency = token.is_capitalised() && !is_inert(s, at + 1);
    attempt(is_listed || s.has(at, Tag::Statute), law::law)
        .or_else(|| attempt(is_listed, holiday::holiday))
        .or_else(|| attempt(may_be_figure || is_joined, calendar))
        .or_else(|| attempt(may_be_figure || may_be_currency, amount::amount))
        .or_else(|| attempt(is_joined, identifier::version))
        .or_else(|| attempt(is_joined, identifier::code))
        .or_else(|| attempt(is_listed, unit::percentage_of))
        .or_else(|| attempt(is_listed || may_be_currency, unit::named_currency))
        .or_else(|| name::name(s, at, known))
}

fn calendar(s: &Sentence, at: usize) -> Option<Found> {
    let is_operand = s.is_arithmetic && matches!(s.at(at + 1).symbol(), '+' | '*' | '=');
    let is_grammar = s.has(at, Tag::Function) && s.at(at).entry.numeral.is_none() && s.at(at).entry.month.is_none();
    if is_operand || (is_grammar && s.language == Language::English) {
        return None;
    }
    date::date(s, at).or_else(|| time::time(s, at)).or_else(|| period::period(s, at))
}

/// Whether the token is a lower-case word that can continue no figure, even as the nationality of a currency.
fn is_inert(s: &Sentence, at: usize) -> bool {
    let token = s.at(at);
    token.shape == Shape::Lower
        && !token.is_glued()
        && token.entry.is_unlisted()
        && s.at(at + 1).entry.phrases.is_empty()
}

/// A short cut for the commonest claim by far: a small whole number that nothing around it can extend.
fn plain_count(s: &Sentence, at: usize) -> Option<Found> {
    let next = s.at(at + 1);
    let is_operator = s.is_arithmetic
        && match next.symbol() {
            '+' | '=' | ')' => true,
            '*' => s.key(at + 2) != "10",
            '-' | '/' => {
                s.at(at + 3).is('=') && (next.is('-') || s.integer(at) >= s.integer(at + 2)) && s.at(at + 2).is_digits()
            }
            _ => false,
        };
    let is_closed = is_operator
        || s.skip(at + 1, '.') == s.tokens.len()
        || (s.language == Language::English && is_inert(s, at + 1));
    let is_open_before = s.has(at.wrapping_sub(1), Tag::Versioned) || (s.before(at).is('-') && !s.is_arithmetic);
    (is_closed && !is_open_before && s.at(at).span.len() <= 3 && !s.key(at).starts_with('0')).then_some(())?;
    Some(Found::new(at, at + 1, Value::Amount(Amount::exact(s.integer(at)?))))
}
