//! Many running sums, whose additions are put off until they make a batch.
//!
//! A summand waits in its bucket until another makes a pair, and their sum returns to the bucket. So the
//! pairs of a batch are independent however the digits fall. Only the numbers of summands move. Nothing is
//! ever negated either: a sign goes with each number, and unequal signs make a pair a difference.
//!
//! Whether a bucket is empty cannot be predicted, so the bookkeeping does not branch on it.

use std::hint::select_unpredictable;

use pairwright_kernels::cache::Aligned;

use super::batches::{BATCH, List, Pair, Store, Sums};

/// A number, with a sign in its lowest bit.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Signed(u32);

impl Signed {
    const NONE: Self = Self(u32::MAX);

    pub fn new(number: u32, is_negative: bool) -> Self {
        Self(number << 1 | u32::from(is_negative))
    }

    pub fn number(self) -> u32 {
        self.0 >> 1
    }

    pub fn is_negative(self) -> bool {
        self.0 & 1 == 1
    }
}

pub(super) struct Buckets<'b> {
    sums: &'b dyn Sums,
    given: List<'b>,
    /// The partial sums, and the numbers of the places among them that are not in use.
    results: Aligned,
    free: Vec<u32>,
    waiting: Vec<Signed>,
    /// The two summands of each pair of the next batch, and its bucket.
    pending: Vec<([Signed; 2], u32)>,
    /// The sums and the differences of a batch. A label is the bucket, and the sign of the result.
    batch: [Vec<Pair>; 2],
}

impl<'b> Buckets<'b> {
    /// Buckets with numbers below `count`, of which at most `used` get any of at most `summands` summands.
    pub fn new(sums: &'b dyn Sums, given: List<'b>, count: usize, used: usize, summands: usize) -> Self {
        // Each result in use waits in a bucket or in a pair. One more keeps the free list from running dry.
        let places = summands.min(used + 2 * BATCH) + 1;
        let free = (given.len() as u32..).take(places).collect();
        let (results, waiting) = (Aligned::new(places * sums.size()), vec![Signed::NONE; count]);
        Self { sums, given, results, free, waiting, pending: Vec::new(), batch: Default::default() }
    }

    /// Adds or subtracts a given summand.
    #[inline]
    pub fn add(&mut self, bucket: usize, summand: Signed) {
        self.put(bucket as u32, summand);
        while self.pending.len() >= BATCH {
            self.add_pairs();
        }
    }

    /// Some summands, and each bucket that is not empty with the position of its sum among them.
    pub fn finish(mut self) -> (Aligned, Vec<(usize, Signed)>) {
        while !self.pending.is_empty() {
            self.add_pairs();
        }
        let first_result = self.given.len() as u32;
        let mut store = Store::new(self.given, &mut self.results, self.sums.size());
        let filled = self.waiting.into_iter().enumerate().filter(|&(_, sum)| sum != Signed::NONE);
        let filled = filled.map(|(bucket, sum)| {
            let mut number = sum.number();
            if number < first_result {
                number = self.free.pop().expect("each bucket has a place");
                store.set(number, self.given.get(sum.number() as usize));
            }
            (bucket, Signed::new(number - first_result, sum.is_negative()))
        });
        let filled = filled.collect();
        (self.results, filled)
    }

    #[inline]
    fn put(&mut self, bucket: u32, summand: Signed) {
        let waiting = &mut self.waiting[bucket as usize];
        let (other, is_pair) = (*waiting, *waiting != Signed::NONE);
        *waiting = select_unpredictable(is_pair, Signed::NONE, summand);
        push_if(is_pair, &mut self.pending, ([summand, other], bucket));
    }

    fn add_pairs(&mut self) {
        let (mut batch, first_result) = (std::mem::take(&mut self.batch), self.given.len() as u32);
        let mut free = self.free.len();
        for ([a, b], bucket) in self.pending.drain(..) {
            // A sum replaces one of its operands, which is in the cache, unless both are given ones.
            let operand = a.number().max(b.number());
            let result = select_unpredictable(operand < first_result, self.free[free - 1], operand);
            free -= usize::from(operand < first_result);
            let label = Signed::new(bucket, a.is_negative()).0;
            let pair = Pair { operands: [a.number(), b.number()], result, label };
            batch[usize::from(a.is_negative() != b.is_negative())].push(pair);
        }
        self.free.truncate(free);
        let mut store = Store::new(self.given, &mut self.results, self.sums.size());
        let identities = self.sums.add_pairs(&mut store, [&batch[0], &batch[1]]);
        for pair in batch.iter_mut().flat_map(|pairs| pairs.drain(..)) {
            let (operand, label) = (pair.operands[0].min(pair.operands[1]), Signed(pair.label));
            push_if(operand >= first_result, &mut self.free, operand);
            if identities.binary_search(&pair.result).is_ok() {
                self.free.push(pair.result);
            } else {
                self.put(label.number(), Signed::new(pair.result, label.is_negative()));
            }
        }
        self.batch = batch;
    }
}

#[inline]
fn push_if<T>(condition: bool, list: &mut Vec<T>, item: T) {
    list.push(item);
    list.truncate(list.len() - usize::from(!condition));
}
