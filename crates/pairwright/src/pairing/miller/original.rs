//! Miller's own loop: f is one field element, and every step divides.
//!
//! Doubling: f <- f^2 l_{T,T} / v_{2T}. Addition: f <- f l_{T,P} / v_{T+P}.

use super::variant::Variant;
use crate::pairing::Fraction;

pub(super) struct Original;

impl Variant for Original {
    fn update<'a>(&self, f: Fraction<'a>, g: Fraction<'a>) -> Fraction<'a> {
        (f.numerator * (g.numerator / g.denominator)).into()
    }
}
