//! A table, as text, Markdown or JSON.

use serde_json::{Map, Value, json};

/// Cells are texts or numbers. A null is a cell that does not apply.
pub(super) struct Table {
    pub title: String,
    columns: &'static [&'static str],
    rows: Vec<Vec<Value>>,
}

/// A row from cells of any type that JSON has.
macro_rules! row {
    ($($cell:expr),* $(,)?) => {
        vec![$(serde_json::Value::from($cell)),*]
    };
}
pub(super) use row;

impl Table {
    pub fn new(title: impl Into<String>, columns: &'static [&'static str]) -> Self {
        Self { title: title.into(), columns, rows: Vec::new() }
    }

    pub fn push(&mut self, row: Vec<Value>) {
        assert_eq!(row.len(), self.columns.len(), "a row has a cell for each column");
        self.rows.push(row);
    }

    /// The heading and the rows.
    pub fn text(&self) -> Vec<Vec<String>> {
        let cell = |cell: &Value| match cell {
            Value::Null => "-".to_owned(),
            Value::String(text) => text.clone(),
            number => number.to_string(),
        };
        let heading = self.columns.iter().map(|&column| column.to_owned()).collect();
        std::iter::once(heading).chain(self.rows.iter().map(|row| row.iter().map(cell).collect())).collect()
    }

    pub fn markdown(&self) -> String {
        let mut rows = self.text();
        rows.insert(1, vec!["---".to_owned(); self.columns.len()]);
        let lines: String = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
        format!("{}.\n\n{lines}", self.title)
    }

    pub fn json(&self, name: &str) -> Value {
        let object = |row: &Vec<Value>| -> Map<_, _> {
            self.columns.iter().map(|&column| column.to_owned()).zip(row.iter().cloned()).collect()
        };
        json!({ "table": name, "title": self.title, "rows": self.rows.iter().map(object).collect::<Vec<_>>() })
    }
}

/// A quotient to two decimals.
pub(super) fn ratio(a: f64, b: f64) -> f64 {
    (100.0 * a / b).round() / 100.0
}

/// Seconds as whole microseconds.
pub(super) fn microseconds(seconds: f64) -> u64 {
    (seconds * 1e6).round() as u64
}
