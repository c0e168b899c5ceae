//! A finished algorithm: a list of programs and the copies between them.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use pairwright_kernels::cache::Aligned;
use pairwright_kernels::rns::{MAX_LANES, with_default_rounding};
use rustc_hash::FxHashMap;

use crate::backend::{Executor, Lanes, Mode, Work};
use crate::field::Field;
use crate::formula::Count;
use crate::frame::Frame;
use crate::placement::{Instruction, Placement};
use crate::program::{Program, Tally};
use crate::rns::{Limits, Listing};

/// The least number of products for each input and output at which a routine runs in lanes. Below
/// it, moving the elements into lanes and out again costs more than the lanes save.
const PRODUCTS_FOR_LANES: u64 = 1;

/// How many products an inversion counts for in that choice. The lanes share one inversion.
const PRODUCTS_IN_INVERSION: u64 = 100;

/// A branch-free algorithm on stored elements. It may run on many threads at once.
pub struct Routine {
    field: Arc<Field>,
    placement: Placement,
    tally: Tally,
    /// The words of scratch space for each mode, known once the programs are compiled.
    scratch: [OnceLock<usize>; Mode::COUNT],
    /// The fastest mode for a batch of jobs on stored elements.
    batch_mode: OnceLock<Mode>,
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
        Self { field, placement, tally, scratch: Default::default(), batch_mode: OnceLock::new() }
    }

    /// The field that it computes in.
    pub fn field(&self) -> &Arc<Field> {
        &self.field
    }

    /// Its calls for residue kernels with these limits. The field must be a prime field.
    ///
    /// # Panics
    /// If it takes secret digits.
    pub fn listing(&self, limits: &dyn Limits) -> Listing {
        Listing::new(&self.placement, self.field.p(), limits)
    }

    /// The words of all inputs of one job.
    pub fn input_words(&self) -> usize {
        self.placement.inputs * self.field.words()
    }

    /// The words of all outputs of one job.
    pub fn output_words(&self) -> usize {
        self.placement.outputs * self.field.words()
    }

    /// Runs on lists of stored elements, which together are the inputs.
    pub fn run(&self, inputs: &[&[u64]]) -> Vec<u64> {
        let mut outputs = vec![0; self.output_words()];
        self.run_into(inputs, &[], &mut outputs);
        outputs
    }

    /// Like [`run`](Self::run), without allocating. With secret digits, it wipes its scratch space.
    pub fn run_into(&self, inputs: &[&[u64]], digits: &[u8], outputs: &mut [u64]) {
        self.run_each([inputs.iter().copied()], digits, outputs);
    }

    /// The outputs of each job.
    pub fn run_batch(&self, jobs: &[Job]) -> Vec<Vec<u64>> {
        let words = self.output_words();
        let digits: Vec<u8> = jobs.iter().flat_map(|job| job.digits).copied().collect();
        let mut outputs = vec![0; jobs.len() * words];
        self.run_each(jobs.iter().map(|job| job.inputs.iter().copied()), &digits, &mut outputs);
        (0..jobs.len()).map(|job| outputs[job * words..][..words].to_vec()).collect()
    }

    /// Runs a batch of jobs, one in each vector lane where that pays, with no allocation for each.
    ///
    /// A job yields slices of stored elements, which together are its inputs. `outputs` takes the
    /// results one after another, and its length decides how many jobs are taken from `jobs`.
    /// `digits` holds equally many secret digits for each job, for
    /// [`Recorder::select`](crate::Recorder::select). If there are any, the scratch space is wiped
    /// afterwards.
    ///
    /// # Panics
    /// If the jobs are too few, or a length does not suit the routine.
    pub fn run_each<'a, J: IntoIterator<Item = &'a [u64]>>(
        &self,
        jobs: impl IntoIterator<Item = J>,
        digits: &[u8],
        outputs: &mut [u64],
    ) {
        let mut jobs = jobs.into_iter();
        let mut next_job = |take: &mut dyn FnMut(&'a [u64])| {
            jobs.next().expect("fewer jobs than outputs").into_iter().for_each(take);
        };
        self.run_jobs(&mut next_job, digits, outputs);
    }

    /// Lends this thread's scratch space as a frame for the routine. It also sets the default rounding mode.
    pub fn with_frame(&self, mode: Mode, work: impl FnOnce(&mut Frame)) {
        thread_local!(static SCRATCH: Cell<Option<Aligned>> = const { Cell::new(None) });
        let (placement, arithmetic) = (&self.placement, &*self.field.arithmetic);
        let lanes = self.field.lanes(mode);
        let mode = if lanes.is_some() { mode } else { Mode::Single };
        let executor = lanes.map_or(arithmetic as &dyn Executor, |lanes| lanes);
        let (words, slot_words) = (arithmetic.words(), executor.words());
        with_default_rounding(|| {
            let length = *self.scratch[mode as usize].get_or_init(|| {
                let frame = |program: &Arc<Program>| program.compiled(executor, mode).frame_words();
                placement.homes * slot_words + self.programs().map(frame).max().unwrap_or(0)
            });
            let kept = SCRATCH.take().filter(|scratch| scratch.len() >= length);
            let mut scratch = kept.unwrap_or_else(|| Aligned::new(length));
            let (width, slots) = (lanes.map_or(1, Lanes::width), &mut scratch[..length]);
            work(&mut Frame { placement, executor, lanes, mode, width, words, slot_words, slots });
            SCRATCH.set(Some(scratch));
        });
    }

    /// [`Mode::Rows`] if the routine runs fastest in that, and otherwise [`Mode::Lanes`]. It is for a caller who
    /// can keep its elements in either form.
    pub fn resident_mode(&self) -> Mode {
        self.cheaper(Mode::Rows, self.work())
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

    fn choose_batch_mode(&self) -> Mode {
        let work @ Work { count: Count { mul, square, invert }, elements, .. } = self.work();
        let suits_lanes = mul + square + PRODUCTS_IN_INVERSION * invert >= PRODUCTS_FOR_LANES * elements;
        if suits_lanes { self.cheaper(Mode::Digits, work) } else { Mode::Single }
    }

    /// This mode, or else [`Mode::Lanes`].
    fn cheaper(&self, mode: Mode, work: Work) -> Mode {
        let price = |mode| self.field.lanes(mode).map_or(u64::MAX, |lanes| lanes.price(work));
        if price(mode) < price(Mode::Lanes) { mode } else { Mode::Lanes }
    }

    fn work(&self) -> Work {
        let mut known = FxHashMap::default();
        let reductions = self
            .programs()
            .map(|program| *known.entry(Arc::as_ptr(program)).or_insert_with(|| program.reductions()));
        let elements = (self.placement.inputs + self.placement.outputs) as u64;
        Work { count: self.count(), reductions: reductions.sum(), elements }
    }

    /// Gives full groups of jobs to the lanes, if they are worth it, and runs the rest one by one.
    fn run_jobs(&self, next_job: NextJob, mut digits: &[u8], mut outputs: &mut [u64]) {
        if outputs.is_empty() {
            return;
        }
        let words = self.output_words();
        let jobs = if outputs.len() == words { 1 } else { outputs.len() / words.max(1) };
        assert_eq!(outputs.len(), jobs * words, "wrong number of outputs");
        let digits_each = if jobs == 1 { digits.len() } else { digits.len() / jobs };
        assert_eq!(digits.len(), jobs * digits_each, "the jobs must have equally many digits");

        let width = self.field.batch_width();
        if width > 1 && jobs >= width {
            let grouped = jobs - jobs % width;
            let (group_digits, group_outputs);
            (group_digits, digits) = digits.split_at(grouped * digits_each);
            (group_outputs, outputs) = outputs.split_at_mut(grouped * words);
            self.run_groups(
                *self.batch_mode.get_or_init(|| self.choose_batch_mode()),
                next_job,
                group_digits,
                digits_each,
                group_outputs,
            );
        }
        if !outputs.is_empty() {
            self.run_groups(Mode::Single, next_job, digits, digits_each, outputs);
        }
    }

    /// Runs jobs in groups that fill the lanes, or without lanes one at a time.
    fn run_groups(
        &self,
        mode: Mode,
        next_job: NextJob,
        digits: &[u8],
        digits_each: usize,
        outputs: &mut [u64],
    ) {
        self.with_frame(mode, |frame| {
            let (placement, width, in_lanes) = (&self.placement, frame.width(), frame.lanes.is_some());
            let mut parts: [Vec<&[u64]>; MAX_LANES] = Default::default();
            let job_words = placement.outputs * frame.words;
            for (group, outputs) in outputs.chunks_mut(width * job_words).enumerate() {
                if in_lanes {
                    load_lanes(frame, next_job, &mut parts[..width]);
                } else {
                    load(frame, next_job);
                }
                let digits = &digits[group * width * digits_each..];
                placement.execute(frame.executor, (frame.mode, width), frame.slots, |lane| {
                    &digits[lane * digits_each..][..digits_each]
                });
                if in_lanes {
                    frame.scatter(0..placement.outputs, outputs, |lane| lane * job_words);
                } else {
                    placement.exits.iter().for_each(|span| span.copy(frame.words, frame.slots, outputs));
                }
            }
            if !digits.is_empty() {
                frame.slots.fill(0);
            }
        });
    }
}

