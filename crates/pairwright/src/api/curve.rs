//! A curve, and the ways to make one.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use pairwright_engine::{Backend, Count};
use pairwright_params::generate::{self, Options as SearchOptions};
use pairwright_params::security::{self, Security};
use pairwright_params::{Description, Error, ErrorKind, Result, catalogue, format_polynomial, refuse};

use super::{
    Comparison, CurvePoint, Group, Gt, Item, Language, Pairing, Point, Scalars, TargetGroup, compare, export,
    serde,
};
use super::{EllipticCurve, Field, FieldElement};
use crate::flat::{Core, Format, Suite};
use crate::group::Side;
use crate::math::integer;
use crate::pairing::{Coordinates, Digits, Miller, Options};

/// The kernels that new curves use: those that `PAIRWRIGHT_BACKEND` names, or else the default
/// for this CPU.
pub fn backend() -> Result<Backend> {
    let forced = std::env::var_os("PAIRWRIGHT_BACKEND").filter(|name| !name.is_empty());
    let chosen = match &forced {
        Some(name) => name.to_str().and_then(Backend::named),
        None => Backend::fastest(),
    };
    chosen.ok_or_else(|| {
        let names: Vec<&str> = Backend::supported().map(Backend::name).collect();
        let message = format!(
            "PAIRWRIGHT_BACKEND is {:?}, but the back ends on this CPU are {}",
            forced.unwrap_or_default(),
            names.join(", ")
        );
        Error::new(ErrorKind::Choice, message)
    })
}

/// A pairing-friendly curve. It is immutable, cheap to clone, and usable from any thread.
///
/// Two curves are equal when their field, equation, r and extension agree.
#[derive(Clone)]
pub struct Curve(Arc<Shared>);

struct Shared {
    core: Core,
    /// What [`Curve::to_text`] returns.
    text: OnceLock<String>,
}

impl Curve {
    /// A curve of the catalogue.
    pub fn named(name: &str) -> Result<Self> {
        Self::new(catalogue::get(name)?)
    }

