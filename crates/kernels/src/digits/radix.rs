//! The choice of digits for a modulus, the limits that follow, and the passage between digits and limbs.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{LANES, sized};
use crate::limbs::{copy, digits, invert_word, reduce_once, with_scratch};
use crate::residues::Residues;

/// The numbers of digits that have kernels. With more, their sums would not fit the registers.
const SIZES: [usize; 3] = [9, 12, MAX_DIGITS];
const MAX_DIGITS: usize = 14;

/// The bits after the point in [`Constants::reciprocal`].
pub(super) const FRACTION: i32 = 40;

/// One word for each lane.
pub(super) type Digit = [u64; LANES];

/// The same word in all lanes, aligned as a vector is.
#[repr(C, align(32))]
pub(super) struct Splat(Digit);

/// What the kernels read of a modulus. All lanes are alike.
#[repr(C)]
pub(super) struct Constants {
    pub p: [Digit; MAX_DIGITS],
    /// (u p + 1) / 2^w, where u is the residue of -1/p modulo 2^w that is nearest to 0.
    pub shifted: [Digit; MAX_DIGITS],
    /// u modulo 2^w.
    pub inverse: Digit,
    /// -2^(w (D - 1)) / p, as a fixed-point number.
    pub reciprocal: Digit,
    /// w, 2^w - 1 and 2^(w-1).
    pub bits: Splat,
    pub mask: Splat,
    pub half: Splat,
    /// AVX2 shifts only unsigned lanes, so each column of a sum starts from 2^63. These are the starts of the
    /// later columns, less the carry of that bias. The high ones add 2^(w-1), which centres their digits.
    pub low_bias: Splat,
    pub high_bias: Splat,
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

/// The digits for one prime.
pub struct Radix {
    digits: usize,
    pub(super) bits: usize,
    limits: Limits,
    pub(super) constants: Constants,
    ring: Residues,
    /// The scaled forms of R, 1/R and R^2.
    factors: [Vec<u64>; 3],
    /// The digits of 4p, which makes any element positive.
    offset: Vec<i32>,
    /// 4p, 2p and p, on one limb more than p has.
    multiples: [Vec<u64>; 3],
}

impl Radix {
    /// Nothing if the processor lacks AVX2, or no kernel suits the size of the prime.
    pub fn new(p: &BigUint) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        let has_avx2 = is_x86_feature_detected!("avx2");
        #[cfg(not(target_arch = "x86_64"))]
        let has_avx2 = false;
        // Of the widths that serve, the narrowest leaves the most room in the lanes.
        let mut shapes = SIZES.into_iter().flat_map(|count| (24..=29).map(move |bits| (count, bits)));
        shapes.find_map(|(count, bits)| Self::with_shape(p, count, bits)).filter(|_| has_avx2)
    }

    fn with_shape(p: &BigUint, count: usize, w: usize) -> Option<Self> {
        let power = |exponent: usize| BigUint::from(1u8) << exponent;
        // A multiple of p is estimated from the top digits alone, so that of p must be large enough.
        let top = (p >> (w * (count - 1))).to_u32().filter(|top| (1 << 11..1 << (w - 5)).contains(top))?;
        let signed = |x: &BigUint| {
            let mut signed = vec![0; count];
            cut(&x.to_u64_digits(), w, &mut signed);
            signed
        };
        let (mask, r) = ((1 << w) - 1, power(w * count));
        let inverse = invert_word(digits(p, 1)[0]).wrapping_neg() & mask;
        let (p_digits, mut shifted) = (signed(p), signed(&((p * inverse + 1u8) >> w)));
        if inverse >> (w - 1) == 1 {
            shifted = signed(&((p * (mask + 1 - inverse) - 1u8) >> w)).iter().map(|digit| -digit).collect();
        }

        // A column takes D products of digits for each product of elements, and the multiples that reduce them.
        let sum: u64 = shifted.iter().map(|digit| u64::from(digit.unsigned_abs())).sum();
        let in_columns =
            ((1 << 63) - (1 << 48) - ((sum + (1 << (w - 1))) << w)) / ((count as u64) << (2 * w - 2));
        // A result is below 4p: 1.8p from the products, 1.6p from their reduction, and 0.6p from the multiples.
        let in_size = (&r * 18u8 / (p * 160u8)).to_u64()?;
        let limits = Limits {
            magnitude: (1 << (32 - w)) - 1,
            products: in_columns.min(in_size) as u32,
            // The sum of the top digits fits half a lane, and the other digits change its quotient by under 0.07.
            multiples: (i32::MAX as u32 / (4 * top + 5)).min(top / 8).min(1 << 10),
        };

        let splat = |x: u64| [x; LANES];
        let splats = |x: &[i32]| std::array::from_fn(|j| splat(*x.get(j).unwrap_or(&0) as u64));
        let low_bias = (1 << 63) - (1 << (63 - w));
        let constants = Constants {
            p: splats(&p_digits),
            shifted: splats(&shifted),
            inverse: splat(inverse),
            reciprocal: splat((power(w * (count - 1) + FRACTION as usize) / p).to_u64()?.wrapping_neg()),
            bits: Splat(splat(w as u64)),
            mask: Splat(splat(mask)),
            half: Splat(splat(1 << (w - 1))),
            low_bias: Splat(splat(low_bias)),
            high_bias: Splat(splat(low_bias + (1 << (w - 1)))),
        };
        let ring = Residues::new(p);
        let factors = [r.clone(), r.modinv(p)?, &r * &r].map(|factor| {
            let mut scaled = vec![0; ring.limbs()];
            ring.scale(&digits(&(factor % p), ring.limbs()), &mut scaled);
            scaled
        });
        let (offset, multiples) =
            (signed(&(p * 4u8)), [4u8, 2, 1].map(|c| digits(&(p * c), ring.limbs() + 1)));
        Some(Self { digits: count, bits: w, limits, constants, ring, factors, offset, multiples })
    }

