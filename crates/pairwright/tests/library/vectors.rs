//! Vectors against the same operations on single elements.

use pairwright::{
    BigUint, Curve, Format, Group, Kind, MillerValue, Pairs, Point, Result, Scalar, Side, UncheckedPoint,
    Vector, catalogue,
};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use crate::common::*;

/// Around the lanes of a vector register, and the chunks of a thread.
const LENGTHS: [usize; 13] = [0, 1, 2, 3, 4, 5, 7, 8, 9, 17, 255, 256, 259];

/// Each kind of curve, with the lengths that are quick on it. The small groups meet every exceptional sum.
fn cases() -> impl Iterator<Item = (Curve, usize)> {
    let longest = [
        ("toy-k2", 300),
        ("toy-k12", 300),
        ("toy-k5", 20),
        ("bn254", 9),
        ("char2-toy", 17),
        ("char3-toy", 9),
        ("genus2-toy", 17),
        ("genus2-ordinary-toy", 9),
        ("dl5-toy-plus", 5),
    ];
    longest.into_iter().flat_map(|(name, longest)| {
        let curves: Vec<Curve> = on_every_backend(&catalogue::get(name).unwrap()).collect();
        curves.into_iter().flat_map(move |curve| {
            LENGTHS.into_iter().filter(move |&n| n <= longest).map(move |n| (curve.clone(), n))
        })
    })
}

/// Two lists of scalars with zeros, and with equal and opposite ones both as neighbours and at one position.
fn scalars(curve: &Curve, length: usize) -> [Vec<Scalar>; 2] {
    let (zr, rng) = (curve.zr(), &mut ChaCha8Rng::seed_from_u64(length as u64));
    let [mut a, mut b] = [(); 2].map(|()| (0..length).map(|_| zr.random_with(rng)).collect::<Vec<_>>());
    for i in 1..length {
        match i % 11 {
            1 => (a[i], b[i]) = (a[i - 1].clone(), a[i - 1].clone()),
            2 => (a[i], b[i]) = (-&a[i - 1], a[i - 1].clone()),
            3 => a[i] = zr.zero(),
            4 => b[i] = zr.zero(),
            6 => (a[i], b[i]) = (zr.zero(), zr.zero()),
            _ => {}
        }
    }
    [a, b]
}

fn each<A, B, T>(a: &[A], b: &[B], operation: impl Fn(&A, &B) -> Result<T>) -> Vec<T> {
    a.iter().zip(b.iter().cycle()).map(|(a, b)| operation(a, b).unwrap()).collect()
}

fn list<T: pairwright::Element>(vector: Result<Vector<T>>) -> Vec<T> {
    vector.unwrap().iter().collect()
}

fn multiples(group: &Group, scalars: &[Scalar]) -> Vec<Point> {
    each(scalars, &[group.generator().unwrap()], |n, base| base * n)
}

#[test]
fn scalars_agree() {
    let long = ["bn254", "toy-k2"].map(|name| (Curve::named(name).unwrap(), 8195));
    for (curve, length) in cases().chain(long) {
        let (zr, [a, b]) = (curve.zr(), scalars(&curve, length));
        let ([v, w], one) = ([&a, &b].map(|list| zr.vector(list).unwrap()), [zr.element(&5.into())]);
        assert_eq!(list(&v + &w), each(&a, &b, |a, b| a + b));
        assert_eq!(list(&v - &w), each(&a, &b, |a, b| a - b));
        assert_eq!(list(v.multiply(&w, 3)), each(&a, &b, |a, b| a * b));
        assert_eq!(list(&v - &one[0]), each(&a, &one, |a, b| a - b));
        assert_eq!(list(&v * &one[0]), each(&a, &one, |a, b| a * b));
        assert_eq!(list(Ok(v.negate(2))), a.iter().map(|a| -a).collect::<Vec<_>>());
        let dot: BigUint = a.iter().zip(&b).map(|(a, b)| a.to_integer() * b.to_integer()).sum();
        assert_eq!(v.dot(&w, 2).unwrap().to_integer(), dot % curve.r());
        assert_eq!(v.sum().to_integer(), a.iter().map(Scalar::to_integer).sum::<BigUint>() % curve.r());

        let (units, inverses): (Vec<_>, Vec<_>) =
            a.iter().filter_map(|a| Some((a, a.invert().ok()?))).unzip();
        assert_eq!(list(zr.vector(units).unwrap().invert(2)), inverses);
        if let Some((index, error)) = a.iter().enumerate().find_map(|(i, a)| Some((i, a.invert().err()?))) {
            assert_eq!(v.invert(2).unwrap_err().to_string(), format!("index {index}: {error}"));
        }
        let bytes = v.to_bytes(None, 2).unwrap();
        assert_eq!(bytes, a.iter().flat_map(Scalar::to_bytes).collect::<Vec<_>>());
        assert_eq!(zr.vector_from_bytes(&bytes, None, 2).unwrap(), v);
    }
}

