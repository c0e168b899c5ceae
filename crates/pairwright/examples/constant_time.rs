//! Runs the constant-time operations on secrets that valgrind takes for undefined memory, so that it
//! reports every branch and address that depends on them. `scripts/constant-time` runs this.
//!
//! The arguments name curves. With `--leak` first, it takes a variable-time path, which must be reported.

use std::hint::black_box;

use pairwright::{Curve, Result, Scalar};
use pairwright_kernels::secrets::conceal;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let leaks = arguments.first().is_some_and(|first| first == "--leak");
    for name in &arguments[usize::from(leaks)..] {
        let curve = Curve::named(name)?;
        if leaks {
            black_box(curve.g1().msm_vartime(&[&curve.g1().generator()?], &[secret(&curve, 1)], 1)?);
        } else {
            check(&curve)?;
        }
        println!("{name} on {}", curve.backend().name());
    }
    Ok(())
}

fn secret(curve: &Curve, seed: u8) -> Scalar {
    let mut bytes: Vec<u8> = (1..=200u8).map(|i| i.wrapping_mul(i) ^ seed).collect();
    conceal(&mut bytes);
    curve.zr().reduce_bytes(&bytes)
}

fn check(curve: &Curve) -> Result<()> {
    let (a, b) = (secret(curve, 1), secret(curve, 2));
    let c = (&(&(&a * &b)? + &-&a)? - &b.invert()?.power(&5.into())?)?;
    black_box(curve.zr().from_bytes(&c.to_bytes())? == a);

    // Whatever is computed from a secret is a secret, so these points and their pairing are too.
    let [p, q] = [curve.g1(), curve.g2()].map(|group| {
        let x = (&group.generator()? * &a)?;
        &(&x * &b)? - &(&x.precompute() * &c)?
    });
    let (p, q) = (p?, q?);
    let g = curve.pair(&p, &q)?;
    black_box((&g.raise(&a)? / &g.precompute().raise(&b)?)? == g);

    let (e, pairs) = (curve.pairing(pairwright::Kind::Optimal)?, [(&p, &q); 5]);
    black_box((e.many(&pairs, 1)?, e.product(&pairs, 1)?, e.check(&pairs, 1)?));
    Ok(())
}
