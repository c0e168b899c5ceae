//! Genus 2 over prime fields, against values from PARI/GP.

use pairwright::{
    BigInt, BigUint, Coordinates, Curve, Digits, Group, Kind, Miller, Options, Point, catalogue,
};
use serde_json::Value;

use crate::common::*;

const TOYS: [&str; 2] = ["genus2-toy", "genus2-ordinary-toy"];

fn polynomial(value: &Value) -> Vec<Vec<BigUint>> {
    value.as_array().unwrap().iter().map(integers).collect()
}

fn divisor(group: Group, value: &Value) -> Point {
    let (u, v) = (polynomial(&value["u"]), polynomial(&value["v"]));
    let point = group.divisor(&u, &v).unwrap();
    assert_eq!(point.mumford().unwrap(), [u, v]);
    point
}

fn integer(value: &Value) -> BigInt {
    value.as_str().unwrap().parse().unwrap()
}

/// Checks every value of a known-answer file, with the choices that `vary` adds. Returns how many of
/// the pairings those choices apply to.
fn check(curve: &Curve, vectors: &Value, vary: impl Fn(Options) -> Options) -> usize {
    let mut count = 0;
    for case in vectors["cases"].as_array().unwrap() {
        let (p, q) = (divisor(curve.g1(), &case["P"]), divisor(curve.g2(), &case["Q"]));
        let r_ate = ["a", "b", "j"].iter().fold(Options::from(Kind::RAte), |options, name| {
            options.parameter(name, integer(&case["r_ate"][name]))
        });
        for (options, expected) in [
            (Kind::Tate.into(), &case["tate"]),
            (Kind::Optimal.into(), &case["tate"]),
            (Kind::Weil.into(), &case["weil"]),
            (Kind::Ate.into(), &case["ate"]),
            (r_ate, &case["r_ate"]["value"]),
        ] {
            let Ok(e) = curve.pairing(vary(options)) else { continue };
            assert_eq!(
                e.pair(&p, &q).unwrap().coefficients(),
                integers(expected),
                "{curve} {:?}",
                e.options()
            );
            count += 1;
        }
        let Some(zeta) = vectors.get("distortion") else { continue };
        let e =
            curve.pairing(vary(Options::from(Kind::Tate).distortion(vec![integers(&zeta["zeta"])]))).unwrap();
        let second = divisor(curve.g1(), &case["E"]);
        for second in [e.distort(&second).unwrap(), second] {
            assert_eq!(e.pair(&p, &second).unwrap().coefficients(), integers(&case["tate_distorted"]));
        }
        let (xy, expected) = (integers(&case["tate_degenerate"]["point"]), &case["tate_degenerate"]["value"]);
        let point = curve.point(&xy[0], &xy[1]).unwrap();
        let value = e.pair_points(&p, &[&point]).unwrap();
        assert_eq!(value.coefficients(), integers(expected));
        assert_eq!(e.pair(&p, &point.component()).unwrap(), value);
        assert_eq!(e.pair_points(&p, &[&point, &point]).unwrap(), value.power(&2.into()));
    }
    count / vectors["cases"].as_array().unwrap().len()
}

#[test]
fn vectors_match_on_every_backend() {
    for name in TOYS.into_iter().chain(["genus2-160", "genus2-192", "genus2-224"]) {
        let vectors = vectors(name);
        for curve in on_every_backend(&catalogue::get(name).unwrap()) {
            assert_eq!(check(&curve, &vectors, |options| options), 5);
        }
    }
}

#[test]
fn every_variant_gives_the_same_values() {
    for name in TOYS.into_iter().chain(["genus2-160"]) {
        let (curve, vectors) = (Curve::named(name).unwrap(), vectors(name));
        for (miller, digits, kinds) in [
            (Miller::Original, Digits::Naf, 5),
            (Miller::Classic, Digits::Wnaf4, 5),
            (Miller::Classic, Digits::Binary, 5),
            (Miller::Conjugate, Digits::Wnaf3, 3),
            (Miller::DenominatorFree, Digits::Wnaf5, 3),
        ] {
            for coordinates in [Coordinates::Affine, Coordinates::Jacobian] {
                let vary = |options: Options| options.miller(miller).digits(digits).coordinates(coordinates);
                assert_eq!(check(&curve, &vectors, vary), kinds);
            }
        }
        assert_eq!(check(&curve, &vectors, |options| options.parameter("lucas", 1)), 3);
    }
}

#[test]
fn generators_pair_bilinearly() {
    for name in TOYS.into_iter().chain(["genus2-160"]) {
        let curve = Curve::named(name).unwrap();
        let (p, q) = (curve.g1().generator().unwrap(), curve.g2().generator().unwrap());
        for point in [&p, &q] {
            let [u, v] = point.mumford().unwrap();
            assert_eq!(&point.group().divisor(&u, &v).unwrap(), point);
        }
        for kind in [Kind::Optimal, Kind::Weil, Kind::Ate, Kind::AteI, Kind::RAte] {
            let e = curve.pairing(kind).unwrap();
            let value = e.pair(&p, &q).unwrap();
            assert!(!value.is_identity());
            assert_eq!(
                e.pair(&p.multiply(&6.into()), &q.multiply(&(-7).into())).unwrap(),
                value.power(&(-42).into())
            );
        }
    }
}
