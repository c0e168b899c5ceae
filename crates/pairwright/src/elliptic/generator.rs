//! The generators of a curve whose file gives none. The rule is fixed; the reference on values
//! states it.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};
use pairwright_engine::Routine;
use pairwright_params::{Result, refuse};

use super::subgroup::Subgroup;
use super::twist::trace;
use crate::algebra::Coefficients;
use crate::chain::{Chain, Costs, least_residue};
use crate::variety::{Side, Stored};

/// About half of all x belong to a point, and nearly every point serves.
const ATTEMPTS: u32 = 4096;

impl Subgroup {
    pub fn find_generator(&self) -> Result<Stored> {
        let (setting, e) = (&*self.setting, self.model.degree());
        let base = setting.q.to_u32().map_or(16, |q| q.min(16));
        let (clear, times_r) =
            (self.record_clearing(), self.record_multiple(|chain| chain.multiple(Chain::START, &setting.r)));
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
    fn point_at(&self, x: &[BigUint]) -> Option<Stored> {
        let (tower, field, frame) = (&self.setting.tower, self.setting.field(), self.frame());
        let x = frame.to_model[0].apply(field, x);
        let y = tower.sqrt_vartime(&tower.fold([&x], |[x]| self.model.right_side(x)))?;
        let top = frame.to_user[1].apply(field, &y).into_iter().rfind(|c| !c.is_zero())?;
        let sign = if top > field.q() >> 1 { -1 } else { 1 };
        Some(self.working(&x, &tower.fold([&y], |[y]| sign * y)))
    }

    fn holds_both_groups(&self) -> bool {
        self.model.side == Side::G2 && self.model.twist.degree == 1
    }

    /// Multiplication by the part of the order that is prime to r, and where the model holds both
    /// groups by pi - 1 too.
    fn record_clearing(&self) -> Routine {
        let mut cofactor = self.model.order().clone();
        while cofactor.is_multiple_of(&self.setting.r) {
            cofactor /= &self.setting.r;
        }
        self.record_multiple(|chain| {
            // Doubling first leaves points of odd order, on which sums have no exceptions.
            let twos = cofactor.trailing_zeros().unwrap_or(0);
            let mut point = (0..twos).fold(Chain::START, |point, _| chain.add(point, point));
            if self.holds_both_groups() {
                point = chain.combine(point, &[(-1).into(), 1.into()]);
            }
            chain.combine(point, &self.frobenius_digits(cofactor >> twos))
        })
    }

    fn record_multiple(&self, plan: impl FnOnce(&mut Chain) -> crate::chain::Slot) -> Routine {
        let mut chain = Chain::new(Costs::CURVE);
        let multiple = plan(&mut chain);
        self.record(|law| law.output(chain.run(multiple, &law, law.input())))
    }

    /// n as a polynomial in pi with digits of the size of q, by pi^2 = t pi - q and pi^k = 1.
    fn frobenius_digits(&self, n: BigInt) -> Vec<BigInt> {
        let (q, k, t) = (&self.setting.q, self.setting.k, trace(&self.setting));
        if self.model.degree() <= 2 {
            return vec![n];
        }
        // On a twist of even degree, pi^(k/2) is -1.
        let (period, sign) = if self.model.twist.degree.is_multiple_of(2) { (k / 2, -1) } else { (k, 1) };
        let (mut digits, mut rest) = (vec![BigInt::ZERO; period], [n, BigInt::ZERO]);
        let mut add =
            |i: usize, digit: &BigInt| digits[i % period] += digit * i32::pow(sign, (i / period) as u32);
        let count = 2 * self.model.degree();
        for i in 0..count {
            let digit = least_residue(&rest[0], q);
            let quotient = (&rest[0] - &digit) / q;
            rest = [&rest[1] + &quotient * &t, -quotient];
            add(i, &digit);
        }
        add(count, &rest[0]);
        add(count + 1, &rest[1]);
        digits
    }
}
