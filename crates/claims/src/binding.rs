//! Binds each claim to the words that say what it is about, and each figure to its trend.

use std::ops::Range;

use crate::words::{Layout, TrendWord};
use crate::{Claim, Reading, Trend, Word, WordClass, qualifier};

const MOST_WORDS: usize = 6;
/// How far to look outside the clause, which keeps the cost linear.
const REACH: usize = 16;
const TREND_REACH_BEFORE: usize = 6;
const TREND_REACH_AFTER: usize = 2;

/// What a sentence can inherit from those before it.
#[derive(Default)]
pub(crate) struct Binder {
    header: Vec<Range<usize>>,
    lead_in: Range<usize>,
    /// The content words of the latest sentence.
    content: Vec<usize>,
}

impl Binder {
    pub fn bind(&mut self, text: &str, reading: &mut Reading, trends: &[TrendWord], layout: &Layout) {
        let words = &reading.words;
        self.content.clear();
        self.content.extend(layout.words.clone().filter(|&index| words[index].class == WordClass::Content));
        for claim in &mut reading.claims[layout.claims.clone()] {
            let mut about = About { words, found: [0; MOST_WORDS], count: 0 };
            let (before, after) =
                self.content.split_at(self.content.partition_point(|&index| index < claim.words.start));
            about.add_own_clause(claim, before, after);
            if layout.cells.is_empty() || self.header.is_empty() {
                // In "1981 (the first final), 2005 (the second)", each year belongs to what follows it.
                if words
                    .get(claim.words.end)
                    .is_some_and(|next| text[claim.span.end.min(next.span.start)..next.span.start].trim() == "(")
                {
                    about.borrow_ahead(claim.words.end..layout.words.end);
                }
                about.borrow(layout.words.start..claim.words.start);
                about.borrow_ahead(claim.words.end..layout.words.end);
                about.borrow(self.lead_in.clone());
            } else {
                let column = layout.cells.partition_point(|cell| cell.end <= claim.words.start);
                about.count = about.count.min(MOST_WORDS / 3);
                if column > 0 {
                    about.add_cell(layout.cells[0].clone());
                }
                about.add_cell(self.header.get(column).cloned().unwrap_or_default());
            }
            claim.about = about.found[..about.count].to_vec();
            if !trends.is_empty() && claim.amount().is_some() {
                claim.trend = trend(claim, words, trends);
            }
            claim.qualifiers = qualifier::read(text, words, claim);
            if let Some(qualifiers) = &claim.qualifiers {
                claim.about.retain(|&word| !qualifiers.uses(&text[words[word].span.clone()]));
            }
        }
        if layout.cells.is_empty() || self.header.is_empty() {
            self.header.clone_from(&layout.cells);
        }
        if layout.is_lead_in {
            self.lead_in = layout.words.clone();
        } else if !self.content.is_empty() {
            self.lead_in = 0..0;
        }
    }
}

struct About<'a> {
    words: &'a [Word],
    found: [usize; MOST_WORDS],
    count: usize,
}

impl About<'_> {
    fn add(&mut self, index: usize) {
        if self.count < MOST_WORDS && self.words[index].class == WordClass::Content {
            self.found[self.count] = index;
            self.count += 1;
        }
    }

    /// Takes the nearest words from both sides; `before` and `after` are the sentence's content words.
    fn add_own_clause(&mut self, claim: &Claim, before: &[usize], after: &[usize]) {
        let words = self.words;
        let in_clause = |index: &usize| words[*index].clause == claim.clause;
        let mut before = before.iter().rev().copied().take_while(in_clause).peekable();
        let mut after =
            after.iter().copied().skip_while(|&index| index < claim.words.end).take_while(in_clause).peekable();
        while self.count < MOST_WORDS {
            let nearest = match (before.peek(), after.peek()) {
                (Some(left), Some(right)) if claim.words.start - left <= right - claim.words.end => before.next(),
                (_, Some(_)) => after.next(),
                _ => before.next(),
            };
            let Some(index) = nearest else { break };
            self.found[self.count] = index;
            self.count += 1;
        }
    }

    fn add_cell(&mut self, cell: Range<usize>) {
        let limit = self.count + MOST_WORDS / 2;
        for index in cell.take(REACH) {
            if self.count < limit {
                self.add(index);
            }
        }
    }

    fn borrow(&mut self, earlier: Range<usize>) {
        self.add_first_clause(earlier.rev());
    }

    fn borrow_ahead(&mut self, later: Range<usize>) {
        self.add_first_clause(later);
    }

    /// With nothing found yet, takes the first clause along `indices` that has a content word.
    fn add_first_clause(&mut self, indices: impl Iterator<Item = usize>) {
        if self.count > 0 {
            return;
        }
        for index in indices.take(2 * REACH) {
            if self.count > 0 && self.words[index].clause != self.words[self.found[0]].clause {
                break;
            }
            self.add(index);
        }
    }
}

fn trend(claim: &Claim, words: &[Word], trends: &[TrendWord]) -> Option<Trend> {
    let applies = |cue: &&TrendWord, distance: usize, reach: usize| {
        let reach = if cue.only_adjacent { 1 } else { reach };
        words[cue.word].clause == claim.clause && distance < reach
    };
    let (earlier, later) = trends.split_at(trends.partition_point(|cue| cue.word < claim.words.start));
    let before = earlier.last().filter(|cue| applies(cue, claim.words.start - cue.word - 1, TREND_REACH_BEFORE));
    let after = later.first().filter(|cue| applies(cue, cue.word - claim.words.end, TREND_REACH_AFTER));
    before.or(after).map(|cue| cue.trend)
}
