//! Field arithmetic in characteristic 3 and 5 by Kronecker substitution.
//!
//! Four balanced digits, read in base 256, make a signed 32-bit limb. One `vpmuldq` then gives 64
//! products of digits, already summed into the bytes of four 64-bit lanes. Elements are kept fully
//! reduced, because padding them to whole blocks would lengthen every product.

use std::arch::x86_64::*;

use super::bytes::{Bytes, add_nibbles, residues};
use super::gather::PowerMap;
use crate::packed::block::{Block, pack, reciprocal, tail};
use crate::packed::euclid::Modulus;
use crate::packed::interpreter::Kernel;

/// The kernels for elements of N blocks, or of any size if N is 0.
pub(super) struct Kronecker<const P: u8, const N: usize> {
    modulus: Modulus<Bytes<P>>,
    degree: usize,
    /// The reduction and the p-th power, where f is sparse enough that they beat products.
    reduction: Option<PowerMap<P>>,
    frobenius: Option<PowerMap<P>>,
    /// For Barrett's reduction: t^n - f, floor(t^(2n) / f) - t^n, and a mask of n digits.
    tail: Vec<Bytes<P>>,
    reciprocal: Vec<Bytes<P>>,
    mask: Vec<Bytes<P>>,
}

impl<const P: u8, const N: usize> Kronecker<P, N> {
    pub fn new(f: &[u8]) -> Self {
        let (modulus, degree) = (Modulus::new(f), f.len() - 1);
        let n = modulus.blocks();
        assert!(N == 0 || N == n);
        // About what a product costs, in gathers. The cap bounds the size of a map.
        let product = (4 * n * n + 24).min(64 * n);
        Kronecker {
            modulus,
            degree,
            reduction: PowerMap::new(f, 1, 2 * degree - 1, 2 * product),
            frobenius: PowerMap::new(f, P.into(), degree, usize::from(P) * product),
            tail: pack(&tail(P, f), n),
            reciprocal: pack(&reciprocal(P, f), n),
            mask: pack(&vec![0xff; degree], n),
        }
    }

