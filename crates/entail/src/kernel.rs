//! Exact products of 8-bit matrices, by the fastest kernel for this CPU.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::Matrix;

use crate::Error;
#[cfg(target_arch = "x86_64")]
use crate::avx2;
use crate::quantise::Limits;

type Library = GemmExecutor<u8, i8, i32>;

const EIGHT_BITS: Limits = Limits { level: 127.0, lane: None, zero: 0 };
const INPUTS: Limits = Limits { zero: 128, ..EIGHT_BITS };
/// Without VNNI, x86 adds two products in 16 bits, which only 7-bit weights cannot overflow.
const SEVEN_BITS: Limits = Limits { level: 63.0, ..EIGHT_BITS };

/// A layer's weights, packed for a kernel.
pub(crate) enum Kernel {
    Library {
        packed: PackedBMatrix<i8>,
        /// What the inputs' zero point adds to each output's sum.
        offsets: Vec<i32>,
    },
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Packed),
}

impl Kernel {
    /// `quantised` gives a row of `inputs` levels for each output, within the limits that it is handed.
    pub fn new(inputs: usize, quantised: impl FnOnce(Limits) -> Vec<i8>) -> Self {
        let library = Library::new();
        #[cfg(target_arch = "x86_64")]
        if library.may_saturate() && avx2::Packed::takes(inputs) {
            return Self::Avx2(avx2::Packed::new(&quantised(avx2::WEIGHT_LIMITS), inputs));
        }
        let levels = quantised(if library.may_saturate() { SEVEN_BITS } else { EIGHT_BITS });
        let offset = |row: &[i8]| i32::from(INPUTS.zero) * row.iter().map(|&level| i32::from(level)).sum::<i32>();
        let offsets: Vec<_> = levels.chunks_exact(inputs).map(offset).collect();
        let packed = library.prepack_b(Matrix::from_data([offsets.len(), inputs], &levels[..]).transposed());
        Self::Library { packed, offsets }
    }

    pub fn input_limits(&self) -> Limits {
        match self {
            Self::Library { .. } => INPUTS,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => avx2::INPUT_LIMITS,
        }
    }

    /// Each row's product with each output's weights.
    pub fn multiply(&self, levels: &[u8], inputs: usize) -> Result<Vec<i32>, Error> {
        match self {
            Self::Library { packed, offsets } => {
                let count = levels.len() / inputs;
                let mut sums = vec![0; count * offsets.len()];
                let rows = GemmInputA::Unpacked(Matrix::from_data([count, inputs], levels));
                Library::new().gemm(&mut sums, rows, GemmInputB::Packed(packed), GemmOptions::default())?;
                for row in sums.chunks_exact_mut(offsets.len()) {
                    row.iter_mut().zip(offsets).for_each(|(sum, offset)| *sum -= offset);
                }
                Ok(sums)
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(packed) => Ok(packed.multiply(levels)),
        }
    }
}
