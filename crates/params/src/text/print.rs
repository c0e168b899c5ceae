//! Curves as text.

use crate::{Description, Optimal};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

/// A polynomial over F_q as text, highest term first. The coefficients come constant term first.
///
/// A coefficient within sqrt(p) of p is printed as negative, and one outside F_p as a polynomial in t.
pub fn format_polynomial(coefficients: &[BigUint], variable: &str, p: &BigUint) -> String {
    sum(terms(coefficients, variable, p))
}

/// The non-zero terms, each with whether it is subtracted.
fn terms(coefficients: &[BigUint], variable: &str, p: &BigUint) -> Vec<(bool, String)> {
    let term = |(i, c): (usize, &BigUint)| {
        let (negative, factor) = match p.to_u32() {
            Some(small @ 2..=5) if c >= p => {
                let digits: Vec<_> = c.to_radix_le(small).into_iter().map(BigUint::from).collect();
                match &terms(&digits, "t", p)[..] {
                    [single] => single.clone(),
                    several => (false, format!("({})", sum(several.to_vec()))),
                }
            }
            _ if c < p && p - c < *c && (p - c).pow(2) <= *p => (true, (p - c).to_string()),
            _ => (false, c.to_string()),
        };
        let power = if i == 1 { variable.into() } else { format!("{variable}^{i}") };
        (negative, if i == 0 { factor } else { times(&factor, &power) })
    };
    coefficients.iter().enumerate().rev().filter(|(_, c)| !c.is_zero()).map(term).collect()
}

fn times(factor: &str, power: &str) -> String {
    if factor == "1" { power.into() } else { format!("{factor}*{power}") }
}

fn sum(terms: Vec<(bool, String)>) -> String {
    let signed = |(i, (negative, term)): (usize, (bool, String))| {
        [["", "-"], [" + ", " - "]][i.min(1)][usize::from(negative)].to_owned() + &term
    };
    if terms.is_empty() { "0".into() } else { terms.into_iter().enumerate().map(signed).collect() }
}

fn quoted(text: impl ToString) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04x}", c as u32),
        _ => c.into(),
    };
    format!("\"{}\"", text.to_string().chars().map(escape).collect::<String>())
}

/// A TOML array, on one line if that is short.
fn list<T>(items: &[T], item: impl Fn(&T) -> String) -> String {
    let items: Vec<_> = items.iter().map(item).collect();
    if items.iter().map(|item| item.len() + 2).sum::<usize>() <= 90 {
        return format!("[{}]", items.join(", "));
    }
    let lines: String = items.iter().map(|item| format!("    {},\n", item.replace('\n', "\n    "))).collect();
    format!("[\n{lines}]")
}

fn strings<T: ToString>(items: &[T]) -> String {
    list(items, |item| quoted(item.to_string()))
}

impl Description {
    /// The equation as text, such as `y^2 + x*y = x^3 - 3*x + 5`.
    pub fn equation(&self) -> String {
        let in_y =
            terms(&self.h, "x", &self.p).into_iter().map(|(negative, term)| (negative, times(&term, "y")));
        let left = sum(std::iter::once((false, "y^2".into())).chain(in_y).collect());
        format!("{left} = {}", format_polynomial(&self.f, "x", &self.p))
    }

    /// The text of the curve file, which is strict TOML. [`Description::parse`] reads it back.
    pub fn to_toml(&self) -> String {
        let in_w = |element: &Vec<BigUint>| quoted(format_polynomial(element, "w", &self.p));
        let optimal = |optimal: &Optimal| match optimal {
            Optimal::Tate => quoted("tate"),
            Optimal::Weil => quoted("weil"),
            Optimal::Lattice(vector) => strings(vector),
        };
        let suite = |i: usize| self.sswu[i].as_ref().map(|suite| list(suite, |constant| strings(constant)));
        let keys = [
            ("name", self.name.as_ref().map(quoted)),
            ("aliases", (!self.aliases.is_empty()).then(|| strings(&self.aliases))),
            ("equation", Some(quoted(self.equation()))),
            ("p", Some(quoted(&self.p))),
            ("r", Some(quoted(&self.r))),
            ("composite", self.composite.then(|| "true".into())),
            ("factors", (!self.factors.is_empty()).then(|| strings(&self.factors))),
            ("base", self.base.as_ref().map(|base| quoted(format_polynomial(base, "t", &self.p)))),
            ("order", self.order.as_ref().map(quoted)),
            ("extension", self.extension.as_ref().map(in_w)),
            ("optimal", self.optimal.as_ref().map(optimal)),
            ("encoding", self.encoding.as_ref().map(quoted)),
            ("g1", self.generators.g1.as_deref().map(strings)),
            ("g2", self.generators.g2.as_ref().map(|point| list(point, |coordinate| strings(coordinate)))),
            ("sswu.g1", suite(0)),
            ("sswu.g2", suite(1)),
            ("twist.omega", self.twist.as_ref().map(|twist| in_w(&twist.omega))),
            ("twist.basis", self.twist.as_ref().map(|twist| list(&twist.basis, in_w))),
            ("gt_basis", self.gt_basis.as_ref().map(|basis| list(basis, in_w))),
            ("distortion", self.distortion.as_ref().map(|constants| list(constants, in_w))),
        ];
        keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))).collect()
    }
}
