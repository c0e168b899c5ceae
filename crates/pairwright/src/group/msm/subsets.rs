//! Tests many points for membership at once, by the random subset test of Bellare, Garay and Rabin (BGR98).
//!
//! If a point lies outside the group, the sum of a random subset does so with probability at least 1/2, whatever
//! the cofactor is. The bucket method finds the sums of all the subsets together, in about a dozen additions for
//! each point.

use rand_core::Rng;

use super::batches::List;
use super::pippenger::Pippenger;
use super::plan::{MAX_WIDTH, Prices, Windows};
use super::{Batches, COPIED_TERMS};
use crate::group::{Normal, Points};

/// The number of subsets. A point outside the group passes with probability at most 2^-SUBSETS.
const SUBSETS: usize = 128;

/// From this many points, the test is cheaper than one for each.
pub(crate) const LEAST_FOR_SUBSETS: usize = 2 * SUBSETS;

/// Whether points of the curve all lie in the group.
pub(crate) fn subset_test(
    group: &dyn Points,
    sums: &dyn Batches,
    points: &[Normal],
    rng: &mut impl Rng,
    threads: usize,
) -> bool {
    points.chunks(COPIED_TERMS * group.normal_size()).all(|points| {
        let summands = sums.summands(points, threads);
        let summands = List::flagged(&summands, sums.size());
        // The digits are not negative, so each has one random bit less than its width.
        let priced = |width| {
            Windows::priced(Prices::AFFINE, summands.len(), width, SUBSETS.div_ceil(width - 1), threads)
        };
        let (_, windows) =
            (2..=MAX_WIDTH).map(priced).min_by_key(|priced| priced.0).expect("there are widths");
        let mut digits = vec![0u16; windows.places * summands.len()];
        rng.fill_bytes(bytemuck::cast_slice_mut(&mut digits));
        let digit =
            |i, shift| i32::from(digits[shift / windows.width * summands.len() + i]) >> (17 - windows.width);
        let test = |terms: Vec<(_, Vec<_>)>| {
            group.contains(&terms.into_iter().flat_map(|term| term.1).collect::<Vec<_>>())
        };
        Pippenger { group, sums, summands, windows }.finish_runs(digit, test).into_iter().all(|passes| passes)
    })
}
