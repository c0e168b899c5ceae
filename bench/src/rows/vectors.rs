//! Vectors, and whole protocols that are made of them.

use std::cell::RefCell;
use std::hint::black_box;
use std::process::Command;
use std::time::Duration;

use blst::{BLST_ERROR, blst_fp12, blst_fr, blst_p1, blst_scalar, min_pk, min_sig};
use pairwright::{Curve, Format, Group, Kind, Pairs, Result, Scalar, Vector};

use super::blst::FILE;
use super::codec::{DST, blst_hash};
use crate::peers::{Server, blst_pair, go_server};
use crate::timing::Target::{SpeedUp, Units};
use crate::timing::{Runner, each, job, limit_row, row, skipped};

const BATCH: usize = 2048;
const SIGNATURES: usize = 1024;

pub fn random_scalars(curve: &Curve, count: usize) -> Result<Vector<Scalar>> {
    curve.zr().vector((0..count).map(|_| curve.zr().random()).collect::<Result<Vec<_>>>()?)
}

pub fn batches() -> Result<()> {
    let curve = Curve::load(FILE)?;
    let (g1, g2, scalars) = (curve.g1(), curve.g2(), random_scalars(&curve, BATCH)?);
    let (a, b) = (g1.generator()?.multiples(&scalars, 1)?, g2.generator()?.multiples(&scalars, 1)?);
    let (p, q, messages) = (a.to_bytes(None, 1)?, b.to_bytes(None, 1)?, vec![[7; 32]; BATCH]);
    let mut from = blst_p1::default();
    // SAFETY, here and below: the pointers come from references, and the scalar has 32 bytes.
    unsafe { blst::blst_p1_from_affine(&mut from, &blst_pair(1).0) };
    let jobs = [
        (
            "decoding in G1",
            2.0,
            job(|| g1.vector_from_bytes(&p, None, 1).unwrap()),
            job(|| min_pk::PublicKey::key_validate(&p[..48]).unwrap()),
        ),
        (
            "decoding in G2",
            1.8,
            job(|| g2.vector_from_bytes(&q, None, 1).unwrap()),
            job(|| min_sig::PublicKey::key_validate(&q[..96]).unwrap()),
        ),
        (
            "hashing to G2",
            2.0,
            job(|| g2.hash_many(&messages, DST, 1).unwrap()),
            job(|| blst_hash(blst::blst_hash_to_g2, &messages[0], DST)),
        ),
        (
            "multiples in G1",
            2.0,
            job(|| a.multiply(&scalars, 1).unwrap()),
            job(|| unsafe { blst::blst_p1_mult(&mut blst_p1::default(), &from, [0x57; 32].as_ptr(), 255) }),
        ),
    ];
    let mut mcl = mcl_jobs().into_iter();
    for (name, target, mut ours, blst) in jobs {
        for (peer, theirs) in [("blst", blst)].into_iter().chain(mcl.next().map(|theirs| ("mcl", theirs))) {
            row(
                &format!("BLS12-381, {name}, each of {BATCH}"),
                peer,
                SpeedUp(target),
                each(BATCH, Box::new(&mut ours)),
                theirs,
            );
        }
    }
    let whole = a.to_bytes(Format::Uncompressed, 1)?;
    let trusted = each(BATCH, job(|| g1.vector_from_trusted_bytes(&whole, Format::Uncompressed, 1).unwrap()));
    row(
        &format!("BLS12-381, a trusted point of G1, each of {BATCH}"),
        "our checked decoding",
        Units(0.01),
        trusted,
        job(|| g1.from_bytes(&p[..48], None).unwrap()),
    );

    let (m, n) = (curve.zr().random()?, curve.zr().random()?);
    let (mut x, mut product) = (blst_fr::default(), blst_fr::default());
    unsafe { blst::blst_fr_from_uint64(&mut x, [3, 5, 7, 9].as_ptr()) };
    let theirs = job(|| (0..1000).for_each(|_| unsafe { blst::blst_fr_mul(&mut product, &x, &x) }));
    let ours = job(|| (0..1000).for_each(|_| drop(black_box(&m * &n))));
    row("BLS12-381, 1000 single products of scalars", "blst", SpeedUp(0.5), ours, theirs);
    Ok(())
}

