//! Elements of a tower in a recording, with the usual operators.

use std::cell::RefCell;
use std::hash::Hash;
use std::ops::{Add, Div, Mul, Neg, Sub};

use num_bigint::BigUint;
use pairwright_engine::{Recorder, Routine, Symbol};

use super::product::Modulus;
use super::{Bundle, Coefficients, Goal, Level, Matrix, Tower};

/// A recording over a tower: it makes elements, and notes each operation on them for a routine.
pub(crate) struct Algebra<'a> {
    pub tower: &'a Tower,
    /// What the choices of this recording minimise.
    pub goal: Goal,
    pub(super) recorder: Recorder<'a>,
    pub(super) karatsuba_from: usize,
    pub(super) moduli: Vec<Modulus>,
    symbols: RefCell<Vec<Symbol>>,
}

/// An element of some level (a subfield) of the tower. Operands of different levels mix freely, and
/// coefficients that are known to be zero cost nothing.
#[derive(Clone, Copy)]
pub(crate) struct El<'a> {
    algebra: &'a Algebra<'a>,
    start: u32,
    degree: u32,
}

impl<'a> Algebra<'a> {
    /// For a formula that is given constants alone. It then computes on big integers, and may branch on values.
    pub fn on_constants(tower: &'a Tower) -> Self {
        Self::new(tower, Goal::Time, usize::MAX)
    }

    /// Products use Karatsuba's method where a factor has at least `karatsuba_from` coefficients.
    pub(super) fn new(tower: &'a Tower, goal: Goal, karatsuba_from: usize) -> Self {
        let recorder = Recorder::new(&tower.field, &tower.library);
        let moduli = tower
            .levels
            .iter()
            .zip(&tower.degrees)
            .map(|(level, &block)| Modulus::new(level, block, &tower.field, &recorder))
            .collect();
        Self { tower, goal, recorder, karatsuba_from, moduli, symbols: RefCell::default() }
    }

    /// Whether sums cost as much as products, so that a formula should have few terms rather than
    /// few products.
    pub fn prefers_products(&self) -> bool {
        self.karatsuba_from > 1
    }

    /// The next input of the routine, an element of the level with this degree.
    pub fn input(&'a self, degree: usize) -> El<'a> {
        self.element((0..degree).map(|_| self.recorder.input()).collect())
    }

    /// The next N inputs.
    pub fn inputs<const N: usize>(&'a self, degree: usize) -> [El<'a>; N] {
        std::array::from_fn(|_| self.input(degree))
    }

    pub fn constant(&'a self, x: &[BigUint]) -> El<'a> {
        self.element(x.iter().map(|c| self.recorder.constant(c)).collect())
    }

    pub fn integer(&'a self, n: i32) -> El<'a> {
        self.element(vec![self.recorder.scale(n, Symbol::ONE)])
    }

    /// Runs `body` as a program of its own, which is recorded only once for each name and key.
    /// The key must determine all that the body depends on, apart from its arguments.
    pub fn step<A: Bundle<'a>, R: Bundle<'a>>(
        &'a self,
        name: &'static str,
        key: impl Hash,
        arguments: A,
        body: impl FnOnce(A) -> R,
    ) -> R {
        let symbols = |elements: Vec<El>| elements.into_iter().map(El::symbols).collect();
        let elements = |symbols: Vec<Vec<Symbol>>| symbols.into_iter().map(|list| self.element(list));
        let key = (self.karatsuba_from, key);
        let results = self.recorder.step(name, key, symbols(arguments.pack()), |parameters| {
            symbols(body(A::unpack(&mut elements(parameters))).pack())
        });
        R::unpack(&mut elements(results))
    }

    /// Whether the tower is so large that a few programs should serve all inversions and Frobenius maps. A
    /// dense map has k^2 constants, so one program for each power would take seconds and gigabytes.
    pub fn shares_programs(&self) -> bool {
        let is_large = |level: &Level| level.degree > 20 && !level.is_binomial();
        self.goal != Goal::Products && self.tower.levels.first().is_some_and(is_large)
    }

    /// The entry that the routine's secret digit number `digit` names, in constant time.
    pub fn select<B: Bundle<'a> + Clone>(&'a self, digit: usize, table: &[B]) -> B {
        let table: Vec<Vec<El>> = table.iter().map(|entry| entry.clone().pack()).collect();
        let degrees: Vec<usize> = (0..table[0].len())
            .map(|i| table.iter().map(|entry| entry[i].degree()).fold(1, usize::max))
            .collect();
        let flatten = |entry: &Vec<El>| {
            entry.iter().zip(&degrees).flat_map(|(x, &degree)| x.at_degree(degree).symbols()).collect()
        };
        let mut chosen =
            self.recorder.select(digit, &table.iter().map(flatten).collect::<Vec<_>>()).into_iter();
        B::unpack(&mut degrees.iter().map(|&degree| self.element(chosen.by_ref().take(degree).collect())))
    }

    /// The element with these coefficients over a subfield of the tower, in the tower's order.
    pub fn join(&'a self, parts: &[El<'a>]) -> El<'a> {
        let degree = parts.iter().map(|part| part.degree()).fold(1, usize::max);
        self.element(parts.iter().flat_map(|part| part.at_degree(degree).symbols()).collect())
    }

