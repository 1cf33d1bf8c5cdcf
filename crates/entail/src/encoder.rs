//! The transformer: token ids in, and a sequence's logits or each layer's states out.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::Error;
use crate::attention::{Attended, Attention, FirstPositions};
use crate::config::{Config, Family};
use crate::cpu::Cpu;
use crate::embeddings::Embeddings;
use crate::lanes::{Floats, LANES, row, set_row, zeros};
use crate::layer::{Chunk, Layer};
use crate::linear::Linear;
use crate::ops::LayerNorm;
use crate::positions::{self, Buckets};
use crate::quantise::Levels;
use crate::stored::stored;
use crate::weights::{Weights, WeightsFile};

/// Enough tokens to hide the reading of the weights, and few enough that their features stay in cache.
const CHUNK_PANELS: usize = 6;

/// The passes that are under way in this process, which share its threads.
static PASSES: AtomicUsize = AtomicUsize::new(0);

pub(crate) struct Encoder {
    embeddings: Embeddings,
    /// `None` if positions are absolute.
    buckets: Option<Buckets>,
    layers: Vec<Layer>,
    /// For each head of the last layer. Empty if positions are absolute.
    first_positions: Vec<FirstPositions>,
    pooler: Linear,
    classifier: Linear,
}

stored!(Encoder { embeddings, buckets, layers, first_positions, pooler, classifier });

impl Encoder {
    pub fn prepare(cpu: Cpu, config: &Config, weights: &Weights) -> Result<Self, Error> {
        let (hidden, width) = (config.hidden_size, config.width());
        let (pooler, classifier, relative) = match config.family {
            Family::Deberta => {
                let embeddings = position_embeddings(cpu, config, weights)?;
                ("pooler.dense", "classifier", Some((embeddings, Buckets::new(config))))
            }
            Family::Roberta => ("classifier.dense", "classifier.out_proj", None),
        };
        let layer = |depth| {
            let relative = relative.as_ref().map(|(embeddings, buckets)| (&embeddings[..], buckets));
            Layer::prepare(cpu, config, weights, depth, relative)
        };
        let pooler = weights.dense(pooler, hidden, hidden)?.padded(width, width);
        let classifier = weights.dense(classifier, hidden, config.label_count())?.padded(width, LANES);
        Ok(Self {
            embeddings: Embeddings::prepare(config, weights)?,
            layers: (0..config.num_hidden_layers).into_par_iter().map(layer).collect::<Result<_, _>>()?,
            first_positions: match &relative {
                Some((embeddings, buckets)) => positions::from_first(config, weights, embeddings, buckets)?,
                None => Vec::new(),
            },
            buckets: relative.map(|(_, buckets)| buckets),
            pooler: Linear::prepare(cpu, pooler, None),
            classifier: Linear::prepare(cpu, classifier, None),
        })
    }
}

fn position_embeddings(cpu: Cpu, config: &Config, weights: &Weights) -> Result<Vec<Floats>, Error> {
    let (count, hidden, width) = (2 * config.position_buckets as usize, config.hidden_size, config.width());
    let rows = weights.read("deberta.encoder.rel_embeddings.weight", &[count, hidden])?;
    let mut panels = zeros(count.div_ceil(LANES) * width);
    for (bucket, row) in rows.chunks_exact(hidden).enumerate() {
        set_row(&mut panels, width, bucket, row);
    }
    let norm = LayerNorm::prepare(weights, "deberta.encoder", hidden, config.layer_norm_eps)?;
    panels.chunks_exact_mut(width).for_each(|panel| norm.apply(cpu, panel));
    Ok(panels)
}

/// One sequence on its way through the layers. How its work is split between threads changes no result.
pub(crate) struct Pass<'a> {
    cpu: Cpu,
    config: &'a Config,
    encoder: &'a Encoder,
    tokens: usize,
    /// In panels of the model's width.
    states: Vec<Floats>,
    /// The states as the next layer's projection takes them, a chunk at a time.
    inputs: Vec<Levels>,
    depth: usize,
}

impl<'a> Pass<'a> {
    /// `ids` must not be empty.
    pub fn new(
        cpu: Cpu,
        config: &'a Config,
        encoder: &'a Encoder,
        file: &WeightsFile,
        ids: &[u32],
    ) -> Result<Self, Error> {
        let states = zeros(ids.len().div_ceil(LANES) * config.width());
        PASSES.fetch_add(1, Ordering::Relaxed);
        let mut pass = Self { cpu, config, encoder, tokens: ids.len(), states, inputs: Vec::new(), depth: 0 };
        let embed = |Chunk { tokens, states }| {
            encoder.embeddings.write(cpu, config, file, &ids[tokens.clone()], tokens.start, states)?;
            Ok(encoder.layers[0].projection.quantise(cpu, states, tokens.len()))
        };
        pass.inputs = chunks(&mut pass.states, config.width(), ids.len())
            .into_par_iter()
            .map(embed)
            .collect::<Result<_, Error>>()?;
        Ok(pass)
    }

