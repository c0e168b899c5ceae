//! Genus 2 over a prime field, in units of one BLS12-381 pairing of blst.

use pairwright::{Curve, Kind, Result};

use super::random_pairs;
use crate::peers::blst_pairing;
use crate::timing::Target::Units;
use crate::timing::{job, row};

pub fn rows() -> Result<()> {
    let curve = Curve::named("genus2-160")?;
    let (e, (p, q)) = (curve.pairing(Kind::Optimal)?, random_pairs(&curve, 1)?.remove(0));
    let x = curve.hash_to_point("alice", b"PAIRWRIGHT-BENCH")?;
    row("genus2-160", "blst", Units(0.8), job(|| e.pair(&p, &q)), blst_pairing());
    row(
        "genus2-160, at a single point",
        "blst",
        Units(0.6),
        job(|| e.pair_points(&p, &[&x])),
        blst_pairing(),
    );
    Ok(())
}
