//! A finished algorithm: a list of programs and the copies between them.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use pairwright_kernels::rns::with_default_rounding;
use pairwright_kernels::select::select;
use rustc_hash::FxHashMap;

use crate::Field;
use crate::backend::{Executor, Lanes};
use crate::placement::{Instruction, Placement, Span};
use crate::program::{Count, Program, Tally};

/// A branch-free algorithm on stored elements. It may run on many threads at once.
pub struct Routine {
    field: Arc<Field>,
    placement: Placement,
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
    pub(crate) fn new(field: Arc<Field>, placement: Placement, tally: Tally) -> Self {
        Self { field, placement, tally, scratch: Default::default() }
    }

    /// Runs on lists of stored elements, which together are the inputs.
    pub fn run(&self, inputs: &[&[u64]]) -> Vec<u64> {
        let mut outputs = vec![0; self.placement.outputs * self.field.words()];
        self.run_into(inputs, &[], &mut outputs);
        outputs
    }

    /// Like [`run`](Self::run), without allocating. With secret digits, it wipes its scratch space.
    pub fn run_into(&self, inputs: &[&[u64]], digits: &[u8], outputs: &mut [u64]) {
        let words = self.field.words();
        self.with_scratch(&*self.field.arithmetic, false, |scratch| {
            self.place(inputs, |part, to| scratch[to..][..part.len()].copy_from_slice(part));
            self.execute(&*self.field.arithmetic, false, scratch, |digit| [digits[digit]; 4]);
            self.placement.exits.iter().for_each(|&span| copy(span, words, scratch, outputs));
            if !digits.is_empty() {
                scratch.fill(0);
            }
        });
    }

    /// The outputs of each job. Where the kernels can, each vector lane takes one.
    pub fn run_batch(&self, jobs: &[Job]) -> Vec<Vec<u64>> {
        let mut outputs = vec![vec![0; self.placement.outputs * self.field.words()]; jobs.len()];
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
        self.placement.instructions.iter().filter_map(|instruction| {
            if let Instruction::Run(program) = instruction { Some(program) } else { None }
        })
    }

    /// Hands the inputs that are needed to `write`, in parts, each with the word at which it belongs.
    fn place(&self, inputs: &[&[u64]], mut write: impl FnMut(&[u64], usize)) {
        let words = self.field.words();
        let given: usize = inputs.iter().map(|list| list.len()).sum();
        assert_eq!(given, self.placement.inputs * words, "wrong number of inputs");
        let (mut list, mut start) = (0, 0);
        for [mut from, to] in self.placement.entries.iter().map(|span| span.ranges(words)) {
            while !from.is_empty() {
                while start + inputs[list].len() <= from.start {
                    (list, start) = (list + 1, start + inputs[list].len());
                }
                let part = &inputs[list][from.start - start..inputs[list].len().min(from.end - start)];
                write(part, to.end - from.len());
                from.start += part.len();
            }
        }
    }

    fn run_lanes(&self, lanes: &dyn Lanes, jobs: &[Job], outputs: &mut [Vec<u64>]) {
        let (words, slot_words) = (self.field.words(), lanes.words());
        self.with_scratch(lanes, true, |scratch| {
            for (lane, job) in jobs.iter().enumerate() {
                self.place(&job.inputs, |part, to| {
                    let slots = scratch[to / words * slot_words..].chunks_exact_mut(slot_words);
                    part.chunks_exact(words)
                        .zip(slots)
                        .for_each(|(element, slot)| lanes.insert(element, lane, slot));
                });
            }
            self.execute(lanes, true, scratch, |digit| {
                std::array::from_fn(|word| jobs[word % jobs.len()].digits[digit])
            });
            for (lane, outputs) in outputs.iter_mut().enumerate() {
                let slots = self.placement.exits.iter().flat_map(|span| span.from..span.from + span.length);
                for (output, slot) in outputs.chunks_exact_mut(words).zip(slots) {
                    lanes.extract(&scratch[slot * slot_words..][..slot_words], lane, output);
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
        for instruction in &self.placement.instructions {
            let (homes, window) = scratch.split_at_mut(self.placement.homes * words);
            match *instruction {
                Instruction::Load(span) => copy(span, words, homes, window),
                Instruction::Store(span) => copy(span, words, window, homes),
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
                self.placement.homes * executor.words() + self.programs().map(frame).max().unwrap_or(0)
            });
            let mut scratch = SCRATCH.take();
            scratch.resize(scratch.len().max(words + LINE), 0);
            let start = scratch.as_ptr().align_offset(8 * LINE).min(LINE);
            work(&mut scratch[start..start + words]);
            SCRATCH.set(scratch);
        });
    }
}

fn copy(span: Span, words: usize, source: &[u64], target: &mut [u64]) {
    let [from, to] = span.ranges(words);
    target[to].copy_from_slice(&source[from]);
}
