//! The transformer: token ids in, and a sequence's logits or each layer's states out.

use std::ops::Range;

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Gelu, Tanh};

use crate::Error;
use crate::attention::{Focus, Projected, attend};
use crate::config::{Config, Family};
use crate::linear::Linear;
use crate::ops::{LayerNorm, add};
use crate::positions::{Buckets, Positions, Relative};
use crate::weights::{Tensor, Weights};

/// Enough rows to keep the matrix kernels busy, and few enough that a batch stays in cache.
const BATCH_TOKENS: usize = 256;

pub(crate) struct Encoder {
    config: Config,
    weights: Weights,
    words: Tensor,
    placement: Placement,
    embedding_norm: LayerNorm,
    layers: Vec<Layer>,
    pooler: Linear,
    classifier: Linear,
}

/// How the model knows where a token stands.
enum Placement {
    Relative(Relative),
    Absolute { positions: Tensor, segments: Tensor },
}

struct Layer {
    projection: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    expand: Linear,
    contract: Linear,
    output_norm: LayerNorm,
}

impl Encoder {
    pub fn load(config: Config, weights: Weights) -> Result<Self, Error> {
        let hidden = config.hidden_size;
        let (root, pooler, classifier) = match config.family {
            Family::Deberta => ("deberta", "pooler.dense", "classifier"),
            Family::Roberta => ("roberta", "classifier.dense", "classifier.out_proj"),
        };
        let table = |name: &str, rows| weights.tensor(&format!("{root}.embeddings.{name}.weight"), &[rows, hidden]);
        let norm = |name: &str| LayerNorm::load(&weights, &format!("{root}.{name}"), hidden, config.layer_norm_eps);
        let placement = match config.family {
            Family::Deberta => {
                let shape = [2 * config.position_buckets as usize, hidden];
                let mut embeddings = weights.read("deberta.encoder.rel_embeddings.weight", &shape)?;
                norm("encoder")?.apply(&mut embeddings);
                Placement::Relative(Relative::new(&config, embeddings))
            }
            Family::Roberta => {
                let positions = table("position_embeddings", config.max_position_embeddings)?;
                Placement::Absolute { positions, segments: table("token_type_embeddings", 1)? }
            }
        };
        let layers = (0..config.num_hidden_layers)
            .into_par_iter()
            .map(|n| Layer::load(&config, &weights, &format!("{root}.encoder.layer.{n}")))
            .collect::<Result<_, _>>()?;
        let encoder = Self {
            words: table("word_embeddings", config.vocab_size)?,
            placement,
            embedding_norm: norm("embeddings")?,
            layers,
            pooler: Linear::load(&weights, &[pooler.to_owned()], [hidden, hidden], None)?,
            classifier: Linear::load(&weights, &[classifier.to_owned()], [hidden, config.label_count()], None)?,
            config,
            weights,
        };
        encoder.weights.release();
        Ok(encoder)
    }

