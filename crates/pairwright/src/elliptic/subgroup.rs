//! G1 and G2 on an elliptic curve: projective points to work with, affine ones as the normal form.

use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};
use pairwright_engine::Routine;
use pairwright_kernels::secrets::reveal;
use pairwright_params::{Result, TwistFrame, refuse};

use super::frame::Frame;
use super::law::GroupLaw;
use super::map::Hashing;
use super::model::{Model, ShortForm};
use super::twist::trace;
use super::wire::Codec;
use crate::algebra::{Coefficients, El, is_zero, resized, unit_vector};
use crate::chain::{Chain, Costs, Law, least_residue};
use crate::encoding::Wire;
use crate::group::SecretMultiple;
use crate::setup::Setting;
use crate::variety::{Points, Side, Stored};

pub(super) struct Subgroup {
    pub setting: Arc<Setting>,
    pub model: Model,
    pub short: ShortForm,
    pub codec: Codec,
    pub hashing: Hashing,
    frame: OnceLock<Frame>,
    add: OnceLock<Routine>,
    negate: OnceLock<Routine>,
    affine: OnceLock<Routine>,
    multiply: OnceLock<SecretMultiple>,
    membership: OnceLock<Routine>,
    pub clearing: OnceLock<Routine>,
}

impl Subgroup {
    pub fn new(
        setting: &Arc<Setting>,
        short: &ShortForm,
        model: Model,
        frame: Option<&TwistFrame>,
    ) -> Result<Self> {
        let frame = frame
            .map(|given| Frame::given(setting, &model, given).map_err(|error| error.at("twist")))
            .transpose()?;
        let (add, negate, affine, multiply, membership) = Default::default();
        let frame = frame.map_or_else(OnceLock::new, OnceLock::from);
        Ok(Self {
            setting: setting.clone(),
            model,
            short: short.clone(),
            codec: Codec::default(),
            hashing: Hashing::default(),
            frame,
            add,
            negate,
            affine,
            multiply,
            membership,
            clearing: OnceLock::new(),
        })
    }

    pub fn frame(&self) -> &Frame {
        self.frame.get_or_init(|| Frame::derived(&self.setting, &self.model))
    }

    pub fn record(&self, formula: impl for<'a> FnOnce(GroupLaw<'a, '_>) -> Vec<El<'a>>) -> Routine {
        self.setting.tower.record(|algebra| formula(GroupLaw { algebra, model: &self.model }))
    }

    /// The working form of an affine point of the model.
    pub fn working(&self, x: &[BigUint], y: &[BigUint]) -> Stored {
        self.setting.field().encode(&[x, y, &unit_vector(0, x.len())].concat())
    }

    /// Whether a projective point is O. The (0 : 0 : 0) of an exceptional sum is not.
    pub fn is_identity(&self, point: &[u64]) -> bool {
        let (field, length) = (self.setting.field(), point.len() / 3);
        reveal(field.is_zero(&point[2 * length..]) & !field.is_zero(&point[length..2 * length]))
    }

    /// Checks a point whose coordinates on the model may lie anywhere in the tower.
    fn checked(&self, [x, y]: [Coefficients; 2]) -> Result<Stored> {
        let (side, degree) = (self.model.side, self.model.degree());
        if !is_zero(&self.setting.tower.fold([&x, &y], |[x, y]| y.square() - self.model.right_side(x))) {
            refuse!(Element, "the point is not on the curve");
        }
        let Some((x, y)) = resized(&x, degree).zip(resized(&y, degree)) else {
            refuse!(Element, "the point is on the curve but not in the subgroup {side}");
        };
        let point = self.working(&x, &y);
        if !self.is_member(&point) {
            refuse!(Element, "the point is on the curve but not in the subgroup {side}");
        }
        Ok(point)
    }

    /// Whether a point of the model lies in the group.
    pub fn is_member(&self, point: &[u64]) -> bool {
        let tests = self.membership.get_or_init(|| self.record_membership()).run(&[point]);
        tests.chunks(point.len()).all(|test| self.is_identity(test))
    }

