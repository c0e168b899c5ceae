//! What is found from classes in a fixed order: whether the order is right, Frobenius's
//! polynomial, and the generators. The page on genus 2 states the rule.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive};
use pairwright_params::{Result, refuse};

use super::cantor::{Cantor, Class, resultant};
use super::model::{Model, values};
use super::polynomial::Polynomial;
use super::subgroup::{Multiplier, Relation};
use crate::algebra::El;
use crate::setup::{Setting, horner};
use crate::variety::{Side, Stored};

/// About a quarter of all u belong to a class, and nearly every class serves.
const ATTEMPTS: u32 = 1024;

/// x^4 - a1 x^3 + a2 x^2 - q a1 x + q^2, the characteristic polynomial of Frobenius.
#[derive(Clone)]
pub(super) struct Frobenius(pub Vec<BigInt>);

impl Frobenius {
    /// Those that Weil's bounds allow. The order is the value at 1, which leaves at most five.
    pub fn candidates(setting: &Setting) -> Vec<Self> {
        let q = &setting.q;
        let excess: BigInt = &setting.order - q * q - 1;
        let polynomial = |offset: i32| {
            let a1: BigInt = offset - excess.div_floor(&(q + 1));
            let a2: BigInt = &excess + &a1 * (q + 1);
            // x + q/x is a root of y^2 - a1 y + a2 - 2q, and must be real and at most 2 sqrt(q).
            let (square, shifted): (BigInt, BigInt) = (&a1 * &a1, &a2 + 2 * q);
            let fits = square <= 16 * q
                && 4 * (&a2 - 2 * q) <= square
                && !shifted.is_negative()
                && &shifted * &shifted >= 4 * q * &square;
            fits.then(|| Self(vec![q * q, -q * &a1, a2, -a1, BigInt::one()]))
        };
        (-3..=7).filter_map(polynomial).collect()
    }

    /// The candidate that kills the first classes of the model of G2.
    pub fn find(model: &Model) -> Result<Self> {
        let mut left = Self::candidates(&model.setting);
        for class in classes(model).take(16) {
            left.retain(|candidate| Relation::new(model, &candidate.0).kills(&class));
            if left.len() <= 1 {
                break;
            }
        }
        let Some(first) = left.into_iter().next() else {
            refuse!(
                Curve,
                "`order` is not the number of points of the Jacobian: it does not fit those over F_(q^k)"
            )
        };
        Ok(first)
    }

    /// Whether the Tate pairing is trivial. It is when G2 consists of multiples by r in the
    /// Jacobian over F_{q^k}: when the root that is q modulo r has a k-th power of 1 modulo r^2.
    pub fn makes_tate_trivial(&self, Setting { q, r, k, .. }: &Setting) -> bool {
        let derivative: Vec<BigInt> = self.0.iter().enumerate().skip(1).map(|(i, c)| c * i).collect();
        horner(&derivative, q)
            .modinv(r)
            .is_some_and(|inverse| (q - horner(&self.0, q) * inverse).modpow(&(*k).into(), &(r * r)).is_one())
    }

    /// The number of classes of a model: the product of 1 -+ alpha^degree over the four roots.
    fn order(&self, model: &Model) -> BigInt {
        let (n, c) = (model.degree, &self.0);
        // Newton's identities for the sums of the powers of the roots.
        let mut sums = vec![BigInt::from(4)];
        for m in 1..=2 * n {
            let term = |i: usize| if i == m { &c[4 - i] * m } else { &c[4 - i] * &sums[m - i] };
            sums.push(-(1..=m.min(4)).map(term).sum::<BigInt>());
        }
        let (q, a1) =
            (model.setting.q.pow(n as u32), if model.is_twist() { -&sums[n] } else { sums[n].clone() });
        &q * &q + 1 - &a1 * (&q + 1) + (&a1 * &a1 - &sums[2 * n]) / 2
    }

    /// The quotient by x - q modulo r, which kills the other three eigenspaces.
    fn projection(&self, Setting { q, r, .. }: &Setting) -> Vec<BigInt> {
        (1..5).map(|i| horner(&self.0[i..], q).mod_floor(r)).collect()
    }
}

/// Tests the order on some classes, since no formula may have confirmed it.
pub(super) fn check_order(model: &Model) -> Result<()> {
    let Setting { q, r, order, .. } = &*model.setting;
    let (relation, count) =
        (Relation::new(model, std::slice::from_ref(order)), if q.bits() > 32 { 1 } else { 8 });
    // The first u, x^2, gives classes of small order on curves with many automorphisms.
    if !classes(model).skip(1).take(count).all(|class| relation.kills(&class))
        || Frobenius::candidates(&model.setting).is_empty()
    {
        refuse!(Curve, "`order` is not the number of points of the Jacobian: it does not kill all of them");
    }
    if order.is_multiple_of(&(r * r)) {
        refuse!(Curve, "r^2 divides the order of the Jacobian, so r may not determine G1 and G2");
    }
    Ok(())
}

