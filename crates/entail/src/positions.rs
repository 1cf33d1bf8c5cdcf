//! DeBERTa's relative positions.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;
use rten_tensor::Matrix;

use crate::Error;
use crate::config::{Config, MAX_READ_TOKENS};
use crate::linear::Linear;
use crate::ops::strided;

/// Projecting all positions costs as much as a pair of 120 tokens, so short pairs project only those that they reach.
const LENGTHS: [usize; 2] = [96, usize::MAX];

/// Which position embedding stands for each distance: exact when near, on a logarithmic scale when far.
pub(crate) struct Buckets {
    /// Indexed by `query - key + window`.
    by_distance: Vec<usize>,
    window: usize,
}

impl Buckets {
    pub fn new(config: &Config) -> Self {
        let (span, window) = (config.position_buckets, MAX_READ_TOKENS as i32);
        let exact = span / 2;
        let bucket = |distance: i32| {
            if distance.abs() <= exact {
                return distance;
            }
            let farthest = (config.max_position_embeddings as f32 - 1.0) / exact as f32;
            let share = (distance.abs() as f32 / exact as f32).ln() / farthest.ln();
            ((share * (exact - 1) as f32).ceil() as i32).saturating_add(exact) * distance.signum()
        };
        let index = |distance| bucket(distance).saturating_add(span).clamp(0, 2 * span - 1) as usize;
        Self { by_distance: (-window..window).map(index).collect(), window: window as usize }
    }

    fn of(&self, query: usize, key: usize) -> usize {
        self.by_distance[query + self.window - key]
    }

    /// The bucket of each key from `first_key` on.
    pub fn by_key(&self, query: usize, first_key: usize) -> impl Iterator<Item = &usize> {
        self.by_distance[..=query + self.window - first_key].iter().rev()
    }

    pub fn reached(&self, queries: &Range<usize>, keys: &Range<usize>) -> Range<usize> {
        self.of(queries.start, keys.end - 1)..self.of(queries.end - 1, keys.start) + 1
    }
}

/// The position embeddings, and each layer's projections of them. Those depend on no input, so they are kept.
pub(crate) struct Relative {
    pub buckets: Buckets,
    embeddings: Vec<f32>,
    hidden: usize,
    by_length: [OnceLock<Vec<Positions>>; LENGTHS.len()],
}

impl Relative {
    pub fn new(config: &Config, embeddings: Vec<f32>) -> Self {
        Self { buckets: Buckets::new(config), embeddings, hidden: config.hidden_size, by_length: Default::default() }
    }

    /// Each layer's positions, for sequences of up to `length` tokens.
    pub fn projected(&self, length: usize, projections: &[&Linear]) -> Result<&[Positions], Error> {
        let size = LENGTHS.partition_point(|&most| most < length);
        if let Some(ready) = self.by_length[size..].iter().find_map(OnceLock::get) {
            return Ok(ready);
        }
        // Made outside the lock: a thread of the pool that waited inside it could take up work that needs it again.
        let tokens = 0..LENGTHS[size].min(self.buckets.window);
        let reached = self.buckets.reached(&tokens, &tokens);
        let embeddings = &self.embeddings[reached.start * self.hidden..reached.end * self.hidden];
        let project = |projection: &&Linear| Ok(Positions::new(&projection.apply(embeddings)?, reached.clone()));
        let made = projections.par_iter().map(project).collect::<Result<_, Error>>()?;
        Ok(self.by_length[size].get_or_init(|| made))
    }
}

/// One layer's queries, then its keys: a row for each hidden dimension and a column for each bucket.
pub(crate) struct Positions {
    table: Vec<f32>,
    buckets: Range<usize>,
}

impl Positions {
    /// `projected` has the query, key and value of each bucket.
    fn new(projected: &[f32], buckets: Range<usize>) -> Self {
        let width = projected.len() / buckets.len();
        let mut table = Vec::with_capacity(projected.len() / 3 * 2);
        for dimension in 0..width / 3 * 2 {
            table.extend(projected.chunks_exact(width).map(|row| row[dimension]));
        }
        Self { table, buckets }
    }

    pub fn queries(&self, dimensions: &Range<usize>, buckets: &Range<usize>) -> Result<Matrix<'_, f32>, Error> {
        self.part(0, dimensions, buckets)
    }

    pub fn keys(&self, dimensions: &Range<usize>, buckets: &Range<usize>) -> Result<Matrix<'_, f32>, Error> {
        self.part(self.table.len() / 2, dimensions, buckets)
    }

    fn part(&self, start: usize, dimensions: &Range<usize>, buckets: &Range<usize>) -> Result<Matrix<'_, f32>, Error> {
        let start = start + dimensions.start * self.buckets.len() + buckets.start - self.buckets.start;
        strided(&self.table[start..], [dimensions.len(), buckets.len()], self.buckets.len())
    }
}
