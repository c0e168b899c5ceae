//! Bad input gets an error that names its cause.

use pairwright::{BigUint, Curve, Description, ErrorKind, Result};

use crate::common::*;

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(cause), "{:?}: {error}", error.kind());
}

fn toy(changes: &[(&'static str, &'static str)]) -> Result<Curve> {
    let mut keys =
        std::collections::BTreeMap::from([("equation", "y^2 = x^3 + 2x + 7"), ("p", "229"), ("r", "23")]);
    keys.extend(changes.iter().copied());
    Curve::new(Description::from_keys(keys)?)
}

#[test]
fn bad_curves() {
    assert_eq!(toy(&[]).unwrap(), Curve::named("toy-k2").unwrap());
    assert_refused(toy(&[("p", "231")]), ErrorKind::Curve, "prime");
    assert_refused(toy(&[("equation", "y^2 = x^3 - 3x + 2")]), ErrorKind::Curve, "singular");
    assert_refused(toy(&[("r", "5")]), ErrorKind::Curve, "divide");
    assert_refused(toy(&[("extension", "w^2 + 1")]), ErrorKind::Curve, "reducible");
    assert_refused(toy(&[("g1", "[1, 1]")]), ErrorKind::Element, "g1: the point is not on the curve");
    assert_refused(toy(&[("optimal", "[1, 2]")]), ErrorKind::Curve, "optimal");
    let error = toy(&[("equation", "y^2 = x^3 + 5"), ("p", "1033"), ("r", "1087")]).unwrap_err();
    assert!(error.to_string().contains("embedding degree"), "{error}");
}

/// A product of two irreducible cubics has no root, and w^(q^6) = w modulo it.
#[test]
fn a_reducible_modulus_without_roots() {
    let keys =
        [("equation", "y^2 = x^3 + 6"), ("p", "373"), ("r", "349"), ("extension", "(w^6 + 2)(w^6 - 2)")];
    assert_refused(Curve::new(Description::from_keys(keys).unwrap()), ErrorKind::Curve, "reducible");
}

#[test]
fn every_point_of_a_toy_curve_is_judged_rightly() {
    let curve = Curve::named("toy-k2").unwrap();
    let mut members = 1u32;
    for (x, y) in (0..229u32).flat_map(|x| (0..229u32).map(move |y| (x, y))) {
        let on_curve = y * y % 229 == (x * x * x + 2 * x + 7) % 229;
        if on_curve || x == y {
            match curve.g1().point(&[x.into()], &[y.into()]) {
                Ok(_) => members += 1,
                result => assert_refused(
                    result,
                    ErrorKind::Element,
                    if on_curve { "subgroup" } else { "not on the curve" },
                ),
            }
        }
    }
    assert_eq!(BigUint::from(members), *curve.r());
}

#[test]
fn bad_elements() {
    for name in ["toy-k5", "bls12-381"] {
        let curve = Curve::named(name).unwrap();
        let (p, q) = points(&curve, &vectors(name)["cases"][0]);
        let (at_p, at_q) = (p.coordinates().unwrap(), q.coordinates().unwrap());
        assert_refused(curve.g2().point(&at_p[0], &at_p[1]), ErrorKind::Element, "subgroup");
        assert_refused(curve.g2().point(&at_q[1], &at_q[0]), ErrorKind::Element, "not on the curve");
        assert_refused(curve.g2().point(&at_q[0][1..], &at_q[1]), ErrorKind::Element, "coefficients");
        assert_refused(
            curve.g1().point(&[&at_p[0][0] + curve.p()], &at_p[1]),
            ErrorKind::Element,
            "out of range",
        );
        assert_refused(curve.gt().element(&at_q[0]), ErrorKind::Element, "subgroup");
        assert_refused(curve.gt().element(&[BigUint::ZERO]), ErrorKind::Element, "subgroup");
        assert_refused(curve.pair(&q, &p), ErrorKind::Element, "G1");
        assert_refused(&p + &q, ErrorKind::Element, "G2");

        let other = Curve::named("toy-k2").unwrap();
        assert_refused(other.pair(&p, &q), ErrorKind::Element, "different curves");
        assert_refused(&p + &other.g1().identity(), ErrorKind::Element, "different curves");
        assert_refused(
            &curve.gt().identity() * &other.gt().identity(),
            ErrorKind::Element,
            "different curves",
        );
    }
}
