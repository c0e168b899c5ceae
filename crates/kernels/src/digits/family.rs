//! What the kernels for each kind of digit provide.

/// A coefficient and a slot.
pub type Multiple = (i32, usize);

/// A coefficient and two slots.
pub type Product = (i32, usize, usize);

/// A call of a kernel.
pub(crate) enum Op {
    Load(Vec<u64>),
    Sum(Vec<Multiple>),
    Difference(usize, usize),
    Dot(Vec<Product>, Vec<Multiple>),
    /// A dot product with one product, which is a square with room to double its first factor.
    Square(Vec<Product>, Vec<Multiple>),
    Invert(usize),
}

/// What the kernels compute exactly, in magnitudes.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most in any slot, and in the first factor of a product times its coefficient.
    pub magnitude: u32,
    /// The most for the sum of |c| m m' over the products of one dot product.
    pub products: u32,
    /// The most for the sum of |c| m over its multiples.
    pub multiples: u32,
}

/// Estimates of the cycles that the work on one slot takes.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Prices {
    pub product: u64,
    pub square: u64,
    pub reduction: u64,
    /// From or to the stored elements of a back end.
    pub conversion: u64,
}

/// The sizes of some digits.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub lanes: usize,
    /// D and w.
    pub digits: usize,
    pub bits: usize,
    pub row_words: usize,
    pub limits: Limits,
    pub prices: Prices,
}

/// The kernels for one prime. A value of such a type proves that the processor has their instructions.
pub(crate) trait Family: Send + Sync {
    fn shape(&self) -> Shape;

    /// Runs calls, each with the slot of its result. `invert` inverts a slot in place.
    fn run(&self, ops: &[(usize, Op)], frame: &mut [u64], invert: &dyn Fn(&mut [u64]));

    /// See [`Radix::gather`](super::Radix::gather).
    fn gather(&self, lists: &[&[u64]], slots: &[Option<usize>], frame: &mut [u64]);

    /// See [`Radix::scatter`](super::Radix::scatter).
    fn scatter(&self, frame: &[u64], slots: &[usize], memory: &mut [u64], starts: &[usize]);

    /// Writes the row of an integer from 0 to 4p, which is given as little-endian limbs.
    fn cut(&self, limbs: &[u64], row: &mut [u64]);

    /// Writes the integer of a row of magnitude 1, plus 4p, into limbs that are zero and have one to spare.
    fn join(&self, row: &[u64], limbs: &mut [u64]);
}
