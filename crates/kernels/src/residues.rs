//! Constant-time arithmetic modulo any integer, on little-endian limbs.
//!
//! The methods that write into the caller's limbs allocate nothing for a modulus of up to 10,000
//! bits, and wipe their temporaries. The others return limbs that are wiped when dropped.
//!
//! The *scaled* form of a residue is its product with a fixed unit: Montgomery's R for an odd modulus.
//! Scaled forms add as residues do, and a product with one takes half the time of an ordinary product.

use num_bigint::BigUint;
use zeroize::Zeroizing;

use crate::divsteps::MAX_BITS;
use crate::limbs::{
    add, add_limb, add_masked, add_product, copy, digits, integer, opaque, reduce_once, subtract,
    with_scratch, zero_mask,
};
use crate::montgomery::Modulus;

/// The limbs of a secret.
pub type Limbs = Zeroizing<Vec<u64>>;

/// The integers modulo m > 1. A residue is below m and has as many limbs.
pub struct Residues {
    m: Vec<u64>,
    reduction: Reduction,
}

/// How products are reduced, where m has n limbs and R = 2^(64 n).
enum Reduction {
    /// For an odd m of at most 4096 bits, with R and R^2 modulo m.
    Montgomery { modulus: Modulus, r: Vec<u64>, r_squared: Vec<u64> },
    /// For any other m, with the floor of R^2 / m.
    Barrett { reciprocal: Vec<u64> },
}

impl Residues {
    /// Prepares for a modulus above 1.
    pub fn new(m: &BigUint) -> Self {
        let limbs = m.to_u64_digits();
        let power = |exponent: usize| BigUint::from(1u8) << (64 * limbs.len() * exponent);
        let reduction = if m.bit(0) && m.bits() <= MAX_BITS as u64 {
            let [r, r_squared] = [1, 2].map(|exponent| digits(&(power(exponent) % m), limbs.len()));
            Reduction::Montgomery { modulus: Modulus::new(m, true), r, r_squared }
        } else {
            Reduction::Barrett { reciprocal: (power(2) / m).to_u64_digits() }
        };
        Self { m: limbs, reduction }
    }

    /// The limbs of a residue.
    pub fn limbs(&self) -> usize {
        self.m.len()
    }

    /// m.
    pub fn modulus(&self) -> BigUint {
        integer(&self.m)
    }

    /// Writes the residue of an integer of any length. Only that length decides the time taken.
    pub fn reduce_into(&self, x: &[u64], out: &mut [u64]) {
        let n = self.checked_length(out);
        out.fill(0);
        // Horner's rule, on digits of n limbs.
        with_scratch(2 * n, |wide| {
            for (step, digit) in x.chunks(n).rev().enumerate() {
                let (low, high) = wide.split_at_mut(n);
                copy(&mut low[..digit.len()], digit);
                match &self.reduction {
                    Reduction::Montgomery { modulus, r, r_squared } => {
                        if step > 0 {
                            modulus.multiply(out, r_squared, high);
                        }
                        modulus.multiply(low, r, out);
                        let carry = add(out, high);
                        reduce_once(out, carry.into(), &self.m);
                    }
                    Reduction::Barrett { reciprocal } => {
                        copy(high, out);
                        self.barrett(wide, reciprocal, out);
                    }
                }
            }
        });
    }

    /// Writes a + b.
    pub fn add_into(&self, a: &[u64], b: &[u64], out: &mut [u64]) {
        let n = self.checked_length(out);
        copy(out, &a[..n]);
        let carry = add(out, &b[..n]);
        reduce_once(out, carry.into(), &self.m);
    }

    /// Writes a - b.
    pub fn subtract_into(&self, a: &[u64], b: &[u64], out: &mut [u64]) {
        let n = self.checked_length(out);
        copy(out, &a[..n]);
        let borrow = subtract(out, &b[..n]);
        add_masked(out, &self.m, opaque(u64::from(borrow).wrapping_neg()));
    }

    /// Writes a b.
    pub fn multiply_into(&self, a: &[u64], b: &[u64], out: &mut [u64]) {
        let n = self.checked_length(out);
        match &self.reduction {
            Reduction::Montgomery { modulus, r_squared, .. } => modulus.multiply_twice(a, b, r_squared, out),
            Reduction::Barrett { reciprocal } => with_scratch(2 * n, |product| {
                multiply_into(product, a, b);
                self.barrett(product, reciprocal, out);
            }),
        }
    }

    /// Writes the scaled form of each residue of a list.
    pub fn scale(&self, values: &[u64], out: &mut [u64]) {
        match &self.reduction {
            Reduction::Montgomery { modulus, r_squared, .. } => modulus.multiply(values, r_squared, out),
            Reduction::Barrett { .. } => out.copy_from_slice(values),
        }
    }

