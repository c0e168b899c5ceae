//! Montgomery's (W + Q p) / M, as two products with a matrix.
//!
//! Base A of W holds the digits of Q, so the first extension yields the result in base B, and the second
//! carries it back to A. Where the bases share the middle vector of a slot, each has half of it, its *tail*,
//! and one vector then serves the tails of two elements.
//!
//! # Safety
//! As for the [machine](super::machine).

#![allow(unsafe_op_in_unsafe_fn, clippy::needless_range_loop)]

use super::layout::Layout;
use super::shape::{Accumulator, Shape};
use super::tape::Operands;
use super::vector::Vector;

/// Making each pass over the whole run hides the latency of the one before.
#[inline(always)]
pub(super) unsafe fn reduce<V: Vector, const N: usize, const BATCH: bool>(
    layout: &Layout,
    frame: *mut f64,
    run: &[Operands],
) {
    V::enter(
        #[inline(always)]
        move || {
            let shape = Shape::<V, N, BATCH>::new(layout);
            Extension::<V, N, BATCH, true> { shape, matrix: layout.to_b.as_ptr(), frame }.pass(run);
            Extension::<V, N, BATCH, false> { shape, matrix: layout.to_a.as_ptr(), frame }.pass(run);
        },
    );
}

struct Extension<V, const N: usize, const BATCH: bool, const TO_B: bool> {
    shape: Shape<V, N, BATCH>,
    matrix: *const f64,
    frame: *mut f64,
}

/// The slots of a wide value and of its reduction, which may be the same.
#[derive(Clone, Copy)]
struct Element<V> {
    from: *const f64,
    to: *mut f64,
    /// In the second extension, the [overflow](Extension::overflow).
    overflow: V,
}

/// The sums of T whole vectors for each of E elements, and those of the tails, in the places of even elements.
type Sums<V, const E: usize, const T: usize> = ([[Accumulator<V>; T]; E], [Accumulator<V>; E]);

impl<V: Vector, const N: usize, const BATCH: bool, const TO_B: bool> Extension<V, N, BATCH, TO_B> {
    /// Cuts a run into groups of elements that fill the registers, and of which the last is not much smaller.
    #[inline(always)]
    unsafe fn pass(&self, mut run: &[Operands]) {
        let (whole, tail) = (self.shape.whole(), self.shape.has_tail());
        let most = match (V::ACCUMULATORS >= 12, whole, tail) {
            (true, ..) | (false, 0 | 1, _) => 4,
            (false, _, false) if whole % 2 == 0 => 3,
            _ => 2,
        };
        while !run.is_empty() {
            let count = match run.len() {
                left if left <= most => left,
                left if left == most + 1 && most == 3 => 2,
                _ => most,
            };
            match count {
                4 => self.group::<4>(run),
                3 => self.group::<3>(run),
                2 => self.group::<2>(run),
                _ => self.group::<1>(run),
            }
            run = run.get_unchecked(count..);
        }
    }

    /// The extension of the first E elements of a run.
    #[inline(always)]
    unsafe fn group<const E: usize>(&self, run: &[Operands]) {
        let mut elements = [Element { from: self.frame, to: self.frame, overflow: V::splat(0.0) }; E];
        for (e, element) in elements.iter_mut().enumerate() {
            let Operands { a, b, .. } = *run.get_unchecked(e);
            (element.from, element.to) = (self.frame.byte_add(a as usize), self.frame.byte_add(b as usize));
            if !TO_B {
                element.overflow = self.overflow(element.to);
            }
        }
        // A shape of unknown size has every kind of tile, which in one function would take minutes to compile.
        macro_rules! tile {
            ($size:literal, $tail:literal, $at:expr) => {
                if const { N > 0 } {
                    self.tile::<E, $size, $tail>($at, &elements)
                } else {
                    V::enter(
                        #[inline(always)]
                        || Self { ..*self }.tile::<E, $size, $tail>($at, &{ elements }),
                    )
                }
            };
        }
        let mut left = self.shape.whole();
        if self.shape.has_tail() {
            if left == 0 {
                return tile!(0, true, 0);
            } else if const { 2 * E + E.div_ceil(2) > V::ACCUMULATORS } || left == 1 || left == 3 {
                left -= 1;
                tile!(1, true, left);
            } else {
                left -= 2;
                tile!(2, true, left);
            }
        } else if left == 1 {
            return tile!(1, false, 0);
        }
        while const { 3 * E <= V::ACCUMULATORS } && (left % 2 == 1 || !BATCH && left > 4) {
            left -= 3;
            tile!(3, false, left);
        }
        while const { 2 * E <= V::ACCUMULATORS } && left > 0 {
            left -= 2;
            tile!(2, false, left);
        }
    }

    /// 2^w times the multiple of M' by which the Chinese remainder sum of base B exceeds its value,
    /// estimated as by Kawamura, Koike, Sano and Shimbo (KKSS00).
    #[inline(always)]
    unsafe fn overflow(&self, slot: *const f64) -> V {
        let (shape, first) = (self.shape, self.shape.vectors() - self.shape.half());
        let mut sum = match shape.has_tail() {
            true => V::halves(V::splat(0.0), V::load_half(slot.add(shape.tail(true)))),
            false => V::load(slot.add(V::LANES * first)),
        };
        for v in 1..shape.half() {
            sum = sum.add(V::load(slot.add(V::LANES * (first + v))));
        }
        shape.round(if BATCH { sum } else { sum.total() })
    }

