//! Answers and sources in, a verdict with findings out.
//!
//! A case passes through four folders, and each uses only those before it: `read` turns text into
//! documents, `rules` makes the exact checks, `model` scores what they leave open, and `decide` weighs it all.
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

mod budget;
mod case;
mod code;
mod decide;
mod model;
mod read;
mod report;
mod rule;
mod rules;
mod screen;
mod shared;

pub use budget::Cancellation;
pub use case::{Answer, Case, limits};
pub use code::Code;
pub use model::{Judge, ModelError, Models, Reader, ScoreLog, Scores, Signals, Window, WindowWord};
pub use nexus_claims::Language;
pub use read::json::compile_schema;
pub use report::{AgentResult, Basis, Finding, Origin, Quote, Report, Severity, Standing, StatementResult, Verdict};
pub use rule::{Rule, Support};
pub use screen::{screen, without_reasoning};
pub use shared::SharedSources;

use budget::{Budget, Stop};
use model::Scorer;
use read::Documents;

/// This verifier's name and version. The number rises whenever some case may get another verdict.
pub const VERIFIER: &str = "nexus verifier 3";

/// Why a case has no verdict.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The case is past a limit, or makes no sense.
    #[error("{0}")]
    BadCase(String),
    /// A model failed.
    #[error("{0}")]
    Model(ModelError),
    /// The caller no longer wants the verdict.
    #[error("the verification was cancelled")]
    Cancelled,
    /// The scores to replay are not those that the models give.
    #[error("{0}")]
    Replay(String),
}

/// What a caller may add to a verification.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// The way to end the work early.
    pub cancellation: Option<&'a Cancellation>,
    /// The scores of an earlier run. Each is checked against the models and then used, so that the verdict does not
    /// turn on how a processor rounds.
    pub replay: Option<&'a ScoreLog>,
}

/// Judges a case. Without `models`, whatever the rules cannot establish is inconclusive.
pub fn verify(case: &Case, models: Option<&dyn Models>) -> Result<Report, Error> {
    verify_with(case, models, Options::default())
}

/// As [`verify`], with a way to cancel or to replay.
pub fn verify_with(case: &Case, models: Option<&dyn Models>, options: Options) -> Result<Report, Error> {
    verify_sharing(case, None, models, options)
}

/// The texts of `shared` are the last of the case's sources.
fn verify_sharing(
    case: &Case,
    shared: Option<&SharedSources>,
    models: Option<&dyn Models>,
    options: Options,
) -> Result<Report, Error> {
    case.check()?;
    if case.activity.is_none() && !case.sources.is_empty() && case.sources.iter().all(|source| source.trim().is_empty())
    {
        let by_agreement = verify_with(&Case { sources: Vec::new(), ..case.clone() }, models, options)?;
        return Ok(decide::with_empty_sources(by_agreement));
    }
    let budget = Budget::new(options.cancellation);
    let mut scorer = Scorer::new(models, &budget, options.replay);
    let mut report = match judge(case, shared, &mut scorer, &budget) {
        Ok(report) => report,
        Err(Stop::OverBudget(detail)) => decide::over_budget(case, &detail),
        Err(Stop::Failed(error)) => return Err(error),
    };
    report.agents.sort_by_key(|result| case.answers.iter().position(|answer| answer.agent == result.agent));
    report.score_log = scorer.into_log();
    Ok(report)
}

fn judge(case: &Case, shared: Option<&SharedSources>, scorer: &mut Scorer, budget: &Budget) -> Result<Report, Stop> {
    let documents = Documents::read(case, shared, budget)?;
    let checks = rules::check(&documents, budget)?;
    let scores = model::score(&documents, &checks, scorer)?;
    Ok(decide::decide(&documents, &checks, &scores))
}
