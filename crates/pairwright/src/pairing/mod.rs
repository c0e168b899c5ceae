//! Pairings on any curve: their options, Miller loops, final exponent, and the plans made of these.
//!
//! A pairing is planned in three steps. Its [`Definition`] says which function it is, by the curve's
//! [`Kinds`]. Its [`Outline`] adds the loops, by the curve's [`Planner`]. The curve's [`Method`] records
//! those loops, and the [`Plan`] adds the final exponent and turns the whole into routines.

mod convention;
mod cost;
mod definition;
mod distortion;
mod exponent;
mod fraction;
mod lucas;
mod method;
mod miller;
mod options;
mod plan;
mod planner;
mod seed;
mod stages;
mod vector;

pub(crate) use convention::Rule;
pub use cost::{Cost, Part};
pub(crate) use definition::{Definition, Ending, Kinds, Parameters};
pub(crate) use distortion::{Constant, Constants, Distortion};
pub(crate) use exponent::{FinalExponent, Operation};
pub(crate) use fraction::Fraction;
pub(crate) use method::{Method, OtherArguments, Outline, Pair};
pub(crate) use miller::{
    Accuracy, Driver, Entry, Factor, Inseparable, Memo, Multiple, SHARED_INVERSION, Staged, Track, Value,
    Walk, miller, miller_by_chain, table_size,
};
pub(crate) use options::Choice;
pub use options::{Argument, Convention, Coordinates, Digits, Kind, Miller, Options};
pub(crate) use plan::{Lines, Plan};
pub(crate) use planner::{Loops, Obstacle, Planner, allowed};
pub(crate) use seed::{bls_seed, bn_seed};
pub(crate) use stages::{Maps, Shortcut, Stages};
pub(crate) use vector::{Eigenvalues, add_term, r_ate_vector};

/// The longest loop that may be asked for. Recording one takes time and memory for each bit.
pub(crate) const MAX_LOOP_BITS: u64 = 1 << 17;
