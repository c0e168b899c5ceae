//! Formulas that divide, applied to many items with one inversion. Montgomery's trick (Mon87) replaces
//! each of the other inversions by three products.
//!
//! Each vector lane has running products of its own, which stay in the layout of the lanes throughout.

use pairwright_engine::{Frame, Mode, Routine};
use pairwright_kernels::cache::prefetch;
use pairwright_kernels::secrets::reveal;

use crate::field::{El, Tower, invert_together, unit_vector};
use crate::group::{Item, Store};

/// One run of a routine advances this many running products in each lane, so that their reductions overlap.
const CHAINS: usize = 3;

/// A formula for an affine point, from the M coordinates of an item and the inverse of its denominator.
pub(super) type Quotient<const M: usize> = for<'a> fn([El<'a>; M], El<'a>) -> [El<'a>; 2];

/// Maps items to affine points, by any of K formulas that take the inverse of the same denominator.
pub(super) struct Division<const K: usize> {
    /// The elements of the base field in a coordinate, and in all the operands of an item.
    degree: usize,
    item: usize,
    /// How long lists run, which also says in which form the operands and results lie in memory.
    pub mode: Mode,
    one: Vec<u64>,
    /// Multiplies each running product by the denominator of an item.
    forward: Routine,
    invert: Routine,
    /// Takes the inverse of each running product, and that product as it was before an item. Gives the
    /// inverse of the earlier product, and the item's point.
    backward: [Routine; K],
}

impl<const K: usize> Division<K> {
    /// A division on stored elements.
    pub fn new<const M: usize>(
        tower: &Tower,
        degree: usize,
        denominator: impl for<'a> Fn([El<'a>; M]) -> El<'a>,
        quotients: [Quotient<M>; K],
    ) -> Self {
        let forward = tower.record(|algebra| {
            let products: Vec<_> = (0..CHAINS).map(|_| algebra.input(degree)).collect();
            products.into_iter().map(|product| product * denominator(algebra.inputs(degree))).collect()
        });
        let invert = tower.record(|algebra| {
            invert_together(&(0..CHAINS).map(|_| algebra.input(degree)).collect::<Vec<_>>())
        });
        let backward = quotients.map(|quotient| {
            tower.record(|algebra| {
                let [inverses, products] =
                    [(); 2].map(|()| (0..CHAINS).map(|_| algebra.input(degree)).collect::<Vec<_>>());
                let items: Vec<_> = (0..CHAINS).map(|_| algebra.inputs(degree)).collect();
                let points = (0..CHAINS).flat_map(|i| quotient(items[i], inverses[i] * products[i]));
                (0..CHAINS).map(|i| inverses[i] * denominator(items[i])).chain(points).collect()
            })
        });
        let one = tower.field.encode(&unit_vector(0, degree));
        Self { degree, item: M * degree, mode: Mode::Lanes, one, forward, invert, backward }
    }

    /// The same on the form of elements for which it is fastest.
    pub fn on_any_form(self, tower: &Tower) -> Self {
        let mode = self.backward[0].resident_mode();
        Self { mode, one: tower.field.to_rows(mode, &self.one).into(), ..self }
    }

    /// Writes the result of every item, with one list of items for each formula, or none at all if a
    /// denominator is zero.
    pub fn run<const N: usize>(
        &self,
        tower: &Tower,
        store: &mut Store,
        lists: [&[Item<N>]; K],
    ) -> Option<()> {
        let count: usize = lists.iter().map(|items| items.len()).sum();
        let (mode, width) = match self.mode {
            Mode::Lanes if count <= 2 * CHAINS => (Mode::Single, 1),
            mode => (mode, tower.field.batch_width()),
        };
        let (round, state) = (CHAINS * width, CHAINS * self.degree);

        // The stack holds the running products before each round, and on top the last ones or their inverses.
        let mut stack = Vec::with_capacity((count + (K + 1) * round) * self.degree * tower.field.words());
        self.forward.with_frame(mode, |frame| {
            (0..state).step_by(self.degree).for_each(|at| frame.gather(at..at + self.degree, |_| &self.one));
            for items in lists {
                for start in (0..items.len()).step_by(round) {
                    frame.push(0..state, &mut stack);
                    self.gather(frame, state, store, &items[start..]);
                    // Operands lie anywhere in memory, so those of the next round are asked for now.
                    let coming = items.iter().skip(start + round).take(round);
                    coming.for_each(|item| item.operands.iter().for_each(|&x| prefetch(store.get(x))));
                    frame.run();
                    frame.carry(state);
                }
            }
            frame.push(0..state, &mut stack);
        });

        let mut inverses = self.one.repeat(width);
        self.invert.with_frame(mode, |frame| {
            frame.pop(0..state, &mut stack);
            frame.run();
            frame.scatter(0..self.degree, &mut inverses, |lane| lane * self.one.len());
            frame.carry(state);
            frame.push(0..state, &mut stack);
        });
        let inverses = tower.field.to_stored(mode, &inverses);
        if reveal(inverses.chunks(inverses.len() / width).fold(false, |any, x| any | tower.field.is_zero(x)))
        {
            return None;
        }

        for (items, backward) in lists.into_iter().zip(&self.backward).rev().filter(|list| !list.0.is_empty())
        {
            backward.with_frame(mode, |frame| {
                frame.pop(0..state, &mut stack);
                for start in (0..items.len()).step_by(round).rev() {
                    frame.pop(state..2 * state, &mut stack);
                    self.gather(frame, 2 * state, store, &items[start..]);
                    frame.run();
                    self.scatter(frame, state, store, &items[start..]);
                    frame.carry(state);
                }
                frame.push(0..state, &mut stack);
            });
        }
        Some(())
    }

    /// Sets the inputs from `first` on to a round that begins with the first item. The last round is filled up
    /// with its last item.
    fn gather<const N: usize>(&self, frame: &mut Frame, first: usize, store: &Store, items: &[Item<N>]) {
        let (width, operand) = (frame.width(), self.item / N);
        for chain in 0..CHAINS {
            let item = |lane: usize| &items[(chain * width + lane).min(items.len() - 1)];
            for i in 0..N {
                let at = first + chain * self.item + i * operand;
                frame.gather(at..at + operand, |lane| store.row(item(lane).operands[i]));
            }
        }
    }

    /// Writes the outputs from `first` on as the results of a round, which begins with the first item.
    fn scatter<const N: usize>(&self, frame: &Frame, first: usize, store: &mut Store, items: &[Item<N>]) {
        let point = 2 * self.degree;
        for (at, items) in (first..).step_by(point).zip(items.chunks(frame.width())).take(CHAINS) {
            store.scatter(frame, at..at + point, |lane| items[lane.min(items.len() - 1)].result);
        }
    }
}
