//! Has the guard rule on a tool call.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::{Context, Result};
use nexus_guard::{
    Action, Change, Decision, Discard, Event, GitStep, Guard, Recorder, Repo, Ruling, Step, session_plan,
};
use serde_json::{Value, json};

use crate::clients::{Client, cursor};
use crate::outcomes::{self, EndOfTurn};
use crate::payload::read_payload;
use crate::reply::Reply;
use crate::team::{self, Timeout};
use crate::tool_call::{Moment, ToolCall};
use crate::{activity, install};

/// Which settings started the hook.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The repository's.
    Project,
    /// The user's own, which the client loads in every repository.
    User,
}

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

    fn check(&mut self, source: Source, input: Result<Vec<u8>>, new_recorder: fn() -> Recorder) -> Result<()> {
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
        if source == Source::User && !install::relies_on_user_settings(self.client, &payload_folder(&payload)) {
            return Ok(());
        }
        let home = Repo::find(&call.folder);
        if let Some(home) = &home {
            activity::note_fired(self.client, home);
        }
        if call.resolves_plan && call.moment == Moment::Before {
            self.reply.decision = Decision::Escalate;
            self.reply.packet =
                "`nexus plan resolve` is for a person to run. Tell the user what needs deciding.".to_owned();
            return Ok(());
        }
        if call.moment == Moment::Stop {
            return self.check_end_of_turn(&payload, &call, home, new_recorder);
        }
        if let Err(cause) = outcomes::record(self.client, &payload, &call) {
            self.reply.faults.push(format!("Nexus could not note how this call ended: {cause:#}"));
        }
        for (repo, mut action) in actions_by_worktree(&call) {
            action.home = home.clone().filter(|home| home.common_folder() == repo.common_folder() && *home != repo);
            let checked = self.check_in_worktree(repo.clone(), &call, &action, new_recorder());
            self.take_notices(&repo);
            checked?;
        }
        Ok(())
    }

    /// Each is given out once, so it waits for a reply that can carry it. Cursor reads one only after a call.
    fn take_notices(&mut self, repo: &Repo) {
        if self.client != Client::Cursor || self.reply.moment == Moment::After {
            self.reply.faults.extend(repo.take_notices());
        }
    }

    /// Any objection sends the agent back, but never twice in a row: the second time, the user is told instead.
    fn check_end_of_turn(
        &mut self,
        payload: &Value,
        call: &ToolCall,
        home: Option<Repo>,
        new_recorder: fn() -> Recorder,
    ) -> Result<()> {
        let Some(turn) = EndOfTurn::read(self.client, payload, call)? else { return Ok(()) };
        let mut objections = Vec::new();

        let claims = turn.check_claims();
        objections.extend(claims.objection());
        self.reply.notices.extend(claims.notices);
        if let Some(repo) = home {
            if !claims.contradictions.is_empty() {
                self.log_false_report(&repo, call, &claims.contradictions, new_recorder());
            }
            objections.extend(self.stale_code(repo, call, new_recorder()));
        }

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

    /// The agent is sent back even if this fails.
    fn log_false_report(&mut self, repo: &Repo, call: &ToolCall, contradictions: &[String], mut record: Recorder) {
        let plan = session_plan(&call.actor, repo);
        let detail = json!({ "contradictions": contradictions }).to_string();
        if let Err(cause) = record(&Event { step: Step::Misreported, plan: &plan, actor: &call.actor, detail }) {
            self.reply.faults.push(format!("Nexus could not log this step: {cause:#}"));
        }
    }

    /// What the agent has written that no longer fits the code around it.
    fn stale_code(&mut self, repo: Repo, call: &ToolCall, recorder: Recorder) -> Option<String> {
        let (recorder, log_faults) = reporting_faults(recorder);
        let ruling = Guard::open(repo.clone(), recorder).and_then(|mut guard| guard.stop(&call.actor));
        self.reply.faults.extend(log_faults.try_iter());
        self.take_notices(&repo);
        match ruling {
            Ok(ruling) => Some(format!("Nexus plan guard: code that you wrote no longer fits.\n{}", ruling.replan?)),
            Err(cause) => {
                self.reply.faults.push(format!("The Nexus plan guard failed, so this turn was not checked: {cause:#}"));
                None
            }
        }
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
pub fn answer(client: Client, source: Source, input: Result<Vec<u8>>, new_recorder: fn() -> Recorder) -> Answer {
    let mut answer = Answer { client, reply: Reply::default() };
    if let Err(cause) = answer.check(source, input, new_recorder) {
        answer.reply.faults.push(format!("The Nexus plan guard failed, so this call was not checked: {cause:#}"));
    }
    answer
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
        Decision::Block => "Nexus plan guard stopped this call: the code has changed under you.",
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
    for file in &call.first_reads {
        if let Some((action, path)) = action_for(&mut actions, call, file) {
            action.first_reads.push(path);
        }
    }
    for (folder, step) in &call.git {
        if let Some((action, inner)) = action_for(&mut actions, call, folder) {
            action.git.push(from_top(step, &inner));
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

/// A git command that runs in `folder` of its worktree, with its paths from the top.
fn from_top(step: &GitStep, folder: &str) -> GitStep {
    let joined = |path: &str| match path.strip_prefix(":/") {
        Some(from_top) => from_top.to_owned(),
        None if folder.is_empty() || path.starts_with([':', '/']) => path.to_owned(),
        None => format!("{folder}/{path}"),
    };
    let moved =
        |discard: &Discard| Discard { paths: discard.paths.iter().map(|it| joined(it)).collect(), ..discard.clone() };
    match step {
        GitStep::Discard(discard) => GitStep::Discard(moved(discard)),
        GitStep::Stash(discard) => GitStep::Stash(moved(discard)),
        GitStep::Show { revision, path } if let Some(path) = path.strip_prefix("./") => {
            GitStep::Show { revision: revision.clone(), path: joined(path) }
        }
        other => other.clone(),
    }
}

/// Where the client was started.
fn payload_folder(payload: &Value) -> PathBuf {
    payload["cwd"].as_str().unwrap_or(".").into()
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
            runs_script: call.runs_script,
            plans: call.plans.clone(),
            ..Action::default()
        };
        actions.push((repo, action));
    }
    Some((&mut actions[at].1, path))
}
