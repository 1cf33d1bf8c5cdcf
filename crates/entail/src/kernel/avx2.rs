//! The kernel for x86 with AVX2.
//!
//! Widening every pair of products to 32 bits would take as many multiplications again, so it widens once in a run.
//! `quantise` bounds the lengths of both factors, and so, by Cauchy-Schwarz, their sum.

use std::arch::x86_64::{
    __m256i, _MM_HINT_T1, _mm_prefetch, _mm256_add_epi16, _mm256_add_epi32, _mm256_madd_epi16, _mm256_maddubs_epi16,
    _mm256_set1_epi16, _mm256_set1_epi32, _mm256_setzero_si256,
};

use bytemuck::cast;

use super::{Factors, RUN_STEPS};
use crate::lanes::{LANES, Words};

const OUTPUTS: usize = 4;

/// Proof that the CPU has these instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    pub fn multiply(self, factors: Factors, sums: &mut [Words]) {
        // SAFETY: only `detect` makes an `Avx2`, and it found the feature that the function needs.
        #[expect(unsafe_code)]
        unsafe {
            multiply(factors, sums);
        }
    }
}

#[target_feature(enable = "avx2")]
fn multiply(factors: Factors, sums: &mut [Words]) {
    let panels = factors.panels();
    for (panel, inputs) in factors.inputs.chunks_exact(factors.weights.len()).enumerate() {
        for group in 0..LANES / OUTPUTS {
            for (output, sum) in tile(inputs, factors, group).into_iter().enumerate() {
                sums[(group * OUTPUTS + output) * panels + panel] = cast(sum);
            }
        }
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn tile(inputs: &[Words], factors: Factors, group: usize) -> [[__m256i; 2]; OUTPUTS] {
    let own = |words: &Words| words.0.as_chunks::<OUTPUTS>().0[group];
    let runs = inputs.as_chunks::<RUN_STEPS>().0.iter().zip(factors.weights.as_chunks::<RUN_STEPS>().0);
    let mut wide = [[_mm256_setzero_si256(); 2]; OUTPUTS];
    for ((inputs, weights), offsets) in runs.zip(factors.offsets) {
        // Each group fetches its share of the next panel of weights from memory.
        let ahead = weights.as_ptr().wrapping_add(factors.weights.len() + group * OUTPUTS);
        for line in 0..OUTPUTS {
            _mm_prefetch::<_MM_HINT_T1>(ahead.wrapping_add(line).cast());
        }
        // The halves wrap until the offsets have cancelled.
        let mut narrow = own(offsets).map(|offset| [_mm256_set1_epi32(offset); 2]);
        for (&inputs, weights) in inputs.iter().zip(weights) {
            let inputs: [__m256i; 2] = cast(inputs);
            for (narrow, weights) in narrow.iter_mut().zip(own(weights)) {
                let weights = _mm256_set1_epi32(weights);
                narrow[0] = _mm256_add_epi16(narrow[0], _mm256_maddubs_epi16(inputs[0], weights));
                narrow[1] = _mm256_add_epi16(narrow[1], _mm256_maddubs_epi16(inputs[1], weights));
            }
        }
        for (wide, narrow) in wide.as_flattened_mut().iter_mut().zip(narrow.as_flattened()) {
            *wide = _mm256_add_epi32(*wide, _mm256_madd_epi16(*narrow, _mm256_set1_epi16(1)));
        }
    }
    wide
}
