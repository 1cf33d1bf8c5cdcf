//! Has the guard rule on a tool call, or on a commit.

use std::path::Path;
use std::sync::mpsc;

use anyhow::{Context, Result};
use nexus_guard::{Action, Change, Decision, Guard, Recorder, Replan, Repo, Ruling};
use serde_json::{Value, json};

use crate::clients::{Client, cursor};
use crate::outcomes::{self, EndOfTurn};
use crate::payload::read_payload;
use crate::reply::Reply;
use crate::team::{self, Timeout};
use crate::tool_call::{Moment, ToolCall};

/// A reply, and the client that will read it.
pub struct Answer {
    client: Client,
    /// What there is to say.
    pub reply: Reply,
}

impl Answer {
    /// What the hook prints, if anything.
    pub fn output(&self) -> Option<Value> {
        let adapter = self.client.adapter()?;
        let write = if self.reply.moment == Moment::Stop { adapter.stop_output } else { adapter.output };
        let output = write(&self.reply);
        if output == json!({}) { None } else { Some(output) }
    }

    fn check(&mut self, input: Result<Vec<u8>>, new_recorder: fn() -> Recorder) -> Result<()> {
        let payload: Value = serde_json::from_slice(&input?).context("the hook's input is not JSON")?;
        let is_cursor_as_claude = self.client == Client::Claude && cursor::has_sent(&payload);
        if is_cursor_as_claude {
            self.client = Client::Cursor;
        }
        let call = read_payload(self.client, &payload)?;
        self.reply.moment = call.moment;
        if is_cursor_as_claude && cursor::has_own_hooks(&call.folder) {
            // Its own hook gets the same call.
            return Ok(());
        }
        if call.resolves_plan && call.moment == Moment::Before {
            self.reply.decision = Decision::Escalate;
            self.reply.packet =
                "`nexus plan resolve` is for a person to run. Tell the user what needs deciding.".to_owned();
            return Ok(());
        }
        if call.moment == Moment::Stop {
            return self.check_end_of_turn(&payload, &call);
        }
        if let Err(cause) = outcomes::record(self.client, &payload, &call) {
            self.reply.faults.push(format!("Nexus could not note how this call ended: {cause:#}"));
        }
        for (repo, action) in actions_by_worktree(&call) {
            let checked = self.check_in_worktree(repo.clone(), &call, &action, new_recorder());
            self.reply.faults.extend(repo.take_notices());
            checked?;
        }
        Ok(())
    }

    /// Any objection sends the agent back, but never twice in a row: the second time, the user is told instead.
    fn check_end_of_turn(&mut self, payload: &Value, call: &ToolCall) -> Result<()> {
        let Some(turn) = EndOfTurn::read(self.client, payload, call)? else { return Ok(()) };
        let mut objections = Vec::new();

        let claims = turn.check_claims();
        objections.extend(claims.objection);
        self.reply.notices.extend(claims.notices);

        let sends_back = !objections.is_empty() && !turn.was_sent_back();
        turn.finish(sends_back)?;
        if sends_back {
            self.reply.decision = Decision::Block;
            self.reply.packet = objections.join("\n\n");
        } else {
            self.reply.notices.extend(objections);
        }
        Ok(())
    }

    fn check_in_worktree(&mut self, repo: Repo, call: &ToolCall, action: &Action, recorder: Recorder) -> Result<()> {
        let (recorder, log_faults) = reporting_faults(recorder);
        let mut guard = Guard::open(repo, recorder)?;
        let may_write = !action.changes.is_empty() || action.is_sweeping;
        if may_write && call.moment == Moment::Before {
            self.sync_team(&mut guard);
        }

        let holds_warning = self.client.adapter().is_some_and(|adapter| adapter.warns_after_call);
        let Ruling { decision, replan } = match call.moment {
            Moment::Before => guard.before(&call.actor, action, holds_warning)?,
            Moment::After => guard.after(&call.actor, action, true)?,
            Moment::AfterWithoutReply => guard.after(&call.actor, action, false)?,
            Moment::SessionEnd => {
                guard.leave(&call.actor)?;
                Ruling::default()
            }
            Moment::Message | Moment::Stop | Moment::Other => Ruling::default(),
        };

        let may_have_written = may_write && call.moment != Moment::Before;
        if may_have_written || call.moment == Moment::SessionEnd || decision > Decision::Warn {
            self.sync_team(&mut guard);
        }
        self.reply.faults.extend(log_faults.try_iter());
        if let Some(replan) = replan
            && decision > self.reply.decision
        {
            self.reply.decision = decision;
            self.reply.packet = format!("{}\n{replan}", headline(decision));
        }
        Ok(())
    }

