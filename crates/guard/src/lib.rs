//! Stops a coding agent before it writes against code that has changed.
//!
//! A plan keeps the text of each file as its actor knows it. A check holds the symbols that the plan relies on, in those
//! texts, against the disk. An actor's own edits are merged into its texts, so only others' changes tell the two apart.

mod check;
mod code;
pub mod demo;
mod ground;
mod lines;
mod packet;
mod plan;
mod plans;
mod repo;
mod rules;
mod scan;
mod session;
mod state;
mod status;
pub mod team;
mod text;
mod write;

use anyhow::Result;
pub use ground::{candidates, named_in};
pub use packet::{Code, Decision, Finding, Replan};
pub use plan::{Reference, Weight};
pub use plans::{Declared, Intent, Pin, Verdict};
pub use repo::Repo;
use rusqlite::TransactionBehavior;
pub use scan::{Scanned, scan};
use serde::Serialize;
pub use session::{Action, Ruling};
use state::State;
pub use status::{ClaimStatus, PlanStatus, Status};
pub use write::{Change, Edit, Replacement};

/// What happened to a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// It was declared.
    Declared,
    /// It was blocked.
    Blocked,
    /// It was escalated.
    Escalated,
    /// It was told of a fault in a write that had already happened.
    Noticed,
    /// Its actor took in a packet.
    Acknowledged,
    /// A person let it go on.
    Resolved,
    /// A person ended it.
    Cancelled,
    /// Its actor ended it.
    Completed,
}

impl Step {
    fn of(decision: Decision) -> Self {
        if decision == Decision::Escalate { Self::Escalated } else { Self::Blocked }
    }

    /// Its name in the evidence log.
    pub fn as_str(self) -> &'static str {
        ["declared", "blocked", "escalated", "noticed", "acknowledged", "resolved", "cancelled", "completed"]
            [self as usize]
    }
}

/// A step of a plan, for the evidence log.
pub struct Event<'a> {
    /// What happened.
    pub step: Step,
    /// The plan's id.
    pub plan: &'a str,
    /// The plan's actor.
    pub actor: &'a str,
    /// The claims or the packet, as JSON.
    pub detail: String,
}

/// Makes an event durable. If it fails, the step does not take effect.
pub type Recorder = Box<dyn FnMut(&Event) -> Result<()> + Send>;

struct Journal(Recorder);

impl Journal {
    fn note(&mut self, step: Step, plan: &plan::Plan, detail: &impl Serialize) -> Result<()> {
        self.0(&Event { step, plan: &plan.id, actor: &plan.actor, detail: serde_json::to_string(detail)? })
    }
}

/// The guard of one repository, seen from one of its worktrees.
pub struct Guard {
    repo: Repo,
    journal: Journal,
}

impl Guard {
    /// The repository's guard state is made by the first operation.
    pub fn open(repo: Repo, recorder: Recorder) -> Result<Self> {
        Ok(Self { repo, journal: Journal(recorder) })
    }

    /// Its worktree.
    pub fn repo(&self) -> &Repo {
        &self.repo
    }

    /// Runs one operation as one transaction.
    fn transact<T>(&mut self, work: impl for<'a> FnOnce(&'a State<'a>, &mut Journal) -> Result<T>) -> Result<T> {
        // Another process may have replaced the file since the last operation.
        let mut connection = state::open(&self.repo)?;
        let run = || {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let result = {
                let state = State::new(&transaction);
                let result = work(&state, &mut self.journal);
                state.finish().and(result)?
            };
            transaction.commit()?;
            Ok(result)
        };
        let result = run();
        drop(connection);
        if let Err(cause) = &result
            && state::is_damage(cause)
        {
            state::database(&self.repo)?.start_afresh(cause)?;
        }
        result
    }
}
