//! Vectors of any length in plain Rust.

use std::array::from_fn;

use super::Vector;

#[derive(Clone, Copy)]
pub(super) struct Emulated<const L: usize>([f64; L]);

impl<const L: usize> Emulated<L> {
    /// One function for all the arithmetic, and not inlined, keeps these kernels quick to compile.
    #[inline(never)]
    fn fused(&self, sign: f64, a: &Self, b: &Self) -> Self {
        let mut sum = *self;
        for i in 0..L {
            sum.0[i] = (sign * a.0[i]).mul_add(b.0[i], sum.0[i]);
        }
        sum
    }
}

impl<const L: usize> Vector for Emulated<L> {
    const LANES: usize = L;
    const ACCUMULATORS: usize = 12;
    const MAX_UNROLLED: usize = 0;

    #[inline(never)]
    unsafe fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    unsafe fn splat(x: f64) -> Self {
        Self([x; L])
    }

    unsafe fn load(from: *const f64) -> Self {
        Self(from.cast::<[f64; L]>().read())
    }

    unsafe fn store(self, to: *mut f64) {
        to.cast::<[f64; L]>().write(self.0);
    }

    unsafe fn add(self, b: Self) -> Self {
        self.fused(1.0, &b, &Self([1.0; L]))
    }

    unsafe fn sub(self, b: Self) -> Self {
        self.fused(-1.0, &b, &Self([1.0; L]))
    }

    unsafe fn mul(self, b: Self) -> Self {
        Self([0.0; L]).fused(1.0, &self, &b)
    }

    unsafe fn add_product(self, a: Self, b: Self) -> Self {
        self.fused(1.0, &a, &b)
    }

    unsafe fn sub_product(self, a: Self, b: Self) -> Self {
        self.fused(-1.0, &a, &b)
    }

    #[inline(never)]
    unsafe fn accumulate<const MINUS: bool>(high: &mut Self, low: &mut Self, a: Self, b: Self) {
        for i in 0..L {
            let (a, b, before) = (if MINUS { -a.0[i] } else { a.0[i] }, b.0[i], high.0[i]);
            high.0[i] = a.mul_add(b, before);
            low.0[i] += a.mul_add(b, before - high.0[i]);
        }
    }

    unsafe fn total(self) -> Self {
        Self([self.0.iter().sum(); L])
    }

    unsafe fn load_half(from: *const f64) -> Self {
        Self(from_fn(|i| *from.add(i % (L / 2))))
    }

    unsafe fn store_halves(self, low: *mut f64, high: *mut f64) {
        low.copy_from(self.0.as_ptr(), L / 2);
        high.copy_from(self.0[L / 2..].as_ptr(), L / 2);
    }

    unsafe fn halves(low: Self, high: Self) -> Self {
        Self(from_fn(|i| if i < L / 2 { low.0[i] } else { high.0[i] }))
    }

    unsafe fn swap_halves(self) -> Self {
        Self(from_fn(|i| self.0[(i + L / 2) % L]))
    }

    unsafe fn transpose(row: impl Fn(usize) -> *const f64, mut column: impl FnMut(usize, Self)) {
        let rows: [Self; L] = from_fn(|i| Self::load(row(i)));
        (0..L).for_each(|j| column(j, Self(rows.map(|row| row.0[j]))));
    }
}
