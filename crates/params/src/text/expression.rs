//! Expressions, evaluated as they are read, in the integers or in another ring.

use super::excerpt;
use super::tokens::{Token, Tokens};
use crate::limits::{Budget, INTEGER_BITS, NESTING, product_cost};
use crate::{Result, refuse};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

/// Where an expression takes its value.
pub(super) trait Ring {
    type Element;

    fn number(&self, n: BigUint) -> Result<Self::Element>;
    fn letter(&self, letter: char) -> Result<Self::Element>;
    fn add(&self, a: Self::Element, b: Self::Element) -> Result<Self::Element>;
    fn negate(&self, a: Self::Element) -> Result<Self::Element>;
    fn mul(&self, a: &Self::Element, b: &Self::Element) -> Result<Self::Element>;
    fn divide(&self, a: &Self::Element, b: &Self::Element) -> Result<Self::Element>;
    fn power(&self, a: &Self::Element, e: &BigInt) -> Result<Self::Element>;
}

/// The arithmetic that all expressions of one file may ask for.
pub(super) struct Work(Budget);

impl Work {
    pub fn new() -> Self {
        Self(Budget::new(400_000_000))
    }

    pub fn spend(&self, units: u64) -> Result<()> {
        if !self.0.spend(units) {
            refuse!(Limit, "the expression takes too much arithmetic; write out its value");
        }
        Ok(())
    }
}

/// A recursive-descent parser. Powers bind tightest and to the right, then signs, then products.
pub(super) struct Parser<'a> {
    pub tokens: Tokens<'a>,
    work: &'a Work,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, work: &'a Work) -> Result<Self> {
        Ok(Self { tokens: Tokens::new(text)?, work, depth: 0 })
    }

    /// The value of all the remaining text.
    pub fn finish<R: Ring>(mut self, ring: &R) -> Result<R::Element> {
        let value = self.sum(ring)?;
        if self.tokens.current != Token::End {
            refuse!(Syntax, "expected an operator {}", self.tokens.place());
        }
        Ok(value)
    }

    pub fn sum<R: Ring>(&mut self, ring: &R) -> Result<R::Element> {
        let mut sum = self.product(ring)?;
        while matches!(self.tokens.current, Token::Symbol('+' | '-')) {
            sum = ring.add(sum, self.product(ring)?)?;
        }
        Ok(sum)
    }

    fn product<R: Ring>(&mut self, ring: &R) -> Result<R::Element> {
        let (mut product, mut divided) = (self.signed(ring)?, false);
        loop {
            let operator = match self.tokens.current {
                Token::Symbol(operator @ ('*' | '/')) => self.tokens.advance().map(|_| operator)?,
                // 1/2x is half of x, since nothing divides by x; 1/2t could be read both ways.
                Token::Letter('t') | Token::Symbol('(') if divided => {
                    refuse!(
                        Syntax,
                        "the denominator is ambiguous {}: add brackets or `*`",
                        self.tokens.place()
                    )
                }
                Token::Letter(_) | Token::Symbol('(') => '*',
                Token::Number(_) => refuse!(Syntax, "`^`, `*` or a sign is missing {}", self.tokens.place()),
                _ => return Ok(product),
            };
            let factor = self.signed(ring)?;
            divided = operator == '/';
            product = if divided { ring.divide(&product, &factor) } else { ring.mul(&product, &factor) }?;
        }
    }

    fn signed<R: Ring>(&mut self, ring: &R) -> Result<R::Element> {
        self.depth += 1;
        if self.depth > NESTING {
            refuse!(Limit, "the expression is nested more than {NESTING} deep");
        }
        let value = if self.tokens.accept('-')? {
            ring.negate(self.signed(ring)?)
        } else if self.tokens.accept('+')? {
            self.signed(ring)
        } else {
            self.power(ring)
        };
        self.depth -= 1;
        value
    }

    fn power<R: Ring>(&mut self, ring: &R) -> Result<R::Element> {
        let base = self.atom(ring)?;
        let exponent = if let Token::Superscript(exponent) = self.tokens.current.clone() {
            self.tokens.advance()?;
            exponent.into()
        } else if self.tokens.accept('^')? {
            self.signed(&Integers { names: &[], work: self.work })?
        } else {
            return Ok(base);
        };
        ring.power(&base, &exponent)
    }

    fn atom<R: Ring>(&mut self, ring: &R) -> Result<R::Element> {
        let value = match self.tokens.current.clone() {
            Token::Number(n) => ring.number(n)?,
            Token::Letter(letter) => ring.letter(letter)?,
            Token::Symbol(open @ ('(' | '{')) => {
                self.tokens.advance()?;
                let (value, close) = (self.sum(ring)?, if open == '(' { ')' } else { '}' });
                if self.tokens.current != Token::Symbol(close) {
                    refuse!(Syntax, "expected `{close}` {}", self.tokens.place());
                }
                value
            }
            _ => refuse!(Syntax, "expected a number {}", self.tokens.place()),
        };
        self.tokens.advance()?;
        Ok(value)
    }
}

