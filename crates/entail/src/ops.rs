//! Row-wise steps, compiled for each instruction set and chosen at run time.

use rten_simd::{Isa, SimdOp};
use rten_tensor::Matrix;
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};

use crate::Error;
use crate::weights::Weights;

/// Runs `work` with the CPU's widest vectors enabled. Mark the closure `#[inline(always)]`.
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);
    impl<T, F: FnOnce() -> T> SimdOp for Work<F> {
        type Output = T;

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> T {
            (self.0)()
        }
    }
    Work(work).dispatch()
}

pub(crate) fn add(sum: &mut [f32], other: &[f32]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
}

pub(crate) fn strided(data: &[f32], shape: [usize; 2], row_stride: usize) -> Result<Matrix<'_, f32>, Error> {
    Matrix::from_slice_with_strides(shape, data, [row_stride, 1]).map_err(|cause| Error::Inference(cause.to_string()))
}

pub(crate) struct LayerNorm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub fn load(weights: &Weights, name: &str, width: usize, epsilon: f32) -> Result<Self, Error> {
        let scale = weights.read(&format!("{name}.LayerNorm.weight"), &[width])?;
        let bias = weights.read(&format!("{name}.LayerNorm.bias"), &[width])?;
        Ok(Self { scale, bias, epsilon })
    }

    /// What to expect of the square of one output.
    pub fn mean_square(&self, output: usize) -> f32 {
        self.scale[output].powi(2) + self.bias[output].powi(2)
    }

    pub fn apply(&self, rows: &mut [f32]) {
        let width = self.scale.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}
