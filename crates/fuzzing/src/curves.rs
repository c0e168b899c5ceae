//! Set-up and pairings on tiny curves, where every coincidence that large ones avoid is common.

use arbitrary::{Result, Unstructured};
use num_bigint::BigUint;
use pairwright::{
    Backend, Coordinates, Curve, Description, Digits, ErrorKind, Format, Gt, Kind, Miller, Options, Point,
};
use pairwright_params::integers::is_prime;

/// A tiny curve of any kind works or is refused, and its values depend neither on the loop nor on the back end.
pub fn set_up(data: &[u8]) -> bool {
    let data = &mut Unstructured::new(data);
    let (Ok(Some(keys)), Ok(options)) = (description(data), options(data)) else { return false };
    let on_each =
        |backend| Curve::with_backend(keys.clone(), backend).map(|curve| exercise(&curve, &options));
    let values: Vec<_> = Backend::supported().map(on_each).collect();
    assert!(values.iter().all(|value| *value == values[0]), "{}", keys.to_toml());
    values[0].is_ok()
}

fn description(data: &mut Unstructured) -> Result<Option<Description>> {
    let text = match data.int_in_range(0..=7)? {
        0 => {
            let (p, base) = data.choose(&FIELDS)?;
            let element = |[c, d]: [u8; 2]| format!("({} + {}t)", c % p, d / 128);
            let [a, b] = data.arbitrary::<[_; 2]>()?.map(element);
            let equation = match p {
                2 => format!("y^2 + y = x^3 + {a}x + {b}"),
                _ => format!("y^2 = x^{p} + {a}x + {b}"),
            };
            format!("{equation}; p = {p}; base = {base}")
        }
        1 => {
            let (p, [a, b, c, d, e]) = (prime(data.int_in_range(3..=100)?), coefficients(data)?);
            let lead = *data.choose(&[1, 1, 2, p - 1])?;
            format!("y^2 = {lead}x^5 + {a}x^4 + {b}x^3 + {c}x^2 + {d}x + {e}; p = {p}")
        }
        _ => {
            let (p, [a1, a2, a3, a4, a6]) = (prime(data.int_in_range(3..=5000)?), coefficients(data)?);
            format!("y^2 + {a1}x y + {a3}y = x^3 + {a2}x^2 + {a4}x + {a6}; p = {p}")
        }
    };
    let mut keys = Description::parse(&format!("{text}; r = 2")).expect("the text is well formed");
    let start: u32 = data.int_in_range(0..=198)?;
    keys.composite = data.int_in_range(0..=7)? == 1;
    let is_small = |keys: &Description| keys.check().is_ok_and(|checked| checked.k <= 16);
    Ok((0..199).find_map(|i| {
        keys.r = (2 + (start + i) % 199).into();
        is_small(&keys).then(|| keys.clone())
    }))
}

const FIELDS: [(u8, &str); 8] = [
    (2, "t^3 + t + 1"),
    (2, "t^4 + t + 1"),
    (2, "t^7 + t + 1"),
    (3, "t^2 + 1"),
    (3, "t^3 + 2t + 1"),
    (3, "t^5 + 2t + 1"),
    (5, "t^2 + 2"),
    (5, "t^3 + t + 1"),
];

fn prime(from: u32) -> u32 {
    (from..).find(|&n| is_prime(&n.into())).expect("primes never end")
}

/// Half are zero, which gives the curves with more automorphisms.
fn coefficients(data: &mut Unstructured) -> Result<[u16; 5]> {
    Ok(data.arbitrary::<[Option<u16>; 5]>()?.map(Option::unwrap_or_default))
}

fn options(data: &mut Unstructured) -> Result<Options> {
    let mut options = Options::from(*data.choose(Kind::ALL)?);
    if data.arbitrary()? {
        options = options.miller(*data.choose(Miller::ALL)?);
    }
    if data.arbitrary()? {
        options = options.digits(*data.choose(Digits::ALL)?);
    }
    if data.arbitrary()? {
        options = options.coordinates(*data.choose(Coordinates::ALL)?);
    }
    Ok(options)
}

/// Checks the laws of the default pairing and of a chosen one. Returns their values at the generators.
pub(crate) fn exercise(curve: &Curve, options: &Options) -> Vec<Vec<BigUint>> {
    let file = curve.description().to_toml();
    let saved = Description::parse(&file).and_then(|keys| Curve::with_backend(keys, curve.backend()));
    assert_eq!(saved.as_ref(), Ok(curve), "{file}");

    let [p, q] = [curve.g1(), curve.g2()].map(|group| group.generator().expect(&file));
    for point in [&p, &q, &-&p, &-&q] {
        for &format in Format::ALL {
            match point.to_bytes(format) {
                Ok(bytes) => assert_eq!(
                    point.group().from_bytes(&bytes, format).as_ref(),
                    Ok(point),
                    "{format}, {file}"
                ),
                Err(error) => assert_ne!(format, Format::Compressed, "{error}, {file}"),
            }
        }
    }
    let value = |options: Options| {
        let label = format!("{options:?} on\n{file}");
        match curve.pairing(options) {
            Ok(e) => Some(bilinear(&e, &p, &q, &label)),
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::Choice, "{error}: {label}");
                None
            }
        }
    };
    let (default, planned) = (value(Options::default()).expect(&file), value(options.kind.into()));
    if let Some(chosen) = value(options.clone()) {
        assert_eq!(Some(chosen), planned, "{options:?} on\n{file}");
    }
    [default].iter().chain(&planned).map(Gt::coefficients).collect()
}

fn bilinear(e: &pairwright::Pairing, p: &Point, q: &Point, label: &str) -> Gt {
    let value = e.pair(p, q).expect(label);
    assert!(!value.is_identity(), "degenerate: {label}");
    assert_eq!(e.curve().gt().element(&value.coefficients()).as_ref(), Ok(&value), "{label}");
    let factors = [(0, 1), (2, 1), (-1, 3), (5, 7)];
    let points = factors.map(|(a, b): (i32, i32)| (p.multiply(&a.into()), q.multiply(&b.into())));
    let pairs = points.each_ref().map(|(p, q)| (p, q));
    assert_eq!(e.many(&pairs, 1), Ok(factors.map(|(a, b)| value.power(&(a * b).into())).to_vec()), "{label}");
    assert_eq!(e.product(&pairs, 1), Ok(value.power(&34.into())), "{label}");
    value
}
