//! `pairwright compare`.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use pairwright::{Comparison, Coordinates, Digits, Error, Kind, Miller, Options, Result};
use pairwright_params::refuse;
use serde_json::{Map, Value, json};

use crate::arguments::{CurveArgument, choice};
use crate::chart::{Bar, bar_chart};
use crate::output::Output;

const EXAMPLES: &str = "\
M, S and I are products, squares and inversions in F_q, with the final exponent; `loop M+S` is without it.
A curve may have a thousand combinations. Each filter takes a list.

Examples:
  pairwright compare bn254 --pairing optimal,tate --digits naf --svg bn254.svg
  pairwright compare boxall-k17 --pairing tate --miller classic,boxall --digits binary,naf --json";

/// Count and time every pairing and Miller variant that applies to a curve
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Compare {
    #[command(flatten)]
    curve: CurveArgument,
    /// Only these functions
    #[arg(long, value_name = "KIND", value_delimiter = ',', ignore_case = true, value_parser = choice!(Kind))]
    pairing: Vec<Kind>,
    /// Only these variants of Miller's loop
    #[arg(long, value_name = "M", value_delimiter = ',', ignore_case = true, value_parser = choice!(Miller))]
    miller: Vec<Miller>,
    /// Only these digit sets
    #[arg(long, value_name = "D", value_delimiter = ',', ignore_case = true, value_parser = choice!(Digits))]
    digits: Vec<Digits>,
    /// Only these coordinates
    #[arg(long, value_name = "C", value_delimiter = ',', ignore_case = true, value_parser = choice!(Coordinates))]
    coordinates: Vec<Coordinates>,
    /// How long to time each row, which gets at least three runs
    #[arg(long, value_name = "MS", default_value_t = 5, value_parser = clap::value_parser!(u16))]
    milliseconds: u16,
    /// Also draw the fastest row of each pairing and variant as a bar chart
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    svg: Option<PathBuf>,
}

impl Compare {
    pub fn run(self, output: &mut Output) -> Result<()> {
        let curve = self.curve.load()?;
        let rows =
            curve.compare(|options| self.wants(options), Duration::from_millis(self.milliseconds.into()))?;
        if rows.len() == 0 {
            refuse!(
                Choice,
                "no combination of these choices applies to {curve}; leave the filters out to see those that do"
            );
        }
        // A chart that cannot be written should not cost the whole measurement.
        let draw = |chart: String| match &self.svg {
            Some(path) => std::fs::write(path, chart).map_err(|error| Error::from(error).at(path.display())),
            None => Ok(()),
        };
        draw(String::new())?;
        let rows = with_progress(rows)?;
        draw(bar_chart(
            &format!("One pairing on {curve}, {} back end", curve.backend().name()),
            "µs",
            &bars(&rows),
        ))?;
        if output.json {
            let rows: Vec<Value> = rows.iter().map(report).collect();
            return output
                .line(json!({ "curve": curve.name(), "backend": curve.backend().name(), "rows": rows }));
        }
        let head =
            ["pairing", "miller", "digits", "coordinates", "loop bits", "loop M+S", "M", "S", "I", "µs", ""];
        output.table(
            &[head.map(String::from).to_vec()].into_iter().chain(rows.iter().map(cells)).collect::<Vec<_>>(),
        )
    }

    fn wants(&self, options: &Options) -> bool {
        fn passes<T: PartialEq>(filter: &[T], choice: Option<T>) -> bool {
            filter.is_empty() || choice.is_some_and(|choice| filter.contains(&choice))
        }
        passes(&self.pairing, Some(options.kind))
            && passes(&self.miller, options.miller)
            && passes(&self.digits, options.digits)
            && passes(&self.coordinates, options.coordinates)
    }
}

/// Collects the rows, counting them on a terminal.
fn with_progress(rows: impl ExactSizeIterator<Item = Result<Comparison>>) -> Result<Vec<Comparison>> {
    let (total, mut stderr) = (rows.len(), std::io::stderr());
    let mut show = |text: String| {
        if stderr.is_terminal() {
            let _ = write!(stderr, "\r{text:24}\r");
        }
    };
    let rows =
        (1..).zip(rows).inspect(|(done, _)| show(format!("{done} of {total}"))).map(|(_, row)| row).collect();
    show(String::new());
    rows
}

/// The names of the variant, the digits and the coordinates.
fn names(Options { miller, digits, coordinates, .. }: &Options) -> [Option<&'static str>; 3] {
    [miller.map(Miller::name), digits.map(Digits::name), coordinates.map(Coordinates::name)]
}

fn microseconds(row: &Comparison) -> f64 {
    row.time.as_nanos() as f64 / 1e3
}

fn cells(row: &Comparison) -> Vec<String> {
    let (total, miller) = (row.cost.total, row.cost.miller.count);
    let mut cells = vec![row.options.kind.to_string()];
    cells.extend(names(&row.options).map(|name| name.unwrap_or("-").to_owned()));
    cells.extend(
        [row.cost.loop_bits, miller.mul + miller.square, total.mul, total.square, total.invert]
            .map(|n| n.to_string()),
    );
    cells.push(format!("{:.1}", microseconds(row)));
    let mark = match () {
        _ if row.is_default() => "default",
        _ if row.is_planned => "planned",
        _ => "",
    };
    cells.push(mark.to_owned());
    cells
}

fn report(row: &Comparison) -> Value {
    let [miller, digits, coordinates] = names(&row.options);
    let parameters: Map<_, _> =
        row.options.parameters.iter().map(|(name, value)| (name.clone(), value.to_string().into())).collect();
    json!({
        "pairing": row.options.kind.name(),
        "miller": miller,
        "digits": digits,
        "coordinates": coordinates,
        "parameters": parameters,
        "loop_bits": row.cost.loop_bits,
        "cost": crate::output::cost(&row.cost),
        "microseconds": microseconds(row),
        "planned": row.is_planned,
        "default": row.is_default(),
    })
}

/// The default, and the fastest row of each other pair of a kind and a variant.
fn bars(rows: &[Comparison]) -> Vec<Bar> {
    let same = |a: &Comparison, b: &Comparison| {
        (a.options.kind, a.options.miller) == (b.options.kind, b.options.miller)
    };
    let bar = |row: &Comparison| Bar {
        group: row.options.kind.to_string(),
        label: names(&row.options).into_iter().flatten().collect::<Vec<_>>().join(", "),
        value: microseconds(row),
        mark: row.is_default().then_some("default"),
    };
    rows.chunk_by(same)
        .filter_map(|rows| rows.iter().min_by_key(|row| (!row.is_default(), row.time)))
        .map(bar)
        .collect()
}
