//! Integer matrix products for x86 without VNNI.
//!
//! There the library's kernel widens every pair of products to 32 bits, which takes as many multiplications again. This
//! one widens once in a [`RUN`]. The limits bound the lengths of both factors, and so, by Cauchy-Schwarz, their sum.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_madd_epi16, _mm256_maddubs_epi16, _mm256_set1_epi16,
    _mm256_set1_epi32, _mm256_setzero_si256,
};

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use rayon::prelude::*;

use crate::quantise::{Limits, RUN};

/// Two products are summed with saturation, and 2 * (90 + 90) * 90 fits in 16 bits. Rounding lengthens a lane by under
/// 2.9, and 180.9 squared fits too.
pub(crate) const WEIGHT_LIMITS: Limits = Limits { level: 90.0, lane: Some(178.0), zero: 0 };
pub(crate) const INPUT_LIMITS: Limits = Limits { zero: 90, ..WEIGHT_LIMITS };

const ROWS: usize = 4;
const COLUMNS: usize = 16;
const COLUMNS_PER_TASK: usize = 8 * COLUMNS;

/// One run of the weights of [`COLUMNS`] outputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Tile {
    /// What each lane starts from, so that the inputs' zero point cancels. The lanes wrap until it has.
    start: [__m256i; 2],
    /// Four places of each output at a time.
    steps: [[__m256i; 2]; RUN / 4],
}

/// One run of the inputs of [`ROWS`] rows, four places to a word.
type Block = [[i32; RUN / 4]; ROWS];

/// Weights in the kernel's order. There are none on a CPU without AVX2.
pub(crate) struct Packed {
    tiles: Vec<Tile>,
    inputs: usize,
    outputs: usize,
}

impl Packed {
    pub fn takes(inputs: usize) -> bool {
        is_x86_feature_detected!("avx2") && inputs.is_multiple_of(RUN)
    }

    /// `levels` has a row of `inputs` for each output, within [`WEIGHT_LIMITS`].
    pub fn new(levels: &[i8], inputs: usize) -> Self {
        assert!(Self::takes(inputs));
        let (outputs, runs) = (levels.len() / inputs, inputs / RUN);
        let mut tiles = vec![Tile::zeroed(); outputs.div_ceil(COLUMNS) * runs];
        for (output, row) in levels.chunks_exact(inputs).enumerate() {
            let column = output % COLUMNS;
            for (tile, run) in tiles[output / COLUMNS * runs..].iter_mut().zip(row.as_chunks::<RUN>().0) {
                let mut sums = [0_i16; 4];
                for (step, places) in tile.steps.iter_mut().zip(run.as_chunks::<4>().0) {
                    cast_slice_mut(step)[column] = *places;
                    sums.iter_mut().zip(places).for_each(|(sum, &level)| *sum += i16::from(level));
                }
                let lanes = [sums[0] + sums[1], sums[2] + sums[3]];
                cast_slice_mut(&mut tile.start)[column] =
                    lanes.map(|sum| sum.wrapping_mul(-i16::from(INPUT_LIMITS.zero)));
            }
        }
        Self { tiles, inputs, outputs }
    }

    /// Each row's exact product with each output's weights. The rows are within [`INPUT_LIMITS`].
    pub fn multiply(&self, levels: &[u8]) -> Vec<i32> {
        let (count, runs) = (levels.len() / self.inputs, self.inputs / RUN);
        let mut blocks = vec![Block::zeroed(); count.div_ceil(ROWS) * runs];
        for (row, levels) in levels.chunks_exact(self.inputs).enumerate() {
            for (block, run) in blocks[row / ROWS * runs..].iter_mut().zip(levels.as_chunks::<RUN>().0) {
                block[row % ROWS] = bytemuck::cast(*run);
            }
        }
        let mut sums = vec![0; count * self.outputs];
        let mut tasks: Vec<Vec<&mut [i32]>> = Vec::new();
        tasks.resize_with(self.outputs.div_ceil(COLUMNS_PER_TASK), Vec::new);
        for row in sums.chunks_exact_mut(self.outputs) {
            tasks.iter_mut().zip(row.chunks_mut(COLUMNS_PER_TASK)).for_each(|(task, part)| task.push(part));
        }
        let tiles = self.tiles.par_chunks(COLUMNS_PER_TASK / COLUMNS * runs);
        // SAFETY: `new` found AVX2.
        #[expect(unsafe_code)]
        tiles.zip(tasks).for_each(|(tiles, mut rows)| unsafe { fill(&mut rows, &blocks, tiles, runs) });
        sums
    }
}

