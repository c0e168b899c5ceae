//! Pairings of two elements of G1 over prime fields.

use pairwright::{BigUint, Curve, Description, ErrorKind, Kind, Options};

use crate::common::*;

fn describe(equation: &str, p: u32, r: u32, extension: &str) -> Description {
    Description::parse(&format!(
        "equation = {equation:?}\np = \"{p}\"\nr = \"{r}\"\nextension = {extension:?}"
    ))
    .unwrap()
}

fn list(integers: &[u32]) -> Vec<BigUint> {
    integers.iter().map(|&n| n.into()).collect()
}

/// Each value is PARI's `elltatepairing` or `ellweilpairing` of P and psi(E), for psi with the least constant.
#[test]
fn values_are_those_of_pari() {
    let cases: [(&str, &str, [[u32; 2]; 5]); 4] = [
        (
            "y^2 = x^3 + 5x",
            "w^2 + w + 1",
            [[6370, 9221], [11230, 8903], [7032, 1957], [651, 2834], [873, 9569]],
        ),
        ("y^2 = x^3 + 7", "w^2 + 1", [[3396, 6693], [6697, 1244], [6053, 1559], [5567, 6704], [7258, 7516]]),
        (
            "y^2 + 2x*y = x^3 + 2x^2 + 4x + 2",
            "w^2 + 1",
            [[6871, 11125], [8006, 7520], [0, 1], [6666, 8291], [4016, 1844]],
        ),
        (
            "y^2 + y = x^3 + 3x^2 + 3x + 5",
            "w^2 + w + 1",
            [[10391, 7318], [7807, 4329], [0, 1], [11089, 1412], [10206, 2434]],
        ),
    ];
    for (equation, extension, [p, e, constant, tate, weil]) in cases {
        for curve in on_every_backend(&describe(equation, 12107, 1009, extension)) {
            let [p, e] = [p, e].map(|[x, y]| curve.g1().point(&[x.into()], &[y.into()]).unwrap());
            for (kind, expected) in [(Kind::Tate, tate), (Kind::Weil, weil)] {
                let pairing = curve.pairing(kind).unwrap();
                assert_eq!(pairing.distortion().unwrap()[0].1, list(&constant), "{equation}");
                assert_eq!(
                    pairing.pair(&p, &e).unwrap().coefficients(),
                    list(&expected),
                    "{kind} on {equation}"
                );
            }
        }
    }
}

#[test]
fn products_and_batches_mix_both_groups() {
    for name in ["galbraith-lin-e1", "sakke", "ss1536"] {
        let curve = Curve::named(name).unwrap();
        let (e, zero) = (curve.pairing(Kind::Optimal).unwrap(), curve.g1().identity());
        let (p, q) = (curve.g1().generator().unwrap(), curve.g2().generator().unwrap());
        let (p5, value) = (p.multiply(&5.into()), e.pair(&p, &p).unwrap());
        if name != "galbraith-lin-e1" {
            assert_eq!(e.distort(&p).unwrap(), q, "the standard's generator of G2 is the image of G1's");
        }
        assert!(!value.is_identity());
        let expected = [value.power(&5.into()), curve.gt().identity(), e.pair(&p, &q).unwrap()];
        assert_eq!(e.many(&[(&p, &p5), (&p, &zero), (&p, &q)], 1).unwrap(), expected);
        assert!(e.check(&[(&p, &p5), (&p, &zero), (&-&p5, &e.distort(&p).unwrap())], 1).unwrap());
    }
}

#[test]
fn constants_come_from_the_caller_or_the_file() {
    let description = describe("y^2 = x^3 + x", 12107, 1009, "w^2 + 1");
    let curve = Curve::new(description.clone()).unwrap();
    let (p, minus_w) = (curve.g1().generator().unwrap(), vec![list(&[0, 12106])]);
    let with = |constants| curve.pairing(Options::default().distortion(constants));
    let inverse = curve.pair(&p, &p).unwrap().invert();
    assert_eq!(with(minus_w.clone()).unwrap().pair(&p, &p).unwrap(), inverse);
    let file = |constants| {
        let mut description = description.clone();
        description.distortion = Some(constants);
        Curve::new(description)
    };
    assert_eq!(file(minus_w).unwrap().pair(&p, &p).unwrap(), inverse);

    assert!(file(vec![list(&[1, 1])]).unwrap_err().to_string().contains("i^2 = -1"));
    for (constants, cause) in [
        (vec![list(&[1, 1])], "i^2 = -1"),
        (vec![], "are [i]"),
        (vec![list(&[0, 1, 0])], "3 coefficients"),
        (vec![list(&[0, 12108])], "out of range"),
    ] {
        assert!(with(constants).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_curve_without_a_map_says_so() {
    let curve = Curve::named("toy-k6").unwrap();
    let p = curve.g1().generator().unwrap();
    let error = curve.pair(&p, &p).unwrap_err();
    assert!(error.kind() == ErrorKind::Element && error.to_string().contains("no distortion map"));
    assert!(curve.pairing(Options::default().distortion(vec![list(&[1])])).is_err());
}
