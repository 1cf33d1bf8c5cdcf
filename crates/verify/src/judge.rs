//! The entailment model as the verifier sees it, and the queue that batches a case's pairs for it.

use std::ops::Range;

use nexus_claims::Language;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::text::Text;

/// Whatever went wrong in a [`Judge`].
pub type JudgeError = Box<dyn std::error::Error + Send + Sync>;

/// How a premise bears on a hypothesis, as probabilities. What they leave of 1 is "the premise does not say".
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scores {
    /// The hypothesis follows.
    pub entailment: f32,
    /// They cannot both be true.
    pub contradiction: f32,
}

/// An entailment model.
pub trait Judge: Sync {
    /// Whether its scores mean anything in this language.
    fn covers(&self, language: Language) -> bool;
    /// Whether the pair fits its window.
    fn fits(&self, premise: &str, hypothesis: &str) -> Result<bool, JudgeError>;
    /// Scores each (premise, hypothesis), the same in any batch.
    fn score(&self, pairs: &[(&str, &str)]) -> Result<Vec<Scores>, JudgeError>;
}

/// Stands for a pair's scores until the queue has run.
#[derive(Clone, Copy)]
pub(crate) struct Ticket(usize);

pub(crate) struct Queue<'a> {
    judge: Option<&'a dyn Judge>,
    tickets: FxHashMap<(String, String), Ticket>,
}

pub(crate) struct Scored(Vec<Scores>);

impl std::ops::Index<Ticket> for Scored {
    type Output = Scores;

    fn index(&self, ticket: Ticket) -> &Scores {
        &self.0[ticket.0]
    }
}

/// How the scores of a pair's pieces make up its own.
enum Pieces {
    Whole(usize),
    /// Either half of the premise may back the hypothesis.
    Premise(Box<[Pieces; 2]>),
    /// Both halves of the hypothesis must be backed.
    Hypothesis(Box<[Pieces; 2]>),
}

impl<'a> Queue<'a> {
    pub fn new(judge: Option<&'a dyn Judge>) -> Self {
        Self { judge, tickets: FxHashMap::default() }
    }

    /// Whether there is a model that can read this text.
    pub fn reads(&self, text: &Text) -> bool {
        self.judge.is_some_and(|judge| text.certain_language().is_some_and(|language| judge.covers(language)))
    }

    pub fn ask(&mut self, premise: String, hypothesis: String) -> Ticket {
        let next = Ticket(self.tickets.len());
        *self.tickets.entry((premise, hypothesis)).or_insert(next)
    }

    pub fn run(self) -> Result<Scored, Error> {
        let Some(judge) = self.judge.filter(|_| !self.tickets.is_empty()) else { return Ok(Scored(Vec::new())) };
        let mut asked: Vec<_> = self.tickets.iter().collect();
        asked.sort_unstable_by_key(|(_, ticket)| ticket.0);
        let mut pairs = Vec::new();
        let pieces: Result<Vec<_>, _> =
            asked.iter().map(|((premise, hypothesis), _)| split(judge, premise, hypothesis, &mut pairs)).collect();
        let (pieces, scores) = (pieces.map_err(Error::Judge)?, judge.score(&pairs).map_err(Error::Judge)?);
        if scores.len() != pairs.len() {
            return Err(Error::Judge("the model did not score every pair".into()));
        }
        Ok(Scored(pieces.iter().map(|pieces| pieces.combine(&scores)).collect()))
    }
}

/// Halves the longer text until every piece fits, so that nothing is cut off.
fn split<'t>(
    judge: &dyn Judge,
    premise: &'t str,
    hypothesis: &'t str,
    pairs: &mut Vec<(&'t str, &'t str)>,
) -> Result<Pieces, JudgeError> {
    const SMALLEST: usize = 16;
    if premise.len().max(hypothesis.len()) < SMALLEST || judge.fits(premise, hypothesis)? {
        pairs.push((premise, hypothesis));
        return Ok(Pieces::Whole(pairs.len() - 1));
    }
    Ok(if premise.len() >= hypothesis.len() {
        let (left, right) = halves(premise);
        Pieces::Premise(Box::new([split(judge, left, hypothesis, pairs)?, split(judge, right, hypothesis, pairs)?]))
    } else {
        let (left, right) = halves(hypothesis);
        Pieces::Hypothesis(Box::new([split(judge, premise, left, pairs)?, split(judge, premise, right, pairs)?]))
    })
}

/// Splits near the middle: after a sentence if one ends there, else after a word.
fn halves(text: &str) -> (&str, &str) {
    let at = |thirds: usize| text.floor_char_boundary(text.len() * thirds / 3);
    let middle: Range<usize> = at(1)..at(2);
    let found = text[middle.clone()].find(". ").map(|at| at + 1).or_else(|| text[middle.clone()].find(' '));
    text.split_at(found.map_or(middle.end, |offset| middle.start + offset))
}

impl Pieces {
    fn combine(&self, scores: &[Scores]) -> Scores {
        let (halves, entailment): (_, fn(f32, f32) -> f32) = match self {
            Self::Whole(index) => return scores[*index],
            Self::Premise(halves) => (halves, f32::max),
            Self::Hypothesis(halves) => (halves, f32::min),
        };
        let (left, right) = (halves[0].combine(scores), halves[1].combine(scores));
        Scores {
            entailment: entailment(left.entailment, right.entailment),
            contradiction: left.contradiction.max(right.contradiction),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Has room for 40 bytes, and finds entailment where the premise has every word of the hypothesis.
    struct Narrow;

    impl Judge for Narrow {
        fn covers(&self, _: Language) -> bool {
            true
        }

        fn fits(&self, premise: &str, hypothesis: &str) -> Result<bool, JudgeError> {
            Ok(premise.len() + hypothesis.len() <= 40)
        }

        fn score(&self, pairs: &[(&str, &str)]) -> Result<Vec<Scores>, JudgeError> {
            let score = |&(premise, hypothesis): &(&str, &str)| {
                assert!(premise.len() + hypothesis.len() <= 40);
                let follows = hypothesis.split_whitespace().all(|word| premise.contains(word));
                Scores { entailment: f32::from(follows), contradiction: 0.0 }
            };
            Ok(pairs.iter().map(score).collect())
        }
    }

    fn entailment(premise: &str, hypothesis: &str) -> f32 {
        let mut queue = Queue::new(Some(&Narrow));
        let ticket = queue.ask(premise.to_owned(), hypothesis.to_owned());
        queue.run().unwrap()[ticket].entailment
    }

    #[test]
    fn the_end_of_a_long_pair_still_counts() {
        let filler = "oak élan ".repeat(40);
        assert_eq!(entailment(&format!("{filler} yew"), "yew"), 1.0);
        assert_eq!(entailment("oak élan", &filler), 1.0);
        assert_eq!(entailment("oak élan", &format!("{filler} yew")), 0.0);
    }
}
