//! Vector kernels: Montgomery arithmetic in a residue number system, held in doubles.
//!
//! An integer is kept as its residues modulo 2n primes just below 2^w (w <= 49), one residue to
//! a vector lane. A product then costs 2n lane operations instead of n^2, and only the reduction
//! is quadratic: see Bajard, Didier and Kornerup (BDK98). That suits pairings, whose towers sum many
//! products before each reduction. VROOM, by Langowski, He and Devadas (LHD26), ePrint 2026/393,
//! used residue arithmetic on vector units for pairings before Pairwright did.
//!
//! The primes form two bases, A with product M and B with product M'. A *narrow* value is an
//! integer congruent to x M modulo p, and a *wide* one is congruent to x M^2. Both take one slot.
//! Residues are signed. To *fold* one is to subtract a multiple of its prime, so that its absolute
//! value is at most 2^(w-1) (1 + 2^-8). Sums make residues larger again, and the *growth* of a value
//! is the multiple of that bound which its residues may reach. The residues modulo one prime are
//! called a *channel*.
//!
//! Nothing here checks ranges at run time: [`Basis`] states the limits, and the engine keeps to them.

mod basis;
mod convert;
mod dots;
mod layout;
mod machine;
mod reduction;
mod rounding;
mod shape;
mod tape;
mod transpose;
mod vector;

pub use basis::{Basis, Load};
pub use convert::Converter;
pub use layout::{Layout, padded};
pub use rounding::with_default_rounding;
pub use tape::{Joint, Tape, Term};
pub use vector::{MAX_LANES, Unit};
#[cfg(target_arch = "x86_64")]
pub(crate) use vector::{Vector, x86::Avx512};
