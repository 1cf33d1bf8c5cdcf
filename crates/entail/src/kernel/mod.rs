//! Exact products of 8-bit panels, with one kernel for each kind of CPU.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod vnni;

use fearless_simd::prelude::*;
use fearless_simd::{Level, i32x16};

use crate::lanes::{LANES, Words};

/// The features in one word.
pub(crate) const PLACES: usize = 4;
/// The AVX2 kernel sums this many products in the two 16-bit halves of a word, which take two places each.
pub(crate) const RUN: usize = 64;
const RUN_STEPS: usize = RUN / PLACES;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kernel {
    #[cfg(target_arch = "x86_64")]
    Vnni(vnni::Vnni),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    Portable,
}

/// Some panels of inputs, and one panel of weights.
#[derive(Clone, Copy)]
pub(crate) struct Factors<'a> {
    pub inputs: &'a [Words],
    pub weights: &'a [Words],
    /// What the sums start from, so that the inputs' zero point cancels.
    pub offsets: &'a [Words],
    /// How many lanes at the end of the last panel hold no token. Their sums may be any numbers.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub spare_lanes: usize,
}

impl Factors<'_> {
    fn panels(&self) -> usize {
        self.inputs.len() / self.weights.len()
    }
}

impl Kernel {
    pub fn available() -> Vec<Self> {
        let kernels = [
            #[cfg(target_arch = "x86_64")]
            vnni::Vnni::detect().map(Self::Vnni),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            Some(Self::Portable),
        ];
        kernels.into_iter().flatten().collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Vnni(_) => "vnni",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            Self::Portable => "portable",
        }
    }

    /// The vectors of floats that a CPU has if this is its best kernel.
    pub fn floats(self) -> Level {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Vnni(_) => Level::new(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Level::new().as_avx2().map_or(Level::baseline(), Level::Avx2),
            _ => Level::baseline(),
        }
    }

    /// What it wants taken from each unsigned input. NEON multiplies signed bytes only.
    pub fn input_shift(self) -> u8 {
        match self {
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => 128,
            _ => 0,
        }
    }

    fn sums_in_halves(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => true,
            _ => false,
        }
    }

    /// Sets `sums[output * panels + panel]` to the products of one output's weights with the inputs of one panel.
    pub fn multiply(self, factors: Factors, sums: &mut [Words]) {
        let sums = &mut sums[..LANES * factors.panels()];
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Vnni(kernel) => kernel.multiply(factors, sums),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(kernel) => kernel.multiply(factors, sums),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(kernel) => kernel.multiply(factors, sums),
            Self::Portable => multiply_portably(factors, sums),
        }
    }
}

/// Appends the offsets of a panel of `weights`, for inputs whose zero point is `zero`.
#[inline(always)]
pub(crate) fn push_offsets<S: Simd>(simd: S, kernel: Kernel, weights: &[Words], zero: u8, offsets: &mut Vec<Words>) {
    let factor = i32::from(kernel.input_shift()) - i32::from(zero);
    let mut total = i32x16::splat(simd, 0);
    for run in weights.as_chunks::<RUN_STEPS>().0 {
        let (mut low, mut high) = (i32x16::splat(simd, 0), i32x16::splat(simd, 0));
        for word in run {
            let word = word.load(simd);
            low += ((word << 24) >> 24) + ((word << 16) >> 24);
            high += ((word << 8) >> 24) + (word >> 24);
        }
        total += low + high;
        if kernel.sums_in_halves() {
            offsets.push(Words((((low * factor) & 0xffff) | ((high * factor) << 16)).to_array()));
        }
    }
    if !kernel.sums_in_halves() {
        offsets.push(Words((total * factor).to_array()));
    }
}

/// Plain sums of products of 16-bit numbers, which compilers vectorise for any CPU.
fn multiply_portably(factors: Factors, sums: &mut [Words]) {
    fn lanes_apart(run: &[Words; RUN_STEPS], widen: impl Fn(u8) -> i16) -> [[i16; RUN]; LANES] {
        let mut rows = [[0; RUN]; LANES];
        for (step, words) in run.iter().enumerate() {
            for (row, word) in rows.iter_mut().zip(words.0) {
                row[step * PLACES..][..PLACES].copy_from_slice(&word.to_le_bytes().map(&widen));
            }
        }
        rows
    }
    let panels = factors.panels();
    for (sums, offset) in sums.chunks_exact_mut(panels).zip(factors.offsets[0].0) {
        sums.fill(Words([offset; LANES]));
    }
    for (run, weights) in factors.weights.as_chunks().0.iter().enumerate() {
        let outputs = lanes_apart(weights, |level| level.cast_signed().into());
        for (panel, inputs) in factors.inputs.chunks_exact(factors.weights.len()).enumerate() {
            let tokens = lanes_apart(&inputs.as_chunks().0[run], i16::from);
            for (output, weights) in outputs.iter().enumerate() {
                for (sum, inputs) in sums[output * panels + panel].0.iter_mut().zip(&tokens) {
                    *sum += dot(inputs, weights);
                }
            }
        }
    }
}

#[inline(never)]
fn dot(inputs: &[i16; RUN], weights: &[i16; RUN]) -> i32 {
    inputs.iter().zip(weights).map(|(&input, &weight)| i32::from(input) * i32::from(weight)).sum()
}
