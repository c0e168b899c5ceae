//! The routines of one pairing, recorded as they are needed.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use num_bigint::BigInt;
use pairwright_engine::{Job, Routine};
use pairwright_params::Result;
use rustc_hash::FxHashMap;

use super::{Argument, Choice, Cost, FinalExponent, Fraction, Memo, Options, Rule};
use crate::algebra::{Algebra, El, Units};
use crate::curve::Inner;
use crate::distortion::Distortion;
use crate::setup::Setting;
use crate::trace::TraceRoutines;
use crate::variety::{Side, Stored};

/// The normal forms of P and Q in a recording.
pub(crate) type Pair<'a> = [Vec<El<'a>>; 2];

/// The same in stored form, each followed by its lines if it is prepared.
pub(crate) type StoredPair<'a> = [&'a [u64]; 2];

/// How many elements of F_q follow the normal forms of a stored pair.
type Lines = [usize; 2];

/// How a kind of curve computes one pairing.
pub(crate) trait Method: Send + Sync {
    /// The product of the Miller functions of some pairs.
    fn miller<'a>(&self, algebra: &'a Algebra<'a>, pairs: &[Pair<'a>]) -> Fraction<'a>;

    /// The same with a memo for each argument, pair by pair. A method that ignores them has no lines
    /// to precompute.
    fn miller_with_memos<'a>(
        &self,
        algebra: &'a Algebra<'a>,
        pairs: &[Pair<'a>],
        _memos: &[Memo<'a>],
    ) -> Fraction<'a> {
        self.miller(algebra, pairs)
    }

    /// Whether the final exponent follows.
    fn is_reduced(&self) -> bool;

    /// Whether that is (q^k - 1)/N for the order N, in small characteristic, because the loop runs over N.
    fn divides_by_order(&self) -> bool {
        false
    }

    /// The length of the longest loop.
    fn loop_bits(&self) -> u64;

    /// The formula and the loops, as labels and texts.
    fn explain(&self) -> Vec<(&'static str, String)>;

    /// The integers in use, given or found.
    fn parameters(&self) -> BTreeMap<String, BigInt> {
        BTreeMap::new()
    }

    /// Whether [`miller`](Self::miller) leaves some pairs to [`plain`](Self::plain). It says so by a
    /// numerator or denominator of zero.
    fn has_exceptions(&self) -> bool {
        false
    }

    /// The Miller value of a pair of constants, whatever they are.
    fn plain<'a>(&self, algebra: &'a Algebra<'a>, pair: &Pair<'a>) -> Fraction<'a> {
        self.miller(algebra, std::slice::from_ref(pair))
    }

    /// The same pairing with its loops at the image of a second argument, if that need not lie in G2.
    fn at(&self, _argument: Argument, _map: &dyn Distortion) -> Option<Box<dyn Method>> {
        None
    }

    /// The same pairing of two single points, with the final exponent (q^k - 1)/N for the order N.
    fn at_single_points(&self, _map: &dyn Distortion) -> Option<Box<dyn Method>> {
        None
    }

    /// The element of GT that one of its values stands for.
    fn project(&self, value: &[u64]) -> Stored {
        value.to_vec()
    }

    /// f^e, if it has a way of its own.
    fn final_exponent<'a>(&self, _f: Fraction<'a>) -> Option<El<'a>> {
        None
    }

    /// That way, in words.
    fn explain_final_exponent(&self) -> Option<String> {
        None
    }

    /// How the loops run, if options can spell that out.
    fn choice(&self) -> Option<Choice> {
        None
    }
}

/// The most pairs whose loops share their squarings. More would save under 2 % and outgrow the cache.
pub(super) const SHARED_LOOPS: usize = 16;

/// A plan keeps routines for at most this many mixes of prepared and plain pairs.
const KEPT_MIXES: usize = 64;

pub(crate) struct Plan {
    pub options: Options,
    pub method: Box<dyn Method>,
    /// The map with the constants of the options, if they give any.
    pub distortion: Option<Box<dyn Distortion>>,
    /// The convention of the options, if they name one.
    pub rule: Option<Rule>,
    pub traces: TraceRoutines,
    setting: Arc<Setting>,
    final_exponent: Arc<FinalExponent>,
    shapes: [Vec<usize>; 2],
    /// By whether P and Q are prepared.
    whole: [[OnceLock<Routine>; 2]; 2],
    millers: Mutex<FxHashMap<Vec<Lines>, Arc<OnceLock<Routine>>>>,
    lines: [OnceLock<Routine>; 2],
    merge: OnceLock<Routine>,
    finish: OnceLock<Routine>,
    /// For each [`Argument`], and then for two single points.
    others: [OnceLock<Option<Box<Plan>>>; 4],
}