#[target_feature(enable = "avx2")]
fn fill(sums: &mut [&mut [i32]], blocks: &[Block], tiles: &[Tile], runs: usize) {
    for (at, panel) in tiles.chunks_exact(runs).enumerate() {
        for (sums, blocks) in sums.chunks_mut(ROWS).zip(blocks.chunks_exact(runs)) {
            let products = match sums.len() {
                1 | 2 => products::<2>(blocks, panel),
                _ => products::<ROWS>(blocks, panel),
            };
            for (sums, products) in sums.iter_mut().zip(&products) {
                let (sums, products) = (&mut sums[at * COLUMNS..], cast_slice(products));
                match sums.first_chunk_mut::<COLUMNS>() {
                    Some(whole) => whole.copy_from_slice(products),
                    None => sums.copy_from_slice(&products[..sums.len()]),
                }
            }
        }
    }
}

/// For the first `N` rows.
#[target_feature(enable = "avx2")]
#[inline]
fn products<const N: usize>(blocks: &[Block], panel: &[Tile]) -> [[__m256i; 2]; ROWS] {
    let mut wide = [[_mm256_setzero_si256(); 2]; ROWS];
    for (block, tile) in blocks.iter().zip(panel) {
        let mut narrow = [tile.start; N];
        for (step, weights) in tile.steps.iter().enumerate() {
            for (narrow, row) in narrow.iter_mut().zip(block) {
                let places = _mm256_set1_epi32(row[step]);
                narrow[0] = _mm256_add_epi16(narrow[0], _mm256_maddubs_epi16(places, weights[0]));
                narrow[1] = _mm256_add_epi16(narrow[1], _mm256_maddubs_epi16(places, weights[1]));
            }
        }
        for (wide, narrow) in wide.as_flattened_mut().iter_mut().zip(narrow.as_flattened()) {
            *wide = _mm256_add_epi32(*wide, _mm256_madd_epi16(*narrow, _mm256_set1_epi16(1)));
        }
    }
    wide
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quantise::quantise;

    /// A lone spike rotates into equal levels, and its product with itself is the largest that the limits allow.
    #[test]
    fn sums_are_exact_even_where_the_factors_line_up() {
        const INPUTS: usize = 256;
        if !Packed::takes(INPUTS) {
            return;
        }
        let value = |row: usize, place: usize| match row % 3 {
            0 => f32::from(place % 128 == row),
            1 => -f32::from(place % 128 == row - 1),
            _ => ((row * INPUTS + place) as f32).powi(2).sin(),
        };
        let levels = |rows: usize, limits| {
            let mut levels = vec![0; rows * INPUTS];
            for (row, levels) in levels.chunks_mut(INPUTS).enumerate() {
                quantise(
                    &mut Vec::from_iter((0..INPUTS).map(|place| value(row, place))),
                    &[1.0; INPUTS],
                    limits,
                    levels,
                );
            }
            levels
        };
        for (rows, outputs) in [(1, 3), (6, 16), (7, 150)] {
            let (inputs, weights) = (levels(rows, INPUT_LIMITS), levels(outputs, WEIGHT_LIMITS));
            let weights: &[i8] = cast_slice(&weights);
            let dot = |a: &[u8], b: &[i8]| a.iter().zip(b).map(|(&a, &b)| (i32::from(a) - 90) * i32::from(b)).sum();
            let expected: Vec<i32> =
                inputs.chunks(INPUTS).flat_map(|a| weights.chunks(INPUTS).map(move |b| dot(a, b))).collect();
            assert_eq!(Packed::new(weights, INPUTS).multiply(&inputs), expected);
        }
    }
}
