//! A second kind of lanes, for formulas that reduce most of their products: the kernels on digits.

mod lower;
mod schedule;

use std::array::from_fn;
use std::sync::Arc;

use num_bigint::BigUint;
use pairwright_kernels::digits::{LANES, Radix, Tape};
use pairwright_kernels::residues::{Limbs, zeros};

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
    pub fn new(p: &BigUint, arithmetic: &Arc<dyn Arithmetic>) -> Option<[Self; 2]> {
        let radix = Arc::new(Radix::new(p)?);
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
        LANES
    }

    fn price(&self, Work { count, reductions, elements }: Work) -> u64 {
        let conversions = count.invert + if self.converts { elements } else { 0 };
        let in_tenths = 13 * count.mul + 8 * count.square + 4 * reductions + 250 * conversions;
        in_tenths * self.radix.digits().pow(2) as u64 / 10
    }

    fn gather(&self, rows: &[&[u64]], slots: &[Option<usize>], frame: &mut [u64]) {
        if !self.converts {
            return self.radix.gather(rows.try_into().expect("each lane has a row"), slots, frame);
        }
        let words = slots.len() * self.arithmetic.words();
        let rows: [Limbs; LANES] = from_fn(|lane| self.to_rows(&rows[lane][..words]).into());
        self.radix.gather(&from_fn(|lane| &rows[lane][..]), slots, frame);
    }

    fn scatter(&self, frame: &[u64], slots: &[usize], memory: &mut [u64], starts: &[usize]) {
        if !self.converts {
            return self.radix.scatter(
                frame,
                slots,
                memory,
                starts.try_into().expect("each lane has a start"),
            );
        }
        let (words, stored_words) = (slots.len() * self.row_words(), slots.len() * self.arithmetic.words());
        let mut rows = zeros(LANES * words);
        self.radix.scatter(frame, slots, &mut rows, &from_fn(|lane| lane * words));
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
    use pairwright_needs::needs;

    use super::Digits;
    use crate::{scalar, twin};

    /// The primes have each number of digits, with the most and the least room above them.
    #[needs(avx2)]
    #[test]
    fn agrees_with_big_integers() {
        for bits in [204, 224, 254, 256, 276, 315, 343, 344, 377, 381, 387, 401] {
            let top = BigUint::from(1u8) << (bits - 1);
            for (seed, start) in [&top + 1u8, &top * 2u8 - 9999u32, &top * 5u8 / 3u8].into_iter().enumerate()
            {
                let is_prime = |n: &BigUint| BigUint::from(2u8).modpow(n, n) == 2u8.into() && n.bit(0);
                let p = (0u32..).map(|i| &start + i).find(is_prime).unwrap();
                let arithmetic = scalar::arithmetic(&p, false).into();
                let [lanes, _] = Digits::new(&p, &arithmetic).unwrap_or_else(|| panic!("{bits} bits"));
                twin::check_lanes(&*arithmetic, &lanes, &p, 3 * bits + seed as u64);
            }
        }
    }
}
