//! The value of a Miller function, with its division put off.

use crate::field::{Algebra, Bundle, El};

/// A numerator and a denominator. A denominator that stays 1 costs nothing.
///
/// Fractions cannot be compared, because a Miller value may lack factors that the final exponent removes.
#[derive(Clone, Copy)]
pub(crate) struct Fraction<'a> {
    pub numerator: El<'a>,
    pub denominator: El<'a>,
}

impl<'a> Fraction<'a> {
    pub fn one(algebra: &'a Algebra<'a>) -> Self {
        algebra.integer(1).into()
    }

    /// x/x, the form in which a [detector](super::Walk::detector) enters a Miller value.
    pub fn over_itself(x: El<'a>) -> Self {
        Self { numerator: x, denominator: x }
    }

    /// Whether it is known to be 1/1 while recording.
    pub fn is_one(self) -> bool {
        self.numerator.is_one() && self.denominator.is_one()
    }

    pub fn square(self) -> Self {
        self * self
    }

    /// Its q^power-th power.
    pub fn frobenius(self, power: usize) -> Self {
        let algebra = self.numerator.algebra();
        match power % algebra.tower.degree() {
            0 => self,
            power => algebra.step("frobenius of a fraction", power, self, |f| Self {
                numerator: f.numerator.frobenius(power),
                denominator: f.denominator.frobenius(power),
            }),
        }
    }

    pub fn invert(self) -> Self {
        Self { numerator: self.denominator, denominator: self.numerator }
    }
}

impl<'a> From<El<'a>> for Fraction<'a> {
    fn from(numerator: El<'a>) -> Self {
        Self { numerator, denominator: numerator.algebra().integer(1) }
    }
}

impl std::ops::Mul for Fraction<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            numerator: self.numerator * other.numerator,
            denominator: self.denominator * other.denominator,
        }
    }
}

impl std::ops::Div for Fraction<'_> {
    type Output = Self;

    #[expect(clippy::suspicious_arithmetic_impl)]
    fn div(self, other: Self) -> Self {
        self * other.invert()
    }
}

impl<'a> Bundle<'a> for Fraction<'a> {
    fn pack_into(self, elements: &mut Vec<El<'a>>) {
        elements.extend([self.numerator, self.denominator]);
    }

    fn unpack(elements: &mut dyn Iterator<Item = El<'a>>) -> Self {
        let [numerator, denominator] = Bundle::unpack(elements);
        Self { numerator, denominator }
    }
}
