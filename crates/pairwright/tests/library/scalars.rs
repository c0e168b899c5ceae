//! Scalars against big integers.

use pairwright::{BigInt, BigUint, Curve};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

#[test]
fn arithmetic_agrees_with_big_integers() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for name in ["toy-k2", "bls12-381", "sm9"] {
        let curve = Curve::named(name).unwrap();
        let (zr, r) = (curve.zr(), curve.r());
        for _ in 0..50 {
            let (a, b) = (zr.random_with(rng), zr.random_with(rng));
            let (x, y) = (a.to_integer(), b.to_integer());
            assert!(!a.is_zero() && x < *r);
            assert_eq!((&a + &b).unwrap().to_integer(), (&x + &y) % r);
            assert_eq!((&a - &b).unwrap().to_integer(), (&x + r - &y) % r);
            assert_eq!((&a * &b).unwrap().to_integer(), &x * &y % r);
            assert_eq!((&a / &b).unwrap().to_integer(), &x * y.modinv(r).unwrap() % r);
            assert_eq!(a.power(&y.clone().into()).unwrap().to_integer(), x.modpow(&y, r));
            assert_eq!(a.power(&BigInt::from(-1)).unwrap(), a.invert().unwrap());
            assert_eq!(-&a, zr.element(&-BigInt::from(&x + r * r)));
            assert_eq!(BigUint::from_bytes_be(&a.to_bytes()), x);
            assert_eq!(zr.from_bytes(&a.to_bytes()).unwrap(), a);
            let wide = [a.to_bytes(), b.to_bytes(), vec![255; 9]].concat();
            assert_eq!(zr.reduce_bytes(&wide).to_integer(), BigUint::from_bytes_be(&wide) % r);
        }
    }
}

#[test]
fn bad_scalars_are_refused_by_name() {
    let (curve, other) = (Curve::named("bls12-381").unwrap(), Curve::named("toy-k2").unwrap());
    let zr = curve.zr();
    for (result, cause) in [
        (zr.from_bytes(&curve.r().to_bytes_be()), "not reduced"),
        (zr.from_bytes(&[1; 31]), "wrong length"),
        (zr.zero().invert(), "is zero"),
        (&zr.one() + &other.zr().one(), "different curves"),
    ] {
        assert!(result.unwrap_err().to_string().contains(cause), "{cause}");
    }
}
