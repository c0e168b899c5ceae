//! Dickman's function: rho(u) is the chance that a number N has no prime factor above N^(1/u).

use std::sync::LazyLock;

/// Table entries for each unit of u.
const STEPS: usize = 32;
const LAST: usize = 96 * STEPS;

/// log2 rho, from u rho(u) = the integral of rho over \[u - 1, u\], by the trapezoid rule.
static TABLE: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let mut rho = vec![1.0; STEPS + 1];
    for i in STEPS + 1..=LAST {
        let inner: f64 = rho[i + 1 - STEPS..].iter().sum();
        rho.push((rho[i - STEPS] / 2.0 + inner) / (i as f64 - 0.5));
    }
    rho.into_iter().map(f64::log2).collect()
});

/// log2 rho(u), interpolated.
pub(super) fn log2_rho(u: f64) -> f64 {
    let place = u.max(0.0) * STEPS as f64;
    let i = (place as usize).min(LAST - 1);
    TABLE[i] + (TABLE[i + 1] - TABLE[i]) * (place - i as f64)
}

#[test]
fn values_are_the_tabulated_ones() {
    for (u, rho) in
        [(0.5, 1.0), (2.0, 1.0 - 2f64.ln()), (5.0, 3.547e-4), (10.0, 2.770e-11), (20.0, 2.462e-29)]
    {
        assert!((log2_rho(u) - f64::log2(rho)).abs() < 0.1, "rho({u})");
    }
}
