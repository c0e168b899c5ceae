//! Scott's loop of half the length for the Tate pairing: appendix C, algorithms 3 and 4.
//!
//! An ordinary curve with j = 0 or 1728 has an automorphism phi with phi^2 = c phi - 1, for c = -1
//! or 0. The paper needs r = lambda^2 + lambda + 1. But r is always a norm a^2 + c a b + b^2 with
//! aP + b phi(P) = O, and the paper's case is (a, b) = (lambda, -1). Let h have the divisor
//! a(P) + b(phi P), and l be the line through phi P and phi^-1 P. Then
//!
//! f_{r,P}(Q) = (h(Q) / l(Q)^b)^a h(phi Q)^b,
//!
//! and one walk over the points serves both values of h.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;
use pairwright_params::{Optimal, Result, refuse};

use super::steps::{self, Line, Point};
use super::walk::{Multiple, Ring, Style, Walk};
use crate::algebra::{Algebra, Bundle, El, is_zero};
use crate::digits::{recode, weight};
use crate::elliptic::Elliptic;
use crate::elliptic::model::{Model, scale};
use crate::elliptic::optimal::pairs_from_g1;
use crate::elliptic::twist::trace;
use crate::pairing::{Digits, Fraction, Kind, Method, Options, Pair};

pub(in crate::elliptic) struct Scott {
    c: i32,
    /// phi is (x, y) -> (zeta^2 x, zeta^3 y).
    zeta: BigUint,
    /// phi is [lambda] on G1. The paper prints the other cube root of unity, for which it is not.
    lambda: BigInt,
    a: BigInt,
    b: BigInt,
    r: BigInt,
    models: [Model; 2],
    style: Style,
}

impl Scott {
    /// Checks that the pairing asked for is Tate's.
    pub fn plan(curve: &Elliptic, options: &Options, optimal: &dyn Fn() -> Optimal) -> Result<Self> {
        if !(options.kind == Kind::Tate || options.kind == Kind::Optimal && optimal() == Optimal::Tate) {
            refuse!(
                Choice,
                "the endomorphism loop computes the tate pairing only, not this {} pairing",
                options.kind
            );
        }
        if let Some(digits @ (Digits::Base3 | Digits::Base5)) = options.digits {
            refuse!(Choice, "{digits} digits need that characteristic; binary, naf and wnaf3 to wnaf8 apply");
        }
        if let Some(name) = options.parameters.keys().next() {
            refuse!(Choice, "the {} pairing takes no parameter {name}", options.kind);
        }
        if !pairs_from_g1(&curve.setting) {
            refuse!(Choice, "the Tate pairing is degenerate on this curve; optimal and weil apply");
        }
        Self::new(curve, options)
    }

    pub fn new(curve: &Elliptic, options: &Options) -> Result<Self> {
        let (q, r, t) = (&curve.setting.q, &curve.setting.r, trace(&curve.setting));
        let models = curve.groups.each_ref().map(|group| group.model.clone());
        let c = if is_zero(&models[0].a) { -1 } else { 0 };
        if t.is_zero() || !(is_zero(&models[0].a) || is_zero(&models[0].b)) {
            refuse!(
                Choice,
                "the endomorphism loop needs an ordinary curve with j = 0 or 1728; the classic loop applies"
            );
        }
        // Frobenius is (t + y sqrt(-D))/2 and phi is (c + sqrt(-D))/2. On G1 Frobenius is 1. On the
        // differential dx/y it is 0, and phi is 1/zeta.
        let y = BigInt::sqrt(&((4 * q - &t * &t) / (4 - c * c)));
        let half = |n: BigInt, modulus: &BigInt| {
            let inverse = BigInt::modinv(&(2 * &y), modulus).expect("Frobenius has two eigenvalues");
            (n * inverse).mod_floor(modulus)
        };
        let (lambda, zeta) = (half(c * &y + 2 - &t, r), half(c * &y + &t, q).into_parts().1);
        let (a, b) = norm_equation(r, &lambda, c);
        Ok(Self { c, zeta, lambda, a, b, r: r.clone(), models, style: Style::new(options) })
    }

    /// f_{r,P}(Q), for an affine P.
    pub(super) fn function<'a, R: Ring<'a>>(&self, ring: R, p: Point<'a>, q: [El<'a>; 2]) -> R::Value {
        let (algebra, r, style) = (q[0].algebra(), &self.r, self.style);
        let phi = |point| scale(point, algebra.constant(std::slice::from_ref(&self.zeta)));
        let walk = Walk { algebra, ring, targets: [q, phi(q)], r, style };
        let image = steps::affine(phi([p[0], p[1]]), p[4]);
        let l = match self.c {
            0 => ring.vertical(image, q),
            _ => ring.line(Line::through(p, algebra.integer(0)), q),
        };
        let image =
            Multiple { values: [ring.invert(l), ring.one()], ..walk.start(self.lambda.clone(), image) };
        let [f1, f2] = walk.combine(vec![(&self.a, walk.start(1.into(), p)), (&self.b, image)]);

        // Line 13.
        let bare = |f| Multiple { scalar: BigInt::ZERO, point: None, values: [f] };
        let powers = Walk { algebra, ring, targets: [q], r, style };
        powers.combine(vec![(&self.a, bare(f1)), (&self.b, bare(f2))])[0]
    }
}

