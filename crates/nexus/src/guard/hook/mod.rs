//! `nexus hook`. Clients take exit code 2 as a block, so a fault of the guard's own never ends with it.

mod call;
mod patch;
mod shell;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::{Context, Result};
pub use call::Client;
use call::{Call, Moment};
use nexus_guard::{Action, Change, Decision, Guard, Repo, Ruling};
use serde_json::{Value, json};

use super::team::Patience;
use crate::{input, terminal};

/// What there is to say to a client.
#[derive(Default)]
struct Reply {
    decision: Decision,
    packet: String,
    /// Why the guard could not do all of its job.
    faults: Vec<String>,
}

pub fn run(mut client: Client) -> u8 {
    if client == Client::Git {
        return commit().unwrap_or_else(|cause| {
            terminal::warning(&format!("the plan guard did not check this commit: {cause:#}"));
            0
        });
    }
    let (mut reply, mut moment) = (Reply::default(), Moment::Other);
    let mut work = || -> Result<()> {
        let payload: Value =
            serde_json::from_slice(&input::bytes(Path::new("-"))?).context("the hook's input is not JSON")?;
        // Cursor runs Claude Code's hooks as well as its own.
        let is_borrowed = client == Client::Claude && payload.get("cursor_version").is_some();
        client = if is_borrowed { Client::Cursor } else { client };
        let call = Call::read(client, &payload)?;
        moment = call.moment;
        if is_borrowed && super::init::has_cursor_hooks(&call.folder) {
            Ok(())
        } else {
            rule(client, &call, &mut reply)
        }
    };
    if let Err(cause) = work() {
        reply.faults.push(format!("The Nexus plan guard failed, so this call was not checked: {cause:#}"));
    }
    reply.faults.iter().for_each(|fault| terminal::warning(fault));
    let output = reply.spoken_to(client, moment);
    if output != json!({}) {
        _ = writeln!(std::io::stdout(), "{output}");
    }
    0
}

/// The call's files, by the worktree that has them.
fn actions(call: &Call) -> Vec<(Repo, Action)> {
    let mut actions: Vec<(Repo, Action)> = Vec::new();
    let mut add = |file: &PathBuf, put: &dyn Fn(&mut Action, String)| {
        if let Some((path, repo)) = Repo::find(file).and_then(|repo| Some((repo.relative(file)?, repo))) {
            let at = actions.iter().position(|(known, _)| *known == repo).unwrap_or_else(|| {
                actions.push((
                    repo,
                    Action {
                        id: call.id,
                        is_sweeping: call.is_sweeping,
                        plans: call.plans.clone(),
                        ..Action::default()
                    },
                ));
                actions.len() - 1
            });
            put(&mut actions[at].1, path);
        }
    };
    call.changes
        .iter()
        .for_each(|(file, edit)| add(file, &|action, path| action.changes.push(Change { path, edit: edit.clone() })));
    call.reads.iter().for_each(|(file, lines)| add(file, &|action, path| action.reads.push((path, lines.clone()))));
    call.glimpses.iter().for_each(|file| add(file, &|action, path| action.glimpses.push(path)));
    call.suspects.iter().for_each(|file| add(file, &|action, path| action.suspects.push(path)));
    if call.is_sweeping || !call.plans.is_empty() || call.moment == Moment::End {
        add(&call.folder, &|_, _| {});
    }
    actions
}

