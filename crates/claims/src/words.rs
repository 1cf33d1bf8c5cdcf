//! Turns the tokens and claims of a sentence into words with their clause and polarity.

use std::ops::{Deref, Range};
use std::{borrow::Borrow, fmt};

use compact_str::CompactString;

use crate::lexicon::{Meaning, Tag};
use crate::parse::Found;
use crate::text::{Sentence, Shape, stem};
use crate::{Claim, Language, Reading, Span, Trend};

/// A word folded for case and accents, without its possessive, and lightly stemmed.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(CompactString);

impl Deref for Key {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Key {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The part a word plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum WordClass {
    /// It carries meaning of its own. The words of names are of this class.
    Content,
    /// An article, pronoun, preposition, auxiliary or the like.
    Function,
    /// It negates the rest of its clause.
    Negation,
    /// Part of a claim that is not a name, place or law.
    Figure,
}

/// One word of a text.
#[derive(Debug, Clone)]
pub struct Word {
    /// Where it is written.
    pub span: Span,
    /// The form to match it by.
    pub key: Key,
    /// The part it plays.
    pub class: WordClass,
    /// An index into [`Reading::sentences`].
    pub sentence: usize,
    /// Its clause, counted over the whole text.
    pub clause: usize,
    /// It is in the scope of a negation in its clause.
    pub negated: bool,
    /// The claim it is part of, as an index into [`Reading::claims`].
    pub claim: Option<usize>,
}

/// What one sentence added to the reading.
pub(crate) struct Layout {
    pub words: Range<usize>,
    pub claims: Range<usize>,
    /// The words of each cell, if the sentence is a table row.
    pub cells: Vec<Range<usize>>,
    /// It ends in a colon, and so introduces what follows.
    pub is_lead_in: bool,
}

/// A word that states a direction of change.
pub(crate) struct TrendWord {
    pub word: usize,
    pub trend: Trend,
    pub only_adjacent: bool,
}

pub(crate) struct Writer {
    pub reading: Reading,
    /// Those of the latest sentence.
    pub trends: Vec<TrendWord>,
    clause: usize,
    negated: bool,
}

impl Writer {
    pub fn new(tokens: usize) -> Self {
        let (words, claims) = (Vec::with_capacity(tokens), Vec::with_capacity(tokens / 3));
        Self {
            reading: Reading { words, claims, sentences: Vec::new() },
            trends: Vec::new(),
            clause: 0,
            negated: false,
        }
    }

    pub fn write(&mut self, s: &Sentence, found: impl Iterator<Item = Found>) -> Layout {
        let (first_word, first_claim) = (self.reading.words.len(), self.reading.claims.len());
        let mut borders = Vec::new();
        let mut at = 0;
        self.trends.clear();
        for claim in found {
            self.write_between(s, at..claim.start, &mut borders);
            at = claim.end;
            self.write_claim(s, claim);
        }
        self.write_between(s, at..s.tokens.len(), &mut borders);
        self.end_clause();
        self.reading.sentences.push(s.span(0, s.tokens.len()));

        let words = first_word..self.reading.words.len();
        if !borders.is_empty() {
            if !s.at(0).is('|') {
                borders.insert(0, words.start);
            }
            borders.push(words.end);
        }
        Layout {
            words,
            claims: first_claim..self.reading.claims.len(),
            cells: borders.windows(2).map(|pair| pair[0]..pair[1]).collect(),
            is_lead_in: s.before(s.tokens.len()).is(':') || s.at(0).in_heading,
        }
    }

    fn end_clause(&mut self) {
        if self.reading.words.last().is_some_and(|word| word.clause == self.clause) {
            self.clause += 1;
        }
        self.negated = false;
    }

    #[inline]
    fn push(&mut self, span: Span, key: CompactString, class: WordClass, claim: Option<usize>) {
        let (sentence, clause, negated) = (self.reading.sentences.len(), self.clause, self.negated);
        self.reading.words.push(Word { span, key: Key(key), class, sentence, clause, negated, claim });
    }

