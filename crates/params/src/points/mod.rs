//! Files of pairing arguments: `{"P": ..., "Q": ...}` records in JSON or JSON Lines.
//!
//! ```
//! use pairwright_params::points::{Argument, Reader};
//!
//! let text = r#"{"P": [174, "0xa3"], "Q": null}"#;
//! let record = Reader::new(text.as_bytes()).next().unwrap()?;
//! assert_eq!(record.p, Argument::Point(vec![174u8.into()], vec![163u8.into()]));
//! assert_eq!(record.q, Argument::Identity);
//! # Ok::<(), pairwright_params::Error>(())
//! ```

mod json;

use crate::expression::parse_integer;
use crate::limits::{EMBEDDING_DEGREE, NESTING};
use crate::message::excerpt;
use crate::notation::Notation;
use crate::{Result, refuse};
use json::{TEXT_BYTES, Token, Tokens};
use num_bigint::BigUint;
use num_traits::{One, Zero};
use std::io::BufRead;

/// The keys of the two arguments, in any letter case.
const NAMES: [&str; 2] = ["P", "Q"];

/// An element of F_q or of an extension: its coefficients, constant term first.
pub type Coordinate = Vec<BigUint>;

/// One argument of a pairing, not yet checked against any curve.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// `[x, y]` or `{"x": ..., "y": ...}`. A bare number is a coordinate with one coefficient.
    Point(Coordinate, Coordinate),
    /// A Mumford pair `{"u": [...], "v": [...]}`.
    Divisor {
        /// The coefficients of u, constant term first and with the leading 1.
        u: Vec<Coordinate>,
        /// The coefficients of v, constant term first.
        v: Vec<Coordinate>,
    },
    /// A point's bytes, which the file has in hexadecimal.
    Encoded(Vec<u8>),
    /// `null`.
    Identity,
}

/// The two arguments of one pairing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The line on which the record begins, from 1.
    pub line: usize,
    /// The argument in G1.
    pub p: Argument,
    /// The argument in G2.
    pub q: Argument,
}

/// An iterator over the records of a stream, in constant memory. It ends after the first error.
///
/// The stream is a sequence of records, arrays of records, and objects with an array `"cases"`.
pub struct Reader<R> {
    tokens: Tokens<R>,
    state: State,
    /// The curve's notation and its k.
    curve: Option<(Notation, usize)>,
}

#[derive(Clone, Copy)]
enum State {
    Start,
    Top,
    /// Inside an array of records, which may be the `"cases"` of an object.
    Array {
        cases: bool,
        started: bool,
    },
    Done,
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.record().map_err(|error| error.at(format_args!("line {}", self.tokens.line)));
        if !matches!(record, Ok(Some(_))) {
            self.state = State::Done;
        }
        record.transpose()
    }
}

impl<R: BufRead> Reader<R> {
    /// Reads from a file, a pipe or bytes. Without a curve, it takes only x and y, and only as natural numbers.
    pub fn new(input: R) -> Self {
        Self { tokens: Tokens::new(input), state: State::Start, curve: None }
    }

    /// Also takes negative numbers, polynomials and a coordinate z, for a curve with this notation and k.
    pub fn on(self, notation: Notation, k: usize) -> Self {
        Self { curve: Some((notation, k)), ..self }
    }

    fn record(&mut self) -> Result<Option<Record>> {
        loop {
            let (token, outermost) = match self.state {
                State::Done => return Ok(None),
                // Empty input is often the output of a program that failed. Read as no records, it would
                // make a product of pairings 1, and so pass a check.
                State::Start => match self.tokens.next()? {
                    Token::End => refuse!(Syntax, "the input is empty; a list of no records is written []"),
                    token => {
                        self.state = State::Top;
                        (token, true)
                    }
                },
                State::Top => (self.tokens.next()?, true),
                State::Array { cases, started } => {
                    self.state = State::Array { cases, started: true };
                    let Some(token) = self.item(']', started)? else {
                        self.state = State::Top;
                        if cases {
                            self.finish_cases()?;
                        }
                        continue;
                    };
                    (token, false)
                }
            };
            match token {
                Token::Symbol('{') => match self.object(outermost)? {
                    Some(record) => return Ok(Some(record)),
                    None => self.state = State::Array { cases: true, started: false },
                },
                Token::Symbol('[') if outermost => self.state = State::Array { cases: false, started: false },
                Token::Symbol(',') if outermost => {}
                Token::End if outermost => return Ok(None),
                other => refuse!(Syntax, "expected a record {{\"P\": ..., \"Q\": ...}}, but found {other}"),
            }
        }
    }

