//! A base field, and the kernels that serve it.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use crate::backend::{Arithmetic, Form, Lanes, Mode};
use crate::choice::Backend;
use crate::digits::Digits;
use crate::packed;
use crate::plain::{Plain, Residues};

/// The field F_q, q = p^n. An element is the integer whose base-p digits are its coefficients,
/// or in *stored* form a few words that only this field understands.
pub struct Field {
    p: BigUint,
    q: BigUint,
    backend: Backend,
    plain: Box<dyn Plain>,
    pub(crate) arithmetic: Arc<dyn Arithmetic>,
    /// The lanes for [`Mode::Digits`] and [`Mode::Rows`].
    digits: OnceLock<Option<[Digits; 2]>>,
}

impl Field {
    /// F_p for an odd prime of at most 4096 bits, on a supported back end. Formulas run fastest
    /// while their sums have at most `terms` products.
    pub fn prime(p: &BigUint, backend: Backend, terms: usize) -> Arc<Self> {
        let arithmetic = backend.arithmetic(p, terms);
        Arc::new(Self {
            p: p.clone(),
            q: p.clone(),
            backend,
            plain: Box::new(Residues(p.clone())),
            arithmetic: arithmetic.into(),
            digits: OnceLock::new(),
        })
    }

    /// F_p\[t\]/(base) for p = 2, 3 or 5 and a monic irreducible `base`, constant term first.
    pub fn packed(p: u32, base: &[u32], backend: Backend) -> Arc<Self> {
        let (plain, arithmetic) =
            (packed::plain(p, base), packed::arithmetic(p, base, !backend.has_vectors()));
        Arc::new(Self {
            p: p.into(),
            q: BigUint::from(p).pow(base.len() as u32 - 1),
            backend,
            plain,
            arithmetic: arithmetic.into(),
            digits: None.into(),
        })
    }

    /// The characteristic.
    pub fn p(&self) -> &BigUint {
        &self.p
    }

    /// The number of elements.
    pub fn q(&self) -> &BigUint {
        &self.q
    }

    /// The kernels in use.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// Arithmetic on integers.
    pub fn plain(&self) -> &dyn Plain {
        &*self.plain
    }

    /// The least number of coefficients in a factor at which Karatsuba's method pays here.
    pub fn karatsuba_from(&self) -> usize {
        self.arithmetic.karatsuba_from()
    }

    /// The words in a stored element. All zero, they stand for zero.
    pub fn words(&self) -> usize {
        self.arithmetic.words()
    }

    /// What those words mean, in a prime field.
    pub fn form(&self) -> Form {
        self.arithmetic.form()
    }

    /// How many jobs [`Routine::run_each`](crate::Routine::run_each) can run at once.
    pub fn batch_width(&self) -> usize {
        self.arithmetic.lanes().map_or(1, Lanes::width)
    }

    /// The words of an element in the memory that the frames of a mode read and write.
    pub fn row_words(&self, mode: Mode) -> usize {
        self.rows(mode).map_or(self.words(), Digits::row_words)
    }

    /// Stored elements in the form that such frames read. All zero, that too stands for zero.
    pub fn to_rows<'a>(&self, mode: Mode, stored: &'a [u64]) -> Cow<'a, [u64]> {
        self.rows(mode).map_or(stored.into(), |digits| digits.to_rows(stored).into())
    }

    /// The reverse of [`to_rows`](Self::to_rows).
    pub fn to_stored<'a>(&self, mode: Mode, rows: &'a [u64]) -> Cow<'a, [u64]> {
        self.rows(mode).map_or(rows.into(), |digits| digits.to_stored(rows).into())
    }

    pub(crate) fn lanes(&self, mode: Mode) -> Option<&dyn Lanes> {
        match mode {
            Mode::Single => None,
            Mode::Lanes => self.arithmetic.lanes(),
            Mode::Digits | Mode::Rows => Some(&self.digits()?[usize::from(mode == Mode::Rows)]),
        }
    }

    fn rows(&self, mode: Mode) -> Option<&Digits> {
        (mode == Mode::Rows).then(|| self.digits()).flatten().map(|digits| &digits[1])
    }

    fn digits(&self) -> Option<&[Digits; 2]> {
        let new = || Digits::new(&self.p, self.backend.unit()?, &self.arithmetic);
        self.digits.get_or_init(new).as_ref()
    }

    /// The 64-bit limbs of an integer below q.
    pub fn limbs(&self) -> usize {
        self.arithmetic.limbs()
    }

    /// Stores integers below q, which are given one after another in little-endian limbs.
    ///
    /// It allocates nothing, and over a prime field it takes constant time.
    ///
    /// # Panics
    /// Unless both slices hold the same whole number of elements.
    pub fn store(&self, limbs: &[u64], stored: &mut [u64]) {
        self.check_lengths(limbs, stored);
        self.arithmetic.store(limbs, stored);
    }

    /// The reverse of [`store`](Self::store), with the same guarantees.
    pub fn load(&self, stored: &[u64], limbs: &mut [u64]) {
        self.check_lengths(limbs, stored);
        self.arithmetic.load(stored, limbs);
    }

    /// [`store`](Self::store) into a new list.
    pub fn store_all(&self, limbs: &[u64]) -> Vec<u64> {
        let mut stored = vec![0; limbs.len() / self.limbs() * self.words()];
        self.store(limbs, &mut stored);
        stored
    }

    /// [`load`](Self::load) into a new list.
    pub fn load_all(&self, stored: &[u64]) -> Vec<u64> {
        let mut limbs = vec![0; stored.len() / self.words() * self.limbs()];
        self.load(stored, &mut limbs);
        limbs
    }

    fn check_lengths(&self, limbs: &[u64], stored: &[u64]) {
        let count = limbs.len() / self.limbs();
        let lengths = (count * self.limbs(), count * self.words());
        assert_eq!((limbs.len(), stored.len()), lengths, "the slices must hold equally many elements");
    }

    /// The stored forms of integers below q, one after another.
    pub fn encode(&self, values: &[BigUint]) -> Vec<u64> {
        let mut stored = vec![0; values.len() * self.words()];
        for (value, element) in values.iter().zip(stored.chunks_exact_mut(self.words())) {
            if *value != BigUint::ZERO {
                self.arithmetic.encode(value, element);
            }
        }
        stored
    }

    /// The integers that stored elements stand for. Equal elements may differ in stored form.
    pub fn decode(&self, stored: &[u64]) -> Vec<BigUint> {
        stored.chunks_exact(self.words()).map(|element| self.arithmetic.decode(element)).collect()
    }

    /// Whether two equally long lists hold the same elements, on a back end that sees that without a routine.
    /// It takes constant time, and the answer is public.
    pub fn are_equal(&self, a: &[u64], b: &[u64]) -> Option<bool> {
        self.arithmetic.are_equal(a, b)
    }

    /// Whether all these stored elements are zero. Over a prime field it takes constant time.
    pub fn is_zero(&self, stored: &[u64]) -> bool {
        self.arithmetic.is_zero(stored)
    }
}