    pub(super) fn finish(&self, outputs: &[El]) -> Routine {
        self.recorder.finish(&outputs.iter().flat_map(|output| output.symbols()).collect::<Vec<_>>())
    }

    /// Pads the coefficients to those of a level.
    pub(super) fn element(&'a self, mut coefficients: Vec<Symbol>) -> El<'a> {
        coefficients.resize(self.tower.degrees[self.tower.level_of(coefficients.len())], Symbol::ZERO);
        let mut symbols = self.symbols.borrow_mut();
        symbols.extend_from_slice(&coefficients);
        El {
            algebra: self,
            start: (symbols.len() - coefficients.len()) as u32,
            degree: coefficients.len() as u32,
        }
    }
}

impl<'a> El<'a> {
    pub fn algebra(self) -> &'a Algebra<'a> {
        self.algebra
    }

    /// The degree over F_q of the level in which it is written.
    pub fn degree(self) -> usize {
        self.degree as usize
    }

    /// The coefficients, if they are known while recording.
    pub fn value(self) -> Option<Coefficients> {
        self.symbols().into_iter().map(|symbol| self.algebra.recorder.value(symbol)).collect()
    }

    /// The coefficients of some constants, one after another.
    pub fn values(constants: &[Self]) -> Coefficients {
        constants.iter().flat_map(|c| c.value().expect("constants fold")).collect()
    }

    /// Whether it is known to be one while recording.
    pub fn is_one(self) -> bool {
        self.value().is_some_and(|c| c[0] == 1u8.into() && super::is_zero(&c[1..]))
    }

    /// Whether it is known to be zero while recording.
    pub fn is_zero(self) -> bool {
        self.symbols().iter().all(|&symbol| symbol == Symbol::ZERO)
    }

    /// The same element in a higher level, or its part in a lower one.
    pub fn at_degree(self, degree: usize) -> Self {
        let mut symbols = self.symbols();
        symbols.resize(degree, Symbol::ZERO);
        self.algebra.element(symbols)
    }

    /// Its coefficients over the subfield of this degree: the inverse of [`Algebra::join`].
    pub fn split(self, degree: usize) -> Vec<Self> {
        self.symbols().chunks(degree).map(|part| self.algebra.element(part.to_vec())).collect()
    }

    pub fn square(self) -> Self {
        self * self
    }

    /// a0 b1 + a1 b0, in a formula that also needs a0 b0 and a1 b1. Where it pays, Karatsuba's identity
    /// reuses those two, so that one new product is enough.
    pub fn cross([a0, a1]: [Self; 2], [b0, b1]: [Self; 2]) -> Self {
        let algebra = a0.algebra;
        let is_dense =
            |x: Self| x.degree == a0.degree && x.symbols().iter().all(|symbol| !symbol.is_constant());
        if algebra.karatsuba_from <= a0.degree() && [a0, a1, b0, b1].into_iter().all(is_dense) {
            (a0 + a1) * (b0 + b1) - a0.product(b0) - a1.product(b1)
        } else if a0.aligned(a1) == b0.aligned(b1) {
            2 * (a0 * a1)
        } else {
            a0 * b1 + a1 * b0
        }
    }

    /// 2 self other, in a formula that also needs both squares.
    pub fn twice_product(self, other: Self) -> Self {
        Self::cross([self, other], [self, other])
    }

