//! Multiples by short public scalars, such as the random weights of a batch of signatures.
//!
//! Every scalar takes the same steps, by Horner's rule with signed digits, so that a batch fills the lanes.

use crate::field::{Algebra, Bundle};
use crate::math::Law;

/// Longer scalars are left to the combs.
pub(super) const MAX_LIMBS: usize = 2;

const WIDTH: usize = 4;
const HALF: u8 = 1 << (WIDTH - 1);

/// The digits of a scalar. The top one takes the last carry.
fn places(limbs: usize) -> usize {
    64 * limbs / WIDTH + 1
}

/// Records the multiple of x by the scalar of so many limbs whose [`digits`] the routine is given.
pub(super) fn walk<'a, L: Law<'a, Element: Bundle<'a>>>(
    algebra: &'a Algebra<'a>,
    law: &L,
    x: L::Element,
    limbs: usize,
) -> L::Element {
    let mut table = vec![law.identity(), x];
    for i in 2..=usize::from(HALF) {
        let even = || law.double(table[i / 2].clone());
        table.push(if i % 2 == 0 { even() } else { law.add(table[i - 1].clone(), table[1].clone()) });
    }
    let top = places(limbs) - 1;
    (0..top).rev().fold(algebra.select(2 * top, &table[..2]), |sum, place| {
        let entry = algebra.select(2 * place, &table);
        let term = algebra.select(2 * place + 1, &[entry.clone(), law.negate(entry)]);
        law.add((0..WIDTH).fold(sum, |sum, _| law.double(sum)), term)
    })
}

/// For each place from the lowest, the absolute value of the digit and whether it is negative.
pub(super) fn digits(n: &[u64]) -> impl Iterator<Item = u8> {
    let signed = |carry: &mut u8, place: usize| {
        let bits = n.get(place * WIDTH / 64).map_or(0, |limb| limb >> (place * WIDTH % 64));
        let digit = bits as u8 % (2 * HALF) + *carry;
        *carry = u8::from(digit > HALF);
        Some([digit.min(2 * HALF - digit), *carry])
    };
    (0..places(n.len())).scan(0, signed).flatten()
}
