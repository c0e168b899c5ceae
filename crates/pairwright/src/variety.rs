//! What a kind of curve provides, so that groups, pairings and front ends serve all kinds alike.

use num_bigint::BigInt;
use pairwright_params::{Optimal, Result, refuse};

use crate::algebra::Coefficients;
use crate::distortion::Distortion;
use crate::elliptic::Elliptic;
use crate::encoding::Wire;
use crate::group::Batches;
use crate::pairing::{Method, Options};

/// One of the two groups of points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The points on which Frobenius acts as 1.
    G1,
    /// The points on which it acts as q.
    G2,
}

impl Side {
    pub(crate) fn other(self) -> Self {
        if self == Self::G1 { Self::G2 } else { Self::G1 }
    }
}

impl std::fmt::Display for Side {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}

/// Field elements in stored form, one after another.
pub(crate) type Stored = Vec<u64>;

/// An elliptic curve or a Jacobian.
pub(crate) trait Variety: Send + Sync {
    fn points(&self, side: Side) -> &dyn Points;

    /// The function that the fixed rule makes the default pairing.
    fn optimal(&self) -> Optimal;

    /// Plans a pairing. `optimal` names the default one when that is asked for.
    fn plan(&self, options: &Options, optimal: &dyn Fn() -> Optimal) -> Result<Box<dyn Method>>;

    /// Plans f_{s,R} itself, for R in the group `side`, at an element of the other.
    fn miller_function(&self, _s: &BigInt, _side: Side, _options: &Options) -> Result<Box<dyn Method>> {
        refuse!(Choice, "Miller functions on their own are not available on this kind of curve")
    }

    /// Refuses a target at which f_{s,P}, with its divisor s P - \[s\]P, has a zero or a pole.
    fn check_supports(&self, _s: &BigInt, _p: &crate::Point, _target: &crate::Point) -> Result<()> {
        Ok(())
    }

    /// The distortion map with these constants in the user's basis, or with those of the fixed rule.
    fn distortion(&self, _constants: Option<&[Coefficients]>) -> Result<Box<dyn Distortion>> {
        refuse!(Choice, "no distortion map is known on this curve")
    }

    /// Itself, if it is an elliptic curve over a prime field, with a prime r and k above 1.
    fn elliptic(&self) -> Option<&Elliptic> {
        None
    }

    /// Itself, in genus 2.
    fn jacobian(&self) -> Option<&crate::genus2::Jacobian> {
        None
    }

    /// What was derived, as labels and texts.
    fn facts(&self) -> Vec<(&'static str, String)>;
}

/// G1 or G2. An element has a *working* form for the group law, and unless it is the identity a
/// *normal* form, which is unique and which pairings take.
pub(crate) trait Points: Send + Sync {
    fn identity(&self) -> Stored;

    /// The generator that the fixed rule gives.
    fn generator(&self) -> Result<Stored>;

    fn add(&self, a: &[u64], b: &[u64]) -> Stored;

    /// A way to take many sums of public elements in less time than apart.
    fn batches(&self) -> Option<&dyn Batches> {
        None
    }

    fn negate(&self, a: &[u64]) -> Stored;

    /// [n]a for a secret n below r, given as little-endian limbs.
    fn multiply(&self, a: &[u64], n: &[u64]) -> Stored;

    /// What [`multiply_tabulated`](Self::multiply_tabulated) needs of a fixed base.
    fn tabulate(&self, a: &[u64]) -> Stored {
        a.to_vec()
    }

    /// Like [`multiply`](Self::multiply), from the tables of the base.
    fn multiply_tabulated(&self, tables: &[u64], n: &[u64]) -> Stored {
        self.multiply(tables, n)
    }

    fn normal(&self, a: &[u64]) -> Option<Stored>;

    /// The degrees of the elements that make up a normal form.
    fn shape(&self) -> Vec<usize>;

    /// The coordinates on the curve itself, in the user's basis.
    fn coordinates(&self, normal: &[u64]) -> Vec<Coefficients>;

    /// The working form of an element with these coordinates, checked to lie in the group.
    fn element(&self, coordinates: &[Coefficients]) -> Result<Stored>;

    /// How its elements are encoded and hashed to.
    fn wire(&self) -> Option<&dyn Wire> {
        None
    }

    /// The coordinates on the twist, in the basis that standards print.
    fn twist_coordinates(&self, _normal: &[u64]) -> Result<Vec<Coefficients>> {
        refuse!(Choice, "this curve has no twist; use the coordinates on the curve itself")
    }

    /// Like [`element`](Self::element), from coordinates on the twist.
    fn twist_element(&self, _coordinates: &[Coefficients]) -> Result<Stored> {
        refuse!(Choice, "this curve has no twist; give the coordinates on the curve itself")
    }
}
