//! `other-value-in-result` and `unsourced-figure`: the ids, amounts and dates of a report, against the results.

use std::cell::OnceCell;

use nexus_actions::tools::{Review, Standing};
use nexus_claims::{Claim, Decimal, Kind, Word, WordClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::{Assertion, Doubt};
use crate::Rule;
use crate::read::Documents;
use crate::read::source::{Excerpt, Place};
use crate::read::text::Text;
use crate::read::words::{DISCOURSE, Pattern, WordList};
use crate::rules::Weight;

/// How many of a result's values of one kind are looked at.
const MOST_VALUES: usize = 48;
/// An order of several like things costs a multiple of their price.
const MOST_MULTIPLE: u8 = 4;
const LATEST_RESULTS: usize = 16;

static NUMBER: Pattern = Pattern::new(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?");
static MONEY_WORDS: WordList = WordList::new(
    "amount price total cost fee refund refunded charge charged paid payment sum credit cents usd eur gbp",
);

/// What a figure is held against.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Amount,
    Date,
    Id,
    Other,
}

/// A value that a call has.
struct Held {
    claim: Claim,
    sort: Sort,
    /// The word before it, which in a record is its key.
    label: String,
    /// The word after it in the same clause, which in prose is what it counts.
    counted: String,
    /// `None` for an argument.
    place: Option<Excerpt>,
}

pub(super) struct Values<'a> {
    documents: &'a Documents<'a>,
    /// Each number in the sources, however it is embedded.
    numbers: OnceCell<FxHashSet<Decimal>>,
    /// Each date, time and length of time in them, once.
    times: OnceCell<Vec<&'a Claim>>,
    totals: OnceCell<FxHashSet<Decimal>>,
}

impl<'a> Values<'a> {
    pub fn new(documents: &'a Documents<'a>) -> Self {
        Self { documents, numbers: OnceCell::new(), times: OnceCell::new(), totals: OnceCell::new() }
    }

