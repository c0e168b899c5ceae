//! The lines of Miller's algorithm on an elliptic curve, evaluated at a point of the other group.

use super::coordinates::{Stride, Triple, affine, rise, run, xy};
use super::law::GroupLaw;
use crate::field::{Bundle, El};
use crate::math::Law;
use crate::pairing::{Accuracy, Coordinates, Factor, Fraction, Miller, Staged, Walk};

/// An affine point of the short curve.
pub(super) type Target<'a> = [El<'a>; 2];

#[derive(Clone, Copy)]
pub(super) struct Lines<'a, 'm> {
    pub law: GroupLaw<'a, 'm>,
    /// `Reduced` drops the denominators (Dl) and (Dv), as section 3.3 of Boxall et al. (BELL10) does.
    pub accuracy: Accuracy,
    pub miller: Miller,
    pub coordinates: Coordinates,
    /// Whether the order of a point may be a proper factor of r.
    pub composite: bool,
}

impl<'a> Lines<'a, '_> {
    fn step(self, t: Triple<'a>, r: Option<Triple<'a>>) -> Stride<'a> {
        let stride = self.coordinates.stride(self.law, t, r, self.law.model.twist.degree == 1);
        if !self.is_cubic() || self.coordinates != Coordinates::Projective || r.is_some() {
            return stride;
        }
        // The Z of 2T is 4 Y^2 times the tangent's leading coefficient. With that factor the two cancel in l/v.
        Stride { line: [stride.sum[2], 4 * (t[1].square() * stride.line[1]), stride.line[2]], ..stride }
    }

    /// G = l/v.
    fn quotient(self, stride: Stride<'a>, at: Target<'a>) -> Fraction<'a> {
        if self.is_cubic() {
            self.cubic_quotient(stride, at)
        } else {
            self.line(stride, at) / self.vertical(stride.sum, at)
        }
    }

    /// The line of a step, carried from the twist to the short curve, made monic and evaluated.
    fn line(
        self,
        Stride { line: [cy, cx, c], anchor: [x0, y0], .. }: Stride<'a>,
        [x, y]: Target<'a>,
    ) -> Fraction<'a> {
        let (y, x) = (cy * (y - y0), cx * (x - x0));
        let value = match self.cleared() {
            Some(omega) => y * (omega.square() * omega) + x * omega.square() + c,
            None => y + x * self.u() + c * (self.u().square() * self.u()),
        };
        self.monic(value.reduce(), cy)
    }

    /// Whether denominators are eliminated by a cubic twist, rather than by an even k.
    fn is_cubic(self) -> bool {
        self.miller == Miller::DenominatorFree && self.accuracy != Accuracy::NoVerticals
    }

    /// Denominator elimination by a cubic twist. On y^2 = x^3 + b, with (x3, y3) the sum,
    ///
    /// l/v = (x^2 + x x3 + x3^2 - lambda (y - y3)) / (y - y3),
    ///
    /// and y - y3 lies in F_{q^(k/3)}.
    fn cubic_quotient(
        self,
        Stride { sum: [x3, y3, z], line: [cy, cx, _], .. }: Stride<'a>,
        [x, y]: Target<'a>,
    ) -> Fraction<'a> {
        let ([x, y], u) = match self.cleared() {
            Some(omega) => (super::model::scale([x, y], omega), self.law.algebra.integer(1)),
            None => ([x, y], self.u()),
        };
        let [zx, s] = self.coordinates.denominators(self.law, z);
        let (x, x3) = (zx * x, x3 * u.square());
        let difference = (zx * s) * y - y3 * (u.square() * u);
        let (quadratic, cy) = (x.square() + (x + x3) * x3, cy * s);
        let (quadratic, slope) =
            if (cy - zx).is_zero() { (quadratic, cx) } else { (cy * quadratic, zx * cx) };
        (quadratic + (slope * difference) * u).into()
    }

    fn u(self) -> El<'a> {
        self.law.algebra.constant(&self.law.model.twist.u)
    }

    /// omega, if the twist has u = 1/omega and functions may be scaled by powers of omega. That clears
    /// the denominators of their constants.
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
}

impl<'a> Walk<'a> for Lines<'a, '_> {
    type Point = Triple<'a>;
    type Target = Target<'a>;

    fn key(&self) -> impl std::hash::Hash {
        ("elliptic", self.law.model.side, self.accuracy, self.miller, self.coordinates)
    }

