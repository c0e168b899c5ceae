//! Turns each Rust block of the README and the docs into a test named after its page and line.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../../README.md\ncargo::rerun-if-changed=../../docs");
    let mut source = tests(Path::new("../../README.md"))?;
    for entry in fs::read_dir("../../docs")? {
        let page = entry?.path();
        if page.extension().is_some_and(|extension| extension == "md") {
            source += &tests(&page)?;
        }
    }
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("examples.rs"), source)
}

fn tests(page: &Path) -> io::Result<String> {
    let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
    let text = fs::read_to_string(page)?;
    let (mut lines, mut source) = ((1..).zip(text.lines().map(str::trim)), String::new());
    while let Some((number, _)) = lines.find(|&(_, line)| line == "```rust") {
        let block = lines.by_ref().map(|(_, line)| line).take_while(|&line| line != "```");
        let body = block.map(|line| line.strip_prefix("# ").unwrap_or(line)).collect::<Vec<_>>().join("\n");
        source += &format!("example!({name}_line_{number}, {{\n{body}\n}});\n");
    }
    Ok(source)
}
