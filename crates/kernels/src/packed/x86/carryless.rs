//! Blocks over F_2 for `pclmulqdq`.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::divsteps;
use crate::packed::barrett::Multiply;
use crate::packed::block::Block;
use crate::packed::euclid::Modulus;

/// 128 digits of F_2.
#[derive(Clone, Copy)]
#[repr(C, packed(8))]
pub(super) struct Carryless(pub __m128i);

impl Carryless {
    #[inline(always)]
    const fn from_bits(bits: u128) -> Self {
        // SAFETY: any 128 bits are valid for both types.
        unsafe { transmute(bits) }
    }

    #[inline(always)]
    fn bits(self) -> u128 {
        // SAFETY: any 128 bits are valid for both types.
        unsafe { transmute(self) }
    }
}

/// low + t^64 middle + t^128 high.
#[inline]
#[target_feature(enable = "sse2")]
fn join(low: __m128i, middle: __m128i, high: __m128i) -> [Carryless; 2] {
    let (up, down) = (_mm_slli_si128::<8>(middle), _mm_srli_si128::<8>(middle));
    [Carryless(_mm_xor_si128(low, up)), Carryless(_mm_xor_si128(high, down))]
}

// SAFETY: two words, packed to their alignment.
unsafe impl Block for Carryless {
    const P: u8 = 2;
    const DIGITS: usize = 128;
    const ZERO: Self = Self::from_bits(0);

    fn digit(&self, index: usize) -> u8 {
        (self.bits() >> index & 1) as u8
    }

    fn put_digit(&mut self, index: usize, digit: u8) {
        *self = Self::from_bits(self.bits() | u128::from(digit) << index);
    }

    fn length(self) -> usize {
        128 - self.bits().leading_zeros() as usize
    }

    fn shifted(self, below: Self, shift: usize) -> Self {
        Self::from_bits(self.bits() << shift | below.bits() >> 1 >> (127 - shift))
    }

    #[inline(always)]
    fn accumulate(self, _: u16, x: Self) -> Self {
        // SAFETY: SSE2 is part of x86-64.
        Carryless(unsafe { _mm_xor_si128(self.0, x.0) })
    }
}

impl Multiply for Carryless {
    /// Karatsuba's method on the halves of each block.
    #[inline(always)]
    fn convolve(a: &[Self], b: &[Self]) -> [Self; 2] {
        // SAFETY: the CPU has the instructions; see the parent module.
        unsafe {
            let [mut low, mut middle, mut high] = [_mm_setzero_si128(); 3];
            for i in 0..a.len() {
                let (a, b) = (a[i].0, b[a.len() - 1 - i].0);
                let a_sum = _mm_xor_si128(a, _mm_shuffle_epi32::<0x4e>(a));
                let b_sum = _mm_xor_si128(b, _mm_shuffle_epi32::<0x4e>(b));
                low = _mm_xor_si128(low, _mm_clmulepi64_si128::<0x00>(a, b));
                high = _mm_xor_si128(high, _mm_clmulepi64_si128::<0x11>(a, b));
                middle = _mm_xor_si128(middle, _mm_clmulepi64_si128::<0x00>(a_sum, b_sum));
            }
            join(low, _mm_xor_si128(middle, _mm_xor_si128(low, high)), high)
        }
    }

    #[inline(always)]
    fn times_short(self, short: Self) -> [Self; 2] {
        // SAFETY: the CPU has the instructions; see the parent module.
        unsafe {
            let low = _mm_clmulepi64_si128::<0x00>(self.0, short.0);
            join(low, _mm_clmulepi64_si128::<0x01>(self.0, short.0), _mm_setzero_si128())
        }
    }

    #[inline(always)]
    fn spread(self, part: usize) -> Self {
        // SAFETY: the CPU has the instructions; see the parent module.
        Carryless(unsafe {
            match part {
                0 => _mm_clmulepi64_si128::<0x00>(self.0, self.0),
                _ => _mm_clmulepi64_si128::<0x11>(self.0, self.0),
            }
        })
    }

    #[inline(always)]
    fn invert(modulus: &Modulus<Self>, out: &mut [Self], a: &[Self], scratch: &mut [Self]) {
        // SAFETY: the CPU has the instructions; see the parent module.
        unsafe { divsteps::invert(modulus, out, a, scratch) }
    }
}
