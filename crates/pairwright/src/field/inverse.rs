//! Inversion in a tower: each level divides by a norm, down to one inversion in F_q.

use std::ops::Mul;

use pairwright_engine::Symbol;

use super::product::weight;
use super::{Algebra, El, Matrix};

impl Algebra<'_> {
    pub(super) fn invert(&self, level: usize, a: &[Symbol]) -> Vec<Symbol> {
        let Some(modulus) = self.modulus(level) else { return vec![self.recorder.invert(a[0])] };
        let block = modulus.block;
        let (mut inverse, cofactor);
        if weight(&a[block..]) == 0 {
            (inverse, cofactor) = (self.invert(level - 1, &a[..block]), None);
        } else {
            let conjugates = self.conjugates(level, a);
            inverse = self.invert(level - 1, &self.multiply(level, a, &conjugates)[..block]);
            cofactor = Some(conjugates);
        }
        inverse.resize(a.len(), Symbol::ZERO);
        cofactor.map_or(inverse.clone(), |cofactor| self.multiply(level, &cofactor, &inverse))
    }

    pub(super) fn transform(&self, matrix: &Matrix, x: &[Symbol]) -> Vec<Symbol> {
        let mut image = vec![Symbol::ZERO; matrix.rows()];
        for (column, &x) in matrix.columns().iter().zip(x).filter(|(_, x)| **x != Symbol::ZERO) {
            for (row, entry) in column {
                image[*row] =
                    self.recorder.add(image[*row], self.recorder.multiply(x, self.recorder.constant(entry)));
            }
        }
        image
    }

    /// The product of the other conjugates of a over the level below.
    pub(super) fn conjugates(&self, level: usize, a: &[Symbol]) -> Vec<Symbol> {
        let modulus = &self.moduli[level - 1];
        let parts: Vec<&[Symbol]> = a.chunks(modulus.block).collect();
        let times = |x: &[Symbol], y: &[Symbol]| self.multiply(level - 1, x, y);
        let square = |x: &[Symbol]| self.square(level - 1, x);
        let xi = &modulus.tail[0].1;
        match parts[..] {
            [u, v] if modulus.binomial => [u, &self.sum(&vec![Symbol::ZERO; v.len()], -1, v)].concat(),
            [u, v, w] if modulus.binomial => [
                self.sum(&square(u), -1, &times(v, &times(w, xi))),
                self.sum(&times(&square(w), xi), -1, &times(u, v)),
                self.sum(&square(v), -1, &times(u, w)),
            ]
            .concat(),
            // Itoh and Tsujii (IT88): the product of n conjugates doubles with one more Frobenius map.
            _ => {
                let shift = |x: &[Symbol], n: usize| {
                    self.transform(self.tower.frobenius(n * modulus.block), x)[..a.len()].to_vec()
                };
                let count = modulus.degree - 1;
                let mut product = a.to_vec();
                for bit in (0..count.ilog2()).rev() {
                    product = self.multiply(level, &product, &shift(&product, count >> (bit + 1)));
                    if count >> bit & 1 == 1 {
                        product = self.multiply(level, a, &shift(&product, 1));
                    }
                }
                shift(&product, 1)
            }
        }
    }
}

/// The inverses of all elements by one inversion (Montgomery's trick (Mon87)). One zero makes all
/// results zero.
pub(crate) fn invert_together<'a>(elements: &[El<'a>]) -> Vec<El<'a>> {
    if elements.len() < 2 {
        return elements.iter().map(|x| x.invert()).collect();
    }
    // A tree has as many products as a chain, and those of one layer do not wait for each other.
    let products: Vec<_> =
        elements.chunks(2).filter_map(|two| two.iter().copied().reduce(Mul::mul)).collect();
    let split = |(two, inverse): (&[El<'a>], El<'a>)| match *two {
        [x, y] => vec![inverse * y, inverse * x],
        _ => vec![inverse],
    };
    elements.chunks(2).zip(invert_together(&products)).flat_map(split).collect()
}

/// The same, with that trick applied to their norms, which takes fewer products on quadratic and cubic levels.
pub(crate) fn invert_by_norms<'a>(elements: &[El<'a>]) -> Vec<El<'a>> {
    let degree = elements.iter().map(|x| x.degree()).fold(1, usize::max);
    let mut degrees = elements[0].algebra().tower.degrees.iter().copied();
    let Some(below) = degrees.rfind(|&below| below < degree).filter(|below| degree <= 3 * below) else {
        return invert_together(elements);
    };
    let adjugates: Vec<_> = elements.iter().map(|x| x.at_degree(degree).adjugate()).collect();
    let norms: Vec<_> = elements.iter().zip(&adjugates).map(|(&x, &y)| (x * y).at_degree(below)).collect();
    adjugates.into_iter().zip(invert_by_norms(&norms)).map(|(x, y)| x * y).collect()
}
