//! A finished algorithm: a list of programs and the copies between them.
//!
//! All programs work in one *window* of slots, which takes a program's inputs and holds its outputs
//! afterwards. A value that is needed in another place or at a later time gets a *home* slot.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use pairwright_kernels::rns::with_default_rounding;
use pairwright_kernels::select::select;
use rustc_hash::FxHashMap;

use crate::Field;
use crate::backend::{Executor, Lanes};
use crate::graph::Index;
use crate::link::{Action, Call};
use crate::program::{Count, Program, Tally};

enum Instruction {
    Load(Span),
    Store(Span),
    Run(Arc<Program>),
    Select { digit: usize, candidates: Vec<usize>, home: usize },
}

/// Consecutive slots of the window, and the consecutive homes that they are copied from or to.
#[derive(Clone, Copy)]
struct Span {
    window: usize,
    home: usize,
    length: usize,
}

/// A branch-free algorithm on stored elements. It may run on many threads at once.
pub struct Routine {
    field: Arc<Field>,
    instructions: Vec<Instruction>,
    /// Input j starts in home j.
    inputs: usize,
    outputs: Vec<usize>,
    homes: usize,
    tally: Tally,
    /// The words of scratch space for each executor, known once the programs are compiled.
    scratch: [OnceLock<usize>; 2],
}

/// The arguments of one run.
#[derive(Clone, Default)]
pub struct Job<'a> {
    /// Lists of stored elements, which together are the routine's inputs.
    pub inputs: Vec<&'a [u64]>,
    /// The secret digits that [`Recorder::select`](crate::Recorder::select) refers to.
    pub digits: &'a [u8],
}

/// One program of a routine, for [`Routine::steps`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepCount {
    /// The name under which it was recorded. Programs for other sparsity may share it.
    pub name: &'static str,
    /// How often it runs.
    pub times: u64,
    /// The base-field operations of one run.
    pub count: Count,
    /// The extension-field operations of one run.
    pub tally: Tally,
}

impl Routine {
    pub(crate) fn new(
        field: Arc<Field>,
        inputs: &[Index],
        calls: &[Call],
        outputs: &[Index],
        tally: Tally,
    ) -> Self {
        // First find which inputs of each call are not in the window already.
        let (mut window, mut last_read) = (Vec::new(), FxHashMap::default());
        let mut reads: Vec<Vec<(usize, Index)>> = Vec::with_capacity(calls.len());
        for (time, call) in calls.iter().enumerate() {
            let runs = matches!(call.action, Action::Run(_));
            let missing = call
                .inputs
                .iter()
                .copied()
                .enumerate()
                .filter(|(at, value)| !runs || window.get(*at) != Some(value));
            reads.push(missing.collect());
            last_read.extend(reads[time].iter().map(|&(_, value)| (value, time)));
            if runs {
                window =
                    call.outputs.iter().chain(call.inputs.iter().skip(call.outputs.len())).copied().collect();
            }
        }
        last_read.extend(outputs.iter().map(|&value| (value, calls.len())));

        let mut homes = Homes::default();
        inputs.iter().for_each(|&value| _ = homes.allocate(value));
        let mut instructions = Vec::new();
        for (time, (call, reads)) in calls.iter().zip(&reads).enumerate() {
            let expired = || reads.iter().map(|read| read.1).filter(|value| last_read[value] == time);
            let kept = call.outputs.iter().enumerate().filter(|(_, value)| last_read.contains_key(value));
            match call.action {
                Action::Run(ref program) => {
                    instructions.extend(
                        spans(reads.iter().map(|(at, value)| (*at, homes.of[value]))).map(Instruction::Load),
                    );
                    expired().for_each(|value| homes.release(value));
                    instructions.push(Instruction::Run(program.clone()));
                    instructions.extend(
                        spans(kept.map(|(at, &value)| (at, homes.allocate(value)))).map(Instruction::Store),
                    );
                }
                Action::Select { digit } => {
                    let entries = call.inputs.len() / call.outputs.len();
                    for (at, &value) in kept {
                        let candidates = call.inputs[at * entries..][..entries]
                            .iter()
                            .map(|value| homes.of[value])
                            .collect();
                        instructions.push(Instruction::Select {
                            digit,
                            candidates,
                            home: homes.allocate(value),
                        });
                    }
                    expired().for_each(|value| homes.release(value));
                }
            }
        }
        let outputs = outputs.iter().map(|value| homes.of[value]).collect();
        Self {
            field,
            instructions,
            inputs: inputs.len(),
            outputs,
            homes: homes.count,
            tally,
            scratch: Default::default(),
        }
    }

