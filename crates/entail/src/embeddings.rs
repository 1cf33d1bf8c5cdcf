//! The first states of a sequence.

use crate::Error;
use crate::config::{Config, Family};
use crate::cpu::Cpu;
use crate::lanes::{Floats, set_row};
use crate::ops::LayerNorm;
use crate::stored::{Section, stored};
use crate::weights::{Table, Weights, WeightsFile};

pub(crate) struct Embeddings {
    words: Table,
    /// What each place in a sequence adds. Empty if positions are relative.
    places: Section<f32>,
    norm: LayerNorm,
}

stored!(Embeddings { words, places, norm });

impl Embeddings {
    pub fn prepare(config: &Config, weights: &Weights) -> Result<Self, Error> {
        let (name, hidden) = (format!("{}.embeddings", config.root()), config.hidden_size);
        let mut places = Vec::new();
        if config.family == Family::Roberta {
            let shape = [config.max_position_embeddings, hidden];
            places = weights.read(&format!("{name}.position_embeddings.weight"), &shape)?;
            places.drain(..config.first_position() * hidden);
            let segment = weights.read(&format!("{name}.token_type_embeddings.weight"), &[1, hidden])?;
            places.iter_mut().zip(segment.iter().cycle()).for_each(|(place, segment)| *place += segment);
        }
        Ok(Self {
            words: weights.table(&format!("{name}.word_embeddings.weight"), config.vocab_size, hidden)?,
            places: places.into(),
            norm: LayerNorm::prepare(weights, &name, hidden, config.layer_norm_eps)?,
        })
    }

    /// Fills the panels of `states` with tokens, which have the places from `first` on.
    pub fn write(
        &self,
        cpu: Cpu,
        config: &Config,
        file: &WeightsFile,
        ids: &[u32],
        first: usize,
        states: &mut [Floats],
    ) -> Result<(), Error> {
        let width = config.width();
        for (token, &id) in ids.iter().enumerate() {
            let mut row = self.words.row(file, id as usize)?;
            let place = self.places.iter().skip((first + token) * row.len());
            row.iter_mut().zip(place).for_each(|(value, place)| *value += place);
            set_row(states, width, token, &row);
        }
        states.chunks_exact_mut(width).for_each(|panel| self.norm.apply(cpu, panel));
        Ok(())
    }
}