    /// D.
    pub fn digits(&self) -> usize {
        self.digits
    }

    /// The limits of its kernels.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The words of a row.
    pub fn row_words(&self) -> usize {
        self.digits.div_ceil(2)
    }

    /// The words of a slot.
    pub fn slot_words(&self) -> usize {
        LANES * self.digits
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
    pub fn gather(&self, lists: &[&[u64]; LANES], slots: &[Option<usize>], frame: &mut [u64]) {
        sized!(self, gather(lists, slots, frame));
    }

    /// The reverse of [`gather`](Self::gather), into lists that begin at these words of `memory`. Where lanes
    /// have the same start, the rows of the last one remain.
    ///
    /// # Panics
    /// If the memory or the frame is too short.
    #[inline]
    pub fn scatter(&self, frame: &[u64], slots: &[usize], memory: &mut [u64], starts: &[usize; LANES]) {
        sized!(self, scatter(frame, slots, memory, starts));
    }

    /// Replaces each element of a slot by its inverse, and zero by zero. Both have magnitude 1.
    pub(super) fn invert(&self, slot: &mut [u64]) {
        let (row, length) = (self.row_words(), LANES * self.ring.limbs());
        with_scratch(LANES * row + 2 * length, |scratch| {
            let (rows, scratch) = scratch.split_at_mut(LANES * row);
            let (integers, inverses) = scratch.split_at_mut(length);
            self.scatter(slot, &[0], rows, &std::array::from_fn(|lane| lane * row));
            self.read(rows, integers);
            self.ring.invert_each(integers, inverses);
            self.write(inverses, &self.factors[2], rows);
            self.gather(&std::array::from_fn(|lane| &rows[lane * row..]), &[Some(0)], slot);
        });
    }

    /// Writes the digits of the product of each residue with a factor.
    fn write(&self, residues: &[u64], factor: &[u64], rows: &mut [u64]) {
        with_scratch(residues.len(), |products| {
            self.ring.multiply_by_scaled(residues, factor, products);
            for (x, row) in products.chunks(self.ring.limbs()).zip(rows.chunks_mut(self.row_words())) {
                row[self.row_words() - 1] = 0;
                cut(x, self.bits, &mut bytemuck::cast_slice_mut(row)[..self.digits]);
            }
        });
    }

    /// Writes the residue of the integer in each row.
    fn read(&self, rows: &[u64], residues: &mut [u64]) {
        let (w, n) = (self.bits, self.ring.limbs());
        with_scratch(n + 2, |integer| {
            for (row, residue) in rows.chunks(self.row_words()).zip(residues.chunks_mut(n)) {
                integer.fill(0);
                let mut carry = 0;
                for (j, (digit, offset)) in
                    bytemuck::cast_slice::<_, i32>(row).iter().zip(&self.offset).enumerate()
                {
                    carry = i64::wrapping_add(carry, digit.wrapping_add(*offset).into());
                    let shifted = (carry as u128 & ((1 << w) - 1)) << (w * j % 64);
                    integer[w * j / 64] |= shifted as u64;
                    integer[w * j / 64 + 1] |= (shifted >> 64) as u64;
                    carry >>= w;
                }
                self.multiples.iter().for_each(|multiple| reduce_once(&mut integer[..=n], 0, multiple));
                copy(residue, integer);
            }
        });
    }
}

/// Writes the signed digits of an integer that is below half their range.
fn cut(limbs: &[u64], w: usize, digits: &mut [i32]) {
    let (limb, mut carry) = (|i: usize| u128::from(limbs.get(i).copied().unwrap_or(0)), 0);
    for (j, digit) in digits.iter_mut().enumerate() {
        let unsigned =
            ((limb(w * j / 64 + 1) << 64 | limb(w * j / 64)) >> (w * j % 64)) as i32 & ((1 << w) - 1);
        let raised = unsigned.wrapping_add(carry).wrapping_add(1 << (w - 1));
        (*digit, carry) = ((raised & ((1 << w) - 1)).wrapping_sub(1 << (w - 1)), raised >> w);
    }
}
