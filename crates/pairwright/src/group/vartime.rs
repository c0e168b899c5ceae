//! Multiples by public scalars, in any group. Their time and memory traffic reveal the scalars.

use num_bigint::BigInt;
use pairwright_params::{Result, refuse};

use super::{Group, Gt, Point, Scalar, TargetGroup, limbs};
use crate::Curve;
use crate::chain::least_residue;
use crate::digits::recode;
use crate::parallel::map_chunks;
use crate::variety::{Points, SUMS, Stored};

/// Points are taken this many at a time, which bounds the memory for their negatives and buckets.
const CHUNK: usize = 1 << 16;

/// A group on working forms, written additively.
pub(super) trait Sums: Sync {
    fn zero(&self) -> Stored;
    fn sum(&self, a: &[u64], b: &[u64]) -> Stored;
    fn negative(&self, a: &[u64]) -> Stored;
    fn multiple(&self, a: &[u64], n: &[u64]) -> Stored;

    /// Independent sums, one after another.
    fn sums(&self, pairs: [[&[u64]; 2]; SUMS]) -> Stored {
        pairs.iter().flat_map(|[a, b]| self.sum(a, b)).collect()
    }
}

impl Sums for dyn Points + '_ {
    fn zero(&self) -> Stored {
        self.identity()
    }

    fn sum(&self, a: &[u64], b: &[u64]) -> Stored {
        self.add(a, b)
    }

    fn sums(&self, pairs: [[&[u64]; 2]; SUMS]) -> Stored {
        self.add_each(pairs)
    }

    fn negative(&self, a: &[u64]) -> Stored {
        self.negate(a)
    }

    fn multiple(&self, a: &[u64], n: &[u64]) -> Stored {
        self.multiply(a, n)
    }
}

impl Point {
    /// The multiple by a public integer. It is faster than [`multiply`](Self::multiply) where the
    /// integer is short modulo r.
    pub fn multiply_vartime(&self, n: &BigInt) -> Self {
        let group = self.group();
        group.wrap(multiple(&group.curve, group.points(), &self.working, n))
    }
}

impl Gt {
    /// The power by a public integer. It is faster than [`power`](Self::power) where the integer is
    /// short modulo r.
    pub fn power_vartime(&self, n: &BigInt) -> Self {
        let group = self.curve.gt();
        group.wrap(multiple(&self.curve, &group, &self.stored, n))
    }
}

impl Group {
    /// The sum of the multiples of the points by public scalars, on this many threads, or on all
    /// cores for 0. An empty sum is the identity.
    pub fn msm_vartime(&self, points: &[&Point], scalars: &[Scalar], threads: usize) -> Result<Point> {
        for point in points {
            self.curve.owns(&point.group().curve)?;
            if point.group().side != self.side {
                refuse!(Element, "a sum in {} cannot take an element of {}", self.side, point.group().side);
            }
        }
        let terms = terms(&self.curve, points.iter().map(|point| &point.working[..]), scalars)?;
        Ok(self.wrap(sum_of_multiples(self.points(), &terms, threads)))
    }
}

impl TargetGroup {
    /// The product of the powers of the elements by public scalars, like [`Group::msm_vartime`].
    pub fn msm_vartime(&self, elements: &[&Gt], scalars: &[Scalar], threads: usize) -> Result<Gt> {
        elements.iter().try_for_each(|element| self.curve.owns(&element.curve))?;
        let terms = terms(&self.curve, elements.iter().map(|element| &element.stored[..]), scalars)?;
        Ok(self.wrap(sum_of_multiples(self, &terms, threads)))
    }
}

/// An element, and the limbs of its scalar.
type Term<'t> = (&'t [u64], &'t [u64]);

fn terms<'t>(
    curve: &Curve,
    elements: impl ExactSizeIterator<Item = &'t [u64]>,
    scalars: &'t [Scalar],
) -> Result<Vec<Term<'t>>> {
    if elements.len() != scalars.len() {
        refuse!(Element, "there are {} elements but {} scalars", elements.len(), scalars.len());
    }
    elements.zip(scalars).map(|(x, n)| curve.owns(&n.curve).map(|()| (x, &n.limbs[..]))).collect()
}

fn multiple(curve: &Curve, group: &(impl Sums + ?Sized), x: &[u64], n: &BigInt) -> Stored {
    let r = &curve.0.setting.r;
    let n = least_residue(n, r);
    // Beyond this length the endomorphisms of the constant-time method save more than its tables cost.
    if n.bits() > r.bits() / 4 {
        let n = if n < BigInt::ZERO { n + r } else { n };
        return group.multiple(x, &limbs(n.magnitude(), r.iter_u64_digits().len()));
    }
    let (digits, mut negative) = (recode(&n, 2, true), None);
    let sum = digits.into_iter().rev().fold(None, |sum: Option<Stored>, digit| {
        let sum = sum.map(|sum| group.sum(&sum, &sum));
        match digit {
            0 => sum,
            1 => add(group, sum, x),
            _ => add(group, sum, negative.get_or_insert_with(|| group.negative(x))),
        }
    });
    sum.unwrap_or_else(|| group.zero())
}

