//! The reader: a small encoder that sees the sources and the answer together, and a fitted head on each word.

use nexus_entail::{Error, Model, WordView};
use nexus_verify::{ModelError, Reader, Signals, Window};
use sha2::{Digest, Sha256};

use crate::Head;

/// Made by `scripts/fit_reader.py`, which credits the data.
const WEIGHTS: &[u8] = include_bytes!("../head.safetensors");
/// The layers whose output the head sees, counted from 1. It sees the attention of all of them up to the last.
const LAYERS: [usize; 3] = [6, 9, 12];

/// The encoder with its head.
pub struct WordReader {
    model: Model,
    head: Head,
    digest: String,
}

impl WordReader {
    pub(crate) fn new(model: Model) -> Result<Self, ModelError> {
        let digest = hex::encode(Sha256::new().chain_update(model.digest()).chain_update(WEIGHTS).finalize());
        Ok(Self { model, head: Head::parse(WEIGHTS)?, digest })
    }

    /// What the encoder makes of each word. `None` if the window is too long.
    pub fn encode(&self, window: &Window) -> Result<Option<Vec<Vec<f32>>>, ModelError> {
        let words: Vec<&str> = window.words.iter().map(|word| word.text.as_str()).collect();
        match self.model.read(&window.premise, &words, LAYERS[LAYERS.len() - 1]) {
            Ok(views) => Ok(Some(views.iter().map(|layers| features(layers)).collect())),
            Err(Error::TooLong { .. }) => Ok(None),
            Err(cause) => Err(cause.into()),
        }
    }
}

fn features(layers: &[WordView]) -> Vec<f32> {
    let mut features = Vec::new();
    for layer in LAYERS {
        features.extend(&layers[layer - 1].state);
    }
    for view in layers {
        features.extend(view.attention.iter().chain(&view.peak_attention).chain([&view.likeness]));
    }
    features
}

impl Reader for WordReader {
    fn digest(&self) -> &str {
        &self.digest
    }

    fn read(&self, window: &Window) -> Result<Option<Vec<f32>>, ModelError> {
        self.encode(window)?.map(|encoded| self.head.word_risks(&encoded, window)).transpose()
    }

    fn risk(&self, signals: &Signals) -> f32 {
        self.head.statement_risk(signals)
    }
}
