//! Files of pairing arguments.

use num_bigint::BigUint;
use pairwright_params::Result;
use pairwright_params::points::{Argument, Reader, Record};
use std::io::{BufReader, Read};

const RECORD: &str = r#"{"P": ["174", "163"], "Q": [["141", "0"], ["0", "99"]]}"#;

fn read(text: &str) -> Result<Vec<Record>> {
    Reader::new(text.as_bytes()).collect()
}

fn list<const N: usize>(coefficients: [u8; N]) -> Vec<BigUint> {
    coefficients.map(BigUint::from).to_vec()
}

#[test]
fn every_layout_gives_the_same_record() {
    let (p, q) = (Argument::Point(list([174]), list([163])), Argument::Point(list([141, 0]), list([0, 99])));
    for (line, text) in [
        (1, RECORD.into()),
        (2, format!("```json\n{RECORD}\n```")),
        (2, format!("[\n{RECORD},\n]")),
        (4, format!("\u{feff}# one\r\n\r\n/* two */ // three\r\n{RECORD}\r\n")),
        (1, format!(r#"{{"curve": "a\"}}", "x": {{"P": [1.5]}}, "Cases": [{RECORD}], "more": [[], {{}}]}}"#)),
        (1, "{q: [[0x8d, 0], [0, '9_9']], 'p': (174, \"0XA3\"), label: 7}".into()),
        (1, r#"{"P": {"Y": 163, "x": [174]}, "Q": {"x": [141, 0], "y": [0, "10^2 - 1"]}}"#.into()),
    ] {
        let expected = vec![Record { line, p: p.clone(), q: q.clone() }];
        assert_eq!(read(&text).as_ref(), Ok(&expected), "{text}");
        let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(Reader::new(&utf16[..]).collect::<Result<Vec<_>>>(), Ok(expected));
    }
}

#[test]
fn divisors_identities_and_long_numbers() {
    let big = BigUint::from(3u8).pow(500);
    let records = read(&format!(r#"{{"P": null, "Q": {{"u": [[1, 2], {big}], "v": []}}}}"#)).unwrap();
    assert_eq!(records[0].p, Argument::Identity);
    assert_eq!(records[0].q, Argument::Divisor { u: vec![list([1, 2]), vec![big]], v: vec![] });
}

#[test]
fn a_bad_record_is_reported_by_line_after_the_good_ones() {
    for (bad, cause) in [
        (r#"{"P": [1, 2]}"#, "no \"Q\""),
        (r#"{"P": [1, 2], "p": null, "Q": null}"#, "twice"),
        (r#"{"P": [1, 2, 1], "Q": null}"#, "2 coordinates"),
        (r#"{"P": [1.2e30, 2], "Q": null}"#, "whole"),
        (r#"{"P": [-1, 2], "Q": null}"#, "negative"),
        (r#"{"P": [1 2], "Q": null}"#, "expected `,`"),
        (r#"{"P": {"x": 1, "z": 2}, "Q": null}"#, "unknown key `z`"),
        (r#"{"P": null, "Q": null"#, "expected `,` or `}`"),
        (r#"{"P": null,"#, "expected a key"),
        (r#"{"P": ["1"#, "quotation mark"),
        ("P,Q", "expected a record"),
        (&format!("{{\"a\": {}", "[".repeat(100_000)), "nested"),
        (&format!("{{\"P\": [\"{}\", 1]}}", "1".repeat(100_000)), "longer"),
    ] {
        let results: Vec<_> = Reader::new(format!("{RECORD}\n\n{bad}\n{RECORD}\n").as_bytes()).collect();
        let [Ok(_), Err(error)] = &results[..] else { panic!("{bad}: {results:?}") };
        assert!(error.to_string().starts_with("line 3: ") && error.to_string().contains(cause), "{error}");
    }
    assert!(read(&format!("[{RECORD}")).is_err());
    assert!(read("# nothing\n").is_err());
    assert_eq!(read("[]"), Ok(vec![]));
}

#[test]
fn an_endless_array_is_streamed() {
    struct Endless(std::iter::Cycle<std::vec::IntoIter<u8>>);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            Ok(buffer.iter_mut().zip(&mut self.0).map(|(slot, byte)| *slot = byte).count())
        }
    }
    let records = Endless(format!("{RECORD},\n").into_bytes().into_iter().cycle());
    let mut reader = Reader::new(BufReader::new(b"{\"cases\": [".chain(records)));
    assert_eq!(reader.nth(9_999).unwrap().unwrap().line, 10_000);
}
