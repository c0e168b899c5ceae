//! The butterflies of four Fourier transforms at once, one in each lane of AVX2.
//!
//! Lanes have no carries, so an integer is cut into D digits of 29 bits, whose products add up within 64 bits.
//! Products are Montgomery's (Mon85) for R = 2^(29 D), and the modulus m is below R/32. Between rounds a value
//! is only kept below 3T, where T = R/8.

use std::arch::x86_64::{
    __m256i as Vector, _mm256_add_epi64 as add, _mm256_and_si256 as and, _mm256_castsi256_si128,
    _mm256_cvtepu32_epi64, _mm256_mul_epu32 as times, _mm256_permutevar8x32_epi32, _mm256_set1_epi64x,
    _mm256_setr_epi32, _mm256_srli_epi64 as shift, _mm256_sub_epi64 as subtract,
};
use std::array::from_fn;

use bytemuck::{cast, cast_slice, cast_slice_mut};
use num_bigint::BigUint;

use super::Lanes;
use crate::limbs::{add_up, copy, digits, invert_word, reduce_once, unroll, window};

/// The residues in an entry, which holds their first digits, then their second ones, and so on.
const LANES: usize = 4;

const BITS: usize = 29;
const MASK: u32 = (1 << BITS) - 1;

/// The numbers of digits that have kernels. From 16 on, a column of a product could overflow.
const SIZES: [usize; 3] = [9, 11, 14];

/// An odd modulus, with the digits of its constants. It also proves that the processor has AVX2.
pub(super) struct Avx2 {
    /// m, on as many limbs as R takes.
    limbs: Vec<u64>,
    m: Vec<u32>,
    /// -1/m modulo 2^29.
    inverse: u32,
    /// R and T modulo m.
    one: Vec<u64>,
    t: Vec<u32>,
    /// The least multiple of m above 3T + 2^(29 (D - 1)), written so that no digit is below that of a value.
    offset: Vec<u32>,
}

impl Avx2 {
    /// Nothing if the modulus has more than 401 bits, or if the processor lacks AVX2.
    pub fn new(m: &BigUint) -> Option<Self> {
        let has_avx2 = is_x86_feature_detected!("avx2");
        let size = SIZES.into_iter().find(|size| has_avx2 && m.bits() as usize + 5 <= BITS * size)?;
        let (limbs, t) = (m.to_u64_digits(), BigUint::from(1u8) << (BITS * size - 3));
        let cut = |x: &BigUint| {
            let limbs = x.to_u64_digits();
            (0..size).map(|i| digit(&limbs, i)).collect::<Vec<_>>()
        };
        let mut offset = cut(&(((&t * 3u8 + (&t >> (BITS - 3))) / m + 1u8) * m));
        for i in 1..size {
            offset[i - 1] = offset[i - 1].wrapping_add(1 << BITS);
            offset[i] = offset[i].wrapping_sub(1);
        }
        let (inverse, one) =
            (invert_word(limbs[0]).wrapping_neg() as u32 & MASK, digits(&(&t * 8u8 % m), limbs.len()));
        Some(Self {
            m: cut(m),
            inverse,
            one,
            t: cut(&(t % m)),
            offset,
            limbs: digits(m, (BITS * size).div_ceil(64)),
        })
    }

    fn run(&self, job: Job) {
        // SAFETY: `self` proves AVX2.
        unsafe {
            match self.m.len() {
                9 => run::<9>(self, job),
                11 => run::<11>(self, job),
                _ => run::<14>(self, job),
            }
        }
    }
}

impl Lanes for Avx2 {
    fn width(&self) -> usize {
        LANES
    }

    /// Each word holds two digits.
    fn size(&self) -> usize {
        LANES * self.m.len() / 2
    }

    fn one(&self) -> &[u64] {
        &self.one
    }

    fn load(&self, residues: &[u64], entries: &mut [u64]) {
        self.run(Job::Load { residues, entries: cast_slice_mut(entries) });
    }

    fn store<'e>(&self, entry: &dyn Fn(usize) -> &'e [u64], lanes: &[usize], residues: &mut [u64]) {
        self.run(Job::Store { entry, lanes: lanes.try_into().expect("each lane has a place"), residues });
    }

    fn transpose(&self, entries: &mut [u64]) {
        super::transpose::<u32, LANES>(cast_slice_mut(entries), self.m.len());
    }

    fn butterflies<'w>(
        &self,
        lists: [&[u64]; 2],
        twiddle: &dyn Fn(usize) -> Option<&'w [u64]>,
        step: usize,
        out: &mut [u64],
    ) {
        self.run(Job::Butterflies { lists: lists.map(cast_slice), twiddle, step, out: cast_slice_mut(out) });
    }
}

