//! Multi-scalar multiplication against a single multiple.

use pairwright::{Point, Scalar, catalogue};
use rand_chacha::ChaCha8Rng;
use rand_core::SeedableRng;

use crate::common::*;

/// The lengths reach a part of one batch, and several. The toy group is so small that sums meet equal
/// and opposite points, and the large ones have none but those put there.
#[test]
fn long_sums_agree_with_one_multiple() {
    for name in ["toy-k3", "toy-k12", "bn254", "mnt4-298"] {
        for curve in on_every_backend(&catalogue::get(name).unwrap()) {
            let (zr, rng) = (curve.zr(), &mut ChaCha8Rng::seed_from_u64(2));
            for (group, length, threads) in [(curve.g1(), 1100, 2), (curve.g1(), 13, 1), (curve.g2(), 50, 3)]
            {
                let mut random = || (0..length).map(|_| zr.random_with(rng)).collect::<Vec<Scalar>>();
                let (mut logarithms, mut scalars) = (random(), random());
                (logarithms[1], logarithms[3]) = (logarithms[0].clone(), -&logarithms[2]);
                (scalars[1], scalars[3]) = (scalars[0].clone(), scalars[2].clone());
                logarithms[length - 2] = zr.zero();

                let base = group.generator().unwrap().precompute();
                let times_base = |n: &Scalar| base.multiply(&n.to_integer().into());
                let points: Vec<Point> = logarithms.iter().map(times_base).collect();
                let products = logarithms.iter().zip(&scalars).map(|(a, b)| (a * b).unwrap());
                let total = products.fold(zr.zero(), |total, product| (&total + &product).unwrap());
                let sum = group.msm_vartime(&points.iter().collect::<Vec<_>>(), &scalars, threads);
                assert_eq!(sum.unwrap(), times_base(&total), "{curve}, {length} terms");
            }
        }
    }
}
