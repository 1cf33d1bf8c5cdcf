//! DeBERTa's relative positions.

use rayon::prelude::*;

use crate::Error;
use crate::attention::{FirstPositions, HEAD, Part, QUERY_PANELS};
use crate::config::{Config, MAX_READ_TOKENS};
use crate::cpu::Cpu;
use crate::lanes::{Floats, LANES, row, set_row, zeros};
use crate::linear::Linear;
use crate::quantise::{Levels, Role};
use crate::stored::{Section, stored};
use crate::weights::{Rows, Weights};

/// The longest distance between a query and a key, with the padding of their panels.
const REACH: isize = (MAX_READ_TOKENS + (QUERY_PANELS + 1) * LANES) as isize;

/// Which position embedding stands for each distance: exact when near, on a logarithmic scale when far.
///
/// A distance is the place of a query less that of a key.
pub(crate) struct Buckets {
    /// From `-REACH` on.
    by_distance: Section<u16>,
    /// Tables by distance go from minus this to this. Their first and last panels are past every change of bucket.
    table_reach: usize,
}

stored!(Buckets { by_distance, table_reach });

impl Buckets {
    pub fn new(config: &Config) -> Self {
        let span = config.position_buckets;
        let exact = span / 2;
        let bucket = |distance: i32| {
            if distance.abs() <= exact {
                return distance;
            }
            let farthest = (config.max_position_embeddings as f32 - 1.0) / exact as f32;
            let share = libm::logf(distance.abs() as f32 / exact as f32) / libm::logf(farthest);
            ((share * (exact - 1) as f32).ceil() as i32).saturating_add(exact).saturating_mul(distance.signum())
        };
        let index = |distance: isize| bucket(distance as i32).saturating_add(span).clamp(0, 2 * span - 1) as u16;
        let changes_after =
            |&distance: &isize| [1, -1].iter().any(|side| index(side * distance) != index(side * (distance + 1)));
        let last_change = (0..MAX_READ_TOKENS as isize).rfind(changes_after).map_or(0, |distance| distance + 1);
        let table_reach = (last_change as usize).next_multiple_of(LANES) + (QUERY_PANELS + 1) * LANES;
        Self { by_distance: Vec::from_iter((-REACH..REACH).map(index)).into(), table_reach }
    }

    /// The buckets of `count` distances from `first` on. They never fall.
    pub fn from(&self, first: isize, count: usize) -> &[u16] {
        &self.by_distance[(first + REACH) as usize..][..count]
    }

    /// Where a table by distance has `count` panels from the distance `first`, which is a multiple of a panel.
    pub fn panels_from(&self, first: isize, count: usize) -> std::ops::Range<usize> {
        let start = self.table_reach.saturating_add_signed(first) / LANES;
        let start = start.min(2 * self.table_reach / LANES - count);
        start..start + count
    }
}

/// One head's projections of the position embeddings. They depend on no input, so they are prepared with the weights.
pub(crate) struct Positions {
    /// A lane for each bucket.
    pub keys: Levels,
    /// A lane for each distance, so that the terms of one key with a run of queries lie side by side.
    pub queries: Levels,
}

stored!(Positions { keys, queries });

impl Positions {
    /// Those of each head. The queries are multiplied by `sharpness`.
    pub fn prepare(
        cpu: Cpu,
        projection: &Linear,
        embeddings: &[Floats],
        buckets: &Buckets,
        sharpness: f32,
    ) -> Vec<Self> {
        let embeddings = projection.quantise(cpu, embeddings, usize::MAX);
        let distances = buckets.from(-(buckets.table_reach as isize), 2 * buckets.table_reach);
        let mut by_bucket = zeros(embeddings.panels() * HEAD);
        let mut by_distance = zeros(distances.len() / LANES * HEAD);
        let mut heads = Vec::new();
        for head in 0..projection.outputs() / (3 * HEAD) {
            let mut keys = Levels::with_capacity(embeddings.panels(), HEAD);
            projection.write(cpu, &embeddings, Part::Key.outputs(head), &mut by_bucket);
            for panel in by_bucket.chunks_exact_mut(HEAD) {
                keys.push_rotated(cpu, Role::Weight, panel, 1.0);
            }

            let mut queries = Levels::with_capacity(distances.len() / LANES, HEAD);
            projection.write(cpu, &embeddings, Part::Query.outputs(head), &mut by_bucket);
            for (at, &bucket) in distances.iter().enumerate() {
                set_row(&mut by_distance, HEAD, at, &Vec::from_iter(row(&by_bucket, HEAD, bucket.into())));
            }
            for panel in by_distance.chunks_exact_mut(HEAD) {
                queries.push_rotated(cpu, Role::Input, panel, sharpness);
            }
            heads.push(Self { keys, queries });
        }
        heads
    }
}

/// Each head's positions for the first token in the last layer, in floats.
pub(crate) fn from_first(
    config: &Config,
    weights: &Weights,
    embeddings: &[Floats],
    buckets: &Buckets,
) -> Result<Vec<FirstPositions>, Error> {
    let (hidden, width, places) = (config.hidden_size, config.width(), config.window().next_multiple_of(LANES));
    let mut by_place = zeros(places / LANES * width);
    for (place, &bucket) in buckets.from(1 - places as isize, places).iter().rev().enumerate() {
        set_row(&mut by_place, width, place, &Vec::from_iter(row(embeddings, width, bucket.into())));
    }
    let project = |rows: &Rows, head: usize| {
        let mut panels: Vec<Floats> = zeros(places / LANES * HEAD);
        for (outputs, inputs) in panels.chunks_exact_mut(HEAD).zip(by_place.chunks_exact(width)) {
            let own = rows.iter().skip(head * config.head_size()).take(config.head_size());
            for (output, (weights, bias)) in outputs.iter_mut().zip(own) {
                let mut sums = [bias; LANES];
                for (input, weight) in inputs.iter().zip(weights) {
                    sums.iter_mut().zip(input.0).for_each(|(sum, input)| *sum += input * weight);
                }
                *output = Floats(sums);
            }
        }
        panels.into()
    };
    let name = format!("deberta.encoder.layer.{}.attention.self", config.num_hidden_layers - 1);
    let queries = weights.dense(&format!("{name}.query_proj"), hidden, hidden)?;
    let keys = weights.dense(&format!("{name}.key_proj"), hidden, hidden)?;
    let of_head = |head| FirstPositions { queries: project(&queries, head), keys: project(&keys, head) };
    Ok((0..config.num_attention_heads).into_par_iter().map(of_head).collect())
}
