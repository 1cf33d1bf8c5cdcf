//! An agent's message as sentences of plain words. Blocks of code and quoted lines are not its own words, and are left out.

use std::ops::Range;

use crate::{Span, is_in, lines, mood};

/// A longer sentence is read in parts, which keeps the cost of looking around each word linear.
const MOST_WORDS: usize = 96;
const OPENS_CLAUSE: &str = "and but so because although though while whereas which however then since";

/// A message, read.
pub struct Message {
    pub(crate) sentences: Vec<Sentence>,
}

#[derive(Default)]
pub(crate) struct Sentence {
    pub words: Vec<Word>,
    pub is_question: bool,
    /// It has a colon, as a title or a line of details does.
    pub is_label: bool,
    /// The first word after its last colon.
    pub after_colon: usize,
    /// It stands in a list.
    pub is_item: bool,
    /// It is an open box of a checklist, or stands under a title such as "Next steps".
    pub is_planned: bool,
}

pub(crate) struct Word {
    /// In lower case, with contractions spelled out. Code and quotations are one word each.
    pub text: String,
    pub span: Span,
    pub form: Form,
    /// The number of its clause in the sentence.
    pub clause: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Plain,
    Code,
    Quotation,
}

impl Word {
    pub fn is(&self, list: &str) -> bool {
        self.form == Form::Plain && is_in(&self.text, list)
    }

    pub fn number(&self) -> Option<u32> {
        const NAMES: [&str; 11] =
            ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
        match NAMES.iter().position(|name| *name == self.text) {
            Some(number) => u32::try_from(number).ok(),
            None => self.text.replace(',', "").parse().ok(),
        }
    }
}

pub(crate) fn has_any(words: &[Word], list: &str) -> bool {
    words.iter().any(|word| word.is(list))
}

impl Sentence {
    /// The words of the clause that has the word `at`.
    pub fn clause(&self, at: usize) -> Range<usize> {
        let clause = self.words[at].clause;
        self.words.partition_point(|word| word.clause < clause)
            ..self.words.partition_point(|word| word.clause <= clause)
    }

    /// The words of its clause before the word `at`.
    pub fn before(&self, at: usize) -> &[Word] {
        &self.words[self.clause(at).start..at]
    }

    /// The words of its clause after the word `at`.
    pub fn after(&self, at: usize) -> &[Word] {
        &self.words[at + 1..self.clause(at).end]
    }

    pub fn whole_span(&self) -> Span {
        self.span(0..self.words.len())
    }

    pub fn span(&self, words: Range<usize>) -> Span {
        self.words[words.start].span.start..self.words[words.end - 1].span.end
    }
}

impl Message {
    /// Reads Markdown or plain text, in time linear in its length.
    pub fn read(text: &str) -> Self {
        let mut sentences: Vec<Sentence> = Vec::new();
        let mut is_in_code = false;
        let mut is_under_plan = false;
        for (span, line) in lines(text) {
            let trimmed = line.trim_start();
            if trimmed.starts_with("```") || trimmed.starts_with("~~~") {
                is_in_code = !is_in_code;
                continue;
            }
            if is_in_code || trimmed.is_empty() || trimmed.starts_with('>') {
                continue;
            }
            let content = without_list_marker(trimmed);
            let is_listed = content.len() < trimmed.len();
            let mut own = Splitter::split(content, span.end - content.len());
            for sentence in &mut own {
                sentence.is_item = is_listed;
                sentence.is_planned = is_listed && is_under_plan || content.starts_with("[ ]");
            }
            if !is_listed {
                let is_title = trimmed.starts_with('#') || trimmed.ends_with(':') || trimmed.ends_with("**");
                is_under_plan = is_title && own.last().is_some_and(|title| mood::introduces_plan(&title.words));
            }
            sentences.append(&mut own);
        }
        Self { sentences }
    }
}

fn without_list_marker(line: &str) -> &str {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[&str] = if after_number.len() < line.len() { &[". ", ") "] } else { &["- ", "* ", "+ ", "• "] };
    let content = markers.iter().find_map(|marker| after_number.strip_prefix(marker)).unwrap_or(line);
    content.trim_start_matches("[x] ")
}

/// Splits one line.
#[derive(Default)]
struct Splitter {
    finished: Vec<Sentence>,
    current: Sentence,
    clause: usize,
}

