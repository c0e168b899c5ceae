//! Constant-time conversion between residues and ordinary limbs, and the inversion that rests on it.

use num_bigint::BigUint;

use super::layout::{Layout, Table};
use super::shape::Shape;
use super::vector::{Kernel, MAX_LANES, Vector};
use super::{Basis, Unit};
use crate::limbs::{digits, invert_word, multiply_add, opaque, reduce_once, window, with_scratch, zero_mask};
use crate::montgomery::Modulus;

/// Converts and inverts the stored elements of one basis.
pub struct Converter {
    modulus: Modulus,
    w: u32,
    spread: Layout,
    /// M R mod p, whose Montgomery product with x is the integer x M that gets stored.
    to_stored: Vec<u64>,
    /// The table with which [`limbs`](Self::limbs) takes a stored x M to x.
    to_value: Vec<u64>,
    /// The table that takes it to x/M, whose inverse is the stored form of 1/x.
    to_divisor: Vec<u64>,
    /// The slots of the powers of 2^[`digit_bits`].
    radix: Table,
    /// The constants of the test for zero, for each channel of base B.
    channels: Vec<Channel>,
    /// M'/p mod 2^64.
    overflow_quotient: u64,
}

/// What the test for zero needs to know about a prime b of base B.
struct Channel {
    /// M'/(b p) mod 2^64.
    quotient: u64,
    /// The stored residue of the integer p.
    p: i64,
    /// 1/b mod 2^64.
    inverse: u64,
}

impl Converter {
    /// Prepares for a basis whose modulus has at most 4096 bits.
    pub fn new(basis: &Basis, unit: Unit) -> Self {
        let (p, spread, modulus) = (&basis.p, Layout::spread(basis, unit), Modulus::new(&basis.p, true));
        let (length, primes) = (modulus.limbs().len(), &basis.primes[basis.n..]);

        // The integer is the sum of z_j M'/b_j, less k M'. The tables take each digit plus 2^w, so
        // that it is positive, and their last row takes those offsets away again.
        let mut rows: Vec<BigUint> = primes.iter().map(|&m| &basis.product_b / m % p).collect();
        rows.push(p - &basis.product_b % p);
        rows.push(p - (rows.iter().sum::<BigUint>() << basis.w) % p);
        let table = |factor: &BigUint| {
            let rows: Vec<_> =
                rows.iter().map(|row| digits(&(((row * factor) << 64u8) % p), length)).collect();
            (0..length).flat_map(|limb| rows.iter().map(move |row| row[limb])).collect()
        };
        let m_inverse = basis.product_a.modinv(p).expect("no prime of the basis is p");

        let overflow_quotient = digits(&basis.product_b, 1)[0].wrapping_mul(invert_word(modulus.limbs()[0]));
        let channel = |(&m, &p)| {
            let inverse = invert_word(m);
            Channel { quotient: overflow_quotient.wrapping_mul(inverse), p, inverse }
        };
        let mut radix = Table::default();
        for shift in (0..p.bits()).step_by(digit_bits(basis.w)) {
            radix.extend(spread.arrange(&basis.scaled(&(BigUint::from(1u8) << shift))));
        }
        Self {
            w: basis.w,
            to_stored: digits(&((&basis.product_a << (64 * length)) % p), length),
            to_value: table(&m_inverse),
            to_divisor: table(&(&m_inverse * &m_inverse % p)),
            radix,
            channels: primes.iter().zip(&basis.scaled(p)[basis.n..]).map(channel).collect(),
            overflow_quotient,
            modulus,
            spread,
        }
    }

    /// The limbs of the modulus.
    pub fn length(&self) -> usize {
        self.modulus.limbs().len()
    }

    /// Stores field elements that are given as little-endian limbs. Each is then folded and below p.
    pub fn store(&self, limbs: &[u64], stored: &mut [u64]) {
        let (length, words) = (self.length(), self.spread.words());
        super::with_default_rounding(|| {
            with_scratch(length + words, |scratch| {
                let (integer, scratch) = scratch.split_at_mut(length);
                for (limbs, element) in limbs.chunks_exact(length).zip(stored.chunks_exact_mut(words)) {
                    self.modulus.multiply(limbs, &self.to_stored, integer);
                    self.residues(integer, scratch, element);
                }
            })
        });
    }

