//! Constant-time arithmetic modulo any integer, on little-endian limbs that are wiped when dropped.

use num_bigint::BigUint;
use zeroize::Zeroizing;

use crate::divsteps::{Inverter, MAX_BITS};
use crate::limbs::{add, add_limb, add_product, digits, integer, opaque, subtract};

/// The limbs of a secret.
pub type Limbs = Zeroizing<Vec<u64>>;

/// The integers modulo m > 1. A residue is below m and has as many limbs.
pub struct Residues {
    m: Vec<u64>,
    /// The floor of 2^(128 n) / m, for n limbs.
    reciprocal: Vec<u64>,
    inverter: Option<Inverter>,
}

impl Residues {
    /// Prepares for a modulus above 1.
    pub fn new(m: &BigUint) -> Self {
        let limbs = m.to_u64_digits();
        Self {
            reciprocal: ((BigUint::from(1u8) << (128 * limbs.len())) / m).to_u64_digits(),
            inverter: (m.bit(0) && m.bits() <= MAX_BITS as u64).then(|| Inverter::new(&limbs)),
            m: limbs,
        }
    }

    /// The residue of an integer of any length, which alone decides the time taken.
    pub fn reduce(&self, x: &[u64]) -> Limbs {
        let n = self.m.len();
        x.chunks(n).rev().fold(zeros(n), |high, low| {
            let mut wide = zeros(2 * n);
            wide[..low.len()].copy_from_slice(low);
            wide[n..].copy_from_slice(&high);
            self.barrett(&wide)
        })
    }

    /// a + b.
    pub fn add(&self, a: &[u64], b: &[u64]) -> Limbs {
        let mut sum = Limbs::new(a.to_vec());
        let carry = add(&mut sum, b);
        self.lower(sum, carry.into())
    }

    /// a - b.
    pub fn subtract(&self, a: &[u64], b: &[u64]) -> Limbs {
        let mut difference = Limbs::new(a.to_vec());
        let borrow = subtract(&mut difference, b);
        add_product(&mut difference, &self.m, opaque(borrow.into()));
        difference
    }

    /// a b.
    pub fn multiply(&self, a: &[u64], b: &[u64]) -> Limbs {
        let mut product = zeros(2 * self.m.len());
        multiply_into(&mut product, a, b);
        self.barrett(&product)
    }

    /// 1/a if that exists, and otherwise some residue. It takes variable time only where m is even
    /// or has more than 4096 bits.
    pub fn invert(&self, a: &[u64]) -> Limbs {
        let Some(inverter) = &self.inverter else {
            return digits(&integer(a).modinv(&integer(&self.m)).unwrap_or_default(), a.len()).into();
        };
        let mut inverse = Limbs::new(a.to_vec());
        inverter.invert(&mut inverse);
        self.reduce(&inverse)
    }

    /// Barrett's reduction of 2n limbs. With the whole product, the quotient is at most 1 too small.
    fn barrett(&self, x: &[u64]) -> Limbs {
        let n = self.m.len();
        let (mut scaled, mut multiple) = (zeros(3 * n + 1), zeros(n + 1));
        multiply_into(&mut scaled, x, &self.reciprocal);
        multiply_into(&mut multiple, &scaled[2 * n..], &self.m);
        let mut rest = Limbs::new(x[..n].to_vec());
        let borrow = subtract(&mut rest, &multiple);
        self.lower(rest, x[n].wrapping_sub(multiple[n]).wrapping_sub(borrow.into()))
    }

    /// The residue of a value below 2m, given as n limbs and a carry.
    fn lower(&self, mut x: Limbs, carry: u64) -> Limbs {
        let borrow = subtract(&mut x, &self.m);
        add_product(&mut x, &self.m, opaque(u64::from(borrow) ^ carry));
        x
    }
}

/// Zero, on this many limbs.
pub fn zeros(length: usize) -> Limbs {
    vec![0; length].into()
}

/// t += a b, modulo the power of 2 that t holds. That suits two's complement too.
pub fn multiply_into(t: &mut [u64], a: &[u64], b: &[u64]) {
    for (i, &limb) in b.iter().enumerate().take(t.len()) {
        let length = a.len().min(t.len() - i);
        let (row, above) = t[i..].split_at_mut(length);
        let mut high = add_product(row, a, limb);
        above.iter_mut().fold(0, |carry, limb| add_limb(limb, std::mem::take(&mut high), carry));
    }
}

/// Whether two lists of limbs of one length are equal. Only the answer leaks.
pub fn equal(a: &[u64], b: &[u64]) -> bool {
    crate::secrets::reveal(a.iter().zip(b).fold(0, |differences, (a, b)| opaque(differences | (a ^ b))) == 0)
}

#[cfg(test)]
mod tests {
    use rand_core::SeedableRng;

    use super::*;
    use crate::limbs::skewed;

    #[test]
    fn agrees_with_big_integers() {
        let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let edges = [2u128, 3, 15, 1 << 64, (1 << 64) + 1, u128::MAX].map(BigUint::from);
        let random: Vec<BigUint> = (0..300).map(|i| integer(&skewed(rng, 1 + i % 7)) + 2u8).collect();
        for m in edges.into_iter().chain(random) {
            let ring = Residues::new(&m);
            for length in 0..20 {
                let [x, y] = [length, ring.m.len()].map(|length| skewed(rng, length));
                let (a, b) = (ring.reduce(&x), ring.reduce(&y));
                let (x, y) = (integer(&x) % &m, integer(&y) % &m);
                assert_eq!(integer(&a), x);
                assert_eq!(integer(&ring.add(&a, &b)), (&x + &y) % &m);
                assert_eq!(integer(&ring.subtract(&a, &b)), (&x + &m - &y) % &m);
                assert_eq!(integer(&ring.multiply(&a, &b)), &x * &y % &m);
                let inverse = integer(&ring.invert(&a));
                assert!(inverse < m && x.modinv(&m).is_none_or(|expected| expected == inverse));
            }
        }
    }
}
