//! What a kind of curve provides for one pairing: the formulas that record its Miller value.

use num_bigint::BigInt;
use pairwright_params::Result;

use super::{Argument, Definition, Distortion, Ending, Fraction, Loops, Memo, Options, Planner};
use crate::field::{Algebra, El, Setting};
use crate::group::Side;

/// The normal forms of P and Q in a recording.
pub(crate) type Pair<'a> = [Vec<El<'a>>; 2];

/// Records the Miller value of one pairing. Its [`Plan`](super::Plan) does all that follows.
pub(crate) trait Method: Send + Sync {
    fn outline(&self) -> &Outline;

    /// The product of the Miller values of some pairs. `memos` is empty, or has one memo for each
    /// argument, pair by pair. A method that ignores them has no lines to precompute.
    fn miller<'a>(&self, algebra: &'a Algebra<'a>, pairs: &[Pair<'a>], memos: &[Memo<'a>]) -> Fraction<'a>;

    /// The Miller value of any pair of constants, including the exceptions of [`miller`](Self::miller).
    fn plain<'a>(&self, algebra: &'a Algebra<'a>, pair: &Pair<'a>) -> Fraction<'a> {
        self.miller(algebra, std::slice::from_ref(pair), &[])
    }

    /// Whether its loops take affine steps once there are [enough pairs](super::SHARED_INVERSION).
    fn shares_inversions(&self) -> bool {
        false
    }

    /// Its versions for arguments outside G1 and G2, if it has any.
    fn other_arguments(&self) -> Option<&dyn OtherArguments> {
        None
    }
}

/// Derives the methods that take other forms of argument as they are, without a map into G1 or G2.
pub(crate) trait OtherArguments {
    /// The same pairing with its loops evaluated at the image of this form of second argument.
    fn at(&self, argument: Argument, map: &Distortion) -> Option<Box<dyn Method>>;

    /// The same function of two single points, with (q^k - 1)/N in place of any final exponent.
    fn at_single_points(&self, _map: &Distortion) -> Option<Box<dyn Method>> {
        None
    }
}

/// The function that a method computes, and the loops that were chosen for it.
#[derive(Clone)]
pub(crate) struct Outline {
    pub definition: Definition,
    /// The loops over one group, or for the Weil pairing those over G1 and those over G2.
    pub loops: Vec<Loops>,
    /// The description of a loop of the curve's own that runs in place of those.
    pub special_loop: Option<String>,
    /// The bit length of the longest loop.
    pub loop_bits: u64,
    /// Whether the recorded formulas fail on some pairs, which are then left to [`Method::plain`].
    /// They show a failure by a numerator or a denominator of zero.
    pub has_exceptions: bool,
}

impl Outline {
    /// Plans the loops of a definition.
    pub fn new(
        setting: &Setting,
        planner: &impl Planner,
        definition: Definition,
        options: &Options,
    ) -> Result<Self> {
        let sides = [definition.side]
            .into_iter()
            .chain((definition.ending == Ending::WeilQuotient).then_some(Side::G2));
        let loops = sides
            .map(|side| Loops::new(setting, planner, &definition, side, options))
            .collect::<Result<_>>()?;
        let loop_bits = definition.vector.iter().map(BigInt::bits).fold(0, u64::max);
        let has_exceptions = setting.has_exceptions() || setting.genus == 2;
        Ok(Self { definition, loops, special_loop: None, loop_bits, has_exceptions })
    }

    /// The Miller value, from the `value` of the loops over each group. Weil's quotient of the two is
    /// negated if `is_negated` says so.
    pub fn combine<'a>(&self, is_negated: bool, value: impl Fn(&Loops) -> Fraction<'a>) -> Fraction<'a> {
        let f = value(&self.loops[0]);
        let Some(below) = self.loops.get(1) else { return f };
        f * f.numerator.algebra().integer(if is_negated { -1 } else { 1 }).into() / value(below)
    }
}
