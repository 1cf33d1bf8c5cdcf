//! Sentence boundaries, and the view of one sentence that the parsers work on.

use super::token::{Gap, Shape, Token, Tokens};
use crate::lexicon::{Meaning, Tag};
use crate::{Language, Span};

/// A line this long that stops in mid-phrase was wrapped to fit.
const WRAPPED_LINE_BYTES: usize = 55;
/// How many tokens ahead a wrapped sentence's full stop is looked for, which keeps the cost linear.
const STOP_REACH: usize = 64;

static OUTSIDE: Token = Token::OUTSIDE;

/// The tokens of one sentence. Any position can be asked for: outside, the token matches nothing.
pub(crate) struct Sentence<'a> {
    pub text: &'a str,
    folded: &'a str,
    pub tokens: &'a [Token],
    pub language: Language,
    /// It has an equals sign, so `-` and `/` between numbers are operators.
    pub is_arithmetic: bool,
}

pub(crate) fn sentences<'a>(tokens: &'a Tokens<'a>, language: Language) -> Vec<Sentence<'a>> {
    let view = |list: &'a [Token], is_arithmetic| Sentence {
        text: tokens.text,
        folded: &tokens.folded,
        tokens: list,
        language,
        is_arithmetic,
    };
    let all = view(&tokens.list, false);
    let mut sentences = Vec::new();
    let (mut start, mut line_start, mut is_arithmetic) = (0, 0, false);
    for (at, token) in tokens.list.iter().enumerate() {
        let opens = match token.gap {
            Gap::None => false,
            Gap::Space => !all.at(start).is('|') && all.follows_full_stop(at),
            Gap::Line => !all.continues_wrapped_line(at, start, line_start),
            Gap::Block => true,
        };
        if opens && at > start {
            sentences.push(view(&tokens.list[start..at], is_arithmetic));
            (start, is_arithmetic) = (at, false);
        }
        if token.gap >= Gap::Line {
            line_start = token.span.start;
        }
        is_arithmetic |= token.is('=');
    }
    if start < tokens.list.len() {
        sentences.push(view(&tokens.list[start..], is_arithmetic));
    }
    sentences
}

