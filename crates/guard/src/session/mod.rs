//! The plan that hooks keep for an agent that declares none: what it reads is pinned, and each write is checked.

mod git;
mod private;
mod reading;
mod ruling;
mod stopping;
mod writing;

use std::ops::Range;

use anyhow::Result;
use nexus_surface::Hash;
use serde::{Deserialize, Serialize};

use self::private::PrivateFile;
use crate::check::{Discard, Worktree};
use crate::plan::Plan;
use crate::state::{Pins, Updates};
use crate::text::Text;
use crate::{Change, Decision, Guard, Replan, Repo};

/// A plan that has not changed is stored again after this many milliseconds, to show that it is in flight.
const HEARTBEAT: i64 = 60_000;

/// One tool call, as far as it touches the worktree.
#[derive(Debug, Default)]
pub struct Action {
    /// The same before and after the call, and another for another call.
    pub id: Hash,
    /// The worktree that the agent is in, if that is another of the same repository.
    pub home: Option<Repo>,
    /// The files that it shows the agent, with the lines, from 0.
    pub reads: Vec<(String, Range<usize>)>,
    /// Files that it reads an unknown part of, which can show no change since an earlier read.
    pub first_reads: Vec<String>,
    /// Files that it shows only pieces of, as a search does.
    pub glimpses: Vec<String>,
    /// What it writes.
    pub changes: Vec<Change>,
    /// Files that it may write.
    pub suspects: Vec<String>,
    /// It may write files that it does not name.
    pub is_sweeping: bool,
    /// It runs a program that is not known to rewrite files, so what changes meanwhile may be a person's work.
    pub runs_script: bool,
    /// What it does with git.
    pub git: Vec<GitStep>,
    /// The plans that it declared.
    pub plans: Vec<String>,
}

/// A git command that matters to the guard.
#[derive(Clone, Debug, PartialEq)]
pub enum GitStep {
    /// It takes uncommitted work out of the worktree.
    Discard(Discard),
    /// It puts that work on the stash, which all worktrees share.
    Stash(Discard),
    /// It applies or drops this entry of the stash.
    Unstash(String),
    /// It merges, rebases or pulls.
    Merge,
    /// It shows a file as a revision has it.
    Show {
        /// The revision.
        revision: String,
        /// The path from the top of the worktree.
        path: String,
    },
}

impl Action {
    /// Whether it names this file as one that it writes, or may write.
    fn names(&self, path: &str) -> bool {
        self.changes.iter().any(|change| change.path == path) || self.suspects.iter().any(|suspect| suspect == path)
    }

    fn only_reads(&self) -> bool {
        let only_shows = self.git.iter().all(|step| matches!(step, GitStep::Show { .. }));
        only_shows && self.changes.is_empty() && self.suspects.is_empty() && !self.is_sweeping && self.plans.is_empty()
    }
}

/// What the guard says to a tool call.
#[derive(Debug, Default)]
pub struct Ruling {
    /// After the call, this is a warning at most.
    pub decision: Decision,
    /// Why, unless all is well.
    pub replan: Option<Replan>,
}

/// What a session keeps to itself, beside its pins.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Notes {
    /// When it first called, and on which commit.
    started: i64,
    commit: Option<String>,
    /// A warning that the client can only take after the write.
    held: Option<Replan>,
    /// Its plan has a block that a read may acknowledge.
    is_blocked: bool,
    /// The latest calls whose writes were announced.
    announced: Vec<Hash>,
    /// The calls under way that may write any file, each with its start.
    sweeps: Vec<(Hash, i64)>,
    /// When the latest such calls ran.
    runs: Vec<Range<i64>>,
    /// The stash's top entry before a call that adds one, and the entries that it has added.
    stash_before: Option<String>,
    stashes: Vec<String>,
    /// The latest ignored files that it has read or written.
    private_files: Vec<PrivateFile>,
}

/// One call of one session.
struct Session<'a, 's> {
    worktree: &'a Worktree<'s>,
    updates: &'a mut Updates,
    id: String,
    actor: &'a str,
    pins: Pins<'a>,
    notes: Notes,
    /// What other actors see of it. A read has no need of this, and so leaves the shared database alone.
    plan: Option<Plan>,
    /// The edits that this call has taken in: each file, before and after.
    own_edits: Vec<(String, Text, Text)>,
}

/// The id of the plan that hooks keep for an actor in a worktree.
pub fn session_plan(actor: &str, repo: &Repo) -> String {
    format!("plan-{}", Hash::value((actor, repo.root())))
}

impl Guard {
    fn session<T>(&mut self, actor: &str, work: impl Fn(&mut Session) -> Result<T>) -> Result<T> {
        self.operate(|worktree, updates| {
            let (id, disk) = (session_plan(actor, &worktree.disk.repo), &worktree.disk);
            let pins = Pins::lock(&id, disk)?;
            let stored: Option<Notes> = pins.note("session");
            let started =
                || Notes { started: disk.snapshot.now, commit: disk.commit().map(str::to_owned), ..Notes::default() };
            let notes = stored.clone().unwrap_or_else(started);
            let mut session = Session { worktree, updates, id, actor, pins, notes, plan: None, own_edits: Vec::new() };
            let result = work(&mut session)?;
            if !session.own_edits.is_empty() {
                session.share_edits()?;
            }
            session.finish(stored);
            Ok(result)
        })
    }

