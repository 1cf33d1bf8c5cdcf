//! The reader's one pass: the sources and a run of the answer in, a risk for each word out.

use std::ops::Range;

use nexus_claims::{Claim, Span, Word, WordClass};
use serde::Serialize;

use super::scorer::{READER_DISCOUNT, Scorer};
use super::{Reader, Scores, passage, spelling};
use crate::budget::Stop;
use crate::read::Documents;
use crate::read::source::Place;
use crate::read::terms::{Term, Terms};
use crate::read::text::Text;
use crate::read::words::DISCOURSE;
use crate::rules::sources::{SourceCheck, StatementCheck};

/// Sources and answer are read together if they fit in this, which is about 900 tokens.
const WHOLE_BYTES: usize = 3800;
/// Otherwise the answer is read in runs of this size, each after the passage that bears on it.
const RUN_BYTES: usize = 600;
const PASSAGE_BYTES: usize = 2400;
/// The reader was fitted on sources of up to about this size. Far larger ones have every word somewhere, so in them a
/// word counts as sourced only within `NEARBY_STATEMENTS` of those that bear most on the statement or the question.
const FITTED_BYTES: usize = 16 << 10;
const NEARBY_STATEMENTS: isize = 8;
/// How many words in a row make the phrase that is pointed at.
const PHRASE_WORDS: usize = 4;

/// A passage of the sources, and words of the answer to be read after it.
pub struct Window {
    /// The passage, in plain words.
    pub premise: String,
    /// The answer's words, as white space separates them.
    pub words: Vec<WindowWord>,
}

/// One word of an answer.
pub struct WindowWord {
    /// With its punctuation.
    pub text: String,
    /// Where it is in the answer.
    pub span: Span,
    /// What a search shows of it, such as that no source has it. The reader's weights depend on this order.
    pub cues: Vec<f32>,
}

/// What is known of one statement.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Signals {
    /// Summaries of its words' risks and cues. The reader's weights depend on this order.
    pub reading: Vec<f32>,
    /// The judge's scores, if it had a look.
    pub second_look: Option<Scores>,
}

impl Window {
    pub(super) fn bytes(&self) -> usize {
        self.premise.len() + self.words.iter().map(|word| word.text.len() + 1).sum::<usize>()
    }
}

pub(super) struct StatementReading {
    pub signals: Vec<f32>,
    pub riskiest_words: Span,
}

/// Reads each statement of `text`. A statement whose window the reader cannot take has `None`.
pub(super) fn read(
    text: &Text,
    check: &SourceCheck,
    documents: &Documents,
    reader: &dyn Reader,
    scorer: &mut Scorer,
) -> Result<Vec<Option<StatementReading>>, Stop> {
    let sources = &documents.sources;
    let own_bytes: usize = text.statements.iter().map(|statement| statement.span.len()).sum();
    let fits = sources.bytes() + own_bytes <= WHOLE_BYTES;
    let runs = runs(text, if fits { own_bytes } else { own_bytes.div_ceil(own_bytes.div_ceil(RUN_BYTES).max(1)) });
    scorer.budget.expect_for_model((own_bytes + runs.len() * sources.bytes().min(PASSAGE_BYTES)) / READER_DISCOUNT)?;

    let mut checks = vec![None; text.statements.len()];
    for own in &check.statements {
        checks[own.statement] = Some(own);
    }

    let mut readings = Vec::new();
    for run in runs {
        let points: Vec<Terms> = run.clone().map(|statement| text.terms_in_context(statement)).collect();
        let budget = if fits { WHOLE_BYTES } else { PASSAGE_BYTES };
        let passage = passage::from_sources(sources, &points.iter().collect::<Vec<_>>(), budget);
        let lines: Vec<_> = passage.iter().map(|&place| (sources.text(place), place.statement)).collect();
        let mut window = Window { premise: spelling::premise(&lines), words: Vec::new() };
        let wording = lines.iter().map(|&(source, at)| source.line(source.words(at))).collect::<Vec<_>>().join(" ");
        let searches: Vec<Search> =
            run.map(|statement| Search::new(text, statement, checks[statement], documents, &wording)).collect();
        let mut ranges = Vec::new();
        for search in &searches {
            let start = window.words.len();
            window.words.extend(search.words());
            ranges.push(start..window.words.len());
        }
        let risks = scorer.read(reader, &window)?;
        for (search, range) in searches.iter().zip(ranges) {
            readings
                .push(risks.as_ref().and_then(|risks| search.summarise(&window.words[range.clone()], &risks[range])));
        }
    }
    Ok(readings)
}

