//! Scores from the models, for whatever the rules leave open. Nothing here decides.

pub(crate) mod answers;
mod passage;
mod reading;
mod scorer;
pub(crate) mod sources;
mod spelling;

use serde::{Deserialize, Serialize};

use self::answers::PairScores;
pub use self::reading::{Signals, Window, WindowWord};
pub(crate) use self::scorer::Scorer;
use self::sources::SourceScores;
use crate::budget::Stop;
use crate::read::Documents;
use crate::rules::Checks;

/// Entailment past which the judge is asked no more about a point.
const SETTLED: f32 = 0.9;

/// Whatever went wrong in a model.
pub type ModelError = Box<dyn std::error::Error + Send + Sync>;

/// The models that a verification may use. One is asked for only when a case needs it, so it can be loaded then.
pub trait Models: Send + Sync {
    /// The entailment model for a language, given as an ISO 639-1 code, if there is one.
    fn judge(&self, language: &str) -> Result<Option<&dyn Judge>, ModelError>;
    /// The reader for a language. Without one, the judge looks at every statement.
    fn reader(&self, language: &str) -> Result<Option<&dyn Reader>, ModelError>;
}

/// An entailment model.
pub trait Judge: Sync {
    /// The SHA-256 of its weights.
    fn digest(&self) -> &str;
    /// Whether it tells a contradiction from a premise that does not say.
    fn is_three_way(&self) -> bool;
    /// `None` if the pair does not fit its window.
    fn score(&self, premise: &str, hypothesis: &str) -> Result<Option<Scores>, ModelError>;
}

/// A model that reads an answer beside its sources in one pass.
pub trait Reader: Sync {
    /// The SHA-256 of its weights.
    fn digest(&self) -> &str;
    /// For each word, how likely it is that the premise does not bear it out. `None` if the window is too long.
    fn read(&self, window: &Window) -> Result<Option<Vec<f32>>, ModelError>;
    /// The same for a whole statement.
    fn risk(&self, signals: &Signals) -> f32;
}

/// How a premise bears on a hypothesis, as probabilities. What they leave of 1 is "the premise does not say".
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Scores {
    /// The hypothesis follows.
    pub entailment: f32,
    /// They cannot both be true.
    pub contradiction: f32,
}

/// All that the models said about a case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoreLog {
    /// The digest of each model that was used.
    pub models: Vec<String>,
    /// Each score in thousandths, in the order in which it was asked for.
    pub scores: Vec<u16>,
}

impl ScoreLog {
    /// The digests, joined by commas. `None` if the rules alone gave the verdict.
    pub fn model_digest(&self) -> Option<String> {
        (!self.models.is_empty()).then(|| self.models.join(","))
    }
}

/// In the order of [`Checks`].
pub(crate) struct CaseScores {
    pub against_sources: Vec<SourceScores>,
    pub pairs: Vec<PairScores>,
}

pub(crate) fn score(documents: &Documents, checks: &Checks, scorer: &mut Scorer) -> Result<CaseScores, Stop> {
    scorer.set_language(documents);
    let mut against_sources = Vec::new();
    for (reply, check) in documents.replies.iter().zip(&checks.against_sources) {
        against_sources.push(match check {
            Some(check) => sources::score(reply, check, documents, scorer)?,
            None => SourceScores::default(),
        });
    }
    Ok(CaseScores { against_sources, pairs: answers::score(documents, &checks.pairs, scorer)? })
}
