//! Times Pairwright beside its peers, and prints the ratios.
//!
//!     cargo run --release --manifest-path bench/Cargo.toml [--features all-peers] [-- WORD...]
//!
//! Only the sets of rows whose names contain one of the words are run.

mod peers;
mod rows;
mod timing;

fn main() -> pairwright::Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    println!("back end: {}\n", pairwright::backend()?.name());
    timing::print_header();
    for (name, rows) in rows::ALL {
        if words.is_empty() || words.iter().any(|word| name.contains(word.as_str())) {
            rows()?;
        }
    }
    Ok(())
}