/// The scalars have every digit, the longest runs of carries, and the lengths around the ends of limbs.
#[test]
fn short_public_multiples_agree() {
    for name in ["bn254", "mnt4-298"] {
        let curve = Curve::named(name).unwrap();
        for (group, bytes) in
            [8, 9, 16, 17].into_iter().flat_map(|bytes| [(curve.g1(), bytes), (curve.g2(), bytes)])
        {
            let patterns = [0xff, 0x88, 0x89, 0x00, 0x01, 0x23, 0x45, 0x67, 0xab, 0xcd, 0xef];
            let n = patterns.map(|byte| curve.zr().reduce_bytes(&vec![byte; bytes]));
            let a = multiples(&group, &scalars(&curve, n.len())[0]);
            let products = group.vector(&a).unwrap().multiply_vartime(&curve.zr().vector(&n).unwrap(), 1);
            assert_eq!(list(products), each(&a, &n, |a, n| a * n), "{name}, {bytes} bytes");
        }
    }
}

#[test]
fn points_agree() {
    for ((curve, length), side) in cases().flat_map(|case| [(case.clone(), Side::G1), (case, Side::G2)]) {
        let (group, [m, n]) = (curve.group(side), scalars(&curve, length));
        let ([a, b], base) = ([&m, &n].map(|list| multiples(&group, list)), [group.generator().unwrap()]);
        let ([v, w], factors) =
            ([&a, &b].map(|list| group.vector(list).unwrap()), curve.zr().vector(&n).unwrap());
        assert_eq!(base[0].multiples(&factors, 2).unwrap(), w, "{curve}, {length}");
        assert_eq!(list(&v + &w), each(&a, &b, |a, b| a + b));
        assert_eq!(list(v.subtract(&w, 3)), each(&a, &b, |a, b| a - b));
        assert_eq!(list(&v - &base[0]), each(&a, &base, |a, b| a - b));
        assert_eq!(list(Ok(v.negate(1))), a.iter().map(|a| -a).collect::<Vec<_>>());
        let products = each(&a, &n, |a, n| a * n);
        assert_eq!(list(&v * &factors), products);
        assert_eq!(list(v.multiply_vartime(&factors, 2)), products);
        let three = [curve.zr().element(&3.into())];
        assert_eq!(list(v.multiply_vartime(&three[0], 1)), each(&a, &three, |a, n| a * n));
        assert_eq!(list(&v * &three[0]), each(&a, &three, |a, n| a * n));
        let total =
            |points: &[Point]| points.iter().fold(group.identity(), |sum, point| (&sum + point).unwrap());
        assert_eq!(v.sum(2), total(&a));
        assert_eq!(group.msm_vector_vartime(&v, &factors, 2).unwrap(), total(&products));

        for format in Format::ALL {
            let Ok(bytes) = v.to_bytes(*format, 2) else {
                assert!(base[0].to_bytes(*format).is_err() || a.iter().any(|a| a.to_bytes(*format).is_err()));
                continue;
            };
            let encodings = each(&a, &[*format], |a, format| a.to_bytes(*format));
            assert_eq!(bytes, encodings.concat());
            let decoded = each(&encodings, &[*format], |bytes, format| group.from_bytes(bytes, *format));
            assert_eq!(list(group.vector_from_bytes(&bytes, *format, 2)), decoded, "{curve}, {format}");
            assert_eq!(list(group.vector_from_trusted_bytes(&bytes, *format, 2)), decoded);
        }
        let messages: Vec<Vec<u8>> = (0..length).map(|i| vec![7; i % 70]).collect();
        assert_eq!(
            list(group.hash_many(&messages, b"TAG", 2)),
            each(&messages, &[b"TAG"], |message, dst| group.hash(message, *dst))
        );
    }
}