    /// Writes the field elements that folded narrow values stand for, as little-endian limbs.
    pub fn load(&self, stored: &[u64], limbs: &mut [u64]) {
        let pairs = stored.chunks_exact(self.spread.words()).zip(limbs.chunks_exact_mut(self.length()));
        with_scratch(self.spread.n + 2, |scratch| {
            pairs.for_each(|(element, limbs)| self.limbs(element, &self.to_value, scratch, limbs));
        });
    }

    /// Whether all these folded narrow values stand for zero. Each must be within 2^10 p of 0.
    ///
    /// An integer X stands for zero if it is c p, and then c is X/p modulo 2^64. If that c is small
    /// and X = c p modulo each prime of base B, then X = c p, since both are below M'/2.
    pub fn is_zero(&self, stored: &[u64]) -> bool {
        let beyond_ten_bits = |x: u64| x.wrapping_add(1 << 10) >> 11;
        let mut faults = 0;
        for element in stored.chunks_exact(self.spread.words()) {
            let (residues, k) = self.base_b(element);
            let pairs = residues.zip(&self.channels);
            let start = (k as u64).wrapping_mul(self.overflow_quotient).wrapping_neg();
            let c = (pairs.clone())
                .fold(start, |sum, (z, channel)| sum.wrapping_add((z as u64).wrapping_mul(channel.quotient)));
            faults |= beyond_ten_bits(c);
            for (z, channel) in pairs {
                // A difference below 2^60 is a multiple of b if its quotient modulo 2^64 is small.
                let difference = z.wrapping_sub((c as i64).wrapping_mul(channel.p));
                faults |= beyond_ten_bits((difference as u64).wrapping_mul(channel.inverse));
            }
        }
        opaque(faults) == 0
    }

    /// Whether two lists of stored elements are equal. The difference of two folded residues is exact, and
    /// small enough for [`is_zero`](Self::is_zero) without a fold.
    pub fn are_equal(&self, a: &[u64], b: &[u64]) -> bool {
        assert_eq!(a.len(), b.len());
        let difference = |(&a, &b): (&u64, &u64)| (f64::from_bits(a) - f64::from_bits(b)).to_bits();
        self.is_zero(&a.iter().zip(b).map(difference).collect::<Vec<_>>())
    }

    /// Replaces each folded narrow value of a slot by its inverse, which is folded and below p.
    ///
    /// The lanes share one inversion, by Montgomery's trick (Mon87). The powers of 2 in its products cancel.
    pub(super) fn invert(&self, layout: &Layout, slot: &mut [u64]) {
        let (length, words) = (self.length(), self.spread.words());
        let lanes = layout.width();
        with_scratch((2 * lanes + 2) * length + 2 * words + 2, |scratch| {
            let (element, scratch) = scratch.split_at_mut(words);
            let (digits, scratch) = scratch.split_at_mut(words + 2);
            let (values, scratch) = scratch.split_at_mut(lanes * length);
            let (products, scratch) = scratch.split_at_mut(lanes * length);
            let (inverse, next) = scratch.split_at_mut(length);

            let mut zero = [0; MAX_LANES];
            for (lane, value) in values.chunks_exact_mut(length).enumerate() {
                layout.positions(lane).for_each(|(stored, at)| element[stored] = slot[at]);
                self.limbs(element, &self.to_divisor, digits, value);
                // A zero would spoil the other lanes, so 1 stands in for it.
                zero[lane] = zero_mask(value);
                value[0] |= zero[lane] & 1;
                let (earlier, product) = products[..(lane + 1) * length].split_at_mut(lane * length);
                match earlier.rchunks(length).next() {
                    Some(previous) => self.modulus.multiply(previous, value, product),
                    None => product.copy_from_slice(value),
                }
            }
            let (products, rest) = products.split_at_mut((lanes - 1) * length);
            self.modulus.inverter().invert(rest);
            for (lane, value) in values.chunks_exact(length).enumerate().rev() {
                if lane == 0 {
                    inverse.copy_from_slice(rest);
                } else {
                    self.modulus.multiply(rest, &products[(lane - 1) * length..][..length], inverse);
                    self.modulus.multiply(rest, value, next);
                    rest.copy_from_slice(next);
                }
                inverse.iter_mut().for_each(|limb| *limb &= !zero[lane]);
                self.residues(inverse, digits, element);
                layout.positions(lane).for_each(|(stored, at)| slot[at] = element[stored]);
            }
        });
    }

