//! What each kind of curve provides for its groups.
//!
//! Operations take whole lists of elements. Where one takes two lists, they have the same length, or one of
//! them has a single element. Scalars are integers below r, each on as many little-endian limbs as r has.

use num_bigint::BigUint;
use pairwright_engine::Field;
use pairwright_params::{Result, refuse};

use super::{Batches, Normal, Splitter, Table, Working, in_form, words};
use crate::field::Coefficients;
use crate::math::{integer, limbs};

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

/// The law of G1, G2 or GT, written additively.
pub(crate) trait Arithmetic: Send + Sync {
    /// The identity. Its length is that of every working form.
    fn identity(&self) -> &[Working];

    fn add(&self, a: &[Working], b: &[Working]) -> Vec<Working>;

    fn negate(&self, a: &[Working]) -> Vec<Working>;

    /// Whether two lists hold the same elements.
    fn are_equal(&self, a: &[Working], b: &[Working]) -> bool;

    /// The multiples by secret scalars.
    fn multiply(&self, a: &[Working], scalars: &[u64]) -> Vec<Working>;

    /// The same for public scalars, which may take less time where they are short.
    fn multiply_public(&self, a: &[Working], scalars: &[u64]) -> Vec<Working> {
        self.multiply(a, scalars)
    }

    /// The number by which it is cheapest to multiply: 2, or a small characteristic.
    fn radix(&self) -> u32 {
        2
    }

    fn times_radix(&self, a: &[Working]) -> Vec<Working> {
        self.add(a, a)
    }

    /// What splits a scalar among the endomorphisms, if the group uses any.
    fn splitter(&self) -> Option<&Splitter> {
        None
    }

    /// The images of the first element under each endomorphism, then those of the second, and so on. The
    /// first endomorphism is the identity.
    fn images(&self, a: &[Working]) -> Vec<Working> {
        a.to_vec()
    }

    /// The table of a fixed base. A group that gains nothing from one keeps the base alone.
    fn tabulate(&self, a: &[Working]) -> Vec<Table> {
        in_form(words(a).to_vec())
    }

    /// Like [`multiply`](Self::multiply), from the table of a base.
    fn multiply_tabulated(&self, table: &[Table], scalars: &[u64]) -> Vec<Working> {
        self.multiply(bytemuck::cast_slice(table), scalars)
    }
}

/// G1 or G2.
pub(crate) trait Points: Ambient + Codec {
    /// The generator that the fixed rule gives.
    fn generator(&self) -> Result<Vec<Working>>;

    /// The degrees of the coordinates in a normal form.
    fn shape(&self) -> Vec<usize>;

    /// The words of a normal form.
    fn normal_size(&self) -> usize;

    fn normalise(&self, a: &[Working]) -> Vec<Normal>;

    /// The working forms of the same elements.
    fn lift(&self, a: &[Normal]) -> Vec<Working>;

    /// A way to take many sums of public elements in less time than one by one.
    fn batches(&self) -> Option<&dyn Batches> {
        None
    }
}

/// The curve or Jacobian that holds G1 or G2. These operations take any of its points.
pub(crate) trait Ambient: Arithmetic {
    /// Whether all the points lie in the group.
    fn contains(&self, points: &[Working]) -> bool;

    /// Like [`Arithmetic::add`], which need not be right outside the group.
    fn add_any(&self, a: &[Working], b: &[Working]) -> Vec<Working> {
        self.add(a, b)
    }

    /// The multiples in the group that hashing takes.
    fn clear(&self, points: &[Working]) -> Vec<Working>;

    /// The images of field elements, given as limbs, under a map of RFC 9380, if the curve has one.
    fn map(&self, _elements: &[u64]) -> Option<Vec<Working>> {
        None
    }

    /// The components in the group, where the curve is the direct sum of the group and of points whose
    /// order is prime to r.
    fn project(&self, _points: &[Working]) -> Option<Vec<Working>> {
        None
    }
}

/// The passage between points and the integers that every byte format holds.
pub(crate) trait Codec {
    /// The number of coefficients of one coordinate.
    fn width(&self) -> usize;

    /// The integers of each point other than the identity.
    fn write(&self, points: &[Normal], compressed: bool) -> Written;

    /// The inverse of [`write`](Self::write). It refuses what that cannot have written, but does not test
    /// whether the points lie in the group.
    fn read(&self, written: &Written) -> Result<Vec<Normal>>;
}

/// What formats write of some points.
#[derive(Default)]
pub(crate) struct Written {
    /// Whether only the first half of each point's coordinates is there.
    pub compressed: bool,
    /// The limbs of each coefficient of each coordinate of each point.
    pub limbs: Vec<u64>,
    /// A few bits for each point, such as the sign of y.
    pub tags: Vec<u8>,
}

impl Written {
    /// Appends a point that is given by big integers.
    pub fn push(&mut self, field: &Field, coefficients: &[BigUint], tag: u8) {
        self.limbs.extend(coefficients.iter().flat_map(|c| limbs(c, field.limbs())));
        self.tags.push(tag);
    }

    /// The coefficients of each point as big integers, and its tag.
    pub fn points(&self, field: &Field) -> impl Iterator<Item = (Coefficients, u8)> {
        let points = self.limbs.chunks(self.limbs.len().checked_div(self.tags.len()).unwrap_or(1));
        points.map(|point| point.chunks(field.limbs()).map(integer).collect()).zip(self.tags.iter().copied())
    }
}

/// The coordinates in which users see one point.
pub(crate) trait Chart: Send + Sync {
    /// The coordinates on the curve itself, in the user's basis, from those of a normal form.
    fn coordinates(&self, normal: &[u64]) -> Vec<Coefficients>;

    /// The element with these coordinates, checked to lie in the group.
    fn element(&self, coordinates: &[Coefficients]) -> Result<Vec<Working>>;

    /// The coordinates on the twist, in the basis that standards print.
    fn twist_coordinates(&self, _normal: &[u64]) -> Result<Vec<Coefficients>> {
        refuse!(Choice, "this curve has no twist; use the coordinates on the curve itself")
    }

    /// Like [`element`](Self::element), from coordinates on the twist.
    fn twist_element(&self, _coordinates: &[Coefficients]) -> Result<Vec<Working>> {
        refuse!(Choice, "this curve has no twist; give the coordinates on the curve itself")
    }

    /// Several elements, whose subgroup tests may run together. An error need not be that of the first bad one.
    fn elements(&self, list: &[Vec<Coefficients>], on_twist: bool) -> Result<Vec<Working>> {
        let element = |given: &Vec<_>| if on_twist { self.twist_element(given) } else { self.element(given) };
        Ok(list.iter().map(element).collect::<Result<Vec<_>>>()?.concat())
    }
}