    fn write_between(&mut self, s: &Sentence, tokens: Range<usize>, borders: &mut Vec<usize>) {
        for at in tokens {
            let token = s.at(at);
            match token.shape {
                Shape::Symbol('|') => {
                    borders.push(self.reading.words.len());
                    self.end_clause();
                }
                Shape::Symbol(',' | ';' | '(' | ')' | '[' | ']' | '{' | '}' | '—') => self.end_clause(),
                Shape::Symbol('-') if !s.is_arithmetic && !token.is_glued() && !s.at(at + 1).is_glued() => {
                    self.end_clause()
                }
                // A label stays in the clause of its value, but a negation in it does not reach the value.
                Shape::Symbol(':') => self.negated = false,
                Shape::Symbol(_) => {}
                _ => self.write_word(s, at),
            }
        }
    }

    fn write_word(&mut self, s: &Sentence, at: usize) {
        let token = s.at(at);
        if token.entry.has(Tag::Conjunction) {
            self.end_clause();
        }
        if let Some(trend) = token.entry.trend {
            self.trends.push(TrendWord {
                word: self.reading.words.len(),
                trend,
                only_adjacent: s.has(at, Tag::Adjacent),
            });
        }
        // A prefix negates only its own word: "non-profit", "no-fly".
        if s.glued(at.wrapping_sub(2), '-') && s.has(at.wrapping_sub(3), Tag::Negation) {
            self.negated = false;
        }
        if negates(s, at) {
            self.negated = false;
            self.push(token.span.clone(), s.key(at).into(), WordClass::Negation, None);
            self.negated = true;
        } else if token.entry.has(Tag::Function) || token.entry.has(Tag::Negation) {
            self.push(token.span.clone(), s.key(at).into(), WordClass::Function, None);
        } else {
            self.push(token.span.clone(), content_key(s, at), WordClass::Content, None);
        }
    }

    fn write_claim(&mut self, s: &Sentence, found: Found) {
        let (first_word, claim) = (self.reading.words.len(), Some(self.reading.claims.len()));
        let is_figure = found.value.is_figure();
        let mut at = found.start;
        while at < found.end {
            let (start, token) = (at, s.at(at));
            at += 1;
            if is_figure {
                let mut key = CompactString::from(s.key(start));
                while at < found.end && s.at(at).is_glued() {
                    key.push_str(s.key(at));
                    at += 1;
                }
                self.push(s.span(start, at), key, WordClass::Figure, claim);
            } else if token.entry.has(Tag::Function) && token.shape != Shape::Upper && found.end - found.start > 1 {
                self.push(token.span.clone(), s.key(start).into(), WordClass::Function, claim);
            } else if !token.is_symbol() {
                self.push(token.span.clone(), content_key(s, start), WordClass::Content, claim);
            }
        }
        self.reading.claims.push(Claim {
            span: s.span(found.start, found.end),
            value: found.value,
            alternative: found.alternative,
            words: first_word..self.reading.words.len(),
            sentence: self.reading.sentences.len(),
            clause: self.clause,
            about: Vec::new(),
            negated: self.negated,
            trend: None,
            qualifiers: None,
        });
    }
}

#[inline]
fn content_key(s: &Sentence, at: usize) -> CompactString {
    stem(s.at(at).entry.lemma.unwrap_or_else(|| s.key(at)), s.language)
}

fn negates(s: &Sentence, at: usize) -> bool {
    if !s.has(at, Tag::Negation) {
        return s.phrase(at, |meaning| matches!(meaning, Meaning::Contrast).then_some(())).is_some();
    }
    let is_number_sign = s.has(at, Tag::NumberSign)
        && s.at(s.skip(at + 1, '.')).is_digits()
        && (s.at(at + 1).is('.') || (s.language == Language::English && s.at(at).is_capitalised()));
    let is_idiom = s.has(at + 1, Tag::Only) || s.key(at.wrapping_sub(1)) == "or" && s.key(at) == "not";
    !is_number_sign && !is_idiom
}
