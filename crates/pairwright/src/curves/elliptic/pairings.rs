//! Records the Miller value of a pairing on an elliptic curve over a prime field.

use std::ops::RangeInclusive;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use pairwright_params::Result;

use super::coordinates::Triple;
use super::law::GroupLaw;
use super::lines::{Lines, Target};
use super::model::{Model, scale};
use super::plain::Plain;
use super::r_ate::RAte;
use super::twist::Twist;
use super::{Elliptic, exceptional};
use crate::field::{Algebra, Setting};
use crate::group::Side;
use crate::math::Law;
use crate::pairing::{
    Choice, Definition, Driver, Ending, Fraction, Loops, Maps, Memo, Method, Multiple, Options, Outline,
    Pair, SHARED_INVERSION, Shortcut,
};

/// The degrees of the coordinates at which long products take affine steps. Over F_q itself those measured slower,
/// and in larger fields the program that inverts for many steps would be huge.
const AFFINE_DEGREES: RangeInclusive<usize> = 2..=8;

/// The point that one pair's loops start from, and the point at which they are evaluated.
pub(super) type Start<'a> = (Multiple<Triple<'a>>, Target<'a>);

/// A pairing or a Miller function, computed by the usual loops.
pub(super) struct OnCurve {
    setting: Arc<Setting>,
    models: [Model; 2],
    outline: Outline,
}

impl OnCurve {
    pub fn new(curve: &Elliptic, definition: Definition, options: &Options) -> Result<Self> {
        let options = exceptional::with_defaults(curve, options);
        let mut outline = Outline::new(&curve.setting, curve, definition, &options)?;
        if let Some(RAte { a, b, .. }) = RAte::new(&outline.definition.parameters) {
            // R-ate reaches the larger of a and b in two stretches.
            outline.loop_bits = a.bits().max(b.bits());
        }
        if let Some(stages) = &outline.definition.stages {
            outline.loop_bits = stages.z.bits() * stages.count() as u64;
        }
        let models = curve.groups.each_ref().map(|group| group.model.clone());
        Ok(Self { setting: curve.setting.clone(), models, outline })
    }

    /// The product, over all pairs, of the function of the point in one group at the other point.
    fn evaluate<'a>(
        &self,
        algebra: &'a Algebra<'a>,
        loops: &Loops,
        pairs: &[Pair<'a>],
        memos: &[Memo<'a>],
    ) -> Fraction<'a> {
        let Loops { side, accuracy, choice: Choice { miller, coordinates, .. }, .. } = *loops;
        let law = GroupLaw { algebra, model: &self.models[side as usize], maps: None };
        let walk = Lines { law, accuracy, miller, coordinates, composite: self.setting.composite };
        let stages = self.outline.definition.stages.as_ref();
        if stages.is_some_and(|stages| stages.shortcut.is_some()) {
            memos.iter().skip(side as usize).step_by(2).for_each(Memo::share);
        }
        let start = |(i, pair): (usize, &Pair<'a>)| {
            let point = law.lift([0, 1].map(|c| pair[side as usize][c]));
            (
                Multiple::new(1.into(), point).kept_in(memos, 2 * i + side as usize),
                self.untwist(pair, side.other()),
            )
        };
        let starts: Vec<Start> = pairs.iter().enumerate().map(start).collect();
        let mut driver = Driver::new(algebra, &walk, &self.setting.r, memos);
        driver.shares_inversions = pairs.len() >= *SHARED_INVERSION.start() && self.shares_inversions();
        let maps = Images { law, twist: &self.models[1].twist, setting: &self.setting };
        if let Some(stages) = stages {
            return stages.evaluate(algebra, driver, loops.choice.digits, &maps, starts.into_iter().unzip());
        }
        let times_q = |point: &_, j| maps.times_q(point, j);
        if let Some(r_ate) = RAte::new(&self.outline.definition.parameters) {
            return r_ate.evaluate(&loops.expansions, times_q, driver, &starts);
        }
        let tracks = |(point, target): &Start<'a>| loops.tracks(|i| times_q(point, i), target);
        driver.product(&starts.iter().map(tracks).collect::<Vec<_>>())
    }

    /// One argument as a point of the curve itself, over F_{q^k}.
    fn untwist<'a>(&self, pair: &Pair<'a>, side: Side) -> Target<'a> {
        self.models[side as usize].untwist([0, 1].map(|c| pair[side as usize][c]))
    }
}

/// The cheap multiples of the point that a loop moves.
struct Images<'a, 'm> {
    law: GroupLaw<'a, 'm>,
    twist: &'m Twist,
    setting: &'m Setting,
}

impl<'a, 'm> Maps<'a, Lines<'a, 'm>> for Images<'a, 'm> {
    /// That is Frobenius on G2. On G1 it is an automorphism, if k/d divides j: the inverse of
    /// the one that pi^j is on G2 (Hess, Smart and Vercauteren (HSV06)).
    fn times_q(&self, a: &Multiple<Triple<'a>>, j: usize) -> Multiple<Triple<'a>> {
        let Self { law, twist, setting } = *self;
        let eigenvalue: BigInt = setting.q.modpow(&j.into(), &setting.r);
        a.image(&eigenvalue, |t @ [x, y, z]| match law.model.side {
            _ if j == 0 => t,
            Side::G2 => law.endomorphism(t, j),
            Side::G1 => {
                let [u, inverse] = [&twist.u, &twist.u_inverse].map(|u| law.algebra.constant(u));
                let [x, y] = scale([x, y], (u * inverse.frobenius(j)).at_degree(1));
                [x, y, z]
            }
        })
    }

    fn times_z(
        &self,
        shortcut: &Shortcut,
        [x, y, z]: Triple<'a>,
        at: Target<'a>,
    ) -> (Triple<'a>, Target<'a>) {
        let zeta = self.law.algebra.constant(std::slice::from_ref(&shortcut.zeta));
        let [x, y] = scale([x, y], zeta);
        (self.law.endomorphism([x, y, z], shortcut.power), scale(at, zeta.invert()))
    }
}

impl Method for OnCurve {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn miller<'a>(&self, algebra: &'a Algebra<'a>, pairs: &[Pair<'a>], memos: &[Memo<'a>]) -> Fraction<'a> {
        // Stored lines are affine, so they have no Z that would show an exception.
        let memos = if self.outline.has_exceptions { &[] } else { memos };
        self.outline.combine(pairs.len().is_odd(), |loops| self.evaluate(algebra, loops, pairs, memos))
    }

    /// An exceptional step has a denominator of zero, which would spoil the inverses of all the others.
    fn shares_inversions(&self) -> bool {
        let gains = |loops: &Loops| AFFINE_DEGREES.contains(&self.models[loops.side as usize].degree());
        !self.outline.has_exceptions && self.outline.loops.iter().all(gains)
    }

    /// A curve with exceptions has only the Tate and Weil pairings and Miller functions, so its vectors
    /// have one entry.
    fn plain<'a>(&self, algebra: &'a Algebra<'a>, pair: &Pair<'a>) -> Fraction<'a> {
        let Definition { side, ending, ref vector, .. } = self.outline.definition;
        if !self.outline.has_exceptions {
            return self.miller(algebra, std::slice::from_ref(pair), &[]);
        }
        let (plain, point) =
            (Plain::new(&self.models[0], self.untwist(pair, side.other())), self.untwist(pair, side));
        if ending == Ending::WeilQuotient {
            plain.weil(&vector[0], point)
        } else {
            plain.function(&vector[0], point)
        }
    }
}
