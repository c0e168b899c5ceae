//! The `pairwright` command.

fn main() -> std::process::ExitCode {
    pairwright_cli::run(std::env::args_os()).into()
}
