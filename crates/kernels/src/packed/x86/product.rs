//! Products of polynomials over F_3 and F_5 by Kronecker substitution.
//!
//! Four balanced digits, read in base 256, make a signed 32-bit limb. One `vpmuldq` then gives 64
//! products of digits, already summed into the bytes of four 64-bit lanes.

use std::arch::x86_64::*;
use std::hint::black_box;

use super::bytes::{Bytes, add_nibbles, lower, residues, small_residue};
use crate::packed::block::Block;

/// A loop from 0 to `bound` that is written out, for the listed indices, if the bound is `known`.
macro_rules! unrolled {
    ($known:expr, $i:ident < $bound:expr, [$($index:literal)*], $body:block) => {
        if $known {
            $(
                let $i: usize = $index;
                if $i < $bound $body
            )*
        } else {
            for $i in 0..$bound $body
        }
    };
}

/// Takes the number of limbs of each operand, the product, the operands of n blocks, and 2 n + 3
/// blocks of scratch space. It needs AVX2.
pub(super) type Product<const P: u8> =
    unsafe fn(usize, &mut [Bytes<P>], &[Bytes<P>], &[Bytes<P>], &mut [Bytes<P>]);

/// The product for operands of this many limbs.
pub(super) fn choose<const P: u8>(limbs: usize) -> Product<P> {
    macro_rules! sizes {
        ($($size:literal)*) => {
            match limbs {
                $($size => product::<P, $size>,)*
                _ => product::<P, 0>,
            }
        };
    }
    sizes!(16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32)
}

/// Unrolled for `LIMBS` limbs, or for any number if that is 0.
#[target_feature(enable = "avx2")]
#[expect(clippy::needless_range_loop, reason = "the loop is also written out by index")]
fn product<const P: u8, const LIMBS: usize>(
    limbs: usize,
    wide: &mut [Bytes<P>],
    a: &[Bytes<P>],
    b: &[Bytes<P>],
    scratch: &mut [Bytes<P>],
) {
    let limbs = if LIMBS == 0 { limbs } else { LIMBS };
    let n = limbs.div_ceil(8);
    let (wide, a, b, padded) = (&mut wide[..2 * n], &a[..n], &b[..n], &mut scratch[..2 * n + 3]);
    for i in 0..n {
        (padded[1 + i], padded[n + 2 + i]) = (balance(a[i]), balance(b[i]));
    }
    (padded[0], padded[n + 1], padded[2 * n + 2]) = (Bytes::ZERO, Bytes::ZERO, Bytes::ZERO);
    let mut carry = _mm256_setzero_si256();
    unrolled!(LIMBS != 0, v < 2 * n, [0 1 2 3 4 5 6 7], {
        // Hiding the address keeps the compiler from holding more limbs than there are registers.
        let padded = black_box(padded.as_ptr().cast());
        // SAFETY: the layout is as `block` asks.
        wide[v] = unsafe { block::<P, LIMBS>(padded, limbs, v, &mut carry) };
    });
}

/// The limbs of a block, with digits from -2 to 2.
#[inline]
#[target_feature(enable = "avx2")]
fn balance<const P: u8>(x: Bytes<P>) -> Bytes<P> {
    let raised = _mm256_shuffle_epi8(const { residues(P, P / 2) }, x.0);
    Bytes(_mm256_sub_epi32(raised, _mm256_set1_epi8(P as i8 / 2)))
}

/// Block v of the product, from the even and the odd ones of its eight columns of limbs. The odd
/// ones reach four digits into the next block, by way of `carry`.
///
/// Step j multiplies every other limb of A from 8 v + 1 - j on by the limbs j - 1 and j of B. It
/// moves a byte by at most (P - 1)^2, and biases that are zero modulo P keep every byte from
/// carrying. For P = 3, a round of 8 steps moves it by 32. For P = 5 only 7 steps fit in a byte, so
/// they are summed apart and folded to at most 30 before they join the eighth: a round then adds
/// from -16 to 46. Either way, the sums are folded after 3 rounds.
///
/// # Safety
/// The CPU has AVX2, and `padded` holds A and B, in whole blocks, with a block of zeros before,
/// between and after them.
#[inline(always)]
unsafe fn block<const P: u8, const LIMBS: usize>(
    padded: *const i32,
    limbs: usize,
    v: usize,
    carry: &mut __m256i,
) -> Bytes<P> {
    let (first, end) = ((8 * v + 2).saturating_sub(limbs), (limbs + 1).min(8 * v + 8));
    // SAFETY: the steps read A from limb -6 to limb `limbs` + 6, and B from limb -1 to limb `limbs`.
    unsafe {
        let (a, b) = (padded.wrapping_add(8 * v + 9), padded.add(8 * limbs.div_ceil(8) + 15));
        let bias = Columns::splat(if P == 3 { 120 } else { 65 });
        let mut sums = bias;
        unrolled!(LIMBS != 0, round < end.saturating_sub(first).div_ceil(8), [0 1 2 3 4], {
            let j = first + 8 * round;
            if round != 0 && round.is_multiple_of(3) {
                sums = sums.fold().add(bias);
            }
            let mut part = if P == 3 { sums } else { Columns::splat(120) };
            if j + 8 <= end {
                for j in j..j + 7 {
                    part = part.add(Columns::step::<LIMBS>(a, b, j));
                }
                part = if P == 3 { part } else { sums.add(part.fold()) };
                sums = part.add(Columns::step::<LIMBS>(a, b, j + 7));
            } else {
                for j in j..end {
                    part = part.add(Columns::step::<LIMBS>(a, b, j));
                }
                sums = if P == 3 { part } else { sums.add(part.fold()) };
            }
        });
        let Columns { even, odd } = sums.fold();
        let odd = _mm256_permutevar8x32_epi32(odd, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
        let moved = _mm256_blend_epi32::<1>(odd, std::mem::replace(carry, odd));
        small_residue(lower(_mm256_add_epi8(even, moved), 30))
    }
}

/// Eight columns of a product of limbs, each in a 64-bit lane.
#[derive(Clone, Copy)]
struct Columns {
    even: __m256i,
    odd: __m256i,
}

impl Columns {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn splat(byte: i8) -> Self {
        Columns { even: _mm256_set1_epi8(byte), odd: _mm256_set1_epi8(byte) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn add(self, other: Self) -> Self {
        Columns { even: _mm256_add_epi64(self.even, other.even), odd: _mm256_add_epi64(self.odd, other.odd) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn fold(self) -> Self {
        Columns { even: add_nibbles(self.even), odd: add_nibbles(self.odd) }
    }

    /// # Safety
    /// Eight limbs from `a[-j]` on and two from `b[j]` on are readable.
    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn step<const LIMBS: usize>(a: *const i32, b: *const i32, j: usize) -> Self {
        // SAFETY: the caller's promise.
        let (limbs, even, odd) =
            unsafe { (_mm256_loadu_si256(a.wrapping_sub(j).cast()), *b.add(j), *b.add(j + 1)) };
        let times = |factor: i32| _mm256_mul_epi32(limbs, _mm256_set1_epi32(factor));
        // Unrolled code can skip the zeros on either side of B.
        let unless =
            |zero: bool, factor| if LIMBS != 0 && zero { _mm256_setzero_si256() } else { times(factor) };
        Columns { even: unless(j == 0, even), odd: unless(j == LIMBS, odd) }
    }
}
