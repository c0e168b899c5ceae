//! Extension fields, and the language in which formulas over them are written.
//!
//! A formula is ordinary Rust on [`El`]s. Given inputs it records a routine ([`Tower::record`]),
//! and given constants it computes its value at once on big integers ([`Tower::fold`]).

mod bundle;
mod cyclotomic;
mod element;
mod finite;
mod inverse;
mod karatsuba;
mod matrix;
mod prices;
mod product;
mod roots;
mod setting;
mod square_root;
mod tower;
mod units;

pub(crate) use bundle::Bundle;
pub(crate) use element::{Algebra, El};
pub(crate) use finite::{FiniteField, Number, RoutineKey, format_sum};
pub(crate) use inverse::{invert_by_norms, invert_together};
pub(crate) use matrix::Matrix;
pub(crate) use prices::{Goal, products};
pub(crate) use setting::{Setting, is_composite};
pub(crate) use square_root::{InverseRoot, SquareRoots, by_sign, characters, small_elements, square_sign};
pub(crate) use tower::{Level, Tower};
pub(crate) use units::Units;

/// The coefficients of an element of an extension, as integers below q.
pub(crate) type Coefficients = Vec<num_bigint::BigUint>;

/// Whether all coefficients are zero.
pub(crate) fn is_zero(x: &[num_bigint::BigUint]) -> bool {
    x.iter().all(num_traits::Zero::is_zero)
}

/// x with `length` coefficients, unless that would drop one that is not zero.
pub(crate) fn resized(x: &[num_bigint::BigUint], length: usize) -> Option<Coefficients> {
    let mut x = x.to_vec();
    is_zero(x.get(length..).unwrap_or_default()).then(|| {
        x.resize(length, Default::default());
        x
    })
}

/// The basis element number `position`, as `length` coefficients.
pub(crate) fn unit_vector(position: usize, length: usize) -> Coefficients {
    (0..length).map(|i| u8::from(i == position).into()).collect()
}
