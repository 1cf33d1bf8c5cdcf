//! `nexus hook`. Clients take exit code 2 as a block, so a fault of the guard's own never ends with it.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use nexus_hooks::{Client, Source, activity};

use crate::{input, terminal};

/// Reads a client's name, and lists the names in the help.
pub fn client_parser() -> impl TypedValueParser<Value = Client> {
    let names = Client::ALL.map(|client| PossibleValue::new(client.name()).help(client.title()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Client>())
}

/// Returns the exit code.
pub fn run(client: Client, if_set_up: bool) -> u8 {
    if client != Client::Git {
        answer_tool_call(client, if if_set_up { Source::User } else { Source::Project });
        return 0;
    }
    match check_commit() {
        Ok(code) => code,
        Err(cause) => {
            terminal::warning(&format!("the plan guard did not check this commit: {cause:#}"));
            0
        }
    }
}

fn answer_tool_call(client: Client, source: Source) {
    let mut answer = nexus_hooks::answer(client, source, input::bytes(Path::new("-")), super::recorder);
    // The packet quotes code, and the client may print it.
    answer.reply.packet = terminal::inert(&answer.reply.packet);
    for fault in &answer.reply.faults {
        terminal::warning(fault);
    }
    if let Some(output) = answer.output() {
        _ = writeln!(std::io::stdout(), "{output}");
    }
}

fn check_commit() -> Result<u8> {
    let mut guard = super::open(Path::new("."))?;
    activity::note_fired(Client::Git, guard.repo());
    let stale = guard.check_commit();
    super::print_notices(&guard);
    let stale = stale?;
    for (actor, replan) in &stale {
        terminal::error(&format!(
            "this commit has work of {actor} that rests on code which has changed (`git commit --no-verify` skips this check)\n{replan}"
        ));
    }
    Ok(if stale.is_empty() { 0 } else { 1 })
}
