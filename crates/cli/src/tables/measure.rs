//! Counts in the papers' units, and timings.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use pairwright::{Count, Curve, Pairing, Part, Point, Result, StepCount, Tally};
use pairwright_params::refuse;

/// How long a set of timings may take.
#[derive(Clone, Copy)]
pub(super) struct Clock(pub Duration);

pub(super) type Job<'a> = Box<dyn Fn() -> Result<()> + 'a>;

pub(super) fn job<'a, T>(work: impl Fn() -> Result<T> + 'a) -> Job<'a> {
    Box::new(move || work().map(|value| drop(black_box(value))))
}

impl Clock {
    /// The best time of each job, in seconds. They take turns, so that other load falls on all alike.
    pub fn race(self, jobs: &[Job]) -> Result<Vec<f64>> {
        // The first run records and compiles.
        jobs.iter().try_for_each(|job| job())?;
        let (start, mut best) = (Instant::now(), vec![f64::MAX; jobs.len()]);
        loop {
            for (job, best) in jobs.iter().zip(&mut best) {
                *best = best.min(time(job)?.as_secs_f64());
            }
            if start.elapsed() >= self.0 {
                return Ok(best);
            }
        }
    }

    /// The times of the Miller loops of some pairings of one curve, and those of the whole pairings.
    pub fn loops_and_pairings(self, pairings: &[Pairing]) -> Result<[Vec<f64>; 2]> {
        let (p, q) = &random_pair(pairings[0].curve())?;
        let loops = pairings.iter().map(|e| job(|| e.run_miller_loop(p, q)));
        let mut times =
            self.race(&loops.chain(pairings.iter().map(|e| job(|| e.pair(p, q)))).collect::<Vec<_>>())?;
        let whole = times.split_off(pairings.len());
        Ok([times, whole])
    }
}

/// The time of one run. On a busy machine no long job runs undisturbed, so where the system tells
/// how long this thread stood waiting for a core, that is left out.
fn time(job: &Job) -> Result<Duration> {
    let waited = || {
        let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
        statistics.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
    };
    let (outer, before, inner) = (Instant::now(), waited(), Instant::now());
    job()?;
    let (inner, after, outer) = (inner.elapsed(), waited(), outer.elapsed());
    let running = before.zip(after).and_then(|(before, after)| outer.checked_sub(after.checked_sub(before)?));
    Ok(running.map_or(inner, |running| running.min(inner)))
}

pub(super) fn random_pair(curve: &Curve) -> Result<(Point, Point)> {
    Ok((curve.g1().random()?, curve.g2().random()?))
}

/// Products and squares together, as the papers take M = S.
pub(super) fn products(count: Count) -> u64 {
    count.mul + count.square
}

/// A count such as 12M + 1I, with M = S.
pub(super) fn with_inversions(count: Count) -> String {
    sum([(products(count), "M".to_owned()), (count.invert, "I".to_owned())])
}

/// The steps of this name, the most frequent first. The first and last of a loop are often cheaper.
pub(super) fn steps<'p>(part: &'p Part, name: &str) -> Vec<&'p StepCount> {
    let mut steps: Vec<_> = part.steps.iter().filter(|step| step.name == name).collect();
    steps.sort_by_key(|step| std::cmp::Reverse((step.times, products(step.count))));
    steps
}

/// The most frequent step of this name.
pub(super) fn usual_step(part: &Part, name: &str) -> Result<StepCount> {
    match steps(part, name).first() {
        Some(&step) => Ok(step.clone()),
        None => refuse!(Choice, "the loop has no {name} step"),
    }
}

/// Operations as the papers write them: m, s and i in F_q, and M_n, S_n and I_n on n coefficients. A
/// product of n coefficients by one is n m, and M_n,j is one of n coefficients by only j.
pub(super) fn in_units(tally: &Tally) -> String {
    let mut terms = BTreeMap::<_, u64>::new();
    for (&(operation, [a, b]), &times) in tally {
        let letter = operation[..1].to_uppercase();
        let (key, times) = match (a, b) {
            (_, 1) => ((1, 1, letter.to_lowercase()), a as u64 * times),
            _ if a == b => ((a, b, format!("{letter}_{a}")), times),
            _ => ((a, b, format!("{letter}_{a},{b}")), times),
        };
        *terms.entry(key).or_default() += times;
    }
    sum(terms.into_iter().map(|((.., unit), times)| (times, unit)))
}

/// The terms that are not zero.
pub(super) fn sum(terms: impl IntoIterator<Item = (u64, String)>) -> String {
    let terms =
        terms.into_iter().filter(|(times, _)| *times > 0).map(|(times, unit)| format!("{times}{unit}"));
    terms.collect::<Vec<_>>().join(" + ")
}
