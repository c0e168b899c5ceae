//! The exact Miller functions of y^2 = x^3 + a x + b, on points that carry a with them.
//!
//! An exceptional step makes Z zero. Every step's function has Z as a factor of its numerator or of its
//! denominator, so such a step spoils the value as visibly as a line through the target does.

use std::array::from_fn;

use crate::curves::elliptic::xyzz::{Point, chord, tangent};
use crate::field::{Bundle, El};
use crate::pairing::{Factor, Fraction, Miller, Staged, Walk};

pub(super) type Target<'a> = [El<'a>; 2];

/// N points that take the same steps, each with a target of its own. The value is the first point's function
/// over those of the others. So the two loops of a Weil pairing share their squarings, and hide each
/// other's latency.
pub(super) struct ExactLines<const N: usize>(pub Miller);

impl<const N: usize> ExactLines<N> {
    fn quotient<'a>(function: impl Fn(usize) -> Fraction<'a>) -> Fraction<'a> {
        (1..N).fold(function(0), |f, i| f / function(i))
    }
}

fn vertical<'a>([x_t, _, zz, ..]: Point<'a>, [x, _]: Target<'a>) -> Fraction<'a> {
    Fraction { numerator: zz * x - x_t, denominator: zz }
}

impl<'a, const N: usize> Walk<'a> for ExactLines<N> {
    type Point = [Point<'a>; N];
    type Target = [Target<'a>; N];

    fn key(&self) -> impl std::hash::Hash {
        ("any points", N)
    }

    fn negate(&self, t: Self::Point) -> Self::Point {
        t.map(|[x, y, zz, zzz, azzzz]| [x, -y, zz, zzz, azzzz])
    }

    fn sum(&self, t: Self::Point, r: Option<Self::Point>, at: Self::Target) -> (Self::Point, Fraction<'a>) {
        let (sum, coefficients) = self.stride(t, r, None);
        (sum, self.evaluate(&coefficients, Factor::Quotient, at))
    }

    fn vertical(&self, t: Self::Point, at: Self::Target) -> Fraction<'a> {
        Self::quotient(|i| vertical(t[i], at[i]))
    }

    fn variant(&self) -> Miller {
        self.0
    }

    fn staged(&self) -> Option<&dyn Staged<'a, Self::Point, Self::Target>> {
        Some(self)
    }
}

/// The coefficients of a point's step: its sum S, and Z times the slope of its line, for the Z of that sum.
type Stride<'a> = (Point<'a>, El<'a>);

impl<'a, const N: usize> Staged<'a, [Point<'a>; N], [Target<'a>; N]> for ExactLines<N> {
    fn stride(
        &self,
        t: [Point<'a>; N],
        r: Option<[Point<'a>; N]>,
        _inverse: Option<El<'a>>,
    ) -> ([Point<'a>; N], Vec<El<'a>>) {
        let steps: [_; N] = from_fn(|i| r.map_or_else(|| tangent(t[i]), |r| chord(t[i], r[i])));
        (steps.map(|(sum, _)| sum), steps.map(|(sum, line)| (sum, line.slope)).pack())
    }

    /// The line of a step passes through -S, and the opposite line through S: 3M for either.
    fn evaluate(&self, coefficients: &[El<'a>], factor: Factor, at: [Target<'a>; N]) -> Fraction<'a> {
        let strides: [Stride; N] = Bundle::unpack(&mut coefficients.iter().copied());
        Self::quotient(|i| {
            let ((sum @ [_, y_s, _, zzz, _], slope), [_, y]) = (strides[i], at[i]);
            let vertical = vertical(sum, at[i]);
            let rest = y_s - slope * vertical.numerator;
            match factor {
                Factor::Quotient => Fraction { numerator: zzz * y + rest, denominator: zzz } / vertical,
                Factor::Line => Fraction { numerator: zzz * y + rest, denominator: zzz },
                Factor::OppositeLine => Fraction { numerator: zzz, denominator: zzz * y - rest },
            }
        })
    }

    /// R is affine, and the caller sees to it that its x is not that of the target.
    fn alpha(&self, r: [Point<'a>; N], at: [Target<'a>; N]) -> [Target<'a>; N] {
        from_fn(|i| {
            let ([x_r, y_r, ..], [x, y]) = (r[i], at[i]);
            [(y + y_r) / (x - x_r), x.algebra().integer(0)]
        })
    }

    fn evaluate_over_vertical(
        &self,
        coefficients: &[El<'a>],
        factor: Factor,
        alpha: [Target<'a>; N],
    ) -> Fraction<'a> {
        let strides: [Stride; N] = Bundle::unpack(&mut coefficients.iter().copied());
        Self::quotient(|i| {
            let (([_, _, zz, zzz, _], slope), [alpha, _]) = (strides[i], alpha[i]);
            match factor {
                Factor::OppositeLine => Fraction { numerator: zzz, denominator: zzz * alpha + zz * slope },
                _ => Fraction { numerator: zzz * alpha - zz * slope, denominator: zzz },
            }
        })
    }
}
