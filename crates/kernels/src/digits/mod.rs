//! Montgomery arithmetic (Mon85) on the digits of several elements at once, one in each vector lane.
//!
//! [Residues](crate::rns) make a product cheap and its reduction dear. Here both cost about the same, and together
//! less. That suits points and square roots, which reduce nearly every product. An element also takes less than
//! half the memory, which suits long lists of points.
//!
//! An element x is an integer congruent to x R modulo p, where R = 2^(w D), written in D digits of base 2^w. With
//! *magnitude* m, the integer does not exceed 4 m p in absolute value. In a *slot* each digit has a 64-bit lane.
//! A *row* is the form of one element in memory. AVX2 and AVX-512 each have their own kind of digit.
//!
//! Nothing here checks ranges at run time: [`Radix`] states the limits, and the engine keeps to them.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(crate) mod family;
pub(crate) mod ifma;
mod radix;
mod tape;
#[cfg(test)]
mod tests;

pub use family::{Limits, Multiple, Prices, Product};
pub use radix::Radix;
pub use tape::Tape;
