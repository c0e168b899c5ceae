//! Carry chains on little-endian 64-bit limbs. None branches on a limb.
//!
//! Everything is inlined, so that a caller with a constant length gets straight-line code.

use std::mem::MaybeUninit;

use num_bigint::BigUint;
use zeroize::{Zeroize, Zeroizing};

/// Repeats a block for each i below D, with i a constant, so that the digits stay in registers.
macro_rules! unroll {
    ($i:ident, $block:block) => { unroll!($i, $block, 0 1 2 3 4 5 6 7 8 9 10 11 12 13) };
    ($i:ident, $block:block, $($n:literal)*) => {{ $(if const { $n < D } { const $i: usize = $n; $block })* }};
}
pub(crate) use unroll;

/// Hides a word from the optimiser, which might otherwise turn the use of a mask into a branch.
#[inline(always)]
pub(crate) fn opaque(mut word: u64) -> u64 {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: the assembly is empty.
    unsafe {
        std::arch::asm!("/* {} */", inout(reg) word, options(pure, nomem, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    {
        word = std::hint::black_box(word);
    }
    word
}

/// All ones if the top bit is set, and zero otherwise.
#[inline(always)]
pub(crate) fn sign_mask(word: u64) -> u64 {
    opaque((word as i64 >> 63) as u64)
}

/// All ones if every limb is zero, and zero otherwise.
#[inline(always)]
pub(crate) fn zero_mask(a: &[u64]) -> u64 {
    let any = opaque(a.iter().fold(0, |any, limb| any | limb));
    !sign_mask(any | any.wrapping_neg())
}

/// Adds `b` and a carry of 0 or 1 to `a`, and returns the next carry.
#[inline(always)]
pub(crate) fn add_limb(a: &mut u64, b: u64, carry: u8) -> u8 {
    #[cfg(target_arch = "x86_64")]
    #[allow(unused_unsafe)]
    // SAFETY: every x86-64 processor has the instruction.
    return unsafe { std::arch::x86_64::_addcarry_u64(carry, *a, b, a) };
    #[cfg(not(target_arch = "x86_64"))]
    {
        let sum = u128::from(*a) + u128::from(b) + u128::from(carry);
        *a = sum as u64;
        (sum >> 64) as u8
    }
}

/// Subtracts `b` and a borrow of 0 or 1 from `a`, and returns the next borrow.
#[inline(always)]
pub(crate) fn subtract_limb(a: &mut u64, b: u64, borrow: u8) -> u8 {
    #[cfg(target_arch = "x86_64")]
    #[allow(unused_unsafe)]
    // SAFETY: every x86-64 processor has the instruction.
    return unsafe { std::arch::x86_64::_subborrow_u64(borrow, *a, b, a) };
    #[cfg(not(target_arch = "x86_64"))]
    {
        let difference = u128::from(*a).wrapping_sub(u128::from(b) + u128::from(borrow));
        *a = difference as u64;
        (difference >> 127) as u8
    }
}

/// t = a, limb by limb: a vector load of limbs that were just stored singly would stall.
#[inline(always)]
pub(crate) fn copy(t: &mut [u64], a: &[u64]) {
    for j in 0..t.len() {
        t[j] = opaque(a[j]);
    }
}

/// t += a, returning the carry.
#[inline(always)]
pub(crate) fn add(t: &mut [u64], a: &[u64]) -> u8 {
    let mut carry = 0;
    for j in 0..t.len() {
        carry = add_limb(&mut t[j], a[j], carry);
    }
    carry
}

/// t -= a, returning the borrow.
#[inline(always)]
pub(crate) fn subtract(t: &mut [u64], a: &[u64]) -> u8 {
    let mut borrow = 0;
    for j in 0..t.len() {
        borrow = subtract_limb(&mut t[j], a[j], borrow);
    }
    borrow
}

/// t += a if the mask is all ones. A mask of zero leaves t as it is.
#[inline(always)]
pub(crate) fn add_masked(t: &mut [u64], a: &[u64], mask: u64) {
    let (a, mut carry) = (&a[..t.len()], 0);
    for j in 0..t.len() {
        carry = add_limb(&mut t[j], a[j] & mask, carry);
    }
}

/// Brings a value below 2m into [0, m). It is given as the limbs t and a carry of 0 or 1.
#[inline(always)]
pub(crate) fn reduce_once(t: &mut [u64], carry: u64, m: &[u64]) {
    let borrow = subtract(t, &m[..t.len()]);
    add_masked(t, m, opaque(carry.wrapping_sub(borrow.into())));
}

/// The low and high limbs of a b + c + d, which cannot overflow.
#[inline(always)]
pub(crate) fn multiply_add(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    let sum = u128::from(a) * u128::from(b) + u128::from(c) + u128::from(d);
    (sum as u64, (sum >> 64) as u64)
}

/// t += a b, returning the limb carried out.
#[inline(always)]
pub(crate) fn add_product(t: &mut [u64], a: &[u64], b: u64) -> u64 {
    let mut carry = 0;
    for j in 0..t.len() {
        (t[j], carry) = multiply_add(a[j], b, t[j], carry);
    }
    carry
}

/// t -= a b, returning the limb borrowed.
#[inline(always)]
pub(crate) fn subtract_product(t: &mut [u64], a: &[u64], b: u64) -> u64 {
    let mut borrow = 0;
    for j in 0..t.len() {
        // The complement of t - x is the complement of t, plus x.
        let (complement, high) = multiply_add(a[j], b, !t[j], borrow);
        (t[j], borrow) = (!complement, high);
    }
    borrow
}

/// The 64 bits of an integer from this one on.
#[inline(always)]
pub(crate) fn window(limbs: &[u64], bit: usize) -> u64 {
    let limb = |i: usize| u128::from(limbs.get(i).copied().unwrap_or(0));
    ((limb(bit / 64 + 1) << 64 | limb(bit / 64)) >> (bit % 64)) as u64
}

/// Adds up digits of base 2^w, of either sign, into limbs that are zero. The sum of D digits must be from 0
/// to 2^(w D), and there must be a limb to spare.
#[inline(always)]
pub(crate) fn add_up(digits: impl Iterator<Item = i64>, w: usize, limbs: &mut [u64]) {
    let mut carry = 0i64;
    for (j, digit) in digits.enumerate() {
        carry = carry.wrapping_add(digit);
        let shifted = (carry as u128 & ((1 << w) - 1)) << (w * j % 64);
        limbs[w * j / 64] |= shifted as u64;
        limbs[w * j / 64 + 1] |= (shifted >> 64) as u64;
        carry >>= w;
    }
}

/// The inverse of an odd word modulo 2^64, by Newton's iteration from three correct bits.
pub(crate) fn invert_word(a: u64) -> u64 {
    (0..5).fold(a, |x, _| x.wrapping_mul(2u64.wrapping_sub(a.wrapping_mul(x))))
}

/// Lends this many zero limbs, and wipes them afterwards. Up to 1024 of them lie on the stack.
#[inline(always)]
pub(crate) fn with_scratch<T>(count: usize, work: impl FnOnce(&mut [u64]) -> T) -> T {
    let (mut stack, mut heap) = ([const { MaybeUninit::<u64>::uninit() }; 1024], None);
    let scratch = match stack.get_mut(..count) {
        Some(limbs) => {
            limbs.fill(MaybeUninit::new(0));
            // SAFETY: these limbs have just been initialised.
            unsafe { std::slice::from_raw_parts_mut(limbs.as_mut_ptr().cast(), count) }
        }
        None => &mut heap.insert(Zeroizing::new(vec![0; count]))[..],
    };
    let result = work(scratch);
    scratch.iter_mut().for_each(Zeroize::zeroize);
    result
}

/// The integer with these limbs.
pub(crate) fn integer(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

/// The lowest `count` limbs of an integer.
pub(crate) fn digits(value: &BigUint, count: usize) -> Vec<u64> {
    value.iter_u64_digits().chain(std::iter::repeat(0)).take(count).collect()
}

/// Random limbs, many of them extreme.
#[cfg(test)]
pub(crate) fn skewed(rng: &mut impl rand_core::Rng, count: usize) -> Vec<u64> {
    let style = rng.next_u32() % 4;
    let limb = |_| match (style, rng.next_u32() % 8) {
        (0, 1..) | (1, 0..3) => u64::MAX,
        (1, 3..6) => 0,
        (1, _) => 1 << (rng.next_u32() % 64),
        _ => rng.next_u64(),
    };
    (0..count).map(limb).collect()
}
