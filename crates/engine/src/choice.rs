//! The back ends by name, and which of them this CPU runs.

use std::sync::OnceLock;

use num_bigint::BigUint;
use pairwright_kernels::montgomery;
use pairwright_kernels::rns::Unit;

use crate::backend::Arithmetic;
use crate::{rns, scalar, self_check};

/// A family of kernels. Values never depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// 64-bit limbs in plain Rust.
    Portable,
    /// 64-bit limbs on x86-64 with BMI2 and ADX.
    Mulx,
    /// A residue number system on x86-64 with AVX2 and FMA.
    Avx2,
    /// A residue number system on x86-64 with AVX-512.
    Avx512,
    /// A residue number system on 64-bit Arm.
    Neon,
    /// The kernels of `Neon` on vectors in plain Rust, for tests on any CPU. It is slow.
    #[doc(hidden)]
    Emulated2,
    /// Likewise those of `Avx512`.
    #[doc(hidden)]
    Emulated8,
}

/// The back ends for real work, the plainest first.
const REAL: [Backend; 5] = [Backend::Portable, Backend::Mulx, Backend::Avx2, Backend::Avx512, Backend::Neon];

impl Backend {
    /// The first three back ends, the slowest first. [`supported`](Self::supported) may list others too.
    pub const ALL: [Self; 3] = [Self::Portable, Self::Mulx, Self::Avx2];

    /// The back ends that only tests use.
    #[doc(hidden)]
    pub const EMULATED: [Self; 2] = [Self::Emulated2, Self::Emulated8];

    /// The name that `PAIRWRIGHT_BACKEND` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Mulx => "mulx",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Emulated2 => "emulated2",
            Self::Emulated8 => "emulated8",
        }
    }

    /// The back ends that this CPU runs, the plainest first.
    pub fn supported() -> impl DoubleEndedIterator<Item = Self> {
        REAL.into_iter().filter(|backend| backend.is_supported())
    }

    /// The default on this CPU.
    #[doc(hidden)]
    pub fn fastest() -> Option<Self> {
        REAL.into_iter()
            .rfind(|&backend| (backend != Self::Avx512 || prefers_avx512()) && backend.is_supported())
    }

    /// The back end of this name, in either case, if this CPU runs it.
    #[doc(hidden)]
    pub fn named(name: &str) -> Option<Self> {
        let is_named = |backend: &Self| backend.name().eq_ignore_ascii_case(name);
        REAL.into_iter().chain(Self::EMULATED).find(is_named).filter(|backend| backend.is_supported())
    }

    /// Whether this CPU has the instructions, and gets a known answer right with them.
    pub fn is_supported(self) -> bool {
        static VERDICTS: [OnceLock<bool>; REAL.len() + Backend::EMULATED.len()] =
            [const { OnceLock::new() }; _];
        *VERDICTS[self as usize].get_or_init(|| {
            let has_instructions =
                self.unit().map_or(self == Self::Portable || montgomery::has_mulx(), Unit::is_supported);
            has_instructions && self_check::passes(self.unit(), |p| self.arithmetic(p, 1))
        })
    }

    /// Whether fields of small characteristic may use the CPU's vector instructions.
    pub(crate) fn has_vectors(self) -> bool {
        matches!(self, Self::Avx2 | Self::Avx512 | Self::Neon)
    }

    /// The arithmetic for an odd prime, sized for sums of `terms` products.
    pub(crate) fn arithmetic(self, p: &BigUint, terms: usize) -> Box<dyn Arithmetic> {
        match self.unit() {
            Some(unit) => rns::arithmetic(p, terms, unit),
            None => scalar::arithmetic(p, self == Self::Mulx),
        }
    }

    pub(crate) fn unit(self) -> Option<Unit> {
        match self {
            Self::Portable | Self::Mulx => None,
            Self::Avx2 => Some(Unit::Avx2),
            Self::Avx512 => Some(Unit::Avx512),
            Self::Neon => Some(Unit::Neon),
            Self::Emulated2 => Some(Unit::Emulated2),
            Self::Emulated8 => Some(Unit::Emulated8),
        }
    }
}

/// Whether the core has IFMA and runs whole vectors, as does Zen 5, where AVX-512 wins at all but toy sizes. Zen 4 runs
/// each vector as two halves, so spare lanes cost time. SSE4a tells it from Intel's cores, and VP2INTERSECT from Zen 5.
fn prefers_avx512() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512ifma")
        && (!is_x86_feature_detected!("sse4a") || is_x86_feature_detected!("avx512vp2intersect"));
    #[cfg(not(target_arch = "x86_64"))]
    false
}
