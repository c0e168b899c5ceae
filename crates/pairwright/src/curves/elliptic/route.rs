//! Computes a pairing by a cheaper function than the one that defines it.
//!
//! All pairings with their loops over G2 are powers of one another. So the loops of the family's own
//! relation serve for any of them, and the final exponent makes up the difference.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::Elliptic;
use super::endomorphisms::automorphism;
use crate::field::Setting;
use crate::group::Side;
use crate::math::{Algebraic, Cyclotomic, length, primitive};
use crate::pairing::{Definition, Kind, Kinds, Loops, Options, Shortcut, Stages};

/// How many forms of the relation are estimated.
const FORMS: usize = 3;

impl Elliptic {
    /// The same pairing by the cheapest function. The kinds that papers compare keep their own loops, unless
    /// a power of them is asked for.
    pub(super) fn reroute(&self, definition: Definition, options: &Options) -> Definition {
        let is_free = options.kind == Kind::Optimal || options.parameters.contains_key("power");
        if !is_free || definition.side != Side::G2 || !definition.is_reduced() || options.kind == Kind::RAte {
            return definition;
        }
        let Some(route) = self.route.get_or_init(|| self.routes().into_iter().min_by_key(|d| self.price(d)))
        else {
            return definition;
        };
        // A small gain would not repay the power that may follow.
        if 20 * self.price(route) > 19 * self.price(&definition) {
            return definition;
        }
        let (eigenvalues, Setting { r, k, .. }) = (self.eigenvalues(Side::G2), &*self.setting);
        let power = |d: &Definition| eigenvalues.tate_power(&d.vector).expect("it is bilinear");
        let wanted = power(&definition);
        let route = if options.convention.is_none() {
            Some(route.clone())
        } else {
            // Miller values may pass between us and that library, so the final exponent must stay the library's.
            let ring = Cyclotomic::new(*k);
            (0..*k).map(|i| turned(route, &ring, i)).find(|route| power(route) == wanted)
        };
        let Some(route) = route else { return definition };
        let multiple =
            &definition.multiple * wanted * power(&route).modinv(r).expect("it is not degenerate") % r;
        Definition { vector: route.vector, stages: route.stages, multiple, ..definition }
    }

    /// The kinds whose loops are estimated to be nearly the cheapest.
    pub(super) fn shortlist(&self, define: &dyn Fn(&Options) -> Option<Definition>) -> Vec<Kind> {
        let mut kinds = vec![Kind::Optimal, Kind::Tate, Kind::Ate, Kind::AteI, Kind::TwistedAte];
        // Their searches are slow for a large k, where a family's relation is at least as short.
        if self.setting.k <= 8 || self.setting.relation().is_none() {
            kinds.extend([Kind::RAte, Kind::TwistedRAte]);
        }
        let price = |kind: Kind| {
            let options = Options::from(kind).parameter("power", 1);
            Some((self.price(&self.reroute(define(&options)?, &options)), kind))
        };
        let mut prices: Vec<_> = kinds.into_iter().filter_map(price).collect();
        prices.sort_by_key(|(price, _)| *price);
        prices.dedup_by_key(|(price, _)| *price);
        // No estimate covers Scott's loop.
        let is_close = |(price, kind): &&(usize, Kind)| {
            2 * price <= 3 * prices[0].0 || *kind == Kind::Tate && self.setting.k <= 4
        };
        prices.iter().filter(is_close).map(|(_, kind)| *kind).collect()
    }

    fn price(&self, definition: &Definition) -> usize {
        let loops = Loops::new(&self.setting, self, definition, definition.side, &Options::default());
        loops.map_or(usize::MAX / 32, |loops| loops.estimate)
    }

    /// The functions that the family's relation gives, in stages and, where it is linear in z, as a plain vector.
    fn routes(&self) -> Vec<Definition> {
        let (Some(seed), Some(relation)) = (self.setting.seed(), self.setting.relation()) else {
            return Vec::new();
        };
        let (ring, shortcut) = (Cyclotomic::new(self.setting.k), self.shortcut(&seed.z));
        // A leading coefficient other than 1 may share a factor 1 + pi^i with all the others.
        let is_monic = relation[relation.len() - 1][0].is_one();
        let factor = |i: usize| {
            let mut factor = ring.monomial(u8::from(i > 0), i);
            factor[0] += 1;
            factor
        };
        let form = |factor: Algebraic| {
            let rows = primitive(relation.iter().map(|row| ring.multiply(row, &factor)).collect());
            rows.iter().map(|row| ring.sparse(row)).collect::<Vec<_>>()
        };
        let mut forms: Vec<_> = (0..if is_monic { 1 } else { ring.k }).map(factor).map(form).collect();
        forms[1..].sort_by_cached_key(|rows| length(&rows.concat()));
        forms.retain(|rows| !rows.iter().flatten().all(Zero::is_zero));

        let mut routes = Vec::new();
        for rows in forms.into_iter().take(FORMS) {
            let stages =
                Stages { z: seed.z.clone(), shortcut: shortcut.clone().filter(|_| rows.len() > 2), rows };
            let plain = Definition::reduced(Side::G2, stages.vector(), "");
            if self.eigenvalues(Side::G2).is_usable(&plain.vector) {
                routes.extend([plain.clone(), Definition { stages: Some(stages), ..plain }]);
            }
        }
        routes
    }

    /// [z] on G2 as a power of Frobenius after an automorphism, if it is one.
    fn shortcut(&self, z: &BigInt) -> Option<Shortcut> {
        let Setting { q, r, k, .. } = &*self.setting;
        // Minus sigma generates the automorphisms.
        let (lambda, zeta) = automorphism(&self.setting, &self.groups[1].model)?;
        let mut pairs = (1..6u32).flat_map(|m| (0..*k).map(move |power| (m, power)));
        let (m, power) = pairs
            .find(|&(m, power)| (q.modpow(&power.into(), r) * (-&lambda).pow(m) - z).is_multiple_of(r))?;
        Some(Shortcut { power, zeta: (q.magnitude() - zeta).modpow(&m.into(), q.magnitude()) })
    }
}

/// The route times pi^power, whose pairing is the q^power-th power of the route's.
fn turned(route: &Definition, ring: &Cyclotomic, power: usize) -> Definition {
    let turn = |x: &Algebraic| ring.sparse(&ring.multiply(x, &ring.monomial(1, power)));
    let stages =
        route.stages.as_ref().map(|s| Stages { rows: s.rows.iter().map(turn).collect(), ..s.clone() });
    let vector = stages.as_ref().map_or_else(|| turn(&route.vector), Stages::vector);
    Definition { vector, stages, ..route.clone() }
}
