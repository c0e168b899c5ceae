//! One suite of group and pairing laws for every curve of the catalogue.

use pairwright::{BigInt, Curve, Gt, Point, Scalar, catalogue};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use crate::common::on_every_backend;

/// G1, G2 or GT, written additively.
trait Element: Clone + PartialEq + std::fmt::Debug {
    fn plus(&self, other: &Self) -> Self;
    fn negative(&self) -> Self;
    fn multiple(&self, n: &BigInt) -> Self;
    /// The multiple by every other method.
    fn multiples(&self, n: &BigInt) -> [Self; 3];
    fn msm(&self, elements: &[&Self], scalars: &[Scalar], threads: usize) -> Self;

    /// The multiple by the group law alone.
    fn plain_multiple(&self, n: &BigInt) -> Self {
        let (x, n) = (if *n < BigInt::ZERO { self.negative() } else { self.clone() }, n.magnitude());
        (0..n.bits()).rev().fold(x.plus(&x.negative()), |sum, bit| {
            let twice = sum.plus(&sum);
            if n.bit(bit) { twice.plus(&x) } else { twice }
        })
    }
}

impl Element for Point {
    fn plus(&self, other: &Self) -> Self {
        (self + other).unwrap()
    }

    fn negative(&self) -> Self {
        -self
    }

    fn multiples(&self, n: &BigInt) -> [Self; 3] {
        let by_scalar = (self * &self.group().curve().zr().element(n)).unwrap();
        [by_scalar, self.precompute().multiply(n), self.multiply_vartime(n)]
    }

    fn multiple(&self, n: &BigInt) -> Self {
        self.multiply(n)
    }

    fn msm(&self, points: &[&Self], scalars: &[Scalar], threads: usize) -> Self {
        self.group().msm_vartime(points, scalars, threads).unwrap()
    }
}

impl Element for Gt {
    fn plus(&self, other: &Self) -> Self {
        (self * other).unwrap()
    }

    fn negative(&self) -> Self {
        self.invert()
    }

    fn multiples(&self, n: &BigInt) -> [Self; 3] {
        let by_scalar = self.raise(&self.curve().zr().element(n)).unwrap();
        [by_scalar, self.precompute().power(n), self.power_vartime(n)]
    }

    fn multiple(&self, n: &BigInt) -> Self {
        self.power(n)
    }

    fn msm(&self, elements: &[&Self], scalars: &[Scalar], threads: usize) -> Self {
        self.curve().gt().msm_vartime(elements, scalars, threads).unwrap()
    }
}

/// How much a curve is put through: small ones meet every special case, and large ones take long.
fn rounds(curve: &Curve) -> usize {
    match curve.q().bits() * curve.k() as u64 {
        ..500 => 40,
        500..5000 => 3,
        _ => 1,
    }
}

fn group_laws<E: Element>(curve: &Curve, zero: E, [x, y, z]: [E; 3], rng: &mut ChaCha8Rng) {
    let (zr, r) = (curve.zr(), BigInt::from(curve.r().clone()));
    assert_ne!(x, zero);
    assert_eq!(x.plus(&y).plus(&z), x.plus(&z.plus(&y)), "{curve}");
    assert_eq!([x.plus(&zero), zero.plus(&x), x.plus(&x.negative())], [x.clone(), x.clone(), zero.clone()]);
    assert_eq!(x.plain_multiple(&r), zero, "{curve}");

    let check = |x: &E, n: &BigInt, expected: &E| {
        x.multiples(n).iter().for_each(|multiple| assert_eq!(multiple, expected, "{curve}, n = {n}"));
    };
    for (times_r, small) in
        [(1, 0), (-7, -11), (0, 0), (0, 1), (1, -1), (0, 2)].into_iter().take(2 * rounds(curve))
    {
        check(&x, &(times_r * r.pow(3) + times_r * &r + small), &x.plain_multiple(&small.into()));
    }
    assert_eq!(zero.multiple(&(&r / 3)), zero, "{curve}");
    for n in (0..rounds(curve))
        .map(|_| zr.random_with(rng).to_integer().into())
        .chain([&r / 2])
        .take(2 * rounds(curve) - 1)
    {
        check(&x, &n, &x.plain_multiple(&n));
    }

    // Elements repeat, cancel and vanish, and so do scalars. The large curves get short ones.
    let elements = [x.clone(), zero.clone(), x.negative(), x.plus(&x), x.clone()];
    for count in [0, 9 * rounds(curve), 2, 1].into_iter().take(1 + rounds(curve)) {
        let scalar = |i: usize| match i % 7 {
            3 => zr.zero(),
            _ if rounds(curve) == 1 && count > 2 => zr.element(&(1000 * i + 511).into()),
            5 => -&zr.one(),
            _ => zr.random_with(rng),
        };
        let scalars: Vec<Scalar> = (0..count).map(scalar).collect();
        let weights = [1, 0, -1, 2, 1].into_iter().cycle();
        let n: BigInt =
            scalars.iter().zip(weights).map(|(n, weight)| BigInt::from(n.to_integer()) * weight).sum();
        let terms: Vec<&E> = elements.iter().cycle().take(count).collect();
        assert_eq!(x.msm(&terms, &scalars, 1 + count % 3), x.multiple(&n), "{curve}, {count} terms");
    }
}

