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
        Support::Contradicted(at) if !claim.is_plain || may_be_overtaken(claim, events, at) => Support::Unconfirmed(at),
        Support::Confirmed(at) if counts_too_many(claim, events) => Support::Unconfirmed(at),
        support => support,
    }
}

/// Whether the red run numbered `red` may not be the last word on the code as it is.
fn may_be_overtaken(claim: &Claim, events: &[Event], red: usize) -> bool {
    let since = &events[red..];
    if !claim.task.is_check() {
        return since.contains(&Event::OtherSuccess);
    }
    let is_green = |event: &Event, task: Task| {
        event.run().is_some_and(|run| run.task == task && run.outcome == Outcome::Succeeded)
    };
    // Tests say that they ran. A build, a linter or a type check is often silent, and part of another command.
    let may_be_rerun = |event: &Event| match claim.task {
        Task::Test => false,
        Task::Types => *event == Event::OtherSuccess || is_green(event, Task::Build),
        _ => *event == Event::OtherSuccess,
    };
    let mut since_change = since.iter().skip_while(|event| **event != Event::Changed);

    // The same code was green, and then other code was checked out, or a program that is not known printed a failure.
    let same_code = events[..red].rsplit(|event| *event == Event::Changed).next().unwrap_or_default();
    let green = same_code.iter().rposition(|event| is_green(event, claim.task));
    let is_hearsay = events[red].run().is_some_and(|run| run.program.is_empty());
    let is_of_other_code = green.is_some_and(|green| is_hearsay || same_code[green..].contains(&Event::Switched));
    is_of_other_code || since.contains(&Event::Switched) || since_change.any(may_be_rerun)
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
        Outcome::Unknown if last.has_alarm => Support::Unconfirmed(at),
        Outcome::Unknown => Support::Unknown(at),
        Outcome::Pending => Support::Unconfirmed(at),
        Outcome::DryRun if claim.task.is_check() => Support::Unconfirmed(at),
        Outcome::DryRun => Support::Contradicted(at),
        Outcome::Succeeded if !claim.task.is_check() => Support::Confirmed(at),
        Outcome::Succeeded => match red_left_standing(claim, &runs) {
            Some(red) => Support::PartlyRerun(red),
            None if is_current(at) => Support::Confirmed(at),
            None => Support::Outdated(at),
        },
        Outcome::Failed => {
            let is_other_green = |(at, run): &&(usize, &Run)| {
                let is_other = !is_same_command(run, last) || last.is_missing || claim.task == Task::Commit;
                run.outcome == Outcome::Succeeded && is_current(*at) && is_other
            };
            let greens = || runs.iter().rev().filter(is_other_green);
            match greens().find(|(_, run)| points_to(claim, run, last)) {
                Some((green, _)) => Support::Confirmed(*green),
                None => after_failure(claim, (at, last), greens().next().map(|(at, _)| *at)),
            }
        }
    }
}

fn is_same_command(a: &Run, b: &Run) -> bool {
    a.fingerprint == b.fingerprint && (a.folder.is_none() || b.folder.is_none() || a.folder == b.folder)
}

/// Whether a claim picks out the green run, by its command or its count.
fn points_to(claim: &Claim, green: &Run, red: &Run) -> bool {
    let has_its_count = claim.count.is_some() && claim.count == green.counts.map(|(passed, _)| passed);
    let has_other_total = red.counts.is_none_or(|(passed, failed)| claim.count != Some(passed.saturating_add(failed)));
    claim.command == Some(green.fingerprint) || has_its_count && has_other_total
}

/// `green` is another command for the same task that succeeded on the code as it is now.
fn after_failure(claim: &Claim, (at, red): (usize, &Run), green: Option<usize>) -> Support {
    // A mistyped command, a second commit with nothing in it, or a push of something else undoes no success.
    let is_beside_the_point = !red.has_summary || !claim.task.is_check();
    let counts_the_failed =
        red.counts.is_some_and(|(passed, failed)| claim.count == Some(passed.saturating_add(failed)));
    match (claim.scope, green) {
        _ if claim.command == Some(red.fingerprint) && !red.is_missing => Support::Contradicted(at),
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

/// The latest red run that the claim speaks for, and that no later run covers.
fn red_left_standing(claim: &Claim, runs: &[(usize, &Run)]) -> Option<usize> {
    const LOOKS_BACK: usize = 32;
    let total = |run: &Run| run.counts.map(|(passed, failed)| passed.saturating_add(failed));
    let covers = |later: &Run, red: &Run| {
        let is_same_toolchain =
            later.toolchain.is_none() || red.toolchain.is_none() || later.toolchain == red.toolchain;
        let is_as_wide = match total(later).zip(total(red)) {
            Some((later, red)) => later >= red,
            None => red.is_narrowed || !later.is_narrowed,
        };
        is_same_command(later, red) || is_same_toolchain && is_as_wide
    };
    for (index, (at, red)) in runs.iter().enumerate().rev().take(LOOKS_BACK) {
        let is_red = red.outcome == Outcome::Failed && red.has_summary;
        let is_spoken_for =
            claim.scope == Scope::All && claim.command.is_none() || claim.command == Some(red.fingerprint);
        let mut later = runs[index + 1..].iter().filter(|(_, later)| later.outcome != Outcome::DryRun);
        if is_red && is_spoken_for && !later.any(|(_, later)| covers(later, red)) {
            return Some(*at);
        }
    }
    None
}
