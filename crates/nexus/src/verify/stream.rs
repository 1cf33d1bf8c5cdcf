//! `--stream`: a line of JSON out for each line in, in order. The Python and Node functions keep one such process.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{Receiver, sync_channel};

use anyhow::{Result, ensure};
use nexus_intake::{CaseError, CaseResult, Record};
use rayon::prelude::*;
use serde_json::Value;

use super::files::Files;
use super::{Args, Judged, STEP_BY_RULES, Verifier};
use crate::{Outcome, terminal};

/// Twice the most text that a case may have, since JSON escapes some of it.
const LINE_BYTES: usize = 128 << 20;

pub fn run(args: &Args) -> Result<Outcome> {
    let lines = lines();
    let verifier = Files::sort_out(args).and_then(|files| {
        let verifier = Verifier::new(args, &files)?;
        Ok(Verifier { models: args.model.checked_models()?, ..verifier })
    });
    let verifier = match verifier {
        Ok(verifier) => verifier,
        Err(cause) => {
            // The caller reads only standard output, where this answers its first case.
            print(&[error_line(Value::Null, &cause)?])?;
            return Ok(Outcome::BadInput);
        }
    };
    // Lines that wait together are worked on together, and a line that comes alone waits for no other.
    while let Ok(first) = lines.recv() {
        let waiting = [first].into_iter().chain(lines.try_iter()).take(verifier.step());
        let cases: Vec<Vec<u8>> = waiting.collect::<Result<_>>()?;
        let replies: Vec<String> = cases.par_iter().map(|case| reply(&verifier, case)).collect::<Result<_>>()?;
        print(&replies)?;
    }
    Ok(Outcome::Green)
}

fn lines() -> Receiver<Result<Vec<u8>>> {
    let (sender, receiver) = sync_channel(STEP_BY_RULES);
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Some(line) = next_line(&mut stdin).transpose() {
            if sender.send(line).is_err() {
                return;
            }
        }
    });
    receiver
}

fn next_line(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.take(LINE_BYTES as u64).read_until(b'\n', &mut line)?;
    ensure!(line.len() < LINE_BYTES, "a line is longer than the limit of {} MiB", LINE_BYTES >> 20);
    Ok((!line.is_empty()).then_some(line))
}

fn reply(verifier: &Verifier, line: &[u8]) -> Result<String> {
    let record = Record::of(line);
    let result = verifier.read_and_judge(&record).and_then(|Judged { entry, report }| {
        let report = report?;
        let result = CaseResult { shared: &verifier.documents.names, ..CaseResult::new(&entry, &report) };
        Ok(serde_json::to_string(&result)?)
    });
    result.or_else(|cause| error_line(record.id(), &cause))
}

fn error_line(id: Value, cause: &anyhow::Error) -> Result<String> {
    Ok(serde_json::to_string(&CaseError { id, error: format!("{cause:#}") })?)
}

fn print(lines: &[String]) -> Result<()> {
    let output = terminal::escaped(&lines.join("\n")) + "\n";
    let mut stdout = io::stdout().lock();
    stdout.write_all(output.as_bytes())?;
    Ok(stdout.flush()?)
}
