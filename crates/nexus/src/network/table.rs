//! Prints rows as a table, or with `--json` as one object a line.

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use crate::terminal::{Output, STRONG, one_line};

/// A heading, and how to get a row's cell.
pub type Column<T> = (&'static str, fn(&T) -> String);

/// A number, name or time for a terminal, spelled as `--json` spells it. `None` is blank.
pub fn cell(value: &impl Serialize) -> String {
    match serde_json::to_value(value).unwrap_or_default() {
        Value::Null => String::new(),
        Value::String(text) => one_line(&text),
        other => other.to_string(),
    }
}

pub fn print<T: Serialize>(rows: &[T], columns: &[Column<T>], if_empty: &str, out: &mut Output) -> Result<()> {
    if rows.is_empty() {
        return out.remark(if_empty);
    }
    let headings: Vec<String> = columns.iter().map(|(heading, _)| heading.to_string()).collect();
    let cells: Vec<Vec<String>> = rows.iter().map(|row| columns.iter().map(|(_, cell)| cell(row)).collect()).collect();
    let mut widths: Vec<usize> = headings.iter().map(String::len).collect();
    for row in &cells {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    out.remark(format!("{STRONG}{}{STRONG:#}", line(&headings, &widths)))?;
    for (row, cells) in rows.iter().zip(&cells) {
        out.either(row, || line(cells, &widths))?;
    }
    Ok(())
}

fn line(cells: &[String], widths: &[usize]) -> String {
    let padded: String = cells.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
    padded.trim_end().to_owned()
}
