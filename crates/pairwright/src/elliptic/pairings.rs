//! The Tate, Weil, ate and lattice pairings, each a product of Miller functions.

use num_bigint::BigInt;
use num_traits::Zero;
use pairwright_params::{Optimal, Result, refuse};

use super::law::GroupLaw;
use super::lines::Lines;
use super::model::Model;
use super::twist::trace;
use super::{Elliptic, optimal};
use crate::algebra::{Algebra, El};
use crate::chain::Law;
use crate::digits::weight;
use crate::pairing::{Accuracy, Digits, Fraction, Kind, Method, Multiple, Options, Pair, Track, miller};
use crate::variety::Side;

pub(super) fn plan(
    curve: &Elliptic,
    options: &Options,
    default: &dyn Fn() -> Optimal,
) -> Result<Box<dyn Method>> {
    let setting = &*curve.setting;
    let function = match options.kind {
        Kind::Optimal => default(),
        Kind::Tate => Optimal::Tate,
        Kind::Weil => Optimal::Weil,
        Kind::Ate => Optimal::Lattice(vec![trace(setting) - 1, (-1).into()]),
        kind => {
            refuse!(Choice, "the {kind} pairing does not apply to this curve; optimal, tate, weil and ate do")
        }
    };
    if options.has_details() {
        refuse!(Choice, "the {} pairing takes no further options", options.kind);
    }
    let reduced = if setting.k.is_multiple_of(2) { Accuracy::NoVerticals } else { Accuracy::Reduced };
    let over = |side: Side, vector: &[BigInt], accuracy| Loops::new(curve, side, vector, accuracy);
    let r = std::slice::from_ref(&setting.r);
    let (formula, loops) = match function {
        Optimal::Weil => (
            "-f_{r,P}(Q) / f_{r,Q}(P)".to_owned(),
            vec![over(Side::G1, r, Accuracy::Exact), over(Side::G2, r, Accuracy::Exact)],
        ),
        Optimal::Tate if optimal::pairs_from_g1(setting) => {
            ("f_{r,P}(Q)^e".to_owned(), vec![over(Side::G1, r, reduced)])
        }
        Optimal::Tate => refuse!(
            Choice,
            "the Tate pairing is degenerate on this curve, since G2 consists of multiples by r; optimal and weil apply"
        ),
        Optimal::Lattice(c) => (lattice_formula(curve, options.kind, &c)?, vec![over(Side::G2, &c, reduced)]),
        _ => refuse!(Choice, "the curve's default pairing does not apply to an elliptic curve"),
    };
    Ok(Box::new(Product { formula, loops }))
}

/// Checks a vector, and says what its pairing is.
fn lattice_formula(curve: &Elliptic, kind: Kind, c: &[BigInt]) -> Result<String> {
    let setting = &*curve.setting;
    if c.len() > setting.k || c.iter().any(|c| c.bits() > 2 * setting.q.bits()) {
        refuse!(Limit, "the vector has more than k entries, or one above q^2");
    }
    let Some(power) = optimal::tate_power(setting, c) else {
        refuse!(Choice, "the vector is not in the lattice: r does not divide c_0 + c_1 q + ...");
    };
    if !optimal::pairs_from_g2(setting) {
        refuse!(
            Choice,
            "the {kind} pairing is degenerate on this curve, since r^2 divides its order; optimal and weil apply"
        );
    }
    if power.is_zero() {
        refuse!(
            Choice,
            "the {kind} pairing is degenerate on this curve: its value is always 1; optimal and weil apply"
        );
    }
    let formula = match c {
        [t, minus_one] if *minus_one == BigInt::from(-1) => format!("f_{{T,Q}}(P)^e with T = {t}"),
        _ => format!(
            "Vercauteren's pairing of c = {c:?}: the product of the f_{{c_i,Q}}(P)^(q^i) and of the lines that add up the [c_i q^i]Q, to the power e"
        ),
    };
    Ok(format!("{formula}\nwhich is f_{{r,Q}}(P)^e to the power {power}"))
}

