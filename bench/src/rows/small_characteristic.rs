//! Characteristic 2, 3 and 5, in units of one BLS12-381 pairing of blst.

use pairwright::{Curve, Kind, Result};

use super::random_pairs;
use crate::peers::blst_pairing;
use crate::timing::Target::{SpeedUp, Units};
use crate::timing::{job, row};

pub fn rows() -> Result<()> {
    for (name, target) in [("char2-239", 0.1), ("char3-97", 0.5), ("dl5-89", 15.0)] {
        let curve = Curve::named(name)?;
        let (p, q) = random_pairs(&curve, 1)?.remove(0);
        row(name, "blst", Units(target), job(|| curve.pair(&p, &q)), blst_pairing());
    }
    let curve = Curve::named("dl5-89")?;
    let (ate, r_ate) = (curve.pairing(Kind::Ate)?, curve.pairing(Kind::Optimal)?);
    let (d, e) = (
        curve.hash_to_point("alice", b"PAIRWRIGHT-BENCH")?,
        curve.hash_to_point("bob", b"PAIRWRIGHT-BENCH")?,
    );
    row(
        "dl5-89, single points",
        "blst",
        Units(3.0),
        job(|| r_ate.pair_single_points(&d, &e)),
        blst_pairing(),
    );
    row(
        "dl5-89, R-ate on single points, the paper's value",
        "ate",
        SpeedUp(1.0),
        job(|| r_ate.degenerate(&d, &e)),
        job(|| ate.degenerate(&d, &e)),
    );
    Ok(())
}
