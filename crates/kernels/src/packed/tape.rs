//! Straight-line programs over a frame of slots, checked once so that runs need no checks.

use std::fmt;
use std::ops::Range;

use super::Field;

/// The position of an element in a frame. A wide value, which is a product that has not been
/// reduced, takes this slot and the next. An element may be added to the first of the two.
pub type Slot = u32;

/// The most terms that one sum may have.
pub const MAX_TERMS: usize = 15;

/// A multiple of the value in a slot.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// Where the value is.
    pub slot: Slot,
    /// From 1 to p - 1.
    pub coefficient: u16,
}

/// One step. Its result, in slot `out`, may not overlap an operand.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Op {
    /// The constant at this `index`.
    Constant { out: Slot, index: u32 },
    /// a + b.
    Add { out: Slot, a: Slot, b: Slot },
    /// The sum of this range of the tape's `terms`.
    Sum { out: Slot, terms: Range<u32> },
    /// The same, where all values are wide.
    WideSum { out: Slot, terms: Range<u32> },
    /// a b.
    Product { out: Slot, a: Slot, b: Slot },
    /// a b as a wide value.
    WideProduct { out: Slot, a: Slot, b: Slot },
    /// The element that the wide value a stands for.
    Reduce { out: Slot, a: Slot },
    /// a^p.
    Frobenius { out: Slot, a: Slot },
    /// 1/a, or zero for zero.
    Inverse { out: Slot, a: Slot },
}

/// A step leaves the frame, overwrites its operand, or names terms or a constant that cannot be used.
#[derive(Debug, PartialEq, Eq)]
pub struct InvalidTape {
    /// The position of the step.
    pub step: usize,
}

impl fmt::Display for InvalidTape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "step {} of the tape has an invalid operand", self.step)
    }
}

impl std::error::Error for InvalidTape {}

/// A checked program for one field.
pub struct Tape {
    field: Field,
    slots: Slot,
    frame_words: usize,
    pub(super) ops: Vec<Op>,
    pub(super) terms: Vec<Term>,
    pub(super) constants: Vec<u64>,
}

impl Tape {
    /// Checks a program for a frame of `slots` slots. `constants` holds stored elements, end to end.
    pub fn new(
        field: &Field,
        slots: Slot,
        ops: Vec<Op>,
        terms: Vec<Term>,
        constants: Vec<u64>,
    ) -> Result<Self, InvalidTape> {
        let frame_words = (slots as usize).saturating_mul(field.words());
        let frame_words = frame_words.saturating_add(field.machine.scratch_words());
        let tape = Tape { field: field.clone(), slots, frame_words, ops, terms, constants };
        match tape.ops.iter().position(|op| !tape.is_valid(op)) {
            Some(step) => Err(InvalidTape { step }),
            None => Ok(tape),
        }
    }

    /// The words that a run needs: the slots, and after them scratch space.
    pub fn frame_words(&self) -> usize {
        self.frame_words
    }

    /// Runs the program, without allocating. It is fastest on a frame aligned to 32 bytes.
    ///
    /// # Panics
    /// If the frame is too short. Operands that are not stored elements give a meaningless result
    /// or a panic.
    pub fn run(&self, frame: &mut [u64]) {
        let frame = &mut frame[..self.frame_words];
        let (slots, scratch) = frame.split_at_mut(self.slots as usize * self.field.words());
        // SAFETY: `new` checked the tape for this machine and this many slots.
        unsafe { self.field.machine.run(self, slots, scratch) }
    }

    fn is_valid(&self, op: &Op) -> bool {
        let span = |slot: Slot, width: u64| u64::from(slot)..u64::from(slot) + width;
        let inside = |span: &Range<u64>| span.end <= self.slots.into();
        let apart = |out: Range<u64>, a: Range<u64>| {
            inside(&out) && inside(&a) && (out.end <= a.start || a.end <= out.start)
        };
        let sum = |out: Slot, terms: &Range<u32>, width: u64| {
            let terms = self.terms.get(terms.start as usize..terms.end as usize);
            let valid = |term: &Term| {
                (1..self.field.p.into()).contains(&term.coefficient)
                    && apart(span(out, width), span(term.slot, width))
            };
            inside(&span(out, width)) && terms.is_some_and(|t| t.len() <= MAX_TERMS && t.iter().all(valid))
        };
        match *op {
            Op::Constant { out, index } => {
                inside(&span(out, 1)) && (index as usize) < self.constants.len() / self.field.words()
            }
            Op::Sum { out, ref terms } => sum(out, terms, 1),
            Op::WideSum { out, ref terms } => sum(out, terms, 2),
            Op::Add { out, a, b } | Op::Product { out, a, b } => {
                apart(span(out, 1), span(a, 1)) && apart(span(out, 1), span(b, 1))
            }
            Op::WideProduct { out, a, b } => {
                apart(span(out, 2), span(a, 1)) && apart(span(out, 2), span(b, 1))
            }
            Op::Reduce { out, a } => apart(span(out, 1), span(a, 2)),
            Op::Frobenius { out, a } | Op::Inverse { out, a } => apart(span(out, 1), span(a, 1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_steps_that_a_run_could_not_take_safely() {
        let field = Field::new(3, &[1, 0, 1], false);
        let mut terms = vec![Term { slot: 1, coefficient: 2 }; 16];
        terms.push(Term { slot: 1, coefficient: 3 });
        let check = |op: Op| Tape::new(&field, 4, vec![op], terms.clone(), vec![0; field.words()]).err();
        assert_eq!(check(Op::WideProduct { out: 2, a: 0, b: 1 }), None);
        assert_eq!(check(Op::Sum { out: 0, terms: 0..15 }), None);
        for op in [
            Op::Constant { out: 0, index: 1 },
            Op::Constant { out: 4, index: 0 },
            Op::Add { out: 0, a: 1, b: 4 },
            Op::Product { out: 0, a: 1, b: 0 },
            Op::WideProduct { out: 3, a: 0, b: 1 },
            Op::WideProduct { out: 0, a: 1, b: 2 },
            Op::Reduce { out: 1, a: 0 },
            Op::Reduce { out: 0, a: 3 },
            Op::Inverse { out: Slot::MAX, a: 0 },
            Op::Sum { out: 0, terms: 0..16 },
            Op::Sum { out: 0, terms: 16..17 },
            Op::Sum { out: 0, terms: 17..18 },
            Op::WideSum { out: 0, terms: 0..1 },
            Op::WideSum { out: 3, terms: 0..0 },
        ] {
            assert_eq!(check(op.clone()), Some(InvalidTape { step: 0 }), "{op:?}");
        }
    }
}
