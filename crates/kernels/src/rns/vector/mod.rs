//! The vectors of doubles over which the kernels are written, and the choice among them at run time.

#![allow(unsafe_op_in_unsafe_fn)]

mod emulated;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

/// No vector has more lanes.
pub const MAX_LANES: usize = 8;

/// The vector instructions that run the kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// 4 lanes, on x86-64 with AVX2 and FMA.
    Avx2,
    /// 8 lanes, on x86-64 with AVX-512.
    Avx512,
    /// 2 lanes, on 64-bit Arm.
    Neon,
    /// The layouts and tiles of [`Neon`](Self::Neon) in plain Rust, for tests on any CPU.
    Emulated2,
    /// Likewise those of [`Avx512`](Self::Avx512).
    Emulated8,
}

impl Unit {
    /// The doubles in a vector.
    pub fn lanes(self) -> usize {
        match self {
            Self::Neon | Self::Emulated2 => 2,
            Self::Avx2 => 4,
            Self::Avx512 | Self::Emulated8 => 8,
        }
    }

    /// Whether this CPU has the instructions, and we can set its rounding mode.
    pub fn is_supported(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Self::Avx2.is_supported() && is_x86_feature_detected!("avx512f"),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => std::arch::is_aarch64_feature_detected!("neon"),
            _ => matches!(self, Self::Emulated2 | Self::Emulated8),
        }
    }

    /// Calls a kernel on the vectors of this unit.
    ///
    /// # Safety
    /// The unit must be supported, and the kernel's own conditions must hold.
    #[inline(always)]
    pub(super) unsafe fn call(self, kernel: impl Kernel) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => kernel.call::<x86::Avx2>(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => kernel.call::<x86::Avx512>(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => kernel.call::<neon::Neon>(),
            Self::Emulated2 => kernel.call::<emulated::Emulated<2>>(),
            Self::Emulated8 => kernel.call::<emulated::Emulated<8>>(),
            _ => unreachable!("the unit is supported"),
        }
    }
}

/// Work that is generic over the vectors.
pub(super) trait Kernel {
    unsafe fn call<V: Vector>(self);
}

/// A vector of doubles. Each operation rounds once, to nearest.
///
/// # Safety
/// Every method needs a CPU with the type's instructions, and pointers that reach a whole vector.
pub(crate) trait Vector: Copy {
    const LANES: usize;
    /// How many [`Accumulator`](super::shape::Accumulator)s fit the registers beside their operands.
    const ACCUMULATORS: usize;
    /// The kernels are compiled again for each common number of channels up to this one.
    const MAX_UNROLLED: usize = usize::MAX;

    /// Runs `work` in a function of its own that may use the type's instructions. The closure, and all
    /// that it calls, must be `#[inline(always)]` to become part of that function.
    unsafe fn enter<T>(work: impl FnOnce() -> T) -> T;

    unsafe fn splat(x: f64) -> Self;
    unsafe fn load(from: *const f64) -> Self;
    unsafe fn store(self, to: *mut f64);
    unsafe fn add(self, b: Self) -> Self;
    unsafe fn sub(self, b: Self) -> Self;
    unsafe fn mul(self, b: Self) -> Self;

    /// self + a b.
    unsafe fn add_product(self, a: Self, b: Self) -> Self;

    /// self - a b.
    unsafe fn sub_product(self, a: Self, b: Self) -> Self;

    /// The sum of the lanes, in each lane.
    unsafe fn total(self) -> Self;

    /// Half a vector from memory, in both halves.
    unsafe fn load_half(from: *const f64) -> Self;
    unsafe fn store_halves(self, low: *mut f64, high: *mut f64);

    /// The low half of one vector and the high half of another.
    unsafe fn halves(low: Self, high: Self) -> Self;
    unsafe fn swap_halves(self) -> Self;

    /// Hands each column of a square matrix to `column`. `row` says where each row begins.
    unsafe fn transpose(row: impl Fn(usize) -> *const f64, column: impl FnMut(usize, Self));

    /// Adds a b to `high`, or subtracts it, and adds to `low` what the rounding lost.
    ///
    /// The real units do this in assembly, because LLVM would put off the additions and spill their operands.
    unsafe fn accumulate<const MINUS: bool>(high: &mut Self, low: &mut Self, a: Self, b: Self);

    /// Likewise adds the product of one double with each lane.
    #[inline(always)]
    unsafe fn accumulate_multiple(high: &mut Self, low: &mut Self, a: f64, b: Self) {
        Self::accumulate::<false>(high, low, Self::splat(a), b);
    }
}