/// The four batched jobs for one element, in their order. mcl's multiple takes variable time.
#[cfg(feature = "all-peers")]
fn mcl_jobs() -> Vec<Runner<'static>> {
    use mcl_rust::{CurveType, Fr, G1, G2};

    unsafe extern "C" {
        fn mclBn_verifyOrderG1(verify: i32);
        fn mclBn_verifyOrderG2(verify: i32);
        fn mclBn_setMapToMode(mode: i32) -> i32;
    }
    assert!(mcl_rust::init(CurveType::BLS12_381));
    // SAFETY: these only set flags of the library: subgroup tests on, and the hash of RFC 9380.
    unsafe {
        mclBn_verifyOrderG1(1);
        mclBn_verifyOrderG2(1);
        assert_eq!(mclBn_setMapToMode(5), 0);
    }
    let (mut p, mut q, mut n) = (G1::zero(), G2::zero(), Fr::zero());
    assert!(p.set_hash_of(b"P") && q.set_hash_of(b"Q") && n.set_hash_of(b"n"));
    let (p_bytes, q_bytes) = (p.serialize(), q.serialize());
    vec![
        job(move || assert!(G1::zero().deserialize(&p_bytes))),
        job(move || assert!(G2::zero().deserialize(&q_bytes))),
        job(move || assert!(q.set_hash_of(&[7; 32]))),
        job(move || G1::mul(&mut G1::zero(), &p, &n)),
    ]
}

#[cfg(not(feature = "all-peers"))]
fn mcl_jobs() -> Vec<Runner<'static>> {
    Vec::new()
}

/// Both sides decode and check every key and signature, and weigh them with 64 random bits.
pub fn signatures() -> Result<()> {
    let curve = Curve::load(FILE)?;
    let (g1, g2, zr, e) = (curve.g1(), curve.g2(), curve.zr(), curve.pairing(Kind::Optimal)?);
    let (secrets, generator) = (random_scalars(&curve, SIGNATURES)?, g1.generator()?);
    let messages: Vec<_> = (0..SIGNATURES).map(|i| i.to_be_bytes().repeat(4)).collect();
    let keys = generator.multiples(&secrets, 0)?.to_bytes(None, 0)?;
    let signatures = (&g2.hash_many(&messages, DST, 0)? * &secrets)?.to_bytes(None, 0)?;
    let random: Vec<[u8; 8]> = secrets.iter().map(|n| std::array::from_fn(|i| n.to_bytes()[8 + i])).collect();

    let ours = || -> Result<bool> {
        let (keys, signatures) =
            (g1.vector_from_bytes(&keys, None, 1)?, g2.vector_from_bytes(&signatures, None, 1)?);
        let weights = zr.vector(random.iter().map(|bytes| zr.reduce_bytes(bytes)))?;
        let pairs = Pairs::new(&keys.multiply_vartime(&weights, 1)?, &g2.hash_many(&messages, DST, 1)?)?;
        let last = e.miller_loop(&[(&-&generator, &g2.msm_vector_vartime(&signatures, &weights, 1)?)], 1)?;
        Ok(e.final_exponent(&(&pairs.miller_loop(&e, 1)? * &last)?)?.is_identity()
            && !keys.iter().any(|key| key.is_identity()))
    };
    let theirs = || {
        let keys: Vec<_> = keys.chunks(48).map(|key| min_pk::PublicKey::from_bytes(key).unwrap()).collect();
        let signatures: Vec<_> =
            signatures.chunks(96).map(|s| min_pk::Signature::from_bytes(s).unwrap()).collect();
        let weight =
            |bytes: &[u8; 8]| blst_scalar { b: std::array::from_fn(|i| *bytes.get(i).unwrap_or(&0)) };
        min_pk::Signature::verify_multiple_aggregate_signatures(
            &messages.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            DST,
            &keys.iter().collect::<Vec<_>>(),
            true,
            &signatures.iter().collect::<Vec<_>>(),
            true,
            &random.iter().map(weight).collect::<Vec<_>>(),
            64,
        )
    };
    let (ours, theirs) =
        (job(|| assert!(ours().unwrap())), job(|| assert_eq!(theirs(), BLST_ERROR::BLST_SUCCESS)));
    row("BLS12-381, 1024 signatures verified from bytes", "blst", SpeedUp(2.2), ours, theirs);
    Ok(())
}

