//! Fixed bases, multi-scalar multiplication and the variable-time shortcuts.

use pairwright::{BigInt, FixedBase};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyNone;

use crate::convert::{no_longer_than, thread_count};
use crate::error::Result;
use crate::interrupt::{Work, on_list};
use crate::pickle::{Reduced, method_call};
use crate::point::{Group, Point};
use crate::scalar::Factor;
use crate::target::{Gt, TargetGroup};
use crate::vector::{self, Any, Vector};

/// A point with tables of its multiples. It multiplies by any integer or scalar.
#[pyclass(module = "pairwright", frozen)]
pub(crate) struct FixedPoint(pub FixedBase<pairwright::Point>);

/// An element of GT with tables of its powers. It takes any integer or scalar as an exponent.
#[pyclass(module = "pairwright", frozen)]
pub(crate) struct FixedGt(pub FixedBase<pairwright::Gt>);

/// A vector of points with tables for many sums of their multiples. `msm` takes it in the vector's place.
#[pyclass(module = "pairwright", frozen)]
pub(crate) struct FixedVector(pairwright::FixedVector);

#[pymethods]
impl Group {
    /// The sum of the multiples of the points. It takes variable time, so the scalars must be public.
    #[pyo3(signature = (points, scalars, threads=None))]
    fn msm(&self, points: &Bound<PyAny>, scalars: &Bound<PyAny>, threads: Option<BigInt>) -> Result<Point> {
        let (py, group, threads) = (points.py(), self.0.clone(), thread_count(threads)?);
        let tables = points.cast::<FixedVector>().ok().map(|fixed| fixed.get().0.clone());
        let points = match &tables {
            Some(tables) => tables.base().clone(),
            None => vector::points(&group, &no_longer_than(points, scalars.len().ok())?)?,
        };
        let scalars = vector::scalars(group.curve(), &no_longer_than(scalars, Some(points.len()))?)?;
        on_list(py, self.0.curve(), scalars.len(), Work::Multiples, move || match tables {
            Some(tables) => group.msm_fixed_vartime(&tables, &scalars, threads).map(Point),
            None => group.msm_vector_vartime(&points, &scalars, threads).map(Point),
        })
    }
}

#[pymethods]
impl TargetGroup {
    /// The product of the powers of the elements. It takes variable time, so the scalars must be public.
    #[pyo3(signature = (elements, scalars, threads=None))]
    fn msm(&self, elements: &Bound<PyAny>, scalars: &Bound<PyAny>, threads: Option<BigInt>) -> Result<Gt> {
        let (py, gt, threads) = (elements.py(), self.0.clone(), thread_count(threads)?);
        let elements = vector::values(gt.curve(), &no_longer_than(elements, scalars.len().ok())?)?;
        let scalars = vector::scalars(gt.curve(), &no_longer_than(scalars, Some(elements.len()))?)?;
        on_list(py, self.0.curve(), scalars.len(), Work::Multiples, move || {
            gt.msm_vector_vartime(&elements, &scalars, threads).map(Gt)
        })
    }
}

#[pymethods]
impl Point {
    /// Makes tables, for many multiples of this point.
    fn precompute(&self, py: Python) -> FixedPoint {
        FixedPoint(py.detach(|| self.0.precompute()))
    }

    /// The multiple by a public integer. It is faster than `*` where that is short modulo r.
    fn multiply_vartime(&self, py: Python, n: Factor) -> Result<Self> {
        let n = n.integer_on(self.0.group().curve())?;
        Ok(Self(py.detach(|| self.0.multiply_vartime(&n))))
    }
}

#[pymethods]
impl Gt {
    /// Makes tables, for many powers of this element.
    fn precompute(&self, py: Python) -> FixedGt {
        FixedGt(py.detach(|| self.0.precompute()))
    }

    /// The power by a public integer. It is faster than `**` where that is short modulo r.
    fn power_vartime(&self, py: Python, n: Factor) -> Result<Self> {
        let n = n.integer_on(self.0.curve())?;
        Ok(Self(py.detach(|| self.0.power_vartime(&n))))
    }
}

#[pymethods]
impl Vector {
    /// Makes tables, for many sums of multiples of these points on this many threads.
    #[pyo3(signature = (threads=None))]
    fn precompute(&self, py: Python, threads: Option<BigInt>) -> Result<FixedVector> {
        let Any::Points(points) = self.0.clone() else {
            return Err(PyTypeError::new_err("precompute takes a vector of points").into());
        };
        let (curve, threads) = (points.curve().clone(), thread_count(threads)?);
        on_list(py, &curve, points.len(), Work::Multiples, move || {
            Ok(FixedVector(points.precompute(threads)))
        })
    }

    /// The multiple of each point by its public scalar. It is faster than `*` where those are short.
    #[pyo3(signature = (scalars, threads=None))]
    fn multiply_vartime(&self, scalars: &Bound<PyAny>, threads: Option<BigInt>) -> Result<Self> {
        let Any::Points(points) = self.0.clone() else {
            return Err(PyTypeError::new_err("multiply_vartime takes a vector of points").into());
        };
        let (py, curve, threads) = (scalars.py(), points.curve().clone(), thread_count(threads)?);
        let scalars = vector::scalars(&curve, &no_longer_than(scalars, Some(points.len()))?)?;
        on_list(py, &curve, points.len(), Work::Multiples, move || {
            points.multiply_vartime(&scalars, threads).map(|multiples| Self(multiples.into()))
        })
    }
}

#[pymethods]
impl FixedVector {
    /// The points that the tables were made for.
    #[getter]
    fn base(&self) -> Vector {
        Vector(self.0.base().clone().into())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        method_call(py, py.get_type::<Vector>(), "precompute", (self.base(),))
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

#[pymethods]
impl FixedPoint {
    /// The point that the tables were made for.
    #[getter]
    fn base(&self) -> Point {
        Point(self.0.base().clone())
    }

    fn __mul__(&self, py: Python, n: Factor) -> Result<Point> {
        Ok(Point(py.detach(|| &self.0 * &n.on(self.0.base().group().curve()))?))
    }

    fn __rmul__(&self, py: Python, n: Factor) -> Result<Point> {
        self.__mul__(py, n)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        method_call(py, py.get_type::<Point>(), "precompute", (self.base(),))
    }

    fn __repr__(&self) -> String {
        format!("FixedPoint({})", self.0.base())
    }
}

#[pymethods]
impl FixedGt {
    /// The element that the tables were made for.
    #[getter]
    fn base(&self) -> Gt {
        Gt(self.0.base().clone())
    }

    fn __pow__(&self, py: Python, n: Factor, _modulus: &Bound<PyNone>) -> Result<Gt> {
        Ok(Gt(py.detach(|| self.0.raise(&n.on(self.0.base().curve())))?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        method_call(py, py.get_type::<Gt>(), "precompute", (self.base(),))
    }

    fn __repr__(&self) -> String {
        format!("FixedGt({})", self.0.base())
    }
}
