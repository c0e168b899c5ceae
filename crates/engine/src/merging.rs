//! Merges a formula's sums and products into dot products, for kernels that take many terms at once.

use crate::formula::{Formula, Id, MAX_COEFFICIENT, Node};

/// A shared wide sum of at most this many terms is cheaper to repeat than to store.
const REPEATED_TERMS: usize = 2;

pub(crate) struct Merging<'f> {
    nodes: &'f [Node],
    pub shapes: Vec<Shape>,
}

/// What is known of a node before any call is planned.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape {
    /// It is formed from wide terms.
    pub wide: bool,
    /// Its value is narrow: it never was wide, or it is reduced.
    pub narrow: bool,
    /// Its terms may be merged into a sum that uses it.
    pub mergeable: bool,
    /// Something needs its value in a slot.
    pub held: bool,
    pub output: bool,
    /// The number of its terms and their largest coefficient, once merged.
    terms: usize,
    coefficient: i32,
}

impl Shape {
    /// Whether it is merged into a sum in which it has the coefficient c.
    fn merges_with(&self, c: i32) -> bool {
        self.mergeable && c.abs() * self.coefficient <= MAX_COEFFICIENT
    }
}

impl<'f> Merging<'f> {
    pub fn new(formula: &'f Formula) -> Self {
        let (widths, uses) = (formula.widths(), formula.uses());
        let mut shapes: Vec<Shape> = Vec::with_capacity(uses.len());
        for (id, node) in formula.nodes.iter().enumerate() {
            let (narrow, reduced) = (widths.narrow[id], widths.reduced[id]);
            let mut shape =
                Shape { wide: reduced || !narrow, narrow, terms: 1, coefficient: 1, ..Shape::default() };
            if let Node::Sum(terms) = node {
                shape.terms = 0;
                for &(c, term) in terms {
                    let term = &mut shapes[term];
                    let merged = term.merges_with(c);
                    term.held |= !merged;
                    shape.terms += if merged { term.terms } else { 1 };
                    shape.coefficient =
                        shape.coefficient.max(c.abs() * if merged { term.coefficient } else { 1 });
                }
                shape.mergeable = !reduced && (uses[id] == 1 || shape.wide && shape.terms <= REPEATED_TERMS);
            } else {
                node.operands().for_each(|operand| shapes[operand].held = true);
                shape.mergeable = !narrow;
            }
            shapes.push(shape);
        }
        for &id in &formula.outputs {
            (shapes[id].held, shapes[id].output) = (true, true);
        }
        Self { nodes: &formula.nodes, shapes }
    }

    /// The terms of a node, with mergeable sums expanded and like terms collected.
    pub fn terms(&self, id: Id) -> Vec<(i32, Id)> {
        let (mut terms, mut open) = (Vec::new(), vec![(1, id)]);
        while let Some((factor, id)) = open.pop() {
            let Node::Sum(parts) = &self.nodes[id] else {
                terms.push((factor, id));
                continue;
            };
            for &(c, part) in parts {
                if self.shapes[part].merges_with(c) { &mut open } else { &mut terms }
                    .push((factor * c, part));
            }
        }
        terms.sort_unstable_by_key(|term| term.1);
        terms.dedup_by(|next, kept| {
            let alike = next.1 == kept.1 && (next.0 + kept.0).abs() <= MAX_COEFFICIENT;
            kept.0 += if alike { next.0 } else { 0 };
            alike
        });
        terms.retain(|term| term.0 != 0);
        terms
    }
}
