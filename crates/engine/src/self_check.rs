//! The known answer on which a back end checks itself before its first use.
//!
//! The vector kernels are exact only if the processor rounds exactly, which an emulator may not.

use std::sync::Arc;

use num_bigint::BigUint;
use pairwright_kernels::rns::{Unit, with_default_rounding};

use crate::backend::{Arithmetic, Executor, Lanes};
use crate::digits::Digits;
use crate::formula::{Formula, Node};

/// Whether (a^2 - b^2)/(a - b) comes out as a + b modulo 2^255 - 19, for one pair and for one in each lane,
/// of residues and of the digits that the unit has.
pub(crate) fn passes(unit: Option<Unit>, arithmetic: impl FnOnce(&BigUint) -> Box<dyn Arithmetic>) -> bool {
    let p = (BigUint::from(1u8) << 255u8) - 19u8;
    let arithmetic: Arc<dyn Arithmetic> = arithmetic(&p).into();
    let digits = unit.and_then(|unit| Digits::new(&p, unit, &arithmetic));
    let nodes = vec![
        Node::Input(0),
        Node::Input(1),
        Node::Product(0, 0),
        Node::Product(1, 1),
        Node::Sum(vec![(1, 2), (-1, 3)]),
        Node::Sum(vec![(1, 0), (-1, 1)]),
        Node::Inverse(5),
        Node::Product(4, 6),
    ];
    let formula = Formula { inputs: 2, nodes, outputs: vec![7] };
    let run = |executor: &dyn Executor, fill: &dyn Fn(&mut [u64])| {
        let program = executor.compile(&formula);
        let mut frame = vec![0; program.frame_words()];
        fill(&mut frame);
        with_default_rounding(|| program.run(&mut frame));
        frame
    };

    let (words, width) = (arithmetic.words(), arithmetic.lanes().map_or(1, |lanes| lanes.width()));
    let values: Vec<_> = (0..2 * width as u32).map(|i| BigUint::from(3u8).pow(200 + i) % &p).collect();
    let mut stored = vec![0; values.len() * words];
    values
        .iter()
        .zip(stored.chunks_mut(words))
        .for_each(|(value, element)| arithmetic.encode(value, element));
    let rows: Vec<&[u64]> = stored.chunks(2 * words).collect();

    let mut results = run(&*arithmetic, &|frame| frame[..2 * words].copy_from_slice(rows[0]));
    results.truncate(words);
    for lanes in arithmetic.lanes().into_iter().chain(digits.iter().map(|[lanes, _]| lanes as &dyn Lanes)) {
        let (frame, mut sums) =
            (run(lanes, &|frame| lanes.gather(&rows, &[Some(0), Some(1)], frame)), vec![0; width * words]);
        lanes.scatter(&frame, &[0], &mut sums, &Vec::from_iter((0..width).map(|lane| lane * words)));
        results.extend(sums);
    }
    let pairs = values.chunks(2).take(1).chain(values.chunks(2).cycle());
    results.chunks(words).zip(pairs).all(|(sum, pair)| arithmetic.decode(sum) == (&pair[0] + &pair[1]) % &p)
}

#[cfg(test)]
mod tests {
    use pairwright_kernels::rns::Unit;

    use super::passes;
    use crate::{rns, scalar};

    #[test]
    fn only_arithmetic_that_is_right_passes() {
        let unit = Unit::Emulated8;
        assert!(
            passes(None, |p| scalar::arithmetic(p, false))
                && passes(Some(unit), |p| rns::arithmetic(p, 1, unit))
        );
        // Arithmetic modulo the prime 2^255 + 95 stands in for a faulty processor.
        assert!(!passes(None, |p| rns::arithmetic(&(p + 114u8), 1, unit)));
    }
}
