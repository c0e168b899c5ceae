//! Sums of multiples by public scalars, or multi-scalar multiplication.
//!
//! A [`Plan`] says whether the endomorphisms shorten the scalars first, and whether the terms are then
//! added by Straus's method (Str64), which suits few, or by Pippenger's (Pip80).

mod batches;
mod buckets;
mod fixed;
mod pippenger;
mod plan;
mod scalars;
mod subsets;

use std::sync::Mutex;

use pairwright_kernels::cache::Aligned;

use super::vartime::straus;
use super::{Arithmetic, Normal, Points, Splitter, Working, words};
use crate::support::map_chunks;
use batches::WorkingSums;
pub(crate) use batches::{BATCH, Batches, Item, List, Pair, Store, Sums, working_sums};
pub(crate) use fixed::FixedBases;
use pippenger::Pippenger;
use plan::{Plan, Prices};
use scalars::Scalars;
pub(crate) use subsets::{LEAST_FOR_SUBSETS, subset_test};

/// Terms are taken this many at a time, which bounds the memory for their copies.
const COPIED_TERMS: usize = 1 << 16;

/// Likewise where they come as normal forms, whose summands take less memory or none.
const NORMAL_TERMS: usize = 1 << 20;

/// The sum of the multiples of elements, each with the limbs of its scalar.
pub(crate) fn sum_of_multiples(
    group: &dyn Arithmetic,
    batches: Option<&dyn Batches>,
    terms: &[(&[Working], &[u64])],
    threads: usize,
) -> Vec<Working> {
    let elements = |terms: &[(&[Working], _)]| terms.iter().map(|term| term.0).collect::<Vec<_>>().concat();
    let parts = terms.chunks(COPIED_TERMS).map(|terms| {
        let limbs = terms.iter().map(|term| term.1).collect::<Vec<_>>().concat();
        let scalars = Scalars::unsigned(&limbs, terms.len());
        let prices = if batches.is_some() { Prices::AFFINE } else { Prices::WORKING };
        let plan = Plan::new(group, prices, terms.len(), scalars.bits(), threads);
        let (Some(batches), Some(windows)) = (batches, plan.windows) else {
            let (sums, elements) = (WorkingSums(group), elements(terms));
            return follow(&plan, group, &sums, List::bare(words(&elements), sums.size()), scalars);
        };
        let points = map_chunks(terms, BATCH, windows.threads, |terms| {
            batches.summands(&batches.normal_forms(&elements(terms)), 1).into_owned()
        });
        let points = points.concat();
        follow(&plan, group, batches, List::flagged(&points, batches.size()), scalars)
    });
    total(group, parts)
}

/// The same for normal forms, with the limbs of one scalar for each.
pub(crate) fn sum_of_normal_multiples(
    group: &dyn Points,
    points: &[Normal],
    scalars: &[u64],
    threads: usize,
) -> Vec<Working> {
    let size = group.normal_size();
    let Some(limbs) = scalars.len().checked_div(points.len() / size) else {
        return group.identity().to_vec();
    };
    let count = if group.batches().is_some() { NORMAL_TERMS } else { COPIED_TERMS };
    let parts = points.chunks(count.saturating_mul(size)).zip(scalars.chunks(count * limbs)).map(
        |(points, scalars)| {
            let Some(batches) = group.batches() else {
                let elements = group.lift(points);
                let terms: Vec<_> =
                    elements.chunks(group.identity().len()).zip(scalars.chunks(limbs)).collect();
                return sum_of_multiples(group, None, &terms, threads);
            };
            let scalars = Scalars::unsigned(scalars, points.len() / size);
            let plan = Plan::new(group, Prices::AFFINE, scalars.len(), scalars.bits(), threads);
            let Some(windows) = plan.windows else {
                let (sums, elements) = (WorkingSums(group), group.lift(points));
                return follow(&plan, group, &sums, List::bare(words(&elements), sums.size()), scalars);
            };
            let points = batches.summands(points, windows.threads);
            follow(&plan, group, batches, List::flagged(&points, batches.size()), scalars)
        },
    );
    total(group, parts)
}

fn total(group: &dyn Arithmetic, parts: impl Iterator<Item = Vec<Working>>) -> Vec<Working> {
    parts.reduce(|a, b| group.add(&a, &b)).unwrap_or_else(|| group.identity().to_vec())
}

fn follow(
    plan: &Plan,
    group: &dyn Arithmetic,
    sums: &dyn Sums,
    summands: List,
    scalars: Scalars,
) -> Vec<Working> {
    if let Some(splitter) = plan.splitter {
        let threads = plan.windows.map_or(1, |windows| windows.threads);
        let (images, parts) = split(splitter, sums, summands, scalars, threads);
        let (images, parts) = (List::bare(&images, sums.size()), Scalars::signed(&parts, splitter.limbs()));
        return follow(&Plan { splitter: None, ..*plan }, group, sums, images, parts);
    }
    let Some(windows) = plan.windows else {
        let terms: Vec<_> =
            (0..summands.len()).map(|i| (sums.working(summands.get(i)), scalars.integer(i))).collect();
        let sum = straus(group, |a, b| group.add(a, b), terms.iter().map(|(x, n)| (&x[..], n)));
        return sum.unwrap_or_else(|| group.identity().to_vec());
    };
    Pippenger { group, sums, summands, windows }.sum(|i, shift| scalars.digit(i, shift, windows.width))
}

/// The images of each summand under the endomorphisms, and the short scalars that go with them. Gallant,
/// Lambert and Vanstone (GLV01). The identity has no summand, so its scalars are left zero.
fn split(
    splitter: &Splitter,
    sums: &dyn Sums,
    summands: List,
    scalars: Scalars,
    threads: usize,
) -> (Aligned, Vec<u64>) {
    let [image_words, part_limbs] = [sums.size(), splitter.limbs()].map(|length| length * splitter.parts());
    let (mut images, mut parts) =
        (Aligned::new(summands.len() * image_words), vec![0; summands.len() * part_limbs]);
    let outputs = images.chunks_mut(BATCH * image_words).zip(parts.chunks_mut(BATCH * part_limbs));
    let tasks: Vec<_> = summands.chunks(BATCH).zip(outputs.map(Mutex::new)).enumerate().collect();
    map_chunks(&tasks, 1, threads, |task| {
        let (batch, (summands, outputs)) = &task[0];
        let (images, parts) = &mut *outputs.lock().expect("each task has its own lock");
        sums.write_images(*summands, images);
        let mut scratch = vec![0; splitter.scratch_limbs()];
        for (i, parts) in parts.chunks_mut(part_limbs).enumerate().filter(|(i, _)| !summands.is_absent(*i)) {
            splitter.split(scalars.get(batch * BATCH + i), parts, &mut scratch);
        }
    });
    (images, parts)
}