#[test]
fn pairs_and_gt_agree() {
    for (curve, length) in cases() {
        let ([m, n], e, gt) = (scalars(&curve, length), curve.pairing(Kind::Optimal).unwrap(), curve.gt());
        let has_distortion = e.distort(&curve.g1().identity()).is_ok();
        for second in [Some(curve.g2()), has_distortion.then(|| curve.g1())].into_iter().flatten() {
            let (a, b) = (multiples(&curve.g1(), &m), multiples(&second, &n));
            let pairs = Pairs::new(&curve.g1().vector(&a).unwrap(), &second.vector(&b).unwrap()).unwrap();
            let (values, v) = (each(&a, &b, |p, q| e.pair(p, q)), pairs.many(&e, 2).unwrap());
            assert_eq!(v, gt.vector(&values).unwrap(), "{curve}, {length}");
            let product = values.iter().fold(gt.identity(), |product, value| (&product * value).unwrap());
            assert_eq!([pairs.product(&e, 2).unwrap(), v.product(2)], [product.clone(), product.clone()]);
            assert_eq!(pairs.check(&e, 1).unwrap(), product.is_identity());

            let singles: Vec<_> = a.iter().zip(&b).collect();
            let (low, high) = singles.split_at(length / 2);
            let [low, high] = [low, high].map(|half| e.miller_loop(half, 1).unwrap());
            let stored = MillerValue::from_gt(&e, &e.final_exponent(&high).unwrap()).unwrap();
            let cube = [&high, &stored, &low, &stored, &low, &low]
                .into_iter()
                .fold(e.miller_loop(&[], 1).unwrap(), |all, value| (&all * value).unwrap());
            assert_eq!(e.final_exponent(&cube).unwrap(), product.power(&3.into()));

            let exponents = curve.zr().vector(&n).unwrap();
            let powers = v.raise(&exponents, 2).unwrap();
            assert_eq!(powers.iter().collect::<Vec<_>>(), each(&values, &n, |g, n| g.raise(n)));
            assert_eq!(gt.msm_vector_vartime(&v, &exponents, 2).unwrap(), powers.product(1));
            assert_eq!(list(product.powers(&exponents, 2)), each(&n, &[&product], |n, g| g.raise(n)));
            assert_eq!(list(&v.invert(1) * &product), each(&values, &[&product], |g, product| *product / g));
            for format in [Format::Compressed, Format::Uncompressed] {
                let bytes = v.to_bytes(format, 2).unwrap();
                assert_eq!(bytes, each(&values, &[format], |g, format| g.to_bytes(*format)).concat());
                assert_eq!(gt.vector_from_bytes(&bytes, format, 2).unwrap(), v);
            }
        }
    }
}

#[test]
fn transforms_agree_with_their_definition() {
    for (name, lengths) in [
        ("bn254", &[1usize, 2, 4, 8, 32, 64, 128, 1 << 16][..]),
        ("toy-k2", &[1, 2]),
        ("bw6-761", &[16, 256]),
    ] {
        for &length in lengths {
            let curve = Curve::named(name).unwrap();
            let (zr, [a, _]) = (curve.zr(), scalars(&curve, length));
            let (v, root) = (zr.vector(&a).unwrap(), zr.root_of_unity(length as u64).unwrap());
            let transform = v.fft(&root, 3).unwrap();
            for i in (0..length).step_by(1 + length / 40) {
                let x = root.to_integer().modpow(&i.into(), curve.r());
                let value =
                    a.iter().rev().fold(BigUint::ZERO, |value, c| (value * &x + c.to_integer()) % curve.r());
                assert_eq!(transform.get(i).unwrap().to_integer(), value, "{name}, entry {i} of {length}");
            }
            assert_eq!(transform.ifft(&root, 1).unwrap(), v);
            if length <= 32 {
                let [points, images] =
                    [&v, &transform].map(|v| curve.g1().generator().unwrap().multiples(v, 1).unwrap());
                assert_eq!(points.fft(&root, 2).unwrap(), images);
                assert_eq!(images.ifft(&root, 1).unwrap(), points);
            }
        }
    }
}

#[test]
fn roots_follow_their_rules() {
    // EIP-4844 takes its roots of unity from 7, and arkworks and gnark take those of BN254 from 5.
    for (name, generator) in [("bls12-381", 7u8), ("bn254", 5)] {
        let curve = Curve::named(name).unwrap();
        for n in [1u64, 2, 3, 4096] {
            let expected = BigUint::from(generator).modpow(&((curve.r() - 1u8) / n), curve.r());
            assert_eq!(curve.zr().root_of_unity(n).unwrap().to_integer(), expected);
        }
        let element = |n: i32| curve.zr().element(&n.into());
        assert_eq!([0, 1, 49].map(|n| element(n).sqrt_vartime().unwrap()), [0, 1, 7].map(element));
        assert!(element(generator.into()).sqrt_vartime().unwrap_err().to_string().contains("not a square"));
        assert!(curve.zr().root_of_unity(1 << 33).unwrap_err().to_string().contains("does not divide r - 1"));
    }
}

