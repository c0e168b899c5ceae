//! BLS signatures with aggregation, as Ethereum uses them.

use pairwright::{Curve, Kind, Point, Result, Scalar};

const DST: &[u8] = b"BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";

fn sign(secret: &Scalar, message: &str) -> Result<Point> {
    &secret.curve().g2().hash(message, DST)? * secret
}

/// Whether a signature is the sum of each key's signature on its message.
fn verify(curve: &Curve, signed: &[(Point, &str)], signature: &[u8]) -> Result<bool> {
    if signed.is_empty() || signed.iter().any(|(key, _)| key.is_identity()) {
        return Ok(false);
    }
    let (minus_p, signature) = (-&curve.g1().generator()?, curve.g2().from_bytes(signature, None)?);
    let hashes =
        signed.iter().map(|&(_, message)| curve.g2().hash(message, DST)).collect::<Result<Vec<_>>>()?;
    let pairs = signed.iter().map(|(key, _)| key).zip(&hashes).chain([(&minus_p, &signature)]);
    curve.pairing(Kind::Optimal)?.check(&pairs.collect::<Vec<_>>(), 0)
}

fn main() -> Result<()> {
    let curve = Curve::named("bls12-381")?;
    let (mut signed, mut aggregate) = (Vec::new(), curve.g2().identity());
    for message in ["one", "two", "three"] {
        let secret = curve.zr().random()?;
        signed.push(((&curve.g1().generator()? * &secret)?, message));
        aggregate = (&aggregate + &sign(&secret, message)?)?;
    }
    let signature = aggregate.to_bytes(None)?;
    assert!(verify(&curve, &signed, &signature)? && !verify(&curve, &signed[1..], &signature)?);
    println!("three signatures in {} bytes", signature.len());
    Ok(())
}