/// The function with divisor sum c_i ((pi^i R) - (O)), for R in one group, at a point of the other.
struct Loops {
    walked: Model,
    target: Model,
    accuracy: Accuracy,
    r: BigInt,
    /// The terms, the longest first.
    terms: Vec<Term>,
}

struct Term {
    power: usize,
    /// q^power mod r.
    eigenvalue: BigInt,
    digits: Vec<i32>,
}

impl Loops {
    fn new(curve: &Elliptic, side: Side, vector: &[BigInt], accuracy: Accuracy) -> Self {
        let (q, r) = (&curve.setting.q, &curve.setting.r);
        let term = |(power, c): (usize, &BigInt)| {
            let choices = [Digits::Binary, Digits::Naf].map(|set| set.expand(c).unwrap_or_default());
            let digits =
                choices.into_iter().min_by_key(|digits| digits.len() + weight(digits)).unwrap_or_default();
            Term { power, eigenvalue: q.modpow(&power.into(), r), digits }
        };
        let mut terms: Vec<Term> =
            vector.iter().enumerate().filter(|(_, c)| !c.is_zero()).map(term).collect();
        terms.sort_by_key(|term| std::cmp::Reverse(term.digits.len()));
        let model = |side: Side| curve.groups[side as usize].model.clone();
        Self { walked: model(side), target: model(side.other()), accuracy, r: r.clone(), terms }
    }

    fn evaluate<'a>(&self, algebra: &'a Algebra<'a>, pairs: &[Pair<'a>]) -> Fraction<'a> {
        let law = GroupLaw { algebra, model: &self.walked };
        let affine = |pair: &Pair<'a>, side: Side| -> [El<'a>; 2] { [0, 1].map(|i| pair[side as usize][i]) };
        let tracks = |pair: &Pair<'a>| -> Vec<Track<Lines>> {
            let (point, target) = (
                law.lift(affine(pair, self.walked.side)),
                self.target.untwist(affine(pair, self.target.side)),
            );
            let base = |term: &Term| Multiple::new(term.eigenvalue.clone(), law.frobenius(point, term.power));
            self.terms
                .iter()
                .map(|term| Track { digits: term.digits.clone(), base: base(term), target })
                .collect()
        };
        miller(algebra, &Lines { law, accuracy: self.accuracy }, &self.r, pairs.iter().map(tracks).collect())
    }

    fn explain(&self) -> String {
        let bits: Vec<usize> =
            self.terms.iter().map(|term| term.digits.len()).filter(|&bits| bits > 1).collect();
        let additions = self.terms.iter().map(|term| weight(&term.digits)).sum::<usize>() - 1;
        let variant = if self.accuracy == Accuracy::NoVerticals { "denominator-free" } else { "classic" };
        format!("{variant}, over {}, projective, lengths {bits:?}, {additions} additions", self.walked.side)
    }
}

/// One set of loops under the final exponent, or Weil's quotient of two.
struct Product {
    formula: String,
    loops: Vec<Loops>,
}

impl Method for Product {
    fn miller<'a>(&self, algebra: &'a Algebra<'a>, pairs: &[Pair<'a>]) -> Fraction<'a> {
        let value = self.loops[0].evaluate(algebra, pairs);
        let Some(divisor) = self.loops.get(1) else { return value };
        let sign = algebra.integer(if pairs.len().is_multiple_of(2) { 1 } else { -1 });
        value * sign.into() / divisor.evaluate(algebra, pairs)
    }

    fn is_reduced(&self) -> bool {
        self.loops.len() == 1
    }

    fn loop_bits(&self) -> u64 {
        let bits = |term: &Term| term.digits.iter().rev().fold(BigInt::ZERO, |n, digit| 2 * n + digit).bits();
        self.loops.iter().flat_map(|loops| &loops.terms).map(bits).fold(0, u64::max)
    }

    fn explain(&self) -> Vec<(&'static str, String)> {
        [("formula", self.formula.clone())]
            .into_iter()
            .chain(self.loops.iter().map(|loops| ("loop", loops.explain())))
            .collect()
    }
}
