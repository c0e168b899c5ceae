//! `pairwright tables`. The papers' figures are quoted here; ours are counted or timed on each run.

mod boxall;
mod ezzouak;
mod galbraith_lin;
mod lee;
mod measure;
mod o_heigeartaigh;
mod table;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use pairwright::{Error, Result};
use pairwright_params::refuse;
use serde_json::Value;

use crate::output::Output;
use measure::Clock;
use table::Table;

const EXAMPLES: &str = "\
Examples:
  pairwright tables galbraith-lin
  pairwright tables boxall-3 lee-1 --json";

/// Reproduce the tables of the papers, with their figures beside ours
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Tables {
    /// Papers or single tables: boxall, ezzouak, galbraith-lin, lee, o-heigeartaigh, boxall-3, ... [default: all]
    #[arg(value_name = "TABLE")]
    names: Vec<String>,
    /// The time spent on each set of timings
    #[arg(long, value_name = "MS", default_value_t = 500, value_parser = clap::value_parser!(u64).range(..=60_000))]
    milliseconds: u64,
    /// Also rewrite the tables of a Markdown file, each between <!-- TABLE --> and <!-- end -->
    #[arg(long, value_name = "FILE")]
    update: Option<PathBuf>,
}

/// The name of a table, and the function that makes it.
type Entry = (&'static str, fn(Clock) -> Result<Table>);

const PAPERS: [&[Entry]; 5] =
    [boxall::TABLES, ezzouak::TABLES, galbraith_lin::TABLES, lee::TABLES, o_heigeartaigh::TABLES];

impl Tables {
    pub fn run(self, output: &mut Output) -> Result<()> {
        let (clock, mut tables) = (Clock(Duration::from_millis(self.milliseconds)), Vec::new());
        let chosen = self.chosen()?;
        let mut page = self.update.as_deref().map(|path| Page::read(path, &chosen)).transpose()?;
        for (name, make) in chosen {
            let table = make(clock).map_err(|error| error.at(name))?;
            if let Some(page) = &mut page {
                page.replace(name, &table.markdown())?;
            }
            if output.json {
                tables.push(table.json(name));
            } else {
                output.line(format_args!("{name}: {}\n", table.title))?;
                output.table(&table.text())?;
                output.line("")?;
            }
        }
        page.map_or(Ok(()), Page::write)?;
        if output.json { output.line(Value::from(tables)) } else { Ok(()) }
    }

    fn chosen(&self) -> Result<Vec<Entry>> {
        let all = PAPERS.concat();
        let is_named = |table: &str, name: &str| {
            table == name || table.rsplit_once('-').is_some_and(|(paper, _)| paper == name)
        };
        if let Some(name) = self.names.iter().find(|name| !all.iter().any(|entry| is_named(entry.0, name))) {
            let known: Vec<&str> = all.iter().map(|entry| entry.0).collect();
            refuse!(Choice, "unknown table {name:?}; the tables are {}", known.join(", "));
        }
        let is_chosen = |entry: &Entry| self.names.iter().any(|name| is_named(entry.0, name));
        Ok(all.into_iter().filter(|entry| self.names.is_empty() || is_chosen(entry)).collect())
    }
}

/// A Markdown file with a marked place for each table.
struct Page<'p> {
    path: &'p Path,
    text: String,
}

impl<'p> Page<'p> {
    fn read(path: &'p Path, tables: &[Entry]) -> Result<Self> {
        let text = std::fs::read_to_string(path).map_err(|error| Error::from(error).at(path.display()))?;
        let mut page = Self { path, text };
        // A missing mark shows now, rather than after the timings.
        tables.iter().try_for_each(|(name, _)| page.replace(name, ""))?;
        Ok(page)
    }

    fn replace(&mut self, name: &str, table: &str) -> Result<()> {
        let mark = format!("<!-- {name} -->");
        let start = self.text.find(&mark).map(|at| at + mark.len());
        let end = start.and_then(|start| Some(start + self.text[start..].find("<!--")?));
        let Some((start, end)) = start.zip(end.filter(|&end| self.text[end..].starts_with("<!-- end -->")))
        else {
            refuse!(Syntax, "{}: there is no {mark} followed by <!-- end -->", self.path.display())
        };
        self.text.replace_range(start..end, &format!("\n{table}"));
        Ok(())
    }

    fn write(self) -> Result<()> {
        std::fs::write(self.path, self.text).map_err(|error| Error::from(error).at(self.path.display()))
    }
}