/// Each byte of one encoding is changed in turn, at a position inside a batch and at one in another chunk.
#[test]
fn batches_refuse_what_single_decoding_refuses() {
    for (curve, _) in cases().filter(|(curve, length)| *length == 1 && curve.p().bits() < 100) {
        for (group, format) in [
            (curve.g1(), Format::Compressed),
            (curve.g2(), Format::Compressed),
            (curve.g2(), Format::Uncompressed),
        ] {
            let good = group.generator().unwrap().to_bytes(format).unwrap();
            for (byte, change) in (0..good.len()).flat_map(|byte| [(byte, 1), (byte, 0x80)]) {
                let (mut changed, index) = (good.clone(), [2, 9][byte % 2]);
                changed[byte] ^= change;
                let bytes = [good.repeat(index), changed.clone(), good.clone()].concat();
                let together =
                    group.vector_from_bytes(&bytes, format, 2).map(|points| points.get(index).unwrap());
                let alone =
                    group.from_bytes(&changed, format).map_err(|error| format!("index {index}: {error}"));
                assert_eq!(together.map_err(|error| error.to_string()), alone, "{curve}");
            }
            let error =
                group.vector_from_bytes(&good.repeat(3)[..3 * good.len() - 1], format, 1).unwrap_err();
            assert!(error.to_string().starts_with("index 2: wrong length"), "{error}");
        }
    }
}

#[test]
fn operands_must_belong_together() {
    let [curve, other] = ["toy-k12", "toy-k6"].map(|name| Curve::named(name).unwrap());
    let vector = |group: Group, length| group.vector(vec![group.generator().unwrap(); length]).unwrap();
    let (v, e, one) = (vector(curve.g1(), 4), curve.pairing(Kind::Optimal).unwrap(), curve.zr().one());
    let tate = curve.pairing(Kind::Tate).unwrap().miller_loop(&[], 1).unwrap();
    let refusals = [
        ((&v + &vector(curve.g1(), 1)).err(), "different lengths, 4 and 1"),
        ((&v + &vector(other.g1(), 4)).err(), "two different curves"),
        ((&v * &other.zr().one()).err(), "two different curves"),
        ((&v + &vector(curve.g2(), 4)).err(), "G1 cannot take an element of G2"),
        (curve.g1().vector([curve.g1().identity(), curve.g2().identity()]).err(), "index 1: a vector of G1"),
        (
            curve.g1().msm_vector_vartime(&v, &curve.zr().vector([&one]).unwrap(), 1).err(),
            "4 elements but 1 scalars",
        ),
        (Pairs::new(&v, &vector(curve.g2(), 3)).err(), "different lengths"),
        (Pairs::new(&vector(curve.g2(), 4), &v).err(), "must lie in G1"),
        (Pairs::new(&v, &v).unwrap().product(&e, 1).err(), "must lie in G2"),
        (v.fft(&-&one, 1).err(), "not a primitive root of unity of order 4"),
        (vector(curve.g1(), 3).fft(&one, 1).err(), "a power of two"),
        (v.select([4]).err(), "past the end"),
        (e.final_exponent(&tate).err(), "another pairing"),
    ];
    for (error, cause) in refusals {
        assert!(
            error.as_ref().is_some_and(|error| error.to_string().contains(cause)),
            "{error:?} lacks {cause}"
        );
    }
}

/// A long list is tested by sums of subsets. Those must see any one outsider, and outsiders that cancel. The curves
/// have points of order 2 and 3, and on the toy ones the sums meet equal and opposite points.
#[test]
fn long_batches_refuse_points_outside_the_group() {
    let both = &[Side::G1, Side::G2][..];
    for (name, sides) in [("toy-k2", both), ("toy-k12", &[Side::G2]), ("bls12-377", both)] {
        let curve = Curve::named(name).unwrap();
        for group in [curve.g1(), curve.g2()].into_iter().filter(|group| sides.contains(&group.side())) {
            let bytes = |point: &UncheckedPoint| point.to_bytes(Format::Uncompressed).unwrap();
            let points = group
                .generator()
                .unwrap()
                .multiples(&curve.zr().vector(&scalars(&curve, 260)[0]).unwrap(), 1)
                .unwrap();
            let good = points.to_bytes(Format::Uncompressed, 1).unwrap();
            assert_eq!(group.vector_from_bytes(&good, Format::Uncompressed, 2).unwrap(), points, "{name}");

            let mapped = (1u8..20).map(|u| group.map_to_curve(&[u.into()]).unwrap());
            let mut outsiders =
                mapped.map(|point| point.multiply_vartime(&curve.r().clone().into()).unwrap());
            let outside = outsiders.find(|point| point.check().is_err()).unwrap();
            for tail in [bytes(&outside), [bytes(&outside), bytes(&-&outside)].concat()] {
                let error = group
                    .vector_from_bytes(&[&good[..], &tail].concat(), Format::Uncompressed, 2)
                    .unwrap_err();
                assert!(
                    error.to_string().starts_with("index 260: the point is on the curve but not"),
                    "{error}"
                );
            }
        }
    }
}
