//! `nexus ask`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use nexus_network::Credits;
use nexus_network::requests::{Answer, Request, Verification};

use super::table::cell;
use super::{Rules, amount, as_operator_with, config, time_limit};
use crate::terminal::{BAD, DOUBTFUL, GOOD, Output, STRONG, inert, one_line};
use crate::verify::documents;
use crate::{Outcome, model};

#[derive(clap::Args)]
pub struct Args {
    question: String,
    /// Ask only agents that offer this
    #[arg(long, value_name = "NAME")]
    capability: Option<String>,
    /// How many agents to ask at first. By default 3, or 2 if there are no more
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u8).range(2..=10))]
    agents: Option<u8>,
    /// A file or folder that outranks any majority: PDF, DOCX, HTML, Markdown, text or data. The agents do not see it; may be repeated
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
    /// The most that all answers together may cost
    #[arg(long, value_parser = amount, value_name = "CREDITS")]
    budget: Option<Credits>,
    /// How long the agents and the verifier may take together. By default each agent has its own limit
    #[arg(long, value_parser = time_limit, value_name = "SECONDS")]
    timeout: Option<u32>,
    /// The agent that pays, instead of the operator
    #[arg(long = "as", value_name = "AGENT")]
    payer: Option<String>,
    #[command(flatten)]
    model: model::Args,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(args: Args, out: &mut Output) -> Result<Outcome> {
    let Args { question, capability, agents, source, budget, timeout, payer, model, rules } = args;
    let verification = as_operator_with(config(rules.settings(), Some(&model))?, async |service| {
        let sources = documents::texts(source)?;
        if let Some(payer) = &payer {
            // A request takes an unknown name to mean the operator, so a slip would spend the wrong credit.
            service.wallet(payer.clone()).await?;
        }
        let request = Request {
            query: question,
            capability,
            budget,
            deadline_ms: timeout,
            from_agent: payer,
            ..Request::default()
        };
        let available = service.route(request.clone()).await?.candidates.len();
        let min_agents = agents.map_or(available.clamp(2, 3), usize::from);
        Ok(service.verify(Request { min_agents, sources, ..request }).await?)
    })?;
    show(&verification, out)
}

pub(super) fn show(verification: &Verification, out: &mut Output) -> Result<Outcome> {
    if let Some(error) = &verification.error
        && verification.agents_queried == 0
    {
        bail!("{} (see `nexus agent list` and `nexus wallet list`)", one_line(error));
    }
    out.either(verification, || render(verification))?;
    Ok(if verification.verdict == "pass" { Outcome::Green } else { Outcome::NotGreen })
}

/// The answers, the findings, the verdict and where the credit went.
pub(super) fn render(verification: &Verification) -> String {
    let mut lines: Vec<_> = verification.answers.iter().map(render_answer).collect();
    for finding in &verification.contradictions {
        lines.push(format!("- {}", one_line(finding)));
    }
    let verdict = verification.verdict.as_str();
    let style = match verdict {
        "pass" => GOOD,
        "fail" => BAD,
        _ => DOUBTFUL,
    };
    lines.push(format!("{style}{verdict}{style:#}: {}", one_line(&verification.query)));
    if verdict == "pass" && verification.basis == "agreement" {
        lines.push("  With no sources, pass means that the answers agree, not that they are true.".to_owned());
    }
    if let Some(review) = verification.review_id {
        lines.push(format!("  It waits for a ruling: nexus review rule {review} --pay AGENT… --slash AGENT…"));
    }
    lines.push(format!("  Its evidence: nexus pack export {} --disclose", one_line(&verification.trace_id)));
    lines.join("\n")
}

fn render_answer(answer: &Answer) -> String {
    let standing = answer.standing.clone().unwrap_or_else(|| cell(&answer.status));
    let style = match standing.as_str() {
        "supported" => GOOD,
        "undecided" => DOUBTFUL,
        _ => BAD,
    };
    let is_free = answer.amount == Credits::ZERO;
    let money = match answer.settlement.as_str() {
        "slashed" if is_free => ", slashed".to_owned(),
        _ if is_free => String::new(),
        "slashed" => format!(", {} refunded, slashed", cell(&answer.amount)),
        settlement => format!(", {} {settlement}", cell(&answer.amount)),
    };
    let text = format!("{}\n{}", answer.error.as_deref().unwrap_or_default(), answer.answer);
    let text = inert(&text).trim().replace('\n', "\n  ");
    format!("{STRONG}{}{STRONG:#}  {style}{standing}{style:#}{money}\n  {text}\n", one_line(&answer.agent_name))
}
