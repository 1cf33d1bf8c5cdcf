//! What a session is told before a call, after it, and when it stops.

use anyhow::Result;
use nexus_surface::Hash;

use super::{Action, GitStep, Ruling, Session};
use crate::check::{Check, Findings};
use crate::plan::Plan;
use crate::stopped::StoppedCall;
use crate::write::Write;
use crate::{Change, Code, Decision, Finding, Replan, Step};

impl Session<'_, '_> {
    /// Checks a call that is about to run, and announces its writes unless it is blocked.
    pub(super) fn rule(&mut self, action: &Action) -> Result<Ruling> {
        let changes = action.changes.iter().filter(|it| self.follows(&it.path) || self.worktree.protects(&it.path));
        let changes: Vec<_> = changes.collect();
        let writes: Vec<_> = changes.iter().map(|change| Write::new(change, &self.pins)).collect();
        let mut plan = self.take_plan();
        let mut findings = self.examine(&mut plan, &writes);
        findings.all.extend(self.git_hazards(&plan, action));
        let private = self.private_erasures(action);
        findings.all.extend(private.iter().cloned());
        findings.all.extend(self.outside_home(action, &writes));
        findings.all.retain(|finding| !plan.settled.contains(&finding.key));
        Finding::deduplicate(&mut findings.all);
        let place = Hash::value(writes.iter().map(|it| (&it.path, it.place())).collect::<Vec<_>>());
        findings.count_block(&mut plan, place);

        let ruling = Ruling { decision: findings.decision(), replan: findings.packet(&plan, ", then retry") };
        match &ruling.replan {
            Some(replan) if ruling.decision > Decision::Warn => {
                plan.note_writes(writes.iter().map(|write| write.path.as_str()), &findings.claims);
                let mut standing = findings.standing(&plan, replan, &self.worktree.disk, self.updates);
                // Even the hash of a short secret could give it away. Such a write cannot be checked again later.
                standing.files.retain(|path, _| private.iter().all(|finding| finding.path != *path));
                if private.is_empty() || !changes.is_empty() {
                    standing.call = self.keep_stopped(action, &changes, place);
                }
                plan.standing = Some(standing);
                self.updates.log(Step::of(ruling.decision), &plan, replan)?;
            }
            _ => {
                // Each warning is given once.
                plan.settled.extend(findings.all.iter().map(|finding| finding.key));
                if !writes.is_empty() {
                    self.end_block(&mut plan)?;
                }
            }
        }
        if ruling.decision != Decision::Block {
            self.announce(action, &writes, &findings);
            self.announce_private(action, &changes);
            self.note_git_start(action);
        }
        self.plan = Some(plan);
        Ok(ruling)
    }

    fn keep_stopped(&mut self, action: &Action, changes: &[&Change], place: Hash) -> Option<Hash> {
        let mut call = StoppedCall { changes: changes.iter().copied().cloned().collect(), discards: Vec::new(), place };
        for step in &action.git {
            if let GitStep::Discard(discard) | GitStep::Stash(discard) = step {
                call.discards.push(discard.clone());
            }
        }
        call.keep(|path| self.worktree.follows(path), self.updates)
    }

    /// A write that passes shows that its author has taken in the last block.
    fn end_block(&mut self, plan: &mut Plan) -> Result<()> {
        let Some(standing) = plan.standing.take_if(|standing| standing.decision == Decision::Block) else {
            return Ok(());
        };
        // What the stopped write relied on no longer counts against the plan.
        let was_told = |path: &str, symbol: &str| {
            standing.replan.changes.iter().any(|it| it.path == path && it.symbol.as_deref() == Some(symbol))
        };
        plan.claims.retain(|claim| !was_told(&claim.path, &claim.symbol));
        self.updates.log(Step::Acknowledged, plan, &standing.replan)
    }

    fn examine(&self, plan: &mut Plan, writes: &[Write]) -> Findings {
        if writes.is_empty() {
            return Findings::default();
        }
        let findings = Check::new(self.worktree, plan, &self.pins, writes).run(&[]);
        plan.settled.extend(&findings.known);
        findings
    }

    fn outside_home(&self, action: &Action, writes: &[Write]) -> Option<Finding> {
        let (home, write) = action.home.as_ref().zip(writes.first())?;
        let disk = &self.worktree.disk;
        let message = format!(
            "This write goes to {}, on branch {}, but this agent works in the worktree {}.",
            disk.repo.root().join(&write.path).display(),
            disk.head,
            home.root().display()
        );
        Some(Finding::new(Code::OtherWorktree, &write.path, None, message, home.root()))
    }

    /// Takes in the writes of a call that has run, and says what was wrong with those that could not be checked before.
    pub(super) fn review(&mut self, action: &Action) -> Result<Option<Replan>> {
        let mut plan = self.take_plan();
        let overtaken = self.overtaken_writes(&plan, action);
        let mut findings = self.examine(&mut plan, &overtaken);
        let (unchecked, swept) = (self.unchecked_writes(action), self.swept_writes(action));
        let (mut named, mut unnamed) = (self.examine(&mut plan, &unchecked), self.examine(&mut plan, &swept));
        findings.all.append(&mut named.all);
        // Bringing back what git has, or what a stash had, is no new code.
        if action.git.is_empty() {
            findings.all.append(&mut unnamed.all);
        }
        self.plan = Some(plan);
        self.settle_action(action, &unchecked, &swept, &named.claims)?;
        self.settle_private(|writer| writer == action.id);

        let mut plan = self.take_plan();
        let merged = self.after_git(&plan, action)?;
        let instruction = if merged.is_empty() {
            "this write has already happened. Check it against the above, and tell the user of anything lost."
        } else {
            "git saw no conflict in this, but the code does not fit together. Fix these uses."
        };
        findings.all.extend(merged);
        Finding::deduplicate(&mut findings.all);
        findings.all.retain(|finding| finding.code.decision() > Decision::Warn || plan.settled.insert(finding.key));
        let late = (!findings.all.is_empty()).then(|| Replan::new(&findings.all, instruction.to_owned()));
        if let Some(replan) = late.as_ref().filter(|_| findings.decision() > Decision::Warn) {
            self.updates.log(Step::Noticed, &plan, replan)?;
        }
        self.plan = Some(plan);
        Ok(late)
    }

    pub(super) fn rule_on_stop(&mut self) -> Result<Ruling> {
        let mut plan = self.take_plan();
        let mut findings = self.recheck_written(&plan);
        // Only this check is quieted, so that a stale write or commit is still stopped.
        findings.retain(|finding| plan.settled.insert(Hash::value(("stop", finding.key))));
        let mut ruling = Ruling::default();
        if !findings.is_empty() {
            let replan =
                Replan::new(&findings, "fit these lines to the code as it is now, or tell the user.".to_owned());
            self.updates.log(Step::Blocked, &plan, &replan)?;
            ruling = Ruling { decision: Decision::Block, replan: Some(replan) };
        }
        self.plan = Some(plan);
        Ok(ruling)
    }
}