pub fn against_gnark() -> Result<()> {
    let Some(mut server) = go_server() else {
        skipped("FFT and long products by gnark-crypto", "needs Go");
        return Ok(());
    };
    let curve = Curve::named("bn254")?;
    let (values, root) = (random_scalars(&curve, 1 << 16)?, curve.zr().root_of_unity(1 << 16)?);
    let theirs = server.runner(|times| format!("bn254-fft {times}"));
    row(
        "BN254, FFT of 65536 scalars",
        "gnark-crypto",
        SpeedUp(1.0),
        job(|| values.fft(&root, 1).unwrap()),
        theirs,
    );

    let random = |group: Group| group.generator()?.multiples(&random_scalars(&curve, 4096)?, 0);
    let (e, pairs) = (curve.pairing(Kind::Optimal)?, Pairs::new(&random(curve.g1())?, &random(curve.g2())?)?);
    let theirs = server.runner(|times| format!("bn254-product {times}"));
    row(
        "BN254, a product of 4096 pairings",
        "gnark-crypto",
        SpeedUp(2.8),
        job(|| pairs.product(&e, 1).unwrap()),
        theirs,
    );
    Ok(())
}

/// The targets are a quarter of the times on big integers.
pub fn comparisons() -> Result<()> {
    let curve = Curve::load(FILE)?;
    let g = curve.pair(&curve.g1().random()?, &curve.g2().random()?)?;
    let (p, q) = blst_pair(1);
    let (same, theirs) = (g.clone(), blst_fp12::miller_loop(&q, &p).final_exp());
    let equal = job(|| assert!(*black_box(&theirs) == theirs));
    row("BLS12-381, `==` in GT", "blst", Units(22.0), job(|| assert!(g == same)), equal);
    row(
        "BLS12-381, `to_bytes` in GT",
        "blst",
        Units(3.75),
        job(|| g.to_bytes(None)),
        job(|| theirs.to_bendian()),
    );
    Ok(())
}

/// The growth of the process's peak of memory, which only Linux tells, and of the time.
pub fn long_vectors() -> Result<()> {
    let kibibytes = |key: &str| -> Option<f64> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        status.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
    };
    let curve = Curve::load(FILE)?;
    let keys = curve.g1().generator()?.multiples(&random_scalars(&curve, 1000)?, 0)?;
    let bytes = keys.to_bytes(Format::Uncompressed, 0)?.repeat(1000);
    let load = |bytes| curve.g1().vector_from_trusted_bytes(bytes, Format::Uncompressed, 1).unwrap();
    // Writing 5 resets the peak.
    let before = std::fs::write("/proc/self/clear_refs", "5").ok().and(kibibytes("VmRSS:"));
    drop(black_box(load(&bytes)));
    match before.zip(kibibytes("VmHWM:")) {
        Some((before, peak)) => {
            limit_row("BLS12-381, 10^6 points of G1 in a vector", (peak - before) * 1024e-6, "MB", 300.0)
        }
        None => skipped("the memory of a long vector", "needs Linux"),
    }
    let (long, short) = (each(10, job(|| load(&bytes))), job(|| load(&bytes[..bytes.len() / 10])));
    row("BLS12-381, a tenth of loading 10^6 trusted points", "our loading of 10^5", Units(1.3), long, short);
    Ok(())
}

pub fn blobs() -> Result<()> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/blobs.py");
    let Some(server) = Server::start(Command::new("python3").arg(script), "ours verify 1").map(RefCell::new)
    else {
        skipped("blobs from Python", "needs the package and ckzg installed");
        return Ok(());
    };
    for (name, task, target) in [("commitment and proof", "prove", 2.0), ("verification", "verify", 1.2)] {
        let [ours, theirs] = ["ours", "ckzg"].map(|side| -> Runner {
            let server = &server;
            Box::new(move |times| {
                Duration::from_nanos(
                    server.borrow_mut().ask(&format!("{side} {task} {times}")).expect("it answers"),
                )
            })
        });
        row(&format!("a blob's {name}, from Python"), "ckzg", SpeedUp(target), ours, theirs);
    }
    Ok(())
}