/// The statements in runs, each of which ends once it has `bytes`.
fn runs(text: &Text, bytes: usize) -> Vec<Range<usize>> {
    let (mut runs, mut start, mut size) = (Vec::new(), 0, 0);
    for (at, statement) in text.statements.iter().enumerate() {
        size += statement.span.len();
        if size >= bytes || at + 1 == text.statements.len() {
            runs.push(start..at + 1);
            (start, size) = (at + 1, 0);
        }
    }
    runs
}

/// What a search of the sources shows of one statement.
struct Search<'a> {
    text: &'a Text,
    statement: usize,
    /// The words that the rules have confirmed.
    confirmed: &'a [Span],
    is_near_copy: bool,
    documents: &'a Documents<'a>,
    /// The passage's words in lower case.
    wording: &'a str,
    nearest: Vec<Place>,
    closest_terms: Terms,
    nearest_terms: Terms,
    /// Its terms that are in no source, nor in the question.
    new_terms: Terms,
    /// In large sources, the only terms that count as theirs.
    nearby_terms: Option<Terms>,
}

impl<'a> Search<'a> {
    fn new(
        text: &'a Text,
        statement: usize,
        check: Option<&'a StatementCheck>,
        documents: &'a Documents<'a>,
        wording: &'a str,
    ) -> Self {
        let Documents { sources, question, .. } = documents;
        let confirmed = check.map_or(&[][..], |check| &check.confirmed);
        let is_near_copy = check.is_some_and(|check| check.is_near_copy);
        let nearest = sources.search(text.terms(statement), 3);
        let closest_terms = nearest.first().map(|&place| sources.terms(place)).unwrap_or_default();
        let nearest_terms = nearest.iter().fold(Terms::default(), |all, &place| all.with(&sources.terms(place)));
        let topic = text.topic_of(text.words(statement).iter().filter(|word| !is_inside(word, confirmed)));
        let nearby_terms = (sources.bytes() > FITTED_BYTES).then(|| {
            let places = [&nearest[..], &sources.search(&question.topic, 3)].concat();
            sources.terms_around(&places, NEARBY_STATEMENTS)
        });
        let mut search = Self {
            text,
            statement,
            confirmed,
            is_near_copy,
            documents,
            wording,
            nearest,
            closest_terms,
            nearest_terms,
            new_terms: Terms::default(),
            nearby_terms,
        };
        search.new_terms = topic.iter().filter(|&term| !search.is_sourced(term) && question.is_new(term)).collect();
        search
    }

    fn is_sourced(&self, term: Term) -> bool {
        match &self.nearby_terms {
            Some(nearby) => nearby.has(term),
            None => self.documents.sources.has_term(term),
        }
    }

    fn new_share(&self) -> f32 {
        self.text.terms(self.statement).share_in(&self.new_terms)
    }

    fn is_new_name(&self, claim: &Claim) -> bool {
        let terms = self.text.terms_of(&self.text.reading.words[claim.words.clone()]);
        !claim.is_figure() && !terms.is_empty() && self.new_terms.covers(&terms)
    }

    fn words(&self) -> Vec<WindowWord> {
        let span = self.text.span(self.statement);
        let mut found = Vec::new();
        for written in self.text.raw[span.clone()].split_whitespace() {
            let start = written.as_ptr().addr() - self.text.raw.as_ptr().addr();
            let (span, text) = (start..start + written.len(), spelling::without_markup(written));
            if !text.is_empty() {
                found.push(WindowWord { cues: self.cues(&span), text, span });
            }
        }
        // Without a full stop, a bullet would run into the next one.
        if let Some(last) = found.last_mut().filter(|last| last.text.ends_with(char::is_alphanumeric)) {
            last.text.push('.');
        }
        found
    }

