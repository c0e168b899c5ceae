//! Constant-time passage between residues and ordinary limbs, for output and for inversion.

use std::hint::black_box;

use num_bigint::BigUint;

use super::Basis;
use super::layout::{LANES, Layout, Vector};
use crate::divsteps::Inverter;

/// A 4096-bit modulus, and two limbs for the sum before it is reduced.
const MAX_LIMBS: usize = 66;
/// Enough for a slot of a 4096-bit modulus.
const MAX_WORDS: usize = 208;

type Limbs = [u64; MAX_LIMBS];

/// Converts and inverts the stored elements of one basis.
pub struct Converter {
    p: Vec<u64>,
    /// -1/p mod 2^64.
    p_inverse: u64,
    w: u32,
    spread: Layout,
    /// Takes a stored x M to x.
    to_value: Vec<Vec<u64>>,
    /// Takes it to x/M, whose inverse is the stored form of 1/x.
    to_divisor: Vec<Vec<u64>>,
    /// The slots of the powers of 2^DIGIT_BITS.
    radix: Vec<Vector>,
    inverter: Inverter,
}

impl Converter {
    /// Prepares for a basis whose modulus has at most 4096 bits.
    pub fn new(basis: &Basis) -> Self {
        let (p, spread) = (&basis.p, Layout::spread(basis));
        let modulus = p.to_u64_digits();
        assert!(modulus.len() + 2 <= MAX_LIMBS && spread.words() <= MAX_WORDS, "the modulus is too large");

        // The integer is the sum of z_j M'/b_j, less k M'. The tables take each digit shifted by
        // 2^w, to be positive; their last row undoes the shifts.
        let mut rows: Vec<BigUint> =
            basis.primes[basis.n..].iter().map(|&m| &basis.product_b / m % p).collect();
        rows.push(p - &basis.product_b % p);
        rows.push(p - (rows.iter().sum::<BigUint>() << basis.w) % p);
        let table = |factor: &BigUint| {
            let limbs = |row: &BigUint| {
                let mut limbs = (((row * factor) << 128u8) % p).to_u64_digits();
                limbs.resize(modulus.len(), 0);
                limbs
            };
            rows.iter().map(limbs).collect()
        };
        let m_inverse = basis.product_a.modinv(p).expect("no prime of the basis is p");

        let powers = (0..p.bits())
            .step_by(digit_bits(basis.w))
            .map(|shift| basis.scaled(&(BigUint::from(1u8) << shift)));
        Self {
            p_inverse: (0..6)
                .fold(1u64, |y, _| y.wrapping_mul(2u64.wrapping_sub(y.wrapping_mul(modulus[0]))))
                .wrapping_neg(),
            w: basis.w,
            to_value: table(&m_inverse),
            to_divisor: table(&(&m_inverse * &m_inverse % p)),
            radix: spread.arrange(&powers.flatten().collect::<Vec<_>>()).collect(),
            inverter: Inverter::new(&modulus),
            p: modulus,
            spread,
        }
    }

    /// The field element that a folded narrow value stands for.
    pub fn value(&self, element: &[u64]) -> BigUint {
        let limbs = self.limbs(element, &self.to_value);
        BigUint::new(
            limbs[..self.p.len()].iter().flat_map(|&limb| [limb as u32, (limb >> 32) as u32]).collect(),
        )
    }

    /// Whether a folded narrow value stands for zero.
    pub fn is_zero(&self, element: &[u64]) -> bool {
        self.limbs(element, &self.to_value)[..self.p.len()].iter().fold(0, |any, limb| any | limb) == 0
    }