fn laws(curve: &Curve) {
    let rng = &mut ChaCha8Rng::seed_from_u64(5);
    let (g1, g2, gt, zr) = (curve.g1(), curve.g2(), curve.gt(), curve.zr());
    for group in [&g1, &g2] {
        let points = [group.generator(), group.random_with(rng), group.random_with(rng)].map(Result::unwrap);
        if let (1, Some([x, y])) = (curve.genus(), points[1].coordinates().as_deref()) {
            assert_eq!(group.point(x, y).unwrap(), points[1], "{curve}");
        }
        group_laws(curve, group.identity(), points, rng);
    }
    let elements = [gt.generator(), gt.random_with(rng), gt.random_with(rng)].map(Result::unwrap);
    assert_eq!(gt.element(&elements[1].coefficients()).unwrap(), elements[1], "{curve}");
    group_laws(curve, gt.identity(), elements, rng);

    let (e, [a, b]) =
        (curve.pairing(pairwright::Options::default()).unwrap(), [(); 2].map(|()| zr.random_with(rng)));
    let (p, q) = ((&g1.generator().unwrap() * &a).unwrap(), (&g2.generator().unwrap() * &b).unwrap());
    let value = e.pair(&p, &q).unwrap();
    assert_eq!(value, gt.generator().unwrap().raise(&(&a * &b).unwrap()).unwrap(), "{curve}");
    assert_eq!(e.pair(&p, &-&q).unwrap(), value.invert(), "{curve}");
    let (minus_p, o1, o2) = (-&p, g1.identity(), g2.identity());
    assert!(e.pair(&o1, &q).unwrap().is_identity() && e.pair(&p, &o2).unwrap().is_identity());
    assert_eq!(e.product(&[(&o1, &q), (&p, &q), (&p, &o2)], 1).unwrap(), value, "{curve}");
    assert!(e.product(&[], 1).unwrap().is_identity());
    assert!(e.check(&[(&p, &q), (&minus_p, &q)], 1).unwrap(), "{curve}");
    assert_eq!(e.check(&[(&p, &q)], 1).unwrap(), value.is_identity(), "{curve}");
}

#[test]
fn every_curve_of_the_catalogue() {
    for name in catalogue::names() {
        laws(&Curve::named(name).unwrap());
    }
}

#[test]
fn every_back_end() {
    for name in ["toy-k3", "toy-k12", "bn254"] {
        on_every_backend(&catalogue::get(name).unwrap()).for_each(|curve| laws(&curve));
    }
}

#[test]
fn sums_refuse_what_does_not_fit() {
    let (curve, other) = (Curve::named("toy-k6").unwrap(), Curve::named("toy-k2").unwrap());
    let (p, q, one) = (curve.g1().identity(), curve.g2().identity(), [curve.zr().one()]);
    for (result, cause) in [
        (curve.g1().msm_vartime(&[&p, &p], &one, 1), "2 elements but 1 scalars"),
        (curve.g1().msm_vartime(&[&q], &one, 1), "cannot take an element of G2"),
        (curve.g1().msm_vartime(&[&p], &[other.zr().one()], 1), "different curves"),
        (other.g1().msm_vartime(&[&p], &[other.zr().one()], 1), "different curves"),
        (&p * &other.zr().one(), "different curves"),
    ] {
        assert!(result.unwrap_err().to_string().contains(cause), "{cause}");
    }
}
