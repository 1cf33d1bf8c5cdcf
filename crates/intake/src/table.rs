//! CSV as pandas and spreadsheets write it. Each row becomes a JSON object of texts.

use std::borrow::Cow;

use csv::{ByteRecord, Reader, ReaderBuilder};

use crate::members::{Json, object, quoted};
use crate::{Fields, Position, Record};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is looked for among this many rows, since titles and notes may stand above it.
const HEADER_ROWS: usize = 20;
const HEADER_BYTES: usize = 64 << 10;

/// `None` if no row near the top names a question and an answer.
pub(crate) fn records<'a>(input: &[u8], fields: &Fields) -> Option<Vec<Record<'a>>> {
    let headers =
        SEPARATORS.into_iter().filter_map(|separator| Some((header_row(input, separator, fields)?, separator)));
    let (rows_above, separator) = headers.min()?;
    let mut reader = reader(input, separator);
    let header = reader.byte_records().nth(rows_above)?.ok()?;
    let names = names(&header);

    let mut records = Vec::new();
    let mut cells = ByteRecord::new();
    let mut line = 1;
    let mut counted = 0;
    loop {
        let start = usize::try_from(reader.position().byte()).ok()?;
        if !reader.read_byte_record(&mut cells).ok()? {
            return Some(records);
        }
        let end = usize::try_from(reader.position().byte()).ok()?;
        let written = input[start..end].trim_ascii_start();
        line += input[counted..end - written.len()].iter().filter(|&&byte| byte == b'\n').count();
        counted = end - written.len();
        // Files that were joined repeat their header.
        if cells == header || cells.iter().all(|cell| cell.trim_ascii().is_empty()) {
            continue;
        }
        let json = row(&names, &cells, written, fields).map(|json| Cow::Owned(json.into_bytes()));
        records.push(Record { position: Position::Line(line), json });
    }
}

fn reader(input: &[u8], separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(input)
}

fn header_row(input: &[u8], separator: u8, fields: &Fields) -> Option<usize> {
    let top = &input[..input.len().min(HEADER_BYTES)];
    let mut rows = reader(top, separator).into_byte_records().map_while(Result::ok).take(HEADER_ROWS);
    rows.position(|row| fields.make_a_case(names(&row).iter().map(String::as_str)))
}

fn names(header: &ByteRecord) -> Vec<String> {
    header.iter().map(|name| String::from_utf8_lossy(name).trim().trim_matches('"').to_owned()).collect()
}

fn row(names: &[String], cells: &ByteRecord, written: &[u8], fields: &Fields) -> Result<String, String> {
    // The reader takes an open quote to run on, which would hide the rows after it.
    let quotes = written.iter().filter(|&&byte| byte == b'"').count();
    if quotes % 2 == 1 && cells.iter().any(|cell| cell.contains(&b'\n')) {
        return Err("a quote opens in this row and does not close".to_owned());
    }
    let named_width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    let is_too_long = cells.iter().skip(named_width).any(|cell| !cell.trim_ascii().is_empty());
    let is_too_short = !fields.make_a_case(names.iter().take(cells.len()).map(String::as_str));
    if is_too_long || is_too_short {
        let advice = if is_too_long { ". A cell with a separator in it needs quotes" } else { "" };
        return Err(format!("the header has {named_width} cells, and this row has {}{advice}", cells.len()));
    }
    let mut members = Vec::new();
    for (column, name) in names.iter().enumerate().take(named_width) {
        let Ok(text) = str::from_utf8(cells.get(column).unwrap_or_default()) else {
            return Err(format!("`{name}` is not UTF-8 text. Save the file as \"CSV UTF-8\""));
        };
        members.push((name.as_str(), quoted(text.trim())));
    }
    Ok(object(members.iter().map(|(name, text)| (*name, Json(text)))))
}
