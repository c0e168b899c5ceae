//! Every variant, digit set and coordinate system against the known answers.

use pairwright::{BigInt, Coordinates, Curve, Description, Digits, ErrorKind, Kind, Miller, Options, Point};
use serde_json::Value;

use crate::common::*;

const KEYS: [(&str, Kind); 9] = [
    ("tate", Kind::Tate),
    ("weil", Kind::Weil),
    ("ate", Kind::Ate),
    ("optimal_ate", Kind::Optimal),
    ("ate_i", Kind::AteI),
    ("ate_i_paper", Kind::AteI),
    ("twisted_ate", Kind::TwistedAte),
    ("r_ate", Kind::RAte),
    ("twisted_r_ate", Kind::TwistedRAte),
];

/// How many of these keys have a value in each case of the curves in [`ELLIPTIC`].
const ANSWERS: [usize; 18] = [3, 5, 4, 4, 8, 6, 8, 8, 4, 5, 4, 2, 3, 6, 5, 7, 5, 8];

const EXACT: [Miller; 3] = [Miller::Original, Miller::Classic, Miller::Boxall];

fn digit_sets() -> &'static [Digits] {
    &Digits::ALL[..8]
}

pub fn integer(value: &Value) -> BigInt {
    value.as_str().unwrap().parse().unwrap()
}

/// The variants that the papers allow, worked out apart from the planner.
fn variants(curve: &Curve, kind: Kind) -> Vec<Miller> {
    let has_cubic_twist = curve.k().is_multiple_of(3) && curve.description().f[1] == 0u8.into();
    let more: &[Miller] = match () {
        _ if kind == Kind::Weil => &[],
        _ if curve.k().is_multiple_of(2) => &[Miller::BoxallEven, Miller::Conjugate, Miller::DenominatorFree],
        _ if has_cubic_twist => &[Miller::DenominatorFree],
        _ => &[],
    };
    [&EXACT, more].concat()
}

/// The pairings that a case has a value of, with that value.
pub fn answers<'v>(name: &str, case: &'v Value) -> Vec<(Options, &'v Value)> {
    let answer = |(key, kind): (&str, Kind)| {
        let entry = case.get(key).filter(|_| (name, key) != ("galbraith-lin-e1", "ate"))?;
        let given =
            ["T", "a", "b", "j"].into_iter().filter_map(|name| Some((name, integer(entry.get(name)?))));
        let options =
            given.fold(Options::from(kind), |options, (name, value)| options.parameter(name, value));
        Some((options, entry.get("value").unwrap_or(entry)))
    };
    let answers: Vec<_> = KEYS.into_iter().filter_map(answer).collect();
    assert_eq!(answers.len(), ANSWERS[ELLIPTIC.iter().position(|&known| known == name).unwrap()], "{name}");
    answers
}

#[test]
fn every_combination_matches_on_the_toys() {
    for name in &ELLIPTIC[..5] {
        let (curve, vectors) = (Curve::named(name).unwrap(), vectors(name));
        for case in vectors["cases"].as_array().unwrap() {
            let (p, q) = points(&curve, case);
            for (options, expected) in answers(name, case) {
                for miller in variants(&curve, options.kind) {
                    for &digits in digit_sets() {
                        for &coordinates in Coordinates::ALL {
                            let options =
                                options.clone().miller(miller).digits(digits).coordinates(coordinates);
                            let e = curve.pairing(options.clone()).unwrap();
                            assert_eq!(
                                e.pair(&p, &q).unwrap().coefficients(),
                                integers(expected),
                                "{name}, {options:?}"
                            );
                        }
                    }
                }
            }
        }
    }
}

/// Each key gets each variant and each digit set. The offset turns, so that a curve's keys together
/// cover their pairs and the coordinates.
#[test]
fn every_variant_and_digit_set_matches_on_the_large_curves() {
    for name in &ELLIPTIC[5..] {
        let (curve, vectors) = (Curve::named(name).unwrap(), vectors(name));
        for (number, case) in vectors["cases"].as_array().unwrap().iter().enumerate() {
            let (p, q) = points(&curve, case);
            for (offset, (options, expected)) in answers(name, case).into_iter().enumerate() {
                let variants = variants(&curve, options.kind);
                let spelt_out =
                    digit_sets().iter().enumerate().filter(|_| number == 0).map(|(i, &digits)| {
                        let coordinates = Coordinates::ALL[(i + i / 3 + offset / 2) % 3];
                        options
                            .clone()
                            .miller(variants[(i + offset) % variants.len()])
                            .digits(digits)
                            .coordinates(coordinates)
                    });
                for options in spelt_out.chain([options.clone()]) {
                    let value = curve.pairing(options.clone()).unwrap().pair(&p, &q).unwrap();
                    assert_eq!(value.coefficients(), integers(expected), "{name}, {options:?}");
                }
            }
        }
    }
}

