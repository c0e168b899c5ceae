//! F_q and polynomials over it, on the integers that curve files use for its elements.

use crate::digits::{Digits, Quotient, trimmed};
use crate::integers::jacobi;
use crate::limits::{P_BITS, SMALL_CHARACTERISTIC_BITS, product_cost};
use crate::{Result, refuse};
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

/// F_q, or a mere ring as long as p and `base` are not known to be prime.
pub(crate) struct Field {
    pub p: BigUint,
    pub q: BigUint,
    /// q = p^n.
    pub n: usize,
    quotient: Option<Quotient>,
}

impl Field {
    /// Checks sizes and shapes, but not primality.
    pub fn new(p: &BigUint, base: Option<&[BigUint]>) -> Result<Self> {
        if p.bits() > P_BITS {
            refuse!(Limit, "p has {} bits; the limit is {P_BITS}", p.bits());
        }
        if p.bits() < 2 {
            refuse!(Curve, "p = {p} is not prime");
        }
        let Some(base) = base else {
            return Ok(Self { p: p.clone(), q: p.clone(), n: 1, quotient: None });
        };
        let Some(small @ (2 | 3 | 5)) = p.to_u8() else {
            refuse!(Curve, "`base` is supported only in characteristic p = 2, 3 and 5");
        };
        if base.len() < 3 {
            refuse!(Curve, "`base` must have degree 2 or more; leave it out for a prime field");
        }
        let n = base.len() - 1;
        if !base[n].is_one() || base.iter().any(|c| c >= p) {
            refuse!(Curve, "`base` must be monic, with coefficients in F_p");
        }
        let q = p.pow(n.min(SMALL_CHARACTERISTIC_BITS as usize) as u32);
        if q.bits() > SMALL_CHARACTERISTIC_BITS {
            refuse!(Limit, "q = {p}^{n} is above the limit of {SMALL_CHARACTERISTIC_BITS} bits with `base`");
        }
        let modulus = base.iter().filter_map(BigUint::to_u8).collect();
        Ok(Self { p: p.clone(), q, n, quotient: Some(Quotient::new(small, modulus)) })
    }

    pub fn has_irreducible_base(&self) -> bool {
        self.quotient.as_ref().is_none_or(Quotient::is_field)
    }

    /// The cost of one product, in the units of a budget.
    pub fn product_cost(&self) -> u64 {
        let n = self.n as u64;
        if n == 1 { 200 + 2 * product_cost(self.p.bits()) } else { 500 + 30 * n + n * n / 4 }
    }

    /// The cost of one sum, likewise.
    pub fn sum_cost(&self) -> u64 {
        300 + self.p.bits() / 8 + 20 * self.n as u64
    }

    /// The image of a rational integer.
    pub fn integer(&self, c: i64) -> BigUint {
        let magnitude = c.unsigned_abs() % &self.p;
        if c < 0 { (&self.p - magnitude) % &self.p } else { magnitude }
    }

    /// Applies an operation on digits, unless this is a prime field.
    fn on_digits<const N: usize>(
        &self,
        elements: [&BigUint; N],
        operation: impl FnOnce(&Quotient, [Digits; N]) -> Option<Digits>,
    ) -> Option<BigUint> {
        let ring = self.quotient.as_ref()?;
        let p = ring.characteristic().into();
        let result = operation(ring, elements.map(|a| trimmed(a.to_radix_le(p))))?;
        BigUint::from_radix_le(&result, p)
    }

    pub fn add(&self, a: &BigUint, b: &BigUint) -> BigUint {
        self.on_digits([a, b], |ring, [a, b]| Some(ring.add_multiple(a, 1, 0, &b)))
            .unwrap_or_else(|| (a + b) % &self.p)
    }

    pub fn sub(&self, a: &BigUint, b: &BigUint) -> BigUint {
        self.on_digits([a, b], |ring, [a, b]| Some(ring.add_multiple(a, ring.characteristic() - 1, 0, &b)))
            .unwrap_or_else(|| (a + &self.p - b) % &self.p)
    }

    pub fn negate(&self, a: &BigUint) -> BigUint {
        self.sub(&BigUint::ZERO, a)
    }

    pub fn mul(&self, a: &BigUint, b: &BigUint) -> BigUint {
        self.on_digits([a, b], |ring, [a, b]| Some(ring.mul(&a, &b))).unwrap_or_else(|| a * b % &self.p)
    }

    pub fn invert(&self, a: &BigUint) -> Option<BigUint> {
        if self.n == 1 { a.modinv(&self.p) } else { self.on_digits([a], |ring, [a]| ring.invert(&a)) }
    }

    /// The trace to F_p.
    pub fn trace(&self, a: &BigUint) -> BigUint {
        self.on_digits([a], |ring, [a]| Some(vec![ring.trace(&a)])).unwrap_or_else(|| a.clone())
    }

    /// The number of y with y^2 + hy = f.
    pub fn roots(&self, h: &BigUint, f: &BigUint) -> i32 {
        if !self.p.bit(0) {
            let Some(scale) = self.invert(&self.mul(h, h)) else { return 1 };
            return if self.trace(&self.mul(f, &scale)).is_zero() { 2 } else { 0 };
        }
        let discriminant = self.add(&self.mul(h, h), &self.mul(&self.integer(4), f));
        // The quadratic character of F_q is that of the norm.
        let e = (&self.q - 1u8) / (&self.p - 1u8);
        let norm = (0..e.bits()).rev().fold(BigUint::one(), |power, i| {
            let square = self.mul(&power, &power);
            if e.bit(i) { self.mul(&square, &discriminant) } else { square }
        });
        1 + jacobi(&norm, &self.p)
    }

    pub fn evaluate(&self, f: &[BigUint], x: &BigUint) -> BigUint {
        f.iter().rev().fold(BigUint::ZERO, |sum, c| self.add(&self.mul(&sum, x), c))
    }

    /// The polynomial ab + c.
    pub fn multiply_add(&self, a: &[BigUint], b: &[BigUint], c: &[BigUint]) -> Vec<BigUint> {
        let mut sum = c.to_vec();
        sum.resize(c.len().max(a.len() + b.len()), BigUint::ZERO);
        for (i, a) in a.iter().enumerate() {
            sum[i..].iter_mut().zip(b).for_each(|(sum, b)| *sum = self.add(sum, &self.mul(a, b)));
        }
        without_leading_zeros(sum)
    }

    pub fn derivative(&self, f: &[BigUint]) -> Vec<BigUint> {
        without_leading_zeros((0..).zip(f).skip(1).map(|(i, c)| self.mul(&self.integer(i), c)).collect())
    }

    /// Whether two polynomials have no common factor, by pseudo-remainders.
    pub fn are_coprime(&self, mut a: Vec<BigUint>, mut b: Vec<BigUint>) -> bool {
        while let Some(lead) = b.last().cloned() {
            while let Some(shift) = a.len().checked_sub(b.len()) {
                let mut monomial = vec![BigUint::ZERO; shift];
                monomial.push(self.negate(&a[a.len() - 1]));
                a = self.multiply_add(
                    &monomial,
                    &b,
                    &self.multiply_add(std::slice::from_ref(&lead), &a, &[]),
                );
            }
            (a, b) = (b, a);
        }
        a.len() == 1
    }
}

pub(crate) fn without_leading_zeros(mut f: Vec<BigUint>) -> Vec<BigUint> {
    f.truncate(f.iter().rposition(|c| !c.is_zero()).map_or(0, |i| i + 1));
    f
}
