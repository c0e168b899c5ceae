//! Arithmetic on vectors. Unless a name ends in `_vartime`, it takes constant time wherever that of single elements does.

use std::borrow::Cow;

use num_bigint::BigInt;
use pairwright_params::{Result, refuse};

use super::{Element, Operand, Vector};
use crate::api::{FixedVector, Gt, Point, Scalar};
use crate::flat::{Domain, Lists, ScalarLists};
use crate::group::FixedBases;

impl Vector<Scalar> {
    /// The sums, element by element.
    pub fn add<'a>(&self, other: impl Into<Operand<'a, Scalar>>, threads: usize) -> Result<Self> {
        Ok(self.with_limbs(
            self.ring(threads).add([self.words(), self.operand(other.into())?.words()], self.len()),
        ))
    }

    /// The differences.
    pub fn subtract<'a>(&self, other: impl Into<Operand<'a, Scalar>>, threads: usize) -> Result<Self> {
        Ok(self.with_limbs(
            self.ring(threads).subtract([self.words(), self.operand(other.into())?.words()], self.len()),
        ))
    }

    /// The products.
    pub fn multiply<'a>(&self, other: impl Into<Operand<'a, Scalar>>, threads: usize) -> Result<Self> {
        Ok(self.with_limbs(
            self.ring(threads).multiply([self.words(), self.operand(other.into())?.words()], self.len()),
        ))
    }

    /// The negatives.
    pub fn negate(&self, threads: usize) -> Self {
        self.with_limbs(
            self.ring(threads).subtract([&self.curve.zr().zero().limbs(), self.words()], self.len()),
        )
    }

    /// The inverses, at about five products each. The error names the first scalar that has none.
    pub fn invert(&self, threads: usize) -> Result<Self> {
        Ok(self.with_limbs(self.ring(threads).invert(self.words())?))
    }

    /// The sum of all.
    pub fn sum(&self) -> Scalar {
        self.curve.zr().wrap(&self.ring(1).sum(self.words()))
    }

    /// The sum of the products.
    pub fn dot(&self, other: &Self, threads: usize) -> Result<Scalar> {
        self.check_alike(other)?;
        Ok(self.curve.zr().wrap(&self.ring(threads).dot([self.words(), other.words()])))
    }
}

impl Vector<Point> {
    /// The sums, element by element.
    pub fn add<'a>(&self, other: impl Into<Operand<'a, Point>>, threads: usize) -> Result<Self> {
        Ok(self
            .with(self.lists(threads).add([self.words(), self.operand(other.into())?.words()], self.len())))
    }

    /// The differences.
    pub fn subtract<'a>(&self, other: impl Into<Operand<'a, Point>>, threads: usize) -> Result<Self> {
        Ok(self.with(
            self.lists(threads).subtract([self.words(), self.operand(other.into())?.words()], self.len()),
        ))
    }

    /// The multiples.
    pub fn multiply<'a>(&self, scalars: impl Into<Operand<'a, Scalar>>, threads: usize) -> Result<Self> {
        self.scale(scalars.into(), threads)
    }

    /// The same for **public** scalars. It is faster where they are below 2^64, or 2^128 on some curves.
    pub fn multiply_vartime<'a>(
        &self,
        scalars: impl Into<Operand<'a, Scalar>>,
        threads: usize,
    ) -> Result<Self> {
        let scalars = self.partner(scalars.into())?;
        Ok(self.with(self.lists(threads).multiply_public(self.words(), scalars.words())))
    }

    /// The negatives.
    pub fn negate(&self, threads: usize) -> Self {
        self.with(self.lists(threads).negate(self.words()))
    }

    /// The sum of all.
    pub fn sum(&self, threads: usize) -> Point {
        self.group().wrap(self.lists(threads).sum(self.words()))
    }

    /// Makes tables for many sums of multiples of these points, which suit as many threads as make them.
    pub fn precompute(&self, threads: usize) -> FixedVector {
        let tables = FixedBases::new(&*self.group().flat(), bytemuck::cast_slice(self.words()), threads);
        FixedVector { base: self.clone(), tables: tables.into() }
    }
}

impl Vector<Gt> {
    /// The products, element by element.
    pub fn multiply<'a>(&self, other: impl Into<Operand<'a, Gt>>, threads: usize) -> Result<Self> {
        Ok(self
            .with(self.lists(threads).add([self.words(), self.operand(other.into())?.words()], self.len())))
    }

    /// The powers.
    pub fn raise<'a>(&self, scalars: impl Into<Operand<'a, Scalar>>, threads: usize) -> Result<Self> {
        self.scale(scalars.into(), threads)
    }

    /// The inverses.
    pub fn invert(&self, threads: usize) -> Self {
        self.with(self.lists(threads).negate(self.words()))
    }

    /// The product of all.
    pub fn product(&self, threads: usize) -> Gt {
        self.curve.gt().wrap(self.lists(threads).sum(self.words()))
    }
}

