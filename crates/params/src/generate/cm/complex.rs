//! Complex floating-point numbers of any precision.

use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_traits::{One, Zero};

/// (re + i im) 2^exponent, kept to `precision` bits. A result has the precision of its left operand.
#[derive(Clone, Debug)]
pub(super) struct Complex {
    re: BigInt,
    im: BigInt,
    exponent: i64,
    precision: u64,
}

/// n 2^shift, rounded down.
fn scaled(n: &BigInt, shift: i64) -> BigInt {
    if shift >= 0 { n << shift } else { n >> -shift }
}

impl Complex {
    fn new(re: BigInt, im: BigInt, exponent: i64, precision: u64) -> Self {
        let excess = re.bits().max(im.bits()).saturating_sub(precision);
        Self { re: re >> excess, im: im >> excess, exponent: exponent + excess as i64, precision }
    }

    pub fn integer(n: i64, precision: u64) -> Self {
        Self::new(n.into(), BigInt::ZERO, 0, precision)
    }

    /// 2^log2 e^(i angle), to about 30 bits.
    pub fn polar(log2: f64, angle: f64) -> Self {
        let part = |x: f64| BigInt::from((x * (log2 - log2.floor() + 52.0).exp2()) as i64);
        Self::new(part(angle.cos()), part(angle.sin()), log2.floor() as i64 - 52, 64)
    }

    /// e^(pi sqrt(n)).
    pub fn exp_pi_sqrt(n: u64, precision: u64) -> Self {
        // Machin's formula, then Taylor's series on x/2^halvings, which is squared back.
        let halvings = precision.isqrt() + 32;
        let bits = precision + halvings + 64;
        let pi = arccot(5, bits) * 16 - arccot(239, bits) * 4;
        let x: BigInt = (pi * (BigInt::from(n) << (2 * bits)).sqrt()) >> (bits + halvings);
        let (mut sum, mut term) = (BigInt::ZERO, BigInt::one() << bits);
        for index in 1u64.. {
            sum += &term;
            term = ((term * &x) >> bits) / index;
            if term.is_zero() {
                break;
            }
        }
        let small = Self::new(sum, BigInt::ZERO, -(bits as i64), bits);
        (0..halvings).fold(small, |x, _| x.square()).to_precision(precision)
    }

    pub fn to_precision(&self, precision: u64) -> Self {
        Self::new(self.re.clone(), self.im.clone(), self.exponent, precision)
    }

    /// The binary logarithm of the absolute value, within 1.
    pub fn magnitude(&self) -> i64 {
        self.re.bits().max(self.im.bits()) as i64 + self.exponent
    }

    /// The real part times 2^bits.
    pub fn real(&self, bits: u64) -> BigInt {
        scaled(&self.re, self.exponent + bits as i64)
    }

    /// The square of the absolute value.
    pub fn norm(&self) -> Self {
        Self::new(self.re.pow(2) + self.im.pow(2), BigInt::ZERO, 2 * self.exponent, self.precision)
    }

    pub fn square(&self) -> Self {
        let Self { re, im, .. } = self;
        Self::new((re + im) * (re - im), (re * im) << 1, 2 * self.exponent, self.precision)
    }

    /// The n-th power, for n > 0.
    pub fn pow(&self, n: u64) -> Self {
        let step = |x: Self, bit| if n >> bit & 1 == 1 { &x.square() * self } else { x.square() };
        (0..n.ilog2()).rev().fold(self.clone(), step)
    }

    /// The quotient by a positive integer.
    fn over(&self, n: u64) -> Self {
        Self::new((&self.re << 64) / n, (&self.im << 64) / n, self.exponent - 64, self.precision)
    }

    pub fn inverse(&self) -> Self {
        let shift = (self.magnitude() - self.exponent - 60).max(0);
        let float = |n: &BigInt| i64::try_from(n >> shift).unwrap_or(0) as f64;
        let (re, im) = (float(&self.re), float(&self.im));
        let log2 = re.hypot(im).log2() + (shift + self.exponent) as f64;
        self.inverse_root(1, Self::polar(-log2, -im.atan2(re)))
    }

    /// The x with x^n self = 1 that a guess of about 30 bits is close to, by Newton's iteration.
    pub fn inverse_root(&self, n: u64, guess: Self) -> Self {
        // A step doubles the correct bits, less about log2(n).
        let halve = |&bits: &u64| (bits > 80).then_some(bits / 2 + 32);
        let mut ladder: Vec<u64> = std::iter::successors(Some(self.precision), halve).collect();
        ladder.extend([80; 4]);
        ladder.into_iter().rev().fold(guess, |x, bits| {
            let x = x.to_precision(bits);
            let error = &Self::integer(1, bits) - &(&x.pow(n) * self);
            &x + &(&error.over(n).to_precision(bits / 2 + 32) * &x)
        })
    }
}

/// arctan(1/n) 2^bits.
fn arccot(n: u32, bits: u64) -> BigInt {
    let powers = std::iter::successors(Some((BigInt::one() << bits) / n), |x| Some(-x / (n * n)));
    powers.take_while(|x| !x.is_zero()).zip((1u64..).step_by(2)).map(|(x, odd)| x / odd).sum()
}

impl Add for &Complex {
    type Output = Complex;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "the exponents are aligned first")]
    fn add(self, other: Self) -> Complex {
        let exponent = self.magnitude().max(other.magnitude()) - self.precision as i64;
        let sum = |a, b| scaled(a, self.exponent - exponent) + scaled(b, other.exponent - exponent);
        Complex::new(sum(&self.re, &other.re), sum(&self.im, &other.im), exponent, self.precision)
    }
}

impl Neg for &Complex {
    type Output = Complex;

    fn neg(self) -> Complex {
        Complex { re: -&self.re, im: -&self.im, ..*self }
    }
}

impl Sub for &Complex {
    type Output = Complex;

    fn sub(self, other: Self) -> Complex {
        self.add(&-other)
    }
}

impl Mul for &Complex {
    type Output = Complex;

    fn mul(self, other: Self) -> Complex {
        let other = other.to_precision(self.precision);
        let (reals, imaginaries) = (&self.re * &other.re, &self.im * &other.im);
        let im = (&self.re + &self.im) * (other.re + other.im) - &reals - &imaginaries;
        Complex::new(reals - imaginaries, im, self.exponent + other.exponent, self.precision)
    }
}
