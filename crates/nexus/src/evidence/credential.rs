//! `nexus credential`.

use anyhow::Result;
use jiff::SignedDuration;
use nexus_evidence::Credential;
use nexus_proxy::{Amount, Grant};
use serde_json::json;

use crate::terminal::Output;
use crate::{Outcome, home};

#[derive(clap::Args)]
pub struct Args {
    /// The agent's DID
    subject: String,
    /// The tools that it may call, separated by commas; `*` is any
    #[arg(long, required = true, value_delimiter = ',')]
    tools: Vec<String>,
    /// The highest price of one call
    #[arg(long, value_name = "AMOUNT")]
    per_call: Option<Amount>,
    /// The most that it may spend in any 24 hours
    #[arg(long, value_name = "AMOUNT")]
    per_day: Option<Amount>,
    /// Above this price, the agent must sign too
    #[arg(long, value_name = "AMOUNT")]
    countersign_above: Option<Amount>,
    /// How long the credential is valid
    #[arg(long, default_value_t = 30)]
    days: u16,
}

pub fn run(
    Args { subject, tools, per_call, per_day, countersign_above, days }: Args,
    out: &mut Output,
) -> Result<Outcome> {
    anyhow::ensure!(subject.starts_with("did:") && !subject.contains('#'), "the subject is a DID, without `#key`");
    let grant = Grant { tools, per_call, per_day, countersign_above, ..Grant::default() };
    let life = SignedDuration::from_hours(24 * i64::from(days));
    let token = home::open()?
        .write(|tx| anyhow::Ok(Credential::issue(tx.signer(), &subject, &grant, tx.now(), tx.now() + life)?))?;
    out.result(&json!({ "credential": token }), &token)?;
    Ok(Outcome::Green)
}