    /// The reverse of [`scale`](Self::scale).
    pub fn unscale(&self, values: &[u64], out: &mut [u64]) {
        match &self.reduction {
            Reduction::Montgomery { modulus, .. } => modulus.reduce(values, out),
            Reduction::Barrett { .. } => out.copy_from_slice(values),
        }
    }

    /// Writes the product of each residue of a list with the one whose scaled form is `factor`. The
    /// products are scaled if the list is.
    #[inline]
    pub fn multiply_by_scaled(&self, values: &[u64], factor: &[u64], out: &mut [u64]) {
        match &self.reduction {
            Reduction::Montgomery { modulus, .. } => modulus.multiply(values, factor, out),
            Reduction::Barrett { .. } => {
                let pairs = values.chunks_exact(self.m.len()).zip(out.chunks_exact_mut(self.m.len()));
                pairs.for_each(|(value, out)| self.multiply_into(value, factor, out));
            }
        }
    }

    /// Writes a + b and then (a - b) w for each a and b at one position of the two lists: the butterflies
    /// of a Fourier transform. `twiddle` gives the scaled form of w for a position, or nothing for w = 1.
    pub fn butterflies<'w>(
        &self,
        [a, b]: [&[u64]; 2],
        twiddle: impl Fn(usize) -> Option<&'w [u64]>,
        out: &mut [u64],
    ) {
        if let Reduction::Montgomery { modulus, .. } = &self.reduction {
            return modulus.butterflies([a, b], twiddle, out);
        }
        let n = self.m.len();
        for (position, ((a, b), out)) in a.chunks(n).zip(b.chunks(n)).zip(out.chunks_mut(2 * n)).enumerate() {
            let (sum, difference) = out.split_at_mut(n);
            self.subtract_into(a, b, sum);
            match twiddle(position) {
                Some(w) => self.multiply_into(sum, w, difference),
                None => difference.copy_from_slice(sum),
            }
            self.add_into(a, b, sum);
        }
    }

    /// Writes the inverses of residues that lie one after another, with one inversion for all
    /// (Montgomery's trick (Mon87)). Zero gives zero, and another residue without an inverse gives some
    /// residue.
    ///
    /// The time depends on the values only as for [`invert`](Self::invert), and on whether a
    /// residue other than zero lacks an inverse.
    pub fn invert_each(&self, values: &[u64], out: &mut [u64]) {
        let n = self.m.len();
        assert!(values.len() == out.len() && out.len().is_multiple_of(n), "wrong number of limbs");
        let each = || values.chunks_exact(n);
        with_scratch(4 * n, |scratch| {
            let (running, scratch) = scratch.split_at_mut(n);
            let (factor, scratch) = scratch.split_at_mut(n);
            let (next, product) = scratch.split_at_mut(n);
            // A zero would spoil the other inverses, so 1 stands in for it.
            let mut advance = |running: &mut [u64], value: &[u64]| {
                copy(factor, value);
                factor[0] |= zero_mask(value) & 1;
                self.multiply_by_scaled(running, factor, next);
                copy(running, next);
            };
            // Each product here is off by the unit of scaled forms, and those factors cancel in the end.
            running[0] = 1;
            for (value, prefix) in each().zip(out.chunks_exact_mut(n)) {
                copy(prefix, running);
                advance(running, value);
            }
            copy(product, running);
            self.invert_into(product, running);
            if !self.are_inverses(product, running) {
                return each().zip(out.chunks_exact_mut(n)).for_each(|(a, out)| self.invert_into(a, out));
            }
            for (value, prefix) in each().zip(out.chunks_exact_mut(n)).rev() {
                self.multiply_by_scaled(running, prefix, product);
                let keep = !zero_mask(value);
                prefix.iter_mut().zip(&*product).for_each(|(limb, inverse)| *limb = inverse & keep);
                advance(running, value);
            }
        });
    }

    /// The residue of an integer of any length. Only that length decides the time taken.
    pub fn reduce(&self, x: &[u64]) -> Limbs {
        self.fresh(|out| self.reduce_into(x, out))
    }

    /// a + b.
    pub fn add(&self, a: &[u64], b: &[u64]) -> Limbs {
        self.fresh(|out| self.add_into(a, b, out))
    }

    /// a - b.
    pub fn subtract(&self, a: &[u64], b: &[u64]) -> Limbs {
        self.fresh(|out| self.subtract_into(a, b, out))
    }

    /// a b.
    pub fn multiply(&self, a: &[u64], b: &[u64]) -> Limbs {
        self.fresh(|out| self.multiply_into(a, b, out))
    }

    /// 1/a if that exists, and otherwise some residue. Where m is even or has more than 4096 bits,
    /// it allocates and takes variable time.
    pub fn invert(&self, a: &[u64]) -> Limbs {
        self.fresh(|out| self.invert_into(a, out))
    }

    fn invert_into(&self, a: &[u64], out: &mut [u64]) {
        let Reduction::Montgomery { modulus, .. } = &self.reduction else {
            let inverse = integer(a).modinv(&integer(&self.m)).unwrap_or_default();
            return out.copy_from_slice(&Limbs::new(digits(&inverse, a.len())));
        };
        with_scratch(a.len(), |inverse| {
            inverse.copy_from_slice(a);
            modulus.inverter().invert(inverse);
            self.reduce_into(inverse, out);
        });
    }

    /// Whether a b = 1. Only the answer leaks.
    pub fn are_inverses(&self, a: &[u64], b: &[u64]) -> bool {
        with_scratch(a.len(), |product| {
            self.multiply_into(a, b, product);
            product[0] ^= 1;
            crate::secrets::reveal(zero_mask(product) != 0)
        })
    }

    /// Barrett's reduction (Bar86) of 2n limbs. With the whole product, the quotient is at most 1 too small.
    fn barrett(&self, x: &[u64], reciprocal: &[u64], out: &mut [u64]) {
        let n = self.m.len();
        with_scratch(4 * n + 2, |scratch| {
            let (scaled, multiple) = scratch.split_at_mut(3 * n + 1);
            multiply_into(scaled, x, reciprocal);
            multiply_into(multiple, &scaled[2 * n..], &self.m);
            copy(out, x);
            let borrow = subtract(out, multiple);
            reduce_once(out, x[n].wrapping_sub(multiple[n]).wrapping_sub(borrow.into()), &self.m);
        });
    }

    fn checked_length(&self, out: &[u64]) -> usize {
        assert_eq!(out.len(), self.m.len(), "a residue must be as long as the modulus");
        out.len()
    }

    fn fresh(&self, write: impl FnOnce(&mut [u64])) -> Limbs {
        let mut out = zeros(self.m.len());
        write(&mut out);
        out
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

/// Whether two lists of limbs or bytes of one length are equal. Only the answer leaks.
pub fn equal<T: Copy + Into<u64>>(a: &[T], b: &[T]) -> bool {
    let differences = a.iter().zip(b).map(|(&a, &b)| a.into() ^ b.into());
    crate::secrets::reveal(differences.fold(0, |all, difference| opaque(all | difference)) == 0)
}

#[cfg(test)]
mod tests {
    use rand_core::SeedableRng;

    use super::*;
    use crate::limbs::skewed;

    /// Even and odd moduli, of each size that has its own code and beyond those that fit the stack.
    fn moduli(rng: &mut rand_chacha::ChaCha8Rng) -> Vec<BigUint> {
        let edges = [2u128, 3, 15, 1 << 64, (1 << 64) + 1, u128::MAX].map(BigUint::from);
        let short = (0..300).map(|i| 1 + i % 14);
        let mut moduli: Vec<_> = short.map(|length| integer(&skewed(rng, length)) + 2u8).collect();
        for length in [24, 25, 64, 65, 129, 260] {
            let top = BigUint::from(1u8) << (64 * length - 1);
            moduli.push(integer(&skewed(rng, length)) | (top + 1u8));
        }
        moduli.extend(edges);
        moduli
    }

    #[test]
    fn agrees_with_big_integers() {
        let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for m in moduli(rng) {
            let ring = Residues::new(&m);
            let n = ring.limbs();
            let lengths = if n < 20 { (0..20).collect() } else { vec![n, 2 * n + 1] };
            for length in lengths {
                let [x, y] = [length, n].map(|length| skewed(rng, length));
                let (a, b) = (ring.reduce(&x), ring.reduce(&y));
                let mut out = skewed(rng, n);
                ring.reduce_into(&x, &mut out);
                assert_eq!(out, *a);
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

    #[test]
    fn a_residue_without_an_inverse_spoils_no_other() {
        let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(2);
        let primes = [127, 521, 4253].map(|bits| (BigUint::from(1u8) << bits) - 1u8);
        for (i, m) in moduli(rng).into_iter().step_by(3).chain(primes).enumerate() {
            let ring = Residues::new(&m);
            let n = ring.limbs();
            for count in [0, 1, 2, 5] {
                let mut residue =
                    |j| ring.reduce(&skewed(rng, if (i + j) % 4 == 0 { 0 } else { n })).to_vec();
                let values: Vec<u64> = (0..count).flat_map(&mut residue).collect();
                let mut out = skewed(rng, values.len());
                ring.invert_each(&values, &mut out);
                for (x, inverse) in values.chunks(n).map(integer).zip(out.chunks(n).map(integer)) {
                    let zero = x == BigUint::ZERO;
                    let expected = if zero { Some(x) } else { x.modinv(&m) };
                    assert!(inverse < m && expected.is_none_or(|expected| expected == inverse), "m = {m}");
                }
            }
        }
    }
}
