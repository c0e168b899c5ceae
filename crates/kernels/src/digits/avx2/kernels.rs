//! The kernels, for D digits.

use std::arch::asm;
use std::arch::x86_64::{
    __m256i as Vector, _mm256_add_epi64 as add, _mm256_and_si256 as and, _mm256_blend_epi32,
    _mm256_castsi256_si128, _mm256_extracti128_si256, _mm256_mul_epi32, _mm256_set_m128i, _mm256_set1_epi32,
    _mm256_set1_epi64x, _mm256_slli_epi64, _mm256_srai_epi32, _mm256_srli_epi64, _mm256_srlv_epi64 as shift,
    _mm256_sub_epi64 as subtract, _mm256_unpackhi_epi64, _mm256_unpacklo_epi64,
};

use bytemuck::cast;

use super::{Constants, Digit, FRACTION, LANES, Splat};
use crate::digits::family::{Multiple, Op, Product};
use crate::limbs::unroll;

type Slot<const D: usize> = [Digit; D];

#[target_feature(enable = "avx2")]
pub(super) fn run<const D: usize>(
    constants: &Constants,
    ops: &[(usize, Op)],
    frame: &mut [u64],
    invert: &dyn Fn(&mut [u64]),
) {
    let slots = frame.as_chunks_mut().0.as_chunks_mut::<D>().0;
    for &(to, ref op) in ops {
        match op {
            Op::Load(constant) => slots[to].as_flattened_mut().copy_from_slice(constant),
            &Op::Difference(a, b) => {
                let mut difference = [_mm256_set1_epi64x(0); D];
                unroll!(J, { difference[J] = subtract(vector(&slots[a][J]), vector(&slots[b][J])) });
                let slot = &mut slots[to];
                unroll!(J, { slot[J] = cast(difference[J]) });
            }
            Op::Sum(multiples) => {
                let mut sum = [_mm256_set1_epi64x(0); D];
                multiples.iter().for_each(|&(c, x)| add_multiple(&mut sum, _mm256_set1_epi32(c), &slots[x]));
                let slot = &mut slots[to];
                unroll!(J, { slot[J] = cast(sum[J]) });
            }
            Op::Dot(products, multiples) => dot::<D, false>(constants, slots, to, products, multiples),
            Op::Square(products, multiples) => dot::<D, true>(constants, slots, to, products, multiples),
            Op::Invert(from) => {
                slots[to] = slots[*from];
                invert(slots[to].as_flattened_mut());
            }
        }
    }
}

/// The sum of the products over R, plus the multiples.
#[target_feature(enable = "avx2")]
#[inline(never)]
fn dot<const D: usize, const SQUARE: bool>(
    constants: &Constants,
    slots: &mut [Slot<D>],
    to: usize,
    products: &[Product],
    multiples: &[Multiple],
) {
    // Round i adds digit i of each first factor times the second. `sum` then holds the columns from the i-th on.
    let mut sum = [reread(&constants.low_bias); D];
    sum[0] = _mm256_set1_epi64x(i64::MIN);
    macro_rules! rounds {
        (|$i:ident| $add_products:expr) => {{
            for $i in 0..D - 1 {
                $add_products;
                drop_column(constants, &mut sum, false);
            }
            let $i = D - 1;
            $add_products;
            drop_column(constants, &mut sum, true);
        }};
    }
    match *products {
        [(c, a, _)] if SQUARE => {
            let (a, mut scaled) = (&slots[a], [[0; LANES]; D]);
            unroll!(I, { scaled[I] = cast(times(_mm256_set1_epi32(c), &a[I])) });
            // The registers have no room for these.
            let scaled = std::hint::black_box(&scaled);
            unroll!(I, {
                let x = vector(&scaled[I]);
                sum[I] = add_product::<I, D>(sum[I], x, a);
                let twice = add(x, x);
                unroll!(J, {
                    if (I + 1..D).contains(&J) {
                        sum[J] = add_product::<J, D>(sum[J], twice, a);
                    }
                });
                drop_column(constants, &mut sum, I == D - 1);
            });
        }
        _ if SQUARE => unreachable!("a square is one product"),
        [] => unroll!(J, { sum[J] = add(sum[J], reread(&constants.half)) }),
        [(1, a, b)] => {
            let (a, b) = (&slots[a], &slots[b]);
            rounds!(|i| add_multiple(&mut sum, vector(&a[i]), b));
        }
        _ => rounds!(|i| for &(c, a, b) in products {
            add_multiple(&mut sum, times(_mm256_set1_epi32(c), &slots[a][i]), &slots[b]);
        }),
    }

    if !multiples.is_empty() {
        // Their top digits tell the nearest multiple of p, which is taken away.
        let mut top = _mm256_set1_epi64x(0);
        for &(c, x) in multiples {
            top = add(top, times(_mm256_set1_epi32(c), &slots[x][D - 1]));
            add_multiple(&mut sum, _mm256_set1_epi32(c), &slots[x]);
        }
        let scaled = add(times(top, &constants.reciprocal), _mm256_set1_epi64x(1 << (FRACTION - 1)));
        let quotient = _mm256_srai_epi32::<{ FRACTION - 32 }>(_mm256_srli_epi64::<32>(scaled));
        add_multiple(&mut sum, quotient, &constants.p);
    }

    let (slot, mut carry) = (&mut slots[to], _mm256_set1_epi64x(0));
    unroll!(J, {
        let column = add(sum[J], carry);
        let digit = if J + 1 < D { and(column, reread(&constants.mask)) } else { column };
        slot[J] = cast(subtract(digit, reread(&constants.half)));
        carry = shift(column, reread(&constants.bits));
    });
    _ = carry;
}

