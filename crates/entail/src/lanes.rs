//! The layout of all numbers in the encoder.
//!
//! A *panel* is a slice with one vector for each feature, whose 16 lanes belong to 16 tokens, or to 16 outputs of a
//! layer. So sums and maxima over features never cross lanes, and every CPU takes them in the same order. With exact
//! integer products and no fused multiplication, that makes the scores the same on every CPU, to the bit.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

pub(crate) const LANES: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Floats(pub [f32; LANES]);

/// In each lane, one sum, or the 8-bit levels of four features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Words(pub [i32; LANES]);

impl Floats {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: f32x16<S>) {
        values.store_array(&mut self.0);
    }
}

impl Words {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i32x16<S> {
        i32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn as_floats<S: Simd>(&self, simd: S) -> f32x16<S> {
        simd.cvt_f32_i32x16(self.load(simd))
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: i32x16<S>) {
        values.store_array(&mut self.0);
    }
}

pub(crate) fn zeros<T: Default + Clone>(count: usize) -> Vec<T> {
    vec![T::default(); count]
}

/// Writes the features of one token into panels of `width`.
pub(crate) fn set_row(panels: &mut [Floats], width: usize, token: usize, row: &[f32]) {
    for (feature, &value) in panels[token / LANES * width..][..width].iter_mut().zip(row) {
        feature.0[token % LANES] = value;
    }
}

/// The features of one token in panels of `width`.
pub(crate) fn row(panels: &[Floats], width: usize, token: usize) -> impl Iterator<Item = f32> {
    panels[token / LANES * width..][..width].iter().map(move |feature| feature.0[token % LANES])
}
