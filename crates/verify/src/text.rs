//! A text read into statements, with the terms and indexes that align it with another.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::ops::Range;

use nexus_claims::{Claim, Language, Reading, Span, Word, WordClass, detect_language};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::language;

/// A longer sentence is split, so that the work on each statement is bounded.
const STATEMENT_WORDS: usize = 80;
/// A term in more statements than this is looked up only near the place in question, which keeps the cost linear.
const NEAREST: usize = 24;

/// A content word or a normalised value. Terms find what to compare; they never prove two things equal.
pub(crate) type Term = u64;

/// A set of terms.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Terms(Vec<Term>);

impl FromIterator<Term> for Terms {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Self {
        let mut terms = Vec::from_iter(terms);
        terms.sort_unstable();
        terms.dedup();
        Self(terms)
    }
}

impl Terms {
    pub fn iter(&self) -> impl Iterator<Item = Term> + Clone {
        self.0.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, term: Term) -> bool {
        self.0.binary_search(&term).is_ok()
    }

    pub fn shared(&self, other: &Self) -> usize {
        let (few, many) = if self.len() <= other.len() { (self, other) } else { (other, self) };
        few.iter().filter(|&term| many.has(term)).count()
    }

    /// Dice's coefficient: 1 for the same terms, 0 for none in common.
    pub fn likeness(&self, other: &Self) -> f32 {
        2.0 * self.shared(other) as f32 / (self.len() + other.len()).max(1) as f32
    }

    /// Whether one holds all of the other, which is not empty.
    pub fn nests(&self, other: &Self) -> bool {
        let shared = self.shared(other);
        shared > 0 && shared == self.len().min(other.len())
    }
}

/// A sentence, bullet or table row.
pub(crate) struct Statement {
    pub span: Span,
    pub words: Range<usize>,
    pub claims: Range<usize>,
    pub role: Role,
    terms: OnceCell<Terms>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Sentence,
    /// It fills a line of its own, as a bullet does.
    Item,
    /// A heading, table header or "as follows:", which asserts nothing.
    Heading,
    /// A table row, under the header at this index.
    Row(usize),
}

pub(crate) struct Text<'a> {
    pub raw: Cow<'a, str>,
    pub reading: Reading,
    pub statements: Vec<Statement>,
    pub language: Language,
    foreign: OnceCell<bool>,
    /// The statements that each term is in.
    postings: OnceCell<FxHashMap<Term, Vec<usize>>>,
}

impl<'a> Text<'a> {
    /// Reads `raw` in its own language, or in `usual` if it shows none.
    pub fn read(raw: Cow<'a, str>, usual: Language) -> Self {
        let language = detect_language(&raw).unwrap_or(usual);
        Self::read_as(raw, language)
    }

    pub fn read_as(raw: Cow<'a, str>, language: Language) -> Self {
        let reading = nexus_claims::read(&raw, language);
        let statements = statements(&raw, &reading);
        Self { raw, reading, statements, language, foreign: OnceCell::new(), postings: OnceCell::new() }
    }

    /// The language, unless the text looks as if it were in one that cannot be read.
    pub fn certain_language(&self) -> Option<Language> {
        (!self.foreign.get_or_init(|| language::looks_foreign(&self.raw, self.language))).then_some(self.language)
    }

    pub fn words(&self, statement: usize) -> &[Word] {
        &self.reading.words[self.statements[statement].words.clone()]
    }

    pub fn claims(&self, statement: usize) -> &[Claim] {
        &self.reading.claims[self.statements[statement].claims.clone()]
    }

    pub fn span(&self, statement: usize) -> Span {
        self.statements[statement].span.clone()
    }

    pub fn first_span(&self) -> Span {
        self.statements.first().map_or(0..0, |statement| statement.span.clone())
    }

    pub fn spelling(&self, statement: usize) -> &str {
        &self.raw[self.span(statement)]
    }

