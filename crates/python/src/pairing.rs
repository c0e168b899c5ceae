//! Planning a pairing, and evaluating it on one or many pairs.

use std::collections::BTreeMap;

use pairwright::{BigInt, Kind, Options};
use pairwright_params::parse_integer;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::thread_count;
use crate::curve::Curve;
use crate::degenerate::First;
use crate::distortion::constants;
use crate::error::Result;
use crate::genus2::{Second, component};
use crate::interrupt::in_slices;
use crate::point::Point;
use crate::target::Gt;

/// A planned pairing of one curve. `e(P, Q)` takes the G1 argument first, and is 1 if either is the
/// identity.
#[pyclass(module = "pairwright", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct Pairing(pub pairwright::Pairing);

#[pymethods]
impl Curve {
    /// The default pairing of P in G1 and Q in G2.
    #[expect(non_snake_case)]
    fn pair(&self, py: Python, P: First, Q: Second) -> Result<Gt> {
        Ok(Gt(py.detach(|| P.pair(&self.0.pairing(Kind::Optimal)?, &Q))?))
    }

    /// Plans a pairing. What is left as `None` the planner picks.
    ///
    /// `miller`, `digits` and `coordinates` change the cost, never the value. `convention` asks for
    /// another library's value. `distortion` gives the constants of the distortion map, by name or in a
    /// list. The parameters are those of the kind, such as `T=`.
    #[pyo3(signature = (kind="optimal", miller=None, digits=None, coordinates=None, convention=None, *, distortion=None, **parameters))]
    #[expect(clippy::too_many_arguments)]
    fn pairing(
        &self,
        py: Python,
        kind: &str,
        miller: Option<&str>,
        digits: Option<&str>,
        coordinates: Option<&str>,
        convention: Option<&str>,
        distortion: Option<Bound<PyAny>>,
        parameters: Option<Bound<PyDict>>,
    ) -> Result<Pairing> {
        let mut options = Options::from(kind.parse::<Kind>()?);
        options.miller = miller.map(str::parse).transpose()?;
        options.digits = digits.map(str::parse).transpose()?;
        options.coordinates = coordinates.map(str::parse).transpose()?;
        options.convention = convention.map(str::parse).transpose()?;
        options.distortion = distortion.map(|given| constants(&self.0, &given)).transpose()?;
        for (name, value) in parameters.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
            let name = name.to_string();
            let value = match value.extract::<&str>() {
                Ok(text) => {
                    parse_integer(text).map_err(|error| error.at(format_args!("parameter {name}")))?
                }
                Err(_) => value.extract()?,
            };
            options = options.parameter(&name, value);
        }
        Ok(Pairing(py.detach(|| self.0.pairing(options))?))
    }
}

#[pymethods]
impl Pairing {
    /// The curve that it belongs to.
    #[getter]
    fn curve(&self) -> Curve {
        Curve(self.0.curve().clone())
    }

    /// The name of the function computed.
    #[getter]
    fn kind(&self) -> &'static str {
        self.0.options().kind.name()
    }

    /// The integers in use, given or found.
    #[getter]
    fn parameters(&self) -> BTreeMap<String, BigInt> {
        self.0.parameters()
    }

    #[expect(non_snake_case)]
    fn __call__(&self, py: Python, P: First, Q: Second) -> Result<Gt> {
        Ok(Gt(py.detach(|| P.pair(&self.0, &Q))?))
    }

    /// The value of each `(P, Q)`, by default on all cores.
    #[pyo3(signature = (pairs, threads=None))]
    fn many(&self, pairs: &Bound<PyAny>, threads: Option<BigInt>) -> Result<Vec<Gt>> {
        let threads = thread_count(threads)?;
        let values = self.on_slices(pairs, |pairs| self.0.many(pairs, threads))?;
        Ok(values.into_iter().flatten().map(Gt).collect())
    }

    /// The product of the values of all `(P, Q)`, which is much faster than finding each.
    #[pyo3(signature = (pairs, threads=None))]
    fn product(&self, pairs: &Bound<PyAny>, threads: Option<BigInt>) -> Result<Gt> {
        let threads = thread_count(threads)?;
        let mut parts = self.on_slices(pairs, |pairs| self.0.product(pairs, threads))?;
        let last = parts.pop().unwrap_or_else(|| self.0.curve().gt().identity());
        Ok(Gt(parts.iter().try_fold(last, |product, part| &product * part)?))
    }

    /// Whether the product is 1.
    #[pyo3(signature = (pairs, threads=None))]
    fn check(&self, pairs: &Bound<PyAny>, threads: Option<BigInt>) -> Result<bool> {
        Ok(self.product(pairs, threads)?.0.is_identity())
    }

    /// The formula computed, the tower, twist, loop and final exponent.
    fn explain(&self, py: Python) -> String {
        py.detach(|| self.0.explain())
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

impl Pairing {
    /// The results of `work` on slices of an iterable of pairs.
    fn on_slices<R: Send>(
        &self,
        pairs: &Bound<PyAny>,
        work: impl Fn(&[(&pairwright::Point, &pairwright::Point)]) -> pairwright::Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let owned = pairs.try_iter()?.map(|item| pair(&item?)).collect::<PyResult<Vec<_>>>()?;
        let borrowed: Vec<_> = owned.iter().map(|(p, q)| (&p.get().0, &q.get().0)).collect();
        in_slices(pairs.py(), self.0.curve(), &borrowed, work)
    }
}

fn pair<'py>(item: &Bound<'py, PyAny>) -> PyResult<(Bound<'py, Point>, Bound<'py, Point>)> {
    if item.len().ok() != Some(2) {
        return Err(PyTypeError::new_err("each item of pairs must be a pair (P, Q)"));
    }
    Ok((component(item.get_item(0)?)?, component(item.get_item(1)?)?))
}
