//! The fast Fourier transform, of scalars or of the elements of any group.

use bytemuck::Pod;

use crate::support::fill;

/// One stretch of one round of the transform.
pub(crate) struct Butterflies<'a, F> {
    /// The a and the b of each butterfly, which gives a + b and then (a - b) root^e.
    pub lists: [&'a [F]; 2],
    first: usize,
    pub round: u32,
}

impl<F> Butterflies<'_, F> {
    /// The e of the butterfly at this position. It is below half the length of the transform, and never falls.
    pub fn exponent(&self, position: usize) -> usize {
        (self.first + position) >> self.round << self.round
    }

    /// The list of powers of the root, with `size` limbs each, from the e of this position on. Nothing for e = 0.
    pub fn twiddle<'p>(&self, position: usize, powers: &'p [u64], size: usize) -> Option<&'p [u64]> {
        Some(self.exponent(position)).filter(|&e| e > 0).map(|e| &powers[e * size..])
    }
}

/// Replaces entry i by the sum of the entries j times root^(ij), for a power of two of entries with `size`
/// words each. `spare` is as long, and `least` butterflies repay the start of a thread.
pub(crate) fn transform<F: Pod + Send + Sync>(
    entries: &mut Vec<F>,
    spare: &mut Vec<F>,
    size: usize,
    [least, threads]: [usize; 2],
    work: impl Fn(Butterflies<F>, &mut [F]) + Sync,
) {
    let count = entries.len() / size;
    rounds(count.ilog2(), [entries, spare], size, [least, threads], work);
    for (i, entry) in spare.chunks_exact_mut(size).enumerate() {
        entry.copy_from_slice(&entries[reversed(i, count) * size..][..size]);
    }
    std::mem::swap(entries, spare);
}

/// The first rounds of a transform. Each pairs the two halves of the list and interleaves the results, so all
/// split among threads and lanes in the same way. After s rounds, 2^s shorter transforms lie interleaved, and
/// after the last, entry i lies at the place that [`reversed`] gives.
pub(crate) fn rounds<F: Pod + Send + Sync>(
    rounds: u32,
    [entries, spare]: [&mut Vec<F>; 2],
    size: usize,
    [least, threads]: [usize; 2],
    work: impl Fn(Butterflies<F>, &mut [F]) + Sync,
) {
    for round in 0..rounds {
        let (low, high) = entries.split_at(entries.len() / 2);
        fill(spare, 2 * size, least, threads, |range, out| {
            let lists = [low, high].map(|half| &half[range.start * size..range.end * size]);
            work(Butterflies { lists, first: range.start, round }, out);
        });
        std::mem::swap(entries, spare);
    }
}

/// The number below a power of two whose bits are those of i in reverse.
pub(crate) fn reversed(i: usize, count: usize) -> usize {
    i.reverse_bits().checked_shr(usize::BITS - count.ilog2()).unwrap_or(0)
}
