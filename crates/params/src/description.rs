//! What a curve file says, before anything is checked or derived.

use num_bigint::{BigInt, BigUint};

/// The keys of a curve file.
///
/// An element of F_q is one integer in [0, q), whose base-p digits are its coefficients in t.
/// Polynomials and elements of F_{q^k} are lists of those, constant term first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// A label. Nothing depends on it.
    pub name: Option<String>,
    /// Other names under which the catalogue knows the curve.
    pub aliases: Vec<String>,
    /// The characteristic.
    pub p: BigUint,
    /// The monic modulus of F_q over F_p, when q is not p.
    pub base: Option<Vec<BigUint>>,
    /// h of y^2 + h(x) y = f(x), without leading zeros.
    pub h: Vec<BigUint>,
    /// f of y^2 + h(x) y = f(x), without leading zeros.
    pub f: Vec<BigUint>,
    /// The order of G1, G2 and GT.
    pub r: BigUint,
    /// The prime factors of a composite r. Empty for a prime r, or when they are secret.
    pub factors: Vec<BigUint>,
    /// Whether r may be composite.
    pub composite: bool,
    /// The number of F_q-points of the curve, or in genus 2 of its Jacobian.
    pub order: Option<BigUint>,
    /// The monic modulus of F_{q^k} over F_q.
    pub extension: Option<Vec<BigUint>>,
    /// The generators that a standard fixes.
    pub generators: Generators,
    /// The twist that a standard fixes.
    pub twist: Option<TwistFrame>,
    /// The basis of F_{q^k} in which the default encoding writes GT, as elements of F_{q^k}.
    pub gt_basis: Option<Vec<Vec<BigUint>>>,
    /// The function that `optimal` is.
    pub optimal: Option<Optimal>,
    /// The name of the default encoding.
    pub encoding: Option<String>,
    /// RFC 9380's simplified SWU suites for G1 and G2. Each is Z, A and B, then the isogeny to the
    /// group's curve: the x of a generator of its kernel, and its scale.
    pub sswu: [Option<Vec<Vec<BigInt>>>; 2],
    /// The constants of the distortion map, as elements of F_{q^k}.
    pub distortion: Option<Vec<Vec<BigUint>>>,
}

/// Generators as lists of coordinates: x and y, or in genus 2 u0, u1, v0 and v1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generators {
    /// Coordinates in F_q.
    pub g1: Option<Vec<BigUint>>,
    /// Coordinates on the curve itself (k coefficients each) or on the twist (k/d each).
    pub g2: Option<Vec<Vec<BigUint>>>,
}

/// How coordinates on the twist of degree d are written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TwistFrame {
    /// The point (x, y) of the twist is (x omega^2, y omega^3) or (x / omega^2, y / omega^3) on
    /// the curve, whichever lies in G2. For d = 2, where both could, it is the second.
    pub omega: Vec<BigUint>,
    /// A basis of F_{q^(k/d)} over F_q, as elements of F_{q^k}.
    pub basis: Vec<Vec<BigUint>>,
}

/// The function that a curve's default pairing computes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Optimal {
    /// The reduced Tate pairing.
    Tate,
    /// The Weil pairing.
    Weil,
    /// Vercauteren's pairing for a vector c with c_0 + c_1 q + c_2 q^2 + ... = 0 (mod r).
    Lattice(Vec<BigInt>),
}
