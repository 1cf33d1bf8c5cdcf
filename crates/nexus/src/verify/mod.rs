//! `nexus verify`.

pub mod calls;
pub mod documents;
mod explain;
mod files;
mod html;
mod junit;
mod markup;
pub mod record;
mod render;
mod results;
mod stream;
mod tally;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use nexus_intake::{CaseResult, Entry, FailOn, Field, Fields, Record, UnknownFormat};
use nexus_verify::{Answer, Case, Error, Language, Models, Options, Origin, Quote, Report};

use self::calls::SignedCalls;
use self::documents::Documents;
use self::files::{Files, SourceLists};
use self::results::Results;
use crate::{Outcome, batch, input, model, terminal};

/// How many cases are worked on before their results are printed.
const STEP_WITH_MODEL: usize = 16;
const STEP_BY_RULES: usize = 1024;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nexus verify cases.jsonl\n  \
    nexus verify results.csv --source docs/ --min-pass-rate 0.9 --html report.html\n  \
    nexus verify -q \"How long is the notice period?\" a.txt b.txt --source contract.pdf")]
pub struct Args {
    /// Cases as JSON, JSON Lines or CSV, each with a question, answers and any sources, under our names or those of
    /// ragas, deepeval or promptfoo. With --query, one text file for each answer. `-` is standard input
    #[arg(required_unless_present_any = ["source", "stream"], value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The question that the files answer
    #[arg(short, long, value_name = "QUESTION")]
    query: Option<String>,
    #[command(flatten)]
    source: SourceLists,
    /// With --query, take the log's signed tool calls from this time on as sources: 2026-03-15T09:00:00Z, or 10m for
    /// the last ten minutes
    #[arg(long, requires = "query", value_name = "TIME", value_parser = calls::parse_since)]
    calls_since: Option<jiff::Timestamp>,
    /// Only the calls of the agent with this name or DID
    #[arg(long, requires = "calls_since", value_name = "AGENT")]
    calls_by: Option<String>,
    /// A JSON Schema that every answer must meet
    #[arg(long, requires = "query", value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Which member or column holds the query, answers, sources, id or label, as in `sources=passages`; may be repeated
    #[arg(long, conflicts_with = "query", value_name = "ROLE=NAME")]
    field: Vec<Field>,
    /// Exit with 1 only for this verdict or a worse one [default: inconclusive, or none with --min-pass-rate]
    #[arg(long, value_name = "VERDICT", value_parser = fail_on_parser())]
    fail_on: Option<FailOn>,
    /// Exit with 1 if a smaller share of the cases passes, as in 0.9 or 90%
    #[arg(long, value_name = "RATE", value_parser = tally::parse_rate)]
    min_pass_rate: Option<f64>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a page that shows each answer's risky words beside their passages
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Show why each statement stood or fell: its rule, its risk and the model's scores
    #[arg(long)]
    explain: bool,
    /// Log each verdict, signed, with commitments to its case
    #[arg(long)]
    record: bool,
    /// Answer each line of standard input as it comes, with one line of JSON, and keep the models loaded
    #[arg(long, conflicts_with_all = ["files", "query", "fail_on", "min_pass_rate", "junit", "html", "explain", "record"])]
    stream: bool,
    #[command(flatten)]
    model: model::Args,
}

fn fail_on_parser() -> impl TypedValueParser<Value = FailOn> {
    PossibleValuesParser::new(["fail", "suspicious", "inconclusive"]).try_map(|word| word.parse::<FailOn>())
}

/// What all cases of a run share.
struct Verifier {
    fields: Fields,
    documents: Documents,
    models: Option<Arc<dyn Models>>,
}

struct Judged {
    entry: Entry,
    /// A model that fails would fail every case, so this error ends the run.
    report: Result<Report, Error>,
}

/// A verdict, with all that is needed to show it.
struct Shown<'a> {
    result: CaseResult<'a>,
    shared_texts: &'a [String],
}

