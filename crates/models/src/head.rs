//! The fitted weights: a small network for each word's risk, and two logistic models for each statement's.

use nexus_verify::{ModelError, Signals, Window, WindowWord};
use rayon::prelude::*;
use safetensors::SafeTensors;

/// Enough separate sums to keep several vector units busy.
const LANES: usize = 32;

/// Each vector of weights ends in its bias.
pub struct Head {
    /// One for each hidden unit, over a word's features and then its cues.
    hidden: Vec<Vec<f32>>,
    output: Vec<f32>,
    first_look: Vec<f32>,
    second_look: Vec<f32>,
}

impl Head {
    /// Reads the 32-bit tensors `hidden`, `output`, `first_look` and `second_look`.
    pub fn parse(bytes: &[u8]) -> Result<Self, ModelError> {
        let tensors = SafeTensors::deserialize(bytes)?;
        let values = |name: &str| -> Result<Vec<f32>, ModelError> {
            Ok(tensors.tensor(name)?.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
        };
        let (hidden, output) = (values("hidden")?, values("output")?);
        let width = hidden.len() / (output.len() - 1);
        Ok(Self {
            hidden: hidden.chunks(width).map(<[f32]>::to_vec).collect(),
            output,
            first_look: values("first_look")?,
            second_look: values("second_look")?,
        })
    }

    /// The risk of each word of `window`, from what the encoder made of it.
    pub fn word_risks(&self, encoded: &[Vec<f32>], window: &Window) -> Result<Vec<f32>, ModelError> {
        let risk = |(features, word): (&Vec<f32>, &WindowWord)| {
            let inputs = [&features[..], &word.cues].concat();
            if inputs.len() + 1 != self.hidden[0].len() {
                return Err("the reader's weights were fitted on other features".into());
            }
            let units: Vec<f32> = self.hidden.iter().map(|weights| weighted_sum(weights, &inputs).max(0.0)).collect();
            Ok(probability(weighted_sum(&self.output, &units)))
        };
        encoded.par_iter().zip(&window.words).with_min_len(16).map(risk).collect()
    }

    /// The risk of a statement.
    pub fn statement_risk(&self, signals: &Signals) -> f32 {
        let Some(scores) = signals.second_look else {
            return probability(weighted_sum(&self.first_look, &signals.reading));
        };
        let looks = [logit(scores.entailment), logit(scores.contradiction), scores.entailment, scores.contradiction];
        probability(weighted_sum(&self.second_look, &[&signals.reading[..], &looks].concat()))
    }
}

fn weighted_sum(weights: &[f32], inputs: &[f32]) -> f32 {
    // Separate sums for each lane let the compiler use vector instructions.
    let (weight_lanes, weight_rest) = weights[..inputs.len().min(weights.len())].as_chunks::<LANES>();
    let (input_lanes, input_rest) = inputs.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (weights, inputs) in weight_lanes.iter().zip(input_lanes) {
        for lane in 0..LANES {
            sums[lane] += weights[lane] * inputs[lane];
        }
    }
    let rest: f32 = weight_rest.iter().zip(input_rest).map(|(weight, input)| weight * input).sum();
    sums.iter().sum::<f32>() + rest + weights[weights.len() - 1]
}

fn probability(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}

fn logit(probability: f32) -> f32 {
    let bounded = probability.clamp(0.001, 0.999);
    libm::logf(bounded / (1.0 - bounded))
}
