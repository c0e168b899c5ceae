//! Eight signed words, in a register of AVX-512 or in plain Rust.

#![allow(unsafe_op_in_unsafe_fn)]

use std::array::from_fn;

pub const LANES: usize = 8;

/// The bits of a digit.
pub const W: usize = 52;
pub const MASK: u64 = (1 << W) - 1;

/// Sums and products wrap around.
///
/// # Safety
/// The unsafe methods need a processor on which the type [is supported](Self::is_supported).
pub trait Vector: Copy + Send + Sync + 'static {
    /// Which numbers of digits have kernels, as a set of bits.
    const SIZES: u32 = u32::MAX;

    fn is_supported() -> bool;

    /// Runs `work` in a function of its own that may use the type's instructions. The closure, and all
    /// that it calls, must be `#[inline(always)]` to become part of that function.
    unsafe fn enter<T>(work: impl FnOnce() -> T) -> T;

    unsafe fn splat(word: u64) -> Self;

    /// At most eight words, in the first lanes.
    unsafe fn load(words: &[u64]) -> Self;
    unsafe fn store(self, words: &mut [u64]);
    unsafe fn transpose(rows: [Self; LANES]) -> [Self; LANES];

    unsafe fn add(self, b: Self) -> Self;
    unsafe fn sub(self, b: Self) -> Self;
    unsafe fn mul(self, b: Self) -> Self;

    /// Subtracts b in the lanes where `sign` is negative.
    unsafe fn sub_where_negative(self, sign: Self, b: Self) -> Self;

    /// The low 52 bits, and what lies above them.
    unsafe fn digit(self) -> Self;
    unsafe fn carry(self) -> Self;

    /// The low 52 bits, as a signed number.
    unsafe fn signed_digit(self) -> Self;

    /// Adds the low or the high digit of the product of the low digits of a and b.
    unsafe fn add_low(self, a: Self, b: Self) -> Self;
    unsafe fn add_high(self, a: Self, b: Self) -> Self;

    /// x c + y d, computed in doubles and rounded to the nearest integer.
    unsafe fn estimate(x: Self, y: Self, factors: [f64; 2]) -> Self;
}

#[cfg(target_arch = "x86_64")]
pub use std::arch::x86_64::__m512i as Avx512;

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{LANES, MASK, Vector, W};

    /// A mask of as many lanes as there are words, which keeps a load or a store within them.
    #[inline(always)]
    fn first_lanes(words: &[u64]) -> u8 {
        ((1u32 << words.len().min(LANES)) - 1) as u8
    }

    impl Vector for __m512i {
        fn is_supported() -> bool {
            is_x86_feature_detected!("avx512ifma") && is_x86_feature_detected!("avx512dq")
        }

        #[target_feature(enable = "avx512ifma,avx512dq")]
        #[inline(never)]
        unsafe fn enter<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        #[inline(always)]
        unsafe fn splat(word: u64) -> Self {
            _mm512_set1_epi64(word as i64)
        }

        #[inline(always)]
        unsafe fn load(words: &[u64]) -> Self {
            _mm512_maskz_loadu_epi64(first_lanes(words), words.as_ptr().cast())
        }

        #[inline(always)]
        unsafe fn store(self, words: &mut [u64]) {
            _mm512_mask_storeu_epi64(words.as_mut_ptr().cast(), first_lanes(words), self);
        }

        #[inline(always)]
        unsafe fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
            let mut columns = rows;
            <crate::rns::Avx512 as crate::rns::Vector>::transpose(
                #[inline(always)]
                |i| std::ptr::from_ref(&rows[i]).cast(),
                #[inline(always)]
                |j, column| crate::rns::Vector::store(column, std::ptr::from_mut(&mut columns[j]).cast()),
            );
            columns
        }

        #[inline(always)]
        unsafe fn add(self, b: Self) -> Self {
            _mm512_add_epi64(self, b)
        }

        #[inline(always)]
        unsafe fn sub(self, b: Self) -> Self {
            _mm512_sub_epi64(self, b)
        }

        #[inline(always)]
        unsafe fn mul(self, b: Self) -> Self {
            _mm512_mullo_epi64(self, b)
        }

        #[inline(always)]
        unsafe fn sub_where_negative(self, sign: Self, b: Self) -> Self {
            _mm512_mask_sub_epi64(self, _mm512_movepi64_mask(sign), self, b)
        }

        #[inline(always)]
        unsafe fn digit(self) -> Self {
            _mm512_and_si512(self, Self::splat(MASK))
        }

        #[inline(always)]
        unsafe fn carry(self) -> Self {
            _mm512_srai_epi64::<{ W as u32 }>(self)
        }

        #[inline(always)]
        unsafe fn signed_digit(self) -> Self {
            _mm512_srai_epi64::<{ 64 - W as u32 }>(_mm512_slli_epi64::<{ 64 - W as u32 }>(self))
        }

        #[inline(always)]
        unsafe fn add_low(self, a: Self, b: Self) -> Self {
            _mm512_madd52lo_epu64(self, a, b)
        }

        #[inline(always)]
        unsafe fn add_high(self, a: Self, b: Self) -> Self {
            _mm512_madd52hi_epu64(self, a, b)
        }

        #[inline(always)]
        unsafe fn estimate(x: Self, y: Self, [c, d]: [f64; 2]) -> Self {
            let second = _mm512_mul_pd(_mm512_cvtepi64_pd(y), _mm512_set1_pd(d));
            let sum = _mm512_fmadd_pd(_mm512_cvtepi64_pd(x), _mm512_set1_pd(c), second);
            _mm512_cvt_roundpd_epi64::<{ _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC }>(sum)
        }
    }
}

