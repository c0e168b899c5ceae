//! A routine that runs many times in a row, while its values stay in the layout of its executor.

use std::ops::Range;

use pairwright_kernels::rns::MAX_LANES;

use crate::backend::{Executor, Lanes, Mode};
use crate::placement::Placement;

/// The working memory of a routine, lent by [`Routine::with_frame`](crate::Routine::with_frame).
///
/// Inputs and outputs are counted in elements of the base field. Each holds one value for each of
/// [`width`](Self::width) jobs. A run uses up the inputs, so all of them must be set before the next.
pub struct Frame<'f> {
    pub(crate) placement: &'f Placement,
    pub(crate) executor: &'f dyn Executor,
    pub(crate) lanes: Option<&'f dyn Lanes>,
    pub(crate) mode: Mode,
    pub(crate) width: usize,
    /// The words of a stored element, and of a slot.
    pub(crate) words: usize,
    pub(crate) slot_words: usize,
    pub(crate) slots: &'f mut [u64],
}

impl Frame<'_> {
    /// How many jobs run at once.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// Sets some inputs of each job, from a slice of stored elements that `row` gives for that job.
    ///
    /// # Panics
    /// If a slice is too short.
    #[inline]
    pub fn gather<'r>(&mut self, inputs: Range<usize>, row: impl Fn(usize) -> &'r [u64]) {
        let slots = &self.placement.input_slots[inputs];
        if let Some(lanes) = self.lanes {
            let rows = &mut [&[][..]; MAX_LANES][..self.width];
            rows.iter_mut().enumerate().for_each(|(lane, slice)| *slice = row(lane));
            return lanes.gather(rows, slots, self.slots);
        }
        let (row, words) = (row(0), self.words);
        for (i, slot) in slots.iter().enumerate() {
            if let Some(slot) = slot {
                self.slots[slot * words..][..words].copy_from_slice(&row[i * words..][..words]);
            }
        }
    }

    /// Writes some outputs of each job as stored elements, from the word that `start` gives for that job.
    /// Where jobs have the same start, the last one's outputs remain.
    ///
    /// # Panics
    /// If they do not fit.
    #[inline]
    pub fn scatter(&self, outputs: Range<usize>, memory: &mut [u64], start: impl Fn(usize) -> usize) {
        let slots = &self.placement.output_slots[outputs];
        if let Some(lanes) = self.lanes {
            let starts = &mut [0; MAX_LANES][..self.width];
            starts.iter_mut().enumerate().for_each(|(lane, word)| *word = start(lane));
            return lanes.scatter(self.slots, slots, memory, starts);
        }
        let (row, words) = (&mut memory[start(0)..], self.words);
        for (i, slot) in slots.iter().enumerate() {
            row[i * words..][..words].copy_from_slice(&self.slots[slot * words..][..words]);
        }
    }

    /// Runs the routine, which must take no secret digits.
    pub fn run(&mut self) {
        self.placement.execute(self.executor, (self.mode, self.width), self.slots, |_| &[]);
    }

    /// Makes the first outputs the first inputs of the next run, which must use them.
    pub fn carry(&mut self, count: usize) {
        let Placement { input_slots, output_slots, .. } = self.placement;
        let outputs = &output_slots[..count];
        if !outputs.iter().zip(input_slots).all(|(&output, &input)| input == Some(output)) {
            let values =
                outputs.iter().flat_map(|slot| &self.slots[slot * self.slot_words..][..self.slot_words]);
            self.pop(0..count, &mut values.copied().collect());
        }
    }

    /// Copies inputs that the routine uses onto a stack, which any frame of the same field and mode can read.
    pub fn push(&self, inputs: Range<usize>, stack: &mut Vec<u64>) {
        inputs.for_each(|input| stack.extend_from_slice(&self.slots[self.words_of(input)]));
    }

    /// Sets inputs that the routine uses to the values on top of a stack, and removes those.
    pub fn pop(&mut self, inputs: Range<usize>, stack: &mut Vec<u64>) {
        for input in inputs.rev() {
            let (words, top) = (self.words_of(input), stack.len() - self.slot_words);
            self.slots[words].copy_from_slice(&stack[top..]);
            stack.truncate(top);
        }
    }

    fn words_of(&self, input: usize) -> Range<usize> {
        let slot = self.placement.input_slots[input].expect("the routine uses this input");
        slot * self.slot_words..(slot + 1) * self.slot_words
    }
}
