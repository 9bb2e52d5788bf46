//! Figures and tables as Markdown, and their places in `docs/performance.md`.

use std::fs;

use anyhow::{Context, Result};

use crate::shell::root;

/// A table whose first column is text and whose others are figures.
pub(super) fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let rule = widths.iter().enumerate().map(|(column, width)| match column {
        0 => "-".repeat(*width),
        _ => "-".repeat(width - 1) + ":",
    });
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column {
            0 => format!("| {cell:width$} "),
            _ => format!("| {cell:>width$} "),
        });
        cells.collect::<String>() + "|"
    };
    [&rows[0], &rule.collect()].into_iter().chain(&rows[1..]).map(line).collect::<Vec<_>>().join("\n")
}

/// A row from its label and its cells.
pub(super) fn row(
    label: impl Into<String>,
    cells: impl IntoIterator<Item = impl Into<String>>,
) -> Vec<String> {
    std::iter::once(label.into()).chain(cells.into_iter().map(Into::into)).collect()
}

/// A figure, or a dash where there is none.
pub(super) fn cell(value: Option<f64>, format: fn(f64) -> String) -> String {
    value.map_or_else(|| "-".to_owned(), format)
}

pub(super) fn time(seconds: f64) -> String {
    if seconds < 1.0 { rounded(seconds * 1e3) + " ms" } else { rounded(seconds) + " s" }
}

pub(super) fn size(bytes: f64) -> String {
    if bytes < 1e6 { rounded(bytes / 1e3) + " KB" } else { rounded(bytes / 1e6) + " MB" }
}

pub(super) fn ratio(factor: f64) -> String {
    rounded(factor) + "x"
}

/// Three significant digits, and no fewer than the whole part has.
fn rounded(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}

/// Replaces what stands between `<!-- name -->` and `<!-- end -->`.
pub(super) fn replace(name: &str, text: &str) -> Result<()> {
    let path = root().join("docs/performance.md");
    let page = spliced(&fs::read_to_string(&path)?, name, text);
    Ok(fs::write(&path, page.with_context(|| format!("{} has no place for {name}", path.display()))?)?)
}

fn spliced(page: &str, name: &str, text: &str) -> Option<String> {
    let (start, end) = (format!("<!-- {name} -->"), "<!-- end -->");
    let (before, rest) = page.split_once(&start)?;
    let (_, after) = rest.split_once(end)?;
    Some(format!("{before}{start}\n\n{text}\n\n{end}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_place_changes() {
        let page = "<!-- a -->old<!-- end --> prose <!-- b -->old<!-- end -->";
        let expected = "<!-- a -->\n\nnew\n\n<!-- end --> prose <!-- b -->old<!-- end -->";
        assert_eq!(spliced(page, "a", "new").as_deref(), Some(expected));
        assert_eq!(spliced(page, "c", "new"), None);
    }

    #[test]
    fn figures_align_to_the_right() {
        let rows = [row("Input", ["Time"]), row("a", [time(0.01234)]), row("b", [cell(None, time)])];
        assert_eq!(
            table(&rows),
            "| Input |    Time |\n| ----- | ------: |\n| a     | 12.3 ms |\n| b     |       - |"
        );
    }
}
