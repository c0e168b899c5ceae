//! Records field formulas as straight-line programs, and runs them.
//!
//! A [`Recorder`] runs an algorithm on [`Symbol`]s and yields a [`Routine`], which knows its exact
//! operation count and runs on the kernels of its [`Field`]. The engine knows nothing of curves.
//!
//! These words recur in the source:
//!
//! - A *formula* is a branch-free list of operations in the base field, and a *program* is a formula
//!   with its compiled forms. A routine runs a list of programs, and copies values between them.
//! - A *back end* compiles formulas into *tapes*, the lists of calls that a family of kernels interprets.
//! - A program works in a *frame* of memory, which is divided into *slots* of one element each.
//! - An element is in *stored* form when it is laid out as the field's kernels read it.
//! - A product is *wide* until it is reduced modulo p, and then it is *narrow*. Products are summed
//!   while they are wide, so that a sum needs only one reduction (lazy reduction).
//! - A *row* is an element as it lies in memory for the lanes of some [`Mode`]: its stored form, or its digits.
//! - A *lane* is one position in the CPU's vectors. In a batch each lane works on another job.

mod backend;
mod choice;
mod digits;
mod field;
mod formula;
mod frame;
mod graph;
mod link;
mod merging;
mod packed;
mod placement;
mod program;
mod recorder;
mod rns;
mod routine;
mod scalar;
mod self_check;
mod symbol;
#[cfg(any(test, feature = "twin"))]
#[cfg_attr(not(test), allow(dead_code))]
pub mod twin;

use pairwright_plain as plain;

pub use backend::Mode;
pub use choice::Backend;
pub use field::Field;
pub use formula::Count;
pub use frame::Frame;
pub use plain::{Plain, polynomial};
pub use program::Tally;
pub use recorder::{Library, Recorder};
pub use routine::{Job, Routine, StepCount};
pub use symbol::Symbol;

/// What an executor outside this crate needs, to run routines on residue kernels of its own.
pub mod residues {
    pub use crate::backend::{Channel, Form};
    pub use crate::rns::{Call, Constant, KARATSUBA_FROM, Limits, Listing, Load, Program, Term, Value};
}
