//! Embeds every file of `curves/` in the catalogue.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=curves");
    let mut names = Vec::new();
    for entry in fs::read_dir("curves")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".toml").map(String::from));
    }
    names.sort();
    let entry = |name| {
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/curves/{name}.toml\"))),")
    };
    let table: String = names.iter().map(entry).collect();
    fs::write(
        PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("curves.rs"),
        format!("&[{table}]"),
    )
}
