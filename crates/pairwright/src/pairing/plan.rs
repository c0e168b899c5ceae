//! A pairing with every choice made, and the routines that it records.

use std::sync::{Arc, OnceLock};

use num_bigint::BigInt;
use num_traits::One;
use pairwright_engine::Routine;

use super::{
    Argument, Choice, Cost, Definition, Distortion, Ending, FinalExponent, Fraction, Loops, Memo, Method,
    Options, Outline, Pair, Rule, lucas,
};
use crate::field::{Algebra, El, Goal, Setting, Units};
use crate::group::Side;

/// How many coefficients of precomputed lines follow the coordinates of P, and those of Q.
pub(crate) type Lines = [usize; 2];

/// A pairing from its arguments to its value: a Miller value, then a final exponent or a division.
pub(crate) struct Plan {
    pub options: Options,
    method: Box<dyn Method>,
    /// The convention of the options, if they name one.
    pub rule: Option<Rule>,
    pub setting: Arc<Setting>,
    pub final_exponent: Arc<FinalExponent>,
    /// The degrees of the coordinates of each argument.
    shapes: [Vec<usize>; 2],
    /// The routine of [`project`](Self::project).
    projection: OnceLock<Routine>,
}

impl Plan {
    pub fn new(
        setting: &Arc<Setting>,
        final_exponent: &Arc<FinalExponent>,
        shapes: [Vec<usize>; 2],
        options: Options,
        method: Box<dyn Method>,
        rule: Option<Rule>,
    ) -> Self {
        let (definition, one) = (&method.outline().definition, BigInt::one());
        let multiple = &definition.multiple * rule.as_ref().map_or(&one, |rule| &rule.power);
        let mut final_exponent = final_exponent.with_multiple(&multiple);
        if definition.ending == Ending::ExponentOverOrder {
            final_exponent = Arc::new(final_exponent.over_order());
        }
        let (setting, projection) = (setting.clone(), OnceLock::new());
        Self { options, method, rule, setting, final_exponent, shapes, projection }
    }

    /// The plan that takes this form of second argument without mapping it into G2. The Miller values of
    /// the two plans can be multiplied together.
    pub fn at(&self, argument: Argument, map: &Distortion) -> Option<Self> {
        let shape = match argument {
            Argument::G1 => self.shapes[0].clone(),
            Argument::Point => vec![1; 2],
            Argument::TwoPoints => vec![1; 4],
        };
        let method = self.method.other_arguments()?.at(argument, map)?;
        Some(self.with([self.shapes[0].clone(), shape], method, self.rule.clone()))
    }

    /// The plan that takes two single points.
    pub fn at_single_points(&self, map: &Distortion) -> Option<Self> {
        let others = self.method.other_arguments().filter(|_| self.definition().multiple.is_one())?;
        Some(self.with([vec![1; 2], vec![1; 2]], others.at_single_points(map)?, None))
    }

    fn with(&self, shapes: [Vec<usize>; 2], method: Box<dyn Method>, rule: Option<Rule>) -> Self {
        Self::new(&self.setting, &self.final_exponent, shapes, self.options.clone(), method, rule)
    }

    /// The function that it computes, before any convention is applied.
    pub fn definition(&self) -> &Definition {
        &self.method.outline().definition
    }

    /// The loops over the group that the definition names.
    pub fn loops(&self) -> &Loops {
        &self.method.outline().loops[0]
    }

    /// The formula and the loops, as labels and texts.
    pub fn explain(&self) -> Vec<(&'static str, String)> {
        let Outline { definition, loops, special_loop, .. } = self.method.outline();
        let loops = special_loop
            .clone()
            .map_or_else(|| loops.iter().map(Loops::explain).collect(), |text| vec![text]);
        [("formula", definition.formula.clone())]
            .into_iter()
            .chain(loops.into_iter().map(|text| ("loop", text)))
            .chain(definition.stages.iter().map(|stages| ("stages", stages.explain())))
            .collect()
    }

    /// How the loops run, if options can ask for exactly that.
    pub fn choice(&self) -> Option<Choice> {
        let Outline { loops, special_loop, .. } = self.method.outline();
        Some(loops[0].choice)
            .filter(|&choice| special_loop.is_none() && loops.iter().all(|loops| loops.choice == choice))
    }

    /// The element of GT that a value of a plan [`at_single_points`](Self::at_single_points) stands for.
    ///
    /// That value is an N-th root of unity, for the order N = h r. After the exponent (q^k - 1)/N, the
    /// power h completes e. Without a final exponent, the power h/(h mod r) keeps the part of order r.
    pub fn project(&self, value: &[u64]) -> Vec<u64> {
        let Setting { r, order, tower, k, .. } = &*self.setting;
        let record = || {
            let mut h = order / r;
            if !self.definition().is_reduced() {
                h *= h.modinv(r).expect("r divides the order once");
            }
            tower.record(|algebra| vec![Units::cyclotomic(algebra).power(algebra.input(*k), h.magnitude())])
        };
        self.projection.get_or_init(record).run(&[value])
    }

