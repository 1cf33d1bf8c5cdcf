//! A file of cases, whatever its format.

use anyhow::{Result, bail, ensure};

use crate::fields::Role;
use crate::record::json_records;
use crate::{Fields, Record, frame, table};

/// The input is no file of cases, or its columns have other names than those that were looked for.
#[derive(Debug, thiserror::Error)]
#[error("it is neither JSON nor CSV with a column for the question ({questions}) and one for the answer ({answers})")]
pub struct UnknownFormat {
    questions: String,
    answers: String,
}

/// Splits JSON, JSON Lines or CSV into one record for each case. No cases is an error, since nothing would be checked.
pub fn cases<'a>(input: &'a [u8], fields: &Fields) -> Result<Vec<Record<'a>>> {
    ensure!(!input.starts_with(b"PK\x03\x04"), "it is a workbook or an archive. Save the cases as CSV, in UTF-8");
    let records = split(input, fields)?;
    ensure!(!records.is_empty(), "it is empty: expected cases as JSON, JSON Lines or CSV");
    Ok(records)
}

fn split<'a>(input: &'a [u8], fields: &Fields) -> Result<Vec<Record<'a>>> {
    if nexus_actions::transcript::is_log(input) {
        return Ok(vec![Record::of(input)]);
    }
    if !opens_as_json(input) && !input.trim_ascii().is_empty() {
        if let Some(rows) = table::records(input, fields) {
            return Ok(rows);
        }
        if !input.split(|&byte| byte == b'\n').any(opens_as_json) {
            bail!(UnknownFormat { questions: fields.expected(Role::Query), answers: fields.expected(Role::Answers) });
        }
    }
    let records = json_records(input);
    if records.len() == 1
        && let Some(rows) = frame::records(input, fields)
    {
        return Ok(rows);
    }
    Ok(records)
}

fn opens_as_json(text: &[u8]) -> bool {
    matches!(text.trim_ascii_start().first(), Some(b'{' | b'['))
}
