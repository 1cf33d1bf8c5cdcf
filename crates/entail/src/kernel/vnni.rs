//! The kernel for x86 with AVX-512 and VNNI, where one instruction adds 64 products.

use std::arch::x86_64::{__m512i, _MM_HINT_T0, _mm_prefetch, _mm512_add_epi32, _mm512_dpbusd_epi32, _mm512_set1_epi32};

use bytemuck::cast;

use super::{Factors, RUN_STEPS};
use crate::lanes::{LANES, Words};

/// Proof that the CPU has these instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vnni(());

impl Vnni {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni")).then_some(Self(()))
    }

    pub fn multiply(self, factors: Factors, sums: &mut [Words]) {
        // SAFETY: only `detect` makes a `Vnni`, and it found the features that the function needs.
        #[expect(unsafe_code)]
        unsafe {
            multiply(factors, sums);
        }
    }
}

/// Takes the panels in threes and twos, whose sums fill most of the registers.
#[target_feature(enable = "avx512f,avx512vnni")]
fn multiply(factors: Factors, sums: &mut [Words]) {
    // Turning the tail's sums round would cost more than it saves in the shallow products of attention.
    let has_tail = factors.spare_lanes >= 8 && factors.weights.len() > RUN_STEPS;
    let panels = factors.panels() - usize::from(has_tail);
    let mut ahead =
        Prefetch::new(factors, if panels == 1 { 1 } else { 2 * panels.div_ceil(3) } + usize::from(has_tail));
    let mut first = 0;
    while first < panels {
        first += match panels - first {
            1 => tiles::<16, 1>(factors, first, &mut ahead, sums),
            2 | 4 => tiles::<8, 2>(factors, first, &mut ahead, sums),
            _ => tiles::<8, 3>(factors, first, &mut ahead, sums),
        };
    }
    if has_tail && factors.spare_lanes >= 12 {
        tail::<4>(factors, &mut ahead, sums);
    } else if has_tail {
        tail::<8>(factors, &mut ahead, sums);
    }
}

/// Fetches the next panel of weights from memory, evenly over the time that this one takes.
struct Prefetch {
    address: *const i8,
    stride: usize,
}

impl Prefetch {
    /// `passes` is how often the steps of this panel are gone through.
    fn new(factors: Factors, passes: usize) -> Self {
        Self { address: factors.weights.as_ptr_range().end.cast(), stride: size_of::<Words>().div_ceil(passes) }
    }

    #[target_feature(enable = "sse")]
    #[inline]
    fn step(&mut self) {
        _mm_prefetch::<_MM_HINT_T0>(self.address);
        self.address = self.address.wrapping_add(self.stride);
    }
}

/// Multiplies `PANELS` panels from `first` on with `OUTPUTS` outputs at a time, and returns `PANELS`.
#[target_feature(enable = "avx512f,avx512vnni")]
#[inline]
fn tiles<const OUTPUTS: usize, const PANELS: usize>(
    factors: Factors,
    first: usize,
    ahead: &mut Prefetch,
    sums: &mut [Words],
) -> usize {
    let (steps, panels) = (factors.weights.len(), sums.len() / LANES);
    let mut inputs = [factors.weights; PANELS];
    for (panel, inputs) in (first..).zip(&mut inputs) {
        *inputs = &factors.inputs[panel * steps..][..steps];
    }
    for group in 0..LANES / OUTPUTS {
        let outputs = group * OUTPUTS..(group + 1) * OUTPUTS;
        let mut tile = [[_mm512_set1_epi32(0); PANELS]; OUTPUTS];
        for (row, &offset) in tile.iter_mut().zip(&factors.offsets[0].0[outputs.clone()]) {
            *row = [_mm512_set1_epi32(offset); PANELS];
        }
        for step in 0..steps {
            ahead.step();
            for (row, &weights) in tile.iter_mut().zip(&factors.weights[step].0[outputs.clone()]) {
                for (sum, inputs) in row.iter_mut().zip(inputs) {
                    *sum = _mm512_dpbusd_epi32(*sum, cast::<_, __m512i>(inputs[step]), _mm512_set1_epi32(weights));
                }
            }
        }
        for (output, row) in outputs.zip(tile) {
            for (place, sum) in sums[output * panels + first..][..PANELS].iter_mut().zip(row) {
                *place = cast(sum);
            }
        }
    }
    PANELS
}

/// Multiplies the first `TOKENS` of the last panel. Here the lanes are outputs, so that spare ones cost nothing.
#[target_feature(enable = "avx512f,avx512vnni")]
#[inline]
fn tail<const TOKENS: usize>(factors: Factors, ahead: &mut Prefetch, sums: &mut [Words]) {
    let (steps, panels) = (factors.weights.len(), sums.len() / LANES);
    let inputs = &factors.inputs[(panels - 1) * steps..];
    // Even and odd steps have their own sums, so that no addition waits for the one before.
    let mut halves = [[cast::<_, __m512i>(factors.offsets[0]); TOKENS], [_mm512_set1_epi32(0); TOKENS]];
    for (inputs, weights) in inputs.as_chunks::<2>().0.iter().zip(factors.weights.as_chunks::<2>().0) {
        for (half, (inputs, &weights)) in halves.iter_mut().zip(inputs.iter().zip(weights)) {
            ahead.step();
            for (sum, &token) in half.iter_mut().zip(&inputs.0) {
                *sum = _mm512_dpbusd_epi32(*sum, _mm512_set1_epi32(token), cast(weights));
            }
        }
    }
    let mut by_token = [Words::default(); TOKENS];
    for (token, sums) in by_token.iter_mut().enumerate() {
        *sums = cast(_mm512_add_epi32(halves[0][token], halves[1][token]));
    }
    for (output, sums) in sums.chunks_exact_mut(panels).enumerate() {
        for (sum, token) in sums[panels - 1].0.iter_mut().zip(&by_token) {
            *sum = token.0[output];
        }
    }
}
