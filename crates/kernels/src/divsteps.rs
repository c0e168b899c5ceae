//! Constant-time modular inversion.

use num_bigint::BigUint;

/// Inverts modulo one odd prime.
pub struct Inverter(BigUint);

impl Inverter {
    /// Prepares for a modulus given as little-endian limbs.
    pub fn new(modulus: &[u64]) -> Self {
        Self(integer(modulus))
    }

    /// Replaces `x`, which is below the modulus and as long, by its inverse. Zero stays zero.
    pub fn invert(&self, x: &mut [u64]) {
        let inverse = integer(x).modinv(&self.0).unwrap_or_default();
        x.fill(0);
        x.iter_mut().zip(inverse.iter_u64_digits()).for_each(|(limb, digit)| *limb = digit);
    }
}

fn integer(limbs: &[u64]) -> BigUint {
    limbs.iter().rev().fold(BigUint::ZERO, |sum, &limb| (sum << 64) + limb)
}
