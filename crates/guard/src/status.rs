//! Every plan in flight, and the two indexes of drift. These are for display, and decide nothing.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::Worktree;
use crate::outlook::{self, Outlook};
use crate::plan::{Claim, Plan};
use crate::state::{Pins, Snapshot};
use crate::{Decision, Guard, ProposedWrite, Reference, Replan, Repo, Weight};

/// In milliseconds.
const HALF_LIFE: f64 = 30.0 * 60_000.0;

/// The state of one claim.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ClaimStatus {
    /// Its file.
    pub path: String,
    /// Its symbol.
    pub symbol: String,
    /// Its weight.
    pub weight: Weight,
    /// `valid`, `unknown` or `invalidated`.
    pub state: String,
}

/// The state of one plan.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PlanStatus {
    /// Its id.
    pub plan: String,
    /// Whose it is.
    pub actor: String,
    /// What it is about.
    pub description: String,
    /// Where it works.
    pub worktree: PathBuf,
    /// The hooks keep it, and its writes are those that it has made.
    pub is_session: bool,
    /// When it was declared, in milliseconds since 1970.
    pub declared: i64,
    /// What a check would say now.
    pub decision: Decision,
    /// How far its claims have drifted, from 0 to 1.
    pub agi: f64,
    /// Its claims.
    pub claims: Vec<ClaimStatus>,
    /// What it writes.
    pub writes: Vec<String>,
    /// Why, unless all is well.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replan: Option<Replan>,
    /// If it waits for a person, what tells this escalation from any other. A ruling names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escalation: Option<String>,
    /// The writes that wait for that person.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub proposed: Vec<ProposedWrite>,
}

/// The state of a repository.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[schemars(rename = "GuardStatus")]
pub struct Status {
    /// The plans' drift, each weighted by its worst claim.
    pub agi: f64,
    /// The share of the files in flight that have an invalidated claim.
    pub adi: f64,
    /// Oldest first.
    pub plans: Vec<PlanStatus>,
}

fn invalidity(decision: Decision) -> f64 {
    [0.0, 0.5, 1.0, 1.0][decision as usize]
}

fn worth(weight: Weight) -> f64 {
    f64::from(1 << weight as u8)
}

fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { (part / whole * 1e4).round() / 1e4 + 0.0 } else { 0.0 }
}

/// Σ m·w·C / Σ w·C. Ages count from the newest claim, which gives the same ratio and cannot underflow.
pub(crate) fn agi(claims: &[Claim], decisions: &[Decision]) -> f64 {
    let newest = claims.iter().map(|claim| claim.pinned).max().unwrap_or(0);
    let weights = claims.iter().map(|claim| worth(claim.weight) * ((claim.pinned - newest) as f64 / HALF_LIFE).exp2());
    ratio(weights.clone().zip(decisions).map(|(weight, decision)| weight * invalidity(*decision)).sum(), weights.sum())
}

pub(crate) fn of(snapshot: &Snapshot) -> Result<Status> {
    let (mut worktrees, mut plans) = (HashMap::new(), Vec::new());
    let has_work = |plan: &Plan| !plan.claims.is_empty() || !plan.writes.is_empty() || plan.standing.is_some();
    for plan in snapshot.in_flight().into_iter().filter(has_work) {
        let open = || Worktree::new(snapshot, Repo::at(&plan.worktree)?).ok();
        let Some(worktree) = worktrees.entry(plan.worktree.clone()).or_insert_with(open) else { continue };
        let outlook = Outlook::of(worktree, &plan)?;
        let claim = |(claim, decision): (&Claim, Decision)| ClaimStatus {
            path: claim.path.clone(),
            symbol: claim.symbol.clone(),
            weight: claim.weight,
            state: ["valid", "unknown", "invalidated", "invalidated"][decision as usize].to_owned(),
        };
        plans.push(PlanStatus {
            decision: outlook.findings.decision(),
            replan: outlook.findings.packet(&plan, ""),
            escalation: outlook.fingerprint(),
            claims: plan.claims.iter().zip(outlook.by_claim.iter().copied()).map(claim).collect(),
            writes: plan.writes.iter().map(Reference::to_string).collect(),
            agi: agi(&plan.claims, &outlook.by_claim),
            proposed: outlook.proposed,
            plan: plan.id,
            actor: plan.actor,
            description: plan.description,
            worktree: plan.worktree,
            is_session: plan.is_session,
            declared: plan.declared,
        });
    }
    Ok(Status::of(plans))
}