/// The integers, some of which have one-letter names.
pub(super) struct Integers<'a> {
    pub names: &'a [(char, &'a BigUint)],
    pub work: &'a Work,
}

impl Integers<'_> {
    pub fn read(&self, text: &str) -> Result<BigInt> {
        let value = Parser::new(text, self.work).and_then(|parser| parser.finish(self));
        let bare_hex = || text.chars().all(|c| c.is_ascii_hexdigit() || c.is_whitespace());
        if value.is_err() && bare_hex() && text.contains(char::is_alphabetic) {
            refuse!(Syntax, "{} is not a decimal integer; hexadecimal needs `0x` in front", excerpt(text));
        }
        value
    }

    pub fn read_natural(&self, text: &str) -> Result<BigUint> {
        match self.read(text)?.try_into() {
            Ok(n) => Ok(n),
            Err(_) => refuse!(Syntax, "{} is negative", excerpt(text)),
        }
    }

    fn bounded(&self, n: BigInt) -> Result<BigInt> {
        if n.bits() > INTEGER_BITS {
            refuse!(Limit, "the value is above the limit of {INTEGER_BITS} bits");
        }
        self.work.spend(product_cost(n.bits())).map(|()| n)
    }
}

impl Ring for Integers<'_> {
    type Element = BigInt;

    fn number(&self, n: BigUint) -> Result<BigInt> {
        Ok(n.into())
    }

    fn letter(&self, letter: char) -> Result<BigInt> {
        match self.names.iter().find(|(name, _)| *name == letter) {
            Some(&(_, value)) => self.bounded(value.clone().into()),
            None => refuse!(Syntax, "expected an integer, but found the letter `{letter}`"),
        }
    }

    fn add(&self, a: BigInt, b: BigInt) -> Result<BigInt> {
        self.bounded(a + b)
    }

    fn negate(&self, a: BigInt) -> Result<BigInt> {
        Ok(-a)
    }

    fn mul(&self, a: &BigInt, b: &BigInt) -> Result<BigInt> {
        self.bounded(a * b)
    }

    fn divide(&self, a: &BigInt, b: &BigInt) -> Result<BigInt> {
        self.work.spend(product_cost(a.bits()))?;
        if b.is_zero() || !a.is_multiple_of(b) {
            refuse!(Syntax, "a division is by zero or leaves a remainder");
        }
        Ok(a / b)
    }

    fn power(&self, a: &BigInt, e: &BigInt) -> Result<BigInt> {
        if e.is_negative() {
            refuse!(Syntax, "a negative power is not an integer");
        }
        match e.to_u32().filter(|&e| a.bits().saturating_sub(1) * u64::from(e) <= INTEGER_BITS) {
            Some(e) => self.bounded(a.pow(e)),
            None => refuse!(Limit, "a power is above the limit of {INTEGER_BITS} bits"),
        }
    }
}

/// Reads an integer: decimal, `0x` hexadecimal, or an expression such as `2^159 + 2^17 + 1`.
pub fn parse_integer(text: &str) -> Result<BigInt> {
    super::check_size(text.len())?;
    Integers { names: &[], work: &Work::new() }.read(text)
}
