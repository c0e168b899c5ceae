//! The constant-time arithmetic of every group whose formulas have no exceptional cases.

use std::sync::OnceLock;

use num_bigint::BigInt;
use pairwright_engine::Routine;
use pairwright_kernels::secrets::reveal;

use super::comb::Comb;
use super::short;
use super::split::Splitter;
use super::{Arithmetic, Table, Working, in_form, run, run_with_digits, words};
use crate::field::{Algebra, Bundle, El, Setting};
use crate::math::{Costs, Law, Relations, cyclotomic_polynomial};

/// More endomorphisms than this save next to nothing, and their lattice takes long to reduce.
pub(crate) const MAX_MAPS: usize = 8;

/// A group of order r with complete formulas, and with cheap endomorphisms.
pub(crate) trait CompleteLaw: Send + Sync {
    fn setting(&self) -> &Setting;

    fn routines(&self) -> &Routines;

    /// The degrees of the field elements that make up a working form.
    fn degrees(&self) -> Vec<usize>;

    fn costs(&self) -> Costs;

    /// The integers by which the endomorphisms multiply, in the order in which the law numbers them.
    /// The first is 1.
    fn eigenvalues(&self) -> Vec<BigInt>;

    fn law<'a>(&self, algebra: &'a Algebra<'a>) -> impl Law<'a, Element: Bundle<'a>>;

    /// Field elements that are all zero just when two working forms stand for the same element.
    fn differences<'a>(a: &[El<'a>], b: &[El<'a>]) -> Vec<El<'a>>;

    /// Whether equal elements have the same field elements as their working forms.
    const IS_UNIQUE: bool = false;

    /// The lattice of the combinations of the endomorphisms that kill the group.
    fn relations(&self) -> &Relations {
        self.routines().relations.get_or_init(|| Relations::among(&self.eigenvalues(), &self.setting().r))
    }
}

/// The eigenvalues of the independent powers of Frobenius on G2 and GT. Galbraith and Scott (GS08).
pub(crate) fn powers_of_q(setting: &Setting) -> Vec<BigInt> {
    let count = (cyclotomic_polynomial(setting.k).len() - 1).min(MAX_MAPS);
    std::iter::successors(Some(1.into()), |power| Some(power * &setting.q % &setting.r)).take(count).collect()
}

/// What is derived from a [`CompleteLaw`], each part on first use.
#[derive(Default)]
pub(crate) struct Routines {
    identity: OnceLock<Vec<Working>>,
    add: OnceLock<Routine>,
    double: OnceLock<Routine>,
    negate: OnceLock<Routine>,
    differences: OnceLock<Routine>,
    relations: OnceLock<Relations>,
    splitter: OnceLock<Splitter>,
    images: OnceLock<Routine>,
    multiply: OnceLock<(Comb, Routine)>,
    /// For public scalars of one limb, of two, and so on.
    short: [OnceLock<Routine>; short::MAX_LIMBS],
    /// For a fixed base: the comb, the routine that makes the table, and the one that uses it.
    fixed: OnceLock<(Comb, Routine, Routine)>,
}

impl<G: CompleteLaw> Arithmetic for G {
    fn identity(&self) -> &[Working] {
        self.routines().identity.get_or_init(|| {
            let algebra = &Algebra::on_constants(&self.setting().tower);
            let identity = output(self, self.law(algebra).identity());
            in_form(self.setting().field().encode(&El::values(&identity)))
        })
    }

    fn add(&self, a: &[Working], b: &[Working]) -> Vec<Working> {
        let add = self.setting().tower.record_once(&self.routines().add, |algebra| {
            output(self, self.law(algebra).add(input(self, algebra), input(self, algebra)))
        });
        run(add, [a, b])
    }

    fn times_radix(&self, a: &[Working]) -> Vec<Working> {
        let double = self.setting().tower.record_once(&self.routines().double, |algebra| {
            output(self, self.law(algebra).double(input(self, algebra)))
        });
        run(double, [a])
    }

    fn negate(&self, a: &[Working]) -> Vec<Working> {
        let negate = self.setting().tower.record_once(&self.routines().negate, |algebra| {
            output(self, self.law(algebra).negate(input(self, algebra)))
        });
        run(negate, [a])
    }

    fn are_equal(&self, a: &[Working], b: &[Working]) -> bool {
        let field = self.setting().field();
        if G::IS_UNIQUE
            && let Some(answer) = field.are_equal(words(a), words(b))
        {
            return answer;
        }
        let differences = self.setting().tower.record_once(&self.routines().differences, |algebra| {
            G::differences(&input::<Vec<El>>(self, algebra), &input::<Vec<El>>(self, algebra))
        });
        reveal(field.is_zero(&run(differences, [a, b])))
    }

