//! Records field formulas as straight-line programs, and runs them.

mod backend;
mod formula;
mod packed;
mod plain;
mod scalar;
#[cfg(test)]
mod twin;
