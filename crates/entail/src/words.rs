//! What one layer makes of each word of a text that was read after a premise.

use std::ops::Range;

use fearless_simd::prelude::*;
use rayon::prelude::*;

use crate::attention::{Attended, Focus, pieces};
use crate::config::Config;
use crate::cpu::{Cpu, vectorised};
use crate::lanes::{Floats, LANES, Words, row, zeros};
use crate::linear::scattered_sign;
use crate::ops::{scale_each, to_unit_length};
use crate::quantise::{Levels, Role};

/// The panels of the premise that one thread compares with the later tokens.
const PANELS_PER_TASK: usize = 4;

/// One word after one layer. Each figure is the mean over the word's tokens.
#[derive(Clone, Debug, PartialEq)]
pub struct WordView {
    /// The layer's output.
    pub state: Vec<f32>,
    /// For each head, the share of its attention that goes to the premise.
    pub attention: Vec<f32>,
    /// For each head, the most attention that goes to one token of the premise.
    pub peak_attention: Vec<f32>,
    /// The cosine with the most similar token of the premise.
    pub likeness: f32,
}

/// Where the parts of a sequence are.
pub(crate) struct Layout {
    pub premise: Range<usize>,
    /// The tokens of each word.
    pub tokens: Vec<Range<usize>>,
}

impl Layout {
    /// `states` and `heads` are what a layer gave.
    pub fn views(&self, cpu: Cpu, config: &Config, states: &[Floats], heads: &[Attended]) -> Vec<WordView> {
        let likeness = likeness(cpu, states, config.width(), &self.premise);
        let likeness: &[f32] = bytemuck::cast_slice(&likeness);
        let view = |tokens: &Range<usize>| {
            let share = (tokens.len() as f32).recip();
            let mean = |of: &dyn Fn(usize) -> f32| tokens.clone().map(of).sum::<f32>() * share;
            let by_head = |pick: fn(&Focus) -> &Floats| {
                Vec::from_iter(
                    heads.iter().map(|head| mean(&|token| pick(&head.focus[token / LANES]).0[token % LANES])),
                )
            };
            let mut state = vec![0.0; config.hidden_size];
            for token in tokens.clone() {
                state.iter_mut().zip(row(states, config.width(), token)).for_each(|(sum, value)| *sum += value * share);
            }
            WordView {
                state,
                attention: by_head(|focus| &focus.total),
                peak_attention: by_head(|focus| &focus.peak),
                likeness: mean(&|token| likeness[token]),
            }
        };
        self.tokens.par_iter().with_min_len(32).map(view).collect()
    }
}

/// For each token after the premise, its highest cosine with a token of the premise.
fn likeness(cpu: Cpu, states: &[Floats], width: usize, premise: &Range<usize>) -> Vec<Floats> {
    let later_panels = premise.end / LANES..states.len() / width;
    let mut likeness = zeros(later_panels.end);
    let later = directions(cpu, Role::Input, states, width, later_panels.clone());
    let highest_in = |panels: Range<usize>| {
        let earlier = directions(cpu, Role::Weight, states, width, panels.clone());
        let (mut highest, mut sums) = (vec![Floats([-1.0; LANES]); later.panels()], zeros(LANES * later.panels()));
        for (own, first) in panels.map(|panel| panel * LANES).enumerate() {
            earlier.multiply(cpu, own, &later, 0..later.panels(), &mut sums);
            for (token, (sums, &scale)) in
                (first..).zip(sums.chunks_exact(later.panels()).zip(&earlier.scales()[own].0))
            {
                if premise.contains(&token) {
                    vectorised!(cpu, raise(&mut highest, sums, later.scales(), scale));
                }
            }
        }
        highest
    };
    let higher = |mut some: Vec<Floats>, others: Vec<Floats>| {
        let pairs = bytemuck::cast_slice_mut::<_, f32>(&mut some).iter_mut().zip(bytemuck::cast_slice(&others));
        pairs.for_each(|(one, &other)| *one = one.max(other));
        some
    };
    let tasks = Vec::from_iter(pieces(premise.end.div_ceil(LANES), PANELS_PER_TASK).filter(|_| !premise.is_empty()));
    if let Some(highest) = tasks.into_par_iter().map(highest_in).reduce_with(higher) {
        likeness[later_panels].copy_from_slice(&highest);
    }
    likeness
}

/// Some panels of the states, with each token at a length of one.
fn directions(cpu: Cpu, role: Role, states: &[Floats], width: usize, panels: Range<usize>) -> Levels {
    let (mut levels, mut scaled) = (Levels::with_capacity(panels.len(), width), zeros(width));
    let signs = Vec::from_iter((0..width).map(scattered_sign));
    for panel in states[panels.start * width..panels.end * width].chunks_exact(width) {
        scale_each(cpu, panel, &signs, &mut scaled);
        to_unit_length(cpu, &mut scaled);
        levels.push_rotated(cpu, role, &mut scaled, 1.0);
    }
    levels
}

#[inline(always)]
fn raise<S: Simd>(simd: S, highest: &mut [Floats], sums: &[Words], scales: &[Floats], scale: f32) {
    for (highest, (sums, scales)) in highest.iter_mut().zip(sums.iter().zip(scales)) {
        highest.store(highest.load(simd).max(sums.as_floats(simd) * scales.load(simd) * scale));
    }
}
