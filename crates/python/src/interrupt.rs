//! Long calls that answer Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::curve::Curve;
use crate::error::Result;

/// Slices grow until one takes this long, which makes the cost of a cut negligible.
const SLICE_TIME: Duration = Duration::from_millis(100);
/// The length of the first slice times the square of the bits of q^k: 256 pairs on BLS12-381.
const FIRST_SLICE_WORK: u64 = 256 * 4572 * 4572;

/// The results of `work` on consecutive slices of the items. The GIL is released for each slice,
/// and signals are handled between them.
pub(crate) fn in_slices<T: Sync, R: Send>(
    py: Python,
    curve: &pairwright::Curve,
    mut items: &[T],
    work: impl Fn(&[T]) -> pairwright::Result<R> + Sync,
) -> Result<Vec<R>> {
    let field_bits = curve.q().bits() * curve.k() as u64;
    let mut length = ((FIRST_SLICE_WORK / field_bits.pow(2)).clamp(8, 1024) as usize).next_power_of_two();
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

/// Sets a curve up on a thread of its own, while this one handles signals. If one raises, the thread runs
/// on unseen: its work is bounded, and it shares nothing.
pub(crate) fn set_up(
    py: Python,
    make: impl FnOnce() -> pairwright::Result<pairwright::Curve> + Send + 'static,
) -> Result<Curve> {
    let (sender, receiver) = channel();
    let thread = std::thread::Builder::new().spawn(move || _ = sender.send(make())).map_err(PyErr::from)?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SLICE_TIME) {
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                answer => {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                    return Ok(Curve(answer.expect("the thread has answered")?));
                }
            }
        }
    })
}
