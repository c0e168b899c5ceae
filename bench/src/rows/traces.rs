//! A trace from two x-coordinates, against two square roots and the fastest pairing. The arguments
//! are checked beforehand on both sides.

use pairwright::{Curve, Kind, Result};

use crate::timing::{Target, job, row};

pub fn rows() -> Result<()> {
    let curve = Curve::named("galbraith-lin-e1")?;
    let e = curve.pairing(Kind::Optimal)?;
    let (p, q) = (curve.g1().random()?.x_only()?, curve.g2().random()?.x_only()?);
    assert_eq!(e.trace(&p, &q)?, e.pair(&p.lift(), &q.lift())?.trace()?);
    row(
        "trace from x-coordinates, galbraith-lin-e1",
        "our square roots and pairing",
        Target::Units(0.9),
        job(|| e.trace(&p, &q)),
        job(|| e.pair(&p.lift(), &q.lift())),
    );
    Ok(())
}
