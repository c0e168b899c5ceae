//! Sums of many pairs of public points. In affine coordinates a sum takes 2M + 1S, and 3M more for its share
//! of an inversion.

use std::borrow::Cow;
use std::sync::OnceLock;

use pairwright_engine::{Mode, Routine};

use super::coordinates::affine_sum;
use super::subgroup::Subgroup;
use crate::curves::division::Division;
use crate::field::El;
use crate::group::{
    Ambient, BATCH, Batches, List, Normal, Pair, Points, Store, Sums, Working, words, working_sums,
};
use crate::math::Law;
use crate::support::fill;

#[derive(Default)]
pub(super) struct Routines {
    images: OnceLock<Routine>,
    sums: OnceLock<Division<2>>,
}

impl Subgroup {
    fn division(&self) -> &Division<2> {
        let (tower, degree) = (&self.setting.tower, self.model.degree());
        self.caches.batch.sums.get_or_init(|| {
            Division::new(tower, degree, |[x1, _, x2, _]| x2 - x1, [sum, difference]).on_any_form(tower)
        })
    }
}

impl Sums for Subgroup {
    fn size(&self) -> usize {
        2 * self.model.degree() * self.setting.field().row_words(self.division().mode)
    }

    fn working(&self, summand: &[u64]) -> Vec<Working> {
        self.plane.lift(&self.setting.field().to_stored(self.division().mode, summand))
    }

    fn write_images(&self, summands: List, images: &mut [u64]) {
        let routine = self.caches.batch.images.get_or_init(|| {
            self.record(|law| {
                // Every map leaves Z = 1 as it is.
                let point = law.lift(law.algebra.inputs(self.model.degree()));
                let image = |map| {
                    law.output(self.with_maps(law.algebra).endomorphism(point, map)).into_iter().take(2)
                };
                (0..self.endomorphisms().eigenvalues.len()).flat_map(image).collect()
            })
        });
        let (inputs, words) = (2 * self.model.degree(), images.len() / summands.len());
        let outputs = routine.output_words() / self.setting.field().words();
        routine.with_frame(self.division().mode, |frame| {
            for first in (0..summands.len()).step_by(frame.width()) {
                let number = |lane: usize| (first + lane).min(summands.len() - 1);
                frame.gather(0..inputs, |lane| summands.get(number(lane)));
                frame.run();
                frame.scatter(0..outputs, images, |lane| number(lane) * words);
            }
        });
    }

    fn add_pairs(&self, store: &mut Store, pairs: [&[Pair]; 2]) -> Vec<u32> {
        let mut identities = Vec::new();
        if self.division().run(&self.setting.tower, store, pairs).is_none() {
            // Some pair is equal or opposite, which the projective law covers.
            let sums =
                self.plane.normalise(&working_sums(self, |a, b| self.add_any(a, b), self, store, pairs));
            let sums = self.summands(&sums, 1);
            let sums = List::flagged(&sums, self.size());
            for (i, pair) in pairs.into_iter().flatten().enumerate() {
                if sums.is_absent(i) {
                    identities.push(pair.result)
                } else {
                    store.set(pair.result, sums.get(i))
                }
            }
            identities.sort_unstable();
        }
        identities
    }
}

impl Batches for Subgroup {
    fn normal_forms(&self, elements: &[Working]) -> Vec<Normal> {
        self.plane.normalise(elements)
    }

    fn summands<'n>(&self, points: &'n [Normal], threads: usize) -> Cow<'n, [u64]> {
        let (points, mode) = (words(points), self.division().mode);
        if mode != Mode::Rows {
            return points.into();
        }
        let (normal, size) = (self.normal_size(), self.size());
        let mut summands = vec![0; points.len() / normal * (size + 1)];
        fill(&mut summands, size + 1, BATCH, threads, |range, out| {
            let points = points[range.start * normal..range.end * normal].chunks(normal);
            let coordinates = points.clone().map(|point| &point[..normal - 1]).collect::<Vec<_>>().concat();
            let rows = self.setting.field().to_rows(mode, &coordinates);
            for ((out, row), point) in out.chunks_mut(size + 1).zip(rows.chunks(size)).zip(points) {
                out[..size].copy_from_slice(row);
                out[size] = point[normal - 1];
            }
        });
        summands.into()
    }

    fn order_bits(&self) -> usize {
        self.setting.r.bits() as usize
    }

    fn has_cofactor(&self) -> bool {
        *self.model.order() != self.setting.r
    }
}

/// (x1, y1) + (x2, y2), given 1/(x2 - x1).
fn sum<'a>([x1, y1, x2, y2]: [El<'a>; 4], inverse: El<'a>) -> [El<'a>; 2] {
    affine_sum([x1, y1], x2, (y2 - y1) * inverse)
}

fn difference<'a>([x1, y1, x2, y2]: [El<'a>; 4], inverse: El<'a>) -> [El<'a>; 2] {
    sum([x1, y1, x2, -y2], inverse)
}
