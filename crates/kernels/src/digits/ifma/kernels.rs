//! The kernels, for D digits.
//!
//! # Safety
//! All of them need the instructions of their vectors.

#![allow(unsafe_op_in_unsafe_fn)]

use super::Ifma;
use super::vector::{LANES, Vector};
use crate::digits::family::{Multiple, Op, Product};
use crate::limbs::unroll;

pub type Slot<const D: usize> = [[u64; LANES]; D];

pub fn slots<const D: usize>(words: &[u64]) -> &[Slot<D>] {
    words.as_chunks().0.as_chunks().0
}

pub fn slots_mut<const D: usize>(words: &mut [u64]) -> &mut [Slot<D>] {
    words.as_chunks_mut().0.as_chunks_mut().0
}

/// The 2D columns of a product.
type Columns<V, const D: usize> = [[V; D]; 2];

impl<V: Vector, const D: usize> Ifma<V, D> {
    pub(super) unsafe fn calls(
        &self,
        ops: &[(usize, Op)],
        slots: &mut [Slot<D>],
        invert: &dyn Fn(&mut [u64]),
    ) {
        V::enter(
            #[inline(always)]
            || {
                for &(to, ref op) in ops {
                    let columns = match op {
                        Op::Load(constant) => {
                            slots[to].as_flattened_mut().copy_from_slice(constant);
                            continue;
                        }
                        Op::Invert(from) => {
                            slots[to] = slots[*from];
                            invert(slots[to].as_flattened_mut());
                            continue;
                        }
                        &Op::Difference(a, b) => sum(slots, &[(1, a), (-1, b)]),
                        Op::Sum(multiples) => sum(slots, multiples),
                        Op::Dot(products, multiples) => self.dot::<false>(slots, products, multiples),
                        Op::Square(products, multiples) => self.dot::<true>(slots, products, multiples),
                    };
                    store(columns, &mut slots[to]);
                }
            },
        );
    }

    /// The columns of the sum of the products over R, plus the multiples. They are right modulo R.
    #[inline(always)]
    pub unsafe fn dot<const SQUARE: bool>(
        &self,
        slots: &[Slot<D>],
        products: &[Product],
        multiples: &[Multiple],
    ) -> [V; D] {
        let mut columns = [[V::splat(0); D]; 2];
        if SQUARE {
            square(&mut columns, products[0].0, load(&slots[products[0].1]));
        } else {
            for &(c, a, b) in products {
                let a = if c == 1 { load(&slots[a]) } else { carried(sum(slots, &[(c, a)])) };
                add_product(&mut columns, a, &slots[b]);
            }
        }
        if !multiples.is_empty() {
            // The top digits tell the nearest multiple of p. One p more is taken away, since the reduction
            // adds from 0 to 2p.
            let sum: [V; D] = sum(slots, multiples);
            let quotient = V::estimate(sum[D - 1], sum[D - 2], self.reciprocals).add(V::splat(u64::MAX));
            unroll!(J, { columns[1][J] = columns[1][J].add(sum[J].add(quotient.mul(V::splat(self.p[J])))) });
        }
        if !products.is_empty() {
            self.reduce(columns.as_flattened_mut());
        }
        columns[1]
    }

    /// Montgomery's reduction: each round adds a multiple of p that clears the lowest column.
    ///
    /// With the multiple of p that is -1 modulo 2^w, the factor is that column's own digit, so the next round need
    /// not wait for a product. That multiple is a digit longer than p, which is too long for the last round.
    #[inline(always)]
    unsafe fn reduce(&self, columns: &mut [V]) {
        unroll!(I, {
            let column = columns[I];
            if I + 1 < D {
                columns[I + 1] = columns[I + 1].add(column.carry());
                unroll!(J, { add_digits(columns, I + 1 + J, column, V::splat(self.shifted[J])) });
            } else {
                let factor = V::splat(0).add_low(column, V::splat(self.inverse));
                unroll!(J, { add_digits(columns, I + J, factor, V::splat(self.p[J])) });
                columns[D] = columns[D].add(columns[I].carry());
            }
        });
    }
}

/// Adds a b to the columns, modulo R^2.
///
/// The instructions read a negative a as a + R, so then R b is taken away again, and likewise for b.
#[inline(always)]
unsafe fn add_product<V: Vector, const D: usize>(columns: &mut Columns<V, D>, a: [V; D], b: &Slot<D>) {
    let sign = V::load(&b[D - 1]);
    unroll!(J, {
        let digit = V::load(&b[J]);
        columns[1][J] = columns[1][J].sub_where_negative(a[D - 1], digit).sub_where_negative(sign, a[J]);
        unroll!(I, { add_digits(columns.as_flattened_mut(), I + J, a[I], digit) });
    });
}

