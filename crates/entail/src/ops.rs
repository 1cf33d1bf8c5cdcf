//! The steps between the products.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use crate::Error;
use crate::cpu::{Cpu, vectorised};
use crate::lanes::Floats;
use crate::stored::{Section, stored};
use crate::weights::Weights;

/// Adding 1.5 * 2^23 rounds a float, and leaves the integer in its low bits.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

pub(crate) struct LayerNorm {
    scale: Section<f32>,
    bias: Section<f32>,
    epsilon: f32,
}

stored!(LayerNorm { scale, bias, epsilon });

impl LayerNorm {
    pub fn prepare(weights: &Weights, name: &str, width: usize, epsilon: f32) -> Result<Self, Error> {
        let scale = weights.read(&format!("{name}.LayerNorm.weight"), &[width])?.into();
        let bias = weights.read(&format!("{name}.LayerNorm.bias"), &[width])?.into();
        Ok(Self { scale, bias, epsilon })
    }

    /// What to expect of the square of one output.
    pub fn mean_square(&self, output: usize) -> f32 {
        self.scale.get(output).map_or(0.0, |scale| scale * scale + self.bias[output] * self.bias[output])
    }

    /// Features past its own width are padding, and stay as they are.
    pub fn apply(&self, cpu: Cpu, panel: &mut [Floats]) {
        vectorised!(cpu, normalise(self, &mut panel[..self.scale.len()]));
    }
}

#[inline(always)]
fn normalise<S: Simd>(simd: S, norm: &LayerNorm, panel: &mut [Floats]) {
    let share = (panel.len() as f32).recip();
    let mut sum = f32x16::splat(simd, 0.0);
    for feature in panel.iter() {
        sum += feature.load(simd);
    }
    let mean = sum * share;
    let factor = f32x16::splat(simd, 1.0) / (squares_around(simd, panel, mean) * share + norm.epsilon).sqrt();
    for (feature, (&scale, &bias)) in panel.iter_mut().zip(norm.scale.iter().zip(norm.bias.iter())) {
        feature.store((feature.load(simd) - mean) * factor * scale + bias);
    }
}

#[inline(always)]
fn squares_around<S: Simd>(simd: S, panel: &[Floats], centre: f32x16<S>) -> f32x16<S> {
    let mut sum = f32x16::splat(simd, 0.0);
    for feature in panel {
        let distance = feature.load(simd) - centre;
        sum += distance * distance;
    }
    sum
}

/// Divides each token by its length, and returns those.
pub(crate) fn to_unit_length(cpu: Cpu, panel: &mut [Floats]) -> Floats {
    vectorised!(cpu, divide_by_length(panel))
}

#[inline(always)]
fn divide_by_length<S: Simd>(simd: S, panel: &mut [Floats]) -> Floats {
    let length = squares_around(simd, panel, f32x16::splat(simd, 0.0)).sqrt().max(f32::EPSILON);
    let factor = f32x16::splat(simd, 1.0) / length;
    for feature in panel {
        feature.store(feature.load(simd) * factor);
    }
    Floats(length.to_array())
}

/// Each feature of `panel` times its own factor.
pub(crate) fn scale_each(cpu: Cpu, panel: &[Floats], factors: &[f32], products: &mut [Floats]) {
    vectorised!(cpu, multiply_each(panel, factors, products));
}

#[inline(always)]
fn multiply_each<S: Simd>(simd: S, panel: &[Floats], factors: &[f32], products: &mut [Floats]) {
    for (product, (feature, &factor)) in products.iter_mut().zip(panel.iter().zip(factors)) {
        product.store(feature.load(simd) * factor);
    }
}

/// The GELU of each feature, times its own factor.
pub(crate) fn gelu(cpu: Cpu, features: &mut [Floats], factors: &[f32]) {
    vectorised!(cpu, gelu_of_each(features, factors));
}

/// Within 0.0003. The cubic is a fit to the eighth root of the normal distribution's tail.
#[inline(always)]
fn gelu_of_each<S: Simd>(simd: S, features: &mut [Floats], factors: &[f32]) {
    for (feature, &factor) in features.iter_mut().zip(factors) {
        let value = feature.load(simd);
        let size = value.abs().min(4.5);
        let mut tail = ((size * 0.004_973_83 - 0.039_015_04) * size - 0.088_494_47) * size + 0.916_819_75;
        for _ in 0..3 {
            tail *= tail;
        }
        feature.store((value.max(0.0) - size * tail) * factor);
    }
}

/// Two to a power that is not positive, within a factor of 1.0001. Powers under -40 count as that.
#[inline(always)]
pub(crate) fn exp2<S: Simd>(power: f32x16<S>) -> f32x16<S> {
    let power = power.max(-40.0);
    let rounded = power + ROUNDER;
    let rest = power - (rounded - ROUNDER);
    let of_rest = ((rest * 0.055_006_66 + 0.242_209_72) * rest + 0.693_283) * rest + 1.0;
    (of_rest.bitcast::<i32x16<S>>() + (rounded.bitcast::<i32x16<S>>() << 23)).bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::LANES;

    #[test]
    fn the_fits_are_as_close_as_they_say() {
        #[inline(always)]
        fn two_to<S: Simd>(simd: S, power: f32) -> f32 {
            exp2(f32x16::splat(simd, power))[0]
        }
        for value in (-1200..1200).map(|hundredths| hundredths as f32 / 100.0) {
            let mut features = [Floats([value; LANES])];
            gelu(Cpu::best(), &mut features, &[1.0]);
            let expected = value * (1.0 + libm::erff(value / std::f32::consts::SQRT_2)) / 2.0;
            assert!((features[0].0[0] - expected).abs() < 3e-4, "{value}");

            let power = -3.0 * value.abs();
            assert!((vectorised!(Cpu::best(), two_to(power)) / power.exp2() - 1.0).abs() < 1.1e-4, "{power}");
        }
    }
}
