//! Miller functions, prepared arguments, and the comparison of variants.

use std::time::Duration;

use pairwright::{BigInt, BigUint, Coordinates, Digits, Kind, Miller, Options};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::cost::Cost;
use crate::curve::Curve;
use crate::error::Result;
use crate::interrupt::{is_long, patiently};
use crate::pairing::Pairing;
use crate::point::Point;

/// How long `compare` times each row.
const PATIENCE: Duration = Duration::from_millis(5);

#[pymethods]
impl Curve {
    /// f_{s,P}(Q) exactly, for any integer s, as a list of k. One point lies in G1 and the other in G2.
    #[pyo3(signature = (s, P, Q, miller=None, digits=None))]
    #[expect(non_snake_case)]
    fn miller_function(
        &self,
        py: Python,
        s: BigInt,
        P: &Point,
        Q: &Point,
        miller: Option<&str>,
        digits: Option<&str>,
    ) -> Result<Vec<BigUint>> {
        let (miller, digits) = (miller.map(str::parse).transpose()?, digits.map(str::parse).transpose()?);
        let (curve, p, q) = (self.0.clone(), P.0.clone(), Q.0.clone());
        // Recording the loop takes far longer than running it.
        patiently(py, is_long(&curve, s.bits() as usize), move || {
            curve.miller_function(&s, &p, &q, miller, digits)
        })
    }

    /// Counts and times every valid combination that agrees with the choices given.
    ///
    /// Each row has `kind`, `miller`, `digits`, `coordinates`, `parameters`, `cost`, `seconds`, and
    /// whether it is `planned` for its kind and the curve's `default`.
    #[pyo3(signature = (kind=None, miller=None, digits=None, coordinates=None))]
    fn compare<'py>(
        &self,
        py: Python<'py>,
        kind: Option<&str>,
        miller: Option<&str>,
        digits: Option<&str>,
        coordinates: Option<&str>,
    ) -> Result<Vec<Bound<'py, PyDict>>> {
        let kind: Option<Kind> = kind.map(str::parse).transpose()?;
        let (miller, digits) = (miller.map(str::parse).transpose()?, digits.map(str::parse).transpose()?);
        let coordinates = coordinates.map(str::parse).transpose()?;
        let wanted = |options: &Options| {
            kind.is_none_or(|kind| kind == options.kind)
                && miller.or(options.miller) == options.miller
                && digits.or(options.digits) == options.digits
                && coordinates.or(options.coordinates) == options.coordinates
        };
        let mut rows = py.detach(|| self.0.compare(wanted, PATIENCE))?;
        let mut dicts = Vec::new();
        while let Some(row) = py.detach(|| rows.next()).transpose()? {
            py.check_signals()?;
            let (dict, options) = (PyDict::new(py), &row.options);
            dict.set_item("kind", options.kind.name())?;
            dict.set_item("miller", options.miller.map(Miller::name))?;
            dict.set_item("digits", options.digits.map(Digits::name))?;
            dict.set_item("coordinates", options.coordinates.map(Coordinates::name))?;
            dict.set_item("parameters", &options.parameters)?;
            dict.set_item("seconds", row.time.as_secs_f64())?;
            dict.set_item("planned", row.is_planned)?;
            dict.set_item("default", row.is_default())?;
            dict.set_item("cost", Cost::wrap(py, row.cost)?)?;
            dicts.push(dict);
        }
        Ok(dicts)
    }
}

#[pymethods]
impl Pairing {
    /// The same point, carrying the lines of this pairing's loops over it. It serves wherever X does.
    #[expect(non_snake_case)]
    fn prepare(&self, py: Python, X: &Point) -> Result<Point> {
        Ok(Point(py.detach(|| self.0.prepare(&X.0))?))
    }
}