    /// The inverse, or zero for zero.
    pub fn invert(self) -> Self {
        let invert = |x: Self| {
            x.tally("invert", x);
            x.algebra.element(x.algebra.invert(x.level(), &x.symbols()))
        };
        if self.algebra.shares_programs() {
            self.algebra.step("invert", (), self, invert)
        } else {
            invert(self)
        }
    }

    /// Its norm to the level below, divided by itself.
    pub(super) fn adjugate(self) -> Self {
        self.algebra.element(self.algebra.conjugates(self.level(), &self.symbols()))
    }

    /// self^(q^power).
    pub fn frobenius(self, power: usize) -> Self {
        match power % self.degree() {
            0 => self,
            power => self.transform(self.algebra.tower.frobenius(power)).at_degree(self.degree()),
        }
    }

    /// self^p for a small characteristic p, which takes no product.
    pub fn pth_power(self) -> Self {
        let powers = self.map(|symbol| self.algebra.recorder.frobenius(symbol));
        powers.transform(self.algebra.tower.pth_powers()).at_degree(self.degree())
    }

    /// The conjugate over F_{q^(k/2)}, for even k.
    pub fn conjugate(self) -> Self {
        self.frobenius(self.algebra.tower.degree() / 2)
    }

    /// The image under an F_q-linear map.
    pub fn transform(self, matrix: &Matrix) -> Self {
        self.algebra.element(self.algebra.transform(matrix, &self.symbols()))
    }

    /// The same value, reduced now rather than within each sum that it enters.
    pub fn reduce(self) -> Self {
        self.map(|symbol| self.algebra.recorder.reduce(symbol))
    }

    fn product(self, other: Self) -> Self {
        let ((a, b), level) = (self.aligned(other), self.level().max(other.level()));
        self.algebra.element(if a == b {
            self.algebra.square(level, &a)
        } else {
            self.algebra.multiply(level, &a, &b)
        })
    }

    fn level(self) -> usize {
        self.algebra.tower.level_of(self.degree())
    }

    fn symbols(self) -> Vec<Symbol> {
        self.algebra.symbols.borrow()[self.start as usize..][..self.degree()].to_vec()
    }

    fn map(self, f: impl Fn(Symbol) -> Symbol) -> Self {
        self.algebra.element(self.symbols().into_iter().map(f).collect())
    }

    /// Counts an operation by its operands' numbers of coefficients, unless one is a small constant
    /// or both are constants.
    fn tally(self, operation: &'static str, other: Self) {
        let weight = |x: Self| {
            let symbols = x.symbols();
            symbols
                .iter()
                .any(|symbol| symbol.small().is_none())
                .then(|| symbols.iter().filter(|&&symbol| symbol != Symbol::ZERO).count())
        };
        let folds = [self, other].iter().flat_map(|x| x.symbols()).all(Symbol::is_constant);
        if let (Some(a), Some(b), false) = (weight(self), weight(other), folds) {
            self.algebra.recorder.tally(operation, [a.max(b), a.min(b)]);
        }
    }

    fn aligned(self, other: Self) -> (Vec<Symbol>, Vec<Symbol>) {
        let (mut a, mut b) = (self.symbols(), other.symbols());
        let degree = a.len().max(b.len());
        a.resize(degree, Symbol::ZERO);
        b.resize(degree, Symbol::ZERO);
        (a, b)
    }
}

impl Add for El<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (a, b) = self.aligned(other);
        self.algebra.element(self.algebra.sum(&a, 1, &b))
    }
}

impl Sub for El<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let (a, b) = self.aligned(other);
        self.algebra.element(self.algebra.sum(&a, -1, &b))
    }
}

impl Neg for El<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        -1 * self
    }
}

impl Mul for El<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.tally(if self.symbols() == other.symbols() { "square" } else { "mul" }, other);
        self.product(other)
    }
}

impl<'a> Mul<El<'a>> for i32 {
    type Output = El<'a>;

    fn mul(self, x: El<'a>) -> El<'a> {
        x.map(|symbol| x.algebra.recorder.scale(self, symbol))
    }
}

impl Div for El<'_> {
    type Output = Self;

    #[expect(clippy::suspicious_arithmetic_impl)]
    fn div(self, other: Self) -> Self {
        self * other.invert()
    }
}
