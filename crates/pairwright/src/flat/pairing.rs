//! Runs a planned pairing on lists of pairs. Its routines are recorded as they are needed.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pairwright_engine::Routine;
use rustc_hash::FxHashMap;

use super::offload::CardRoutines;
use super::with_identities;
use crate::field::{Goal, products, unit_vector};
use crate::group::{Line, MillerValue, Normal, Side, Working, in_form, run, words};
use crate::pairing::{Argument, Distortion, Lines, Plan, SHARED_INVERSION};
use crate::support::map_shares;

/// How many pairs share the squarings of their loops. More would save under 2 % of the time.
const SHARED_LOOPS: usize = 16;

/// The lanes share their inversion too, and this many pairs in all of them make its cost negligible.
const AFFINE_PAIRS: usize = 256;

/// Routines are kept for at most this many mixes of prepared and unprepared pairs.
const KEPT_MIXES: usize = 64;

/// One argument of a pairing.
#[derive(Clone, Copy)]
pub(crate) struct Operand<'a> {
    pub normal: &'a [Normal],
    /// Its lines, if it is prepared for the plan at hand.
    pub lines: &'a [Line],
}

impl<'a> Operand<'a> {
    pub fn new(normal: &'a [Normal]) -> Self {
        Self { normal, lines: &[] }
    }
}

/// What routines take for a pair: the coordinates and the lines of P, and then those of Q.
pub(super) type Inputs<'a> = [&'a [u64]; 4];

pub(crate) struct Evaluator {
    pub plan: Plan,
    /// The map with the constants of the options, if they give any.
    pub distortion: Option<Distortion>,
    /// For traces from no y, from that of P, and from that of Q.
    pub(super) traces: [OnceLock<pairwright_params::Result<Routine>>; 3],
    pub(super) on_cards: CardRoutines,
    pub(super) one: Vec<Working>,
    /// By whether P and Q are prepared.
    whole: [[OnceLock<Routine>; 2]; 2],
    loop_products: [[OnceLock<u64>; 2]; 2],
    loops: Mutex<FxHashMap<Vec<Lines>, Arc<OnceLock<Routine>>>>,
    lines: [OnceLock<Routine>; 2],
    merge: OnceLock<Routine>,
    finish: OnceLock<Routine>,
    check: OnceLock<Routine>,
    /// For each [`Argument`], and then for two single points.
    others: [OnceLock<Option<Box<Evaluator>>>; 4],
}

impl Evaluator {
    pub(super) fn new(plan: Plan, distortion: Option<Distortion>) -> Self {
        let one = in_form(plan.setting.field().encode(&unit_vector(0, plan.setting.k)));
        let (traces, on_cards, whole, loop_products, loops, lines, merge, finish, check, others) =
            Default::default();
        Self {
            plan,
            distortion,
            traces,
            on_cards,
            one,
            whole,
            loop_products,
            loops,
            lines,
            merge,
            finish,
            check,
            others,
        }
    }

    /// The same pairing for another form of second argument, if its loops can take that as it is.
    pub fn at(&self, argument: Argument, map: &Distortion) -> Option<&Self> {
        let new = || Some(Box::new(Self::new(self.plan.at(argument, map)?, None)));
        self.others[argument as usize].get_or_init(new).as_deref()
    }

    /// Likewise for two single points.
    pub fn at_single_points(&self, map: &Distortion) -> Option<&Self> {
        self.others[3]
            .get_or_init(|| Some(Box::new(Self::new(self.plan.at_single_points(map)?, None))))
            .as_deref()
    }

    /// The pairing of each pair.
    pub fn values(&self, pairs: &[[Operand; 2]]) -> Vec<Working> {
        let finite: Vec<Inputs> = pairs.iter().filter_map(inputs).collect();
        let whole = |pairs: &[Inputs]| {
            let lines = self.lines_in(&pairs[0]);
            let routine = &self.whole[usize::from(lines[0] > 0)][usize::from(lines[1] > 0)];
            let mut values = vec![0; pairs.len() * self.one.len()];
            routine.get_or_init(|| self.plan.pairing_routine(Goal::Time, lines)).run_each(
                pairs.iter().copied(),
                &[],
                &mut values,
            );
            in_form::<Working>(values)
        };
        let values = match self.plan.has_exceptions() {
            true => self.finish(&self.run_loops(&finite, 1)),
            false => finite.chunk_by(|a, b| self.lines_in(a) == self.lines_in(b)).flat_map(whole).collect(),
        };
        with_identities(values, pairs.iter().map(|pair| inputs(pair).is_some()), &self.one)
    }

    /// Miller values whose product is that of all the pairs.
    pub fn miller_values(&self, pairs: &[[Operand; 2]]) -> Vec<MillerValue> {
        let mut finite: Vec<Inputs> = pairs.iter().filter_map(inputs).collect();
        finite.sort_by_key(|pair| self.lines_in(pair));
        // Unprepared pairs come first, and those that fill all lanes with long runs take affine steps.
        let (run, width) = (self.longest_run(), self.plan.setting.field().batch_width());
        let unprepared = finite.partition_point(|pair| self.lines_in(pair) == [0, 0]);
        let (long, rest) = finite.split_at(unprepared - unprepared % (run * width));
        [self.run_loops(long, run), self.run_loops(rest, SHARED_LOOPS)].concat()
    }

    /// The product of the Miller values of `count` pairs, given those of each range of them. Like every
    /// such product, it is an empty list where there is no factor.
    pub fn product(
        &self,
        count: usize,
        threads: usize,
        miller_values: impl Fn(Range<usize>) -> Vec<MillerValue> + Sync,
    ) -> Vec<MillerValue> {
        // Starting a thread costs about as much as the loop of one pair.
        let lengths = [4, self.longest_run() * self.plan.setting.field().batch_width()];
        self.merge(map_shares(count, lengths, threads, |range| self.merge(miller_values(range))).concat())
    }

