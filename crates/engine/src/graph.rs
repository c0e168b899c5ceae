//! The nodes that a recorder has made so far, and their extraction as formulas.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::formula::{Formula, Id, Node};

pub(crate) type Index = u32;

/// Like [`Node`], in a form that is cheap to hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    /// An input of the graph, or a result of a call.
    Wire,
    /// A position among the recorder's constants.
    Constant(Index),
    Multiple(i16, Index),
    Sum(i16, Index, i16, Index),
    Product(Index, Index),
    Reduced(Index),
    Inverse(Index),
    Frobenius(Index),
}

impl Term {
    pub fn operands(self) -> impl Iterator<Item = Index> {
        let pair = match self {
            Term::Wire | Term::Constant(_) => [None, None],
            Term::Sum(_, a, _, b) | Term::Product(a, b) => [Some(a), Some(b)],
            Term::Multiple(_, a) | Term::Reduced(a) | Term::Inverse(a) | Term::Frobenius(a) => {
                [Some(a), None]
            }
        };
        pair.into_iter().flatten()
    }
}

#[derive(Default)]
pub(crate) struct Graph {
    pub terms: Vec<Term>,
    known: FxHashMap<Term, Index>,
}

impl Graph {
    pub fn len(&self) -> Index {
        self.terms.len() as Index
    }

    pub fn wire(&mut self) -> Index {
        self.terms.push(Term::Wire);
        self.len() - 1
    }

    /// The node for a term. Equal terms share one.
    pub fn node(&mut self, term: Term) -> Index {
        *self.known.entry(term).or_insert_with(|| {
            self.terms.push(term);
            self.terms.len() as Index - 1
        })
    }

    /// The formula for `outputs`, and the nodes that are its inputs: first `inputs`, then any other
    /// wires or nodes before `start` that it uses.
    pub fn extract(
        &self,
        start: Index,
        mut inputs: Vec<Index>,
        outputs: &[Index],
        constants: &[BigUint],
    ) -> (Formula, Vec<Index>) {
        let is_input = |index: Index| match self.terms[index as usize] {
            Term::Constant(_) => false,
            Term::Wire => true,
            _ => index < start,
        };
        let (mut ids, mut open) = (FxHashMap::<Index, Id>::default(), outputs.to_vec());
        while let Some(index) = open.pop() {
            if ids.insert(index, 0).is_none() && !is_input(index) {
                open.extend(self.terms[index as usize].operands());
            }
        }
        let mut used: Vec<Index> = ids.keys().copied().collect();
        used.sort_unstable();
        ids.extend(used.iter().enumerate().map(|(id, &index)| (index, id)));

        let mut positions: FxHashMap<Index, usize> =
            inputs.iter().enumerate().map(|(at, &index)| (index, at)).collect();
        let id = |index: Index| ids[&index];
        let nodes = used.iter().map(|&index| match self.terms[index as usize] {
            _ if is_input(index) => Node::Input(*positions.entry(index).or_insert_with(|| {
                inputs.push(index);
                inputs.len() - 1
            })),
            Term::Wire => unreachable!("a wire is an input"),
            Term::Constant(at) if constants[at as usize] == BigUint::ZERO => Node::Sum(Vec::new()),
            Term::Constant(at) => Node::Constant(constants[at as usize].clone()),
            Term::Multiple(c, a) => Node::Sum(vec![(c.into(), id(a))]),
            Term::Sum(c, a, d, b) => Node::Sum(vec![(c.into(), id(a)), (d.into(), id(b))]),
            Term::Product(a, b) => Node::Product(id(a), id(b)),
            Term::Reduced(a) => Node::Reduced(id(a)),
            Term::Inverse(a) => Node::Inverse(id(a)),
            Term::Frobenius(a) => Node::Frobenius(id(a)),
        });
        let nodes = nodes.collect();
        (
            Formula {
                inputs: inputs.len(),
                nodes,
                outputs: outputs.iter().map(|&index| id(index)).collect(),
            },
            inputs,
        )
    }
}
