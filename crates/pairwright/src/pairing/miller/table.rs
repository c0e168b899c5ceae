//! The multiples [d]R and functions f_{d,R} that the digits d of a track stand for.
//!
//! Ezzouak, El Amrani and Azizi's loops print neither f_{-1} nor f_d. Without them only the plain NAF
//! is right, and only for even k under the final exponent.

use rustc_hash::FxHashMap;

use super::{Driver, Multiple, Track, Walk};
use crate::pairing::Fraction;

pub(super) type Entry<'a, W> = (Fraction<'a>, Multiple<<W as Walk<'a>>::Point>);

/// Entries are made when a digit first needs them.
pub(super) struct Table<'a, 't, W: Walk<'a>> {
    target: &'t W::Target,
    entries: FxHashMap<i32, Entry<'a, W>>,
    /// Those whose vertical line was paid, or taken back.
    converted: FxHashMap<i32, Entry<'a, W>>,
}

impl<'a, 't, W: Walk<'a>> Table<'a, 't, W> {
    /// `f` is the function of the track's base.
    pub fn new(track: &'t Track<'a, W>, f: Fraction<'a>) -> Self {
        let entries = [(1, (f, track.base.clone()))].into_iter().collect();
        Self { target: &track.target, entries, converted: FxHashMap::default() }
    }

    /// The entry of a digit, which may owe its vertical.
    pub fn entry(&mut self, driver: &Driver<'a, '_, W>, digit: i32) -> Entry<'a, W> {
        if let Some(entry) = self.entries.get(&digit) {
            return entry.clone();
        }
        let entry = if digit < 0 {
            // 1/f_d = f_{-d} v_{[d]R}.
            let (f, a) = self.entry(driver, -digit);
            let (scalar, point) = (-a.scalar, a.point.map(|point| driver.walk.negate(point)));
            (driver.reciprocal(f), Multiple { scalar, point, owes: !a.owes, ..a })
        } else {
            let last = if digit == 2 { 1 } else { 2 };
            let (f, a) = self.entry(driver, digit - last);
            let (g, b) = self.entry_that(a.owes, driver, last);
            let mut driver = driver.with(f);
            driver.multiply(g);
            let sum = driver.sum(&a, &b, self.target);
            (driver.f, sum)
        };
        self.entries.entry(digit).or_insert(entry).clone()
    }

    /// The entry of a digit that `owes` its vertical, or that does not.
    pub fn entry_that(&mut self, owes: bool, driver: &Driver<'a, '_, W>, digit: i32) -> Entry<'a, W> {
        let (f, a) = self.entry(driver, digit);
        if a.owes == owes {
            return (f, a);
        }
        let convert = || {
            let mut driver = driver.with(f);
            let a = driver.convert(&a, owes, self.target);
            (driver.f, a)
        };
        self.converted.entry(digit).or_insert_with(convert).clone()
    }
}
