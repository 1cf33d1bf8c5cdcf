//! Panels of floats as 8-bit levels, with a scale for each lane.
//!
//! The levels keep to the bounds of the AVX2 kernel on every CPU, so that all kernels multiply the same numbers.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use crate::cpu::{Cpu, vectorised};
use crate::kernel::{Factors, Kernel, PLACES, RUN, push_offsets};
use crate::lanes::{Floats, LANES, Words};
use crate::ops::ROUNDER;
use crate::rotate::rotate;
use crate::stored::{Section, stored};

/// Two products are summed with saturation, and 2 * (90 + 90) * 90 fits in 16 bits.
const LARGEST_LEVEL: u8 = 90;
/// Of the Euclidean length of what half a word takes from a run. Rounding adds under 2.9, and 180.9 squared fits too.
const LONGEST_HALF: f32 = 178.0;

/// Which factor of which product a panel is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Input,
    /// Multiplies an [`Input`](Self::Input).
    Weight,
    /// An input that is never negative, and so has twice the levels.
    Share,
    /// Multiplies a [`Share`](Self::Share).
    Value,
}

/// Panels of one width and role.
#[derive(Default)]
pub(crate) struct Levels {
    words: Section<Words>,
    scales: Section<Floats>,
    /// Only for weights and values.
    offsets: Section<Words>,
    words_per_panel: usize,
    offsets_per_panel: usize,
    spare_lanes: usize,
}

stored!(Levels { words, scales, offsets, words_per_panel, offsets_per_panel, spare_lanes });

