//! The straight-line form in which a formula reaches a back end.

use num_bigint::BigUint;

/// The position of a node in its [`Formula`].
pub(crate) type Id = usize;

/// No coefficient of a [`Node::Sum`] is larger than this in absolute value.
pub(crate) const MAX_COEFFICIENT: i32 = 256;

/// One value of a formula. Operands are earlier nodes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// The input with this position.
    Input(usize),
    /// An element of the field, as the integer whose base-p digits are its coefficients.
    Constant(BigUint),
    /// A linear combination with small non-zero coefficients. The empty sum is zero.
    Sum(Vec<(i32, Id)>),
    /// A product, which is a square when both operands are the same node.
    Product(Id, Id),
    /// The same value, with a hint to reduce it before it enters a sum.
    Reduced(Id),
    /// The inverse, or zero for zero.
    Inverse(Id),
    /// The p-th power. It occurs only where q is not p.
    Frobenius(Id),
}

/// A branch-free computation over the base field, without dead or repeated nodes.
///
/// Sums are left as the author wrote them, mostly with two terms, so that each back end can
/// merge them as far as suits it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Formula {
    /// The number of inputs. Unused ones have no node.
    pub inputs: usize,
    pub nodes: Vec<Node>,
    /// Any nodes, inputs and constants included, possibly repeated.
    pub outputs: Vec<Id>,
}

impl Node {
    pub fn operands(&self) -> impl Iterator<Item = Id> + '_ {
        let (terms, pair): (&[(i32, Id)], _) = match *self {
            Node::Input(_) | Node::Constant(_) => (&[], [None, None]),
            Node::Sum(ref terms) => (terms, [None, None]),
            Node::Product(a, b) => (&[], [Some(a), Some(b)]),
            Node::Reduced(a) | Node::Inverse(a) | Node::Frobenius(a) => (&[], [Some(a), None]),
        };
        terms.iter().map(|term| term.1).chain(pair.into_iter().flatten())
    }
}

/// Operations in the base field. Products with integers up to 256 are made of additions, and
/// like additions are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Count {
    /// Products of two different elements.
    pub mul: u64,
    /// Squares.
    pub square: u64,
    /// Inversions.
    pub invert: u64,
}

impl std::ops::Add for Count {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            mul: self.mul + other.mul,
            square: self.square + other.square,
            invert: self.invert + other.invert,
        }
    }
}

/// How a back end with lazy reduction has to hold each node.
pub(crate) struct Widths {
    /// Whether the node is available in narrow form without any further reduction. Any other sum
    /// is formed wide, and its narrow terms are first converted to wide form.
    pub narrow: Vec<bool>,
    /// Whether the node is formed wide and then reduced, because a product, an inversion or the
    /// caller needs it. Wide sums may still use its wide form.
    pub reduced: Vec<bool>,
}

impl Formula {
    /// Delays every reduction until a narrow value is needed.
    pub fn widths(&self) -> Widths {
        let mut needed = vec![false; self.nodes.len()];
        let consumers = self.nodes.iter().filter(|node| !matches!(node, Node::Sum(_)));
        for id in consumers.flat_map(Node::operands).chain(self.outputs.iter().copied()) {
            needed[id] = true;
        }
        let mut widths = Widths { narrow: Vec::new(), reduced: Vec::new() };
        for (node, needed) in self.nodes.iter().zip(needed) {
            let wide = match node {
                Node::Product(..) => true,
                Node::Sum(terms) => terms.iter().any(|&(_, id)| !widths.narrow[id]),
                _ => false,
            };
            widths.narrow.push(!wide || needed);
            widths.reduced.push(wide && needed);
        }
        widths
    }

    /// How often each node is an operand or an output.
    pub fn uses(&self) -> Vec<usize> {
        let mut uses = vec![0; self.nodes.len()];
        for id in self.nodes.iter().flat_map(Node::operands).chain(self.outputs.iter().copied()) {
            uses[id] += 1;
        }
        uses
    }
}
