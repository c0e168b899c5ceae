//! The butterflies of several Fourier transforms at once, one in each vector lane, in constant time.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(any(test, target_arch = "x86_64"))]
mod ifma;

use num_bigint::BigUint;

use crate::rns::Unit;

/// The fastest kernels that this processor has for a modulus, if any.
pub fn lanes(m: &BigUint) -> Option<Box<dyn Lanes>> {
    on_unit(m, Unit::Avx512).or_else(|| on_unit(m, Unit::Avx2))
}

fn on_unit(m: &BigUint, unit: Unit) -> Option<Box<dyn Lanes>> {
    match unit {
        _ if !m.bit(0) => None,
        #[cfg(target_arch = "x86_64")]
        Unit::Avx2 => Some(Box::new(avx2::Avx2::new(m)?)),
        #[cfg(target_arch = "x86_64")]
        Unit::Avx512 => ifma::lanes::<crate::digits::ifma::Avx512>(m),
        #[cfg(test)]
        Unit::Emulated8 => ifma::lanes::<crate::digits::ifma::Emulated>(m),
        _ => None,
    }
}

/// The kernels for one modulus. An *entry* holds a residue for each lane.
pub trait Lanes: Sync {
    /// The residues in an entry.
    fn width(&self) -> usize;

    /// The words of an entry.
    fn size(&self) -> usize;

    /// The factor that leaves a value as it is. The factor for w is its product with w.
    fn one(&self) -> &[u64];

    /// Writes the entries for a list of residues.
    fn load(&self, residues: &[u64], entries: &mut [u64]);

    /// Writes the residues of each entry that `entry` gives, in the order of `lanes`.
    fn store<'e>(&self, entry: &dyn Fn(usize) -> &'e [u64], lanes: &[usize], residues: &mut [u64]);

    /// Swaps the lane and the position of each residue, within each run of as many entries as there are lanes.
    fn transpose(&self, entries: &mut [u64]);

    /// Writes a + b and then (a - b) w for each entry a and b at one position of the two lists. `twiddle` gives
    /// the factor for w at a position, or nothing for w = 1. That of each further lane begins `step` words later.
    fn butterflies<'w>(
        &self,
        lists: [&[u64]; 2],
        twiddle: &dyn Fn(usize) -> Option<&'w [u64]>,
        step: usize,
        out: &mut [u64],
    );
}

/// [`Lanes::transpose`] for entries with `count` digits in each of L lanes.
#[cfg(any(test, target_arch = "x86_64"))]
fn transpose<T: Copy, const L: usize>(entries: &mut [T], count: usize) {
    for run in entries.as_chunks_mut::<L>().0.chunks_mut(L * count) {
        for digit in 0..count {
            let square: [_; L] = std::array::from_fn(|entry| run[entry * count + digit]);
            (0..L).for_each(|entry| run[entry * count + digit] = square.map(|lanes| lanes[entry]));
        }
    }
}

#[cfg(test)]
mod tests {
    use pairwright_needs::needs;
    use rand_core::SeedableRng;

    use super::*;
    use crate::limbs::{digits, integer, skewed};

    #[needs(avx2)]
    #[test]
    fn avx2_agrees_with_big_integers() {
        agrees_with_big_integers(Unit::Avx2, &[2, 29, 64, 200, 255, 256, 257, 314, 320, 384, 401]);
    }

    #[needs(ifma)]
    #[test]
    fn ifma_agrees_with_big_integers() {
        agrees_with_big_integers(Unit::Avx512, &[152, 192, 203, 255, 256, 257, 320, 377, 448, 515]);
    }

    #[test]
    fn emulated_ifma_agrees_with_big_integers() {
        agrees_with_big_integers(Unit::Emulated8, &[204, 255, 463]);
    }

    /// Results are fed back for many rounds, so that the values reach their bounds.
    fn agrees_with_big_integers(unit: Unit, sizes: &[usize]) {
        let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for (bits, form) in sizes.iter().flat_map(|bits| (0..6).map(move |form| (bits, form))) {
            let top = BigUint::from(1u8) << (bits - 1);
            let m =
                if form == 0 { &top * 2u8 - 1u8 } else { (integer(&skewed(rng, 9)) % &top) | (&top + 1u8) };
            let (lanes, n) = (on_unit(&m, unit).unwrap(), m.to_u64_digits().len());
            let width = lanes.width();
            let mut random = |largest: bool| if largest { &m - 1u8 } else { integer(&skewed(rng, n)) % &m };
            let mut values: Vec<_> = (0..2 * width).map(|i| random(i % 3 == 0)).collect();
            let limbs = |values: &[BigUint]| values.iter().flat_map(|x| digits(x, n)).collect::<Vec<_>>();
            let (mut entries, mut residues) = (vec![0; 2 * lanes.size()], limbs(&values));
            lanes.load(&residues, &mut entries);
            let square: Vec<_> = (0..width * width).map(|_| random(false)).collect();
            let [mut rows, mut columns] = [(); 2].map(|()| vec![0; width * lanes.size()]);
            lanes.load(&limbs(&square), &mut rows);
            let transposed: Vec<_> =
                (0..square.len()).map(|i| square[i % width * width + i / width].clone()).collect();
            lanes.load(&limbs(&transposed), &mut columns);
            lanes.transpose(&mut rows);
            assert_eq!(rows, columns, "m = {m}");

            for round in 0..40 {
                // In every other round all lanes have the first factor.
                let (has_factor, step, before) = (round % 8 >= 5, round % 2, entries.clone());
                let w: Vec<_> =
                    (0..width).map(|_| if has_factor { random(round == 7) } else { 1u8.into() }).collect();
                let factors = limbs(&w.iter().map(|w| w * integer(lanes.one()) % &m).collect::<Vec<_>>());
                let lists = before.split_at(lanes.size()).into();
                lanes.butterflies(lists, &|_| has_factor.then_some(&factors), step * n, &mut entries);
                for lane in 0..width {
                    let (a, b, w) = (&values[lane], &values[width + lane], &w[step * lane]);
                    (values[lane], values[width + lane]) = ((a + b) % &m, (a + &m - b) * w % &m);
                }
                lanes.store(&|i| &entries[i * lanes.size()..], &Vec::from_iter(0..width), &mut residues);
                assert_eq!(residues, limbs(&values), "m = {m}, round {round}");
            }
        }
    }
}