impl Splitter {
    fn split(line: &str, offset: usize) -> Vec<Sentence> {
        let mut splitter = Self::default();
        let mut at = 0;
        while let Some(first) = line[at..].chars().next() {
            at += splitter.read_token(first, &line[at..], offset + at);
        }
        splitter.end_sentence();
        splitter.finished
    }

    /// Reads what `rest` starts with, and returns its length.
    fn read_token(&mut self, first: char, rest: &str, start: usize) -> usize {
        if first.is_alphanumeric() {
            let length = word_length(rest);
            self.push_spelled_out(&rest[..length].to_lowercase().replace('’', "'"), start..start + length);
            return length;
        }
        if let Some((inside, length)) = enclosed(first, rest) {
            let form = if first == '`' { Form::Code } else { Form::Quotation };
            self.push(&inside.to_lowercase(), start..start + length, form);
            return length;
        }
        let length = first.len_utf8();
        let is_before_space =
            rest[length..].trim_start_matches(['*', '_', ')']).chars().next().is_none_or(char::is_whitespace);
        match first {
            '.' | '!' | '?' | ';' if is_before_space => {
                self.current.is_question = first == '?';
                self.end_sentence();
            }
            ',' | '(' | ')' | '—' | '–' => self.clause += 1,
            '-' if is_before_space => self.clause += 1,
            ':' if is_before_space => {
                self.current.is_label = true;
                self.current.after_colon = self.current.words.len();
            }
            '&' => self.push("and", start..start + length, Form::Plain),
            '✅' | '✓' | '✔' => self.push("✓", start..start + length, Form::Plain),
            '⚠' => self.push("⚠", start..start + length, Form::Plain),
            '❌' | '✗' | '✘' => self.push("✗", start..start + length, Form::Plain),
            _ => {}
        }
        length
    }

    fn push_spelled_out(&mut self, word: &str, span: Span) {
        let (stem, ending) = match word.split_once('\'') {
            None if word == "cannot" => ("can", "not"),
            Some(("can", "t")) => ("can", "not"),
            Some(("won", "t")) => ("will", "not"),
            Some((stem, "t")) => (stem.strip_suffix('n').unwrap_or(stem), "not"),
            Some((stem, "ve")) => (stem, "have"),
            Some((stem, "ll")) => (stem, "will"),
            Some((stem, "d")) => (stem, "would"),
            Some((stem, "m")) => (stem, "am"),
            Some((stem, "re")) => (stem, "are"),
            Some(("let", "s")) => ("let", "us"),
            Some((stem, "s")) if is_in(stem, "it that there here everything all") => (stem, "is"),
            Some((stem, "s")) => (stem, ""),
            _ => (word, ""),
        };
        self.push(stem, span.clone(), Form::Plain);
        if !ending.is_empty() {
            self.push(ending, span, Form::Plain);
        }
    }

    fn push(&mut self, text: &str, span: Span, form: Form) {
        if self.current.words.len() == MOST_WORDS {
            self.end_sentence();
        }
        if form == Form::Plain && is_in(text, OPENS_CLAUSE) {
            self.clause += 1;
        }
        self.current.words.push(Word { text: text.to_owned(), span, form, clause: self.clause });
    }

    fn end_sentence(&mut self) {
        let sentence = std::mem::take(&mut self.current);
        if !sentence.words.is_empty() {
            self.finished.push(sentence);
        }
    }
}

/// A word goes on over the marks inside a path, an address, a figure or a contraction.
fn word_length(text: &str) -> usize {
    let mut letters = text.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        let next = letters.peek().map_or(' ', |(_, next)| *next);
        let joins = match letter {
            '\'' | '’' | '_' | '-' | '.' | '/' | '@' => next.is_alphanumeric(),
            '%' => text[..at].ends_with(|c: char| c.is_ascii_digit()),
            ',' => next.is_ascii_digit() && text[..at].ends_with(|c: char| c.is_ascii_digit()),
            _ => letter.is_alphanumeric(),
        };
        if !joins {
            return at;
        }
    }
    text.len()
}

/// What stands between a pair of backticks or quotation marks, and the length of it all.
fn enclosed(opening: char, text: &str) -> Option<(&str, usize)> {
    const LONGEST: usize = 300;
    let closing = match opening {
        '`' | '"' => opening,
        '“' => '”',
        _ => return None,
    };
    let rest = &text[opening.len_utf8()..];
    let (end, _) = rest.char_indices().take(LONGEST).find(|(_, letter)| *letter == closing)?;
    Some((&rest[..end], opening.len_utf8() + end + closing.len_utf8()))
}
