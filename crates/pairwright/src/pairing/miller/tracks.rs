//! The usual loop: each function f_{s,R} has a point of its own, and all share the squarings of f.

use super::driver::Given;
use super::table::Table;
use super::{Driver, Factor, Multiple, Track, Value, Walk};
use crate::pairing::Fraction;

impl<'a, W: Walk<'a>> Driver<'a, '_, W> {
    /// See [`miller`](super::miller).
    pub fn product(mut self, lists: &[Vec<Track<'a, W>>]) -> Fraction<'a> {
        let mut ends = self.run(&lists.iter().flatten().collect::<Vec<_>>()).into_iter();
        for list in lists {
            let add = |sum, (track, end): (&Track<'a, W>, _)| self.sum(&sum, &end, &track.target);
            let sum = list.iter().zip(&mut ends).fold(Multiple::ZERO, add);
            self.detect_exceptions(&sum);
            if let Some(track) = list.first() {
                self.convert(&sum, false, &track.target);
            }
        }
        self.f
    }

    /// Replaces f by f^s times the functions of the tracks, where s is the scalar of the first track.
    /// Returns their end points, whose verticals may be pending.
    pub fn run(&mut self, tracks: &[&Track<'a, W>]) -> Vec<Multiple<W::Point>> {
        let one = Fraction::one(self.algebra);
        let mut states: Vec<_> = tracks
            .iter()
            .map(|&track| {
                (
                    track,
                    Table::new(track, std::mem::replace(&mut self.f, one)),
                    None::<Option<_>>,
                    Multiple::ZERO,
                )
            })
            .collect();
        for position in (0..tracks.iter().map(|track| track.digits.len()).fold(0, usize::max)).rev() {
            self.square_is_due = true;
            let inverses = self.inverses(&states.iter().map(|(.., t)| [t, t]).collect::<Vec<_>>());
            for ((track, .., t), inverse) in states.iter_mut().zip(inverses) {
                *t = self.sum_with(t, t, &track.target, Given { alpha: None, inverse });
            }
            if std::mem::take(&mut self.square_is_due) {
                self.f = self.algebra.step("square a fraction", (), self.f, Fraction::square);
            }

            let mut additions = Vec::new();
            for (track, table, alpha, t) in &mut states {
                let Some(&digit) = track.digits.get(position).filter(|&&digit| digit != 0) else { continue };
                // Boxall's line l' includes the vertical at R or -R at no cost.
                let takes_vertical =
                    digit.abs() == 1 && Factor::next(self.walk.variant(), t.pending) != Factor::Quotient;
                let (g, b) = if takes_vertical {
                    table.entry(self, digit)
                } else {
                    table.entry_with(t.pending, self, digit)
                };
                let alpha = (b.pending != t.pending && !track.base.pending)
                    .then(|| alpha.get_or_insert_with(|| self.alpha(&track.base, &track.target)).clone());
                additions.push((t, b, g, &track.target, alpha.flatten()));
            }
            let inverses = self.inverses(&additions.iter().map(|(t, b, ..)| [&**t, b]).collect::<Vec<_>>());
            for ((t, b, g, target, alpha), inverse) in additions.into_iter().zip(inverses) {
                *t = self.sum_with(t, &b, target, Given { alpha, inverse });
                self.multiply(g);
            }
        }
        states.into_iter().map(|(.., t)| t).collect()
    }

    /// Multiplies f by another value of this variant.
    pub fn multiply(&mut self, g: Fraction<'a>) {
        if !g.is_one() {
            self.f = self.algebra.step("multiply fractions", (), (self.f, g), |(f, g)| f * g);
        }
    }

    pub(super) fn reciprocal(&self, g: Fraction<'a>) -> Fraction<'a> {
        let variant = self.walk.variant();
        if g.is_one() { g } else { self.algebra.step("reciprocal", variant, g, |g| g.reciprocal(variant)) }
    }

    fn alpha(&self, base: &Multiple<W::Point>, at: &W::Target) -> Option<W::Target> {
        let (staged, r) = (self.walk.staged()?, self.coordinates(base)?);
        Some(self.algebra.step("alpha", self.walk.key(), (r, at.clone()), |(r, at)| staged.alpha(r, at)))
    }
}
