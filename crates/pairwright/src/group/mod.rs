//! What a group provides, and the algorithms that serve every group.

mod comb;
mod complete;
mod cyclotomic;
mod forms;
mod fourier;
mod ladder;
mod msm;
mod short;
mod split;
mod traits;
mod vartime;

pub(crate) use complete::{CompleteLaw, MAX_MAPS, Routines, powers_of_q};
pub(crate) use cyclotomic::Target;
pub(crate) use forms::{
    Line, MillerValue, Normal, Table, UpToSign, Working, in_form, rows, run, run_with_digits, words,
};
pub(crate) use fourier::{reversed, rounds, transform};
pub(crate) use ladder::{Ladder, Lucas, lucas, swaps};
pub(crate) use msm::{
    BATCH, Batches, FixedBases, Item, LEAST_FOR_SUBSETS, List, Pair, Store, Sums, subset_test,
    sum_of_multiples, sum_of_normal_multiples, working_sums,
};
pub(crate) use split::Splitter;
pub use traits::Side;
pub(crate) use traits::{Ambient, Arithmetic, Chart, Codec, Points, Written};
pub(crate) use vartime::{multiply_short_vartime, multiply_vartime};
