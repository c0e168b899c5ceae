//! The butterflies of eight Fourier transforms at once, on the [digits of IFMA](crate::digits::ifma).
//!
//! An entry is a slot of magnitude 1. A transform is linear, so its values need no Montgomery factor.

use std::array::from_fn;

use num_bigint::BigUint;

use super::Lanes;
use crate::digits::family::Family;
use crate::digits::ifma::{Ifma, LANES, Slot, Vector, W, carried, sized, slots, slots_mut, store, sum};
use crate::limbs::{add_up, copy, digits, unroll};
use crate::rns::with_default_rounding;

pub(super) fn lanes<V: Vector>(m: &BigUint) -> Option<Box<dyn Lanes>> {
    sized!(V, m, |ifma| Transform::new(ifma, m))
}

struct Transform<V, const D: usize> {
    ifma: Ifma<V, D>,
    one: Vec<u64>,
}

impl<V: Vector, const D: usize> Transform<V, D> {
    fn new(ifma: Ifma<V, D>, m: &BigUint) -> Self {
        Self { ifma, one: digits(&((BigUint::from(1u8) << (W * D)) % m), m.iter_u64_digits().len()) }
    }

    /// The slot of residues that begin `step` words apart.
    #[inline(always)]
    fn slot(&self, residues: &[u64], step: usize) -> Slot<D> {
        let mut rows = [[0; D]; LANES];
        for (lane, row) in rows.iter_mut().enumerate().take(if step == 0 { 1 } else { LANES }) {
            self.ifma.cut(&residues[lane * step..][..self.one.len()], row);
        }
        from_fn(|j| if step == 0 { [rows[0][j]; LANES] } else { from_fn(|lane| rows[lane][j]) })
    }

    /// The same elements as integers from 0 to m - 1.
    fn least(&self, mut slot: Slot<D>) -> Slot<D> {
        // SAFETY: `self.ifma` proves the instructions.
        unsafe {
            V::enter(
                #[inline(always)]
                || {
                    // With no product, the result is within m/2 of -m.
                    let mut x = self.ifma.dot::<false>(&[slot], &[], &[(1, 0)]);
                    unroll!(J, { x[J] = x[J].add(V::splat(self.ifma.p[J])) });
                    x = carried(x);
                    let sign = x[D - 1];
                    unroll!(J, {
                        x[J] = x[J].sub_where_negative(sign, V::splat(self.ifma.p[J].wrapping_neg()))
                    });
                    store(x, &mut slot);
                    slot
                },
            )
        }
    }
}

impl<V: Vector, const D: usize> Lanes for Transform<V, D> {
    fn width(&self) -> usize {
        LANES
    }

    fn size(&self) -> usize {
        LANES * D
    }

    fn one(&self) -> &[u64] {
        &self.one
    }

    fn load(&self, residues: &[u64], entries: &mut [u64]) {
        for (residues, slot) in residues.chunks(LANES * self.one.len()).zip(slots_mut::<D>(entries)) {
            *slot = self.slot(residues, self.one.len());
        }
    }

    fn store<'e>(&self, entry: &dyn Fn(usize) -> &'e [u64], lanes: &[usize], residues: &mut [u64]) {
        with_default_rounding(|| {
            for (position, residues) in residues.chunks_mut(LANES * self.one.len()).enumerate() {
                let slot = self.least(slots(entry(position))[0]);
                for (&lane, residue) in lanes.iter().zip(residues.chunks_mut(self.one.len())) {
                    let mut limbs = [0; 10];
                    add_up(slot.iter().map(|digit| digit[lane] as i64), W, &mut limbs);
                    copy(residue, &limbs);
                }
            }
        });
    }

    fn transpose(&self, entries: &mut [u64]) {
        super::transpose::<_, LANES>(entries, D);
    }

    fn butterflies<'w>(
        &self,
        lists: [&[u64]; 2],
        twiddle: &dyn Fn(usize) -> Option<&'w [u64]>,
        step: usize,
        out: &mut [u64],
    ) {
        let ([a, b], out) = (lists.map(slots::<D>), slots_mut::<D>(out).as_chunks_mut().0);
        let (mut factor, mut last) = ([[0; LANES]; D], None);
        // SAFETY: `self.ifma` proves the instructions.
        with_default_rounding(|| unsafe {
            V::enter(
                #[inline(always)]
                || {
                    for (position, ((&a, &b), [first, second])) in a.iter().zip(b).zip(out).enumerate() {
                        let w = twiddle(position);
                        // Most butterflies have the factor of the one before.
                        if let Some(w) = w.filter(|w| last.replace(w.as_ptr()) != Some(w.as_ptr())) {
                            factor = self.slot(w, step);
                        }
                        let mut operands = [a, b];
                        store(self.ifma.dot::<false>(&operands, &[], &[(1, 0), (1, 1)]), first);
                        if w.is_none() {
                            store(self.ifma.dot::<false>(&operands, &[], &[(1, 0), (-1, 1)]), second);
                            continue;
                        }
                        store(sum::<V, D>(&operands, &[(1, 0), (-1, 1)]), &mut operands[0]);
                        operands[1] = factor;
                        store(self.ifma.dot::<false>(&operands, &[(1, 0, 1)], &[]), second);
                    }
                },
            );
        });
    }
}
