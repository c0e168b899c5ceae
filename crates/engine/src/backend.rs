//! What the engine asks of a family of kernels.

use num_bigint::BigUint;

use crate::formula::{Count, Formula};

/// The ways to run a routine. A field whose back end lacks one runs the jobs one by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// One job at a time.
    Single,
    /// A job in each vector lane.
    Lanes,
    /// Likewise, on the [kernels for digits](pairwright_kernels::digits).
    Digits,
    /// The same, where memory holds [rows of digits](crate::Field::to_rows) in place of stored elements.
    Rows,
}

impl Mode {
    pub(crate) const COUNT: usize = Self::Rows as usize + 1;
}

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
/// An element may have several stored forms, but all-zero words must mean zero.
pub(crate) trait Arithmetic: Executor {
    /// The 64-bit limbs of an integer below q.
    fn limbs(&self) -> usize;

    /// Stores elements that are given as integers below q, in little-endian limbs.
    fn store(&self, limbs: &[u64], stored: &mut [u64]);

    /// The reverse of [`store`](Self::store).
    fn load(&self, stored: &[u64], limbs: &mut [u64]);

    /// Whether all these elements are zero. Over a prime field it takes constant time.
    fn is_zero(&self, stored: &[u64]) -> bool;

    /// Whether two lists hold the same elements, where that is quicker to see than by a routine that subtracts them.
    /// It takes constant time, and the answer is public.
    fn are_equal(&self, _a: &[u64], _b: &[u64]) -> Option<bool> {
        None
    }

    /// What the words of a stored element mean. Only prime fields are asked.
    fn form(&self) -> Form {
        unreachable!("the field is not a prime field")
    }

    /// Stores one integer below q.
    fn encode(&self, value: &BigUint, element: &mut [u64]) {
        self.store(&to_limbs(value, self.limbs()), element);
    }

    /// The integer that one stored element stands for.
    fn decode(&self, element: &[u64]) -> BigUint {
        let mut limbs = vec![0; self.limbs()];
        self.load(element, &mut limbs);
        BigUint::new(limbs.iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect())
    }

    /// The least number of coefficients in a factor at which the product that Karatsuba's method
    /// saves costs more than the additions that it adds.
    fn karatsuba_from(&self) -> usize {
        1
    }

    /// The executor that runs several calls at once, if these kernels have one.
    fn lanes(&self) -> Option<&dyn Lanes> {
        None
    }
}

/// How an element x of F_p is stored: as an integer that is congruent to x times a factor.
pub struct Form {
    /// That factor.
    pub factor: BigUint,
    /// The residues of the integer in two equally large bases, as doubles. Without any, the words are its limbs.
    pub channels: Vec<Channel>,
}

/// One residue of a stored integer.
pub struct Channel {
    /// The modulus, which is just below a power of two.
    pub modulus: u64,
    /// The integer is multiplied by this before it is reduced.
    pub scale: u64,
    /// The word that holds the residue.
    pub position: usize,
}

/// An executor whose slots hold one element in each vector lane: word i belongs to lane i mod their number.
pub(crate) trait Lanes: Executor {
    /// The number of lanes, which is at most [`MAX_LANES`](pairwright_kernels::rns::MAX_LANES).
    fn width(&self) -> usize;

    /// An estimate of the cycles that some work takes, to choose between two kinds of lanes.
    fn price(&self, work: Work) -> u64;

    /// Puts stored element i of each lane's row into the slot `slots[i]` of a frame, if there is one.
    fn gather(&self, rows: &[&[u64]], slots: &[Option<usize>], frame: &mut [u64]);

    /// The reverse, into rows that begin at these words of `memory`. Of equal rows, the last remains.
    fn scatter(&self, frame: &[u64], slots: &[usize], memory: &mut [u64], starts: &[usize]);
}

/// What one job asks of an executor.
#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    pub count: Count,
    pub reductions: u64,
    /// The inputs and outputs.
    pub elements: u64,
}

/// An integer as exactly `count` little-endian limbs, which must suffice for it.
pub(crate) fn to_limbs(value: &BigUint, count: usize) -> Vec<u64> {
    let mut limbs = vec![0; count];
    value.iter_u64_digits().enumerate().for_each(|(i, limb)| limbs[i] = limb);
    limbs
}