pub fn run(args: &Args, json: bool) -> Result<Outcome> {
    // The word tables take a few milliseconds to load, which can pass while the input is read.
    rayon::spawn(|| drop(nexus_claims::read("", Language::English)));
    if args.stream {
        return stream::run(args);
    }
    let files = Files::sort_out(args)?;
    let mut verifier = Verifier::new(args, &files)?;

    if let Some(query) = &args.query {
        let mut entry = Entry::from(args.quick_case(query, &files.inputs)?);
        let calls = args.calls_since.map(|since| SignedCalls::read(since, args.calls_by.as_deref())).transpose()?;
        if let Some(calls) = &calls {
            if calls.last_entries.is_empty() {
                terminal::warning("the log has no such calls. Only those that go through `nexus proxy` are signed");
            }
            calls.add_to(&mut entry)?;
        }
        verifier.models = args.model.checked_models()?;
        let judged = verifier.judge(entry)?;
        let mut results = Results::new(args, json, &verifier.documents)?;
        results.calls = calls;
        let output = results.add("", judged)?;
        return results.finish(&output);
    }

    let inputs: Vec<_> = files.inputs.iter().map(|path| input::bytes(path)).collect::<Result<_>>()?;
    let split = |(path, bytes): (&PathBuf, _)| cases(path, Vec::as_slice(bytes), &verifier.fields);
    let batches: Vec<_> = files.inputs.iter().zip(&inputs).map(split).collect::<Result<_>>()?;
    if batches.iter().flatten().any(|record| Entry::read(record, &verifier.fields).is_ok()) {
        verifier.models = args.model.checked_models()?;
    }
    let mut results = Results::new(args, json, &verifier.documents)?;
    for (path, records) in files.inputs.iter().zip(&batches) {
        let file = input::name(path);
        let finish = |record: &Record, judged: Result<Judged>| {
            let place = format!("{file}, {}", record.position);
            match judged {
                Ok(judged) => results.add(&place, judged),
                Err(error) => {
                    results.add_bad(&place, &error);
                    Ok(String::new())
                }
            }
        };
        batch::run(path, records, verifier.step(), |record| verifier.read_and_judge(record), finish)?;
    }
    results.finish("")
}

fn cases<'a>(path: &Path, bytes: &'a [u8], fields: &Fields) -> Result<Vec<Record<'a>>> {
    nexus_intake::cases(bytes, fields).or_else(|cause| {
        if cause.is::<UnknownFormat>() {
            let advice = "Name its columns with --field or, if it is an answer, give its question with -q";
            bail!("{}: {cause}\n{advice}", input::name(path));
        }
        Err(cause.context(input::name(path)))
    })
}

impl Verifier {
    /// It has no models yet, so that bad input is reported before any download.
    fn new(args: &Args, files: &Files) -> Result<Self> {
        Ok(Self { fields: Fields(args.field.clone()), documents: Documents::read(files)?, models: None })
    }

    fn step(&self) -> usize {
        if self.models.is_some() { STEP_WITH_MODEL } else { STEP_BY_RULES }
    }

    fn read_and_judge(&self, record: &Record) -> Result<Judged> {
        self.judge(Entry::read(record, &self.fields)?)
    }

    fn judge(&self, mut entry: Entry) -> Result<Judged> {
        if !self.documents.names.is_empty() {
            entry.expect_shared_sources();
        }
        match self.documents.sources.verify(&entry.case, self.models.as_deref(), Options::default()) {
            Err(Error::BadCase(fault)) => bail!(fault),
            report => Ok(Judged { entry, report }),
        }
    }
}

impl Shown<'_> {
    /// The answer or the source that a quote is from.
    fn text_of(&self, origin: &Origin) -> &str {
        let case = &self.result.entry.case;
        let text = match origin {
            Origin::Agent(agent) => {
                case.answers.iter().find(|answer| answer.agent == *agent).map(|answer| &answer.text)
            }
            Origin::Source(index) => case.sources.iter().chain(self.shared_texts).nth(*index),
        };
        text.map_or("", String::as_str)
    }

    /// Whose words they are: an agent's name, or a source's file and page.
    fn place_of(&self, quote: &Quote) -> String {
        match &quote.origin {
            Origin::Agent(agent) => agent.clone(),
            Origin::Source(index) => self.result.source_names().at(*index, quote.span.start).to_string(),
        }
    }

    /// Its id, or the start of its question.
    fn name(&self) -> String {
        const QUESTION_CHARS: usize = 80;
        let entry = self.result.entry;
        match &entry.id {
            id if id.is_null() || id == "" => entry.case.query.chars().take(QUESTION_CHARS).collect(),
            serde_json::Value::String(id) => id.clone(),
            id => id.to_string(),
        }
    }
}

impl Args {
    /// Each file is one agent's answer, and its path is the agent's name.
    fn quick_case(&self, query: &str, files: &[PathBuf]) -> Result<Case> {
        let answer = |path: &PathBuf| Ok(Answer::new(input::name(path), input::text(path)?));
        let schema = |path: &PathBuf| {
            serde_json::from_slice(&input::bytes(path)?)
                .with_context(|| format!("{} is not valid JSON", input::name(path)))
        };
        Ok(Case {
            query: query.to_owned(),
            answers: files.iter().map(answer).collect::<Result<_>>()?,
            schema: self.schema.as_ref().map(schema).transpose()?,
            ..Case::default()
        })
    }
}
