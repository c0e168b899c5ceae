//! `pairwright curves`.

use clap::Args;
use pairwright::{Result, catalogue};
use pairwright_params::security::estimate;
use serde_json::{Value, json};

use crate::output::Output;

/// List the built-in curves with their sizes and estimated security
#[derive(Args)]
#[command(after_help = "Examples:\n  pairwright curves\n  pairwright curves --json")]
pub(crate) struct Curves {}

impl Curves {
    pub fn run(self, output: &mut Output) -> Result<()> {
        let entries = catalogue::names().into_iter().map(entry).collect::<Result<Vec<_>>>()?;
        if output.json {
            return output.line(Value::from(entries));
        }
        let row = |entry: &Value| {
            let cell = |key| entry[key].as_str().map_or_else(|| entry[key].to_string(), str::to_owned);
            let security = if entry["broken"] == true { "broken".into() } else { cell("security_bits") };
            vec![cell("name"), cell("q_bits"), cell("r_bits"), cell("k"), security, cell("note")]
        };
        let header = ["name", "q bits", "r bits", "k", "security", "note"].map(String::from).to_vec();
        output.table(&std::iter::once(header).chain(entries.iter().map(row)).collect::<Vec<_>>())
    }
}

/// The numbers of a curve need no set-up of its arithmetic.
fn entry(name: &str) -> Result<Value> {
    let description = catalogue::get(name)?;
    let checked = description.check()?;
    let q = description.p.pow(checked.n as u32);
    let security = estimate(&description, &q, checked.k, &checked.order);
    Ok(json!({
        "name": name,
        "aliases": description.aliases,
        "genus": checked.genus,
        "q_bits": q.bits(),
        "r_bits": description.r.bits(),
        "k": checked.k,
        "security_bits": security.bits,
        "broken": security.broken,
        "note": catalogue::note(name),
    }))
}
