//! A list of kernel calls on the slots of a frame.

use std::sync::Arc;

use super::Radix;
use super::family::{Multiple, Op, Product};

/// A program for the kernels on digits. A result may replace any of its operands.
pub struct Tape {
    radix: Arc<Radix>,
    /// Each call, with the slot of its result.
    ops: Vec<(usize, Op)>,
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
        self.radix.gather(&vec![&row[..]; self.radix.lanes()], &[Some(0)], &mut slot);
        self.ops.push((to, Op::Load(slot)));
    }

    /// Appends a sum, whose magnitudes add up.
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
        self.radix.family.run(&self.ops, frame, &|slot| self.radix.invert(slot));
    }
}
