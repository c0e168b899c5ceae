//! What `pairwright.charm` needs beyond the rest, to work with PBC's points of the whole twist.

use pairwright::{BigInt, BigUint};
use pyo3::prelude::*;

use crate::curve::Curve;
use crate::encoding::UncheckedPoint;
use crate::error::Result;

#[pymethods]
impl Curve {
    /// The `twist.basis` of the curve's file, if it has one.
    fn _twist_basis(&self, py: Python) -> Option<Vec<Vec<BigUint>>> {
        py.detach(|| self.0.description().twist).map(|twist| twist.basis)
    }
}

#[pymethods]
impl UncheckedPoint {
    /// The multiple by an integer, which is not reduced modulo r. It takes variable time.
    fn multiply_vartime(&self, py: Python, n: BigInt) -> Result<Self> {
        Ok(Self(py.detach(|| self.0.multiply_vartime(&n))?))
    }

    fn __neg__(&self) -> Self {
        Self(-&self.0)
    }
}
