//! `nexus check`.

use std::path::Path;

use anyhow::Result;
use nexus_guard::{BranchCheck, Finding, Guard, MergeResult};

use crate::Outcome;
use crate::terminal::{BAD, DOUBTFUL, GOOD, Output, inert, one_line};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  nexus check origin/main origin/feature")]
pub struct Args {
    /// Branches or commits to hold against each other. One is held against the current branch, and so, with none, are the
    /// local branches that it has not merged
    #[arg(value_name = "BRANCH")]
    branches: Vec<String>,
    /// Check the last merge, rebase or pull instead
    #[arg(long, conflicts_with = "branches")]
    merged: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Outcome> {
    let guard = super::open(Path::new("."))?;
    if args.merged {
        return check_last_merge(&guard, out);
    }
    let checks = guard.check_branches(&args.branches)?;
    for check in &checks {
        out.result(check, render(check))?;
    }
    if checks.is_empty() {
        out.remark("Every local branch is merged into this one. Name others to check them.")?;
    }
    Ok(if checks.iter().all(|check| check.result == MergeResult::Fits) { Outcome::Green } else { Outcome::NotGreen })
}

/// Git's hooks run this, so it says nothing when all is well.
fn check_last_merge(guard: &Guard, out: &mut Output) -> Result<Outcome> {
    let findings = guard.check_last_merge()?;
    if findings.is_empty() {
        return Ok(Outcome::Green);
    }
    out.remark("Nexus plan guard: git saw no conflict in this, but the code does not fit together.")?;
    for finding in &findings {
        out.result(finding, inert(&finding.to_string()))?;
    }
    Ok(Outcome::NotGreen)
}

fn render(BranchCheck { branches: [first, second], result, findings }: &BranchCheck) -> String {
    let (style, word) = match result {
        MergeResult::Fits => (GOOD, "fits"),
        MergeResult::Breaks => (BAD, "breaks"),
        MergeResult::Conflicts => (BAD, "conflicts"),
        MergeResult::Unparsed => (DOUBTFUL, "unparsed"),
    };
    let mut lines = vec![format!("{style}{word}{style:#}: {} with {}", one_line(first), one_line(second))];
    lines.extend(
        findings.iter().map(|finding: &Finding| format!("  {}", inert(&finding.to_string()).replace('\n', "\n  "))),
    );
    lines.join("\n")
}
