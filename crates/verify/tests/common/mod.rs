use nexus_verify::{Judge, ModelError, Models, Reader, Scores, Signals, Window};

/// Models that find everything borne out, so that only the rules stand between a cheat and a pass.
pub struct Credulous;

impl Models for Credulous {
    fn judge(&self, _: &str) -> Result<Option<&dyn Judge>, ModelError> {
        Ok(Some(self))
    }

    fn reader(&self, _: &str) -> Result<Option<&dyn Reader>, ModelError> {
        Ok(Some(self))
    }
}

impl Judge for Credulous {
    fn digest(&self) -> &str {
        "judge"
    }

    fn is_three_way(&self) -> bool {
        true
    }

    fn score(&self, premise: &str, hypothesis: &str) -> Result<Option<Scores>, ModelError> {
        Ok((premise.len() + hypothesis.len() < 2000).then_some(Scores { entailment: 1.0, contradiction: 0.0 }))
    }
}

impl Reader for Credulous {
    fn digest(&self) -> &str {
        "reader"
    }

    fn read(&self, window: &Window) -> Result<Option<Vec<f32>>, ModelError> {
        Ok(Some(vec![0.0; window.words.len()]))
    }

    fn risk(&self, _: &Signals) -> f32 {
        0.0
    }
}