    fn cues(&self, span: &Span) -> Vec<f32> {
        let (text, Documents { sources, question, .. }) = (self.text, self.documents);
        let (all, own) = (text.words(self.statement), text.words_in(span));
        let at = all.partition_point(|word| word.span.start < span.start);
        let terms = text.terms_of(own);
        let any = |test: &dyn Fn(&Word) -> bool| f32::from(own.iter().any(test));
        let is_unsourced = |word: &Word| {
            text.term(word).is_some_and(|term| !self.is_sourced(term)) && !is_inside(word, self.confirmed)
        };
        let is_name = |word: &Word| word.claim.is_some() && word.class == WordClass::Content;
        let has_no_relative = |word: &Word| {
            let lower = text.lower(word);
            is_unsourced(word) && !self.wording.contains(&lower[..lower.floor_char_boundary(5)])
        };
        let is_copied = |before: usize, after: usize| {
            let phrase = at.checked_sub(before).and_then(|start| all.get(start..at + after + 1));
            f32::from(phrase.is_some_and(|phrase| self.wording.contains(&text.line(phrase))))
        };
        let around = text.terms_of(&all[at.saturating_sub(3)..all.len().min(at + 4)]);
        let neighbours = around.without(&terms);
        let stands_with_neighbour =
            |term| sources.with_term(term).iter().take(8).any(|&place| sources.terms(place).shared(&neighbours) > 0);
        let has_other_polarity = |word: &Word| {
            let closest = self.nearest.first().map_or(&[][..], |&place| sources.text(place).words(place.statement));
            closest.iter().find(|theirs| theirs.key == word.key).is_some_and(|theirs| theirs.negated != word.negated)
        };
        vec![
            f32::from(!terms.is_empty()),
            any(&is_unsourced),
            any(&has_no_relative),
            f32::from(terms.shared(&question.given) > 0),
            any(&|word| word.class == WordClass::Figure),
            any(&|word| word.class == WordClass::Figure && is_unsourced(word)),
            any(&is_name),
            any(&|word| is_name(word) && is_unsourced(word)),
            any(&|word| word.class == WordClass::Negation),
            any(&has_other_polarity),
            any(&|word| text.is(word, &DISCOURSE)),
            f32::from(terms.shared(&self.closest_terms) > 0),
            f32::from(terms.shared(&self.nearest_terms) > 0),
            f32::from(terms.iter().any(stands_with_neighbour)),
            is_copied(1, 0),
            is_copied(0, 1),
            is_copied(1, 1),
            around.share_in(&self.new_terms),
            self.new_share(),
            text.terms(self.statement).share_in(&self.closest_terms),
            text.terms(self.statement).share_in(&self.nearest_terms),
            text.place(self.statement),
            f32::from(sources.has_records()),
            any(&|word| is_inside(word, self.confirmed)),
        ]
    }

    fn summarise(&self, words: &[WindowWord], risks: &[f32]) -> Option<StatementReading> {
        let (text, terms) = (self.text, self.text.terms(self.statement));
        let mean = |risks: &[f32]| risks.iter().sum::<f32>() / risks.len() as f32;
        let phrase_words = PHRASE_WORDS.min(risks.len()).max(1);
        let phrases = risks.windows(phrase_words).map(mean).enumerate();
        let (start, phrase_risk) = phrases.max_by(|a, b| a.1.total_cmp(&b.1))?;
        // Nothing here depends on the rest of the answer, so that padding cannot make a statement look safer.
        let signals = vec![
            logit(phrase_risk),
            logit(risks.iter().copied().fold(0.0, f32::max)),
            logit(mean(risks)),
            libm::logf(risks.len() as f32),
            libm::log1pf(self.new_terms.len() as f32),
            self.new_share(),
            terms.share_in(&self.closest_terms),
            terms.share_in(&self.nearest_terms),
            text.place(self.statement),
            f32::from(text.statements[self.statement].is_title()),
            f32::from(self.documents.sources.has_records()),
            self.confirmed.iter().map(|span| text.words_in(span).len()).sum::<usize>() as f32
                / text.words(self.statement).len() as f32,
            f32::from(!self.confirmed.is_empty()),
            f32::from(text.claims(self.statement).iter().any(|claim| self.is_new_name(claim))),
            f32::from(self.is_near_copy),
            f32::from(text.claims(self.statement).iter().any(Claim::is_figure)),
        ];
        Some(StatementReading {
            signals,
            riskiest_words: words[start].span.start..words[start + phrase_words - 1].span.end,
        })
    }
}

fn is_inside(word: &Word, spans: &[Span]) -> bool {
    spans.iter().any(|span| span.contains(&word.span.start))
}

fn logit(probability: f32) -> f32 {
    let bounded = probability.clamp(0.001, 0.999);
    libm::logf(bounded / (1.0 - bounded))
}