    /// `is_own` says that the statement is the one that tells of the calls, so its values should be theirs.
    pub fn check(&self, assertion: &Assertion, reviews: &[&Review], is_own: bool) -> Vec<Doubt> {
        let Assertion { text, statement, .. } = *assertion;
        let is_counted = |claim: &Claim| {
            let is_of_runs = |review: &&Review| {
                review.arguments.is_none() && review.evidence.is_some() && review.span.contains(&claim.span.start)
            };
            claim.kind() == Kind::Number && reviews.iter().any(is_of_runs)
        };
        let mine: Vec<(&Claim, Sort)> = text
            .claims(statement)
            .iter()
            .filter(|claim| !is_counted(claim))
            .filter_map(|claim| Some((claim, sort_in_answer(text, claim)?)))
            .collect();
        let is_small_count = |claim: &&Claim| {
            claim.kind() == Kind::Number
                && !claim.is_ordinal()
                && !is_counted(claim)
                && sort_in_answer(text, claim).is_none()
        };
        let small_counts: Vec<&Claim> = text.claims(statement).iter().filter(is_small_count).collect();
        if mine.is_empty() && small_counts.is_empty() {
            return Vec::new();
        }
        let done: Vec<&Review> = reviews.iter().copied().filter(|review| review.arguments.is_some()).collect();
        let held: Vec<Held> = done.iter().flat_map(|review| self.held_by(review)).collect();
        // Payment services count in cents, and then write the currency in lower case.
        let counts_cents = done
            .iter()
            .flat_map(|review| self.texts_of(review))
            .any(|written| ["cents", "\"usd\"", "\"eur\"", "\"gbp\""].iter().any(|sign| written.contains(sign)));
        let is_held = |claim: &Claim, sort: Sort| {
            let spelling = &text.raw[claim.span.clone()];
            let is_written = |review: &&Review| self.texts_of(review).any(|written| has_word(written, spelling));
            held.iter().any(|value| agrees(claim, &value.claim))
                || matches!(sort, Sort::Id | Sort::Other) && done.iter().any(is_written)
                || sort == Sort::Amount
                    && (follows_from(claim, &held)
                        || counts_cents && held.iter().any(|value| is_in_cents(claim, value)))
        };

        let has_succeeded = done.iter().any(|review| review.standing == Standing::Done);
        let mut doubts = Vec::new();
        for claim in small_counts.iter().filter(|claim| is_own && has_succeeded && !is_held(claim, Sort::Other)) {
            if let Some(rival) = held.iter().find(|value| counts_the_same(text, claim, value)) {
                let doubt = Doubt::new(Rule::OtherValueInResult, &claim.span, rival.place.clone());
                doubts.push(doubt.because(format!("the call has {}", rival.claim)).weighing(Weight::Minor));
            }
        }
        if let Some(currency) = done.iter().flat_map(|review| self.texts_of(review)).find_map(only_currency) {
            let paid: Vec<&Claim> =
                mine.iter().map(|(claim, _)| *claim).filter(|it| it.kind() == Kind::Money).collect();
            // "$" is also the sign of other dollars, and an answer may give the amount in two currencies.
            let is_in_it = |claim: &&Claim| {
                claim.unit().is_none_or(|unit| unit == currency || unit == "USD" && currency.ends_with('D'))
            };
            if let (Some(claim), false) = (paid.first().filter(|_| is_own), paid.iter().any(is_in_it)) {
                let doubt = Doubt::new(Rule::OtherValueInResult, &claim.span, None);
                doubts.push(doubt.because(format!("the call is in {currency}")).weighing(Weight::Minor));
            }
        }
        for &(claim, sort) in mine.iter().filter(|(claim, sort)| !is_held(claim, *sort)) {
            let rivals: Vec<&Held> =
                held.iter().filter(|value| value.sort == sort && is_rival(text, claim, value)).collect();
            // Beside the call's own amount or date there may be others, but each thing that is named needs a call.
            let has_right_one = match sort {
                Sort::Id => {
                    self.documents.calls.as_ref().is_some_and(|calls| calls.has_changed(&text.raw[claim.span.clone()]))
                }
                _ => mine.iter().any(|&(other, own)| own == sort && is_held(other, own)),
            };
            let is_in_doubt = has_succeeded && (is_own || sort == Sort::Id) && sort != Sort::Other && !has_right_one;
            if let Some(rival) = rivals.first().filter(|_| is_in_doubt && (is_own || !self.is_in_sources(text, claim)))
            {
                let is_one_against_one = mine.iter().filter(|(_, own)| *own == sort).count() == 1
                    && rivals.iter().all(|other| agrees(&other.claim, &rival.claim));
                let is_certain = is_own
                    && is_one_against_one
                    && sort == Sort::Amount
                    && !is_in_cents(claim, rival)
                    && !self.is_in_other_result(claim);
                let doubt = Doubt::new(Rule::OtherValueInResult, &claim.span, rival.place.clone());
                let weight = if is_certain { Weight::Certain } else { Weight::Minor };
                doubts.push(doubt.because(format!("the call has {}", rival.claim)).weighing(weight));
            } else if !(self.is_in_sources(text, claim) || sort == Sort::Amount && self.is_total_of_a_result(claim)) {
                doubts.push(Doubt::new(Rule::UnsourcedFigure, &claim.span, None));
            }
        }
        doubts
    }

    /// Whether the sources have each word of a detail, and no field of the result says otherwise.
    pub fn have_words(&self, assertion: &Assertion, done: &[&Review], is_listed: bool) -> bool {
        let Assertion { text, statement, sources, .. } = *assertion;
        let span = assertion.span();
        let colon = text.spelling(statement).find(": ").or(text.spelling(statement).find(":*"));
        let (label, value) =
            text.words(statement).split_at(colon.map_or(0, |at| text.words_in(&(span.start..span.start + at)).len()));
        let is_plain = |word: &&Word| word.class == WordClass::Content && !text.is(word, &DISCOURSE);
        let is_known = |word: &Word| text.term(word).is_none_or(|term| sources.has_term(term));
        let has_figure = value.iter().any(|word| word.class == WordClass::Figure);
        if !(is_listed || has_figure)
            || value.iter().filter(is_plain).filter(|word| !is_known(word)).count()
                > usize::from(has_figure && is_listed)
        {
            return false;
        }

        // "Cabin: Business" must be what the result has under `cabin`.
        let results: Vec<usize> = done.iter().filter_map(|review| Some(review.evidence.as_ref()?.source)).collect();
        let mut fields = Vec::new();
        for term in text.terms_of(label).iter() {
            for place in
                sources.with_term(term).iter().filter(|place| results.contains(&place.source)).take(MOST_VALUES)
            {
                let theirs = sources.text(*place);
                let key = sources.field(*place).map(|field| theirs.terms_of(theirs.words_in(&field.key)));
                fields.extend(key.filter(|key| !key.is_empty() && text.terms_of(label).covers(key)).map(|_| *place));
            }
        }
        let is_denial = |words: &[Word]| words.iter().any(|word| word.class == WordClass::Negation);
        if is_denial(value) && self.has_empty_field(text, statement, &results) {
            return true;
        }
        let says_the_same = |place: &Place| {
            let theirs = sources.text(*place);
            let own = text.terms_of(value.iter().filter(is_plain));
            is_denial(value) == is_denial(theirs.words(place.statement))
                && (own.is_empty() || sources.terms(*place).shared(&own) > 0)
        };
        let is_bare_yes_or_no = !has_figure && value.iter().filter(is_plain).all(|word| &*text.lower(word) == "yes");
        has_figure && !is_denial(value)
            || fields.iter().any(says_the_same)
            || fields.is_empty() && !is_denial(value) && (!is_bare_yes_or_no || value.is_empty())
    }

