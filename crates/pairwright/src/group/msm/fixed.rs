//! Tables for sums of multiples of the same points.
//!
//! With the multiples of each point by 2^s, 2^2s and so on at hand, a term becomes several with scalars of
//! s bits. If s is the width of a digit, all digits share one set of buckets, which can then be wider.

use super::batches::List;
use super::pippenger::Pippenger;
use super::plan::{MAX_WIDTH, Prices, Windows};
use super::scalars::Scalars;
use super::sum_of_normal_multiples;
use crate::group::{Normal, Points, Working, words};
use crate::support::map_chunks;

/// The most words in a table, which make 128 MiB.
const MAX_TABLE_WORDS: usize = 1 << 24;

/// This many points are doubled together.
const CHUNK: usize = 128;

/// Points with a table of their multiples. It takes at most 128 MiB, and so has fewer multiples of each
/// point if those are many. Where that leaves too few to gain from, and in a group without
/// [`batches`](Points::batches), it is a copy of the points alone.
pub(crate) struct FixedBases {
    /// The multiples of the first point, then those of the second, and so on: as summands if there is a shape, and
    /// otherwise as normal forms.
    table: Vec<u64>,
    shape: Option<Shape>,
}

#[derive(Clone, Copy)]
struct Shape {
    /// The multiples of each point. Each is 2^(places width) times the one before.
    multiples: usize,
    places: usize,
    width: usize,
}

impl FixedBases {
    /// Makes the table on this many threads, and suits its digits to sums on as many.
    pub fn new(group: &dyn Points, points: &[Normal], threads: usize) -> Self {
        let (size, most) = (group.normal_size(), MAX_TABLE_WORDS.checked_div(points.len()).unwrap_or(0));
        let Some(batches) = group.batches().filter(|_| most > 1) else {
            return Self { table: words(points).to_vec(), shape: None };
        };
        let shapes = (1..=MAX_WIDTH).map(|width| {
            let digits = (batches.order_bits() + 1).div_ceil(width);
            let places = digits.div_ceil(most);
            Shape { multiples: digits.div_ceil(places), places, width }
        });
        let shape = shapes.min_by_key(|shape| shape.windows(points.len() / size, threads).0);
        let shape = shape.expect("there are widths");
        let table = map_chunks(points, CHUNK * size, threads, |points| {
            let (mut rows, mut multiples) = (vec![points.to_vec()], group.lift(points));
            while rows.len() < shape.multiples {
                (0..shape.places * shape.width).for_each(|_| multiples = group.times_radix(&multiples));
                rows.push(group.normalise(&multiples));
            }
            let column = |start| rows.iter().map(move |row| &row[start..start + size]);
            let table = (0..points.len()).step_by(size).flat_map(column).collect::<Vec<_>>().concat();
            batches.summands(&table, 1).into_owned()
        });
        Self { table: table.concat(), shape: Some(shape) }
    }

    /// The sum of the multiples of the points, by one public scalar for each.
    pub fn sum_of_multiples(&self, group: &dyn Points, scalars: &[u64], threads: usize) -> Vec<Working> {
        let (Some(shape), Some(sums)) = (self.shape, group.batches()) else {
            return sum_of_normal_multiples(group, bytemuck::cast_slice(&self.table), scalars, threads);
        };
        let (summands, Shape { multiples, places, width }) = (List::flagged(&self.table, sums.size()), shape);
        let scalars = Scalars::unsigned(scalars, summands.len() / multiples);
        let windows = shape.windows(scalars.len(), threads).1;
        Pippenger { group, sums, summands, windows }
            .sum(|i, shift| scalars.digit(i / multiples, i % multiples * places * width + shift, width))
    }
}

impl Shape {
    fn windows(self, points: usize, threads: usize) -> (usize, Windows) {
        Windows::priced(Prices::AFFINE, points * self.multiples, self.width, self.places, threads)
    }
}
