//! Signed digits of up to 29 bits, in the four lanes of AVX2.
//!
//! Sums need no carries: at magnitude m, no digit exceeds m 2^(w-1) in absolute value. Only the low half of a lane
//! counts, and in a row two digits share a word.

mod kernels;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::family::{Family, Limits, Op, Prices, Shape};
use crate::limbs::{add_up, digits, invert_word, window};

const LANES: usize = 4;

/// With more digits, their sums would not fit the registers.
const MAX_DIGITS: usize = 14;

/// The bits after the point in [`Constants::reciprocal`].
const FRACTION: i32 = 40;

/// One word for each lane.
type Digit = [u64; LANES];

/// The same word in all lanes, aligned as a vector is.
#[repr(C, align(32))]
struct Splat(Digit);

/// What the kernels read of a modulus. All lanes are alike.
#[repr(C)]
struct Constants {
    p: [Digit; MAX_DIGITS],
    /// (u p + 1) / 2^w, where u is the residue of -1/p modulo 2^w that is nearest to 0.
    shifted: [Digit; MAX_DIGITS],
    /// u modulo 2^w.
    inverse: Digit,
    /// -2^(w (D - 1)) / p, as a fixed-point number.
    reciprocal: Digit,
    /// w, 2^w - 1 and 2^(w-1).
    bits: Splat,
    mask: Splat,
    half: Splat,
    /// AVX2 shifts only unsigned lanes, so each column of a sum starts from 2^63. These are the starts of the
    /// later columns, less the carry of that bias. The high ones add 2^(w-1), which centres their digits.
    low_bias: Splat,
    high_bias: Splat,
}

/// The kernels for a prime, unless the processor lacks AVX2 or none suit its size.
pub(super) fn family(p: &BigUint) -> Option<Box<dyn Family>> {
    fn sized<const D: usize>(p: &BigUint) -> Option<Box<dyn Family>> {
        // Of the widths that serve, the narrowest leaves the most room in the lanes.
        Some(Box::new((24..=29).find_map(|w| Avx2::<D>::new(p, w))?))
    }
    let sizes = [sized::<9>, sized::<12>, sized::<MAX_DIGITS>];
    is_x86_feature_detected!("avx2").then(|| sizes.iter().find_map(|sized| sized(p)))?
}

struct Avx2<const D: usize> {
    w: usize,
    limits: Limits,
    constants: Constants,
    /// The digits of 4p.
    offset: Vec<i32>,
}

impl<const D: usize> Avx2<D> {
    fn new(p: &BigUint, w: usize) -> Option<Self> {
        let power = |exponent: usize| BigUint::from(1u8) << exponent;
        // A multiple of p is estimated from the top digits alone, so that of p must be large enough.
        let top = (p >> (w * (D - 1))).to_u32().filter(|top| (1 << 11..1 << (w - 5)).contains(top))?;
        let signed = |x: &BigUint| {
            let mut signed = vec![0; D];
            cut(&x.to_u64_digits(), w, &mut signed);
            signed
        };
        let (mask, r) = ((1 << w) - 1, power(w * D));
        let inverse = invert_word(digits(p, 1)[0]).wrapping_neg() & mask;
        let (p_digits, mut shifted) = (signed(p), signed(&((p * inverse + 1u8) >> w)));
        if inverse >> (w - 1) == 1 {
            shifted = signed(&((p * (mask + 1 - inverse) - 1u8) >> w)).iter().map(|digit| -digit).collect();
        }

        // A column takes D products of digits for each product of elements, and the multiples that reduce them.
        let sum: u64 = shifted.iter().map(|digit| u64::from(digit.unsigned_abs())).sum();
        let in_columns =
            ((1 << 63) - (1 << 48) - ((sum + (1 << (w - 1))) << w)) / ((D as u64) << (2 * w - 2));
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
            reciprocal: splat((power(w * (D - 1) + FRACTION as usize) / p).to_u64()?.wrapping_neg()),
            bits: Splat(splat(w as u64)),
            mask: Splat(splat(mask)),
            half: Splat(splat(1 << (w - 1))),
            low_bias: Splat(splat(low_bias)),
            high_bias: Splat(splat(low_bias + (1 << (w - 1)))),
        };
        Some(Self { w, limits, constants, offset: signed(&(p * 4u8)) })
    }
}

impl<const D: usize> Family for Avx2<D> {
    fn shape(&self) -> Shape {
        let tenths = |count: usize| (count * D * D / 10) as u64;
        let prices =
            Prices { product: tenths(13), square: tenths(8), reduction: tenths(4), conversion: tenths(250) };
        Shape { lanes: LANES, digits: D, bits: self.w, row_words: D.div_ceil(2), limits: self.limits, prices }
    }

    fn run(&self, ops: &[(usize, Op)], frame: &mut [u64], invert: &dyn Fn(&mut [u64])) {
        // SAFETY: the processor has AVX2.
        unsafe { kernels::run::<D>(&self.constants, ops, frame, invert) };
    }

    fn gather(&self, lists: &[&[u64]], slots: &[Option<usize>], frame: &mut [u64]) {
        // SAFETY: the processor has AVX2.
        unsafe { kernels::gather::<D>(lists.try_into().expect("each lane has a list"), slots, frame) };
    }

    fn scatter(&self, frame: &[u64], slots: &[usize], memory: &mut [u64], starts: &[usize]) {
        // SAFETY: the processor has AVX2.
        unsafe {
            kernels::scatter::<D>(frame, slots, memory, starts.try_into().expect("each lane has a start"))
        };
    }

    fn cut(&self, limbs: &[u64], row: &mut [u64]) {
        row[D.div_ceil(2) - 1] = 0;
        cut(limbs, self.w, &mut bytemuck::cast_slice_mut(row)[..D]);
    }

    fn join(&self, row: &[u64], limbs: &mut [u64]) {
        let digits = bytemuck::cast_slice::<_, i32>(row).iter().zip(&self.offset);
        add_up(digits.map(|(digit, offset)| digit.wrapping_add(*offset).into()), self.w, limbs);
    }
}

/// Writes the signed digits of an integer that is below half their range.
fn cut(limbs: &[u64], w: usize, digits: &mut [i32]) {
    let mut carry = 0;
    for (j, digit) in digits.iter_mut().enumerate() {
        let unsigned = window(limbs, w * j) as i32 & ((1 << w) - 1);
        let raised = unsigned.wrapping_add(carry).wrapping_add(1 << (w - 1));
        (*digit, carry) = ((raised & ((1 << w) - 1)).wrapping_sub(1 << (w - 1)), raised >> w);
    }
}