fn rule(client: Client, call: &Call, reply: &mut Reply) -> Result<()> {
    if call.resolves && call.moment == Moment::Before {
        (reply.decision, reply.packet) = (
            Decision::Escalate,
            "`nexus plan resolve` is for a person to run. Tell the user what needs deciding.".to_owned(),
        );
        return Ok(());
    }
    for (repo, action) in actions(call) {
        // A block stands even if it cannot be logged.
        let (mut record, (faults, failed)) = (super::recorder(), mpsc::channel());
        let mut guard = Guard::open(
            repo,
            Box::new(move |event| {
                record(event).or_else(|cause| Ok(faults.send(format!("Nexus could not log this step: {cause:#}"))?))
            }),
        )?;
        let may_write = !action.changes.is_empty() || action.is_sweeping;
        if may_write && call.moment == Moment::Before {
            reply.sync(&mut guard);
        }
        let Ruling { decision, replan } = match call.moment {
            Moment::Before => guard.before(&call.actor, &action, matches!(client, Client::Cursor | Client::Gemini))?,
            Moment::After | Moment::Silently => guard.after(&call.actor, &action, call.moment == Moment::After)?,
            Moment::End => guard.leave(&call.actor).map(|()| Ruling::default())?,
            Moment::Other => Ruling::default(),
        };
        if call.moment == Moment::End || (may_write && call.moment != Moment::Before) || decision > Decision::Warn {
            reply.sync(&mut guard);
        }
        reply.faults.extend(failed.try_iter());
        if let Some(replan) = replan.filter(|_| decision > reply.decision) {
            let lead = [
                "",
                "Nexus plan guard, for your information:",
                "Nexus plan guard stopped this write: the code has changed under you.",
                "Nexus plan guard: this write needs a person's decision.",
            ];
            (reply.decision, reply.packet) =
                (decision, format!("{}\n{}", lead[decision as usize], terminal::inert(&replan.to_string())));
        }
    }
    Ok(())
}

impl Reply {
    /// The local check runs, and its block stands, even if the link to the team is damaged.
    fn sync(&mut self, guard: &mut Guard) {
        self.faults.extend(super::team::sync(guard, Patience::Little).err().map(|cause| format!("{cause:#}")));
        self.faults.dedup();
    }

    /// Silence is no objection. An "allow" would skip the user's own permission prompt.
    fn spoken_to(&self, client: Client, moment: Moment) -> Value {
        let Self { decision, packet, faults } = self;
        let event = match (client, moment) {
            (Client::Gemini, _) => "AfterTool",
            (_, Moment::Before) => "PreToolUse",
            _ => "PostToolUse",
        };
        let mut output = match (decision, client) {
            (Decision::Allow, _) => json!({}),
            (Decision::Warn, Client::Cursor) => json!({ "additional_context": packet }),
            (Decision::Warn, _) => {
                json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": packet } })
            }
            (_, Client::Cursor) => json!({ "permission": "deny", "agent_message": packet, "user_message": packet }),
            (_, Client::Gemini) => json!({ "decision": "deny", "reason": packet }),
            _ => {
                // Only Claude Code asks a person. The others would let the write through.
                let verdict = if *decision == Decision::Escalate && client == Client::Claude { "ask" } else { "deny" };
                json!({
                    "hookSpecificOutput": {
                        "hookEventName": event, "permissionDecision": verdict, "permissionDecisionReason": packet,
                    },
                })
            }
        };
        let for_user = (*decision == Decision::Escalate && client != Client::Claude
            || client == Client::Cursor && *decision == Decision::Block)
            .then_some(packet);
        let notices: Vec<_> = for_user.into_iter().chain(faults).map(String::as_str).collect();
        if !notices.is_empty() {
            output[if client == Client::Cursor { "user_message" } else { "systemMessage" }] = notices.join("\n").into();
        }
        output
    }
}

fn commit() -> Result<u8> {
    let mut guard = super::open(Path::new("."))?;
    let staged = guard
        .repo()
        .git(&["diff", "--cached", "--name-only", "--no-renames", "-z"])
        .context("git does not list the staged files")?;
    let staged: Vec<_> = String::from_utf8_lossy(&staged).split_terminator('\0').map(str::to_owned).collect();
    let stale = guard.check_commit(&staged)?;
    for (actor, replan) in &stale {
        terminal::error(&format!(
            "this commit has work of {actor} that rests on code which has changed (`git commit --no-verify` skips this check)\n{replan}"
        ));
    }
    Ok(u8::from(!stale.is_empty()))
}
