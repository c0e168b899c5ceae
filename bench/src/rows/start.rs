//! The time from nothing to a first pairing. Curves share no state, so each load starts afresh.

use std::time::Instant;

use pairwright::{Curve, Gt, Result, catalogue};

use super::blst::FILE;
use crate::timing::{job, limit_row, race, skipped};

pub fn rows() -> Result<()> {
    let [best] = race([job(|| Curve::load(FILE).and_then(first_pairing))]);
    limit_row("load BLS12-381 and pair once", best / 1e3, "ms", 25.0);

    // The peak of this process means something only if nothing ran before.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    match status
        .split_once("VmHWM:")
        .and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<f64>().ok())
    {
        Some(kilobytes) => limit_row("the same, peak memory", kilobytes * 1024.0 / 1e6, "MB", 30.0),
        None => skipped("the same, peak memory", "needs Linux"),
    }

    let mut slowest = (0.0, "");
    for name in catalogue::names() {
        let start = Instant::now();
        first_pairing(Curve::named(name)?)?;
        let time = start.elapsed().as_secs_f64() * 1e3;
        slowest = if time > slowest.0 { (time, name) } else { slowest };
    }
    limit_row(&format!("the same for the slowest curve, {}", slowest.1), slowest.0, "ms", 1000.0);
    Ok(())
}

fn first_pairing(curve: Curve) -> Result<Gt> {
    curve.pair(&curve.g1().generator()?, &curve.g2().generator()?)
}
