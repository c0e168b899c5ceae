//! The digits for a modulus, and the passage between them and limbs.

use num_bigint::BigUint;

use super::family::{Family, Limits, Prices, Shape};
use super::ifma;
use crate::limbs::{copy, digits, reduce_once, with_scratch};
use crate::residues::Residues;
use crate::rns::{MAX_LANES, Unit};

/// The digits for one prime.
pub struct Radix {
    pub(super) family: Box<dyn Family>,
    pub(super) shape: Shape,
    ring: Residues,
    /// The scaled forms of R, 1/R and R^2.
    factors: [Vec<u64>; 3],
    /// 4p, 2p and p, on one limb more than p has.
    multiples: [Vec<u64>; 3],
}

impl Radix {
    /// Nothing unless there are kernels for the unit, for this processor and for the size of the prime.
    pub fn new(p: &BigUint, unit: Unit) -> Option<Self> {
        let family = match unit {
            #[cfg(target_arch = "x86_64")]
            Unit::Avx2 => super::avx2::family(p),
            #[cfg(target_arch = "x86_64")]
            Unit::Avx512 => ifma::family::<ifma::Avx512>(p),
            Unit::Emulated8 => ifma::family::<ifma::Emulated>(p),
            _ => None,
        }?;
        let (shape, ring) = (family.shape(), Residues::new(p));
        let r = BigUint::from(1u8) << (shape.bits * shape.digits);
        let factors = [r.clone(), r.modinv(p)?, &r * &r].map(|factor| {
            let mut scaled = vec![0; ring.limbs()];
            ring.scale(&digits(&(factor % p), ring.limbs()), &mut scaled);
            scaled
        });
        let multiples = [4u8, 2, 1].map(|c| digits(&(p * c), ring.limbs() + 1));
        Some(Self { family, shape, ring, factors, multiples })
    }

    /// The elements in a slot.
    pub fn lanes(&self) -> usize {
        self.shape.lanes
    }

    /// The limits of its kernels.
    pub fn limits(&self) -> Limits {
        self.shape.limits
    }

    /// Their speed.
    pub fn prices(&self) -> Prices {
        self.shape.prices
    }

    /// The words of a row.
    pub fn row_words(&self) -> usize {
        self.shape.row_words
    }

    /// The words of a slot.
    pub fn slot_words(&self) -> usize {
        self.shape.lanes * self.shape.digits
    }

    /// Writes the rows of field elements that are given as little-endian limbs. They have magnitude 1.
    pub fn store(&self, limbs: &[u64], rows: &mut [u64]) {
        self.write(limbs, &self.factors[0], rows);
    }

    /// The reverse of [`store`](Self::store), for rows of magnitude 1.
    pub fn load(&self, rows: &[u64], limbs: &mut [u64]) {
        with_scratch(limbs.len(), |integers| {
            self.read(rows, integers);
            self.ring.multiply_by_scaled(integers, &self.factors[1], limbs);
        });
    }

    /// Fills slots from a list of rows for each lane. Row i of each list goes to the slot `slots[i]` of the
    /// frame, if there is one.
    ///
    /// # Panics
    /// If a list or the frame is too short.
    #[inline]
    pub fn gather(&self, lists: &[&[u64]], slots: &[Option<usize>], frame: &mut [u64]) {
        self.family.gather(lists, slots, frame);
    }

    /// The reverse of [`gather`](Self::gather), into lists that begin at these words of `memory`. Where lanes
    /// have the same start, the rows of the last one remain.
    ///
    /// # Panics
    /// If the memory or the frame is too short.
    #[inline]
    pub fn scatter(&self, frame: &[u64], slots: &[usize], memory: &mut [u64], starts: &[usize]) {
        self.family.scatter(frame, slots, memory, starts);
    }

    /// Replaces each element of a slot by its inverse, and zero by zero. Both have magnitude 1.
    pub(super) fn invert(&self, slot: &mut [u64]) {
        let (lanes, row) = (self.lanes(), self.row_words());
        let length = lanes * self.ring.limbs();
        with_scratch(lanes * row + 2 * length, |scratch| {
            let (rows, scratch) = scratch.split_at_mut(lanes * row);
            let (integers, inverses) = scratch.split_at_mut(length);
            let starts: [_; MAX_LANES] = std::array::from_fn(|lane| lane % lanes * row);
            self.scatter(slot, &[0], rows, &starts[..lanes]);
            self.read(rows, integers);
            self.ring.invert_each(integers, inverses);
            self.write(inverses, &self.factors[2], rows);
            self.gather(&starts.map(|start| &rows[start..])[..lanes], &[Some(0)], slot);
        });
    }

    /// Writes the digits of the product of each residue with a factor.
    fn write(&self, residues: &[u64], factor: &[u64], rows: &mut [u64]) {
        with_scratch(residues.len(), |products| {
            self.ring.multiply_by_scaled(residues, factor, products);
            for (x, row) in products.chunks(self.ring.limbs()).zip(rows.chunks_mut(self.row_words())) {
                self.family.cut(x, row);
            }
        });
    }

    /// Writes the residue of the integer in each row.
    fn read(&self, rows: &[u64], residues: &mut [u64]) {
        let n = self.ring.limbs();
        with_scratch(n + 2, |integer| {
            for (row, residue) in rows.chunks(self.row_words()).zip(residues.chunks_mut(n)) {
                integer.fill(0);
                self.family.join(row, integer);
                self.multiples.iter().for_each(|multiple| reduce_once(&mut integer[..=n], 0, multiple));
                copy(residue, integer);
            }
        });
    }
}
