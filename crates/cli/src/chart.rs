//! A horizontal bar chart as SVG.

/// Lengths in pixels.
const ROW: usize = 20;
const TOP: usize = 44;
const LABELS: usize = 370;
const LONGEST_BAR: f64 = 400.0;
const WIDTH: usize = 910;

pub(crate) struct Bar {
    /// Consecutive bars of one group share a heading.
    pub group: String,
    pub label: String,
    pub value: f64,
    /// A word that singles it out.
    pub mark: Option<&'static str>,
}

pub(crate) fn bar_chart(title: &str, unit: &str, bars: &[Bar]) -> String {
    let text = |x: f64, y: usize, style: &str, words: &str| {
        format!("<text x=\"{x:.1}\" y=\"{}\"{style}>{}</text>\n", y + 13, escape(words))
    };
    let (bold, left) = (" font-weight=\"bold\"", LABELS as f64);
    let largest = bars.iter().map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max);
    let (mut body, mut y) = (text(12.0, 10, " font-size=\"15\"", title), TOP);
    for group in bars.chunk_by(|a, b| a.group == b.group) {
        body += &text(12.0, y, bold, &group[0].group);
        for Bar { label, value, mark, .. } in group {
            let (length, colour) =
                (LONGEST_BAR * value / largest, if mark.is_some() { "#d9730d" } else { "#4878a8" });
            body += &text(left - 8.0, y, " text-anchor=\"end\"", label);
            body += &format!(
                "<rect x=\"{left}\" y=\"{}\" width=\"{length:.1}\" height=\"14\" fill=\"{colour}\"/>\n",
                y + 2
            );
            let note = mark.map(|mark| format!(" ({mark})")).unwrap_or_default();
            body += &text(left + length + 6.0, y, "", &format!("{value:.1} {unit}{note}"));
            y += ROW;
        }
        y += ROW / 2;
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{y}\" viewBox=\"0 0 {WIDTH} {y}\" \
         font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    )
}

/// A curve's name is the user's, and XML has no control characters.
fn escape(text: &str) -> String {
    text.replace(char::is_control, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
