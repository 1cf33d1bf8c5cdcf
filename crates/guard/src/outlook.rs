//! What a plan would be told if it tried again now. The status shows this, and a ruling settles it.

use anyhow::Result;
use nexus_surface::Hash;

use crate::check::{Check, Findings, Worktree};
use crate::code::View;
use crate::plan::{Plan, Standing};
use crate::state::Pins;
use crate::stopped::{ProposedWrite, StoppedCall};
use crate::write::Write;
use crate::{Decision, Finding, plans};

pub(crate) struct Outlook {
    pub findings: Findings,
    /// The decision that each of the plan's claims alone would get.
    pub by_claim: Vec<Decision>,
    /// The stopped call's writes, if they wait for a person.
    pub proposed: Vec<ProposedWrite>,
    /// The stopped call that the findings are of, if any.
    call: Option<Hash>,
}

/// What a check of a plan's claims would find, with the pins that it went by.
pub(crate) fn peek<'a>(worktree: &'a Worktree, plan: &Plan) -> Result<(Findings, Pins<'a>)> {
    // What is settled here is not stored, and is settled again by the plan's own next call.
    let mut pins = Pins::open(&plan.id, &worktree.disk)?;
    plans::settle(&mut pins);
    let findings = Check::new(worktree, plan, &pins, &[]).run(&plan.claims);
    Ok((findings, pins))
}

impl Outlook {
    /// It counts no block, and tells the plan nothing.
    pub fn of(worktree: &Worktree, plan: &Plan) -> Result<Self> {
        let (mut findings, pins) = peek(worktree, plan)?;
        findings.recall_block(plan, Hash::default());
        let mut outlook = Self { by_claim: findings.by_claim.clone(), findings, proposed: Vec::new(), call: None };

        let Some(standing) = plan.standing.as_ref().filter(|standing| standing.decision > Decision::Warn) else {
            return Ok(outlook);
        };
        let (stopped, writes) = match standing.call.and_then(|hash| StoppedCall::load(worktree.disk.snapshot, hash)) {
            Some(call) => check_again(worktree, plan, &pins, standing, &call),
            None if plan.is_session => (as_told(worktree, standing), Vec::new()),
            None => return Ok(outlook),
        };
        let decision = stopped.decision();
        if decision > Decision::Warn && decision >= outlook.findings.decision() {
            outlook.findings = stopped;
            outlook.call = standing.call;
            if decision == Decision::Escalate {
                outlook.proposed = writes.iter().map(ProposedWrite::of).collect();
            }
        }
        Ok(outlook)
    }

    /// Tells this escalation from any other. `None` unless a person is needed.
    pub fn fingerprint(&self) -> Option<String> {
        if self.findings.decision() != Decision::Escalate {
            return None;
        }
        let keys: Vec<_> = self.findings.all.iter().map(|finding| finding.key).collect();
        Some(Hash::value((keys, self.call, &self.proposed)).to_string())
    }
}

fn check_again(
    worktree: &Worktree,
    plan: &Plan,
    pins: &Pins,
    standing: &Standing,
    call: &StoppedCall,
) -> (Findings, Vec<Write>) {
    let writes: Vec<_> = call.changes.iter().map(|change| Write::new(change, pins)).collect();
    let check = Check::new(worktree, plan, pins, &writes);
    let mut findings = match (plan.is_session, writes.is_empty()) {
        (false, _) => check.run(&plan.claims),
        (true, false) => check.run(&[]),
        (true, true) => Findings::default(),
    };
    // Only the session knows which files its own scripts wrote, so no file is added to those that it was told of.
    let was_told = |finding: &Finding| standing.replan.changes.iter().any(|told| told.path == finding.path);
    for discard in &call.discards {
        findings.all.extend(check.discards(discard, &[]).into_iter().filter(was_told));
    }
    findings.all.retain(|finding| !plan.settled.contains(&finding.key) && !findings.known.contains(&finding.key));
    Finding::deduplicate(&mut findings.all);
    findings.recall_block(plan, call.place);
    (findings, writes)
}

/// A stopped commit cannot be checked again from here. What it was told holds until one of its files changes.
fn as_told(worktree: &Worktree, standing: &Standing) -> Findings {
    if standing.files.iter().any(|(path, hash)| worktree.disk.text(path).hash != *hash) {
        return Findings::default();
    }
    let told = standing.replan.changes.iter().zip(&standing.keys);
    Findings::of(told.map(|(finding, key)| Finding { key: *key, ..finding.clone() }).collect())
}
