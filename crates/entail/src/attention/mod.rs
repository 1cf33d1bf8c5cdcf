//! One head's self-attention, with DeBERTa's relative positions when the model has them.
//!
//! All of its products are in 8 bits. A few panels of queries meet a block of keys at a time, and the softmax is kept up
//! as they go, so that no score leaves the cache.

mod first;
mod scores;
mod softmax;

use std::ops::Range;

pub(crate) use self::first::FirstPositions;
use self::scores::Scorer;
pub(crate) use self::softmax::Focus;
use self::softmax::Softmax;
use crate::cpu::Cpu;
use crate::kernel::RUN;
use crate::lanes::{Floats, LANES, zeros};
use crate::linear::Linear;
use crate::ops::to_unit_length;
use crate::positions::{Buckets, Positions};
use crate::quantise::{Levels, Role};

/// The features of a head. A smaller one is padded.
pub(crate) const HEAD: usize = RUN;
/// The keys in a block.
const KEYS: usize = RUN;
/// The most panels of queries that are worked on together.
pub(crate) const QUERY_PANELS: usize = 5;

/// The outputs of a layer's projection are these three for each head in turn.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Query,
    Key,
    Value,
}

impl Part {
    pub fn outputs(self, head: usize) -> Range<usize> {
        let start = (3 * head + self as usize) * HEAD;
        start..start + HEAD
    }
}

/// What all heads of a layer work on.
pub(crate) struct Attention<'a> {
    pub cpu: Cpu,
    pub projection: &'a Linear,
    /// The projection's inputs, in pieces of whole panels.
    pub inputs: &'a [Levels],
    pub tokens: usize,
    /// What turns a product into a score, as a power of two.
    pub sharpness: f32,
    pub relative: Option<(&'a [Positions], &'a Buckets)>,
    /// The tokens on which the focus of later ones is measured.
    pub premise: Option<&'a Range<usize>>,
}

/// One head's result, for each panel of queries.
pub(crate) struct Attended {
    /// What the queries gather, in panels of [`HEAD`].
    pub context: Vec<Floats>,
    /// Only that of tokens after the premise has a meaning.
    pub focus: Vec<Focus>,
}

/// One head's view of the tokens.
struct Projected {
    queries: Levels,
    keys: Levels,
    /// For each block of keys, the head's features in panels whose lanes are features and whose width is the keys.
    values: Levels,
    /// Each value has a length of one, and its share is multiplied by its true length. The tokens that draw most of the
    /// attention tend to have the shortest values, so this leaves more levels for the others' shares.
    value_lengths: Vec<f32>,
}

impl Attention<'_> {
    pub fn run(&self, head: usize) -> Attended {
        let (cpu, all_panels) = (self.cpu, self.tokens.div_ceil(LANES));
        let projected = self.project(head);
        let relative = self.relative.map(|(positions, buckets)| (&positions[head], buckets));
        let most_panels = all_panels.div_ceil(all_panels.div_ceil(QUERY_PANELS));
        let mut scorer = Scorer::new(cpu, &projected, relative, self.tokens, most_panels);
        let mut context = zeros(all_panels * HEAD);
        let mut softmaxes = vec![Softmax::new(); all_panels];
        let (mut scores, mut sums) = ([Floats::default(); KEYS], zeros(LANES * most_panels));
        let mut shares = Levels::with_capacity(most_panels, KEYS);

        for panels in pieces(all_panels, most_panels) {
            scorer.start_queries(panels.clone());
            for (block, keys) in pieces(self.tokens, KEYS).enumerate() {
                scorer.start_keys(keys.clone());
                shares.clear();
                for panel in panels.clone() {
                    let highest = scorer.write(panel, &mut scores);
                    let premise = self.premise.filter(|premise| (panel + 1) * LANES > premise.end);
                    softmaxes[panel].take(cpu, &mut scores, highest, &keys, &projected.value_lengths, premise);
                    shares.push(cpu, Role::Share, &scores, 1.0);
                }
                for features in 0..HEAD / LANES {
                    let own = block * HEAD / LANES + features;
                    projected.values.multiply(cpu, own, &shares, 0..panels.len(), &mut sums);
                    let context = &mut context[panels.start * HEAD + features * LANES..];
                    let scales = (shares.scales(), &projected.values.scales()[own]);
                    softmax::gather(cpu, &softmaxes[panels.clone()], &sums, scales, context);
                }
            }
        }
        let finished = softmaxes.iter().zip(context.chunks_exact_mut(HEAD));
        let focus = finished.map(|(softmax, context)| softmax.finish(cpu, context)).collect();
        Attended { context, focus }
    }

    fn project(&self, head: usize) -> Projected {
        let (cpu, panels) = (self.cpu, self.tokens.div_ceil(LANES));
        let mut queries = Levels::with_capacity(panels, HEAD);
        let mut keys = Levels::with_capacity(panels, HEAD);
        let mut values = Levels::with_capacity(panels.next_multiple_of(KEYS / LANES), KEYS);
        let mut value_lengths = Vec::with_capacity(panels * LANES);
        let mut block = zeros(HEAD / LANES * KEYS);
        let mut outputs = zeros(self.inputs.iter().map(|inputs| inputs.panels()).max().unwrap_or(0) * HEAD);
        for inputs in self.inputs {
            let first = keys.panels();
            let outputs = &mut outputs[..inputs.panels() * HEAD];
            self.projection.write(cpu, inputs, Part::Query.outputs(head), outputs);
            for panel in outputs.chunks_exact_mut(HEAD) {
                queries.push_rotated(cpu, Role::Input, panel, self.sharpness);
            }

            self.projection.write(cpu, inputs, Part::Key.outputs(head), outputs);
            for panel in outputs.chunks_exact_mut(HEAD) {
                keys.push_rotated(cpu, Role::Weight, panel, 1.0);
            }

            self.projection.write(cpu, inputs, Part::Value.outputs(head), outputs);
            for (at, panel) in (first..).zip(outputs.as_chunks_mut::<HEAD>().0) {
                value_lengths.extend(to_unit_length(cpu, panel).0);
                let tokens = at * LANES..self.tokens.min((at + 1) * LANES);
                transpose(panel, tokens.len(), &mut block[tokens.start % KEYS..]);
                if tokens.end.is_multiple_of(KEYS) || tokens.end == self.tokens {
                    for features in block.chunks_exact_mut(KEYS) {
                        features[(tokens.end - 1) % KEYS + 1..].fill(Floats::default());
                        values.push(cpu, Role::Value, features, 1.0);
                    }
                }
            }
        }
        Projected { queries, keys, values, value_lengths }
    }
}

/// Writes the first `tokens` lanes of `panel` to panels of [`KEYS`] whose lanes are its features.
fn transpose(panel: &[Floats; HEAD], tokens: usize, block: &mut [Floats]) {
    for (features, keys) in panel.as_chunks::<LANES>().0.iter().zip(block.chunks_mut(KEYS)) {
        for (token, key) in keys[..LANES].iter_mut().enumerate().take(tokens) {
            key.0 = std::array::from_fn(|feature| features[feature].0[token]);
        }
    }
}

/// `0..count` in ranges of at most `size`.
pub(crate) fn pieces(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}
