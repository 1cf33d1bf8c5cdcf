//! A rotation of a panel's features that spreads each one over all the others.
//!
//! A few huge activations would use up the 8 bits and move scores by tenths. So inputs and weights are both turned by
//! the same rotation, which leaves their product as it was.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use crate::cpu::{Cpu, vectorised};
use crate::lanes::Floats;

/// Rotates `panel`, and returns the factor that would restore its length.
pub(crate) fn rotate(cpu: Cpu, panel: &mut [Floats]) -> f32 {
    vectorised!(cpu, in_stages(panel));
    ((1_usize << panel.len().trailing_zeros()) as f32).sqrt().recip()
}

/// The Walsh-Hadamard transform for the powers of two in the length, and a reflection for a factor of three.
#[inline(always)]
fn in_stages<S: Simd>(simd: S, panel: &mut [Floats]) {
    let mut stride = 1;
    loop {
        stride *= match (panel.len() / stride).trailing_zeros() {
            0 => break,
            1 => stage::<S, 2>(simd, panel, stride),
            2 | 4 => stage::<S, 4>(simd, panel, stride),
            _ => stage::<S, 8>(simd, panel, stride),
        };
    }
    if (panel.len() / stride).is_multiple_of(3) {
        stage::<S, 3>(simd, panel, stride);
    }
}

/// Mixes each `N` features that are `stride` apart, and returns `N`.
#[inline(always)]
fn stage<S: Simd, const N: usize>(simd: S, panel: &mut [Floats], stride: usize) -> usize {
    for block in panel.chunks_exact_mut(N * stride) {
        for first in 0..stride {
            let mut values = [f32x16::splat(simd, 0.0); N];
            for (at, value) in values.iter_mut().enumerate() {
                *value = block[first + at * stride].load(simd);
            }
            if let [a, b, c] = &mut values[..] {
                let mirror = (*a + *b + *c) * (2.0 / 3.0);
                (*a, *b, *c) = (*a - mirror, *b - mirror, *c - mirror);
            } else {
                butterflies(&mut values, 1);
                butterflies(&mut values, 2);
                butterflies(&mut values, 4);
            }
            for (at, value) in values.into_iter().enumerate() {
                block[first + at * stride].store(value);
            }
        }
    }
    N
}

#[inline(always)]
fn butterflies<S: Simd, const N: usize>(values: &mut [f32x16<S>; N], gap: usize) {
    for low in 0..N {
        if low & gap == 0 && low + gap < N {
            (values[low], values[low + gap]) = (values[low] + values[low + gap], values[low] - values[low + gap]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::LANES;

    #[test]
    fn it_keeps_products_and_spreads_an_outlier() {
        let dot = |a: &[Floats], b: &[Floats]| a.iter().zip(b).map(|(a, b)| a.0[0] * b.0[0]).sum::<f32>();
        for width in [64, 128, 320, 384, 768, 1024] {
            let panel = |value: fn(f32) -> f32| Vec::from_iter((0..width).map(|at| Floats([value(at as f32); LANES])));
            let mut input = panel(|at| if at == 7.0 { 100.0 } else { (at * at).sin() });
            let mut weights = panel(|at| (at * 0.3).cos());
            let product = dot(&input, &weights);
            let factor = rotate(Cpu::best(), &mut input);
            rotate(Cpu::best(), &mut weights);
            assert!((dot(&input, &weights) * factor * factor - product).abs() < 1e-2, "{width}");
            assert!(input.iter().all(|value| value.0[0].abs() * factor < 15.0), "{width}");
        }
    }
}