    /// The number of elements of F_q in a Miller value.
    pub fn miller_length(&self) -> usize {
        self.setting.k * (1 + usize::from(self.has_denominator()))
    }

    /// Whether the recorded loops leave some pairs to [`plain_miller`](Self::plain_miller). The numerator or the
    /// denominator of their Miller value is then zero.
    pub fn has_exceptions(&self) -> bool {
        self.method.outline().has_exceptions
    }

    /// See [`Method::shares_inversions`].
    pub fn shares_inversions(&self) -> bool {
        self.method.shares_inversions()
    }

    /// The routine from a pair to its pairing.
    pub fn pairing_routine(&self, goal: Goal, lines: Lines) -> Routine {
        self.setting
            .tower
            .record_for(goal, |algebra| vec![self.record_finish(self.record_miller(algebra, &[lines]))])
    }

    /// The routine from several pairs to the product of their Miller values.
    pub fn miller_routine(&self, goal: Goal, lines: &[Lines]) -> Routine {
        self.setting.tower.record_for(goal, |algebra| self.output(self.record_miller(algebra, lines)))
    }

    /// The routine from a pair to the coefficients of the lines that depend on this argument alone.
    pub fn lines_routine(&self, side: Side) -> Routine {
        self.setting.tower.record(|algebra| {
            let mut memos: [Memo; 2] = Default::default();
            memos[side as usize] = Memo::writing();
            let pair = [Side::G1, Side::G2].map(|side| self.normal_input(algebra, side));
            self.method.miller(algebra, &[pair], &memos);
            std::mem::take(&mut memos[side as usize]).into_values()
        })
    }

    /// The routine that multiplies two Miller values.
    pub fn merge_routine(&self) -> Routine {
        self.setting.tower.record(|algebra| self.output(self.input(algebra) * self.input(algebra)))
    }

    /// The routine from a Miller value to its pairing value.
    pub fn finish_routine(&self, goal: Goal) -> Routine {
        self.setting.tower.record_for(goal, |algebra| vec![self.record_finish(self.input(algebra))])
    }

    /// The routine from a Miller value to a power of its pairing value that is 1 only if that value is.
    pub fn check_routine(&self) -> Routine {
        if self.definition().ending != Ending::Exponent {
            return self.finish_routine(Goal::Time);
        }
        let exponent = self.final_exponent.with_multiple(self.final_exponent.cheapest_multiple());
        self.setting
            .tower
            .record(|algebra| vec![exponent.apply(self.input(algebra)).at_degree(self.setting.k)])
    }

    /// The Miller value of any pair, exceptional or not. It is computed on big integers, without a routine.
    pub fn plain_miller(&self, pair: &[&[u64]; 2]) -> Vec<u64> {
        let (algebra, field) = (&Algebra::on_constants(&self.setting.tower), self.setting.field());
        let pair = [0, 1].map(|side| {
            let mut values = field.decode(pair[side]).into_iter();
            let element =
                |&degree: &usize| algebra.constant(&values.by_ref().take(degree).collect::<Vec<_>>());
            self.shapes[side].iter().map(element).collect()
        });
        let parts = self.output(self.stored_form(self.method.plain(algebra, &pair)));
        field.encode(&El::values(&parts))
    }

    /// The counted operations of one pairing.
    pub fn cost(&self) -> Cost {
        let loops = self.miller_routine(Goal::Products, &[[0, 0]]);
        Cost::new(&loops, &self.finish_routine(Goal::Products), self.method.outline().loop_bits)
    }

    /// The final exponent, in words.
    pub fn explain_finish(&self) -> String {
        match self.definition().ending {
            Ending::Exponent | Ending::ExponentOverOrder => self.final_exponent.explain(),
            Ending::ExponentByLucas => {
                format!("{}; (q^(k/2) + 1)/r by a Lucas ladder", self.final_exponent.name())
            }
            Ending::WeilQuotient | Ending::Nothing => "none".to_owned(),
        }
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
        self.stored_form(self.method.miller(algebra, &pairs, &memos))
    }

    /// A Miller value in the form in which it is stored.
    fn stored_form<'a>(&self, f: Fraction<'a>) -> Fraction<'a> {
        if self.has_denominator() {
            f
        } else {
            Units::all(f.numerator.algebra()).multiply(f.numerator, f.denominator.conjugate()).into()
        }
    }

    fn record_finish<'a>(&self, f: Fraction<'a>) -> El<'a> {
        let units = Units::all(f.numerator.algebra());
        let value = match self.definition().ending {
            Ending::Exponent | Ending::ExponentOverOrder => self.final_exponent.apply(f),
            Ending::ExponentByLucas => lucas::final_exponent(&self.setting, &self.final_exponent.multiple, f),
            Ending::WeilQuotient | Ending::Nothing => {
                units.multiply(f.numerator, units.invert(f.denominator))
            }
        };
        value.at_degree(self.setting.k)
    }

    /// Whether a stored Miller value keeps its denominator. For even k and under the final exponent it
    /// need not, since the conjugate then serves as the inverse.
    fn has_denominator(&self) -> bool {
        !(self.definition().is_reduced() && self.setting.k.is_multiple_of(2))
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
