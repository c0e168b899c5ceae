//! Distortion maps, which let a pairing take both of its arguments from G1.

use num_bigint::BigUint;
use pairwright_params::{Result, refuse};

use crate::algebra::Coefficients;
use crate::setup::Setting;
use crate::variety::{Side, Stored};
use crate::{Pairing, Point};

/// A map psi that takes G1 out of itself, with its constants chosen.
pub(crate) trait Distortion: Send + Sync {
    /// The component in G2 of psi(E), for E in G1 other than the identity. Both are working forms.
    fn apply(&self, e: &[u64]) -> Stored;

    /// Its constants, in the order of a curve file.
    fn constants(&self) -> &[Constant];

    /// psi(x, y), in terms of those.
    fn formula(&self) -> &'static str;
}

/// A constant of a distortion map, and its value in the tower.
#[derive(Clone)]
pub(crate) struct Constant {
    pub name: &'static str,
    pub value: Coefficients,
}

/// Chooses the constants of a map one after another: the given ones, or those of the fixed rule.
pub(crate) struct Constants<'a> {
    setting: &'a Setting,
    names: &'static [&'static str],
    given: Option<&'a [Coefficients]>,
    chosen: Vec<Constant>,
}

impl<'a> Constants<'a> {
    pub fn new(
        setting: &'a Setting,
        names: &'static [&'static str],
        given: Option<&'a [Coefficients]>,
    ) -> Result<Self> {
        if let Some(given) = given.filter(|given| given.len() != names.len()) {
            let (count, names) = (given.len(), names.join(", "));
            refuse!(
                Choice,
                "the constants of this curve's distortion map are [{names}], but the list has {count}"
            );
        }
        Ok(Self { setting, names, given, chosen: Vec::new() })
    }

    /// The next constant, from all roots of its `equation` in the tower. The fixed rule takes the
    /// root whose coefficients in the user's basis are the digits of the least integer in base q.
    pub fn choose(&mut self, equation: &str, roots: &[Coefficients]) -> Result<Coefficients> {
        let (setting, name) = (self.setting, self.names[self.chosen.len()]);
        let root = match self.given.map(|given| &given[self.chosen.len()]) {
            Some(given) => {
                let given = setting.export(&setting.import(name, given)?);
                roots.iter().find(|root| setting.export(root) == given)
            }
            None => {
                roots.iter().min_by_key(|root| setting.export(root).into_iter().rev().collect::<Vec<_>>())
            }
        };
        let Some(value) = root.cloned() else {
            refuse!(Choice, "the distortion map's constant {name} must satisfy {equation}")
        };
        self.chosen.push(Constant { name, value: value.clone() });
        Ok(value)
    }

    pub fn finish(self) -> Vec<Constant> {
        self.chosen
    }
}

impl Pairing {
    /// The element of G2 that stands for `e` in G1 as a second argument: psi(e) for the distortion
    /// map psi, or its component in G2 where psi(e) lies outside.
    pub fn distort(&self, e: &Point) -> Result<Point> {
        self.curve.owns(e.group().curve())?;
        if e.group().side() != Side::G1 {
            refuse!(Element, "the distortion map takes an element of G1, not one of G2");
        }
        let (map, g2) = (self.distortion_map()?, self.curve.g2());
        Ok(if e.is_identity() { g2.identity() } else { g2.wrap(map.apply(&e.working)) })
    }

    /// The names and values of the distortion map's constants, in the basis of the curve's
    /// `extension` and in the order that [`Options::distortion`](crate::Options::distortion) takes.
    pub fn distortion(&self) -> Result<Vec<(&'static str, Vec<BigUint>)>> {
        let exported = |constant: &Constant| (constant.name, self.curve.0.setting.export(&constant.value));
        Ok(self.distortion_map()?.constants().iter().map(exported).collect())
    }

    /// The map with the constants of the options, or else the curve's own.
    pub(crate) fn distortion_map(&self) -> Result<&dyn Distortion> {
        self.plan.distortion.as_deref().map_or_else(|| self.curve.distortion_map(), Ok)
    }
}
