//! Tables whose cells are separated by commas, semicolons or tabs.

use nexus_claims::Span;

use super::Cell;

/// Spreadsheets often put a title or two above the header.
const TITLE_LINES: usize = 3;
/// A cell with more words than this is no column's name.
const HEADER_WORDS: usize = 5;

/// The lines above the table and its rows, the header first, if the part `span` of `raw` is one.
pub(super) fn table(raw: &str, span: Span) -> Option<(Span, Vec<Vec<Cell>>)> {
    let mut start = span.start;
    for line in raw[span.clone()].split_inclusive('\n').take(TITLE_LINES + 1) {
        for separator in ['\t', ';', ','] {
            if is_header(line, separator)
                && let Some(rows) = rows(raw, start..span.end, separator)
            {
                return Some((span.start..start, rows));
            }
        }
        start += line.len();
    }
    None
}

fn is_header(line: &str, separator: char) -> bool {
    let names: Vec<&str> = line.trim_end().trim_end_matches(separator).split(separator).collect();
    let is_name = |name: &&str| {
        name.split(' ').count() <= HEADER_WORDS && !name.ends_with(['.', '?', '!']) && !name.contains(':')
    };
    let is_marked_up = line.trim_start().starts_with(['-', '*', '#', '|', '<']);
    names.len() > 1
        && names.iter().all(is_name)
        && names[1..].iter().all(|name| !name.trim().is_empty())
        && !is_marked_up
}

fn rows(raw: &str, span: Span, separator: char) -> Option<Vec<Vec<Cell>>> {
    let text = &raw[span.clone()];
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator as u8)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    let mut start = 0;
    while reader.read_record(&mut record).ok()? {
        let end = usize::try_from(reader.position().byte()).ok()?;
        let line = text.get(start..end)?;
        let Some(last_filled) = (0..record.len()).rfind(|&column| !record[column].trim().is_empty()) else {
            start = end;
            continue;
        };
        // Empty cells at the end of a line do not count. Any other length than the header's shows that this is no table.
        let width = rows.first().map_or(last_filled + 1, Vec::len);
        if last_filled >= width || record.len() < width {
            return None;
        }
        let row = span.start + end - line.trim_start().len()..span.start + start + line.trim_end().len();
        let spell = |cell: &str| if separator == ';' { with_decimal_point(cell) } else { cell.to_owned() };
        rows.push(record.iter().take(width).map(|cell| Cell { text: spell(cell), span: row.clone() }).collect());
        start = end;
    }
    // Prose has a space after its commas, and seldom the same number of them on three lines.
    let is_spaced = rows.first()?.iter().any(|name| name.text.starts_with(' '));
    (rows.len() > if is_spaced { 2 } else { 1 }).then_some(rows)
}

/// Where cells are separated by semicolons, "12,5" is twelve and a half. "1,250" is left as it is written.
fn with_decimal_point(cell: &str) -> String {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    match cell.trim().split_once(',') {
        Some((whole, part)) if is_digits(whole.trim_start_matches('-')) && is_digits(part) && part.len() != 3 => {
            format!("{whole}.{part}")
        }
        _ => cell.to_owned(),
    }
}
