//! The types that stand for curves, and the arrays in which their elements lie.

use std::fmt::Debug;
use std::hash::Hash;

use pairwright_params::{Result, refuse};
use subtle::{Choice, ConditionallySelectable};

use super::constants::Constants;
use super::scalar::ScalarLimbs;
use crate::api::{Curve, Pairing};
use crate::flat::Format;
use crate::group::Side;
use crate::pairing::Options;

/// A type that stands for one curve. Only [`marker!`](crate::marker) implements it.
pub trait Marker: Copy + Debug + Eq + Hash + Send + Sync + 'static {
    #[doc(hidden)]
    type Limbs: ScalarLimbs;
    #[doc(hidden)]
    type G1Words: Words;
    #[doc(hidden)]
    type G2Words: Words;
    #[doc(hidden)]
    type GtWords: Words;
    #[doc(hidden)]
    type G1NormalWords: Words;
    #[doc(hidden)]
    type G2NormalWords: Words;
    #[doc(hidden)]
    const SCALARS: Constants<Self::Limbs>;

    #[doc(hidden)]
    fn derived() -> &'static Derived;

    /// The same curve in the run-time API, which has all the rest.
    fn curve() -> &'static Curve {
        &Self::derived().pairing.curve
    }
}

/// Declares a type that stands for an elliptic curve over a prime field, with a prime r of up to 1024 bits.
/// It implements [`Marker`](crate::typed::Marker), and `Engine` and `MultiMillerLoop` of the crate `pairing`.
///
/// ```
/// pairwright::marker! {
///     /// The curve of the SM9 standard.
///     pub struct Sm9 {
///         curve: pairwright::Curve::named("sm9"),
///         p_bits: 256,
///         k: 12,
///         g2_degree: 2,
///         r: "0xb640000002a3a6f1d603ab4ff58ec74449f2934b18ea8beee56ee19cd69ecf25",
///         primitive_root: 2,
///     }
/// }
///
/// use pairwright::typed::{G1, G2, Group, Gt, pair};
/// assert_eq!(pair(G1::<Sm9>::generator(), G2::generator()), Gt::generator());
/// ```
///
/// For a file of your own, `curve` is `Curve::from_text(include_str!("my.toml"))`. `g2_degree` is k over the degree
/// of the twist, and `primitive_root` generates the units modulo r.
///
/// # Panics
/// The first use panics, with the right figures, if the curve does not load or the other lines do not fit it.
#[macro_export]
macro_rules! marker {
    ($(#[$note:meta])* $visibility:vis struct $name:ident {
        curve: $curve:expr, p_bits: $bits:expr, k: $k:expr, g2_degree: $degree:expr,
        r: $r:expr, primitive_root: $root:expr $(,)?
    }) => {
        $(#[$note])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        $visibility struct $name;

        impl $crate::typed::Marker for $name {
            type Limbs = [u64; $crate::typed::expansion::limbs_of($r)];
            type G1Words = [u64; 3 * $crate::typed::expansion::stored_words($bits)];
            type G2Words = [u64; 3 * $degree * $crate::typed::expansion::stored_words($bits)];
            type GtWords = [u64; $k * $crate::typed::expansion::stored_words($bits)];
            type G1NormalWords = [u64; 2 * $crate::typed::expansion::stored_words($bits) + 1];
            type G2NormalWords = [u64; 2 * $degree * $crate::typed::expansion::stored_words($bits) + 1];
            const SCALARS: $crate::typed::expansion::Constants<Self::Limbs> =
                $crate::typed::expansion::Constants::new($r, $root);

            #[inline]
            fn derived() -> &'static $crate::typed::expansion::Derived {
                static DERIVED: ::std::sync::LazyLock<$crate::typed::expansion::Derived> =
                    ::std::sync::LazyLock::new(|| $crate::typed::expansion::Derived::new::<$name>($curve, [$bits, $k, $degree]));
                &DERIVED
            }
        }

        impl $crate::typed::pairing::Engine for $name {
            type Fr = $crate::typed::Scalar<Self>;
            type G1 = $crate::typed::G1<Self>;
            type G1Affine = $crate::typed::G1Affine<Self>;
            type G2 = $crate::typed::G2<Self>;
            type G2Affine = $crate::typed::G2Affine<Self>;
            type Gt = $crate::typed::Gt<Self>;

            fn pairing(p: &Self::G1Affine, q: &Self::G2Affine) -> Self::Gt {
                $crate::typed::pair(p, q)
            }
        }

        impl $crate::typed::pairing::MultiMillerLoop for $name {
            type G2Prepared = $crate::typed::G2Prepared<Self>;
            type Result = $crate::typed::MillerValue<Self>;

            fn multi_miller_loop(terms: &[(&Self::G1Affine, &Self::G2Prepared)]) -> Self::Result {
                $crate::typed::expansion::miller_loop(terms)
            }
        }
    };
}