    /// The first token of the next item of an array or object, or `None` at its closing bracket.
    fn item(&mut self, close: char, started: bool) -> Result<Option<Token>> {
        let (line, mut token) = (self.tokens.line, self.tokens.next()?);
        if started && token == Token::Symbol(',') {
            token = self.tokens.next()?;
        } else if started && token != Token::Symbol(close) {
            // The fault is where the comma or bracket should have been.
            self.tokens.line = line;
            refuse!(Syntax, "expected `,` or `{close}`, but found {token}");
        }
        Ok((token != Token::Symbol(close)).then_some(token))
    }

    /// The next key of an object, and the first token of its value.
    fn member(&mut self, started: bool) -> Result<Option<(String, Token)>> {
        let line = self.tokens.line;
        match self.item('}', started)? {
            None => Ok(None),
            Some(Token::Text(key)) => match self.tokens.next()? {
                Token::Symbol(':') => Ok(Some((key.trim().to_owned(), self.tokens.next()?))),
                other => refuse!(Syntax, "expected `:` after {}, but found {other}", excerpt(&key)),
            },
            Some(other) => {
                self.tokens.line = line;
                refuse!(Syntax, "expected a key or `}}`, but found {other}")
            }
        }
    }

    /// A record, or `None` once the array of `"cases"` has opened. Other keys are skipped.
    fn object(&mut self, outermost: bool) -> Result<Option<Record>> {
        let (line, mut arguments, mut started) = (self.tokens.line, [None, None], false);
        let mut numbers = [None, None];
        while let Some((key, token)) = self.member(std::mem::replace(&mut started, true))? {
            if let Some(i) = NAMES.iter().position(|name| name.eq_ignore_ascii_case(&key)) {
                let (name, is_number) = (NAMES[i], may_be_field_size(&key, &token));
                let argument = self.argument(token).map_err(|error| error.at(name));
                let is_repeated = match is_number {
                    true => numbers[i].replace(argument).is_some(),
                    false => arguments[i].replace(argument?).is_some(),
                };
                if is_repeated {
                    refuse!(Syntax, "{name} is given twice");
                }
            } else if !key.eq_ignore_ascii_case("cases") {
                self.skip(token, 0)?;
            } else if outermost && arguments == [None, None] && token == Token::Symbol('[') {
                return Ok(None);
            } else {
                refuse!(Syntax, "\"cases\" must be an array of records, outside any record");
            }
        }
        let [p, q] = [0, 1].map(|i| arguments[i].take().map(Ok).or(numbers[i].take()).transpose());
        match [p?, q?] {
            [Some(p), Some(q)] => Ok(Some(Record { line, p, q })),
            [p, _] => {
                self.tokens.line = line;
                refuse!(Syntax, "the record has no \"{}\"", if p.is_none() { "P" } else { "Q" })
            }
        }
    }

    /// Skips the keys that follow `"cases"`.
    fn finish_cases(&mut self) -> Result<()> {
        while let Some((key, token)) = self.member(true)? {
            if matches!(&*key.to_lowercase(), "p" | "q" | "cases") && !may_be_field_size(&key, &token) {
                refuse!(Syntax, "{} cannot stand beside \"cases\"", excerpt(&key));
            }
            self.skip(token, 0)?;
        }
        Ok(())
    }

    fn skip(&mut self, token: Token, depth: usize) -> Result<()> {
        let mut started = false;
        loop {
            let started = std::mem::replace(&mut started, true);
            let inner = match token {
                Token::Text(_) => None,
                _ if depth == NESTING => refuse!(Limit, "brackets are nested more than {NESTING} deep"),
                Token::Symbol('[') => self.item(']', started)?,
                Token::Symbol('{') => self.member(started)?.map(|(_, value)| value),
                _ => refuse!(Syntax, "expected a value, but found {token}"),
            };
            let Some(inner) = inner else { return Ok(()) };
            self.skip(inner, depth + 1)?;
        }
    }

    fn argument(&mut self, token: Token) -> Result<Argument> {
        match token {
            Token::Text(word) if is_null(&word) && self.tokens.is_quoted => {
                refuse!(Syntax, "{} in quotation marks is text; the identity is a bare null", excerpt(&word))
            }
            Token::Text(word) if is_null(&word) || word.eq_ignore_ascii_case("infinity") => {
                Ok(Argument::Identity)
            }
            Token::Text(text) => {
                let digits: String = text.split_whitespace().collect();
                match hex::decode(digits.strip_prefix("0x").or(digits.strip_prefix("0X")).unwrap_or(&digits))
                {
                    Ok(bytes) if !bytes.is_empty() && text.len() < TEXT_BYTES => Ok(Argument::Encoded(bytes)),
                    _ => refuse!(
                        Syntax,
                        "expected [x, y], null or whole bytes in hexadecimal, but found {}",
                        excerpt(&text)
                    ),
                }
            }
            Token::Symbol('[') => match &self.list(Self::coordinate)?[..] {
                [x, y] => Ok(Argument::Point(x.clone(), y.clone())),
                [x, y, z] if self.curve.is_some() => with_z([x, y, z]),
                found => refuse!(Syntax, "a point has 2 coordinates, [x, y], not {}", found.len()),
            },
            Token::Symbol('{') => self.named_parts(),
            other => {
                refuse!(Syntax, "expected [x, y], {{\"u\": ..., \"v\": ...}} or null, but found {other}")
            }
        }
    }

