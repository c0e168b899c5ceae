//! Many independent sums at once, which is all that the bucket method asks of a group.

use std::borrow::Cow;
use std::hint::select_unpredictable;
use std::ops::Range;

use pairwright_engine::Frame;

use crate::group::{Arithmetic, Normal, Working, in_form, words};

/// This many items share an inversion. Their operands should stay in the second-level cache.
pub(crate) const BATCH: usize = 1024;

/// A way to add public elements, held as *summands*: a form of the elements that suits it.
pub(crate) trait Sums: Sync {
    /// The words of a summand.
    fn size(&self) -> usize;

    /// The working form of a summand.
    fn working(&self, summand: &[u64]) -> Vec<Working>;

    /// Writes the [`images`](Arithmetic::images) of each summand.
    fn write_images(&self, summands: List, images: &mut [u64]);

    /// Writes a + b for the pairs of the first list, and a - b for those of the second. It may skip results
    /// that are the identity, and returns their numbers in order.
    fn add_pairs(&self, store: &mut Store, pairs: [&[Pair]; 2]) -> Vec<u32>;
}

/// The sums of a group whose summands are the coordinates of its normal forms. They share inversions, so
/// they cost much less than sums of working forms, but only in long batches. They are right for any points
/// of the curve.
pub(crate) trait Batches: Sums {
    fn normal_forms(&self, elements: &[Working]) -> Vec<Normal>;

    /// The summand of each point, followed by the flag of its normal form.
    fn summands<'n>(&self, points: &'n [Normal], threads: usize) -> Cow<'n, [u64]>;

    /// The length of r.
    fn order_bits(&self) -> usize;

    /// Whether the curve has points outside the group.
    fn has_cofactor(&self) -> bool;
}

/// Elements that lie one after another: bare summands, or each with the flag of its normal form.
#[derive(Clone, Copy)]
pub(crate) struct List<'l> {
    words: &'l [u64],
    /// The words of an element without its flag, and with it.
    size: usize,
    stride: usize,
}

impl<'l> List<'l> {
    pub fn bare(words: &'l [u64], size: usize) -> Self {
        Self { words, size, stride: size }
    }

    pub fn flagged(words: &'l [u64], size: usize) -> Self {
        Self { words, size, stride: size + 1 }
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.stride
    }

    #[inline]
    pub fn get(&self, i: usize) -> &'l [u64] {
        &self.words[i * self.stride..][..self.size]
    }

    /// Whether an element is the identity, which has no summand.
    #[inline]
    pub fn is_absent(&self, i: usize) -> bool {
        self.stride > self.size && self.words[i * self.stride + self.size] == 0
    }

    pub fn chunks(self, length: usize) -> impl Iterator<Item = Self> {
        self.words.chunks(length * self.stride).map(move |words| Self { words, ..self })
    }
}

/// The memory that a batch works on. The given elements are numbered from 0, and the results after them.
pub(crate) struct Store<'s> {
    given: List<'s>,
    first_result: u32,
    results: &'s mut [u64],
    /// The words from one result to the next.
    stride: usize,
}

impl<'s> Store<'s> {
    pub fn new(given: List<'s>, results: &'s mut [u64], stride: usize) -> Self {
        Self { given, first_result: given.len() as u32, results, stride }
    }

    /// An element, and whatever follows it. Which kind it is cannot be predicted, so nothing branches on that.
    #[inline]
    pub fn row(&self, number: u32) -> &[u64] {
        let is_given = number < self.first_result;
        let words = select_unpredictable(is_given, self.given.words, self.results);
        let stride = select_unpredictable(is_given, self.given.stride, self.stride);
        &words[number.min(number.wrapping_sub(self.first_result)) as usize * stride..]
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[u64] {
        &self.row(number)[..self.given.size]
    }

    pub fn set(&mut self, number: u32, result: &[u64]) {
        let start = (number - self.first_result) as usize * self.stride;
        self.results[start..][..result.len()].copy_from_slice(result);
    }

    /// Sets a result for each lane of a frame, from some of its outputs.
    #[inline]
    pub fn scatter(&mut self, frame: &Frame, outputs: Range<usize>, number: impl Fn(usize) -> u32) {
        frame
            .scatter(outputs, self.results, |lane| (number(lane) - self.first_result) as usize * self.stride);
    }
}

/// One operation of a batch, on numbered elements of a [`Store`]. Its result may replace one of its own
/// operands, but no operand of another item.
#[derive(Clone, Copy)]
pub(crate) struct Item<const N: usize> {
    pub operands: [u32; N],
    pub result: u32,
    /// What the caller wants to remember of it.
    pub label: u32,
}

pub(crate) type Pair = Item<2>;

/// The sums and then the differences of [`Sums::add_pairs`] as working forms, by the law `add`.
pub(crate) fn working_sums(
    group: &dyn Arithmetic,
    add: impl Fn(&[Working], &[Working]) -> Vec<Working>,
    sums: &dyn Sums,
    store: &Store,
    [plus, minus]: [&[Pair]; 2],
) -> Vec<Working> {
    let operands = |pairs: &[Pair], i: usize| {
        pairs.iter().map(|pair| sums.working(store.get(pair.operands[i]))).collect::<Vec<_>>().concat()
    };
    let negatives = if minus.is_empty() { Vec::new() } else { group.negate(&operands(minus, 1)) };
    add(&[operands(plus, 0), operands(minus, 0)].concat(), &[operands(plus, 1), negatives].concat())
}

/// The sums of any group, whose summands are its working forms.
pub(super) struct WorkingSums<'g>(pub &'g dyn Arithmetic);

impl Sums for WorkingSums<'_> {
    fn size(&self) -> usize {
        self.0.identity().len()
    }

    fn working(&self, summand: &[u64]) -> Vec<Working> {
        in_form(summand.to_vec())
    }

    fn write_images(&self, summands: List, images: &mut [u64]) {
        images.copy_from_slice(words(&self.0.images(bytemuck::cast_slice(summands.words))));
    }

    fn add_pairs(&self, store: &mut Store, pairs: [&[Pair]; 2]) -> Vec<u32> {
        let sums = working_sums(self.0, |a, b| self.0.add(a, b), self, store, pairs);
        for (pair, sum) in pairs.into_iter().flatten().zip(words(&sums).chunks(self.size())) {
            store.set(pair.result, sum);
        }
        Vec::new()
    }
}
