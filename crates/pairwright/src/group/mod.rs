//! G1, G2 and GT as users see them.

mod buckets;
mod comb;
mod cyclotomic;
mod factors;
mod fixed;
mod multiplier;
mod pippenger;
mod point;
mod points;
mod relations;
mod scalar;
mod split;
mod target;
mod vartime;

pub(crate) use buckets::{BATCH, Batches, Results};
pub use fixed::FixedBase;
pub(crate) use multiplier::{MAX_MAPS, Module, Multiplier, powers_of_q};
pub use point::Point;
pub use points::Group;
pub(crate) use relations::{Relations, dot};
pub use scalar::{Scalar, Scalars};
pub(crate) use target::Target;
pub use target::{Gt, TargetGroup};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use pairwright_kernels::residues::Limbs;

use crate::Curve;

/// An exponent as its residue modulo r.
pub(crate) fn residue(curve: &Curve, n: &BigInt) -> Limbs {
    let r = &curve.0.setting.r;
    limbs(n.mod_floor(r).magnitude(), r.iter_u64_digits().len()).into()
}

/// The lowest limbs of an integer.
fn limbs(n: &BigUint, count: usize) -> Vec<u64> {
    let mut limbs = vec![0; count];
    limbs.iter_mut().zip(n.iter_u64_digits()).for_each(|(limb, digit)| *limb = digit);
    limbs
}

/// The integer with these little-endian limbs.
pub(crate) fn integer(limbs: &[u64]) -> BigUint {
    BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
}

/// Writes a list of integers, or a single one bare.
pub(crate) fn write_coefficients(f: &mut std::fmt::Formatter, x: &[BigUint]) -> std::fmt::Result {
    if let [c] = x { write!(f, "{c}") } else { write!(f, "{x:?}") }
}
