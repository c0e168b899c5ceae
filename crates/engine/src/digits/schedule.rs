//! Orders the calls of the kernels on digits, and gives their results slots.

use pairwright_kernels::digits::{Multiple, Tape};

use super::lower::{Call, Value};
use super::{Compiled, Digits};
use crate::backend::{Executor, to_limbs};

pub(super) fn schedule(calls: &[Call], inputs: usize, outputs: &[Value], digits: &Digits) -> Compiled {
    let (mut uses, mut depths) = (vec![0; calls.len()], vec![0; calls.len()]);
    outputs.iter().for_each(|&value| uses[value] += 1);
    for (value, call) in calls.iter().enumerate().rev() {
        if uses[value] > 0 {
            operands(call).into_iter().for_each(|operand| uses[operand] += 1);
        }
    }
    for (value, call) in calls.iter().enumerate() {
        let deepest = operands(call).into_iter().map(|operand| depths[operand]).fold(0, usize::max);
        depths[value] = if let Call::Input(_) = call { 0 } else { deepest + 1 };
    }
    // Calls of one depth are independent, so the processor overlaps them.
    let mut order: Vec<Value> = (0..calls.len()).filter(|&value| uses[value] > 0).collect();
    order.sort_by_key(|&value| depths[value]);

    // The first slots are those of inputs and outputs. Each takes its output as soon as its input is used up.
    let fixed = inputs.max(outputs.len());
    let (mut tape, mut slots, mut is_taken) =
        (Tape::new(digits.radix.clone()), vec![0; calls.len()], vec![false; fixed]);
    for value in order {
        for operand in operands(&calls[value]) {
            uses[operand] -= 1;
            is_taken[slots[operand]] = uses[operand] > 0;
        }
        let own = (0..outputs.len()).filter(|&position| outputs[position] == value);
        let to = match calls[value] {
            Call::Input(position) => position,
            _ => {
                own.chain(fixed..).find(|&slot| is_taken.get(slot) != Some(&true)).expect("slots have no end")
            }
        };
        is_taken.resize(is_taken.len().max(to + 1), false);
        (slots[value], is_taken[to]) = (to, true);

        let placed = |multiples: &[Multiple]| multiples.iter().map(|&(c, x)| (c, slots[x])).collect();
        match &calls[value] {
            Call::Input(_) => {}
            Call::Load(constant) => tape.load(to, &to_limbs(constant, digits.arithmetic.limbs())),
            Call::Sum(multiples) => tape.sum(to, placed(multiples)),
            Call::Dot { products, multiples, is_square } => {
                let products = products.iter().map(|&(c, a, b)| (c, slots[a], slots[b])).collect();
                tape.dot(to, products, placed(multiples), *is_square);
            }
            Call::Invert(x) => tape.invert(to, slots[*x]),
        }
    }

    // The other outputs are copied, by way of a new slot where another may overwrite them.
    let mut count = is_taken.len();
    let misplaced = outputs.iter().map(|&value| slots[value]).zip(0..).filter(|(from, to)| from != to);
    let saved = misplaced.map(|(from, to)| {
        if from >= outputs.len() || slots[outputs[from]] == from {
            return (from, to);
        }
        tape.sum(count, vec![(1, from)]);
        count += 1;
        (count - 1, to)
    });
    saved.collect::<Vec<_>>().into_iter().for_each(|(from, to)| tape.sum(to, vec![(1, from)]));
    Compiled(tape, count * digits.words())
}

fn operands(call: &Call) -> Vec<Value> {
    match call {
        Call::Input(_) | Call::Load(_) => Vec::new(),
        Call::Sum(multiples) => multiples.iter().map(|term| term.1).collect(),
        Call::Dot { products, multiples, .. } => {
            products.iter().flat_map(|&(_, a, b)| [a, b]).chain(multiples.iter().map(|term| term.1)).collect()
        }
        Call::Invert(x) => vec![*x],
    }
}
