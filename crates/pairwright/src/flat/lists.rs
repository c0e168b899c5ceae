//! Long lists of the elements of a group, worked on in chunks and on several threads.
//!
//! Points rest in normal form, which is smaller than the working form, and is what pairings and encodings
//! take. Elements of GT have only the one form.

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::{cast_slice, cast_vec};
use pairwright_params::Result;

use super::{Core, ScalarLists, Suite, part};
use crate::group::{Arithmetic, Side, Working, transform, words};
use crate::support::{chunk_length, fill, map_ranges, try_fill};

/// How many sums repay the start of a thread, and how many multiples, hashes or subgroup tests.
pub(super) const SUMS: usize = 256;
pub(super) const MULTIPLES: usize = 8;

/// From this many multiples of one element, a table of it pays.
const MULTIPLES_FOR_TABLE: usize = 8;

/// G1 or G2, or GT for no side. Where an operation takes two lists, one of them may be a single element,
/// which goes with each of the other.
#[derive(Clone, Copy)]
pub(crate) struct Lists<'c> {
    pub core: &'c Core,
    pub side: Option<Side>,
    pub threads: usize,
}

impl<'c> Lists<'c> {
    /// The words of an element.
    pub fn size(self) -> usize {
        self.side.map_or_else(|| self.group().identity().len(), |side| self.core.points(side).normal_size())
    }

    /// The list of some working forms.
    pub fn pack(self, elements: Vec<Working>) -> Vec<u64> {
        match self.side {
            Some(side) => cast_vec(self.core.points(side).normalise(&elements)),
            None => cast_vec(elements),
        }
    }

    pub fn add(self, lists: [&[u64]; 2], count: usize) -> Vec<u64> {
        self.build(count, SUMS, |range| {
            let [a, b] = lists.map(|list| self.working(list, &range));
            self.group().add(&a, &b)
        })
    }

    pub fn subtract(self, lists: [&[u64]; 2], count: usize) -> Vec<u64> {
        self.build(count, SUMS, |range| {
            let [a, b] = lists.map(|list| self.working(list, &range));
            self.group().add(&a, &self.group().negate(&b))
        })
    }

    pub fn negate(self, a: &[u64]) -> Vec<u64> {
        self.build(a.len() / self.size(), SUMS, |range| self.group().negate(&self.working(a, &range)))
    }

    /// The multiples by secret scalars.
    pub fn multiply(self, a: &[u64], scalars: &[u64], count: usize) -> Vec<u64> {
        let scalars = |range: &Range<usize>| part(scalars, self.core.setting.scalar_limbs(), range);
        if a.len() == self.size() && count >= MULTIPLES_FOR_TABLE {
            let table = self.group().tabulate(&self.working(a, &(0..1)));
            return self
                .build(count, MULTIPLES, |range| self.group().multiply_tabulated(&table, scalars(&range)));
        }
        self.build(count, MULTIPLES, |range| self.group().multiply(&self.working(a, &range), scalars(&range)))
    }

    /// The multiples by public scalars.
    pub fn multiply_public(self, a: &[u64], scalars: &[u64]) -> Vec<u64> {
        self.build(a.len() / self.size(), MULTIPLES, |range| {
            let scalars = part(scalars, self.core.setting.scalar_limbs(), &range);
            self.group().multiply_public(&self.working(a, &range), scalars)
        })
    }

    pub fn sum(self, a: &[u64]) -> Vec<Working> {
        let count = a.len() / self.size();
        let parts = map_ranges(count, chunk_length(count, SUMS, self.threads), self.threads, |range| {
            self.sum_of_working(self.working(a, &range).into_owned())
        });
        self.sum_of_working(parts.concat())
    }

    /// The Fourier transform of a power of two of elements, for a root of unity of that order.
    pub fn fourier(self, a: &[u64], root: &[u64]) -> Vec<u64> {
        let (group, count, ring) = (self.group(), a.len() / self.size(), &self.core.scalars.residues);
        let (size, limbs) = (group.identity().len(), ring.limbs());
        let twiddles = ScalarLists { ring, threads: 1 }.powers(&ring.reduce(&[1]), root, count / 2);
        let mut entries = self.working(a, &(0..count)).into_owned();
        let mut spare = entries.clone();
        transform(&mut entries, &mut spare, size, [MULTIPLES, self.threads], |stretch, out| {
            let [a, b] = stretch.lists;
            let (sums, differences) = (group.add(a, b), group.add(a, &group.negate(b)));
            let exponents = (0..a.len() / size).map(|position| stretch.exponent(position)).filter(|&e| e > 0);
            let scalars: Vec<u64> =
                exponents.flat_map(|e| &twiddles[e * limbs..][..limbs]).copied().collect();
            let (plain, twiddled) = differences.split_at(differences.len() - scalars.len() / limbs * size);
            let twiddled = group.multiply(twiddled, &scalars);
            let results = sums.chunks(size).zip(plain.chunks(size).chain(twiddled.chunks(size)));
            out.chunks_mut(size)
                .zip(results.flat_map(<[_; 2]>::from))
                .for_each(|(out, result)| out.copy_from_slice(result));
        });
        self.build(count, SUMS, |range| entries[range.start * size..range.end * size].to_vec())
    }

    /// RFC 9380's `hash_to_curve` of each message under its tag, in G1 or G2.
    pub fn hash(self, side: Side, messages: &[[&[u8]; 2]], suite: Suite) -> Result<Vec<u64>> {
        let mut list = vec![0; messages.len() * self.size()];
        try_fill(&mut list, self.size(), MULTIPLES, self.threads, |range, out| {
            out.copy_from_slice(&self.pack(self.core.points(side).hash(&messages[range], suite)?));
            Ok(())
        })?;
        Ok(list)
    }

    pub fn group(self) -> &'c dyn Arithmetic {
        match self.side {
            Some(side) => self.core.variety.points(side),
            None => &self.core.target,
        }
    }

    /// The working forms of a range of a list.
    pub fn working<'a>(self, list: &'a [u64], range: &Range<usize>) -> Cow<'a, [Working]> {
        let part = part(list, self.size(), range);
        self.side.map_or(cast_slice(part).into(), |side| self.core.points(side).lift(cast_slice(part)).into())
    }

    /// A list of `count` elements, from the working forms of each range of them.
    fn build(
        self,
        count: usize,
        least: usize,
        work: impl Fn(Range<usize>) -> Vec<Working> + Sync,
    ) -> Vec<u64> {
        let mut list = vec![0; count * self.size()];
        fill(&mut list, self.size(), least, self.threads, |range, out| {
            out.copy_from_slice(words(&self.pack(work(range))))
        });
        list
    }

    /// Adds the second half to the first until one element is left, so that each round is one batch.
    fn sum_of_working(self, mut terms: Vec<Working>) -> Vec<Working> {
        let (group, size) = (self.group(), self.group().identity().len());
        while terms.len() > size {
            let (low, rest) = terms.split_at(terms.len() / size / 2 * size);
            let (high, odd) = rest.split_at(low.len());
            terms = [&group.add(low, high), odd].concat();
        }
        if terms.is_empty() { group.identity().to_vec() } else { terms }
    }
}
