//! F_p\[t\]/(base) for p = 2, 3 and 5, with one digit a coefficient.

use crate::integers::prime_factors;

/// Coefficients, constant term first, without leading zeros.
pub(crate) type Digits = Vec<u8>;

/// The quotient ring of a monic modulus of degree n > 0.
///
/// Sums are reduced late. Within the limit on q, none has more than 6n terms of at most
/// (p - 1)^2, which fits 16 bits.
pub(crate) struct Quotient {
    p: u16,
    modulus: Digits,
    /// t^n as a polynomial of lower degree, which is short for the usual moduli.
    tail: Digits,
}

impl Quotient {
    pub fn new(p: u8, modulus: Digits) -> Self {
        let tail = trimmed(modulus[..modulus.len() - 1].iter().map(|c| (p - c) % p).collect());
        Self { p: p.into(), modulus, tail }
    }

    pub fn characteristic(&self) -> u8 {
        self.p as u8
    }

    pub fn degree(&self) -> usize {
        self.modulus.len() - 1
    }

    /// a + c t^shift b, not reduced by the modulus.
    pub fn add_multiple(&self, mut a: Digits, c: u8, shift: usize, b: &[u8]) -> Digits {
        a.resize(a.len().max(shift + b.len()), 0);
        let residues: [u8; 32] = std::array::from_fn(|sum| sum as u8 % self.characteristic());
        a[shift..].iter_mut().zip(b).for_each(|(a, b)| *a = residues[(*a + c * b) as usize % 32]);
        trimmed(a)
    }

    pub fn mul(&self, a: &[u8], b: &[u8]) -> Digits {
        let mut wide = vec![0; a.len() + b.len()];
        a.iter().enumerate().for_each(|(i, &c)| accumulate(&mut wide[i..], c.into(), b));
        self.reduce(wide)
    }

    /// a^p.
    fn frobenius(&self, a: &[u8]) -> Digits {
        let mut wide = vec![0; a.len() * self.p as usize];
        wide.iter_mut().step_by(self.p.into()).zip(a).for_each(|(wide, &c)| *wide = c.into());
        self.reduce(wide)
    }

    fn reduce(&self, mut wide: Vec<u16>) -> Digits {
        let n = self.degree();
        for i in (n..wide.len()).rev() {
            let c = wide[i] % self.p;
            accumulate(&mut wide[i - n..], c, &self.tail);
        }
        trimmed(wide.iter().take(n).map(|c| (c % self.p) as u8).collect())
    }

    /// The inverse, by Euclid's algorithm, unless a shares a factor with the modulus.
    pub fn invert(&self, a: &[u8]) -> Option<Digits> {
        let p = self.characteristic();
        let quotient = |a: u8, b: u8| (0..p).find(|c| c * b % p == a);
        // Throughout, u = s a and v = w a.
        let (mut u, mut s, mut v, mut w) = (self.modulus.clone(), vec![], a.to_vec(), vec![1]);
        while v.len() > 1 {
            while let Some(shift) = u.len().checked_sub(v.len()) {
                let c = p - quotient(*u.last()?, *v.last()?)?;
                (u, s) = (self.add_multiple(u, c, shift, &v), self.add_multiple(s, c, shift, &w));
            }
            (u, s, v, w) = (v, w, u, s);
        }
        Some(self.mul(&[quotient(1, *v.first()?)?], &w))
    }

    /// The trace to F_p.
    pub fn trace(&self, a: &[u8]) -> u8 {
        // The traces of the powers of t follow from the modulus by Newton's identities.
        let (n, p) = (self.degree(), self.p as usize);
        let coefficient = |i: usize| self.modulus[n - i] as usize;
        let mut traces = vec![n % p];
        for i in 1..a.len() {
            let sum = i * coefficient(i) + (1..i).map(|j| coefficient(j) * traces[i - j]).sum::<usize>();
            traces.push((p - sum % p) % p);
        }
        (a.iter().zip(traces).map(|(&c, trace)| c as usize * trace).sum::<usize>() % p) as u8
    }

    /// Rabin's test, for a degree above 1.
    pub fn is_field(&self) -> bool {
        let (n, t) = (self.degree(), vec![0, 1]);
        let maximal: Vec<_> = prime_factors(n).iter().map(|l| n / l).collect();
        let mut power = t.clone();
        for i in 1..=n {
            power = self.frobenius(&power);
            let difference = || self.add_multiple(power.clone(), self.characteristic() - 1, 0, &t);
            if maximal.contains(&i) && self.invert(&difference()).is_none() {
                return false;
            }
        }
        power == t
    }
}

fn accumulate(sum: &mut [u16], c: u16, b: &[u8]) {
    if c != 0 {
        sum.iter_mut().zip(b).for_each(|(sum, &b)| *sum = sum.wrapping_add(c.wrapping_mul(b.into())));
    }
}

pub(crate) fn trimmed(mut digits: Digits) -> Digits {
    digits.truncate(digits.iter().rposition(|&c| c != 0).map_or(0, |i| i + 1));
    digits
}
