//! A layout as the kernels see it: with its vectors as a type, and its sizes as constants where they are common.

#![allow(unsafe_op_in_unsafe_fn)]

use std::marker::PhantomData;

use super::layout::{Layout, padded, row};
use super::vector::{Kernel, Vector};

/// `N` is the number of channels in a base, or 0 to read it from the layout.
///
/// # Safety
/// The methods need a CPU with the instructions of `V`, and positions within their tables.
#[derive(Clone, Copy)]
pub(super) struct Shape<V, const N: usize, const BATCH: bool> {
    n: usize,
    moduli: *const f64,
    rounder: f64,
    vector: PhantomData<V>,
}

/// Work that is generic over the shape.
pub(super) trait Shaped {
    unsafe fn call<V: Vector, const N: usize, const BATCH: bool>(self, shape: Shape<V, N, BATCH>);
}

impl Layout {
    /// Calls a kernel with the shape of this layout.
    ///
    /// # Safety
    /// The kernel's conditions must hold.
    #[inline(always)]
    pub(super) unsafe fn call(&self, kernel: impl Shaped) {
        struct Choice<'a, K>(&'a Layout, K);

        impl<K: Shaped> Kernel for Choice<'_, K> {
            #[inline(always)]
            unsafe fn call<V: Vector>(self) {
                let Self(layout, kernel) = self;
                macro_rules! unrolled {
                    ($batch:literal, $($n:literal)*) => {
                        match layout.n {
                            $($n if const { $n <= V::MAX_UNROLLED } => kernel.call(Shape::<V, $n, $batch>::new(layout)),)*
                            _ => kernel.call(Shape::<V, 0, $batch>::new(layout)),
                        }
                    };
                }
                // Constant sizes save up to a third of the time, the more the smaller they are. These serve
                // fields of up to 768 bits, and those of 1024.
                if layout.batch {
                    unrolled!(true, 4 5 6 7 8 10)
                } else {
                    unrolled!(false, 3 4 5 6 7 8 9 10 11 12 13 14 15 16 22)
                }
            }
        }
        // A layout exists only for a unit that is supported.
        self.unit.call(Choice(self, kernel));
    }
}

impl<V: Vector, const N: usize, const BATCH: bool> Shape<V, N, BATCH> {
    /// The channels in a vector.
    pub const SPAN: usize = if BATCH { 1 } else { V::LANES };

    #[inline(always)]
    pub fn new(layout: &Layout) -> Self {
        Self { n: layout.n, moduli: layout.moduli.as_ptr(), rounder: layout.rounder, vector: PhantomData }
    }

    /// The shape in which vector `v` has the moduli of vector `vectors + v`.
    #[inline(always)]
    pub fn after(self, vectors: usize) -> Self {
        Self { moduli: self.moduli.wrapping_add(Self::SPAN * vectors), ..self }
    }

    /// The channels in a base.
    #[inline(always)]
    pub fn channels(self) -> usize {
        if N == 0 { self.n } else { N }
    }

    /// The vectors in a slot.
    #[inline(always)]
    pub fn vectors(self) -> usize {
        padded(self.channels(), Self::SPAN) / Self::SPAN
    }

    /// The vectors that hold one base: the first ones of a slot for A, and the last ones for B.
    #[inline(always)]
    pub fn half(self) -> usize {
        self.channels().div_ceil(Self::SPAN)
    }

    /// How many of those hold nothing of the other base.
    #[inline(always)]
    pub fn whole(self) -> usize {
        self.vectors() / 2
    }

    /// Whether each base has half of the middle vector, its tail.
    #[inline(always)]
    pub fn has_tail(self) -> bool {
        self.vectors() % 2 == 1
    }

    /// The position in a slot of the tail of base B, or else of A.
    #[inline(always)]
    pub fn tail(self, of_b: bool) -> usize {
        V::LANES * self.whole() + if of_b { V::LANES / 2 } else { 0 }
    }

    /// The position of the first residue of base B among those of a slot.
    #[inline(always)]
    pub fn base_b(self) -> usize {
        self.vectors() * Self::SPAN - self.channels()
    }

    /// Vector `v` of some constants.
    #[inline(always)]
    pub unsafe fn constant(self, constants: *const f64, v: usize) -> V {
        if BATCH { V::splat(*constants.add(v)) } else { V::load(constants.add(V::LANES * v)) }
    }

    #[inline(always)]
    unsafe fn modulus(self, row: usize, v: usize) -> V {
        self.constant(self.moduli, row * self.vectors() + v)
    }