    /// Points that are all O just when the input lies in the group: [r]P, and where the model holds
    /// G1 as well as G2, [q]P - pi(P).
    fn record_membership(&self) -> Routine {
        let mut chain = Chain::new(Costs::CURVE);
        let mut tests = vec![chain.multiple(Chain::START, &self.setting.r)];
        if self.model.side == Side::G2 && self.model.twist.degree == 1 {
            let q = least_residue(&(trace(&self.setting) - 1), &self.setting.r);
            tests.push(chain.combine(Chain::START, &[q, BigInt::from(-1)]));
        }
        self.record(|law| {
            let point = law.input();
            tests.iter().flat_map(|&test| law.output(chain.run(test, &law, point))).collect()
        })
    }

    fn affine_coordinates(&self, normal: &[u64]) -> [Coefficients; 2] {
        let (x, y) = normal.split_at(normal.len() / 2);
        [x, y].map(|c| self.setting.field().decode(c))
    }

    fn map(
        &self,
        [x, y]: [Coefficients; 2],
        map: impl for<'a> Fn([El<'a>; 2]) -> [El<'a>; 2],
    ) -> [Coefficients; 2] {
        [0, 1].map(|i| self.setting.tower.fold([&x, &y], |point| map(point)[i]))
    }
}

impl Points for Subgroup {
    fn identity(&self) -> Stored {
        self.setting.field().encode(&unit_vector(self.model.degree(), 3 * self.model.degree()))
    }

    fn generator(&self) -> Result<Stored> {
        self.find_generator()
    }

    fn add(&self, a: &[u64], b: &[u64]) -> Stored {
        self.add.get_or_init(|| self.record(|law| law.output(law.add(law.input(), law.input())))).run(&[a, b])
    }

    fn negate(&self, a: &[u64]) -> Stored {
        self.negate.get_or_init(|| self.record(|law| law.output(law.negate(law.input())))).run(&[a])
    }

    fn multiply(&self, a: &[u64], n: &[u64]) -> Stored {
        let multiply = self.multiply.get_or_init(|| {
            let bits = self.setting.r.bits();
            SecretMultiple {
                routine: self
                    .record(|law| law.output(SecretMultiple::record(law.algebra, &law, law.input(), bits))),
                bits,
            }
        });
        multiply.run(a, n)
    }

    fn normal(&self, a: &[u64]) -> Option<Stored> {
        let affine = self.affine.get_or_init(|| {
            self.record(|law| {
                let [x, y, z] = law.input();
                let inverse = z.invert();
                vec![x * inverse, y * inverse]
            })
        });
        (!self.is_identity(a)).then(|| affine.run(&[a]))
    }

    fn wire(&self) -> Option<&dyn Wire> {
        Some(self)
    }

    fn shape(&self) -> Vec<usize> {
        vec![self.model.degree(); 2]
    }

    fn coordinates(&self, normal: &[u64]) -> Vec<Coefficients> {
        let point =
            self.map(self.affine_coordinates(normal), |point| self.short.leave(self.model.untwist(point)));
        point.map(|c| if self.model.side == Side::G1 { c } else { self.setting.export(&c) }).to_vec()
    }

    fn element(&self, coordinates: &[Coefficients]) -> Result<Stored> {
        let [x, y] = coordinates else {
            refuse!(Element, "a point of an elliptic curve has two coordinates, x and y")
        };
        let import = |what, c: &[BigUint]| match self.model.side {
            Side::G1 => self.setting.check_coefficients(what, c, 1).map(|()| c.to_vec()),
            Side::G2 => self.setting.import(what, c),
        };
        self.checked(
            self.map([import("x", x)?, import("y", y)?], |point| self.model.twist(self.short.enter(point))),
        )
    }

    fn twist_coordinates(&self, normal: &[u64]) -> Result<Vec<Coefficients>> {
        Ok(self.frame().leave(&self.setting, self.affine_coordinates(normal)).to_vec())
    }

    fn twist_element(&self, coordinates: &[Coefficients]) -> Result<Stored> {
        let [x, y] = coordinates else {
            refuse!(Element, "a point of an elliptic curve has two coordinates, x and y")
        };
        self.setting.check_coefficients("x", x, self.model.degree())?;
        self.setting.check_coefficients("y", y, self.model.degree())?;
        self.checked(self.frame().enter(&self.setting, [x, y]))
    }
}
