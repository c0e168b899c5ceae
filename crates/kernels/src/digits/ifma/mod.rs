//! Digits of 52 bits, in the eight lanes of AVX-512 with its integer multiply-add, IFMA.
//!
//! Those instructions read 52 unsigned bits of a lane, so every result is carried: only its top digit has a sign,
//! and the magnitude bounds nothing but the integer. A row has a word for each digit.

#![cfg_attr(not(target_arch = "x86_64"), allow(unused_imports, reason = "the FFT uses them on x86-64"))]

mod kernels;
mod vector;

use std::array::from_fn;
use std::marker::PhantomData;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::family::{Family, Limits, Op, Prices, Shape};
use crate::limbs::{add_up, digits, invert_word, window};
pub(crate) use kernels::{Slot, carried, slots, slots_mut, store, sum};
#[cfg(target_arch = "x86_64")]
pub(crate) use vector::Avx512;
use vector::MASK;
pub(crate) use vector::{Emulated, LANES, Vector, W};

/// What `$wrap` makes of the kernels for an odd modulus, unless the processor lacks their instructions or none suit
/// its size. R is above 32 p.
macro_rules! sized {
    ($vector:ty, $p:expr, $wrap:expr) => { sized!($vector, $p, $wrap, 4 5 6 7 8 9 10) };
    ($vector:ty, $p:expr, $wrap:expr, $($count:literal)*) => {
        match ($p.bits() as usize + 5).div_ceil(W) {
            $($count if const { <$vector>::SIZES >> $count & 1 == 1 } => {
                Ifma::<$vector, $count>::new($p).map(|ifma| Box::new($wrap(ifma)) as _)
            })*
            _ => None,
        }
    };
}
pub(crate) use sized;

pub(super) fn family<V: Vector>(p: &BigUint) -> Option<Box<dyn Family>> {
    sized!(V, p, std::convert::identity)
}

/// The constants of a modulus. A value of this type proves that the processor has the instructions of `V`.
pub(crate) struct Ifma<V, const D: usize> {
    pub p: [u64; D],
    /// u, the residue of -1/p modulo 2^w.
    inverse: u64,
    /// (u p + 1) / 2^w.
    shifted: [u64; D],
    /// -1/p times the place values of the top two digits.
    reciprocals: [f64; 2],
    limits: Limits,
    vector: PhantomData<V>,
}

impl<V: Vector, const D: usize> Ifma<V, D> {
    pub fn new(p: &BigUint) -> Option<Self> {
        if !V::is_supported() {
            return None;
        }
        let inverse = invert_word(digits(p, 1)[0]).wrapping_neg() & MASK;
        let room = 2f64.powi((W * D) as i32) / p.to_f64().expect("it is below 2^1024");
        // A signed integer must stay within R/2. The products of a result add up to less than 2p, and its other
        // parts to between -1.6p and 1.6p. The caps keep a column below 2^63: a product adds 2D + 2 digits to it,
        // and a multiple 5 with its share of the quotient.
        let eighth = (0.124 * room) as u32;
        Some(Self {
            p: cut(&p.to_u64_digits()),
            inverse,
            shifted: cut(&((p * inverse + 1u8) >> W).to_u64_digits()),
            reciprocals: [1, 2].map(|places| -room * 0.5f64.powi(places * W as i32)),
            limits: Limits { magnitude: eighth.min(128), products: eighth.min(48), multiples: 128 },
            vector: PhantomData,
        })
    }
}

#[inline(always)]
fn cut<const D: usize>(limbs: &[u64]) -> [u64; D] {
    from_fn(|j| window(limbs, W * j) & MASK)
}

impl<V: Vector, const D: usize> Family for Ifma<V, D> {
    fn shape(&self) -> Shape {
        let d = D as u64;
        let prices = Prices {
            product: d * (d + 6),
            square: d * (d + 8) / 2,
            reduction: d * (d + 2),
            conversion: 150 * d,
        };
        Shape { lanes: LANES, digits: D, bits: W, row_words: D, limits: self.limits, prices }
    }

    fn run(&self, ops: &[(usize, Op)], frame: &mut [u64], invert: &dyn Fn(&mut [u64])) {
        // SAFETY: `self` proves the instructions.
        unsafe { self.calls(ops, slots_mut(frame), invert) };
    }

    fn gather(&self, lists: &[&[u64]], slots: &[Option<usize>], frame: &mut [u64]) {
        let lists = lists.try_into().expect("each lane has a list");
        // SAFETY: `self` proves the instructions.
        unsafe { kernels::gather::<V, D>(lists, slots, slots_mut(frame)) };
    }

    fn scatter(&self, frame: &[u64], slots: &[usize], memory: &mut [u64], starts: &[usize]) {
        let starts = starts.try_into().expect("each lane has a start");
        // SAFETY: `self` proves the instructions.
        unsafe { kernels::scatter::<V, D>(kernels::slots(frame), slots, memory, starts) };
    }

    fn cut(&self, limbs: &[u64], row: &mut [u64]) {
        row.copy_from_slice(&cut::<D>(limbs));
    }

    fn join(&self, row: &[u64], limbs: &mut [u64]) {
        add_up((0..D).map(|j| row[j].wrapping_add(4 * self.p[j]) as i64), W, limbs);
    }
}
