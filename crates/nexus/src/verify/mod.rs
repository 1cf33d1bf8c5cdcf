//! `nexus verify`.

mod explain;
pub mod record;
mod render;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use nexus_verify::{Answer, Case, Error, Language, Models, Report, Verdict, verify};
use serde::Serialize;
use serde_json::Value;

use crate::input::{self, Record};
use crate::{Outcome, batch, home, model, terminal};

/// How many cases are worked on before their results are printed.
const STEP_WITH_MODEL: usize = 16;
const STEP_BY_RULES: usize = 1024;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nexus verify cases.jsonl\n  \
    nexus verify -q \"How long is the notice period?\" a.txt b.txt --source contract.txt")]
pub struct Args {
    /// Cases as JSON `{id?, query, answers: [{agent, text}], sources?, schema?}`: one, an array, or JSON Lines.
    /// With --query, one text file for each answer. `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The question that the files answer
    #[arg(short, long, value_name = "QUESTION")]
    query: Option<String>,
    /// With --query, a document to hold the answers against; may be repeated
    #[arg(short, long, requires = "query", value_name = "FILE")]
    source: Vec<PathBuf>,
    /// A JSON Schema that every answer must meet
    #[arg(long, requires = "query", value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Show why each statement stood or fell: its rule, its risk and the model's scores
    #[arg(long)]
    explain: bool,
    /// Log each verdict, signed, with commitments to its case
    #[arg(long)]
    record: bool,
    #[command(flatten)]
    model: model::Args,
}

struct Judged {
    id: Value,
    case: Case,
    /// A model that fails would fail every case, so this error ends the run.
    report: Result<Report, Error>,
}

pub fn run(args: &Args, json: bool) -> Result<Outcome> {
    // The word tables take a few milliseconds to load, which can pass while the input is read.
    rayon::spawn(|| drop(nexus_claims::read("", Language::English)));
    let mut tally = BTreeMap::<Verdict, usize>::new();
    let mut store = args.record.then(home::open).transpose()?;
    let mut finish = |Judged { id, case, report }: Judged| {
        let report = report?;
        #[derive(Serialize)]
        struct Line<'a> {
            id: &'a Value,
            #[serde(flatten)]
            report: &'a Report,
            #[serde(skip_serializing_if = "Option::is_none")]
            trace_id: Option<String>,
        }
        let trace_id = store.as_mut().map(|store| record::record(store, &case, &report)).transpose()?;
        *tally.entry(report.verdict).or_default() += 1;
        Ok(match json {
            true => terminal::escaped(&serde_json::to_string(&Line { id: &id, report: &report, trace_id })?) + "\n",
            false => {
                let explanation = if args.explain { explain::statements(&case, &report) } else { String::new() };
                explanation + &render::case(&id, &case, &report, &args.source, trace_id.as_deref())
            }
        })
    };

    let mut bad = 0;
    if let Some(query) = &args.query {
        let case = args.quick_case(query)?;
        let output = finish(judge(Value::Null, case, args.model.checked_models()?.as_deref())?)?;
        anstream::stdout().write_all(output.as_bytes())?;
    } else {
        let inputs: Vec<_> = args.files.iter().map(|path| input::bytes(path)).collect::<Result<_>>()?;
        let split = |(path, bytes): (&PathBuf, _)| cases(path, Vec::as_slice(bytes));
        let batches: Vec<_> = args.files.iter().zip(&inputs).map(split).collect::<Result<_>>()?;
        let has_case = batches.iter().flatten().any(|record| record.parse::<Case>().is_ok());
        let models = if has_case { args.model.checked_models()? } else { None };
        let step = if models.is_some() { STEP_WITH_MODEL } else { STEP_BY_RULES };
        let work = |record: &Record| record.parse().and_then(|(id, case)| judge(id, case, models.as_deref()));
        for (path, records) in args.files.iter().zip(&batches) {
            if let Some(record) = records.iter().find(|record| record.has("source") && !record.has("sources")) {
                let (name, line) = (input::name(path), record.line);
                terminal::warning(&format!(
                    "{name}, line {line}: `source` is ignored. Documents go in the list `sources`"
                ));
            }
            bad += batch::run(path, records, step, work, &mut finish)?;
        }
    }

    if !json && tally.values().sum::<usize>() + bad > 1 {
        writeln!(anstream::stdout(), "{}", render::summary(&tally, bad))?;
    }
    Ok(match tally.keys().all(|&verdict| verdict == Verdict::Pass) {
        _ if bad > 0 => Outcome::BadInput,
        true => Outcome::Green,
        false => Outcome::NotGreen,
    })
}

fn cases<'a>(path: &Path, bytes: &'a [u8]) -> Result<Vec<Record<'a>>> {
    if !bytes.trim_ascii().is_empty() && !bytes.iter().any(|byte| b"{[".contains(byte)) {
        bail!("{} is not JSON. If it is an answer, give its question with -q", input::name(path));
    }
    batch::split(path, bytes)
}

fn judge(id: Value, case: Case, models: Option<&dyn Models>) -> Result<Judged> {
    match verify(&case, models) {
        Err(Error::BadCase(fault)) => bail!(fault),
        report => Ok(Judged { id, case, report }),
    }
}

impl Args {
    /// Each file is one agent's answer, and its path is the agent's name.
    fn quick_case(&self, query: &str) -> Result<Case> {
        let answer = |path: &PathBuf| Ok(Answer::new(input::name(path), input::text(path)?));
        let schema = |path: &PathBuf| match serde_json::from_slice(&input::bytes(path)?) {
            Ok(schema) => Ok(schema),
            Err(cause) => bail!("{} is not valid JSON: {cause}", input::name(path)),
        };
        Ok(Case {
            query: query.to_owned(),
            answers: self.files.iter().map(answer).collect::<Result<_>>()?,
            sources: self.source.iter().map(|path| input::text(path)).collect::<Result<_>>()?,
            schema: self.schema.as_ref().map(schema).transpose()?,
        })
    }
}
