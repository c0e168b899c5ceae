//! The routines of one pairing, recorded as they are needed.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use num_bigint::BigInt;
use pairwright_engine::{Job, Routine};
use pairwright_params::Result;

use super::{Cost, FinalExponent, Fraction, Options};
use crate::algebra::{Algebra, El, Units};
use crate::curve::Inner;
use crate::distortion::Distortion;
use crate::setup::Setting;
use crate::trace::TraceRoutines;
use crate::variety::{Side, Stored};

/// The normal forms of P and Q in a recording.
pub(crate) type Pair<'a> = [Vec<El<'a>>; 2];

/// The same in stored form.
pub(super) type StoredPair<'a> = [&'a [u64]; 2];

/// How a kind of curve computes one pairing.
pub(crate) trait Method: Send + Sync {
    /// The product of the Miller functions of some pairs.
    fn miller<'a>(&self, algebra: &'a Algebra<'a>, pairs: &[Pair<'a>]) -> Fraction<'a>;

    /// Whether the final exponent follows.
    fn is_reduced(&self) -> bool;

    /// The length of the longest loop.
    fn loop_bits(&self) -> u64;

    /// The formula and the loops, as labels and texts.
    fn explain(&self) -> Vec<(&'static str, String)>;

    /// The integers in use, given or found.
    fn parameters(&self) -> BTreeMap<String, BigInt> {
        BTreeMap::new()
    }
}

/// The most pairs whose loops share their squarings. More would save under 2 % and outgrow the cache.
pub(super) const SHARED_LOOPS: usize = 16;

pub(crate) struct Plan {
    pub options: Options,
    pub method: Box<dyn Method>,
    /// The map with the constants of the options, if they give any.
    pub distortion: Option<Box<dyn Distortion>>,
    pub traces: TraceRoutines,
    setting: Arc<Setting>,
    final_exponent: Arc<FinalExponent>,
    shapes: [Vec<usize>; 2],
    whole: OnceLock<Routine>,
    /// For 1, 2, ... pairs.
    millers: [OnceLock<Routine>; SHARED_LOOPS],
    merge: OnceLock<Routine>,
    finish: OnceLock<Routine>,
}

impl Plan {
    pub fn new(curve: &Inner, options: Options, method: Box<dyn Method>) -> Result<Self> {
        let distortion =
            options.distortion.as_ref().map(|given| curve.variety.distortion(Some(given))).transpose()?;
        let (whole, millers, merge, finish) = Default::default();
        let shapes = [Side::G1, Side::G2].map(|side| curve.variety.points(side).shape());
        let (setting, final_exponent) = (curve.setting.clone(), curve.final_exponent.clone());
        Ok(Self {
            options,
            method,
            distortion,
            traces: TraceRoutines::default(),
            setting,
            final_exponent,
            shapes,
            whole,
            millers,
            merge,
            finish,
        })
    }

    /// The pairing of each pair.
    pub(super) fn values(&self, pairs: &[StoredPair]) -> Vec<Stored> {
        let whole = self.whole.get_or_init(|| {
            self.setting.tower.record(|algebra| vec![self.record_finish(self.record_miller(algebra, 1))])
        });
        whole.run_batch(
            &pairs.iter().map(|pair| Job { inputs: pair.to_vec(), digits: &[] }).collect::<Vec<_>>(),
        )
    }

    /// Miller values whose product is that of all the pairs.
    pub(super) fn miller_values(&self, pairs: &[StoredPair]) -> Vec<Stored> {
        let run = |pairs: &[StoredPair], count: usize| {
            let miller = self.millers[count - 1].get_or_init(|| {
                self.setting.tower.record(|algebra| self.output(self.record_miller(algebra, count)))
            });
            miller.run_batch(
                &pairs
                    .chunks(count)
                    .map(|pairs| Job { inputs: pairs.concat(), digits: &[] })
                    .collect::<Vec<_>>(),
            )
        };
        let (full, rest) = pairs.split_at(pairs.len() - pairs.len() % SHARED_LOOPS);
        let parts = [(full, SHARED_LOOPS), (rest, rest.len())];
        parts
            .into_iter()
            .filter(|(pairs, _)| !pairs.is_empty())
            .flat_map(|(pairs, count)| run(pairs, count))
            .collect()
    }

    pub(super) fn merge(&self, a: &[u64], b: &[u64]) -> Stored {
        let merge = self.merge.get_or_init(|| {
            self.setting.tower.record(|algebra| self.output(self.input(algebra) * self.input(algebra)))
        });
        merge.run(&[a, b])
    }

    /// The pairing value of a Miller value.
    pub(super) fn finish(&self, miller: &[u64]) -> Stored {
        self.finish
            .get_or_init(|| {
                self.setting.tower.record(|algebra| vec![self.record_finish(self.input(algebra))])
            })
            .run(&[miller])
    }

    pub(super) fn cost(&self) -> Cost {
        let tower = &self.setting.tower;
        let miller = tower.record_for_count(|algebra| self.output(self.record_miller(algebra, 1)));
        let finish = tower.record_for_count(|algebra| vec![self.record_finish(self.input(algebra))]);
        Cost::new(&miller, &finish, self.method.loop_bits())
    }

    pub(super) fn explain_finish(&self) -> String {
        if self.method.is_reduced() { self.final_exponent.explain() } else { "none".to_owned() }
    }

    fn record_miller<'a>(&self, algebra: &'a Algebra<'a>, count: usize) -> Fraction<'a> {
        let pair = |_| {
            self.shapes.each_ref().map(|shape| shape.iter().map(|&degree| algebra.input(degree)).collect())
        };
        let f = self.method.miller(algebra, &(0..count).map(pair).collect::<Vec<_>>());
        if self.has_denominator() {
            f
        } else {
            Units::all(algebra).multiply(f.numerator, f.denominator.conjugate()).into()
        }
    }

    fn record_finish<'a>(&self, f: Fraction<'a>) -> El<'a> {
        let units = Units::all(f.numerator.algebra());
        let value = if self.method.is_reduced() {
            self.final_exponent.apply(f)
        } else {
            units.multiply(f.numerator, units.invert(f.denominator))
        };
        value.at_degree(self.setting.k)
    }

    /// Under the final exponent and for even k, the conjugate serves as the inverse.
    fn has_denominator(&self) -> bool {
        !(self.method.is_reduced() && self.setting.k.is_multiple_of(2))
    }

    fn input<'a>(&self, algebra: &'a Algebra<'a>) -> Fraction<'a> {
        let numerator = algebra.input(self.setting.k);
        if self.has_denominator() {
            Fraction { numerator, denominator: algebra.input(self.setting.k) }
        } else {
            numerator.into()
        }
    }

    fn output<'a>(&self, f: Fraction<'a>) -> Vec<El<'a>> {
        let parts = [f.numerator, f.denominator].map(|part| part.at_degree(self.setting.k));
        parts[..1 + usize::from(self.has_denominator())].to_vec()
    }
}
