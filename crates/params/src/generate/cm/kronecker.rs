//! Products of integer polynomials by Kronecker substitution: one product of long integers.

use num_bigint::{BigInt, BigUint};
use num_traits::One;

/// The product of two polynomials with non-negative coefficients.
pub(super) fn product(f: &[BigUint], g: &[BigUint]) -> Vec<BigUint> {
    let longest = |f: &[BigUint]| f.iter().map(BigUint::bits).max().unwrap_or(0);
    let slot = (longest(f) + longest(g) + u64::from(f.len().max(1).ilog2()) + 1).div_ceil(32) as usize;
    unpack(&(pack(f.iter(), slot) * pack(g.iter(), slot)), slot, (f.len() + g.len()).saturating_sub(1))
}

/// The product of two polynomials with coefficients of either sign.
pub(super) fn signed_product(f: &[BigInt], g: &[BigInt]) -> Vec<BigInt> {
    let longest = |f: &[BigInt]| f.iter().map(BigInt::bits).max().unwrap_or(0);
    let slot = (longest(f) + longest(g) + u64::from(f.len().max(1).ilog2()) + 2).div_ceil(32) as usize;
    // Half a slot's range is added to each coefficient, so that no slot borrows from the next.
    let half = BigInt::one() << (32 * slot - 1);
    let bias = |len| BigInt::from(pack(std::iter::repeat_n(half.magnitude(), len), slot));
    let value = |f: &[BigInt]| {
        let biased: Vec<BigUint> = f.iter().map(|c| (c + &half).into_parts().1).collect();
        BigInt::from(pack(biased.iter(), slot)) - bias(f.len())
    };
    let len = f.len() + g.len() - 1;
    let biased = value(f) * value(g) + bias(len);
    unpack(biased.magnitude(), slot, len).into_iter().map(|c| BigInt::from(c) - &half).collect()
}

/// The polynomial's value at 2^(32 slot).
fn pack<'a>(f: impl Iterator<Item = &'a BigUint>, slot: usize) -> BigUint {
    let mut digits = Vec::new();
    for (i, c) in f.enumerate() {
        digits.resize(i * slot, 0);
        digits.extend(c.iter_u32_digits());
    }
    BigUint::new(digits)
}

fn unpack(value: &BigUint, slot: usize, len: usize) -> Vec<BigUint> {
    let mut digits = value.to_u32_digits();
    digits.resize(slot * len, 0);
    digits.chunks(slot).map(BigUint::from_slice).collect()
}
