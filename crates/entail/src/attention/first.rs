//! The attention of the first token alone, which is all that a classifier needs of the last layer.
//!
//! It is in floats. That costs little for one query, and matters: in some models this layer's queries and keys are
//! twenty times as long as the others', and differ from each other as little.

use super::{Attended, Attention, HEAD, Part};
use crate::lanes::{Floats, LANES, row, set_row, zeros};
use crate::stored::{Section, stored};

/// One head's query and key for the distance of each token from the first, in panels of [`HEAD`].
pub(crate) struct FirstPositions {
    pub queries: Section<Floats>,
    pub keys: Section<Floats>,
}

stored!(FirstPositions { queries, keys });

impl Attention<'_> {
    /// The result has one panel, with one lane.
    pub fn run_for_first(&self, head: usize, positions: Option<&FirstPositions>) -> Attended {
        let mut context = zeros(HEAD);
        self.projection.write(self.cpu, &self.inputs[0], Part::Query.outputs(head), &mut context);
        let query = Vec::from_iter(row(&context, HEAD, 0));
        let keys = self.projected(Part::Key, head);

        let mut scores: Vec<Floats> = zeros(keys.len() / HEAD);
        for (panel, scores) in scores.iter_mut().enumerate() {
            for (at, &query) in (panel * HEAD..).zip(&query) {
                let (position_query, position_key) =
                    positions.map(|own| (own.queries[at], own.keys[at])).unwrap_or_default();
                for lane in 0..LANES {
                    scores.0[lane] +=
                        keys[at].0[lane] * (query + position_query.0[lane]) + query * position_key.0[lane];
                }
            }
        }
        let (shares, padding) = bytemuck::cast_slice_mut::<_, f32>(&mut scores).split_at_mut(self.tokens);
        padding.fill(0.0);
        let highest = shares.iter().copied().fold(f32::MIN, f32::max);
        shares.iter_mut().for_each(|share| *share = libm::exp2f(((*share - highest) * self.sharpness).max(-40.0)));
        let total: f32 = shares.iter().sum();

        let mut sums = [Floats::default(); HEAD];
        for (shares, values) in scores.iter().zip(self.projected(Part::Value, head).chunks_exact(HEAD)) {
            for (sums, values) in sums.iter_mut().zip(values) {
                for lane in 0..LANES {
                    sums.0[lane] += shares.0[lane] * values.0[lane];
                }
            }
        }
        set_row(&mut context, HEAD, 0, &sums.map(|sums| sums.0.iter().sum::<f32>() / total));
        Attended { context, focus: Vec::new() }
    }

    fn projected(&self, part: Part, head: usize) -> Vec<Floats> {
        let mut panels = Vec::new();
        for inputs in self.inputs {
            let start = panels.len();
            panels.resize(start + inputs.panels() * HEAD, Floats::default());
            self.projection.write(self.cpu, inputs, part.outputs(head), &mut panels[start..]);
        }
        panels
    }
}
