//! Algorithm 2 of Boxall, El Mrabet, Laguillaumie and Le, *A variant of Miller's formula and algorithm*.
//!
//! Their lemma 2, f_{s+t} = 1 / (f_{-s} f_{-t} l_{-s,-t}), has no vertical line. So the loop alternates
//! between f_s (delta = 0) and 1/f_{-s} = f_s v_{[s]P} (delta = 1), and a step takes one line alone.
//!
//! | line | delta | step | f/g is multiplied by |
//! | --- | --- | --- | --- |
//! | 1 | 0 to 1 | doubling | l_{T,T} |
//! | 2 | 1 to 0 | addition | 1 / l'_{-T,-P}, where l' = l/v_P = alpha + lambda |
//! | 3 | 1 to 0 | doubling | 1 / l_{-T,-T} |
//! | 4 | 0 to 1 | addition | l_{T,P} |
//!
//! The paper picks the first delta so that the last is 0. Here the first is 0, and a last 1 costs the
//! same one vertical; that also serves signed digits and loops that pass through O.

use super::classic::Classic;
use super::variant::{Factor, Variant};
use crate::pairing::Fraction;

pub(super) struct Boxall;

impl Variant for Boxall {
    fn update<'a>(&self, f: Fraction<'a>, g: Fraction<'a>) -> Fraction<'a> {
        Classic.update(f, g)
    }

    fn factor(&self, delta: bool) -> Factor {
        if delta { Factor::OppositeLine } else { Factor::Line }
    }
}