    /// The curve of a curve file or a PBC parameter file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(Description::load(&path)?).map_err(|error| error.at(path.as_ref().display()))
    }

    /// Checks a description, and derives the rest.
    pub fn new(description: Description) -> Result<Self> {
        Self::with_backend(description, backend()?)
    }

    /// Like [`new`](Self::new), on chosen kernels. Elements do not mix across back ends.
    pub fn with_backend(description: Description, backend: Backend) -> Result<Self> {
        Ok(Self(Arc::new(Shared { core: Core::new(description, backend)?, text: OnceLock::new() })))
    }

    /// The curve whose file would have these three keys. [`Description::from_keys`] takes more.
    pub fn define(equation: &str, p: &str, r: &str) -> Result<Self> {
        Self::new(Description::define(equation, p, r)?)
    }

    /// The curve of a named polynomial family at z. For `cyclotomic` and for polynomials of your
    /// own, see [`Family`](crate::Family).
    ///
    /// ```
    /// # use pairwright::Curve;
    /// assert_eq!(Curve::from_family("bn", -2)?.p().to_string(), "373");
    /// # Ok::<(), pairwright::Error>(())
    /// ```
    pub fn from_family(family: &str, z: impl Into<BigInt>) -> Result<Self> {
        Self::new(generate::from_family(family, &z.into(), &SearchOptions::new())?)
    }

    /// Searches one of the [`families`](crate::families) for a curve.
    pub fn generate(family: &str, options: &SearchOptions) -> Result<Self> {
        Self::new(generate::generate(family, options)?)
    }

    /// The inverse of [`to_text`](Self::to_text). The latest few curves are set up only once.
    pub fn from_text(text: &str) -> Result<Self> {
        serde::curve_of_text(text)
    }

    /// A text that determines the curve: its name if it is in the catalogue, or else its file.
    pub fn to_text(&self) -> String {
        self.0.text.get_or_init(|| serde::text_of_curve(self)).clone()
    }

    /// The same curve with no `factors` in its file, for those who must not learn them. Its elements
    /// mix with this curve's.
    pub fn without_factors(&self) -> Result<Self> {
        let mut description = self.core().description.clone();
        description.factors.clear();
        Self::with_backend(description, self.backend())
    }

    /// Writes a curve file that fixes every choice made for this curve.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.description().save(path)
    }

    /// The keys of the file that [`save`](Self::save) writes.
    pub fn description(&self) -> Description {
        let mut description = self.core().description.clone();
        description.optimal = Some(self.core().optimal().clone());
        description
    }

    /// The label in the curve's file.
    pub fn name(&self) -> Option<&str> {
        self.core().description.name.as_deref()
    }

    /// The characteristic.
    pub fn p(&self) -> &BigUint {
        &self.core().description.p
    }

    /// The size of the base field.
    pub fn q(&self) -> &BigUint {
        self.core().setting.q.magnitude()
    }

    /// The order of G1, G2 and GT.
    pub fn r(&self) -> &BigUint {
        &self.core().description.r
    }

    /// The prime factors of r, unless it is composite and the curve's file does not list them.
    pub fn factors(&self) -> Option<&[BigUint]> {
        let Description { r, factors, .. } = &self.core().description;
        if self.core().setting.composite {
            (!factors.is_empty()).then_some(factors)
        } else {
            Some(std::slice::from_ref(r))
        }
    }

    /// The embedding degree.
    pub fn k(&self) -> usize {
        self.core().setting.k
    }

    /// 1 for an elliptic curve, or 2.
    pub fn genus(&self) -> usize {
        self.core().setting.genus
    }

    /// The number of F_q-points of the curve, or in genus 2 of its Jacobian.
    pub fn order(&self) -> &BigUint {
        self.core().setting.order.magnitude()
    }

    /// The monic modulus of F_{q^k} over F_q, constant term first.
    pub fn extension(&self) -> &[BigUint] {
        &self.core().setting.extension
    }

    /// The kernels in use.
    pub fn backend(&self) -> Backend {
        self.core().setting.field().backend()
    }

    /// The first group of points.
    pub fn g1(&self) -> Group {
        self.group(Side::G1)
    }

    /// The second group of points.
    pub fn g2(&self) -> Group {
        self.group(Side::G2)
    }

    /// Either group of points.
    pub fn group(&self, side: Side) -> Group {
        Group { curve: self.clone(), side }
    }

    /// The group of pairing values.
    pub fn gt(&self) -> TargetGroup {
        TargetGroup { curve: self.clone() }
    }

    /// The integers modulo r.
    pub fn zr(&self) -> Scalars {
        Scalars { curve: self.clone() }
    }

    /// The default pairing of P in G1 and Q in G2, or in G1 where a distortion map is known.
    pub fn pair(&self, p: &Point, q: &Point) -> Result<Gt> {
        self.pairing(Options::default())?.pair(p, q)
    }

    /// Plans a pairing, from a [`Kind`](crate::Kind) or from [`Options`].
    pub fn pairing(&self, options: impl Into<Options>) -> Result<Pairing> {
        Ok(Pairing { curve: self.clone(), evaluator: self.core().pairing(options.into())?, card: None })
    }

    /// f_{s,P}(Q) exactly, as k coefficients, where f_{s,P} is the monic function with divisor
    /// s(P) - (\[s\]P) - (s - 1)(O). One of P and Q lies in G1 and the other in G2, in either order.
    ///
    /// s is public, and may be negative, zero or far above r. Variants that are right only up to a
    /// subfield factor are refused.
    pub fn miller_function(
        &self,
        s: &BigInt,
        p: &Point,
        q: &Point,
        miller: Option<Miller>,
        digits: Option<Digits>,
    ) -> Result<Vec<BigUint>> {
        self.owns(p.group().curve())?;
        self.owns(q.group().curve())?;
        let side = p.group().side();
        if q.group().side() == side {
            refuse!(
                Element,
                "a Miller function of a point of {side} is evaluated at one of {}",
                side.other()
            );
        }
        self.core().miller_function(
            s,
            side,
            [&p.working, &q.working],
            Options { miller, digits, ..Options::default() },
        )
    }

    /// Counts and times the pairing of the generators for each valid combination of kind, variant,
    /// digits and coordinates that is `wanted`. Each gets about `patience` to run.
    ///
    /// The rows are measured as the iterator yields them. There may be a thousand.
    pub fn compare(
        &self,
        wanted: impl Fn(&Options) -> bool,
        patience: Duration,
    ) -> Result<impl ExactSizeIterator<Item = Result<Comparison>>> {
        compare::rows(self, wanted, patience)
    }

    /// F_{q^k} with its generator `w`, as a field for any arithmetic. If q is not prime, `t` generates F_q.
    pub fn field(&self) -> Result<Field> {
        let extend = |field: Field, (modulus, letter): (&[BigUint], char)| {
            let modulus = modulus.iter().map(|c| field.0.number(std::slice::from_ref(c))).collect();
            field.0.extend(modulus, Some(letter)).map(Field)
        };
        let base = self.core().description.base.as_deref().map(|base| (base, 't'));
        let prime = Field::with_backend(self.p().clone(), self.backend())?;
        base.into_iter().chain([(self.extension(), 'w')]).try_fold(prime, extend)
    }

    /// The same curve over its [`field`](Self::field), with all its points. It must have genus 1.
    pub fn elliptic_curve(&self) -> Result<EllipticCurve> {
        let (field, Description { h, f, .. }) = (self.field()?, &self.core().description);
        if self.genus() != 1 {
            refuse!(Choice, "{self} has genus 2, so it is not an elliptic curve");
        }
        let a = [h.get(1), f.get(2), h.first(), f.get(1), f.first()];
        EllipticCurve::new(&field, &a.map(|c| FieldElement(field.0.number(c.cloned().as_slice()))))
    }

    /// The point with these coordinates, on a curve of genus 2.
    pub fn point(&self, x: &BigUint, y: &BigUint) -> Result<CurvePoint> {
        if self.genus() == 1 {
            refuse!(Choice, "this is an elliptic curve, whose points come from `g1.point` and `g2.point`");
        }
        let coordinates = [x.clone(), y.clone()];
        Ok(CurvePoint {
            curve: self.clone(),
            normal: self.core().jacobian()?.single_point(&coordinates)?,
            coordinates,
        })
    }

    /// A single point from a message, for identity-based encryption as in section 4.4 of Ó hÉigeartaigh
    /// and Scott (OS06). No cofactor is cleared. The time depends on the message.
    ///
    /// The domain separation tag `dst` names the protocol and the purpose, and must not be empty.
    pub fn hash_to_point<'a>(&self, message: impl Into<Item<'a>>, dst: &[u8]) -> Result<CurvePoint> {
        let (jacobian, (message, dst)) = (self.core().jacobian()?, message.into().framed(dst)?);
        let (x, y) = Suite::default().first_candidate(self.core(), &message, &dst, 1, |x, signs| {
            Some((integer(&x), jacobian.ordinate(&integer(&x), usize::from(signs % 2))?))
        })?;
        self.point(&x, &y)
    }

    /// What doubling a divisor of G1 costs in genus 2, and then adding an affine one to it, each with
    /// its line.
    pub fn divisor_costs(&self, coordinates: Coordinates) -> Result<[Count; 2]> {
        self.core().jacobian()?.step_costs(coordinates)
    }

    /// What reads its field elements from text, for Python and the command line.
    #[doc(hidden)]
    pub fn notation(&self) -> pairwright_params::Notation {
        pairwright_params::Notation::new(self.p(), self.core().description.base.as_deref())
    }

    /// The format that `None` stands for.
    pub fn default_format(&self) -> Format {
        Format::default_on(self.core())
    }

    /// An estimate of the cost of the best known classical attacks.
    pub fn security(&self) -> Security {
        security::estimate(&self.core().description, self.q(), self.k(), self.order())
    }

    /// A script that defines the same fields, curve and generators, and checks this library's Tate
    /// pairing of the generators, or the Weil pairing where that is degenerate.
    pub fn export(&self, language: Language) -> Result<String> {
        export::script(self, language)
    }

    /// What was given and derived, as labels and texts.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let sized = |n: &BigUint| format!("{n} ({} bits)", n.bits());
        let mut facts = vec![
            ("equation", self.core().description.equation()),
            ("q", sized(self.q())),
            ("r", sized(self.r())),
            ("order", self.order().to_string()),
            ("cofactor", (self.order() / self.r()).to_string()),
            ("k", self.k().to_string()),
            ("extension", format_polynomial(self.extension(), "w", self.p())),
            ("tower", self.core().setting.explain_tower()),
        ];
        facts.extend(
            self.core().setting.family().map(|seed| ("family", format!("{}, z = {}", seed.family, seed.z))),
        );
        facts.extend(self.core().variety.facts());
        facts.extend(self.core().distortion_map().ok().map(|map| ("distortion map", map.formula.to_owned())));
        facts.push(("back end", self.backend().name().to_owned()));
        facts
    }

    pub(crate) fn core(&self) -> &Core {
        &self.0.core
    }

    /// Refuses an element of another curve.
    #[inline]
    pub(super) fn owns(&self, other: &Self) -> Result<()> {
        if Arc::ptr_eq(&self.0, &other.0) { Ok(()) } else { self.check_same(other) }
    }

    fn check_same(&self, other: &Self) -> Result<()> {
        if self != other {
            refuse!(Element, "the elements belong to two different curves, {self} and {other}");
        }
        if self.backend() != other.backend() {
            refuse!(Element, "the elements belong to two different back ends");
        }
        Ok(())
    }

    fn identity(&self) -> impl Eq + std::hash::Hash {
        let Description { p, base, h, f, r, extension, .. } = &self.core().description;
        (p, base, h, f, r, extension)
    }
}

impl PartialEq for Curve {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.identity() == other.identity()
    }
}

impl Eq for Curve {}

impl std::hash::Hash for Curve {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl std::fmt::Display for Curve {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(
                f,
                "{} over a field of {} bits, k = {}",
                self.core().description.equation(),
                self.q().bits(),
                self.k()
            ),
        }
    }
}

impl std::fmt::Debug for Curve {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Curve({self})")
    }
}
