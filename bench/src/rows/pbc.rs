//! PBC's values on PBC's parameter files, in units of one pairing of blst on BLS12-381.

use std::path::PathBuf;

use pairwright::{Convention, Curve, Options, Result};

use super::random_pairs;
use crate::peers::blst_pairing;
use crate::timing::Target::Units;
use crate::timing::{job, row, skipped};

pub fn rows() -> Result<()> {
    let Some(public) = std::env::var_os("PAIRWRIGHT_PUBLIC").map(PathBuf::from) else {
        skipped("PBC's parameter files", "needs PAIRWRIGHT_PUBLIC");
        return Ok(());
    };
    for (name, target) in [("a", 0.4), ("a1", 12.0), ("d224", 0.6), ("f", 0.5), ("g149", 0.7)] {
        let curve = Curve::load(public.join(format!("pbc-params/{name}.param")))?;
        let e = curve.pairing(Options::default().convention(Convention::Pbc))?;
        let (p, q) = random_pairs(&curve, 1)?.remove(0);
        let label = format!("{name}.param, PBC's value");
        row(&label, "blst, BLS12-381", Units(target), job(|| e.pair(&p, &q)), blst_pairing());
    }
    Ok(())
}