    /// Runs on lists of stored elements, which together are the inputs.
    pub fn run(&self, inputs: &[&[u64]]) -> Vec<u64> {
        let mut outputs = vec![0; self.outputs.len() * self.field.words()];
        self.run_into(inputs, &[], &mut outputs);
        outputs
    }

    /// Like [`run`](Self::run), without allocating. With secret digits, it wipes its scratch space.
    pub fn run_into(&self, inputs: &[&[u64]], digits: &[u8], outputs: &mut [u64]) {
        let words = self.field.words();
        self.check(inputs);
        self.with_scratch(&*self.field.arithmetic, false, |scratch| {
            inputs.iter().fold(0, |at, list| {
                scratch[at..at + list.len()].copy_from_slice(list);
                at + list.len()
            });
            self.execute(&*self.field.arithmetic, false, scratch, |digit| [digits[digit]; 4]);
            for (output, home) in outputs.chunks_exact_mut(words).zip(&self.outputs) {
                output.copy_from_slice(&scratch[home * words..][..words]);
            }
            if !digits.is_empty() {
                scratch.fill(0);
            }
        });
    }

    /// The outputs of each job. Where the kernels can, each vector lane takes one.
    pub fn run_batch(&self, jobs: &[Job]) -> Vec<Vec<u64>> {
        let mut outputs = vec![vec![0; self.outputs.len() * self.field.words()]; jobs.len()];
        let lanes = self.field.arithmetic.lanes();
        let width = self.field.batch_width();
        for (jobs, outputs) in jobs.chunks(width).zip(outputs.chunks_mut(width)) {
            match lanes {
                Some(lanes) if jobs.len() == width => self.run_lanes(lanes, jobs, outputs),
                _ => jobs
                    .iter()
                    .zip(outputs)
                    .for_each(|(job, output)| self.run_into(&job.inputs, job.digits, output)),
            }
        }
        outputs
    }

    /// The programs, in the order of their first run.
    pub fn steps(&self) -> Vec<StepCount> {
        let (mut steps, mut positions) = (Vec::new(), FxHashMap::default());
        for program in self.programs() {
            let position = *positions.entry(Arc::as_ptr(program)).or_insert_with(|| {
                steps.push(StepCount {
                    name: program.name,
                    times: 0,
                    count: program.count(),
                    tally: program.tally.clone(),
                });
                steps.len() - 1
            });
            steps[position].times += 1;
        }
        steps
    }

    /// The base-field operations of a run.
    pub fn count(&self) -> Count {
        let total = |StepCount { times, count, .. }| Count {
            mul: times * count.mul,
            square: times * count.square,
            invert: times * count.invert,
        };
        self.steps().into_iter().map(total).fold(Count::default(), |sum, count| sum + count)
    }

    /// The extension-field operations of a run.
    pub fn tally(&self) -> Tally {
        let mut tally = self.tally.clone();
        for step in self.steps() {
            step.tally
                .into_iter()
                .for_each(|(operation, count)| *tally.entry(operation).or_default() += step.times * count);
        }
        tally
    }

    fn programs(&self) -> impl Iterator<Item = &Arc<Program>> {
        self.instructions.iter().filter_map(|instruction| {
            if let Instruction::Run(program) = instruction { Some(program) } else { None }
        })
    }

    fn check(&self, inputs: &[&[u64]]) {
        assert_eq!(
            inputs.iter().map(|list| list.len()).sum::<usize>(),
            self.inputs * self.field.words(),
            "wrong number of inputs"
        );
    }

