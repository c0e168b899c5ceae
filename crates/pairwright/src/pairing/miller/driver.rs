//! The steps of a Miller loop, which all variants, digit sets, group laws and kinds of value share.

use std::hash::Hash;
use std::mem::take;

use num_bigint::BigInt;
use num_integer::Integer;

use super::{Factor, Memo, Multiple, Staged, Value, Walk};
use crate::field::{Algebra, Bundle, El};
use crate::pairing::Fraction;

/// What a loop may find for a step beforehand.
pub(super) struct Given<'a, Target> {
    /// With Boxall's alpha, the line of A + B also takes up the vertical of B.
    pub alpha: Option<Target>,
    /// The inverse of the denominator of the slope.
    pub inverse: Option<El<'a>>,
}

/// A Miller value f, and the steps that multiply it.
pub(crate) struct Driver<'a, 'w, W, V: Value<'a> = Fraction<'a>> {
    pub f: V,
    /// Whether the steps that tracks take together are affine, with [`inverses`](Self::inverses).
    pub shares_inversions: bool,
    pub(super) walk: &'w W,
    pub(super) algebra: &'a Algebra<'a>,
    pub(super) constants: V::Constants,
    r: &'w BigInt,
    memos: &'w [Memo<'a>],
    /// The next step first squares f, or multiplies it by this factor, within the same program.
    pub(super) square_is_due: bool,
    pub(super) factor_due: Option<V>,
}

impl<'a, 'w, W: Walk<'a>> Driver<'a, 'w, W> {
    /// Starts with the fraction 1, for points that r kills.
    pub fn new(algebra: &'a Algebra<'a>, walk: &'w W, r: &'w BigInt, memos: &'w [Memo<'a>]) -> Self {
        Self { memos, ..Self::with_value(algebra, walk, r, Fraction::one(algebra), ()) }
    }
}

impl<'a, 'w, V: Value<'a>, W: Walk<'a, V>> Driver<'a, 'w, W, V> {
    /// Starts with a value of any kind, for points that r kills.
    pub fn with_value(
        algebra: &'a Algebra<'a>,
        walk: &'w W,
        r: &'w BigInt,
        f: V,
        constants: V::Constants,
    ) -> Self {
        let (shares_inversions, square_is_due) = (false, false);
        Self {
            f,
            shares_inversions,
            walk,
            algebra,
            constants,
            r,
            memos: &[],
            square_is_due,
            factor_due: None,
        }
    }

    /// A driver of the same walk that starts from `f`.
    pub fn with(&self, f: V) -> Self {
        Self { f, square_is_due: false, factor_due: None, ..*self }
    }

    /// Returns A + B, and multiplies f by G_{A,B}. The vertical of the sum may be left pending.
    pub fn sum(
        &mut self,
        a: &Multiple<W::Point>,
        b: &Multiple<W::Point>,
        at: &W::Target,
    ) -> Multiple<W::Point> {
        self.sum_with(a, b, at, Given { alpha: None, inverse: None })
    }

    /// Like [`sum`](Self::sum), but leaves no vertical pending.
    pub fn close(
        &mut self,
        a: &Multiple<W::Point>,
        b: &Multiple<W::Point>,
        at: &W::Target,
    ) -> Multiple<W::Point> {
        let sum = self.sum(a, b, at);
        self.convert(&sum, false, at)
    }

    /// The same point with its vertical `pending` or not. Multiplies or divides f by it to match.
    pub fn convert(&mut self, a: &Multiple<W::Point>, pending: bool, at: &W::Target) -> Multiple<W::Point> {
        if a.pending != pending {
            self.vertical(a, at, a.pending);
        }
        Multiple { pending, ..a.clone() }
    }

    /// Like [`sum`](Self::sum), with what the loop has found for the step beforehand.
    pub(super) fn sum_with(
        &mut self,
        a: &Multiple<W::Point>,
        b: &Multiple<W::Point>,
        at: &W::Target,
        given: Given<'a, W::Target>,
    ) -> Multiple<W::Point> {
        if a.point.is_none() || b.point.is_none() {
            return if a.point.is_some() { a.clone() } else { b.clone() };
        }
        let Some((t, r)) = self.operands(a, b) else {
            // G_{A,-A} is the vertical at A, and cancels one pending division by it.
            if a.pending == b.pending {
                self.vertical(a, at, a.pending);
            }
            self.detect_exceptions(a);
            self.detect_exceptions(b);
            return Multiple::ZERO;
        };
        if given.alpha.is_none() {
            self.convert(b, a.pending, at);
        }
        let factor = Factor::next(self.walk.variant(), a.pending);
        let memo = a.memo.map(|memo| (memo, [a, b].map(|term| term.scalar.mod_floor(self.r))));
        let point = self.step(t, r, factor, at.clone(), given, memo);
        let scalar = (&a.scalar + &b.scalar).mod_floor(self.r);
        Multiple { scalar, point: Some(point), pending: factor == Factor::Line, memo: a.memo }
    }

