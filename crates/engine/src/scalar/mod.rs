//! The back end on 64-bit Montgomery kernels.
//!
//! A formula becomes a tape in three passes: [`merge`] joins sums, [`lower`] places reductions and
//! corrections by the bounds of [`range`], and [`emit`] orders the steps and gives them slots.

mod emit;
mod lower;
mod merge;
mod range;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::BigUint;
use pairwright_kernels::montgomery::{Modulus, Tape};

use crate::backend::{Arithmetic, Executable, Executor};
use crate::formula::Formula;
use range::Limits;

/// F_p for an odd prime of up to 4096 bits, on the mulx kernels if they are asked for and can run.
pub(crate) fn arithmetic(p: &BigUint, mulx: bool) -> Box<dyn Arithmetic> {
    Box::new(Scalar::new(p, mulx))
}

/// Stores x as an integer congruent to x R, below p or at most a sliver above: see [`Limits::stored`].
struct Scalar {
    p: BigUint,
    modulus: Arc<Modulus>,
    limits: Limits,
    r_inverse: BigUint,
    r_cubed: BigUint,
}

impl Scalar {
    fn new(p: &BigUint, mulx: bool) -> Self {
        let modulus = Arc::new(Modulus::new(p, mulx));
        let r = BigUint::from(1u32) << (64 * modulus.limbs().len());
        let r_inverse = r.modinv(p).expect("the modulus is odd");
        Self { p: p.clone(), modulus, limits: Limits::new(p, &r), r_inverse, r_cubed: r.pow(3) % p }
    }

    fn montgomery_form(&self, value: &BigUint) -> BigUint {
        (value << (64 * self.words())) % &self.p
    }
}

fn write_limbs(value: &BigUint, limbs: &mut [u64]) {
    limbs.fill(0);
    limbs.iter_mut().zip(value.iter_u64_digits()).for_each(|(limb, digit)| *limb = digit);
}

impl Executor for Scalar {
    fn words(&self) -> usize {
        self.modulus.limbs().len()
    }

    fn compile(&self, formula: &Formula) -> Box<dyn Executable> {
        let tape = emit::emit(&lower::lower(self, formula), &self.modulus);
        let slots = formula.inputs.max(formula.outputs.len());
        Box::new(Compiled { frame_words: tape.frame_words().max(slots * self.words()), tape })
    }
}

impl Arithmetic for Scalar {
    fn encode(&self, value: &BigUint, element: &mut [u64]) {
        write_limbs(&self.montgomery_form(value), element);
    }

    fn decode(&self, element: &[u64]) -> BigUint {
        let halves = element.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]);
        BigUint::new(halves.collect()) * &self.r_inverse % &self.p
    }

    fn is_zero(&self, element: &[u64]) -> bool {
        let pairs = element.iter().zip(self.modulus.limbs());
        let (from_zero, from_p) = pairs.fold((0, 0), |(a, b), (limb, p)| (a | limb, b | (limb ^ p)));
        std::hint::black_box(from_zero == 0) | std::hint::black_box(from_p == 0)
    }
}

struct Compiled {
    tape: Tape,
    frame_words: usize,
}

impl Executable for Compiled {
    fn frame_words(&self) -> usize {
        self.frame_words
    }

    fn run(&self, frame: &mut [u64]) {
        self.tape.run(frame);
    }
}