#[test]
fn miller_functions_are_exact() {
    for (number, name) in ELLIPTIC.into_iter().enumerate() {
        let (curve, vectors) = (Curve::named(name).unwrap(), vectors(name));
        for (first, case) in
            vectors["cases"].as_array().unwrap().iter().enumerate().map(|(i, case)| (i == 0, case))
        {
            let (p, q) = points(&curve, case);
            assert_eq!(case["miller"].as_array().unwrap().len(), 3);
            for (offset, entry) in case["miller"].as_array().unwrap().iter().enumerate() {
                let all = (0..24).filter(|i| number < 5 || first && (i + offset) % 3 == 0);
                let choices = all.map(|i| (Some(EXACT[i / 8]), Some(digit_sets()[i % 8])));
                for (miller, digits) in choices.chain([(None, None)]) {
                    let value = curve.miller_function(&integer(&entry["s"]), &p, &q, miller, digits).unwrap();
                    assert_eq!(
                        value,
                        integers(&entry["value"]),
                        "{name}, s = {}, {miller:?}, {digits:?}",
                        entry["s"]
                    );
                }
            }
        }
    }
}

/// With r = 11 and 19 the windows pass through O and through one another.
#[test]
fn miller_functions_agree_for_every_small_s_over_both_groups() {
    for name in ["toy-k5", "toy-k3"] {
        let curve = Curve::named(name).unwrap();
        let (p, q) = points(&curve, &vectors(name)["cases"][0]);
        for s in (-60..=60).map(BigInt::from) {
            for (p, q) in [(&p, &q), (&q, &p)] {
                let f = |miller, digits| curve.miller_function(&s, p, q, Some(miller), Some(digits)).unwrap();
                let expected = f(Miller::Classic, Digits::Binary);
                for digits in [Digits::Binary, Digits::Naf, Digits::Wnaf3, Digits::Wnaf6] {
                    assert_eq!(f(Miller::Boxall, digits), expected, "{name}, s = {s}, {digits}");
                }
            }
        }
        let one = curve.gt().identity().coefficients();
        assert_eq!(curve.miller_function(&0.into(), &p, &q, None, None).unwrap(), one);
        assert_eq!(curve.miller_function(&5.into(), &curve.g1().identity(), &q, None, None).unwrap(), one);
        assert!(curve.miller_function(&5.into(), &p, &curve.g2().identity(), None, None).is_err());
        assert!(curve.miller_function(&5.into(), &p, &p, None, None).is_err());
    }
}

/// f_{r,Q}(P)^e is `tate` over `weil` to the power e, up to sign.
fn tate_over(curve: &Curve, kind: Kind, p: &Point, q: &Point) -> pairwright::Gt {
    let value = |kind| curve.pairing(kind).unwrap().pair(p, q).unwrap();
    if matches!(kind, Kind::TwistedAte | Kind::TwistedRAte) {
        return value(Kind::Tate);
    }
    let e = (curve.q().pow(curve.k() as u32) - 1u8) / curve.r();
    (&value(Kind::Tate) / &value(Kind::Weil).power(&e.into())).unwrap()
}

fn assert_is_the_explained_power(curve: &Curve, options: Options, p: &Point, q: &Point) {
    let e = curve.pairing(options.clone()).unwrap();
    let text = e.explain();
    let power = text.lines().find(|line| line.contains("Tate pairing")).unwrap().rsplit(' ').next().unwrap();
    let value = e.pair(p, q).unwrap();
    assert!(!value.is_identity());
    assert_eq!(
        value,
        tate_over(curve, options.kind, p, q).power(&power.parse().unwrap()),
        "{curve}, {options:?}"
    );
}