/// The same operations for tests on any processor. They are slow.
#[derive(Clone, Copy)]
pub struct Emulated([i64; LANES]);

/// Methods that work on each lane by itself. They are not inlined, which keeps the kernels quick to compile.
macro_rules! lanewise {
    ($($name:ident($first:ident $(, $other:ident)*) = $lane:expr;)*) => {$(
        #[inline(never)]
        unsafe fn $name(self $(, $other: Self)*) -> Self {
            Self(from_fn(|i| {
                let $first = self.0[i];
                $(let $other = $other.0[i];)*
                $lane
            }))
        }
    )*};
}

fn product(a: i64, b: i64) -> u128 {
    u128::from(a as u64 & MASK) * u128::from(b as u64 & MASK)
}

impl Vector for Emulated {
    /// A row of these fills less than a vector, just one, and more.
    const SIZES: u32 = 1 << 5 | 1 << 8 | 1 << 9;

    fn is_supported() -> bool {
        true
    }

    unsafe fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(never)]
    unsafe fn splat(word: u64) -> Self {
        Self([word as i64; LANES])
    }

    #[inline(never)]
    unsafe fn load(words: &[u64]) -> Self {
        Self(from_fn(|i| words.get(i).map_or(0, |&word| word as i64)))
    }

    #[inline(never)]
    unsafe fn store(self, words: &mut [u64]) {
        words.iter_mut().zip(self.0).for_each(|(word, lane)| *word = lane as u64);
    }

    #[inline(never)]
    unsafe fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
        from_fn(|j| Self(rows.map(|row| row.0[j])))
    }

    lanewise! {
        add(x, b) = x.wrapping_add(b);
        sub(x, b) = x.wrapping_sub(b);
        mul(x, b) = x.wrapping_mul(b);
        sub_where_negative(x, sign, b) = x.wrapping_sub(sign >> 63 & b);
        digit(x) = x & MASK as i64;
        carry(x) = x >> W;
        signed_digit(x) = x << (64 - W) >> (64 - W);
        add_low(x, a, b) = x.wrapping_add(product(a, b) as i64 & MASK as i64);
        add_high(x, a, b) = x.wrapping_add((product(a, b) >> W) as i64);
    }

    #[inline(never)]
    unsafe fn estimate(x: Self, y: Self, [c, d]: [f64; 2]) -> Self {
        Self(from_fn(|i| (x.0[i] as f64).mul_add(c, y.0[i] as f64 * d).round_ties_even() as i64))
    }
}
