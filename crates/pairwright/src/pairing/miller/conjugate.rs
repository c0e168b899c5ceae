//! Algorithm 2 of Ó hÉigeartaigh and Scott, *Pairing calculation on supersingular genus 2 curves*.
//!
//! For even k, d times its conjugate lies in F_{q^(k/2)}, which the final exponent removes. So the
//! step for G = c/d is f <- f^2 c conj(d), and f needs no denominator.

use super::variant::Variant;
use crate::pairing::Fraction;

pub(super) struct Conjugate;

impl Variant for Conjugate {
    fn update<'a>(&self, f: Fraction<'a>, g: Fraction<'a>) -> Fraction<'a> {
        (f.numerator * g.numerator * g.denominator.conjugate()).into()
    }
}
