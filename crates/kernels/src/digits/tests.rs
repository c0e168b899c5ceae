//! The kernels at their limits, which random formulas never reach.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;
use pairwright_needs::needs;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use super::{LANES, Radix, Tape};
use crate::limbs::{integer, skewed};

/// The digits of one lane of a slot.
fn lane(slot: &[u64], lane: usize) -> impl DoubleEndedIterator<Item = i32> {
    slot[lane..].iter().step_by(LANES).map(|&word| word as i32)
}

/// A slot of a magnitude whose digits are all as large as they may be: positive in the first lane, negative in
/// the second, and of random signs in the others.
fn extreme(radix: &Radix, p: &BigInt, magnitude: u32, rng: &mut impl Rng) -> Vec<u64> {
    let (w, count) = (radix.bits, radix.digits());
    let top = i32::try_from((p * 4u8 * magnitude) >> (w * (count - 1))).unwrap() - magnitude as i32;
    let word = |i: usize| {
        let size = if i / LANES == count - 1 { top } else { (magnitude << (w - 1)) as i32 };
        let is_negative = if i % LANES < 2 { i % LANES == 1 } else { rng.next_u32() % 2 == 1 };
        rng.next_u64() << 32 | u64::from((if is_negative { -size } else { size }) as u32)
    };
    (0..radix.slot_words()).map(word).collect()
}

#[needs(avx2)]
#[test]
fn dot_products_are_exact_and_fresh_at_the_limits() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let mut radices = 0;
    for (bits, form) in (200..=402).flat_map(|bits| (0..4).map(move |form| (bits, form))) {
        let top = BigUint::from(1u8) << (bits - 1);
        let p = if form == 0 { &top * 2u8 - 1u8 } else { (integer(&skewed(rng, 7)) % &top) | (&top + 1u8) };
        let Some(radix) = Radix::new(&p).map(Arc::new) else { continue };
        radices += 1;
        let (p, limits, words, w) = (BigInt::from(p), radix.limits(), radix.slot_words(), radix.bits);
        let value = |slot: &[u64], at| lane(slot, at).rev().fold(BigInt::ZERO, |x, digit| (x << w) + digit);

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
                for at in 0..LANES {
                    let x = |slot: usize| value(&frame[slot * words..][..words], at);
                    let wide: BigInt = products.iter().map(|&(c, a, b)| c * x(a) * x(b)).sum();
                    let narrow: BigInt = multiples.iter().map(|&(c, a)| c * x(a)).sum();
                    let place = format!("p = {p}, {products:?} and {multiples:?}, lane {at}");
                    assert_eq!(
                        (((x(3) - narrow) << (w * radix.digits())) - wide) % &p,
                        BigInt::ZERO,
                        "{place}"
                    );
                    assert!(x(3).abs() < &p * 4u8, "{place}");
                    assert!(
                        lane(&frame[3 * words..], at).all(|digit| digit.abs() <= 1 << (w - 1)),
                        "{place}"
                    );
                }
            }
        }
    }
    assert!(radices > 600, "only {radices} moduli have digits");
}
