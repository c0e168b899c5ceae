//! `convention` against what the other libraries returned.

use std::path::Path;

use pairwright::{Convention, Curve, ErrorKind, Kind, Options};

use super::common::{integers, read_json};

#[test]
fn values_are_those_of_the_libraries() {
    let records =
        read_json(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conventions/values.json"));
    for record in records.as_array().unwrap() {
        let curve = Curve::from_text(record["curve"].as_str().unwrap()).unwrap();
        let convention: Convention = record["convention"].as_str().unwrap().parse().unwrap();
        let e = curve.pairing(Options::default().convention(convention)).unwrap();
        let p = curve.g1().point(&integers(&record["P"][0]), &integers(&record["P"][1])).unwrap();
        let q = curve.g2().twist_point(&integers(&record["Q"][0]), &integers(&record["Q"][1])).unwrap();
        let value = e.pair(&p, &q).unwrap();
        assert_eq!(value.coefficients(), integers(&record["value"]), "{convention} on {curve}");
        assert_eq!(e.product(&[(&p, &q)], 1).unwrap(), value);
        if curve.k() <= 6 || convention == Convention::PyEcc || convention == Convention::Snarkjs {
            assert_eq!(e.trace(&p.x_only().unwrap(), &q), value.trace(), "{convention} on {curve}");
        }
    }
}

#[test]
fn a_convention_is_refused_where_the_library_lacks_it() {
    for (name, options) in [
        ("bn254", Options::default().convention(Convention::Blst)),
        ("sm9", Options::default().convention(Convention::Gnark)),
        ("bls12-381", Options::default().convention(Convention::Pbc)),
        ("bls12-381", Options::from(Kind::Tate).convention(Convention::Blst)),
    ] {
        assert_eq!(Curve::from_text(name).unwrap().pairing(options).unwrap_err().kind(), ErrorKind::Choice);
    }
}
