//! Multiplication by a secret scalar in any group, with fixed windows.

use pairwright_engine::Routine;
use zeroize::Zeroizing;

use crate::algebra::{Algebra, Bundle};
use crate::chain::Law;
use crate::variety::Stored;

const WIDTH: u64 = 4;

/// A routine that multiplies by scalars of a fixed length, with no branch or address that depends
/// on them. The group law must have no exceptional cases.
pub(crate) struct SecretMultiple {
    pub routine: Routine,
    pub bits: u64,
}

impl SecretMultiple {
    /// Records [n]x, where the routine's secret digits are those of n.
    pub fn record<'a, L: Law<'a, Element: Bundle<'a>>>(
        algebra: &'a Algebra<'a>,
        law: &L,
        x: L::Element,
        bits: u64,
    ) -> L::Element {
        let mut table = vec![law.identity(), x.clone()];
        for i in 2..1 << WIDTH {
            table.push(if i % 2 == 0 {
                law.double(table[i / 2].clone())
            } else {
                law.add(table[i - 1].clone(), x.clone())
            });
        }
        let top = bits.div_ceil(WIDTH) as usize - 1;
        (0..top).rev().fold(algebra.select(top, &table), |sum, digit| {
            law.add((0..WIDTH).fold(sum, |sum, _| law.double(sum)), algebra.select(digit, &table))
        })
    }

    pub fn run(&self, x: &[u64], n: &[u64]) -> Stored {
        let digit =
            |at: u64| n.get(at as usize / 64).map_or(0, |limb| (limb >> (at % 64)) as u8 % (1 << WIDTH));
        let digits = Zeroizing::new((0..self.bits).step_by(WIDTH as usize).map(digit).collect::<Vec<_>>());
        let mut multiple = vec![0; x.len()];
        self.routine.run_into(&[x], &digits, &mut multiple);
        multiple
    }
}
