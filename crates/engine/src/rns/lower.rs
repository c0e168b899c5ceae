//! Turns a formula into calls of residue kernels.

use num_bigint::BigUint;

use super::calls::{Program, Value};
use super::ranges::{Limits, Plan, Wide};
use crate::formula::{Formula, Id, Node};
use crate::merging::Merging;

/// The kernel calls for a formula over F_p.
pub(super) fn lower(formula: &Formula, p: &BigUint, limits: &dyn Limits) -> Program {
    let mut lowering = Lowering {
        nodes: &formula.nodes,
        plan: Plan::new(p, limits),
        merging: Merging::new(formula),
        values: vec![None; formula.nodes.len()],
    };
    for id in 0..formula.nodes.len() {
        lowering.form(id);
    }
    let outputs = formula.outputs.iter().map(|&id| {
        let value = lowering.narrow(id);
        lowering.plan.stored(value)
    });
    let outputs = outputs.collect();
    lowering.plan.finish(outputs)
}

struct Lowering<'a, 'f> {
    nodes: &'f [Node],
    plan: Plan<'a>,
    merging: Merging<'f>,
    values: Vec<Option<Value>>,
}

impl Lowering<'_, '_> {
    /// Plans the calls that compute a node, if its value is needed in a slot.
    fn form(&mut self, id: Id) {
        let shape = self.merging.shapes[id];
        let value = match self.nodes[id] {
            _ if !shape.held => return,
            Node::Constant(_) => return,
            Node::Input(position) => self.plan.input(position),
            Node::Reduced(x) => self.narrow(x),
            Node::Frobenius(x) => self.narrow(x),
            Node::Inverse(x) => {
                let x = self.narrow(x);
                self.plan.invert(x)
            }
            _ if shape.wide => {
                let terms =
                    self.merging.terms(id).into_iter().map(|(c, term)| self.wide(c, term, id)).collect();
                let sum = self.plan.wide_sum(terms);
                if shape.narrow { self.plan.reduce(sum) } else { sum }
            }
            _ => {
                let terms: Vec<_> =
                    self.merging.terms(id).into_iter().map(|(c, term)| (c, self.narrow(term))).collect();
                let limit = if shape.output { self.plan.stored_size } else { f64::MAX };
                self.plan.narrow_sum(&terms, limit, false)
            }
        };
        self.values[id] = Some(value);
    }

    /// c times a node, as a term of the wide sum `within`.
    fn wide(&mut self, c: i32, id: Id, within: Id) -> Wide {
        let nodes = self.nodes;
        match nodes[id] {
            Node::Product(a, b) if id == within || self.merging.shapes[id].mergeable => {
                match (&nodes[a], &nodes[b], a, b) {
                    (Node::Constant(constant), _, _, x) | (_, Node::Constant(constant), x, _) => {
                        let x = self.narrow(x);
                        self.plan.times_constant(c, x, constant)
                    }
                    _ => {
                        let (a, b) = (self.narrow(a), self.narrow(b));
                        self.plan.product(c, a, b)
                    }
                }
            }
            _ if self.merging.shapes[id].narrow => {
                let x = self.narrow(id);
                self.plan.lift(c, x)
            }
            _ => self.plan.multiple(c, self.values[id].expect("operands come first")),
        }
    }

    /// The value of a narrow node. Constants are loaded only when they must be in a slot.
    fn narrow(&mut self, id: Id) -> Value {
        *self.values[id].get_or_insert_with(|| match &self.nodes[id] {
            Node::Constant(constant) => self.plan.load(constant),
            _ => unreachable!("operands come first"),
        })
    }
}
