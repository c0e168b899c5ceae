//! Turns a formula into calls of the kernels on digits, and keeps every magnitude within their limits.
//! [`pairwright_kernels::digits`] defines the terms.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use pairwright_kernels::digits::{Limits, Multiple, Product};
use rustc_hash::FxHashMap;

use crate::formula::{Formula, Id, Node};
use crate::merging::Merging;

/// The position of a step. The slots in its terms hold these.
pub(super) type Value = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Call {
    Input(usize),
    Load(BigUint),
    Sum(Vec<Multiple>),
    Dot { products: Vec<Product>, multiples: Vec<Multiple>, is_square: bool },
    Invert(Value),
}

/// The calls for a formula over F_p, some of them unused, and the values of its outputs.
pub(super) fn lower(formula: &Formula, p: &BigUint, limits: Limits) -> (Vec<Call>, Vec<Value>) {
    let (calls, magnitudes, known) = Default::default();
    let (mut plan, merging) = (Plan { p, limits, calls, magnitudes, known }, Merging::new(formula));
    let mut values: Vec<Value> = vec![0; formula.nodes.len()];
    for (id, node) in formula.nodes.iter().enumerate().filter(|&(id, _)| merging.shapes[id].held) {
        values[id] = match *node {
            Node::Input(position) => plan.push(Call::Input(position), 1),
            Node::Constant(ref constant) => plan.push(Call::Load(constant.clone()), 1),
            Node::Reduced(x) | Node::Frobenius(x) => values[x],
            Node::Inverse(x) => {
                let x = plan.fresh(values[x]);
                plan.push(Call::Invert(x), 1)
            }
            Node::Sum(_) | Node::Product(..) => {
                let (mut products, mut multiples) = (Vec::new(), Vec::new());
                for (c, term) in merging.terms(id) {
                    let is_merged = |term: Id| term == id || !merging.shapes[term].held;
                    match formula.nodes[term] {
                        Node::Product(a, b) if is_merged(term) => products.push((c, values[a], values[b])),
                        _ => multiples.push((c, values[term])),
                    }
                }
                plan.combine(products, multiples)
            }
        };
    }
    let outputs = formula.outputs.iter().map(|&id| plan.fresh(values[id])).collect();
    (plan.calls, outputs)
}

struct Plan<'p> {
    p: &'p BigUint,
    limits: Limits,
    calls: Vec<Call>,
    magnitudes: Vec<u32>,
    known: FxHashMap<Call, Value>,
}

impl Plan<'_> {
    /// A sum of any terms, without carries where that fits.
    fn combine(&mut self, products: Vec<Product>, multiples: Vec<Multiple>) -> Value {
        let magnitude = multiples.iter().map(|&term| self.weight(term)).sum();
        if products.is_empty() && magnitude <= self.limits.magnitude {
            self.push(Call::Sum(multiples), magnitude)
        } else {
            self.dot(products, multiples)
        }
    }

    /// The same element with a magnitude of 1.
    fn fresh(&mut self, x: Value) -> Value {
        match &self.calls[x] {
            Call::Sum(multiples) if self.magnitudes[x] > 1 => self.dot(Vec::new(), multiples.clone()),
            _ => x,
        }
    }

    /// A sum of any terms with a magnitude of 1, in as many calls as the limits ask for.
    fn dot(&mut self, mut products: Vec<Product>, mut multiples: Vec<Multiple>) -> Value {
        let Limits { magnitude, products: most_products, multiples: most_multiples } = self.limits;
        // A multiple that is too heavy to go with a partial sum becomes a product.
        for (c, x) in
            multiples.extract_if(.., |term| self.weight(*term) >= most_multiples).collect::<Vec<_>>()
        {
            let constant = BigInt::from(c).mod_floor(&self.p.clone().into()).into_parts().1;
            products.push((1, self.push(Call::Load(constant), 1), x));
        }
        for product in &mut products {
            while self.weight((product.0, product.1)) > magnitude || self.load(*product) > most_products {
                *product = self.lighten(*product);
            }
        }
        // Carries cost less than a second reduction.
        while products.iter().map(|&product| self.load(product)).sum::<u32>() > most_products
            && products.len() <= most_products as usize
        {
            let heaviest =
                products.iter_mut().max_by_key(|product| self.load(**product)).expect("there is one");
            *heaviest = self.lighten(*heaviest);
        }

        loop {
            let taken = take(&mut products, most_products, |product| self.load(product));
            let is_square =
                matches!(taken[..], [(c, a, b)] if a == b && 2 * self.weight((c, a)) <= magnitude);
            let beside = take(&mut multiples, most_multiples, |term| self.weight(term));
            let sum = self.push(Call::Dot { products: taken, multiples: beside, is_square }, 1);
            if products.is_empty() && multiples.is_empty() {
                return sum;
            }
            multiples.insert(0, (1, sum));
        }
    }

    /// An equal product with a smaller load, which must be above 1.
    fn lighten(&mut self, (c, a, b): Product) -> Product {
        let (light, heavy) = if self.magnitudes[a] <= self.magnitudes[b] { (a, b) } else { (b, a) };
        match c.unsigned_abs() {
            size if size > self.magnitudes[heavy] => (1, self.dot(Vec::new(), vec![(c, heavy)]), light),
            _ if a == b => (c, self.fresh(a), self.fresh(a)),
            _ => (c, self.fresh(heavy), light),
        }
    }

    fn weight(&self, (c, x): Multiple) -> u32 {
        c.unsigned_abs() * self.magnitudes[x]
    }

    fn load(&self, (c, a, b): Product) -> u32 {
        self.weight((c, a)) * self.magnitudes[b]
    }

    /// An empty sum counts as a magnitude of 1 too, so that no coefficient hides behind it.
    fn push(&mut self, call: Call, magnitude: u32) -> Value {
        *self.known.entry(call.clone()).or_insert_with(|| {
            self.calls.push(call);
            self.magnitudes.push(magnitude.max(1));
            self.calls.len() - 1
        })
    }
}

/// Removes and returns as many of the first terms as weigh at most `limit` together.
fn take<T: Copy>(terms: &mut Vec<T>, limit: u32, weight: impl Fn(T) -> u32) -> Vec<T> {
    let totals = terms.iter().scan(0, |total, &term| {
        *total += weight(term);
        Some(*total)
    });
    let count = totals.take_while(|&total| total <= limit).count();
    terms.drain(..count).collect()
}
