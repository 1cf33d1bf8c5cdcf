//! The ways into the plan guard.

pub mod check;
pub mod health;
pub mod hook;
pub mod init;
pub mod mcp;
pub mod plan;
mod planner;
mod references;
pub mod scan;
pub mod status;
pub mod team;

use std::path::Path;

use anyhow::{Context, Result};
use nexus_evidence::body::{PlanStep, Step};
use nexus_evidence::{Content, Part};
use nexus_guard::{Event, Guard, Recorder, Repo};
use nexus_server::false_reports;
use nexus_store::{Logged, Store, random};

use crate::{home, terminal};

pub fn repo(folder: &Path) -> Result<Repo> {
    let shown = std::path::absolute(folder)?;
    Repo::find(folder).with_context(|| format!("{} is not in a git repository", shown.display()))
}

pub fn open(folder: &Path) -> Result<Guard> {
    Guard::open(repo(folder)?, recorder())
}

/// Tells the user if the guard has had to start afresh.
fn print_notices(guard: &Guard) {
    for notice in guard.repo().take_notices() {
        terminal::warning(&notice);
    }
}

/// Signs each step of a plan into the evidence log, which is only opened once there is one.
fn recorder() -> Recorder {
    recorder_into(None)
}

pub fn recorder_into(mut store: Option<Store>) -> Recorder {
    Box::new(move |Event { step, plan, actor, detail }| {
        let store = match &mut store {
            Some(store) => store,
            None => store.insert(home::open()?),
        };
        let detail = Content { part: Part::Detail, salt: random(), data: detail.clone().into_bytes() };
        let body = PlanStep(Step {
            step: step.as_str().to_owned(),
            actor: (*actor).to_owned(),
            facts: None,
            detail_hash: Some(detail.commitment()),
        });
        Ok(store.write(|tx| {
            let previous = tx.last_of(plan)?.map(Logged::try_from).transpose()?;
            let logged = tx.record(plan, &body, &Vec::from_iter(&previous))?;
            if *step == nexus_guard::Step::Misreported {
                false_reports::note_from_hook(tx, &logged, actor)?;
            }
            tx.keep(&logged, &detail)
        })?)
    })
}
