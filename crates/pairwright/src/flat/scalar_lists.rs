//! Arithmetic on lists of scalars, in constant time and on several threads.

use pairwright_kernels::fourier::{self, Lanes};
use pairwright_kernels::residues::{Limbs, Residues, zeros};
use pairwright_params::Result;

use super::{at_index, check_inverse, part};
use crate::group::{reversed, rounds, rows, transform};
use crate::support::{chunk_length, fill, map_ranges, try_fill};

/// This many products repay the start of a thread.
const LEAST: usize = 4096;

/// A transform of this length repays the constants of the vector kernels.
const LEAST_IN_LANES: usize = 128;

/// Where an operation takes two lists, one of them may be a single scalar, which goes with each of the other.
#[derive(Clone, Copy)]
pub(crate) struct ScalarLists<'c> {
    pub ring: &'c Residues,
    pub threads: usize,
}

impl ScalarLists<'_> {
    pub fn add(self, lists: [&[u64]; 2], count: usize) -> Limbs {
        self.zip(lists, count, Residues::add_into)
    }

    pub fn subtract(self, lists: [&[u64]; 2], count: usize) -> Limbs {
        self.zip(lists, count, Residues::subtract_into)
    }

    pub fn multiply(self, [a, b]: [&[u64]; 2], count: usize) -> Limbs {
        if b.len() != self.ring.limbs() {
            return self.zip([a, b], count, Residues::multiply_into);
        }
        let (factor, mut products) = (self.scaled(b), zeros(a.len()));
        fill(&mut products, b.len(), LEAST, self.threads, |range, out| {
            self.ring.multiply_by_scaled(part(a, b.len(), &range), &factor, out);
        });
        products
    }

    /// The inverse of each scalar. Each chunk shares an inversion.
    pub fn invert(self, a: &[u64]) -> Result<Limbs> {
        let (ring, size, mut inverses) = (self.ring, self.ring.limbs(), zeros(a.len()));
        try_fill(&mut inverses, size, LEAST / 4, self.threads, |range, out| {
            ring.invert_each(part(a, size, &range), out);
            let mut pairs = range.clone().zip(rows([part(a, size, &range), out], size));
            pairs.try_for_each(|(i, [a, inverse])| {
                check_inverse(ring, a, inverse).map_err(|error| at_index(error, i))
            })
        })?;
        Ok(inverses)
    }

    /// The sum of the products a_i b_i.
    pub fn dot(self, [a, b]: [&[u64]; 2]) -> Limbs {
        let (ring, size) = (self.ring, self.ring.limbs());
        // Each product takes b_i as if it were scaled, which one scaling of the sum makes good.
        let parts = map_ranges(
            a.len() / size,
            chunk_length(a.len() / size, LEAST, self.threads),
            self.threads,
            |range| {
                let (mut products, terms) =
                    (zeros(range.len() * size), rows([a, b].map(|list| part(list, size, &range)), size));
                products
                    .chunks_mut(size)
                    .zip(terms)
                    .for_each(|(product, [a, b])| ring.multiply_by_scaled(a, b, product));
                self.sum(&products)
            },
        );
        self.scaled(&parts.iter().fold(zeros(size), |sum, part| ring.add(&sum, part)))
    }

    pub fn sum(self, a: &[u64]) -> Limbs {
        let [mut sum, mut next] = [self.ring.limbs(); 2].map(zeros);
        for term in a.chunks(self.ring.limbs()) {
            self.ring.add_into(&sum, term, &mut next);
            std::mem::swap(&mut sum, &mut next);
        }
        sum
    }

    /// The first `count` powers of a scalar, from 1, each times `first`.
    pub fn powers(self, first: &[u64], base: &[u64], count: usize) -> Limbs {
        let (size, mut factor) = (self.ring.limbs(), self.scaled(base));
        let (mut powers, mut known) = (zeros(count.max(1) * size), size);
        powers[..size].copy_from_slice(first);
        // Each pass doubles the list, by products that do not wait for each other.
        while known < powers.len() {
            let (low, high) = powers.split_at_mut(known);
            let new = known.min(high.len());
            self.ring.multiply_by_scaled(&low[..new], &factor, &mut high[..new]);
            self.ring.multiply_by_scaled(&factor.clone(), &factor.clone(), &mut factor);
            known += new;
        }
        powers.truncate(count * size);
        powers
    }

    /// The Fourier transform of a power of two of scalars, for a root of unity of that order.
    pub fn fourier(self, a: &[u64], root: &[u64]) -> Limbs {
        let (ring, size, split) = (self.ring, self.ring.limbs(), [LEAST, self.threads]);
        let count = a.len() / size;
        if let Some(lanes) = (count >= LEAST_IN_LANES).then(|| fourier::lanes(&ring.modulus())).flatten() {
            return self.fourier_in_lanes(&*lanes, a, root);
        }
        let powers = self.powers(&self.scaled(&ring.reduce(&[1])), root, count / 2);
        let mut entries = Limbs::new(a.to_vec());
        transform(&mut entries, &mut zeros(a.len()), size, split, |stretch, out| {
            ring.butterflies(stretch.lists, |position| stretch.twiddle(position, &powers, size), out);
        });
        entries
    }

    fn fourier_in_lanes(self, lanes: &dyn Lanes, a: &[u64], root: &[u64]) -> Limbs {
        let (size, width, split) = (self.ring.limbs(), lanes.width(), [LEAST, self.threads]);
        let (count, powers) = (a.len() / (width * size), self.powers(lanes.one(), root, a.len() / size / 2));
        let [mut entries, mut spare] = [(); 2].map(|()| zeros(count * lanes.size()));
        fill(&mut entries, lanes.size(), LEAST, self.threads, |range, out| {
            lanes.load(&a[range.start * width * size..], out);
        });
        // At first the lanes hold neighbours, each with its own power of the root.
        rounds(width.ilog2(), [&mut entries, &mut spare], lanes.size(), split, |stretch, out| {
            let twiddle = |position| Some(&powers[stretch.exponent(position) * width * size..]);
            lanes.butterflies(stretch.lists, &twiddle, size << stretch.round, out);
        });
        // That leaves one transform for each lane, all with the same root.
        lanes.transpose(&mut entries);
        rounds(count.ilog2(), [&mut entries, &mut spare], lanes.size(), split, |stretch, out| {
            lanes.butterflies(
                stretch.lists,
                &|position| stretch.twiddle(position, &powers, width * size),
                0,
                out,
            );
        });
        drop(spare);
        let (mut results, order) =
            (zeros(a.len()), Vec::from_iter((0..width).map(|lane| reversed(lane, width))));
        fill(&mut results, width * size, LEAST, self.threads, |range, out| {
            let entry = |i| &entries[reversed(range.start + i, count) * lanes.size()..][..lanes.size()];
            lanes.store(&entry, &order, out);
        });
        results
    }

    fn scaled(self, a: &[u64]) -> Limbs {
        let mut scaled = zeros(a.len());
        self.ring.scale(a, &mut scaled);
        scaled
    }

    fn zip(
        self,
        lists: [&[u64]; 2],
        count: usize,
        operation: impl Fn(&Residues, &[u64], &[u64], &mut [u64]) + Sync,
    ) -> Limbs {
        let (size, mut results) = (self.ring.limbs(), zeros(count * self.ring.limbs()));
        fill(&mut results, size, LEAST, self.threads, |range, out| {
            let operands = rows(lists.map(|list| part(list, size, &range)), size);
            out.chunks_mut(size).zip(operands).for_each(|(out, [a, b])| operation(self.ring, a, b, out));
        });
        results
    }
}
