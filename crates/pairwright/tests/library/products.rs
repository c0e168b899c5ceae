//! `many`, `product` and `check` against single pairings.

use pairwright::{Kind, Point, catalogue};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use crate::common::*;

/// The lengths reach a lone loop, shared loops, full lanes, affine steps and their remainders.
#[test]
fn batches_of_any_length_agree_with_single_pairings() {
    for (name, kind) in [
        ("toy-k12", Kind::Optimal),
        ("toy-k3", Kind::Tate),
        ("toy-k6", Kind::Weil),
        ("bls12-381", Kind::Optimal),
    ] {
        for curve in on_every_backend(&catalogue::get(name).unwrap()) {
            let (e, mut rng) = (curve.pairing(kind).unwrap(), ChaCha8Rng::seed_from_u64(1));
            let mut pair =
                || (curve.g1().random_with(&mut rng).unwrap(), curve.g2().random_with(&mut rng).unwrap());
            let mut owned: Vec<(Point, Point)> = (0..135).map(|_| pair()).collect();
            (owned[2].0, owned[70].1) = (curve.g1().identity(), curve.g2().identity());
            let pairs: Vec<(&Point, &Point)> = owned.iter().map(|(p, q)| (p, q)).collect();
            let values: Vec<_> = pairs.iter().map(|(p, q)| e.pair(p, q).unwrap()).collect();
            assert!(values[2].is_identity() && values[70].is_identity());

            for (length, threads) in [(0, 1), (1, 0), (3, 2), (17, 1), (135, 1), (135, 3)] {
                let product = values[..length]
                    .iter()
                    .fold(curve.gt().identity(), |product, value| (&product * value).unwrap());
                assert_eq!(e.many(&pairs[..length], threads).unwrap(), values[..length]);
                assert_eq!(e.product(&pairs[..length], threads).unwrap(), product);
            }
            let long = e.product(&pairs.repeat(4), 2).unwrap();
            assert_eq!(long, e.product(&pairs, 1).unwrap().power(&4.into()));
            let (p, q) = pairs[0];
            assert!(e.check(&[(p, q), (&-p, q)], 1).unwrap() && !e.check(&[(p, q), (p, q)], 1).unwrap());
        }
    }
}
