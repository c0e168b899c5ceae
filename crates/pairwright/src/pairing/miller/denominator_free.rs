//! The loop of Barreto, Kim, Lynn and Scott, for a walk whose denominators lie in a proper subfield,
//! which the final exponent removes: f <- f^2 (Nl).
//!
//! For even k the vertical lines are such denominators. With a cubic twist the walk rewrites each G so
//! that its denominator is one.

use super::variant::Variant;
use crate::pairing::Fraction;

pub(super) struct DenominatorFree;

impl Variant for DenominatorFree {
    fn update<'a>(&self, f: Fraction<'a>, g: Fraction<'a>) -> Fraction<'a> {
        (f.numerator * g.numerator).into()
    }

    /// A negative digit needs 1/f_d, which is the product of the other conjugates of f_d over its norm.
    fn reciprocal<'a>(&self, g: Fraction<'a>) -> Fraction<'a> {
        let (g, k) = (g.numerator, g.numerator.algebra().tower.degree());
        let n = (2..k).find(|&n| k.is_multiple_of(n)).unwrap_or(k);
        (2..n).fold(g.frobenius(k / n), |product, i| product * g.frobenius(i * k / n)).into()
    }
}
