//! Montgomery arithmetic (Mon85) on the digits of four elements at once, one in each lane of AVX2.
//!
//! [Residues](crate::rns) make a product cheap and its reduction dear. Here both cost about the same, and together
//! less. That suits points and square roots, which reduce nearly every product. An element also takes less than
//! half the memory, which suits long lists of points.
//!
//! An element x is an integer congruent to x R modulo p, where R = 2^(w D), written in D signed digits of base 2^w.
//! It has *magnitude* m if no digit exceeds m 2^(w-1) in absolute value, and the integer does not exceed 4 m p.
//! In a *slot* each digit has a 64-bit lane, of which only the low half counts. In a *row*, the form for memory,
//! two digits share a word.
//!
//! Nothing here checks ranges at run time: [`Radix`] states the limits, and the engine keeps to them.

#![cfg_attr(not(target_arch = "x86_64"), allow(unused, reason = "the kernels are for x86-64"))]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod radix;
mod tape;
#[cfg(test)]
mod tests;

pub use radix::{Limits, Radix};
pub use tape::{Multiple, Product, Tape};

/// The elements in a slot.
pub const LANES: usize = 4;

/// Calls a kernel for the number of digits of a [`Radix`], whose existence proves that the processor has AVX2.
macro_rules! sized {
    ($radix:expr, $kernel:ident($($argument:expr),*)) => {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: there is a radix.
        unsafe {
            match $radix.digits() {
                9 => super::avx2::$kernel::<9>($($argument),*),
                12 => super::avx2::$kernel::<12>($($argument),*),
                _ => super::avx2::$kernel::<14>($($argument),*),
            }
        }
    };
}
use sized;
