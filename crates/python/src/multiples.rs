//! Fixed bases, multi-scalar multiplication and the variable-time shortcuts.

use pairwright::{BigInt, FixedBase};
use pyo3::prelude::*;
use pyo3::types::PyNone;

use crate::convert::thread_count;
use crate::error::{ElementError, Result};
use crate::interrupt::{is_long, patiently};
use crate::pickle::{Reduced, method_call};
use crate::point::{Group, Point};
use crate::scalar::Factor;
use crate::target::{Gt, TargetGroup};

/// A sum is cut into slices of this many terms, which bounds the work that Ctrl-C leaves running.
const SLICE: usize = 1 << 16;
/// About this many terms take as long as a pairing.
const TERMS_A_PAIRING: usize = 8;

/// A point with tables of its multiples. It multiplies by any integer or scalar.
#[pyclass(module = "pairwright", frozen)]
pub(crate) struct FixedPoint(FixedBase<pairwright::Point>);

/// An element of GT with tables of its powers. It takes any integer or scalar as an exponent.
#[pyclass(module = "pairwright", frozen)]
pub(crate) struct FixedGt(FixedBase<pairwright::Gt>);

#[pymethods]
impl Group {
    /// The sum of the multiples of the points. It takes variable time, so the scalars must be public.
    #[pyo3(signature = (points, scalars, threads=None))]
    fn msm(&self, points: &Bound<PyAny>, scalars: &Bound<PyAny>, threads: Option<BigInt>) -> Result<Point> {
        let (group, threads) = (self.0.clone(), thread_count(threads)?);
        let parts = on_slices(self.0.curve(), points, scalars, move |points: &[Py<Point>], scalars| {
            let points: Vec<_> = points.iter().map(|point| &point.get().0).collect();
            group.msm_vartime(&points, scalars, threads)
        })?;
        Ok(Point(parts.iter().try_fold(self.0.identity(), |sum, part| &sum + part)?))
    }
}

#[pymethods]
impl TargetGroup {
    /// The product of the powers of the elements. It takes variable time, so the scalars must be public.
    #[pyo3(signature = (elements, scalars, threads=None))]
    fn msm(&self, elements: &Bound<PyAny>, scalars: &Bound<PyAny>, threads: Option<BigInt>) -> Result<Gt> {
        let (group, threads) = (self.0.clone(), thread_count(threads)?);
        let parts = on_slices(self.0.curve(), elements, scalars, move |elements: &[Py<Gt>], scalars| {
            let elements: Vec<_> = elements.iter().map(|element| &element.get().0).collect();
            group.msm_vartime(&elements, scalars, threads)
        })?;
        Ok(Gt(parts.iter().try_fold(self.0.identity(), |product, part| &product * part)?))
    }
}

/// The results of `work` on slices of the terms of a sum. It answers Ctrl-C.
fn on_slices<'py, T: FromPyObjectOwned<'py> + Send + 'static, R: Send + 'static>(
    curve: &pairwright::Curve,
    elements: &Bound<'py, PyAny>,
    scalars: &Bound<'py, PyAny>,
    work: impl Fn(&[T], &[pairwright::Scalar]) -> pairwright::Result<R> + Clone + Send + 'static,
) -> Result<Vec<R>> {
    let (py, (elements, scalars)) = (elements.py(), terms::<T>(curve, elements, scalars)?);
    let (mut rest, mut results) = (elements.into_iter().zip(scalars), Vec::new());
    while rest.len() > 0 {
        let (elements, scalars): (Vec<_>, Vec<_>) = rest.by_ref().take(SLICE).unzip();
        let (is_long, work) = (is_long(curve, elements.len() / TERMS_A_PAIRING), work.clone());
        results.push(patiently(py, is_long, move || work(&elements, &scalars))?);
        py.check_signals()?;
    }
    Ok(results)
}

/// The items of two iterables of one length.
fn terms<'py, T: FromPyObjectOwned<'py>>(
    curve: &pairwright::Curve,
    elements: &Bound<'py, PyAny>,
    scalars: &Bound<'py, PyAny>,
) -> PyResult<(Vec<T>, Vec<pairwright::Scalar>)> {
    let elements: Vec<T> =
        elements.try_iter()?.map(|x| x?.extract().map_err(Into::into)).collect::<PyResult<_>>()?;
    let scalars: Vec<_> =
        scalars.try_iter()?.map(|n| Ok(n?.extract::<Factor>()?.on(curve))).collect::<PyResult<_>>()?;
    if elements.len() != scalars.len() {
        return Err(ElementError::new_err(format!(
            "there are {} elements but {} scalars",
            elements.len(),
            scalars.len()
        )));
    }
    Ok((elements, scalars))
}

#[pymethods]
impl Point {
    /// Makes tables, for many multiples of this point.
    fn precompute(&self, py: Python) -> FixedPoint {
        FixedPoint(py.detach(|| self.0.precompute()))
    }

    /// The multiple by a public integer. It is faster than `*` where that is short modulo r.
    fn multiply_vartime(&self, py: Python, n: BigInt) -> Self {
        Self(py.detach(|| self.0.multiply_vartime(&n)))
    }
}

#[pymethods]
impl Gt {
    /// Makes tables, for many powers of this element.
    fn precompute(&self, py: Python) -> FixedGt {
        FixedGt(py.detach(|| self.0.precompute()))
    }

    /// The power by a public integer. It is faster than `**` where that is short modulo r.
    fn power_vartime(&self, py: Python, n: BigInt) -> Self {
        Self(py.detach(|| self.0.power_vartime(&n)))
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