impl<'a> Sentence<'a> {
    pub fn at(&self, at: usize) -> &'a Token {
        self.tokens.get(at).unwrap_or(&OUTSIDE)
    }

    pub fn before(&self, at: usize) -> &'a Token {
        self.at(at.wrapping_sub(1))
    }

    /// The folded spelling.
    #[inline]
    pub fn key(&self, at: usize) -> &'a str {
        &self.folded[self.at(at).key.clone()]
    }

    pub fn span(&self, start: usize, end: usize) -> Span {
        self.at(start).span.start..self.before(end).span.end
    }

    /// The tokens from `start` up to `end` as written.
    pub fn written(&self, start: usize, end: usize) -> &'a str {
        &self.text[self.span(start, end)]
    }

    pub fn has(&self, at: usize, tag: Tag) -> bool {
        self.at(at).entry.has(tag)
    }

    /// Whether the token is `symbol`, with no space before it.
    pub fn glued(&self, at: usize, symbol: char) -> bool {
        self.at(at).is(symbol) && self.at(at).is_glued()
    }

    /// Whether the token is `symbol`, with digits directly after it and no space before it.
    pub fn joins_digits(&self, at: usize, symbol: char) -> bool {
        self.glued(at, symbol) && self.at(at + 1).is_digits() && self.at(at + 1).is_glued()
    }

    /// The position after the token if it is `symbol`, else `at`.
    pub fn skip(&self, at: usize, symbol: char) -> usize {
        at + usize::from(self.at(at).is(symbol))
    }

    /// The position after the token if it has `tag`, else `at`.
    pub fn skip_tag(&self, at: usize, tag: Tag) -> usize {
        at + usize::from(self.has(at, tag))
    }

    /// The value of a run of at most nine digits.
    #[inline]
    pub fn integer(&self, at: usize) -> Option<u32> {
        let token = self.at(at);
        let value = || self.key(at).bytes().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'));
        (token.is_digits() && token.span.len() <= 9).then(value)
    }

    /// The longest listed phrase at `at` whose meaning `pick` accepts, and the position after it.
    #[inline]
    pub fn phrase<T>(&self, at: usize, pick: impl Fn(&'static Meaning) -> Option<T>) -> Option<(T, usize)> {
        let token = self.at(at);
        token.entry.phrases.iter().find_map(|phrase| {
            let picked = pick(&phrase.meaning)?;
            let mut end = at + 1;
            for part in &phrase.rest {
                if self.key(end) != &**part && (self.glued(end, '-') || self.glued(end, '.')) {
                    end += 1;
                }
                if self.key(end) != &**part {
                    return None;
                }
                end += 1;
            }
            phrase.casing.accepts(token, self.written(at, end)).then_some((picked, end))
        })
    }

    /// Whether a full stop after this token may be part of it: `approx.`, `J.`, `U.S.`
    pub fn is_abbreviation(&self, at: usize) -> bool {
        let token = self.at(at);
        let is_initial = token.shape == Shape::Title
            && self.key(at).len() == 1
            && (!token.is_glued() || matches!(self.before(at).symbol(), '(' | '"'));
        let is_dotted =
            token.is_word() && self.text.as_bytes().get(token.span.start + 1) == Some(&b'.') && token.span.len() > 1;
        is_initial || is_dotted || token.entry.has(Tag::Abbreviation) || token.entry.has(Tag::Honorific)
    }

    fn follows_full_stop(&self, at: usize) -> bool {
        let mut stop = at.wrapping_sub(1);
        if !self.at(stop).is_symbol() {
            return false;
        }
        let next = self.at(at);
        if matches!(self.at(stop).symbol(), '"' | '\'' | ')') {
            stop = stop.wrapping_sub(1);
            if next.shape == Shape::Lower {
                return false;
            }
        }
        match self.at(stop).symbol() {
            '!' | '?' | '。' => true,
            '.' => !self.is_inner_dot(stop, at),
            _ => false,
        }
    }

    fn is_inner_dot(&self, dot: usize, next: usize) -> bool {
        let (word, following) = (dot.wrapping_sub(1), self.at(next));
        if self.at(word).is_digits() {
            let is_ordinal =
                following.entry.month.is_some() || self.has(next, Tag::Century) || self.has(next, Tag::Quarter);
            return self.language == Language::German && is_ordinal;
        }
        if self.is_abbreviation(word) {
            let is_initial = self.key(next).len() == 1 && self.at(next + 1).is('.');
            return is_initial || !(following.shape == Shape::Title && following.entry.has(Tag::Function));
        }
        if following.is_digits() {
            return self.has(word, Tag::NumberSign)
                || (self.at(word).entry.month.is_some() && self.key(word).len() <= 4);
        }
        following.shape == Shape::Lower && self.key(word).len() <= 3
    }

    /// A piece of a sentence can say the opposite of the whole, so in doubt the lines are joined.
    fn continues_wrapped_line(&self, at: usize, sentence_start: usize, line_start: usize) -> bool {
        let (last, next) = (self.before(at), self.at(at));
        let is_long = last.span.end.saturating_sub(line_start) >= WRAPPED_LINE_BYTES;
        let dangles = last.is(',') || (last.shape == Shape::Lower && last.entry.has(Tag::Binds));
        if next.is('|') || is_long && dangles {
            return !next.is('|');
        }
        let is_open = !last.is_symbol() || ",'\")%".contains(last.symbol()) && !self.follows_full_stop(at);
        let has_label = self.at(at + 1).is(':') || self.glued(at + 1, ')');
        if !is_open || has_label {
            return false;
        } else if is_long && next.shape == Shape::Lower {
            return true;
        }
        // Lines of a list seldom run on to a full stop, and a title is short and is followed by a capital.
        let is_prose = self.at(sentence_start).shape != Shape::Lower && at - sentence_start > 1;
        let needs_more = dangles || last.shape == Shape::Lower && last.entry.has(Tag::Function);
        (is_long || is_prose && (needs_more || next.shape == Shape::Lower)) && self.runs_to_full_stop(at)
    }

    /// Whether a full stop comes before the paragraph ends or a line has a label.
    fn runs_to_full_stop(&self, from: usize) -> bool {
        let goes_on = |&at: &usize| self.at(at).gap != Gap::Block && !self.at(at).is(':') && !self.at(at).is('=');
        (from..from + STOP_REACH).take_while(goes_on).any(|at| self.at(at).is('.') && !self.at(at + 1).is_glued())
    }
}