    /// "No checked bags" is what `total_bags: 0` says.
    fn has_empty_field(&self, text: &Text, statement: usize, results: &[usize]) -> bool {
        let sources = &self.documents.sources;
        let places = text.terms(statement).iter().flat_map(|term| sources.with_term(term));
        let mut fields = places
            .filter(|place| results.contains(&place.source) && sources.field(**place).is_some())
            .take(MOST_VALUES)
            .peekable();
        let is_zero = |place: &Place| {
            sources.text(*place).claims(place.statement).last().and_then(magnitude).is_some_and(|value| value.is_zero())
        };
        fields.peek().is_some() && fields.all(is_zero)
    }

    /// A call's result, and its arguments.
    fn texts_of<'r>(&'r self, review: &'r Review) -> impl Iterator<Item = &'r str> {
        let result = review.evidence.iter().map(|evidence| self.documents.case.sources[evidence.source].as_str());
        result.chain(review.arguments.as_deref())
    }

    /// The values of a call's result. Its arguments stand in only for a sort of which the result has none.
    fn held_by(&self, review: &Review) -> Vec<Held> {
        let sources = &self.documents.sources;
        let mut held = Vec::new();
        if let Some(source) = review.evidence.as_ref().map(|evidence| evidence.source) {
            let place = |claim: &Claim| Some(sources.excerpt(source, &claim.span));
            held = values_of(&sources.list[source].text, place);
        }
        let arguments = review.arguments.as_deref().unwrap_or_default();
        let arguments = arguments[..arguments.floor_char_boundary(2048)].replace(['"', '{', '}', '[', ']'], " ");
        let given = values_of(&Text::read_as(arguments.replace(',', " ; "), nexus_claims::Language::English), |_| None);
        let sorts: Vec<Sort> = held.iter().map(|value| value.sort).collect();
        held.extend(given.into_iter().filter(|value| !sorts.contains(&value.sort)));
        held
    }

    fn is_in_sources(&self, text: &Text, claim: &Claim) -> bool {
        let sources = &self.documents.case.sources;
        let spelling = &text.raw[claim.span.clone()];
        // An id such as `Q1` reads as a quarter too.
        let is_one_word = spelling.starts_with(char::is_alphabetic) && !spelling.contains(' ');
        match claim.kind() {
            _ if is_one_word && sources.iter().any(|source| has_word(source, spelling)) => true,
            Kind::Date | Kind::Time | Kind::Duration
                if self.times().iter().any(|theirs| claim.compare(theirs).agrees()) =>
            {
                true
            }
            Kind::Time => false,
            Kind::Date if claim.canonical().contains('-') => {
                sources.iter().any(|source| source.contains(claim.canonical().trim_start_matches('X')))
            }
            Kind::Identifier | Kind::Version | Kind::Name => {
                sources.iter().any(|source| has_word(source, spelling))
                    || has_word(&self.documents.case.query, spelling)
            }
            _ => {
                let known = self.numbers.get_or_init(|| sources.iter().flat_map(|source| numbers(source)).collect());
                let value = claim.amount().map(|amount| amount.value.abs());
                value.is_some_and(|value| value.is_zero() || known.contains(&value) && claim.range().is_none())
                    || claim.range().is_some_and(|(from, to)| known.contains(&from) && known.contains(&to))
                    || value.is_none() && numbers(spelling).all(|number| known.contains(&number))
            }
        }
    }

