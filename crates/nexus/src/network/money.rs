//! `nexus wallet` and `nexus review`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Operator, Rules, amount, ask, done, table, text};
use crate::terminal::Output;
use crate::{Outcome, input, model};

#[derive(clap::Subcommand)]
pub enum Wallet {
    /// List the wallets, the richest first
    List,
    /// Add credit to a wallet
    Topup {
        /// An agent's name or id, or `operator`
        owner: String,
        #[arg(value_parser = amount, allow_negative_numbers = true)]
        credits: Value,
    },
    /// List a wallet's last 100 transfers, newest first
    History {
        /// An agent's name or id, or `operator`
        owner: String,
    },
}

pub fn wallet(command: Wallet, out: &mut Output) -> Result<Outcome> {
    let operator = Operator::new()?;
    match command {
        Wallet::List => {
            let wallets = &operator.call("GET /api/payments/wallets", "", json!({}))?["wallets"];
            table(
                wallets,
                &["agent_id", "agent_name", "balance", "total_earned", "total_spent"],
                "No wallets yet: each agent gets one.",
                out,
            )
        }
        Wallet::Topup { owner, credits } => {
            let wallet =
                operator.call("POST /api/payments/wallets/{id}/topup", &owner, json!({ "amount": credits }))?;
            done(&wallet, format!("The balance is {}.", wallet["balance"]), out)
        }
        Wallet::History { owner } => {
            let page = operator.call("GET /api/payments/transactions/{id}", &owner, json!({ "limit": 100 }))?;
            table(
                &page["transactions"],
                &["created_at", "tx_type", "amount", "balance_after", "request_id"],
                "No transfers yet.",
                out,
            )
        }
    }
}

#[derive(clap::Subcommand)]
pub enum Review {
    /// List what waits for a ruling
    List,
    /// Show the answers that a review is about
    Show { review: String },
    /// Rule. A provider that is not named loses its pay and nothing more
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
        /// A document that outranks any majority; may be repeated
        #[arg(long, value_name = "FILE")]
        source: Vec<PathBuf>,
        #[command(flatten)]
        model: model::Args,
        #[command(flatten)]
        rules: Rules,
    },
}

pub fn review(command: Review, out: &mut Output) -> Result<Outcome> {
    match command {
        Review::List => {
            let page = Operator::new()?.call(
                "GET /api/defense/reviews",
                "",
                json!({ "status": "pending", "limit": 1_000 }),
            )?;
            table(
                &page["reviews"],
                &["review_id", "kind", "amount", "expires_at", "reason"],
                "Nothing waits for a ruling.",
                out,
            )
        }
        Review::Show { review } => {
            let operator = Operator::new()?;
            let review = operator.call("GET /api/defense/reviews/{id}", &review, json!({}))?;
            let request = operator.call("GET /api/protocol/requests/{id}", &text(&review["request_id"]), json!({}))?;
            let [kind, status, reason] = ["kind", "status", "reason"].map(|member| text(&review[member]));
            out.result(&json!({ "review": review, "request": request }), format!("{kind}, {status}: {reason}\n"))?;
            let [question, agent, answer] =
                [&request["query"], &request["response"]["from_agent"], &request["response"]["answer"]].map(text);
            out.remark(if request["verification"].is_null() {
                format!("{question}\n{agent}: {answer}")
            } else {
                ask::render(&request["verification"])
            })?;
            Ok(Outcome::Green)
        }
        Review::Rule { review, pay, slash, reason, .. } => {
            let ruling = json!({ "pay": pay, "slash": slash, "ruling": reason });
            let review = Operator::new()?.call("POST /api/defense/reviews/{id}/rule", &review, ruling)?;
            done(&review, format!("The {} is {}.", text(&review["kind"]), text(&review["status"])), out)
        }
        Review::Verify { review, source, model, rules } => {
            let sources: Vec<_> = source.iter().map(|path| input::text(path)).collect::<Result<_>>()?;
            let operator = Operator::with(super::config(rules.settings(), Some(&model))?)?;
            let outcome = ask::show(
                &operator.call("POST /api/defense/reviews/{id}/verify", &review, json!({ "sources": sources }))?,
                out,
            )?;
            let review = operator.call("GET /api/defense/reviews/{id}", &review, json!({}))?;
            let [kind, status, request] = ["kind", "status", "request_id"].map(|member| text(&review[member]));
            out.remark(format!(
                "The {kind} is {status}. `nexus log list --trace {request}` shows what was paid and slashed."
            ))?;
            Ok(outcome)
        }
    }
}