    #[inline(never)]
    #[target_feature(enable = "avx2")]
    fn convolve(&self, wide: &mut [Bytes<P>], a: &[Bytes<P>], b: &[Bytes<P>], scratch: &mut [Bytes<P>]) {
        let (n, limbs) = (self.blocks(), self.degree.div_ceil(4));
        // The limbs A and B of the operands, each between blocks of zeros.
        let padded = &mut scratch[..2 * n + 3];
        for i in 0..n {
            (padded[1 + i], padded[n + 2 + i]) = (balance(a[i]), balance(b[i]));
        }
        (padded[0], padded[n + 1], padded[2 * n + 2]) = (Bytes::ZERO, Bytes::ZERO, Bytes::ZERO);
        let padded = padded.as_ptr().cast::<i32>();
        let mut carry = _mm256_setzero_si256();
        for (v, out) in wide[..2 * n].iter_mut().enumerate() {
            // Step j takes A from limb 8 v + 1 - j on, and the limbs j - 1 and j of B.
            let first = (8 * v + 2).saturating_sub(limbs);
            let steps = (limbs + 1).min(8 * v + 8).saturating_sub(first);
            // SAFETY: the first step reads A from a limb in 0..limbs, and none reads it from below
            // -6 or beyond limbs + 6. The limbs of B lie in -1..=limbs. The padding covers both.
            let [even, odd] = unsafe {
                let (a, b) =
                    (padded.wrapping_add(8 * v + 9 - first), padded.wrapping_add(8 * n + 15 + first));
                if steps == 0 { [_mm256_setzero_si256(); 2] } else { columns::<P>(a, b, steps) }
            };
            let odd = _mm256_permutevar8x32_epi32(odd, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
            *out = Bytes(_mm256_add_epi8(even, _mm256_blend_epi32::<1>(odd, carry))).settle();
            carry = odd;
        }
    }

    /// Barrett's reduction, for a dense f.
    #[inline(never)]
    #[target_feature(enable = "avx2")]
    fn divide(&self, out: &mut [Bytes<P>], wide: &[Bytes<P>], scratch: &mut [Bytes<P>]) {
        let n = self.blocks();
        let (product, scratch) = scratch.split_at_mut(2 * n);
        let high = |wide: &[Bytes<P>], i: usize| wide[n + i].shifted(wide[n + i - 1], 32 * n - self.degree);
        // `out` holds the high part, then the quotient, then the remainder.
        (0..n).for_each(|i| out[i] = high(wide, i));
        self.convolve(product, out, &self.reciprocal, scratch);
        (0..n).for_each(|i| out[i] = out[i].add(high(product, i)));
        self.convolve(product, out, &self.tail, scratch);
        (0..n).for_each(|i| out[i] = Bytes(_mm256_and_si256(wide[i].add(product[i]).0, self.mask[i].0)));
    }
}

/// The limbs of a block, with digits from -2 to 2.
#[inline]
#[target_feature(enable = "avx2")]
fn balance<const P: u8>(x: Bytes<P>) -> Bytes<P> {
    let raised = _mm256_shuffle_epi8(const { residues(P, P / 2) }, x.0);
    Bytes(_mm256_sub_epi32(raised, _mm256_set1_epi8(P as i8 / 2)))
}

/// Eight columns of a product of limbs: the even ones and the odd ones, each as 8 bytes of at most 30.
/// Step j multiplies every other limb from `a[-j]` on by `b[j]` for the former and `b[j + 1]` for
/// the latter.
///
/// A step moves a byte by at most (P - 1)^2, and biases that are zero modulo P keep every byte from
/// carrying. For P = 3, a round of 8 steps moves it by 32. For P = 5 only 7 steps fit in a byte, so
/// they are summed apart and folded to at most 30 before they join the eighth: a round then adds
/// from -16 to 46. Either way, the sums are folded after 3 rounds.
///
/// # Safety
/// `a[1 - steps..8]` and `b[..=steps]` are readable.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn columns<const P: u8>(mut a: *const i32, mut b: *const i32, mut steps: usize) -> [__m256i; 2] {
    let bias = [_mm256_set1_epi8(if P == 3 { 120 } else { 65 }); 2];
    let add = |x: [__m256i; 2], y: [__m256i; 2]| [_mm256_add_epi64(x[0], y[0]), _mm256_add_epi64(x[1], y[1])];
    let fold = |x: [__m256i; 2]| [add_nibbles(x[0]), add_nibbles(x[1])];
    // SAFETY: the caller's promise, as each call below has j < steps.
    let step = |a: *const i32, b: *const i32, j: usize| unsafe {
        let limbs = _mm256_loadu_si256(a.sub(j).cast());
        let times = |factor: i32| _mm256_mul_epi32(limbs, _mm256_set1_epi32(factor));
        [times(*b.add(j)), times(*b.add(j + 1))]
    };
    let add_steps = |sums: [__m256i; 2], a, b, count: usize| {
        let start = if P == 3 { sums } else { [_mm256_set1_epi8(120); 2] };
        let part = (0..count).fold(start, |part, j| add(part, step(a, b, j)));
        if P == 3 { part } else { add(sums, fold(part)) }
    };
    let (mut sums, mut rounds) = (bias, 0);
    while steps >= 8 {
        sums = add(add_steps(sums, a, b, 7), step(a, b, 7));
        (a, b, steps, rounds) = (a.wrapping_sub(8), b.wrapping_add(8), steps - 8, rounds + 1);
        if rounds == 3 && steps != 0 {
            (sums, rounds) = (add(fold(sums), bias), 0);
        }
    }
    fold(if steps == 0 { sums } else { add_steps(sums, a, b, steps) })
}

impl<const P: u8, const N: usize> Kernel for Kronecker<P, N> {
    type Block = Bytes<P>;
    const BLOCKS: usize = N;

    #[inline(always)]
    fn modulus(&self) -> &Modulus<Bytes<P>> {
        &self.modulus
    }

    /// A p-th power by products nests an element, a product, Barrett's product and the padded limbs.
    fn scratch(&self) -> usize {
        self.modulus.scratch().max(7 * self.blocks() + 3)
    }

    #[inline(always)]
    fn product(&self, wide: &mut [Bytes<P>], a: &[Bytes<P>], b: &[Bytes<P>], scratch: &mut [Bytes<P>]) {
        // SAFETY: the CPU has the instructions; see the parent module.
        unsafe { self.convolve(wide, a, b, scratch) }
    }

    #[inline(always)]
    fn reduce(&self, out: &mut [Bytes<P>], wide: &[Bytes<P>], scratch: &mut [Bytes<P>]) {
        // SAFETY: the CPU has the instructions; see the parent module.
        unsafe {
            match &self.reduction {
                Some(map) => map.apply(out, wide),
                None => self.divide(out, wide, scratch),
            }
        }
    }

    #[inline(always)]
    fn frobenius(&self, out: &mut [Bytes<P>], a: &[Bytes<P>], scratch: &mut [Bytes<P>]) {
        if let Some(map) = &self.frobenius {
            // SAFETY: the CPU has the instructions; see the parent module.
            return unsafe { map.apply(out, a) };
        }
        let (power, scratch) = scratch.split_at_mut(self.blocks());
        if P == 3 {
            self.multiply(power, a, a, scratch);
        } else {
            self.multiply(out, a, a, scratch);
            self.multiply(power, out, out, scratch);
        }
        self.multiply(out, power, a, scratch);
    }

    #[inline(always)]
    fn invert(&self, out: &mut [Bytes<P>], a: &[Bytes<P>], scratch: &mut [Bytes<P>]) {
        self.modulus.invert(out, a, scratch);
    }
}