/// An array that holds one element. Its length is a bound, since the back end is picked at run time.
pub trait Words: Copy + AsRef<[u64]> + AsMut<[u64]> + Send + Sync + 'static {
    const ZERO: Self;

    /// The array that begins with these words.
    #[inline]
    fn holding(words: &[u64]) -> Self {
        let mut array = Self::ZERO;
        array.as_mut()[..words.len()].copy_from_slice(words);
        array
    }

    /// The other array if the choice is true, in constant time.
    fn or(mut self, other: &Self, choice: Choice) -> Self {
        self.as_mut()
            .iter_mut()
            .zip(other.as_ref())
            .for_each(|(word, other)| word.conditional_assign(other, choice));
        self
    }
}

impl<const N: usize> Words for [u64; N] {
    const ZERO: Self = [0; N];
}

/// The most words in which any back end stores an element of a prime field of this many bits.
pub const fn stored_words(bits: usize) -> usize {
    use pairwright_kernels::rns::{MAX_LANES, padded};
    padded((bits + 24).div_ceil(46), MAX_LANES)
}

/// What a marker derives on first use.
pub struct Derived {
    pub(super) pairing: Pairing,
    /// The bytes of a point of G1 and of G2: uncompressed, and then compressed.
    pub(super) lengths: [[usize; 2]; 2],
}

impl Derived {
    /// Checks the curve against the marker's r, and against its `p_bits`, `k` and `g2_degree`.
    pub fn new<C: Marker>(curve: Result<Curve>, sizes: [usize; 3]) -> Self {
        let derived = curve.and_then(|curve| Self::checked(&curve, C::SCALARS.r.as_ref(), sizes));
        derived.unwrap_or_else(|error| panic!("the marker {} is wrong: {error}", std::any::type_name::<C>()))
    }

    fn checked(curve: &Curve, r: &[u64], sizes: [usize; 3]) -> Result<Self> {
        if curve.core().elliptic.is_none() || curve.zr().root_of_unity(1).is_err() {
            refuse!(Choice, "it needs an elliptic curve over a prime field, with a prime r");
        }
        let own @ [bits, k, degree] =
            [curve.p().bits() as usize, curve.k(), curve.core().points(Side::G2).width()];
        if own != sizes || curve.r().to_u64_digits() != r {
            refuse!(
                Curve,
                "the curve has p_bits: {bits}, k: {k}, g2_degree: {degree}, r: \"{:#x}\"",
                curve.r()
            );
        }
        let mut lengths = [[0; 2]; 2];
        for (group, lengths) in [curve.g1(), curve.g2()].into_iter().zip(&mut lengths) {
            for (format, length) in [Format::Uncompressed, Format::Compressed].into_iter().zip(lengths) {
                *length = group.generator()?.to_bytes(format)?.len();
            }
        }
        Ok(Self { pairing: curve.pairing(Options::default())?, lengths })
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use pairwright_engine::{Backend, Field};
    use pairwright_params::integers::is_prime;

    use super::stored_words;

    #[test]
    fn every_back_end_fits_the_arrays() {
        for bits in (3..800).step_by(7).chain([1024, 1536, 2048]) {
            let p = (0u32..).map(|i| (BigUint::from(1u8) << bits) - (2 * i + 1)).find(is_prime).unwrap();
            for backend in Backend::supported().chain(Backend::EMULATED) {
                let words = Field::prime(&p, backend, 4096).words();
                assert!(words <= stored_words(bits), "{bits} bits take {words} words on {backend:?}");
            }
        }
    }
}
