//! The vector back end: formulas lowered to the residue-number-system kernels.

mod calls;
mod couples;
mod listing;
mod lower;
mod ranges;
mod schedule;

use std::sync::Arc;

use num_bigint::BigUint;
use pairwright_kernels::rns::{self, Basis, Converter, Layout, Tape, Unit};
use pairwright_kernels::secrets::reveal;

use crate::backend::{Arithmetic, Channel, Executable, Executor, Form, Lanes, Work};
use crate::formula::Formula;
pub use calls::{Call, Constant, Program, Value};
pub use listing::Listing;
pub use pairwright_kernels::rns::{Load, Term};
pub use ranges::Limits;

/// Beyond this many channels a batch outgrows the first-level cache, and gains nothing.
const MAX_BATCH_CHANNELS: usize = 11;

/// Additions cost as much as products here, so Karatsuba's method pays only on large blocks.
pub const KARATSUBA_FROM: usize = 12;

/// The vector arithmetic for an odd prime, sized for sums of `terms` products.
pub(crate) fn arithmetic(p: &BigUint, terms: usize, unit: Unit) -> Box<dyn Arithmetic> {
    rns::with_default_rounding(|| {
        let basis = Arc::new(Basis::new(p, terms));
        let converter = Arc::new(Converter::new(&basis, unit));
        let target = |layout| Target {
            p: p.clone(),
            basis: basis.clone(),
            converter: converter.clone(),
            layout: Arc::new(layout),
        };
        let batch = (basis.channels() <= MAX_BATCH_CHANNELS).then(|| target(Layout::batch(&basis, unit)));
        Box::new(Vector { spread: target(Layout::spread(&basis, unit)), batch })
    })
}

/// One layout of one basis.
struct Target {
    p: BigUint,
    basis: Arc<Basis>,
    converter: Arc<Converter>,
    layout: Arc<Layout>,
}

struct Vector {
    spread: Target,
    batch: Option<Target>,
}

impl Executor for Target {
    fn words(&self) -> usize {
        self.layout.words()
    }

    fn compile(&self, formula: &Formula) -> Box<dyn Executable> {
        Box::new(schedule::schedule(&lower::lower(formula, &self.p, &*self.basis), formula.inputs, self))
    }
}

impl Lanes for Target {
    fn width(&self) -> usize {
        self.layout.width()
    }

    fn price(&self, Work { count, reductions, .. }: Work) -> u64 {
        let n = self.basis.channels() as u64;
        (count.mul + count.square) * 4 * n + reductions * (3 * n + 15) * n
    }

    fn gather(&self, rows: &[&[u64]], slots: &[Option<usize>], frame: &mut [u64]) {
        self.layout.gather(rows, slots, frame);
    }

    fn scatter(&self, frame: &[u64], slots: &[usize], memory: &mut [u64], starts: &[usize]) {
        self.layout.scatter(frame, slots, memory, starts);
    }
}

impl Executor for Vector {
    fn words(&self) -> usize {
        self.spread.words()
    }

    fn compile(&self, formula: &Formula) -> Box<dyn Executable> {
        self.spread.compile(formula)
    }
}

impl Arithmetic for Vector {
    fn limbs(&self) -> usize {
        self.spread.converter.length()
    }

    fn store(&self, limbs: &[u64], stored: &mut [u64]) {
        self.spread.converter.store(limbs, stored);
    }

    fn load(&self, stored: &[u64], limbs: &mut [u64]) {
        self.spread.converter.load(stored, limbs);
    }

    fn is_zero(&self, stored: &[u64]) -> bool {
        self.spread.converter.is_zero(stored)
    }

    fn are_equal(&self, a: &[u64], b: &[u64]) -> Option<bool> {
        // The verdict shares its byte with the tag of the option, on which callers branch.
        Some(reveal(self.spread.converter.are_equal(a, b)))
    }

    fn form(&self) -> Form {
        let Target { p, basis, layout, .. } = &self.spread;
        let channel = |([modulus, scale], (position, _)): ([u64; 2], _)| Channel { modulus, scale, position };
        let channels = basis.primes_and_scales().into_iter().zip(layout.positions(0)).map(channel).collect();
        Form { factor: basis.montgomery_factor() % p, channels }
    }

    fn karatsuba_from(&self) -> usize {
        KARATSUBA_FROM
    }

    fn lanes(&self) -> Option<&dyn Lanes> {
        self.batch.as_ref().map(|batch| batch as &dyn Lanes)
    }
}

impl Executable for Tape {
    fn frame_words(&self) -> usize {
        Tape::frame_words(self)
    }

    fn run(&self, frame: &mut [u64]) {
        Tape::run(self, frame);
    }
}

#[cfg(test)]
mod tests {
    use pairwright_kernels::rns::Unit;
    use pairwright_needs::needs;

    use crate::plain::Residues;
    use crate::twin;

    /// Each size has its own number and width of primes, and the tightest fit just below a step.
    #[test]
    fn every_size_up_to_the_limit_has_a_basis() {
        use num_bigint::BigUint;
        use pairwright_kernels::rns::Basis;

        for bits in [3, 37, 38, 381, 382, 822, 823, 1700, 2048, 3000, 3800, 4096] {
            let p = (1u32..)
                .map(|i| (BigUint::from(1u8) << bits) - (2 * i - 1))
                .find(|p| p % 3u8 != BigUint::ZERO)
                .unwrap();
            for terms in [1, 512] {
                let basis = Basis::new(&p, terms);
                assert!(
                    basis.channels() <= (bits + 20usize).div_ceil(46) && basis.headroom() >= 2048.0,
                    "{bits} bits"
                );
            }
        }
    }

    fn agrees_with_big_integers(unit: Unit) {
        for (seed, p) in twin::primes().into_iter().enumerate() {
            twin::check(&*super::arithmetic(&p, 1, unit), &Residues(p.clone()), &p, &p, seed as u64);
        }
    }

    #[needs(avx2)]
    #[test]
    fn avx2_agrees_with_big_integers() {
        agrees_with_big_integers(Unit::Avx2);
    }

    #[needs(avx512)]
    #[test]
    fn avx512_agrees_with_big_integers() {
        agrees_with_big_integers(Unit::Avx512);
    }

    #[cfg(target_arch = "aarch64")]
    #[test]
    fn neon_agrees_with_big_integers() {
        agrees_with_big_integers(Unit::Neon);
    }

    #[test]
    fn two_emulated_lanes_agree_with_big_integers() {
        agrees_with_big_integers(Unit::Emulated2);
    }

    #[test]
    fn eight_emulated_lanes_agree_with_big_integers() {
        agrees_with_big_integers(Unit::Emulated8);
    }
}
