//! An attribute that marks a test as ignored where the machine lacks what it needs.
//!
//! Rust's test harness cannot skip a test once it runs, and a test that returns early counts as
//! passed. So the machine is examined while the tests are compiled.

use std::process::Command;

use proc_macro::TokenStream;

/// Ignores the test below it, with the reason, unless the machine has one of these:
///
/// - `public`: other people's test data, in the folder that `PAIRWRIGHT_PUBLIC` names;
/// - `gp`: PARI/GP, unless `PAIRWRIGHT_WITHOUT_GP` is set;
/// - `card`: an NVIDIA card, where `nvidia-smi` lists one;
/// - `ptxas`: NVIDIA's assembler, at the path that `PAIRWRIGHT_PTXAS` names;
/// - `mulx`, `avx2`, `avx512`, `ifma` or `pclmulqdq`: the instructions of those kernels.
///
/// Cargo compiles the test again when one of the variables changes. `scripts/test` sets
/// `PAIRWRIGHT_WITHOUT_GP` where `gp` is missing, so that installing or removing it is noticed too.
#[proc_macro_attribute]
pub fn needs(need: TokenStream, test: TokenStream) -> TokenStream {
    macro_rules! cpu_has {
        ($($feature:tt),*) => {{
            #[cfg(target_arch = "x86_64")]
            let found = $(is_x86_feature_detected!($feature))&&*;
            #[cfg(not(target_arch = "x86_64"))]
            let found = false;
            found
        }};
    }
    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    let has_gp = || Command::new("gp").arg("--version-short").output().is_ok();
    let has_card =
        || Command::new("nvidia-smi").arg("-L").output().is_ok_and(|list| list.stdout.starts_with(b"GPU"));
    let attributes = match need.to_string().as_str() {
        "public" => outside("PAIRWRIGHT_PUBLIC", is_set("PAIRWRIGHT_PUBLIC"), "PAIRWRIGHT_PUBLIC"),
        "gp" => outside("gp", !is_set("PAIRWRIGHT_WITHOUT_GP") && has_gp(), "PAIRWRIGHT_WITHOUT_GP"),
        "card" => outside("a card", has_card(), "CUDA_VISIBLE_DEVICES"),
        "ptxas" => outside("ptxas", is_set("PAIRWRIGHT_PTXAS"), "PAIRWRIGHT_PTXAS"),
        "mulx" => in_cpu("mulx", cpu_has!("bmi2", "adx")),
        "avx2" => in_cpu("AVX2", cpu_has!("avx2", "fma")),
        "avx512" => in_cpu("AVX-512", cpu_has!("avx2", "fma", "avx512f")),
        "ifma" => in_cpu("IFMA", cpu_has!("avx512ifma", "avx512dq")),
        "pclmulqdq" => in_cpu("pclmulqdq", cpu_has!("avx2", "pclmulqdq")),
        other => panic!("`{other}` is not a need that this attribute knows"),
    };
    attributes.parse::<TokenStream>().expect("the attributes are valid").into_iter().chain(test).collect()
}

/// The attribute for a need that can come and go, after a constant through which Cargo watches `variable`.
fn outside(name: &str, found: bool, variable: &str) -> String {
    let ignore = if found { String::new() } else { format!("#[ignore = \"needs {name}\"]") };
    format!("const _: Option<&str> = option_env!({variable:?}); {ignore}")
}

/// The attribute for instructions of x86-64, which a test for another target lacks in any case.
fn in_cpu(name: &str, found: bool) -> String {
    format!("#[cfg_attr(not(all({found}, target_arch = \"x86_64\")), ignore = \"needs {name}\")]")
}
