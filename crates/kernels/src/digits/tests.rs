//! The kernels at their limits, which random formulas never reach.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;
use pairwright_needs::needs;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use super::{Radix, Tape};
use crate::limbs::{integer, skewed};
use crate::rns::Unit;

/// The digits of one lane of a slot.
fn lane(radix: &Radix, slot: &[u64], lane: usize) -> impl DoubleEndedIterator<Item = i64> {
    let digit = |&word: &u64| if is_carried(radix) { word as i64 } else { i64::from(word as i32) };
    slot[..radix.slot_words()][lane..]
        .iter()
        .step_by(radix.lanes())
        .map(digit)
        .collect::<Vec<_>>()
        .into_iter()
}

fn is_carried(radix: &Radix) -> bool {
    radix.shape.bits > 32
}

/// A slot of a magnitude whose digits are all as large as they may be: positive in the first lane, negative in
/// the second, and of random signs in the others. Carried digits are all ones, or those of the largest integers.
fn extreme(radix: &Radix, p: &BigInt, magnitude: u32, rng: &mut impl Rng) -> Vec<u64> {
    let (w, count, lanes, m) = (radix.shape.bits, radix.shape.digits, radix.lanes(), i64::from(magnitude));
    let top = i64::try_from((p * 4u8 * m) >> (w * (count - 1))).unwrap();
    if is_carried(radix) {
        let largest = p * 4u8 * m - 1u8;
        let full = if top > 0 { (BigInt::from(top) << (w * (count - 1))) - 1u8 } else { largest.clone() };
        let random = BigInt::from(integer(&skewed(rng, 9))) % &largest;
        let values =
            [full.clone(), -full, largest.clone(), -largest, random.clone(), -random, (-1).into(), 0.into()];
        let digit = |i: usize| {
            let rest = &values[i % lanes] >> (w * (i / lanes));
            i64::try_from(if i / lanes == count - 1 { rest } else { rest & BigInt::from((1i64 << w) - 1) })
                .unwrap()
        };
        return (0..radix.slot_words()).map(|i| digit(i) as u64).collect();
    }
    let word = |i: usize| {
        let size = if i / lanes == count - 1 { top - m } else { m << (w - 1) };
        let is_negative = if i % lanes < 2 { i % lanes == 1 } else { rng.next_u32() % 2 == 1 };
        rng.next_u64() << 32 | u64::from((if is_negative { -size } else { size }) as u32)
    };
    (0..radix.slot_words()).map(word).collect()
}

#[needs(avx2)]
#[test]
fn avx2_is_exact_and_fresh_at_the_limits() {
    assert!(moduli_that_pass(Unit::Avx2, 200..=402) > 600);
}

#[needs(ifma)]
#[test]
fn ifma_is_exact_and_fresh_at_the_limits() {
    assert_eq!(moduli_that_pass(Unit::Avx512, 150..=520), 4 * (516 - 152));
}

#[test]
fn emulated_ifma_is_exact_and_fresh_at_the_limits() {
    let ends = [5, 8, 9].into_iter().flat_map(|count| [52 * count - 56, 52 * count - 5]);
    assert_eq!(moduli_that_pass(Unit::Emulated8, ends), 4 * 6);
}

/// Checks dot products for four moduli of each size, and counts those that have kernels.
fn moduli_that_pass(unit: Unit, sizes: impl Iterator<Item = usize>) -> usize {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let mut radices = 0;
    for (bits, form) in sizes.flat_map(|bits| (0..4).map(move |form| (bits, form))) {
        let top = BigUint::from(1u8) << (bits - 1);
        let p = if form == 0 { &top * 2u8 - 1u8 } else { (integer(&skewed(rng, 9)) % &top) | (&top + 1u8) };
        let Some(radix) = Radix::new(&p, unit).map(Arc::new) else { continue };
        radices += 1;
        let (p, limits, words, w) = (BigInt::from(p), radix.limits(), radix.slot_words(), radix.shape.bits);
        let value =
            |slot: &[u64], at| lane(&radix, slot, at).rev().fold(BigInt::ZERO, |x, digit| (x << w) + digit);
        let fresh = if is_carried(&radix) { 0..=(1 << w) - 1 } else { -1 << (w - 1)..=1 << (w - 1) };

        let (widest, square) =
            (limits.magnitude.min(limits.products), (limits.magnitude / 2).min(limits.products));
        let mut frame: Vec<_> = [1, 1, widest].iter().flat_map(|&m| extreme(&radix, &p, m, rng)).collect();
        frame.resize(4 * words, 0);
        let (most, heaviest) = (limits.products as usize, limits.multiples as i32);
        for (products, is_square) in [
            (vec![], false),
            (vec![(1, 0, 1); most], false),
            (vec![(-1, 0, 0); most], false),
            (vec![(1, 2, 0)], false),
            (vec![(-(widest as i32), 1, 1)], false),
            (vec![(square as i32, 0, 0)], true),
        ] {
            for multiples in [vec![], vec![(heaviest, 0)], vec![(1, 0), (1 - heaviest, 1)]] {
                let mut tape = Tape::new(radix.clone());
                tape.dot(3, products.clone(), multiples.clone(), is_square);
                tape.run(&mut frame);
                for at in 0..radix.lanes() {
                    let x = |slot: usize| value(&frame[slot * words..][..words], at);
                    let wide: BigInt = products.iter().map(|&(c, a, b)| c * x(a) * x(b)).sum();
                    let narrow: BigInt = multiples.iter().map(|&(c, a)| c * x(a)).sum();
                    let place = format!("p = {p}, {products:?} and {multiples:?}, lane {at}");
                    assert_eq!(
                        (((x(3) - narrow) << (w * radix.shape.digits)) - wide) % &p,
                        BigInt::ZERO,
                        "{place}"
                    );
                    assert!(x(3).abs() < &p * 4u8, "{place}");
                    assert!(
                        lane(&radix, &frame[3 * words..], at)
                            .rev()
                            .skip(usize::from(is_carried(&radix)))
                            .all(|digit| fresh.contains(&digit)),
                        "{place}"
                    );
                }
            }
        }
    }
    radices
}
