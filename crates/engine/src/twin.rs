//! Checks a back end against plain big-integer arithmetic, on random formulas and skewed inputs.

mod formulas;

use std::sync::Arc;

use num_bigint::BigUint;
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use crate::backend::{Arithmetic, Executable, Lanes, to_limbs};
use crate::field::Field;
use crate::formula::{Formula, Node};
use crate::link::{Action, Call};
use crate::placement::Placement;
use crate::plain::{Plain, Residues};
use crate::program::Program;
use crate::routine::Routine;

/// How often a formula runs on its own outputs, which need not be in canonical form.
const ROUNDS: usize = 3;

/// Primes in increasing order: tiny ones, dense ones, and those on either side of a limb boundary.
pub fn primes() -> Vec<BigUint> {
    let two = |exponent: u32| BigUint::from(2u32).pow(exponent);
    let tiny = [5u32, 7, 251].map(BigUint::from);
    let below = [
        (47, 115),
        (48, 59),
        (49, 81),
        (61, 1),
        (62, 57),
        (63, 25),
        (64, 59),
        (128, 159),
        (224, 63),
        (255, 19),
        (256, 189),
        (384, 317),
        (512, 569),
        (575, 1057),
        (620, 15),
        (700, 1113),
        (800, 105),
        (900, 207),
        (1024, 105),
        (1250, 597),
        (4096, 2549),
    ]
    .map(|(bits, gap): (_, u32)| two(bits) - gap);
    let above = [(47, 5), (48, 21), (64, 13), (128, 51), (256, 297), (384, 231)]
        .map(|(bits, gap): (_, u32)| two(bits) + gap);
    // These have 159, 254, 317, 381, 444, 509, 634, 761 and 2048 bits.
    let dense = [
        (100, 148),
        (160, 112),
        (200, 268),
        (240, 158),
        (280, 106),
        (321, 1388),
        (400, 158),
        (480, 326),
        (1292, 1442),
    ]
    .map(|(exponent, gap): (_, u32)| BigUint::from(3u32).pow(exponent) + gap);
    let mut primes = [&tiny[..], &below, &above, &dense].concat();
    primes.sort();
    primes
}

/// A sample formula as a routine, with the inputs and the right outputs of some jobs.
pub struct Case {
    /// What kind of formula it is.
    pub name: &'static str,
    /// The routine.
    pub routine: Routine,
    /// The integers of one job after another.
    pub inputs: Vec<BigUint>,
    /// Likewise.
    pub outputs: Vec<BigUint>,
}

/// The samples that have inputs and outputs, for an executor of whole routines over a prime field.
pub fn cases(field: &Arc<Field>, jobs: usize, seed: u64) -> Vec<Case> {
    let (mut dice, p) = (Dice::new(seed), field.p());
    let mut samples = formulas::samples(&mut dice, p, false);
    samples.retain(|(_, formula)| formula.inputs > 0 && !formula.outputs.is_empty());
    let case = |(name, formula): (&'static str, Formula)| {
        let inputs: Vec<BigUint> = (0..jobs * formula.inputs).map(|_| dice.element(p)).collect();
        let outputs =
            inputs.chunks(formula.inputs).flat_map(|x| evaluate(&formula, field.plain(), p, x)).collect();
        let (first, end) = (formula.inputs as u32, (formula.inputs + formula.outputs.len()) as u32);
        let action = Action::Run(Arc::new(Program::new(name, formula, Default::default())));
        let call = [Call { action, at: 0, inputs: (0..first).collect(), outputs: (first..end).collect() }];
        let placement = Placement::new(&call[0].inputs, &call, &call[0].outputs);
        Case { name, routine: Routine::new(field.clone(), placement, Default::default()), inputs, outputs }
    };
    samples.into_iter().map(case).collect()
}

