//! Finite-field kernels for a modulus that is known only at run time.
//!
//! All of Pairwright's `unsafe` code lives here, behind safe interfaces.

#![allow(unsafe_code)]

pub mod cache;
pub mod digits;
pub mod divsteps;
pub mod fourier;
mod limbs;
pub mod montgomery;
pub mod packed;
pub mod residues;
pub mod rns;
pub mod secrets;
pub mod select;
