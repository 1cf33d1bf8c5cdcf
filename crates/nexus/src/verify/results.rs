//! Where the verdicts of a run go: the terminal, the log, the reports and the exit code.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nexus_intake::CaseResult;
use nexus_store::Store;

use super::calls::SignedCalls;
use super::documents::Documents;
use super::tally::{Gate, Tally};
use super::{Args, Judged, Shown, explain, html, junit, record, render};
use crate::{Outcome, home, input, terminal};

pub struct Results<'a> {
    args: &'a Args,
    json: bool,
    documents: &'a Documents,
    gate: Gate,
    tally: Tally,
    store: Option<Store>,
    /// The signed calls that are among the sources, and so are the parents of a verdict.
    pub calls: Option<SignedCalls>,
    junit: Option<junit::Suite>,
    html: Option<html::Page>,
    /// The unread members that a warning has named, so that a file gets one for each and not one for each case.
    warned: BTreeSet<String>,
}

impl<'a> Results<'a> {
    pub fn new(args: &'a Args, json: bool, documents: &'a Documents) -> Result<Self> {
        // A path that cannot be written shows now, and a run that breaks off leaves no older report to be taken for its own.
        for path in args.junit.iter().chain(&args.html) {
            create(path)?;
        }
        Ok(Self {
            args,
            json,
            documents,
            gate: Gate::new(args.fail_on, args.min_pass_rate),
            tally: Tally::default(),
            store: args.record.then(home::open).transpose()?,
            calls: None,
            junit: args.junit.as_ref().map(|_| junit::Suite::default()),
            html: args.html.as_ref().map(|_| html::Page::default()),
            warned: BTreeSet::new(),
        })
    }

    /// Takes the verdict of the case at `place`, and returns what to print.
    pub fn add(&mut self, place: &str, Judged { entry, report }: Judged) -> Result<String> {
        let report = report?;
        let shared = &self.documents.sources;
        let trace_id = match &mut self.store {
            Some(store) => Some(record::record(store, &shared.added_to(&entry.case), &report, self.calls.as_ref())?),
            None => None,
        };
        let result =
            CaseResult { entry: &entry, report: &report, shared: &self.documents.names, trace_id: trace_id.as_deref() };
        let shown = Shown { result, shared_texts: shared.texts() };

        self.tally.add(report.verdict, entry.label);
        for member in &entry.unread {
            if self.warned.insert(member.clone()) {
                terminal::warning(&format!(
                    "{place}: there are no sources, and the text in `{member}` is not read. \
                     To hold the answers against it, add `--field sources={member}`"
                ));
            }
        }
        if let Some(suite) = &mut self.junit {
            suite.add(place, &shown, self.gate);
        }
        if let Some(page) = &mut self.html {
            page.add(place, &shown);
        }
        if self.json {
            return Ok(terminal::escaped(&serde_json::to_string(&shown.result)?) + "\n");
        }
        let explanation = if self.args.explain { explain::statements(&shown.result) } else { String::new() };
        Ok(explanation + &render::case(&shown))
    }

    pub fn add_bad(&mut self, place: &str, error: &anyhow::Error) {
        self.tally.bad += 1;
        if let Some(suite) = &mut self.junit {
            suite.add_bad(place, &format!("{error:#}"));
        }
        if let Some(page) = &mut self.html {
            page.add_bad(place, &format!("{error:#}"));
        }
    }

    /// Writes the reports, and prints the summary after `output`.
    pub fn finish(self, output: &str) -> Result<Outcome> {
        let remarks: Vec<String> =
            self.tally.pass_rate(self.gate).into_iter().chain(self.tally.against_labels()).collect();
        if let Some((suite, path)) = self.junit.zip(self.args.junit.as_ref()) {
            write(path, &suite.finish())?;
        }
        if let Some((page, path)) = self.html.zip(self.args.html.as_ref()) {
            write(path, &page.finish(&self.tally, &remarks))?;
        }

        let mut stdout = anstream::stdout();
        stdout.write_all(output.as_bytes())?;
        if !self.json && self.tally.cases() > 1 {
            writeln!(stdout, "{}", render::summary(&self.tally))?;
        }
        for remark in remarks {
            // With `--json`, standard output has one line for each case and nothing else.
            if self.json {
                anstream::eprintln!("{remark}");
            } else {
                writeln!(stdout, "{remark}")?;
            }
        }
        Ok(self.tally.outcome(self.gate))
    }
}

fn create(path: &Path) -> Result<File> {
    let folder = path.parent().map_or_else(PathBuf::new, Path::to_owned);
    let file = fs::create_dir_all(folder).and_then(|()| File::create(path));
    file.with_context(|| format!("cannot write {}", input::name(path)))
}

fn write(path: &Path, text: &str) -> Result<()> {
    create(path)?.write_all(text.as_bytes()).with_context(|| format!("cannot write {}", input::name(path)))
}