    /// An empty sum for vector `v` of a slot, with the bias that lies this many bytes after that for s = w.
    #[inline(always)]
    pub unsafe fn accumulator(self, bias: usize, v: usize) -> Accumulator<V> {
        Accumulator {
            high: self.constant(self.moduli.byte_add(bias), row::BIASES * self.vectors() + v),
            low: V::splat(0.0),
        }
    }

    /// The folded residue of a sum with s = w.
    #[inline(always)]
    pub unsafe fn finish(self, sum: Accumulator<V>, v: usize) -> V {
        sum.residue(self.modulus(row::PRIMES, v), self.modulus(row::RECIPROCALS, v))
    }

    /// An empty sum for two tails side by side.
    #[inline(always)]
    pub unsafe fn tail_accumulator(self, of_b: bool) -> Accumulator<V> {
        Accumulator { high: self.tail_modulus(row::BIASES, of_b), low: V::splat(0.0) }
    }

    /// Its folded residue.
    #[inline(always)]
    pub unsafe fn finish_tail(self, sum: Accumulator<V>, of_b: bool) -> V {
        sum.residue(self.tail_modulus(row::PRIMES, of_b), self.tail_modulus(row::RECIPROCALS, of_b))
    }

    #[inline(always)]
    unsafe fn tail_modulus(self, row: usize, of_b: bool) -> V {
        match self.has_tail() {
            true => V::load_half(self.moduli.add(V::LANES * row * self.vectors() + self.tail(of_b))),
            false => V::splat(0.0),
        }
    }

    /// The folded residue of a sum with a larger s, where the quotient is a coarser integer and a fold must follow.
    #[inline(always)]
    pub unsafe fn finish_coarse(self, Accumulator { high, low }: Accumulator<V>, v: usize) -> V {
        let quotient = high.mul(self.modulus(row::RECIPROCALS, v));
        self.fold(high.sub_product(quotient, self.modulus(row::PRIMES, v)).add(low), v)
    }

    /// Subtracts m times the integer nearest to x / 2^w.
    #[inline(always)]
    pub unsafe fn fold(self, x: V, v: usize) -> V {
        x.sub_product(self.round(x), self.modulus(row::SCALED, v))
    }

    /// The multiple of 2^w that is nearest to x.
    #[inline(always)]
    pub unsafe fn round(self, x: V) -> V {
        x.add(V::splat(self.rounder)).sub(V::splat(self.rounder))
    }
}

/// The exact sum of products in each lane of a vector.
///
/// The bias in `high` rounds each product to a multiple of 2^s, and a second FMA recovers what was lost.
#[derive(Clone, Copy)]
pub(super) struct Accumulator<V> {
    high: V,
    low: V,
}

impl<V: Vector> Accumulator<V> {
    /// The bias is a multiple of m, and for s = w puts the quotient between 2^52 and 2^53, so that the FMA
    /// itself rounds it to the nearest integer.
    #[inline(always)]
    unsafe fn residue(self, m: V, reciprocal: V) -> V {
        let quotient = self.low.mul(reciprocal).add_product(self.high, reciprocal);
        self.high.sub_product(quotient, m).add(self.low)
    }

    /// Adds a b, which takes less work if it is the `FIRST` product.
    #[inline(always)]
    pub unsafe fn add_first<const FIRST: bool>(&mut self, a: V, b: V) {
        if !FIRST {
            return self.add(a, b);
        }
        let high = self.high.add_product(a, b);
        *self = Self { high, low: self.high.sub(high).add_product(a, b) };
    }

    /// Likewise for the product of one double with each lane.
    #[inline(always)]
    pub unsafe fn add_multiple<const FIRST: bool>(&mut self, (a, b): (f64, V)) {
        if FIRST {
            self.add_first::<true>(V::splat(a), b)
        } else {
            V::accumulate_multiple(&mut self.high, &mut self.low, a, b)
        }
    }

    /// Adds another sum that began as the same `empty` one.
    #[inline(always)]
    pub unsafe fn merge(&mut self, other: Self, empty: Self) {
        *self = Self { high: self.high.add(other.high.sub(empty.high)), low: self.low.add(other.low) };
    }

    #[inline(always)]
    pub unsafe fn add(&mut self, a: V, b: V) {
        V::accumulate::<false>(&mut self.high, &mut self.low, a, b);
    }

    #[inline(always)]
    pub unsafe fn subtract(&mut self, a: V, b: V) {
        V::accumulate::<true>(&mut self.high, &mut self.low, a, b);
    }

    /// Adds a product that a double holds exactly.
    #[inline(always)]
    pub unsafe fn add_small(&mut self, a: V, b: V) {
        self.low = self.low.add_product(a, b);
    }
}
