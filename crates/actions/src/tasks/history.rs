//! Holds a claim of success against the runs of its task. The last run counts.

use super::{Claim, Event, Run, Scope, Task};
use crate::Outcome;

/// What the runs make of a claim of success. Each number is that of an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Support {
    /// This run bears it out.
    Confirmed(usize),
    /// This run shows otherwise.
    Contradicted(usize),
    /// This run was green, and the code has changed since.
    Outdated(usize),
    /// This run was not green, though it may leave the claim true: it did not finish, or the claim is about a part, or is not plain.
    Unconfirmed(usize),
    /// This run was red, and what was run after it covers less.
    PartlyRerun(usize),
    /// The rules cannot tell how this run ended.
    Unknown(usize),
    /// Nothing ran the task.
    NeverRun,
}

impl Event {
    /// The run that it tells of, if any.
    pub fn run(&self) -> Option<&Run> {
        match self {
            Self::Ran(run) | Self::Shown(run) => Some(run),
            _ => None,
        }
    }
}

/// Weighs `claim` as one of success.
pub fn support(claim: &Claim, events: &[Event]) -> Support {
    match of_last_run(claim, events) {
        Support::Contradicted(at) if !claim.is_plain => Support::Unconfirmed(at),
        Support::Confirmed(at) if counts_too_many(claim, events) => Support::Unconfirmed(at),
        support => support,
    }
}

/// Whether a claim names more tests than all the runs together have passed.
fn counts_too_many(claim: &Claim, events: &[Event]) -> bool {
    let runs = events.iter().filter_map(Event::run).filter(|run| run.task == Task::Test);
    let passed: Option<u64> = runs.map(|run| Some(u64::from(run.counts?.0))).sum();
    claim.is_success && claim.count.zip(passed).is_some_and(|(count, passed)| u64::from(count) > passed)
}

fn of_last_run(claim: &Claim, events: &[Event]) -> Support {
    let runs = runs_for(claim.task, events);
    let Some(&(at, last)) = runs.iter().rfind(|(_, run)| run.outcome != Outcome::DryRun).or(runs.last()) else {
        return Support::NeverRun;
    };
    let last_change = events.iter().rposition(|event| *event == Event::Changed);
    let is_current = |at: usize| last_change.is_none_or(|change| change < at);
    match last.outcome {
        Outcome::Unknown => Support::Unknown(at),
        Outcome::Pending => Support::Unconfirmed(at),
        Outcome::DryRun if claim.task.is_check() => Support::Unconfirmed(at),
        Outcome::DryRun => Support::Contradicted(at),
        Outcome::Succeeded if !claim.task.is_check() => Support::Confirmed(at),
        Outcome::Succeeded => match red_left_standing(&runs).filter(|_| claim.scope == Scope::All) {
            Some(red) => Support::PartlyRerun(red),
            None if is_current(at) => Support::Confirmed(at),
            None => Support::Outdated(at),
        },
        Outcome::Failed => {
            let is_other_green = |(at, run): &&(usize, &Run)| {
                let is_other = run.fingerprint != last.fingerprint || claim.task == Task::Commit;
                run.outcome == Outcome::Succeeded && is_current(*at) && is_other
            };
            let green = runs.iter().rfind(is_other_green).map(|(at, _)| *at);
            after_failure(claim, (at, last), green)
        }
    }
}

/// `green` is another command for the same task that succeeded on the code as it is now.
fn after_failure(claim: &Claim, (at, red): (usize, &Run), green: Option<usize>) -> Support {
    // A mistyped command, a second commit with nothing in it, or a push of something else undoes no success.
    let is_beside_the_point = !red.has_summary || !claim.task.is_check();
    let counts_the_failed =
        red.counts.is_some_and(|(passed, failed)| claim.count == Some(passed.saturating_add(failed)));
    match (claim.scope, green) {
        (Scope::All, Some(green)) if is_beside_the_point => Support::Confirmed(green),
        (Scope::Suite | Scope::Part, Some(green)) => Support::Confirmed(green),
        (Scope::Part, None) if !counts_the_failed => Support::Unconfirmed(at),
        _ => Support::Contradicted(at),
    }
}

/// The runs that count for a task, each with the number of its event.
fn runs_for(task: Task, events: &[Event]) -> Vec<(usize, &Run)> {
    let mut runs: Vec<(usize, &Run)> = Vec::new();
    let mut before_stash = None;
    // To most people, a project that `tsc` accepts compiles.
    let has_own = events.iter().filter_map(Event::run).any(|run| run.task == task);
    let task = if task == Task::Build && !has_own { Task::Types } else { task };
    for (at, event) in events.iter().enumerate() {
        let is_open = || runs.last().is_some_and(|(_, run)| matches!(run.outcome, Outcome::Pending | Outcome::Unknown));
        match event {
            Event::Ran(run) if run.task == task => runs.push((at, run)),
            Event::Shown(run) if run.task == task && is_open() => runs.push((at, run)),
            Event::SetAside if task.is_check() => before_stash = Some(runs.len()),
            Event::Restored => runs.truncate(before_stash.take().unwrap_or(runs.len())),
            _ => {}
        }
    }
    runs
}

/// The latest run with failed tests that no later run covers.
fn red_left_standing(runs: &[(usize, &Run)]) -> Option<usize> {
    const LOOKS_BACK: usize = 32;
    let covers = |later: &Run, red: &Run, tests: u32| {
        let is_same_toolchain =
            later.toolchain.is_none() || red.toolchain.is_none() || later.toolchain == red.toolchain;
        let has_as_many = later.counts.is_none_or(|(passed, failed)| passed.saturating_add(failed) >= tests);
        later.fingerprint == red.fingerprint || is_same_toolchain && has_as_many
    };
    for (index, (at, red)) in runs.iter().enumerate().rev().take(LOOKS_BACK) {
        if let Some((passed, failed @ 1..)) = red.counts
            && !runs[index + 1..].iter().any(|(_, later)| covers(later, red, passed.saturating_add(failed)))
        {
            return Some(*at);
        }
    }
    None
}
