//! The steps of a Miller loop in affine, Jacobian and homogeneous coordinates.

use super::law::{GroupLaw, Line};
use crate::field::{El, is_zero};
use crate::pairing::Coordinates;

/// (X, Y, Z) in any of the systems. In all three, Z = 1 makes it an affine point.
pub(super) type Triple<'a> = [El<'a>; 3];

/// The result of a step: a sum, and the line c[0] (y - y_0) + c[1] (x - x_0) + c[2] through its two terms.
#[derive(Clone, Copy)]
pub(super) struct Stride<'a> {
    pub sum: Triple<'a>,
    pub line: Line<'a>,
    /// (x_0, y_0): zero, or an affine point of the line. With such a point c[2] is zero, which saves
    /// its products on an untwisted curve.
    pub anchor: [El<'a>; 2],
}

impl Coordinates {
    /// T + R, or 2T without R. The anchor of the line is zero unless `anchored` is set.
    pub(super) fn stride<'a>(
        self,
        law: GroupLaw<'a, '_>,
        t: Triple<'a>,
        r: Option<Triple<'a>>,
        anchored: bool,
    ) -> Stride<'a> {
        let a = law.algebra.constant(&law.model.a);
        match (self, r) {
            (Self::Affine, r) => affine(t, r, slope(xy(t), r.map(xy), a), anchored),
            (Self::Jacobian, None) => jacobian_doubling(t, a),
            (Self::Jacobian, Some(r)) => jacobian_addition(t, r, anchored),
            (Self::Projective, None) if is_weighted(law) => weighted_doubling(t, a),
            (Self::Projective, Some(r)) if is_weighted(law) => weighted_addition(t, r, anchored),
            (Self::Projective, None) => law.tangent(t).into(),
            (Self::Projective, Some(r)) => law.chord(t, r).into(),
        }
    }

    /// The denominator of x, and the factor by which that of y exceeds it.
    pub(super) fn denominators<'a>(self, law: GroupLaw, z: El<'a>) -> [El<'a>; 2] {
        match self {
            Self::Jacobian => [z.square(), z],
            Self::Projective if is_weighted(law) => [z, z],
            _ => [z, z.algebra().integer(1)],
        }
    }
}

/// On y^2 = x^3 + a x, a projective triple stands for (X/Z, Y/Z^2).
fn is_weighted(law: GroupLaw) -> bool {
    is_zero(&law.model.b)
}

impl<'a> From<(Triple<'a>, Line<'a>)> for Stride<'a> {
    fn from((sum, line): (Triple<'a>, Line<'a>)) -> Self {
        Self { sum, line, anchor: [sum[0].algebra().integer(0); 2] }
    }
}

/// The slope of the line through the affine points T and R, or without R of the tangent at T.
pub(super) fn slope<'a>(t: [El<'a>; 2], r: Option<[El<'a>; 2]>, a: El<'a>) -> El<'a> {
    rise(t, r, a) / run(t, r)
}

/// The numerator of that slope.
pub(super) fn rise<'a>([x, y]: [El<'a>; 2], r: Option<[El<'a>; 2]>, a: El<'a>) -> El<'a> {
    r.map_or_else(|| 3 * x.square() + a, |[_, y2]| y2 - y)
}

/// Its denominator.
pub(super) fn run<'a>([x, y]: [El<'a>; 2], r: Option<[El<'a>; 2]>) -> El<'a> {
    r.map_or_else(|| 2 * y, |[x2, _]| x2 - x)
}

/// The coordinates of a triple with Z = 1.
pub(super) fn xy([x, y, _]: Triple) -> [El; 2] {
    [x, y]
}

/// The sum of (x1, y1) and the point at x2 on a line of slope lambda through it: 1M + 1S.
pub(super) fn affine_sum<'a>([x1, y1]: [El<'a>; 2], x2: El<'a>, lambda: El<'a>) -> [El<'a>; 2] {
    let x3 = lambda.square() - x1 - x2;
    [x3, lambda * (x1 - x3) - y1]
}

