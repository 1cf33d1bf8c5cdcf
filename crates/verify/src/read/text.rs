//! A text read into statements, with the terms and the index that align it with another.

use std::ops::Range;
use std::sync::OnceLock;

use compact_str::CompactString;
use nexus_claims::{Claim, Kind, Language, Reading, Span, Word, WordClass, detect_language};
use rustc_hash::FxHashMap;

use super::terms::{Term, Terms, claim_term, word_term};
use super::words::{DISCOURSE, WordList};
use super::{language, outline};

/// A term in more statements than this is looked up only near the place in question, which keeps the cost linear.
const NEAREST: usize = 24;
/// A title with more terms than this is a sentence, and no part of the subject of what stands under it.
const CONTEXT_TERMS: usize = 4;

/// A sentence, bullet, heading or table cell.
pub(crate) struct Statement {
    pub span: Span,
    pub words: Range<usize>,
    pub claims: Range<usize>,
    pub role: Role,
    /// The headings, lead-in and labels that it stands under, outermost first.
    pub under: Vec<Span>,
    terms: OnceLock<Terms>,
    context: OnceLock<Terms>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Sentence,
    /// It fills a line of its own, as a bullet does.
    Item,
    /// It opens an item of a numbered list.
    Step,
    /// A heading or lead-in of a few plain words, which may only name a topic.
    Label,
    /// A heading or lead-in with a figure, a negation or many words.
    Title,
    /// The name of a table's row or column.
    Header,
    Cell,
    Code,
}

impl Statement {
    pub fn new(span: Span, words: Range<usize>, claims: Range<usize>, role: Role, under: Vec<Span>) -> Self {
        Self { span, words, claims, role, under, terms: OnceLock::new(), context: OnceLock::new() }
    }

    pub fn is_title(&self) -> bool {
        matches!(self.role, Role::Label | Role::Title)
    }

    pub fn is_listed(&self) -> bool {
        matches!(self.role, Role::Item | Role::Step | Role::Cell)
    }
}

pub(crate) struct Text {
    pub raw: String,
    pub reading: Reading,
    pub statements: Vec<Statement>,
    pub language: Language,
    foreign: OnceLock<bool>,
    /// The statements that each term is in.
    postings: OnceLock<FxHashMap<Term, Vec<usize>>>,
    subjects: Vec<OnceLock<Terms>>,
    /// The statements with a figure that may replace an earlier one. `rules/sources/revision` finds them.
    pub revisions: OnceLock<Vec<usize>>,
}

impl Text {
    /// Reads `raw` in its own language, or in `usual` if it shows none.
    pub fn read(raw: String, usual: Language) -> Self {
        let language = detect_language(&raw).unwrap_or(usual);
        Self::read_as(raw, language)
    }

    pub fn read_as(raw: String, language: Language) -> Self {
        let reading = nexus_claims::read(&raw, language);
        let statements = outline::statements(&raw, &reading);
        let subjects = vec![OnceLock::new(); reading.claims.len()];
        Self {
            raw,
            reading,
            statements,
            language,
            foreign: OnceLock::new(),
            postings: OnceLock::new(),
            subjects,
            revisions: OnceLock::new(),
        }
    }

    /// The language, unless the text looks as if it were in one that the rules cannot read.
    pub fn certain_language(&self) -> Option<Language> {
        let is_foreign = self.foreign.get_or_init(|| language::looks_foreign(&self.raw, self.language));
        (!is_foreign).then_some(self.language)
    }

    pub fn words(&self, statement: usize) -> &[Word] {
        &self.reading.words[self.statements[statement].words.clone()]
    }

    pub fn words_in(&self, span: &Span) -> &[Word] {
        let words = &self.reading.words;
        let first = words.partition_point(|word| word.span.start < span.start);
        &words[first..words.partition_point(|word| word.span.start < span.end).max(first)]
    }

    pub fn claims(&self, statement: usize) -> &[Claim] {
        &self.reading.claims[self.statements[statement].claims.clone()]
    }

    pub fn span(&self, statement: usize) -> Span {
        self.statements[statement].span.clone()
    }

    pub fn role(&self, statement: usize) -> Role {
        self.statements[statement].role
    }

    pub fn first_span(&self) -> Span {
        self.statements.first().map_or(0..0, |statement| statement.span.clone())
    }

    pub fn spelling(&self, statement: usize) -> &str {
        &self.raw[self.span(statement)]
    }

    /// The statement that starts last at or before `offset`.
    pub fn statement_at(&self, offset: usize) -> Option<usize> {
        self.statements.partition_point(|statement| statement.span.start <= offset).checked_sub(1)
    }

    /// The word in lower case, without apostrophes.
    pub fn lower(&self, word: &Word) -> CompactString {
        let written = &self.raw[word.span.clone()];
        if written.bytes().all(|byte| byte.is_ascii() && byte != b'\'') {
            let mut lower = CompactString::new(written);
            lower.make_ascii_lowercase();
            return lower;
        }
        let letters = written.chars().filter(|letter| !matches!(letter, '\'' | '’'));
        letters.flat_map(char::to_lowercase).collect()
    }

    /// The words in lower case, with one space between each two, for patterns to match.
    pub fn line(&self, words: &[Word]) -> String {
        let mut line = String::with_capacity(8 * words.len());
        for word in words {
            line.push_str(&self.lower(word));
            line.push(' ');
        }
        line.pop();
        line
    }

