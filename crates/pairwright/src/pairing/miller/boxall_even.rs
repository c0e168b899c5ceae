//! Algorithm 3 of Boxall, El Mrabet, Laguillaumie and Le: their algorithm 2 for even k.
//!
//! Lines 2 and 3 multiply f by the conjugates of (Nl')_{-T,-P} and (Nl)_{-T,-T}, their equations (5) and
//! (6), instead of dividing by them. The printed algorithm omits the conjugation.

use super::boxall::Boxall;
use super::conjugate::Conjugate;
use super::variant::{Factor, Variant};
use crate::pairing::Fraction;

pub(super) struct BoxallEven;

impl Variant for BoxallEven {
    fn update<'a>(&self, f: Fraction<'a>, g: Fraction<'a>) -> Fraction<'a> {
        Conjugate.update(f, g)
    }

    fn factor(&self, delta: bool) -> Factor {
        Boxall.factor(delta)
    }
}
