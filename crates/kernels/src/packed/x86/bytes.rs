//! Blocks over F_3 and F_5 with one digit in each byte of an AVX2 vector.

use std::arch::x86_64::*;
use std::mem::transmute;

use crate::packed::block::Block;

/// 32 digits of F_P.
#[derive(Clone, Copy)]
#[repr(C, packed(8))]
pub(super) struct Bytes<const P: u8>(pub __m256i);

pub(super) const fn vector(bytes: [u8; 32]) -> __m256i {
    // SAFETY: any 256 bits are valid for both types.
    unsafe { transmute(bytes) }
}

/// The table for `vpshufb` that takes x to c x + offset modulo p.
const fn affine(p: u8, c: u8, offset: u8) -> __m256i {
    let (mut table, mut i) = ([0; 32], 0);
    while i < 32 {
        table[i] = (c * (i as u8 % 16) + offset) % p;
        i += 1;
    }
    vector(table)
}

pub(super) const fn residues(p: u8, offset: u8) -> __m256i {
    affine(p, 1, offset)
}

/// The table for each multiplier.
const fn multiples(p: u8) -> [__m256i; 8] {
    let (mut tables, mut c) = ([vector([0; 32]); 8], 0);
    while c < 8 {
        tables[c] = affine(p, c as u8, 0);
        c += 1;
    }
    tables
}

/// Brings each byte down to 30 or less. As 16 = 1 modulo 3 and 5, its residue stays.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn add_nibbles(x: __m256i) -> __m256i {
    let mask = _mm256_set1_epi8(15);
    _mm256_add_epi8(_mm256_and_si256(x, mask), _mm256_and_si256(_mm256_srli_epi16::<4>(x), mask))
}

/// Takes m from each byte that is m or more.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn lower(x: __m256i, m: u8) -> __m256i {
    _mm256_min_epu8(x, _mm256_sub_epi8(x, _mm256_set1_epi8(m as i8)))
}

/// Any bytes, modulo P.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn residue<const P: u8>(x: __m256i) -> Bytes<P> {
    small_residue(add_nibbles(x))
}

/// Bytes of at most 30, modulo P.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn small_residue<const P: u8>(x: __m256i) -> Bytes<P> {
    Bytes(_mm256_shuffle_epi8(const { residues(P, 0) }, lower(x, 15)))
}

// SAFETY: four words, packed to their alignment.
unsafe impl<const P: u8> Block for Bytes<P> {
    const P: u8 = P;
    const DIGITS: usize = 32;
    const ZERO: Self = Bytes(vector([0; 32]));

    #[inline(always)]
    fn digit(&self, index: usize) -> u8 {
        // SAFETY: a block is 32 bytes.
        (unsafe { &*std::ptr::from_ref(self).cast::<[u8; 32]>() })[index]
    }

    #[inline(always)]
    fn put_digit(&mut self, index: usize, digit: u8) {
        // SAFETY: a block is any 32 bytes.
        (unsafe { &mut *std::ptr::from_mut(self).cast::<[u8; 32]>() })[index] = digit;
    }

    #[inline(always)]
    fn length(self) -> usize {
        // SAFETY: the CPU has the instructions; see the parent module.
        let zeros = unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, Self::ZERO.0)) };
        32 - zeros.leading_ones() as usize
    }

    #[inline(always)]
    fn shifted(self, below: Self, shift: usize) -> Self {
        // SAFETY: the CPU has the instructions; see the parent module.
        unsafe {
            let middle = _mm256_permute2x128_si256::<0x21>(below.0, self.0);
            let (upper, lower) = if shift < 16 { (self.0, middle) } else { (middle, below.0) };
            // A negative source selects zero, and flipping its sign bit selects from the half below.
            let source = _mm256_sub_epi8(const { residues(16, 0) }, _mm256_set1_epi8((shift % 16) as i8));
            let wrapped = _mm256_xor_si256(source, _mm256_set1_epi8(i8::MIN));
            Bytes(_mm256_or_si256(_mm256_shuffle_epi8(upper, source), _mm256_shuffle_epi8(lower, wrapped)))
        }
    }

    #[inline(always)]
    fn accumulate(self, c: u16, x: Self) -> Self {
        let table = const { &multiples(P) }[usize::from(c) % 8];
        // SAFETY: the CPU has the instructions; see the parent module.
        Bytes(unsafe { _mm256_add_epi8(self.0, _mm256_shuffle_epi8(table, x.0)) })
    }

    #[inline(always)]
    fn settle(self, terms: usize) -> Self {
        // SAFETY: the CPU has the instructions; see the parent module.
        unsafe {
            match terms * usize::from(P - 1) {
                ..=15 => Bytes(_mm256_shuffle_epi8(const { residues(P, 0) }, self.0)),
                16..=30 => small_residue(self.0),
                _ => residue(self.0),
            }
        }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the CPU has the instructions; see the parent module.
        Self(unsafe { _mm256_add_epi8(self.0, other.0) }).settle(2)
    }
}
