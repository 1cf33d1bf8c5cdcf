//! A dense layer in 8-bit integers.
//!
//! Every row has its own scale and integer sums are exact, so a score never depends on what else is in the batch.

use bytemuck::{cast_slice_mut, cast_vec};

use crate::Error;
use crate::kernel::Kernel;
use crate::ops::{LayerNorm, vectorised};
use crate::quantise::quantise;
use crate::weights::Weights;

pub(crate) struct Linear {
    kernel: Kernel,
    inputs: usize,
    /// Each input is multiplied by this, and its weights are divided by it.
    balance: Vec<f32>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// Loads the named layers as one, their outputs side by side. `norm` is the step that its inputs come from, if any.
    pub fn load(
        weights: &Weights,
        names: &[String],
        [inputs, outputs]: [usize; 2],
        norm: Option<&LayerNorm>,
    ) -> Result<Self, Error> {
        let read = |part: &str, shape: &[usize]| -> Result<Vec<_>, Error> {
            names.iter().map(|name| weights.read(&format!("{name}.{part}"), shape)).collect()
        };
        let (mut matrices, bias) = (read("weight", &[outputs, inputs])?, read("bias", &[outputs])?.concat());
        let balance = balance(&matrices, inputs, norm);
        let (inverse, mut scales) = (Vec::from_iter(balance.iter().map(|factor| factor.recip())), Vec::new());
        let kernel = Kernel::new(inputs, |limits| {
            let mut levels = vec![0; bias.len() * inputs];
            let rows = matrices.iter_mut().flat_map(|matrix| matrix.chunks_exact_mut(inputs));
            for (row, levels) in rows.zip(levels.chunks_exact_mut(inputs)) {
                scales.push(quantise(row, &inverse, limits, levels));
            }
            cast_vec(levels)
        });
        Ok(Self { kernel, inputs, balance, scales, bias })
    }

    pub fn apply(&self, rows: &[f32]) -> Result<Vec<f32>, Error> {
        let (mut levels, mut scratch) = (vec![0; rows.len()], vec![0.0; self.inputs]);
        let row_scales: Vec<f32> = (rows.chunks_exact(self.inputs).zip(levels.chunks_exact_mut(self.inputs)))
            .map(|(row, levels)| {
                scratch.copy_from_slice(row);
                quantise(&mut scratch, &self.balance, self.kernel.input_limits(), levels)
            })
            .collect();

        // Each sum becomes a float where it lies.
        let mut sums = self.kernel.multiply(&levels, self.inputs)?;
        vectorised(
            #[inline(always)]
            || {
                let rows = cast_slice_mut::<_, f32>(&mut sums).chunks_exact_mut(self.bias.len());
                for (row, row_scale) in rows.zip(row_scales) {
                    for (value, (scale, bias)) in row.iter_mut().zip(self.scales.iter().zip(&self.bias)) {
                        *value = value.to_bits().cast_signed() as f32 * (scale * row_scale) + bias;
                    }
                }
            },
        );
        Ok(cast_vec(sums))
    }
}

/// A factor for each input. Rounding errors grow with the lengths of both rows, and their product is least when each
/// input is as large as its weights. The signs keep the inputs' common offset from rotating into one place.
fn balance(matrices: &[Vec<f32>], inputs: usize, norm: Option<&LayerNorm>) -> Vec<f32> {
    let mut squares = vec![1e-12_f32; inputs];
    vectorised(
        #[inline(always)]
        || {
            for row in matrices.iter().flat_map(|matrix| matrix.chunks_exact(inputs)) {
                squares.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * weight);
            }
        },
    );
    let factor = |(input, squares): (usize, f32)| {
        let is_flipped = (input as u32).wrapping_mul(0x9e37_79b9).count_ones() % 2 == 1;
        let size = (squares / norm.map_or(1.0, |norm| norm.mean_square(input) + 0.01)).sqrt().sqrt();
        if is_flipped { -size } else { size }
    };
    squares.into_iter().enumerate().map(factor).collect()
}