/// One round of Montgomery's reduction: adds a multiple of p that clears the lowest column, and divides by 2^w.
///
/// With the multiple of p that is -1 modulo 2^w, the factor is that column's own digit, so the next round need
/// not wait for a product. That multiple is a digit longer than p, which is too long for the last round.
#[target_feature(enable = "avx2")]
#[inline]
fn drop_column<const D: usize>(constants: &Constants, sum: &mut [Vector; D], is_last: bool) {
    if is_last {
        add_multiple(sum, and(times(sum[0], &constants.inverse), reread(&constants.mask)), &constants.p);
    }
    sum[1] = add(sum[1], shift(sum[0], reread(&constants.bits)));
    let digit = and(sum[0], reread(&constants.mask));
    unroll!(J, {
        let column = if J + 1 < D { sum[J + 1] } else { reread(&constants.high_bias) };
        sum[J] = if is_last { column } else { add_product::<J, _>(column, digit, &constants.shifted) };
    });
}

/// Adds c times each digit of x to its column.
#[target_feature(enable = "avx2")]
#[inline]
fn add_multiple<const D: usize, const N: usize>(sum: &mut [Vector; D], c: Vector, x: &Slot<N>) {
    unroll!(J, { sum[J] = add_product::<J, N>(sum[J], c, x) });
}

/// `sum` plus the products of the low halves of the lanes of `a` and of `b[J]`, as signed integers.
///
/// This is assembly because LLVM would keep the second factors in registers, and spill the sums.
#[target_feature(enable = "avx2")]
#[inline]
fn add_product<const J: usize, const N: usize>(sum: Vector, a: Vector, b: &Slot<N>) -> Vector {
    assert!(J < N);
    let result;
    // SAFETY: the instructions read `b[J]`.
    unsafe {
        asm!(
            "vpmuldq {product}, {a}, [{b} + {at}]",
            "vpaddq {result}, {sum}, {product}",
            a = in(ymm_reg) a,
            b = in(reg) b,
            at = const 32 * J,
            sum = in(ymm_reg) sum,
            product = out(ymm_reg) _,
            result = lateout(ymm_reg) result,
            options(readonly, nostack, preserves_flags),
        );
    }
    result
}

#[target_feature(enable = "avx2")]
#[inline]
fn times(a: Vector, b: &Digit) -> Vector {
    _mm256_mul_epi32(a, vector(b))
}

#[inline(always)]
fn vector(digit: &Digit) -> Vector {
    cast(*digit)
}

/// A constant, which is read anew each time so that it takes no register.
#[inline(always)]
fn reread(constant: &Splat) -> Vector {
    // SAFETY: a splat has the size and the alignment of a vector.
    unsafe { std::ptr::from_ref(constant).cast::<Vector>().read_volatile() }
}

/// The first of each two words of a row. The last two overlap the others if the words are odd in number.
fn pairs<const D: usize>() -> impl Iterator<Item = usize> {
    (0..D.div_ceil(4)).map(|pair| (2 * pair).min(D.div_ceil(2) - 2))
}

#[target_feature(enable = "avx2")]
pub(super) fn gather<const D: usize>(lists: &[&[u64]; LANES], slots: &[Option<usize>], frame: &mut [u64]) {
    let (words, frame) = (D.div_ceil(2), frame.as_chunks_mut::<LANES>().0.as_chunks_mut::<D>().0);
    for (i, slot) in slots.iter().enumerate() {
        let Some(slot) = slot.map(|slot| &mut frame[slot]) else { continue };
        let row = |lane: usize| &lists[lane][i * words..][..words];
        let rows = [row(0), row(1), row(2), row(3)];
        for first in pairs::<D>() {
            let two = |lane: usize| cast([rows[lane][first], rows[lane][first + 1]]);
            let (even, odd) = (_mm256_set_m128i(two(2), two(0)), _mm256_set_m128i(two(3), two(1)));
            for (word, both) in
                (first..).zip([_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd)])
            {
                slot[2 * word] = cast(both);
                if 2 * word + 1 < D {
                    slot[2 * word + 1] = cast(_mm256_srli_epi64::<32>(both));
                }
            }
        }
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn scatter<const D: usize>(
    frame: &[u64],
    slots: &[usize],
    memory: &mut [u64],
    starts: &[usize; LANES],
) {
    let (words, frame) = (D.div_ceil(2), frame.as_chunks::<LANES>().0.as_chunks::<D>().0);
    for (i, &slot) in slots.iter().enumerate() {
        let digit = |j: usize| cast(frame[slot].get(j).copied().unwrap_or_default());
        let word =
            |at: usize| _mm256_blend_epi32::<0xaa>(digit(2 * at), _mm256_slli_epi64::<32>(digit(2 * at + 1)));
        for (lane, start) in starts.iter().enumerate() {
            let row = &mut memory[start + i * words..][..words];
            for first in pairs::<D>() {
                let (a, b) = (word(first), word(first + 1));
                let both =
                    if lane % 2 == 0 { _mm256_unpacklo_epi64(a, b) } else { _mm256_unpackhi_epi64(a, b) };
                let two =
                    if lane < 2 { _mm256_castsi256_si128(both) } else { _mm256_extracti128_si256::<1>(both) };
                row[first..first + 2].copy_from_slice(&cast::<_, [u64; 2]>(two));
            }
        }
    }
}
