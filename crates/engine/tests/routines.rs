//! Random routines against the same algorithm run on constants.

use num_bigint::BigUint;
use pairwright_engine::{Backend, Field, Job, Library, Recorder, Symbol};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

/// Mixes steps, work between them and selections. `digits` is given when running on constants.
fn algorithm(recorder: &Recorder, mut values: Vec<Symbol>, seed: u64, digits: Option<&[u8]>) -> Vec<Symbol> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    values.extend([Symbol::ZERO, Symbol::ONE, recorder.scale(1000, Symbol::ONE)]);
    for _ in 0..60 {
        let choice = rng.next_u32() as usize;
        let [a, b, c, d] =
            [(); 4].map(|()| values[values.len() - 1 - rng.next_u32() as usize % values.len().min(12)]);
        match choice % 7 {
            0 => values.push(recorder.add(a, recorder.scale((choice / 7 % 801) as i32 - 400, b))),
            1 => values.push(recorder.multiply(a, b)),
            2 => values.push(recorder.invert(a)),
            3 => {
                let (digit, table) = (choice / 7 % 2, [vec![a, b], vec![c, d], vec![d, a]]);
                values.extend(digits.map_or_else(
                    || recorder.select(digit, &table),
                    |digits| table[usize::from(digits[digit])].clone(),
                ));
            }
            kept => {
                let results = recorder.step("mix", kept, vec![vec![a, b], vec![c, d]], |x| {
                    let sum = recorder
                        .add(recorder.multiply(x[0][0], x[1][0]), recorder.multiply(x[0][1], x[1][1]));
                    let results =
                        [sum, recorder.scale(-3, x[1][1]), recorder.reduce(recorder.multiply(sum, sum))];
                    vec![results[..kept - 3].to_vec()]
                });
                values.extend(results.concat());
            }
        }
    }
    values.into_iter().step_by(5).collect()
}

#[test]
fn routines_agree_with_constants_alone_and_in_batches() {
    let primes = [
        BigUint::from(5u8),
        BigUint::from(1009u32),
        BigUint::from(u64::MAX - 58),
        (BigUint::from(1u8) << 521u32) - 1u8,
    ];
    for (p, backend) in primes.iter().flat_map(|p| Backend::supported().map(move |backend| (p, backend))) {
        let (field, library) = (Field::prime(p, backend, 1), Library::default());
        for seed in 0..40 {
            let recorder = Recorder::new(&field, &library);
            let routine = recorder.finish(&algorithm(
                &recorder,
                (0..4).map(|_| recorder.input()).collect(),
                seed,
                None,
            ));
            let cases: Vec<(Vec<BigUint>, [u8; 2])> = (0..5u8)
                .map(|i| {
                    (
                        (0..4u8).map(|j| BigUint::from(i * j).modpow(&(seed + 99).into(), p)).collect(),
                        [i % 3, i / 2],
                    )
                })
                .collect();
            let stored: Vec<Vec<u64>> = cases.iter().map(|(inputs, _)| field.encode(inputs)).collect();
            let jobs: Vec<Job> = stored
                .iter()
                .zip(&cases)
                .map(|(inputs, (_, digits))| Job { inputs: vec![inputs], digits })
                .collect();
            for ((inputs, digits), outputs) in cases.iter().zip(routine.run_batch(&jobs)) {
                let twin = Recorder::new(&field, &library);
                let expected =
                    algorithm(&twin, inputs.iter().map(|x| twin.constant(x)).collect(), seed, Some(digits));
                let expected: Vec<BigUint> =
                    expected.into_iter().map(|symbol| twin.value(symbol).unwrap()).collect();
                assert_eq!(field.decode(&outputs), expected, "p = {p}, {backend:?}, seed {seed}");
            }
        }
    }
}
