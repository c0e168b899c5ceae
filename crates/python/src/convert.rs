//! Python values as the arguments that the library takes.

use pairwright::{BigInt, BigUint};
use pairwright_params::parse_integer;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyFrozenSet, PyMemoryView, PySet, PyString};

use crate::error::{ElementError, Failure, LimitError};

/// More than any list of coefficients or factors has.
const MAX_ITEMS: usize = 1024;

/// An `int`, anything with `__index__`, or the text of an integer.
pub(crate) struct Integer(pub BigInt);

impl FromPyObject<'_, '_> for Integer {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(match value.cast::<PyString>() {
            Ok(text) => parse_integer(&text.to_cow()?).map_err(Failure::from)?,
            Err(_) => value.extract()?,
        }))
    }
}

/// A field element: a list of integers, or a bare one.
pub(crate) struct Element(pub Vec<BigUint>);

impl FromPyObject<'_, '_> for Element {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let coefficient = |value: &Bound<PyAny>| {
            let negative = |_| ElementError::new_err("a coefficient is negative; it must lie in [0, q)");
            value.extract::<Integer>()?.0.try_into().map_err(negative)
        };
        let items = items(&value)?.unwrap_or_else(|| vec![value.to_owned()]);
        items.iter().map(coefficient).collect::<PyResult<_>>().map(Self)
    }
}

/// `bytes`, a `bytearray`, or anything else with the buffer protocol.
pub(crate) struct Bytes(pub Vec<u8>);

impl FromPyObject<'_, '_> for Bytes {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(match value.cast::<PyBytes>() {
            Ok(bytes) => bytes.as_bytes().to_vec(),
            Err(_) => PyMemoryView::from(&value)?.call_method0("tobytes")?.extract()?,
        }))
    }
}

/// The items of a list, tuple or other ordered collection, or `None` for a single value.
pub(crate) fn items<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
    let is_bytes = value.is_instance_of::<PyBytes>() || value.is_instance_of::<PyByteArray>();
    let is_set = value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>();
    if is_bytes || is_set || value.is_instance_of::<PyDict>() {
        let name = value.get_type().name()?;
        return Err(PyTypeError::new_err(format!("expected an integer or a list, not {name}")));
    }
    if value.is_instance_of::<PyString>() || value.len().is_err() {
        return Ok(None);
    }
    let items: Vec<_> = value.try_iter()?.take(MAX_ITEMS + 1).collect::<PyResult<_>>()?;
    if items.len() > MAX_ITEMS {
        return Err(LimitError::new_err(format!("a list of numbers may have {MAX_ITEMS} items at most")));
    }
    Ok(Some(items))
}

/// The `threads=` of a call, as the library counts them: 0 for all cores.
pub(crate) fn thread_count(threads: Option<BigInt>) -> PyResult<usize> {
    match threads.map(usize::try_from) {
        None => Ok(0),
        Some(Ok(threads @ 1..=1024)) => Ok(threads),
        Some(_) => Err(LimitError::new_err("threads must be between 1 and 1024, or None for all cores")),
    }
}

/// An option as the unsigned machine integer that the library takes.
pub(crate) fn bounded<T: TryFrom<BigInt>>(name: &str, Integer(value): Integer) -> PyResult<T> {
    let bits = 8 * size_of::<T>();
    value.try_into().map_err(|_| LimitError::new_err(format!("{name} must be at least 0 and below 2^{bits}")))
}