/// The sparsest a and b with a + b lambda = 0 (mod r) and a^2 + c a b + b^2 = r.
fn norm_equation(r: &BigInt, lambda: &BigInt, c: i32) -> (BigInt, BigInt) {
    // Euclid's algorithm reaches a and b below sqrt(r), and the only norm below 3r that r divides is r.
    let (mut last, mut next) = ((r.clone(), BigInt::ZERO), (lambda.clone(), BigInt::from(-1)));
    while next.0.pow(2) > *r {
        let quotient = &last.0 / &next.0;
        let rest = (&last.0 - &quotient * &next.0, &last.1 - &quotient * &next.1);
        last = std::mem::replace(&mut next, rest);
    }
    let associates = std::iter::successors(Some(next), |(a, b)| Some((-b, a + c * b)));
    let cost = |(a, b): &(BigInt, BigInt)| {
        // Each digit of b also brings in l.
        let [a, b] = [a, b].map(|n| recode(n, 2, true));
        2 * (a.len().max(b.len()) + weight(&a)) + 3 * weight(&b)
    };
    let (a, b) = associates.take(6).min_by_key(cost).expect("there are associates");
    assert_eq!(&a * &a + c * &a * &b + &b * &b, *r, "r is a norm");
    (a, b)
}

impl Method for Scott {
    fn miller<'a>(&self, algebra: &'a Algebra<'a>, pairs: &[Pair<'a>]) -> Fraction<'a> {
        let ring = Fractions(algebra.integer(1));
        let function = |[p, q]: &Pair<'a>| {
            let p = steps::affine([p[0], p[1]], algebra.constant(&self.models[0].a));
            self.function(ring, p, self.models[1].untwist([q[0], q[1]]))
        };
        let multiply = |f, g| algebra.step("multiply fractions", (), (f, g), |(f, g)| ring.multiply(f, g));
        pairs.iter().map(function).reduce(multiply).unwrap_or(ring.one())
    }

    fn is_reduced(&self) -> bool {
        true
    }

    fn loop_bits(&self) -> u64 {
        self.a.bits().max(self.b.bits())
    }

    fn explain(&self) -> Vec<(&'static str, String)> {
        let coordinates = if self.style.is_affine { "affine" } else { "jacobian" };
        let text = format!(
            "endomorphism, over G1, {coordinates}, length {}\nr is the norm of a + b phi with a = {}, b = {}",
            self.loop_bits(),
            self.a,
            self.b
        );
        vec![("formula", "f_{r,P}(Q)^e".to_owned()), ("loop", text)]
    }
}

/// F_{q^k} itself, given by its 1, for when y is known. For even k it needs no denominators.
#[derive(Clone, Copy)]
struct Fractions<'a>(El<'a>);

impl Fractions<'_> {
    fn is_even(self) -> bool {
        self.0.algebra().tower.degree().is_multiple_of(2)
    }
}

impl<'a> Ring<'a> for Fractions<'a> {
    type Value = Fraction<'a>;

    fn one(self) -> Fraction<'a> {
        self.0.into()
    }

    fn multiply(self, f: Fraction<'a>, g: Fraction<'a>) -> Fraction<'a> {
        f * g
    }

    fn square(self, f: Fraction<'a>) -> Fraction<'a> {
        f.square()
    }

    fn invert(self, f: Fraction<'a>) -> Fraction<'a> {
        if self.is_even() { f.numerator.conjugate().into() } else { f.invert() }
    }

    fn line(self, line: Line<'a>, [x, y]: [El<'a>; 2]) -> Fraction<'a> {
        let k = self.0.algebra().tower.degree();
        (line.cy * y + line.rest(if self.is_even() { x.at_degree(k / 2) } else { x })).into()
    }

    fn vertical(self, [x_t, _, zz, ..]: Point<'a>, [x, _]: [El<'a>; 2]) -> Fraction<'a> {
        if self.is_even() { self.one() } else { (zz * x - x_t).into() }
    }
}

impl<'a> Bundle<'a> for Fractions<'a> {
    fn pack_into(self, elements: &mut Vec<El<'a>>) {
        elements.push(self.0);
    }

    fn unpack(elements: &mut dyn Iterator<Item = El<'a>>) -> Self {
        Self(El::unpack(elements))
    }
}
