//! The engine against plain integers, from the recording of a program down to the kernels.

use std::sync::Arc;

use arbitrary::{Result, Unstructured};
use num_bigint::BigUint;
use pairwright_engine::{Backend, Field, Job, Library, Mode, Recorder, Symbol};
use pairwright_params::integers::is_prime;

/// A program reads and overwrites this many elements.
const REGISTERS: usize = 8;

/// A program runs this often on its own results, which need not be in canonical form.
const ROUNDS: usize = 3;

/// More than the lanes of any back end, so that a batch has a full part and a rest.
const JOBS: usize = 9;

#[derive(Clone, Copy)]
enum Operation {
    Invert,
    Reduce,
    TimesConstant,
    Scale(i16),
    AddMultiple(i16),
    AddProduct,
    Multiply,
}

/// An operation, with the register that it writes and the two that it may read.
type Instruction = (Operation, [usize; 3]);

/// Any program gives the same values on each back end, alone and in a batch, as on integers.
pub fn engine(data: &[u8]) -> bool {
    run(&mut Unstructured::new(data)).is_ok()
}

fn run(data: &mut Unstructured) -> Result<()> {
    let bits = data.int_in_range(2..=400)? * data.choose(&[1, 1, 1, 2])?;
    let mut p = integer(data, bits)?.max(3u8.into()) | BigUint::from(1u8);
    while !is_prime(&p) {
        p += 2u8;
    }
    let terms = *data.choose(&[1, 12, 500])?;
    let mut element = || Ok(integer(data, bits)? % &p);
    let (constant, inputs) = (element()?, (0..REGISTERS).map(|_| element()).collect::<Result<Vec<_>>>()?);
    let program: Vec<Instruction> =
        (0..data.len().min(1200) / 6).map(|_| instruction(data)).collect::<Result<_>>()?;

    let rotations = (0..JOBS).map(|i| [&inputs[i % REGISTERS..], &inputs[..i % REGISTERS]].concat());
    let jobs: Vec<Vec<BigUint>> = rotations.collect();
    let expected: Vec<_> =
        jobs.iter().map(|inputs| plainly(&p, &program, &constant, inputs.clone())).collect();
    for backend in Backend::supported().chain(Backend::EMULATED) {
        let field = Field::prime(&p, backend, terms);
        let routine = record(&field, &program, &constant);
        let stored: Vec<Vec<u64>> = jobs.iter().map(|inputs| field.encode(inputs)).collect();
        assert_eq!(field.decode(&routine.run(&[&stored[0]])), expected[0], "{backend:?}, p = {p}");
        let batch: Vec<Job> = stored.iter().map(|inputs| Job { inputs: vec![inputs], digits: &[] }).collect();
        let values: Vec<_> = routine.run_batch(&batch).iter().map(|outputs| field.decode(outputs)).collect();
        assert_eq!(values, expected, "{backend:?} in a batch, p = {p}");

        // A batch takes the kernels on digits only where they are faster, so here they are asked for.
        let mut outputs = vec![0; routine.output_words() / field.words() * field.row_words(Mode::Rows)];
        let rows = field.to_rows(Mode::Rows, &stored[0]);
        routine.with_frame(Mode::Rows, |frame| {
            frame.gather(0..REGISTERS, |_| &rows);
            frame.run();
            frame.scatter(0..expected[0].len(), &mut outputs, |_| 0);
        });
        let values = field.decode(&field.to_stored(Mode::Rows, &outputs));
        assert_eq!(values, expected[0], "{backend:?} on digits, p = {p}");
    }
    Ok(())
}

/// Inversions are rare, as they are in pairings, and slow on integers.
fn instruction(data: &mut Unstructured) -> Result<Instruction> {
    let (kind, registers, c): (u8, [u8; 3], i16) = data.arbitrary()?;
    let operation = match kind {
        0..16 => Operation::Reduce,
        16..32 => Operation::TimesConstant,
        32..48 => Operation::Scale(c),
        48..112 => Operation::AddMultiple(c >> 7),
        112..144 => Operation::AddMultiple(c.signum()),
        144..200 => Operation::AddProduct,
        200 | 201 => Operation::Invert,
        _ => Operation::Multiply,
    };
    Ok((operation, registers.map(|i| usize::from(i) % REGISTERS)))
}

/// An integer below 2^bits with a few free bytes, between long runs of zeros, of ones, or of neither.
fn integer(data: &mut Unstructured, bits: usize) -> Result<BigUint> {
    let (high, low): (u16, u16) = data.arbitrary()?;
    let top = BigUint::from(1u8) << bits;
    Ok(match data.int_in_range(0..=3)? {
        0 => low.into(),
        1 => &top - 1u8 - low % &top,
        2 => ((high * &top) >> 16) + low,
        _ => BigUint::from(u32::from(high) << 16 | u32::from(low)).pow(bits as u32 / 8 + 1),
    } % top)
}

fn plainly(p: &BigUint, program: &[Instruction], constant: &BigUint, mut x: Vec<BigUint>) -> Vec<BigUint> {
    for &(operation, [to, a, b]) in program.iter().cycle().take(ROUNDS * program.len()) {
        let scaled = |c: i16| c.unsigned_abs() * if c < 0 { p - &x[b] } else { x[b].clone() };
        x[to] = match operation {
            Operation::Invert => x[a].modinv(p).unwrap_or_default(),
            Operation::Reduce => x[a].clone(),
            Operation::TimesConstant => &x[a] * constant,
            Operation::Scale(c) => scaled(c),
            Operation::AddMultiple(c) => &x[a] + scaled(c),
            Operation::AddProduct => &x[to] + &x[a] * &x[b],
            Operation::Multiply => &x[a] * &x[b],
        } % p;
    }
    x
}

/// The first round is straight-line code, and the others share a step.
fn record(field: &Arc<Field>, program: &[Instruction], constant: &BigUint) -> pairwright_engine::Routine {
    let library = Library::default();
    let on = Recorder::new(field, &library);
    let round = |mut x: Vec<Symbol>| {
        for &(operation, [to, a, b]) in program {
            let scaled = |c: i16| on.scale(c.into(), x[b]);
            x[to] = match operation {
                Operation::Invert => on.invert(x[a]),
                Operation::Reduce => on.reduce(x[a]),
                Operation::TimesConstant => on.multiply(x[a], on.constant(constant)),
                Operation::Scale(c) => scaled(c),
                Operation::AddMultiple(c) => on.add(x[a], scaled(c)),
                Operation::AddProduct => on.add(x[to], on.multiply(x[a], x[b])),
                Operation::Multiply => on.multiply(x[a], x[b]),
            };
        }
        x
    };
    let first = vec![round((0..REGISTERS).map(|_| on.input()).collect())];
    let last = (1..ROUNDS).fold(first, |x, _| on.step("round", (), x, |x| vec![round(x.concat())]));
    on.finish(&last[0])
}
