//! A second kind of lanes, for formulas that reduce most of their products: the kernels on digits.

mod lower;
mod schedule;

use std::array::from_fn;
use std::sync::Arc;

use num_bigint::BigUint;
use pairwright_kernels::digits::{Prices, Radix, Tape};
use pairwright_kernels::residues::{Limbs, zeros};
use pairwright_kernels::rns::{MAX_LANES, Unit};

use crate::backend::{Arithmetic, Executable, Executor, Lanes, Work};
use crate::formula::Formula;

pub(crate) struct Digits {
    p: BigUint,
    radix: Arc<Radix>,
    arithmetic: Arc<dyn Arithmetic>,
    /// Whether memory holds the stored elements of the arithmetic, rather than rows of digits.
    converts: bool,
}

impl Digits {
    /// The lanes that convert and those that do not, if there are kernels for this prime.
    pub fn new(p: &BigUint, unit: Unit, arithmetic: &Arc<dyn Arithmetic>) -> Option<[Self; 2]> {
        let radix = Arc::new(Radix::new(p, unit)?);
        let new =
            |converts| Self { p: p.clone(), radix: radix.clone(), arithmetic: arithmetic.clone(), converts };
        Some([true, false].map(new))
    }

    pub fn row_words(&self) -> usize {
        self.radix.row_words()
    }

    pub fn to_rows(&self, stored: &[u64]) -> Vec<u64> {
        let count = stored.len() / self.arithmetic.words();
        let (mut limbs, mut rows) =
            (zeros(count * self.arithmetic.limbs()), vec![0; count * self.row_words()]);
        self.arithmetic.load(stored, &mut limbs);
        self.radix.store(&limbs, &mut rows);
        rows
    }

    pub fn to_stored(&self, rows: &[u64]) -> Vec<u64> {
        let count = rows.len() / self.row_words();
        let (mut limbs, mut stored) =
            (zeros(count * self.arithmetic.limbs()), vec![0; count * self.arithmetic.words()]);
        self.radix.load(rows, &mut limbs);
        self.arithmetic.store(&limbs, &mut stored);
        stored
    }
}

impl Executor for Digits {
    fn words(&self) -> usize {
        self.radix.slot_words()
    }

    fn compile(&self, formula: &Formula) -> Box<dyn Executable> {
        let (steps, outputs) = lower::lower(formula, &self.p, self.radix.limits());
        Box::new(schedule::schedule(&steps, formula.inputs, &outputs, self))
    }
}

impl Lanes for Digits {
    fn width(&self) -> usize {
        self.radix.lanes()
    }

    fn price(&self, Work { count, reductions, elements }: Work) -> u64 {
        let conversions = count.invert + if self.converts { elements } else { 0 };
        let Prices { product, square, reduction, conversion } = self.radix.prices();
        product * count.mul + square * count.square + reduction * reductions + conversion * conversions
    }

    fn gather(&self, rows: &[&[u64]], slots: &[Option<usize>], frame: &mut [u64]) {
        if !self.converts {
            return self.radix.gather(rows, slots, frame);
        }
        let (width, words) = (self.width(), slots.len() * self.arithmetic.words());
        let rows: [Limbs; MAX_LANES] =
            from_fn(|lane| rows.get(lane).map_or_else(Vec::new, |row| self.to_rows(&row[..words])).into());
        self.radix.gather(&rows.each_ref().map(|row| &row[..])[..width], slots, frame);
    }

    fn scatter(&self, frame: &[u64], slots: &[usize], memory: &mut [u64], starts: &[usize]) {
        if !self.converts {
            return self.radix.scatter(frame, slots, memory, starts);
        }
        let (words, stored_words) = (slots.len() * self.row_words(), slots.len() * self.arithmetic.words());
        let mut rows = zeros(self.width() * words);
        self.radix.scatter(
            frame,
            slots,
            &mut rows,
            &from_fn::<_, MAX_LANES, _>(|lane| lane * words)[..self.width()],
        );
        let stored = Limbs::new(self.to_stored(&rows));
        for (lane, &start) in starts.iter().enumerate() {
            memory[start..][..stored_words].copy_from_slice(&stored[lane * stored_words..][..stored_words]);
        }
    }
}

/// A tape, and the words of its frame.
struct Compiled(Tape, usize);

impl Executable for Compiled {
    fn frame_words(&self) -> usize {
        self.1
    }

    fn run(&self, frame: &mut [u64]) {
        self.0.run(frame);
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use pairwright_kernels::rns::Unit;
    use pairwright_needs::needs;

    use super::Digits;
    use crate::{scalar, twin};

    /// The primes have each number of digits, with the most and the least room above them.
    fn agrees_with_big_integers(unit: Unit, sizes: &[u64]) {
        for &bits in sizes {
            let top = BigUint::from(1u8) << (bits - 1);
            for (seed, start) in [&top + 1u8, &top * 2u8 - 9999u32, &top * 5u8 / 3u8].into_iter().enumerate()
            {
                let is_prime = |n: &BigUint| BigUint::from(2u8).modpow(n, n) == 2u8.into() && n.bit(0);
                let p = (0u32..).map(|i| &start + i).find(is_prime).unwrap();
                let arithmetic = scalar::arithmetic(&p, false).into();
                let [lanes, _] = Digits::new(&p, unit, &arithmetic).unwrap_or_else(|| panic!("{bits} bits"));
                twin::check_lanes(&*arithmetic, &lanes, &p, 3 * bits + seed as u64);
            }
        }
    }

    #[needs(avx2)]
    #[test]
    fn avx2_agrees_with_big_integers() {
        agrees_with_big_integers(Unit::Avx2, &[204, 224, 254, 256, 276, 315, 343, 344, 377, 381, 387, 401]);
    }

    #[needs(ifma)]
    #[test]
    fn ifma_agrees_with_big_integers() {
        agrees_with_big_integers(
            Unit::Avx512,
            &[152, 203, 204, 255, 256, 307, 308, 359, 381, 411, 446, 464, 515],
        );
    }

    #[test]
    fn emulated_ifma_agrees_with_big_integers() {
        agrees_with_big_integers(Unit::Emulated8, &[204, 255, 381, 463]);
    }
}
