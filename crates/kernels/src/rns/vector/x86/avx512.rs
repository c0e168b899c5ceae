//! The eight lanes of AVX-512.

use std::arch::asm;
use std::arch::x86_64::*;

use crate::rns::vector::Vector;

#[derive(Clone, Copy)]
pub(crate) struct Avx512(__m512d);

impl Vector for Avx512 {
    const LANES: usize = 8;
    const ACCUMULATORS: usize = 12;

    arithmetic! {
        "avx512f", zmm_reg, _mm512_set1_pd, _mm512_loadu_pd, _mm512_storeu_pd, _mm512_add_pd, _mm512_sub_pd,
        _mm512_mul_pd, _mm512_fmadd_pd, _mm512_fnmadd_pd
    }

    #[inline(always)]
    unsafe fn total(self) -> Self {
        let sum = self.add(self.swap_halves());
        let sum = sum.add(Self(_mm512_permutex_pd::<0x4e>(sum.0)));
        sum.add(Self(_mm512_permute_pd::<0x55>(sum.0)))
    }

    #[inline(always)]
    unsafe fn load_half(from: *const f64) -> Self {
        Self(_mm512_broadcast_f64x4(_mm256_loadu_pd(from)))
    }

    #[inline(always)]
    unsafe fn store_halves(self, low: *mut f64, high: *mut f64) {
        _mm256_storeu_pd(low, _mm512_castpd512_pd256(self.0));
        _mm256_storeu_pd(high, _mm512_extractf64x4_pd::<1>(self.0));
    }

    #[inline(always)]
    unsafe fn halves(low: Self, high: Self) -> Self {
        Self(_mm512_mask_blend_pd(0xf0, low.0, high.0))
    }

    #[inline(always)]
    unsafe fn swap_halves(self) -> Self {
        Self(_mm512_shuffle_f64x2::<0x4e>(self.0, self.0))
    }

    /// Each of three rounds takes the even and the odd parts of pairs of vectors.
    #[inline(always)]
    unsafe fn transpose(row: impl Fn(usize) -> *const f64, mut column: impl FnMut(usize, Self)) {
        let [mut doubles, mut quarters] = [[_mm512_setzero_pd(); 8]; 2];
        for i in 0..4 {
            let (a, b) = (_mm512_loadu_pd(row(2 * i)), _mm512_loadu_pd(row(2 * i + 1)));
            (doubles[i], doubles[i + 4]) = (_mm512_unpacklo_pd(a, b), _mm512_unpackhi_pd(a, b));
        }
        for i in 0..4 {
            let (a, b) = (doubles[2 * i], doubles[2 * i + 1]);
            quarters[i] = _mm512_shuffle_f64x2::<0x88>(a, b);
            quarters[i + 4] = _mm512_shuffle_f64x2::<0xdd>(a, b);
        }
        for i in 0..4 {
            let (a, b) = (quarters[2 * i], quarters[2 * i + 1]);
            column(i, Self(_mm512_shuffle_f64x2::<0x88>(a, b)));
            column(i + 4, Self(_mm512_shuffle_f64x2::<0xdd>(a, b)));
        }
    }
}
