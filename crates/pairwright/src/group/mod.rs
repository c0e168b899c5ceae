//! G1, G2 and GT as users see them.

mod point;
mod points;
mod target;
mod window;

pub use point::Point;
pub use points::Group;
pub(crate) use target::Target;
pub use target::{Gt, TargetGroup};
pub(crate) use window::SecretMultiple;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use crate::Curve;

/// An exponent as its residue modulo r.
fn residue(curve: &Curve, n: &BigInt) -> BigUint {
    n.mod_floor(&curve.0.setting.r).into_parts().1
}

/// Writes a list of integers, or a single one bare.
fn write_coefficients(f: &mut std::fmt::Formatter, x: &[BigUint]) -> std::fmt::Result {
    if let [c] = x { write!(f, "{c}") } else { write!(f, "{x:?}") }
}
