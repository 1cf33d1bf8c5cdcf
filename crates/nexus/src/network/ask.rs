//! `nexus ask`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::{Operator, Rules, amount, text};
use crate::terminal::{BAD, DOUBTFUL, GOOD, Output, STRONG, inert};
use crate::{Outcome, input, model};

#[derive(clap::Args)]
pub struct Args {
    question: String,
    /// Ask only agents that offer this
    #[arg(long, value_name = "NAME")]
    capability: Option<String>,
    /// How many agents to ask at first. By default 3, or 2 if there are no more
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u8).range(2..=10))]
    agents: Option<u8>,
    /// A document that outranks any majority. The agents do not see it; may be repeated
    #[arg(long, value_name = "FILE")]
    source: Vec<PathBuf>,
    /// The most that all answers together may cost
    #[arg(long, value_parser = amount, value_name = "CREDITS")]
    budget: Option<Value>,
    /// The agent that pays, instead of the operator
    #[arg(long = "as", value_name = "AGENT")]
    payer: Option<String>,
    #[command(flatten)]
    model: model::Args,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(
    Args { question, capability, agents, source, budget, payer, model, rules }: Args,
    out: &mut Output,
) -> Result<Outcome> {
    let operator = Operator::with(super::config(rules.settings(), Some(&model))?)?;
    let sources: Vec<_> = source.iter().map(|path| input::text(path)).collect::<Result<_>>()?;
    // The API takes an unknown name to mean the operator.
    payer.iter().try_for_each(|payer| operator.call("GET /api/payments/wallets/{id}", payer, json!({})).map(drop))?;
    let mut request = json!({ "query": question, "capability": capability, "budget": budget, "from_agent": payer });
    let routes = operator.call("POST /api/router/route", "", request.clone())?;
    let found = routes["candidates"].as_array().map_or(0, Vec::len);
    (request["min_agents"], request["sources"]) =
        (json!(agents.map_or(found.clamp(2, 3), usize::from)), json!(sources));
    let verification = operator.call("POST /api/protocol/verify", "", request)?;
    show(&verification, out)
}

pub(super) fn show(verification: &Value, out: &mut Output) -> Result<Outcome> {
    if verification["agents_queried"] == 0 && !verification["error"].is_null() {
        bail!("{} (see `nexus agent list` and `nexus wallet list`)", text(&verification["error"]));
    }
    out.either(verification, || render(verification))?;
    Ok(if verification["verdict"] == "pass" { Outcome::Green } else { Outcome::NotGreen })
}

/// The answers, the findings, the verdict and where the credit went.
pub(super) fn render(verification: &Value) -> String {
    let list = |member: &str| verification[member].as_array().into_iter().flatten();
    let mut lines = Vec::new();
    for answer in list("answers") {
        let style = match answer["standing"].as_str() {
            Some("supported") => GOOD,
            Some("undecided") => DOUBTFUL,
            _ => BAD,
        };
        let standing = text(if answer["standing"].is_null() { &answer["status"] } else { &answer["standing"] });
        let money = match (answer["amount"].as_f64() == Some(0.0), text(&answer["settlement"])) {
            (true, settlement) if settlement == "slashed" => ", slashed".to_owned(),
            (true, _) => String::new(),
            (false, settlement) if settlement == "slashed" => format!(", {} refunded, slashed", answer["amount"]),
            (false, settlement) => format!(", {} {settlement}", answer["amount"]),
        };
        let words = inert(answer["error"].as_str().or(answer["answer"].as_str()).unwrap_or_default())
            .trim()
            .replace('\n', "\n  ");
        lines.push(format!(
            "{STRONG}{}{STRONG:#}  {style}{standing}{style:#}{money}\n  {words}\n",
            text(&answer["agent_name"])
        ));
    }
    lines.extend(list("contradictions").map(|finding| format!("- {}", text(finding))));
    let verdict = text(&verification["verdict"]);
    let style = [("pass", GOOD), ("fail", BAD)]
        .into_iter()
        .find(|(own, _)| *own == verdict)
        .map_or(DOUBTFUL, |(_, style)| style);
    lines.push(format!("{style}{verdict}{style:#}: {}", text(&verification["query"])));
    if verdict == "pass" && verification["basis"] == "agreement" {
        lines.push("  With no sources, pass means that the answers agree, not that they are true.".to_owned());
    }
    lines.extend(
        verification["review_id"]
            .as_str()
            .map(|id| format!("  It waits for a ruling: nexus review rule {id} --pay AGENT… --slash AGENT…")),
    );
    lines.push(format!("  Its evidence: nexus pack export {} --disclose", text(&verification["request_id"])));
    lines.join("\n")
}