impl Plan {
    pub fn new(curve: &Inner, options: Options, method: Box<dyn Method>) -> Result<Self> {
        let distortion =
            options.distortion.as_ref().map(|given| curve.variety.distortion(Some(given))).transpose()?;
        let (whole, millers, lines, merge, finish, others) = Default::default();
        let shapes = [Side::G1, Side::G2].map(|side| curve.variety.points(side).shape());
        let (setting, final_exponent) = (curve.setting.clone(), curve.final_exponent.clone());
        let final_exponent =
            if method.divides_by_order() { Arc::new(final_exponent.over_order()) } else { final_exponent };
        Ok(Self {
            options,
            method,
            distortion,
            rule: None,
            traces: TraceRoutines::default(),
            setting,
            final_exponent,
            shapes,
            whole,
            millers,
            lines,
            merge,
            finish,
            others,
        })
    }

    pub fn with_rule(self, rule: Option<Rule>) -> Self {
        Self { rule, ..self }
    }

    /// The plan that takes this form of second argument as it is. Its Miller values mix with these.
    pub fn at(&self, curve: &Inner, argument: Argument, map: &dyn Distortion) -> Option<&Self> {
        let plan = || {
            let mut plan = Self::new(curve, self.options.clone(), self.method.at(argument, map)?).ok()?;
            plan.rule = self.rule.clone();
            plan.shapes[1] = match argument {
                Argument::G1 => plan.shapes[0].clone(),
                Argument::Point => vec![1; 2],
                Argument::TwoPoints => vec![1; 4],
            };
            Some(Box::new(plan))
        };
        self.others[argument as usize].get_or_init(plan).as_deref()
    }

    /// The plan that takes two single points.
    pub fn at_single_points(&self, curve: &Inner, map: &dyn Distortion) -> Option<&Self> {
        let plan = || {
            let plan = Self::new(curve, self.options.clone(), self.method.at_single_points(map)?).ok()?;
            Some(Box::new(Self { shapes: [vec![1; 2], vec![1; 2]], ..plan }))
        };
        self.others[3].get_or_init(plan).as_deref()
    }

    /// The pairing of each pair.
    pub fn values(&self, pairs: &[StoredPair]) -> Vec<Stored> {
        if self.method.has_exceptions() {
            let millers = self.run_loops(pairs, 1);
            let jobs: Vec<Job> =
                millers.iter().map(|miller| Job { inputs: vec![miller], digits: &[] }).collect();
            return self.finish_routine().run_batch(&jobs);
        }
        let run = |pairs: &[StoredPair]| {
            let lines = self.lines_in(&pairs[0]);
            let whole = self.whole[usize::from(lines[0] > 0)][usize::from(lines[1] > 0)].get_or_init(|| {
                self.setting
                    .tower
                    .record(|algebra| vec![self.record_finish(self.record_miller(algebra, &[lines]))])
            });
            whole.run_batch(
                &pairs.iter().map(|pair| Job { inputs: pair.to_vec(), digits: &[] }).collect::<Vec<_>>(),
            )
        };
        pairs.chunk_by(|a, b| self.lines_in(a) == self.lines_in(b)).flat_map(run).collect()
    }

    /// Miller values whose product is that of all the pairs.
    pub(super) fn miller_values(&self, pairs: &[StoredPair]) -> Vec<Stored> {
        let mut pairs = pairs.to_vec();
        pairs.sort_by_key(|pair| self.lines_in(pair));
        self.run_loops(&pairs, SHARED_LOOPS)
    }

    /// The coefficients of the lines that depend on this argument alone.
    pub(super) fn lines(&self, side: Side, normal: &[u64]) -> Stored {
        let routine = self.lines[side as usize].get_or_init(|| {
            self.setting.tower.record(|algebra| {
                let mut memos: [Memo; 2] = Default::default();
                memos[side as usize] = Memo::writing();
                let pair = [Side::G1, Side::G2].map(|side| self.normal_input(algebra, side));
                self.method.miller_with_memos(algebra, &[pair], &memos);
                std::mem::take(&mut memos[side as usize]).into_values()
            })
        });
        // No output depends on the other argument.
        let other =
            vec![0; self.shapes[side.other() as usize].iter().sum::<usize>() * self.setting.field().words()];
        routine.run(&if side == Side::G1 { [normal, &other] } else { [&other, normal] })
    }

    pub(super) fn merge(&self, a: &[u64], b: &[u64]) -> Stored {
        let merge = self.merge.get_or_init(|| {
            self.setting.tower.record(|algebra| self.output(self.input(algebra) * self.input(algebra)))
        });
        merge.run(&[a, b])
    }

    /// The pairing value of a Miller value.
    pub fn finish(&self, miller: &[u64]) -> Stored {
        self.finish_routine().run(&[miller])
    }

    fn finish_routine(&self) -> &Routine {
        self.finish.get_or_init(|| {
            self.setting.tower.record(|algebra| vec![self.record_finish(self.input(algebra))])
        })
    }

