//! Works through the records of an input in parallel, and prints their results in order.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use nexus_intake::Record;
use rayon::prelude::*;

use crate::{input, terminal};

/// Runs `work` on `step` records at a time, and gives each result to `finish`, which returns what to print.
///
/// A bad record is reported with its line, and does not stop the others. Returns how many were bad.
pub fn run<T: Send>(
    path: &Path,
    records: &[Record],
    step: usize,
    work: impl Fn(&Record) -> Result<T> + Sync,
    mut finish: impl FnMut(&Record, Result<T>) -> Result<String>,
) -> Result<usize> {
    let bar = if records.len() > 1 { ProgressBar::new(records.len() as u64) } else { ProgressBar::hidden() };
    bar.set_style(ProgressStyle::with_template("{bar:40} {pos}/{len}, {eta} left")?);
    let mut bad = 0;
    for records in records.chunks(step) {
        let results: Vec<_> = records.par_iter().map(&work).collect();
        let mut output = String::new();
        for (record, result) in records.iter().zip(results) {
            if let Err(error) = &result {
                bad += 1;
                bar.suspend(|| terminal::error(&format!("{}, {}: {error:#}", input::name(path), record.position)));
            }
            output += &finish(record, result)?;
        }
        bar.suspend(|| anstream::stdout().write_all(output.as_bytes()))?;
        bar.inc(records.len() as u64);
    }
    bar.finish_and_clear();
    Ok(bad)
}
