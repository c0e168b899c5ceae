//! The time to find and set up a new curve, on all cores.

use std::time::Instant;

use pairwright::{Curve, Result, SearchOptions};

use crate::timing::limit_row;

pub fn rows() -> Result<()> {
    let secure = || SearchOptions::new().security(128);
    let requests = [
        ("bn", "128-bit security", secure()),
        ("bls12", "128-bit security", secure()),
        ("cocks-pinch", "k = 17 and a 192-bit r", SearchOptions::new().r_bits(192).k(17)),
    ];
    for (family, request, options) in requests {
        let mut slowest = 0f64;
        for seed in 1..=3 {
            let start = Instant::now();
            Curve::generate(family, &options.clone().seed(seed))?;
            slowest = slowest.max(start.elapsed().as_secs_f64());
        }
        limit_row(
            &format!("generate `{family}`, {request}, slowest of 3 seeds"),
            slowest * 1e3,
            "ms",
            5000.0,
        );
    }
    Ok(())
}
