//! Operation counts.

use std::collections::BTreeMap;

use pairwright::{StepCount, Tally};
use pyo3::PyClass;
use pyo3::prelude::*;

use crate::pairing::Pairing;

type Levels = BTreeMap<(&'static str, usize, usize), u64>;

/// Operations in the base field.
#[pyclass(module = "pairwright", frozen, subclass, get_all)]
pub(crate) struct Count {
    /// Products of two different elements.
    mul: u64,
    /// Squares.
    square: u64,
    /// Inversions.
    invert: u64,
}

/// The counted operations of one pairing. They are the same on every CPU.
#[pyclass(module = "pairwright", frozen, extends = Count)]
pub(crate) struct Cost(pub pairwright::Cost);

/// The counted operations of one part of a pairing.
#[pyclass(module = "pairwright", frozen, extends = Count)]
pub(crate) struct Part(pub pairwright::Part);

/// The counted operations of one run of a step.
#[pyclass(module = "pairwright", frozen, extends = Count)]
pub(crate) struct Step(StepCount);

#[pymethods]
impl Pairing {
    /// The counted base-field operations of one pairing.
    fn cost(&self, py: Python) -> PyResult<Py<Cost>> {
        Cost::wrap(py, py.detach(|| self.0.cost()))
    }
}

impl Cost {
    pub fn wrap(py: Python, cost: pairwright::Cost) -> PyResult<Py<Self>> {
        counted(py, cost.total, Cost(cost))
    }
}

#[pymethods]
impl Count {
    fn __repr__(this: &Bound<Self>) -> PyResult<String> {
        let Self { mul, square, invert } = this.get();
        let class = this.get_type().name()?;
        let step = this.cast::<Step>().map(|step| &step.get().0);
        let label = step.map(|step| format!("{:?}, times={}, ", step.name, step.times)).unwrap_or_default();
        Ok(format!("{class}({label}mul={mul}, square={square}, invert={invert})"))
    }
}

#[pymethods]
impl Cost {
    /// The Miller loops.
    #[getter]
    fn miller(&self, py: Python) -> PyResult<Py<Part>> {
        counted(py, self.0.miller.count, Part(self.0.miller.clone()))
    }

    /// The final exponent, or the last division where there is none.
    #[getter(r#final)]
    fn final_exponent(&self, py: Python) -> PyResult<Py<Part>> {
        counted(py, self.0.final_exponent.count, Part(self.0.final_exponent.clone()))
    }

    /// The bit length of the longest loop.
    #[getter]
    fn loop_bits(&self) -> u64 {
        self.0.loop_bits
    }
}

#[pymethods]
impl Part {
    /// Each distinct step, with its own counts.
    #[getter]
    fn steps(&self, py: Python) -> PyResult<Vec<Py<Step>>> {
        self.0.steps.iter().map(|step| counted(py, step.count, Step(step.clone()))).collect()
    }

    /// The operations in the tower, by the numbers of non-zero coefficients of their operands, the
    /// larger first: the papers' M_k is `("mul", k, k)`.
    #[getter]
    fn levels(&self) -> Levels {
        levels(&self.0.levels)
    }
}

#[pymethods]
impl Step {
    /// What the step does. Steps for operands of different sparsity may share a name.
    #[getter]
    fn name(&self) -> &'static str {
        self.0.name
    }

    /// How often it runs.
    #[getter]
    fn times(&self) -> u64 {
        self.0.times
    }

    /// The operations in the tower, as in `Part.levels`.
    #[getter]
    fn levels(&self) -> Levels {
        levels(&self.0.tally)
    }
}

pub(crate) fn counted<T: PyClass<BaseType = Count>>(
    py: Python,
    count: pairwright::Count,
    rest: T,
) -> PyResult<Py<T>> {
    let pairwright::Count { mul, square, invert } = count;
    Py::new(py, PyClassInitializer::from(Count { mul, square, invert }).add_subclass(rest))
}

fn levels(tally: &Tally) -> Levels {
    tally.iter().map(|(&(operation, [a, b]), &times)| ((operation, a, b), times)).collect()
}
