//! The `pairwright` command, as a library so that the Python package can install it too.

mod arguments;
mod chart;
mod check;
mod compare;
mod completions;
mod curves;
mod generate;
mod inspect;
mod output;
mod pair;
mod records;
mod tables;

use std::ffi::OsString;
use std::io::Write;

use clap::{Parser, Subcommand};
use pairwright::{ErrorKind, Result};

use output::Output;

/// The exit status of any error.
const ERROR: u8 = 2;

const EXAMPLES: &str = "\
CURVE is a name from `pairwright curves`, a curve file, or a PBC parameter file.
The exit status is 0, or 1 if `check` finds that the product is not 1, or 2 on an error.

Examples:
  pairwright pair bls12-381
  pairwright inspect bn254
  pairwright generate bn --security 128 -o mine.toml
  pairwright pair mine.toml --pairing tate --json";

/// Fast cryptographic pairings on any pairing-friendly curve
#[derive(Parser)]
#[command(name = "pairwright", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print machine-readable output
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Pair(pair::Pair),
    Check(check::Check),
    Inspect(inspect::Inspect),
    Compare(compare::Compare),
    Generate(generate::Generate),
    Curves(curves::Curves),
    Tables(tables::Tables),
    Completions(completions::Completions),
}

impl Command {
    fn run(self, output: &mut Output) -> Result<u8> {
        match self {
            Self::Pair(command) => command.run(output)?,
            Self::Check(command) => return command.run(output),
            Self::Inspect(command) => command.run(output)?,
            Self::Compare(command) => command.run(output)?,
            Self::Generate(command) => command.run(output)?,
            Self::Curves(command) => command.run(output)?,
            Self::Tables(command) => command.run(output)?,
            Self::Completions(command) => command.run(output)?,
        }
        Ok(0)
    }
}

/// Runs a command line, whose first word is the program's name, and returns the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            // If even this cannot be printed, the status is all that is left.
            let _ = usage.print();
            return if usage.use_stderr() { ERROR } else { 0 };
        }
    };
    match cli.command.run(&mut Output::new(cli.json)) {
        Ok(status) => status,
        Err(error) if error.kind() == ErrorKind::Io(std::io::ErrorKind::BrokenPipe) => 0,
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: {error}");
            ERROR
        }
    }
}
