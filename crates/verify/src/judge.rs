//! The entailment model as the verifier sees it, and the queue that batches a case's pairs for it.

use std::collections::BTreeSet;
use std::ops::Range;

use nexus_claims::Language;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::text::Text;
use crate::thresholds::REPLY_FOLLOWS;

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
    /// Each time that a pair was asked for, with the pair whose certain entailment would make it needless.
    needs: Vec<(Ticket, Option<Ticket>)>,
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
        Self { judge, tickets: FxHashMap::default(), needs: Vec::new() }
    }

    /// Whether there is a model that can read this text.
    pub fn reads(&self, text: &Text) -> bool {
        self.judge.is_some_and(|judge| text.certain_language().is_some_and(|language| judge.covers(language)))
    }

    pub fn ask(&mut self, premise: String, hypothesis: String) -> Ticket {
        self.ask_unless(None, premise, hypothesis)
    }

    /// The pair may get scores of zero, if `other` entails so surely that no contradiction beside it could count.
    pub fn ask_unless(&mut self, other: Option<Ticket>, premise: String, hypothesis: String) -> Ticket {
        let next = Ticket(self.tickets.len());
        let ticket = *self.tickets.entry((premise, hypothesis)).or_insert(next);
        self.needs.push((ticket, other));
        ticket
    }

    pub fn run(self) -> Result<Scored, Error> {
        let Some(judge) = self.judge.filter(|_| !self.tickets.is_empty()) else { return Ok(Scored(Vec::new())) };
        let mut asked: Vec<_> = self.tickets.iter().collect();
        asked.sort_unstable_by_key(|(_, ticket)| ticket.0);
        let mut known: Vec<Option<Scores>> = vec![None; asked.len()];
        for _ in 0..2 {
            let is_open = |Scores { entailment, contradiction }| {
                entailment < REPLY_FOLLOWS || entailment <= (contradiction + 1.0) / 2.0
            };
            let due = self.needs.iter().filter(|(own, other)| {
                known[own.0].is_none() && other.is_none_or(|other| known[other.0].is_some_and(is_open))
            });
            let due: BTreeSet<_> = due.map(|(own, _)| own.0).collect();
            let scores = score(judge, due.iter().map(|&at| asked[at].0)).map_err(Error::Judge)?;
            due.into_iter().zip(scores).for_each(|(at, scores)| known[at] = Some(scores));
        }
        Ok(Scored(
            known.into_iter().map(|scores| scores.unwrap_or(Scores { entailment: 0.0, contradiction: 0.0 })).collect(),
        ))
    }
}

fn score<'t>(judge: &dyn Judge, asked: impl Iterator<Item = &'t (String, String)>) -> Result<Vec<Scores>, JudgeError> {
    let mut pairs = Vec::new();
    let pieces: Vec<_> =
        asked.map(|(premise, hypothesis)| split(judge, premise, hypothesis, &mut pairs)).collect::<Result<_, _>>()?;
    let scores = if pairs.is_empty() { Vec::new() } else { judge.score(&pairs)? };
    if scores.len() != pairs.len() {
        return Err("the model did not score every pair".into());
    }
    Ok(pieces.iter().map(|pieces| pieces.combine(&scores)).collect())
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
    fn a_pair_is_skipped_only_when_all_who_asked_can_do_without() {
        let (mut queue, word) = (Queue::new(Some(&Narrow)), str::to_owned);
        let (sure, unsure) = (queue.ask(word("oak"), word("oak")), queue.ask(word("oak"), word("yew")));
        let tickets = [(sure, "ash"), (sure, "elm"), (unsure, "elm")]
            .map(|(other, tree)| queue.ask_unless(Some(other), word(tree), word(tree)));
        let scored = queue.run().unwrap();
        assert_eq!(tickets.map(|ticket| scored[ticket].entailment), [0.0, 1.0, 1.0]);
    }

    #[test]
    fn the_end_of_a_long_pair_still_counts() {
        let filler = "oak élan ".repeat(40);
        assert_eq!(entailment(&format!("{filler} yew"), "yew"), 1.0);
        assert_eq!(entailment("oak élan", &filler), 1.0);
        assert_eq!(entailment("oak élan", &format!("{filler} yew")), 0.0);
    }
}
