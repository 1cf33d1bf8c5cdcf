//! What the words alone establish about two statements, with no model.

use nexus_claims::{Claim, Comparison, Kind, Span, Word, WordClass};

use super::figures::{self, Match};
use crate::Rule;
use crate::read::question::Question;
use crate::read::text::Text;

/// Words that prose has and notes leave out, with no change of meaning.
const FILLER: [&str; 23] = [
    "your", "the", "a", "an", "is", "are", "it", "its", "of", "there", "do", "does", "der", "die", "das", "ist", "le",
    "la", "les", "est", "el", "es", "answer",
];
/// Between words these change what is said, above all in code and formulas.
const OPERATORS: &str = "<>=+*/^&!~≠≤≥";
/// Two spellings this alike may be one name.
const SAME_NAME_LIKENESS: f64 = 0.6;

#[derive(Clone, Copy)]
enum Item<'a> {
    Word(&'a Word),
    Claim(&'a Claim),
    Operator(char),
}

impl Item<'_> {
    fn says_same(self, other: Self) -> bool {
        match (self, other) {
            (Self::Word(a), Self::Word(b)) => {
                a.key == b.key && is_negation(a) == is_negation(b) || is_plain_not(a) && is_plain_not(b)
            }
            (Self::Claim(a), Self::Claim(b)) if a.is_figure() => {
                figures::compare(a, b) == Match::Agrees && a.trend == b.trend
            }
            (Self::Claim(a), Self::Claim(b)) => a.compare(b) == Comparison::Equal,
            (Self::Operator(a), Self::Operator(b)) => a == b,
            _ => false,
        }
    }
}

fn is_negation(word: &Word) -> bool {
    word.class == WordClass::Negation
}

/// The class is asked too, since "note" has the stem "not".
fn is_plain_not(word: &Word) -> bool {
    is_negation(word) && ["not", "isnt", "arent", "dont", "doesnt", "nicht"].contains(&&*word.key)
}

/// A statement as the things that it says, in order.
pub(crate) struct Wording<'a> {
    text: &'a Text,
    items: Vec<Item<'a>>,
}

impl<'a> Wording<'a> {
    pub fn of(text: &'a Text, statements: impl IntoIterator<Item = usize>) -> Self {
        let mut items = Vec::new();
        for statement in statements {
            let mut done = text.span(statement).start;
            for word in text.words(statement) {
                let claim = word.claim.map(|claim| &text.reading.claims[claim]);
                let span = claim.map_or(&word.span, |claim| &claim.span);
                if span.start < done {
                    continue;
                }
                let gap = &text.raw[done..span.start];
                let is_operator = |c: &char| OPERATORS.contains(*c) && !gap.contains("**") || *c == '-' && gap == " - ";
                items.extend(gap.chars().filter(is_operator).map(Item::Operator));
                done = span.end;
                // A capital "A" inside a sentence is a label, as in "plan A".
                let is_filler = FILLER.contains(&&*word.key) && (items.is_empty() || &text.raw[span.clone()] != "A");
                match claim {
                    Some(claim) => items.push(Item::Claim(claim)),
                    None if is_filler && text.words(statement).len() > 1 => {}
                    None => items.push(Item::Word(word)),
                }
            }
        }
        Self { text, items }
    }

    /// The same things in the same order, however the figures and names are spelled.
    pub fn same_as(&self, other: &Self) -> bool {
        let same_length = !self.items.is_empty() && self.items.len() == other.items.len();
        same_length && self.items.iter().zip(&other.items).all(|(a, b)| a.says_same(*b))
    }

    /// Whether the statements are the same but for one figure.
    pub fn differs_in_one_figure(&self, other: &Self) -> bool {
        let mut differences = self.items.iter().zip(&other.items).filter(|(a, b)| !a.says_same(**b));
        let is_figure = matches!(differences.next(), Some((Item::Claim(a), Item::Claim(_))) if a.is_figure());
        self.items.len() == other.items.len() && self.items.len() > 1 && is_figure && differences.next().is_none()
    }