#[test]
fn searched_pairings_are_the_powers_that_explain_gives() {
    let mut compared = 0;
    for name in ["toy-k3", "toy-k5", "toy-k6", "toy-k12", "rate-e1", "rate-e2", "rate-e3", "rate-e4", "bn254"]
    {
        let (curve, vectors) = (Curve::named(name).unwrap(), vectors(name));
        let case = &vectors["cases"][0];
        let (p, q) = points(&curve, case);
        let mut kinds = vec![Kind::Ate, Kind::AteI, Kind::RAte];
        if case.get("twisted_ate").is_some() {
            kinds.extend([Kind::TwistedAte, Kind::TwistedRAte]);
        }
        kinds.into_iter().for_each(|kind| assert_is_the_explained_power(&curve, kind.into(), &p, &q));
        for (key, kind) in [("ate_i", Kind::AteI), ("twisted_ate", Kind::TwistedAte)] {
            if let Some(entry) = case.get(key) {
                assert_eq!(curve.pairing(kind).unwrap().parameters()["T"], integer(&entry["T"]), "{name}");
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 13);
}

#[test]
fn all_four_cases_of_r_ate_hold() {
    for name in ["rate-e1", "rate-e3"] {
        let curve = Curve::named(name).unwrap();
        let (p, q) = points(&curve, &vectors(name)["cases"][0]);
        let (size, r) = (BigInt::from(curve.q().clone()), BigInt::from(curve.r().clone()));
        let t = |i: u32| size.pow(i) % &r;
        let divided = |a: BigInt, j: u32| (&a / t(j), a % t(j), j);
        for (a, b, j) in
            [(0.into(), t(2), 1), divided(size.clone(), 1), divided(t(3) + &r, 2), divided(r.clone(), 2)]
        {
            let options = Options::from(Kind::RAte).parameter("a", a).parameter("b", b).parameter("j", j);
            assert_is_the_explained_power(&curve, options, &p, &q);
        }
    }
}

#[test]
fn parameters_left_out_are_found() {
    let curve = Curve::named("rate-e2").unwrap();
    let all = [("a", 1028669u64), ("b", 1058159911561), ("j", 2)];
    for left_out in [["a", ""], ["b", ""], ["j", ""], ["a", "j"], ["b", "j"]] {
        let given = all.into_iter().filter(|(name, _)| !left_out.contains(name));
        let options = given.fold(Options::from(Kind::RAte), |options, (name, n)| options.parameter(name, n));
        let found = curve.pairing(options).unwrap().parameters();
        assert_eq!(found, all.map(|(name, n)| (name.to_owned(), n.into())).into(), "{left_out:?}");
    }
}

#[test]
fn refusals_say_why_and_what_applies() {
    let kind = Options::from;
    for (name, options, words) in [
        (
            "toy-k5",
            kind(Kind::Tate).miller(Miller::DenominatorFree),
            ["even k or a cubic twist", "boxall, classic"],
        ),
        ("toy-k3", kind(Kind::Ate).miller(Miller::Conjugate), ["needs even k", "denominator-free"]),
        ("toy-k12", kind(Kind::Weil).miller(Miller::BoxallEven), ["subfield factor", "original"]),
        ("toy-k12", kind(Kind::Tate).digits(Digits::Base3), ["characteristic", "wnaf8"]),
        ("toy-k12", kind(Kind::Eta), ["supersingular", "twisted-r-ate"]),
        ("toy-k6", kind(Kind::TwistedAte), ["twist of degree", "r-ate"]),
        ("toy-k12", kind(Kind::AteI).parameter("T", 5), ["not a power of q", "bilinear"]),
        ("toy-k12", kind(Kind::TwistedAte).parameter("T", 24), ["not a power of q^2", "bilinear"]),
        ("toy-k12", kind(Kind::AteI).parameter("T", -1), ["degenerate", "always 1"]),
        ("toy-k12", kind(Kind::Tate).parameter("T", 24), ["no parameter T", "none"]),
        ("toy-k12", kind(Kind::RAte).parameter("j", 12), ["j must be", "11"]),
        (
            "toy-k12",
            kind(Kind::RAte).parameter("a", 1).parameter("b", 0).parameter("j", 1),
            ["degenerate", "always 1"],
        ),
        // The b of Lee, Lee and Park's (LLP09) remark IV.7.
        (
            "toy-k12",
            kind(Kind::TwistedRAte).parameter("a", -3).parameter("b", 16).parameter("j", 10),
            ["neither 0 nor", "bilinear"],
        ),
    ] {
        let error = Curve::named(name).unwrap().pairing(options).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Choice && words.iter().all(|word| error.to_string().contains(word)),
            "{error}"
        );
    }
}

#[test]
fn prepared_arguments_give_the_same_values() {
    for name in ["toy-k2", "toy-k3", "toy-k5", "toy-k12", "rate-e3", "bn254"] {
        let (vectors, description): (_, Description) =
            (vectors(name), pairwright::catalogue::get(name).unwrap());
        for curve in on_every_backend(&description) {
            let case = &vectors["cases"][0];
            let (p, q) = points(&curve, case);
            for (offset, (options, expected)) in answers(name, case).into_iter().enumerate() {
                let variants = variants(&curve, options.kind)
                    .into_iter()
                    .enumerate()
                    .filter(|_| name.starts_with("toy"));
                let spelt_out = variants.map(|(i, miller)| {
                    options
                        .clone()
                        .miller(miller)
                        .digits(digit_sets()[(i + offset) % 4])
                        .coordinates(Coordinates::ALL[i % 3])
                });
                for options in spelt_out.chain([options.clone()]) {
                    let e = curve.pairing(options.clone()).unwrap();
                    let [fixed_p, fixed_q, zero] =
                        [&p, &q, &curve.g2().identity()].map(|x| e.prepare(x).unwrap());
                    let pairs = [(&p, &fixed_q), (&fixed_p, &fixed_q), (&p, &q), (&fixed_p, &q), (&p, &zero)];
                    let values = e.many(&pairs, 1).unwrap();
                    assert!(
                        values[..4].iter().all(|value| value.coefficients() == integers(expected)),
                        "{name}, {options:?}"
                    );
                    assert_eq!(
                        e.product(&pairs, 1).unwrap(),
                        values[0].power(&4.into()),
                        "{name}, {options:?}"
                    );
                    assert!(e.check(&[(&fixed_p, &fixed_q), (&-&fixed_p, &fixed_q)], 1).unwrap());
                    // Another pairing ignores the lines.
                    assert_eq!(curve.pair(&fixed_p, &fixed_q), curve.pair(&p, &q));
                }
            }
        }
    }
}

/// Long runs of unprepared pairs take affine steps, once they fill all lanes. 256 pairs do so on every back end.
#[test]
fn long_products_match_the_known_answers() {
    for name in ["toy-k3", "toy-k5", "toy-k6", "toy-k12", "rate-e3", "bn254"] {
        let (curve, vectors) = (Curve::named(name).unwrap(), vectors(name));
        let case = &vectors["cases"][0];
        let (p, q) = points(&curve, case);
        let factors: Vec<[usize; 2]> = (0..264).map(|i| [1 + i % 7, 1 + i / 2 % 11]).collect();
        let multiples = |x: &Point| (0..12).map(|n| x.multiply(&n.into())).collect::<Vec<_>>();
        let (firsts, seconds) = (multiples(&p), multiples(&q));
        let pairs: Vec<_> = factors.iter().map(|&[a, b]| (&firsts[a], &seconds[b])).collect();
        let exponent = factors.iter().map(|[a, b]| a * b).sum::<usize>().into();

        for (offset, (options, expected)) in answers(name, case).into_iter().enumerate() {
            let variants = variants(&curve, options.kind).into_iter().filter(|_| name.starts_with("toy"));
            let spelt_out = variants.zip(offset..).map(|(miller, i)| {
                options
                    .clone()
                    .miller(miller)
                    .digits(digit_sets()[i % 4])
                    .coordinates(Coordinates::ALL[i % 3])
            });
            for options in spelt_out.chain([options.clone()]) {
                let e = curve.pairing(options.clone()).unwrap();
                let value = e.pair(&p, &q).unwrap();
                assert_eq!(value.coefficients(), integers(expected));
                assert_eq!(e.product(&pairs, 1).unwrap(), value.power(&exponent), "{name}, {options:?}");
            }
        }
    }
}

#[test]
fn long_products_mix_prepared_and_plain_pairs() {
    let curve = Curve::named("toy-k12").unwrap();
    let e = curve.pairing(Kind::Optimal).unwrap();
    let (p, q) = (curve.g1().generator().unwrap(), curve.g2().generator().unwrap());
    let multiples: Vec<Point> = (1..=150).map(|n| q.multiply(&n.into())).collect();
    let mixed: Vec<Point> = multiples
        .iter()
        .enumerate()
        .map(|(i, q)| if i % 70 == 3 { q.clone() } else { e.prepare(q).unwrap() })
        .collect();
    let pairs: Vec<_> = mixed.iter().map(|q| (&p, q)).collect();
    let base = e.pair(&p, &q).unwrap();
    assert_eq!(e.product(&pairs[4..], 1).unwrap(), base.power(&(150 * 151 / 2 - 10).into()));
    assert_eq!(e.many(&pairs, 2).unwrap(), (1..=150).map(|n| base.power(&n.into())).collect::<Vec<_>>());
}