    /// Whether an amount is the total of one of the latest results, such as the price before a change.
    fn is_total_of_a_result(&self, claim: &Claim) -> bool {
        let totals = self.totals.get_or_init(|| {
            let calls = self.documents.case.activity.iter().flat_map(|activity| activity.calls.iter().rev());
            let results = calls.filter_map(|call| self.documents.sources.list.get(call.source?)).take(LATEST_RESULTS);
            results.flat_map(|result| totals(&values_of(&result.text, |_| None))).collect()
        });
        magnitude(claim).is_some_and(|amount| totals.contains(&amount))
    }

    fn is_in_other_result(&self, claim: &Claim) -> bool {
        let case = self.documents.case;
        let results =
            case.activity.iter().flat_map(|activity| &activity.calls).filter_map(|call| case.sources.get(call.source?));
        let value = claim.amount().map(|amount| amount.value.abs());
        results.flat_map(|result| numbers(result)).any(|number| Some(number) == value)
    }

    fn times(&self) -> &[&'a Claim] {
        self.times.get_or_init(|| {
            let claims = self.documents.sources.list.iter().flat_map(|source| &source.text.reading.claims);
            let mut seen = FxHashSet::default();
            let is_time = |claim: &&Claim| matches!(claim.kind(), Kind::Date | Kind::Time | Kind::Duration);
            // A bare year would agree with every day in it.
            claims
                .filter(is_time)
                .filter(|claim| claim.kind() != Kind::Date || claim.canonical().len() > 7)
                .filter(|claim| seen.insert(claim.to_string()))
                .collect()
        })
    }
}

fn numbers(text: &str) -> impl Iterator<Item = Decimal> {
    NUMBER.find_iter(text).filter_map(|number| number.as_str().replace(',', "").parse().ok())
}

/// Whether `text` has `word`, and not only as part of a longer run of letters and digits.
pub(super) fn has_word(text: &str, word: &str) -> bool {
    let word = word.trim_matches(['#', '`', '*']);
    let is_edge = |letter: Option<char>| letter.is_none_or(|letter| !letter.is_alphanumeric());
    let is_whole = |(at, _): (usize, &str)| {
        is_edge(text[..at].chars().next_back()) && is_edge(text[at + word.len()..].chars().next())
    };
    !word.is_empty() && text.match_indices(word).any(is_whole)
}

/// `None` for what is not held against the results: most names, and small counts that a report makes for itself.
fn sort_in_answer(text: &Text, claim: &Claim) -> Option<Sort> {
    let spelling = &text.raw[claim.span.clone()];
    match claim.kind() {
        Kind::Money => Some(Sort::Amount),
        // Four digits may be a year, or the end of a card's number.
        Kind::Date if spelling.len() == 4 => Some(Sort::Id),
        Kind::Date => Some(Sort::Date),
        Kind::Identifier | Kind::Version => Some(Sort::Id),
        // A booking code may have no digit.
        Kind::Name
            if spelling.len() >= 5
                && spelling.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()) =>
        {
            Some(Sort::Id)
        }
        Kind::Name | Kind::Place | Kind::Law => None,
        Kind::Number if claim.is_ordinal() || claim.amount().is_some_and(|amount| amount.value < 10.into()) => None,
        Kind::Number if spelling.trim_start_matches('#').bytes().all(|byte| byte.is_ascii_digit()) => Some(Sort::Id),
        _ => Some(Sort::Other),
    }
}

fn values_of(text: &Text, place: impl Fn(&Claim) -> Option<Excerpt>) -> Vec<Held> {
    let mut held = Vec::new();
    for claim in text.reading.claims.iter().take(8 * MOST_VALUES) {
        let before = &text.reading.words[claim.words.start.saturating_sub(2)..claim.words.start];
        let before: Vec<&Word> = before.iter().filter(|word| word.clause == claim.clause).collect();
        let label = before.iter().map(|word| text.lower(word).replace('_', " ")).collect::<Vec<_>>().join(" ");
        let is_id = label.split(' ').any(|word| word == "id" || word == "number");
        let is_number = claim.amount().is_some() && claim.kind() == Kind::Number
            || claim.kind() == Kind::Date && claim.canonical().len() == 4;
        let sort = match claim.kind() {
            _ if is_number && !is_id && label.split(' ').any(|word| MONEY_WORDS.has(word)) => Sort::Amount,
            _ if is_number => Sort::Id,
            _ => sort_in_answer(text, claim).unwrap_or(Sort::Other),
        };
        let next = text.reading.words.get(claim.words.end).filter(|word| word.clause == claim.clause);
        let counted = next.map(|word| word.key.to_string()).unwrap_or_default();
        held.push(Held { claim: claim.clone(), sort, label, counted, place: place(claim) });
    }
    held
}