impl<T: Element> Vector<T> {
    /// The Fourier transform: entry i is the sum of `self[j]` root^(ij). The length must be a power of two,
    /// and `root` must have that order.
    pub fn fft(&self, root: &Scalar, threads: usize) -> Result<Self> {
        self.check_root(root)?;
        Ok(match self.domain {
            Domain::Scalars => self.with_limbs(self.ring(threads).fourier(self.words(), &root.limbs())),
            _ => self.with(self.lists(threads).fourier(self.words(), &root.limbs())),
        })
    }

    /// The inverse of [`fft`](Self::fft) with the same root.
    pub fn ifft(&self, root: &Scalar, threads: usize) -> Result<Self> {
        self.check_root(root)?;
        let share = self.curve.zr().element(&self.len().into()).invert()?;
        self.fft(&root.invert()?, threads)?.scale(Operand::One(&share), threads)
    }

    /// The multiples of one element by each scalar.
    pub(in crate::api) fn multiples(element: &T, scalars: &Vector<Scalar>, threads: usize) -> Result<Self> {
        let one = Self::of_one(element);
        one.curve.owns(&scalars.curve)?;
        Ok(one.with(one.lists(threads).multiply(one.words(), scalars.words(), scalars.len())))
    }

    fn scale(&self, scalars: Operand<Scalar>, threads: usize) -> Result<Self> {
        let scalars = self.partner(scalars)?;
        Ok(match self.domain {
            Domain::Scalars => {
                self.with_limbs(self.ring(threads).multiply([self.words(), scalars.words()], self.len()))
            }
            _ => self.with(self.lists(threads).multiply(self.words(), scalars.words(), self.len())),
        })
    }

    fn check_root(&self, root: &Scalar) -> Result<()> {
        let (length, one) = (self.len(), self.curve.zr().one());
        self.curve.owns(root.curve())?;
        if !length.is_power_of_two() {
            refuse!(Element, "a Fourier transform takes a power of two of elements, not {length}");
        }
        // For a prime r this is the same as having that order. For another r the transform needs it.
        let half_turn = root.power(&BigInt::from(length / 2))?;
        if length == 1 && *root != one || length > 1 && (half_turn == one || half_turn != -&one) {
            refuse!(
                Element,
                "the root is not a primitive root of unity of order {length}, the length of the vector"
            );
        }
        Ok(())
    }

    /// An operand of the same curve, as a list of one element or of as many as this has.
    fn partner<'a, U: Element>(&self, operand: Operand<'a, U>) -> Result<Cow<'a, Vector<U>>> {
        match operand {
            Operand::One(element) => {
                self.curve.owns(element.place().0.0).map(|()| Cow::Owned(Vector::of_one(element)))
            }
            Operand::Each(vector) => self.check_alike(vector).map(|()| Cow::Borrowed(vector)),
        }
    }

    /// Likewise, and of the same group.
    fn operand<'a>(&self, operand: Operand<'a, T>) -> Result<Cow<'a, Self>> {
        let other = self.partner(operand)?;
        self.admit((&other.curve, other.domain)).map(|()| other)
    }

    fn of_one(element: &T) -> Self {
        let (curve, domain) = element.place().0;
        Self::new(curve, domain, T::to_words(&[element]).to_vec())
    }

    fn ring(&self, threads: usize) -> ScalarLists<'_> {
        ScalarLists { ring: &self.curve.core().scalars.residues, threads }
    }

    fn lists(&self, threads: usize) -> Lists<'_> {
        self.domain.lists(self.curve.core(), threads)
    }
}

macro_rules! operators {
    ($($name:ident::$method:ident($left:ty, $right:ty) => $operation:ident,)*) => {$(
        impl<'a, R: Into<Operand<'a, $right>>> std::ops::$name<R> for &Vector<$left> {
            type Output = Result<Vector<$left>>;

            fn $method(self, other: R) -> Self::Output {
                Vector::<$left>::$operation(self, other, 0)
            }
        }
    )*};
}

operators! {
    Add::add(Scalar, Scalar) => add,
    Sub::sub(Scalar, Scalar) => subtract,
    Mul::mul(Scalar, Scalar) => multiply,
    Add::add(Point, Point) => add,
    Sub::sub(Point, Point) => subtract,
    Mul::mul(Point, Scalar) => multiply,
    Mul::mul(Gt, Gt) => multiply,
}
