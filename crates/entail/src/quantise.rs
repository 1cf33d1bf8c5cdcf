//! Rows of floats as 8-bit levels.
//!
//! A few huge activations would use up the 8 bits and move scores by tenths. So inputs and weights are both turned by a
//! Hadamard rotation, which spreads each outlier over its block and leaves the product as it was.

use rten_simd::SimdOp;
use rten_vecmath::MinMax;

use crate::ops::vectorised;

const BLOCK: usize = 128;
/// A kernel may sum this many products in two 16-bit lanes, which take two places each in turn.
pub(crate) const RUN: usize = 64;

/// How large the levels of a row may be.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// Of one level.
    pub level: f32,
    /// Of the Euclidean length of what one lane takes from a [`RUN`], before rounding.
    pub lane: Option<f32>,
    /// What is added to each level, since the kernels take unsigned inputs.
    pub zero: u8,
}

/// Multiplies `row` by `factors`, rotates it, writes its levels, and returns the size of one level.
pub(crate) fn quantise(row: &mut [f32], factors: &[f32], limits: Limits, levels: &mut [u8]) -> f32 {
    // Adding 1.5 * 2^23 rounds, and leaves the integer in the low bits. A saturating cast would not vectorise.
    const ROUNDER: f32 = 12_582_912.0;
    vectorised(
        #[inline(always)]
        || {
            row.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
            for block in row.as_chunks_mut().0 {
                rotate(block);
            }
            let (low, high) = MinMax::new(row).dispatch();
            let for_lanes = if let Some(limit) = limits.lane { longest_lane(row) / limit } else { 0.0 };
            let step = (high.max(-low) / limits.level).max(for_lanes).max(1e-20);
            let per_step = step.recip();
            for (level, value) in levels.iter_mut().zip(row.iter()) {
                *level = ((value * per_step + ROUNDER).to_bits() as u8).wrapping_add(limits.zero);
            }
            step
        },
    )
}

#[inline(always)]
fn longest_lane(row: &[f32]) -> f32 {
    let mut longest = 0.0_f32;
    for run in row.as_chunks::<RUN>().0 {
        let mut squares = [0.0; 4];
        for places in run.as_chunks::<4>().0 {
            squares.iter_mut().zip(places).for_each(|(sum, value)| *sum += value * value);
        }
        longest = longest.max(squares[0] + squares[1]).max(squares[2] + squares[3]);
    }
    longest.sqrt()
}

/// The orthonormal Walsh-Hadamard transform, in the form whose every stage is the same shuffle.
#[inline(always)]
fn rotate(block: &mut [f32; BLOCK]) {
    for _ in 0..BLOCK.ilog2() {
        let before = *block;
        for i in 0..BLOCK / 2 {
            block[2 * i] = before[i] + before[i + BLOCK / 2];
            block[2 * i + 1] = before[i] - before[i + BLOCK / 2];
        }
    }
    block.iter_mut().for_each(|value| *value *= (BLOCK as f32).sqrt().recip());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotation_keeps_products_and_spreads_an_outlier() {
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let mut input: [f32; BLOCK] = std::array::from_fn(|i| if i == 7 { 100.0 } else { (i as f32).sin() });
        let mut weights: [f32; BLOCK] = std::array::from_fn(|i| (i as f32 * 0.3).cos());
        let product = dot(&input, &weights);
        rotate(&mut input);
        rotate(&mut weights);
        assert!((dot(&input, &weights) - product).abs() < 1e-3);
        assert!(input.iter().all(|value| value.abs() < 15.0));
    }
}
