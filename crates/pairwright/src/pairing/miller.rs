//! Miller's algorithm over any group law.
//!
//! A point of the loop is a known multiple of a point of order r. So its scalar tells in advance
//! whether a step is exceptional, and the loop has no branch on the points.

use std::hash::Hash;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

use super::Fraction;
use crate::algebra::{Algebra, Bundle};

/// How much of a Miller function a pairing needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Accuracy {
    /// The monic function itself.
    Exact,
    /// The function up to factors that the final exponent removes.
    Reduced,
    /// Likewise, where the vertical lines are such factors.
    NoVerticals,
}

/// A group law that also yields its functions, evaluated at a target.
pub(crate) trait Walk<'a> {
    type Point: Bundle<'a> + Clone;
    type Target: Bundle<'a> + Clone;

    /// Tells this walk's steps from those of every other walk over the tower.
    fn key(&self) -> impl Hash;

    fn negate(&self, t: Self::Point) -> Self::Point;

    /// 2T and G_{T,T}, where G_{A,B} has divisor A + B - (A + B).
    fn double(&self, t: Self::Point, at: Self::Target) -> (Self::Point, Fraction<'a>);

    /// T + R and G_{T,R}, for T other than R and -R.
    fn add(&self, t: Self::Point, r: Self::Point, at: Self::Target) -> (Self::Point, Fraction<'a>);

    /// G_{T,-T}.
    fn vertical(&self, t: Self::Point, at: Self::Target) -> Fraction<'a>;
}

/// A multiple of the point that a pair's loops start from. O has no coordinates.
#[derive(Clone)]
pub(crate) struct Multiple<P> {
    scalar: BigInt,
    point: Option<P>,
}

impl<P> Multiple<P> {
    const ZERO: Self = Self { scalar: BigInt::ZERO, point: None };

    pub fn new(scalar: BigInt, point: P) -> Self {
        Self { scalar, point: Some(point) }
    }
}

/// One Miller function f_{s,R}: the digits 0, 1 and -1 of s, lowest first, then R and the target.
pub(crate) struct Track<'a, W: Walk<'a>> {
    pub digits: Vec<i32>,
    pub base: Multiple<W::Point>,
    pub target: W::Target,
}

/// The product of the functions of all tracks, and within each list of tracks of the G that add up
/// their end points. The tracks share their squarings.
pub(crate) fn miller<'a, W: Walk<'a>>(
    algebra: &'a Algebra<'a>,
    walk: &W,
    r: &BigInt,
    lists: Vec<Vec<Track<'a, W>>>,
) -> Fraction<'a> {
    let mut state = State { algebra, walk, r, f: Fraction::one(algebra), square_is_due: false };
    let mut tracks: Vec<_> = lists
        .iter()
        .flatten()
        .map(|track| (track, track.base.point.clone().map(|p| walk.negate(p)), Multiple::ZERO))
        .collect();
    for position in (0..tracks.iter().map(|(track, ..)| track.digits.len()).fold(0, usize::max)).rev() {
        state.square_is_due = true;
        for (track, _, t) in &mut tracks {
            *t = state.sum(t, &t.clone(), &track.target);
        }
        state.settle();
        for (track, negative, t) in &mut tracks {
            match track.digits.get(position) {
                Some(1) => *t = state.sum(t, &track.base, &track.target),
                Some(-1) => {
                    // f_{-1} is 1/G_{R,-R}.
                    let negative = Multiple { scalar: -&track.base.scalar, point: negative.clone() };
                    *t = state.sum(t, &negative, &track.target);
                    state.vertical(&track.base, &track.target, true);
                }
                _ => {}
            }
        }
    }
    let mut ends = tracks.into_iter().map(|(.., t)| t);
    for list in &lists {
        list.iter()
            .zip(&mut ends)
            .fold(Multiple::ZERO, |sum, (track, end)| state.sum(&sum, &end, &track.target));
    }
    state.f
}

struct State<'a, 'w, W> {
    algebra: &'a Algebra<'a>,
    walk: &'w W,
    r: &'w BigInt,
    f: Fraction<'a>,
    /// The next doubling squares f first, so that both are one program.
    square_is_due: bool,
}

impl<'a, W: Walk<'a>> State<'a, '_, W> {
    /// Returns A + B, and multiplies f by G_{A,B}.
    fn sum(&mut self, a: &Multiple<W::Point>, b: &Multiple<W::Point>, at: &W::Target) -> Multiple<W::Point> {
        let (Some(t), Some(other)) = (a.point.clone(), b.point.clone()) else {
            return if a.point.is_some() { a.clone() } else { b.clone() };
        };
        let (walk, scalar) = (self.walk, (&a.scalar + &b.scalar).mod_floor(self.r));
        if scalar.is_zero() {
            self.vertical(a, at, false);
            return Multiple::ZERO;
        }
        let point;
        if (&a.scalar - &b.scalar).is_multiple_of(self.r) {
            let squares = std::mem::take(&mut self.square_is_due);
            let name = if squares { "doubling" } else { "doubling without a square" };
            (self.f, point) = self.algebra.step(name, walk.key(), (self.f, t, at.clone()), |(f, t, at)| {
                let (t, g) = walk.double(t, at);
                (if squares { f.square() } else { f } * g, t)
            });
        } else {
            (self.f, point) = self.algebra.step(
                "addition",
                walk.key(),
                (self.f, t, at.clone(), other),
                |(f, t, at, other)| {
                    let (t, g) = walk.add(t, other, at);
                    (f * g, t)
                },
            );
        }
        Multiple::new(scalar, point)
    }

    /// Multiplies or divides f by G_{A,-A}.
    fn vertical(&mut self, a: &Multiple<W::Point>, at: &W::Target, divides: bool) {
        let (walk, Some(t)) = (self.walk, a.point.clone()) else { return };
        self.f =
            self.algebra.step("vertical", (walk.key(), divides), (self.f, t, at.clone()), |(f, t, at)| {
                if divides { f / walk.vertical(t, at) } else { f * walk.vertical(t, at) }
            });
    }

    /// Squares f, if no doubling has.
    fn settle(&mut self) {
        if std::mem::take(&mut self.square_is_due) {
            self.f = self.algebra.step("square a fraction", (), self.f, Fraction::square);
        }
    }
}
