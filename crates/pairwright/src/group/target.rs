//! GT: the r-th roots of unity in F_{q^k}.

use std::sync::OnceLock;

use num_bigint::{BigInt, BigUint};
use pairwright_engine::Routine;
use pairwright_params::{Result, refuse};
use rand_core::Rng;

use super::{Scalar, SecretMultiple, residue, write_coefficients};
use crate::algebra::{Units, unit_vector};
use crate::variety::Stored;
use crate::{Curve, random};

/// A curve's routines for GT, each recorded on first use.
#[derive(Default)]
pub(crate) struct Target {
    multiply: OnceLock<Routine>,
    invert: OnceLock<Routine>,
    power: OnceLock<SecretMultiple>,
    order_test: OnceLock<Routine>,
    generator: OnceLock<Result<Stored>>,
}

/// The group of a curve's pairing values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TargetGroup {
    pub(crate) curve: Curve,
}

/// An element of GT. Products return a `Result`, since the two may belong to different curves.
#[derive(Clone)]
pub struct Gt {
    pub(crate) curve: Curve,
    pub(crate) stored: Stored,
}

impl TargetGroup {
    /// The curve that the group belongs to.
    pub fn curve(&self) -> &Curve {
        &self.curve
    }

    /// 1.
    pub fn identity(&self) -> Gt {
        self.wrap(self.curve.0.setting.field().encode(&unit_vector(0, self.curve.k())))
    }

    /// The default pairing of the generators of G1 and G2.
    pub fn generator(&self) -> Result<Gt> {
        let curve = &self.curve;
        let generator = curve
            .0
            .target
            .generator
            .get_or_init(|| Ok(curve.pair(&curve.g1().generator()?, &curve.g2().generator()?)?.stored));
        generator.clone().map(|stored| self.wrap(stored))
    }

    /// A uniform element other than 1, from the operating system's randomness.
    pub fn random(&self) -> Result<Gt> {
        self.random_with(&mut random::system()?)
    }

    /// Like [`random`](Self::random), from the caller's generator.
    pub fn random_with(&self, rng: &mut (impl Rng + ?Sized)) -> Result<Gt> {
        self.generator()?.raise(&self.curve.zr().random_with(rng))
    }

    /// The element with these k coefficients in the basis of the curve's `extension`, checked to
    /// lie in GT.
    pub fn element(&self, coefficients: &[BigUint]) -> Result<Gt> {
        let setting = &self.curve.0.setting;
        let stored = setting.field().encode(&setting.import("the element of GT", coefficients)?);
        let test = self.curve.0.target.order_test.get_or_init(|| {
            setting.tower.record(|algebra| {
                vec![Units::all(algebra).power(algebra.input(setting.k), self.curve.r()) - algebra.integer(1)]
            })
        });
        if !setting.field().is_zero(&test.run(&[&stored])) {
            refuse!(Element, "the element is not in the subgroup GT: its r-th power is not 1");
        }
        Ok(self.wrap(stored))
    }

    pub(crate) fn wrap(&self, stored: Stored) -> Gt {
        Gt { curve: self.curve.clone(), stored }
    }
}

impl Gt {
    /// The curve that it belongs to.
    pub fn curve(&self) -> &Curve {
        &self.curve
    }

    /// The k coefficients in the basis of the curve's `extension`, constant term first.
    pub fn coefficients(&self) -> Vec<BigUint> {
        self.curve.0.setting.export(&self.canonical())
    }

    /// Whether it is 1.
    pub fn is_identity(&self) -> bool {
        self.canonical() == unit_vector(0, self.curve.k())
    }

    /// The power by any integer.
    pub fn power(&self, n: &BigInt) -> Self {
        self.power_by_limbs(&residue(&self.curve, n))
    }

    /// The power by a scalar, in constant time.
    pub fn raise(&self, n: &Scalar) -> Result<Self> {
        self.curve.owns(&n.curve)?;
        Ok(self.power_by_limbs(&n.limbs))
    }

    fn power_by_limbs(&self, n: &[u64]) -> Self {
        let (setting, bits) = (&self.curve.0.setting, self.curve.r().bits());
        let power = self.curve.0.target.power.get_or_init(|| {
            let routine = setting.tower.record(|algebra| {
                vec![SecretMultiple::record(
                    algebra,
                    &Units::cyclotomic(algebra),
                    algebra.input(setting.k),
                    bits,
                )]
            });
            SecretMultiple { routine, bits }
        });
        self.with(power.run(&self.stored, n))
    }

    /// The inverse.
    pub fn invert(&self) -> Self {
        let setting = &self.curve.0.setting;
        let invert = self.curve.0.target.invert.get_or_init(|| {
            setting.tower.record(|algebra| vec![Units::cyclotomic(algebra).invert(algebra.input(setting.k))])
        });
        self.with(invert.run(&[&self.stored]))
    }

    fn with(&self, stored: Stored) -> Self {
        Self { curve: self.curve.clone(), stored }
    }

    /// The coefficients in the tower, which are the same on every back end.
    fn canonical(&self) -> Vec<BigUint> {
        self.curve.0.setting.field().decode(&self.stored)
    }
}

impl std::ops::Mul for &Gt {
    type Output = Result<Gt>;

    fn mul(self, other: Self) -> Result<Gt> {
        self.curve.owns(&other.curve)?;
        let setting = &self.curve.0.setting;
        let multiply = self.curve.0.target.multiply.get_or_init(|| {
            setting.tower.record(|algebra| {
                vec![Units::all(algebra).multiply(algebra.input(setting.k), algebra.input(setting.k))]
            })
        });
        Ok(self.with(multiply.run(&[&self.stored, &other.stored])))
    }
}

impl std::ops::Div for &Gt {
    type Output = Result<Gt>;

    #[expect(clippy::suspicious_arithmetic_impl)]
    fn div(self, other: Self) -> Result<Gt> {
        self * &other.invert()
    }
}

impl PartialEq for Gt {
    fn eq(&self, other: &Self) -> bool {
        self.curve == other.curve && self.canonical() == other.canonical()
    }
}

impl Eq for Gt {}

impl std::hash::Hash for Gt {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.canonical().hash(state);
    }
}

impl std::fmt::Display for Gt {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("GT(")?;
        write_coefficients(f, &self.coefficients())?;
        f.write_str(")")
    }
}

impl std::fmt::Debug for Gt {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}