    /// The local check runs, and its block stands, even if the link to the team is damaged.
    fn sync_team(&mut self, guard: &mut Guard) {
        if let Err(cause) = team::sync(guard, Timeout::Short) {
            self.reply.faults.push(format!("{cause:#}"));
        }
        self.reply.faults.dedup();
    }
}

/// Rules on the tool call in a hook's `input`. A fault of the guard's own goes into the reply, and stops no call.
pub fn answer(client: Client, input: Result<Vec<u8>>, new_recorder: fn() -> Recorder) -> Answer {
    let mut answer = Answer { client, reply: Reply::default() };
    if let Err(cause) = answer.check(input, new_recorder) {
        answer.reply.faults.push(format!("The Nexus plan guard failed, so this call was not checked: {cause:#}"));
    }
    answer
}

/// The actors whose staged work rests on code that has changed, each with its packet.
pub fn check_commit(guard: &mut Guard) -> Result<Vec<(String, Replan)>> {
    let listed = guard.repo().git(&["diff", "--cached", "--name-only", "--no-renames", "-z"]);
    let listed = listed.context("git does not list the staged files")?;
    let staged: Vec<_> = String::from_utf8_lossy(&listed).split_terminator('\0').map(str::to_owned).collect();
    guard.check_commit(&staged)
}

/// A recorder that reports its faults instead of failing, so that a block stands even if it cannot be logged.
fn reporting_faults(mut record: Recorder) -> (Recorder, mpsc::Receiver<String>) {
    let (sender, faults) = mpsc::channel();
    let recorder: Recorder = Box::new(move |event| {
        if let Err(cause) = record(event) {
            sender.send(format!("Nexus could not log this step: {cause:#}"))?;
        }
        Ok(())
    });
    (recorder, faults)
}

fn headline(decision: Decision) -> &'static str {
    match decision {
        Decision::Allow => "",
        Decision::Warn => "Nexus plan guard, for your information:",
        Decision::Block => "Nexus plan guard stopped this write: the code has changed under you.",
        Decision::Escalate => "Nexus plan guard: this write needs a person's decision.",
    }
}

/// Splits a call by the worktrees that have its files. A file in no worktree is left out.
fn actions_by_worktree(call: &ToolCall) -> Vec<(Repo, Action)> {
    let mut actions = Vec::new();
    for (file, edit) in &call.changes {
        if let Some((action, path)) = action_for(&mut actions, call, file) {
            action.changes.push(Change { path, edit: edit.clone() });
        }
    }
    for (file, lines) in &call.reads {
        if let Some((action, path)) = action_for(&mut actions, call, file) {
            action.reads.push((path, lines.clone()));
        }
    }
    for file in &call.partial_reads {
        if let Some((action, path)) = action_for(&mut actions, call, file) {
            action.glimpses.push(path);
        }
    }
    for file in &call.possible_writes {
        if let Some((action, path)) = action_for(&mut actions, call, file) {
            action.suspects.push(path);
        }
    }
    // These concern the worktree that the agent is in, though they name no file of it.
    if call.writes_unnamed_files || !call.plans.is_empty() || call.moment == Moment::SessionEnd {
        action_for(&mut actions, call, &call.folder);
    }
    actions
}

/// The action of the worktree that has `file`, which is added if it is new, and the file's path there.
fn action_for<'a>(
    actions: &'a mut Vec<(Repo, Action)>,
    call: &ToolCall,
    file: &Path,
) -> Option<(&'a mut Action, String)> {
    let repo = Repo::find(file)?;
    let path = repo.relative(file)?;
    let at = actions.iter().position(|(known, _)| *known == repo).unwrap_or(actions.len());
    if at == actions.len() {
        let action = Action {
            id: call.id,
            is_sweeping: call.writes_unnamed_files,
            plans: call.plans.clone(),
            ..Action::default()
        };
        actions.push((repo, action));
    }
    Some((&mut actions[at].1, path))
}
