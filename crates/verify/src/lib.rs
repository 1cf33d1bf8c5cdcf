//! Answers and sources in, a verdict with findings out.
//!
//! ```
//! use nexus_verify::{Answer, Case, Verdict, verify};
//!
//! let case = Case {
//!     query: "How much is the fee?".into(),
//!     answers: vec![Answer::new("a", "$5 million"), Answer::new("b", "5,000,000 dollars")],
//!     ..Case::default()
//! };
//! assert_eq!(verify(&case, None)?.verdict, Verdict::Pass);
//! # Ok::<(), nexus_verify::Error>(())
//! ```

mod case;
mod code;
mod compare;
mod conditions;
mod decide;
mod details;
mod evasion;
mod fields;
mod figures;
mod findings;
mod ground;
mod json;
mod judge;
mod language;
mod lead;
mod notation;
mod passage;
mod question;
mod refusal;
mod reply;
mod report;
mod revision;
mod text;
mod thresholds;
mod wording;

pub use case::{Answer, Case, limits};
pub use code::Code;
pub use json::compile_schema;
pub use judge::{Judge, JudgeError, Scores};
pub use nexus_claims::Language;
pub use report::{AgentResult, Basis, Finding, Origin, Quote, Report, Severity, Standing, Verdict};

use compare::Relation;
use judge::Queue;
use question::Question;
use reply::Reply;
use text::Text;

/// This verifier's name and version.
pub const VERIFIER: &str = concat!("nexus ", env!("CARGO_PKG_VERSION"));

/// Why a case has no verdict.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The case is past a limit, or makes no sense.
    #[error("{0}")]
    BadCase(String),
    /// The entailment model failed.
    #[error("{0}")]
    Judge(JudgeError),
}

/// Judges a case. Without a `judge`, whatever the rules cannot establish is inconclusive.
pub fn verify(case: &Case, judge: Option<&dyn Judge>) -> Result<Report, Error> {
    case.check()?;
    // Ties are broken by position, so the answers are sorted, and the order that they came in cannot matter.
    let mut answers: Vec<_> = case.answers.iter().collect();
    answers.sort_by_key(|answer| (&answer.text, &answer.agent));
    let schema = case.schema.as_ref().map(json::compile_schema).transpose()?;
    let language = language::of_case(&case.query, &answers);
    let question = Question::read(&case.query, language);
    let results_suffice = case.sources.is_empty() && schema.is_none();
    let replies = answers.iter().map(|Answer { text, .. }| {
        let result = results_suffice.then(|| Reply::read_result(text, &question)).flatten();
        result.unwrap_or_else(|| Reply::read(text, &question, schema.as_ref()))
    });
    let replies: Vec<_> = replies.collect();
    let sources: Vec<_> = case.sources.iter().map(|source| Text::read(source.into(), language)).collect();

    // Every check first queues its pairs, so that the model runs on whole batches.
    let mut queue = Queue::new(judge);
    let groundings: Vec<_> = replies.iter().map(|reply| ground::plan(reply, &sources, &question, &mut queue)).collect();
    let comparisons: Vec<_> = (0..replies.len())
        .flat_map(|second| (0..second).map(move |first| (first, second)))
        .filter(|&(first, second)| replies[first].fault.is_none() && replies[second].fault.is_none())
        .map(|(first, second)| (first, second, fields::plan(&replies[first], &replies[second], &question, &mut queue)))
        .collect();
    let scored = queue.run()?;

    let groundings: Vec<_> = groundings.into_iter().map(|planned| planned.map(|p| p.resolve(&scored))).collect();
    let relations: Vec<(usize, usize, Relation)> =
        comparisons.into_iter().map(|(first, second, planned)| (first, second, planned.resolve(&scored))).collect();
    let evasions = evasion::find(&replies, &relations, &question);
    let mut report = decide::decide(&answers, &case.sources, &replies, &relations, &groundings, &evasions);
    report.agents.sort_by_key(|result| case.answers.iter().position(|answer| answer.agent == result.agent));
    Ok(report)
}
