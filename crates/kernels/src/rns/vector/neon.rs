//! The vectors of 64-bit Arm.

use std::arch::aarch64::*;
use std::arch::asm;

use super::Vector;

/// The body of [`Vector::accumulate`], for one kind of FMA and some lanes of the first factor.
macro_rules! accumulate {
    ($fma:literal, $lanes:literal, $high:ident, $low:ident, $a:expr, $b:ident) => {
        asm!(
            "mov {lost:v}.16b, {high:v}.16b",
            concat!($fma, " {high:v}.2d, {b:v}.2d, {a:v}.", $lanes),
            "fsub {lost:v}.2d, {lost:v}.2d, {high:v}.2d",
            concat!($fma, " {lost:v}.2d, {b:v}.2d, {a:v}.", $lanes),
            "fadd {low:v}.2d, {low:v}.2d, {lost:v}.2d",
            high = inout(vreg) $high.0,
            low = inout(vreg) $low.0,
            lost = out(vreg) _,
            a = in(vreg) $a,
            b = in(vreg) $b.0,
            options(nomem, nostack, preserves_flags),
        )
    };
}

#[derive(Clone, Copy)]
pub(super) struct Neon(float64x2_t);

impl Vector for Neon {
    const LANES: usize = 2;
    const ACCUMULATORS: usize = 12;

    #[target_feature(enable = "neon")]
    #[inline(never)]
    unsafe fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    unsafe fn splat(x: f64) -> Self {
        Self(vdupq_n_f64(x))
    }

    #[inline(always)]
    unsafe fn load(from: *const f64) -> Self {
        Self(vld1q_f64(from))
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut f64) {
        vst1q_f64(to, self.0);
    }

    #[inline(always)]
    unsafe fn add(self, b: Self) -> Self {
        Self(vaddq_f64(self.0, b.0))
    }

    #[inline(always)]
    unsafe fn sub(self, b: Self) -> Self {
        Self(vsubq_f64(self.0, b.0))
    }

    #[inline(always)]
    unsafe fn mul(self, b: Self) -> Self {
        Self(vmulq_f64(self.0, b.0))
    }

    #[inline(always)]
    unsafe fn add_product(self, a: Self, b: Self) -> Self {
        Self(vfmaq_f64(self.0, a.0, b.0))
    }

    #[inline(always)]
    unsafe fn sub_product(self, a: Self, b: Self) -> Self {
        Self(vfmsq_f64(self.0, a.0, b.0))
    }

    #[inline(always)]
    unsafe fn total(self) -> Self {
        Self(vpaddq_f64(self.0, self.0))
    }

    #[inline(always)]
    unsafe fn load_half(from: *const f64) -> Self {
        Self(vld1q_dup_f64(from))
    }

    #[inline(always)]
    unsafe fn store_halves(self, low: *mut f64, high: *mut f64) {
        vst1q_lane_f64::<0>(low, self.0);
        vst1q_lane_f64::<1>(high, self.0);
    }

    #[inline(always)]
    unsafe fn halves(low: Self, high: Self) -> Self {
        Self(vcopyq_laneq_f64::<1, 1>(low.0, high.0))
    }

    #[inline(always)]
    unsafe fn swap_halves(self) -> Self {
        Self(vextq_f64::<1>(self.0, self.0))
    }

    #[inline(always)]
    unsafe fn transpose(row: impl Fn(usize) -> *const f64, mut column: impl FnMut(usize, Self)) {
        let (a, b) = (vld1q_f64(row(0)), vld1q_f64(row(1)));
        column(0, Self(vzip1q_f64(a, b)));
        column(1, Self(vzip2q_f64(a, b)));
    }

    #[inline(always)]
    unsafe fn accumulate<const MINUS: bool>(high: &mut Self, low: &mut Self, a: Self, b: Self) {
        match MINUS {
            true => accumulate!("fmls", "2d", high, low, a.0, b),
            false => accumulate!("fmla", "2d", high, low, a.0, b),
        }
    }

    /// An FMA can take one factor from a single lane, and loading that needs no vector unit.
    #[inline(always)]
    unsafe fn accumulate_multiple(high: &mut Self, low: &mut Self, a: f64, b: Self) {
        accumulate!("fmla", "d[0]", high, low, a, b);
    }
}
