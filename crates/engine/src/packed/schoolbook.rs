//! F_p\[t\]/(base) on vectors of digits, sharing nothing with the kernels.

use num_bigint::BigUint;

use crate::plain::Plain;

/// A polynomial, constant term first. Digits may exceed p until it is trimmed.
type Digits = Vec<u32>;

pub(super) struct Schoolbook {
    p: u32,
    base: Digits,
    /// The terms (exponent, coefficient) of t^n modulo `base`.
    tail: Vec<(usize, u32)>,
}

impl Schoolbook {
    pub fn new(p: u32, base: &[u32]) -> Self {
        let lower = base[..base.len() - 1].iter().enumerate();
        let tail = lower.filter(|(_, c)| **c != 0).map(|(exponent, c)| (exponent, p - c)).collect();
        Schoolbook { p, base: base.to_vec(), tail }
    }

    fn digits(&self, a: &BigUint) -> Digits {
        self.trim(a.to_radix_le(self.p).into_iter().map(u32::from).collect())
    }

    fn integer(&self, a: &[u32]) -> BigUint {
        let digits: Vec<u8> = a.iter().map(|digit| (digit % self.p) as u8).collect();
        BigUint::from_radix_le(&digits, self.p).expect("the digits are below p")
    }

    /// Brings the digits below p and drops leading zeros.
    fn trim(&self, mut a: Digits) -> Digits {
        a.iter_mut().for_each(|digit| *digit %= self.p);
        while a.last() == Some(&0) {
            a.pop();
        }
        a
    }

    /// An operand in F_p costs one pass over the other.
    fn product(&self, a: &[u32], b: &[u32]) -> Digits {
        let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
        let mut product = Vec::new();
        for (shift, &c) in short.iter().enumerate().filter(|(_, c)| **c != 0) {
            add_multiple(&mut product, c, shift, long);
        }
        let n = self.base.len() - 1;
        for top in (n..product.len()).rev() {
            let c = product[top] % self.p;
            if c != 0 {
                self.tail.iter().for_each(|&(exponent, term)| product[top - n + exponent] += c * term);
            }
        }
        product.truncate(n);
        self.trim(product)
    }

    /// a / b in F_p.
    fn ratio(&self, a: u32, b: u32) -> u32 {
        (0..self.p).find(|c| c * b % self.p == a).expect("b is not zero")
    }
}

/// Adds c t^shift x to a.
fn add_multiple(a: &mut Digits, c: u32, shift: usize, x: &[u32]) {
    a.resize(a.len().max(shift + x.len()), 0);
    for (digit, x) in a[shift..].iter_mut().zip(x) {
        *digit = digit.wrapping_add(c.wrapping_mul(*x));
    }
}

impl Plain for Schoolbook {
    fn add(&self, a: &BigUint, b: &BigUint) -> BigUint {
        if self.p == 2 {
            return a ^ b;
        }
        let mut sum = self.digits(a);
        add_multiple(&mut sum, 1, 0, &self.digits(b));
        self.integer(&sum)
    }

    fn negate(&self, a: &BigUint) -> BigUint {
        self.multiply(a, &(self.p - 1).into())
    }

    fn multiply(&self, a: &BigUint, b: &BigUint) -> BigUint {
        match (a.bits(), b.bits()) {
            (0, _) | (_, 1) => a.clone(),
            (_, 0) | (1, _) => b.clone(),
            _ => self.integer(&self.product(&self.digits(a), &self.digits(b))),
        }
    }

    /// The extended Euclidean algorithm, with u = a x and v = a y throughout.
    fn invert(&self, a: &BigUint) -> BigUint {
        let (mut u, mut x, mut v, mut y) = (self.digits(a), vec![1], self.base.clone(), Vec::new());
        while u.len() > 1 {
            if u.len() < v.len() {
                (u, x, v, y) = (v, y, u, x);
            }
            let (c, shift) = (self.p - self.ratio(u[u.len() - 1], v[v.len() - 1]), u.len() - v.len());
            add_multiple(&mut u, c, shift, &v);
            add_multiple(&mut x, c, shift, &y);
            (u, x) = (self.trim(u), self.trim(x));
        }
        u.first().map_or(BigUint::ZERO, |&unit| self.integer(&self.product(&x, &[self.ratio(1, unit)])))
    }

    fn power(&self, a: &BigUint, exponent: &BigUint) -> BigUint {
        let (a, mut power) = (self.digits(a), vec![1]);
        for bit in (0..exponent.bits()).rev() {
            power = self.product(&power, &power);
            if exponent.bit(bit) {
                power = self.product(&power, &a);
            }
        }
        self.integer(&power)
    }
}
