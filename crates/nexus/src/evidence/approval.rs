//! `nexus approval`.

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use nexus_store::{Answer, HeldCall};
use serde_json::json;

use crate::terminal::{Output, STRONG, escaped, one_line};
use crate::{Outcome, home};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the calls that wait for a person, with their arguments
    List,
    /// Let one call go on, with exactly those arguments
    Allow(Decision),
    /// Refuse one call
    Deny(Decision),
}

#[derive(clap::Args)]
pub struct Decision {
    /// The call's id, from `nexus approval list`
    id: String,
    /// Your name, which is signed into the log. By default, your account's on this machine
    #[arg(long = "as", value_parser = super::proxy::label, value_name = "NAME")]
    person: Option<String>,
    /// Why. It is kept as erasable content
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

pub fn run(command: Command, out: &mut Output) -> Result<Outcome> {
    match command {
        Command::List => list(out)?,
        Command::Allow(decision) => decide(decision, true, out)?,
        Command::Deny(decision) => decide(decision, false, out)?,
    }
    Ok(Outcome::Green)
}

fn describe(held: &HeldCall) -> String {
    let HeldCall { agent, tool, server, .. } = held;
    one_line(&format!("{agent} calls `{tool}` on {}", server.as_deref().unwrap_or("its server")))
}

fn list(out: &mut Output) -> Result<()> {
    let waiting = home::open_existing()?.read(|log| log.held_calls(Timestamp::now()))?;
    if waiting.is_empty() {
        return out.remark("No call waits for a person.");
    }
    for held in waiting {
        // In one spelling, so that no run of spaces can push a member out of sight.
        let arguments =
            held.arguments.as_deref().map(|json| nexus_evidence::json::exact(json).unwrap_or(json.to_owned()));
        let lines = format!(
            "{STRONG}{}{STRONG:#}  {}\n  arguments: {}\n  held since {}, until {}",
            held.id,
            describe(&held),
            one_line(&escaped(arguments.as_deref().unwrap_or("(erased)"))),
            one_line(&held.why),
            held.expires_at,
        );
        out.result(&held, lines)?;
    }
    Ok(())
}

fn decide(Decision { id, person, reason }: Decision, allows: bool, out: &mut Output) -> Result<()> {
    let is_behind_proxy = std::env::var_os(nexus_proxy::BEHIND_PROXY).is_some();
    ensure!(
        !allows || !is_behind_proxy,
        "this was started by a tool behind the proxy, and only a person may allow a call"
    );
    let person = match person {
        Some(person) => person,
        None => whoami::username().context("your account has no name: give yours with --as")?,
    };
    let answer = Answer { allows, person: person.clone(), token: None, reason };
    let held = home::open_existing()?.write(|tx| tx.decide(id.trim(), answer))??;
    let verb = if allows { "allowed" } else { "denied" };
    let row = json!({ "id": held.id, "decision": verb, "person": person, "trace_id": held.trace_id });
    out.result(&row, format!("{} {verb} it: {}.", one_line(&person), describe(&held)))
}
