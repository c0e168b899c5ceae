//! Miller's algorithm over any group law.
//!
//! A [`Walk`] is a group law together with its lines, evaluated at a point that is called the target.
//! The [`Driver`] takes the steps of a walk and multiplies their values. Three loops order those steps:
//! `tracks`, the usual one; `joint`, for a sum of multiples; and `chained`, in base p.
//!
//! Every point of a loop is a known multiple of a point of order r. So its scalar tells in advance
//! whether a step is exceptional, and the loop has no branch on the points.

mod affine;
mod boxall;
mod chained;
mod driver;
mod joint;
mod memo;
mod table;
mod tracks;
mod variant;

use std::hash::Hash;

use num_bigint::BigInt;

use super::{Fraction, Miller};
use crate::field::{Algebra, Bundle, El};
pub(crate) use affine::SHARED_INVERSION;
pub(crate) use boxall::Factor;
pub(crate) use chained::{Inseparable, miller_by_chain};
pub(crate) use driver::Driver;
pub(crate) use joint::{Entry, table_size};
pub(crate) use memo::Memo;

/// How much of a Miller function a pairing needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Accuracy {
    /// The monic function itself.
    Exact,
    /// The function up to factors that the final exponent removes.
    Reduced,
    /// The same, where the vertical lines are among those factors and are left out.
    NoVerticals,
}

/// The value of a function at a target. It is usually a [`Fraction`].
pub(crate) trait Value<'a>: Bundle<'a> + Copy {
    /// What a product depends on beside its factors, such as the square of an adjoined root.
    type Constants: Bundle<'a> + Copy;

    /// The product, in the form in which the variant keeps its values. `self` has that form already.
    fn times(self, g: Self, variant: Miller, constants: Self::Constants) -> Self;

    /// The inverse, in that form.
    fn reciprocal(self, variant: Miller) -> Self;
}

/// The values of one function at several targets.
impl<'a, V: Value<'a>, const N: usize> Value<'a> for [V; N] {
    type Constants = V::Constants;

    fn times(self, g: Self, variant: Miller, constants: V::Constants) -> Self {
        std::array::from_fn(|i| self[i].times(g[i], variant, constants))
    }

    fn reciprocal(self, variant: Miller) -> Self {
        self.map(|f| f.reciprocal(variant))
    }
}

/// A group law that also yields its functions, evaluated at a target to values of type `V`.
pub(crate) trait Walk<'a, V = Fraction<'a>> {
    type Point: Bundle<'a> + Clone;
    type Target: Bundle<'a> + Clone;

    /// Tells this walk's steps from those of every other walk over the tower.
    fn key(&self) -> impl Hash;

    fn negate(&self, t: Self::Point) -> Self::Point;

    /// T + R and the function G_{T,R} with divisor (T) + (R) - (T + R) - (O), for T other than R and -R.
    /// Without R, it is 2T and G_{T,T}.
    fn sum(&self, t: Self::Point, r: Option<Self::Point>, at: Self::Target) -> (Self::Point, V);

    /// G_{T,-T}, the vertical line at T.
    fn vertical(&self, t: Self::Point, at: Self::Target) -> V;

    /// The variant of the loop. Boxall's two need [`staged`](Self::staged), `conjugate` needs even k
    /// and a final exponent, and `denominator-free` ignores the denominator of every G.
    fn variant(&self) -> Miller {
        Miller::Classic
    }

    /// A *detector* is an element that is zero if some step on the way to T met a case that the formulas
    /// do not cover. A walk with such cases returns it divided by itself. That factor leaves a right Miller
    /// value as it is, and gives a wrong one a numerator or denominator of zero.
    fn detector(&self, _t: Self::Point) -> Option<V> {
        None
    }

    /// The same steps in two stages, if the walk can split them.
    fn staged(&self) -> Option<&dyn Staged<'a, Self::Point, Self::Target, V>> {
        None
    }
}

/// Steps whose functions are found first and evaluated afterwards.
pub(crate) trait Staged<'a, Point, Target, V = Fraction<'a>> {
    /// T + R, or 2T without R, and the coefficients of the functions of that step. Given the `inverse` of
    /// its [`denominator`](Self::denominator), the step is affine, and has fewer products and coefficients.
    fn stride(&self, t: Point, r: Option<Point>, inverse: Option<El<'a>>) -> (Point, Vec<El<'a>>);

    /// The denominator of the slope of that step, if the points are affine.
    fn denominator(&self, _t: Point, _r: Option<Point>) -> Option<El<'a>> {
        None
    }

    /// One factor of a step, from its coefficients.
    fn evaluate(&self, coefficients: &[El<'a>], factor: Factor, at: Target) -> V;

    /// The slope alpha of the line from -R to the target, in place of that target's x.
    fn alpha(&self, r: Point, at: Target) -> Target;

    /// Like [`evaluate`](Self::evaluate), with a line through -R divided by the vertical there.
    fn evaluate_over_vertical(&self, coefficients: &[El<'a>], factor: Factor, alpha: Target) -> V;
}

/// A multiple of the point that a pair's loops start from. O has no coordinates.
#[derive(Clone)]
pub(crate) struct Multiple<P> {
    scalar: BigInt,
    point: Option<P>,
    /// Boxall's delta: whether the division of f by the vertical line at this point is still pending.
    pending: bool,
    /// Which of the driver's memos holds its lines.
    memo: Option<usize>,
}

impl<P> Multiple<P> {
    pub const ZERO: Self = Self { scalar: BigInt::ZERO, point: None, pending: false, memo: None };

    pub fn new(scalar: BigInt, point: P) -> Self {
        Self { scalar, point: Some(point), ..Self::ZERO }
    }

    /// Its coordinates, unless it is O.
    pub fn into_point(self) -> Option<P> {
        self.point
    }

    /// Has the lines through its multiples written to or read from this memo, if that is in use.
    pub fn kept_in(self, memos: &[Memo], index: usize) -> Self {
        Self { memo: memos.get(index).is_some_and(Memo::is_in_use).then_some(index), ..self }
    }

    /// Its image under an endomorphism with this eigenvalue.
    pub fn image(&self, eigenvalue: &BigInt, map: impl FnOnce(P) -> P) -> Self
    where
        P: Clone,
    {
        Self { scalar: &self.scalar * eigenvalue, point: self.point.clone().map(map), ..*self }
    }
}

/// One Miller function f_{s,R}: the digits of s in base 2, lowest first and each zero or odd, then R
/// and the target. [`Digits::expand`](super::Digits::expand) gives the digits.
pub(crate) struct Track<'a, W: Walk<'a>> {
    pub digits: Vec<i32>,
    pub base: Multiple<W::Point>,
    pub target: W::Target,
}

impl<'a, W: Walk<'a>> Track<'a, W> {
    /// The tracks of one length for these bases, each with its target.
    pub fn each(digits: &[i32], bases: &[Multiple<W::Point>], targets: &[W::Target]) -> Vec<Self> {
        let track = |(base, target): (&Multiple<_>, &W::Target)| Self {
            digits: digits.to_vec(),
            base: base.clone(),
            target: target.clone(),
        };
        bases.iter().zip(targets).map(track).collect()
    }
}

/// The product of the functions of all tracks, times the functions G that add up the end points within
/// each list. The tracks share their squarings.
pub(crate) fn miller<'a, W: Walk<'a>>(
    algebra: &'a Algebra<'a>,
    walk: &W,
    r: &BigInt,
    lists: Vec<Vec<Track<'a, W>>>,
) -> Fraction<'a> {
    Driver::new(algebra, walk, r, &[]).product(&lists)
}
