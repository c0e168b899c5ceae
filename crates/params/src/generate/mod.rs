//! Searches for pairing-friendly curves.
//!
//! ```
//! use pairwright_params::generate::{Options, generate};
//!
//! let curve = generate("cocks-pinch", &Options::new().r_bits(160).k(7).seed(1))?;
//! assert_eq!(curve.r.bits(), 160);
//! # Ok::<(), pairwright_params::Error>(())
//! ```

mod cm;
mod cocks_pinch;
mod lifts;
mod options;
mod pell;
mod search;
mod seeds;
mod sizes;
mod sparse;
mod supersingular;

use num_bigint::BigInt;

pub use options::{Options, Progress};
use search::Search;

use crate::family::{Family, check_degree, squarefree};
use crate::integers::is_prime;
use crate::{Description, Result, refuse};

/// The constructions that have no polynomials.
const METHODS: [&str; 4] = ["cocks-pinch", "supersingular", "genus2", "composite"];

/// The names that [`generate`] takes.
pub fn families() -> impl Iterator<Item = &'static str> {
    Family::names().chain(["cyclotomic"]).chain(METHODS)
}

/// Searches the named family for a curve.
pub fn generate(family: &str, options: &Options) -> Result<Description> {
    let name = &*canonical(family);
    let check = |k, extra: &[&str]| options.check(name, k, &[&["r_bits", "security"], extra].concat());
    Search::run(options, |search| {
        let curve = match name {
            "cocks-pinch" => {
                let (k, d) = (degree(name, options)?, squarefree(options.d.unwrap_or(3))?);
                check(k, &["D", "p_bits", "two_adicity"])?;
                cm::check_reach(d)?;
                cocks_pinch::find(search, k, d)?.describe(search)
            }
            "supersingular" => {
                check(2, &["p_bits", "two_adicity"]).and_then(|()| supersingular::elliptic(search))
            }
            "genus2" => check(4, &["p_bits", "two_adicity"]).and_then(|()| supersingular::genus2(search)),
            "composite" => check(2, &["primes"]).and_then(|()| supersingular::composite(search)),
            _ => return polynomials(name, options)?.search(search),
        };
        curve.map(|curve| named(name, curve))
    })
}

/// The named family's curve at z. `cyclotomic` takes its k and D from the options.
pub fn from_family(family: &str, z: &BigInt, options: &Options) -> Result<Description> {
    polynomials(&canonical(family), options)?.curve(z, options)
}

impl Family {
    /// Searches this family for a curve.
    pub fn generate(&self, options: &Options) -> Result<Description> {
        Search::run(options, |search| self.search(search))
    }

    /// This family's curve at z.
    pub fn curve(&self, z: &BigInt, options: &Options) -> Result<Description> {
        let name = self.name();
        options.check(name, self.k(), &["D"])?;
        if z.bits() > options::MAX_BITS {
            refuse!(Limit, "z exceeds the limit of {} bits", options::MAX_BITS);
        }
        sizes::check_field(self.p().near(z).bits(), self.k())?;
        for (letter, f) in [("t", self.t()), ("p", self.p()), ("r", self.r())] {
            let Some(value) = f.at(z) else {
                refuse!(Curve, "z = {z} gives no {name} curve: {letter}(z) = {f} is not an integer");
            };
            if letter != "t" && !value.to_biguint().is_some_and(|value| is_prime(&value)) {
                refuse!(Curve, "z = {z} gives no {name} curve: {letter}(z) = {value} is not prime");
            }
        }
        let d = match (self.discriminant(), self.norm().near(z).to_biguint()) {
            (Some(d), _) => d,
            (None, Some(norm)) if norm.bits() > 0 => pell::discriminant(&norm, options.d)?,
            _ => refuse!(Curve, "z = {z} gives no {name} curve: t(z) is outside Hasse's bound"),
        };
        self.check_discriminant(d, options)?;
        let Some(curve) = seeds::candidate(self, z, d) else {
            refuse!(Curve, "z = {z} is too small to give an ordinary curve with p > 3 and k = {}", self.k());
        };
        Search::run(options, |search| curve.describe(search)).map(|curve| named(name, curve))
    }

    fn search(&self, search: &Search) -> Result<Description> {
        let allowed = ["r_bits", "security", "two_adicity", "D", "max_D"];
        let allowed = if self.discriminant().is_some() { &allowed[..4] } else { &allowed };
        search.options.check(self.name(), self.k(), allowed)?;
        let curve = match self.discriminant() {
            Some(d) => self.check_discriminant(d, search.options).and_then(|()| seeds::find(search, self, d)),
            None => pell::find(search, self),
        };
        Ok(named(self.name(), curve?.describe(search)?))
    }

    fn check_discriminant(&self, d: u64, options: &Options) -> Result<()> {
        if options.d.map(squarefree).transpose()?.is_some_and(|given| given != d) {
            refuse!(Curve, "this {} curve has D = {d}; cocks-pinch takes any D", self.name());
        }
        cm::check_reach(d)
    }
}

fn canonical(name: &str) -> String {
    name.trim().to_lowercase().replace('_', "-")
}

fn degree(name: &str, options: &Options) -> Result<usize> {
    let Some(k) = options.k else { refuse!(Choice, "{name} needs the embedding degree k") };
    check_degree(k).map(|()| k)
}

fn polynomials(name: &str, options: &Options) -> Result<Family> {
    match Family::named(name) {
        Some(family) => Ok(family),
        None if name == "cyclotomic" => Family::cyclotomic(degree(name, options)?, options.d),
        None if METHODS.contains(&name) => {
            refuse!(Choice, "{name} curves have no seed z; generate one instead")
        }
        None => {
            let names: Vec<_> = families().collect();
            refuse!(Choice, "there is no family `{name:.40}`; the families are {}", names.join(", "))
        }
    }
}

/// Labels the curve with its family and the length of p, as the literature does.
fn named(family: &str, curve: Description) -> Description {
    Description { name: Some(format!("{family}-{}", curve.p.bits())), ..curve }
}