enum Job<'a, 'b> {
    Load {
        residues: &'a [u64],
        entries: &'a mut [u32],
    },
    Store {
        entry: &'a dyn Fn(usize) -> &'b [u64],
        lanes: [usize; LANES],
        residues: &'a mut [u64],
    },
    Butterflies {
        lists: [&'a [u32]; 2],
        twiddle: &'a dyn Fn(usize) -> Option<&'b [u64]>,
        step: usize,
        out: &'a mut [u32],
    },
}

#[inline(always)]
fn digit(limbs: &[u64], i: usize) -> u32 {
    window(limbs, BITS * i) as u32 & MASK
}

#[target_feature(enable = "avx2")]
fn run<const D: usize>(ring: &Avx2, job: Job) {
    let n = ring.one.len();
    let [m, t, offset]: [[Vector; D]; 3] = [&ring.m, &ring.t, &ring.offset].map(|x| from_fn(|i| splat(x[i])));
    let inverse = splat(ring.inverse);
    match job {
        Job::Load { residues, entries } => {
            for (residues, entry) in residues.chunks_exact(LANES * n).zip(entries.chunks_exact_mut(LANES * D))
            {
                for (lane, residue) in residues.chunks_exact(n).enumerate() {
                    unroll!(I, { entry[LANES * I + lane] = digit(residue, I) });
                }
            }
        }
        Job::Store { entry, lanes, residues } => {
            let one = factor(&ring.one);
            for (position, residues) in residues.chunks_exact_mut(LANES * n).enumerate() {
                let x = multiply(&read(cast_slice(entry(position))), &one, &m, inverse);
                for (lane, residue) in lanes.into_iter().zip(residues.chunks_exact_mut(n)) {
                    let mut limbs = [0; 8];
                    add_up(x.iter().map(|&digit| cast::<_, [i64; LANES]>(digit)[lane]), BITS, &mut limbs);
                    reduce_once(&mut limbs[..(BITS * D).div_ceil(64)], 0, &ring.limbs);
                    copy(residue, &limbs);
                }
            }
        }
        Job::Butterflies { lists, twiddle, step, out } => {
            let ([a, b], mut w, mut last) = (lists.map(|list| list.chunks_exact(LANES * D)), m, None);
            for (position, ((a, b), out)) in a.zip(b).zip(out.chunks_exact_mut(2 * LANES * D)).enumerate() {
                let (a, b, (first, second)) = (read::<D>(a), read::<D>(b), out.split_at_mut(LANES * D));
                let (mut sum, mut difference) = (a, a);
                unroll!(I, {
                    (sum[I], difference[I]) = (add(a[I], b[I]), subtract(add(a[I], offset[I]), b[I]))
                });
                write(&fold(sum, &t), first);
                let Some(limbs) = twiddle(position) else {
                    write(&fold(difference, &t), second);
                    continue;
                };
                // Most butterflies have the factor of the one before.
                if last.replace(limbs.as_ptr()) != Some(limbs.as_ptr()) {
                    w = match step {
                        0 => factor(&limbs[..n]),
                        _ => factors(from_fn(|lane| &limbs[lane * step..][..n])),
                    };
                }
                write(&multiply(&difference, &w, &m, inverse), second);
            }
        }
    }
}

/// x w / R, below 2m, for x < 7T with digits below 2^31 - 2^29, and w < m.
#[inline]
#[target_feature(enable = "avx2")]
fn multiply<const D: usize>(
    x: &[Vector; D],
    w: &[Vector; D],
    m: &[Vector; D],
    inverse: Vector,
) -> [Vector; D] {
    let mut sum = [splat(0); D];
    for &x in x {
        let lowest = add(sum[0], times(x, w[0]));
        let q = and(times(lowest, inverse), splat(MASK));
        let carry = shift::<{ BITS as i32 }>(add(lowest, times(q, m[0])));
        unroll!(J, {
            sum[J] = match J + 1 < D {
                true => add(add(sum[J + 1], times(x, w[J + 1])), times(q, m[J + 1])),
                false => splat(0),
            }
        });
        sum[0] = add(sum[0], carry);
    }
    carried(sum)
}

/// Brings x from below 7T to below 3T: each T in its top digit becomes T modulo m, which is below T/4.
#[inline]
#[target_feature(enable = "avx2")]
fn fold<const D: usize>(mut x: [Vector; D], t: &[Vector; D]) -> [Vector; D] {
    let q = shift::<{ BITS as i32 - 3 }>(x[D - 1]);
    x[D - 1] = and(x[D - 1], splat(MASK >> 3));
    unroll!(I, { x[I] = add(x[I], times(q, t[I])) });
    carried(x)
}

#[inline]
#[target_feature(enable = "avx2")]
fn carried<const D: usize>(mut x: [Vector; D]) -> [Vector; D] {
    unroll!(I, {
        if I + 1 < D {
            (x[I], x[I + 1]) = (and(x[I], splat(MASK)), add(x[I + 1], shift::<{ BITS as i32 }>(x[I])));
        }
    });
    x
}

#[inline]
#[target_feature(enable = "avx2")]
fn factor<const D: usize>(limbs: &[u64]) -> [Vector; D] {
    let mut w = [splat(0); D];
    unroll!(I, { w[I] = splat(digit(limbs, I)) });
    w
}

#[inline]
#[target_feature(enable = "avx2")]
fn factors<const D: usize>([a, b, c, d]: [&[u64]; LANES]) -> [Vector; D] {
    let mut w = [splat(0); D];
    unroll!(I, { w[I] = _mm256_cvtepu32_epi64(cast([digit(a, I), digit(b, I), digit(c, I), digit(d, I)])) });
    w
}

#[inline]
#[target_feature(enable = "avx2")]
fn read<const D: usize>(entry: &[u32]) -> [Vector; D] {
    let (mut x, entry) = ([splat(0); D], &cast_slice::<_, [u32; LANES]>(entry)[..D]);
    unroll!(I, { x[I] = _mm256_cvtepu32_epi64(cast(entry[I])) });
    x
}

#[inline]
#[target_feature(enable = "avx2")]
fn write<const D: usize>(x: &[Vector; D], entry: &mut [u32]) {
    let (low_halves, entry) =
        (_mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0), &mut entry.as_chunks_mut::<LANES>().0[..D]);
    unroll!(I, { entry[I] = cast(_mm256_castsi256_si128(_mm256_permutevar8x32_epi32(x[I], low_halves))) });
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(digit: u32) -> Vector {
    _mm256_set1_epi64x(digit.into())
}
