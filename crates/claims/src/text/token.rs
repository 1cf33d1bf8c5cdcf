//! The single-pass tokenizer: runs of letters, runs of digits and single symbols.

use unicode_normalization::char::is_combining_mark;

use super::{fold_into, markup};
use crate::lexicon::{Entry, Lexicon, UNLISTED};
use crate::{Language, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Lower,
    /// Starts with a capital: `Paris`, `A`.
    Title,
    /// Two or more letters, all capitals.
    Upper,
    /// A capital after a lower-case letter: `iPhone`, `McFly`.
    Mixed,
    Digits,
    /// Typographic variants are mapped to their ASCII form.
    Symbol(char),
}

/// What separates a token from the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    None,
    Space,
    Line,
    /// A blank line, or a line that opens with a marker.
    Block,
}

#[derive(Debug, Clone)]
pub(crate) struct Token {
    pub span: Span,
    /// The folded spelling, as a range of [`Tokens::folded`].
    pub key: Span,
    pub entry: &'static Entry,
    pub shape: Shape,
    pub gap: Gap,
    /// Followed by `'s`, which is in neither the span nor the key.
    pub possessive: bool,
    /// On a Markdown heading line.
    pub in_heading: bool,
}

impl Token {
    /// Stands for every position outside a sentence.
    pub const OUTSIDE: Self = Self {
        span: 0..0,
        key: 0..0,
        entry: &UNLISTED,
        shape: Shape::Symbol('\0'),
        gap: Gap::Block,
        possessive: false,
        in_heading: false,
    };

    pub fn is_word(&self) -> bool {
        !matches!(self.shape, Shape::Digits | Shape::Symbol(_))
    }

    pub fn is_digits(&self) -> bool {
        self.shape == Shape::Digits
    }

    pub fn is_symbol(&self) -> bool {
        matches!(self.shape, Shape::Symbol(_))
    }

    pub fn is_capitalised(&self) -> bool {
        matches!(self.shape, Shape::Title | Shape::Upper | Shape::Mixed)
    }

    pub fn is_glued(&self) -> bool {
        self.gap == Gap::None
    }

    pub fn is(&self, symbol: char) -> bool {
        self.shape == Shape::Symbol(symbol)
    }

    /// The symbol, or NUL for a word or number.
    pub fn symbol(&self) -> char {
        if let Shape::Symbol(symbol) = self.shape { symbol } else { '\0' }
    }
}

pub(crate) struct Tokens<'a> {
    pub text: &'a str,
    /// The text in ASCII lower case, followed by the keys that are not a slice of that.
    pub folded: String,
    pub list: Vec<Token>,
}

pub(crate) fn tokenize(text: &str, language: Language) -> Tokens<'_> {
    let mut scanner = Scanner {
        tokens: Tokens { text, folded: text.to_ascii_lowercase(), list: Vec::with_capacity(text.len() / 3 + 1) },
        lexicon: Lexicon::of(language),
        language,
        at: 0,
        gap: Gap::Block,
        in_heading: false,
        had_footnote: false,
        line_markers: 0,
    };
    scanner.scan();
    scanner.tokens
}

struct Scanner<'a> {
    tokens: Tokens<'a>,
    lexicon: &'static Lexicon,
    language: Language,
    at: usize,
    gap: Gap,
    in_heading: bool,
    had_footnote: bool,
    line_markers: usize,
}

