//! One BLS12-381 pairing between two calls of `mark`, for `arm.py` to trace. The argument `blst` picks the peer.

use std::hint::black_box;

use blst::{blst_fp12, blst_p1_affine_generator, blst_p2_affine_generator};
use pairwright::{Curve, Result};

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn mark() {
    // SAFETY: the assembly is empty.
    unsafe { std::arch::asm!("") };
}

/// The first run records and compiles, so the second is traced.
fn trace<T>(work: impl Fn() -> T) {
    black_box(work());
    mark();
    black_box(work());
    mark();
}

fn main() -> Result<()> {
    if std::env::args().any(|word| word == "blst") {
        // SAFETY: the generators are constants of the library.
        let (p, q) = unsafe { (&*blst_p1_affine_generator(), &*blst_p2_affine_generator()) };
        trace(|| blst_fp12::miller_loop(q, p).final_exp());
    } else {
        let curve = Curve::named("bls12-381")?;
        let (p, q) = (curve.g1().random()?, curve.g2().random()?);
        trace(|| curve.pair(&p, &q));
    }
    Ok(())
}
