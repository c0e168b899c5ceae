//! Polynomial families of elliptic curves: p, r and the trace t as polynomials in a seed z.

mod builtin;
pub(crate) mod cyclotomic;
mod parse;
mod polynomial;
mod recognise;
pub(crate) mod sieve;
mod validate;

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

pub use polynomial::Polynomial;
pub(crate) use recognise::find;
pub use recognise::{Seed, recognise};

use crate::{Result, refuse};

/// The largest embedding degree of a family or a search.
const MAX_K: usize = crate::limits::EMBEDDING_DEGREE;

/// Polynomials for which r divides both p + 1 - t and Phi_k(t - 1).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    name: String,
    p: Polynomial,
    r: Polynomial,
    t: Polynomial,
    k: usize,
    d: Option<u64>,
}

impl Family {
    /// The built-in family of this name.
    pub fn named(name: &str) -> Option<Self> {
        builtin::BUILTINS.iter().find(|row| row.name == name).map(builtin::Builtin::family)
    }

    /// The names of the built-in families.
    pub fn names() -> impl Iterator<Item = &'static str> {
        builtin::BUILTINS.iter().map(|row| row.name)
    }

    /// A built-in name, `cyclotomic` or `custom`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size of the field.
    pub fn p(&self) -> &Polynomial {
        &self.p
    }

    /// The order of the groups.
    pub fn r(&self) -> &Polynomial {
        &self.r
    }

    /// The trace of Frobenius.
    pub fn t(&self) -> &Polynomial {
        &self.t
    }

    /// The embedding degree.
    pub fn k(&self) -> usize {
        self.k
    }

    /// The squarefree D of 4p - t^2 = D y^2, or `None` if it depends on z.
    pub fn discriminant(&self) -> Option<u64> {
        self.d
    }

    /// 4p - t^2.
    pub(crate) fn norm(&self) -> Polynomial {
        &(&self.p * &Polynomial::constant(4)) - &(&self.t * &self.t)
    }
}

/// The few z at which f may take the value, for an f with small coefficients.
fn solutions(f: &Polynomial, value: &BigInt) -> impl Iterator<Item = BigInt> + use<> {
    let size = BigInt::from((value * f.denominator() / f.leading()).magnitude().nth_root(f.degree() as u32));
    [0, 1, -1, 2, -2, 3].into_iter().flat_map(move |offset| [&size + offset, -&size - offset])
}

pub(crate) fn check_degree(k: usize) -> Result<()> {
    match k {
        0 => refuse!(Curve, "the embedding degree k must be positive"),
        1..=MAX_K => Ok(()),
        _ => refuse!(Limit, "k = {k} is too large: the limit is {MAX_K}"),
    }
}

/// D without its square factors, so that 4 and 8 mean what 1 and 2 do.
pub(crate) fn squarefree(d: u64) -> Result<u64> {
    if d == 0 {
        refuse!(Curve, "D must be positive: it is the D of 4p - t^2 = D y^2");
    }
    squarefree_part(&d.into())
}

/// The squarefree D of a positive n = D y^2, if it is small enough to be found.
pub(crate) fn squarefree_part(n: &BigUint) -> Result<u64> {
    let (mut rest, mut d) = (n.clone(), BigUint::from(1u8));
    for prime in sieve::small_divisors(n) {
        while (&rest % (prime * prime)).is_zero() {
            rest /= prime * prime;
        }
        if (&rest % prime).is_zero() {
            rest /= prime;
            d *= prime;
        }
    }
    if rest.sqrt().pow(2) != rest {
        d *= rest;
    }
    // Below this bound, the part without small factors cannot be a square times another prime.
    match d.to_u64().filter(|d| d >> (3 * sieve::TRIAL_BITS) == 0) {
        Some(d) => Ok(d),
        None => refuse!(Limit, "the CM discriminant D is too large to find a curve equation for"),
    }
}
