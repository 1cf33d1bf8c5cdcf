//! An entailment model as the verifier's judge.

use nexus_entail::{Error, Model};
use nexus_verify::{Judge, ModelError, Scores};

pub(crate) struct EntailmentJudge(pub Model);

impl EntailmentJudge {
    /// Whether the model's card lists the language, alone or with a region.
    pub fn covers(&self, language: &str) -> bool {
        let is_it = |tag: &String| tag.split(['-', '_']).next().is_some_and(|code| code.eq_ignore_ascii_case(language));
        self.0.languages().iter().any(is_it)
    }
}

impl Judge for EntailmentJudge {
    fn digest(&self) -> &str {
        self.0.digest()
    }

    fn is_three_way(&self) -> bool {
        self.0.is_three_way()
    }

    fn score(&self, premise: &str, hypothesis: &str) -> Result<Option<Scores>, ModelError> {
        match self.0.score(&[(premise, hypothesis)]) {
            Ok(scores) => {
                Ok(scores.first().map(|own| Scores { entailment: own.entailment, contradiction: own.contradiction }))
            }
            Err(Error::TooLong { .. }) => Ok(None),
            Err(cause) => Err(cause.into()),
        }
    }
}