/// The step between affine points whose line has the slope lambda.
pub(super) fn affine<'a>(
    [x1, y1, one]: Triple<'a>,
    r: Option<Triple<'a>>,
    lambda: El<'a>,
    anchored: bool,
) -> Stride<'a> {
    let [x3, y3] = affine_sum([x1, y1], r.map_or(x1, |r| r[0]), lambda);
    if anchored {
        let line = [one, -lambda, one.algebra().integer(0)];
        return Stride { sum: [x3, y3, one], line, anchor: [x1, y1] };
    }
    // The line's constant term gives y3 with no further product.
    let c = lambda * x1 - y1;
    ([x3, c - lambda * x3, one], [one, -lambda, c]).into()
}

/// Boxall, El Mrabet, Laguillaumie and Le (BELL10), figure 3: m_a + 5m + 7s. The last term of their
/// (Nl) has the wrong sign.
fn jacobian_doubling<'a>([x, y, z]: Triple<'a>, a: El<'a>) -> Stride<'a> {
    let (yy, zz) = (y.square(), z.square());
    let n_mu = 3 * x.square() + if a.is_zero() { a } else { a * zz.square() };
    let (d_mu, xyy) = (y.twice_product(z), x * yy);
    let x3 = n_mu.square() - 8 * xyy;
    let y3 = n_mu * (4 * xyy - x3) - 8 * yy.square();
    ([x3, y3, d_mu], [d_mu * zz, -(n_mu * zz), n_mu * x - 2 * yy]).into()
}

/// Their figure 4, 8m + 3s for an affine R, extended to any R for the tables of windows.
fn jacobian_addition<'a>([x1, y1, z1]: Triple<'a>, [x2, y2, z2]: Triple<'a>, anchored: bool) -> Stride<'a> {
    let (zz1, zz2) = (z1.square(), z2.square());
    let (zzz1, zzz2) = (zz1 * z1, zz2 * z2);
    let (u1, u2, s1, s2) = (x1 * zz2, x2 * zz1, y1 * zzz2, y2 * zzz1);
    let (h, n_lambda) = (u2 - u1, s2 - s1);
    let (d_lambda, hh) = (z1 * z2 * h, h.square());
    let (v1, v2) = (u1 * hh, u2 * hh);
    let x3 = n_lambda.square() - v1 - v2;
    let sum = [x3, n_lambda * (v1 - x3) - s1 * (v2 - v1), d_lambda];
    let zero = z2.algebra().integer(0);
    if anchored && z2.is_one() {
        return Stride { sum, line: [d_lambda, -n_lambda, zero], anchor: [x2, y2] };
    }
    (sum, [d_lambda * zzz2, -(n_lambda * zzz2), n_lambda * (x2 * z2) - d_lambda * y2]).into()
}

/// Costello, Lange and Naehrig (CLN10), for y^2 = x^3 + a x: 2M + 8S with the tangent.
fn weighted_doubling<'a>([x, y, z]: Triple<'a>, a: El<'a>) -> Stride<'a> {
    let (xx, azz) = (x.square(), a * z.square());
    let (minus, plus) = (xx - azz, xx + azz);
    let x3 = minus.square();
    let y3 = (2 * plus.square() - x3) * y.twice_product(minus);
    let line = [2 * y.twice_product(z), -2 * (z * (3 * xx + azz)), x.twice_product(minus)];
    ([x3, y3, 4 * y.square()], line).into()
}

/// The sum by way of Jacobian coordinates.
fn weighted_addition<'a>(t: Triple<'a>, r: Triple<'a>, anchored: bool) -> Stride<'a> {
    let [t, r] = [t, r].map(|[x, y, z]| [x * z, y * z, z]);
    let stride @ Stride { sum: [x, y, z], .. } = jacobian_addition(t, r, anchored);
    Stride { sum: [x, y * z, z.square()], ..stride }
}