    /// Rules on a tool call that is about to run. With `holds_warning`, a warning waits for [`after`](Self::after).
    pub fn before(&mut self, actor: &str, action: &Action, holds_warning: bool) -> Result<Ruling> {
        self.session(actor, |session| {
            session.settle_announced(None);
            let mut ruling = if action.only_reads() { Ruling::default() } else { session.rule(action)? };
            if ruling.decision != Decision::Block {
                session.look(action)?;
            }
            if holds_warning && ruling.decision == Decision::Warn {
                session.notes.held = std::mem::take(&mut ruling).replan;
            }
            Ok(ruling)
        })
    }

    /// Takes in a tool call that has run, and says what was wrong with writes that could not be checked before.
    /// Unless the client `can_answer` now, that waits for the next call.
    pub fn after(&mut self, actor: &str, action: &Action, can_answer: bool) -> Result<Ruling> {
        self.session(actor, |session| {
            session.settle_announced(Some(action.id));
            if !action.only_reads() {
                let late = session.review(action)?;
                session.notes.held = late.or(session.notes.held.take());
                session.adopt(&action.plans);
            }
            session.look(action)?;
            let replan = if can_answer { session.notes.held.take() } else { None };
            Ok(Ruling { decision: if replan.is_some() { Decision::Warn } else { Decision::Allow }, replan })
        })
    }

    /// Checks all that an agent has written once more, as it ends its turn. It is sent back once for each fault.
    pub fn stop(&mut self, actor: &str) -> Result<Ruling> {
        if !Pins::exist(&session_plan(actor, &self.repo), &self.repo) {
            return Ok(Ruling::default());
        }
        self.session(actor, |session| {
            session.settle_announced(None);
            session.settle_private(|_| true);
            session.rule_on_stop()
        })
    }

    /// Takes a session out of flight. What it has read is kept, since it may be resumed.
    pub fn leave(&mut self, actor: &str) -> Result<()> {
        if !Pins::exist(&session_plan(actor, &self.repo), &self.repo) {
            return Ok(());
        }
        self.session(actor, |session| {
            session.settle_announced(None);
            session.plan().is_open = false;
            Ok(())
        })
    }
}

impl Session<'_, '_> {
    fn plan(&mut self) -> &mut Plan {
        let plan = self.take_plan();
        self.plan.insert(plan)
    }

    /// For work that needs the plan beside the rest of the session. It must be put back.
    fn take_plan(&mut self) -> Plan {
        self.plan.take().unwrap_or_else(|| match self.worktree.disk.snapshot.plan(&self.id) {
            Some(stored) => Plan { is_open: true, ..Plan::clone(&stored) },
            None => self.new_plan(),
        })
    }

    fn new_plan(&self) -> Plan {
        Plan {
            id: self.id.clone(),
            actor: self.actor.to_owned(),
            owner: self.actor.to_owned(),
            worktree: self.worktree.disk.repo.root().to_owned(),
            is_session: true,
            declared: self.notes.started,
            commit: self.notes.commit.clone(),
            is_open: true,
            ..Plan::default()
        }
    }

    fn finish(mut self, stored_notes: Option<Notes>) {
        let snapshot = self.worktree.disk.snapshot;
        if let Some(plan) = self.plan.take() {
            self.notes.is_blocked = plan.standing.as_ref().is_some_and(|standing| standing.decision == Decision::Block);
            let stored = snapshot.plan(&plan.id);
            let is_outdated = match &stored {
                Some(stored) => **stored != plan || snapshot.now - stored.touched > HEARTBEAT,
                None => plan != self.new_plan(),
            };
            if is_outdated || !self.own_edits.is_empty() {
                self.updates.tidies = stored.is_none();
                self.updates.save_plan(plan);
            }
        }
        if stored_notes.as_ref() != Some(&self.notes) {
            self.pins.set_note("session", &self.notes);
        }
        self.updates.save_pins(self.pins);
    }

    fn follows(&self, path: &str) -> bool {
        self.pins.belief(path).is_some() || self.worktree.follows(path)
    }

    /// A plan that this session declared is its own, so its edits do not count against that plan.
    fn adopt(&mut self, plans: &[String]) {
        for plan in plans.iter().filter_map(|id| self.worktree.disk.snapshot.plan(id)) {
            if !plan.is_session && plan.owner == plan.actor {
                self.updates.save_plan(Plan { owner: self.actor.to_owned(), ..Plan::clone(&plan) });
            }
        }
    }
}

/// Adds an item to a list of the latest ones.
fn push_latest<T>(list: &mut Vec<T>, item: T) {
    const KEPT: usize = 32;
    list.push(item);
    list.drain(..list.len().saturating_sub(KEPT));
}
