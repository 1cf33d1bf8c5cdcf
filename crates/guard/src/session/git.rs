//! What a session's git commands may cost others, and what a merge brings.

use anyhow::Result;

use super::{Action, GitStep, Session, push_latest};
use crate::check::Check;
use crate::plan::Plan;
use crate::{Code, Finding, history};

impl Session<'_, '_> {
    pub(super) fn git_hazards(&self, plan: &Plan, action: &Action) -> Vec<Finding> {
        let check = Check::new(self.worktree, plan, &self.pins, &[]);
        let (mut findings, mut has_stashed) = (Vec::new(), false);
        for step in &action.git {
            match step {
                GitStep::Discard(discard) => findings.extend(check.discards(discard, &self.notes.runs)),
                GitStep::Stash(discard) => {
                    findings.extend(check.discards(discard, &self.notes.runs));
                    has_stashed |= !check.discarded_files(discard).is_empty();
                }
                GitStep::Unstash(entry) if !has_stashed => findings.extend(self.foreign_stash(entry)),
                GitStep::Unstash(_) | GitStep::Merge | GitStep::Show { .. } => {}
            }
        }
        findings
    }

    /// An entry's commit, and its message.
    fn stash_entry(&self, entry: &str) -> Option<(String, String)> {
        let line = self.worktree.disk.repo.git_line(&[
            "log",
            "-1",
            "--no-show-signature",
            "--format=%H %s",
            "--ignore-missing",
            "--end-of-options",
            entry,
            "--",
        ])?;
        line.split_once(' ').map(|(commit, message)| (commit.to_owned(), message.to_owned()))
    }

    fn foreign_stash(&self, entry: &str) -> Option<Finding> {
        let (commit, title) = self.stash_entry(entry).filter(|(commit, _)| !self.notes.stashes.contains(commit))?;
        let message = format!(
            "{entry} is not this agent's: all worktrees share one stash, and this entry is \"{title}\". See `git stash list`."
        );
        Some(Finding::new(Code::OthersStash, "", None, message, commit))
    }

    pub(super) fn note_git_start(&mut self, action: &Action) {
        if action.git.iter().any(|step| matches!(step, GitStep::Stash(_))) {
            self.notes.stash_before = self.stash_entry("refs/stash").map(|(commit, _)| commit);
        }
    }

    /// Notes a new entry of the stash as the session's own, and returns what a merge has broken.
    pub(super) fn after_git(&mut self, plan: &Plan, action: &Action) -> Result<Vec<Finding>> {
        if action.git.iter().any(|step| matches!(step, GitStep::Stash(_)))
            && let Some((commit, _)) = self.stash_entry("refs/stash")
            && self.notes.stash_before.as_ref() != Some(&commit)
        {
            push_latest(&mut self.notes.stashes, commit);
        }
        if !action.git.contains(&GitStep::Merge) {
            return Ok(Vec::new());
        }
        let mut findings = history::last_merge(&self.worktree.disk)?;
        findings.extend(history::written_code(plan, &self.pins, &self.worktree.disk));
        Ok(findings)
    }
}
