//! Pairings on BLS12-381, loaded from its file, against blst.

use blst::blst_fp12;
use pairwright::{Backend, Curve, Description, Kind, Result};

use super::{borrowed, random_pairs};
use crate::peers::{blst_pair, blst_pairing};
use crate::timing::Target::SpeedUp;
use crate::timing::{each, job, row, skipped};

pub const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/params/curves/bls12-381.toml");

pub fn pairings() -> Result<()> {
    let curve = Curve::load(FILE)?;
    let (e, pairs) = (curve.pairing(Kind::Optimal)?, random_pairs(&curve, 64)?);
    let pairs = borrowed(&pairs);
    let (p, q): (Vec<_>, Vec<_>) = (0..64).map(blst_pair).unzip();
    let product = |n: usize| blst_fp12::miller_loop_n(&q[..n], &p[..n]).final_exp();

    row(
        "BLS12-381, one pairing",
        "blst",
        SpeedUp(if curve.backend() == Backend::Avx512 { 3.3 } else { 2.9 }),
        job(|| e.pair(pairs[0].0, pairs[0].1)),
        blst_pairing(),
    );
    row(
        "BLS12-381, `many`, each",
        "blst",
        SpeedUp(3.1),
        each(8, job(|| e.many(&pairs[..8], 1))),
        blst_pairing(),
    );
    let check = job(|| product(2) == blst_fp12::default());
    row("BLS12-381, check of 2 pairs", "blst", SpeedUp(1.8), job(|| e.check(&pairs[..2], 1)), check);
    row("BLS12-381, product of 64", "blst", SpeedUp(2.2), job(|| e.product(&pairs, 1)), job(|| product(64)));
    Ok(())
}

pub fn scalar() -> Result<()> {
    let name = "BLS12-381, mulx back end";
    match Curve::with_backend(Description::load(FILE)?, Backend::Mulx) {
        Ok(curve) => {
            let (p, q) = random_pairs(&curve, 1)?.remove(0);
            row(name, "blst", SpeedUp(0.85), job(|| curve.pair(&p, &q)), blst_pairing());
        }
        Err(error) => skipped(name, &error.to_string()),
    }
    Ok(())
}

pub fn threads() -> Result<()> {
    let curve = Curve::load(FILE)?;
    let (e, pairs) = (curve.pairing(Kind::Optimal)?, random_pairs(&curve, 512)?);
    let pairs = borrowed(&pairs);
    row(
        "`many` of 512, two threads",
        "one thread",
        SpeedUp(1.8),
        job(|| e.many(&pairs, 2)),
        job(|| e.many(&pairs, 1)),
    );
    row(
        "`product` of 512, two threads",
        "one thread",
        SpeedUp(1.8),
        job(|| e.product(&pairs, 2)),
        job(|| e.product(&pairs, 1)),
    );
    Ok(())
}
