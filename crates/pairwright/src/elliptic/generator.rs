//! The generators of a curve whose file gives none. The rule is fixed; the reference on values
//! states it.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use pairwright_params::{Result, refuse};

use super::subgroup::Subgroup;
use crate::algebra::Coefficients;
use crate::chain::{Chain, Costs};
use crate::variety::Stored;

/// About half of all x belong to a point, and nearly every point serves.
const ATTEMPTS: u32 = 4096;

impl Subgroup {
    pub fn find_generator(&self) -> Result<Stored> {
        let (setting, e) = (&*self.setting, self.model.degree());
        let base = setting.q.to_u32().map_or(16, |q| q.min(16));
        let clear = self.record_clearing(&self.without_r(self.model.order()));
        let mut chain = Chain::new(Costs::CURVE);
        let multiple = chain.multiple(Chain::START, &setting.r);
        let times_r = self.record(|law| law.output(chain.run(multiple, &law, law.input())));
        // Without a twist, an x in F_q never gives a point of G2.
        let first = if self.holds_both_groups() { base } else { 0 };
        for n in first..ATTEMPTS {
            let mut digits: Coefficients =
                std::iter::successors(Some(n), |rest| Some(rest / base)).take(e).map(BigUint::from).collect();
            digits[..e - 1].iter_mut().for_each(|digit| *digit %= base);
            digits[e - 1] %= setting.field().q();
            let Some(point) = self.point_at(&digits) else { continue };

            // Where r^2 divides the order, the last multiple by r that is not O.
            let multiples =
                std::iter::successors(Some(clear.run(&[&point])), |point| Some(times_r.run(&[point])));
            let is_point = |point: &Stored| !setting.field().is_zero(&point[point.len() / 3 * 2..]);
            if let Some(generator) =
                multiples.take_while(is_point).take(self.model.order().bits() as usize).last()
            {
                return Ok(generator);
            }
        }
        refuse!(Curve, "no generator of {} was found; is the order right?", self.model.side)
    }

    /// The point with this x and the smaller y, both in the user's coordinates on the twist.
    pub fn point_at(&self, x: &[BigUint]) -> Option<Stored> {
        let (tower, field, frame) = (&self.setting.tower, self.setting.field(), self.frame());
        let x = frame.to_model[0].apply(field, x);
        let y = tower.sqrt_vartime(&tower.fold([&x], |[x]| self.model.right_side(x)))?;
        let top = frame.to_user[1].apply(field, &y).into_iter().rfind(|c| !c.is_zero())?;
        let sign = if top > field.q() >> 1 { -1 } else { 1 };
        Some(self.working(&x, &tower.fold([&y], |[y]| sign * y)))
    }
}
