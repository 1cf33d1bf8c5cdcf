//! Stops a coding agent before it writes against code that has changed.
//!
//! A plan keeps the text of each file as its actor knows it. A check holds the symbols that the plan relies on, in those
//! texts, against the disk. An actor's own edits are merged into its texts, so only others' changes tell the two apart.
//!
//! Each operation loads what it needs from a snapshot of the state (`state`), runs rules that change nothing (`check`), and
//! then commits its updates. A plan is either declared (`plans`), or kept by the hooks for an agent's session (`session`).

mod check;
mod code;
pub mod demo;
mod escalation;
mod ground;
mod history;
mod lines;
mod outlook;
mod packet;
mod plan;
mod plans;
mod repo;
mod resolve;
mod rules;
mod scan;
mod session;
mod state;
mod status;
mod stopped;
pub mod team;
mod text;
mod write;

use anyhow::Result;
pub use check::Discard;
use check::Worktree;
pub use escalation::CHANGED;
pub use ground::{candidates, named_in};
pub use history::{BranchCheck, MergeResult};
pub use packet::{Code, Decision, Finding, Replan};
pub use plan::{Reference, Weight};
pub use plans::{Declared, Intent, Pin, Verdict};
pub use repo::Repo;
pub use scan::{Scanned, scan};
pub use session::{Action, GitStep, Ruling, session_plan};
use state::{Snapshot, Updates};
pub use status::{ClaimStatus, PlanStatus, Status};
pub use stopped::ProposedWrite;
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
    /// Its actor reported a success that its own calls contradict.
    Misreported,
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
        match self {
            Self::Declared => "declared",
            Self::Blocked => "blocked",
            Self::Escalated => "escalated",
            Self::Noticed => "noticed",
            Self::Misreported => "misreported",
            Self::Acknowledged => "acknowledged",
            Self::Resolved => "resolved",
            Self::Cancelled => "cancelled",
            Self::Completed => "completed",
        }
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

/// The guard of one repository, seen from one of its worktrees.
pub struct Guard {
    repo: Repo,
    recorder: Recorder,
}

impl Guard {
    /// The repository's guard state is made by the first operation.
    pub fn open(repo: Repo, recorder: Recorder) -> Result<Self> {
        Ok(Self { repo, recorder })
    }

    /// Its worktree.
    pub fn repo(&self) -> &Repo {
        &self.repo
    }

    /// Runs one operation. If it meets a damaged database, that is replaced and the operation is run again.
    fn operate<T>(&mut self, work: impl Fn(&Worktree, &mut Updates) -> Result<T>) -> Result<T> {
        // The shared database and the plan's own may both be damaged.
        let mut repairs_left = 2;
        loop {
            let snapshot = Snapshot::new(&self.repo)?;
            let mut updates = Updates::default();
            let mut result =
                Worktree::new(&snapshot, self.repo.clone()).and_then(|worktree| work(&worktree, &mut updates));
            if result.is_ok() && !snapshot.has_failed() {
                result = updates.commit(&snapshot, &mut self.recorder).and(result);
            } else {
                drop(updates);
            }
            let Some(failure) = snapshot.into_failure() else { return result };
            if repairs_left == 0 || !failure.repair()? {
                return Err(failure.cause.context("the guard's database failed"));
            }
            repairs_left -= 1;
        }
    }
}