fn sum_of_multiples(group: &(impl Sums + ?Sized), terms: &[Term], threads: usize) -> Stored {
    let parts = terms.chunks(CHUNK).filter_map(|terms| pippenger(group, terms, threads));
    parts.reduce(|a, b| group.sum(&a, &b)).unwrap_or_else(|| group.zero())
}

/// Pippenger's method with signed digits, or separate multiples where those cost less.
fn pippenger(group: &(impl Sums + ?Sized), terms: &[Term], threads: usize) -> Option<Stored> {
    let length =
        |n: &[u64]| n.iter().rposition(|&limb| limb != 0).map(|i| 64 * i + n[i].ilog2() as usize + 1);
    let bits = terms.iter().filter_map(|term| length(term.1)).max()?;
    let windows = |width: usize| (bits + 1).div_ceil(width);
    // The first element of a bucket is free, and each bucket then takes two additions.
    let additions = |&width: &usize| windows(width) * (terms.len() + (1 << (width - 1)) + width);
    let width = (1..=16).min_by_key(additions)?;
    // Starting a thread takes as long as some hundred additions.
    let threads = if additions(&width) < 1000 { 1 } else { threads };
    if terms.len() * 64 * terms[0].1.len() / 2 < additions(&width) {
        let multiples = map_chunks(terms, 1, threads, |term| group.multiple(term[0].0, term[0].1));
        return multiples.into_iter().reduce(|a, b| group.sum(&a, &b));
    }

    let negate = |terms: &[Term]| terms.iter().map(|term| group.negative(term.0)).collect::<Vec<_>>();
    let negatives: Vec<Stored> = map_chunks(terms, 1024, threads, negate).into_iter().flatten().collect();
    let starts: Vec<usize> = (0..windows(width)).rev().map(|window| window * width).collect();
    let sums = map_chunks(&starts, 1, threads, |start| {
        let entries = terms.iter().zip(&negatives).filter_map(|(&(x, n), negative)| {
            let digit = booth_digit(n, start[0], width);
            Some((digit.unsigned_abs().checked_sub(1)?, if digit > 0 { x } else { &negative[..] }))
        });
        let buckets = fill_buckets(group, 1 << (width - 1), entries);
        // The running sum holds bucket d for d rounds.
        let (mut running, mut total) = (None, None);
        for bucket in buckets.iter().rev() {
            running = bucket.iter().fold(running, |running, bucket| add(group, running, bucket));
            total = running.iter().fold(total, |total, running| add(group, total, running));
        }
        total
    });
    sums.into_iter().fold(None, |total: Option<Stored>, sum| {
        let shifted = total.map(|total| (0..width).fold(total, |x, _| group.sum(&x, &x)));
        sum.iter().fold(shifted, |total, sum| add(group, total, sum))
    })
}

/// The sum of the elements of each bucket. Sums in different buckets wait to be taken together.
fn fill_buckets<'t>(
    group: &(impl Sums + ?Sized),
    count: usize,
    entries: impl Iterator<Item = (usize, &'t [u64])>,
) -> Vec<Option<Stored>> {
    let mut buckets: Vec<Option<Stored>> = vec![None; count];
    let mut waiting: Vec<(usize, &[u64])> = Vec::with_capacity(SUMS);
    for (bucket, x) in entries {
        if buckets[bucket].is_none() || waiting.iter().any(|entry| entry.0 == bucket) {
            buckets[bucket] = add(group, buckets[bucket].take(), x);
            continue;
        }
        waiting.push((bucket, x));
        if waiting.len() == SUMS {
            let pair = |i: usize| [buckets[waiting[i].0].as_deref().expect("it is not empty"), waiting[i].1];
            let sums = group.sums(std::array::from_fn(pair));
            for ((bucket, _), sum) in waiting.drain(..).zip(sums.chunks(x.len())) {
                buckets[bucket].iter_mut().for_each(|stored| stored.copy_from_slice(sum));
            }
        }
    }
    for (bucket, x) in waiting {
        buckets[bucket] = add(group, buckets[bucket].take(), x);
    }
    buckets
}

/// The digit of n at bit `start`, from -2^(width - 1) to 2^(width - 1). It takes its carry from the
/// bit below, so windows are independent.
fn booth_digit(n: &[u64], start: usize, width: usize) -> isize {
    let limb = |i: usize| u128::from(n.get(i).copied().unwrap_or(0));
    let from = |at: usize| ((limb(at / 64 + 1) << 64 | limb(at / 64)) >> (at % 64)) as isize;
    let bits = start.checked_sub(1).map_or(from(0) << 1, from) & ((2 << width) - 1);
    (bits + 1) / 2 - (bits >> width << width)
}

/// A sum that starts with no addition.
fn add(group: &(impl Sums + ?Sized), sum: Option<Stored>, x: &[u64]) -> Option<Stored> {
    Some(sum.map_or_else(|| x.to_vec(), |sum| group.sum(&sum, x)))
}
