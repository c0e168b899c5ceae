//! What the engine asks of a family of kernels.

use num_bigint::BigUint;

use crate::formula::Formula;

/// Compiles formulas for one layout of elements in memory.
pub(crate) trait Executor: Send + Sync {
    /// The 64-bit words that one slot of a frame takes.
    fn words(&self) -> usize;

    fn compile(&self, formula: &Formula) -> Box<dyn Executable>;
}

/// A compiled formula. It owns its constants.
pub(crate) trait Executable: Send + Sync {
    /// The words of frame that a run may touch, with the slots of all inputs and outputs.
    fn frame_words(&self) -> usize;

    /// Reads input j from slot j and leaves output j in slot j, both in stored form.
    ///
    /// Inputs beyond the last output stay as they were. The rest of the frame is scratch space
    /// with arbitrary contents. A run allocates nothing, and on prime fields no branch or address
    /// depends on an element.
    fn run(&self, frame: &mut [u64]);
}

/// One base field on one family of kernels. Its own slots hold one element each, in stored form.
///
/// The stored form need not be unique, but all-zero words must mean zero.
pub(crate) trait Arithmetic: Executor {
    /// Stores the element whose base-p digits are those of `value`, which is below q.
    fn encode(&self, value: &BigUint, element: &mut [u64]);

    fn decode(&self, element: &[u64]) -> BigUint;

    /// Whether the element is zero, with no branch on it.
    fn is_zero(&self, element: &[u64]) -> bool;

    /// The least number of coefficients at which one product costs more than the additions that
    /// Karatsuba's method pays for it.
    fn karatsuba_from(&self) -> usize {
        1
    }

    /// The executor that runs several calls at once, if these kernels have one.
    fn lanes(&self) -> Option<&dyn Lanes> {
        None
    }
}

/// An executor whose slots hold one element in each vector lane: word i belongs to lane i mod count.
pub(crate) trait Lanes: Executor {
    fn count(&self) -> usize;

    /// Puts a stored element into one lane of a slot.
    fn insert(&self, element: &[u64], lane: usize, slot: &mut [u64]);

    /// Takes a stored element out of one lane of a slot.
    fn extract(&self, slot: &[u64], lane: usize, element: &mut [u64]);
}