    fn multiply(&self, a: &[Working], scalars: &[u64]) -> Vec<Working> {
        let (comb, routine) = self.routines().multiply.get_or_init(|| {
            let comb = comb(self, false);
            let routine = self.setting().tower.record(|algebra| {
                let law = self.law(algebra);
                output(self, comb.walk(algebra, &law, &comb.tables(&law, input(self, algebra))))
            });
            (comb, routine)
        });
        let (count, scalars) = self.setting().scalars_for(a.len() / self.identity().len(), scalars);
        run_with_digits(routine, [a], count, &comb.digits(scalars, count))
    }

    fn multiply_public(&self, a: &[Working], scalars: &[u64]) -> Vec<Working> {
        let (count, each) = self.setting().scalars_for(a.len() / self.identity().len(), scalars);
        let each: Vec<&[u64]> = each.collect();
        let limbs = each.iter().filter_map(|n| n.iter().rposition(|&limb| limb != 0)).fold(0, usize::max) + 1;
        // The comb doubles once for each bit of the parts into which it splits a scalar.
        let doublings = self.splitter().map_or(self.setting().r.bits() as usize, |splitter| splitter.bits);
        let Some(known) = self.routines().short.get(limbs - 1).filter(|_| 64 * limbs <= doublings + 2) else {
            return self.multiply(a, scalars);
        };
        let routine = self.setting().tower.record_once(known, |algebra| {
            output(self, short::walk(algebra, &self.law(algebra), input(self, algebra), limbs))
        });
        let digits: Vec<u8> = each.into_iter().flat_map(|n| short::digits(&n[..limbs])).collect();
        run_with_digits(routine, [a], count, &digits)
    }

    fn splitter(&self) -> Option<&Splitter> {
        let splitter =
            self.routines().splitter.get_or_init(|| Splitter::new(self.relations(), &self.setting().r));
        Some(splitter).filter(|splitter| splitter.parts() > 1)
    }

    fn images(&self, a: &[Working]) -> Vec<Working> {
        let images = self.setting().tower.record_once(&self.routines().images, |algebra| {
            let (law, x) = (self.law(algebra), input::<Vec<El>>(self, algebra));
            let image = |map| output(self, law.endomorphism(Bundle::unpack(&mut x.iter().copied()), map));
            x.iter().copied().chain((1..self.eigenvalues().len()).flat_map(image)).collect()
        });
        run(images, [a])
    }

    fn tabulate(&self, a: &[Working]) -> Vec<Table> {
        run(&fixed(self).1, [a])
    }

    fn multiply_tabulated(&self, table: &[Table], scalars: &[u64]) -> Vec<Working> {
        let ((comb, _, walk), (count, scalars)) = (fixed(self), self.setting().scalars_for(1, scalars));
        run_with_digits(walk, [table], count, &comb.digits(scalars, count))
    }
}

fn fixed(group: &impl CompleteLaw) -> &(Comb, Routine, Routine) {
    group.routines().fixed.get_or_init(|| {
        let (comb, tower) = (comb(group, true), &group.setting().tower);
        let tabulate = tower.record(|algebra| {
            let entries = comb.tables(&group.law(algebra), input(group, algebra));
            entries.into_iter().flat_map(|entry| output(group, entry)).collect()
        });
        let walk = tower.record(|algebra| {
            let entries: Vec<_> = (0..comb.size()).map(|_| input(group, algebra)).collect();
            output(group, comb.walk(algebra, &group.law(algebra), &entries))
        });
        (comb, tabulate, walk)
    })
}

fn comb(group: &impl CompleteLaw, is_fixed: bool) -> Comb {
    let r = &group.setting().r;
    Comb::new(Splitter::new(group.relations(), r), &group.eigenvalues(), r, group.costs(), is_fixed)
}

fn input<'a, B: Bundle<'a>>(group: &impl CompleteLaw, algebra: &'a Algebra<'a>) -> B {
    B::unpack(&mut group.degrees().into_iter().map(|degree| algebra.input(degree)))
}

fn output<'a>(group: &impl CompleteLaw, element: impl Bundle<'a>) -> Vec<El<'a>> {
    element.pack().into_iter().zip(group.degrees()).map(|(x, degree)| x.at_degree(degree)).collect()
}