    /// An object with x and y, or with u and v.
    fn named_parts(&mut self) -> Result<Argument> {
        let (mut x, mut y, mut z, mut u, mut v, mut started) = (None, None, None, None, None, false);
        while let Some((key, token)) = self.member(std::mem::replace(&mut started, true))? {
            let repeated = match &*key.to_lowercase() {
                "x" => x.replace(self.coordinate(token)?).is_some(),
                "y" => y.replace(self.coordinate(token)?).is_some(),
                "z" if self.curve.is_some() => z.replace(self.coordinate(token)?).is_some(),
                "u" | "v" if token != Token::Symbol('[') => {
                    refuse!(Syntax, "{key} must be a list of coefficients")
                }
                "u" => u.replace(self.list(Self::coordinate)?).is_some(),
                "v" => v.replace(self.list(Self::coordinate)?).is_some(),
                _ => refuse!(Syntax, "unknown key {}; expected x and y, or u and v", excerpt(&key)),
            };
            if repeated {
                refuse!(Syntax, "{key} is given twice");
            }
        }
        match (x, y, z, u, v) {
            (Some(x), Some(y), None, None, None) => Ok(Argument::Point(x, y)),
            (Some(x), Some(y), Some(z), None, None) => with_z([&x, &y, &z]),
            (None, None, None, Some(u), Some(v)) => Ok(Argument::Divisor { u, v }),
            _ => refuse!(Syntax, "expected both x and y, or both u and v"),
        }
    }

    /// The items of an array whose `[` has been read.
    fn list<T>(&mut self, read: impl Fn(&mut Self, Token) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while let Some(token) = self.item(']', !items.is_empty())? {
            if items.len() == EMBEDDING_DEGREE {
                refuse!(Limit, "a list has more than {EMBEDDING_DEGREE} items");
            }
            items.push(read(self, token)?);
        }
        Ok(items)
    }

    fn coordinate(&mut self, token: Token) -> Result<Coordinate> {
        if token == Token::Symbol('[') {
            self.list(|reader, token| Ok(reader.element(token, false)?.remove(0)))
        } else {
            self.element(token, true)
        }
    }

    /// One coefficient, or if it `is_whole` an element of F_{q^k}.
    fn element(&self, token: Token, is_whole: bool) -> Result<Coordinate> {
        let Token::Text(text) = &token else { refuse!(Syntax, "expected a number, but found {token}") };
        if is_null(text) {
            refuse!(Syntax, "a coordinate is null; the identity is one null in place of the whole point");
        }
        if text.len() >= TEXT_BYTES {
            refuse!(Limit, "a number is longer than {TEXT_BYTES} characters");
        }
        let element = match &self.curve {
            Some((notation, k)) => notation.element(text, if is_whole { *k } else { 1 }),
            None => parse_integer(text).and_then(|n| match n.try_into() {
                Ok(n) => Ok(vec![n]),
                Err(_) => refuse!(Element, "it is negative; a coefficient lies between 0 and q - 1"),
            }),
        };
        // Words such as NaN and n/a mark a missing value, and are not meant as polynomials.
        let is_word = text.len() > 1 && text.chars().all(|c| c.is_alphabetic() || "/#-".contains(c));
        if element.is_err() && is_word {
            refuse!(Syntax, "expected a number, but found {token}");
        }
        element.map_err(|error| error.at(&token))
    }
}

fn is_null(word: &str) -> bool {
    ["null", "none"].iter().any(|null| word.eq_ignore_ascii_case(null))
}

/// Whether a member may be the p or q of the field. It counts as a point only where a record has no other.
fn may_be_field_size(key: &str, value: &Token) -> bool {
    matches!((key, value), ("p" | "q", Token::Text(text)) if text.contains(|c: char| c.is_ascii_digit()))
}

/// A point with a third coordinate, as snarkjs writes it.
fn with_z([x, y, z]: [&Coordinate; 3]) -> Result<Argument> {
    match z.split_first() {
        Some((z, rest)) if rest.iter().all(Zero::is_zero) && z.is_zero() => Ok(Argument::Identity),
        Some((z, rest)) if rest.iter().all(Zero::is_zero) && z.is_one() => {
            Ok(Argument::Point(x.clone(), y.clone()))
        }
        _ => refuse!(Syntax, "z must be 1, or 0 for the identity: any other could be projective or Jacobian"),
    }
}