/// The way from any class of a model into its group.
pub(super) struct Clearing {
    /// The power of r in the model's order.
    valuation: usize,
    clear: Multiplier,
    project: Option<Multiplier>,
    times_r: Multiplier,
    has_order_r: Relation,
}

impl Clearing {
    /// G2 needs Frobenius's polynomial.
    pub fn new(model: &Model, frobenius: Option<&Frobenius>) -> Self {
        let r = &model.setting.r;
        let (mut cofactor, mut valuation) =
            (frobenius.map_or(model.setting.order.clone(), |chi| chi.order(model)), 0);
        while cofactor.is_multiple_of(r) {
            (cofactor, valuation) = (cofactor / r, valuation + 1);
        }
        let [clear, times_r] = [&cofactor, r].map(|n| Multiplier::new(model, std::slice::from_ref(n)));
        let project = frobenius.map(|chi| Multiplier::new(model, &chi.projection(&model.setting)));
        Self {
            valuation,
            clear,
            project,
            times_r,
            has_order_r: Relation::new(model, std::slice::from_ref(r)),
        }
    }

    /// The image of a class, unless that is the identity.
    pub fn apply(&self, model: &Model, class: &[u64]) -> Option<Stored> {
        let projections = self.project.iter().cycle().take(self.valuation);
        let mut class = projections.fold(self.clear.apply(class), |class, map| map.apply(&class));
        for _ in 0..if model.is_identity(&class) { 0 } else { self.valuation } {
            if self.has_order_r.kills(&class) {
                return Some(class);
            }
            class = self.times_r.apply(&class);
        }
        None
    }
}

pub(super) fn generator(model: &Model, frobenius: Option<&Frobenius>) -> Result<Stored> {
    let clearing = Clearing::new(model, frobenius);
    let Some(generator) = classes(model).find_map(|class| clearing.apply(model, &class)) else {
        refuse!(Curve, "no generator of {} was found; is the order right?", model.side)
    };
    Ok(generator)
}

/// Classes of weight 2 of the model, in an order that the curve's file fixes.
fn classes(model: &Model) -> impl Iterator<Item = Stored> {
    let setting = &*model.setting;
    let base = setting.q.to_u32().map_or(16, |q| q.min(16));
    (0..ATTEMPTS).filter_map(move |n| {
        model.plainly(|cantor| {
            let algebra = cantor.algebra;
            let [a, b] = [n % base, n / base].map(|digit| BigUint::from(digit) % setting.field().q());
            let shifted =
                |a: BigUint| algebra.constant(&setting.to_tower.apply(setting.field(), &[a, One::one()]));
            let u0 = match model.side {
                Side::G1 => algebra.constant(&[a]),
                Side::G2 if model.is_twist() => Some(shifted(a)).map(|w| w * w.conjugate())?,
                Side::G2 => shifted(a),
            };
            let u = Polynomial::new([u0, algebra.constant(&[b]), algebra.integer(1)]);
            let seen = |v: &[El; 2]| v.map(|c| setting.export(&values(&[c.at_degree(setting.k)])));
            let v = solutions(model, cantor, &u).into_iter().min_by_key(seen)?;
            model.try_store(cantor, &Class { u, v: Polynomial::new(v) })
        })
    })
}

/// The v with v^2 = f modulo a quadratic u that the model holds, but for those of trace zero.
///
/// With V = omega v and c = xi f, the norm n of V has n^2 = N(c), its trace has t^2 = Tr(c) + 2n,
/// and V = (c + n)/t.
fn solutions<'a>(model: &Model, cantor: &Cantor<'a>, u: &Polynomial<'a>) -> Vec<[El<'a>; 2]> {
    let (xi, omega) = (model.xi(cantor.algebra), model.omega(cantor.algebra));
    let ([c0, c1], [u0, u1]) = (cantor.remainder(&cantor.f, u).map(|c| xi * c), cantor.padded(u));
    let signs = |x: El<'a>| cantor.sqrt_vartime(x, model.degree).into_iter().flat_map(|root| [root, -root]);
    let with_norm = |n: El<'a>| {
        signs(2 * (c0 + n) - u1 * c1)
            .filter(|t| !t.is_zero())
            .map(move |t| [c0 + n, c1].map(|c| c / (t * omega)))
    };
    signs(resultant([c0, c1], [u0, u1])).flat_map(with_norm).collect()
}