    /// The Miller value of each run of `count` pairs, and of those left over.
    fn run_loops<'p>(&self, pairs: &[StoredPair<'p>], count: usize) -> Vec<Stored> {
        let job = |pairs: &[StoredPair<'p>]| -> (Vec<Lines>, _) {
            (
                pairs.iter().map(|pair| self.lines_in(pair)).collect(),
                Job { inputs: pairs.concat(), digits: &[] },
            )
        };
        let (mixes, jobs): (Vec<_>, Vec<_>) = pairs.chunks(count).map(job).unzip();
        let mut values = Vec::new();
        for batch in mixes.chunk_by(|a, b| a == b) {
            let record =
                || self.setting.tower.record(|algebra| self.output(self.record_miller(algebra, &batch[0])));
            let jobs = &jobs[values.len()..][..batch.len()];
            values.extend(self.miller_routine(&batch[0]).get_or_init(record).run_batch(jobs));
        }
        let field = self.setting.field();
        let has_failed = |value: &Stored| {
            self.method.has_exceptions()
                && value.chunks(self.setting.k * field.words()).any(|part| field.is_zero(part))
        };
        let repaired = |(value, pairs): (Stored, &[StoredPair])| match pairs {
            _ if !has_failed(&value) => value,
            [pair] => self.plain_miller(pair),
            _ => self.run_loops(pairs, 1).into_iter().reduce(|a, b| self.merge(&a, &b)).unwrap_or(value),
        };
        values.into_iter().zip(pairs.chunks(count)).map(repaired).collect()
    }

    /// The Miller value of a pair, from the plain twin.
    pub fn plain_miller(&self, pair: &StoredPair) -> Stored {
        let (algebra, field) = (&Algebra::new(&self.setting.tower, usize::MAX), self.setting.field());
        let pair = [0, 1].map(|side| {
            let mut values = field.decode(pair[side]).into_iter();
            let element =
                |&degree: &usize| algebra.constant(&values.by_ref().take(degree).collect::<Vec<_>>());
            self.shapes[side].iter().map(element).collect()
        });
        let parts = self.output(self.kept(self.method.plain(algebra, &pair)));
        field.encode(&parts.iter().flat_map(|part| part.value().expect("constants fold")).collect::<Vec<_>>())
    }

    pub fn cost(&self) -> Cost {
        let tower = &self.setting.tower;
        let miller = tower.record_for_count(|algebra| self.output(self.record_miller(algebra, &[[0, 0]])));
        let finish = tower.record_for_count(|algebra| vec![self.record_finish(self.input(algebra))]);
        Cost::new(&miller, &finish, self.method.loop_bits())
    }

    pub(super) fn explain_finish(&self) -> String {
        let shared =
            || if self.method.is_reduced() { self.final_exponent.explain() } else { "none".to_owned() };
        self.method.explain_final_exponent().unwrap_or_else(shared)
    }

    fn lines_in(&self, pair: &StoredPair) -> Lines {
        [0, 1].map(|i| pair[i].len() / self.setting.field().words() - self.shapes[i].iter().sum::<usize>())
    }

    fn miller_routine(&self, lines: &[Lines]) -> Arc<OnceLock<Routine>> {
        let mut millers = self.millers.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if millers.len() >= KEPT_MIXES && !millers.contains_key(lines) {
            millers.clear();
        }
        millers.entry(lines.to_vec()).or_default().clone()
    }

    fn normal_input<'a>(&self, algebra: &'a Algebra<'a>, side: Side) -> Vec<El<'a>> {
        self.shapes[side as usize].iter().map(|&degree| algebra.input(degree)).collect()
    }

    fn record_miller<'a>(&self, algebra: &'a Algebra<'a>, lines: &[Lines]) -> Fraction<'a> {
        let mut memos = Vec::new();
        let pair = |lines: &Lines| {
            [Side::G1, Side::G2].map(|side| {
                let normal = self.normal_input(algebra, side);
                memos.push(Memo::reading(algebra, lines[side as usize]));
                normal
            })
        };
        let pairs: Vec<Pair> = lines.iter().map(pair).collect();
        self.kept(self.method.miller_with_memos(algebra, &pairs, &memos))
    }

    /// A Miller value in the form in which it is stored.
    fn kept<'a>(&self, f: Fraction<'a>) -> Fraction<'a> {
        if self.has_denominator() {
            f
        } else {
            Units::all(f.numerator.algebra()).multiply(f.numerator, f.denominator.conjugate()).into()
        }
    }

    fn record_finish<'a>(&self, f: Fraction<'a>) -> El<'a> {
        let units = Units::all(f.numerator.algebra());
        let value = if self.method.is_reduced() {
            self.method.final_exponent(f).unwrap_or_else(|| self.final_exponent.apply(f))
        } else {
            units.multiply(f.numerator, units.invert(f.denominator))
        };
        self.rule.iter().fold(value, |value, rule| rule.apply(&self.setting, value)).at_degree(self.setting.k)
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
