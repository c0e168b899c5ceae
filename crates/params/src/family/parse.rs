//! Reads a polynomial with rational coefficients.

use std::str::FromStr;

use num_bigint::BigInt;

use super::Polynomial;
use crate::{Error, Result, refuse};

/// The highest degree of a family's polynomial.
pub(super) const MAX_DEGREE: usize = 256;
const MAX_COEFFICIENT_BITS: u64 = 1024;
const MAX_LENGTH: usize = 16_384;
const MAX_DEPTH: usize = 32;

impl FromStr for Polynomial {
    type Err = Error;

    /// Reads decimal integers, `+ - * / ^`, brackets and the variable `z` (or `x`, or `u`).
    fn from_str(text: &str) -> Result<Self> {
        if text.len() > MAX_LENGTH {
            refuse!(Limit, "a polynomial may be {MAX_LENGTH} characters long at most");
        }
        let mut reader = Reader { rest: text, variable: None };
        let polynomial = reader.sum(0)?;
        match reader.peek() {
            None => Ok(polynomial),
            Some(_) => reader.expected("an operator"),
        }
    }
}

struct Reader<'a> {
    rest: &'a str,
    variable: Option<char>,
}

impl Reader<'_> {
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expected<T>(&mut self, what: &str) -> Result<T> {
        match self.peek() {
            None => refuse!(Syntax, "expected {what} at the end of the polynomial"),
            Some(_) => refuse!(Syntax, "expected {what} at `{:.20}`", self.rest),
        }
    }

    fn sum(&mut self, depth: usize) -> Result<Polynomial> {
        if depth > MAX_DEPTH {
            refuse!(Limit, "brackets may nest {MAX_DEPTH} deep at most");
        }
        let mut sum = if self.eat("-") { -&self.product(depth)? } else { self.product(depth)? };
        loop {
            sum = bounded(if self.eat("+") {
                &sum + &self.product(depth)?
            } else if self.eat("-") {
                &sum - &self.product(depth)?
            } else {
                return Ok(sum);
            })?;
        }
    }

    fn product(&mut self, depth: usize) -> Result<Polynomial> {
        let mut product = self.power(depth)?;
        loop {
            product = bounded(if self.eat("/") {
                let divisor = self.power(depth)?;
                if divisor.is_zero() || divisor.degree() > 0 {
                    refuse!(Syntax, "a polynomial can be divided only by a non-zero number");
                }
                &product * &Polynomial::constant(1).leading_quotient(&divisor)
            } else if self.eat("*") || self.peek().is_some_and(|c| c == '(' || c.is_alphabetic()) {
                &product * &self.power(depth)?
            } else {
                return Ok(product);
            })?;
        }
    }

    fn power(&mut self, depth: usize) -> Result<Polynomial> {
        let base = self.atom(depth)?;
        if !self.eat("^") && !self.eat("**") {
            return Ok(base);
        }
        match usize::try_from(self.integer("an exponent")?) {
            Ok(n @ ..=MAX_DEGREE) if base == Polynomial::monomial(1, 1) => Ok(Polynomial::monomial(1, n)),
            Ok(n @ ..=MAX_DEGREE) => (0..n).try_fold(Polynomial::constant(1), |x, _| bounded(&base * &x)),
            _ => refuse!(Limit, "an exponent may be {MAX_DEGREE} at most"),
        }
    }

    fn atom(&mut self, depth: usize) -> Result<Polynomial> {
        if self.eat("(") {
            let inner = self.sum(depth + 1)?;
            return if self.eat(")") { Ok(inner) } else { self.expected("`)`") };
        }
        match self.peek() {
            Some(letter @ ('z' | 'x' | 'u')) if *self.variable.get_or_insert(letter) == letter => {
                self.rest = &self.rest[1..];
                Ok(Polynomial::monomial(1, 1))
            }
            _ => bounded(Polynomial::constant(self.integer("a number, `(` or the one variable")?)),
        }
    }

    fn integer(&mut self, what: &str) -> Result<BigInt> {
        self.peek();
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - rest.len()];
        if digits == "0" && rest.starts_with('x') {
            return self.expected("a decimal number");
        }
        self.rest = rest;
        digits.parse().or_else(|_| self.expected(what))
    }
}

fn bounded(f: Polynomial) -> Result<Polynomial> {
    let large = f.numerator().iter().chain([f.denominator()]).any(|c| c.bits() > MAX_COEFFICIENT_BITS);
    if large || f.degree() > MAX_DEGREE {
        refuse!(Limit, "the limits are degree {MAX_DEGREE} and coefficients of {MAX_COEFFICIENT_BITS} bits");
    }
    Ok(f)
}
