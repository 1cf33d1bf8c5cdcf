//! A dense layer in 8-bit integers.
//!
//! A few huge activations would use up the 8 bits and move scores by tenths. So inputs and weights are both turned by a
//! Hadamard rotation, which spreads each outlier over its block and leaves the product as it was. Every row has its own
//! scale and integer sums are exact, so a score never depends on what else is in the batch.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::MinMax;

use crate::Error;
use crate::ops::vectorised;
use crate::weights::Weights;

const BLOCK: usize = 128;
/// The kernels take unsigned inputs, so this stands for zero.
const ZERO_POINT: u8 = 128;

type Kernel = GemmExecutor<u8, i8, i32>;

pub(crate) struct Linear {
    packed: PackedBMatrix<i8>,
    inputs: usize,
    scales: Vec<f32>,
    /// What `ZERO_POINT` adds to each output's sum.
    offsets: Vec<i32>,
    bias: Vec<f32>,
}

impl Linear {
    /// Loads the named layers as one, their outputs side by side. Each has `outputs` outputs.
    pub fn load(weights: &Weights, names: &[String], inputs: usize, outputs: usize) -> Result<Self, Error> {
        let kernel = Kernel::new();
        // Without VNNI, x86 adds two products in 16 bits, which only 7-bit weights cannot overflow.
        let limit = if kernel.may_saturate() { 63.0 } else { 127.0 };
        let (mut levels, mut scales, mut offsets, mut bias) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for name in names {
            bias.extend(weights.read(&format!("{name}.bias"), &[outputs])?);
            let matrix = weights.tensor(&format!("{name}.weight"), &[outputs, inputs])?;
            for output in 0..outputs {
                let start = levels.len();
                let scale = quantise(&mut weights.row(matrix, output)?, limit, &mut levels, |level| level as i8);
                scales.push(scale);
                offsets.push(i32::from(ZERO_POINT) * levels[start..].iter().map(|&l| i32::from(l)).sum::<i32>());
            }
        }
        let packed = kernel.prepack_b(Matrix::from_data([bias.len(), inputs], &levels[..]).transposed());
        Ok(Self { packed, inputs, scales, offsets, bias })
    }

    pub fn apply(&self, rows: &[f32]) -> Result<Vec<f32>, Error> {
        let (count, outputs) = (rows.len() / self.inputs, self.bias.len());
        let mut levels = Vec::with_capacity(rows.len());
        let mut scratch = vec![0.0; self.inputs];
        let row_scales: Vec<f32> = (rows.chunks_exact(self.inputs))
            .map(|row| {
                scratch.copy_from_slice(row);
                quantise(&mut scratch, 127.0, &mut levels, |level| (level as u8).wrapping_add(ZERO_POINT))
            })
            .collect();

        let mut buffer = Vec::with_capacity(count * outputs);
        let sums = Kernel::new().gemm_uninit(
            &mut buffer.spare_capacity_mut()[..count * outputs],
            GemmInputA::Unpacked(Matrix::from_data([count, self.inputs], &levels[..])),
            GemmInputB::Packed(&self.packed),
            GemmUninitOptions::default(),
        )?;

        let mut result = Vec::with_capacity(sums.len());
        vectorised(
            #[inline(always)]
            || {
                for (sums, row_scale) in sums.chunks_exact(outputs).zip(row_scales) {
                    let columns = sums.iter().zip(&self.offsets).zip(self.scales.iter().zip(&self.bias));
                    result.extend(
                        columns
                            .map(|((sum, offset), (scale, bias))| (sum - offset) as f32 * (scale * row_scale) + bias),
                    );
                }
            },
        );
        Ok(result)
    }
}

/// Rotates `row`, appends it to `levels` as whole numbers within `limit`, and returns the size of one level.
fn quantise<T: Copy + Default>(row: &mut [f32], limit: f32, levels: &mut Vec<T>, store: impl Fn(u32) -> T) -> f32 {
    // Adding 1.5 * 2^23 rounds, and leaves the integer in the low bits. A saturating cast would not vectorise.
    const ROUNDER: f32 = 12_582_912.0;
    vectorised(
        #[inline(always)]
        || {
            for block in row.as_chunks_mut().0 {
                rotate(block);
            }
        },
    );
    let (low, high) = MinMax::new(row).dispatch();
    let step = high.max(-low).max(1e-20) / limit;
    let (per_step, start) = (step.recip(), levels.len());
    levels.resize(start + row.len(), T::default());
    vectorised(
        #[inline(always)]
        || {
            for (level, value) in levels[start..].iter_mut().zip(row.iter()) {
                *level = store((value * per_step + ROUNDER).to_bits());
            }
        },
    );
    step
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