/// The outputs of a formula over a field of characteristic `p`.
pub(crate) fn evaluate(
    formula: &Formula,
    plain: &dyn Plain,
    p: &BigUint,
    inputs: &[BigUint],
) -> Vec<BigUint> {
    let mut values: Vec<BigUint> = Vec::with_capacity(formula.nodes.len());
    for node in &formula.nodes {
        values.push(match *node {
            Node::Input(position) => inputs[position].clone(),
            Node::Constant(ref value) => value.clone(),
            Node::Sum(ref terms) => terms.iter().fold(BigUint::ZERO, |sum, &(coefficient, id)| {
                let term = plain.multiply(&(BigUint::from(coefficient.unsigned_abs()) % p), &values[id]);
                if coefficient < 0 { plain.subtract(&sum, &term) } else { plain.add(&sum, &term) }
            }),
            Node::Product(a, b) => plain.multiply(&values[a], &values[b]),
            Node::Reduced(a) => values[a].clone(),
            Node::Inverse(a) => plain.invert(&values[a]),
            Node::Frobenius(a) => plain.power(&values[a], p),
        });
    }
    formula.outputs.iter().map(|&id| values[id].clone()).collect()
}

/// A seeded source of choices.
pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn words(&mut self, count: usize) -> Vec<u64> {
        (0..count).map(|_| self.0.next_u64()).collect()
    }

    /// An integer below `q` that is likely to provoke carries.
    pub fn element(&mut self, q: &BigUint) -> BigUint {
        let limbs = q.iter_u64_digits().len();
        let integer = |limbs: Vec<u64>| limbs.iter().fold(BigUint::ZERO, |sum, &limb| (sum << 64) + limb);
        let value = match self.below(10) {
            0 => BigUint::from(self.below(2)),
            1 => q - 1u32,
            2 => (q >> 1) + self.below(2),
            3 | 4 => {
                let mut bit = self.below(2) == 0;
                (0..q.bits()).fold(BigUint::ZERO, |mut runs, position| {
                    bit ^= self.below(48) == 0;
                    runs.set_bit(position, bit);
                    runs
                })
            }
            5 => integer((0..limbs).map(|_| self.pick(&[0, 1, 1 << 63, u64::MAX >> 1, u64::MAX])).collect()),
            _ => integer(self.words(limbs + 1)),
        };
        value % q
    }
}

/// Panics unless every executor of `arithmetic` agrees with `plain`, the field of `q` elements.
pub(crate) fn check(arithmetic: &dyn Arithmetic, plain: &dyn Plain, p: &BigUint, q: &BigUint, seed: u64) {
    let mut twins = Twins { arithmetic, plain, p, q, seed, dice: Dice::new(seed) };
    twins.compare(&vec![0; arithmetic.words()], &BigUint::ZERO, "all-zero words");
    twins.check_conversions();
    for (name, formula) in formulas::samples(&mut twins.dice, q, p != q) {
        twins.check(name, &formula, &*arithmetic.compile(&formula), None);
        if let Some(lanes) = arithmetic.lanes() {
            twins.check(name, &formula, &*lanes.compile(&formula), Some(lanes));
        }
    }
}

/// Likewise for other lanes that take the stored elements of an arithmetic modulo p.
pub(crate) fn check_lanes(arithmetic: &dyn Arithmetic, lanes: &dyn Lanes, p: &BigUint, seed: u64) {
    let mut twins = Twins { arithmetic, plain: &Residues(p.clone()), p, q: p, seed, dice: Dice::new(seed) };
    for (name, formula) in formulas::samples(&mut twins.dice, p, false) {
        twins.check(name, &formula, &*lanes.compile(&formula), Some(lanes));
    }
}

struct Twins<'a> {
    arithmetic: &'a dyn Arithmetic,
    plain: &'a dyn Plain,
    p: &'a BigUint,
    q: &'a BigUint,
    seed: u64,
    dice: Dice,
}

/// An element as the back end stores it, beside the value that it should have.
type Pair = (Vec<u64>, BigUint);

