//! `pairwright completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use pairwright::Result;

use crate::Cli;
use crate::output::Output;

const EXAMPLES: &str = "\
Examples:
  source <(pairwright completions bash)
  pairwright completions fish > pairwright.fish";

/// Print the completion script for a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, output: &mut Output) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "pairwright", &mut script);
        output.write(&script)
    }
}