/// Hands over the inputs of the next job, slice by slice.
type NextJob<'n, 'a> = &'n mut dyn FnMut(&mut dyn FnMut(&'a [u64]));

/// Copies the inputs of one job to their slots.
fn load(frame: &mut Frame, next_job: NextJob) {
    // These are the copies that are not yet complete, and the words that have arrived so far.
    let (mut entries, mut given) = (&frame.placement.entries[..], 0);
    next_job(&mut |part| {
        let start = given;
        given += part.len();
        while let [span, rest @ ..] = entries {
            let [from, to] = span.ranges(frame.words);
            let (first, last) = (from.start.max(start), from.end.min(given));
            if first < last {
                let to = to.start + first - from.start;
                frame.slots[to..][..last - first].copy_from_slice(&part[first - start..last - start]);
            }
            if from.end > given {
                break;
            }
            entries = rest;
        }
    });
    assert_eq!(given, frame.placement.inputs * frame.words, "wrong number of inputs");
}

/// Gathers the inputs of a job for each lane. The jobs may be cut into slices at different places.
fn load_lanes<'a>(frame: &mut Frame, next_job: NextJob<'_, 'a>, parts: &mut [Vec<&'a [u64]>]) {
    let (words, mut end) = (frame.words, frame.placement.inputs);
    for parts in parts.iter_mut() {
        next_job(&mut |part| parts.extend(Some(part).filter(|part| !part.is_empty())));
        assert_eq!(parts.iter().map(|part| part.len()).sum::<usize>(), end * words, "wrong number of inputs");
    }
    while end > 0 {
        let last = |lane: usize| parts[lane].last().copied().unwrap_or_default();
        let length = (0..parts.len()).map(|lane| last(lane).len()).fold(usize::MAX, usize::min);
        assert!(length.is_multiple_of(words), "a slice must hold whole elements");
        frame.gather(end - length / words..end, |lane| &last(lane)[last(lane).len() - length..]);
        end -= length / words;
        for parts in parts.iter_mut() {
            let rest = parts.pop().map(|row| &row[..row.len() - length]);
            parts.extend(rest.filter(|rest| !rest.is_empty()));
        }
    }
}
