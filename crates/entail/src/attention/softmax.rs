//! The softmax of a panel of queries, taken one block of keys at a time.
//!
//! Shares are relative to the highest score so far. When that rises, all that was summed before fades to match.

use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::{HEAD, KEYS};
use crate::cpu::{Cpu, vectorised};
use crate::lanes::{Floats, LANES, Words};
use crate::ops::exp2;

/// How much of each query's attention, in one head, goes to the premise.
#[derive(Clone, Copy, Default)]
pub(crate) struct Focus {
    /// The sum over the premise's tokens.
    pub total: Floats,
    /// The most that any one of them gets.
    pub peak: Floats,
}

#[derive(Clone)]
pub(super) struct Softmax {
    highest: Floats,
    /// What the last block made of earlier shares.
    fade: Floats,
    total: Floats,
    focus: Focus,
}

impl Softmax {
    pub fn new() -> Self {
        let zero = Floats::default();
        Self { highest: Floats([f32::MIN; LANES]), fade: zero, total: zero, focus: Focus::default() }
    }

    /// Turns the scores of `keys` into shares, times the lengths of their values. The rest of the block gets none.
    pub fn take(
        &mut self,
        cpu: Cpu,
        scores: &mut [Floats; KEYS],
        highest: Floats,
        keys: &Range<usize>,
        lengths: &[f32],
        premise: Option<&Range<usize>>,
    ) {
        let within = |token: usize| token.clamp(keys.start, keys.end) - keys.start;
        let premise = premise.map_or(0..0, |premise| within(premise.start)..within(premise.end));
        let (scores, padding) = scores.split_at_mut(keys.len());
        padding.fill(Floats::default());
        vectorised!(cpu, to_shares(self, scores, &highest, &lengths[keys.clone()], premise));
    }

    /// Divides what was gathered by the total of the shares.
    pub fn finish(&self, cpu: Cpu, context: &mut [Floats]) -> Focus {
        vectorised!(cpu, divide(self, context))
    }
}

/// Adds 16 features of a block's values to the context of each panel. `scales` are those of the shares and the values.
pub(super) fn gather(
    cpu: Cpu,
    panels: &[Softmax],
    sums: &[Words],
    scales: (&[Floats], &Floats),
    context: &mut [Floats],
) {
    vectorised!(cpu, add_values(panels, sums, scales, context));
}

#[inline(always)]
fn to_shares<S: Simd>(
    simd: S,
    softmax: &mut Softmax,
    scores: &mut [Floats],
    highest: &Floats,
    lengths: &[f32],
    premise: Range<usize>,
) {
    let highest = highest.load(simd).max(softmax.highest.load(simd));
    let fade = exp2(softmax.highest.load(simd) - highest);
    softmax.highest.store(highest);
    softmax.fade.store(fade);

    let mut total = softmax.total.load(simd) * fade;
    for score in scores.iter_mut() {
        let share = exp2(score.load(simd) - highest);
        total += share;
        score.store(share);
    }
    softmax.total.store(total);

    let (mut total, mut peak) = (softmax.focus.total.load(simd) * fade, softmax.focus.peak.load(simd) * fade);
    for share in &scores[premise] {
        total += share.load(simd);
        peak = peak.max(share.load(simd));
    }
    softmax.focus.total.store(total);
    softmax.focus.peak.store(peak);

    for (share, &length) in scores.iter_mut().zip(lengths) {
        share.store(share.load(simd) * length);
    }
}

#[inline(always)]
fn add_values<S: Simd>(
    simd: S,
    panels: &[Softmax],
    sums: &[Words],
    (share_scales, value_scales): (&[Floats], &Floats),
    context: &mut [Floats],
) {
    for (panel, (softmax, share_scale)) in panels.iter().zip(share_scales).enumerate() {
        let (fade, share_scale) = (softmax.fade.load(simd), share_scale.load(simd));
        for (feature, place) in context[panel * HEAD..][..LANES].iter_mut().enumerate() {
            let gathered = sums[feature * panels.len() + panel].as_floats(simd) * share_scale * value_scales.0[feature];
            place.store(place.load(simd) * fade + gathered);
        }
    }
}

#[inline(always)]
fn divide<S: Simd>(simd: S, softmax: &Softmax, context: &mut [Floats]) -> Focus {
    let factor = f32x16::splat(simd, 1.0) / softmax.total.load(simd);
    for feature in context {
        feature.store(feature.load(simd) * factor);
    }
    let mut focus = softmax.focus;
    focus.total.store(focus.total.load(simd) * factor);
    focus.peak.store(focus.peak.load(simd) * factor);
    focus
}
