//! Seeded random formulas, shaped to strain a back end's bounds and its reuse of slots.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::Dice;
use crate::formula::{Formula, Id, MAX_COEFFICIENT, Node};

/// Named formulas over the field of `q` elements.
pub(super) fn samples(dice: &mut Dice, q: &BigUint, frobenius: bool) -> Vec<(&'static str, Formula)> {
    let mut samples = vec![
        ("empty", Formula::default()),
        ("copies", copies(dice, q)),
        ("cancellations", cancellations()),
        ("long sums", long_sums(dice)),
        ("dot products", dot_products(dice)),
        ("narrow chain", chain(dice, false)),
        ("wide chain", chain(dice, true)),
    ];
    samples.extend([3, 6, 12, 25, 50, 100, 200].map(|size| ("tangle", tangle(dice, q, frobenius, size))));
    samples
}

/// A formula under construction. Its first nodes are its inputs.
struct Draft {
    inputs: usize,
    nodes: Vec<Node>,
    known: FxHashMap<Node, Id>,
}

impl Draft {
    fn new(inputs: usize) -> Self {
        let mut draft = Self { inputs, nodes: Vec::new(), known: FxHashMap::default() };
        for position in 0..inputs {
            draft.add(Node::Input(position));
        }
        draft
    }

    fn add(&mut self, node: Node) -> Id {
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        })
    }

    /// Drops the nodes that no output needs.
    fn finish(self, outputs: &[Id]) -> Formula {
        let mut live = vec![false; self.nodes.len()];
        outputs.iter().for_each(|&id| live[id] = true);
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if live[id] {
                node.operands().for_each(|operand| live[operand] = true);
            }
        }
        let (mut nodes, mut new) = (Vec::new(), Vec::new());
        for (node, live) in self.nodes.into_iter().zip(live) {
            new.push(nodes.len());
            if live {
                nodes.push(match node {
                    Node::Input(_) | Node::Constant(_) => node,
                    Node::Sum(terms) => Node::Sum(terms.into_iter().map(|(c, id)| (c, new[id])).collect()),
                    Node::Product(a, b) => Node::Product(new[a], new[b]),
                    Node::Reduced(a) => Node::Reduced(new[a]),
                    Node::Inverse(a) => Node::Inverse(new[a]),
                    Node::Frobenius(a) => Node::Frobenius(new[a]),
                });
            }
        }
        Formula { inputs: self.inputs, nodes, outputs: outputs.iter().map(|&id| new[id]).collect() }
    }
}

fn coefficient(dice: &mut Dice) -> i32 {
    let any = 1 + dice.below(MAX_COEFFICIENT as usize) as i32;
    dice.pick(&[1, -1]) * dice.pick(&[1, 1, 1, 1, 1, 1, 2, 3, any, MAX_COEFFICIENT])
}

/// Outputs that are inputs in a cycle, an input in place, constants and repeats.
fn copies(dice: &mut Dice, q: &BigUint) -> Formula {
    let mut draft = Draft::new(6);
    let constant = draft.add(Node::Constant(dice.element(q)));
    let zero = draft.add(Node::Sum(Vec::new()));
    let alias = draft.add(Node::Reduced(4));
    draft.finish(&[1, 2, 0, 3, constant, alias, zero, 0, constant])
}

/// Zeros that arise from arithmetic, which a redundant form may hold as multiples of p.
fn cancellations() -> Formula {
    let mut draft = Draft::new(9);
    let sum = draft.add(Node::Sum(vec![(1, 0), (1, 1)]));
    let narrow = draft.add(Node::Sum(vec![(1, sum), (-1, 0), (-1, 1)]));
    let [whole, left, right] = [sum, 0, 1].map(|id| draft.add(Node::Product(id, 8)));
    let wide = draft.add(Node::Sum(vec![(-3, whole), (3, left), (3, right)]));
    let inverses = [narrow, wide, sum].map(|id| draft.add(Node::Inverse(id)));
    draft.finish(&[sum, inverses[2], narrow, wide, inverses[0], inverses[1]])
}

/// The largest coefficients, all of one sign, and random ones.
fn coefficient_rows(dice: &mut Dice, draft: &mut Draft, ids: &[Id]) -> Vec<Id> {
    let rows = [Some(1), Some(-1), Some(MAX_COEFFICIENT), Some(-MAX_COEFFICIENT), None];
    let sum = |fixed: Option<i32>| {
        let terms = ids.iter().map(|&id| (fixed.unwrap_or_else(|| coefficient(dice)), id));
        draft.add(Node::Sum(terms.collect()))
    };
    rows.map(sum).to_vec()
}

fn long_sums(dice: &mut Dice) -> Formula {
    let mut draft = Draft::new(40);
    let sums = coefficient_rows(dice, &mut draft, &Vec::from_iter(0..40));
    let mut outputs: Vec<_> =
        sums.iter().map(|&sum| draft.add(Node::Product(sum, dice.pick(&sums)))).collect();
    outputs.extend(&sums[1..3]);
    draft.finish(&outputs)
}

fn dot_products(dice: &mut Dice) -> Formula {
    let mut draft = Draft::new(19);
    let products: Vec<_> = (0..90).map(|i| draft.add(Node::Product(i % 10, 10 + i / 10))).collect();
    let outputs = coefficient_rows(dice, &mut draft, &products);
    draft.finish(&outputs)
}

/// Sums of sums, which outgrow any headroom. Some links are used once and some twice.
fn chain(dice: &mut Dice, wide: bool) -> Formula {
    let mut draft = Draft::new(3);
    let mut links = if wide { [(0, 1), (2, 2)].map(|(a, b)| draft.add(Node::Product(a, b))) } else { [0, 1] };
    let first = links[0];
    for step in 0..120 {
        let (a, b) = if step < 60 { (1, 1) } else { (coefficient(dice), coefficient(dice)) };
        let other = if step % 40 < 25 { links[0] } else { dice.pick(&[first, 2]) };
        links = [links[1], draft.add(Node::Sum(vec![(a, links[1]), (b, other)]))];
    }
    let product = draft.add(Node::Product(links[0], 2));
    draft.finish(&[links[1], product])
}

/// Every kind of node, on operands that are mostly recent.
fn tangle(dice: &mut Dice, q: &BigUint, frobenius: bool, size: usize) -> Formula {
    let mut draft = Draft::new(1 + dice.below(10));
    let operand = |dice: &mut Dice, count: usize| {
        let reach = dice.pick(&[3, 8, count]).min(count);
        count - 1 - dice.below(reach)
    };
    for _ in 0..size {
        let count = draft.nodes.len();
        let (a, b) = (operand(dice, count), operand(dice, count));
        draft.add(match dice.below(40) {
            0 => Node::Inverse(a),
            1 | 2 => Node::Constant(dice.element(q)),
            3 | 4 => Node::Reduced(a),
            5 | 6 if frobenius => Node::Frobenius(a),
            5..=8 => Node::Product(a, a),
            9..=18 => Node::Product(a, b),
            19..=33 => Node::Sum(vec![(coefficient(dice), a), (coefficient(dice), b)]),
            _ => Node::Sum((0..dice.below(7)).map(|_| (coefficient(dice), operand(dice, count))).collect()),
        });
    }
    let outputs: Vec<_> = (0..=dice.below(12)).map(|_| operand(dice, draft.nodes.len())).collect();
    draft.finish(&outputs)
}
