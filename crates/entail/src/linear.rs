//! A dense layer in 8-bit integers.
//!
//! Every row has its own scale and integer sums are exact, so a score never depends on what else is in the batch.

use bytemuck::{cast_slice_mut, cast_vec};

use crate::Error;
use crate::kernel::Kernel;
use crate::ops::vectorised;
use crate::quantise::{ZERO_POINT, quantise};
use crate::weights::Weights;

pub(crate) struct Linear {
    kernel: Kernel,
    inputs: usize,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// Loads the named layers as one, their outputs side by side. Each has `outputs` outputs.
    pub fn load(weights: &Weights, names: &[String], inputs: usize, outputs: usize) -> Result<Self, Error> {
        let (mut scales, mut bias) = (Vec::new(), Vec::new());
        let kernel = Kernel::new(inputs, |limits| {
            let mut levels = Vec::new();
            for name in names {
                bias.extend(weights.read(&format!("{name}.bias"), &[outputs])?);
                let matrix = weights.tensor(&format!("{name}.weight"), &[outputs, inputs])?;
                let start = levels.len();
                levels.resize(start + outputs * inputs, 0);
                for (output, levels) in levels[start..].chunks_exact_mut(inputs).enumerate() {
                    scales.push(quantise(&mut weights.row(matrix, output)?, limits, 0, levels));
                }
            }
            Ok(cast_vec(levels))
        })?;
        Ok(Self { kernel, inputs, scales, bias })
    }

    pub fn apply(&self, rows: &[f32]) -> Result<Vec<f32>, Error> {
        let (mut levels, mut scratch) = (vec![0; rows.len()], vec![0.0; self.inputs]);
        let row_scales: Vec<f32> = (rows.chunks_exact(self.inputs).zip(levels.chunks_exact_mut(self.inputs)))
            .map(|(row, levels)| {
                scratch.copy_from_slice(row);
                quantise(&mut scratch, self.kernel.input_limits(), ZERO_POINT, levels)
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
