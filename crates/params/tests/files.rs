//! Curve files as people write them, and the messages for those that cannot be read.

use num_bigint::{BigInt, BigUint};
use pairwright_params::{Description, ErrorKind, Optimal, catalogue, limits, parse_integer};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

const TOY: &str = "equation = \"y^2 = x^3 + 2*x + 7\"\np = \"229\"\nr = \"23\"\n";

fn toy() -> Description {
    let f = [7u8, 2, 0, 1].map(BigUint::from).to_vec();
    let mut curve = Description::default();
    (curve.p, curve.r, curve.f) = (229u8.into(), 23u8.into(), f);
    curve
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let message = Description::parse(text).and_then(|curve| curve.check()).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn integers_in_many_spellings() {
    for text in [
        "131073",
        " 0x20001 ",
        "0X2_0001",
        "131_073",
        "131,073",
        "131 073",
        "131\n  073",
        "131\\\n073",
        "0x2 0001",
        "2^17+1",
        "2**17 + 1",
        "2¹⁷ + 1",
        "2^{17} + 1",
        "2(2^16) + 1",
        "(2^18 + 2)/2",
        "2·2^16 − −1",
        "2^2^4*2+1",
        "-2^2 + 131077",
        "0b100000000000000001",
    ] {
        assert_eq!(parse_integer(text), Ok(BigInt::from(131073)), "{text}");
    }
    for text in [
        "", "1.5", "1e9", "B640", "2^159 17", "4 5", "1,5", "7/2", "1/0", "2^-1", "(1", "1)", "0x",
        "6/2(1+2)",
    ] {
        assert_eq!(parse_integer(text).unwrap_err().kind(), ErrorKind::Syntax, "{text}");
    }
}

#[test]
fn equations_in_many_spellings() {
    for equation in [
        "y² = x³ + 2x + 7",
        "Y**2 == 7 + X**3 + x*2",
        "x^3 + 2x + 7 = y^2",
        "y^2 − x^3 − 2 x − 7 = 0",
        "3y^2 = 3x^3 + 6x + 21",
        "y^2 = x(x^2 + 2) + 0x^2 + 14/2",
        "y^2 = x^3 + 4/2x - 222",
        "E: 𝑦^{2} = 𝑥^{3} + 2 \\cdot x + 0x7",
        "y^2 = x^3 + 2x + 7 over GF(229)",
        "Elliptic Curve defined by y^2 = x^3 + 2*x + 7 over Finite Field of size 229",
    ] {
        assert_eq!(Description::define(equation, "229", "23"), Ok(toy()), "{equation}");
    }
    let general = Description::define("y^2 = x^3 - xy + 1/2 - 3y", "229", "23").unwrap();
    assert_eq!(general.equation(), "y^2 + x*y + 3*y = x^3 + 115");
}

#[test]
fn files_in_many_layouts() {
    for text in [
        "\u{feff}# toy\r\n\r\nEquation = 'y^2 = x^3 + 2x + 7' # short\r\nP = 229\r\nR=0x17\r\n",
        "[curve]\nequation: y^2 = x^3\n  + 2x + 7\np: 2^8 - 27 // prime\nr := 23;\nk = 2",
        "equation = \"\"\"\ny^2 = x^3 \\\n + 2x + 7\"\"\"\n\"p\" = \"22\"\n    \"9\"\nr =\n  “23”",
        "Elliptic Curve defined by y^2 = x^3 + 2*x + 7 over Finite Field of\nsize 229\nr = 23",
        "r = 23\nElliptic Curve defined by\ny^2 = x^3 + 2*x + 7\nover Finite Field of size 229",
        "```toml\np = 229, r = 23\ry^2 = x^3 + 2x\n+ 7 // b = 7\n```",
    ] {
        assert_eq!(Description::parse(text), Ok(toy()), "{text}");
    }
    let dotted = Description::parse(&format!("{TOY}twist.omega = \"w\"\ntwist.basis = [\"1\"]")).unwrap();
    for twist in ["[twist]\nomega = w\nbasis = [\n  1, # one\n]", "twist = { omega = \"z\", basis = [1] }"] {
        assert_eq!(Description::parse(&format!("{TOY}{twist}")).as_ref(), Ok(&dotted));
    }
}

#[test]
fn mistakes_name_the_line_and_the_cause() {
    for (line, cause) in [
        ("oder = 207", "line 4: unknown key `oder`; did you mean `order`?"),
        ("cofactor = 9", "did you mean `order`?"),
        ("P = 229", "line 4: `p` is given twice, first on line 2"),
        ("order =\nk = 2", "line 4: `order` has no value"),
        ("name = \"toy\nk = 2", "line 4: the closing quotation mark is missing"),
        ("name = toy\nstray words", "line 5: expected `key = value`"),
        ("g1 = [1, 2\nk = 2", "line 4: the bracket is not closed"),
        ("order = \"207\" 5", "line 4: unexpected `5`"),
        ("k = 3", "line 4: `k`: the embedding degree is 2, not 3"),
        ("extension = w^2 + z", "line 4: `extension`: the polynomial has two variables"),
        ("extension = w^2 + 6//3", "line 4: `//3` is ambiguous"),
        ("order = (p + 185) // (r - 21)  # half", "is ambiguous"),
        ("extension = [2, 0, 1]", "not a list"),
        ("extension = w^3 + 2", "must have the embedding degree, k = 2"),
        ("extension = 2w^2 + 1", "must be monic"),
        ("base = t^2 + 2", "only in characteristic p = 2, 3 and 5"),
        ("twist.omega = w", "needs both"),
        ("distortion = [w^2]", "degree below k = 2"),
        ("g1 = [1, 229]", "below q"),
        ("g2 = [[1, 2], [3]]", "`g2` must have 2 coordinates"),
        ("optimal = [1, 2]", "`optimal` must be"),
    ] {
        assert_refused(&format!("{TOY}{line}"), cause);
    }
    for (equation, cause) in [
        ("y^2 = x^6 + 1", "sextic"),
        ("y^2 = 2x^3 + 1", "not monic"),
        ("y^2 = x^4 + 1", "degree 4"),
        ("y^2 + x^2 y = x^3 + 1", "degree at most 1"),
        ("x^2 + y^2 = 1 + 5x^2y^2", "Weierstrass"),
        ("y^2 = x3 + 1", "is missing at `3 + 1`"),
        ("y^2 = x^3 + ax + b", "unknown letter `a`"),
        ("y^2 = x^3 + t", "without the key `base`"),
        ("y^2 = x^3 + 1/229", "denominator is zero"),
        ("x^3 + 1", "expected `=`"),
        ("y^2 = x^3 + 1 over GF(233)", "size 233, but q = 229"),
    ] {
        assert_refused(&format!("p = 229\nr = 23\nequation = \"{equation}\""), cause);
    }
    assert_refused("p = 229\nr = 23", "`equation` is missing");
    assert_refused("y^2 + y = x^3 + 0x1b\np = 2\nr = 5\nbase = t^3 + t + 1", "ambiguous");
}

#[test]
fn limits_are_refused() {
    for text in [
        format!("{TOY}order = 9^9^9"),
        format!("{TOY}order = {}", "9".repeat(500_000)),
        format!("{TOY}order = {}1", "(".repeat(100_000)),
        format!("{TOY}order = {}1", "-".repeat(100_000)),
        format!("{TOY}order = {}1", "3^40000-".repeat(100_000)),
        format!("{TOY}extension = (w + 1)^9^9"),
        format!("{TOY}extension = w^9^9"),
        format!("{TOY}g2 = {}", "[".repeat(100_000)),
        format!("{TOY}#{}", " ".repeat(limits::FILE_BYTES)),
        "y^2 = x^3 + 1\np = 2^4096 + 1\nr = 3".into(),
        "y^2 + y = x^3\np = 2\nr = 3\nbase = t^4000 + t + 1".into(),
        "y^2 = x^3 + 1\np = 2^1279 - 1\nr = 107".into(),
        "y^2 = x^3 + 7\np = 2^256 - 2^32 - 977\nr = 2^256 - 0x14551231950b75fc4402da1732fc9bebf".into(),
    ] {
        let error = Description::parse(&text).and_then(|curve| curve.check()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    }
}

#[test]
fn saving_loses_nothing() {
    let element = |a: u8, b: u8| vec![BigUint::from(a), b.into()];
    let mut full =
        Description::parse(&format!("{TOY}twist = {{ omega = w, basis = [1] }}\ng2 = [1, 2]")).unwrap();
    full.name = Some("a \"b\" \\ # é\n\u{7}k = 1".into());
    full.aliases = vec!["x, y]".into()];
    full.composite = true;
    full.factors = element(3, 23);
    full.optimal = Some(Optimal::Lattice(vec![(-1).into(), 5.into()]));
    full.gt_basis = Some(vec![element(0, 228), element(1, 0)]);
    full.distortion = Some(vec![element(0, 0)]);
    let text =
        "y^2 + (t x - t^2)y = x^5 + (t + 1)^7 x - 1/t\np = 3\nr = 5\nbase = z^3 - z + 1\nextension = w^2 - t";
    let mut dense = Description::parse("y^2 = x^3 - x + 1; p = 3; r = 7; base = t^509 + t + 2").unwrap();
    dense.extension = Some((780..805).map(|e| BigUint::from(2u8).pow(e)).collect());
    let curves = catalogue::names().into_iter().map(|name| catalogue::get(name).unwrap());
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("saved.toml");
    for curve in curves.chain([full, dense, Description::parse(text).unwrap()]) {
        curve.save(&path).unwrap();
        assert_eq!(Description::load(&path), Ok(curve));
    }
    let utf16: Vec<u8> = format!("\u{feff}{TOY}q = 1").encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(&path, utf16).unwrap();
    assert!(
        Description::load(&path).unwrap_err().to_string().contains("saved.toml: line 4: unknown key `q`")
    );
    assert_eq!(
        toy().save(path.with_file_name("absent/x")).unwrap_err().kind(),
        ErrorKind::Io(std::io::ErrorKind::NotFound)
    );
}

#[test]
fn the_catalogue_knows_usual_spellings() {
    for name in catalogue::names() {
        assert_eq!(catalogue::get(name).unwrap().name.as_deref(), Some(name));
        assert!(!catalogue::note(name).is_empty(), "{name}");
    }
    for (spelling, name) in [("BLS12_381", "bls12-381"), ("ALT-BN128", "bn254"), ("bn128", "bn254")] {
        assert_eq!(catalogue::get(spelling), catalogue::get(name));
    }
    assert!(catalogue::note("bn254").contains("Ethereum"));
    assert!(catalogue::get("bsl12-381").unwrap_err().to_string().contains("nearest name is `bls12-381`"));
}

#[test]
fn damaged_files_never_panic() {
    let pieces: Vec<_> =
        "\"|'|[|]|{|}|(|=|,|;|\\|\n|#|^|²|t|0|1|-|/|é|“|.| over |defined by|\\u|type |k = 1\n|[]"
            .split('|')
            .collect();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut below = |n: usize| random.next_u32() as usize % n;
    let samples = [
        format!(
            "{TOY}g2 = [[1, 2], [3, 4]]\ntwist = {{ omega = w, basis = [1] }}\nfactors = [23]\nextension = w^2"
        ),
        catalogue::get("char3-toy").unwrap().to_toml(),
        catalogue::get("genus2-ordinary-toy").unwrap().to_toml(),
        "Elliptic Curve defined by y^2 = x^3 + 2*x + 7 over Finite Field of size 229\nr = 23".into(),
        "type f\nq 373\nr 349\nb 6\nbeta 2\nalpha0 0\nalpha1 1".into(),
    ];
    for round in 0..20_000 {
        let mut text: Vec<char> = samples[round % samples.len()].chars().collect();
        for _ in 0..=below(3) {
            let at = below(text.len());
            text.splice(at..text.len().min(at + below(3)), pieces[below(pieces.len())].chars());
        }
        if let Ok(curve) = Description::parse(&String::from_iter(&text)) {
            let _ = curve.check();
            assert_eq!(Description::parse(&curve.to_toml()), Ok(curve), "{}", String::from_iter(text));
        }
    }
}

#[test]
fn an_equation_may_name_a_field_of_small_characteristic() {
    let text = "y^2 + y = x^3 + x over GF(2^17)\nr = 26317 // 15 bits\n";
    assert_refused(text, "needs its modulus");
    assert_refused("y^2 = x^3 + 1 over GF(230); r = 5", "not prime");
    assert_eq!(Description::parse(&format!("{text}base = t^17 + t^3 + 1")).unwrap().p, 2u8.into());
}
