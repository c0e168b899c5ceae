//! The four lanes of AVX2.

use std::arch::asm;
use std::arch::x86_64::*;

use crate::rns::vector::Vector;

#[derive(Clone, Copy)]
pub(in crate::rns) struct Avx2(__m256d);

impl Vector for Avx2 {
    const LANES: usize = 4;
    const ACCUMULATORS: usize = 6;

    arithmetic! {
        "avx2,fma", ymm_reg, _mm256_set1_pd, _mm256_loadu_pd, _mm256_storeu_pd, _mm256_add_pd, _mm256_sub_pd,
        _mm256_mul_pd, _mm256_fmadd_pd, _mm256_fnmadd_pd
    }

    #[inline(always)]
    unsafe fn total(self) -> Self {
        let sum = self.add(self.swap_halves());
        sum.add(Self(_mm256_permute_pd::<5>(sum.0)))
    }

    #[inline(always)]
    unsafe fn load_half(from: *const f64) -> Self {
        Self(_mm256_loadu2_m128d(from, from))
    }

    #[inline(always)]
    unsafe fn store_halves(self, low: *mut f64, high: *mut f64) {
        _mm256_storeu2_m128d(high, low, self.0);
    }

    #[inline(always)]
    unsafe fn halves(low: Self, high: Self) -> Self {
        Self(_mm256_blend_pd::<0xc>(low.0, high.0))
    }

    #[inline(always)]
    unsafe fn swap_halves(self) -> Self {
        Self(_mm256_permute2f128_pd::<1>(self.0, self.0))
    }

    #[inline(always)]
    unsafe fn transpose(row: impl Fn(usize) -> *const f64, mut column: impl FnMut(usize, Self)) {
        for j in [0, 2] {
            let even = _mm256_loadu2_m128d(row(2).add(j), row(0).add(j));
            let odd = _mm256_loadu2_m128d(row(3).add(j), row(1).add(j));
            column(j, Self(_mm256_unpacklo_pd(even, odd)));
            column(j + 1, Self(_mm256_unpackhi_pd(even, odd)));
        }
    }
}