    /// The residues z_j of a folded value in base B, and the k for which its integer is the sum of
    /// z_j M'/b_j, less k M'.
    #[inline(always)]
    fn base_b(&self, element: &[u64]) -> (impl Iterator<Item = i64> + Clone, i64) {
        let residues = element[element.len() - self.spread.n..].iter().map(|&word| exact_integer(word));
        // The integer is below M'/2, so k is the rounded sum of the z_j / b_j.
        (residues.clone(), residues.fold(1 << (self.w - 1), i64::wrapping_add) >> self.w)
    }

    /// Combines the n + 2 rows of a table by the digits of base B, and divides by 2^64 modulo p.
    /// The result is in [0, p). A table holds limb 0 of all its rows, then limb 1, and so on.
    fn limbs(&self, element: &[u64], table: &[u64], scratch: &mut [u64], out: &mut [u64]) {
        let (p, n, offset) = (self.modulus.limbs(), self.spread.n, 1i64 << self.w);
        let ((residues, k), digits) = (self.base_b(element), &mut scratch[..n + 2]);
        digits.iter_mut().zip(residues).for_each(|(digit, z)| *digit = z.wrapping_add(offset) as u64);
        (digits[n], digits[n + 1]) = (k.wrapping_add(offset) as u64, 1);

        // The digits add up to less than 2^58, so no column overflows, and one step of Montgomery's
        // reduction (Mon85) brings the sum below 2p.
        let (mut sum, mut factor, mut carry) = (0u128, 0, 0);
        for (j, column) in table.chunks_exact(n + 2).enumerate() {
            let products = column.iter().zip(&*digits).map(|(&a, &b)| u128::from(a) * u128::from(b));
            sum = products.fold(sum >> 64, u128::wrapping_add);
            if j == 0 {
                factor = (sum as u64).wrapping_mul(self.modulus.word_inverse());
            }
            (out[j.saturating_sub(1)], carry) = multiply_add(factor, p[j], sum as u64, carry);
        }
        let top = (sum >> 64).wrapping_add(carry.into());
        out[p.len() - 1] = top as u64;
        reduce_once(out, (top >> 64) as u64, p);
    }

    /// Writes the folded residues of an integer below p. The scratch space is as long as the slot.
    fn residues(&self, integer: &[u64], scratch: &mut [u64], slot: &mut [u64]) {
        let (bits, digits) = (digit_bits(self.w), &mut scratch[..self.radix.len() / self.spread.words()]);
        for (i, digit) in digits.iter_mut().enumerate() {
            *digit = ((window(integer, i * bits) as i64 & ((1 << bits) - 1)) as f64).to_bits();
        }
        let slot = &mut slot[..self.spread.words()];
        // SAFETY: the unit is that of a layout, the slot is whole, and each digit has its power.
        unsafe { self.spread.unit.call(Combine { converter: self, digits, slot }) };
    }
}

/// Writes the folded sum of digits times the powers of the radix.
struct Combine<'a> {
    converter: &'a Converter,
    digits: &'a [u64],
    slot: &'a mut [u64],
}

impl Kernel for Combine<'_> {
    #[allow(unsafe_op_in_unsafe_fn)]
    unsafe fn call<V: Vector>(self) {
        V::enter(
            #[inline(always)]
            move || {
                let (shape, radix) =
                    (Shape::<V, 0, false>::new(&self.converter.spread), &self.converter.radix);
                for (v, words) in self.slot.chunks_exact_mut(V::LANES).enumerate() {
                    let mut sum = shape.accumulator(0, v);
                    for (i, &digit) in self.digits.iter().enumerate() {
                        sum.add(
                            V::splat(f64::from_bits(digit)),
                            shape.constant(radix.as_ptr(), i * shape.vectors() + v),
                        );
                    }
                    shape.finish(sum, v).store(words.as_mut_ptr().cast());
                }
            },
        );
    }
}

/// The bits of the digits into which an integer is cut. They are half as large as folded residues, so
/// that a conversion loads the accumulators less than a base extension does.
fn digit_bits(w: u32) -> usize {
    w as usize - 2
}

/// The integer in a double below 2^51. A cast would branch on its range.
fn exact_integer(word: u64) -> i64 {
    const BIAS: f64 = 1.5 * (1u64 << 52) as f64;
    (f64::from_bits(word) + BIAS).to_bits().wrapping_sub(BIAS.to_bits()) as i64
}
