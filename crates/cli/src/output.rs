//! Standard output, as text or JSON.

use std::fmt::Display;
use std::io::Write;

use pairwright::{Cost, Count, Error, Result};
use serde_json::{Value, json};

/// Where a command prints. A failure to write is an error, never a panic.
pub(crate) struct Output {
    /// Whether `--json` was given.
    pub json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    pub fn write(&mut self, text: &[u8]) -> Result<()> {
        let mut stdout = std::io::stdout().lock();
        let written = stdout.write_all(text).and_then(|()| stdout.flush());
        written.map_err(|error| Error::from(error).at("standard output"))
    }

    pub fn line(&mut self, text: impl Display) -> Result<()> {
        self.write(format!("{text}\n").as_bytes())
    }

    /// Prints rows with aligned columns. A line break in the last cell continues in its column.
    pub fn table(&mut self, rows: &[Vec<String>]) -> Result<()> {
        let width = |i: usize| rows.iter().filter_map(|row| Some(row.get(i)?.chars().count())).max();
        let widths: Vec<usize> = (0..).map_while(width).collect();
        let mut text = String::new();
        for (last, others) in rows.iter().filter_map(|row| row.split_last()) {
            let start: String = others.iter().zip(&widths).map(|(cell, w)| format!("{cell:w$}  ")).collect();
            let indent = format!("\n{}", " ".repeat(start.chars().count()));
            text += (start + &last.replace('\n', &indent)).trim_end();
            text.push('\n');
        }
        self.write(text.as_bytes())
    }
}

/// Integers as a JSON list of decimal strings.
pub(crate) fn decimals<T: ToString>(integers: &[T]) -> Value {
    integers.iter().map(T::to_string).collect()
}

/// The counts of a pairing as JSON.
pub(crate) fn cost(cost: &Cost) -> Value {
    let count = |Count { mul, square, invert }| json!({ "mul": mul, "square": square, "invert": invert });
    let mut total = count(cost.total);
    total["miller"] = count(cost.miller.count);
    total["final"] = count(cost.final_exponent.count);
    total["loop_bits"] = cost.loop_bits.into();
    total
}
