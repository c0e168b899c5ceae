//! The multiplicative group of F_{q^k}, and its cyclotomic subgroup, where squares and inverses
//! are cheaper.

use num_bigint::BigUint;

use super::{Algebra, El, Tower};
use crate::chain::{Chain, Costs, Law};

/// A group of units of the tower. Each operation is a step.
#[derive(Clone, Copy)]
pub(crate) struct Units<'a> {
    algebra: &'a Algebra<'a>,
    cyclotomic: bool,
}

impl<'a> Units<'a> {
    pub fn all(algebra: &'a Algebra<'a>) -> Self {
        Self { algebra, cyclotomic: false }
    }

    /// The subgroup of order Phi_k(q), which holds GT.
    pub fn cyclotomic(algebra: &'a Algebra<'a>) -> Self {
        Self { algebra, cyclotomic: true }
    }

    pub fn one(self) -> El<'a> {
        self.algebra.integer(1).at_degree(self.algebra.tower.degree())
    }

    pub fn multiply(self, a: El<'a>, b: El<'a>) -> El<'a> {
        self.algebra.step("multiply", (), (a, b), |(a, b)| a * b)
    }

    pub fn square(self, f: El<'a>) -> El<'a> {
        let tower = self.algebra.tower;
        match () {
            _ if self.cyclotomic && tower.ends_with(&[3, 2]) => {
                self.algebra.step("cyclotomic square", (), f, granger_scott)
            }
            _ if self.cyclotomic && tower.ends_with(&[2]) => {
                self.algebra.step("unitary square", (), f, stam_lenstra)
            }
            _ => self.algebra.step("square", (), f, El::square),
        }
    }

    pub fn invert(self, f: El<'a>) -> El<'a> {
        let k = self.algebra.tower.degree();
        match () {
            _ if self.cyclotomic && k.is_multiple_of(2) => self.frobenius(f, k / 2),
            // The norm to F_{q^(k/3)} is 1.
            _ if self.cyclotomic && k.is_multiple_of(3) => {
                self.multiply(self.frobenius(f, k / 3), self.frobenius(f, 2 * k / 3))
            }
            _ => self.algebra.step("invert", (), f, El::invert),
        }
    }

    pub fn frobenius(self, f: El<'a>, power: usize) -> El<'a> {
        self.algebra.step("frobenius", power, f, |f| f.frobenius(power))
    }

    /// f^exponent for a public exponent.
    pub fn power(self, f: El<'a>, exponent: &BigUint) -> El<'a> {
        let mut chain =
            Chain::new(if self.cyclotomic { self.algebra.tower.cyclotomic_costs() } else { Costs::FIELD });
        let power = chain.multiple(Chain::START, &exponent.clone().into());
        chain.run(power, &self, f).at_degree(f.degree())
    }
}

impl<'a> Law<'a> for Units<'a> {
    type Element = El<'a>;

    fn identity(&self) -> El<'a> {
        self.one()
    }

    fn double(&self, f: El<'a>) -> El<'a> {
        self.square(f)
    }

    fn add(&self, a: El<'a>, b: El<'a>) -> El<'a> {
        self.multiply(a, b)
    }

    fn negate(&self, f: El<'a>) -> El<'a> {
        self.invert(f)
    }

    fn frobenius(&self, f: El<'a>, power: usize) -> El<'a> {
        Units::frobenius(*self, f, power)
    }
}

impl Tower {
    /// Whether the top levels have these degrees, and together are one extension by a root
    /// omega^d = xi of the top generator's.
    pub fn ends_with(&self, degrees: &[usize]) -> bool {
        let Some(first) = self.levels.len().checked_sub(degrees.len()) else { return false };
        self.levels[first..].iter().zip(degrees).enumerate().all(|(i, (level, &degree))| {
            let is_generator =
                |xi: &[BigUint]| xi == super::unit_vector(self.degrees[first + i - 1], xi.len());
            level.degree == degree && level.is_binomial() && (i == 0 || is_generator(&level.tail[0].1))
        })
    }

    /// What the operations of the cyclotomic subgroup cost, for choosing among chains.
    pub fn cyclotomic_costs(&self) -> Costs {
        let double = if self.ends_with(&[3, 2]) { 5 } else { 7 };
        let frobenius = if self.levels.iter().all(|level| level.is_binomial()) { 4 } else { 10 };
        let k = self.degree();
        let negate = if k.is_multiple_of(2) {
            0
        } else if k.is_multiple_of(3) {
            10 + 2 * frobenius
        } else {
            Costs::FIELD.negate
        };
        Costs { double, add: 10, frobenius, negate }
    }
}

/// Stam and Lenstra, *Efficient subgroup exponentiation in quadratic and sixth degree extensions*:
/// for f = a + b omega of norm 1, xi b^2 = a^2 - 1.
fn stam_lenstra(f: El) -> El {
    let algebra = f.algebra();
    let half = f.at_degree(algebra.tower.degree()).split(algebra.tower.degree() / 2);
    let (a, b) = (half[0], half[1]);
    algebra.join(&[2 * a.square() - algebra.integer(1), 2 * (a * b)])
}

/// Granger and Scott, *Faster squaring in the cyclotomic subgroup of sixth degree extensions*,
/// for f = g0 + g1 omega + ... + g5 omega^5 with omega^6 = xi.
fn granger_scott(f: El) -> El {
    let algebra = f.algebra();
    let [g0, g1, g2, g3, g4, g5] = sextic_parts(f);
    let (a0, a1) = quadratic_square(g0, g3);
    let [h1, h2, h4, h5] = compressed_square([g1, g2, g4, g5]);
    algebra.join(&[3 * a0 - 2 * g0, h2, h4, h1, 3 * a1 + 2 * g3, h5])
}

/// Four of the six parts of the square depend on the same four of f alone.
fn compressed_square([g1, g2, g4, g5]: [El; 4]) -> [El; 4] {
    let (b0, b1) = quadratic_square(g1, g4);
    let (c0, c1) = quadratic_square(g2, g5);
    [3 * (sextic_xi(g1) * c1) + 2 * g1, 3 * b0 - 2 * g2, 3 * c0 - 2 * g4, 3 * b1 + 2 * g5]
}

/// (x + y s)^2 for s^2 = xi.
fn quadratic_square<'a>(x: El<'a>, y: El<'a>) -> (El<'a>, El<'a>) {
    (x.square() + sextic_xi(x) * y.square(), x.twice_product(y))
}

/// The coefficients of the powers of omega. The tower lists the even powers first.
fn sextic_parts(f: El) -> [El; 6] {
    let k = f.algebra().tower.degree();
    let parts = f.at_degree(k).split(k / 6);
    [0, 3, 1, 4, 2, 5].map(|position| parts[position])
}

fn sextic_xi(x: El) -> El {
    let levels = &x.algebra().tower.levels;
    x.algebra().constant(&levels[levels.len() - 2].tail[0].1)
}