impl Levels {
    pub fn with_capacity(panels: usize, width: usize) -> Self {
        let words = Vec::with_capacity(panels * width / PLACES).into();
        Self { words, scales: Vec::with_capacity(panels).into(), ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.words.to_mut().clear();
        self.scales.to_mut().clear();
        self.offsets.to_mut().clear();
    }

    /// Tells the kernels that the lanes after this many are padding.
    pub fn set_tokens(&mut self, tokens: usize) {
        self.spare_lanes = (self.panels() * LANES).saturating_sub(tokens);
    }

    /// The size of one level, in each lane of each panel.
    pub fn scales(&self) -> &[Floats] {
        &self.scales
    }

    pub fn panels(&self) -> usize {
        self.scales.len()
    }

    /// Appends `panel`, whose width is a multiple of [`RUN`], times `factor`.
    pub fn push(&mut self, cpu: Cpu, role: Role, panel: &[Floats], factor: f32) {
        vectorised!(cpu, quantise(cpu.kernel, role, panel, factor, self));
    }

    /// Rotates `panel` first.
    pub fn push_rotated(&mut self, cpu: Cpu, role: Role, panel: &mut [Floats], factor: f32) {
        let factor = factor * rotate(cpu, panel);
        self.push(cpu, role, panel, factor);
    }

    /// Multiplies one panel of these weights with some panels of `inputs`. See [`Kernel::multiply`] for the order.
    pub fn multiply(&self, cpu: Cpu, own: usize, inputs: &Self, panels: Range<usize>, sums: &mut [Words]) {
        let steps = self.words_per_panel;
        let factors = Factors {
            inputs: &inputs.words[panels.start * steps..panels.end * steps],
            weights: &self.words[own * steps..][..steps],
            offsets: &self.offsets[own * self.offsets_per_panel..][..self.offsets_per_panel],
            spare_lanes: if panels.end == inputs.panels() { inputs.spare_lanes } else { 0 },
        };
        cpu.kernel.multiply(factors, sums);
    }
}

#[inline(always)]
fn quantise<S: Simd>(simd: S, kernel: Kernel, role: Role, panel: &[Floats], factor: f32, levels: &mut Levels) {
    let step = smallest_step(simd, role, panel);
    levels.scales.to_mut().push(Floats((step * factor).to_array()));

    // Each level is made as an unsigned byte. Flipping the top bit then takes 128 from it.
    let (zero, shift) = match role {
        Role::Input => (LARGEST_LEVEL, kernel.input_shift()),
        Role::Share => (0, kernel.input_shift()),
        Role::Weight | Role::Value => (128, 128),
    };
    let (per_step, rounder) = (f32x16::splat(simd, 1.0) / step, ROUNDER + f32::from(zero));
    let rounder_bits = ROUNDER.to_bits().wrapping_mul(0x0101_0101).cast_signed();
    let words = levels.words.to_mut();
    let start = words.len();
    words.resize(start + panel.len() / PLACES, Words::default());
    for (word, places) in words[start..].iter_mut().zip(panel.as_chunks::<PLACES>().0) {
        let mut bytes = i32x16::splat(simd, -rounder_bits);
        for (place, value) in (0..).zip(places) {
            bytes += (value.load(simd) * per_step + rounder).bitcast::<i32x16<S>>() << (8 * place);
        }
        word.store(bytes ^ i32::from_le_bytes([shift; PLACES]));
    }
    levels.words_per_panel = words.len() - start;

    if matches!(role, Role::Weight | Role::Value) {
        let offsets = levels.offsets.to_mut();
        let before = offsets.len();
        push_offsets(simd, kernel, &words[start..], if role == Role::Weight { LARGEST_LEVEL } else { 0 }, offsets);
        levels.offsets_per_panel = offsets.len() - before;
    }
}

/// The finest scale at which each lane keeps within both bounds.
#[inline(always)]
fn smallest_step<S: Simd>(simd: S, role: Role, panel: &[Floats]) -> f32x16<S> {
    let zero = f32x16::splat(simd, 0.0);
    let (mut largest, mut longest) = (zero, zero);
    for run in panel.as_chunks::<RUN>().0 {
        let (mut sums, mut peaks) = ([zero; PLACES], [zero; PLACES]);
        for places in run.as_chunks::<PLACES>().0 {
            for place in 0..PLACES {
                let square = places[place].load(simd) * places[place].load(simd);
                sums[place] += square;
                peaks[place] = peaks[place].max(square);
            }
        }
        longest = longest.max(sums[0] + sums[1]).max(sums[2] + sums[3]);
        largest = largest.max(peaks[0].max(peaks[1])).max(peaks[2].max(peaks[3]));
    }
    // The bound on the length already keeps a share within its levels.
    let per_level = if role == Role::Share { 0.0 } else { 1.0 / (f32::from(LARGEST_LEVEL) * f32::from(LARGEST_LEVEL)) };
    (largest * per_level).max(longest * (1.0 / (LONGEST_HALF * LONGEST_HALF))).max(1e-30).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::zeros;

    const WIDTH: usize = 192;

    /// Equal values, lone spikes and noise. The first two make the largest products that the bounds allow.
    fn value(lane: usize, feature: usize) -> f32 {
        match lane % 5 {
            0 => 1.0,
            1 => -1.0,
            2 => f32::from(feature % RUN < 2),
            3 => -f32::from(feature % RUN < 8),
            _ => ((lane * WIDTH + feature) as f32).powi(2).sin(),
        }
    }

    fn levels(cpu: Cpu, role: Role, panels: usize, value: fn(usize, usize) -> f32) -> Levels {
        let mut levels = Levels::default();
        for first in (0..panels).map(|panel| panel * LANES) {
            let feature = |feature| Floats(std::array::from_fn(|lane| value(first + lane, feature)));
            levels.push(cpu, role, &Vec::from_iter((0..WIDTH).map(feature)), 1.0);
        }
        levels
    }

    #[test]
    fn every_kernel_is_exact_even_where_the_factors_line_up() {
        let positive: fn(usize, usize) -> f32 = |lane, feature| value(lane, feature).abs();
        for cpu in Cpu::available() {
            for (input, weight, input_value) in
                [(Role::Share, Role::Value, positive), (Role::Input, Role::Weight, value)]
            {
                for tokens in [1_usize, 8, 16, 21, 32, 44, 48, 51, 64, 77, 96, 112] {
                    let panels = tokens.div_ceil(LANES);
                    let (mut inputs, weights) =
                        (levels(cpu, input, panels, input_value), levels(cpu, weight, 2, value));
                    inputs.set_tokens(tokens);
                    let level = |levels: &Levels, value: f32, lane: usize| {
                        let per_step = 1.0 / levels.scales()[lane / LANES].0[lane % LANES];
                        (value * per_step).round_ties_even() as i32
                    };
                    let mut sums = zeros(LANES * panels);
                    weights.multiply(cpu, 1, &inputs, 0..panels, &mut sums);
                    for (at, &sum) in sums.iter().flat_map(|sums| &sums.0).enumerate() {
                        let (output, token) = (LANES + at / (panels * LANES), at % (panels * LANES));
                        if token >= tokens {
                            continue;
                        }
                        let product = |feature| {
                            level(&inputs, input_value(token, feature), token)
                                * level(&weights, value(output, feature), output)
                        };
                        assert_eq!(sum, (0..WIDTH).map(product).sum::<i32>(), "{}, {tokens} tokens", cpu.name());
                    }
                }
            }
        }
    }
}