    pub fn states(&self) -> &[Floats] {
        &self.states
    }

    pub fn layers_left(&self) -> usize {
        self.encoder.layers.len() - self.depth
    }

    /// Runs the next layer, and returns what each head attended to.
    pub fn advance(&mut self, premise: Option<&Range<usize>>) -> Result<Vec<Attended>, Error> {
        let attention = self.attention(premise);
        let heads: Vec<_> = self.heads().map(|head| attention.run(head)).collect();
        self.mix(&heads)?;
        Ok(heads)
    }

    fn heads(&self) -> impl ParallelIterator<Item = usize> {
        (0..self.config.num_attention_heads).into_par_iter()
    }

    fn attention<'s>(&'s self, premise: Option<&'s Range<usize>>) -> Attention<'s> {
        let layer = &self.encoder.layers[self.depth];
        Attention {
            cpu: self.cpu,
            projection: &layer.projection,
            inputs: &self.inputs,
            tokens: self.tokens,
            sharpness: self.config.sharpness(),
            relative: self.encoder.buckets.as_ref().map(|buckets| (&layer.positions[..], buckets)),
            premise,
        }
    }

    /// Finishes the layer.
    fn mix(&mut self, heads: &[Attended]) -> Result<(), Error> {
        let (cpu, width, layer) = (self.cpu, self.config.width(), &self.encoder.layers[self.depth]);
        self.depth += 1;
        let next = self.encoder.layers.get(self.depth);
        let mix = |mut chunk: Chunk| {
            layer.mix(cpu, heads, &mut chunk);
            next.map(|next| next.projection.quantise(cpu, chunk.states, chunk.tokens.len()))
        };
        self.inputs = chunks(&mut self.states, width, self.tokens).into_par_iter().filter_map(mix).collect();
        // Levels are always numbers, so an overflow would go unseen after this. A norm spreads it to all features.
        if self.states.iter().step_by(width).any(|feature| feature.0.iter().any(|value| !value.is_finite())) {
            return Err(Error::Inference("a score is not a number".to_owned()));
        }
        Ok(())
    }

    /// Runs the remaining layers and the classifier.
    pub fn logits(mut self) -> Result<Vec<f32>, Error> {
        let (cpu, width) = (self.cpu, self.config.width());
        while self.layers_left() > 1 {
            self.advance(None)?;
        }
        // Only the first token is classified, so the last layer drops the others.
        let (attention, positions) = (self.attention(None), &self.encoder.first_positions);
        let heads: Vec<_> = self.heads().map(|head| attention.run_for_first(head, positions.get(head))).collect();
        self.states.truncate(width);
        self.tokens = 1;
        self.mix(&heads)?;

        let Encoder { pooler, classifier, .. } = self.encoder;
        let (mut pooled, mut logits) = (zeros(width), zeros(LANES));
        pooler.write(cpu, &pooler.quantise(cpu, &self.states, 1), 0..width, &mut pooled);
        let activated = match self.config.family {
            Family::Deberta => classifier.quantise_gelu(cpu, &mut pooled, 1),
            Family::Roberta => {
                pooled.iter_mut().for_each(|feature| feature.0[0] = libm::tanhf(feature.0[0]));
                classifier.quantise(cpu, &pooled, 1)
            }
        };
        classifier.write(cpu, &activated, 0..LANES, &mut logits);
        Ok(row(&logits, LANES, 0).take(self.config.label_count()).collect())
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        PASSES.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Splits panels into chunks of about equal size, as many for each thread that is free.
fn chunks(mut states: &mut [Floats], width: usize, tokens: usize) -> Vec<Chunk<'_>> {
    let panels = states.len() / width;
    let threads = rayon::current_num_threads().div_ceil(PASSES.load(Ordering::Relaxed));
    let count = panels.div_ceil(CHUNK_PANELS).next_multiple_of(threads).min(panels);
    let mut chunks = Vec::with_capacity(count);
    for chunk in 0..count {
        let (start, end) = (chunk * panels / count, (chunk + 1) * panels / count);
        let own;
        (own, states) = states.split_at_mut((end - start) * width);
        chunks.push(Chunk { tokens: start * LANES..tokens.min(end * LANES), states: own });
    }
    chunks
}
