//! The subgroups that a composite r gives.

use pairwright::{BigInt, BigUint};
use pyo3::prelude::*;

use crate::curve::Curve;
use crate::error::Result;
use crate::point::Point;
use crate::target::Gt;

/// A negative order is refused like 0.
fn natural(order: BigInt) -> BigUint {
    order.try_into().unwrap_or_default()
}

#[pymethods]
impl Curve {
    /// The prime factors of r. `None` if it is composite and the curve's file does not list them.
    #[getter]
    fn factors(&self) -> Option<&[BigUint]> {
        self.0.factors()
    }

    /// The same curve with no `factors` in its file, for those who must not learn them. Its elements
    /// mix with this curve's.
    fn without_factors(&self, py: Python) -> Result<Self> {
        Ok(Self(py.detach(|| self.0.without_factors())?))
    }
}

#[pymethods]
impl Point {
    /// Its part in the subgroup of this order, a factor of r.
    fn component(&self, py: Python, order: BigInt) -> Result<Self> {
        Ok(Self(py.detach(|| self.0.component(&natural(order)))?))
    }

    /// Its order, given the curve's `factors`.
    fn order(&self, py: Python) -> Result<BigUint> {
        Ok(py.detach(|| self.0.order())?)
    }
}

#[pymethods]
impl Gt {
    /// Its part in the subgroup of this order, a factor of r.
    fn component(&self, py: Python, order: BigInt) -> Result<Self> {
        Ok(Self(py.detach(|| self.0.component(&natural(order)))?))
    }

    /// Its order, given the curve's `factors`.
    fn order(&self, py: Python) -> Result<BigUint> {
        Ok(py.detach(|| self.0.order())?)
    }
}
