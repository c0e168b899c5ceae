//! Reading and writing curve files.

mod document;
mod equation;
mod expression;
mod keys;
mod pbc;
mod polynomial;
mod print;
mod tokens;

pub use expression::parse_integer;
pub use print::format_polynomial;

use crate::limits::FILE_BYTES;
use crate::{Description, Error, Result, refuse};
use document::{Entry, Value};
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

impl Description {
    /// Reads the text of a curve file or of a PBC parameter file. Errors name the line.
    ///
    /// The mathematics is left to [`Description::check`].
    pub fn parse(text: &str) -> Result<Self> {
        check_size(text.len())?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        if pbc::recognises(&text) { pbc::read(&text) } else { keys::read(document::read(&text)?) }
    }

    /// Reads a curve file or a PBC parameter file. Errors name the file and the line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let load = || {
            let mut bytes = Vec::new();
            File::open(&path)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            check_size(bytes.len())?;
            Self::parse(&decode(bytes))
        };
        load().map_err(|error| error.at(path.as_ref().display()))
    }

    /// The curve whose file would have these three keys.
    pub fn define(equation: &str, p: &str, r: &str) -> Result<Self> {
        Self::from_keys([("equation", equation), ("p", p), ("r", r)])
    }

    /// The curve whose file would have these keys. A list is written as in a file: `[1, 2]`.
    ///
    /// ```
    /// # use pairwright_params::Description;
    /// let keys = [("equation", "y² = x³ + 2x + 7"), ("p", "229"), ("r", "23"), ("extension", "w^2 + 2")];
    /// assert_eq!(Description::from_keys(keys)?.equation(), "y^2 = x^3 + 2*x + 7");
    /// # Ok::<(), pairwright_params::Error>(())
    /// ```
    pub fn from_keys<K: AsRef<str>, V: AsRef<str>>(keys: impl IntoIterator<Item = (K, V)>) -> Result<Self> {
        let entry = |(key, text): (K, V)| {
            let (key, text) = (key.as_ref(), text.as_ref());
            check_size(text.len())?;
            let value = match key != "name" && text.trim_start().starts_with('[') {
                true => document::read_list(text).map_err(|error| error.at(format_args!("`{key}`")))?,
                false => Value::Text(text.into()),
            };
            Ok(Entry { key: key.into(), line: None, value })
        };
        keys::read(keys.into_iter().map(entry).collect::<Result<_>>()?)
    }

    /// Writes the curve file. It appears whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path.as_ref(), &self.to_toml())
            .map_err(|error| Error::from(error).at(path.as_ref().display()))
    }
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes > FILE_BYTES {
        refuse!(Limit, "a curve file may have at most {FILE_BYTES} bytes");
    }
    Ok(())
}

/// UTF-16 after a byte-order mark, else UTF-8, else Latin-1.
fn decode(bytes: Vec<u8>) -> String {
    let unit = match bytes[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes)
                .unwrap_or_else(|error| error.as_bytes().iter().map(|&byte| char::from(byte)).collect());
        }
    };
    String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
}

fn write_atomically(path: &Path, text: &str) -> std::io::Result<()> {
    static SAVES: AtomicU64 = AtomicU64::new(0);
    let existing = std::fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A pipe or a terminal must be written to, not replaced.
        return std::fs::write(path, text);
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let unique = format!(".pairwright-{}-{}.tmp", std::process::id(), SAVES.fetch_add(1, Ordering::Relaxed));
    let temporary = target.with_file_name(unique);
    let mut file = File::create_new(&temporary)?;
    let written = existing
        .map_or(Ok(()), |existing| file.set_permissions(existing.permissions()))
        .and_then(|()| file.write_all(text.as_bytes()))
        .and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| std::fs::rename(&temporary, target)).inspect_err(|_| {
        let _ = std::fs::remove_file(&temporary);
    })
}

/// The aliases that a curve file lists, without reading its numbers.
pub(crate) fn aliases(text: &str) -> Vec<String> {
    let entries = document::read(text).unwrap_or_default();
    let entry = entries.iter().find(|entry| entry.key == "aliases");
    entry.and_then(|entry| entry.value.each(Value::label).ok()).unwrap_or_default()
}

/// The start of a text, in quotes, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    let line = text.trim().lines().next().unwrap_or_default();
    let start: String = line.chars().take(32).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("`{start}{}`", if line.chars().nth(32).is_some() { "..." } else { "" })
}

/// The candidate nearest to a word, and the number of edits between them. A swap is one edit.
pub(crate) fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<(&'a str, usize)> {
    let a: Vec<char> = word.chars().take(64).collect();
    let distance = |candidate: &str| {
        let b: Vec<char> = candidate.chars().collect();
        let mut edits: Vec<Vec<usize>> = (0..=a.len()).map(|i| (i..=i + b.len()).collect()).collect();
        for (i, j) in (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j))) {
            let swapped = i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j];
            let diagonal =
                if swapped { edits[i - 1][j - 1] } else { edits[i][j] } + usize::from(a[i] != b[j]);
            edits[i + 1][j + 1] = diagonal.min(edits[i][j + 1].min(edits[i + 1][j]) + 1);
        }
        edits[a.len()][b.len()]
    };
    candidates.map(|candidate| (candidate, distance(candidate))).min_by_key(|&(_, edits)| edits)
}