/// The share of the claims' files that have an invalidated claim.
fn adi<'a>(claims: impl IntoIterator<Item = (&'a str, bool)>) -> f64 {
    let mut files = BTreeMap::<&str, bool>::new();
    for (path, is_invalidated) in claims {
        *files.entry(path).or_default() |= is_invalidated;
    }
    ratio(files.values().filter(|is_invalidated| **is_invalidated).count() as f64, files.len() as f64)
}

/// Only a change to a pinned file invalidates a claim, or another's plan for a critical one.
fn may_be_invalidated(worktree: &Worktree, plan: &Plan) -> Result<bool> {
    // A session pins thousands of files for its few claims, so checking those is quicker.
    if plan.is_session || plan.claims.iter().any(|claim| claim.weight == Weight::Critical) {
        return Ok(true);
    }
    Ok(!Pins::open(&plan.id, &worktree.disk)?.changed().is_empty())
}

/// The same ADI as that of the whole status. Every check of a plan gives it, so it passes over the plans that it can.
pub(crate) fn current_adi(snapshot: &Snapshot) -> Result<f64> {
    let plans = snapshot.in_flight();
    let mut worktrees = HashMap::new();
    let mut claims = Vec::new();
    for plan in plans.iter().filter(|plan| !plan.claims.is_empty()) {
        let open = || Worktree::new(snapshot, Repo::at(&plan.worktree)?).ok();
        let Some(worktree) = worktrees.entry(&plan.worktree).or_insert_with(open) else { continue };
        let decisions = if may_be_invalidated(worktree, plan)? {
            outlook::peek(worktree, plan)?.0.by_claim
        } else {
            vec![Decision::Allow; plan.claims.len()]
        };
        for (claim, decision) in plan.claims.iter().zip(decisions) {
            claims.push((claim.path.as_str(), decision > Decision::Warn));
        }
    }
    Ok(adi(claims))
}

impl Status {
    /// These plans, with their indexes.
    pub fn of(plans: Vec<PlanStatus>) -> Self {
        let (mut drift, mut whole) = (0.0, 0.0);
        for plan in &plans {
            let gravity = |claim: &ClaimStatus| (claim.state == "invalidated", claim.state != "valid", claim.weight);
            let worst = plan.claims.iter().map(gravity).max().map_or(0.0, |(.., weight)| worth(weight));
            (drift, whole) = (drift + plan.agi.clamp(0.0, 1.0) * worst, whole + worst);
        }
        let claims = plans.iter().flat_map(|plan| &plan.claims);
        let adi = adi(claims.map(|claim| (claim.path.as_str(), claim.state == "invalidated")));
        Self { agi: ratio(drift, whole), adi, plans }
    }
}

impl Guard {
    /// Checks every plan in flight, without counting blocks or telling the plans.
    pub fn status(&mut self) -> Result<Status> {
        self.operate(|worktree, _| of(worktree.disk.snapshot))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Reach;

    #[test]
    fn weight_doubles_and_confidence_halves() {
        let claim = |weight, minutes: i64| Claim {
            path: String::new(),
            symbol: String::new(),
            weight,
            reach: Reach::Own,
            pinned: -minutes * 60_000,
        };
        let decisions = [Decision::Block, Decision::Allow];
        assert_eq!(agi(&[claim(Weight::Critical, 0), claim(Weight::Medium, 0)], &decisions), 0.8);
        assert_eq!(agi(&[claim(Weight::Critical, 60), claim(Weight::Medium, 0)], &decisions), 0.5);
        assert_eq!(agi(&[claim(Weight::Low, 900_000)], &[Decision::Warn]), 0.5);
        assert_eq!(agi(&[], &[]), 0.0);
    }
}
