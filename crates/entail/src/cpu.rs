//! The instructions that the encoder runs on, chosen at run time.

use fearless_simd::Level;

use crate::kernel::Kernel;

/// A set of instructions that this machine has. All sets give the same scores.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    pub(crate) floats: Level,
    pub(crate) kernel: Kernel,
}

impl Cpu {
    /// The fastest set.
    pub fn best() -> Self {
        Self::available()[0]
    }

    /// Every set, from the fastest to the one that all machines have.
    pub fn available() -> Vec<Self> {
        Kernel::available().into_iter().map(|kernel| Self { floats: kernel.floats(), kernel }).collect()
    }

    /// `vnni`, `avx2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        self.kernel.name()
    }
}

/// `vectorised!(cpu, step(a, b))` calls `step(simd, a, b)`, compiled for that CPU. `step` must be `#[inline(always)]`.
macro_rules! vectorised {
    ($cpu:expr, $step:ident($($argument:expr),* $(,)?)) => {
        fearless_simd::dispatch!($cpu.floats, simd => $step(simd, $($argument),*))
    };
}
pub(crate) use vectorised;