impl Scanner<'_> {
    fn scan(&mut self) {
        let text = self.tokens.text;
        while let Some(&byte) = text.as_bytes().get(self.at) {
            if self.gap >= Gap::Line && !byte.is_ascii_alphabetic() && self.skip_line_marker() {
                continue;
            }
            match byte {
                b' ' | b'\t' => self.skip_space(1),
                b'a'..=b'z' | b'A'..=b'Z' => self.word(),
                b'0'..=b'9' => self.digits(),
                b'.' | b',' | b'=' | b'$' => self.push(self.at + 1, self.at..self.at + 1, Shape::Symbol(byte.into())),
                b'\r' if self.byte(self.at + 1) == b'\n' => self.at += 1,
                b'\n' | b'\r' => {
                    self.gap = if self.gap >= Gap::Line || self.in_heading { Gap::Block } else { Gap::Line };
                    self.in_heading = false;
                    self.line_markers = 0;
                    self.at += 1;
                }
                _ => self.other(self.char_at(self.at)),
            }
        }
    }

    fn byte(&self, at: usize) -> u8 {
        self.tokens.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    fn char_at(&self, at: usize) -> char {
        self.tokens.text[at..].chars().next().unwrap_or('\0')
    }

    fn skip_space(&mut self, length: usize) {
        self.gap = self.gap.max(Gap::Space);
        self.at += length;
    }

    fn skip_line_marker(&mut self) -> bool {
        // Each marker looks along its line, so their number is bounded to keep the cost linear.
        const MOST_MARKERS: usize = 4;
        if self.line_markers == MOST_MARKERS {
            return false;
        }
        let line = &self.tokens.text[self.at..];
        let Some(length) = markup::line_marker(line) else { return false };
        if self.language == Language::German && self.byte(self.at).is_ascii_digit() {
            // "28. Dezember" opens with a date, not with a list marker.
            let mut next = String::new();
            fold_into(line[length..].trim_start().split(|c| !is_letter(c)).next().unwrap_or(""), &mut next);
            if self.lexicon.entry(&next).month.is_some() {
                return false;
            }
        }
        self.line_markers += 1;
        self.in_heading |= line.starts_with('#');
        self.gap = Gap::Block;
        self.at += length;
        true
    }

    #[inline]
    fn push(&mut self, end: usize, key: Span, shape: Shape) {
        let entry = match shape {
            Shape::Digits => &UNLISTED,
            _ => self.lexicon.entry_in(&self.tokens.folded, key.clone()),
        };
        let (gap, in_heading) = (self.gap, self.in_heading);
        self.tokens.list.push(Token { span: self.at..end, key, entry, shape, gap, possessive: false, in_heading });
        self.gap = Gap::None;
        self.at = end;
    }

    fn add_key(&mut self, spelling: &str) -> Span {
        let start = self.tokens.folded.len();
        fold_into(spelling, &mut self.tokens.folded);
        start..self.tokens.folded.len()
    }

    fn digits(&mut self) {
        let rest = &self.tokens.text.as_bytes()[self.at..];
        let after_word = self.gap == Gap::None
            && self.tokens.list.last().is_some_and(|word| {
                matches!(word.shape, Shape::Lower | Shape::Title) && word.span.len() >= 4 && word.entry.month.is_none()
            });
        if after_word && let Some(length) = markup::footnote(rest, self.had_footnote) {
            self.had_footnote = true;
            self.at += length;
            return;
        }
        let end = self.at + rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.push(end, self.at..end, Shape::Digits);
    }

    fn other(&mut self, symbol: char) {
        let (at, length) = (self.at, symbol.len_utf8());
        let plain = match symbol {
            '*' | '_' if self.is_emphasis(symbol as u8) => return self.at += 1,
            '[' if let Some(length) = self.citation() => return self.at += length,
            '\u{1b}' if let Some(length) = markup::colour_code(&self.tokens.text.as_bytes()[at..]) => {
                return self.at += length;
            }
            '\\' if matches!(self.byte(at + 1), b'$' | b'%') => return self.at += 1,
            '!'..='~' => return self.push(at + 1, at..at + 1, Shape::Symbol(symbol)),
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => return self.at += length,
            _ if symbol.is_whitespace() || symbol.is_control() => return self.skip_space(length),
            _ if is_caseless(symbol) => return self.caseless_word(symbol),
            _ if is_letter(symbol) => return self.word(),
            '。' | '！' | '？' | '।' | '؟' => return self.spaced_symbol(length, '。'),
            '，' | '、' | '；' | '،' => return self.spaced_symbol(length, ';'),
            '−' | '–' | '‐' | '‑' | '‒' | '－' => '-',
            '‘' | '’' | '′' => '\'',
            '“' | '”' | '„' | '«' | '»' | '″' => '"',
            'º' | '˚' => '°',
            '⁄' => '/',
            '％' => '%',
            _ => symbol,
        };
        let key = if plain == symbol {
            at..at + length
        } else {
            self.tokens.folded.push(plain);
            self.tokens.folded.len() - plain.len_utf8()..self.tokens.folded.len()
        };
        self.push(at + length, key, Shape::Symbol(plain));
    }

    /// These scripts write digits against their words, and Chinese and Japanese have no spaces at all.
    fn caseless_word(&mut self, first: char) {
        self.skip_space(0);
        if is_ideograph(first) {
            let end = self.at + first.len_utf8();
            self.push(end, self.at..end, Shape::Lower);
        } else {
            self.word();
        }
        self.skip_space(0);
    }

    /// Punctuation that needs no space after it.
    fn spaced_symbol(&mut self, length: usize, plain: char) {
        self.push(self.at + length, self.at..self.at + length, Shape::Symbol(plain));
        self.skip_space(0);
    }

    fn citation(&self) -> Option<usize> {
        // Alone on a line, "[1]" is a list with one number in it.
        markup::citation(&self.tokens.text.as_bytes()[self.at..]).filter(|_| !self.tokens.list.is_empty())
    }

    /// A mark at the edge of a word is emphasis; between two operands it multiplies or joins.
    fn is_emphasis(&self, mark: u8) -> bool {
        let (before, after) = (self.byte(self.at.wrapping_sub(1)), self.byte(self.at + 1));
        let between_operands = (before.is_ascii_alphanumeric() || b")%".contains(&before))
            && (after.is_ascii_alphanumeric() || b"($".contains(&after) || self.starts_decimal(self.at + 1));
        before == mark || after == mark || !(between_operands || (before == b' ' && after == b' '))
    }

    fn starts_decimal(&self, at: usize) -> bool {
        self.byte(at) == b'.' && self.byte(at + 1).is_ascii_digit()
    }

    fn word(&mut self) {
        let text = self.tokens.text;
        if self.byte(self.at + 1) == b'.' && self.initialism() {
            return;
        }
        let mut end = self.at;
        let mut letters = Letters::default();
        let mut plain = true;
        let mut clitic = 0;
        loop {
            let lower = text.as_bytes()[end..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
            letters.count += lower;
            end += lower;
            let byte = self.byte(end);
            if byte.is_ascii_uppercase() {
                letters.add(true);
                end += 1;
                continue;
            }
            if byte.is_ascii() && byte != b'\'' {
                break;
            }
            let next = self.char_at(end);
            if is_ideograph(next) && end > self.at {
                break;
            } else if is_letter(next) {
                letters.add(next.is_uppercase());
            } else if matches!(next, '\'' | '’') && is_letter(self.char_at(end + next.len_utf8())) {
                if let Some(length) = self.clitic(end + next.len_utf8(), end - self.at) {
                    clitic = next.len_utf8() + length;
                    break;
                }
            } else if !is_combining_mark(next) && next != '\u{ad}' {
                break;
            }
            plain = false;
            end += next.len_utf8();
        }
        let key = if plain { self.at..end } else { self.add_key(&text[self.at..end]) };
        self.push(end, key, letters.shape());
        if clitic > 0
            && let Some(word) = self.tokens.list.last_mut()
        {
            self.at += clitic;
            word.possessive = text.as_bytes()[self.at - 1] == b's';
            self.gap = Gap::Space;
        }
    }

    /// Whether an apostrophe ends the word, and how many letters after it go too: `'s`, `'ll`, or none after `l'`.
    fn clitic(&self, after: usize, word_length: usize) -> Option<usize> {
        let word = &self.tokens.folded[self.at..self.at + word_length];
        if self.language == Language::French && (word_length == 1 || word.ends_with("qu")) {
            return Some(0);
        }
        let rest = &self.tokens.folded[after..self.tokens.text.len()];
        ["s", "ll", "re", "ve", "d", "m"]
            .into_iter()
            .find(|clitic| rest.strip_prefix(clitic).is_some_and(|rest| !rest.starts_with(is_letter)))
            .map(str::len)
    }

    /// Reads `U.S.`, `e.g.` or `p.m` as one word. The last full stop stays a token, as it may end the sentence.
    fn initialism(&mut self) -> bool {
        let mut end = self.at + 1;
        while self.byte(end) == b'.' && self.byte(end + 1).is_ascii_alphabetic() && !is_letter(self.char_at(end + 2)) {
            end += 2;
        }
        if end == self.at + 1 {
            return false;
        }
        let key = self.add_key(&self.tokens.text[self.at..end].replace('.', ""));
        let shape = if self.byte(self.at).is_ascii_uppercase() { Shape::Upper } else { Shape::Lower };
        self.push(end, key, shape);
        true
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && c != 'º'
}

/// A letter of Hebrew, Arabic, an Indic script, Thai, Korean, Chinese or Japanese.
fn is_caseless(c: char) -> bool {
    is_letter(c) && (matches!(c, '\u{590}'..='\u{fff}' | '\u{ac00}'..='\u{d7af}') || is_ideograph(c))
}

/// A Chinese character or a kana.
fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

#[derive(Default)]
struct Letters {
    count: usize,
    capitals: usize,
    starts_with_capital: bool,
}

impl Letters {
    fn add(&mut self, capital: bool) {
        self.starts_with_capital |= capital && self.count == 0;
        self.count += 1;
        self.capitals += usize::from(capital);
    }

    fn shape(&self) -> Shape {
        match self.capitals {
            0 => Shape::Lower,
            1 if self.starts_with_capital => Shape::Title,
            capitals if capitals == self.count => Shape::Upper,
            _ => Shape::Mixed,
        }
    }
}
