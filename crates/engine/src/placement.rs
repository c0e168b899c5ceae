//! Where the values of a routine live.
//!
//! All programs work in one *window* of slots, which takes a program's inputs and holds its outputs
//! afterwards. A value that is needed in another place or at a later time gets a *home* slot.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use pairwright_kernels::rns::MAX_LANES;
use pairwright_kernels::select::select;
use rustc_hash::FxHashMap;

use crate::backend::{Executor, Mode};
use crate::graph::Index;
use crate::link::{Action, Call};
use crate::program::Program;

pub(crate) enum Instruction {
    /// From homes to the window.
    Load(Span),
    /// From the window to homes.
    Store(Span),
    Run(Arc<Program>),
    Select {
        digit: usize,
        candidates: Vec<usize>,
        home: usize,
    },
}

/// A copy of consecutive elements.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub from: usize,
    pub to: usize,
    pub length: usize,
}

impl Span {
    /// The words that are read and written, where an element has this many.
    pub fn ranges(self, words: usize) -> [Range<usize>; 2] {
        [self.from, self.to].map(|start| start * words..(start + self.length) * words)
    }

    pub fn copy(self, words: usize, source: &[u64], target: &mut [u64]) {
        let [from, to] = self.ranges(words);
        target[to].copy_from_slice(&source[from]);
    }
}

/// Calls, with the copies that bring their values together.
pub(crate) struct Placement {
    pub instructions: Vec<Instruction>,
    /// From the inputs that are needed to their slots, where the homes come before the window.
    pub entries: Vec<Span>,
    /// From slots to the outputs.
    pub exits: Vec<Span>,
    /// The same, element by element. An input that nothing reads has no slot.
    pub input_slots: Vec<Option<usize>>,
    pub output_slots: Vec<usize>,
    pub inputs: usize,
    pub outputs: usize,
    pub homes: usize,
}

impl Placement {
    pub fn new(inputs: &[Index], calls: &[Call], outputs: &[Index]) -> Self {
        // First find which inputs of each call are not in the window already.
        let (mut window, mut last_read) = (Vec::new(), FxHashMap::default());
        let mut reads: Vec<Vec<(usize, Index)>> = Vec::with_capacity(calls.len());
        for (time, call) in calls.iter().enumerate() {
            let runs = call.runs();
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

        // An input that only the first program reads is written straight to the window, and the
        // results of the last program are read from there. Neither needs a home.
        let (mut starts, mut ends) = (FxHashMap::default(), FxHashMap::default());
        if calls.first().is_some_and(Call::runs) {
            let is_read_once = |value: Index| {
                last_read[&value] == 0 && calls[0].inputs.iter().filter(|&&other| other == value).count() == 1
            };
            starts
                .extend(reads[0].extract_if(.., |read| is_read_once(read.1)).map(|(at, value)| (value, at)));
        }
        if let Some(last) = calls.last().filter(|call| call.runs()) {
            ends.extend(last.outputs.iter().copied().zip(0..));
        }
        last_read.retain(|value, _| !starts.contains_key(value) && !ends.contains_key(value));

        let mut homes = Homes::default();
        let first_homes: Vec<_> = inputs
            .iter()
            .map(|&value| last_read.contains_key(&value).then(|| homes.allocate(value)))
            .collect();
        let mut instructions = Vec::new();
        for (time, (call, reads)) in calls.iter().zip(&reads).enumerate() {
            let expired = || reads.iter().map(|read| read.1).filter(|value| last_read[value] == time);
            let kept = call.outputs.iter().enumerate().filter(|(_, value)| last_read.contains_key(value));
            match call.action {
                Action::Run(ref program) => {
                    instructions.extend(
                        spans(reads.iter().map(|(at, value)| (homes.of[value], *at))).map(Instruction::Load),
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
        let start =
            |(value, home): (&Index, Option<usize>)| home.or(starts.get(value).map(|at| homes.count + at));
        let input_slots: Vec<_> = inputs.iter().zip(first_homes).map(start).collect();
        let end = |value| ends.get(value).map_or_else(|| homes.of[value], |at| homes.count + at);
        let output_slots: Vec<_> = outputs.iter().map(end).collect();
        Self {
            instructions,
            entries: spans((0..).zip(&input_slots).filter_map(|(position, &slot)| Some((position, slot?))))
                .collect(),
            exits: spans(output_slots.iter().copied().zip(0..)).collect(),
            input_slots,
            output_slots,
            inputs: inputs.len(),
            outputs: outputs.len(),
            homes: homes.count,
        }
    }

    /// Runs the instructions once, for `width` jobs whose secret digits are found by their lane.
    pub fn execute<'a>(
        &self,
        executor: &dyn Executor,
        (mode, width): (Mode, usize),
        slots: &mut [u64],
        digits: impl Fn(usize) -> &'a [u8],
    ) {
        let (words, indices) = (executor.words(), &mut [0; MAX_LANES][..width]);
        for instruction in &self.instructions {
            let (homes, window) = slots.split_at_mut(self.homes * words);
            match *instruction {
                Instruction::Load(span) => span.copy(words, homes, window),
                Instruction::Store(span) => span.copy(words, window, homes),
                Instruction::Run(ref program) => program.compiled(executor, mode).run(window),
                Instruction::Select { digit, ref candidates, home } => {
                    indices.iter_mut().enumerate().for_each(|(lane, index)| *index = digits(lane)[digit]);
                    select(homes, words, home, candidates, indices);
                }
            }
        }
    }
}

/// Merges copies of single elements into as few spans as their order allows.
fn spans(pairs: impl Iterator<Item = (usize, usize)>) -> impl Iterator<Item = Span> {
    let mut spans: Vec<Span> = Vec::new();
    for (from, to) in pairs {
        match spans.last_mut() {
            Some(last) if (last.from + last.length, last.to + last.length) == (from, to) => last.length += 1,
            _ => spans.push(Span { from, to, length: 1 }),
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