    /// The products in F_q of the loops for one pair.
    pub fn loop_products(&self, pair: &[Operand; 2]) -> u64 {
        let Some(lines) = inputs(pair).map(|pair| self.lines_in(&pair)) else { return 0 };
        let known = &self.loop_products[usize::from(lines[0] > 0)][usize::from(lines[1] > 0)];
        *known.get_or_init(|| products(self.plan.miller_routine(Goal::Products, &[lines]).count()))
    }

    /// The pairing value of a product of Miller values.
    pub fn finish_product(&self, product: &[MillerValue]) -> Vec<Working> {
        if product.is_empty() { self.one.clone() } else { self.finish(product) }
    }

    /// A power of that value, by the cheapest multiple of the final exponent. It is 1 only if the value is.
    pub fn finish_check(&self, product: &[MillerValue]) -> Vec<Working> {
        if product.is_empty() {
            self.one.clone()
        } else {
            run(self.check.get_or_init(|| self.plan.check_routine()), [product])
        }
    }

    /// The product of some Miller values, or an empty list if there are none.
    pub fn merge(&self, values: Vec<MillerValue>) -> Vec<MillerValue> {
        let size = self.plan.miller_length() * self.plan.setting.field().words();
        let Some((first, rest)) = values.split_at_checked(size) else { return values };
        let merge = || self.merge.get_or_init(|| self.plan.merge_routine());
        rest.chunks(size).fold(first.to_vec(), |product, value| run(merge(), [&product, value]))
    }

    /// The pairing value of each Miller value.
    pub fn finish(&self, values: &[MillerValue]) -> Vec<Working> {
        run(self.finish.get_or_init(|| self.plan.finish_routine(Goal::Time)), [values])
    }

    /// The lines that depend on one argument alone.
    pub fn lines(&self, side: Side, normal: &[Normal]) -> Vec<Line> {
        let Some(own) = Normal::coordinates(normal) else { return Vec::new() };
        let routine = self.lines[side as usize].get_or_init(|| self.plan.lines_routine(side));
        // No output depends on the other argument.
        let other = vec![0; routine.input_words() - own.len()];
        in_form(routine.run(&if side == Side::G1 { [own, &other] } else { [&other, own] }))
    }

    /// The Miller value of each run of `count` pairs, and of those left over.
    pub(super) fn run_loops(&self, pairs: &[Inputs], count: usize) -> Vec<MillerValue> {
        let (runs, mut values): (Vec<&[Inputs]>, _) = (pairs.chunks(count).collect(), Vec::new());
        let mix = |pairs: &[Inputs]| pairs.iter().map(|pair| self.lines_in(pair)).collect::<Vec<_>>();
        let are_alike = |a: &&[Inputs], b: &&[Inputs]| {
            a.iter().map(|pair| self.lines_in(pair)).eq(b.iter().map(|pair| self.lines_in(pair)))
        };
        for batch in runs.chunk_by(are_alike) {
            let (cell, start) = (self.loop_routine(mix(batch[0])), values.len());
            let routine = cell.get_or_init(|| self.plan.miller_routine(Goal::Time, &mix(batch[0])));
            values.resize(start + batch.len() * routine.output_words(), 0);
            routine.run_each(
                batch.iter().map(|pairs| pairs.as_flattened().iter().copied()),
                &[],
                &mut values[start..],
            );
        }
        self.repair(pairs, count, &mut values);
        in_form(values)
    }

    /// Corrects the recorded Miller value of each run of `count` pairs. A zero numerator or denominator shows an
    /// exceptional step, and such pairs are repeated on big integers.
    pub(super) fn repair(&self, pairs: &[Inputs], count: usize, values: &mut [u64]) {
        if !self.plan.has_exceptions() {
            return;
        }
        let field = self.plan.setting.field();
        for (value, pairs) in
            values.chunks_mut(self.plan.miller_length() * field.words()).zip(pairs.chunks(count))
        {
            match pairs {
                _ if !value.chunks(self.one.len()).any(|part| field.is_zero(part)) => {}
                &[[p, _, q, _]] => value.copy_from_slice(&self.plan.plain_miller(&[p, q])),
                _ => value.copy_from_slice(words(&self.merge(self.run_loops(pairs, 1)))),
            }
        }
    }

    /// The most pairs that one routine takes.
    fn longest_run(&self) -> usize {
        let run = AFFINE_PAIRS / self.plan.setting.field().batch_width();
        match self.plan.shares_inversions() {
            true => run.clamp(*SHARED_INVERSION.start(), *SHARED_INVERSION.end()),
            false => SHARED_LOOPS,
        }
    }

    fn lines_in(&self, &[_, p, _, q]: &Inputs) -> Lines {
        [p, q].map(|lines| lines.len() / self.plan.setting.field().words())
    }

    fn loop_routine(&self, mix: Vec<Lines>) -> Arc<OnceLock<Routine>> {
        let mut loops = self.loops.lock().unwrap_or_else(PoisonError::into_inner);
        if loops.len() >= KEPT_MIXES && !loops.contains_key(&mix) {
            loops.clear();
        }
        loops.entry(mix).or_default().clone()
    }
}

/// The inputs for a pair, unless it has an identity.
pub(super) fn inputs<'a>([p, q]: &[Operand<'a>; 2]) -> Option<Inputs<'a>> {
    Some([Normal::coordinates(p.normal)?, words(p.lines), Normal::coordinates(q.normal)?, words(q.lines)])
}
