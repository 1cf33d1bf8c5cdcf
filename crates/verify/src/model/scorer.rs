//! The one way to the models. It keeps a case within its budget, and logs or replays every score.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Judge, Models, Reader, ScoreLog, Scores, Signals, Window};
use crate::Error;
use crate::budget::{Budget, Stop};
use crate::read::Documents;

/// How far a score may be from its record. Every CPU gives the same, but another release may round differently.
const REPLAY_TOLERANCE: f32 = 0.2;
/// The reader costs this many times less than the judge for each byte.
pub(super) const READER_DISCOUNT: usize = 4;
/// What a pair costs apart from its text.
const PAIR_BYTES: usize = 32;

pub(crate) struct Scorer<'a> {
    models: Option<&'a dyn Models>,
    pub(super) budget: &'a Budget<'a>,
    language: &'static str,
    replay: Option<&'a ScoreLog>,
    log: ScoreLog,
    known: FxHashMap<(String, String), Scores>,
}

impl<'a> Scorer<'a> {
    pub fn new(models: Option<&'a dyn Models>, budget: &'a Budget<'a>, replay: Option<&'a ScoreLog>) -> Self {
        Self { models, budget, language: "en", replay, log: ScoreLog::default(), known: FxHashMap::default() }
    }

    pub(super) fn set_language(&mut self, documents: &Documents) {
        if self.has_models() {
            self.language = documents.language();
        }
    }

    pub fn into_log(self) -> ScoreLog {
        self.log
    }

    pub(super) fn has_models(&self) -> bool {
        self.models.is_some()
    }

    pub(super) fn judge(&mut self) -> Result<Option<&'a dyn Judge>, Stop> {
        let Some(models) = self.models else { return Ok(None) };
        let judge = models.judge(self.language).map_err(Error::Model)?;
        if let Some(judge) = judge {
            self.note_model(judge.digest())?;
        }
        Ok(judge)
    }

    pub(super) fn reader(&mut self) -> Result<Option<&'a dyn Reader>, Stop> {
        let Some(models) = self.models else { return Ok(None) };
        let reader = models.reader(self.language).map_err(Error::Model)?;
        if let Some(reader) = reader {
            self.note_model(reader.digest())?;
        }
        Ok(reader)
    }

    fn note_model(&mut self, digest: &str) -> Result<(), Error> {
        if let Some(recorded) = self.replay.filter(|recorded| !recorded.models.iter().any(|model| model == digest)) {
            let digests = recorded.models.join(" and ");
            return Err(Error::Replay(format!(
                "the verdict came from the model with SHA-256 {digests}: name it with --model"
            )));
        }
        if !self.log.models.iter().any(|known| known == digest) {
            self.log.models.push(digest.to_owned());
        }
        Ok(())
    }

    /// `None` if no model covers the case's language.
    pub(super) fn score(&mut self, premise: String, hypothesis: String) -> Result<Option<Scores>, Stop> {
        let pair = (premise, hypothesis);
        if let Some(&known) = self.known.get(&pair) {
            return Ok(Some(known));
        }
        let Some(judge) = self.judge()? else { return Ok(None) };
        let scores = self.score_in_pieces(judge, &pair.0, &pair.1)?;
        let scores =
            Scores { entailment: self.record(scores.entailment)?, contradiction: self.record(scores.contradiction)? };
        self.known.insert(pair, scores);
        Ok(Some(scores))
    }

    /// Halves the longer text until every piece fits, so that nothing is cut off.
    fn score_in_pieces(&self, judge: &dyn Judge, premise: &str, hypothesis: &str) -> Result<Scores, Stop> {
        self.budget.spend_on_model(premise.len() + hypothesis.len() + PAIR_BYTES)?;
        if let Some(scores) = judge.score(premise, hypothesis).map_err(Error::Model)? {
            return Ok(scores);
        }
        // Either half of a premise may back the hypothesis, and both halves of a hypothesis must be backed.
        let (left, right, entailment): (_, _, fn(f32, f32) -> f32) = if premise.len() >= hypothesis.len() {
            let (left, right) = halves(premise);
            (self.score_in_pieces(judge, left, hypothesis)?, self.score_in_pieces(judge, right, hypothesis)?, f32::max)
        } else {
            let (left, right) = halves(hypothesis);
            (self.score_in_pieces(judge, premise, left)?, self.score_in_pieces(judge, premise, right)?, f32::min)
        };
        Ok(Scores {
            entailment: entailment(left.entailment, right.entailment),
            contradiction: left.contradiction.max(right.contradiction),
        })
    }

    pub(super) fn read(&mut self, reader: &dyn Reader, window: &Window) -> Result<Option<Vec<f32>>, Stop> {
        self.budget.spend_on_model(window.bytes() / READER_DISCOUNT)?;
        let Some(risks) = reader.read(window).map_err(Error::Model)? else { return Ok(None) };
        if risks.len() != window.words.len() {
            return Err(Error::Model("the reader did not score every word".into()).into());
        }
        Ok(Some(risks.into_iter().map(|risk| self.record(risk)).collect::<Result<_, _>>()?))
    }

    pub(super) fn risk(&mut self, reader: &dyn Reader, signals: &Signals) -> Result<f32, Stop> {
        Ok(self.record(reader.risk(signals))?)
    }

    /// Logs a score, and returns the value to decide on: rounded, or as it was recorded.
    fn record(&mut self, score: f32) -> Result<f32, Error> {
        let mut thousandths = (score.clamp(0.0, 1.0) * 1000.0).round() as u16;
        if let Some(recorded) = self.replay {
            let position = self.log.scores.len();
            let is_near = |&&earlier: &&u16| f32::from(earlier.abs_diff(thousandths)) <= 1000.0 * REPLAY_TOLERANCE;
            let Some(&earlier) = recorded.scores.get(position).filter(is_near) else {
                return Err(Error::Replay(format!("recorded score {} is not what the model gives", position + 1)));
            };
            thousandths = earlier;
        }
        self.log.scores.push(thousandths);
        Ok(f32::from(thousandths) / 1000.0)
    }
}