    /// T whole vectors of a matrix product, from the one with the number `at` on, and perhaps the tail.
    #[inline(always)]
    unsafe fn tile<const E: usize, const T: usize, const TAIL: bool>(
        &self,
        at: usize,
        elements: &[Element<V>; E],
    ) {
        let (shape, n) = (self.shape, self.shape.channels());
        let target = if TO_B { shape.vectors() - shape.whole() + at } else { at };
        let bias = shape.tail_accumulator(TO_B);
        let mut empty: Sums<V, E, T> = ([[bias; T]; E], [bias; E]);
        for step in 0..E * T {
            empty.0[step / T][step % T] = shape.accumulator(0, target + step % T);
        }

        let mut sums = empty;
        self.row::<E, T, TAIL, true>(&mut sums, 0, at, elements);
        if E * T <= 2 && n >= 4 {
            // So few sums would wait for their FMAs, so the odd rows get sums of their own.
            let mut odd = empty;
            self.row::<E, T, TAIL, true>(&mut odd, 1, at, elements);
            for i in 1..n / 2 {
                self.row::<E, T, TAIL, false>(&mut sums, 2 * i, at, elements);
                self.row::<E, T, TAIL, false>(&mut odd, 2 * i + 1, at, elements);
            }
            if n % 2 == 1 {
                self.row::<E, T, TAIL, false>(&mut sums, n - 1, at, elements);
            }
            for step in 0..E * T {
                let (e, v) = (step / T, step % T);
                sums.0[e][v].merge(odd.0[e][v], empty.0[e][v]);
            }
            for e in 0..E {
                sums.1[e].merge(odd.1[e], bias);
            }
        } else {
            for i in 1..n {
                self.row::<E, T, TAIL, false>(&mut sums, i, at, elements);
            }
        }

        let (mut sums, mut tails) = sums;
        for step in 0..E * T {
            let (e, v) = (step / T, step % T);
            if TO_B {
                sums[e][v].add(V::load(elements[e].from.add(V::LANES * (target + v))), self.entry(n, at + v));
            } else {
                sums[e][v].add_small(elements[e].overflow, self.entry(n, at + v));
            }
        }
        for step in 0..E * T {
            let (e, v) = (step / T, step % T);
            shape.finish(sums[e][v], target + v).store(elements[e].to.add(V::LANES * (target + v)));
        }
        for pair in 0..if TAIL { E.div_ceil(2) } else { 0 } {
            let (sum, tail) = (&mut tails[2 * pair], shape.tail(TO_B));
            let (even, odd) = (elements[2 * pair], elements[(2 * pair + 1).min(E - 1)]);
            let last = self.entry(n, shape.whole());
            if TO_B {
                sum.add(V::halves(V::load_half(even.from.add(tail)), V::load_half(odd.from.add(tail))), last);
            } else {
                sum.add_small(V::halves(even.overflow, odd.overflow), last);
            }
            let result = shape.finish_tail(*sum, TO_B);
            if TO_B {
                result.store_halves(even.to.add(tail), odd.to.add(tail));
            } else {
                // The next kernel would stall if it loaded a vector that two stores had written.
                let [low, high] = [result, result.swap_halves()];
                V::halves(low, V::load_half(even.to.add(shape.tail(true)))).store(even.to.add(tail));
                V::halves(high, V::load_half(odd.to.add(shape.tail(true)))).store(odd.to.add(tail));
            }
        }
    }

    /// Adds digit i of each element times row i of the matrix.
    #[inline(always)]
    unsafe fn row<const E: usize, const T: usize, const TAIL: bool, const FIRST: bool>(
        &self,
        (sums, tails): &mut Sums<V, E, T>,
        i: usize,
        at: usize,
        elements: &[Element<V>; E],
    ) {
        // The inner loop runs over the shorter side, whose operands then fit the registers.
        if E < T && !TAIL {
            for step in 0..E * T {
                let (e, v) = (step % E, step / E);
                sums[e][v].add_multiple::<FIRST>(self.factors(&elements[e], i, at + v));
            }
            return;
        }
        for e in 0..E {
            for v in 0..T {
                sums[e][v].add_multiple::<FIRST>(self.factors(&elements[e], i, at + v));
            }
            if TAIL && (e % 2 == 1 || e == E - 1) {
                let digits = V::halves(
                    V::splat(*self.digit(&elements[e & !1], i)),
                    V::splat(*self.digit(&elements[e], i)),
                );
                tails[e & !1].add_first::<FIRST>(digits, self.entry(i, self.shape.whole()));
            }
        }
    }

    /// Where digit i of an element lies. In a batch, those of the other lanes follow.
    #[inline(always)]
    unsafe fn digit(&self, element: &Element<V>, i: usize) -> *const f64 {
        let (slot, position) =
            if TO_B { (element.from, i) } else { (element.to.cast_const(), self.shape.base_b() + i) };
        slot.add(if BATCH { V::LANES * position } else { position })
    }

    /// That digit and vector `v` of row i of the matrix. One of the two is alike in all lanes, and comes first.
    #[inline(always)]
    unsafe fn factors(&self, element: &Element<V>, i: usize, v: usize) -> (f64, V) {
        match BATCH {
            true => (*self.matrix.add(i * self.shape.half() + v), V::load(self.digit(element, i))),
            false => (*self.digit(element, i), self.entry(i, v)),
        }
    }

    /// Vector `v` of a row of the matrix.
    #[inline(always)]
    unsafe fn entry(&self, row: usize, v: usize) -> V {
        self.shape.constant(self.matrix, row * self.shape.half() + v)
    }
}
