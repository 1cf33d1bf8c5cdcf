//! One layer of the transformer.

use std::ops::Range;

use crate::Error;
use crate::attention::{Attended, HEAD, Part, pieces};
use crate::config::{Config, Family};
use crate::cpu::Cpu;
use crate::lanes::{Floats, LANES, zeros};
use crate::linear::{Dense, Linear};
use crate::ops::LayerNorm;
use crate::positions::{Buckets, Positions};
use crate::stored::stored;
use crate::weights::Weights;

/// The feed-forward network is a sum of narrower ones, whose hidden units stay in cache and have scales of their own.
const SLICE: usize = 768;

/// Some panels of a sequence, which one thread works on.
pub(crate) struct Chunk<'a> {
    pub tokens: Range<usize>,
    pub states: &'a mut [Floats],
}

pub(crate) struct Layer {
    /// To each head's queries, keys and values.
    pub projection: Linear,
    /// For each head. Empty if positions are absolute.
    pub positions: Vec<Positions>,
    attention_output: Linear,
    attention_norm: LayerNorm,
    expand: Linear,
    /// One for each slice.
    contract: Vec<Linear>,
    output_norm: LayerNorm,
}

stored!(Layer { projection, positions, attention_output, attention_norm, expand, contract, output_norm });

impl Layer {
    /// `relative` has the position embeddings, if the model's positions are relative.
    pub fn prepare(
        cpu: Cpu,
        config: &Config,
        weights: &Weights,
        depth: usize,
        relative: Option<(&[Floats], &Buckets)>,
    ) -> Result<Self, Error> {
        let name = format!("{}.encoder.layer.{depth}", config.root());
        let (hidden, wide, width) = (config.hidden_size, config.intermediate_size, config.width());
        let (heads, head_size) = (config.num_attention_heads, config.head_size());
        let norm = |name: String| LayerNorm::prepare(weights, &name, hidden, config.layer_norm_eps);

        let suffix = if config.family == Family::Deberta { "_proj" } else { "" };
        let mut projection = Dense::new(width, 3 * heads * HEAD);
        for (part, word) in [(Part::Query, "query"), (Part::Key, "key"), (Part::Value, "value")] {
            let rows = weights.dense(&format!("{name}.attention.self.{word}{suffix}"), hidden, hidden)?;
            for (output, (row, bias)) in rows.iter().enumerate() {
                projection.set(part.outputs(output / head_size).start + output % head_size, row, bias);
            }
        }
        let projection = Linear::prepare(cpu, projection, None);
        let positions = match relative {
            Some((embeddings, buckets)) => {
                Positions::prepare(cpu, &projection, embeddings, buckets, config.sharpness())
            }
            None => Vec::new(),
        };

        let (mut attention_output, mut padded) = (Dense::new(heads * HEAD, width), zeros(heads * HEAD));
        let rows = weights.dense(&format!("{name}.attention.output.dense"), hidden, hidden)?;
        for (output, (row, bias)) in rows.iter().enumerate() {
            for (padded, head) in padded.chunks_exact_mut(HEAD).zip(row.chunks_exact(head_size)) {
                padded[..head_size].copy_from_slice(head);
            }
            attention_output.set(output, &padded, bias);
        }

        let attention_norm = norm(format!("{name}.attention.output"))?;
        let rows = weights.dense(&format!("{name}.intermediate.dense"), hidden, wide)?;
        let expand = Linear::prepare(cpu, rows.padded(width, wide.next_multiple_of(HEAD)), Some(&attention_norm));

        let rows = weights.dense(&format!("{name}.output.dense"), wide, hidden)?;
        let mut contract = Vec::new();
        for units in pieces(wide, SLICE) {
            let mut slice = Dense::new(units.len().next_multiple_of(HEAD), width);
            for (output, (row, bias)) in rows.iter().enumerate() {
                slice.set(output, &row[units.clone()], if units.start == 0 { bias } else { 0.0 });
            }
            contract.push(Linear::prepare(cpu, slice, None));
        }
        Ok(Self {
            projection,
            positions,
            attention_output: Linear::prepare(cpu, attention_output, None),
            attention_norm,
            expand,
            contract,
            output_norm: norm(format!("{name}.output"))?,
        })
    }

    /// Everything after attention, for a chunk of the sequence.
    pub fn mix(&self, cpu: Cpu, heads: &[Attended], chunk: &mut Chunk) {
        let (states, first_panel, tokens) = (&mut *chunk.states, chunk.tokens.start / LANES, chunk.tokens.len());
        let width = self.projection.inputs();
        let panels = states.len() / width;
        let mut features = Vec::with_capacity(panels * SLICE.max(heads.len() * HEAD));
        for panel in first_panel..first_panel + panels {
            for head in heads {
                features.extend_from_slice(&head.context[panel * HEAD..][..HEAD]);
            }
        }
        self.attention_output.add_to(cpu, &self.attention_output.quantise(cpu, &features, tokens), states);
        for panel in states.chunks_exact_mut(width) {
            self.attention_norm.apply(cpu, panel);
        }

        let attended = self.expand.quantise(cpu, states, tokens);
        for (units, contract) in pieces(self.expand.outputs(), SLICE).zip(&self.contract) {
            features.resize(panels * units.len(), Floats::default());
            self.expand.write(cpu, &attended, units, &mut features);
            contract.add_to(cpu, &contract.quantise_gelu(cpu, &mut features, tokens), states);
        }
        for panel in states.chunks_exact_mut(width) {
            self.output_norm.apply(cpu, panel);
        }
    }
}