    pub fn is(&self, word: &Word, list: &WordList) -> bool {
        list.has(&self.lower(word))
    }

    pub fn has_any(&self, words: &[Word], list: &WordList) -> bool {
        words.iter().any(|word| self.is(word, list))
    }

    pub fn is_negative(&self, statement: usize) -> bool {
        self.words(statement).iter().any(|word| word.class == WordClass::Negation)
    }

    /// The statements that say more than the name of a topic, a row or a column.
    pub fn assertions(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.statements.len()).filter(|&statement| !matches!(self.role(statement), Role::Label | Role::Header))
    }

    pub fn term(&self, word: &Word) -> Option<Term> {
        match word.claim.map(|claim| &self.reading.claims[claim]) {
            Some(claim) if claim.kind() != Kind::Name => Some(claim_term(claim)),
            _ => (word.class == WordClass::Content).then(|| word_term(&word.key)),
        }
    }

    pub fn terms_of<'w>(&self, words: impl IntoIterator<Item = &'w Word>) -> Terms {
        words.into_iter().filter_map(|word| self.term(word)).collect()
    }

    /// The terms of the words that are neither figures nor about the text itself.
    pub fn topic_of<'w>(&self, words: impl IntoIterator<Item = &'w Word>) -> Terms {
        self.terms_of(words.into_iter().filter(|word| word.class != WordClass::Figure && !self.is(word, &DISCOURSE)))
    }

    /// The statement's own terms. A cell means nothing without its row and column, so it has theirs too.
    pub fn terms(&self, statement: usize) -> &Terms {
        self.statements[statement].terms.get_or_init(|| {
            let own = self.terms_of(self.words(statement));
            if self.role(statement) == Role::Cell { own.with(self.context(statement)) } else { own }
        })
    }

    /// The terms of the short titles that the statement stands under.
    pub fn context(&self, statement: usize) -> &Terms {
        self.statements[statement].context.get_or_init(|| {
            let of_title = |span: &Span| {
                let words = self.words_in(span);
                let words = words.iter().take(4 * CONTEXT_TERMS).filter(|word| !self.is(word, &DISCOURSE));
                self.terms_of(words)
            };
            let titles = self.statements[statement].under.iter().map(of_title);
            titles.filter(|terms| terms.len() <= CONTEXT_TERMS).fold(Terms::default(), |all, terms| all.with(&terms))
        })
    }

    pub fn terms_in_context(&self, statement: usize) -> Terms {
        self.terms(statement).with(self.context(statement))
    }

    /// What a claim is about: its bound words, its titles, and the dates and labels of its clause ("$5M in 2020").
    pub fn subject(&self, statement: usize, claim: usize) -> &Terms {
        self.subjects[claim].get_or_init(|| {
            let claim = &self.reading.claims[claim];
            let is_label = |claim: &Claim| claim.amount().is_none() || claim.is_ordinal();
            let labels = self.claims(statement).iter().filter(|other| {
                other.clause == claim.clause && other.is_figure() && is_label(other) != is_label(claim)
            });
            let about = claim.about.iter().filter_map(|&word| self.term(&self.reading.words[word]));
            about.chain(labels.map(claim_term)).chain(self.context(statement).iter()).collect()
        })
    }

    /// The statements that have `term`.
    pub fn with_term(&self, term: Term) -> &[usize] {
        let index = || {
            let mut postings = FxHashMap::<_, Vec<_>>::default();
            for statement in 0..self.statements.len() {
                for term in self.terms(statement).iter() {
                    postings.entry(term).or_default().push(statement);
                }
            }
            postings
        };
        self.postings.get_or_init(index).get(&term).map_or(&[], Vec::as_slice)
    }

    pub fn has_term(&self, term: Term) -> bool {
        !self.with_term(term).is_empty()
    }

    /// How far through the text a statement is, from 0 to 1.
    pub fn place(&self, statement: usize) -> f32 {
        statement as f32 / self.statements.len() as f32
    }

    /// The statements that share a term with `terms`, in order. `place` says where to look for a frequent term.
    pub fn near(&self, terms: &Terms, place: f32) -> Vec<usize> {
        let centre = (place * self.statements.len() as f32) as usize;
        let mut found = Vec::new();
        for all in terms.iter().map(|term| self.with_term(term)) {
            let start = all.partition_point(|&statement| statement < centre).saturating_sub(NEAREST / 2);
            found.extend(all[start.min(all.len().saturating_sub(NEAREST))..].iter().take(NEAREST));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Up to `count` assertions, those most like `terms` first, each with its likeness.
    pub fn most_like(&self, terms: &Terms, place: f32, count: usize) -> Vec<(usize, f32)> {
        let assertions =
            self.near(terms, place).into_iter().filter(|&at| !matches!(self.role(at), Role::Label | Role::Header));
        let mut found: Vec<_> = assertions.map(|at| (at, self.terms(at).likeness(terms))).collect();
        let distance = |at: usize| (self.place(at) - place).abs();
        found.sort_by(|a, b| b.1.total_cmp(&a.1).then(distance(a.0).total_cmp(&distance(b.0))));
        found.truncate(count);
        found
    }
}
