//! A dense layer in 8-bit integers.
//!
//! Every token has its own scale and integer sums are exact, so its outputs never depend on the tokens beside it.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::cpu::{Cpu, vectorised};
use crate::lanes::{Floats, LANES, Words, set_row, zeros};
use crate::ops::{LayerNorm, gelu, scale_each};
use crate::quantise::{Levels, Role};
use crate::stored::{Section, stored};

/// A layer's weights as floats: a panel for each 16 outputs. What is never set is padding, and zero.
pub(crate) struct Dense {
    inputs: usize,
    panels: Vec<Floats>,
    bias: Vec<f32>,
}

impl Dense {
    pub fn new(inputs: usize, outputs: usize) -> Self {
        let outputs = outputs.next_multiple_of(LANES);
        Self { inputs, panels: zeros(outputs / LANES * inputs), bias: zeros(outputs) }
    }

    pub fn set(&mut self, output: usize, weights: &[f32], bias: f32) {
        set_row(&mut self.panels, self.inputs, output, weights);
        self.bias[output] = bias;
    }
}

pub(crate) struct Linear {
    weights: Levels,
    /// Each input is multiplied by this, and its weights are divided by it.
    balance: Section<f32>,
    bias: Section<f32>,
}

stored!(Linear { weights, balance, bias });

impl Linear {
    /// `norm` is the step that its inputs come from, if any.
    pub fn prepare(cpu: Cpu, dense: Dense, norm: Option<&LayerNorm>) -> Self {
        let balance = balance(&dense, norm);
        let inverse = Vec::from_iter(balance.iter().map(|factor| factor.recip()));
        let mut weights = Levels::with_capacity(dense.bias.len() / LANES, dense.inputs);
        let mut balanced = zeros(dense.inputs);
        for panel in dense.panels.chunks_exact(dense.inputs) {
            scale_each(cpu, panel, &inverse, &mut balanced);
            weights.push_rotated(cpu, Role::Weight, &mut balanced, 1.0);
        }
        Self { weights, balance: balance.into(), bias: dense.bias.into() }
    }

    pub fn inputs(&self) -> usize {
        self.balance.len()
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    /// Panels of its inputs, in the form that it multiplies. The lanes after `tokens` are padding.
    pub fn quantise(&self, cpu: Cpu, panels: &[Floats], tokens: usize) -> Levels {
        let mut levels = Levels::with_capacity(panels.len() / self.inputs(), self.inputs());
        let mut balanced = zeros(self.inputs());
        for panel in panels.chunks_exact(self.inputs()) {
            scale_each(cpu, panel, &self.balance, &mut balanced);
            levels.push_rotated(cpu, Role::Input, &mut balanced, 1.0);
        }
        levels.set_tokens(tokens);
        levels
    }

    /// The same for the GELU of `panels`, which are used up.
    pub fn quantise_gelu(&self, cpu: Cpu, panels: &mut [Floats], tokens: usize) -> Levels {
        let mut levels = Levels::with_capacity(panels.len() / self.inputs(), self.inputs());
        for panel in panels.chunks_exact_mut(self.inputs()) {
            gelu(cpu, panel, &self.balance);
            levels.push_rotated(cpu, Role::Input, panel, 1.0);
        }
        levels.set_tokens(tokens);
        levels
    }

    /// Sets `panels` to a range of the outputs, for as many panels of `inputs` as it has room for.
    pub fn write(&self, cpu: Cpu, inputs: &Levels, outputs: Range<usize>, panels: &mut [Floats]) {
        self.apply(cpu, inputs, outputs, panels, false);
    }

    /// Adds all outputs to `panels`.
    pub fn add_to(&self, cpu: Cpu, inputs: &Levels, panels: &mut [Floats]) {
        self.apply(cpu, inputs, 0..self.outputs(), panels, true);
    }

    fn apply(&self, cpu: Cpu, inputs: &Levels, outputs: Range<usize>, panels: &mut [Floats], adds: bool) {
        let (width, count) = (outputs.len(), panels.len() / outputs.len());
        let mut sums = zeros(LANES * count);
        for first in outputs.clone().step_by(LANES) {
            self.weights.multiply(cpu, first / LANES, inputs, 0..count, &mut sums);
            let scaling = Scaling {
                inputs: &inputs.scales()[..count],
                outputs: &self.weights.scales()[first / LANES].0,
                bias: &self.bias.as_chunks().0[first / LANES],
                adds,
            };
            vectorised!(cpu, scale(&sums, &scaling, &mut panels[first - outputs.start..], width));
        }
    }
}

/// What turns the sums of 16 outputs into floats.
struct Scaling<'a> {
    inputs: &'a [Floats],
    outputs: &'a [f32; LANES],
    bias: &'a [f32; LANES],
    adds: bool,
}

#[inline(always)]
fn scale<S: Simd>(simd: S, sums: &[Words], scaling: &Scaling, panels: &mut [Floats], width: usize) {
    let &Scaling { inputs, outputs, bias, adds } = scaling;
    let sums = &sums[..LANES * inputs.len()];
    for (panel, input_scale) in inputs.iter().enumerate() {
        let input_scale = input_scale.load(simd);
        for (output, place) in panels[panel * width..][..LANES].iter_mut().enumerate() {
            let value =
                sums[output * inputs.len() + panel].as_floats(simd) * input_scale * outputs[output] + bias[output];
            place.store(if adds { place.load(simd) + value } else { value });
        }
    }
}

/// A factor for each input. Rounding errors grow with the lengths of both rows, and their product is least when each
/// input is as large as its weights.
fn balance(dense: &Dense, norm: Option<&LayerNorm>) -> Vec<f32> {
    let mut squares: Vec<Floats> = zeros(dense.inputs);
    for panel in dense.panels.chunks_exact(dense.inputs) {
        let weights: &[f32] = bytemuck::cast_slice(panel);
        for (sum, weight) in bytemuck::cast_slice_mut::<_, f32>(&mut squares).iter_mut().zip(weights) {
            *sum += weight * weight;
        }
    }
    let factor = |input: usize| {
        let squares = squares[input].0.iter().sum::<f32>() + 1e-12;
        (squares / norm.map_or(1.0, |norm| norm.mean_square(input) + 0.01)).sqrt().sqrt() * scattered_sign(input)
    };
    (0..dense.inputs).map(factor).collect()
}

/// Signs that keep an offset which all features share from rotating into one place.
pub(crate) fn scattered_sign(feature: usize) -> f32 {
    if (feature as u32).wrapping_mul(0x9e37_79b9).count_ones() % 2 == 1 { -1.0 } else { 1.0 }
}
