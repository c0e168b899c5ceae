//! Affine steps for long products of pairings.
//!
//! Apart from its inversion, an affine step has fewer products than a projective one, and its line is monic.
//! The loops of many pairs take their steps together, so one inversion serves them all.

use std::ops::RangeInclusive;

use super::{Driver, Multiple, Walk};
use crate::field::{Bundle, El, invert_by_norms};

/// The fewest steps that repay an inversion, and the most that share one.
pub(crate) const SHARED_INVERSION: RangeInclusive<usize> = 32..=64;

impl<'a, W: Walk<'a>> Driver<'a, '_, W> {
    /// For each of these sums, the inverse of the denominator of its slope, if its step is to be affine.
    pub(super) fn inverses(&self, sums: &[[&Multiple<W::Point>; 2]]) -> Vec<Option<El<'a>>> {
        let mut inverses = vec![None; sums.len()];
        let Some(staged) = self.walk.staged().filter(|_| self.shares_inversions) else { return inverses };
        let operands = |(i, &[a, b]): (usize, &[&Multiple<W::Point>; 2])| {
            let (t, r) = self.operands(a, b).filter(|_| a.memo.is_none())?;
            staged.denominator(t.clone(), r.clone()).map(|_| (i, (t, r).pack()))
        };
        let steps: Vec<_> = sums.iter().enumerate().filter_map(operands).collect();
        for steps in steps.chunks(*SHARED_INVERSION.end()) {
            // The program takes the points, since a denominator from outside would have to be reduced first.
            let points: Vec<El> = steps.iter().flat_map(|(_, points)| points).copied().collect();
            let found: Vec<El> = self.algebra.step("inversions", self.walk.key(), points, |points| {
                let mut points = points.into_iter();
                let denominator = |_| {
                    let (t, r) = Bundle::unpack(&mut points);
                    staged.denominator(t, r).expect("the points are affine")
                };
                invert_by_norms(&steps.iter().map(denominator).collect::<Vec<_>>())
            });
            steps.iter().zip(found).for_each(|(&(i, _), inverse)| inverses[i] = Some(inverse));
        }
        inverses
    }
}
