//! Long calls that answer Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::curve::Curve;
use crate::error::Result;

/// Slices grow until one takes this long, which makes the cost of a cut negligible.
const SLICE_TIME: Duration = Duration::from_millis(100);
/// The length of a short batch times the square of the bits of q^k: 256 pairs on BLS12-381.
const SHORT_WORK: u64 = 256 * 4572 * 4572;
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// The results of `work` on consecutive slices of the items. The GIL is released for each slice,
/// and signals are handled between them.
pub(crate) fn in_slices<T: Sync, R: Send>(
    py: Python,
    curve: &pairwright::Curve,
    mut items: &[T],
    work: impl Fn(&[T]) -> pairwright::Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut length = (short_batch(curve).clamp(8, 1024) as usize).next_power_of_two();
    let mut results = Vec::new();
    loop {
        let (slice, rest) = items.split_at(length.min(items.len()));
        let start = Instant::now();
        results.push(py.detach(|| work(slice))?);
        if rest.is_empty() {
            return Ok(results);
        }
        if start.elapsed() < SLICE_TIME {
            length *= 2;
        }
        py.check_signals()?;
        items = rest;
    }
}

/// Sets a curve up. That may take seconds.
pub(crate) fn set_up(
    py: Python,
    make: impl FnOnce() -> pairwright::Result<pairwright::Curve> + Send + 'static,
) -> Result<Curve> {
    patiently(py, true, make).map(Curve)
}

/// Whether this many pairings on the curve would take long enough to be worth interrupting.
pub(crate) fn is_long(curve: &pairwright::Curve, pairings: usize) -> bool {
    pairings as u64 > short_batch(curve)
}

/// Like [`patiently`], for a call that may have to find a generator, which takes as long as some dozen pairings.
pub(crate) fn with_generator<T: Send + 'static>(
    py: Python,
    curve: &pairwright::Curve,
    work: impl FnOnce() -> pairwright::Result<T> + Send + 'static,
) -> Result<T> {
    patiently(py, is_long(curve, 24), work)
}

/// Releases the GIL for work that cannot be cut up. If it `is_long`, it gets a thread of its own, while this
/// one handles signals. If one raises, the work runs to its end unseen.
pub(crate) fn patiently<T: Send + 'static>(
    py: Python,
    is_long: bool,
    work: impl FnOnce() -> pairwright::Result<T> + Send + 'static,
) -> Result<T> {
    if !is_long {
        return Ok(py.detach(work)?);
    }
    let (sender, receiver) = channel();
    let thread = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || _ = sender.send(work()))
        .map_err(PyErr::from)?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SLICE_TIME) {
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                answer => {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                    return Ok(answer.expect("the thread has answered")?);
                }
            }
        }
    })
}

fn short_batch(curve: &pairwright::Curve) -> u64 {
    SHORT_WORK / (curve.q().bits() * curve.k() as u64).pow(2)
}
