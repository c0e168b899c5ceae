//! The loop with numerator and denominator apart, and one division at the end: algorithm 1 of Boxall,
//! El Mrabet, Laguillaumie and Le, *A variant of Miller's formula and algorithm*.
//!
//! Doubling: f <- f^2 (Nl)(Dv) and g <- g^2 (Dl)(Nv). Addition: the same without the squares. The
//! printed algorithm ends in 0/0 for s = r; the driver takes only the vertical at that step.

use super::variant::Variant;
use crate::pairing::Fraction;

pub(super) struct Classic;

impl Variant for Classic {
    fn update<'a>(&self, f: Fraction<'a>, g: Fraction<'a>) -> Fraction<'a> {
        f * g
    }
}