    /// The statements that assert something.
    pub fn assertions(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.statements.len()).filter(|&statement| self.statements[statement].role != Role::Heading)
    }

    pub fn term(&self, word: &Word) -> Option<Term> {
        match word.claim.map(|claim| &self.reading.claims[claim]) {
            Some(claim) if claim.kind() != nexus_claims::Kind::Name => Some(claim_term(claim)),
            _ => (word.class == WordClass::Content).then(|| FxBuildHasher.hash_one(&*word.key)),
        }
    }

    pub fn terms(&self, statement: usize) -> &Terms {
        self.statements[statement]
            .terms
            .get_or_init(|| self.words(statement).iter().filter_map(|w| self.term(w)).collect())
    }

    /// The statements that have `term`.
    pub fn with_term(&self, term: Term) -> &[usize] {
        let index = || {
            let mut postings = FxHashMap::<_, Vec<_>>::default();
            for statement in 0..self.statements.len() {
                self.terms(statement).iter().for_each(|term| postings.entry(term).or_default().push(statement));
            }
            postings
        };
        self.postings.get_or_init(index).get(&term).map_or(&[], Vec::as_slice)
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
        let assertions = self.near(terms, place).into_iter().filter(|&at| self.statements[at].role != Role::Heading);
        let mut found: Vec<_> = assertions.map(|at| (at, self.terms(at).likeness(terms))).collect();
        let distance = |at: usize| (self.place(at) - place).abs();
        found.sort_by(|a, b| b.1.total_cmp(&a.1).then(distance(a.0).total_cmp(&distance(b.0))));
        found.truncate(count);
        found
    }
}

pub(crate) fn claim_term(claim: &Claim) -> Term {
    FxBuildHasher.hash_one(claim.key())
}

fn statements(raw: &str, reading: &Reading) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::with_capacity(reading.sentences.len());
    let (mut first_word, mut first_claim) = (0, 0);
    for sentence in reading.words.chunk_by(|a, b| a.sentence == b.sentence) {
        let whole = reading.sentences[sentence[0].sentence].clone();
        let role = role(raw, &whole, sentence, &statements, sentence[0].sentence + 1 == reading.sentences.len());
        let (mut rest, mut start) = (sentence, whole.start);
        while !rest.is_empty() {
            let words;
            (words, rest) = rest.split_at(first_piece(rest));
            let end = rest.first().map_or(whole.end, |next| next.span.start);
            let word_range = first_word..first_word + words.len();
            let count = reading.claims[first_claim..].iter().take_while(|c| c.words.start < word_range.end).count();
            let claims = first_claim..first_claim + count;
            let span = start..end;
            (first_word, first_claim, start) = (word_range.end, claims.end, end);
            statements.push(Statement { span, words: word_range, claims, role, terms: OnceCell::new() });
        }
    }
    statements
}

/// How many of `words` make the next statement: all, or up to the last clause that ends in time.
fn first_piece(words: &[Word]) -> usize {
    if words.len() <= STATEMENT_WORDS {
        return words.len();
    }
    let mut ends = (STATEMENT_WORDS / 2..=STATEMENT_WORDS).rev();
    let outside_claim = |&end: &usize| words[end].claim.is_none() || words[end].claim != words[end - 1].claim;
    let clause_end = ends.clone().find(|&end| words[end].clause != words[end - 1].clause);
    clause_end.or_else(|| ends.find(outside_claim)).unwrap_or(STATEMENT_WORDS)
}

fn role(raw: &str, span: &Span, words: &[Word], earlier: &[Statement], is_last: bool) -> Role {
    const MARKER_BYTES: usize = 12;
    let spelling = &raw[span.clone()];
    let before = &raw[raw.floor_char_boundary(span.start.saturating_sub(MARKER_BYTES))..span.start];
    let marker = before.rsplit_once('\n').map(|(_, marker)| marker).or((before.len() == span.start).then_some(before));
    let after = raw[span.end..].trim_start_matches([' ', '\r', '*', '_']);
    let next_line = after.strip_prefix('\n').unwrap_or_default();
    if spelling.contains('|') {
        let is_rule = |c: char| "|-: \r".contains(c);
        let rule = &next_line[..next_line.len() - next_line.trim_start_matches(is_rule).len()];
        match earlier.last().map(|last| last.role) {
            _ if rule.contains("--") && !is_last => return Role::Heading,
            Some(Role::Row(header)) => return Role::Row(header),
            Some(Role::Heading) if earlier.last().is_some_and(|last| raw[last.span.clone()].contains('|')) => {
                return Role::Row(earlier.len() - 1);
            }
            _ => {}
        }
    }
    // A heading with a figure or a negation in it, or one as long as a sentence, does assert something.
    let is_title =
        marker.is_some_and(|marker| marker.starts_with('#')) || spelling.trim_end_matches('*').ends_with(':');
    let is_plain = words.iter().all(|word| matches!(word.class, WordClass::Content | WordClass::Function));
    if is_title && is_plain && !is_last && words.iter().filter(|word| word.class == WordClass::Content).count() <= 6 {
        Role::Heading
    } else if marker.is_some_and(|marker| !marker.contains(char::is_alphabetic))
        && (after.is_empty() || after.starts_with('\n'))
    {
        Role::Item
    } else {
        Role::Sentence
    }
}