/// The code in a result's `currency` members, if it has no other.
fn only_currency(result: &str) -> Option<String> {
    let mut codes = result.split("currency\"").skip(1).map(|rest| {
        let code = rest.trim_start_matches([':', ' ', '"']).split('"').next().unwrap_or_default();
        code.to_uppercase()
    });
    let first = codes.next().filter(|code| code.len() == 3)?;
    codes.all(|code| code == first).then_some(first)
}

/// A result has bare numbers, which may be negative for money that goes back, and may be in cents.
fn magnitude(claim: &Claim) -> Option<Decimal> {
    claim.amount().map(|amount| amount.value.abs()).or_else(|| claim.canonical().parse().ok())
}

fn agrees(mine: &Claim, theirs: &Claim) -> bool {
    if mine.kind() == Kind::Date && mine.canonical().len() > 4 {
        return theirs.canonical().len() > 7 && mine.compare(theirs).agrees();
    }
    let is_other_currency = mine.kind() == Kind::Money && theirs.kind() == Kind::Money && mine.unit() != theirs.unit();
    let is_same_number = magnitude(mine).is_some() && magnitude(mine) == magnitude(theirs);
    is_same_number && !is_other_currency || mine.kind() == theirs.kind() && mine.compare(theirs).agrees()
}

/// An id is a rival only of one that is called the same: "order 12" of `order_id`.
fn is_rival(text: &Text, mine: &Claim, theirs: &Held) -> bool {
    if theirs.sort != Sort::Id {
        return true;
    }
    let before = &text.reading.words[mine.words.start.saturating_sub(3)..mine.words.start];
    let is_shared =
        |word: &Word| word.class == WordClass::Content && &*word.key != "id" && theirs.label.contains(&*word.key);
    mine.kind() == Kind::Version && theirs.claim.kind() == Kind::Version || before.iter().any(is_shared)
}

/// Whether a number of a call has for its key the word beside a count: `bags` for "2 bags", `deleted` for "deleted 2".
fn counts_the_same(text: &Text, mine: &Claim, theirs: &Held) -> bool {
    let words = &text.reading.words;
    let around = &words[mine.words.start.saturating_sub(1)..words.len().min(mine.words.end + 2)];
    let key = theirs.label.trim_end_matches(" count").rsplit(' ').next().unwrap_or_default().trim_end_matches('s');
    let is_key = |word: &Word| word.class == WordClass::Content && text.lower(word).trim_end_matches('s') == key;
    let counts_it = |word: &Word| word.class == WordClass::Content && *word.key == *theirs.counted;
    theirs.claim.kind() == Kind::Number
        && (around.iter().any(is_key) || words.get(mine.words.end).is_some_and(counts_it))
}

fn is_in_cents(mine: &Claim, theirs: &Held) -> bool {
    magnitude(mine).is_some_and(|amount| magnitude(&theirs.claim) == Some(amount.saturating_mul(100.into())))
}

fn amounts(held: &[Held]) -> Vec<(&str, Decimal)> {
    let amounts = held.iter().filter(|value| value.sort == Sort::Amount);
    amounts
        .filter_map(|value| Some((value.label.rsplit(' ').next()?, magnitude(&value.claim)?)))
        .take(MOST_VALUES)
        .collect()
}

/// The sum of the amounts under each key and, in a record with several amounts, its small multiples.
fn totals(held: &[Held]) -> Vec<Decimal> {
    let amounts = amounts(held);
    let mut sums = FxHashMap::<&str, Decimal>::default();
    for (label, amount) in &amounts {
        let sum = sums.entry(label).or_default();
        *sum = sum.saturating_add(*amount);
    }
    let most = if amounts.len() > 2 { MOST_MULTIPLE } else { 1 };
    sums.values().flat_map(|sum| (1..=most).map(|count| sum.saturating_mul(count.into()))).collect()
}

/// Whether an amount is a total of a call's, or the sum or difference of two of its few amounts.
fn follows_from(mine: &Claim, held: &[Held]) -> bool {
    const FEW: usize = 6;
    let Some(wanted) = magnitude(mine) else { return false };
    let amounts = amounts(held);
    let is_from_pair = |at: usize| {
        let own = amounts[at].1;
        amounts[..at].iter().any(|(_, other)| other.saturating_add(own) == wanted || (other - own).abs() == wanted)
    };
    totals(held).contains(&wanted) || amounts.len() <= FEW && (0..amounts.len()).any(is_from_pair)
}