/// Splits near the middle: after a sentence if one ends there, else after a word.
fn halves(text: &str) -> (&str, &str) {
    let at = |thirds: usize| text.floor_char_boundary(text.len() * thirds / 3);
    let middle: Range<usize> = at(1)..at(2);
    let found = text[middle.clone()].find(". ").map(|at| at + 1).or_else(|| text[middle.clone()].find(' '));
    text.split_at(found.map_or(middle.end, |offset| middle.start + offset))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ModelError;

    /// Has room for 40 bytes, and finds entailment where the premise has every word of the hypothesis.
    struct Narrow;

    impl Judge for Narrow {
        fn digest(&self) -> &str {
            "narrow"
        }

        fn is_three_way(&self) -> bool {
            false
        }

        fn score(&self, premise: &str, hypothesis: &str) -> Result<Option<Scores>, ModelError> {
            let follows = hypothesis.split_whitespace().all(|word| premise.contains(word));
            let fits = premise.len() + hypothesis.len() <= 40;
            Ok(fits.then_some(Scores { entailment: f32::from(follows), contradiction: 0.0 }))
        }
    }

    fn entailment(premise: &str, hypothesis: &str) -> f32 {
        let budget = Budget::new(None);
        Scorer::new(None, &budget, None).score_in_pieces(&Narrow, premise, hypothesis).ok().unwrap().entailment
    }

    #[test]
    fn the_end_of_a_long_pair_still_counts() {
        let filler = "oak élan ".repeat(40);
        assert_eq!(entailment(&format!("{filler} yew"), "yew"), 1.0);
        assert_eq!(entailment("oak élan", &filler), 1.0);
        assert_eq!(entailment("oak élan", &format!("{filler} yew")), 0.0);
    }
}
