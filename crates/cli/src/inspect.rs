//! `pairwright inspect`.

use clap::Args;
use pairwright::{Count, Curve, Pairing, Result};
use serde_json::{Map, Value, json};

use crate::arguments::{CurveArgument, PairingArguments};
use crate::output::{Output, decimals};

const EXAMPLES: &str = "\
Examples:
  pairwright inspect bls12-381
  pairwright inspect bn254 --pairing tate --json";

/// Show what was derived for a curve, the plan of its pairing, and its security
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Inspect {
    #[command(flatten)]
    curve: CurveArgument,
    #[command(flatten)]
    pairing: PairingArguments,
}

impl Inspect {
    pub fn run(self, output: &mut Output) -> Result<()> {
        let curve = self.curve.load()?;
        let pairing = self.pairing.plan(&curve)?;
        if output.json {
            output.line(report(&curve, &pairing))
        } else {
            output.table(&rows(&curve, &pairing))
        }
    }
}

fn rows(curve: &Curve, pairing: &Pairing) -> Vec<Vec<String>> {
    let row = |label: &str, text: String| vec![label.to_owned(), text];
    let name = curve.name().map(|name| row("name", name.escape_debug().to_string()));
    let mut rows: Vec<_> = name.into_iter().collect();
    rows.extend(curve.facts().into_iter().map(|(label, text)| row(label, text)));
    // The explanation is "label: text", with further lines indented. It repeats some facts.
    for entry in pairing.explain().replace("\n  ", "\r").split('\n') {
        let (label, text) = entry.split_once(": ").unwrap_or(("", entry));
        let entry = row(label, text.replace('\r', "\n"));
        if !rows.contains(&entry) {
            rows.push(entry);
        }
    }
    let cost = pairing.cost();
    let count = |Count { mul, square, invert }| format!("{mul} M + {square} S + {invert} I in F_q");
    rows.push(row("cost of the loop", count(cost.miller.count)));
    rows.push(row("cost of the rest", count(cost.final_exponent.count)));
    rows
}

fn report(curve: &Curve, pairing: &Pairing) -> Value {
    let facts: Map<_, _> =
        curve.facts().into_iter().map(|(label, text)| (label.into(), text.into())).collect();
    let parameters: Map<_, _> =
        pairing.parameters().into_iter().map(|(name, value)| (name, value.to_string().into())).collect();
    json!({
        "name": curve.name(),
        "equation": curve.description().equation(),
        "p": curve.p().to_string(),
        "q": curve.q().to_string(),
        "r": curve.r().to_string(),
        "k": curve.k(),
        "genus": curve.genus(),
        "order": curve.order().to_string(),
        "extension": decimals(curve.extension()),
        "facts": facts,
        "pairing": {
            "kind": pairing.options().kind.name(),
            "parameters": parameters,
            "explain": pairing.explain(),
            "cost": crate::output::cost(&pairing.cost()),
        },
    })
}