    fn negate(&self, t: Triple<'a>) -> Triple<'a> {
        self.law.negate(t)
    }

    fn sum(&self, t: Triple<'a>, r: Option<Triple<'a>>, at: Target<'a>) -> (Triple<'a>, Fraction<'a>) {
        let stride = self.step(t, r);
        (stride.sum, self.quotient(stride, at))
    }

    fn vertical(&self, [x_t, _, z]: Triple<'a>, [x, _]: Target<'a>) -> Fraction<'a> {
        if self.accuracy == Accuracy::NoVerticals {
            return Fraction::one(self.law.algebra);
        }
        let [z, _] = self.coordinates.denominators(self.law, z);
        match self.cleared() {
            Some(omega) => self.monic((z * x) * omega.square() - x_t, z),
            None => self.monic(z * x - x_t * self.u().square(), z),
        }
    }

    fn variant(&self) -> Miller {
        self.miller
    }

    fn detector(&self, [_, _, z]: Triple<'a>) -> Option<Fraction<'a>> {
        self.composite.then(|| Fraction::over_itself(z))
    }

    fn staged(&self) -> Option<&dyn Staged<'a, Triple<'a>, Target<'a>>> {
        Some(self)
    }
}

impl<'a> Staged<'a, Triple<'a>, Target<'a>> for Lines<'a, '_> {
    fn stride(
        &self,
        t: Triple<'a>,
        r: Option<Triple<'a>>,
        inverse: Option<El<'a>>,
    ) -> (Triple<'a>, Vec<El<'a>>) {
        let a = self.law.algebra.constant(&self.law.model.a);
        let Stride { sum, line, anchor } = match inverse {
            Some(inverse) => affine(t, r, rise(xy(t), r.map(xy), a) * inverse, false),
            None => self.step(t, r),
        };
        // The functions need the x of the sum only for a vertical, and its y only with a cubic twist.
        let has_vertical = self.accuracy != Accuracy::NoVerticals && self.miller != Miller::Boxall;
        let needed = |c: El<'a>, is_needed: bool| if is_needed { c } else { self.law.algebra.integer(0) };
        let used = [needed(sum[0], has_vertical), needed(sum[1], self.is_cubic()), sum[2]];
        (sum, (used, line, anchor).pack())
    }

    fn denominator(&self, t: Triple<'a>, r: Option<Triple<'a>>) -> Option<El<'a>> {
        r.iter().chain([&t]).all(|[_, _, z]| z.is_one()).then(|| run(xy(t), r.map(xy)))
    }

    fn evaluate(&self, coefficients: &[El<'a>], factor: Factor, at: Target<'a>) -> Fraction<'a> {
        let stride = unpack(coefficients, factor);
        match factor {
            Factor::Quotient => self.quotient(stride, at),
            Factor::Line => self.line(stride, at),
            Factor::OppositeLine => self.line(stride, at).invert(),
        }
    }

    /// (y_Q + y_P) / (x_Q - x_P), of Boxall et al.'s equation (3).
    fn alpha(&self, [x_r, y_r, z]: Triple<'a>, [x, y]: Target<'a>) -> Target<'a> {
        let [zx, s] = self.coordinates.denominators(self.law, z);
        let [x_r, y_r] = self.law.model.untwist([x_r, y_r]);
        [((zx * s) * y + y_r) / (s * (zx * x - x_r)), self.law.algebra.integer(0)]
    }

    /// A line of slope lambda through -R, over the vertical there, is alpha - lambda.
    fn evaluate_over_vertical(
        &self,
        coefficients: &[El<'a>],
        factor: Factor,
        [alpha, _]: Target<'a>,
    ) -> Fraction<'a> {
        let [cy, cx, _] = unpack(coefficients, factor).line;
        let value = self.monic(cy * alpha + cx * self.u(), cy);
        if factor == Factor::OppositeLine { value.invert() } else { value }
    }
}

/// The step with these coefficients. For [`Factor::OppositeLine`], its line is the one through -T and -R.
fn unpack<'a>(coefficients: &[El<'a>], factor: Factor) -> Stride<'a> {
    let (sum, line, anchor) = Bundle::unpack(&mut coefficients.iter().copied());
    let stride @ Stride { line: [cy, cx, c], anchor: [x0, y0], .. } = Stride { sum, line, anchor };
    if factor == Factor::OppositeLine {
        Stride { line: [cy, -cx, -c], anchor: [x0, -y0], sum }
    } else {
        stride
    }
}
