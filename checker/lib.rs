//! The pack checker as WebAssembly. It pulls its input from the page, and pushes lines of JSON back.

use std::io::{self, Read};

use nexus_evidence::pack::{self, Check, Outcome};
use nexus_evidence::{Trust, summary};
use serde_json::{Value, json};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Copies the next bytes of an input to `buffer`, and returns how many. Zero is its end.
    fn read_input(input: u32, buffer: *mut u8, length: usize) -> usize;
    /// Takes one JSON value.
    fn emit_json(text: *const u8, length: usize);
}

#[derive(Clone, Copy)]
enum Input {
    Keys = 0,
    Pack = 1,
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the page writes at most `length` bytes.
        Ok(unsafe { read_input(*self as u32, buffer.as_mut_ptr(), buffer.len()) })
    }
}

fn emit(value: &Value) {
    let text = value.to_string();
    // SAFETY: the page reads `length` bytes, before it returns.
    unsafe { emit_json(text.as_ptr(), text.len()) }
}

fn check_inputs() -> Result<Value, String> {
    let keys = io::read_to_string(Input::Keys).map_err(|cause| cause.to_string())?;
    let trust =
        Trust::parse(&keys).map_err(|cause| format!("the keys are not what `nexus key export` writes: {cause}"))?;
    let report = pack::check_stream(Input::Pack, &trust, &mut |call| emit(&json!({ "call": call })));
    let mut report = report.map_err(|cause| cause.0)?;
    for _ in &report.anchors {
        let detail = "this page contacts nobody: `nexus pack verify` can confirm it".to_owned();
        report.checks.push(Check { name: "anchor", status: Outcome::Unchecked, detail });
    }

    let mut steps = Vec::new();
    for envelope in &report.envelopes {
        steps.push(json!({ "time": envelope.header.timestamp, "kind": envelope.header.kind.as_str(), "summary": summary::of(envelope) }));
    }
    let disclosures = report.pack.as_ref().map(|pack| &pack.disclosures);
    let totals = report.period.as_ref().map(|period| period.totals.to_string());
    Ok(json!({
        "verified": report.is_verified(),
        "checks": report.checks,
        "period": report.period,
        "totals": totals,
        "steps": steps,
        "disclosures": disclosures,
    }))
}

/// Checks the pack against the keys. The last value that it emits is `{report}` or `{error}`.
#[unsafe(no_mangle)]
pub extern "C" fn check() {
    match check_inputs() {
        Ok(report) => emit(&json!({ "report": report })),
        Err(error) => emit(&json!({ "error": error })),
    }
}
