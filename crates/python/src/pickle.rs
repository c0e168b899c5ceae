//! Pickling. A curve travels as its name or the text of its file, and all else as a call on its curve, so that
//! what arrives is checked like any other input.

use pairwright::{Format, Side};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use crate::curve::Curve;
use crate::encoding::UncheckedPoint;
use crate::error::{Failure, Result};
use crate::pairing::Pairing;
use crate::point::{Group, Point};
use crate::target::{Gt, TargetGroup};

/// What `__reduce__` returns: a function and its arguments.
pub(crate) type Reduced<'py> = PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)>;

/// Pickles as `owner.method(*arguments)`.
pub(crate) fn method_call<'py>(
    py: Python<'py>,
    owner: impl IntoPyObject<'py>,
    method: &str,
    arguments: impl IntoPyObject<'py>,
) -> Reduced<'py> {
    Ok((owner.into_bound_py_any(py)?.getattr(method)?, arguments.into_bound_py_any(py)?.cast_into()?))
}

/// Pickles as `curve.name`.
pub(crate) fn attribute<'py>(py: Python<'py>, curve: &pairwright::Curve, name: &str) -> Reduced<'py> {
    method_call(py, py.import("builtins")?, "getattr", (Curve(curve.clone()), name))
}

#[pymethods]
impl Curve {
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        // A pickle of many points holds an interned text only once.
        let text = PyString::intern(py, &self.0.to_text());
        method_call(py, py.get_type::<Self>(), "_unpickle", (text,))
    }

    #[staticmethod]
    fn _unpickle(py: Python, text: &str) -> Result<Self> {
        Ok(Self(py.detach(|| pairwright::Curve::from_text(text))?))
    }
}

#[pymethods]
impl Group {
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        attribute(py, self.0.curve(), if self.0.side() == Side::G1 { "g1" } else { "g2" })
    }
}

#[pymethods]
impl TargetGroup {
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        attribute(py, self.0.curve(), "gt")
    }
}

#[pymethods]
impl Point {
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        let group = Group(self.0.group().clone());
        let constructor = if group.0.curve().genus() == 1 { "point" } else { "divisor" };
        match self.coordinates(py)? {
            Some(coordinates) => method_call(py, group, constructor, coordinates),
            None => method_call(py, group, "identity", PyTuple::empty(py)),
        }
    }
}

#[pymethods]
impl UncheckedPoint {
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        let arguments = (self.0.to_bytes(Format::Uncompressed).map_err(Failure::from)?, "uncompressed");
        method_call(py, Group(self.0.group().clone()), "from_bytes_unchecked", arguments)
    }
}

#[pymethods]
impl Gt {
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        method_call(py, TargetGroup(self.0.curve().gt()), "element", (self.0.coefficients(),))
    }
}

#[pymethods]
impl Pairing {
    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        let options = self.0.options();
        let keywords: Bound<PyDict> = (&options.parameters).into_pyobject(py)?;
        keywords.set_item("kind", options.kind.name())?;
        keywords.set_item("miller", options.miller.map(|choice| choice.name()))?;
        keywords.set_item("digits", options.digits.map(|choice| choice.name()))?;
        keywords.set_item("coordinates", options.coordinates.map(|choice| choice.name()))?;
        keywords.set_item("convention", options.convention.map(|choice| choice.name()))?;
        keywords.set_item("distortion", &options.distortion)?;
        let plan = py.import("operator")?.call_method("methodcaller", ("pairing",), Some(&keywords))?;
        Ok((plan, (Curve(self.0.curve().clone()),).into_pyobject(py)?))
    }
}
