//! `nexus review`.

use std::path::PathBuf;

use anyhow::Result;
use nexus_network::money::{Decision, Review, ReviewStatus};
use nexus_server::service::Service;
use nexus_server::service::review_view::ReviewView;
use nexus_server::service::reviews::{Rehearing, ReviewFilter};
use serde_json::json;

use super::table::{self, Column, cell};
use super::{Rules, as_operator, as_operator_with, ask, config};
use crate::terminal::{Output, one_line};
use crate::verify::documents;
use crate::{Outcome, model};

const COLUMNS: &[Column<ReviewView>] = &[
    ("review id", |view| cell(&view.review.review_id)),
    ("kind", |view| cell(&view.review.kind)),
    ("amount", |view| cell(&view.review.amount)),
    ("expires at", |view| cell(&view.review.expires_at)),
    ("reason", |view| cell(&view.review.reason)),
];

#[derive(clap::Subcommand)]
pub enum Command {
    /// List what waits for a ruling
    List,
    /// Show the answers that a review is about
    Show { review: String },
    /// Rule. A provider that is not named loses its pay and the trust that the answer earned
    #[command(group = clap::ArgGroup::new("ruling").required(true).multiple(true))]
    Rule {
        review: String,
        /// The providers that were right
        #[arg(long, num_args = 1.., value_name = "AGENT", group = "ruling")]
        pay: Vec<String>,
        /// The providers to slash
        #[arg(long, num_args = 1.., value_name = "AGENT", group = "ruling")]
        slash: Vec<String>,
        /// Pay nobody, and slash nobody
        #[arg(long, group = "ruling", conflicts_with_all = ["pay", "slash"])]
        refund: bool,
        /// Why
        #[arg(long, default_value = "", hide_default_value = true)]
        reason: String,
    },
    /// Decide by asking further providers, from the operator's wallet
    Verify {
        review: String,
        /// A file or folder that outranks any majority: PDF, DOCX, HTML, Markdown, text or data; may be repeated
        #[arg(long, value_name = "PATH")]
        source: Vec<PathBuf>,
        #[command(flatten)]
        model: model::Args,
        #[command(flatten)]
        rules: Rules,
    },
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    crate::home::open_existing()?;
    match command {
        Command::List => {
            let filter =
                ReviewFilter { status: Some(ReviewStatus::Pending), limit: Some(1_000), ..ReviewFilter::default() };
            let page = as_operator(async |service| Ok(service.reviews(filter).await?))?;
            table::print(&page.reviews, COLUMNS, "Nothing waits for a ruling.", out)?;
        }
        Command::Show { review } => as_operator(async |service| show(service, review, out).await)?,
        Command::Rule { review, pay, slash, reason, .. } => {
            let decision = Decision { pay, slash, ruling: reason };
            let review = as_operator(async |service| Ok(service.rule(review, decision, None).await?))?;
            out.result(&review, state(&review))?;
        }
        Command::Verify { review, source, model, rules } => {
            let sources = documents::texts(source)?;
            let config = config(rules.settings(), Some(&model))?;
            return as_operator_with(config, async |service| verify(service, review, sources, out).await);
        }
    }
    Ok(Outcome::Green)
}

async fn show(service: &Service, id: String, out: &mut Output) -> Result<()> {
    let review = service.review(id).await?.review;
    let request = service.dossier(review.task_id.to_string()).await?;
    let heading = format!("{}, {}: {}\n", cell(&review.kind), cell(&review.status), one_line(&review.reason));
    out.result(&json!({ "review": review, "request": request }), heading)?;
    if let Some(verification) = &request.verification {
        return out.remark(ask::render(verification));
    }
    let response = request.response.unwrap_or_default();
    out.remark(format!(
        "{}\n{}: {}",
        one_line(&request.query),
        one_line(&response.from_agent),
        one_line(&response.answer)
    ))
}

async fn verify(service: &Service, id: String, sources: Vec<String>, out: &mut Output) -> Result<Outcome> {
    let verification =
        service.rehear(id.clone(), Rehearing { sources: Some(sources), budget: None, request_id: None }).await?;
    let outcome = ask::show(&verification, out)?;
    let review = service.review(id).await?.review;
    let request = review.task_id;
    out.remark(format!("{} `nexus log list --trace {request}` shows what was paid and slashed.", state(&review)))?;
    Ok(outcome)
}

/// Such as "The dispute is upheld."
fn state(review: &Review) -> String {
    format!("The {} is {}.", cell(&review.kind), cell(&review.status))
}
