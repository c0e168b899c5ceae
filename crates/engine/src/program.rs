//! A formula with its operation count and its compiled forms.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::backend::{Executable, Executor, Mode};
use crate::formula::{Count, Formula, Node};

/// How often the author of a formula asked for each operation on extension fields, by a name and
/// the degrees of the operands.
pub type Tally = BTreeMap<(&'static str, [usize; 2]), u64>;

pub(crate) struct Program {
    pub name: &'static str,
    pub formula: Formula,
    pub tally: Tally,
    compiled: [OnceLock<Box<dyn Executable>>; Mode::COUNT],
}

impl Program {
    pub fn new(name: &'static str, formula: Formula, tally: Tally) -> Self {
        Self { name, formula, tally, compiled: Default::default() }
    }

    pub fn compiled(&self, executor: &dyn Executor, mode: Mode) -> &dyn Executable {
        &**self.compiled[mode as usize].get_or_init(|| executor.compile(&self.formula))
    }

    pub fn reductions(&self) -> u64 {
        self.formula.widths().reduced.into_iter().map(u64::from).sum()
    }

    pub fn count(&self) -> Count {
        let mut count = Count::default();
        for node in &self.formula.nodes {
            match node {
                Node::Product(a, b) if a == b => count.square += 1,
                Node::Product(..) => count.mul += 1,
                Node::Inverse(_) => count.invert += 1,
                _ => {}
            }
        }
        count
    }
}