    /// Replaces each folded narrow value of a slot by its inverse, which is folded and below p.
    ///
    /// The lanes share one inversion, by Montgomery's trick. The powers of 2 in its products cancel.
    pub(super) fn invert(&self, layout: &Layout, slot: &mut [u64]) {
        let (length, lanes) = (self.p.len(), if layout.batch { LANES } else { 1 });
        let element = &mut [0; MAX_WORDS][..self.spread.words()];
        let (mut values, mut products, mut keep) =
            ([[0; MAX_LIMBS]; LANES], [[0; MAX_LIMBS]; LANES], [0; LANES]);
        for lane in 0..lanes {
            layout.extract(slot, lane, element);
            values[lane] = self.limbs(element, &self.to_divisor);
            // A zero would spoil the other lanes, so 1 stands in for it.
            let any = values[lane][..length].iter().fold(0, |any, limb| any | limb);
            keep[lane] = black_box(((any | any.wrapping_neg()) as i64 >> 63) as u64);
            values[lane][0] |= !keep[lane] & 1;
            products[lane] =
                if lane == 0 { values[0] } else { self.multiply(&products[lane - 1], &values[lane]) };
        }
        let mut rest = products[lanes - 1];
        self.inverter.invert(&mut rest[..length]);
        for lane in (0..lanes).rev() {
            let mut inverse = rest;
            if lane > 0 {
                (inverse, rest) =
                    (self.multiply(&rest, &products[lane - 1]), self.multiply(&rest, &values[lane]));
            }
            let bits = digit_bits(self.w);
            let digits = (0..).step_by(bits).map(|at| {
                let pair = u128::from(inverse[at / 64 + 1]) << 64 | u128::from(inverse[at / 64]);
                (((pair >> (at % 64)) as u64 & keep[lane]) as i64 & ((1 << bits) - 1)) as f64
            });
            self.spread.combine(digits, &self.radix, element);
            layout.insert(element, lane, slot);
        }
    }

    /// The combination of a table's rows by the digits of base B, in [0, p).
    fn limbs(&self, element: &[u64], table: &[Vec<u64>]) -> Limbs {
        let shift = 1i64 << self.w;
        let residues = element[element.len() / 2..][..self.spread.n].iter().map(|&word| exact_integer(word));
        // The integer is below M'/2, so k is the rounded sum of the z_j / b_j.
        let k = residues.clone().fold(shift / 2, i64::wrapping_add) >> self.w;

        let mut sum = [0; MAX_LIMBS];
        for (digit, row) in residues.chain([k, 1 - shift]).zip(table) {
            add_multiple(&mut sum, row, digit.wrapping_add(shift) as u64);
        }
        // Two steps bring a sum below 2^58 p below 2p.
        (0..2).for_each(|_| self.montgomery_step(&mut sum));
        self.correct(sum)
    }

    /// a b over a power of 2, in [0, p).
    fn multiply(&self, a: &Limbs, b: &Limbs) -> Limbs {
        let (mut sum, length) = ([0; MAX_LIMBS], self.p.len());
        for &limb in &b[..length] {
            add_multiple(&mut sum, &a[..length], limb);
            self.montgomery_step(&mut sum);
        }
        self.correct(sum)
    }

    /// Divides by 2^64 modulo p.
    fn montgomery_step(&self, sum: &mut Limbs) {
        let (factor, length) = (sum[0].wrapping_mul(self.p_inverse), self.p.len());
        add_multiple(sum, &self.p, factor);
        (0..=length).for_each(|i| sum[i] = sum[i + 1]);
        sum[length + 1] = 0;
    }

    /// Takes an integer below 2p into [0, p).
    fn correct(&self, mut sum: Limbs) -> Limbs {
        let (mut less, mut borrow) = ([0; MAX_LIMBS], 0u64);
        for (i, &limb) in self.p.iter().chain(&[0]).enumerate() {
            let difference = u128::from(sum[i]).wrapping_sub(limb.into()).wrapping_sub((borrow & 1).into());
            (less[i], borrow) = (difference as u64, (difference >> 64) as u64);
        }
        let keep = black_box(borrow);
        (0..=self.p.len()).for_each(|i| sum[i] = sum[i] & keep | less[i] & !keep);
        sum
    }
}

/// Digits of growth 1/2, so that a conversion loads the accumulators less than an extension does.
fn digit_bits(w: u32) -> usize {
    w as usize - 2
}

/// The integer in a double below 2^51. A cast would branch on its range.
fn exact_integer(word: u64) -> i64 {
    const BIAS: f64 = 1.5 * (1u64 << 52) as f64;
    (f64::from_bits(word) + BIAS).to_bits().wrapping_sub(BIAS.to_bits()) as i64
}

/// Adds factor * row to a sum that is two limbs longer.
fn add_multiple(sum: &mut Limbs, row: &[u64], factor: u64) {
    let carry = sum.iter_mut().zip(row).fold(0, |carry, (limb, &x)| {
        let total = (u128::from(x) * u128::from(factor)).wrapping_add((*limb).into()).wrapping_add(carry);
        *limb = total as u64;
        total >> 64
    });
    let top = u128::from(sum[row.len()]).wrapping_add(carry);
    (sum[row.len()], sum[row.len() + 1]) = (top as u64, sum[row.len() + 1].wrapping_add((top >> 64) as u64));
}