impl Twins<'_> {
    /// Converts several elements at once, into memory that holds random words.
    fn check_conversions(&mut self) {
        let (arithmetic, words) = (self.arithmetic, self.arithmetic.words());
        assert_eq!(arithmetic.limbs(), (self.q - 1u8).iter_u64_digits().len());
        for count in [0, 1, 2, 3, 17] {
            let values: Vec<_> = (0..count).map(|_| self.dice.element(self.q)).collect();
            let limbs: Vec<_> = values.iter().flat_map(|value| to_limbs(value, arithmetic.limbs())).collect();
            let (mut stored, mut loaded) = (self.dice.words(count * words), self.dice.words(limbs.len()));
            arithmetic.store(&limbs, &mut stored);
            stored
                .chunks(words)
                .zip(&values)
                .for_each(|(element, value)| self.compare(element, value, "store"));
            arithmetic.load(&stored, &mut loaded);
            assert_eq!(loaded, limbs, "q = {}", self.q);
            assert_eq!(arithmetic.is_zero(&stored), limbs.iter().all(|&limb| limb == 0), "q = {}", self.q);
        }
    }

    fn check(
        &mut self,
        name: &str,
        formula: &Formula,
        executable: &dyn Executable,
        lanes: Option<&dyn Lanes>,
    ) {
        let (count, words) =
            lanes.map_or((1, self.arithmetic.words()), |lanes| (lanes.width(), lanes.words()));
        let slots = formula.inputs.max(formula.outputs.len());
        assert!(executable.frame_words() >= slots * words, "{name}: the frame is too short for its slots");
        let mut calls: Vec<Vec<Pair>> = (0..count).map(|_| self.inputs(formula.inputs)).collect();
        for round in 0..ROUNDS {
            let mut frame = self.dice.words(executable.frame_words());
            for (j, slot) in frame.chunks_mut(words).take(formula.inputs).enumerate() {
                match lanes {
                    Some(lanes) => lanes.gather(
                        &Vec::from_iter(calls.iter().map(|call| &call[j].0[..])),
                        &[Some(0)],
                        slot,
                    ),
                    None => slot.copy_from_slice(&calls[0][j].0),
                }
            }
            executable.run(&mut frame);
            for (lane, inputs) in calls.iter_mut().enumerate() {
                let values: Vec<_> = inputs.iter().map(|input| input.1.clone()).collect();
                let mut expected = evaluate(formula, self.plain, self.p, &values);
                expected.extend(values.into_iter().skip(formula.outputs.len()));
                for (j, (value, slot)) in expected.into_iter().zip(frame.chunks(words)).enumerate() {
                    let size = self.arithmetic.words();
                    let mut elements = self.dice.words(count * size);
                    match lanes {
                        Some(lanes) => lanes.scatter(
                            slot,
                            &[0],
                            &mut elements,
                            &Vec::from_iter((0..count).map(|lane| lane * size)),
                        ),
                        None => elements.copy_from_slice(slot),
                    }
                    let element = elements[lane * size..][..size].to_vec();
                    let place = format!("{name}, round {round}, slot {j}, lane {lane} of {count}");
                    self.compare(&element, &value, &place);
                    if let Some(input) = inputs.get_mut(j) {
                        *input = (element, value);
                    }
                }
            }
        }
    }

    /// Sometimes all inputs are equal, so that they reach their bounds together.
    fn inputs(&mut self, count: usize) -> Vec<Pair> {
        let common = (self.dice.below(4) == 0).then(|| self.dice.element(self.q));
        let input = |_| {
            let value = common.clone().unwrap_or_else(|| self.dice.element(self.q));
            let mut element = self.dice.words(self.arithmetic.words());
            self.arithmetic.encode(&value, &mut element);
            (element, value)
        };
        (0..count).map(input).collect()
    }

    fn compare(&self, element: &[u64], value: &BigUint, place: &str) {
        let (q, seed) = (self.q, self.seed);
        assert_eq!(self.arithmetic.decode(element), *value, "{place}, q = {q}, seed {seed}");
        let zero = *value == BigUint::ZERO;
        assert_eq!(self.arithmetic.is_zero(element), zero, "is_zero: {place}, q = {q}, seed {seed}");
        for (other, is_equal) in [(value.clone(), true), ((value + 1u8) % q, false)] {
            let mut stored = vec![0; element.len()];
            self.arithmetic.encode(&other, &mut stored);
            assert_ne!(
                self.arithmetic.are_equal(element, &stored),
                Some(!is_equal),
                "{place}, q = {q}, seed {seed}"
            );
        }
    }
}
