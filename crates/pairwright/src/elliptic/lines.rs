//! The lines of Miller's algorithm on an elliptic curve, evaluated at a point of the other group.

use super::law::{GroupLaw, Line, Projective};
use crate::algebra::El;
use crate::chain::Law;
use crate::pairing::{Accuracy, Fraction, Walk};

/// Steps in homogeneous coordinates. The target is an affine point of the short curve.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a, 'm> {
    pub law: GroupLaw<'a, 'm>,
    pub accuracy: Accuracy,
}

impl<'a> Lines<'a, '_> {
    /// The monic line that `line` is on the short curve, at the target.
    fn evaluate(self, [cy, cx, c]: Line<'a>, [x, y]: [El<'a>; 2]) -> Fraction<'a> {
        let value = match self.cleared() {
            Some(omega) => (cy * y) * (omega.square() * omega) + (cx * x) * omega.square() + c,
            None => cy * y + (cx * x) * self.u() + c * (self.u().square() * self.u()),
        };
        self.monic(value, cy)
    }

    fn u(self) -> El<'a> {
        self.law.algebra.constant(&self.law.model.twist.u)
    }

    /// 1/u, where functions may be scaled by its powers so that their constants stay small.
    fn cleared(self) -> Option<El<'a>> {
        let twist = &self.law.model.twist;
        (twist.divides && self.accuracy != Accuracy::Exact)
            .then(|| self.law.algebra.constant(&twist.u_inverse))
    }

    /// Divides by a leading coefficient, unless the final exponent removes it.
    fn monic(self, value: El<'a>, leading: El<'a>) -> Fraction<'a> {
        let is_needed =
            self.accuracy == Accuracy::Exact || self.law.model.degree() == self.law.algebra.tower.degree();
        if is_needed { Fraction { numerator: value, denominator: leading } } else { value.into() }
    }

    fn over_vertical(
        self,
        (sum, line): (Projective<'a>, Line<'a>),
        at: [El<'a>; 2],
    ) -> (Projective<'a>, Fraction<'a>) {
        (sum, self.evaluate(line, at) / self.vertical(sum, at))
    }
}

impl<'a> Walk<'a> for Lines<'a, '_> {
    type Point = Projective<'a>;
    type Target = [El<'a>; 2];

    fn key(&self) -> impl std::hash::Hash {
        ("homogeneous", self.law.model.side, self.accuracy)
    }

    fn negate(&self, t: Projective<'a>) -> Projective<'a> {
        self.law.negate(t)
    }

    fn double(&self, t: Projective<'a>, at: [El<'a>; 2]) -> (Projective<'a>, Fraction<'a>) {
        self.over_vertical(self.law.tangent(t), at)
    }

    fn add(&self, t: Projective<'a>, r: Projective<'a>, at: [El<'a>; 2]) -> (Projective<'a>, Fraction<'a>) {
        self.over_vertical(self.law.chord(t, r), at)
    }

    fn vertical(&self, [x_t, _, z]: Projective<'a>, [x, _]: [El<'a>; 2]) -> Fraction<'a> {
        match self.cleared() {
            _ if self.accuracy == Accuracy::NoVerticals => Fraction::one(self.law.algebra),
            Some(omega) => self.monic((z * x) * omega.square() - x_t, z),
            None => self.monic(z * x - x_t * self.u().square(), z),
        }
    }
}
