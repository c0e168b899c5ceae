//! The arrangement of residues in a slot, and the constants of a basis in the same arrangement.

use super::{Basis, Unit};

/// Doubles that start on a cache line, so that no vector among them lies across two lines.
#[derive(Default)]
pub(super) struct Table {
    lines: Vec<Line>,
    length: usize,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Line([f64; 8]);

impl Table {
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn as_ptr(&self) -> *const f64 {
        self.lines.as_ptr().cast()
    }
}

impl Extend<f64> for Table {
    fn extend<I: IntoIterator<Item = f64>>(&mut self, values: I) {
        for x in values {
            self.lines.resize(self.length / 8 + 1, Line::default());
            self.lines[self.length / 8].0[self.length % 8] = x;
            self.length += 1;
        }
    }
}

/// The rows of [`Layout::moduli`].
pub(super) mod row {
    /// The primes m.
    pub const PRIMES: usize = 0;
    pub const RECIPROCALS: usize = 1;
    /// m / 2^w.
    pub const SCALED: usize = 2;
    /// From here on, for each s from w to 51, 3 m 2^(51+s-w): a multiple of m in the middle of the range of
    /// doubles whose last place is worth 2^s.
    pub const BIASES: usize = 3;
}

/// The words that two bases of n residues take in vectors of so many lanes. Where n is large, and so mostly
/// no constant of the kernels, a shared vector costs more than it saves.
#[inline(always)]
pub const fn padded(n: usize, lanes: usize) -> usize {
    if n > 16 { 2 * n.next_multiple_of(lanes) } else { (2 * n).next_multiple_of(lanes) }
}

/// One of the two ways to fill the lanes of a unit.
///
/// A slot begins with base A and ends with base B. Between them lie the lanes that fill up the last vector, so
/// the middle vector may hold residues of both bases. Constants are arranged like slots, except that a batch
/// keeps one double for all lanes.
pub struct Layout {
    pub(super) unit: Unit,
    /// Whether each lane holds another element, rather than another residue of the same one.
    pub(super) batch: bool,
    pub(super) n: usize,
    pub(super) moduli: Table,
    /// 1.5 * 2^(52+w). Adding and subtracting it rounds to a multiple of 2^w.
    pub(super) rounder: f64,
    /// n + 1 rows as in [`Basis`], each over the whole vectors of base B, and then twice over any tail.
    pub(super) to_b: Table,
    /// Likewise over those of base A, with the last row divided by 2^w.
    pub(super) to_a: Table,
}

impl Layout {
    /// One element to a slot, its residues spread over the lanes. This is the stored form.
    ///
    /// # Panics
    /// Unless the unit is supported.
    pub fn spread(basis: &Basis, unit: Unit) -> Self {
        Self::new(basis, unit, false)
    }

    /// Likewise, with one element in each lane of a slot.
    pub fn batch(basis: &Basis, unit: Unit) -> Self {
        Self::new(basis, unit, true)
    }

    fn new(basis: &Basis, unit: Unit, batch: bool) -> Self {
        assert!(unit.is_supported(), "this CPU lacks the instructions of {unit:?}");
        let (n, radix) = (basis.n, (1u64 << basis.w) as f64);
        let rounder = 1.5 * (1u64 << 52) as f64 * radix;
        let (moduli, to_b, to_a) = Default::default();
        let mut layout = Self { unit, batch, n, moduli, rounder, to_b, to_a };

        // Spare lanes work modulo 2^w, and hold zero throughout.
        let primes: Vec<i64> = basis.primes.iter().map(|&m| m as i64).collect();
        let primes: Vec<f64> = layout.arrange(&primes).map(|m| if m == 0.0 { radix } else { m }).collect();
        let times = |factor: f64| primes.iter().map(move |m| m * factor);
        layout.moduli.extend(times(1.0).chain(times(1.0).map(f64::recip)).chain(times(radix.recip())));
        layout.moduli.extend((basis.w..=51).flat_map(|s| times(3.0 * (1u64 << (51 + s - basis.w)) as f64)));

        let span = if batch { 1 } else { unit.lanes() };
        let (share, zeros) = (layout.constant_words() / 2, vec![0; layout.constant_words() / 2 - n]);
        for (i, (to_b, to_a)) in basis.to_b.iter().zip(&basis.to_a).enumerate() {
            let (to_b, to_a) = ([&zeros[..], to_b].concat(), [to_a, &zeros[..]].concat());
            let ((tail_b, whole_b), (whole_a, tail_a)) =
                (to_b.split_at(share % span), to_a.split_at(share - share % span));
            let factor = if i == n { radix.recip() } else { 1.0 };
            layout.to_b.extend([whole_b, tail_b, tail_b].concat().into_iter().map(|x| x as f64));
            layout.to_a.extend([whole_a, tail_a, tail_a].concat().into_iter().map(|x| x as f64 * factor));
        }
        layout
    }

    /// The 2n residues of a constant.
    pub(super) fn arrange<'r>(&self, residues: &'r [i64]) -> impl Iterator<Item = f64> + use<'r> {
        assert_eq!(residues.len(), 2 * self.n);
        let ((a, b), padding) = (residues.split_at(self.n), self.constant_words() - 2 * self.n);
        a.iter().chain(std::iter::repeat_n(&0, padding)).chain(b).map(|&x| x as f64)
    }

    /// The elements in a slot.
    pub fn width(&self) -> usize {
        if self.batch { self.unit.lanes() } else { 1 }
    }

    /// The 64-bit words in a slot.
    pub fn words(&self) -> usize {
        self.constant_words() * self.width()
    }

    /// The doubles in a constant.
    pub(super) fn constant_words(&self) -> usize {
        if self.batch { 2 * self.n } else { self.stored_words() }
    }

    /// The words of a stored element.
    pub(super) fn stored_words(&self) -> usize {
        padded(self.n, self.unit.lanes())
    }

    /// For each residue of the element in a lane, its position in a stored element and in a slot.
    pub fn positions(&self, lane: usize) -> impl Iterator<Item = (usize, usize)> {
        let (n, width) = (self.n, self.width());
        let residues = move |words: usize| (0..n).chain(words - n..words);
        residues(self.stored_words()).zip(residues(self.constant_words()).map(move |at| at * width + lane))
    }
}
