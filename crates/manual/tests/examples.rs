//! The Rust examples of the README and the docs, which `build.rs` collects.

// An example may name a value only to show what it is.
#![allow(unused_variables)]

macro_rules! example {
    ($name:ident, $body:block) => {
        #[test]
        fn $name() -> Result<(), Box<dyn std::error::Error>> {
            std::env::set_current_dir(env!("CARGO_TARGET_TMPDIR"))?;
            let last_value = $body;
            Ok(())
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/examples.rs"));