    fn run_lanes(&self, lanes: &dyn Lanes, jobs: &[Job], outputs: &mut [Vec<u64>]) {
        let (words, slot_words) = (self.field.words(), lanes.words());
        self.with_scratch(lanes, true, |scratch| {
            for (lane, job) in jobs.iter().enumerate() {
                self.check(&job.inputs);
                let elements = job.inputs.iter().flat_map(|list| list.chunks_exact(words));
                elements
                    .zip(scratch.chunks_exact_mut(slot_words))
                    .for_each(|(element, slot)| lanes.insert(element, lane, slot));
            }
            self.execute(lanes, true, scratch, |digit| {
                std::array::from_fn(|word| jobs[word % jobs.len()].digits[digit])
            });
            for (lane, outputs) in outputs.iter_mut().enumerate() {
                for (output, home) in outputs.chunks_exact_mut(words).zip(&self.outputs) {
                    lanes.extract(&scratch[home * slot_words..][..slot_words], lane, output);
                }
            }
        });
    }

    fn execute(
        &self,
        executor: &dyn Executor,
        batch: bool,
        scratch: &mut [u64],
        digits: impl Fn(usize) -> [u8; 4],
    ) {
        let words = executor.words();
        for instruction in &self.instructions {
            let (homes, window) = scratch.split_at_mut(self.homes * words);
            let range = |start: usize, length: usize| start * words..(start + length) * words;
            match *instruction {
                Instruction::Load(span) => window[range(span.window, span.length)]
                    .copy_from_slice(&homes[range(span.home, span.length)]),
                Instruction::Store(span) => homes[range(span.home, span.length)]
                    .copy_from_slice(&window[range(span.window, span.length)]),
                Instruction::Run(ref program) => program.compiled(executor, batch).run(window),
                Instruction::Select { digit, ref candidates, home } => {
                    select(homes, words, home, candidates, digits(digit))
                }
            }
        }
    }

    /// Lends this thread's scratch space, aligned to a cache line.
    fn with_scratch(&self, executor: &dyn Executor, batch: bool, work: impl FnOnce(&mut [u64])) {
        thread_local!(static SCRATCH: Cell<Vec<u64>> = const { Cell::new(Vec::new()) });
        const LINE: usize = 8;
        with_default_rounding(|| {
            let words = *self.scratch[usize::from(batch)].get_or_init(|| {
                let frame = |program: &Arc<Program>| program.compiled(executor, batch).frame_words();
                self.homes * executor.words() + self.programs().map(frame).max().unwrap_or(0)
            });
            let mut scratch = SCRATCH.take();
            scratch.resize(scratch.len().max(words + LINE), 0);
            let start = scratch.as_ptr().align_offset(8 * LINE).min(LINE);
            work(&mut scratch[start..start + words]);
            SCRATCH.set(scratch);
        });
    }
}

/// Merges pairs of a window slot and a home into as few copies as their order allows.
fn spans(pairs: impl Iterator<Item = (usize, usize)>) -> impl Iterator<Item = Span> {
    let mut spans: Vec<Span> = Vec::new();
    for (window, home) in pairs {
        match spans.last_mut() {
            Some(last) if (last.window + last.length, last.home + last.length) == (window, home) => {
                last.length += 1
            }
            _ => spans.push(Span { window, home, length: 1 }),
        }
    }
    spans.into_iter()
}

/// Hands out the lowest free home, which keeps the coefficients of an element together.
#[derive(Default)]
struct Homes {
    of: FxHashMap<Index, usize>,
    free: BTreeSet<usize>,
    count: usize,
}

impl Homes {
    fn allocate(&mut self, value: Index) -> usize {
        let home = self.free.pop_first().unwrap_or(self.count);
        self.count = self.count.max(home + 1);
        self.of.insert(value, home);
        home
    }

    fn release(&mut self, value: Index) {
        self.free.extend(self.of.remove(&value));
    }
}
