//! Works through the records of an input in parallel, and prints their results in order.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::input::{self, Record};
use crate::terminal;

/// The records of `bytes`, which came from `path`. An empty input is an error, since nothing was checked.
pub fn split<'a>(path: &Path, bytes: &'a [u8]) -> Result<Vec<Record<'a>>> {
    let records = input::records(bytes);
    ensure!(!records.is_empty(), "{} is empty: expected a JSON object, an array, or JSON Lines", input::name(path));
    Ok(records)
}

/// Runs `work` on `step` records at a time, and gives each result to `finish`, which returns what to print.
///
/// A bad record is reported with its line, and does not stop the others. Returns how many were bad.
pub fn run<T: Send>(
    path: &Path,
    records: &[Record],
    step: usize,
    work: impl Fn(&Record) -> Result<T> + Sync,
    mut finish: impl FnMut(T) -> Result<String>,
) -> Result<usize> {
    let bar = if records.len() > 1 { ProgressBar::new(records.len() as u64) } else { ProgressBar::hidden() };
    bar.set_style(ProgressStyle::with_template("{bar:40} {pos}/{len}, {eta} left")?);
    let mut bad = 0;
    for records in records.chunks(step) {
        let results: Vec<_> = records.par_iter().map(&work).collect();
        let mut output = String::new();
        for (record, result) in records.iter().zip(results) {
            match result {
                Ok(result) => output += &finish(result)?,
                Err(error) => {
                    bad += 1;
                    bar.suspend(|| terminal::error(&format!("{}, line {}: {error:#}", input::name(path), record.line)));
                }
            }
        }
        bar.suspend(|| anstream::stdout().write_all(output.as_bytes()))?;
        bar.inc(records.len() as u64);
    }
    bar.finish_and_clear();
    Ok(bad)
}