    /// Whether both give the same one thing in reply to the question, with only the question's own words around it.
    pub fn same_reply(&self, other: &Self, question: &Question) -> bool {
        let (Some((mine, my_frame)), Some((theirs, their_frame))) = (self.reply(question), other.reply(question))
        else {
            return false;
        };
        // Two full sentences can put the same words in other roles: "Ann owes Bo 5", "Bo owes Ann 5".
        let names = |frame: &[Item<'a>]| frame.iter().filter(|item| matches!(item, Item::Claim(_))).count();
        let (short, long) =
            if my_frame.len() <= their_frame.len() { (my_frame, their_frame) } else { (their_frame, my_frame) };
        let mut rest = long.iter();
        let in_order = short.iter().all(|item| rest.any(|other| item.says_same(*other)));
        mine.says_same(theirs) && in_order && (short.is_empty() || names(&short) <= 1 || short.len() == long.len())
    }

    /// The one item that the question did not supply, and those that it did.
    fn reply(&self, question: &Question) -> Option<(Item<'a>, Vec<Item<'a>>)> {
        let is_given = |item: &Item| match item {
            Item::Claim(claim) => !question.is_news(self.text, claim),
            Item::Word(word) if word.class == WordClass::Negation => false,
            Item::Word(word) => match self.text.term(word) {
                Some(term) => !question.is_new(term),
                None => ["in", "on", "at", "was", "were"].contains(&&*word.key) || question.uses(&word.key),
            },
            Item::Operator(_) => false,
        };
        let (frame, news): (Vec<_>, Vec<_>) = self.items.iter().partition(|item| is_given(item));
        if let [only] = news[..] { Some((only, frame)) } else { None }
    }

    /// The conflict between statements that differ only by a "not", or only in their names.
    pub fn conflict(&self, other: &Self) -> Option<(Rule, Span, Span)> {
        self.denial(other)
            .or_else(|| other.denial(self).map(|(rule, theirs, mine)| (rule, mine, theirs)))
            .or_else(|| self.other_name(other))
    }

    fn denial(&self, other: &Self) -> Option<(Rule, Span, Span)> {
        let is_not = |item: &Item| matches!(item, Item::Word(word) if is_plain_not(word) || &*word.key == "never");
        let at = self.items.iter().zip(&other.items).position(|(a, b)| !a.says_same(*b))?;
        let (denied, affirmed) = (self.items.get(at + 1..)?, &other.items[at..]);
        let rest_same = denied.len() == affirmed.len() && denied.iter().zip(affirmed).all(|(a, b)| a.says_same(*b));
        if !is_not(&self.items[at]) || !rest_same {
            return None;
        }
        Some((Rule::Denial, span(self.items[at])?.start..span(*denied.first()?)?.end, span(*affirmed.first()?)?))
    }

    fn other_name(&self, other: &Self) -> Option<(Rule, Span, Span)> {
        if self.items.len() != other.items.len() {
            return None;
        }
        let mut first = None;
        for (&a, &b) in self.items.iter().zip(&other.items).filter(|(a, b)| !a.says_same(**b)) {
            let (Item::Claim(a), Item::Claim(b)) = (a, b) else { return None };
            // The same names in another order may be a list.
            if are_rivals(a, b) && !a.negated && !other.names(a) && !self.names(b) {
                first = first.or(Some((Rule::OtherName, a.span.clone(), b.span.clone())));
            }
        }
        first
    }

    fn names(&self, claim: &Claim) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Claim(own) if own.compare(claim).agrees()))
    }
}

fn span(item: Item) -> Option<Span> {
    match item {
        Item::Word(word) => Some(word.span.clone()),
        Item::Claim(claim) => Some(claim.span.clone()),
        Item::Operator(_) => None,
    }
}

/// Whether two names, places or laws are surely not the same one.
pub(crate) fn are_rivals(a: &Claim, b: &Claim) -> bool {
    if a.is_figure() || b.is_figure() || a.compare(b) != Comparison::Different {
        return false;
    }
    let (a_name, b_name) = (a.canonical().to_lowercase(), b.canonical().to_lowercase());
    let share_a_word = a_name.split(' ').any(|word| b_name.split(' ').any(|other| word == other));
    a.kind() != Kind::Name || !share_a_word && strsim::normalized_levenshtein(&a_name, &b_name) < SAME_NAME_LIKENESS
}
