//! A list of kernel calls on the slots of a frame.

use std::sync::Arc;

use super::{LANES, Radix, sized};

/// A coefficient and a slot.
pub type Multiple = (i32, usize);

/// A coefficient and two slots.
pub type Product = (i32, usize, usize);

pub(super) enum Op {
    Load(Vec<u64>),
    Sum(Vec<Multiple>),
    Difference(usize, usize),
    Dot(Vec<Product>, Vec<Multiple>),
    /// A dot product with one product, which is a square with room to double its first factor.
    Square(Vec<Product>, Vec<Multiple>),
    Invert(usize),
}

/// A program for the kernels on digits. A result may replace any of its operands.
pub struct Tape {
    pub(super) radix: Arc<Radix>,
    /// Each call, with the slot of its result.
    pub(super) ops: Vec<(usize, Op)>,
}

impl Tape {
    /// An empty tape.
    pub fn new(radix: Arc<Radix>) -> Self {
        Self { radix, ops: Vec::new() }
    }

    /// Appends a constant of magnitude 1, given as limbs.
    pub fn load(&mut self, to: usize, limbs: &[u64]) {
        let (mut row, mut slot) = (vec![0; self.radix.row_words()], vec![0; self.radix.slot_words()]);
        self.radix.store(limbs, &mut row);
        self.radix.gather(&[&row[..]; LANES], &[Some(0)], &mut slot);
        self.ops.push((to, Op::Load(slot)));
    }

    /// Appends a sum without carries, whose magnitudes add up.
    pub fn sum(&mut self, to: usize, multiples: Vec<Multiple>) {
        let op = match multiples[..] {
            [(1, a), (-1, b)] | [(-1, b), (1, a)] => Op::Difference(a, b),
            _ => Op::Sum(multiples),
        };
        self.ops.push((to, op));
    }

    /// Appends a sum of products and multiples, with a result of magnitude 1. If `is_square`, there is one product.
    /// It has the same slot twice, and twice its coefficient counts towards [`Limits::magnitude`](super::Limits).
    pub fn dot(&mut self, to: usize, products: Vec<Product>, multiples: Vec<Multiple>, is_square: bool) {
        self.ops.push((to, if is_square { Op::Square } else { Op::Dot }(products, multiples)));
    }

    /// Appends the inversion of a value of magnitude 1.
    pub fn invert(&mut self, to: usize, from: usize) {
        self.ops.push((to, Op::Invert(from)));
    }

    /// Runs the tape.
    ///
    /// # Panics
    /// If the frame is too short.
    pub fn run(&self, frame: &mut [u64]) {
        sized!(self.radix, run(self, frame));
    }
}
