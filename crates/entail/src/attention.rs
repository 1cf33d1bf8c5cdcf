//! Self-attention over one sequence, with DeBERTa's relative positions when the model has them.

use std::ops::Range;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::{Matrix, MatrixLayout};
use rten_vecmath::Softmax;

use crate::Error;
use crate::config::Config;

/// Position terms are computed for this many tokens at a time, since few tokens reach few distances.
const BAND: usize = 48;

/// Queries, keys and values, side by side in each row, as one fused projection gives them.
#[derive(Clone, Copy)]
pub(crate) struct Projected<'a> {
    pub rows: &'a [f32],
    pub hidden: usize,
    pub head_size: usize,
}

#[derive(Clone, Copy)]
enum Part {
    Query,
    Key,
    Value,
}

impl<'a> Projected<'a> {
    fn len(self) -> usize {
        self.rows.len() / (3 * self.hidden)
    }

    fn matrix(self, part: Part, head: usize, rows: Range<usize>) -> Result<Matrix<'a, f32>, Error> {
        let start = (rows.start * 3 + part as usize) * self.hidden + head * self.head_size;
        strided(&self.rows[start..], [rows.len(), self.head_size], 3 * self.hidden)
    }
}

/// Which position embedding stands for each distance: exact when near, on a logarithmic scale when far.
pub(crate) struct Buckets {
    /// Indexed by `query - key + window`.
    by_distance: Vec<usize>,
    window: usize,
}

impl Buckets {
    pub fn new(config: &Config) -> Self {
        let (span, window) = (config.position_buckets, config.window() as i32);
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

    fn reached(&self, queries: &Range<usize>, keys: &Range<usize>) -> Range<usize> {
        self.of(queries.start, keys.end - 1)..self.of(queries.end - 1, keys.start) + 1
    }
}

/// One layer's projections of the position embeddings. They depend on no input, so they are made once, at load.
pub(crate) struct Positions {
    /// A row for each hidden dimension and a column for each bucket.
    queries: Vec<f32>,
    keys: Vec<f32>,
    buckets: usize,
}

impl Positions {
    pub fn new(projected: Projected) -> Self {
        let (buckets, hidden) = (projected.len(), projected.hidden);
        let transposed = |part: Part| {
            let column = |dimension| projected.rows[part as usize * hidden + dimension..].iter().step_by(3 * hidden);
            (0..hidden).flat_map(column).copied().collect()
        };
        Self { queries: transposed(Part::Query), keys: transposed(Part::Key), buckets }
    }
}

/// Appends to `context` what the first `queries` tokens of `sequence` gather from all of its tokens.
pub(crate) fn attend(
    sequence: Projected,
    queries: usize,
    relative: Option<(&Positions, &Buckets)>,
    context: &mut Vec<f32>,
) -> Result<(), Error> {
    let Projected { hidden, head_size, .. } = sequence;
    let keys = sequence.len();
    let terms = if relative.is_some() { 3 } else { 1 };
    let scale = ((terms * head_size) as f32).sqrt().recip();
    let kernel = GemmExecutor::new();
    let multiply = |a: Matrix<f32>, b: Matrix<f32>, alpha: f32, product: &mut Vec<f32>| {
        product.resize(a.rows() * b.cols(), 0.0);
        let options = GemmOptions { alpha, ..GemmOptions::default() };
        kernel.gemm(product, GemmInputA::Unpacked(a), GemmInputB::Unpacked(b), options)
    };
    let bands = |count: usize| (0..count).step_by(BAND).map(move |start| start..count.min(start + BAND));

    let start = context.len();
    context.resize(start + queries * hidden, 0.0);
    let (mut scores, mut product) = (Vec::new(), Vec::new());
    for head in 0..hidden / head_size {
        let part = |part, rows| sequence.matrix(part, head, rows);
        multiply(part(Part::Query, 0..queries)?, part(Part::Key, 0..keys)?.transposed(), scale, &mut scores)?;

        if let Some((positions, buckets)) = relative {
            let table = |all, reached: &Range<usize>| {
                let all: &[f32] = all;
                let start = head * head_size * positions.buckets + reached.start;
                strided(&all[start..], [head_size, reached.len()], positions.buckets)
            };
            for band in bands(queries) {
                let reached = buckets.reached(&band, &(0..keys));
                multiply(part(Part::Query, band.clone())?, table(&positions.keys, &reached)?, scale, &mut product)?;
                for (query, terms) in band.zip(product.chunks_exact(reached.len())) {
                    let by_key = buckets.by_distance[..=query + buckets.window].iter().rev();
                    for (score, bucket) in scores[query * keys..][..keys].iter_mut().zip(by_key) {
                        *score += terms[bucket - reached.start];
                    }
                }
            }
            for band in bands(keys) {
                let reached = buckets.reached(&(0..queries), &band);
                multiply(part(Part::Key, band.clone())?, table(&positions.queries, &reached)?, scale, &mut product)?;
                for (query, scores) in scores.chunks_exact_mut(keys).enumerate() {
                    let by_key = buckets.by_distance[..=query + buckets.window - band.start].iter().rev();
                    let terms = product.chunks_exact(reached.len()).zip(by_key);
                    for (score, (terms, bucket)) in scores[band.clone()].iter_mut().zip(terms) {
                        *score += terms[bucket - reached.start];
                    }
                }
            }
        }

        for row in scores.chunks_exact_mut(keys) {
            Softmax::new_mut(row).dispatch();
        }
        multiply(Matrix::from_data([queries, keys], &scores[..]), part(Part::Value, 0..keys)?, 1.0, &mut product)?;
        for (row, gathered) in context[start..].chunks_exact_mut(hidden).zip(product.chunks_exact(head_size)) {
            row[head * head_size..][..head_size].copy_from_slice(gathered);
        }
    }
    Ok(())
}

fn strided(data: &[f32], shape: [usize; 2], row_stride: usize) -> Result<Matrix<'_, f32>, Error> {
    Matrix::from_slice_with_strides(shape, data, [row_stride, 1]).map_err(|cause| Error::Inference(cause.to_string()))
}
