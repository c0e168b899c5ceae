//! A file of points as a stream of checked pairs, in constant memory and on all threads.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use pairwright::{Curve, Error, Group, Pairing, Point, Result, Side};
use pairwright_params::points::{Argument, Reader, Record};
use pairwright_params::refuse;

/// The most records that a thread takes at once.
const CHUNK: usize = 128;

/// Calls `work` on chunks of the file's pairs in parallel, and `sink` on the results in order.
///
/// Every record before a bad one reaches `sink`, and none after it. A batch holds the records that
/// have arrived, so a program at the other end of a pipe gets each answer without sending more.
pub(crate) fn process<T: Send>(
    pairing: &Pairing,
    path: &Path,
    threads: usize,
    work: impl Fn(&[(&Point, &Point)]) -> Result<T> + Sync,
    mut sink: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let source = if path == Path::new("-") { Path::new("standard input") } else { path };
    let placed = |error: Error| error.at(source.display());
    let arrivals = read_ahead(path, CHUNK * threads).map_err(placed)?;
    while let Ok(first) = arrivals.recv() {
        let batch: Vec<_> = std::iter::once(first).chain(arrivals.try_iter()).take(CHUNK * threads).collect();
        let outcomes = thread::scope(|scope| {
            let work = &work;
            let spawn = |chunk| thread::Builder::new().spawn_scoped(scope, move || run(pairing, chunk, work));
            let workers: Vec<_> = batch.chunks(batch.len().div_ceil(threads)).map(spawn).collect();
            let join = |worker: std::io::Result<thread::ScopedJoinHandle<_>>| {
                worker?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            workers.into_iter().map(join).collect::<Vec<_>>()
        });
        for outcome in outcomes {
            let (result, failure) = outcome.map_err(placed)?;
            sink(result)?;
            failure.map_or(Ok(()), Err).map_err(placed)?;
        }
    }
    Ok(())
}

/// Parses on a thread of its own, which ends with the input or once nobody listens.
fn read_ahead(path: &Path, records: usize) -> Result<Receiver<Result<Record>>> {
    let input: Box<dyn Read + Send> =
        if path == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) };
    let (sender, receiver) = mpsc::sync_channel(records);
    let send = move |record| sender.send(record).is_ok();
    thread::Builder::new().spawn(move || Reader::new(BufReader::new(input)).all(send))?;
    Ok(receiver)
}

/// The result of `work` on the pairs before the first bad record, and what is wrong with that one.
fn run<T>(
    pairing: &Pairing,
    chunk: &[Result<Record>],
    work: impl Fn(&[(&Point, &Point)]) -> Result<T>,
) -> Result<(T, Option<Error>)> {
    let mut pairs = Vec::new();
    let failure = chunk.iter().try_for_each(|record| {
        let record = record.as_ref().map_err(Error::clone)?;
        pairs.push(pair(pairing, record).map_err(|error| error.at(format_args!("line {}", record.line)))?);
        Ok(())
    });
    Ok((work(&pairs.iter().map(|(p, q)| (p, q)).collect::<Vec<_>>())?, failure.err()))
}

fn pair(pairing: &Pairing, record: &Record) -> Result<(Point, Point)> {
    let curve = pairing.curve();
    let p = element(&curve.g1(), &record.p).map_err(|error| error.at("P"))?;
    let q = second(curve, &record.q).map_err(|error| error.at("Q"))?;
    if q.group().side() == Side::G1 {
        // Only a pairing with a distortion map takes it.
        pairing.pair(&curve.g1().identity(), &q).map_err(|error| error.at("Q"))?;
    }
    Ok((p, q))
}

/// Q has k coefficients a coordinate on the curve itself, 1 if it is in G1, and k/d on the twist. In
/// genus 2 it may also be a single point.
fn second(curve: &Curve, argument: &Argument) -> Result<Point> {
    if let (2, Argument::Point(x, y)) = (curve.genus(), argument)
        && let ([x], [y]) = (&x[..], &y[..])
    {
        return Ok(curve.point(x, y)?.component());
    }
    let coordinates: Vec<_> = match argument {
        Argument::Identity => Vec::new(),
        Argument::Point(x, y) => vec![x, y],
        Argument::Divisor { u, v } => u.iter().chain(v).collect(),
    };
    let length = coordinates.iter().map(|coordinate| coordinate.len()).max().unwrap_or(curve.k());
    if length == 1
        && length < curve.k()
        && let Ok(point) = element(&curve.g1(), argument)
    {
        return Ok(point);
    }
    match argument {
        Argument::Point(x, y) if length < curve.k() && curve.k().is_multiple_of(length) => {
            curve.g2().twist_point(x, y)
        }
        _ => element(&curve.g2(), argument),
    }
}

fn element(group: &Group, argument: &Argument) -> Result<Point> {
    match argument {
        Argument::Identity => Ok(group.identity()),
        Argument::Point(x, y) => group.point(x, y),
        Argument::Divisor { u, v } if group.curve().genus() == 2 => group.divisor(u, v),
        Argument::Divisor { .. } => refuse!(Element, "an elliptic curve takes [x, y], not a Mumford pair"),
    }
}
