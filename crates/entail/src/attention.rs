//! Self-attention over one sequence, with DeBERTa's relative positions when the model has them.

use std::ops::Range;

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::{Matrix, MatrixLayout};
use rten_vecmath::{MaxNum, Softmax, Sum};

use crate::Error;
use crate::ops::strided;
use crate::positions::{Buckets, Positions};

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

/// How much of one token's attention, in one head, goes to the premise.
#[derive(Clone, Copy)]
pub(crate) struct Focus {
    /// The sum over the premise's tokens.
    pub total: f32,
    /// The most that any one of them gets.
    pub peak: f32,
}

/// Appends to `context` what the first `queries` tokens of `sequence` gather from all of its tokens.
///
/// With a `premise`, returns for each head the focus of each token after it.
pub(crate) fn attend(
    sequence: Projected,
    queries: usize,
    relative: Option<(&Positions, &Buckets)>,
    premise: Option<&Range<usize>>,
    context: &mut Vec<f32>,
) -> Result<Vec<Vec<Focus>>, Error> {
    let Projected { hidden, head_size, .. } = sequence;
    let keys = sequence.len();
    let terms = if relative.is_some() { 3 } else { 1 };
    let scale = ((terms * head_size) as f32).sqrt().recip();
    let bands = |count: usize| (0..count).step_by(BAND).map(move |start| start..count.min(start + BAND));

    let heads = (0..hidden / head_size).into_par_iter().map(|head| {
        let kernel = GemmExecutor::new();
        let multiply = |a: Matrix<f32>, b: Matrix<f32>, alpha: f32, product: &mut Vec<f32>| {
            product.resize(a.rows() * b.cols(), 0.0);
            let options = GemmOptions { alpha, ..GemmOptions::default() };
            kernel.gemm(product, GemmInputA::Unpacked(a), GemmInputB::Unpacked(b), options)
        };
        let (mut scores, mut product) = (Vec::new(), Vec::new());
        let part = |part, rows| sequence.matrix(part, head, rows);
        multiply(part(Part::Query, 0..queries)?, part(Part::Key, 0..keys)?.transposed(), scale, &mut scores)?;

        if let Some((positions, buckets)) = relative {
            let dimensions = head * head_size..(head + 1) * head_size;
            for band in bands(queries) {
                let reached = buckets.reached(&band, &(0..keys));
                multiply(
                    part(Part::Query, band.clone())?,
                    positions.keys(&dimensions, &reached)?,
                    scale,
                    &mut product,
                )?;
                for (query, terms) in band.zip(product.chunks_exact(reached.len())) {
                    for (score, bucket) in scores[query * keys..][..keys].iter_mut().zip(buckets.by_key(query, 0)) {
                        *score += terms[bucket - reached.start];
                    }
                }
            }
            for band in bands(keys) {
                let reached = buckets.reached(&(0..queries), &band);
                multiply(
                    part(Part::Key, band.clone())?,
                    positions.queries(&dimensions, &reached)?,
                    scale,
                    &mut product,
                )?;
                for (query, scores) in scores.chunks_exact_mut(keys).enumerate() {
                    let terms = product.chunks_exact(reached.len()).zip(buckets.by_key(query, band.start));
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
        let mut focus = Vec::new();
        if let Some(premise) = premise {
            for row in scores.chunks_exact(keys).skip(premise.end) {
                let weights = &row[premise.clone()];
                focus.push(Focus { total: Sum::new(weights).dispatch(), peak: MaxNum::new(weights).dispatch() });
            }
        }
        Ok((product, focus))
    });
    let (heads, focus): (Vec<_>, Vec<_>) = heads.collect::<Result<_, Error>>()?;
    for query in 0..queries {
        heads.iter().for_each(|head| context.extend_from_slice(&head[query * head_size..][..head_size]));
    }
    Ok(focus)
}