    /// The points T and R of the step to A + B, without R if it is a doubling. There is no step if O is
    /// a term or the sum.
    pub(super) fn operands(
        &self,
        a: &Multiple<W::Point>,
        b: &Multiple<W::Point>,
    ) -> Option<(W::Point, Option<W::Point>)> {
        let (t, r) = (a.point.clone()?, b.point.clone()?);
        let [is_opposite, is_equal] =
            [&a.scalar + &b.scalar, &a.scalar - &b.scalar].map(|n| n.is_multiple_of(self.r));
        (!is_opposite).then(|| (t, (!is_equal).then_some(r)))
    }

    /// Returns T + R, or 2T without R, and multiplies f by a factor of that step. A memo comes with the
    /// scalars of T and R.
    fn step(
        &mut self,
        t: W::Point,
        r: Option<W::Point>,
        factor: Factor,
        at: W::Target,
        Given { alpha, inverse }: Given<'a, W::Target>,
        memo: Option<(usize, [BigInt; 2])>,
    ) -> W::Point {
        let (walk, key) = (self.walk, (factor, memo.is_some()));
        let name = match (&r, self.square_is_due) {
            (Some(_), _) => "addition",
            (None, true) => "doubling",
            (None, false) => "doubling without a square",
        };
        let evaluate = |staged: &dyn Staged<'a, _, _, V>, coefficients: &[El<'a>], at, alpha| match alpha {
            Some(alpha) => staged.evaluate_over_vertical(coefficients, factor, alpha),
            None => staged.evaluate(coefficients, factor, at),
        };
        if let (Some(staged), Some((memo, scalars))) = (walk.staged(), memo) {
            let (sum, line) = self.memos[memo].step(scalars, |stored| {
                self.algebra.step("line", (walk.key(), stored), (t, r), |(t, r)| {
                    let denominator = stored.then(|| staged.denominator(t.clone(), r.clone())).flatten();
                    staged.stride(t, r, denominator.map(El::invert))
                })
            });
            let arguments = (at, alpha, line);
            self.update(name, key, arguments, |(at, alpha, line)| ((), evaluate(staged, &line, at, alpha)));
            return sum;
        }
        self.update(name, key, (t, at, r, (alpha, inverse)), |(t, at, r, (alpha, inverse))| {
            let Some(staged) = walk.staged().filter(|_| factor != Factor::Quotient || inverse.is_some())
            else {
                return walk.sum(t, r, at);
            };
            let (sum, line) = staged.stride(t, r, inverse);
            (sum, evaluate(staged, &line, at, alpha))
        })
    }

    /// Multiplies or divides f by G_{A,-A}.
    fn vertical(&mut self, a: &Multiple<W::Point>, at: &W::Target, divides: bool) {
        let (walk, Some(t)) = (self.walk, self.coordinates(a)) else { return };
        self.update("vertical", divides, (t, at.clone()), |(t, at)| {
            let v = walk.vertical(t, at);
            ((), if divides { v.reciprocal(walk.variant()) } else { v })
        });
    }

    /// Records one program, in which `body` gives a result and a value g. It multiplies f by whatever
    /// is due, and then by g.
    pub(super) fn update<A: Bundle<'a>, R: Bundle<'a>>(
        &mut self,
        name: &'static str,
        key: impl Hash,
        arguments: A,
        body: impl FnOnce(A) -> (R, V),
    ) -> R {
        let (variant, squares) = (self.walk.variant(), take(&mut self.square_is_due));
        let key = (self.walk.key(), variant, squares, key);
        let arguments = (self.f, take(&mut self.factor_due), self.constants, arguments);
        let result;
        (self.f, result) = self.algebra.step(name, key, arguments, |(f, due, constants, arguments)| {
            let (result, g) = body(arguments);
            let factors = squares.then_some(f).into_iter().chain(due).chain([g]);
            (factors.fold(f, |f, g| f.times(g, variant, constants)), result)
        });
        result
    }

    /// Multiplies f by the [detector](Walk::detector) of a point that takes no further step.
    pub(super) fn detect_exceptions(&mut self, a: &Multiple<W::Point>) {
        if let Some(detector) = a.point.clone().and_then(|t| self.walk.detector(t)) {
            self.f = self.f.times(detector, self.walk.variant(), self.constants);
        }
    }

    /// The coordinates of a point that meet the target in a formula, so that a memo must keep them.
    pub(super) fn coordinates(&self, a: &Multiple<W::Point>) -> Option<W::Point> {
        a.point.clone().map(|point| match a.memo {
            Some(memo) => self.memos[memo].keep(point),
            None => point,
        })
    }
}