/// Likewise sets empty columns to c a^2.
#[inline(always)]
unsafe fn square<V: Vector, const D: usize>(columns: &mut Columns<V, D>, c: i32, a: [V; D]) {
    unroll!(J, {
        columns[1][J] = columns[1][J].sub_where_negative(a[D - 1], a[J]);
        unroll!(I, {
            if (0..J).contains(&I) {
                add_digits(columns.as_flattened_mut(), I + J, a[I], a[J]);
            }
        });
    });
    let columns = columns.as_flattened_mut();
    for column in columns.iter_mut() {
        *column = column.add(*column);
    }
    unroll!(J, { add_digits(columns, 2 * J, a[J], a[J]) });
    if c != 1 {
        for column in columns {
            *column = column.mul(V::splat(c as u64));
        }
    }
}

/// Adds the two digits of a b to the columns from the k-th on.
#[inline(always)]
unsafe fn add_digits<V: Vector>(columns: &mut [V], k: usize, a: V, b: V) {
    columns[k] = columns[k].add_low(a, b);
    columns[k + 1] = columns[k + 1].add_high(a, b);
}

#[inline(always)]
pub unsafe fn sum<V: Vector, const D: usize>(slots: &[Slot<D>], multiples: &[Multiple]) -> [V; D] {
    let mut sum = [V::splat(0); D];
    for &(c, x) in multiples {
        let x: [V; D] = load(&slots[x]);
        match c {
            1 => unroll!(J, { sum[J] = sum[J].add(x[J]) }),
            -1 => unroll!(J, { sum[J] = sum[J].sub(x[J]) }),
            _ => unroll!(J, { sum[J] = sum[J].add(x[J].mul(V::splat(c as u64))) }),
        }
    }
    sum
}

/// The digits of the same integer.
#[inline(always)]
pub unsafe fn carried<V: Vector, const D: usize>(mut columns: [V; D]) -> [V; D] {
    for j in 1..D {
        (columns[j - 1], columns[j]) = (columns[j - 1].digit(), columns[j].add(columns[j - 1].carry()));
    }
    columns
}

/// Writes the digits of the integer nearest to 0 for which the columns stand modulo R.
#[inline(always)]
pub unsafe fn store<V: Vector, const D: usize>(columns: [V; D], slot: &mut Slot<D>) {
    let mut digits = carried(columns);
    digits[D - 1] = digits[D - 1].signed_digit();
    unroll!(J, { digits[J].store(&mut slot[J]) });
}

#[inline(always)]
unsafe fn load<V: Vector, const D: usize>(slot: &Slot<D>) -> [V; D] {
    let mut digits = [V::splat(0); D];
    unroll!(J, { digits[J] = V::load(&slot[J]) });
    digits
}

pub(super) unsafe fn gather<V: Vector, const D: usize>(
    lists: &[&[u64]; LANES],
    slots: &[Option<usize>],
    frame: &mut [Slot<D>],
) {
    V::enter(
        #[inline(always)]
        || {
            for (i, slot) in slots.iter().enumerate() {
                let Some(slot) = *slot else { continue };
                for (block, digits) in frame[slot].chunks_mut(LANES).enumerate() {
                    let mut rows = [V::splat(0); LANES];
                    for (row, list) in rows.iter_mut().zip(lists) {
                        *row = V::load(&list[i * D + block * LANES..][..digits.len()]);
                    }
                    for (digit, column) in digits.iter_mut().zip(&V::transpose(rows)) {
                        column.store(digit);
                    }
                }
            }
        },
    );
}

pub(super) unsafe fn scatter<V: Vector, const D: usize>(
    frame: &[Slot<D>],
    slots: &[usize],
    memory: &mut [u64],
    starts: &[usize; LANES],
) {
    V::enter(
        #[inline(always)]
        || {
            for (i, &slot) in slots.iter().enumerate() {
                for (block, digits) in frame[slot].chunks(LANES).enumerate() {
                    let mut columns = [V::splat(0); LANES];
                    for (column, digit) in columns.iter_mut().zip(digits) {
                        *column = V::load(digit);
                    }
                    for (row, start) in V::transpose(columns).iter().zip(starts) {
                        row.store(&mut memory[start + i * D + block * LANES..][..digits.len()]);
                    }
                }
            }
        },
    );
}
