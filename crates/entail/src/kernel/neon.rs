//! The kernel for Arm with the dot-product extension.

use std::arch::aarch64::{int32x4_t, vdupq_n_s32};
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::{cast, cast_ref};

use super::Factors;
use crate::lanes::{LANES, Words};

/// The outputs whose weights for one step fill a register.
const OUTPUTS: usize = 4;

type Quarters = [int32x4_t; 4];

/// Proof that the CPU has these instructions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("dotprod").then_some(Self(()))
    }

    pub fn multiply(self, factors: Factors, sums: &mut [Words]) {
        // SAFETY: only `detect` makes a `Neon`, and it found the feature that the function needs.
        #[expect(unsafe_code)]
        unsafe {
            multiply(factors, sums);
        }
    }
}

#[target_feature(enable = "neon,dotprod")]
fn multiply(factors: Factors, sums: &mut [Words]) {
    let panels = factors.panels();
    for (panel, inputs) in factors.inputs.chunks_exact(factors.weights.len()).enumerate() {
        for group in 0..LANES / OUTPUTS {
            let mut tile = factors.offsets[0].0.as_chunks::<OUTPUTS>().0[group].map(|offset| [vdupq_n_s32(offset); 4]);
            for (inputs, weights) in inputs.iter().zip(factors.weights) {
                let weights = cast_ref::<_, Quarters>(weights)[group];
                for (quarter, &inputs) in cast_ref::<_, Quarters>(inputs).iter().enumerate() {
                    tile[0][quarter] = add_products::<0>(tile[0][quarter], inputs, weights);
                    tile[1][quarter] = add_products::<1>(tile[1][quarter], inputs, weights);
                    tile[2][quarter] = add_products::<2>(tile[2][quarter], inputs, weights);
                    tile[3][quarter] = add_products::<3>(tile[3][quarter], inputs, weights);
                }
            }
            for (output, sum) in tile.into_iter().enumerate() {
                sums[(group * OUTPUTS + output) * panels + panel] = cast(sum);
            }
        }
    }
}

/// Adds to each sum the products of its four inputs with the four weights of one output. The intrinsic is not stable.
#[target_feature(enable = "neon,dotprod")]
#[inline]
fn add_products<const OUTPUT: usize>(mut sums: int32x4_t, inputs: int32x4_t, weights: int32x4_t) -> int32x4_t {
    // SAFETY: the instruction touches only these registers, and the function requires its feature.
    #[expect(unsafe_code)]
    unsafe {
        asm!(
            "sdot {sums:v}.4s, {inputs:v}.16b, {weights:v}.4b[{output}]",
            sums = inout(vreg) sums,
            inputs = in(vreg) inputs,
            weights = in(vreg) weights,
            output = const OUTPUT,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}