    /// The states after each of the first `depth` layers, with the focus on `premise` of the tokens after it.
    pub fn states(
        &self,
        sequence: &Vec<u32>,
        premise: &Range<usize>,
        depth: usize,
        mut observe: impl FnMut(&[f32], &[Vec<Focus>]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some((positions, buckets)) = self.relative(sequence.len())? else {
            return Err(Error::Unsupported("only a DeBERTa reads long texts".to_owned()));
        };
        let mut states = self.embed(std::slice::from_ref(sequence))?;
        for (layer, positions) in self.layers.iter().zip(positions).take(depth) {
            let projected = layer.projection.apply(&states)?;
            let mut context = Vec::with_capacity(states.len());
            let rows = split(&self.config, &projected);
            let focus = attend(rows, sequence.len(), Some((positions, buckets)), Some(premise), &mut context)?;
            states = layer.mix(&states, &context)?;
            observe(&states, &focus)?;
        }
        Ok(())
    }

    /// Each layer's relative positions, if the model has them.
    fn relative(&self, length: usize) -> Result<Option<(&[Positions], &Buckets)>, Error> {
        let Placement::Relative(relative) = &self.placement else { return Ok(None) };
        let projections = Vec::from_iter(self.layers.iter().map(|layer| &layer.projection));
        Ok(Some((relative.projected(length, &projections)?, &relative.buckets)))
    }

    /// Each sequence must be non-empty and within the window.
    pub fn logits(&self, sequences: &[Vec<u32>]) -> Result<Vec<Vec<f32>>, Error> {
        let Some(longest) = sequences.iter().map(Vec::len).max() else { return Ok(Vec::new()) };
        let relative = self.relative(longest)?;
        let logits = batches(sequences).into_par_iter().map(|batch| self.run(batch, relative));
        Ok(logits.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The sequences are laid end to end with no padding.
    fn run(&self, sequences: &[Vec<u32>], relative: Option<(&[Positions], &Buckets)>) -> Result<Vec<Vec<f32>>, Error> {
        let hidden = self.config.hidden_size;
        let mut states = self.embed(sequences)?;
        for (depth, layer) in self.layers.iter().enumerate() {
            // Only each sequence's first token is classified, so the last layer drops the others.
            let last = depth + 1 == self.layers.len();
            let relative = relative.map(|(positions, buckets)| (&positions[depth], buckets));
            let projected = layer.projection.apply(&states)?;
            let (mut context, mut first_tokens, mut start) = (Vec::with_capacity(states.len()), Vec::new(), 0);
            for sequence in sequences {
                let rows = split(&self.config, &projected[3 * start..][..3 * hidden * sequence.len()]);
                attend(rows, if last { 1 } else { sequence.len() }, relative, None, &mut context)?;
                first_tokens.extend_from_slice(&states[start..][..hidden]);
                start += hidden * sequence.len();
            }
            states = layer.mix(if last { &first_tokens } else { &states }, &context)?;
        }
        let mut pooled = self.pooler.apply(&states)?;
        match self.config.family {
            Family::Deberta => Gelu {}.map_mut(&mut pooled),
            Family::Roberta => Tanh {}.map_mut(&mut pooled),
        }
        Ok(self.classifier.apply(&pooled)?.chunks_exact(self.config.label_count()).map(<[f32]>::to_vec).collect())
    }

    fn embed(&self, sequences: &[Vec<u32>]) -> Result<Vec<f32>, Error> {
        let mut states = Vec::new();
        for (place, &id) in sequences.iter().flat_map(|sequence| sequence.iter().enumerate()) {
            let mut row = self.weights.row(self.words, id as usize)?;
            if let Placement::Absolute { positions, segments } = self.placement {
                add(&mut row, &self.weights.row(positions, self.config.first_position() + place)?);
                add(&mut row, &self.weights.row(segments, 0)?);
            }
            states.extend(row);
        }
        self.embedding_norm.apply(&mut states);
        Ok(states)
    }
}

impl Layer {
    fn load(config: &Config, weights: &Weights, name: &str) -> Result<Self, Error> {
        let (hidden, wide) = (config.hidden_size, config.intermediate_size);
        let dense = |part, inputs, outputs, norm| {
            Linear::load(weights, &[format!("{name}.{part}.dense")], [inputs, outputs], norm)
        };
        let norm = |part| LayerNorm::load(weights, &format!("{name}.{part}"), hidden, config.layer_norm_eps);
        let suffix = if config.family == Family::Deberta { "_proj" } else { "" };
        let parts = ["query", "key", "value"].map(|part| format!("{name}.attention.self.{part}{suffix}"));

        let attention_norm = norm("attention.output")?;
        Ok(Self {
            projection: Linear::load(weights, &parts, [hidden, hidden], None)?,
            attention_output: dense("attention.output", hidden, hidden, None)?,

            expand: dense("intermediate", hidden, wide, Some(&attention_norm))?,
            contract: dense("output", wide, hidden, None)?,
            attention_norm,
            output_norm: norm("output")?,
        })
    }

    /// Everything after attention.
    fn mix(&self, states: &[f32], context: &[f32]) -> Result<Vec<f32>, Error> {
        let mut attended = self.attention_output.apply(context)?;
        add(&mut attended, states);
        self.attention_norm.apply(&mut attended);
        let mut expanded = self.expand.apply(&attended)?;
        Gelu {}.map_mut(&mut expanded);
        let mut output = self.contract.apply(&expanded)?;
        add(&mut output, &attended);
        self.output_norm.apply(&mut output);
        Ok(output)
    }
}

fn split<'a>(config: &Config, rows: &'a [f32]) -> Projected<'a> {
    Projected { rows, hidden: config.hidden_size, head_size: config.hidden_size / config.num_attention_heads }
}

/// Splits the sequences into runs of about equal work, at least one for each thread.
fn batches(sequences: &[Vec<u32>]) -> Vec<&[Vec<u32>]> {
    let total: usize = sequences.iter().map(Vec::len).sum();
    let count = total.div_ceil(BATCH_TOKENS).next_multiple_of(rayon::current_num_threads());
    let mut seen = 0;
    sequences
        .chunk_by(|before, next| {
            let middle = seen + before.len() / 2;
            seen += before.len();
            middle * count / total == (seen + next.len() / 2) * count / total
        })
        .collect()
}
